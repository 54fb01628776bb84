package agreement

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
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
	return slices.ContainsFunc(r.labels, func(label string) bool { return label == emptySet || strings.Contains(label, "|") })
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
