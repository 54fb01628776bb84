package plots

import (
	"context"
	"errors"
	"fmt"
	"image/color"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"evalnb/evallib/progress"
	"evalnb/plots/internal/layer"
)

func TestLimitsAreNamedAndCanBeRaised(t *testing.T) {
	for _, c := range []struct {
		variable, raised string
		try              func() error
	}{
		{"EVALNB_MAX_SEGMENTS", "80000", func() error { return Line(normal(70_000, 1), normal(70_000, 2)).Err() }},
		{"EVALNB_MAX_INCHES", "48", func() error { return simple().Size(48, 36).Err() }},
		{"EVALNB_MAX_STEPS", "10000001", func() error { return lookUp(func() { Steps(0, 1e7, 1) }) }},
	} {
		if err := c.try(); !strings.Contains(fmt.Sprint(err), c.variable) {
			t.Errorf("got %v, want it to name %s", err, c.variable)
		}
		t.Setenv(c.variable, c.raised)
		if err := c.try(); err != nil {
			t.Errorf("with %s raised: %v", c.variable, err)
		}
	}
}

// A hook is a plotter that only calls a function.
type hook func()

func (h hook) Plot(draw.Canvas, *plot.Plot) { h() }

func TestAnInterruptEndsDrawingAndWriting(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer progress.Watch(ctx, nil)()
	res, drawn, f := simulated("a", "b"), must(simple().draw(nil)), simple()
	f.Plot().Add(hook(interrupt), hook(func() { t.Error("drawing went on after the interrupt") }))
	_, shown := f.MIMEBundle()
	_, svg := drawn.SVG()
	_, png := drawn.PNG(72)
	_, pdf := drawn.PDF()
	for i, err := range []error{shown, svg, png, pdf, PrecisionAtRank(res, 0).err, Intervals(res, "map").err,
		DifferenceFromMedian(res, "a", "map").err, RankScatter(res.Scores("a", "map"), res.Scores("b", "map")).err} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("case %d: got %v", i, err)
		}
	}
}

func TestThinningLeavesAUsersPlotAloneAndKeepsWhatStandsOut(t *testing.T) {
	const n = 50_000
	x, y := Steps(1, n, 1), make([]float64, n)
	y[n/2] = 40
	line := ownPlotOf(plotter.NewLine, x, y)
	if colorsOf(FromPlot(line))(n/2, 25) == layer.White && colorsOf(FromPlot(line))(n/2+40, 25) == layer.White {
		t.Error("thinning lost the one peak")
	}
	own := plot.New()
	scatter := must(plotter.NewScatter(append(make(plotter.XYs, n), plotter.XY{X: 1, Y: 1}, plotter.XY{X: 2, Y: 2})))
	scatter.GlyphStyleFunc = func(i int) draw.GlyphStyle {
		if i == n {
			return draw.GlyphStyle{Color: layer.Blue, Radius: 9, Shape: draw.CircleGlyph{}}
		}
		return draw.GlyphStyle{Color: color.Black, Radius: 9, Shape: draw.CircleGlyph{}}
	}
	own.Add(scatter)
	if got := colorsOf(FromPlot(own))(1, 1); !near(got, layer.Blue) || len(scatter.XYs) != n+2 {
		t.Errorf("the blue marker is %v, and the user's plot has %d points", got, len(scatter.XYs))
	}
}
