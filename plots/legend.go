package plots

import (
	"reflect"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"evalnb/plots/internal/glyphs"
)

// An entry of a legend.
type entry struct {
	name string
	key  plot.Thumbnailer
}

func (e entry) equal(other entry) bool { return reflect.DeepEqual(e, other) }

// listed gives the entries that the figure's own strip shows.
func (f *Figure) listed() []entry {
	switch {
	case f.legendShared:
		return nil
	case f.curves.multiples: // each panel has its curve's name
		return named(f.legend[len(f.curves.entries()):])
	}
	return named(f.legend)
}

func named(entries []entry) []entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.name == "" })
}

func namesOf(entries []entry) []string {
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.name
	}
	return names
}

// A legend has a strip of its own, above the axes or to their right, and is filled column by column.
type legend struct {
	entries []entry
	style   text.Style
	legendSpacing

	names  []shownName // of the entries
	rows   int
	widths []vg.Length // of the columns
	strip  draw.Canvas
	atSide bool
	shrunk bool // its type, for lack of height
}

type legendSpacing struct {
	keyWidth, keyGap, columnGap vg.Length
	rowSpacing                  vg.Length // in ems
}

const smallestLegend = 6.5 // points

// placeLegend takes a legend's strip out of room, and returns what is left.
func placeLegend(entries []entry, style text.Style, room draw.Canvas, narrow bool) (legend, draw.Canvas) {
	const fewEntries = 8
	if len(entries) == 0 {
		return legend{}, room
	}
	size, many := room.Size(), len(entries) > fewEntries
	style.XAlign, style.YAlign = text.XLeft, text.YCenter
	l := legend{entries: entries, style: style, legendSpacing: legendSpacing{22, 4, 12, 1.4}}
	if narrow {
		l.legendSpacing = legendSpacing{17, 3, 7, 1.25}
		if many {
			shrink(tickSize-1, &l.style)
		}
	}
	wantsSide := many && size.X > 4.5*vg.Inch && l.inFewestRows(size.X, size.X).rows > 2
	above := l.above(size)
	if side, fits := l.beside(size); wantsSide && fits && side.cutNames() <= above.cutNames() {
		side.strip = draw.Crop(room, size.X-side.width(), 0, 0, 0)
		return side, draw.Crop(room, 0, -side.width()-side.columnGap/2, 0, 0)
	}
	above.strip = room
	return above, draw.Crop(room, 0, 0, 0, -above.height()-4)
}

// beside arranges the entries in one column, and reports whether that is legible in the height.
func (l legend) beside(room vg.Point) (legend, bool) {
	const axisHeight = 24
	size := (room.Y - axisHeight) / vg.Length(len(l.entries)) / l.rowSpacing
	if size < smallestLegend {
		return l, false
	}
	l.atSide, l.shrunk = true, size < min(smallSize, l.style.Font.Size)
	l.style.Font.Size = min(l.style.Font.Size, size)
	return l.shortened(room.X * 0.27).inRows(len(l.entries)), true
}

// above arranges the entries across the room. A tall legend would crowd out the data: first its type
// shrinks, then it takes up to half of the height, and only then are its names shortened.
func (l legend) above(room vg.Point) legend {
	const shortestName = 40
	l = l.inFewestRows(room.X, room.X)
	if l.cutNames() > 0 {
		l.style.Font.Size = min(l.style.Font.Size, smallSize)
		l = l.inFewestRows(room.X, room.X)
	}
	for l.height() > room.Y*0.36 && l.style.Font.Size > smallestLegend {
		l.style.Font.Size -= 0.5
		l = l.inFewestRows(room.X, room.X)
		l.shrunk = l.style.Font.Size < smallSize
	}
	tallest := max(room.Y*0.36, min(room.Y*0.5, room.Y-axesRoom))
	for longest := room.X * 0.9; l.height() > tallest && longest > shortestName; longest *= 0.9 {
		l = l.inFewestRows(room.X, longest)
	}
	return l
}

func (l legend) inFewestRows(width, longestName vg.Length) legend {
	l = l.shortened(min(longestName, width-l.keyWidth-l.keyGap)).inRows(1)
	for l.width() > width && l.rows < len(l.entries) {
		l = l.inRows(l.rows + 1)
	}
	return l
}

func (l legend) shortened(longest vg.Length) legend {
	l.names = make([]shownName, len(l.entries))
	for i, e := range l.entries {
		shown, cut := glyphs.Shorten(l.style, e.name, longest)
		l.names[i] = shownName{e.name, shown, cut}
	}
	return l
}

func (l legend) inRows(rows int) legend {
	l.rows, l.widths = rows, make([]vg.Length, (len(l.entries)+rows-1)/rows)
	for i, name := range l.names {
		l.widths[i/rows] = max(l.widths[i/rows], l.keyWidth+l.keyGap+l.style.Width(name.shown))
	}
	return l
}

func (l legend) cutNames() (n int) {
	for _, name := range l.names {
		if name.cut {
			n++
		}
	}
	return n
}

func (l legend) rowHeight() vg.Length { return l.style.Font.Size * l.rowSpacing }
func (l legend) height() vg.Length    { return vg.Length(l.rows) * l.rowHeight() }

func (l legend) width() vg.Length {
	total := -l.columnGap
	for _, width := range l.widths {
		total += width + l.columnGap
	}
	return total
}

// draw lines the legend up with the data.
func (l legend) draw(data draw.Canvas) {
	left, top := l.strip.Min.X, l.strip.Max.Y
	if !l.atSide {
		left = centred(l.strip, data.Center().X, l.width()) - l.width()/2
	}
	for i, e := range l.entries {
		if i > 0 && i%l.rows == 0 {
			left += l.widths[i/l.rows-1] + l.columnGap
		}
		middle := top - (vg.Length(i%l.rows)+0.5)*l.rowHeight()
		key := l.strip
		key.Min, key.Max = vg.Point{X: left, Y: middle - 4}, vg.Point{X: left + l.keyWidth, Y: middle + 4}
		e.key.Thumbnail(&key)
		l.strip.FillText(l.style, vg.Point{X: left + l.keyWidth + l.keyGap, Y: middle}, l.names[i].shown)
	}
}
