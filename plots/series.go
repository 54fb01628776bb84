package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"

	"evalnb/evallib"
	"evalnb/plots/internal/layer"
)

// A series is a curve with the position that gives it its look.
type series struct {
	evallib.Curve
	position int
	smooth   bool   // a function, whose points mean nothing by themselves
	label    string // its name in the legend
}

const (
	fewCurves      = layer.Colors // more curves than colours are many
	mostNamed      = 20           // curves that a legend can name; of more, it names a few
	fewHighlighted = 3            // curves whose bands can be read over a grey crowd
)

// A curveSet is a figure's curves with the choices of how to show them. Any figure that
// is built on one gets Bands, Highlight and SmallMultiples, and stays legible with many curves.
// Copies of a figure share its slices, so a change replaces them.
type curveSet struct {
	all     []series
	related [][]series // the same systems' curves in other figures, where they should look the same
	sorted  bool       // the legend lists the curves from the highest down, as they lie
	fitted  bool       // the vertical axis follows what is drawn

	highlighted []int // indexes into all, as are named and grey
	bands       bandChoice
	multiples   bool

	slot        int          // of their layer among the plot's plotters
	named, grey []int        // the curves in colour, in the order of the legend, and the others
	looks       []layer.Look // of the named
	greyLabel   string
}

type bandChoice int

const (
	bandsIfLegible bandChoice = iota
	bandsOn
	bandsOff
)

// addSeries draws a set of curves. Their entries must be the first of the legend.
func (f *Figure) addSeries(set curveSet) {
	for i := range set.all {
		set.all[i].label = set.all[i].Name
	}
	set.slot = len(*plottersOf(f.plot))
	f.plot.Add(layer.Group{})
	f.curves, f.fitsY = set, set.fitted
	f.changeSeries((*curveSet).choose)
}

// changeSeries edits the figure's curves, and brings its layers, legend and axis up to date.
func (f *Figure) changeSeries(edit func(set *curveSet)) {
	set := &f.curves
	otherEntries := f.legend[len(set.entries()):]
	edit(set)
	f.legend = slices.Concat(set.entries(), otherEntries)
	replacePlotter(f.plot, set.slot, set.layers())
	f.aside = ""
	if set.hasBands() && !set.showsBands() {
		f.aside = "The intervals are not drawn."
	}
	f.fitToSeries()
}

// fitToSeries fits the vertical axis, unless the user has set it.
func (f *Figure) fitToSeries() {
	axis := &f.plot.Y
	_, log := axis.Scale.(plot.LogScale)
	setByHand := f.fittedY != extent{} && f.fittedY != extent{axis.Min, axis.Max}
	if !f.fitsY || log || setByHand {
		return
	}
	span := f.curves.extent()
	span.add(f.levels...)
	axis.Min, axis.Max = span.snug()
	f.fittedY, f.leastY = extent{axis.Min, axis.Max}, span.low
}

// choose settles which curves are named, in which order and with which looks.
func (c *curveSet) choose() {
	order := indexes(len(c.all))
	if c.sorted || len(c.all) > mostNamed {
		order = highestFirst(c.all)
	}
	switch {
	case len(c.highlighted) > 0:
		c.named = c.highlighted
		c.grey = slices.DeleteFunc(order, func(i int) bool { return slices.Contains(c.named, i) })
		c.greyLabel = count(len(c.grey), "other")
	case len(c.all) > mostNamed && !c.multiples:
		c.named, c.grey = order[:fewCurves], order[fewCurves:]
		c.greyLabel = fmt.Sprintf("%d lower curves", len(c.grey))
	default:
		c.named, c.grey = order, nil
	}
	if !slices.ContainsFunc(c.named, func(i int) bool { return c.all[i].label != "" }) {
		c.greyLabel = "" // the legend was removed
	}
	c.looks = c.chooseLooks()
	if len(c.highlighted) > 0 {
		avoidBlack(c.looks)
	}
}

func (c *curveSet) entries() []entry {
	var entries []entry
	for place, i := range c.named {
		entries = append(entries, entry{c.all[i].label, c.looks[place]})
	}
	if len(c.grey) > 0 {
		entries = append(entries, entry{c.greyLabel, layer.Look{Color: layer.Grey, Width: 0.8}})
	}
	return entries
}

func (c *curveSet) hasBands() bool {
	return slices.ContainsFunc(c.all, func(s series) bool { return s.Low != nil })
}

func (c *curveSet) showsBands() bool {
	if c.bands != bandsIfLegible {
		return c.bands == bandsOn
	}
	return len(c.all) <= fewCurves || len(c.named) <= fewHighlighted || c.multiples
}

// extent is the range of the values that are drawn.
func (c *curveSet) extent() extent {
	span := extentOf()
	for _, s := range c.all {
		span.add(s.Y...)
	}
	if c.showsBands() {
		for _, i := range c.named {
			span.add(c.all[i].Low...)
			span.add(c.all[i].High...)
		}
	}
	return span
}

// layers has the grey curves at the back, then the bands, then the named curves.
func (c *curveSet) layers() layer.Group {
	var group layer.Group
	for _, i := range c.grey {
		group = append(group, greyLine(c.all[i]))
	}
	if c.showsBands() {
		opacity := max(0.05, min(0.2, 0.44/float64(len(c.named))))
		for place, i := range c.named {
			group = append(group, bandOf(c.all[i], c.looks[place], opacity)...)
		}
	}
	for place, i := range c.named {
		_, stagger := math.Modf(0.5 + float64(place)*math.Phi)
		line := layer.Line{X: c.all[i].X, Y: c.all[i].Y, Look: c.looks[place], Stagger: stagger}
		if len(c.named) > fewCurves {
			line.Look.Width, line.InCrowd = 1, true
		}
		group = append(group, line)
	}
	return group
}

func greyLine(s series) layer.Line {
	return layer.Line{X: s.X, Y: s.Y, Look: layer.Look{Color: layer.Grey, Width: 0.4}}
}

// bandOf gives a piece of band for each stretch in which both of its edges are defined.
func bandOf(s series, look layer.Look, opacity float64) (pieces layer.Group) {
	for start, end := 0, 0; start < len(s.Low); start = end + 1 {
		for end = start; end < len(s.Low) && !math.IsNaN(s.Low[end]) && !math.IsNaN(s.High[end]); {
			end++
		}
		if end > start {
			piece := layer.Band{X: s.X[start:end], Low: s.Low[start:end], High: s.High[start:end]}
			piece.Color = layer.Fade(look.Color, opacity)
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

// highestFirst orders curves by their mean height.
func highestFirst(all []series) []int {
	levels := make([]float64, len(all))
	if slices.ContainsFunc(all, func(s series) bool { return !slices.Equal(s.X, all[0].X) }) {
		// The mean of a curve's own points would lean to where it has most of them.
		for i, heights := range profiles(all) {
			levels[i] = meanLevel(heights)
		}
	} else {
		for i, s := range all {
			levels[i] = meanLevel(s.Y)
		}
	}
	order := indexes(len(all))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(levels[b], levels[a]) })
	return order
}

func indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

func meanLevel(values []float64) float64 {
	var sum, n float64
	for _, v := range values {
		if !math.IsNaN(v) {
			sum, n = sum+v, n+1
		}
	}
	return sum / n
}

// addRule draws a named line that the data is read against.
func (f *Figure) addRule(name string, rule layer.Rule) {
	f.plot.Add(rule)
	f.legend = append(slices.Clip(f.legend), entry{name, rule.Look})
}
