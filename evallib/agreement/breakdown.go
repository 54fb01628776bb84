package agreement

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/progress"
)

// ByLabel shows where coders disagree, with a row per label. Its "agreement" is the share of
// the comparisons of that label with another coder's rating that agree: if two coders say C1
// and one C2, C1 has 1/2 and C2 has 0. "kappa without" is Fleiss' kappa without the items to
// which anyone gave the label; the odd man out is the one whose "change" is largest.
// Those two columns take 3 labels or more.
//
// If the ratings are sets, there is a row for each single label, with its own "kappa": Fleiss' on whether a set has it.
func ByLabel(ratings *Ratings) (*evallib.Table, error) {
	if err := ratings.checkPairs(); err != nil {
		return nil, err
	}
	if ratings.hasSets() {
		return ratings.bySingleLabel()
	}
	rows := make([]breakdownRow, len(ratings.labels))
	for item, p := range ratings.profiles {
		for i, label := range p.labels {
			rows[label].add(item, -1, p.counts[i], p)
		}
	}
	return ratings.breakdown("label", "", ratings.labels, rows, "the items to which any coder gave the label")
}

// ByCoder has a row per coder. "agreement" is the share of comparisons with other coders that
// agree, and "with majority" the share of ratings that give the item's commonest label (half
// credit where two labels tie). "kappa without" is Fleiss' kappa of the other coders; the odd
// man out is the one whose "change" is largest. Those two columns take 3 coders or more.
// [WeightedByCoder] takes a distance.
func ByCoder(ratings *Ratings) (*evallib.Table, error) {
	if err := ratings.checkCoders("ByCoder"); err != nil {
		return nil, err
	}
	rows := make([]breakdownRow, len(ratings.coders))
	for item, p := range ratings.profiles {
		most, tied := slices.Max(p.counts), 0.0
		for _, count := range p.counts {
			tied += indicator(count == most)
		}
		for _, x := range ratings.of(item) {
			row := &rows[x.coder]
			if row.add(item, x.label, p.count(x.label), p); p.size > 1 {
				row.compared++
				row.withMajority += indicator(p.count(x.label) == most) / tied
			}
		}
	}
	for i, row := range rows {
		rows[i].own = row.withMajority / row.compared
	}
	return ratings.breakdown("coder", "with majority", ratings.coders, rows, "the coder")
}

// A breakdownRow is what a label or a coder adds to agreement.
type breakdownRow struct {
	places                      []place
	ratings, agreeing, pairings float64
	compared, withMajority      float64
	own                         float64 // for the column that only this kind of table has
}

// A place is one rating with a label in an item, or with label -1 the whole item.
type place struct {
	item  int
	label int32
}

func (row *breakdownRow) add(item int, label int32, alike float64, p *profile) {
	own := 1.0
	if label < 0 {
		own = alike
	}
	row.places = append(row.places, place{item, label})
	row.ratings, row.agreeing, row.pairings = row.ratings+own, row.agreeing+own*(alike-1), row.pairings+own*(p.size-1)
}

func (r *Ratings) breakdown(kind, ownColumn string, headings []string, rows []breakdownRow, removed string) (*evallib.Table, error) {
	task := progress.Start("Leaving out each "+kind, int64(len(rows)))
	defer task.Finish()
	whole := newFleissSums(r, 4*int(math.Sqrt(float64(len(r.ratings)))))
	overall, without, highest := whole.without(nil), make([]float64, len(rows)), math.Inf(-1)
	for i, row := range rows {
		if without[i] = whole.without(row.places); without[i] > highest {
			highest = without[i]
		}
		if err := task.Add(1); err != nil {
			return nil, err
		}
	}
	columns := []string{kind, "ratings", "agreement"}
	if ownColumn != "" {
		columns = append(columns, ownColumn)
	}
	hasOddManOut := !math.IsInf(highest, -1)
	if hasOddManOut {
		columns = append(columns, "kappa without", "change")
	}
	t := evallib.NewTable(fmt.Sprintf("Agreement by %s; Fleiss' kappa of all ratings is %v", kind, decimal(overall)), columns...)
	for i, row := range rows {
		cells := []any{headings[i], int(row.ratings), row.agreeing / row.pairings}
		if ownColumn != "" {
			cells = append(cells, row.own)
		}
		t.Add(append(cells, without[i], changeCell(without[i], overall, highest))[:len(columns)]...)
	}
	if hasOddManOut {
		t.Note("\"kappa without\" leaves out " + removed + ". † the odd man out: the largest rise.")
		if slices.ContainsFunc(without, math.IsNaN) {
			t.Note("Kappa is undefined where no item is left with two ratings, or only one label is left.")
		}
	} else if len(rows) > 2 {
		t.Note("There is no odd man out: without any one " + kind + ", too little is left for a kappa.")
	}
	if slices.ContainsFunc(rows, func(row breakdownRow) bool { return row.pairings == 0 }) {
		t.Note("Agreement is undefined for a " + kind + " with no rating that can be compared with another coder's.")
	}
	return footnoted(t, r.diagnostics()), nil
}

