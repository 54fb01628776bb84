package evallib

import (
	"errors"
	"fmt"
	"slices"
)

const recallLevels = 11

// A Ranking is where a system put the relevant things, which is all that curves need.
// In retrieval each item has a list. With Order set there is one list, of the items themselves.
type Ranking struct {
	Hits  [][]int // for each list, the ranks of the relevant entries: ascending, from 1
	Depth int     // the length of the longest list

	// Order gives the positions of the items, from the top of the one list down.
	Order []int

	// Interpolated holds, for each list, the precision at recall 0, 0.1, … 1.
	Interpolated [][recallLevels]float64
}

func (k *Ranking) clone() *Ranking {
	if k == nil {
		return nil
	}
	copied := &Ranking{slices.Clone(k.Hits), k.Depth, slices.Clone(k.Order), slices.Clone(k.Interpolated)}
	for i, hits := range k.Hits {
		copied.Hits[i] = slices.Clone(hits)
	}
	return copied
}

func (k *Ranking) isOneList() bool { return k != nil && k.Order != nil }

// lastHit is the deepest rank of any relevant entry, or 0.
func (k *Ranking) lastHit() (rank int) {
	if k == nil {
		return 0
	}
	for _, hits := range k.Hits {
		if len(hits) > 0 {
			rank = max(rank, hits[len(hits)-1])
		}
	}
	return rank
}

// take keeps the lists of some items. One list of the items themselves can only be renumbered.
func (k *Ranking) take(rows []int) *Ranking {
	if k == nil {
		return nil
	}
	if !k.isOneList() {
		return &Ranking{Hits: pick(k.Hits, rows), Depth: k.Depth, Interpolated: pick(k.Interpolated, rows)}
	}
	renumbered := make([]int, len(rows))
	for i, row := range rows {
		renumbered[row] = i
	}
	return &Ranking{k.Hits, k.Depth, pick(renumbered, k.Order), k.Interpolated}
}

func (k *Ranking) check(items int) error {
	if k == nil {
		return nil
	}
	lists := items
	if k.Order != nil {
		lists = 1
		if err := k.checkOrder(items); err != nil {
			return err
		}
	}
	if k.Depth < 0 || len(k.Hits) != lists || len(k.Interpolated) != lists {
		return fmt.Errorf("the ranking needs a depth, and hits and interpolated precision for %d lists", lists)
	}
	for _, hits := range k.Hits {
		previous := 0
		for _, rank := range hits {
			if rank <= previous || rank > k.Depth {
				return fmt.Errorf("the ranking's hits must ascend from 1 to its depth of %d, but %d follows %d", k.Depth, rank, previous)
			}
			previous = rank
		}
	}
	return nil
}

func (k *Ranking) checkOrder(items int) error {
	if len(k.Order) != k.Depth {
		return errors.New("the ranking's depth must be the length of its order")
	}
	seen := make([]bool, items)
	for _, item := range k.Order {
		if item < 0 || item >= items || seen[item] {
			return fmt.Errorf("the ranking's order has a repeated or unknown item, %d", item)
		}
		seen[item] = true
	}
	return nil
}

// hitsWithin counts the relevant entries in the top k of a list.
func hitsWithin(hits []int, k int) int {
	n, _ := slices.BinarySearch(hits, k+1)
	return n
}
