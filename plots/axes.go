package plots

// Fitting the labels, numbers and names of the axes into the room that a layout leaves them.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"evalnb/plots/internal/glyphs"
	"evalnb/plots/internal/layer"
	"evalnb/plots/internal/ticks"
)

// checkAxis refuses the ranges on which gonum hangs, panics or invents an axis.
func checkAxis(name string, a *plot.Axis) error {
	if math.IsInf(a.Min, 1) && math.IsInf(a.Max, -1) {
		return fmt.Errorf("the %s axis has no data; add some, or set its range", name)
	}
	if !(math.Abs(a.Min) <= 10*ticks.Largest && math.Abs(a.Max) <= 10*ticks.Largest) {
		return fmt.Errorf("the %s axis runs from %v to %v; its ends must be numbers within ±%v", name, a.Min, a.Max, ticks.Largest)
	}
	a.Min, a.Max = ticks.Widen(min(a.Min, a.Max), max(a.Min, a.Max))
	_, log := a.Scale.(plot.LogScale)
	if log && a.Min <= 0 {
		return fmt.Errorf("the %s axis is logarithmic but starts at %v; it must start above 0", name, a.Min)
	}
	switch marker := a.Tick.Marker.(type) {
	case plot.DefaultTicks:
		a.Tick.Marker = ticks.Round{Log: log}
	case ticks.Round:
		marker.Log = log
		a.Tick.Marker = marker
	}
	return nil
}

func (l *layout) fitAxes(f *Figure) error {
	const leastRoom = 20
	p, room, aspect := l.plot, l.axes.Size(), vg.Length(f.aspect)
	if min(room.X, room.Y) < leastRoom {
		return errTooSmall
	}
	var cutX, cutY bool
	p.X.Label.Text, cutX = glyphs.Wrap(p.X.Label.TextStyle, p.X.Label.Text, room.X*0.85, 2)
	p.Y.Label.Text, cutY = glyphs.Wrap(p.Y.Label.TextStyle, p.Y.Label.Text, room.Y*0.85, 2)
	l.checkText("label of the x axis", cutX)
	l.checkText("label of the y axis", cutY)

	// Each axis's labels take room from the other, so later rounds fit them to what is left.
	x, y := p.X, p.Y
	var alongX, alongY fittedNames
	for size, round := room, 0; round < 3; round++ {
		p.X, p.Y = x, y
		alongY = fitVertical(&p.Y, size.Y, roomForNames(room.X))
		alongX = fitHorizontal(&p.X, size.X, roomForNames(room.Y))
		size = shaped(l.data().Size(), aspect)
	}
	size := l.data().Size()
	if !(min(size.X, size.Y) >= leastRoom) {
		return errTooSmall
	}
	if f.manyItems && explainThinning(&p.X, alongX.every, size.X) {
		alongX.leftOut = 0
	}
	wanted := f.comfortableData(l.page.Size().X)
	if aspect != 0 {
		wanted = min(wanted, size.X/aspect)
	}
	l.cramped = l.cramped || size.Y < wanted

	spare := size.Sub(shaped(size, aspect))
	l.axes = draw.Crop(l.axes, spare.X/2, -spare.X/2, spare.Y, 0)
	size = size.Sub(spare)
	l.checkTicks("x", alongX, overprinted(&p.X, size.X, false))
	l.checkTicks("y", alongY, overprinted(&p.Y, size.Y, true))
	l.checkCells(size)
	return nil
}

// roomForNames is the most that names may take of a width or height. In a small figure the data comes first.
func roomForNames(room vg.Length) vg.Length { return max(room*0.35, min(room*0.45, room-axesRoom)) }

// explainThinning has an axis's label say that only some items are named, if it has a label with room for that.
func explainThinning(a *plot.Axis, every int, length vg.Length) bool {
	label := fmt.Sprintf("%s (1 in %s is named)", a.Label.Text, ticks.Grouped(every))
	if every <= 1 || a.Label.Text == "" || a.Label.TextStyle.Width(label) > length {
		return false
	}
	a.Label.Text = label
	return true
}

func (l *layout) checkTicks(axis string, names fittedNames, overprinted bool) {
	if names.leftOut > 0 {
		shown, all := ticks.Grouped(len(names.shown)), ticks.Grouped(len(names.shown)+names.leftOut)
		l.lose(names.leftOut, "the %s axis shows only %s of its %s names", axis, shown, all)
	}
	l.checkNames("on the "+axis+" axis", names.shown)
	if overprinted {
		l.lose(1, "the labels along the %s axis run into each other", axis)
	}
}

func (l *layout) checkCells(data vg.Point) {
	for _, plotter := range *plottersOf(l.plot) {
		cells, ok := plotter.(layer.Cells)
		if !ok {
			continue
		}
		switch size := cells.TextSize(l.plot, data); {
		case size == 0:
			l.lose(2, "the cells are too small for their numbers, and show only colours")
		case size < layer.Legible:
			l.lose(1, "the numbers in the cells are hard to read, in type of under %v points", layer.Legible)
		}
	}
}

// shaped is the largest part of size whose width is aspect times its height; all of it for an aspect of 0.
func shaped(size vg.Point, aspect vg.Length) vg.Point {
	if aspect == 0 {
		return size
	}
	return vg.Point{X: min(size.X, size.Y*aspect), Y: min(size.Y, size.X/aspect)}
}

