package meta

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/retrieval"
)

// Robustness says how the ranking of retrieval systems moves when there are fewer judgments.
type Robustness struct {
	Method   string
	Warnings []string

	full     *evallib.Results
	measures []string
	stepName string // "pool depth"
	steps    []float64
	shifts   [][][]shift // by measure, step and trial
}

// A shift sets a ranking against the one that all the judgments give.
type shift struct {
	tau  float64
	drop int // the most places that a system falls
}

// ByPoolDepth ranks the runs on pools of their own top documents, from depth 1 to 100, and sets each
// ranking against the one that the whole gold gives under the same measure. Measures are those of retrieval.Evaluate.
//
//	meta.ByPoolDepth(gold, runs, "map", "bpref").Tau("map", 10)
func ByPoolDepth(gold *retrieval.Gold, runs []*retrieval.System, measures ...string) (*Robustness, error) {
	return Study{}.ByPoolDepth(gold, runs, measures...)
}

// ByJudgments is [ByPoolDepth] for random shares of the judgments, as retrieval.SampleJudgments draws them,
// ten times each.
//
//	meta.ByJudgments(gold, runs, "map", "bpref", "infAP").Tau("bpref", 0.1)
func ByJudgments(gold *retrieval.Gold, runs []*retrieval.System, measures ...string) (*Robustness, error) {
	return Study{}.ByJudgments(gold, runs, measures...)
}

// ByPoolDepth is the package's [ByPoolDepth] with these settings.
func (s Study) ByPoolDepth(gold *retrieval.Gold, runs []*retrieval.System, measures ...string) (*Robustness, error) {
	r := &Robustness{stepName: "pool depth", Method: "Each pool holds the top documents of all the runs"}
	for _, depth := range s.Depths {
		r.steps = append(r.steps, float64(depth))
	}
	if len(r.steps) == 0 {
		r.steps = []float64{1, 2, 5, 10, 20, 50, 100}
	}
	reduce := func(depth float64, _ int) (*retrieval.Gold, error) { return retrieval.Pool(gold, runs, int(depth)) }
	return r.fill(s.Scorer, gold, runs, measures, 1, reduce)
}

// ByJudgments is the package's [ByJudgments] with these settings.
func (s Study) ByJudgments(gold *retrieval.Gold, runs []*retrieval.System, measures ...string) (*Robustness, error) {
	trials, err := s.trials(10)
	if err != nil {
		return nil, err
	}
	r := &Robustness{stepName: "share of judgments", steps: slices.Clone(s.Shares)}
	r.Method = fmt.Sprintf("Mean and range of %s of each topic's judgments, from seed %d",
		names.Count(trials, "random sample"), s.Seed)
	if len(r.steps) == 0 {
		r.steps = []float64{0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9}
	}
	reduce := func(share float64, trial int) (*retrieval.Gold, error) {
		return retrieval.SampleJudgments(gold, share, s.Seed+uint64(trial))
	}
	return r.fill(s.Scorer, gold, runs, measures, trials, reduce)
}

func (r *Robustness) fill(scorer retrieval.Scorer, gold *retrieval.Gold, runs []*retrieval.System, measures []string,
	trials int, reduce func(step float64, trial int) (*retrieval.Gold, error)) (_ *Robustness, err error) {
	if r.full, err = scorer.Evaluate(gold, runs, measures...); err != nil {
		return nil, err
	}
	if r.measures, err = chooseMeasures(r.full, nil); err != nil {
		return nil, err
	}
	slices.Sort(r.steps)
	r.steps = slices.Compact(r.steps)
	r.Method += fmt.Sprintf("; Kendall's τ-b over %s, against the same measure with all judgments",
		names.Count(len(runs), "system"))
	for range r.measures {
		r.shifts = append(r.shifts, make([][]shift, len(r.steps)))
	}
	err = task.Serial("Scoring by "+r.stepName, len(r.steps)*trials, func(i int) error {
		step := i / trials
		reduced, err := reduce(r.steps[step], i%trials)
		if err != nil {
			return err
		}
		res, err := scorer.Evaluate(reduced, runs, measures...)
		if err != nil {
			return err
		}
		return r.record(step, res)
	})
	if err != nil {
		return nil, err
	}
	r.Warnings = withNew(r.Warnings, warningsOf(r.full, r.measures...)...)
	return r, nil
}

