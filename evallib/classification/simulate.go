package classification

import (
	"cmp"
	"math/rand/v2"

	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Simulator makes up data for teaching: senses of the word "bank", of which about 70% are money,
// 20% river, 7% row and 3% tilt. The same settings give the same data.
type Simulator struct {
	Items int // 500 if unset
	Seed  uint64

	// Abstains is the share of the items that a system doesn't know on which it gives no answer.
	Abstains float64
}

// Simulate gives a gold standard, and a system for each name in alphabetical order. A system's quality, from 0 to 1,
// is the share of items that it knows. On the rest it guesses as [RandomBaseline] does, so rare labels suffer most.
//
//	gold, systems := classification.Simulator{Seed: 1}.Simulate(map[string]float64{"weak": 0.4, "strong": 0.7})
func (s Simulator) Simulate(quality map[string]float64) (*Gold, []*System, error) {
	if err := task.CheckSimulated("Items", s.Items); err != nil {
		return nil, nil, err
	}
	if err := checkShares("Simulator.Abstains", s.Abstains); err != nil {
		return nil, nil, err
	}
	gold := s.gold()
	systems, err := task.SimulateSystems(quality, s.Seed, func(name string, quality float64, _ *rand.Rand) (*System, error) {
		return s.system(name, gold, quality)
	})
	if err != nil {
		return nil, nil, err
	}
	return gold, systems, nil
}

func (s Simulator) gold() *Gold {
	random, labels := task.Random(s.Seed, "gold"), make([]string, cmp.Or(s.Items, 500))
	for i := range labels {
		switch percent := random.IntN(100); {
		case percent < 70:
			labels[i] = "money"
		case percent < 90:
			labels[i] = "river"
		case percent < 97:
			labels[i] = "row"
		default:
			labels[i] = "tilt"
		}
	}
	return &Gold{labelling{labels: labels, source: textfile.Source{Simulated: true}}}
}

func (s Simulator) system(name string, gold *Gold, quality float64) (*System, error) {
	random := task.Random(s.Seed, "system "+name)
	return gold.answering(name, func(truth string) string {
		if random.Float64() < quality {
			return truth
		}
		if random.Float64() < s.Abstains {
			return Abstain
		}
		return gold.labels[random.IntN(len(gold.labels))]
	})
}
