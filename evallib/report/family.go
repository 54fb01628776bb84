package report

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"evalnb/evallib"
	"evalnb/evallib/collocation"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/significance"
)

const usualLevel = 0.05

// A family is the tests of one measure that are corrected together: all pairs, or those with a baseline.
type family struct {
	pair     func(a, b string) significance.Pair
	level    float64
	method   string
	warnings []string // beyond those of the results

	comparison *significance.Comparison // nil for n-best lists
}

// newFamily tests systems whose values are defined.
func newFamily(results *evallib.Results, task string, ranked []evallib.Scores, comparer significance.Comparer) (*family, error) {
	measure := ranked[0].Measure().Name
	if top := regexp.MustCompile(`^(?:P|recall|f1)_(\d+)$`).FindStringSubmatch(measure); task == "collocation" && top != nil {
		n, _ := strconv.Atoi(top[1])
		return nBestFamily(results, ranked, n, comparer)
	}
	c, err := comparer.Compare(results, measure)
	if err != nil {
		return nil, err
	}
	pair := func(a, b string) significance.Pair { return c.Pair(a, b, measure) }
	return &family{pair, c.Level, c.Method, beyond(c.Diagnostics, c.Warnings), c}, nil
}

// nBestFamily is for lists of candidates, which can't be shuffled. Precision, recall and F in the top n
// all rise with the number of true candidates there, so one test serves them.
func nBestFamily(results *evallib.Results, ranked []evallib.Scores, n int, comparer significance.Comparer) (*family, error) {
	var pairs []significance.Pair
	var raw []float64
	f := &family{level: cmp.Or(comparer.Level, usualLevel)}
	for i, a := range ranked {
		for _, b := range ranked[i+1:] {
			if comparer.Baseline != "" && !slices.Contains([]string{a.System(), b.System()}, comparer.Baseline) {
				continue
			}
			c, err := collocation.Compare(results, a.System(), b.System(), n)
			if err != nil {
				return nil, err
			}
			pairs = append(pairs, significance.Pair{A: c.A, B: c.B, Difference: a.Value() - b.Value(), P: c.P})
			raw, f.method = append(raw, c.P), c.Method
		}
	}
	adjusted, err := significance.Adjust(raw, significance.Holm)
	if err != nil {
		return nil, err
	}
	tested := map[[2]string]significance.Pair{}
	for k, p := range pairs {
		p.AdjustedP, p.Significant = adjusted[k], adjusted[k] <= f.level
		tested[[2]string{p.A, p.B}] = p
		p.A, p.B, p.Difference = p.B, p.A, -p.Difference
		tested[[2]string{p.A, p.B}] = p
	}
	f.pair = func(a, b string) significance.Pair { return tested[[2]string{a, b}] }
	correction := "Holm's correction over " + names.Count(len(pairs), "pair")
	if len(pairs) == 1 {
		correction = "one pair, so no correction"
	}
	f.method += fmt.Sprintf("; %s; significant at p ≤ %g", correction, f.level)
	return f, nil
}
