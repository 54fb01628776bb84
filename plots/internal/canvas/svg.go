package canvas

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"hash/fnv"
	"html"
	"image/color"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"

	"evalnb/plots/internal/glyphs"
)

// SVG gives the drawing with its text as outlines, each labelled with what it says.
func (d *Drawing) SVG() ([]byte, error) {
	var body, definitions bytes.Buffer
	ids := map[*glyphs.Glyph]string{}
	defined := map[string]bool{}
	for _, m := range d.marks {
		if err := d.Err(); err != nil {
			return nil, err
		}
		switch {
		case m.image != nil:
			encoded, err := d.encodePNG(m.image)
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&body, `<image width="1" height="1" preserveAspectRatio="none" style="image-rendering:pixelated" transform="%s" xlink:href="data:image/png;base64,%s"/>`,
				svgMatrix(m.matrix.times(matrix{a: 1, d: -1, f: 1})), base64.StdEncoding.EncodeToString(encoded))
		case m.text != "":
			fmt.Fprintf(&body, `<g aria-label="%s" %s transform="%s">`, html.EscapeString(m.text), svgPaint("fill", m.color), svgMatrix(m.matrix))
			for _, g := range m.glyphs {
				if len(g.Outline) == 0 {
					continue
				}
				if ids[g.Glyph] == "" {
					// Figures on one page share their ids, so an id must stand for one shape everywhere.
					data, hash := svgPath(g.Outline, 1), fnv.New64a()
					hash.Write([]byte(data))
					id := "g" + strconv.FormatUint(hash.Sum64()>>16, 36)
					if !defined[id] {
						fmt.Fprintf(&definitions, "<path id=\"%s\" d=\"%s\"/>\n", id, data)
					}
					ids[g.Glyph], defined[id] = id, true
				}
				fmt.Fprintf(&body, `<use xlink:href="#%s" x="%.0f"`, ids[g.Glyph], g.At.X)
				if g.At.Y != 0 {
					fmt.Fprintf(&body, ` y="%.0f"`, g.At.Y)
				}
				body.WriteString("/>")
			}
			body.WriteString("</g>")
		case m.stroke:
			fmt.Fprintf(&body, `<path fill="none" %s stroke-width="%s"%s d="%s"/>`,
				svgPaint("stroke", m.color), short(m.width), svgDashes(m.pen), svgPath(m.path, 100))
		default:
			fmt.Fprintf(&body, `<path %s d="%s"/>`, svgPaint("fill", m.color), svgPath(m.path, 100))
		}
		body.WriteByte('\n')
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img" width="%[1]spt" height="%[2]spt" viewBox="0 0 %[1]s %[2]s">
<title>%[3]s</title>
<defs>
%[4]s</defs>
<rect width="%[1]s" height="%[2]s" fill="#fff"/>
<g transform="matrix(1 0 0 -1 0 %[2]s)" stroke-linejoin="round">
%[5]s</g>
</svg>
`, short(d.Width), short(d.Height), html.EscapeString(glyphs.Clean(d.Title)), definitions.Bytes(), body.Bytes()), nil
}

func short(l vg.Length) string { return rounded(float64(l), 100) }

// rounded writes v to the nearest 1/steps.
func rounded(v, steps float64) string {
	return strconv.FormatFloat(math.Round(v*steps)/steps+0, 'f', -1, 64)
}

func svgPaint(property string, c color.NRGBA) string {
	paint := fmt.Sprintf(`%s="#%02x%02x%02x"`, property, c.R, c.G, c.B)
	if c.A < 255 {
		paint += fmt.Sprintf(` %s-opacity="%.3f"`, property, float64(c.A)/255)
	}
	return paint
}

func svgDashes(p pen) string {
	if len(p.dashes) == 0 {
		return ""
	}
	lengths := make([]string, len(p.dashes))
	for i, dash := range p.dashes {
		lengths[i] = short(dash)
	}
	return fmt.Sprintf(` stroke-dasharray="%s" stroke-dashoffset="%s"`, strings.Join(lengths, " "), short(p.offset))
}

func svgMatrix(m matrix) string {
	return fmt.Sprintf("matrix(%s %s %s %s %s %s)",
		rounded(m.a, 1e6), rounded(m.b, 1e6), rounded(m.c, 1e6), rounded(m.d, 1e6), rounded(m.e, 100), rounded(m.f, 100))
}

func svgPath(path vg.Path, steps float64) string {
	var b strings.Builder
	point := func(before byte, p vg.Point) {
		b.WriteByte(before)
		b.WriteString(rounded(float64(p.X), steps))
		b.WriteByte(' ')
		b.WriteString(rounded(float64(p.Y), steps))
	}
	for _, step := range path {
		switch {
		case step.Type == vg.MoveComp:
			point('M', step.Pos)
		case step.Type == vg.LineComp:
			point('L', step.Pos)
		case step.Type == vg.CloseComp:
			b.WriteByte('Z')
		case len(step.Control) == 1:
			point('Q', step.Control[0])
			point(' ', step.Pos)
		default:
			point('C', step.Control[0])
			point(' ', step.Control[1])
			point(' ', step.Pos)
		}
	}
	return b.String()
}