func fitVertical(a *plot.Axis, length, widest vg.Length) fittedNames {
	switch marker := a.Tick.Marker.(type) {
	case ticks.Round:
		marker.Most = min(ticks.MostSteps, max(int(length/20), min(5, int(length/12))))
		marker.Most = max(marker.Most, 2)
		a.Tick.Marker = marker
	case ticks.Names:
		return fitNames(a, marker, length, widest)
	}
	return fittedNames{}
}

func fitHorizontal(a *plot.Axis, length, tallest vg.Length) fittedNames {
	const gap = 5
	style := &a.Tick.Label
	switch marker := a.Tick.Marker.(type) {
	case ticks.Round:
		marker.Most = min(ticks.MostSteps, max(int(length/36), 5))
		for marker.Most > 2 && crowded(a, marker, length, 2*gap) {
			marker.Most--
		}
		a.Tick.Marker = marker
	case ticks.Names:
		if style.Rotation != 0 || crowded(a, marker, length, gap) {
			style.Rotation, style.XAlign, style.YAlign = math.Pi/2, text.XRight, text.YCenter
			return fitNames(a, marker, length, tallest)
		}
	}
	return fittedNames{}
}

// crowded reports whether two labels along a horizontal axis come closer than gap.
func crowded(a *plot.Axis, marker plot.Ticker, length, gap vg.Length) bool {
	end := vg.Length(math.Inf(-1))
	for _, tick := range marker.Ticks(a.Min, a.Max) {
		if tick.IsMinor() {
			continue
		}
		at, half := length*vg.Length(a.Norm(tick.Value)), a.Tick.Label.Width(tick.Label)/2
		if at-half < end+gap || half > length/2 {
			return true
		}
		end = at + half
	}
	return false
}

// overprinted reports whether the labels of an axis overlap once it is fitted, as a user's own ticks may.
func overprinted(a *plot.Axis, length vg.Length, vertical bool) bool {
	if _, names := a.Tick.Marker.(ticks.Names); names {
		return false
	}
	marks := slices.DeleteFunc(slices.Clone(a.Tick.Marker.Ticks(a.Min, a.Max)), func(mark plot.Tick) bool {
		return mark.IsMinor() || mark.Value < a.Min || mark.Value > a.Max
	})
	style := a.Tick.Label
	for i := 1; i < len(marks); i++ {
		needed := 0.8 * style.Font.Size // about the height of a capital
		if !vertical && style.Rotation == 0 {
			needed = (style.Width(marks[i-1].Label) + style.Width(marks[i].Label)) / 2
		}
		if length*vg.Length(math.Abs(a.Norm(marks[i].Value)-a.Norm(marks[i-1].Value))) < needed {
			return true
		}
	}
	return false
}

// fittedNames says what became of the names within an axis's range.
type fittedNames struct {
	shown   []shownName
	leftOut int
	every   int // one in so many is shown
	cut     int
}

// fitNames fits names that stand across an axis. They shrink while they are legible; after that only some are kept.
func fitNames(a *plot.Axis, names ticks.Names, length, longest vg.Length) fittedNames {
	const spacing = 1.1
	pitch, style := max(length, 1)/vg.Length(a.Max-a.Min), a.Tick.Label
	every := 1
	if pitch/spacing >= layer.Legible {
		style.Font.Size = min(style.Font.Size, pitch/spacing)
	} else {
		every = int(ticks.Step(min(max(1, float64(style.Font.Size*1.5/pitch)), float64(len(names)))))
		a.Tick.Length = 3 // to show which are named
	}
	marks, fitted := wrapNames(a, style, names, every, pitch, longest)
	if fitted.cut > 0 && style.Font.Size > smallSize {
		smaller := style
		smaller.Font.Size = smallSize
		if smallerMarks, better := wrapNames(a, smaller, names, every, pitch, longest); better.cut < fitted.cut {
			style, marks, fitted = smaller, smallerMarks, better
		}
	}
	a.Tick.Label, a.Tick.Marker = style, marks
	return fitted
}

// wrapNames gives a long name as many lines as its row has room for, and shortens it if those are too few.
func wrapNames(a *plot.Axis, style text.Style, names ticks.Names, every int, pitch, longest vg.Length) (ticks.Names, fittedNames) {
	const mostLines, gap = 3, 3
	lines := int(min(max(1, (pitch-gap)/style.Height("x")), mostLines))
	marks, fitted := make(ticks.Names, len(names)), fittedNames{every: every}
	for i, name := range names {
		if name == "" || float64(i) < a.Min || float64(i) > a.Max {
			continue
		}
		if i%every != 0 {
			fitted.leftOut++
			continue
		}
		shown, cut := glyphs.Wrap(style, glyphs.Clean(name), longest, lines)
		fitted.shown = append(fitted.shown, shownName{name, shown, cut})
		if cut {
			fitted.cut++
		}
		if style.Rotation != 0 { // gonum leaves no gap between a turned label and its tick
			shown = strings.ReplaceAll(shown, "\n", " \n") + " "
		}
		marks[i] = shown
	}
	return marks, fitted
}
