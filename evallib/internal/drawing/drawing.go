// Package drawing writes the SVG of trees and arcs.
package drawing

import (
	"fmt"
	"strings"
	"unicode"

	"evalnb/evallib/internal/view"
	"evalnb/internal/limit"
)

// The inks, which readers with any kind of colour vision can tell apart.
const (
	Black  = "#222222"
	Grey   = "#999999"
	Blue   = "#0072b2"
	Red    = "#c43c00"
	Amber  = "#a06a00"
	Purple = "#a0369b"
)

var wordLimit = limit.Limit{Variable: "EVALNB_MAX_DRAWN_WORDS", Default: 300}

// Fits reports whether a sentence is short enough to draw, and says on the page if it is not.
func Fits(page *view.Page, words int) bool {
	fits := int64(words) <= wordLimit.Value()
	if !fits {
		page.Paragraph(fmt.Sprintf("The sentence is not drawn: its %d words are more than %v.", words, wordLimit))
	}
	return fits
}

// A Style is how text looks.
type Style struct {
	Size         float64
	Ink          string
	Bold, Italic bool
}

// Width estimates the room that text takes, on the generous side: the reader's font is not known.
func (s Style) Width(text string) float64 {
	ems := 0.0
	for _, r := range view.Clean(text) {
		switch {
		case strings.ContainsRune("iljtfr.,:;'!|()[] -I", r):
			ems += 0.36
		case strings.ContainsRune("mwMW@%", r):
			ems += 0.92
		case unicode.IsUpper(r):
			ems += 0.73
		default:
			ems += 0.58 * float64(view.Width(string(r)))
		}
	}
	if s.Bold {
		ems *= 1.06
	}
	return ems * s.Size
}

// A Canvas collects shapes. The y axis points down.
type Canvas struct{ body strings.Builder }

// Text is centred on x, with its baseline at y.
func (c *Canvas) Text(x, y float64, text string, s Style) { c.text(x, y, "middle", text, s) }

// TextFrom begins at x, and returns where it ends.
func (c *Canvas) TextFrom(x, y float64, text string, s Style) float64 {
	c.text(x, y, "start", text, s)
	return x + s.Width(text)
}

func (c *Canvas) text(x, y float64, anchor, text string, s Style) {
	fmt.Fprintf(&c.body, `<text x="%.1f" y="%.1f" text-anchor="%s" font-size="%g" fill="%s"`, x, y, anchor, s.Size, s.Ink)
	if s.Bold {
		c.body.WriteString(` font-weight="bold"`)
	}
	if s.Italic {
		c.body.WriteString(` font-style="italic"`)
	}
	c.body.WriteString(">" + view.XML(text) + "</text>\n")
}

// A Pen is how a line looks.
type Pen struct {
	Ink    string
	Width  float64
	Dashed bool
}

func (p Pen) attributes() string {
	dashes := ""
	if p.Dashed {
		dashes = ` stroke-dasharray="4 2.5"`
	}
	return fmt.Sprintf(`stroke="%s" stroke-width="%g"%s`, p.Ink, p.Width, dashes)
}

// Path draws SVG path data, whose numbers are given apart: Path(pen, "M%f %f V%f", x, y, end).
func (c *Canvas) Path(pen Pen, format string, numbers ...float64) {
	args := make([]any, len(numbers))
	for i, n := range numbers {
		args[i] = n
	}
	data := fmt.Sprintf(strings.ReplaceAll(format, "%f", "%.1f"), args...)
	fmt.Fprintf(&c.body, "<path d=\"%s\" fill=\"none\" %s/>\n", data, pen.attributes())
}

// Box is a rounded rectangle around the centre (x, y).
func (c *Canvas) Box(x, y, width, height float64, fill string, pen Pen) {
	fmt.Fprintf(&c.body, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" rx=\"4\" fill=\"%s\" %s/>\n",
		x-width/2, y-height/2, width, height, fill, pen.attributes())
}

// Arrowhead has its tip at (x, y), and points down if direction is 1 and up if it is -1.
func (c *Canvas) Arrowhead(x, y, direction float64, ink string) {
	fmt.Fprintf(&c.body, "<path d=\"M%.1f %.1f l-3.5 %g h7 z\" fill=\"%s\"/>\n", x, y, -7*direction, ink)
}

// SVG is the whole document.
func (c *Canvas) SVG(width, height float64) string {
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f" font-family="Arial, Helvetica, sans-serif">`+
		"\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n%s</svg>\n", width, height, c.body.String())
}
