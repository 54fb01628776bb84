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
	strip   draw.Canvas
	rows    int
	widths  []vg.Length // of the columns
	atSide  bool
}

const (
	keyWidth  = vg.Length(22)
	keyGap    = vg.Length(4)
	columnGap = vg.Length(12)
)

// placeLegend takes a legend's strip out of room, and returns what is left.
func placeLegend(entries []entry, style text.Style, room draw.Canvas) (legend, draw.Canvas) {
	const axisHeight, smallest = 24, 6.5
	if len(entries) == 0 {
		return legend{}, room
	}
	size := room.Size()
	style.XAlign, style.YAlign = text.XLeft, text.YCenter
	l := arrangeAbove(entries, style, size.X)
	if l.rows > 2 && len(entries) > 8 && size.X > 4.5*vg.Inch {
		side := style
		side.Font.Size = min(style.Font.Size, (size.Y-axisHeight)/vg.Length(len(entries))/rowSpacing)
		if side.Font.Size >= smallest {
			l = arrange(entries, side, len(entries), size.X*0.27)
			l.atSide, l.strip = true, draw.Crop(room, size.X-l.width(), 0, 0, 0)
			return l, draw.Crop(room, 0, -l.width()-columnGap/2, 0, 0)
		}
	}
	// A tall legend would crowd out the data: first its type shrinks, then its names.
	for longest := size.X; l.height() > size.Y*0.36 && longest > 40; {
		if style.Font.Size > smallest {
			style.Font.Size -= 0.5
		} else {
			longest *= 0.9
		}
		l = arrangeAbove(arrange(entries, style, 1, longest).entries, style, size.X)
	}
	l.strip = room
	return l, draw.Crop(room, 0, 0, 0, -l.height()-keyGap)
}

// arrangeAbove uses the fewest rows that fit a width.
func arrangeAbove(entries []entry, style text.Style, width vg.Length) legend {
	for rows := 1; ; rows++ {
		if l := arrange(entries, style, rows, width-keyWidth-keyGap); l.width() <= width || rows == len(entries) {
			return l
		}
	}
}

func arrange(entries []entry, style text.Style, rows int, longestName vg.Length) legend {
	l := legend{style: style, rows: rows, widths: make([]vg.Length, (len(entries)+rows-1)/rows)}
	for i, e := range entries {
		e.name = glyphs.Shorten(style, e.name, longestName)
		l.entries = append(l.entries, e)
		l.widths[i/rows] = max(l.widths[i/rows], keyWidth+keyGap+style.Width(e.name))
	}
	return l
}

const rowSpacing = 1.4

func (l legend) rowHeight() vg.Length { return l.style.Font.Size * rowSpacing }
func (l legend) height() vg.Length    { return vg.Length(l.rows) * l.rowHeight() }

func (l legend) width() vg.Length {
	total := -columnGap
	for _, width := range l.widths {
		total += width + columnGap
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
			left += l.widths[i/l.rows-1] + columnGap
		}
		middle := top - (vg.Length(i%l.rows)+0.5)*l.rowHeight()
		key := l.strip
		key.Min, key.Max = vg.Point{X: left, Y: middle - 4}, vg.Point{X: left + keyWidth, Y: middle + 4}
		e.key.Thumbnail(&key)
		l.strip.FillText(l.style, vg.Point{X: left + keyWidth + keyGap, Y: middle}, e.name)
	}
}
