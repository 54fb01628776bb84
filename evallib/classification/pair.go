package classification

import (
	"fmt"
	"slices"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

// A key is a gold standard made ready for pairing with systems.
type key struct {
	*Gold
	frequency map[string]int
	inUse     []string
	numbers   map[float64]string

	hasHeading bool // the first label is more likely a title or a header
}

func newKey(gold *Gold) key {
	k := key{gold, frequencies(gold.labels), distinct(gold.labels), map[float64]string{}, gold.startsWithHeading()}
	for _, label := range slices.Backward(k.inUse) {
		if value, ok := textfile.ParseNumber(label); ok {
			k.numbers[value] = label
		}
	}
	return k
}

func (k key) warnings() []string {
	warnings := names.LookAlikes("gold label", k.inUse)
	if at := slices.IndexFunc(k.inUse, textfile.IsMissing); at >= 0 {
		warnings = append(warnings, fmt.Sprintf("the gold has %q, which is scored as a label like any other; if it marks unlabelled items, remove them, and if abstentions, the gold and the system are swapped", k.inUse[at]))
	}
	return warnings
}

// spelling gives a system's label as the gold writes it: data frames turn 1 into 1.0, and no answer into NA.
func (k key) spelling(label string) string {
	if k.frequency[label] > 0 {
		return label
	}
	if textfile.IsMissing(label) {
		return Abstain
	}
	if value, ok := textfile.ParseNumber(label); ok && k.numbers[value] != "" {
		return k.numbers[value]
	}
	return label
}

// answers gives the system's label for each of the gold's items.
func (k key) answers(system *System) (answers, warnings []string, err error) {
	answers = make([]string, len(k.labels))
	var positions []int
	if k.ids != nil && system.ids != nil {
		if positions, warnings, err = names.Pair(system.name, "item", k.ids, system.ids); err != nil {
			return nil, nil, err
		}
		for i, at := range positions {
			if at >= 0 {
				answers[i] = system.labels[at]
			}
		}
	} else {
		var labels []string
		if labels, warnings, err = k.byPosition(system); err != nil {
			return nil, nil, err
		}
		copy(answers, labels)
		for i := 0; i < len(labels) && len(system.context) > 0; i++ {
			positions = append(positions, i)
		}
	}
	warnings = append(warnings, k.checkPairing(system, positions)...)
	for i, label := range answers {
		answers[i] = k.spelling(label)
	}
	given := distinct(answers)
	if given == nil {
		warnings = append(warnings, system.name+" abstains on every item; is its column of labels empty?")
	}
	unknown := slices.DeleteFunc(slices.Clone(given), func(label string) bool { return k.frequency[label] > 0 })
	if len(unknown) == 0 {
		return answers, warnings, nil
	}
	hint := names.Likeness("label", k.inUse, unknown)
	if hint != "" {
		hint = "; " + hint
	}
	if len(unknown) == len(given) {
		return nil, nil, fmt.Errorf("%s has no label in common with the gold: it has %s, and the gold has %s%s", system.name, names.List(unknown, 4), names.List(k.inUse, 4), hint)
	}
	if hint == "" && len(given)-len(unknown) == len(k.inUse) {
		hint = "; a classifier is likelier to miss a label than to invent one, so check that the two are not swapped"
	}
	return answers, append(warnings, fmt.Sprintf("%s has %s that the gold lacks (%s), always scored as wrong%s",
		system.name, names.Count(len(unknown), "label"), names.List(unknown, 4), hint)), nil
}

// labelsWith gives the gold's labels, then those that only the systems use.
func (k key) labelsWith(answers ...[]string) []string {
	var others []string
	for _, labels := range answers {
		for _, label := range labels {
			if label != Abstain && k.frequency[label] == 0 {
				others = append(others, label)
			}
		}
	}
	return slices.Concat(k.inUse, distinct(others))
}
