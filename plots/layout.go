package plots

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"evalnb/plots/internal/canvas"
	"evalnb/plots/internal/glyphs"
	"evalnb/plots/internal/layer"
	"evalnb/plots/internal/ticks"
)

// A layout gives each part of a figure its own room: from the top down the title,
// the headline, the legend unless it stands at the side, the axes, and the note.
type layout struct {
	plot                  *plot.Plot  // a copy, fitted to the room
	page, inner           draw.Canvas // with and without the margin
	axes                  draw.Canvas // the data with its ticks and labels
	title, headline, note block
	xLabel, yLabel        block // of small multiples
	legend                legend
	panels                []*layout
	confusable            bool // different names were shortened to the same text
}

var errTooSmall = errors.New("its labels leave no room for the data; make it larger with Size")

func (f *Figure) layOut(page draw.Canvas) (*layout, error) {
	l := &layout{plot: f.clone().plot, page: page, inner: draw.Crop(page, margin, -margin, margin/2, -margin)}
	p, width := l.plot, l.inner.Size().X
	for _, style := range []*text.Style{&p.Title.TextStyle, &p.Legend.TextStyle, &p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label} {
		style.Handler = glyphs.Handler{}
	}
	small, headline := glyphs.Style(noteSize), glyphs.Style(labelSize)
	small.Color = layer.Dark
	if page.Size().X < columnWidth {
		shrink(noteSize, &small)
		shrink(titleSize, &p.Title.TextStyle)
		shrink(labelSize, &headline, &p.X.Label.TextStyle, &p.Y.Label.TextStyle)
		shrink(tickSize, &p.Legend.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label)
	}
	l.title = newBlock(p.Title.TextStyle, p.Title.Text, width, 3)
	l.headline = newBlock(headline, f.headline, width, 3)
	l.note = newBlock(small, f.smallPrint(), width, 6)
	p.Title.Text = ""
	l.axes = draw.Crop(l.inner, 0, 0, l.note.height(), -l.title.height()-l.headline.height())
	if l.headline.text != "" && (f.legend == nil || f.legendShared) {
		l.axes.Max.Y -= margin / 2
	}
	l.legend, l.axes = placeLegend(f.listed(), p.Legend.TextStyle, l.axes)
	l.confusable = confusable(namesOf(f.listed()), namesOf(l.legend.entries))
	if f.panels != nil {
		return l, l.addPanels(f.panels, f.columns)
	}
	if f.curves.multiples {
		return l, l.addMultiples(&f.curves)
	}
	if err := errors.Join(checkAxis("x", &p.X), checkAxis("y", &p.Y)); err != nil {
		return nil, err
	}
	return l, l.fitAxes(vg.Length(f.aspect))
}

// shrink takes a point off type that has its usual size, as suits a figure in one column of a paper.
func shrink(usual vg.Length, styles ...*text.Style) {
	for _, style := range styles {
		if style.Font.Size == usual {
			style.Font.Size--
		}
	}
}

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

// data is where the data goes. It leaves out the few points of padding that gonum's
// own plotters ask for, because they measure every one of their points to tell.
func (l *layout) data() draw.Canvas { return (&plot.Plot{X: l.plot.X, Y: l.plot.Y}).DataCanvas(l.axes) }

func (l *layout) fitAxes(aspect vg.Length) error {
	const leastRoom = 20
	p, room := l.plot, l.axes.Size()
	if min(room.X, room.Y) < leastRoom {
		return errTooSmall
	}
	p.X.Label.Text = glyphs.Wrap(p.X.Label.TextStyle, p.X.Label.Text, room.X*0.85, 2)
	p.Y.Label.Text = glyphs.Wrap(p.Y.Label.TextStyle, p.Y.Label.Text, room.Y*0.85, 2)
	// Each axis's labels take room from the other, so later rounds fit them to what is left.
	x, y := p.X, p.Y
	for size, round := room, 0; round < 3; round++ {
		p.X, p.Y = x, y
		fitVertical(&p.Y, size.Y, room.X*0.35)
		fitHorizontal(&p.X, size.X, room.Y*0.35)
		size = shaped(l.data().Size(), aspect)
	}
	for _, markers := range [][2]plot.Ticker{{x.Tick.Marker, p.X.Tick.Marker}, {y.Tick.Marker, p.Y.Tick.Marker}} {
		if names, ok := markers[0].(ticks.Names); ok && confusable(names, markers[1].(ticks.Names)) {
			l.confusable = true
		}
	}
	size := l.data().Size()
	if !(min(size.X, size.Y) >= leastRoom) {
		return errTooSmall
	}
	spare := size.Sub(shaped(size, aspect))
	l.axes = draw.Crop(l.axes, spare.X/2, -spare.X/2, spare.Y, 0)
	return nil
}

