// Package meta evaluates the measures themselves, and the test collections behind them: how many systems
// a measure tells apart, how well its ranking holds on other items or with fewer judgments, and which measures agree.
//
//	meta.DiscriminativePower(res)
//	meta.SwapRate(res, "map", "P_10")
//	meta.Correlations(res)
//	meta.Generalizability(res, "map").Coefficient
//
// Each result shows as a table, and package plots draws it. [Study] has the settings.
package meta

import (
	"errors"
	"fmt"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/retrieval"
	"evalnb/evallib/significance"
)

// A Study holds the settings of the package's functions. Its zero value is the default.
//
//	meta.Study{Level: 0.01}.DiscriminativePower(res)
type Study struct {
	Seed        uint64
	CommonItems bool // use only the items that all systems scored, with a warning

	// Level is the p up to which DiscriminativePower takes a pair to differ; 0 means 0.05.
	Level float64
	// Corrected allows for the number of pairs, by Holm's correction. So does naming another Correction.
	Corrected  bool
	Correction significance.Correction
	// Shuffles and Test are those of a significance.Comparer.
	Shuffles int
	Test     func(a, b evallib.Scores) (*significance.Test, error)

	// Trials is the number of random draws; 0 means 1,000 for SwapRate, and 10 for ByJudgments.
	Trials int
	// Sizes are the numbers of items, or of clusters, in each of SwapRate's two sets.
	// By default they go up to half of all.
	Sizes []int

	// Target is the coefficient that Generalizability calls stable; 0 means 0.95.
	Target float64

	// Depths are those of ByPoolDepth; by default 1, 2, 5, 10, 20, 50 and 100.
	Depths []int
	// Shares are those of ByJudgments; by default 0.05, 0.1, 0.2, 0.3, 0.5, 0.7 and 0.9.
	Shares []float64
	// Scorer scores the runs for both.
	Scorer retrieval.Scorer
}

func (s Study) trials(usual int) (int, error) {
	const mostTrials = 1_000_000
	if s.Trials < 0 || s.Trials > mostTrials {
		return 0, fmt.Errorf("the Trials are %d; give from 1 to a million, or leave them out for %d", s.Trials, usual)
	}
	if s.Trials == 0 {
		return usual, nil
	}
	return s.Trials, nil
}

// chooseMeasures gives those asked for, as the results spell them, or else all that rank systems.
func chooseMeasures(res *evallib.Results, asked []string) (chosen []string, err error) {
	if res == nil {
		return nil, errors.New("there are no results; get some from a task's Evaluate")
	}
	if len(res.Systems()) < 2 {
		return nil, fmt.Errorf("a ranking needs 2 systems or more, but the results have %d", len(res.Systems()))
	}
	defer func() {
		if unknown := recover(); unknown != nil { // only the look-up knows all spellings
			err = fmt.Errorf("%v", unknown)
		}
	}()
	for _, name := range asked {
		if name = measureOf(res, name).Name; !slices.Contains(chosen, name) {
			chosen = append(chosen, name)
		}
	}
	if len(asked) > 0 {
		return chosen, nil
	}
	chosen = slices.DeleteFunc(res.Measures(), func(name string) bool { return measureOf(res, name).Descriptive })
	if len(chosen) == 0 {
		return nil, errors.New("these measures describe the data, and none ranks systems")
	}
	return chosen, nil
}

// measureOf panics at an unknown name, as look-ups do.
func measureOf(res *evallib.Results, name string) evallib.Measure {
	return res.Scores(res.Systems()[0], name).Measure()
}

// warningsOf gives what the results said of these measures, for a reader who never sees their table.
func warningsOf(res *evallib.Results, measures ...string) []string {
	var said []diag.Diagnostic
	for _, d := range res.Diagnostics() {
		if d.Measure == "" || slices.Contains(measures, d.Measure) {
			said = append(said, diag.Diagnostic(d))
		}
	}
	return diag.Render(said, diag.Warning)
}

// withNew appends the warnings that aren't there yet.
func withNew(warnings []string, more ...string) []string {
	for _, warning := range more {
		if !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

// finish writes under a table the notes of the results, of which the first says if they are simulated, and the method.
func finish(t *evallib.Table, res *evallib.Results, method string, warnings []string) *evallib.Table {
	t.Note(res.Notes()...)
	t.Note(method + ".")
	t.Warn(warnings...)
	return t
}

func fixed(v float64) evallib.Cell { return evallib.Cell{Value: v, Format: "%.4f"} }

func whole(n float64) evallib.Cell { return evallib.Cell{Value: n, Format: "%.0f"} }
