package plots

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Grid sets figures side by side, so many to a row, with their axes lined up.
// A legend or a note that all of them share is shown once. The grid's XLabel,
// XRange, LogX, Highlight and their kin apply to every figure in it.
//
//	plots.Grid(2, plots.PrecisionAtRank(res, 100), plots.InterpolatedPR(res))
func Grid(columns int, figures ...*Figure) *Figure {
	switch {
	case columns < 1:
		return failed("Grid", fmt.Errorf("%d columns; give 1 or more", columns))
	case len(figures) == 0:
		return failed("Grid", errors.New("there are no figures"))
	}
	f := newFigure("Grid of "+count(len(figures), "figure"), "", "")
	f.columns = min(columns, len(figures))
	for i, figure := range figures {
		panel := figure.change(func(*Figure) {}) // a copy, down to the panels of a grid within
		if panel.err != nil {
			return failed("Grid", fmt.Errorf("figure %d: %w", i+1, panel.err))
		}
		f.panels, f.warnings = append(f.panels, panel), append(f.warnings, panel.warnings...)
	}
	f.warnings = once(f.warnings)
	f.shareNote()
	f.shareLegendAndAside()
	f.sizeGrid()
	return f
}

func (f *Figure) shareNote() {
	note := f.panels[0].note
	if slices.ContainsFunc(f.panels, func(panel *Figure) bool { return panel.note != note }) {
		return
	}
	f.note = note
	for _, panel := range f.panels {
		panel.note = ""
	}
}

// shareLegendAndAside has a grid show once what its panels have in common. The panels keep their own,
// so it can be done again after they change. It alters them, so they must be copies.
func (f *Figure) shareLegendAndAside() {
	if len(f.panels) == 0 {
		return
	}
	first := f.panels[0]
	sameLegend, sameAside := true, true
	for _, panel := range f.panels {
		panel.shareLegendAndAside()
		sameAside = sameAside && panel.aside == first.aside && !panel.ownNote
		sameLegend = sameLegend && len(panel.legend) == len(first.legend) && !panel.curves.multiples
		for _, e := range panel.legend { // in any order, since legends follow their curves
			sameLegend = sameLegend && slices.ContainsFunc(first.legend, e.equal)
		}
	}
	f.legend, f.aside = nil, ""
	if sameLegend {
		f.legend = first.legend
	}
	if sameAside {
		f.aside = first.aside
	}
	for _, panel := range f.panels {
		panel.legendShared, panel.asideShared = sameLegend, sameAside
	}
}

func (f *Figure) sizeGrid() {
	const narrowest, shortest = 2.6 * vg.Inch, 2.5 * vg.Inch
	largest := largestSize()
	f.width = min(largest, max(usualWidth, narrowest*vg.Length(f.columns)))
	if f.columns > 1 {
		f.width = max(f.width, 7*vg.Inch)
	}
	rowHeight := shortest
	for _, panel := range f.panels {
		if panel.aspect != 0 {
			rowHeight = max(rowHeight, min(panel.height, f.width/vg.Length(f.columns)+10))
		} else {
			rowHeight = max(rowHeight, panel.height*0.72)
		}
	}
	rows := (len(f.panels) + f.columns - 1) / f.columns
	f.height = min(largest, rowHeight*vg.Length(rows)+vg.Length(min(len(f.legend), 8)*6))
}

// columnsInUse has fewer columns than were asked for where the height is free, and they would be too narrow.
func (f *Figure) columnsInUse() int {
	const narrowest = 1.55 * vg.Inch
	if !f.fitsHeight {
		return f.columns
	}
	return max(1, min(f.columns, int(f.width/narrowest)))
}

func (l *layout) addPanels(figures []*Figure, columns int) error {
	rows := (len(figures) + columns - 1) / columns
	room := draw.Crop(l.axes, -margin, margin, 0, 0)
	for i, figure := range figures {
		panel, err := figure.layOut(draw.Tiles{Cols: columns, Rows: rows, PadX: margin, PadY: margin}.At(room, i%columns, i/columns))
		if err != nil {
			return fmt.Errorf("figure %d: %w", i+1, err)
		}
		l.panels = append(l.panels, panel)
		l.include(panel.misfits)
	}
	// Axes of a fixed shape would lose it, and a grid within has none.
	aligned := func(i int) bool { return figures[i].aspect == 0 && l.panels[i].panels == nil }
	data := make([]vg.Rectangle, len(figures))
	for i, panel := range l.panels {
		if aligned(i) {
			data[i] = panel.data().Rectangle
		}
	}
	for i, panel := range l.panels {
		if !aligned(i) {
			continue
		}
		common := data[i]
		for j, other := range data {
			if aligned(j) && j%columns == i%columns {
				common.Min.X, common.Max.X = max(common.Min.X, other.Min.X), min(common.Max.X, other.Max.X)
			}
			if aligned(j) && j/columns == i/columns {
				common.Min.Y, common.Max.Y = max(common.Min.Y, other.Min.Y), min(common.Max.Y, other.Max.Y)
			}
		}
		// Lining up is not worth more than a fifth of an axis.
		own := data[i]
		if math.Abs(float64(common.Size().X/own.Size().X-1)) < 0.2 {
			panel.axes = draw.Crop(panel.axes, common.Min.X-own.Min.X, common.Max.X-own.Max.X, 0, 0)
		}
		if math.Abs(float64(common.Size().Y/own.Size().Y-1)) < 0.2 {
			panel.axes = draw.Crop(panel.axes, 0, 0, common.Min.Y-own.Min.Y, common.Max.Y-own.Max.Y)
		}
	}
	return nil
}
