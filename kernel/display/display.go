// Package display shows values, Markdown, HTML, images and controls, and asks for input.
//
// A cell shows its last expression by itself, and any figure, table or result
// outside a function. Use this package for the rest:
//
//	display.Markdown("The best system is **" + name + "**.")
//
// Outside a notebook it prints plain text and reads standard input.
package display

import (
	"crypto/rand"
	"sync"

	"evalnb/kernel/internal/output"
)

// Show shows a value as if it ended a cell: a figure as a figure, an image.Image
// as a picture, and a slice or map as a table, cut to a readable length.
//
//	display.Show(map[string]float64{"bm25": 0.25, "lm": 0.27})
func Show(value any) error {
	bundle, err := output.Of(value)
	if err != nil {
		return err
	}
	show(bundle)
	return nil
}

// Markdown shows formatted text, with formulas between dollar signs.
//
//	display.Markdown(`**Precision** is $\frac{tp}{tp + fp}$.`)
func Markdown(text string) { show(markup("text/markdown", text)) }

// HTML shows a piece of HTML as it is: nothing in it is escaped.
//
//	display.HTML("<mark>relevant</mark>")
func HTML(source string) { show(markup("text/html", source)) }

// Image shows a PNG, JPEG, GIF or SVG file, and stores it in the notebook.
//
//	display.Image("figures/pooling.png")
func Image(path string) error {
	bundle, err := output.ReadImage(path)
	if err != nil {
		return err
	}
	show(bundle)
	return nil
}

// Clear removes all that the running cell has shown and printed so far.
func Clear() { output.Current.Show(output.Output{Kind: output.Clear}) }

// Input asks the user for a line of text. It is an error where nobody can
// answer, as under nbconvert.
//
//	name := display.Input("Which system? ")
func Input(prompt string) (string, error) { return output.Current.Ask(prompt, false) }

// Password is [Input] for a secret: the notebook neither shows nor stores the answer.
func Password(prompt string) (string, error) { return output.Current.Ask(prompt, true) }

// An Area is a display that can be updated, also from a later cell. It appears
// where it is first used, and each further call replaces its content.
// The zero Area is ready to use.
//
//	var status display.Area
//	for i := range 10 {
//		status.Markdown(fmt.Sprintf("Fold **%d** of 10", i+1))
//	}
type Area struct {
	mu sync.Mutex
	id string
}

// Show replaces the content by a value, shown as by [Show].
func (a *Area) Show(value any) error {
	bundle, err := output.Of(value)
	if err != nil {
		return err
	}
	a.replace(bundle)
	return nil
}

// Markdown replaces the content by formatted text.
func (a *Area) Markdown(text string) { a.replace(markup("text/markdown", text)) }

// HTML replaces the content by a piece of HTML.
func (a *Area) HTML(source string) { a.replace(markup("text/html", source)) }

// Clear empties the area.
func (a *Area) Clear() { a.replace(output.Text("")) }

func (a *Area) replace(bundle output.Bundle) {
	a.mu.Lock()
	defer a.mu.Unlock()
	kind := output.Update
	if a.id == "" {
		kind, a.id = output.Display, rand.Text()
	}
	output.Current.Show(output.Output{Kind: kind, Bundle: bundle, ID: a.id})
}

func show(bundle output.Bundle) {
	output.Current.Show(output.Output{Kind: output.Display, Bundle: bundle})
}

func markup(mime, source string) output.Bundle {
	bundle, err := output.FromBytes(map[string][]byte{mime: []byte(source), "text/plain": []byte(source)})
	if err != nil {
		panic(err) // over the limit of a message: too rare to burden every call with an error
	}
	return bundle
}
