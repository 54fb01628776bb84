package output

import (
	"encoding/base64"
	"fmt"
	"html"
	"strings"

	"evalnb/kernel/internal/markup"
)

// imageTypes is in the order of preference.
var imageTypes = []string{"image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp"}

// HTML gives the bundle's best form as a piece of a page.
func (b Bundle) HTML() string {
	if source := b.Data["text/html"]; source != "" {
		return source
	}
	if source := b.Data["text/markdown"]; source != "" {
		if rendered, err := markup.Markdown(source); err == nil {
			return "<div class=\"prose\">\n" + rendered + "</div>\n"
		}
	}
	text := html.EscapeString(b.Data["text/plain"])
	image := ImageURL(b.Data)
	if image == "" {
		return "<pre class=\"text\">\n" + text + "</pre>\n" // browsers drop the first newline
	}
	width := ""
	if size, ok := b.Sizes["image/png"]; ok {
		width = fmt.Sprintf(` width="%d"`, size.Width)
	}
	return fmt.Sprintf(`<img alt="%s"%s src="%s">`, text, width, html.EscapeString(image))
}

// ImageURL holds the best image in a bundle's data, and is empty if there is none.
func ImageURL(data map[string]string) string {
	for _, mime := range imageTypes {
		content := data[mime]
		if content == "" {
			continue
		}
		// JupyterLab stores an attached SVG in base64, though an output's is text.
		if strings.Contains(content, "<") {
			content = base64.StdEncoding.EncodeToString([]byte(content))
		}
		return "data:" + mime + ";base64," + strings.Join(strings.Fields(content), "")
	}
	return ""
}
