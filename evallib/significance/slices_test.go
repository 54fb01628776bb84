package significance

import (
	"fmt"
	"strings"
	"testing"

	"evalnb/evallib"
)

func TestSlicesAreCorrectedTogether(t *testing.T) {
	by := annotated(simulate(3, 90, 0.07, 1), func(i int) string { return fmt.Sprint("set", i%3) }).By("group")
	for _, c := range []Comparer{{Shuffles: 999}, {Baseline: "s1", Test: PairedT, Correction: BenjaminiHochberg}} {
		all := must(c.CompareSlices(by, "ap"))
		var raw, adjusted []float64
		for _, name := range by.Names() {
			for _, alone := range must(c.Compare(by.Slice(name), "ap")).Pairs("ap") {
				p := all.Slice(name).Pair(alone.A, alone.B, "ap")
				near(t, "p", p.P, alone.P)
				near(t, "interval", p.Low, alone.Low)
				raw, adjusted = append(raw, alone.P), append(adjusted, p.AdjustedP)
			}
		}
		for k, want := range must(Adjust(raw, c.Correction)) {
			near(t, "adjusted p", adjusted[k], want)
		}
		if got := all.Table().Column("adjusted p"); len(got) != len(raw) || !strings.Contains(all.Method, "all as one family") {
			t.Error(all)
		}
	}
	wantError(t, second(Comparer{Correction: Tukey}.CompareSlices(by)), "another Correction")
	wantError(t, second(CompareSlices(nil)), "res.By")
}

func TestASliceWithoutAValueIsLeftOutOpenly(t *testing.T) {
	results := resultsOf(evallib.Measure{Name: "precision", Pooling: evallib.Ratio("right", "given")},
		evallib.Counts{"right": {0, 1, 1, 2, 1}, "given": {0, 1, 2, 2, 1}}, evallib.Counts{"right": {0, 0, 1, 1, 1}, "given": {0, 1, 2, 2, 2}})
	c := must(CompareSlices(annotated(results, func(i int) string { return []string{"x", "y", "y", "z", "z"}[i] }).By("group")))
	if len(c.Table().Column("p")) != 2 || !warns(c.Warnings, "where group is x, precision is defined for fewer") || !warns(c.Warnings, "1 other slice") {
		t.Error(c)
	}
}
