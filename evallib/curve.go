package evallib

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/numeric"
	"evalnb/internal/wording"
)

const (
	bandConfidence  = 0.95
	mostCurvePoints = 10_000
)

// A Curve is a line with a 95% band around it.
type Curve struct {
	Name           string // the system
	XLabel, YLabel string
	X, Y           []float64
	Low, High      []float64 // the band; nil if there is none
	Baseline       float64   // the Y that chance would give; NaN if there is none
	Method         string    // how the line and band were computed, for a caption

	// Differs marks, on a curve of a difference, the points with p < 0.05 (uncorrected).
	Differs []bool
}

// PrecisionCurve gives a system's precision at ranks 1 to depth, or to the end of the
// longest list if depth is 0 or beyond it. Past 10,000 ranks, evenly spaced ones are given.
//
// Over topics it is the mean, with a t interval, which is cluster-robust if they are clustered. For a single
// list of candidates the interval is exact binomial, and the baseline is the share of true candidates.
func (r *Results) PrecisionCurve(system string, depth int) (Curve, error) {
	s, ranks, err := r.ranked(system, depth)
	if err != nil {
		return Curve{}, err
	}
	c := Curve{Name: system, XLabel: "rank", YLabel: "precision", Baseline: math.NaN()}
	if s.Ranking.Order != nil {
		hits := s.Ranking.Hits[0]
		c.Baseline, c.Method = float64(len(hits))/float64(s.Ranking.Depth), "95% exact binomial interval"
		c.Method += r.ignoresClusters()
		for _, k := range ranks {
			found := hitsWithin(hits, k)
			low, high := numeric.BinomialInterval(found, k, bandConfidence)
			c.X, c.Y = append(c.X, float64(k)), append(c.Y, float64(found)/float64(k))
			c.Low, c.High = append(c.Low, low), append(c.High, high)
		}
		return c, nil
	}
	lists := r.scoredLists(s)
	c.Method = r.meanMethod(lists, "t")
	return c, c.fillMeans(asFloats(ranks), lists, 0, func(point, list int) float64 {
		return float64(hitsWithin(s.Ranking.Hits[list], ranks[point])) / float64(ranks[point])
	})
}

// InterpolatedCurve gives a system's interpolated precision at recall 0, 0.1, … 1.
// Its Method names the definition that was used.
func (r *Results) InterpolatedCurve(system string) (Curve, error) {
	s, _, err := r.ranked(system, 0)
	if err != nil {
		return Curve{}, err
	}
	lists := r.scoredLists(s)
	c := Curve{Name: system, XLabel: "recall", YLabel: "interpolated precision", Baseline: math.NaN(), Method: r.e.Interpolation}
	if s.Ranking.Order != nil {
		c.Baseline = float64(len(s.Ranking.Hits[0])) / float64(s.Ranking.Depth)
	} else {
		c.Method = cmp.Or(c.Method, "interpolated") + "; " + r.meanMethod(lists, "t")
	}
	levels := make([]float64, recallLevels)
	for i := range levels {
		levels[i] = float64(i) / (recallLevels - 1)
	}
	return c, c.fillMeans(levels, lists, 0, func(point, list int) float64 { return s.Ranking.Interpolated[list][point] })
}

// DifferenceCurve gives a's precision minus b's at the ranks of [Results.PrecisionCurve].
//
// Over topics the band is a paired t interval. Two lists of candidates get no band:
// Differs comes from Fisher's test on the candidates that they don't share.
func (r *Results) DifferenceCurve(a, b string, depth int) (Curve, error) {
	first, ranks, errA := r.ranked(a, depth)
	second, _, errB := r.ranked(b, depth)
	if err := cmp.Or(errA, errB); err != nil {
		return Curve{}, err
	}
	if len(first.Ranking.Order) != len(second.Ranking.Order) {
		return Curve{}, fmt.Errorf("%s and %s don't rank the same candidates", a, b)
	}
	c := Curve{Name: a + " − " + b, XLabel: "rank", YLabel: "difference in precision"}
	if first.Ranking.Order != nil {
		c.fillListDifference(first.Ranking, second.Ranking, ranks, len(r.e.Items))
		c.Method += r.ignoresClusters()
		return c, nil
	}
	if _, err := Align(r.scores[r.systemIndex(a)][0], r.scores[r.systemIndex(b)][0]); err != nil {
		return Curve{}, err
	}
	lists := r.scoredLists(first)
	c.Method = r.meanMethod(lists, "paired t")
	err := c.fillMeans(asFloats(ranks), lists, -1, func(point, list int) float64 {
		k := ranks[point]
		return float64(hitsWithin(first.Ranking.Hits[list], k)-hitsWithin(second.Ranking.Hits[list], k)) / float64(k)
	})
	for i := range c.Low {
		c.Differs = append(c.Differs, c.Low[i] > 0 || c.High[i] < 0)
	}
	return c, err
}

