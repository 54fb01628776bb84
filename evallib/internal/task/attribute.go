package task

import (
	"strconv"

	"evalnb/evallib/internal/private"
)

// An Attribute describes each item, for slicing. Its function is called only when a user asks for it.
type Attribute = private.Attribute

// Column makes an attribute from a value for each item.
func Column(name string, values []string) Attribute {
	return Attribute{Name: name, Value: func(item int) string { return values[item] }}
}

// Number makes an attribute such as an item's length.
func Number(name string, of func(item int) int) Attribute {
	return Attribute{Name: name, Value: func(item int) string { return strconv.Itoa(of(item)) }}
}

// firstOfEachName lets a user's column hide the task's attribute of that name.
func firstOfEachName(attributes []Attribute) (kept []Attribute) {
	seen := map[string]bool{"": true}
	for _, a := range attributes {
		if !seen[a.Name] {
			seen[a.Name] = true
			kept = append(kept, a)
		}
	}
	return kept
}
