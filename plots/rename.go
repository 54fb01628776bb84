package plots

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/plot"

	"evalnb/plots/internal/glyphs"
	"evalnb/plots/internal/ticks"
)

// Rename changes names in the legend or along an axis. Give each old name and then its new one:
//
//	fig.Rename("aplrob03a", "APL", "pircRBa1", "PIRCS")
func (f *Figure) Rename(oldAndNew ...string) *Figure {
	if len(oldAndNew)%2 != 0 {
		changed := f.clone()
		changed.fail(fmt.Errorf(`Rename: %s; give pairs, as in Rename("old", "new")`, count(len(oldAndNew), "name")))
		return changed
	}
	newNames := map[string]string{}
	for pair := range slices.Chunk(oldAndNew, 2) {
		newNames[pair[0]] = pair[1]
	}
	var known []string
	found := map[string]bool{}
	changed := f.change(func(panel *Figure) {
		known = append(known, panel.names()...)
		panel.rename(newNames, found)
	})
	changed.shareLegendAndAside()
	seen := map[string]bool{}
	for pair := range slices.Chunk(oldAndNew, 2) {
		old := pair[0]
		if !found[old] {
			changed.fail(fmt.Errorf("Rename: nothing in the legend or along an axis is called %q; %s", old, choices(known)))
		}
		if seen[old] {
			changed.fail(fmt.Errorf("Rename: %q is renamed twice; give each old name once", old))
		}
		seen[old] = true
	}
	return changed
}

// names lists what Rename can change, leaving aside any panels.
func (f *Figure) names() []string {
	x, _ := f.plot.X.Tick.Marker.(ticks.Names)
	y, _ := f.plot.Y.Tick.Marker.(ticks.Names)
	return slices.Concat(labelsOf([]*curveSet{&f.curves}), namesOf(f.legend), y, x)
}

// rename changes all the names at once, so that two can be swapped, and records the old ones that it finds.
func (f *Figure) rename(newNames map[string]string, found map[string]bool) {
	renamed := func(names []string) []string {
		names = slices.Clone(names)
		for i, old := range names {
			if _, ok := newNames[old]; !ok {
				old = glyphs.AsTyped(old)
			}
			if name, ok := newNames[old]; ok {
				names[i], found[old] = name, true
			}
		}
		return names
	}
	for _, axis := range []*plot.Axis{&f.plot.X, &f.plot.Y} {
		if names, ok := axis.Tick.Marker.(ticks.Names); ok {
			axis.Tick.Marker = ticks.Names(renamed(names))
		}
	}
	before := f.curves
	f.setLegend(renamed(namesOf(f.legend)))
	if before.all == nil {
		return
	}
	// A curve also answers to its system's name, and when it is grey.
	f.changeSeries(func(set *curveSet) {
		for i, s := range before.all {
			for _, old := range []string{s.Name, s.label} {
				if name, ok := newNames[old]; ok && before.find(old) == i {
					set.all[i].label, found[old] = name, true
				}
			}
		}
	})
}

// choices lists the names that exist, for an error.
func choices(names []string) string {
	const most = 30
	names = once(names)
	if len(names) == 0 {
		return "this figure has no names"
	}
	if len(names) > most {
		return fmt.Sprintf("there are %s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return "the names are " + strings.Join(names, ", ")
}

// Legend renames the legend's entries, in the order in which the legend lists them. From four systems on,
// that is from the highest curve down, so [Figure.Rename] is safer: it goes by the old names.
// An entry named "" is left out, and Legend() removes them all.
func (f *Figure) Legend(names ...string) *Figure {
	changed := f.clone()
	if len(names) > len(changed.legend) {
		given, entries := count(len(names), "name"), count(len(changed.legend), "entry")
		changed.fail(fmt.Errorf("Legend: %s for a legend of %s", given, entries))
		return changed
	}
	warning := changed.warnOfOrder(names)
	if warning != "" || len(names) == 0 {
		isOutdated := func(w string) bool { return w == changed.orderWarning }
		others := slices.DeleteFunc(slices.Clone(changed.warnings), isOutdated)
		changed.warnings, changed.orderWarning = once(slices.Insert(others, 0, warning)), warning
	}
	all := namesOf(changed.legend)
	if len(names) == 0 {
		clear(all)
	}
	copy(all, names)
	changed.setSharedLegend(all)
	return changed
}

// warnOfOrder says which curve gets which name, if any would get another in the order the curves were given.
func (f *Figure) warnOfOrder(names []string) string {
	if len(f.panels) > 0 && f.panels[0].legendShared {
		return f.panels[0].warnOfOrder(names)
	}
	set := f.curves
	if len(set.highlighted) > 0 {
		return "" // they are listed as they were given to Highlight
	}
	var pairs []string
	surprising := false
	for place, i := range set.named[:min(len(names), len(set.named))] {
		old := set.all[i].title()
		pairs = append(pairs, fmt.Sprintf("%s is %q", old, names[place]))
		surprising = surprising || i != place && names[place] != old
	}
	if !surprising {
		return ""
	}
	return "Legend names the curves from the highest down, not in the order given: " + strings.Join(pairs, ", ") +
		`. To go by their old names, use Rename("old", "new")`
}

// orderWarnings gives the warnings that Legend gave of the figure and of its panels.
func (f *Figure) orderWarnings() (warnings []string) {
	if f.orderWarning != "" {
		warnings = append(warnings, f.orderWarning)
	}
	for _, panel := range f.panels {
		warnings = append(warnings, panel.orderWarnings()...)
	}
	return warnings
}

// setLegend gives each entry a name, which its curve keeps through later changes.
func (f *Figure) setLegend(names []string) {
	f.legend = slices.Clone(f.legend)
	for i, name := range names {
		f.legend[i].name = name
	}
	set := &f.curves
	set.all = slices.Clone(set.all)
	for place, i := range set.named {
		set.all[i].label = names[place]
	}
	if len(set.grey) > 0 {
		set.greyLabel = names[len(set.named)]
	}
}

// setSharedLegend renames the entries of a grid in the panels too, which may list them in other orders.
func (f *Figure) setSharedLegend(names []string) {
	for i, panel := range f.panels {
		if !panel.legendShared {
			continue
		}
		own := make([]string, len(panel.legend))
		for place, e := range panel.legend {
			own[place] = names[slices.IndexFunc(f.legend, e.equal)]
		}
		f.panels[i] = panel.clone()
		f.panels[i].setSharedLegend(own)
	}
	f.setLegend(names)
}
