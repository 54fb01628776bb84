package preference

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/task"
	"evalnb/internal/wording"
)

// A Simulator makes up votes for teaching. Each is between two systems drawn at random, in random order.
// The votes are independent, and none is a tie. More battles leave the earlier ones as they are.
type Simulator struct {
	Battles   int     // 1,000 if unset
	Advantage float64 // what being shown first is worth, in rating points; see [PositionBias]
	Seed      uint64
}

// Simulate gives battles among systems with these true ratings. Only their differences matter:
// [BradleyTerry] finds them again with the mean 1000.
//
//	battles := preference.Simulator{Seed: 1}.Simulate(map[string]float64{"small": 950, "large": 1050})
func (s Simulator) Simulate(ratings map[string]float64) (*Battles, error) {
	if err := task.CheckSimulated("Battles", s.Battles); err != nil {
		return nil, err
	}
	if len(ratings) < 2 {
		return nil, errors.New(`give two or more systems a name and a rating, as in map[string]float64{"small": 950, "large": 1050}`)
	}
	if !isFinite(s.Advantage) {
		return nil, fmt.Errorf("the setting Simulator.Advantage is %v; give a finite number of rating points", s.Advantage)
	}
	systems := slices.Sorted(maps.Keys(ratings))
	for _, system := range systems {
		if !isFinite(ratings[system]) {
			return nil, fmt.Errorf("the rating of %s is %v; give a finite number", system, ratings[system])
		}
	}
	random, votes := task.Random(s.Seed, "votes"), make([]Battle, cmp.Or(s.Battles, 1000))
	for i := range votes {
		first := random.IntN(len(systems))
		second := (first + 1 + random.IntN(len(systems)-1)) % len(systems)
		a, b := systems[first], systems[second]
		votes[i] = Battle{A: a, B: b, Winner: b}
		if random.Float64() < logistic((ratings[a]+s.Advantage-ratings[b])/pointsPerLogit) {
			votes[i].Winner = a
		}
	}
	battles, err := NewBattles(votes...)
	if err != nil {
		return nil, err
	}
	battles.said = append(battles.said, diag.Notef(diag.Simulated, wording.Simulated))
	return battles, nil
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