func (r *Robustness) record(step int, res *evallib.Results) error {
	for m, measure := range r.measures {
		before, after := r.full.BySystem(measure), res.BySystem(measure)
		tau, err := kendall(before, after)
		if err != nil {
			return err
		}
		if math.IsNaN(tau) {
			r.Warnings = withNew(r.Warnings, fmt.Sprintf("τ-b of %s is undefined at %s %v, "+
				"since one side ranks no system above another",
				measure, r.stepName, r.steps[step]))
		}
		own, was := shift{tau: tau}, places(before)
		for system, place := range places(after) {
			own.drop = max(own.drop, place-was[system])
		}
		r.shifts[m][step] = append(r.shifts[m][step], own)
	}
	return nil
}

// places counts the systems that are better than each one.
func places(ranking evallib.Scores) []int {
	values, better := ranking.Values(), 2
	if ranking.Measure().LowerIsBetter {
		better = 0
	}
	ahead := make([]int, len(values))
	for system, value := range values {
		for _, other := range values {
			if isNumber(other) && isNumber(value) && order(other, value) == better {
				ahead[system]++
			}
		}
	}
	return ahead
}

func summarize(shifts []shift) (mean, low, high float64, drop int) {
	var taus []float64
	for _, s := range shifts {
		taus, drop = append(taus, s.tau), max(drop, s.drop)
	}
	return stat.Mean(taus, nil), slices.Min(taus), slices.Max(taus), drop
}

func (r *Robustness) isSampled() bool { return len(r.shifts[0][0]) > 1 }

// Tau is Kendall's τ-b between a measure's ranking with all the judgments and that at a pool depth,
// or its mean at a share of the judgments.
func (r *Robustness) Tau(measure string, at float64) float64 {
	m := names.Index("measure", measureOf(r.full, measure).Name, r.measures)
	step := slices.Index(r.steps, at)
	if step < 0 {
		panic(fmt.Errorf("the %s %v was not tried, only %v; a meta.Study can set others", r.stepName, at, r.steps))
	}
	mean, _, _, _ := summarize(r.shifts[m][step])
	return mean
}

// Curves gives each measure's τ-b by depth or share. For samples, the band is their range.
func (r *Robustness) Curves() (curves []evallib.Curve) {
	for m, measure := range r.measures {
		c := evallib.Curve{Name: measure, XLabel: r.stepName, YLabel: "τ-b with all judgments",
			X: slices.Clone(r.steps), Baseline: math.NaN()}
		for _, shifts := range r.shifts[m] {
			mean, low, high, _ := summarize(shifts)
			c.Y = append(c.Y, mean)
			if r.isSampled() {
				c.Low, c.High = append(c.Low, low), append(c.High, high)
			}
		}
		curves = append(curves, c)
	}
	return curves
}

// Table has a row for each measure and depth or share, with the most places that any system falls.
func (r *Robustness) Table() *evallib.Table {
	t := evallib.NewTable("The ranking of systems by "+r.stepName,
		"measure", r.stepName, "τ-b", "lowest", "highest", "largest drop")
	for m, measure := range r.measures {
		for step, shifts := range r.shifts[m] {
			mean, low, high, drop := summarize(shifts)
			t.Add(measure, evallib.Cell{Value: r.steps[step], Format: "%g"}, mean, low, high, drop)
		}
	}
	if !r.isSampled() {
		t = t.Keep("measure", r.stepName, "τ-b", "largest drop")
	}
	return finish(t, r.full, r.Method, r.Warnings)
}

// String gives the table as text.
func (r *Robustness) String() string { return r.Table().String() }

// MIMEBundle shows the table.
func (r *Robustness) MIMEBundle() (map[string][]byte, error) { return r.Table().MIMEBundle() }
