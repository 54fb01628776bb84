package coref

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

func (c *corpus) readTyped(origin string, documents []string) error {
	if c.origin = origin; len(documents) == 0 {
		return fmt.Errorf(`%s: there is no document; give one such as "A-B-C D-E"`, origin)
	}
	for i, text := range documents {
		d := &document{id: strconv.Itoa(i + 1)}
		read, kind := d.readLinks, "mention"
		if strings.ContainsAny(text, "[]") {
			read, kind = d.readMarkedText, "entity"
		}
		labels, err := read(textfile.Composed(text))
		if err != nil {
			return fmt.Errorf("%s, document %d: %w", origin, i+1, err)
		}
		for _, warning := range names.LookAlikes(kind, labels) {
			c.source = c.source.With(diag.Warnf(diag.LookAlike, "in document %d, %s", i+1, warning).At(origin, 0))
		}
		c.documents = append(c.documents, d)
	}
	return nil
}

func (d *document) readMarkedText(text string) (labels []string, err error) {
	spans, err := d.text.WriteBrackets(text, true)
	positions := map[string]int{}
	for _, s := range spans {
		if _, ok := positions[s.Label]; !ok {
			positions[s.Label], d.chains = len(d.chains), append(d.chains, nil)
		}
		d.chains[positions[s.Label]] = append(d.chains[positions[s.Label]], mention{s.Start, s.End})
	}
	return slices.Collect(maps.Keys(positions)), err
}

// readLinks joins the names that are linked, directly or not, into chains.
func (d *document) readLinks(text string) (labels []string, err error) {
	d.named = true
	positions := map[string]int{}
	var leaders []int
	leader := func(i int) int {
		for leaders[i] != i {
			leaders[i] = leaders[leaders[i]]
			i = leaders[i]
		}
		return i
	}
	for linked := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;<>", r) }) {
		linkedNames := strings.Split(linked, "-")
		if slices.Contains(linkedNames, "") {
			return nil, fmt.Errorf("%s lacks a name; write a link as A-B, without spaces", textfile.Excerpt(linked))
		}
		for _, name := range linkedNames {
			if _, ok := positions[name]; !ok {
				positions[name], leaders = len(leaders), append(leaders, len(leaders))
				d.text.Add([]byte(name))
			}
			a, b := leader(positions[linkedNames[0]]), leader(positions[name])
			leaders[max(a, b)] = min(a, b)
		}
	}
	chains := make([]chain, len(leaders))
	for i := range leaders {
		chains[leader(i)] = append(chains[leader(i)], mention{i, i + 1})
	}
	d.chains = slices.DeleteFunc(chains, func(c chain) bool { return c == nil })
	return slices.Collect(maps.Keys(positions)), nil
}
