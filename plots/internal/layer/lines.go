package layer

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"evalnb/plots/internal/canvas"
)

// A frame places numbers on the page.
type frame struct {
	draw.Canvas
	p *plot.Plot
}

func (f frame) x(value float64) vg.Length { return f.X(share(&f.p.X, value)) }
func (f frame) y(value float64) vg.Length { return f.Y(share(&f.p.Y, value)) }

func (f frame) at(x, y float64) vg.Point { return vg.Point{X: f.x(x), Y: f.y(y)} }

// share is how far along an axis a value lies. What a log axis can't hold lies far below it.
func share(a *plot.Axis, value float64) float64 {
	const far = 1e6
	if _, log := a.Scale.(plot.LogScale); log && value <= 0 {
		return -far
	}
	return max(-far, min(a.Scale.Normalize(a.Min, a.Max, value), far))
}

func (f frame) points(xs, ys []float64) []vg.Point {
	points := make([]vg.Point, len(xs))
	for i, x := range xs {
		points[i] = f.at(x, ys[i])
	}
	return points
}

// holds allows for rounding at the edges.
func (f frame) holds(p vg.Point) bool {
	const slack = 0.01
	return p.X >= f.Min.X-slack && p.X <= f.Max.X+slack && p.Y >= f.Min.Y-slack && p.Y <= f.Max.Y+slack
}

// stroke draws the part of a line that is within the axes, or on them.
func (f frame) stroke(look Look, line ...vg.Point) {
	wider := draw.Crop(f.Canvas, -0.01, 0.01, -0.01, 0.01)
	f.StrokeLines(look.line(), wider.ClipLinesXY(canvas.Thin(line))...)
}

// box is the part of a rectangle that is within the axes.
func (f frame) box(a, b vg.Point) vg.Path {
	within := func(p vg.Point) vg.Point {
		return vg.Point{X: max(f.Min.X, min(p.X, f.Max.X)), Y: max(f.Min.Y, min(p.Y, f.Max.Y))}
	}
	if a, b = within(a), within(b); a.X == b.X || a.Y == b.Y {
		return nil
	}
	return vg.Rectangle{Min: vg.Point{X: min(a.X, b.X), Y: min(a.Y, b.Y)}, Max: vg.Point{X: max(a.X, b.X), Y: max(a.Y, b.Y)}}.Path()
}

// A Group is drawn as one plotter, from its first member at the back.
type Group []plot.Plotter

// Plot draws the members.
func (g Group) Plot(c draw.Canvas, p *plot.Plot) {
	for _, member := range g {
		member.Plot(c, p)
	}
}

// AllMarked is the number of points up to which each point of a line gets its marker.
const AllMarked = 25

// A Line joins points, and has a gap where Y is NaN.
type Line struct {
	X, Y []float64
	Look Look

	// Stagger, from 0 to 1, shifts the few markers of a long line, so that those of several lines don't pile up.
	Stagger float64

	// InCrowd gives even a short line only a few markers, and smaller ones, so that they don't hide other lines.
	InCrowd bool
}

// Plot draws the line.
func (l Line) Plot(c draw.Canvas, p *plot.Plot) {
	const spacedMarkers = 5
	f := frame{c, p}
	points := f.points(l.X, l.Y)
	for start, end := 0, 0; start < len(points); start = end + 1 {
		for end = start; end < len(points) && !math.IsNaN(l.Y[end]); {
			end++
		}
		if end-start == 1 && f.holds(points[start]) {
			dot := l.Look
			dot.Marker = max(dot.Marker, Circle)
			dot.mark(&c, points[start], markerRadius*0.6)
		} else if end-start > 1 {
			f.stroke(l.Look, points[start:end]...)
		}
	}
	spacing := c.Size().X / spacedMarkers
	next := c.Min.X + spacing*vg.Length(0.1+0.85*l.Stagger)
	radius, markAll := vg.Length(markerRadius), len(points) <= AllMarked
	if l.InCrowd {
		radius, markAll = 0.85*markerRadius, len(points) <= spacedMarkers
	}
	for _, at := range points {
		if f.holds(at) && (markAll || at.X >= next) {
			l.Look.mark(&c, at, radius)
			next += spacing * vg.Length(1+math.Floor(float64((at.X-next)/spacing)))
		}
	}
}

// A Band fills the space between two lines.
type Band struct {
	X, Low, High []float64
	Color        color.NRGBA
}

// Plot draws the band.
func (b Band) Plot(c draw.Canvas, p *plot.Plot) {
	f := frame{c, p}
	if len(b.X) == 1 {
		f.stroke(Look{Color: b.Color, Width: 8}, f.at(b.X[0], b.Low[0]), f.at(b.X[0], b.High[0]))
		return
	}
	back := canvas.Thin(f.points(b.X, b.High))
	slices.Reverse(back)
	c.FillPolygon(b.Color, c.ClipPolygonXY(append(canvas.Thin(f.points(b.X, b.Low)), back...)))
}

// A Rule runs across the whole plot at one value.
type Rule struct {
	At       float64
	Vertical bool
	Look     Look
}

// Plot draws the rule.
func (r Rule) Plot(c draw.Canvas, p *plot.Plot) {
	f := frame{c, p}
	if r.Vertical {
		f.stroke(r.Look, vg.Point{X: f.x(r.At), Y: c.Min.Y}, vg.Point{X: f.x(r.At), Y: c.Max.Y})
	} else {
		f.stroke(r.Look, vg.Point{X: c.Min.X, Y: f.y(r.At)}, vg.Point{X: c.Max.X, Y: f.y(r.At)})
	}
}

// A Grid has a faint line at each labelled tick of the chosen axes.
type Grid struct{ X, Y bool }

// Plot draws the grid.
func (g Grid) Plot(c draw.Canvas, p *plot.Plot) {
	lines := func(a *plot.Axis, vertical bool) {
		for _, tick := range a.Tick.Marker.Ticks(a.Min, a.Max) {
			if !tick.IsMinor() && (tick.Value != a.Min || p.X.Padding > 0) {
				Rule{tick.Value, vertical, Look{Color: Faint, Width: 0.5}}.Plot(c, p)
			}
		}
	}
	if g.X {
		lines(&p.X, true)
	}
	if g.Y {
		lines(&p.Y, false)
	}
}

// A Rug marks stretches of X along the foot of the plot.
type Rug struct {
	X      []float64
	Marked []bool
	Color  color.NRGBA
}

// Plot draws the rug. Each marked X reaches halfway to its neighbours.
func (r Rug) Plot(c draw.Canvas, p *plot.Plot) {
	const lift, thickness, least = 3, 4, 0.25
	f := frame{c, p}
	var path vg.Path
	for first := 0; first < len(r.X); first++ {
		if !r.Marked[first] {
			continue
		}
		last := first
		for last+1 < len(r.X) && r.Marked[last+1] {
			last++
		}
		from := min((f.x(r.X[max(first-1, 0)])+f.x(r.X[first]))/2, f.x(r.X[first])-least)
		to := max((f.x(r.X[min(last+1, len(r.X)-1)])+f.x(r.X[last]))/2, f.x(r.X[last])+least)
		path = append(path, f.box(vg.Point{X: from, Y: c.Min.Y + lift}, vg.Point{X: to, Y: c.Min.Y + lift + thickness})...)
		first = last
	}
	c.SetColor(r.Color)
	c.Fill(path)
}
