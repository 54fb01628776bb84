package canvas

import (
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"iter"
	"math"
	"slices"

	xdraw "golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	"golang.org/x/image/vector"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

// PNG gives the drawing at a resolution, which the file records.
func (d *Drawing) PNG(dpi int) ([]byte, error) {
	page := vgimg.NewWith(vgimg.UseWH(d.Width, d.Height), vgimg.UseDPI(dpi))
	pixels := float64(dpi) / vg.Inch.Points()
	toPixels := matrix{a: pixels, d: -pixels, f: float64(page.Image().Bounds().Dy())}
	for _, m := range d.marks {
		if err := d.Err(); err != nil {
			return nil, err
		}
		page.SetColor(m.color)
		switch {
		case m.image != nil:
			paste(page.Image(), m.image, toPixels.times(m.matrix))
		case m.stroke:
			page.SetLineWidth(m.width)
			for piece, before := range pieces(m.path) {
				if err := d.Err(); err != nil {
					return nil, err
				}
				page.SetLineDash(m.dashes, m.offset+before)
				page.Stroke(piece)
			}
		case len(m.path) > longPath:
			fillLong(page.Image(), toPixels.path(m.path), m.color)
		default:
			page.Fill(m.outline())
		}
	}
	encoded, err := d.encodePNG(page.Image())
	if err != nil {
		return nil, err
	}
	const afterHeader = 33
	return slices.Insert(encoded, afterHeader, resolutionChunk(dpi)...), nil
}

// vgimg's rasteriser takes time quadratic in the edges that cross a row of pixels: half a
// minute for a noisy line. So a path of more steps than this is not handed to it whole.
const longPath = 100

// pieces cuts a long line into short ones, each with the length of line before it.
// They share a segment, so that no corner is lost.
func pieces(path vg.Path) iter.Seq2[vg.Path, vg.Length] {
	const steps = 16
	return func(yield func(vg.Path, vg.Length) bool) {
		if len(path) <= longPath || slices.ContainsFunc(path[1:], func(step vg.PathComp) bool { return step.Type != vg.LineComp }) {
			yield(path, 0)
			return
		}
		var before vg.Length
		for i := range len(path) - 1 {
			if i%steps == 0 {
				piece := slices.Clone(path[i:min(i+steps+2, len(path))])
				if piece[0].Type = vg.MoveComp; !yield(piece, before) {
					return
				}
			}
			segment := path[i+1].Pos.Sub(path[i].Pos)
			before += vg.Length(math.Sqrt(float64(segment.Dot(segment))))
		}
	}
}

// fillLong fills a path that is given in pixels, in time linear in its length and the area around it.
func fillLong(page draw.Image, path vg.Path, c color.NRGBA) {
	var area image.Rectangle
	for _, step := range path {
		for _, p := range append(slices.Clip(step.Control), step.Pos) {
			if step.Type != vg.CloseComp {
				area = area.Union(image.Rect(int(p.X)-1, int(p.Y)-1, int(p.X)+2, int(p.Y)+2))
			}
		}
	}
	if area = area.Intersect(page.Bounds()); area.Empty() {
		return
	}
	r := vector.NewRasterizer(area.Dx(), area.Dy())
	at := func(p vg.Point) (x, y float32) {
		return float32(p.X) - float32(area.Min.X), float32(p.Y) - float32(area.Min.Y)
	}
	for _, step := range path {
		switch x, y := at(step.Pos); step.Type {
		case vg.MoveComp:
			r.ClosePath()
			r.MoveTo(x, y)
		case vg.LineComp:
			r.LineTo(x, y)
		case vg.CurveComp:
			x1, y1 := at(step.Control[0])
			if x2, y2 := at(step.Control[len(step.Control)-1]); len(step.Control) > 1 {
				r.CubeTo(x1, y1, x2, y2, x, y)
			} else {
				r.QuadTo(x1, y1, x, y)
			}
		}
	}
	r.ClosePath()
	r.Draw(page, area, image.NewUniform(c), image.Point{})
}

// paste draws src where place puts the unit square.
func paste(page draw.Image, src image.Image, place matrix) {
	b := src.Bounds()
	w, h := float64(b.Dx()), float64(b.Dy())
	m := place.times(matrix{a: 1 / w, d: -1 / h, e: -float64(b.Min.X) / w, f: float64(b.Max.Y) / h})
	xdraw.NearestNeighbor.Transform(page, f64.Aff3{m.a, m.c, m.e, m.b, m.d, m.f}, src, b, draw.Over, nil)
}

func (d *Drawing) encodePNG(img image.Image) ([]byte, error) {
	switch img.(type) {
	case *image.RGBA, *image.NRGBA:
	default: // others may be written with 16 bits a channel, which fpdf refuses
		plain := image.NewNRGBA(img.Bounds())
		draw.Draw(plain, img.Bounds(), img, img.Bounds().Min, draw.Src)
		img = plain
	}
	b := stoppingBuffer{stopped: d.Err}
	err := png.Encode(&b, img)
	return b.content, err
}

// A stoppingBuffer refuses more once the work is interrupted, which ends an encoder that writes to it.
type stoppingBuffer struct {
	content []byte
	stopped func() error
}

func (b *stoppingBuffer) Write(p []byte) (int, error) {
	b.content = append(b.content, p...)
	return len(p), b.stopped()
}

func resolutionChunk(dpi int) []byte {
	perMetre := uint32(math.Round(float64(dpi) / 0.0254))
	chunk := []byte("\x00\x00\x00\x09pHYs")
	chunk = binary.BigEndian.AppendUint32(chunk, perMetre)
	chunk = append(binary.BigEndian.AppendUint32(chunk, perMetre), 1)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
}
