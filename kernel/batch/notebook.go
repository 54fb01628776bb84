package batch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
)

// An object is decoded JSON. A notebook stays in this form, so that whatever
// other tools have put in it is written back.
type object = map[string]any

type notebook struct {
	fields object
	cells  []*notebookCell
}

type notebookCell struct {
	fields  object
	kind    string
	source  string
	count   int // 0 until it runs
	outputs []result

	explorers map[string]*explorer // for a web page, by the ID of their panels
}

func readNotebook(path string) (*notebook, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	var raw json.RawMessage
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(content, &raw)); ok {
		line := 1 + bytes.Count(content[:max(syntax.Offset-1, 0)], []byte("\n"))
		return nil, fmt.Errorf("%s:%d: not a notebook: %w", path, line, syntax)
	}
	n, err := parseNotebook(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return n, nil
}

func parseNotebook(content []byte) (*notebook, error) {
	n := &notebook{}
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	if decoder.Decode(&n.fields) != nil || n.fields["nbformat"] == nil {
		return nil, errors.New(`not a notebook: it has no "nbformat"`)
	}
	if format := n.fields["nbformat"]; format != json.Number("4") {
		return nil, fmt.Errorf("the notebook has format %v, not 4; open and save it in Jupyter to convert it", format)
	}
	if language, _ := child(child(n.fields, "metadata"), "kernelspec")["language"].(string); language != "" && !strings.EqualFold(language, "go") {
		return nil, fmt.Errorf("the notebook is in %s, not Go", language)
	}
	cells, ok := n.fields["cells"].([]any)
	if !ok {
		return nil, errors.New(`the notebook has no list of "cells"`)
	}
	for i, entry := range cells {
		fields, _ := entry.(object)
		kind, _ := fields["cell_type"].(string)
		source, ok := joinLines(fields["source"])
		if kind == "" || !ok {
			return nil, fmt.Errorf(`cell %d needs a "cell_type" and text as its "source"`, i+1)
		}
		n.cells = append(n.cells, &notebookCell{fields: fields, kind: kind, source: source})
	}
	return n, nil
}

// child returns the object under a key, or an empty one that is not part of parent.
func child(parent object, key string) object {
	if found, ok := parent[key].(object); ok {
		return found
	}
	return object{}
}

// joinLines reads text that is one string or a list of them.
func joinLines(value any) (string, bool) {
	lines, ok := value.([]any)
	if !ok {
		text, ok := value.(string)
		return text, ok
	}
	var text strings.Builder
	for _, line := range lines {
		part, ok := line.(string)
		if !ok {
			return "", false
		}
		text.WriteString(part)
	}
	return text.String(), true
}

func splitLines(text string) []string { return slices.AppendSeq([]string{}, strings.Lines(text)) }

func (c *notebookCell) hasTag(tag string) bool {
	tags, _ := child(c.fields, "metadata")["tags"].([]any)
	return slices.ContainsFunc(tags, func(t any) bool { return t == tag })
}

// writeJSON lays the file out as Jupyter does, so that saving it there changes few lines.
func (n *notebook) writeJSON(w io.Writer) error {
	fields := maps.Clone(n.fields)
	metadata := child(fields, "metadata")
	if metadata["kernelspec"] == nil {
		metadata["kernelspec"] = object{"name": "evalnb", "display_name": "Go (evalnb)", "language": "go"}
	}
	if metadata["language_info"] == nil {
		metadata["language_info"] = object{
			"name": "go", "version": strings.TrimPrefix(runtime.Version(), "go"), "mimetype": "text/x-go",
			"file_extension": ".go", "pygments_lexer": "go", "codemirror_mode": "go",
		}
	}
	// Cells have had ids since format 4.5, and every cell gets one.
	const minorWithIDs = 5
	number, _ := fields["nbformat_minor"].(json.Number)
	minor, _ := number.Int64()
	fields["nbformat_minor"], fields["metadata"], fields["cells"] = max(minor, minorWithIDs), metadata, n.cellObjects()

	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(fields)
}

func (n *notebook) cellObjects() []object {
	owners := map[string]*notebookCell{}
	for _, c := range slices.Backward(n.cells) {
		if id, _ := c.fields["id"].(string); id != "" {
			owners[id] = c
		}
	}
	objects := []object{}
	for i, c := range n.cells {
		fields := c.object()
		if id, _ := fields["id"].(string); owners[id] != c {
			for id = fmt.Sprint("cell-", i+1); owners[id] != nil; {
				id += "x"
			}
			fields["id"], owners[id] = id, c
		}
		objects = append(objects, fields)
	}
	return objects
}

func (c *notebookCell) object() object {
	fields := maps.Clone(c.fields)
	fields["cell_type"], fields["source"], fields["metadata"] = c.kind, splitLines(c.source), child(fields, "metadata")
	if c.kind != "code" {
		return fields
	}
	if c.keepsOutputs() {
		// The format requires both keys, which a file written by hand may lack.
		stored, _ := fields["outputs"].([]any)
		fields["outputs"], fields["execution_count"] = append([]any{}, stored...), c.fields["execution_count"]
		return fields
	}
	outputs := []object{}
	for _, r := range c.outputs {
		outputs = append(outputs, r.object(c.count))
	}
	if fields["outputs"], fields["execution_count"] = outputs, nil; c.count > 0 {
		fields["execution_count"] = c.count
	}
	return fields
}
