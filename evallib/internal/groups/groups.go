// Package groups sorts items into slices by the value of an attribute.
package groups

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/internal/wording"
)

// NoValue names the group of the items whose value is "".
const NoValue = "(none)"

const (
	mostPlainNumbers = 8 // more different numbers than this are cut into ranges
	usualRanges      = 4
)

// A Group is some items, by position, with a name that [Matching] takes to find them again.
type Group struct {
	Name  string
	Items []int
}

// Attribute finds a name among the known ones, in any case. It panics for an unknown one.
func Attribute(name string, known []string) int {
	i := slices.Index(known, name)
	if i < 0 {
		i = slices.IndexFunc(known, func(other string) bool { return strings.EqualFold(other, name) })
	}
	if i < 0 {
		panic(fmt.Errorf("%w; %s adds others", names.Unknown("attribute", name, known), wording.Cure("Annotate", "--annotate")))
	}
	return i
}

// By makes a group for each value. Numbers are cut into ranges: below each of the cuts,
// or without cuts into about equal parts, unless they are few or are codes, as the versions 3.1 and 3.10 are.
func By(values []string, cuts []float64) ([]Group, error) {
	itemsOf := map[string][]int{}
	var distinct []string
	for i, value := range values {
		if itemsOf[value] == nil && value != "" {
			distinct = append(distinct, value)
		}
		itemsOf[value] = append(itemsOf[value], i)
	}
	text := slices.IndexFunc(distinct, func(value string) bool { _, ok := number(value); return !ok })
	var all []Group
	switch {
	case text >= 0 && len(cuts) > 0:
		return nil, fmt.Errorf("it can't be cut at numbers, since it has the value %q", distinct[text])
	case slices.ContainsFunc(cuts, math.IsNaN):
		return nil, fmt.Errorf("it can't be cut at %v", cuts)
	case text >= 0:
		slices.Sort(distinct)
		for _, value := range distinct {
			all = append(all, Group{value, itemsOf[value]})
		}
	default:
		all = inRanges(byNumber(distinct, itemsOf), cuts)
	}
	if unknown := itemsOf[""]; unknown != nil {
		all = append(all, Group{NoValue, unknown})
	}
	return all, nil
}

type numbered struct {
	Group
	value float64
}

// spelling is the same for 1 and 1.0, but not for 3.1 and 3.10, or 7 and 007.
func spelling(text string) string {
	text = strings.TrimPrefix(strings.TrimSpace(text), "+")
	if whole, decimals, _ := strings.Cut(text, "."); strings.Trim(decimals, "0") == "" {
		text = whole
	}
	if text == "-0" { // what rounding leaves of a small negative number
		return "0"
	}
	return text
}

// areCodes reports whether two values are one number in different spellings.
func areCodes(sorted []numbered) bool {
	for i := 1; i < len(sorted); i++ {
		if sorted[i].value == sorted[i-1].value {
			return true
		}
	}
	return false
}

// byNumber sorts the values, and joins those of one [spelling].
func byNumber(distinct []string, itemsOf map[string][]int) []numbered {
	var all, joined []numbered
	for _, text := range distinct {
		value, _ := number(text)
		all = append(all, numbered{Group{text, itemsOf[text]}, value})
	}
	slices.SortStableFunc(all, func(a, b numbered) int {
		if a.value == b.value {
			return cmp.Compare(spelling(a.Name), spelling(b.Name))
		}
		return cmp.Compare(a.value, b.value)
	})
	for _, n := range all {
		if last := len(joined) - 1; last >= 0 && spelling(joined[last].Name) == spelling(n.Name) {
			joined[last].Items = append(joined[last].Items, n.Items...)
			slices.Sort(joined[last].Items)
		} else {
			joined = append(joined, n)
		}
	}
	return joined
}

