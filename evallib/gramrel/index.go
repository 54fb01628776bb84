package gramrel

import (
	"encoding/binary"
	"slices"
	"sort"
	"strings"
)

// worthIndexing is the number of relations in a sentence from which looking them up beats trying each.
const worthIndexing = 64

// A demand says what a slot must hold.
type demand struct {
	slot  int
	word  string // with ellip, only whether the slot is filled is looked at
	exact bool   // nothing but the word itself will do
	fits  func(word string) bool
	kin   []string
}

func (d demand) onlyFilled() bool { return d.word == ellipsis && !d.exact }

func (d demand) keyOf(r Relation) string {
	if word := r.slot(d.slot); word == emptySlot || !d.onlyFilled() {
		return word
	}
	return ellipsis
}

// An index finds the relations that meet some demands, so that a huge sentence doesn't take quadratic time.
type index struct {
	relations []Relation
	byName    map[string][]int
	words     *vocabulary
	orders    map[string][]int // a name's relations, sorted on first use by the slots that are asked for
}

func newIndex(relations []Relation) *index {
	x := &index{relations, map[string][]int{}, newVocabulary(relations), map[string][]int{}}
	for i, r := range relations {
		x.byName[r.Name] = append(x.byName[r.Name], i)
	}
	return x
}

// groups visits the relations that meet the demands, until visit returns true. Those in a group have the same words
// in the demanded slots, and are in order. A group is the same slice each time.
func (x *index) groups(name string, demands []demand, visit func(group []int) bool) bool {
	for i, d := range demands {
		if !d.exact && !d.onlyFilled() {
			demands[i].kin = x.words.kinOf(d.word)
		}
	}
	// A word that is part of many names comes last, when few relations are left.
	const fewKin = 8
	slices.SortStableFunc(demands, func(a, b demand) int { return min(len(a.kin)/fewKin, 1) - min(len(b.kin)/fewKin, 1) })
	return x.narrow(x.sorted(name, demands), demands, visit)
}

func (x *index) sorted(name string, demands []demand) []int {
	key := append(binary.AppendVarint(make([]byte, 0, 32), int64(len(name))), name...)
	for _, d := range demands {
		if key = binary.AppendVarint(key, int64(d.slot)); d.onlyFilled() {
			key = binary.AppendVarint(key, -1)
		}
	}
	order, ok := x.orders[string(key)]
	if !ok {
		order = slices.Clone(x.byName[name])
		slices.SortFunc(order, func(i, j int) int {
			for _, d := range demands {
				if c := strings.Compare(d.keyOf(x.relations[i]), d.keyOf(x.relations[j])); c != 0 {
					return c
				}
			}
			return i - j
		})
		x.orders[string(key)] = order
	}
	return order
}

func (x *index) narrow(order []int, demands []demand, visit func([]int) bool) bool {
	if len(order) == 0 || len(demands) == 0 {
		return len(order) > 0 && visit(order)
	}
	d := &demands[0]
	keyAt := func(i int) string { return d.keyOf(x.relations[order[i]]) }
	endOf := func(word string) int { return sort.Search(len(order), func(i int) bool { return keyAt(i) > word }) }
	try := func(word string) bool {
		if !d.fits(word) {
			return false
		}
		start, found := sort.Find(len(order), func(i int) int { return strings.Compare(word, keyAt(i)) })
		return found && x.narrow(order[start:endOf(word)], demands[1:], visit)
	}
	if len(d.kin) < len(order) {
		return try(d.word) || d.word != ellipsis && try(ellipsis) || d.word != emptySlot && try(emptySlot) || slices.ContainsFunc(d.kin, try)
	}
	for at := 0; at < len(order); at = endOf(keyAt(at)) {
		if try(keyAt(at)) {
			return true
		}
	}
	return false
}
