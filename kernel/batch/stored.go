package batch

import (
	"encoding/json"

	"evalnb/kernel/internal/cell"
	"evalnb/kernel/internal/output"
)

// keepsOutputs is true of a cell that is left as it was stored, as nbclient leaves it.
func (c *notebookCell) keepsOutputs() bool { return c.kind == "code" && c.hasTag("skip-execution") }

// shownOutputs gives what a page shows under the cell.
func (c *notebookCell) shownOutputs() []result {
	if !c.keepsOutputs() {
		return c.outputs
	}
	var results []result
	stored, _ := c.fields["outputs"].([]any)
	for _, entry := range stored {
		if fields, ok := entry.(object); ok {
			results = append(results, storedResult(fields))
		}
	}
	return results
}

// storedResult reads an output that any Jupyter tool may have written.
func storedResult(fields object) result {
	switch fields["output_type"] {
	case "error":
		return result{failure: storedFailure(fields)}
	case string(output.Stream):
		r := newStream(output.Stdout)
		if fields["name"] == output.Stderr {
			r.Name = output.Stderr
		}
		text, _ := joinLines(fields["text"])
		r.printed.WriteString(text)
		return r
	}
	return result{Output: output.Output{Kind: output.Display, Bundle: storedBundle(fields)}}
}

func storedFailure(fields object) *cell.Error {
	failure := &cell.Error{}
	failure.Name, _ = fields["ename"].(string)
	failure.Message, _ = fields["evalue"].(string)
	lines, _ := fields["traceback"].([]any)
	for _, line := range lines {
		text, _ := line.(string)
		failure.Traceback = append(failure.Traceback, asOnTerminal(text))
	}
	if len(failure.Traceback) == 0 {
		failure.Traceback = []string{failure.Name + ": " + failure.Message}
	}
	return failure
}

func storedBundle(fields object) output.Bundle {
	bundle := output.Bundle{Data: map[string]string{}}
	for mime, content := range child(fields, "data") {
		bundle.Data[mime], _ = joinLines(content)
	}
	width, _ := child(child(fields, "metadata"), "image/png")["width"].(json.Number)
	if pixels, err := width.Float64(); err == nil {
		bundle.Sizes = map[string]output.Size{"image/png": {Width: int(pixels)}}
	}
	return bundle
}
