package canvas

import (
	"bytes"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"evalnb/plots/internal/glyphs"
)

func distance(p, from, to vg.Point) float64 {
	chord, off := to.Sub(from), p.Sub(from)
	if length := chord.Dot(chord); length > 0 {
		off = off.Sub(chord.Scale(max(0, min(1, off.Dot(chord)/length))))
	}
	return math.Hypot(float64(off.X), float64(off.Y))
}

func TestThinnedLinesPassByEveryPoint(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, drift := range []float64{0.002, 0.2, 0} {
		line := make([]vg.Point, 3000)
		for i := 1; i < len(line); i++ {
			line[i] = line[i-1].Add(vg.Point{X: vg.Length(drift + random.NormFloat64()/20), Y: vg.Length(random.NormFloat64())})
		}
		thinned := Thin(line)
		if len(thinned) > len(line)*3/4 || thinned[0] != line[0] || thinned[len(thinned)-1] != line[len(line)-1] {
			t.Errorf("drift %v: %d points are left, or an end moved", drift, len(thinned))
		}
		for _, p := range line {
			least := math.Inf(1)
			for i := 1; i < len(thinned); i++ {
				least = min(least, distance(p, thinned[i-1], thinned[i]))
			}
			if least > 2*columnWidth+tolerance {
				t.Fatalf("drift %v: %v is %v from the line", drift, p, least)
			}
		}
	}
}

func TestTranslucentColours(t *testing.T) {
	for _, c := range []color.Color{color.NRGBA{R: 255, A: 51}, color.RGBA{R: 51, A: 51}, color.RGBA{R: 255, A: 51}} {
		d := New(t.Context(), 10, 10)
		d.SetColor(c)
		d.Fill(vg.Rectangle{Max: vg.Point{X: 10, Y: 10}}.Path())
		encoded, _ := d.PNG(72)
		img, err := png.Decode(bytes.NewReader(encoded))
		if err != nil {
			t.Fatal(err)
		}
		if got := color.NRGBAModel.Convert(img.At(5, 5)); got != (color.NRGBA{255, 204, 204, 255}) {
			t.Errorf("%#v on white is %v", c, got)
		}
		if svg, _ := d.SVG(); !bytes.Contains(svg, []byte(`fill="#ff0000" fill-opacity="0.200"`)) {
			t.Errorf("%#v gives %s", c, svg)
		}
	}
}

func TestArcsStayOnTheirCircle(t *testing.T) {
	var arc vg.Path
	arc.Arc(vg.Point{X: 5, Y: 7}, 100, 1, -5)
	path := withoutArcs(arc)
	for i, step := range path[1:] {
		middle := path[i].Pos.Add(step.Pos).Add(step.Control[0].Add(step.Control[1]).Scale(3)).Scale(1.0 / 8)
		if radius := distance(middle, arc[0].Pos, arc[0].Pos); math.Abs(radius-100) > 0.01 {
			t.Errorf("piece %d passes at %v from the centre", i, radius)
		}
	}
	if end := (vg.Point{X: vg.Length(5 + 100*math.Cos(-4)), Y: vg.Length(7 + 100*math.Sin(-4))}); distance(path[len(path)-1].Pos, end, end) > 1e-9 {
		t.Errorf("the arc ends at %v", path[len(path)-1].Pos)
	}
}

func TestCrowdedMarkersAreThinned(t *testing.T) {
	d, random := New(t.Context(), 100, 100), rand.New(rand.NewPCG(1, 1))
	c := draw.NewCanvas(d, 100, 100)
	for range 200_000 {
		c.DrawGlyph(draw.GlyphStyle{Radius: 2, Shape: draw.RingGlyph{}}, vg.Point{X: vg.Length(100 * random.Float64()), Y: vg.Length(100 * random.Float64())})
	}
	if len(d.marks) > 20_000 {
		t.Errorf("%d marks", len(d.marks))
	}
}

func TestPointsThatAreNoNumbersAreRefused(t *testing.T) {
	for _, x := range []float64{math.NaN(), math.Inf(1), 1e30} {
		d := New(t.Context(), 10, 10)
		d.Stroke(vg.Path{{Type: vg.MoveComp}, {Type: vg.LineComp, Pos: vg.Point{X: vg.Length(x)}}})
		if d.Err() == nil {
			t.Errorf("a line to %v is accepted", x)
		}
	}
}

func TestMarksKeepTheirHeightInEveryFormat(t *testing.T) {
	d := New(t.Context(), 100, 100)
	dot := &glyphs.Glyph{Outline: vg.Rectangle{Max: vg.Point{X: 5, Y: 5}}.Path()}
	raised := mark{pen: d.pen, text: "a", glyphs: []glyphs.Placed{{Glyph: dot, At: vg.Point{X: 10, Y: 30}}}}
	d.marks = append(d.marks, raised)
	if svg, err := d.SVG(); err != nil || !strings.Contains(string(svg), `x="10" y="30"`) {
		t.Errorf("%v: %s", err, svg)
	}
	if start := raised.outline()[0].Pos; start != (vg.Point{X: 10, Y: 30}) {
		t.Errorf("in PNG and PDF it starts at %v", start)
	}
}
