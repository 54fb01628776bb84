// Package glyphs turns text into outlines, so that a figure looks the same in every format and on a
// machine without our fonts. go-text/typesetting finds the fonts, and shapes the text as HarfBuzz does.
package glyphs

import (
	"fmt"
	"os"
	"sync"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/plot/vg"

	"evalnb/internal/wording"
)

// Em is the font size in which outlines and positions are given.
const Em = 1000

// A Glyph is a shape of a font, with y upwards from the baseline.
type Glyph struct {
	Outline vg.Path
	Missing bool // no font has an outline for the character, so this is a box
}

// A Placed glyph stands at a point from the start of its line's baseline.
type Placed struct {
	*Glyph
	Rune rune // the first of the characters that it shows
	At   vg.Point
}

// Set lays out one line of text. The glyphs are in order from the left, and must not be changed.
func Set(own *sfnt.Font, text string) (glyphs []Placed, width vg.Length) {
	shared.Lock()
	defer shared.Unlock()
	key := lineKey{own, text}
	line, known := shared.lines[key]
	if !known {
		line = shared.shape(own, []rune(Clean(text)))
		shared.remember(key, line)
	}
	return line.glyphs, line.width
}

// UseSetting reads the fonts of [FontSetting], if it has changed, and reports one that can't be used.
func UseSetting() error {
	shared.Lock()
	defer shared.Unlock()
	setting := os.Getenv(FontSetting)
	if setting == shared.setting {
		return nil
	}
	chosen, err := readChosen(setting)
	if err != nil {
		return fmt.Errorf("%s: %w", FontSetting, err)
	}
	shared.setting, shared.chosen = setting, chosen
	clear(shared.lines)
	clear(shared.outlines)
	return nil
}

// Clean composes accents, turns line breaks and tabs into spaces and spells out other control characters.
func Clean(text string) string {
	return wording.Clean(norm.NFC.String(text))
}

// A typesetter holds the fonts and what was made of them. The library's types are not safe for concurrent use.
type typesetter struct {
	sync.Mutex
	segmenter shaping.Segmenter
	shaper    shaping.HarfbuzzShaper

	own     map[*sfnt.Font]*font.Face
	setting string
	chosen  []*font.Face // the fonts of that setting

	outlines   map[glyphKey]*Glyph
	lines      map[lineKey]shapedLine // laying out a figure measures each text many times
	remembered int                    // bytes of text in lines
}

type glyphKey struct {
	face *font.Face
	id   font.GID
}

type lineKey struct {
	own  *sfnt.Font
	text string
}

type shapedLine struct {
	glyphs []Placed
	width  vg.Length
}

var shared = typesetter{
	own:      map[*sfnt.Font]*font.Face{},
	outlines: map[glyphKey]*Glyph{},
	lines:    map[lineKey]shapedLine{},
}

func (t *typesetter) remember(key lineKey, line shapedLine) {
	const most = 200_000 // about 7 MB of glyphs
	t.remembered += len(key.text)
	if t.remembered > most {
		clear(t.lines)
		t.remembered = len(key.text)
	}
	t.lines[key] = line
}

func (t *typesetter) shape(own *sfnt.Font, text []rune) shapedLine {
	if len(text) == 0 {
		return shapedLine{}
	}
	input := shaping.Input{Text: text, RunEnd: len(text), Size: fixed.I(Em), Direction: di.DirectionLTR}
	if rightToLeft(text) {
		input.Direction = di.DirectionRTL
	}
	runs := t.segmenter.Split(input, &fontChain{own: t.faceOf(own), chosen: t.chosen})
	line := shapedLine{glyphs: make([]Placed, 0, len(text))}
	for _, run := range fromTheLeft(text, runs) {
		for _, shaped := range t.shaper.ShapeNoExtents(run).Glyphs {
			glyph, advance := t.glyph(run.Face, shaped.GlyphID), length(shaped.Advance)
			at := vg.Point{X: line.width + length(shaped.XOffset), Y: length(shaped.YOffset)}
			if glyph.Missing {
				at, advance = vg.Point{X: line.width}, boxAdvance
			}
			line.glyphs = append(line.glyphs, Placed{glyph, text[shaped.TextIndex()], at})
			line.width += advance
		}
	}
	return line
}

func length(n fixed.Int26_6) vg.Length { return vg.Length(n) / 64 }

// faceOf panics on a font that it can't read, as gonum does: its interface for text has no errors.
func (t *typesetter) faceOf(own *sfnt.Font) *font.Face {
	if t.own[own] == nil {
		face, err := shapeable(own)
		if err != nil {
			panic(fmt.Errorf("a font of the plot can't be read: %w", err))
		}
		t.own[own] = face
	}
	return t.own[own]
}

func (t *typesetter) glyph(face *font.Face, id font.GID) *Glyph {
	key := glyphKey{face, id}
	if t.outlines[key] == nil {
		t.outlines[key] = load(face, id)
	}
	return t.outlines[key]
}

func load(face *font.Face, id font.GID) *Glyph {
	const notInFont = 0
	if id == font.EmptyGlyph {
		return &Glyph{}
	}
	outline, found := face.GlyphDataOutline(id)
	if id == notInFont || !found || len(outline.Segments) == 0 && isPicture(face, id) {
		return box()
	}
	g, scale := &Glyph{}, Em/vg.Length(face.Upem())
	for _, s := range outline.Segments {
		at := func(i int) vg.Point {
			return vg.Point{X: vg.Length(s.Args[i].X), Y: vg.Length(s.Args[i].Y)}.Scale(scale)
		}
		switch s.Op {
		case opentype.SegmentOpMoveTo:
			g.Outline.Move(at(0))
		case opentype.SegmentOpLineTo:
			g.Outline.Line(at(0))
		case opentype.SegmentOpQuadTo:
			g.Outline.QuadTo(at(0), at(1))
		case opentype.SegmentOpCubeTo:
			g.Outline.CubeTo(at(0), at(1), at(2))
		}
	}
	return g
}

// isPicture tells a coloured emoji, whose outline may be empty, from a space.
func isPicture(face *font.Face, id font.GID) bool {
	_, isOutline := face.GlyphData(id).(font.GlyphOutline)
	return !isOutline
}

const boxAdvance = 750

func box() *Glyph {
	ring := func(x0, y0, x1, y1 vg.Length) vg.Path {
		return vg.Rectangle{Min: vg.Point{X: x0, Y: y0}, Max: vg.Point{X: x1, Y: y1}}.Path()
	}
	// The inner ring runs the other way round, which makes it a hole.
	return &Glyph{Missing: true, Outline: append(ring(80, 0, 670, 720), ring(610, 60, 140, 660)...)}
}
