package agreement

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
)

// A set of labels is one label, with its members in order and joined by |. A set of one is that label.
const emptySet = "{}"

func setOf(labels []string) (string, error) {
	var set []string
	for _, label := range labels {
		if strings.Contains(label, "|") {
			return "", fmt.Errorf("the label %q is one of a set, so it can't hold a |; rename it with Layout.Rename", label)
		}
		if label != "" {
			set = append(set, canonical(label))
		}
	}
	if set == nil {
		return emptySet, nil
	}
	slices.Sort(set)
	return strings.Join(slices.Compact(set), "|"), nil
}

// hasSets reports whether any rating is several labels, or none.
func (r *Ratings) hasSets() bool {
	isSeveral := func(label string) bool { return strings.Contains(label, "|") }
	return slices.Contains(r.labels, emptySet) || slices.ContainsFunc(r.labels, isSeveral)
}

// joinLists spells the labels that were lists as sets.
func (b *builder) joinLists() (err error) {
	byPlace := b.listsAreFlags()
	for label := range b.labels.names {
		list, isList := b.lists[label]
		if !isList {
			continue
		}
		for place := 0; byPlace && place < len(list); place++ {
			if isSet(list[place]) {
				list[place] = strconv.Itoa(place)
			} else {
				list[place] = ""
			}
		}
		if b.labels.names[label], err = setOf(list); err != nil {
			return b.errorf(0, "%w", err)
		}
	}
	return nil
}

// listsAreFlags tells lists such as [0, 1, 0], with a place for each label, from lists of labels.
func (b *builder) listsAreFlags() bool {
	places := len(b.lists[0])
	if places < 2 || len(b.lists) < len(b.labels.names) {
		return false
	}
	for _, list := range b.lists {
		if len(list) != places || len(keep(list, isFlag)) < places {
			return false
		}
	}
	return true
}

// reordered finds two labels that a mark joins from the same parts, such as price#staff and staff#price.
func reordered(labels []string) (mark, one, other string) {
	for _, mark := range []string{"|", "#", ";", ",", "+", "/", "&", " "} {
		first := map[string]string{}
		for _, label := range labels {
			if !strings.Contains(label, mark) {
				continue
			}
			parts := strings.Split(label, mark)
			for i, part := range parts {
				parts[i] = strings.TrimSpace(part)
			}
			slices.Sort(parts)
			key := strings.Join(parts, mark)
			if earlier, seen := first[key]; seen {
				return mark, earlier, label
			}
			first[key] = label
		}
	}
	return "", "", ""
}

// sets gives the members of each label.
func (r *Ratings) sets() [][]string {
	sets := make([][]string, len(r.labels))
	for l, label := range r.labels {
		sets[l] = members(label)
	}
	return sets
}

// singleLabels gives the members of all sets, sorted.
func (r *Ratings) singleLabels() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.sets()...))))
}

// votes counts the coders whose set has each single label.
func (p *profile) votes(sets [][]string) map[string]float64 {
	votes := map[string]float64{}
	for i, label := range p.labels {
		for _, member := range sets[label] {
			votes[member] += p.counts[i]
		}
	}
	return votes
}

// bySingleLabel is [ByLabel] for sets. Each label is a question of yes or no.
func (r *Ratings) bySingleLabel() (*evallib.Table, error) {
	labels, sets := r.singleLabels(), r.sets()
	rows, position := make([]breakdownRow, len(labels)), positions(labels)
	shares, disagreements, pairable := make([]float64, len(labels)), make([]float64, len(labels)), 0.0
	for item, p := range r.profiles {
		pairable += indicator(p.size > 1)
		for label, votes := range p.votes(sets) {
			l := position[label]
			rows[l].add(item, -1, votes, p)
			shares[l] += votes / p.size / float64(len(r.items))
			disagreements[l] += 2 * votes * (p.size - votes) / max(p.pairs(), 1)
		}
	}
	for l, share := range shares {
		if rows[l].own = math.NaN(); share > 0 && share < 1-1e-9 {
			rows[l].own = 1 - disagreements[l]/pairable/(2*share*(1-share))
		}
	}
	t, err := r.breakdown("label", "kappa", labels, rows, "the items to which any coder gave the label")
	if err == nil {
		t.Note(`The ratings are sets. A label's "kappa" is Fleiss' kappa on whether a set has it, ` +
			"and is undefined if all do; the other kappas compare whole sets.")
	}
	return t, err
}
