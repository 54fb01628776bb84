package kernel

import (
	"context"
	"unicode/utf8"

	"evalnb/kernel/internal/worker"
)

// A codeRequest is about code that is being typed. Jupyter's cursor counts code points.
type codeRequest struct {
	Code   string `json:"code"`
	Cursor *int   `json:"cursor_pos"`
}

func (c codeRequest) byteOffset() int {
	if c.Cursor == nil {
		return len(c.Code)
	}
	seen := 0
	for offset := range c.Code {
		if seen >= *c.Cursor {
			return offset
		}
		seen++
	}
	return len(c.Code)
}

func (c codeRequest) codePoints(offset int) int {
	return utf8.RuneCountInString(c.Code[:min(max(offset, 0), len(c.Code))])
}

func (k *kernel) complete(ctx context.Context, _ request, content codeRequest) object {
	completion := k.worker.Complete(ctx, content.Code, content.byteOffset())
	start, end := content.codePoints(completion.Start), content.codePoints(completion.End)
	matches, details := []string{}, []object{}
	for _, m := range completion.Matches {
		matches = append(matches, m.Text)
		details = append(details, object{"start": start, "end": end, "text": m.Text, "type": m.Kind, "signature": m.Signature})
	}
	return object{
		"matches": matches, "cursor_start": start, "cursor_end": end,
		"metadata": object{"_jupyter_types_experimental": details},
	}
}

func (k *kernel) inspect(ctx context.Context, _ request, content codeRequest) object {
	text, found := k.worker.Inspect(ctx, content.Code, content.byteOffset())
	data := object{}
	if found {
		data["text/plain"] = text
	}
	return object{"found": found, "data": data, "metadata": object{}}
}

func (k *kernel) isComplete(ctx context.Context, _ request, content codeRequest) object {
	if _, ok := worker.HelpQuery(content.Code); ok {
		return object{"status": "complete"}
	}
	status, indent := k.worker.IsComplete(ctx, content.Code)
	if status == "incomplete" {
		return object{"status": status, "indent": indent}
	}
	return object{"status": status}
}
