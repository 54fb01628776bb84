package layer

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"evalnb/plots/internal/glyphs"
)

// A Label names a point.
type Label struct {
	X, Y float64
	Text string
}

// Labels are written beside their points, the first with first choice of place.
// They never cover each other; one that finds no room is left out, with a warning.
type Labels struct {
	Labels   []Label
	X, Y     []float64            // points to keep clear of
	Diagonal bool                 // better clear of that too
	Warn     func(warning string) // is told of labels that are shortened or left out
}

// Plot draws the labels, with a leader to any that had to move away.
func (l Labels) Plot(c draw.Canvas, p *plot.Plot) {
	f := frame{c, p}
	style := glyphs.Style(max(Legible, p.X.Tick.Label.Font.Size-1))
	room := placer{within: draw.Crop(c, -p.Y.Padding/2, 4, -p.X.Padding/2, 4).Rectangle}
	if len(l.X) <= MostPoints {
		room.points = f.points(l.X, l.Y)
	}
	for along := 0.0; l.Diagonal && along <= 1; along += 0.01 {
		value := p.X.Min + along*(p.X.Max-p.X.Min)
		room.guide = append(room.guide, f.at(value, value))
	}
	var shortened, leftOut []string
	for _, label := range l.Labels {
		at := f.at(label.X, label.Y)
		if !f.holds(at) {
			continue
		}
		text, cut := glyphs.Shorten(style, label.Text, c.Size().X*0.55)
		reach := room.reachOf(at)
		box, found := room.place(at, style.Rectangle(text).Size(), reach)
		if !found {
			leftOut = append(leftOut, text)
			continue
		}
		if cut {
			shortened = append(shortened, text)
		}
		if gap := nearest(box, at).Sub(at); norm(gap) > reach+nearGap+1 {
			f.stroke(Look{Color: Dark, Width: 0.4}, at.Add(gap.Scale((reach+3)/norm(gap))), at.Add(gap))
		}
		c.SetColor(Fade(White, 0.75))
		c.Fill(box.Path())
		c.FillText(style, box.Min, text)
	}
	l.report("left out", leftOut)
	l.report("shortened", shortened)
}

func (l Labels) report(fate string, texts []string) {
	if len(texts) > 0 && l.Warn != nil {
		l.Warn(fmt.Sprintf("labels of points are %s for lack of room: “%s”. Make the figure larger with Size",
			fate, strings.Join(texts, "”, “")))
	}
}

const nearGap = 4.5

type placer struct {
	within vg.Rectangle
	points []vg.Point
	taken  []vg.Rectangle
	leads  []vg.Point // points along the leaders
	guide  []vg.Point // and along a line that is better left uncovered
}

// reachOf is how much larger a marker is for standing for several points.
func (p *placer) reachOf(at vg.Point) vg.Length {
	several := max(1, within(vg.Rectangle{Min: at, Max: at}, p.points, 0.001))
	return min(largestRadius, pointRadius*vg.Length(math.Sqrt(several))) - pointRadius
}

// place finds the cheapest box near a point: close to it, over no point or leader, and nearer to it than to another.
func (p *placer) place(at, size vg.Point, reach vg.Length) (best vg.Rectangle, found bool) {
	const directions = 16
	least := math.Inf(1)
	for _, gap := range []vg.Length{nearGap, 11, 16, 24, 34, 48} {
		for turn := 0; turn < directions && float64(gap) < least; turn++ {
			sin, cos := math.Sincos(2 * math.Pi * float64(turn) / directions)
			edge := max(math.Abs(sin), math.Abs(cos))
			corner := at.Add(vg.Point{
				X: (reach+gap)*vg.Length(cos) + size.X*vg.Length(cos/edge-1)/2,
				Y: (reach+gap)*vg.Length(sin) + size.Y*vg.Length(sin/edge-1)/2,
			})
			box := vg.Rectangle{Min: corner, Max: corner.Add(size)}
			if cost := float64(gap) + math.Abs(sin) + p.cost(box, at, gap); cost < least {
				best, least, found = box, cost, true
			}
		}
	}
	if found {
		p.taken, p.leads = append(p.taken, best), append(p.leads, leader(best, at)...)
	}
	return best, found
}

func (p *placer) cost(box vg.Rectangle, at vg.Point, gap vg.Length) (cost float64) {
	if nearest(p.within, box.Min) != box.Min || nearest(p.within, box.Max) != box.Max {
		return math.Inf(1)
	}
	lead := leader(box, at)
	for _, other := range p.taken {
		if box.Min.X < other.Max.X+2 && other.Min.X < box.Max.X+2 && box.Min.Y < other.Max.Y && other.Min.Y < box.Max.Y {
			return math.Inf(1)
		}
		cost += 60 * within(other, lead, 0.5)
	}
	cost += 60*within(box, p.leads, 1) + 100*within(box, p.points, 3.5) + 8*min(1, within(box, p.guide, 1))
	if gap == nearGap { // without a leader, no other point may seem to own the label
		for _, other := range p.points {
			if other != at && norm(nearest(box, other).Sub(other)) < nearGap+3 {
				cost += 15
			}
		}
	}
	return cost
}

// leader samples the line from a point to its label.
func leader(box vg.Rectangle, at vg.Point) (samples []vg.Point) {
	gap := nearest(box, at).Sub(at)
	for along := vg.Length(nearGap); along < norm(gap); along += 3 {
		samples = append(samples, at.Add(gap.Scale(along/norm(gap))))
	}
	return samples
}

// within counts the points that are nearer to a box than reach.
func within(box vg.Rectangle, points []vg.Point, reach vg.Length) (n float64) {
	for _, p := range points {
		if gap := nearest(box, p).Sub(p); gap.Dot(gap) < reach*reach {
			n++
		}
	}
	return n
}

func nearest(box vg.Rectangle, to vg.Point) vg.Point {
	return vg.Point{X: max(box.Min.X, min(to.X, box.Max.X)), Y: max(box.Min.Y, min(to.Y, box.Max.Y))}
}

func norm(p vg.Point) vg.Length { return vg.Length(math.Sqrt(float64(p.Dot(p)))) }
