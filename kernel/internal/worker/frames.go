package worker

import (
	"context"
	"slices"
	"strings"
	"sync"

	"evalnb/kernel/internal/controls"
	"evalnb/kernel/internal/output"
)

// Draw gives a panel's frame at a setting: all that its function shows and prints, and its error.
// A figure comes as SVG alone. The end of ctx interrupts it.
func (w *Worker) Draw(ctx context.Context, panel string, setting []int) output.Bundle {
	return w.draw(ctx, request{Op: opDraw, Panel: panel, Setting: setting})
}

// Forget frees a panel's function, and whatever only that refers to.
func (w *Worker) Forget(ctx context.Context, panel string) {
	w.query(ctx, request{Op: opForget, Panel: panel})
}

func (w *Worker) draw(ctx context.Context, r request) output.Bundle {
	if ctx.Err() != nil {
		return errorBundle("interrupted")
	}
	if err := w.revive(); err != nil {
		return errorBundle(err.Error())
	}
	var f frame
	ofCell := w.out.begin(f.add)
	result := w.exchange(ctx, r, Cell{})
	w.out.begin(ofCell)
	switch {
	case result == nil:
		w.lost, w.process = w.process.cause, nil
		f.add(output.Output{Bundle: errorBundle(obituary("died", w.lost))})
	case result.Error != nil:
		f.add(output.Output{Bundle: errorBundle(strings.Join(result.Error.Traceback, "\n"))})
	}
	return f.bundle()
}

func errorBundle(text string) output.Bundle {
	const style = "padding:0.6em 1em;white-space:pre-wrap;" +
		"border-left:3px solid #d5321e;background-color:rgba(213,50,30,0.1)"
	return output.Bundle{Data: map[string]string{
		"text/plain": text,
		"text/html":  `<pre style="` + style + `">` + output.EscapeHTML(text) + "</pre>",
	}}
}

// A frame gathers the outputs of one call of a panel's function.
type frame struct{ parts []output.Output }

func (f *frame) add(o output.Output) {
	last := len(f.parts) - 1
	updated := slices.IndexFunc(f.parts, func(part output.Output) bool { return o.ID != "" && part.ID == o.ID })
	switch {
	case o.Progress:
	case o.Kind == output.Clear:
		f.parts = nil
	case updated >= 0:
		f.parts[updated] = o
	case o.Kind == output.Stream && last >= 0 && f.parts[last].Kind == output.Stream:
		f.parts[last].Text += o.Text
	default:
		f.parts = append(f.parts, o)
	}
}

// bundle keeps the forms of a single output, and joins several as HTML.
func (f *frame) bundle() output.Bundle {
	var texts, pieces []string
	for _, part := range f.parts {
		if part.Kind == output.Stream {
			part.Bundle = output.Text(part.Text)
		}
		if len(f.parts) == 1 {
			return part.Bundle
		}
		texts = append(texts, strings.TrimSuffix(part.Bundle.Data["text/plain"], "\n"))
		pieces = append(pieces, "<div>"+part.Bundle.HTML()+"</div>")
	}
	return output.Bundle{Data: map[string]string{
		"text/plain": strings.Join(texts, "\n"),
		"text/html":  strings.Join(pieces, ""),
	}}
}

// newPanels notes the panels of a running cell, and leaves a display under each for its first frame.
type newPanels struct {
	emit func(output.Output)

	mu     sync.Mutex
	panels []controls.Panel
}

func (n *newPanels) watch(o output.Output) {
	n.emit(o)
	if o.Panel == nil {
		return
	}
	n.emit(output.Output{Kind: output.Display, Bundle: output.Text(""), ID: o.Panel.ID})
	n.mu.Lock()
	defer n.mu.Unlock()
	n.panels = append(n.panels, *o.Panel)
}

// drawFirstFrames gives each frame in all its forms, since a saved notebook keeps it.
func (w *Worker) drawFirstFrames(ctx context.Context, n *newPanels) {
	n.mu.Lock()
	panels := n.panels
	n.mu.Unlock()
	for _, panel := range panels {
		first := w.draw(ctx, request{Op: opDraw, Panel: panel.ID, Setting: panel.Start(), AllForms: true})
		n.emit(output.Output{Kind: output.Update, Bundle: first, ID: panel.ID})
	}
}