func confusable(names, shortened []string) bool {
	full := map[string]string{}
	for i, short := range shortened {
		if other, seen := full[short]; seen && short != "" && other != names[i] {
			return true
		}
		full[short] = names[i]
	}
	return false
}

// shaped is the largest part of size whose width is aspect times its height; all of it for an aspect of 0.
func shaped(size vg.Point, aspect vg.Length) vg.Point {
	if aspect == 0 {
		return size
	}
	return vg.Point{X: min(size.X, size.Y*aspect), Y: min(size.Y, size.X/aspect)}
}

func fitVertical(a *plot.Axis, length, widest vg.Length) {
	switch marker := a.Tick.Marker.(type) {
	case ticks.Round:
		marker.Most = min(ticks.MostSteps, max(int(length/20), min(5, int(length/12))))
		marker.Most = max(marker.Most, 2)
		a.Tick.Marker = marker
	case ticks.Names:
		a.Tick.Marker = fitNames(a, marker, length, widest)
	}
}

func fitHorizontal(a *plot.Axis, length, tallest vg.Length) {
	const gap = 5
	style := &a.Tick.Label
	switch marker := a.Tick.Marker.(type) {
	case ticks.Round:
		for marker.Most = min(ticks.MostSteps, max(int(length/36), 5)); marker.Most > 2 && crowded(a, marker, length, 2*gap); {
			marker.Most--
		}
		a.Tick.Marker = marker
	case ticks.Names:
		if style.Rotation != 0 || crowded(a, marker, length, gap) {
			style.Rotation, style.XAlign, style.YAlign = math.Pi/2, text.XRight, text.YCenter
			a.Tick.Marker = fitNames(a, marker, length, tallest)
		}
	}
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

// fitNames fits names that stand across an axis. They shrink while they are legible; after that only some are kept.
func fitNames(a *plot.Axis, names ticks.Names, length, longest vg.Length) ticks.Names {
	const smallest, spacing = 6, 1.1
	pitch, font := max(length, 1)/vg.Length(a.Max-a.Min), &a.Tick.Label.Font
	every := 1
	if pitch/spacing >= smallest {
		font.Size = min(font.Size, pitch/spacing)
	} else {
		every = int(ticks.Step(min(max(1, float64(font.Size*1.5/pitch)), float64(len(names)))))
		a.Tick.Length = 3 // to show which are named
	}
	fitted := make(ticks.Names, len(names))
	for i := 0; i < len(names); i += every {
		if fitted[i] = glyphs.Shorten(a.Tick.Label, names[i], longest); a.Tick.Label.Rotation != 0 {
			fitted[i] += " " // gonum leaves no gap between a turned label and its tick
		}
	}
	return fitted
}

func (l *layout) draw(drawing *canvas.Drawing) {
	if l.plot.BackgroundColor != nil {
		l.page.SetColor(l.plot.BackgroundColor)
		l.page.Fill(l.page.Path())
		l.plot.BackgroundColor = nil
	}
	data := l.axes
	if l.panels == nil {
		data = l.data()
		preparePlotters(l.plot, data.Size(), drawing)
		l.plot.Draw(l.axes)
	}
	for _, panel := range l.panels {
		panel.draw(drawing)
	}
	l.drawSharedLabels()
	l.title.drawCentred(l.inner, data.Center().X, l.inner.Max.Y)
	l.headline.drawCentred(l.inner, data.Center().X, l.inner.Max.Y-l.title.height())
	l.legend.draw(data)
	l.note.draw(l.inner, vg.Point{X: l.inner.Min.X, Y: l.inner.Min.Y + l.note.height() - 4})
}
