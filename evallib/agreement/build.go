package agreement

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A vocabulary numbers names in the order in which they first occur.
type vocabulary struct {
	names    []string
	position map[string]int32
}

func (v *vocabulary) index(name string) int32 {
	i, known := v.position[name]
	if !known {
		if v.position == nil {
			v.position = map[string]int32{}
		}
		name, i = strings.Clone(name), int32(len(v.names)) // not to keep a whole file alive
		v.position[name], v.names = i, append(v.names, name)
	}
	return i
}

// A builder collects ratings in any order.
type builder struct {
	items, coders, labels vocabulary
	entries               []entry
	lists                 map[int][]string // the members of the labels that are lists
	attributes            []attribute

	origin
	stated        []string       // the marks for no rating; nil for the usual ones
	file          *textfile.File // nil unless all ratings are from one
	cureOfRepeats string
}

type entry struct {
	rating
	item, line int32
}

func newBuilder(file *textfile.File, missing []string) *builder {
	b := &builder{file: file, stated: slices.Clone(missing), lists: map[int][]string{}}
	for i, label := range missing {
		b.stated[i] = canonical(textfile.Composed(strings.TrimSpace(label)))
	}
	if b.missing = slices.Clone(missing); file != nil {
		b.path, b.call = file.Name, file.Call
	}
	return b
}

func (b *builder) isMissing(label string) bool {
	if b.stated == nil {
		return textfile.IsMissing(label)
	}
	if _, isKept := b.labels.position[label]; isKept {
		return false
	}
	// pandas writes -99 as -99.0 in a column with gaps, and a spreadsheet may write -99,0.
	withPoint := strings.Replace(label, ",", ".", 1)
	return label == "" || slices.Contains(b.stated, canonical(label)) || slices.Contains(b.stated, canonical(withPoint))
}

func (b *builder) add(item, coder int32, label string, line int) {
	if !b.isMissing(label) {
		b.entries = append(b.entries, entry{rating{coder, b.labels.index(label)}, item, int32(line)})
	} else if label != "" && b.stated == nil && !slices.Contains(b.missing, label) {
		b.missing = append(b.missing, strings.Clone(label))
	}
}

func (b *builder) errorf(line int32, format string, args ...any) error {
	if b.file == nil {
		return fmt.Errorf(format, args...)
	}
	return b.file.Errorf(int(line), format, args...)
}

func (b *builder) finish() (*Ratings, error) {
	if len(b.entries) == 0 {
		return nil, b.errorf(0, "there are no ratings: every label is missing")
	}
	if err := b.joinLists(); err != nil {
		return nil, err
	}
	byItem := groupBy(b.entries, func(e entry) int32 { return e.item })
	if b.anonymous {
		b.numberCoders(byItem)
	}
	origin := b.origin
	r := &Ratings{origin: &origin, coders: b.coders.names, starts: []int{0}, ratings: make([]rating, 0, len(b.entries))}
	rated := make([]int, 0, len(byItem))
	lastSeen := slices.Repeat([]entry{{item: -1}}, len(r.coders))
	for item, entries := range byItem {
		for _, e := range entries {
			if first := lastSeen[e.coder]; first.item == e.item {
				return nil, b.errorf(e.line, "coder %s rates item %s twice (first on line %d); remove one%s",
					r.coders[e.coder], b.items.names[item], first.line, b.cureOfRepeats)
			}
			lastSeen[e.coder], r.ratings = e, append(r.ratings, e.rating)
		}
		if len(entries) > 0 {
			rated, r.starts = append(rated, item), append(r.starts, len(r.ratings))
		}
	}
	r.items, r.attributes = task.Pick(b.items.names, rated), pickAttributes(b.attributes, rated)
	merged := b.respell(r)
	r.relabel(slices.Compact(slices.Sorted(slices.Values(r.labels))), false)
	r.said, r.doubts = append(r.warnings(diag.LookAlike, merged...), r.nameDoubts()...), r.labelDoubts()
	return r, nil
}

