package plots

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"evalnb/evallib/progress"
	"evalnb/internal/atomicfile"
	"evalnb/internal/vector"
	"evalnb/plots/internal/canvas"
	"evalnb/plots/internal/glyphs"
	"evalnb/plots/internal/layer"
)

const (
	notebookDPI = 2 * 96
	printDPI    = 300
)

// Save writes the figure in the format that path ends in: .svg, .pdf, or .png at 300 dots
// an inch. The same figure gives the same bytes, and a failure leaves an old file as it was.
// The file holds no warnings, so those about its text are printed on standard error: a name
// that is left out or shortened, or a label with a character that no font has.
func (f *Figure) Save(path string) error {
	drawing, err := f.draw(nil)
	if err != nil {
		return err
	}
	var content []byte
	switch atomicfile.Format(path) {
	case ".svg":
		content, err = drawing.SVG()
	case ".pdf":
		content, err = drawing.PDF()
	case ".png":
		content, err = drawing.PNG(printDPI)
	default:
		err = fmt.Errorf("cannot tell a format from %s: end it in .svg, .pdf or .png", path)
	}
	if err != nil {
		return err
	}
	if err := atomicfile.SaveBytes(path, content); err != nil {
		return err
	}
	for _, warning := range once(slices.Concat(f.orderWarnings(), drawing.Warnings())) {
		fmt.Fprintf(os.Stderr, "Warning: %s: %s\n", path, glyphs.Clean(warning))
	}
	return nil
}

// MIMEBundle gives the figure, with its warnings, as SVG, PNG at twice its size, PDF and text.
func (f *Figure) MIMEBundle() (map[string][]byte, error) { return f.forms(true) }

func init() {
	vector.Forms = func(figure any) (map[string][]byte, error) { return figure.(*Figure).forms(false) }
}

// forms gives the SVG and the text and, if all are wanted, the PNG and the PDF.
func (f *Figure) forms(all bool) (map[string][]byte, error) {
	known := f.clone().warnings
	drawing, err := f.draw(known)
	if err != nil {
		return nil, err
	}
	warnings := f.warningsOf(drawing)
	if len(warnings) > len(known) {
		if drawing, err = f.draw(warnings); err != nil {
			return nil, err
		}
	}
	svg, errSVG := drawing.SVG()
	if !all {
		return map[string][]byte{"image/svg+xml": svg, "text/plain": []byte(f.summary(warnings))}, errSVG
	}
	png, errPNG := drawing.PNG(notebookDPI)
	pdf, errPDF := drawing.PDF()
	if err := cmp.Or(errSVG, errPNG, errPDF); err != nil {
		return nil, err
	}
	return map[string][]byte{
		"image/svg+xml": svg, "image/png": png, "application/pdf": pdf, "text/plain": []byte(f.summary(warnings)),
	}, nil
}

func (f *Figure) warningsOf(drawing *canvas.Drawing) []string {
	return slices.Concat(once(drawing.Warnings()), f.warnings)
}

// draw draws the figure, on a page made longer for any warnings under it.
func (f *Figure) draw(warnings []string) (drawing *canvas.Drawing, err error) {
	if f = f.clone(); f.err != nil {
		return nil, f.err
	}
	if err := glyphs.UseSetting(); err != nil {
		return nil, err
	}
	work := progress.Start("drawing", 0)
	defer work.Finish()
	footer := warningBlock(warnings, f.width-2*margin)
	drawing = canvas.New(work.Context(), f.width, 0) // the layout gives the height
	defer func() {
		if cause := recover(); cause != nil { // gonum's plotters and scales panic on bad data
			drawing, err = nil, fmt.Errorf("cannot draw the figure: %w", cmp.Or(drawing.Err(), fmt.Errorf("%v", cause)))
		}
	}()
	drawing.Title = f.summary(nil)
	l, err := f.layOutFrom(drawing, footer.height())
	if err == nil {
		drawing.Height = l.page.Max.Y
		if l.lost > 0 {
			cure := cmp.Or(f.cure(l.page.Size().Y), "Make the figure larger with Size, or the text shorter")
			drawing.Warn(strings.Join(once(l.reasons), "; ") + ". " + cure)
		}
		footer.draw(draw.Canvas{Canvas: drawing}, vg.Point{X: margin, Y: footer.height()})
		l.draw(drawing)
		err = drawing.Err()
	}
	if errors.Is(err, errTooSmall) && !f.fitsHeight {
		if cure := f.cure(f.height); cure != "" {
			err = fmt.Errorf("%w. %s", err, cure)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot draw the figure: %w", err)
	}
	return drawing, nil
}

func warningBlock(warnings []string, width vg.Length) block {
	const mostShown, linesOfEach = 6, 4
	style := glyphs.Style(noteSize)
	style.Color = layer.Vermilion
	var lines []string
	for _, warning := range warnings[:min(len(warnings), mostShown)] {
		lines = append(lines, newBlock(style, "Warning: "+glyphs.Clean(warning), width, linesOfEach).text)
	}
	if len(warnings) > mostShown {
		lines = append(lines, "And "+count(len(warnings)-mostShown, "more warning")+"; the figure’s Warnings() lists them all.")
	}
	return newBlock(style, strings.Join(lines, "\n"), width, (mostShown+1)*linesOfEach)
}
