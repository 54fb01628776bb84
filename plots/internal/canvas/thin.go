package canvas

import (
	"image/color"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// In points.
const (
	columnWidth = 0.5
	tolerance   = 0.05
)

// Thin drops the points of a line that make no visible difference. Peaks stay.
func Thin(line []vg.Point) []vg.Point {
	const piece = 256 // bounds the quadratic worst case of straighten
	if len(line) < 3 {
		return line
	}
	var extremes []vg.Point
	for i := range ExtremesByColumn(len(line), func(i int) vg.Point { return line[i] }) {
		extremes = append(extremes, line[i])
	}
	line = extremes
	kept := []vg.Point{line[0]}
	for start := 0; start < len(line)-1; start += piece {
		kept = straighten(kept, line[start:min(start+piece+1, len(line))])
	}
	return kept
}

// ExtremesByColumn gives, of a line's n points, the first, lowest, highest and last of each run in one narrow column.
func ExtremesByColumn(n int, at func(i int) vg.Point) iter.Seq[int] {
	return func(yield func(int) bool) {
		for first := 0; first < n; {
			start := at(first)
			low, high, last, lowest, highest := first, first, first, start.Y, start.Y
			for ; last+1 < n; last++ {
				next := at(last + 1)
				if !(math.Abs(float64(next.X-start.X)) < columnWidth) {
					break
				}
				if next.Y < lowest {
					low, lowest = last+1, next.Y
				}
				if next.Y > highest {
					high, highest = last+1, next.Y
				}
			}
			for _, i := range slices.Compact([]int{first, min(low, high), max(low, high), last}) {
				if !yield(i) {
					return
				}
			}
			first = last + 1
		}
	}
}

// straighten appends what Douglas and Peucker's method keeps of line, without its first point.
func straighten(kept, line []vg.Point) []vg.Point {
	from, to := line[0], line[len(line)-1]
	chord := to.Sub(from)
	worst, worstSquare := 0, vg.Length(tolerance*tolerance)
	for i := 1; i < len(line)-1; i++ {
		off := line[i].Sub(from)
		if square := chord.Dot(chord); square > 0 {
			off = off.Sub(chord.Scale(max(0, min(1, off.Dot(chord)/square))))
		}
		if square := off.Dot(off); square > worstSquare {
			worst, worstSquare = i, square
		}
	}
	if worst == 0 {
		return append(kept, to)
	}
	return straighten(straighten(kept, line[:worst+1]), line[worst:])
}

// thinPath thins the long runs of straight lines in a path.
func thinPath(path vg.Path) vg.Path {
	const worthThinning = 2000
	if len(path) < worthThinning {
		return path
	}
	var thinned vg.Path
	var run []vg.Point
	flush := func() {
		for _, p := range Thin(run) {
			thinned.Line(p)
		}
		run = run[:0]
	}
	for _, step := range path {
		if step.Type == vg.LineComp {
			run = append(run, step.Pos)
			continue
		}
		flush()
		thinned = append(thinned, step)
	}
	flush()
	return thinned
}

// A spot is a small shape in a small square of the page.
type spot struct {
	x, y, reachX, reachY int32
	steps                int
	color                color.NRGBA
	stroke               bool
}

// hidden reports whether, in a crowded drawing, the same small shape is already in about that place.
// It is what thins a scatter plot of a user's own.
func (d *Drawing) hidden(path vg.Path, stroke bool) bool {
	const crowded, square, smallest, fewSteps = 10_000, 2, 12, 8
	if len(d.marks) < crowded || len(path) > fewSteps {
		return false
	}
	start := d.pen.matrix.point(path[0].Pos)
	reach := d.pen.matrix.point(path[1].Pos).Sub(start)
	for _, step := range path {
		if off := step.Pos.Sub(path[0].Pos); step.Type != vg.CloseComp && off.Dot(off) > smallest*smallest {
			return false
		}
	}
	s := spot{
		int32(start.X / square), int32(start.Y / square), int32(math.Round(float64(reach.X))), int32(math.Round(float64(reach.Y))),
		len(path), d.pen.color, stroke,
	}
	if d.covered[s] {
		return true
	}
	if d.covered == nil {
		d.covered = map[spot]bool{}
	}
	d.covered[s] = true
	return false
}