func (r *Results) ranked(system string, depth int) (s SystemCounts, ranks []int, err error) {
	deepest, found := 0, false
	for _, other := range r.e.Systems {
		if other.Name == system {
			s, found = other, true
		}
		if other.Ranking != nil {
			deepest = max(deepest, other.Ranking.Depth)
		}
	}
	switch {
	case !found:
		return s, nil, names.Unknown("system", system, r.Systems())
	case s.Ranking == nil || deepest == 0:
		return s, nil, fmt.Errorf("these %s results hold no ranked lists, so they have no curves", r.e.Task)
	case depth < 0:
		return s, nil, fmt.Errorf("the depth is %d; give a rank, or 0 for all", depth)
	case s.Ranking.Order != nil:
		deepest = s.Ranking.Depth
	}
	if depth == 0 || depth > deepest {
		depth = deepest
	}
	ranks = make([]int, min(depth, mostCurvePoints))
	for i := range ranks {
		ranks[i] = 1 + i*(depth-1)/max(1, len(ranks)-1)
	}
	return s, ranks, nil
}

// A listSample is the ranked lists that a curve averages over.
type listSample struct {
	lists  []int
	unitOf []int // for each of them its cluster, or else itself
	units  int
}

func (r *Results) scoredLists(s SystemCounts) listSample {
	var lists []int
	for i := range s.Ranking.Hits {
		if s.Ranking.Order != nil || s.Skipped == nil || !s.Skipped[i] {
			lists = append(lists, i)
		}
	}
	unitOf, units := unitsOf(pick(r.scores[0][0].clusters, lists), len(lists))
	return listSample{lists, unitOf, units}
}

func (r *Results) meanMethod(sample listSample, interval string) string {
	what := names.Count(len(sample.lists), r.e.ItemName)
	if r.clusteredBy != "" {
		what, interval = what+" in "+names.Count(sample.units, "cluster"), "cluster-robust "+interval
	}
	if sample.units < 2 {
		return what
	}
	return fmt.Sprintf("mean of %s, 95%% %s interval", what, interval)
}

// ignoresClusters ends the name of a method that has no form for clusters.
func (r *Results) ignoresClusters() string {
	if r.clusteredBy == "" {
		return ""
	}
	return wording.IgnoresClusters
}

// fillMeans averages value over the lists at each x. The band is cut to lie between floor and 1.
func (c *Curve) fillMeans(xs []float64, sample listSample, floor float64, value func(point, list int) float64) error {
	lists := sample.lists
	if len(lists) == 0 {
		return fmt.Errorf("nothing was scored for %s", c.Name)
	}
	critical := math.NaN()
	if sample.units > 1 {
		critical = numeric.StudentCritical(float64(sample.units-1), bandConfidence)
	}
	c.X = xs
	values := make([]float64, len(lists))
	for point := range xs {
		for i, list := range lists {
			values[i] = value(point, list)
		}
		mean := stat.Mean(values, nil)
		c.Y = append(c.Y, mean)
		if sample.units > 1 {
			margin := critical * errorOfMean(values, sample.unitOf, sample.units)
			c.Low, c.High = append(c.Low, max(floor, mean-margin)), append(c.High, min(1, mean+margin))
		}
	}
	return nil
}

func (c *Curve) fillListDifference(a, b *Ranking, ranks []int, items int) {
	c.Method = "Fisher's test on the candidates that the lists don't share"
	isHit := make([]bool, items)
	for _, rank := range a.Hits[0] {
		isHit[a.Order[rank-1]] = true
	}
	listed := make([]int8, items)
	var read, shared, sharedHits int
	for _, k := range ranks {
		for ; read < k; read++ {
			for _, item := range [2]int{a.Order[read], b.Order[read]} {
				if listed[item]++; listed[item] == 2 {
					shared++
					if isHit[item] {
						sharedHits++
					}
				}
			}
		}
		onlyA, onlyB := hitsWithin(a.Hits[0], k)-sharedHits, hitsWithin(b.Hits[0], k)-sharedHits
		_, _, p := numeric.Fisher(onlyA, k-shared-onlyA, onlyB, k-shared-onlyB)
		c.X, c.Y = append(c.X, float64(k)), append(c.Y, float64(onlyA-onlyB)/float64(k))
		c.Differs = append(c.Differs, p < 1-bandConfidence)
	}
}

func asFloats(ints []int) []float64 {
	floats := make([]float64, len(ints))
	for i, n := range ints {
		floats[i] = float64(n)
	}
	return floats
}

// Table lists the curve's points.
func (c Curve) Table() *Table {
	columns := []string{cmp.Or(c.XLabel, "x"), cmp.Or(c.YLabel, "y")}
	if c.Low != nil {
		columns = append(columns, "low", "high")
	}
	t := NewTable(c.Name, columns...)
	for i, x := range c.X {
		row := []Cell{{Value: x, Format: "%.10g"}, numberCell(c.Y[i])}
		if c.Low != nil {
			row = append(row, numberCell(c.Low[i]), numberCell(c.High[i]))
		}
		if c.Differs != nil && c.Differs[i] {
			row[1].Mark = "†"
		}
		t.rows = append(t.rows, row)
	}
	if c.Method != "" {
		t.Note(c.Method)
	}
	if c.Differs != nil {
		t.Note("† p < 0.05, uncorrected")
	}
	return t
}

// String lists the curve's points as text.
func (c Curve) String() string { return c.Table().String() }

// MIMEBundle shows the curve's points as a table.
func (c Curve) MIMEBundle() (map[string][]byte, error) { return c.Table().MIMEBundle() }
