package extraction

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

type builder struct {
	isGold bool
	corpus
	fills  map[string]map[string][]fill // by message and template
	blanks int                          // values such as NA

	tightBars string // the first of the gold's values that may have been meant as alternatives
}

func (b *builder) addAll(origin string, fills []Fill) error {
	for i, f := range fills {
		if err := b.add(Fill{clean(f.Message), clean(f.Template), clean(f.Slot), clean(f.Value)}); err != nil {
			return fmt.Errorf("%s, fill %d: %w", origin, i+1, err)
		}
	}
	return nil
}

func (b *builder) gold() (*Gold, error) {
	c := b.finish()
	if len(c.slots) == 0 {
		return nil, fmt.Errorf("%s: %w", cmp.Or(c.source.Path, "NewGold"), errNoGold)
	}
	return &Gold{c}, nil
}

func (b *builder) warn(kind string, messages []string, format string, args ...any) {
	b.caveats = append(b.caveats, diag.Warnf(kind, format, args...).On(messages))
}

func isEmpty(field string) bool { return field == "" || field == "-" }

func (b *builder) add(f Fill) error {
	if f.Message == "" {
		return errors.New("the message's id is empty; every row needs one")
	}
	if b.fills == nil {
		b.fills = map[string]map[string][]fill{}
	}
	if b.fills[f.Message] == nil {
		b.fills[f.Message], b.ids = map[string][]fill{}, append(b.ids, f.Message)
	}
	switch {
	case isEmpty(f.Value):
		return nil
	case textfile.IsMissing(f.Value):
		if !isEmpty(f.Slot) && !textfile.IsMissing(f.Slot) {
			b.blanks++
		}
		return nil
	case isEmpty(f.Slot):
		return fmt.Errorf("the value %s has no slot", textfile.Excerpt(f.Value))
	}
	alternatives := []string{f.Value}
	if strings.Contains(f.Value, "|") {
		split := strings.Split(strings.Join(strings.Fields(f.Value), " "), " | ")
		if b.hasBars = b.hasBars || len(split) > 1; b.isGold {
			alternatives = split
		}
	}
	next := fill{slot: f.Slot, value: f.Value}
	for _, text := range alternatives {
		if b.isGold && strings.Contains(text, "|") {
			b.tightBars = cmp.Or(b.tightBars, f.Value)
		}
		if strings.TrimSpace(text) != "" {
			next.forms = append(next.forms, formOf(text))
		}
	}
	b.fills[f.Message][f.Template] = append(b.fills[f.Message][f.Template], next)
	return nil
}

func formOf(text string) form {
	fields := strings.Fields(strings.ToLower(text))
	folded := strings.Join(fields, " ")
	for i, field := range fields {
		fields[i] = cmp.Or(strings.Trim(field, `.,;:!?()[]"'“”‘’«»`), field)
	}
	return form{strings.TrimSpace(text), folded, " " + strings.Join(fields, " ") + " "}
}

func compareFills(a, b fill) int {
	return cmp.Or(cmp.Compare(a.slot, b.slot), cmp.Compare(a.value, b.value))
}

// finish sorts by content, so that neither the order of rows nor the names of templates can settle a tie.
func (b *builder) finish() corpus {
	slots := map[string]int{}
	var repeats, partlyNamed, alike []string
	for _, id := range b.ids {
		var message []template
		for name, fills := range b.fills[id] {
			slices.SortFunc(fills, compareFills)
			t := template{name, fills, map[string]int{}}
			for i, f := range fills {
				if i > 0 && compareFills(f, fills[i-1]) == 0 {
					repeats = append(repeats, id)
				}
				t.sizes[f.slot]++
			}
			maps.Copy(slots, t.sizes)
			message = append(message, t)
		}
		if len(message) > 1 && b.fills[id][""] != nil {
			partlyNamed = append(partlyNamed, id)
		}
		if len(message) > 1 && alike == nil {
			alike = names.LookAlikes("template name", slices.Collect(maps.Keys(b.fills[id])))
			for _, warning := range alike {
				b.warn(diag.LookAlike, []string{id}, "may have split a template of message %s: %s", id, warning)
			}
		}
		slices.SortFunc(message, func(s, t template) int {
			return cmp.Or(slices.CompareFunc(s.fills, t.fills, compareFills), cmp.Compare(s.name, t.name))
		})
		b.messages = append(b.messages, message)
	}
	if repeats = slices.Compact(repeats); repeats != nil {
		b.warn(diag.OddContent, repeats, "repeats a fill within a template (in %s), and each copy counts", names.List(repeats, 3))
	}
	if partlyNamed != nil {
		b.warn(diag.OddContent, partlyNamed, "names the template of only some fills (in %s); the others count as one more template", names.List(partlyNamed, 3))
	}
	if b.blanks > 0 {
		b.warn(diag.OddContent, nil, "has %s such as NA, read as no fill", names.Count(b.blanks, "value"))
	}
	if b.tightBars != "" {
		b.warn(diag.OddContent, nil, "has | without a space on each side, as in %s, which is read as plain text and not as alternatives", textfile.Excerpt(b.tightBars))
	}
	b.slots = slices.Sorted(maps.Keys(slots))
	return b.corpus
}
