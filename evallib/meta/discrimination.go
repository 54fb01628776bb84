package meta

// Discriminative power and its curve of p-values are those of Sakai (2006).

import (
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/significance"
	"evalnb/internal/lent"
)

// Discrimination says how many pairs of systems each measure tells apart.
type Discrimination struct {
	Level    float64 // a pair differs if its p is at most this
	Method   string
	Warnings []string

	res      *evallib.Results
	measures []string
	verdicts []verdicts // by measure

	plainMethod string // without the words on simulated data, since the table's notes have them
}

// verdicts sum up one measure's tests.
type verdicts struct {
	p             []float64 // ascending
	significant   int
	leastShown    float64 // the smallest difference that is significant
	largestMissed float64 // the largest that is not
}

// DiscriminativePower is the share of the pairs of systems that differ significantly, under each measure
// or those named. It uses the paired randomization test of significance.Compare at the 0.05 level, but as is
// usual for this purpose, without a correction for the number of pairs. It shows that a measure is
// consistent, not that it measures the right thing.
//
//	meta.DiscriminativePower(res).Share("map")
func DiscriminativePower(res *evallib.Results, measures ...string) (*Discrimination, error) {
	return Study{}.DiscriminativePower(res, measures...)
}

// DiscriminativePower is the package's [DiscriminativePower] with these settings.
func (s Study) DiscriminativePower(res *evallib.Results, measures ...string) (*Discrimination, error) {
	comparer := significance.Comparer{Correction: s.Correction, Level: s.Level, Shuffles: s.Shuffles,
		Seed: s.Seed, CommonItems: s.CommonItems, Test: s.Test}
	if !s.Corrected && s.Correction == significance.Holm {
		comparer.Correction = significance.Uncorrected
	}
	comparison, err := comparer.Compare(res, measures...)
	if err != nil {
		return nil, err
	}
	d := &Discrimination{Level: comparison.Level, Method: comparison.Method, Warnings: comparison.Warnings,
		res: res, measures: comparison.Measures(), plainMethod: lent.PlainMethod(comparison)}
	for _, measure := range d.measures {
		d.verdicts = append(d.verdicts, sumUp(comparison.Pairs(measure)))
	}
	return d, nil
}

func sumUp(pairs []significance.Pair) verdicts {
	v := verdicts{leastShown: math.NaN(), largestMissed: math.NaN()}
	for _, pair := range pairs {
		v.p = append(v.p, pair.AdjustedP)
		size := math.Abs(pair.Difference)
		if pair.Significant {
			v.significant++
		}
		if math.IsNaN(size) {
			continue
		}
		if pair.Significant && !(v.leastShown < size) {
			v.leastShown = size
		}
		if !pair.Significant && !(v.largestMissed > size) {
			v.largestMissed = size
		}
	}
	slices.Sort(v.p)
	return v
}

// Share is a measure's discriminative power, from 0 to 1.
func (d *Discrimination) Share(measure string) float64 {
	v := d.verdicts[names.Index("measure", measureOf(d.res, measure).Name, d.measures)]
	return float64(v.significant) / float64(len(v.p))
}

// Curves gives, for each measure, the share of the pairs that would differ at each level from 0 to four times Level.
func (d *Discrimination) Curves() (curves []evallib.Curve) {
	const steps = 200
	for m, v := range d.verdicts {
		c := evallib.Curve{Name: d.measures[m], XLabel: "significance level",
			YLabel: "share of pairs told apart", Baseline: math.NaN()}
		for step := 1; step <= steps; step++ {
			level := min(1, 4*d.Level) * float64(step) / steps
			within, _ := slices.BinarySearch(v.p, level*(1+1e-12))
			c.X, c.Y = append(c.X, level), append(c.Y, float64(within)/float64(len(v.p)))
		}
		curves = append(curves, c)
	}
	return curves
}

// Table has a row for each measure. Its last columns are differences between two systems: the smallest
// that is significant, and the largest that is not.
func (d *Discrimination) Table() *evallib.Table {
	t := evallib.NewTable("Discriminative power",
		"measure", "share", "told apart", "pairs", "smallest found", "largest missed")
	orNone := func(difference float64) evallib.Cell {
		if math.IsNaN(difference) {
			return evallib.Cell{Text: "none"}
		}
		return fixed(difference)
	}
	for m, v := range d.verdicts {
		t.Add(d.measures[m], d.Share(d.measures[m]), v.significant, len(v.p), orNone(v.leastShown), orNone(v.largestMissed))
	}
	return finish(t, d.res, d.plainMethod, d.Warnings)
}

// String gives the table as text.
func (d *Discrimination) String() string { return d.Table().String() }

// MIMEBundle shows the table.
func (d *Discrimination) MIMEBundle() (map[string][]byte, error) { return d.Table().MIMEBundle() }
