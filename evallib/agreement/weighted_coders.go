package agreement

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
)

// WeightedByCoder is [ByCoder] with a distance, so that a near miss costs less than a wide one. "agreement" is
// 1 − the mean distance from a coder's ratings to the others', as a share of the largest distance.
// "alpha without" is Krippendorff's alpha of the other coders, which takes 3 coders or more.
//
//	agreement.WeightedByCoder(ratings, agreement.Ordinal)
func WeightedByCoder(ratings *Ratings, distance Distance) (*evallib.Table, error) {
	if err := ratings.checkCoders("WeightedByCoder"); err != nil {
		return nil, err
	}
	var rows []coderShare
	c, err := withSpace(ratings, distance, func(space *space) *Coefficient {
		c := &Coefficient{Method: space.name, Diagnostics: ratings.Diagnostics()}
		c.Value, rows = ratings.alphaByCoder(space)
		return c
	})
	if err != nil {
		return nil, err
	}
	// Ordinal distances move with the ratings, so each alpha takes a pass over them all.
	const mostPasses = 30
	if metric, _ := distance.(BuiltinDistance); metric == Ordinal && len(rows) > mostPasses {
		c.say(diag.Notef(diag.Method,
			"With more than %d coders, the ordinal distances stay those of all ratings.", mostPasses))
	} else if metric == Ordinal {
		for coder := range rows {
			if math.IsNaN(rows[coder].without) {
				continue
			}
			others, err := Alpha(ratings.cut(slices.Delete(ratings.allCoders(), coder, coder+1), everyRating), Ordinal)
			if err != nil {
				return nil, err
			}
			rows[coder].without = others.Value
		}
	}
	return footnoted(ratings.coderTable(c, rows), unpublished(c.Diagnostics)), nil
}

// A coderShare is what a coder adds to alpha's sums.
type coderShare struct {
	ratings            int
	distance, pairings float64           // to the other coders' ratings of the same items
	observed           float64           // what the sum within items loses without the coder
	lost               map[int32]float64 // by label, the ratings that can then not be paired
	agreement, without float64
}

// alphaByCoder gives alpha, and alpha without each coder in time that depends on that coder's ratings alone.
func (r *Ratings) alphaByCoder(space *space) (alpha float64, rows []coderShare) {
	rows = make([]coderShare, len(r.coders))
	for coder := range rows {
		rows[coder].lost = map[int32]float64{}
	}
	observed := 0.0
	for item, p := range r.profiles {
		within := space.within(p) // which leaves each label's distances in space.scratch
		for _, x := range r.of(item) {
			row, own := &rows[x.coder], 0.0
			if at, _ := slices.BinarySearch(p.labels, x.label); len(p.labels) > 1 {
				own = space.scratch[at]
			}
			row.ratings, row.distance, row.pairings = row.ratings+1, row.distance+own, row.pairings+p.size-1
			if p.size == 2 {
				row.observed += within
				row.lost[r.of(item)[0].label]++
				row.lost[r.of(item)[1].label]++
			} else if p.size > 2 {
				row.observed += within/(p.size-1) - (within-2*own)/(p.size-2)
				row.lost[x.label]++
			}
		}
		observed += within / max(p.size-1, 1)
	}
	counts := r.pairableCounts()
	reach := space.reach(counts)
	n, anyPairs := total(counts), dot(counts, reach)
	for coder := 0; coder < len(rows) && space.err == nil; coder++ {
		row := &rows[coder]
		var lost profile
		for _, label := range slices.Sorted(maps.Keys(row.lost)) {
			lost.labels, lost.counts = append(lost.labels, label), append(lost.counts, row.lost[label])
		}
		pairsLeft := anyPairs - 2*lost.sum(reach) + space.within(&lost)
		row.agreement, row.without = space.agreement(row.distance/row.pairings), math.NaN()
		if pairsLeft > 1e-10*anyPairs {
			row.without = 1 - (n-total(lost.counts)-1)*(observed-row.observed)/pairsLeft
		}
	}
	return 1 - (n-1)*observed/anyPairs, rows
}

func (r *Ratings) coderTable(alpha *Coefficient, rows []coderShare) *evallib.Table {
	highest := math.Inf(-1)
	for _, row := range rows {
		if row.without > highest {
			highest = row.without
		}
	}
	columns := []string{"coder", "ratings", "agreement", "alpha without", "change"}
	hasOddManOut := !math.IsInf(highest, -1)
	if !hasOddManOut {
		columns = columns[:3]
	}
	caption := fmt.Sprintf("Agreement by coder; Krippendorff's alpha of all ratings is %v; %s",
		decimal(alpha.Value), alpha.Method)
	t := evallib.NewTable(caption, columns...)
	for coder, row := range rows {
		change := changeCell(row.without, alpha.Value, highest)
		cells := []any{r.coders[coder], row.ratings, row.agreement, row.without, change}
		t.Add(cells[:len(columns)]...)
	}
	if hasOddManOut {
		t.Note(`"alpha without" leaves out the coder. † the odd man out: the largest rise.`)
	}
	isUndefined := func(row coderShare) bool { return row.pairings == 0 || hasOddManOut && math.IsNaN(row.without) }
	if slices.ContainsFunc(rows, isUndefined) {
		t.Note("A value is undefined where no two ratings of one item are left to compare, or only one label.")
	}
	return t
}
