package plots

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"evalnb/evallib"
	"evalnb/evallib/significance"
	"evalnb/internal/lent"
	"evalnb/plots/internal/glyphs"
	"evalnb/plots/internal/layer"
	"evalnb/plots/internal/ticks"
)

// NullDistribution draws the values that a test's statistic took when the data was shuffled
// or resampled, and the one that was observed. The shaded tails are the shuffles that p counts.
//
//	plots.NullDistribution(significance.Randomization{Seed: 1}.Paired(a, b))
func NullDistribution(test *significance.Test) *Figure {
	if err := checkNull(test); err != nil {
		return failed("NullDistribution", err)
	}
	null, bins := test.Null, nullBins(test.Null)
	f := newFigure("Null distribution", glyphs.InEnglish(test.Statistic), "share of "+plural(2, lent.DrawName(test)))
	body, tails := layer.Bars{Color: layer.Grey, Gap: 0.5}, layer.Bars{Color: layer.Vermilion, Gap: 0.5}
	span := extentOf([]float64{test.Observed})
	span.add(ticks.Widen(null.Values[0], null.Values[len(null.Values)-1]))
	for _, bin := range bins {
		if span.add(bin.From, bin.To); bin.tail {
			tails.Bars = append(tails.Bars, bin.Bar)
		} else {
			body.Bars = append(body.Bars, bin.Bar)
		}
	}
	f.plot.Add(layer.Grid{Y: true}, body, tails)
	f.addRule("observed, "+readable(test.Observed), layer.Rule{At: test.Observed, Vertical: true, Look: layer.Look{Color: layer.Black, Width: 1.2}})
	if !math.IsInf(null.Below, 0) && !math.IsInf(null.Above, 0) && null.Below < null.Above {
		mirror := null.Below + null.Above - test.Observed
		f.addRule("its mirror image", layer.Rule{At: mirror, Vertical: true, Look: layer.Guide(3, 2)})
		span.add(mirror)
	}
	f.legend = append(f.legend, entry{"at least as extreme", layer.Swatch(tails.Color)})
	low, high := ticks.Widen(span.low, span.high)
	f.plot.X.Min, f.plot.X.Max = low-(high-low)*0.04, high+(high-low)*0.04
	f.headroom(slices.Concat(body.Bars, tails.Bars))
	p := pValue(test.P)
	if null.Doubled {
		p += ", twice the tail"
	}
	relation := "="
	if test.AtFloor {
		relation = "<"
	}
	f.headline = fmt.Sprintf("p %s %s;  %s of %s at least as extreme", relation, p, ticks.Grouped(test.Extreme), count(test.Shuffles, lent.DrawName(test)))
	f.note, f.warnings = sentences(test.Method), slices.Clone(test.Warnings)
	f.numbers = func(*Figure) *evallib.Table {
		t := evallib.NewTable(f.kind, "from", "to", "share", "in a tail")
		for _, bin := range bins {
			t.Add(bin.From, bin.To, bin.share, bin.tail)
		}
		return t
	}
	return f
}

func checkNull(test *significance.Test) error {
	switch {
	case test == nil:
		return errors.New("the test is nil")
	case test.Null == nil:
		return fmt.Errorf("the p of this %s comes from a formula, so there are no shuffles to draw; use significance.Randomization", cmp.Or(test.Name, "test"))
	case !(math.Abs(test.Observed) <= ticks.Largest):
		return fmt.Errorf("the observed statistic is %s", readable(test.Observed))
	case len(test.Null.Values) == 0 || len(test.Null.Values) != len(test.Null.Shares) || !slices.IsSorted(test.Null.Values) || countNaN(test.Null.Values) > 0:
		return errors.New("the null distribution needs ascending values, each with a share")
	}
	return checkSize("the null distribution", test.Null.Values)
}

// A nullBin lies wholly in a tail or outside. The parts of a split bin keep its height, but have their own shares.
type nullBin struct {
	layer.Bar
	share float64
	tail  bool
}

