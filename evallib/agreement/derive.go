package agreement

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

// Select keeps only these coders, in this order.
//
//	agreement.Cohen(ratings.Select("ann", "bob"))
func (r *Ratings) Select(coders ...string) *Ratings {
	if coder, found := names.Duplicate(coders); found {
		panic(fmt.Errorf("the coder %q is selected twice", coder))
	}
	if r.anonymous {
		panic(errors.New("these coders are unknown, so none can be selected"))
	}
	known, chosen := positions(r.coders), make([]int32, len(coders))
	for i, coder := range coders {
		c, ok := known[textfile.Composed(coder)]
		if !ok {
			panic(names.Unknown("coder", coder, r.coders))
		}
		chosen[i] = c
	}
	kept := r.cut(chosen, everyRating)
	if len(coders) < len(r.coders) {
		kept.said = slices.DeleteFunc(kept.said, func(d diag.Diagnostic) bool { return d.Kind == diag.Selection })
		kept.said = append(kept.said, diag.Notef(diag.Selection,
			"Only these coders count: %s.", names.List(kept.coders, 12)))
	}
	return kept
}

// Complete keeps only the items that every coder rated, and warns of the loss.
func (r *Ratings) Complete() *Ratings {
	kept := r.cut(r.allCoders(), func(item int, _ rating) bool { return len(r.of(item)) == len(r.coders) })
	if lost := len(r.items) - len(kept.items); lost > 0 {
		kept.said = append(kept.said, diag.Warnf(diag.MissingItems, "%d of %s lack a rating and are left out",
			lost, names.Count(len(r.items), "item")))
	}
	return kept
}

func everyRating(int, rating) bool { return true }

func (r *Ratings) allCoders() []int32 {
	all := make([]int32, len(r.coders))
	for c := range all {
		all[c] = int32(c)
	}
	return all
}

// cut keeps the ratings by these coders that pass a test, and the items and labels that are then in use.
func (r *Ratings) cut(coders []int32, passes func(item int, x rating) bool) *Ratings {
	kept := &Ratings{origin: r.origin, labels: r.labels, numbers: r.numbers, hasScale: r.hasScale, starts: []int{0}}
	position := slices.Repeat([]int32{-1}, len(r.coders))
	for i, c := range coders {
		position[c], kept.coders = int32(i), append(kept.coders, r.coders[c])
	}
	var items []int
	isUsed := make([]bool, len(r.labels))
	for item, id := range r.items {
		before := len(kept.ratings)
		for _, x := range r.of(item) {
			if position[x.coder] >= 0 && passes(item, x) {
				kept.ratings, isUsed[x.label] = append(kept.ratings, rating{position[x.coder], x.label}), true
			}
		}
		if len(kept.ratings) > before {
			items, kept.items = append(items, item), append(kept.items, id)
			kept.starts = append(kept.starts, len(kept.ratings))
		}
	}
	if !r.hasScale {
		var labels []string
		for l, label := range r.labels {
			if isUsed[l] {
				labels = append(labels, label)
			}
		}
		kept.relabel(slices.Sorted(slices.Values(labels)), false)
	}
	kept.attributes, kept.said = pickAttributes(r.attributes, items), diag.About(r.said, kept.coders...)
	if r.doubts != nil {
		kept.doubts = kept.labelDoubts()
	}
	return kept
}

// Recode gives labels new names, which merges those that get the same one. "" makes a label a missing rating,
// and labels that aren't listed stay. In sets it renames the members. A scale keeps its order.
//
//	ratings.Recode(map[string]string{"0": "no", "1": "no", "2": "yes", "3": "yes"})
func (r *Ratings) Recode(labels map[string]string) (*Ratings, error) {
	if r == nil {
		return nil, errNoRatings
	}
	renamed, changes, err := r.renamed(labels)
	if err != nil {
		return nil, err
	}
	recoded := r.cut(r.allCoders(), func(_ int, x rating) bool { return renamed[r.labels[x.label]] != "" })
	if len(recoded.ratings) == 0 {
		return nil, errors.New("no rating is left: every label was recoded as missing")
	}
	var distinct vocabulary
	spellings := make([]string, len(recoded.labels))
	for l, label := range recoded.labels {
		if spellings[l] = renamed[label]; spellings[l] != "" {
			distinct.index(spellings[l])
		}
	}
	if !r.hasScale {
		slices.Sort(distinct.names)
	}
	recoded.labels = spellings
	recoded.relabel(distinct.names, r.hasScale)
	recoded.doubts = recoded.labelDoubts()
	recoded.said = append(recoded.said, diag.Notef(diag.Method, "Recoded %s.", names.List(changes, 10)))
	return recoded, nil
}

// renamed gives what becomes of each of the ratings' labels, and the changes in words.
func (r *Ratings) renamed(labels map[string]string) (renamed map[string]string, changes []string, err error) {
	hasSets, known := r.hasSets(), r.Labels()
	if hasSets {
		known = append(known, r.singleLabels()...)
	}
	spelt := func(label string) string { return canonical(textfile.Composed(strings.TrimSpace(label))) }
	isKnown, stated := positions(known), map[string]string{}
	for _, old := range slices.Sorted(maps.Keys(labels)) {
		if _, ok := isKnown[spelt(old)]; !ok {
			return nil, nil, names.Unknown("label", old, known)
		}
		if _, isRepeat := stated[spelt(old)]; isRepeat {
			return nil, nil, fmt.Errorf("the label %q is recoded twice", spelt(old))
		}
		stated[spelt(old)] = spelt(labels[old])
		changes = append(changes, fmt.Sprintf("%s as %s", old, cmp.Or(labels[old], "missing")))
	}
	if changes == nil {
		return nil, nil, errors.New("name at least one label to recode")
	}
	rename := func(label string) string {
		if name, ok := stated[label]; ok {
			return name
		}
		return label
	}
	renamed = map[string]string{}
	for _, label := range r.labels {
		set := members(label)
		if _, isStated := stated[label]; !hasSets || isStated && len(set) != 1 {
			renamed[label] = rename(label)
			continue
		}
		for i, member := range set {
			set[i] = rename(member)
		}
		if renamed[label], err = setOf(set); err != nil {
			return nil, nil, err
		}
	}
	return renamed, changes, nil
}
