package plots

import (
	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"evalnb/plots/internal/glyphs"
	"evalnb/plots/internal/layer"
	"evalnb/plots/internal/ticks"
)

const (
	axesRoom = vg.Length(70) // the least for some data with its numbers and label
	margin   = vg.Length(6)

	titleSize = 11
	labelSize = 10
	tickSize  = 9
	noteSize  = 8
	smallSize = 7 // for names that would else be shortened
)

func newFigure(kind, xLabel, yLabel string) *Figure {
	p := newPlot()
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	return &Figure{plot: p, kind: kind, width: usualWidth, height: usualHeight}
}

func newPlot() *plot.Plot {
	p := plot.New()
	restyle := func(s *text.Style, size vg.Length) {
		ours := glyphs.Style(size)
		s.Font, s.Handler = ours.Font, ours.Handler
	}
	p.TextHandler = glyphs.Handler{}
	restyle(&p.Title.TextStyle, titleSize)
	p.Title.TextStyle.Font.Weight = xfont.WeightBold
	restyle(&p.Legend.TextStyle, tickSize)
	p.Legend.Top = true
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		restyle(&axis.Label.TextStyle, labelSize)
		restyle(&axis.Tick.Label, tickSize)
		axis.Padding, axis.Tick.Length = 0, 3
		axis.LineStyle = draw.LineStyle{Color: layer.Dark, Width: 0.6}
		axis.Tick.LineStyle = axis.LineStyle
		axis.Tick.Marker = ticks.Round{}
	}
	p.X.Label.Padding, p.Y.Label.Padding = 2, 5
	return p
}

// detachAxes moves the axes off the data, for marks that may lie at their ends.
func (f *Figure) detachAxes() { f.plot.X.Padding, f.plot.Y.Padding = 5, 5 }

// nameAxis puts a name at 0, 1, 2, … of an axis; a vertical one reads downwards.
func (f *Figure) nameAxis(axis *plot.Axis, names []string) {
	axis.Min, axis.Max = -0.5, float64(len(names))-0.5
	axis.Tick.Marker = ticks.Names(names)
	axis.Width, axis.Tick.Length = 0, 0
	if axis == &f.plot.Y {
		axis.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
	}
}

// A block is wrapped text.
type block struct {
	style text.Style
	text  string
	cut   bool // some of the text was lost
}

func newBlock(style text.Style, txt string, width vg.Length, mostLines int) block {
	style.XAlign, style.YAlign = text.XLeft, text.YTop
	wrapped, cut := glyphs.Wrap(style, txt, width, mostLines)
	return block{style, wrapped, cut}
}

// height includes a gap.
func (b block) height() vg.Length {
	if b.text == "" {
		return 0
	}
	return b.style.Height(b.text) + 4
}

func (b block) draw(c draw.Canvas, topLeft vg.Point) {
	if b.text != "" {
		c.FillText(b.style, topLeft, b.text)
	}
}

// drawCentred centres the block over x, as far as c has room.
func (b block) drawCentred(c draw.Canvas, x, top vg.Length) {
	if b.text == "" {
		return
	}
	b.style.XAlign = text.XCenter
	b.draw(c, vg.Point{X: centred(c, x, b.style.Width(b.text)), Y: top})
}

func centred(c draw.Canvas, x, width vg.Length) vg.Length {
	return max(c.Min.X+width/2, min(x, c.Max.X-width/2))
}
