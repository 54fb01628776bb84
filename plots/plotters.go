package plots

import (
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"evalnb/plots/internal/canvas"
	"evalnb/plots/internal/layer"
)

// preparePlotters readies a copy of a plot for drawing in some room. gonum's own lines and scatter plots
// take over a kilobyte for each point, so they lose those that can't be seen; and a checkpoint precedes each plotter.
func preparePlotters(p *plot.Plot, room vg.Point, drawing *canvas.Drawing) {
	const worthThinning = 10_000
	plotters := plottersOf(p)
	prepared := make([]plot.Plotter, 0, 2*len(*plotters))
	for _, next := range *plotters {
		if group, ok := next.(layer.Group); ok {
			for _, member := range group {
				prepared = append(prepared, checkpoint{drawing}, member)
			}
			continue
		}
		if labels, ok := next.(layer.Labels); ok {
			labels.Warn = drawing.Warn
			next = labels
		}
		if line, ok := next.(*plotter.Line); ok && len(line.XYs) > worthThinning {
			thinned := *line
			thinned.XYs, next = visibleOfLine(line.XYs, p, room), &thinned
		} else if scatter, ok := next.(*plotter.Scatter); ok && len(scatter.XYs) > worthThinning {
			next = thinScatter(*scatter, p, room)
		}
		prepared = append(prepared, checkpoint{drawing}, next)
	}
	*plotters = prepared
}

// plottersOf reaches the list that gonum keeps private.
func plottersOf(p *plot.Plot) *[]plot.Plotter {
	private := reflect.ValueOf(p).Elem().FieldByName("plotters")
	return (*[]plot.Plotter)(private.Addr().UnsafePointer())
}

// replacePlotter changes one plotter, in this copy of a plot alone.
func replacePlotter(p *plot.Plot, slot int, with plot.Plotter) {
	plotters := plottersOf(p)
	*plotters = slices.Clone(*plotters)
	(*plotters)[slot] = with
}

// A checkpoint ends a drawing that has failed or was interrupted. gonum offers no way out but a panic.
type checkpoint struct{ drawing *canvas.Drawing }

func (c checkpoint) Plot(draw.Canvas, *plot.Plot) {
	if err := c.drawing.Err(); err != nil {
		panic(err)
	}
}

func visibleOfLine(points plotter.XYs, p *plot.Plot, room vg.Point) (visible plotter.XYs) {
	at := func(i int) vg.Point {
		return vg.Point{X: room.X * vg.Length(p.X.Norm(points[i].X)), Y: vg.Length(points[i].Y)}
	}
	for i := range canvas.ExtremesByColumn(len(points), at) {
		visible = append(visible, points[i])
	}
	return visible
}

// thinScatter keeps, of the markers that look alike and fall in one small square, the last, which lies on top.
func thinScatter(s plotter.Scatter, p *plot.Plot, room vg.Point) *plotter.Scatter {
	const square = 1.5
	type spot struct {
		x, y       int
		radius     vg.Length
		r, g, b, a uint32
		shape      reflect.Type
	}
	var kept []int // from the last point to the first
	taken, points, styleOf := map[spot]bool{}, s.XYs, s.GlyphStyleFunc
	for i := len(points) - 1; i >= 0; i-- {
		x, y := p.X.Norm(points[i].X), p.Y.Norm(points[i].Y)
		if math.Abs(x-0.5) > 0.501 || math.Abs(y-0.5) > 0.501 {
			continue
		}
		here := spot{x: int(x * float64(room.X) / square), y: int(y * float64(room.Y) / square)}
		if styleOf != nil {
			style := styleOf(i)
			if here.radius, here.shape = style.Radius, reflect.TypeOf(style.Shape); style.Color != nil {
				here.r, here.g, here.b, here.a = style.RGBA()
			}
		}
		if !taken[here] {
			taken[here], kept = true, append(kept, i)
		}
	}
	original := func(i int) int { return kept[len(kept)-1-i] }
	s.XYs = make(plotter.XYs, len(kept))
	for i := range s.XYs {
		s.XYs[i] = points[original(i)]
	}
	if styleOf != nil {
		s.GlyphStyleFunc = func(i int) draw.GlyphStyle { return styleOf(original(i)) }
	}
	return &s
}
