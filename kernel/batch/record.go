package batch

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"evalnb/kernel/internal/cell"
	"evalnb/kernel/internal/controls"
	"evalnb/kernel/internal/output"
)

// A result is one stored output: an error if failure is set.
type result struct {
	output.Output
	printed *strings.Builder // a stream's text
	failure *cell.Error
}

func newStream(name string) result {
	return result{Output: output.Output{Kind: output.Stream, Name: name}, printed: &strings.Builder{}}
}

func (r result) object(count int) object {
	switch {
	case r.failure != nil:
		return object{
			"output_type": "error", "ename": r.failure.Name, "evalue": r.failure.Message,
			"traceback": append([]string{}, r.failure.Traceback...),
		}
	case r.Kind == output.Stream:
		return object{"output_type": r.Kind, "name": r.Name, "text": splitLines(r.printed.String())}
	}
	data, metadata := r.Bundle.JSON()
	for mime, content := range r.Bundle.Data {
		if output.IsText(mime) && !output.IsJSON(mime) {
			data[mime] = splitLines(content)
		}
	}
	fields := object{"output_type": r.Kind, "data": data, "metadata": metadata}
	if r.Kind == output.Result {
		fields["execution_count"] = count
	}
	return fields
}

// A recorder stores outputs in their cells as a notebook's front end would.
type recorder struct {
	pngOnly bool
	echo    io.Writer // may be nil

	mu       sync.Mutex
	displays map[string]*notebookCell // where each display that can be updated is
	midLine  bool                     // what was echoed last did not end its line
}

func (r *recorder) record(c *notebookCell, o output.Output) {
	if o.Progress {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pngOnly && o.Bundle.Data["image/png"] != "" {
		delete(o.Bundle.Data, "image/svg+xml")
		delete(o.Bundle.Data, "application/pdf")
	}
	r.print(o)
	switch o.Kind {
	case output.Clear:
		c.outputs = nil
	case output.Update:
		if home := r.displays[o.ID]; home != nil {
			for i := range home.outputs {
				if home.outputs[i].ID == o.ID {
					home.outputs[i].Bundle = o.Bundle
				}
			}
		}
	case output.Stream:
		// How text was batched depends on timing, so it is joined again.
		if n := len(c.outputs); n == 0 || c.outputs[n-1].Name != o.Name {
			c.outputs = append(c.outputs, newStream(o.Name))
		}
		c.outputs[len(c.outputs)-1].printed.WriteString(o.Text)
	default:
		if c.outputs = append(c.outputs, result{Output: o}); o.ID != "" {
			r.displays[o.ID] = c
		}
	}
}

// panels lists the controls that a cell shows.
func (r *recorder) panels(c *notebookCell) (panels []controls.Panel) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, o := range c.outputs {
		if o.Panel != nil {
			panels = append(panels, *o.Panel)
		}
	}
	return panels
}

func (r *recorder) fail(c *notebookCell, failure *cell.Error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	c.outputs = append(c.outputs, result{failure: failure})
}

// printFailure echoes an error that doesn't stop the run. One that does is the caller's to show.
func (r *recorder) printFailure(failure *cell.Error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	text := strings.Join(failure.Traceback, "\n")
	if r.midLine {
		text = "\n" + text
	}
	r.print(output.Output{Bundle: output.Text(text)})
}

func (r *recorder) print(o output.Output) {
	if r.echo == nil {
		return
	}
	if text := o.Bundle.Data["text/plain"]; text != "" {
		o.Text = strings.TrimSuffix(text, "\n") + "\n"
	}
	if o.Text != "" {
		r.midLine = !strings.HasSuffix(o.Text, "\n")
	}
	fmt.Fprint(r.echo, o.Text)
}