// numberCoders gives each item's first rating to coder 1, its second to coder 2, and so on.
func (b *builder) numberCoders(byItem [][]entry) {
	most := 0
	for _, entries := range byItem {
		most = max(most, len(entries))
		for i := range entries {
			entries[i].coder = int32(i)
		}
	}
	b.coders.names = numbered(most)
}

// groupBy groups values by a number from 0 up, with a counting sort, which keeps their order.
func groupBy[T any](values []T, group func(T) int32) [][]T {
	var sizes []int
	for _, v := range values {
		for int(group(v)) >= len(sizes) {
			sizes = append(sizes, 0)
		}
		sizes[group(v)]++
	}
	groups, store := make([][]T, len(sizes)), make([]T, len(values))
	for g, size := range sizes {
		groups[g], store = store[:0:size], store[size:]
	}
	for _, v := range values {
		groups[group(v)] = append(groups[group(v)], v)
	}
	return groups
}

// respell gives r the labels with each number in one spelling. It warns where that
// merges labels that may be different codes, such as 1.1 and 1.10.
func (b *builder) respell(r *Ratings) (warnings []string) {
	var style textfile.NumberStyle
	for _, label := range b.labels.names {
		style.Observe(label)
	}
	var merged []string
	first := map[string]string{}
	for _, label := range b.labels.names {
		spelling := label
		if b.call.Loader != nil && strings.Count(label, ",") == 1 {
			if _, err := style.Parse(label); err == nil {
				spelling = strings.Replace(label, ",", ".", 1)
			}
		}
		plain := strings.TrimSuffix(strings.TrimSuffix(spelling, ".00"), ".0")
		spelling = canonical(spelling)
		if other, seen := first[spelling]; !seen {
			first[spelling] = plain
		} else if other != plain {
			merged = append(merged, other+" and "+label)
		}
		r.labels = append(r.labels, spelling)
	}
	if merged != nil {
		warnings = append(warnings, "these labels are the same number, and count as one: "+names.List(merged, 5))
	}
	return warnings
}

// number reads a label as one, unless it has too many digits to be told from its neighbours.
func number(label string) (float64, bool) {
	v, ok := textfile.ParseNumber(label)
	return v, ok && math.Abs(v) < 1e15
}

// canonical makes 1, 1.0 and 01 one label.
func canonical(label string) string {
	v, ok := number(label)
	switch {
	case !ok:
		return label
	case v == 0:
		return "0"
	case math.Abs(v) < 1e-9:
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// relabel puts r's own ratings on distinct labels, among which are all that are in use.
func (r *Ratings) relabel(labels []string, isScale bool) {
	type numbered struct {
		label string
		value float64
	}
	all, allNumbers := make([]numbered, len(labels)), true
	for i, label := range labels {
		value, ok := number(label)
		all[i], allNumbers = numbered{label, value}, allNumbers && ok
	}
	if allNumbers {
		slices.SortFunc(all, func(a, b numbered) int { return cmp.Compare(a.value, b.value) })
	}
	old := r.labels
	r.labels, r.numbers, r.hasScale = make([]string, len(all)), nil, isScale
	for i, n := range all {
		if r.labels[i] = n.label; allNumbers {
			r.numbers = append(r.numbers, n.value)
		} else if isScale {
			r.numbers = append(r.numbers, float64(i+1))
		}
	}
	position, renumbered := positions(r.labels), make([]int32, len(old))
	for l, label := range old {
		renumbered[l] = position[label]
	}
	for i, x := range r.ratings {
		r.ratings[i].label = renumbered[x.label]
	}
	for item := range r.items {
		slices.SortFunc(r.of(item), func(a, b rating) int { return cmp.Or(cmp.Compare(a.label, b.label), cmp.Compare(a.coder, b.coder)) })
	}
}
