package glyphs

import (
	"image/color"
	"strings"

	_ "gonum.org/v1/plot" // fills font.DefaultCache
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// A line's box, in ems. Digits and capitals sit at its middle.
const (
	lineHeight = 1.2
	baseline   = 0.25
)

// Handler sets text for gonum/plot, and measures it with the fallback fonts that will draw it.
// It reports no descent, because gonum shifts labels off their ticks by that much.
type Handler struct{}

// Style is the figures' text at a size in points, aligned to the left and the bottom.
func Style(size vg.Length) text.Style {
	return text.Style{Color: color.Black, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: Handler{}}
}

// Cache gives the fonts that gonum knows.
func (Handler) Cache() *font.Cache { return font.DefaultCache }

// Extents gives the height of a line.
func (Handler) Extents(f font.Font) font.Extents {
	return font.Extents{Ascent: lineHeight * f.Size, Height: lineHeight * f.Size}
}

// Lines splits text at its line breaks.
func (Handler) Lines(txt string) []string { return strings.Split(strings.TrimRight(txt, "\n"), "\n") }

// Box measures one line.
func (h Handler) Box(line string, f font.Font) (width, height, depth vg.Length) {
	_, width = Set(h.Cache().Lookup(f, f.Size).Face, line)
	return width * f.Size / Em, lineHeight * f.Size, 0
}

// Draw writes text at a point.
func (h Handler) Draw(c vg.Canvas, txt string, style text.Style, at vg.Point) {
	face, lines := h.Cache().Lookup(style.Font, style.Font.Size), h.Lines(txt)
	c.Push()
	defer c.Pop()
	c.SetColor(style.Color)
	c.Translate(at)
	c.Rotate(style.Rotation)
	for i, line := range lines {
		width, height, _ := h.Box(line, style.Font)
		above := vg.Length(len(lines))*vg.Length(1+style.YAlign) - vg.Length(i+1)
		c.FillString(face, vg.Point{X: width * vg.Length(style.XAlign), Y: above*height + baseline*style.Font.Size}, line)
	}
}
