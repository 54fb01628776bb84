package significance

import (
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// warnedResults are simulated. The gold has one warning, the systems "the" and "b" share another, and "c" has a third.
func warnedResults() *evallib.Results {
	type system struct {
		name, warning string
		scores        []float64
	}
	systems := []*system{{"the", "lacks a topic", []float64{1, 0, 1, 1}}, {"b", "lacks a topic", []float64{0, 1, 0, 1}}, {"c", "looks odd", []float64{0, 0, 0, 1}}}
	return must(task.Evaluate(&system{}, systems, nil, func(report *task.Report) (task.Plan[system, *system], error) {
		report.Warnf(diag.CutOff, "the gold looks cut off")
		return task.Plan[system, *system]{
			Task: "test", ItemName: "topic", Items: []string{"1", "2", "3", "4"}, Gold: textfile.Source{Simulated: true},
			Identify: func(s *system) (string, textfile.Source) { return s.name, textfile.Source{} },
			Pair: func(s *system, report *task.Report) (*system, error) {
				report.Warnf(diag.OddContent, "%s", s.warning)
				return s, nil
			},
			Menu: func([]*system) task.Menu { return task.Catalog{{Measure: meanOf("m"), Usual: true}} },
			Count: func(s *system, _ []evallib.Measure, _ *task.Report) (evallib.SystemCounts, error) {
				return evallib.SystemCounts{Counts: evallib.Counts{"m": s.scores}}, nil
			},
		}, nil
	}))
}

func TestWhatTheResultsSayOfTheSystemsIsPassedOnOnce(t *testing.T) {
	results := warnedResults()
	a, b := results.Scores("the", "m"), results.Scores("b", "m")
	check := func(method string, warnings []string, diagnostics []evallib.Diagnostic, hasC bool) {
		t.Helper()
		all := strings.Join(warnings, "\n")
		isMarked := strings.HasSuffix(method, "; simulated data") && strings.Count(method, "simulated") == 1
		if !isMarked || strings.Count(all, "cut off") != 1 || strings.Count(all, "lacks a topic") != 1 || strings.Contains(all, "c looks") != hasC {
			t.Errorf("%s: %q", method, warnings)
		}
		if cutOff := slices.DeleteFunc(diagnostics, func(d evallib.Diagnostic) bool { return d.Kind != diag.CutOff }); len(cutOff) != 1 {
			t.Errorf("%s: %v", method, cutOff)
		}
	}
	for _, run := range []func(a, b evallib.Scores) (*Test, error){Randomization{}.Paired, Randomization{}.Unpaired, Randomization{}.Independence,
		PairedT, WelchT, Wilcoxon, Sign, McNemar, Kendall, Spearman, Pearson, MonteCarlo{}.Test, Bootstrap{}.Shift, Bootstrap{}.Normal} {
		test := must(run(a, b))
		check(test.Method, test.Warnings, test.Diagnostics, false)
	}
	for _, i := range []*Interval{must(ConfidenceInterval(a)), must(DifferenceInterval(a, b)), must(Bootstrap{}.ConfidenceInterval(a)), must(Bootstrap{}.DifferenceInterval(a, b))} {
		check(i.Method, i.Warnings, i.Diagnostics, false)
	}
	for _, res := range []*evallib.Results{results, clustered(results, func(i int) int { return i })} {
		c := must(Comparer{Test: PairedT}.Compare(res))
		check(c.Method, c.Warnings, c.Diagnostics, true)
	}
}