// changeCell marks the odd man out.
func changeCell(without, overall, highest float64) evallib.Cell {
	change := evallib.Cell{Value: without - overall, Format: "%+.4f"}
	if change.Value > 1e-12 && without > highest-1e-12 {
		change.Mark, change.Tone = "†", evallib.Partial
	}
	return change
}

// ByPair has a row for each two coders who share an item, with their percentage agreement and Cohen's kappa.
func ByPair(ratings *Ratings) (*evallib.Table, error) {
	if err := ratings.checkCoders("ByPair"); err != nil {
		return nil, err
	}
	task := progress.Start("Comparing coders", int64(len(ratings.coders)))
	defer task.Finish()
	given := make([][]place, len(ratings.coders))
	for item := range ratings.items {
		for _, x := range ratings.of(item) {
			given[x.coder] = append(given[x.coder], place{item, x.label})
		}
	}
	t := evallib.NewTable("Agreement of each two coders, on the items that both rated", "coder", "other", "items", "agreement", "kappa")
	counts := make([]float64, len(ratings.labels))
	for coder, own := range given {
		shared := map[int32][][2]int32{}
		for _, mine := range own {
			for _, x := range ratings.of(mine.item) {
				if int(x.coder) > coder {
					shared[x.coder] = append(shared[x.coder], [2]int32{mine.label, x.label})
				}
			}
		}
		for _, other := range slices.Sorted(maps.Keys(shared)) {
			observed, expected := agreements(shared[other], counts)
			t.Add(ratings.coders[coder], ratings.coders[other], len(shared[other]), observed, (observed-expected)/(1-expected))
		}
		if err := task.Add(1); err != nil {
			return nil, err
		}
	}
	if slices.ContainsFunc(t.Column("kappa"), math.IsNaN) {
		t.Note("Kappa is undefined for two coders who gave one and the same label throughout.")
	}
	return footnoted(t, ratings.diagnostics()), nil
}

// agreements gives the parts of Cohen's kappa. counts has a 0 for each label, and is left so.
func agreements(pairs [][2]int32, counts []float64) (observed, expected float64) {
	for _, pair := range pairs {
		counts[pair[0]]++
	}
	for _, pair := range pairs {
		observed, expected = observed+indicator(pair[0] == pair[1]), expected+counts[pair[1]]
	}
	for _, pair := range pairs {
		counts[pair[0]] = 0
	}
	n := float64(len(pairs))
	return observed / n, expected / (n * n)
}

// Disagreements lists the items on which coders disagree most, by the mean distance between two
// of an item's ratings, worst first. It gives at most so many; 0 means all that have any disagreement.
// With [Ordinal] it is a share of the distance between the lowest and the highest label, from 0 to 1.
//
//	agreement.Disagreements(ratings, agreement.Nominal, 10)
func Disagreements(ratings *Ratings, distance Distance, most int) (*evallib.Table, error) {
	if err := ratings.checkPairs(); err != nil {
		return nil, err
	}
	if most < 0 {
		return nil, fmt.Errorf("can't list %d items; give a number such as 10, or 0 for all", most)
	}
	var disputed []int
	means := make([]float64, len(ratings.items))
	c, err := withSpace(ratings, distance, func(space *space) *Coefficient {
		unit, method := 1.0, space.name
		if metric, _ := distance.(BuiltinDistance); metric == Ordinal { // which grows with the square of the ratings' number
			unit, method = space.largest, method+", where 1 is that between the lowest and the highest label"
		}
		for item, p := range ratings.profiles {
			if within := space.within(p); within > 0 {
				disputed, means[item] = append(disputed, item), within/p.pairs()/unit
			}
		}
		return &Coefficient{Method: method, Diagnostics: ratings.Diagnostics()}
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(disputed, func(a, b int) int {
		// Single precision hides rounding error, so that equal items stay in order.
		return cmp.Or(cmp.Compare(float32(means[b]), float32(means[a])), len(ratings.of(b))-len(ratings.of(a)), a-b)
	})
	t := evallib.NewTable(fmt.Sprintf("Coders disagree on %d of %s; %s", len(disputed), names.Count(len(ratings.items), "item"), c.Method), "item", "disagreement", "ratings")
	for _, item := range disputed[:min(len(disputed), cmp.Or(most, len(disputed)))] {
		t.Add(ratings.items[item], means[item], ratings.describe(item))
	}
	return footnoted(t, unpublished(c.Diagnostics)), nil
}

// describe says who gave each label: "yes (ann, bob); no (cy)".
func (r *Ratings) describe(item int) string {
	const labelsShown, codersShown = 10, 4
	var parts []string
	for all := r.of(item); len(all) > 0; {
		if len(parts) == labelsShown {
			parts = append(parts, "…")
			break
		}
		var coders []string
		label := all[0].label
		for ; len(all) > 0 && all[0].label == label; all = all[1:] {
			coders = append(coders, r.coders[all[0].coder])
		}
		parts = append(parts, fmt.Sprintf("%s (%s)", r.labels[label], names.List(coders, codersShown)))
	}
	return strings.Join(parts, "; ")
}
