package batch

import (
	_ "embed"
	"fmt"
	"html"
	"io"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"evalnb/internal/version"
	"evalnb/internal/webpage"
	"evalnb/kernel/internal/markup"
	"evalnb/kernel/internal/output"
)

//go:embed page.css
var styleSheet string

const pageFrame = `<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="evalnb %s">
<title>%s</title>
<style>
%s%s</style>
</head>
<body>
<main>
%s</main>
</body>
</html>
`

// removedTag keeps a cell and its outputs out of the page, as it does in Jupyter Book.
const removedTag = "remove-cell"

// A page is a notebook on its way to HTML. It keeps the first error.
type page struct {
	strings.Builder
	dir string // where the notebook's images are
	err error

	hasExplorers bool
}

func (n *notebook) writeHTML(w io.Writer, path string, hideCode bool) error {
	p := &page{dir: filepath.Dir(path)}
	for _, c := range n.cells {
		switch {
		case c.hasTag(removedTag):
			continue
		case c.kind == "markdown":
			p.markdown(c.source, child(c.fields, "attachments"))
		case c.kind == "raw":
			p.raw(c)
		case c.kind == "code" && !hideCode && strings.TrimSpace(c.source) != "":
			p.pre("code", markup.Code(c.source))
		}
		p.outputs(c)
	}
	if p.hasExplorers {
		fmt.Fprintf(p, "<script>\n%s</script>\n", explorerScript)
	}
	if p.err != nil {
		return p.err
	}
	return p.write(w, n.title(path, p.String()))
}

// write puts what the page holds into a whole document.
func (p *page) write(w io.Writer, title string) error {
	_, err := fmt.Fprintf(w, pageFrame, version.Number, html.EscapeString(title), webpage.Style, styleSheet, p.String())
	return err
}

// title is the one in the metadata, or else the first main heading that the page shows.
func (n *notebook) title(path, body string) string {
	if title, _ := child(n.fields, "metadata")["title"].(string); title != "" {
		return title
	}
	for _, c := range n.cells {
		heading, ok := strings.CutPrefix(strings.TrimSpace(c.source), "# ")
		if ok && c.kind == "markdown" && !c.hasTag(removedTag) {
			heading, _, _ = strings.Cut(heading, "\n")
			return strings.TrimSpace(heading)
		}
	}
	// An output may give it, as a report's opening does.
	if heading := regexp.MustCompile(`(?s)<h1[^<>]*>(.*?)</h1>`).FindStringSubmatch(body); heading != nil {
		return strings.TrimSpace(html.UnescapeString(regexp.MustCompile(`<[^<>]*>`).ReplaceAllString(heading[1], "")))
	}
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

// pre starts with a newline because browsers drop the first one.
func (p *page) pre(class, escaped string) {
	fmt.Fprintf(p, "<pre class=%q>\n%s</pre>\n", class, escaped)
}

func (p *page) markdown(text string, attachments object) {
	rendered, err := markup.Markdown(text)
	if err != nil && p.err == nil {
		p.err = err
	}
	fmt.Fprintf(p, "<div class=\"prose\">\n%s</div>\n", p.embedImages(webpage.Tables(rendered), attachments))
}

// raw includes a raw cell that is meant for HTML, or for no format in particular.
func (p *page) raw(c *notebookCell) {
	metadata := child(c.fields, "metadata")
	switch {
	case metadata["raw_mimetype"] == "text/html" || metadata["format"] == "text/html":
		p.WriteString(p.embedImages(c.source, child(c.fields, "attachments")))
	case metadata["raw_mimetype"] == nil && metadata["format"] == nil:
		p.pre("raw", html.EscapeString(c.source))
	}
}

func (p *page) outputs(c *notebookCell) {
	for _, r := range c.shownOutputs() {
		switch {
		case r.Panel != nil && c.explorers[r.Panel.ID] != nil:
			p.explorer(c.explorers[r.Panel.ID])
		case c.explorers[r.ID] != nil: // the first frame, which the explorer shows
		default:
			p.WriteString(`<div class="output">`)
			p.result(r)
			p.WriteString("</div>\n")
		}
	}
}

func (p *page) result(r result) {
	switch {
	case r.failure != nil:
		p.pre("error", html.EscapeString(strings.Join(r.failure.Traceback, "\n")))
	case r.Kind == output.Stream:
		p.pre(r.Name, printedHTML(asOnTerminal(r.printed.String())))
	default:
		p.WriteString(p.bundleHTML(r.Bundle))
	}
}

func (p *page) bundleHTML(b output.Bundle) string {
	if text, ok := b.Data["text/plain"]; ok && len(b.Data) == 1 {
		return "<pre class=\"text\">\n" + printedHTML(text) + "</pre>\n"
	}
	return p.embedImages(webpage.Tables(b.HTML()), nil)
}

// printedHTML lets sentences wrap, but keeps whole a long line that is laid out in columns.
func printedHTML(text string) string {
	const fitsAnywhere = 24
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = html.EscapeString(line)
		words := strings.TrimSpace(line)
		hasColumns := strings.Contains(words, "  ") || strings.Contains(words, "\t")
		if hasColumns && len(line) > fitsAnywhere {
			lines[i] = `<span class="aligned">` + lines[i] + "</span>"
		}
	}
	return strings.Join(lines, "\n")
}

// asOnTerminal lets a carriage return overwrite its line, and drops colour codes.
func asOnTerminal(text string) string {
	if strings.Contains(text, "\x1b") {
		text = regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]`).ReplaceAllString(text, "")
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if !strings.Contains(line, "\r") {
			continue
		}
		var shown []rune
		for pass := range strings.SplitSeq(line, "\r") {
			over := []rune(pass)
			shown = append(over, shown[min(len(over), len(shown)):]...)
		}
		lines[i] = string(shown)
	}
	return strings.Join(lines, "\n")
}

// embedImages puts attachments and local image files into the page. Other addresses stay as they are.
func (p *page) embedImages(fragment string, attachments object) string {
	if !strings.Contains(strings.ToLower(fragment), "<img") {
		return fragment
	}
	source := regexp.MustCompile(`(?i)(<img\s(?:[^<>]*?\s)?src\s*=\s*)("[^"]*"|'[^']*'|[^\s<>]+)`)
	return source.ReplaceAllStringFunc(fragment, func(tag string) string {
		parts := source.FindStringSubmatch(tag)
		address := html.UnescapeString(strings.Trim(parts[2], `"'`))
		if unescaped, err := url.PathUnescape(address); err == nil {
			address = unescaped
		}
		if embedded := output.ImageURL(p.imageData(address, attachments)); embedded != "" {
			return parts[1] + `"` + html.EscapeString(embedded) + `"`
		}
		return tag
	})
}

func (p *page) imageData(address string, attachments object) map[string]string {
	if name, ok := strings.CutPrefix(address, "attachment:"); ok {
		data := map[string]string{}
		for mime, content := range child(attachments, name) {
			data[mime], _ = joinLines(content)
		}
		return data
	}
	if strings.HasPrefix(address, "//") || strings.Contains(address, "://") || strings.HasPrefix(address, "data:") {
		return nil
	}
	if !filepath.IsAbs(address) {
		address = filepath.Join(p.dir, address)
	}
	bundle, _ := output.ReadImage(address) // a missing image shows as broken, as it does in Jupyter
	return bundle.Data
}
