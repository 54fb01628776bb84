package task

import "slices"

// IsWanted reports whether a user has asked for one of these measures, by any of its names.
// A task that needs Plan.Narrow for only some measures can tell by it before it makes its plan.
func (c Catalog) IsWanted(wanted []string, measures ...string) bool {
	return slices.ContainsFunc(c, func(d Definition) bool {
		return slices.Contains(measures, d.Name) && slices.ContainsFunc(wanted, d.answersTo)
	})
}
