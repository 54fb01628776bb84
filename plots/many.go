package plots

// This file holds the user's switches for a figure of many curves.

import (
	"fmt"
	"slices"
)

// Bands shows or hides the 95% band around each curve. Unless you choose, up to seven curves
// have their bands and more have none, because they would merge into a haze.
func (f *Figure) Bands(show bool) *Figure {
	choice := bandsOff
	if show {
		choice = bandsOn
	}
	changed := f.changeCurves("Bands", func(set *curveSet) { set.bands = choice })
	if show && !slices.ContainsFunc(changed.curveSets(), (*curveSet).hasBands) {
		changed.warnings = once(append(slices.Clip(changed.warnings), "these curves have no bands to show"))
	}
	return changed
}

// Highlight draws the named systems in colour, over the others in grey. The legend lists them
// in the order given, and up to three get their bands. Highlight() undoes it.
//
//	plots.PrecisionAtRank(res, 100).Highlight("bm25", "dense")
func (f *Figure) Highlight(names ...string) *Figure {
	changed := f.changeCurves("Highlight", func(set *curveSet) {
		var found []int
		for _, name := range names {
			if i := set.find(name); i >= 0 && !slices.Contains(found, i) {
				found = append(found, i)
			}
		}
		set.highlighted = found
		set.choose()
	})
	sets := changed.curveSets()
	for _, name := range names {
		if !slices.ContainsFunc(sets, func(set *curveSet) bool { return set.find(name) >= 0 }) {
			changed.fail(fmt.Errorf("Highlight: no curve is called %q; %s", name, choices(labelsOf(sets))))
		}
	}
	return changed
}

// changeCurves edits the curves of a copy of the figure, or of each panel of a grid that has any.
func (f *Figure) changeCurves(method string, edit func(set *curveSet)) *Figure {
	changed := f.change(func(panel *Figure) {
		if panel.curves.all != nil {
			panel.changeSeries(edit)
		}
	})
	if len(changed.curveSets()) == 0 {
		changed.fail(fmt.Errorf("%s: this figure is not one of curves, such as PrecisionAtRank or Curves", method))
	}
	changed.shareLegendAndAside()
	return changed
}

// curveSets gives the curves of the figure, or of its panels.
func (f *Figure) curveSets() (sets []*curveSet) {
	if f.curves.all != nil {
		sets = append(sets, &f.curves)
	}
	for _, panel := range f.panels {
		sets = append(sets, panel.curveSets()...)
	}
	return sets
}

// find gives the index of the curve with a name in the legend, or else with that name of its own; -1 if none.
func (c *curveSet) find(name string) int {
	if i := slices.IndexFunc(c.all, func(s series) bool { return s.label == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(c.all, func(s series) bool { return s.Name == name })
}

func labelsOf(sets []*curveSet) (labels []string) {
	for _, set := range sets {
		for _, s := range set.all {
			labels = append(labels, s.title())
		}
	}
	return labels
}

// title is a name for a curve even if it was left out of the legend.
func (s series) title() string {
	if s.label == "" {
		return s.Name
	}
	return s.label
}
