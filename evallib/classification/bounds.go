package classification

import (
	"errors"
	"fmt"
	"math"

	"evalnb/evallib"
)

// A Window is the range in which scores mean something: from a baseline that any useful system beats,
// to a ceiling above which the gold can't tell systems apart. Where lower is better, Ceiling is the smaller.
//
//	classification.Window{Baseline: 0.75, Ceiling: 0.96}.Table(res, "accuracy")
type Window struct {
	Baseline float64 // the score of a trivial method, such as [MajorityBaseline]
	Ceiling  float64 // the best that can be measured, such as [AgreementCeiling]
}

// Place is (score − baseline) / (ceiling − baseline): 0 at the baseline and 1 at the ceiling.
// In a window from 0.75 to 0.96, 0.82 is a third of the way up. A score outside it is below 0 or above 1.
func (w Window) Place(score float64) (float64, error) {
	if width := w.Ceiling - w.Baseline; width == 0 || math.IsNaN(width) || math.IsInf(width, 0) {
		return 0, fmt.Errorf("a window needs a baseline and a different ceiling, not %v and %v", w.Baseline, w.Ceiling)
	}
	return (score - w.Baseline) / (w.Ceiling - w.Baseline), nil
}

// Table gives each system's score under a measure, its place in the window, and its shortfall from
// the ceiling. The results may be those of any task.
func (w Window) Table(results *evallib.Results, measure string) (*evallib.Table, error) {
	if results == nil {
		return nil, errors.New("the results are nil; evaluate first")
	}
	m := results.Scores(results.Systems()[0], measure).Measure()
	if m.Unit == evallib.Proportion {
		if err := checkShares("a bound of "+m.Name, w.Baseline, w.Ceiling); err != nil {
			return nil, err
		}
	}
	if w.Ceiling != w.Baseline && m.LowerIsBetter != (w.Ceiling < w.Baseline) {
		return nil, fmt.Errorf("the ceiling %v is a worse %s than the baseline %v; are they swapped?", w.Ceiling, m.Name, w.Baseline)
	}
	table := evallib.NewTable(fmt.Sprintf("%s between a baseline of %.4f and a ceiling of %.4f", m.Name, w.Baseline, w.Ceiling), "system", m.Name, "place", "shortfall")
	cell := func(value float64) evallib.Cell { return evallib.Cell{Value: value, Format: "%.4f"} }
	for _, system := range results.Systems() {
		score := results.Value(system, measure)
		place, err := w.Place(score)
		if err != nil {
			return nil, err
		}
		table.Add(system, cell(score), cell(place), cell((1-place)*math.Abs(w.Ceiling-w.Baseline)))
		if place > 1 {
			table.Warn(system + " is beyond the ceiling, where the gold can't show that a system is better")
		}
	}
	table.Note("The place is 0 at the baseline and 1 at the ceiling. The shortfall is the distance to the ceiling.")
	table.Warn(results.Warnings()...)
	return table, nil
}

// Shortfall is ceiling − score: how far a proportion is from the best that can be had, which is 1
// unless annotators disagree. Near the top it says more than the score: 0.98 is only 2% better than
// 0.96, but Shortfall(0.98, 1) is half of Shortfall(0.96, 1).
func Shortfall(score, ceiling float64) (float64, error) {
	if err := checkShares("a score or a ceiling", score, ceiling); err != nil {
		return 0, err
	}
	if score > ceiling {
		return 0, fmt.Errorf("the score %v is above the ceiling %v, so it has no shortfall; the score comes first", score, ceiling)
	}
	return ceiling - score, nil
}

// SeriesBound is the most that a task can get right when it needs the output of earlier ones: the product
// of their recalls. A relation needs two entities, so if 6 of 10 are found, SeriesBound(0.6, 0.6) is 0.36.
// It assumes that they fail independently; if they fail on the same items, the bound rises to the least recall.
func SeriesBound(recalls ...float64) (float64, error) {
	if len(recalls) == 0 {
		return 0, errors.New("give the recall of each earlier result that the task needs")
	}
	if err := checkShares("a recall", recalls...); err != nil {
		return 0, err
	}
	bound := 1.0
	for _, recall := range recalls {
		bound *= recall
	}
	return bound, nil
}

// GainBound is the most accuracy that a whole system gains if one of its components is made perfect:
// share × (1 − accuracy), where share is the part of all items that the component handles and accuracy
// is its own. For one that sees 10% of the items and is 80% right, GainBound(0.1, 0.8) is 0.02.
func GainBound(share, accuracy float64) (float64, error) {
	if err := checkShares("a share or an accuracy", share, accuracy); err != nil {
		return 0, err
	}
	return share * (1 - accuracy), nil
}

func checkShares(what string, values ...float64) error {
	for _, value := range values {
		if !(value >= 0 && value <= 1) {
			return fmt.Errorf("%s must be from 0 to 1, not %v; write 75%% as 0.75", what, value)
		}
	}
	return nil
}
