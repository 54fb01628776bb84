package agreement

import (
	"math"
	"slices"
	"strings"
)

// A Distance says how much two labels disagree: 0 for equal ones, never less, and the
// same in both directions. Use a [BuiltinDistance], or your own function as a [DistanceFunc].
type Distance interface {
	Between(a, b string) float64
}

// DistanceFunc makes a function a [Distance].
//
//	agreement.DistanceFunc(func(a, b string) float64 { … })
type DistanceFunc func(a, b string) float64

// Between calls f.
func (f DistanceFunc) Between(a, b string) float64 { return f(a, b) }

// A BuiltinDistance is one of the usual distances, such as [Nominal].
type BuiltinDistance string

const (
	// Nominal is 0 for equal labels and 1 for others.
	Nominal BuiltinDistance = "nominal"
	// Ordinal is the square of the number of ratings that lie between two labels,
	// those of the two labels themselves counting half.
	Ordinal BuiltinDistance = "ordinal"
	// Interval is (a − b)².
	Interval BuiltinDistance = "interval"
	// Quadratic is Interval by the name that it has as kappa's weights.
	Quadratic BuiltinDistance = "quadratic"
	// Linear is |a − b|.
	Linear BuiltinDistance = "linear"
	// Ratio is ((a − b) / (a + b))², for numbers from 0 up.
	Ratio BuiltinDistance = "ratio"
	// Jaccard is 1 − |a ∩ b| / |a ∪ b| for sets, written "p|q"; "{}" is the empty set.
	Jaccard BuiltinDistance = "Jaccard"
	// MASI is 1 − M·|a ∩ b| / |a ∪ b|, where M is 1 for equal sets, 2/3 if one holds the
	// other, and else 1/3. Between "p|q" and "p|q|r" it is 5/9.
	MASI BuiltinDistance = "MASI"
)

// Between gives the distance of two labels. It is NaN if they don't fit it,
// and for Ordinal, which depends on all the ratings.
func (m BuiltinDistance) Between(a, b string) float64 {
	switch m {
	case Nominal:
		if canonical(a) == canonical(b) {
			return 0
		}
		return 1
	case Jaccard, MASI:
		return m.betweenSets(members(a), members(b))
	}
	x, isNumber := number(a)
	if y, ok := number(b); ok && isNumber {
		return m.betweenNumbers(x, y)
	}
	return math.NaN()
}

func (m BuiltinDistance) betweenNumbers(x, y float64) float64 {
	switch {
	case m == Interval || m == Quadratic:
		return (x - y) * (x - y)
	case m == Linear:
		return math.Abs(x - y)
	case m != Ratio || min(x, y) < 0:
		return math.NaN()
	case x == y:
		return 0
	}
	share := (x - y) / (x + y)
	return share * share
}

// members reads a label as a set, and sorts it.
func members(label string) []string {
	if strings.HasPrefix(label, "{") && strings.HasSuffix(label, "}") {
		label = label[1 : len(label)-1]
	}
	var set []string
	for member := range strings.SplitSeq(label, "|") {
		if member = strings.TrimSpace(member); member != "" {
			set = append(set, canonical(member))
		}
	}
	slices.Sort(set)
	return slices.Compact(set)
}

func (m BuiltinDistance) betweenSets(a, b []string) float64 {
	shared := 0
	for _, member := range a {
		if _, found := slices.BinarySearch(b, member); found {
			shared++
		}
	}
	union, weight := len(a)+len(b)-shared, 1.0
	switch {
	case shared == union:
		return 0
	case m == MASI && shared == min(len(a), len(b)):
		weight = 2.0 / 3
	case m == MASI:
		weight = 1.0 / 3
	}
	return 1 - weight*float64(shared)/float64(union)
}
