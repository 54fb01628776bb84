package collocation

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/numeric"
)

// NBest shows each system's top n: how many are "true", and their "precision" and "recall"
// with 95% exact binomial intervals ("P low", "P high", "R low", "R high"). Where ties matter,
// "fewest", "most" and "expected" give the number of true ones under other orders.
// The last row is the baseline: all candidates, which is what a random list scores.
func NBest(results *evallib.Results, n int) (*evallib.Table, error) {
	if results == nil {
		return nil, errors.New("the results are nil; get them from collocation.Evaluate")
	}
	systems := results.Systems()
	lists, tied := make([]list, len(systems)), false
	for i, system := range systems {
		l, err := listWithTop(results, system, n)
		if err != nil {
			return nil, err
		}
		lists[i], tied = l, tied || l.tieWarning(system, n) != nil
	}
	columns := []string{"system", "true", "precision", "P low", "P high", "recall", "R low", "R high"}
	if tied {
		columns = append(columns, "fewest", "most", "expected")
	}
	candidates, total := len(lists[0].labels), len(lists[0].hits)
	t := evallib.NewTable(fmt.Sprintf("The %d best of %d candidates, with 95%% exact binomial intervals", n, candidates), columns...)
	for i, l := range lists {
		ties := l.tiesAt(n)
		row := slices.Concat([]any{systems[i], l.found(n)}, proportion(l.found(n), n), proportion(l.found(n), total),
			[]any{ties.fewest, ties.most, evallib.Cell{Value: ties.expected, Format: "%.1f"}})
		t.Add(row[:len(columns)]...)
	}
	t.Add(slices.Concat([]any{"baseline", total}, proportion(total, candidates), make([]any, len(columns)-5))...)
	t.Note("The baseline is the whole list.")
	if tied {
		t.Note("Ties keep the file's order. Fewest, most and expected count the true candidates under other orders.")
	}
	t.Note(results.Notes()...)
	t.Warn(diag.Render(ofInput(results), diag.Warning)...)
	return t, nil
}

func listWithTop(results *evallib.Results, system string, n int) (list, error) {
	l, err := listIn(results, system)
	if err != nil {
		return l, err
	}
	if results.Scores(system, results.Measures()[0]).Clusters() != nil {
		return l, errors.New("the intervals and tests of n-best lists take the candidates to be independent, " +
			"but these are Clustered; use the results from before that, and expect too narrow an interval and too small a p")
	}
	return l, checkLength(n, len(l.labels))
}

func proportion(k, n int) []any {
	if n == 0 {
		return []any{math.NaN(), math.NaN(), math.NaN()}
	}
	low, high := numeric.BinomialInterval(k, n, confidence)
	return []any{ratio(k, n), low, high}
}

// A Comparison is the test of whether two n-best lists differ in precision.
type Comparison struct {
	A, B string // the systems
	N    int    // the length of each list

	PrecisionA, PrecisionB float64 // true candidates / N
	Observed               float64 // PrecisionA − PrecisionB
	P                      float64 // two-sided

	Shared       int // candidates in both lists
	TrueA, TrueB int // true ones among the N − Shared that are only in A, and only in B

	Method   string // the test, in words
	Warnings []string

	notes []string
}

// Compare tests two systems' n-best lists by Fisher's exact test on the candidates that they don't
// share. What they share says nothing about which is better, and would only weaken the test.
//
//	collocation.Compare(res, "t", "MI", 500).P
func Compare(results *evallib.Results, a, b string, n int) (*Comparison, error) {
	first, err := listWithTop(results, a, n)
	if err != nil {
		return nil, err
	}
	second, err := listWithTop(results, b, n)
	if err != nil {
		return nil, err
	}
	c := &Comparison{
		A: a, B: b, N: n, PrecisionA: ratio(first.found(n), n), PrecisionB: ratio(second.found(n), n),
		Observed: ratio(first.found(n)-second.found(n), n), TrueA: first.found(n), TrueB: second.found(n),
		Method: "Fisher's exact test, two-sided, on the candidates that the lists don't share",
		notes:  results.Notes(),
	}
	said := slices.Concat(diag.About(ofInput(results), a, b), first.tieWarning(a, n), second.tieWarning(b, n))
	c.Warnings = diag.Render(said, diag.Warning)
	inFirst := make([]bool, len(first.items))
	for _, item := range first.items[:n] {
		inFirst[item] = true
	}
	for i, item := range second.items[:n] {
		if !inFirst[item] {
			continue
		}
		if c.Shared++; second.labels[i] {
			c.TrueA, c.TrueB = c.TrueA-1, c.TrueB-1
		}
	}
	_, _, c.P = numeric.Fisher(c.TrueA, n-c.Shared-c.TrueA, c.TrueB, n-c.Shared-c.TrueB)
	return c, nil
}

func (c *Comparison) table() *evallib.Table {
	p := fmt.Sprintf("p = %.3g", c.P)
	if c.P < 1e-300 {
		p = "p < 1e-300"
	}
	t := evallib.NewTable(fmt.Sprintf("%s against %s in the %d best: difference in precision %+.4f, %s", c.A, c.B, c.N, c.Observed, p),
		"system", "precision", "true, not shared", "false, not shared")
	t.Add(c.A, c.PrecisionA, c.TrueA, c.N-c.Shared-c.TrueA)
	t.Add(c.B, c.PrecisionB, c.TrueB, c.N-c.Shared-c.TrueB)
	t.Note(fmt.Sprintf("%s; they share %d.", c.Method, c.Shared))
	t.Note(c.notes...)
	t.Warn(c.Warnings...)
	return t
}

// String gives the test as text.
func (c *Comparison) String() string { return c.table().String() }

// MIMEBundle shows the test as a table.
func (c *Comparison) MIMEBundle() (map[string][]byte, error) { return c.table().MIMEBundle() }

// ofInput leaves out the warnings of ties, which are for the measures that Evaluate was given.
func ofInput(results *evallib.Results) (said []diag.Diagnostic) {
	for _, d := range results.Diagnostics() {
		if d.Kind != diag.Ties {
			said = append(said, diag.Diagnostic(d))
		}
	}
	return said
}
