package generic

import (
	"cmp"
	"iter"
	"sort"
)

// Package sort runs the same algorithms as package slices, so equal elements end up in the same order.

func SlicesSort[S ~[]E, E cmp.Ordered](s S) {
	sort.Slice(s, func(i, j int) bool { return CmpLess(s[i], s[j]) })
}

func SlicesSortFunc[S ~[]E, E any](s S, compare func(a, b E) int) {
	sort.Slice(s, func(i, j int) bool { return compare(s[i], s[j]) < 0 })
}

func SlicesSortStableFunc[S ~[]E, E any](s S, compare func(a, b E) int) {
	sort.SliceStable(s, func(i, j int) bool { return compare(s[i], s[j]) < 0 })
}

func SlicesSorted[E cmp.Ordered](seq iter.Seq[E]) []E {
	all := SlicesCollect(seq)
	SlicesSort(all)
	return all
}

func SlicesSortedFunc[E any](seq iter.Seq[E], compare func(E, E) int) []E {
	all := SlicesCollect(seq)
	SlicesSortFunc(all, compare)
	return all
}

func SlicesSortedStableFunc[E any](seq iter.Seq[E], compare func(E, E) int) []E {
	all := SlicesCollect(seq)
	SlicesSortStableFunc(all, compare)
	return all
}

func SlicesIsSorted[S ~[]E, E cmp.Ordered](s S) bool { return SlicesIsSortedFunc(s, CmpCompare[E]) }

func SlicesIsSortedFunc[S ~[]E, E any](s S, compare func(a, b E) int) bool {
	n := len(s)
	for n > 1 && compare(s[n-1], s[n-2]) >= 0 {
		n--
	}
	return n <= 1
}

func SlicesBinarySearch[S ~[]E, E cmp.Ordered](s S, target E) (int, bool) {
	return SlicesBinarySearchFunc(s, target, CmpCompare[E])
}

func SlicesBinarySearchFunc[S ~[]E, E, T any](s S, target T, compare func(E, T) int) (int, bool) {
	at := sort.Search(len(s), func(i int) bool { return compare(s[i], target) >= 0 })
	return at, at < len(s) && compare(s[at], target) == 0
}

func SlicesCompare[S ~[]E, E cmp.Ordered](a, b S) int { return SlicesCompareFunc(a, b, CmpCompare[E]) }

func SlicesCompareFunc[A ~[]X, B ~[]Y, X, Y any](a A, b B, compare func(X, Y) int) int {
	for i := range min(len(a), len(b)) {
		if order := compare(a[i], b[i]); order != 0 {
			return order
		}
	}
	return CmpCompare(len(a), len(b))
}

func SlicesMin[S ~[]E, E cmp.Ordered](s S) E {
	best := first(s, "Min")
	for _, e := range s {
		best = min(best, e)
	}
	return best
}

func SlicesMax[S ~[]E, E cmp.Ordered](s S) E {
	best := first(s, "Max")
	for _, e := range s {
		best = max(best, e)
	}
	return best
}

func SlicesMinFunc[S ~[]E, E any](s S, compare func(a, b E) int) E {
	best := first(s, "MinFunc")
	for _, e := range s[1:] {
		if compare(e, best) < 0 {
			best = e
		}
	}
	return best
}

func SlicesMaxFunc[S ~[]E, E any](s S, compare func(a, b E) int) E {
	best := first(s, "MaxFunc")
	for _, e := range s[1:] {
		if compare(e, best) > 0 {
			best = e
		}
	}
	return best
}

func first[S ~[]E, E any](s S, function string) E {
	if len(s) == 0 {
		panic("slices." + function + ": empty list")
	}
	return s[0]
}
