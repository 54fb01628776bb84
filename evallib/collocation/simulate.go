package collocation

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/progress"
)

// A Simulator makes up labelled candidates to practise on, from a corpus of five million pairs.
// True collocations occur more often than their words predict, but so, less strongly, do many
// free combinations, and so do a few rare names and phrases, which mislead MI.
type Simulator struct {
	Candidates int     // 3,000 if unset
	Share      float64 // the chance that a candidate is true; 0.12 if unset
	Seed       uint64
}

// Simulate draws candidates that occur at least three times.
//
//	gold := collocation.Simulator{Seed: 1}.Simulate()
func (s Simulator) Simulate() (*Gold, error) {
	n, share := cmp.Or(s.Candidates, 3000), cmp.Or(s.Share, 0.12)
	if err := task.CheckSimulated("Candidates", n); err != nil {
		return nil, err
	} else if !(share > 0 && share < 1) {
		return nil, fmt.Errorf("the Share of true candidates must lie between 0 and 1, not %v", share)
	}
	g := &Gold{complete: true, source: textfile.Source{Simulated: true, Path: fmt.Sprintf("(simulated with seed %d)", s.Seed)}}
	random := rand.New(rand.NewPCG(s.Seed, 0))
	work := progress.Start("simulating candidates", int64(n))
	defer work.Finish()
	for i := range n {
		isTrue := random.Float64() < share
		g.ids, g.labels, g.counts = append(g.ids, fmt.Sprint("pair", i+1)), append(g.labels, isTrue), append(g.counts, drawCounts(random, isTrue))
		if err := work.Add(1); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func drawCounts(random *rand.Rand, isTrue bool) Counts {
	const pairs, threshold, nameShare = 5e6, 3, 0.06
	// The median frequency of a word, and the mean logarithm of observed over expected.
	word, attraction := 1500.0, 1.0
	if isTrue {
		word, attraction = 2000, 2.6
	} else if random.Float64() < nameShare {
		word, attraction = 60, 7
	}
	for {
		drawWord := func() float64 { return min(math.Ceil(word*math.Exp(1.1*random.NormFloat64())), pairs/20) }
		c := Counts{F1: drawWord(), F2: drawWord(), N: pairs}
		c.F = distuv.Poisson{Lambda: c.Expected() * math.Exp(attraction+0.9*random.NormFloat64()), Src: random}.Rand()
		if c.F >= threshold && c.F <= min(c.F1, c.F2) {
			return c
		}
	}
}
