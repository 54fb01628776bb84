package plots

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"

	"evalnb/evallib"
	"evalnb/internal/lent"
)

// A pair is an item's value under each of two Scores.
type pair struct {
	item string
	a, b float64
}

// difference treats as equal two values that differ only by rounding, as 0.1 + 0.2 and 0.3 do.
func (p pair) difference() float64 {
	if d := p.a - p.b; math.Abs(d) > 1e-12*max(math.Abs(p.a), math.Abs(p.b)) {
		return d
	}
	return 0
}

type placed struct {
	value float64
	index int
}

// ascending orders the positions below n by a value. Equal ones keep their order.
func ascending(n int, value func(i int) float64) []placed {
	order := make([]placed, n)
	for i := range order {
		order[i] = placed{value(i), i}
	}
	slices.SortFunc(order, func(p, q placed) int {
		switch {
		case p.value < q.value:
			return -1
		case p.value > q.value:
			return 1
		}
		return p.index - q.index
	})
	return order
}

// pairsOf pairs Scores by item, and counts the items that it leaves out for an undefined value.
func pairsOf(a, b evallib.Scores) (pairs []pair, undefined int, err error) {
	aligned, err := evallib.Align(a, b)
	if err != nil {
		return nil, 0, err
	}
	return definedPairs(aligned[0].Items(), aligned[0].Values(), aligned[1].Values())
}

func definedPairs(items []string, a, b []float64) (pairs []pair, undefined int, err error) {
	if err := cmp.Or(checkSize("the scores", a), checkSize("the scores", b)); err != nil {
		return nil, 0, err
	}
	pairs = make([]pair, 0, len(a))
	for i := range a {
		switch {
		case math.IsNaN(a[i]) || math.IsNaN(b[i]):
			undefined++
		case items == nil:
			pairs = append(pairs, pair{strconv.Itoa(i + 1), a[i], b[i]})
		default:
			pairs = append(pairs, pair{items[i], a[i], b[i]})
		}
	}
	if len(pairs) == 0 {
		return nil, 0, errors.New("no item has a score of its own in both")
	}
	return pairs, undefined, nil
}

// shortNames leaves out of two Scores' names the system or the measure that they share.
func shortNames(a, b evallib.Scores) (first, second, shared string) {
	measureA, measureB := a.Measure().Name, b.Measure().Name
	switch {
	case a.Name() == b.Name():
		first, second = lent.DistinctNames(a, b)
		return first, second, ""
	case measureA == measureB:
		return a.System(), b.System(), measureA
	case a.System() == b.System() && measureA != "" && measureB != "":
		return measureA, measureB, a.System()
	}
	return a.Name(), b.Name(), ""
}

// largest gives up to so many of the positions below n whose size is above 0, the largest first.
func largest(n, most int, size func(i int) float64) []int {
	var chosen []int
	for i := range n {
		at := len(chosen)
		for at > 0 && size(chosen[at-1]) < size(i) {
			at--
		}
		if at < most && size(i) > 0 {
			chosen = slices.Insert(chosen, at, i)
			chosen = chosen[:min(len(chosen), most)]
		}
	}
	return chosen
}
