// Package vector lends the kernel a way to draw a figure as SVG alone, which plots does not export.
// A figure that follows a slider has no time for its PNG and PDF.
package vector

// Forms gives the SVG and the text of a *plots.Figure, by MIME type. Package plots sets it.
var Forms func(figure any) (map[string][]byte, error)
