package gramrel

import (
	"index/suffixarray"
	"maps"
	"slices"
	"strings"
)

const ellipsis = "ellip"

// sameWord is Carroll's test: ellip stands for any word, and a name such as New_York for any part of itself.
func sameWord(system, gold string) bool {
	switch {
	case system == gold:
		return true
	case system == emptySlot || gold == emptySlot:
		return false
	case system == ellipsis || gold == ellipsis:
		return true
	case isCompound(system):
		return strings.Contains(system, gold)
	}
	return isCompound(gold) && strings.Contains(gold, system)
}

func isCompound(word string) bool { return strings.Contains(word, "_") }

// A vocabulary is the words of some relations, apart from _ and ellip.
type vocabulary struct {
	words     map[string]bool
	lengths   []int
	compounds []string
	starts    []int // of each compound in joined
	joined    *suffixarray.Index
	kin       map[string][]string
}

func newVocabulary(relations []Relation) *vocabulary {
	v := &vocabulary{words: map[string]bool{}, kin: map[string][]string{}}
	var joined []byte
	lengths := map[int]bool{}
	for _, r := range relations {
		for _, word := range r.Slots {
			if word == emptySlot || word == ellipsis || v.words[word] {
				continue
			}
			if v.words[word], lengths[len(word)] = true, true; isCompound(word) {
				v.compounds, v.starts, joined = append(v.compounds, word), append(v.starts, len(joined)), append(append(joined, word...), '\n')
			}
		}
	}
	v.lengths, v.joined = slices.Sorted(maps.Keys(lengths)), suffixarray.New(joined)
	return v
}

// kinOf lists the other words that may be the same as one: the compounds that hold it, and, if it is one, its parts.
func (v *vocabulary) kinOf(word string) []string {
	if word == emptySlot || len(v.compounds) == 0 && !isCompound(word) {
		return nil
	}
	kin, ok := v.kin[word]
	if ok {
		return kin
	}
	for _, at := range v.joined.Lookup([]byte(word), -1) {
		next, _ := slices.BinarySearch(v.starts, at+1)
		kin = append(kin, v.compounds[next-1])
	}
	if isCompound(word) {
		kin = v.appendParts(kin, word)
	}
	slices.Sort(kin)
	v.kin[word] = slices.DeleteFunc(slices.Compact(kin), func(other string) bool { return other == word })
	return v.kin[word]
}

// appendParts looks up each stretch of a word, or, in a very long one, looks for each word.
func (v *vocabulary) appendParts(parts []string, compound string) []string {
	if len(compound) > len(v.words) {
		for word := range v.words {
			if strings.Contains(compound, word) {
				parts = append(parts, word)
			}
		}
		return parts
	}
	for _, n := range v.lengths {
		for at := 0; at+n <= len(compound); at++ {
			if part := compound[at : at+n]; v.words[part] {
				parts = append(parts, part)
			}
		}
	}
	return parts
}
