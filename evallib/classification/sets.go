package classification

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// An item's several labels are kept as one string, in order and joined, so that equal sets are equal strings.
// A set of one is that label.
const (
	joiner   = "\x1f"
	noLabels = joiner // the empty set, which is an answer and no abstention
)

// NewMultiLabelGold makes a gold standard in which an item has any number of labels.
//
//	classification.NewMultiLabelGold([][]string{{"joy"}, {"anger", "fear"}, {}})
func NewMultiLabelGold(labels [][]string) (*Gold, error) {
	if len(labels) == 0 {
		return nil, errNoGold
	}
	return &Gold{labellingOfSets(labels)}, nil
}

// NewMultiLabelSystem makes a system from its labels for each item, in the gold's order.
func NewMultiLabelSystem(name string, labels [][]string) (*System, error) {
	return newSystem(name, labellingOfSets(labels))
}

func labellingOfSets(sets [][]string) labelling {
	l := labelling{several: true, labels: make([]string, len(sets))}
	for i, set := range sets {
		l.labels[i] = setOf(cleaned(set))
	}
	return l
}

// takeIndicators reads a field of 0 or 1 for each item and label.
func (l *labelling) takeIndicators(labels []string, items int, field func(item, label int) string) {
	l.several, l.declared, l.labels = true, labels, make([]string, items)
	var set []string
	for item := range items {
		set = set[:0]
		for i, label := range labels {
			if value, _ := numberOf(field(item, i)); value == 1 {
				set = append(set, label)
			}
		}
		l.labels[item] = setOf(set)
	}
}

func setOf(labels []string) string {
	labels = slices.Compact(slices.Sorted(slices.Values(labels)))
	if labels = slices.DeleteFunc(labels, func(label string) bool { return label == "" }); len(labels) == 0 {
		return noLabels
	}
	return strings.Join(labels, joiner)
}

// members gives the labels in a set. An abstention has none.
func members(set string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for set != "" {
			var label string
			if label, set, _ = strings.Cut(set, joiner); label != "" && !yield(label) {
				return
			}
		}
	}
}

func has(set, label string) bool {
	if set == label || len(set) <= len(label) {
		return set == label && label != Abstain
	}
	for member := range members(set) {
		if member == label {
			return true
		}
	}
	return false
}

// shown writes a set for people, and for their functions: "anger, fear".
func shown(set string) string { return strings.Join(slices.Collect(members(set)), ", ") }

// labelFrequencies counts the items that have each label.
func labelFrequencies(sets []string) map[string]int {
	counts := map[string]int{}
	for set, n := range frequencies(sets) {
		for label := range members(set) {
			counts[label] += n
		}
	}
	return counts
}

func needsOneLabel(what string) error {
	return fmt.Errorf("%s needs one label for each item, and these items have several", what)
}