func nullBins(null *significance.NullDistribution) []nullBin {
	const aimedBins = 48
	values := null.Values
	inTail := func(v float64) bool { return v <= null.Below || v >= null.Above }
	low, high := ticks.Widen(values[0], values[len(values)-1])
	width := (high - low) / aimedBins
	gap, step := spacing(values)
	var bins []nullBin
	if gap > width/2 {
		half := min(gap, cmp.Or(step, width), 8*width) / 2
		for i, v := range values {
			bins = append(bins, nullBin{layer.Bar{From: v - half, To: v + half, Value: null.Shares[i]}, null.Shares[i], inTail(v)})
		}
		return bins
	}

	// Edges fall on the cuts where they can. On a lattice every bin spans equally many of its points.
	var cuts []float64
	for _, cut := range []float64{null.Below + step/2, null.Above - step/2} {
		if cut > low && cut < high && null.Below < null.Above {
			cuts = append(cuts, cut)
		}
	}
	anchor := low - step/2
	switch {
	case step > 0:
		width = step * max(1, math.Round(width/step))
	case len(cuts) == 2 && cuts[1]-cuts[0] > width/2:
		width = (cuts[1] - cuts[0]) / math.Round((cuts[1]-cuts[0])/width)
		fallthrough
	case len(cuts) > 0:
		anchor = cuts[0]
	}
	edge := func(bin float64) float64 { return anchor + bin*width }
	binOf := func(v float64) float64 { // a value on the lower cut belongs to the bin that ends there
		switch position := (v - anchor) / width; {
		case v <= null.Below:
			return math.Ceil(position-1e-6) - 1
		case v >= null.Above:
			return math.Floor(position + 1e-6)
		default:
			return math.Floor(position)
		}
	}
	for start := 0; start < len(values); {
		bin := binOf(values[start])
		end := start + max(1, sort.Search(len(values)-start, func(i int) bool { return binOf(values[start+i]) > bin }))
		bins = append(bins, splitBin(null, edge(bin), edge(bin+1), start, end, step)...)
		start = end
	}
	return bins
}

// splitBin cuts the bin that holds null.Values[start:end] where a tail begins.
func splitBin(null *significance.NullDistribution, from, to float64, start, end int, step float64) []nullBin {
	below, above := max(from, min(null.Below+step/2, to)), max(from, min(null.Above-step/2, to))
	if null.Below >= null.Above {
		below, above = to, to
	}
	parts := []nullBin{
		{Bar: layer.Bar{From: from, To: below}, tail: true},
		{Bar: layer.Bar{From: below, To: above}},
		{Bar: layer.Bar{From: above, To: to}, tail: true},
	}
	total := 0.0
	for i := start; i < end; i++ {
		part := 1
		if null.Values[i] <= null.Below || null.Below >= null.Above {
			part = 0
		} else if null.Values[i] >= null.Above {
			part = 2
		}
		parts[part].share += null.Shares[i]
		total += null.Shares[i]
	}
	for i := range parts {
		parts[i].Value = total
	}
	return slices.DeleteFunc(parts, func(part nullBin) bool { return part.share == 0 })
}

// spacing gives the least gap between ascending values, and their step if they lie on a lattice, or else 0.
func spacing(values []float64) (gap, step float64) {
	span := values[len(values)-1] - values[0]
	if len(values) == 1 {
		return math.Inf(1), 0
	}
	gap, step = span, span
	for i := 1; i < len(values); i++ {
		between := values[i] - values[i-1]
		if gap = min(gap, between); between > span*1e-9 { // closer ones differ only by rounding
			step = min(step, between)
		}
	}
	for _, v := range values {
		if multiple := (v - values[0]) / step; !(math.Abs(multiple-math.Round(multiple)) < 1e-4) {
			return gap, 0
		}
	}
	return gap, step
}
