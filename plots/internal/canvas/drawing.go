// Package canvas records what gonum/plot draws, thinned to what can be seen, and
// writes that one record as SVG, PNG or PDF. Equal drawings give equal bytes.
package canvas

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"evalnb/internal/limit"
	"evalnb/plots/internal/glyphs"
)

const (
	linesInFigure = 40  // how many of the longest lines allowed a drawing may hold
	farthest      = 1e6 // points from the page; rasterisers overflow or hang on more
)

var segmentLimit = limit.Limit{Variable: "EVALNB_MAX_SEGMENTS", Default: 50_000}

// A Drawing is a vg.Canvas. Its origin is at the bottom left.
type Drawing struct {
	Width, Height vg.Length
	Title         string // for screen readers

	ctx          context.Context
	mostSegments int64

	pen      pen
	saved    []pen
	marks    []mark
	segments int
	covered  map[spot]bool

	missing  []rune   // that no font has
	boxed    []string // the texts that hold them
	warnings []string
	err      error
}

type pen struct {
	matrix matrix
	color  color.NRGBA
	width  vg.Length
	dashes []vg.Length
	offset vg.Length
}

// A mark is a path on the page, a line of text or an image. The pen's matrix places the last two.
type mark struct {
	pen
	path   vg.Path // without arcs
	stroke bool
	text   string
	glyphs []glyphs.Placed
	image  image.Image // in the unit square
}

// New starts a white page. Drawing on it and writing it stop when ctx ends.
func New(ctx context.Context, width, height vg.Length) *Drawing {
	return &Drawing{Width: width, Height: height, ctx: ctx, mostSegments: segmentLimit.Value(), pen: pen{matrix: matrix{a: 1, d: 1}, color: color.NRGBA{A: 255}, width: 1}}
}

// Err reports why the drawing can't be written.
func (d *Drawing) Err() error { return cmp.Or(d.err, d.ctx.Err()) }

// Warn adds to the warnings.
func (d *Drawing) Warn(warning string) { d.warnings = append(d.warnings, warning) }

// Warnings describes the text that is not drawn as it should be.
func (d *Drawing) Warnings() []string {
	warnings := slices.Clone(d.warnings)
	if len(d.boxed) > 0 {
		labels := "“" + strings.Join(d.boxed, "”, “") + "”"
		warnings = append(warnings, fmt.Sprintf("no font has %U, so a box is drawn in %s; install a font that has it, or set %s to its file",
			d.missing, labels, glyphs.FontSetting))
	}
	return warnings
}

// SetLineWidth sets the width of later strokes.
func (d *Drawing) SetLineWidth(width vg.Length) { d.pen.width = width }

// SetLineDash sets the dashes of later strokes.
func (d *Drawing) SetLineDash(dashes []vg.Length, offset vg.Length) {
	d.pen.dashes, d.pen.offset = slices.Clone(dashes), offset
	if slices.ContainsFunc(dashes, func(l vg.Length) bool { return !(l >= 0.05) }) {
		d.pen.dashes = nil // too fine to see, and endless to draw
	}
}

// SetColor sets the colour of later marks; nil is black.
func (d *Drawing) SetColor(c color.Color) {
	if c == nil {
		c = color.Black
	}
	// A color.RGBA with a channel above its alpha can only have been meant as unpremultiplied.
	if rgba, ok := c.(color.RGBA); ok && max(rgba.R, rgba.G, rgba.B) > rgba.A {
		c = color.NRGBA(rgba)
	}
	d.pen.color = color.NRGBAModel.Convert(c).(color.NRGBA)
}

// Rotate turns later marks anticlockwise.
func (d *Drawing) Rotate(radians float64) {
	sin, cos := math.Sincos(radians)
	d.pen.matrix = d.pen.matrix.times(matrix{a: cos, b: sin, c: -sin, d: cos})
}

// Translate moves the origin.
func (d *Drawing) Translate(to vg.Point) { d.pen.matrix = d.pen.matrix.times(placing(to, 1, 1)) }

// Scale stretches later marks.
func (d *Drawing) Scale(x, y float64) { d.pen.matrix = d.pen.matrix.times(matrix{a: x, d: y}) }

