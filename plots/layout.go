package plots

import (
	"errors"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"evalnb/plots/internal/canvas"
	"evalnb/plots/internal/glyphs"
	"evalnb/plots/internal/layer"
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
	misfits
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
	narrow := page.Size().X < narrowWidth
	if narrow {
		shrink(noteSize, &small)
		shrink(titleSize, &p.Title.TextStyle)
		shrink(labelSize, &headline, &p.X.Label.TextStyle, &p.Y.Label.TextStyle)
		shrink(tickSize, &p.Legend.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label)
	}
	l.title = newBlock(p.Title.TextStyle, p.Title.Text, width, 3)
	l.headline = newBlock(headline, f.headline, width, 3)
	l.note = newBlock(small, f.smallPrint(), width, max(6, int(page.Size().Y/30)))
	l.checkText("title", l.title.cut)
	l.checkText("line above the axes", l.headline.cut)
	l.checkText("note", l.note.cut)
	p.Title.Text = ""
	l.axes = draw.Crop(l.inner, 0, 0, l.note.height(), -l.title.height()-l.headline.height())
	if l.headline.text != "" && (f.legend == nil || f.legendShared) {
		l.axes.Max.Y -= margin / 2
	}
	l.legend, l.axes = placeLegend(f.listed(), p.Legend.TextStyle, l.axes, narrow)
	l.checkNames("in the legend", l.legend.names)
	l.cramped = l.legend.shrunk
	if f.panels != nil {
		return l, l.addPanels(f.panels, f.columnsInUse())
	}
	if f.curves.multiples {
		return l, l.addMultiples(&f.curves)
	}
	if err := errors.Join(checkAxis("x", &p.X), checkAxis("y", &p.Y)); err != nil {
		return nil, err
	}
	return l, l.fitAxes(f)
}

// shrink takes a point off type that has its usual size, as suits a figure in one column of a paper.
func shrink(usual vg.Length, styles ...*text.Style) {
	for _, style := range styles {
		if style.Font.Size == usual {
			style.Font.Size--
		}
	}
}

// data is where the data goes. It leaves out the few points of padding that gonum's
// own plotters ask for, because they measure every one of their points to tell.
func (l *layout) data() draw.Canvas { return (&plot.Plot{X: l.plot.X, Y: l.plot.Y}).DataCanvas(l.axes) }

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
