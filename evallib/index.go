package evallib

import (
	"strconv"
	"sync"

	"evalnb/evallib/internal/names"
)

// An itemIndex is built at the first look-up, so that a loop over all items isn't quadratic.
// Scores with the same ids share one.
type itemIndex struct {
	built    sync.Once
	position map[string]int
}

// row finds an item. An unknown one panics.
func (s Scores) row(id string) int {
	if s.ids != nil {
		s.index.built.Do(func() { s.index.position = positions(s.ids) })
		if row, ok := s.index.position[id]; ok {
			return row
		}
	} else if number, err := strconv.Atoi(id); err == nil && number >= 1 && number <= s.length && s.id(number-1) == id {
		return number - 1
	}
	panic(names.Unknown(s.ItemName(), id, s.allIDs()))
}

func positions(ids []string) map[string]int {
	position := make(map[string]int, len(ids))
	for i, id := range ids {
		position[id] = i
	}
	return position
}