// Push saves the pen and the transformation.
func (d *Drawing) Push() { d.saved = append(d.saved, d.pen) }

// Pop restores what Push saved.
func (d *Drawing) Pop() { d.pen, d.saved = d.saved[len(d.saved)-1], d.saved[:len(d.saved)-1] }

// Stroke draws a path's outline.
func (d *Drawing) Stroke(path vg.Path) {
	if d.pen.width > 0 {
		d.addPath(path, true)
	}
}

// Fill draws a path's inside, by the non-zero rule.
func (d *Drawing) Fill(path vg.Path) { d.addPath(path, false) }

func (d *Drawing) addPath(path vg.Path, stroke bool) {
	if len(path) < 2 || d.pen.color.A == 0 || d.Err() != nil || d.hidden(path, stroke) {
		return
	}
	path = withoutArcs(thinPath(path))
	const advice = "sort a line's points by x, or draw them with plots.Scatter"
	switch d.segments += len(path); {
	case int64(len(path)) > d.mostSegments:
		d.err = fmt.Errorf("even thinned, a line has more segments than %v; %s", segmentLimit, advice)
		return
	case int64(d.segments/linesInFigure) > d.mostSegments:
		d.err = fmt.Errorf("even thinned, the figure has more segments than %d times %v; %s", linesInFigure, segmentLimit, advice)
		return
	}
	m := mark{pen: d.pen, stroke: stroke, path: d.pen.matrix.path(path)}
	scale := vg.Length(d.pen.matrix.scale())
	m.width, m.offset, m.dashes = m.width*scale, m.offset*scale, nil
	for _, dash := range d.pen.dashes {
		m.dashes = append(m.dashes, dash*scale)
	}
	for _, step := range m.path {
		d.check(step.Pos)
	}
	d.marks = append(d.marks, m)
}

func (d *Drawing) check(p vg.Point) {
	if !(math.Abs(float64(p.X)) < farthest && math.Abs(float64(p.Y)) < farthest) {
		d.err = errors.New("a point is not a number, or lies far outside the axes")
	}
}

// FillString draws a line of text from a point on its baseline.
func (d *Drawing) FillString(face font.Face, at vg.Point, text string) {
	if text == "" || face.Font.Size <= 0 || d.Err() != nil {
		return
	}
	m := mark{pen: d.pen, text: glyphs.Clean(text)}
	scale := float64(face.Font.Size / glyphs.Em)
	m.matrix = m.matrix.times(placing(at, scale, scale))
	d.check(m.matrix.point(vg.Point{X: glyphs.Em}))
	m.glyphs, _ = glyphs.Set(face.Face, text)
	d.noteMissing(m)
	d.marks = append(d.marks, m)
}

// noteMissing keeps the first few characters that are drawn as boxes, and the texts that they are in.
func (d *Drawing) noteMissing(m mark) {
	const runesNamed, textsNamed = 5, 5
	for _, g := range m.glyphs {
		if !g.Missing {
			continue
		}
		if len(d.missing) < runesNamed && !slices.Contains(d.missing, g.Rune) {
			d.missing = append(d.missing, g.Rune)
		}
		if text := strings.TrimSpace(m.text); len(d.boxed) < textsNamed && !slices.Contains(d.boxed, text) {
			d.boxed = append(d.boxed, text)
		}
	}
}

// DrawImage stretches an image over a rectangle.
func (d *Drawing) DrawImage(over vg.Rectangle, img image.Image) {
	if img.Bounds().Empty() {
		return
	}
	m := mark{pen: d.pen, image: img}
	m.matrix = m.matrix.times(placing(over.Min, float64(over.Size().X), float64(over.Size().Y)))
	d.check(m.matrix.point(vg.Point{X: 1, Y: 1}))
	d.marks = append(d.marks, m)
}

// outline gives a path or a line of text as a path on the page.
func (m mark) outline() vg.Path {
	path := m.path
	for _, g := range m.glyphs {
		path = append(path, m.matrix.times(placing(g.At, 1, 1)).path(g.Outline)...)
	}
	return path
}
