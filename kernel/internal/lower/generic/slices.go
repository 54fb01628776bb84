package generic

import "iter"

func SlicesAll[S ~[]E, E any](s S) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for i := 0; i < len(s) && yield(i, s[i]); {
			i++
		}
	}
}

func SlicesBackward[S ~[]E, E any](s S) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for n := len(s); n > 0 && yield(n-1, s[n-1]); {
			n--
		}
	}
}

func SlicesValues[S ~[]E, E any](s S) iter.Seq[E] {
	return func(yield func(E) bool) {
		for i := 0; i < len(s) && yield(s[i]); {
			i++
		}
	}
}

func SlicesChunk[S ~[]E, E any](s S, n int) iter.Seq[S] {
	if n < 1 {
		panic("cannot be less than 1")
	}
	return func(yield func(S) bool) {
		for rest := s; len(rest) > 0; {
			size := min(n, len(rest))
			if !yield(rest[:size:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}

func SlicesAppendSeq[S ~[]E, E any](s S, seq iter.Seq[E]) S {
	if all, ok := appendFromMap(s, seq); ok {
		return all
	}
	seq(func(e E) bool {
		s = append(s, e)
		return true
	})
	return s
}

// appendFromMap has a shortcut, which succeeds for the sequences of MapsKeys and MapsValues.
func appendFromMap[S ~[]E, E any](s S, _ iter.Seq[E]) (S, bool) { return s, false }

func SlicesCollect[E any](seq iter.Seq[E]) []E {
	var none []E
	return SlicesAppendSeq(none, seq)
}

func SlicesIndex[S ~[]E, E comparable](s S, wanted E) int {
	for i, e := range s {
		if e == wanted {
			return i
		}
	}
	return -1
}

func SlicesIndexFunc[S ~[]E, E any](s S, matches func(E) bool) int {
	for i, e := range s {
		if matches(e) {
			return i
		}
	}
	return -1
}

func SlicesContains[S ~[]E, E comparable](s S, v E) bool { return SlicesIndex(s, v) != -1 }

func SlicesContainsFunc[S ~[]E, E any](s S, matches func(E) bool) bool {
	return SlicesIndexFunc(s, matches) != -1
}

func SlicesEqual[S ~[]E, E comparable](a, b S) bool {
	same := len(a) == len(b)
	for i := 0; same && i < len(a); i++ {
		same = a[i] == b[i]
	}
	return same
}

func SlicesEqualFunc[A ~[]X, B ~[]Y, X, Y any](a A, b B, equal func(X, Y) bool) bool {
	same := len(a) == len(b)
	for i := 0; same && i < len(a); i++ {
		same = equal(a[i], b[i])
	}
	return same
}
