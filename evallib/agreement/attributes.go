package agreement

import (
	"fmt"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/groups"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// An attribute has a value for each item, which is "" where it is unknown.
type attribute struct {
	name   string
	values []string
}

func pickAttributes(all []attribute, items []int) (picked []attribute) {
	for _, a := range all {
		picked = append(picked, attribute{a.name, task.Pick(a.values, items)})
	}
	return picked
}

// Attributes names what is known of the items: the file's spare columns, and what [Ratings.Annotate] added.
func (r *Ratings) Attributes() (all []string) {
	for _, a := range r.attributes {
		all = append(all, a.name)
	}
	return all
}

// Annotate gives the ratings with an attribute for each column of a table that has a row per item:
//
//	ratings = ratings.Annotate(evallib.LoadTable("items.csv"))
//
// The items' ids are in the column item or id, or else in the first. A column replaces an attribute of its name.
func (r *Ratings) Annotate(table *evallib.Table) (*Ratings, error) {
	if r == nil {
		return nil, errNoRatings
	}
	columns, values, said, err := task.Join(table, "item", r.items)
	if err != nil {
		return nil, err
	}
	annotated := *r
	annotated.said = slices.Concat(r.said, said)
	annotated.attributes = keep(r.attributes, func(a attribute) bool { return !slices.Contains(columns, a.name) })
	for i, name := range columns {
		annotated.attributes = append(annotated.attributes, attribute{name, values[i]})
	}
	return &annotated, nil
}

// Where keeps the items whose attribute has one of these values, and the coders who rated them.
// For numbers, a value may be a range such as "3 to 10" or a comparison such as ">= 20".
//
//	agreement.Fleiss(ratings.Where("genre", "news"))
func (r *Ratings) Where(attribute string, values ...string) *Ratings {
	a := r.attributes[groups.Attribute(attribute, r.Attributes())]
	if len(values) == 0 {
		panic(fmt.Errorf("name the values of %s to keep", a.name))
	}
	items, err := groups.Matching(a.values, values)
	if err != nil {
		panic(fmt.Errorf("no item has that %s: %w", a.name, err))
	}
	isKept, tookPart := make([]bool, len(r.items)), make([]bool, len(r.coders))
	for _, item := range items {
		isKept[item] = true
		for _, x := range r.of(item) {
			tookPart[x.coder] = true
		}
	}
	coders := keep(r.allCoders(), func(coder int32) bool { return tookPart[coder] })
	kept := r.cut(coders, func(item int, _ rating) bool { return isKept[item] })
	kept.said = append(kept.said, diag.Notef(diag.Slice, "A slice: %d of %s, those whose %s is %s.",
		len(items), names.Count(len(r.items), "item"), a.name, names.List(values, 10)))
	return kept
}
