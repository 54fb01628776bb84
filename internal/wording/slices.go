package wording

import (
	"fmt"
	"slices"
)

// IgnoresClusters ends the name of a method that takes clustered items to be independent.
const IgnoresClusters = ", which ignores the clusters and so may show too much"

// AttributeHeading gives an attribute's name as the heading of a column, set apart from the table's other headings.
func AttributeHeading(name string, taken ...string) string {
	for slices.Contains(taken, name) {
		name = "item " + name
	}
	return name
}

// SliceSize words how many of a slice's items each system was scored on: "n = 12", or "n = 10 to 12".
func SliceSize(scored []int) string {
	least, most := slices.Min(scored), slices.Max(scored)
	if least == most {
		return fmt.Sprint("n = ", most)
	}
	return fmt.Sprintf("n = %d to %d", least, most)
}
