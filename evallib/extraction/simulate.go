package extraction

import (
	"cmp"
	"math/rand/v2"
	"strconv"
	"strings"

	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/progress"
)

// A Simulator makes up data for teaching: messages "m1", "m2", … that report up to three outages each.
// About four in ten have nothing to extract. The same settings give the same data.
type Simulator struct {
	Messages int // 100 if unset
	Seed     uint64
}

// Simulate gives a gold standard, and a system for each name in alphabetical order. A system's quality, from 0 to 1,
// is the chance that it copies a fill; otherwise it cuts or pads the value, gives another, or leaves it out.
// It also drops and invents whole templates.
//
//	gold, systems := extraction.Simulator{Seed: 1}.Simulate(map[string]float64{"weak": 0.6, "strong": 0.8})
func (s Simulator) Simulate(quality map[string]float64) (*Gold, []*System, error) {
	if err := task.CheckSimulated("Messages", s.Messages); err != nil {
		return nil, nil, err
	}
	gold, err := simulateGold(cmp.Or(s.Messages, 100), s.Seed)
	if err != nil {
		return nil, nil, err
	}
	systems, err := task.SimulateSystems(quality, s.Seed, func(name string, quality float64, _ *rand.Rand) (*System, error) {
		return simulateSystem(name, gold, quality, s.Seed)
	})
	if err != nil {
		return nil, nil, err
	}
	return gold, systems, nil
}

func simulateGold(messages int, seed uint64) (*Gold, error) {
	slots := [][]string{
		{"service", "power", "water", "rail", "telephone", "ferry"},
		{"cause", "a fallen tree", "heavy snow", "a burst main", "planned repair work", "a software fault", "high winds"},
		{"place", "the old harbour", "the north bank", "market square", "the airport road", "two hill villages", "the east side"},
		{"day", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday"},
		{"duration", "ten minutes", "two hours", "half a day", "three days", "one week"},
	}
	random := task.Random(seed, "gold")
	b := builder{isGold: true, corpus: corpus{source: textfile.Source{Simulated: true}}}
	work := progress.Start("simulating messages", int64(messages))
	defer work.Finish()
	for i := range messages {
		id, templates := "m"+strconv.Itoa(i+1), []int{0, 0, 0, 0, 1, 1, 1, 2, 2, 3}[random.IntN(10)]
		fills := []Fill{{Message: id}}
		if i == 0 {
			templates = 2
		}
		for t := range templates {
			for s, slot := range slots {
				if s == 0 || random.IntN(5) > 0 {
					fills = append(fills, Fill{id, strconv.Itoa(t + 1), slot[0], pick(random, slot[1:])})
				}
			}
		}
		if err := cmp.Or(b.addAll("gold", fills), work.Add(1)); err != nil {
			return nil, err
		}
	}
	return b.gold()
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func simulateSystem(name string, gold *Gold, quality float64, seed uint64) (*System, error) {
	var all []template
	values := map[string][]string{}
	for _, message := range gold.messages {
		for _, t := range message {
			all = append(all, t)
			for _, f := range t.fills {
				values[f.slot] = append(values[f.slot], f.forms[0].written)
			}
		}
	}
	random := task.Random(seed, "system "+name)
	b := builder{corpus: corpus{source: textfile.Source{Simulated: true}}}
	work := progress.Start("simulating "+name, int64(len(gold.ids)))
	defer work.Finish()
	for i, id := range gold.ids {
		fills := []Fill{{Message: id}}
		var found []template
		for _, t := range gold.messages[i] {
			if random.Float64() >= (1-quality)/3 {
				found = append(found, t)
			}
		}
		if random.Float64() < (1-quality)/3 {
			found = append(found, pick(random, all))
		}
		for n, at := range random.Perm(len(found)) {
			label := "s" + strconv.Itoa(n+1)
			for _, f := range found[at].fills {
				value := f.forms[0].written
				if random.Float64() >= quality {
					_, shorter, _ := strings.Cut(value, " ")
					value = pick(random, []string{shorter, "reportedly " + value, pick(random, values[f.slot]), pick(random, values[f.slot]), ""})
				}
				fills = append(fills, Fill{id, label, f.slot, value})
			}
		}
		if err := cmp.Or(b.addAll(name, fills), work.Add(1)); err != nil {
			return nil, err
		}
	}
	name, err := task.SystemName(name)
	return &System{name, b.finish()}, err
}
