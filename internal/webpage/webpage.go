// Package webpage makes HTML output readable on a screen, on a phone and on paper, without a script.
package webpage

import (
	_ "embed"
	"fmt"
	"html"
)

// Style is the style sheet for the tables that [Tables] gives.
//
//go:embed tables.css
var Style string

const frame = `<!DOCTYPE html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>
body { font: 16px/1.5 system-ui, sans-serif; }
%s</style>
%s
`

// Document is a whole page that shows one output.
func Document(title, fragment string) string {
	return fmt.Sprintf(frame, html.EscapeString(title), Style, Tables(fragment))
}
