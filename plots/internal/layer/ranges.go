package layer

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Range is a value between Low and High, any of which may be NaN.
type Range struct {
	Value, Low, High float64
	Look             Look
	Shift            float64 // from the middle of its row, in rows
}

// Ranges draws range i as a point on a horizontal line, at y = i.
type Ranges []Range

// Plot draws the ranges, more finely when their rows are narrow.
func (all Ranges) Plot(c draw.Canvas, p *plot.Plot) {
	f := frame{c, p}
	pitch := c.Size().Y / vg.Length(p.Y.Max-p.Y.Min)
	for i, r := range all {
		y, look := f.y(float64(i)+r.Shift), r.Look
		look.Dashes, look.Width = nil, min(look.Width, pitch/2)
		if !math.IsNaN(r.Low + r.High) {
			f.stroke(look, vg.Point{X: f.x(r.Low), Y: y}, vg.Point{X: f.x(r.High), Y: y})
		}
		if at := (vg.Point{X: f.x(r.Value), Y: y}); f.holds(at) {
			look.mark(&c, at, max(0.6, min(2.8, pitch/2.5)))
		}
	}
}
