package agreement

import (
	"fmt"
	"slices"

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
		panic(r.checkCoders("Select"))
	}
	known, chosen := positions(r.coders), make([]int32, len(coders))
	for i, coder := range coders {
		c, ok := known[textfile.Composed(coder)]
		if !ok {
			panic(names.Unknown("coder", coder, r.coders))
		}
		chosen[i] = c
	}
	kept := r.cut(chosen, func(int, rating) bool { return true })
	if len(coders) < len(r.coders) {
		kept.said = slices.DeleteFunc(kept.said, func(d diag.Diagnostic) bool { return d.Kind == diag.Selection })
		kept.said = append(kept.said, diag.Notef(diag.Selection, "Only these coders count: %s.", names.List(kept.coders, 12)))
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
			items, kept.items, kept.starts = append(items, item), append(kept.items, id), append(kept.starts, len(kept.ratings))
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
