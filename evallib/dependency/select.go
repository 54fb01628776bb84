package dependency

import (
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tree"
	"evalnb/evallib/progress"
)

func (s Scorer) selects() bool {
	return len(s.Relations) > 0 || s.MinDistance > 0 || s.MaxDistance > 0 || s.IgnorePunctuation || s.Filter != nil
}

// selection marks the words that are scored.
func (s Scorer) selection(c *corpus) ([]bool, error) {
	if !s.selects() {
		return slices.Repeat([]bool{true}, len(c.words)), nil
	}
	selected := make([]bool, len(c.words))
	work := progress.Start("selecting words", int64(len(c.words)))
	defer work.Finish()
	for i := range c.words {
		if err := work.Add(1); err != nil {
			return nil, err
		}
		w, distance := &c.words[i], c.distance(i)
		selected[i] = (len(s.Relations) == 0 || slices.Contains(s.Relations, c.relation(w, false)) || slices.Contains(s.Relations, c.relation(w, true))) &&
			distance >= s.MinDistance && (s.MaxDistance == 0 || distance > 0 && distance <= s.MaxDistance) &&
			(!s.IgnorePunctuation || !tree.IsPunctuation(c.field(w, formColumn))) &&
			(s.Filter == nil || s.Filter(c.export(i)))
	}
	return selected, nil
}

func (s Scorer) checkSelection(gold *Gold, systems []*System) error {
	if s.MinDistance < 0 || s.MaxDistance < 0 || s.MaxDistance > 0 && s.MaxDistance < s.MinDistance {
		return fmt.Errorf("no word can be from %d to %d words away from its head", s.MinDistance, s.MaxDistance)
	}
	if len(s.Relations) == 0 {
		return nil
	}
	known := slices.Clone(gold.relations)
	for _, system := range systems {
		known = append(known, system.relations...)
	}
	for _, relation := range known {
		known = append(known, withoutSubtype(relation))
	}
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	for _, relation := range s.Relations {
		// A universal relation that happens not to occur is no slip.
		universal := gold.universal && (classify(relation) == content || classify(relation) == functional)
		if !universal && !slices.Contains(known, relation) {
			return names.Unknown("relation", relation, known)
		}
	}
	return nil
}

func (s Scorer) describeSelection() string {
	var parts []string
	add := func(applies bool, part string) {
		if applies {
			parts = append(parts, part)
		}
	}
	add(len(s.Relations) > 0, "have the relation "+strings.Join(s.Relations, " or "))
	add(s.MinDistance > 0, fmt.Sprintf("are at least %d from their head", s.MinDistance))
	add(s.MaxDistance > 0, fmt.Sprintf("are at most %d from their head", s.MaxDistance))
	add(s.IgnorePunctuation, "are not punctuation")
	add(s.Filter != nil, "pass your filter")
	return strings.Join(parts, " and ")
}
