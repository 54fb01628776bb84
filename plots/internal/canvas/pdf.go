package canvas

import (
	"bytes"
	"fmt"
	"strconv"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/vg"

	"evalnb/plots/internal/glyphs"
)

// PDF gives the drawing as one page, with its text as outlines and so with no fonts to embed.
func (d *Drawing) PDF() ([]byte, error) {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: d.Width.Points(), Ht: d.Height.Points()}})
	epoch := time.Unix(0, 0).UTC()
	doc.SetCreationDate(epoch)
	doc.SetModificationDate(epoch)
	doc.SetCatalogSort(true)
	doc.SetTitle(glyphs.Clean(d.Title), true)
	doc.AddPage()
	doc.SetLineCapStyle("butt")
	doc.SetLineJoinStyle("round")
	opacity := uint8(255)
	for i, m := range d.marks {
		if err := d.Err(); err != nil {
			return nil, err
		}
		if m.image != nil {
			m.color.A = 255
		}
		if m.color.A != opacity {
			opacity = m.color.A
			doc.SetAlpha(float64(opacity)/255, "Normal")
		}
		r, g, b := int(m.color.R), int(m.color.G), int(m.color.B)
		switch {
		case m.image != nil:
			if err := d.pdfImage(doc, strconv.Itoa(i), m); err != nil {
				return nil, err
			}
		case m.stroke:
			dashes := make([]float64, len(m.dashes))
			for i, dash := range m.dashes {
				dashes[i] = dash.Points()
			}
			doc.SetDrawColor(r, g, b)
			doc.SetLineWidth(m.width.Points())
			doc.SetDashPattern(dashes, m.offset.Points())
			doc.RawWriteStr(pdfPath(m.path) + "S")
		default:
			if path := m.outline(); len(path) > 0 {
				doc.SetFillColor(r, g, b)
				doc.RawWriteStr(pdfPath(path) + "f")
			}
		}
	}
	var out bytes.Buffer
	err := doc.Output(&out)
	return out.Bytes(), err
}

func (d *Drawing) pdfImage(doc *fpdf.Fpdf, name string, m mark) error {
	encoded, err := d.encodePNG(m.image)
	if err != nil {
		return err
	}
	options := fpdf.ImageOptions{ImageType: "png"}
	doc.RegisterImageOptionsReader(name, options, bytes.NewReader(encoded))
	doc.RawWriteStr(fmt.Sprintf("q %.3f %.3f %.3f %.3f %.3f %.3f cm", m.matrix.a, m.matrix.b, m.matrix.c, m.matrix.d, m.matrix.e, m.matrix.f))
	doc.ImageOptions(name, 0, d.Height.Points()-1, 1, 1, false, options, 0, "") // fpdf measures from the top
	doc.RawWriteStr("Q")
	return nil
}

// pdfPath writes the operators itself, because fpdf's quadratic curve is not one.
func pdfPath(path vg.Path) string {
	var b []byte
	put := func(operator string, points ...vg.Point) {
		for _, p := range points {
			b = append(append(b, short(p.X)...), ' ')
			b = append(append(b, short(p.Y)...), ' ')
		}
		b = append(append(b, operator...), '\n')
	}
	var at vg.Point
	for _, step := range path {
		switch {
		case step.Type == vg.MoveComp:
			put("m", step.Pos)
		case step.Type == vg.LineComp:
			put("l", step.Pos)
		case step.Type == vg.CloseComp:
			put("h")
		case len(step.Control) == 1:
			pull := step.Control[0].Scale(2.0 / 3)
			put("c", pull.Add(at.Scale(1.0/3)), pull.Add(step.Pos.Scale(1.0/3)), step.Pos)
		default:
			put("c", step.Control[0], step.Control[1], step.Pos)
		}
		at = step.Pos
	}
	return string(b)
}
