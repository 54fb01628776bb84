package task

import (
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"slices"

	"evalnb/internal/limit"
)

// CheckSimulated refuses a Simulator's setting that asks for fewer than no things, or for too many.
func CheckSimulated(setting string, n int) error {
	if most := (limit.Limit{Variable: "EVALNB_MAX_SIMULATED", Default: 10_000_000}); n < 0 || int64(n) > most.Value() {
		return fmt.Errorf("the setting Simulator.%s is %d; give a number from 1 to %v", setting, n, most)
	}
	return nil
}

// SimulateSystems makes a system for each name, in alphabetical order. Each draws from
// a stream of its own, so that adding one doesn't change the others.
func SimulateSystems[System any](quality map[string]float64, seed uint64, simulate func(name string, quality float64, random *rand.Rand) (System, error)) ([]System, error) {
	names := slices.Sorted(maps.Keys(quality))
	systems := make([]System, len(names))
	return systems, Serial("simulating systems", len(names), func(i int) (err error) {
		name := names[i]
		if !(quality[name] >= 0 && quality[name] <= 1) {
			return fmt.Errorf("the quality of %s is %v; it must be between 0 and 1", name, quality[name])
		}
		stream := fnv.New64a()
		stream.Write([]byte(name))
		systems[i], err = simulate(name, quality[name], rand.New(rand.NewPCG(seed, stream.Sum64())))
		return err
	})
}
