package tree

import (
	"errors"
	"strings"

	"evalnb/evallib/internal/task"
)

// splitAtTrees cuts text into at most n parts, before lines that begin with a bracket.
func splitAtTrees(text string, open byte, n int) (parts []string) {
	for ; n > 1; n-- {
		from := len(text) / n
		at := strings.Index(text[from:], string([]byte{'\n', open}))
		if at < 0 {
			break
		}
		parts, text = append(parts, text[:from+at+1]), text[from+at+1:]
	}
	return append(parts, text)
}

// parseInParts parses on several cores. It fails if the text has a fault or was cut inside a tree; parsing it whole tells which.
func (b *Bank) parseInParts(notation Notation, open byte, n int) bool {
	texts := splitAtTrees(b.text, open, n)
	parts, lines := make([]Bank, len(texts)), make([]int, len(texts))
	if len(parts) == 1 || task.Parallel("reading trees", len(parts), func(i int) (err error) {
		parts[i].text = texts[i]
		lines[i], err = parts[i].parseWhole(notation, open, func(int, string, ...any) error { return errors.ErrUnsupported })
		return err
	}) != nil {
		return false
	}
	trees := 0
	for _, part := range parts {
		trees += len(part.Trees)
	}
	b.Notation, b.Labels, b.Trees, b.blanks, b.indented = notation, nil, make([]Tree, 0, trees), nil, false
	labels, above := map[string]Label{}, 0
	for i, part := range parts {
		b.join(&part, labels, above)
		above += lines[i]
	}
	return true
}

// join appends a part's trees, with their labels and lines renumbered.
func (b *Bank) join(part *Bank, labels map[string]Label, linesAbove int) {
	renumbered, same := make([]Label, len(part.Labels)), true
	for i, name := range part.Labels {
		renumbered[i] = b.intern(name, labels)
		same = same && renumbered[i] == Label(i)
	}
	for _, t := range part.Trees {
		for i := 0; !same && i < len(t.Phrases); i++ {
			t.Phrases[i].Label = renumbered[t.Phrases[i].Label]
		}
		for i := 0; !same && i < len(t.Words); i++ {
			t.Words[i].Tag = renumbered[t.Words[i].Tag]
		}
		t.Line += linesAbove
		b.Trees = append(b.Trees, t)
	}
	for _, line := range part.blanks {
		b.blanks = append(b.blanks, line+linesAbove)
	}
	b.indented = b.indented || part.indented
}

func (b *Bank) intern(name string, labels map[string]Label) Label {
	label, known := labels[name]
	if !known {
		label = Label(len(b.Labels))
		labels[name], b.Labels = label, append(b.Labels, name)
	}
	return label
}
