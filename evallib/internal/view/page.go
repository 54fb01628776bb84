package view

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
)

// Backgrounds are translucent so that they read in the light and the dark theme.
const (
	GoodBackground    = "rgba(0,158,115,0.22)"
	BadBackground     = "rgba(213,94,0,0.25)"
	PartialBackground = "rgba(230,159,0,0.25)"
)

// SanitizedHint goes before HTML that means little without its styles or images. It is hidden
// by a style, so it shows just where those were removed.
const SanitizedHint = `<div style="display:none"><i>The colours and drawings of this output were removed. ` +
	`To keep them, untick “Sanitize HTML output” when you export from JupyterLab.</i></div>`

// A Part is a piece of a page that has both forms, such as a table.
type Part interface {
	String() string
	MIMEBundle() (map[string][]byte, error)
}

// A Page is a sequence of parts, kept as text and as HTML. It is an evallib.View.
// Its HTML survives an untrusted notebook: inline styles only, and SVG as an image.
// nbconvert's sanitiser shows p, br, sup, th and img as raw text, so prose is in div and span.
type Page struct {
	text, html []string
	err        error
}

// Raw adds a part whose HTML the caller has escaped.
func (p *Page) Raw(text, html string) {
	p.text = append(p.text, strings.TrimRight(text, "\n"))
	p.html = append(p.html, html)
}

// Heading adds a bold line.
func (p *Page) Heading(text string) {
	p.Raw(Clean(text), `<div style="margin:0.6em 0 0.3em"><b>`+HTML(text)+"</b></div>")
}

// Paragraph adds plain prose.
func (p *Page) Paragraph(text string) { p.Raw(Clean(text), NoteHTML(text)) }

// Lead puts a line of prose under the heading that the page begins with.
func (p *Page) Lead(text string) {
	at := min(1, len(p.text))
	p.text = slices.Insert(p.text, at, Clean(text))
	p.html = slices.Insert(p.html, at, NoteHTML(text))
}

// NeedsStyles ends the page so far with [SanitizedHint], for parts to come whose marks are only colours.
func (p *Page) NeedsStyles() {
	if last := len(p.html) - 1; last >= 0 {
		p.html[last] += SanitizedHint
	}
}

// Add adds a table or another page.
func (p *Page) Add(part Part) {
	bundle, err := part.MIMEBundle()
	if err != nil {
		p.err = err
	}
	p.Raw(part.String(), string(bundle["text/html"]))
}

// Drawing adds an SVG document, with text in its place where images can't be shown.
func (p *Page) Drawing(text, description, svg string) {
	p.Raw(text, SanitizedHint+`<div style="overflow-x:auto">`+ImageHTML(description, svg)+"</div>")
}

func (p *Page) String() string { return strings.Join(p.text, "\n") }

// MIMEBundle returns the page as text and HTML.
func (p *Page) MIMEBundle() (map[string][]byte, error) {
	return Bundle(p.String(), "<div>"+strings.Join(p.html, "\n")+"</div>"), p.err
}

// Bundle is the MIME bundle of a value that has a text and an HTML form.
func Bundle(text, html string) map[string][]byte {
	return map[string][]byte{"text/plain": []byte(text), "text/html": []byte(html)}
}

// ImageHTML embeds an SVG document. An image doesn't inherit the theme's colours, so it gets a white ground.
func ImageHTML(description, svg string) string {
	return fmt.Sprintf(`<img alt="%s" style="background-color:white;max-width:none" src="data:image/svg+xml;base64,%s">`,
		XML(description), base64.StdEncoding.EncodeToString([]byte(svg)))
}

// NoteHTML is a line of prose under a table or drawing.
func NoteHTML(text string) string {
	return `<div style="margin:0.3em 0;max-width:60em;text-align:left">` + HTML(text) + "</div>"
}

// WarningHTML is a warning under a table or drawing.
func WarningHTML(text string) string {
	return `<div style="margin:0.3em 0;padding:0.2em 0.5em;max-width:60em;text-align:left;background-color:` +
		PartialBackground + `"><b>Warning:</b> ` + HTML(text) + "</div>"
}