func inRanges(all []numbered, cuts []float64) (ranges []Group) {
	if len(cuts) == 0 && (len(all) <= mostPlainNumbers || areCodes(all)) {
		for _, n := range all {
			ranges = append(ranges, n.Group)
		}
		return ranges
	}
	if len(cuts) == 0 {
		cuts = evenCuts(all)
	}
	for _, cut := range append(slices.Sorted(slices.Values(cuts)), math.Inf(1)) {
		end, _ := slices.BinarySearchFunc(all, cut, func(n numbered, cut float64) int { return cmp.Compare(n.value, cut) })
		if end == 0 {
			continue
		}
		group := Group{Name: all[0].Name}
		if end > 1 {
			group.Name += " to " + all[end-1].Name
		}
		for _, n := range all[:end] {
			group.Items = append(group.Items, n.Items...)
		}
		slices.Sort(group.Items)
		ranges, all = append(ranges, group), all[end:]
	}
	return ranges
}

// evenCuts gives each range its share of the items that are left, so that one very common value costs no range.
func evenCuts(all []numbered) (cuts []float64) {
	left := 0
	for _, n := range all {
		left += len(n.Items)
	}
	inRange := 0
	for _, n := range all {
		share := float64(left) / float64(max(1, usualRanges-len(cuts)))
		isFull := inRange > 0 && float64(inRange)+float64(len(n.Items))/2 > share
		if isFull {
			cuts = append(cuts, n.value)
			left, inRange = left-inRange, 0
		}
		inRange += len(n.Items)
	}
	return cuts
}

// Matching finds the items that meet any of the conditions. A condition is a value, [NoValue],
// or for numbers a range such as "3 to 10" or a comparison such as ">= 20". One that no item meets is an error.
func Matching(values, conditions []string) ([]int, error) {
	isMatch := make([]bool, len(values))
	for _, condition := range conditions {
		meets, found := testOf(condition, values), false
		for i, value := range values {
			if meets(value) {
				isMatch[i], found = true, true
			}
		}
		if !found {
			all, _ := By(values, nil)
			var known []string
			for _, group := range all {
				known = append(known, group.Name)
			}
			return nil, names.Unknown("value", condition, known)
		}
	}
	var items []int
	for i, matches := range isMatch {
		if matches {
			items = append(items, i)
		}
	}
	return items, nil
}

func testOf(condition string, values []string) func(value string) bool {
	if condition == NoValue {
		return func(value string) bool { return value == "" || value == NoValue }
	}
	inRange := rangeOf(condition)
	hasText := slices.ContainsFunc(values, func(value string) bool { _, ok := number(value); return value != "" && !ok })
	if inRange == nil || hasText {
		return func(value string) bool { return value == condition }
	}
	isSpeltSo := func(value string) bool { return value != "" && spelling(value) == spelling(condition) }
	if slices.ContainsFunc(values, isSpeltSo) {
		return isSpeltSo
	}
	return func(value string) bool {
		v, ok := number(value)
		return ok && inRange(v)
	}
}

// rangeOf is nil unless the condition is about numbers.
func rangeOf(condition string) func(float64) bool {
	from, to, isRange := strings.Cut(condition, " to ")
	if !isRange {
		to = from
	}
	low, hasLow := number(from)
	high, hasHigh := number(to)
	if hasLow && hasHigh {
		return func(v float64) bool { return low <= v && v <= high }
	}
	rest := strings.TrimLeft(condition, "<>=")
	bound, hasBound := number(rest)
	if !hasBound {
		return nil
	}
	return map[string]func(float64) bool{
		"<":  func(v float64) bool { return v < bound },
		"<=": func(v float64) bool { return v <= bound },
		">":  func(v float64) bool { return v > bound },
		">=": func(v float64) bool { return v >= bound },
	}[strings.TrimSuffix(condition, rest)]
}

// number refuses what ParseFloat alone would take from a name or a long id, such as 2021_01, inf or 19 digits.
func number(text string) (float64, bool) {
	const largestExact = 1 << 53
	text = strings.TrimSpace(text)
	if strings.Trim(text, "0123456789+-.eE") != "" {
		return 0, false
	}
	v, err := strconv.ParseFloat(text, 64)
	return v, err == nil && math.Abs(v) < largestExact
}
