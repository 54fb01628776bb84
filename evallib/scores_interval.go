package evallib

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"evalnb/evallib/internal/numeric"
)

// mostRowGroups bounds how often the jackknife computes a rule on rows again. Beyond it, units are left out in groups.
const mostRowGroups = 100

// interval is the 95% interval of [Slices.Interval]. It draws nothing, so a table of
// many slices is quick and needs no seed. Without an interval, method is "".
func (s Scores) interval() (low, high float64, method string) {
	s = s.withoutSkipped()
	p, value := s.measure.Pooling, s.Value()
	unitOf, units := s.units()
	if p.rule == nil || p.IsSum() || units < 2 {
		return math.NaN(), math.NaN(), ""
	}
	if s.isShareOfItems() && units == s.length {
		low, high = numeric.BinomialInterval(int(math.Round(value*float64(s.length))), s.length, bandConfidence)
		return low, high, "exact binomial"
	}
	var standardError float64
	switch {
	case p.IsMean(), p.IsGeometricMean():
		standardError, method = errorOfMean(s.columns[0], unitOf, units), "t"
	case p.onRows():
		units = min(units, mostRowGroups)
		standardError, method = jackknifeError(s.rowsWithoutEach(unitOf, units)), "jackknife"
	default:
		standardError, method = jackknifeError(s.totalsWithoutEach(unitOf, units)), "jackknife"
	}
	centre, unscaled := value, func(bound float64) float64 { return bound }
	if p.IsGeometricMean() { // its counts are logarithms
		centre, unscaled = math.Log(value), math.Exp
	}
	// Items that all score alike show nothing of how others might score.
	const rounding = 1e-12
	if !(standardError > rounding*math.Abs(centre)) || math.IsInf(standardError, 0) {
		return math.NaN(), math.NaN(), ""
	}
	margin := numeric.StudentCritical(float64(units-1), bandConfidence) * standardError
	low, high = unscaled(centre-margin), unscaled(centre+margin)
	if s.measure.Unit == Proportion && value >= 0 && value <= 1 {
		return max(0, low), min(1, high), method
	}
	return low, high, method
}

func (s Scores) scored() int {
	n := s.length
	for _, skipped := range s.skipped {
		if skipped {
			n--
		}
	}
	return n
}

func (s Scores) isShareOfItems() bool {
	isOther := func(v float64) bool { return v != 0 && v != 1 }
	return s.measure.Pooling.IsMean() && s.measure.Unit == Proportion && !slices.ContainsFunc(s.columns[0], isOther)
}

// units numbers what is independent: the clusters, or else the items.
func (s Scores) units() (unitOf []int, units int) { return unitsOf(s.clusters, s.length) }

func unitsOf(clusters []string, items int) (unitOf []int, units int) {
	if clusters == nil {
		return upTo(items), items
	}
	number := map[string]int{}
	for _, cluster := range clusters {
		if _, seen := number[cluster]; !seen {
			number[cluster] = len(number)
		}
		unitOf = append(unitOf, number[cluster])
	}
	return unitOf, len(number)
}

// errorOfMean is the cluster-robust standard error, which is s/√n if each item is a unit.
func errorOfMean(values []float64, unitOf []int, units int) float64 {
	mean, residuals := stat.Mean(values, nil), make([]float64, units)
	for i, v := range values {
		residuals[unitOf[i]] += v - mean
	}
	squares := 0.0
	for _, residual := range residuals {
		squares += residual * residual
	}
	return math.Sqrt(squares*float64(units)/float64(units-1)) / float64(len(values))
}

// totalsWithoutEach pools again with each unit left out in turn. No item may be skipped.
func (s Scores) totalsWithoutEach(unitOf []int, units int) []float64 {
	members := make([][]int, units)
	for i, unit := range unitOf {
		members[unit] = append(members[unit], i)
	}
	totals, items := s.totals()
	rest, values := make([]float64, len(totals)), make([]float64, units)
	for unit, rows := range members {
		copy(rest, totals)
		for c, column := range s.columns {
			for _, i := range rows {
				rest[c] -= column[i]
			}
		}
		values[unit] = s.measure.Pooling.Pool(rest, items-float64(len(rows)))
	}
	return values
}

// rowsWithoutEach deals the units into groups, and computes the value with each group left out in turn.
func (s Scores) rowsWithoutEach(unitOf []int, groups int) []float64 {
	valueOf := s.measure.Pooling.ofRows()(s.columns)
	weights, values := make([]float64, s.length), make([]float64, groups)
	groupOf := make([]int, s.length)
	// A fixed shuffle keeps a pattern in the file's order, such as classes in turn, out of the groups.
	dealt := rand.New(rand.NewPCG(0, 0)).Perm(slices.Max(unitOf) + 1)
	for i, unit := range unitOf {
		groupOf[i] = dealt[unit] % groups
	}
	for group := range values {
		for i := range weights {
			weights[i] = 1
			if groupOf[i] == group {
				weights[i] = 0
			}
		}
		values[group] = valueOf(weights)
	}
	return values
}

func jackknifeError(withoutEach []float64) float64 {
	n := float64(len(withoutEach))
	return math.Sqrt((n - 1) * stat.PopVariance(withoutEach, nil))
}
