package agreement

import "evalnb/evallib/internal/task"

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
