package evallib

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/internal/wording"
)

// ItemTable has a row for each system and item: the item's id and attributes, the system, and the
// item's own score under each measure. Saved as CSV it suits pandas and R, and scores.Load reads it back.
func (r *Results) ItemTable() *Table {
	t := NewTable("Scores by "+r.e.ItemName, "item")
	taken := append(r.Measures(), "item", "system")
	var attributes [][]string
	for _, a := range r.attributes {
		heading := wording.AttributeHeading(a.Name, taken...)
		taken = append(taken, heading)
		t.columns, attributes = append(t.columns, heading), append(attributes, r.valuesOf(a))
	}
	t.columns = slices.Concat(t.columns, []string{"system"}, r.Measures())
	for _, row := range r.scores {
		values := mapSlice(row, Scores.Values)
		for i, id := range r.e.Items {
			if row[0].isSkipped(i) {
				continue
			}
			cells := append(make([]Cell, 0, len(t.columns)), Cell{Text: id})
			for _, attribute := range attributes {
				cells = append(cells, Cell{Text: attribute[i]})
			}
			cells = append(cells, Cell{Text: row[0].system})
			for m, measure := range r.e.Measures {
				cells = append(cells, measure.cell(values[m][i]))
			}
			t.rows = append(t.rows, cells)
		}
	}
	for _, m := range r.e.Measures {
		if !m.Pooling.IsMean() {
			t.Note(fmt.Sprintf("The pooled %s is not the mean of its column.", m.Name))
		}
	}
	t.Note(r.Notes()...)
	t.Warn(r.Warnings()...)
	t.follow(r.remarks())
	return t
}

// Worst lists the n items on which a system does worst, or all of them if n is 0, with their attributes.
//
// Under a pooled measure such as F, an item's own score says little, since a long sentence weighs
// more than a short one. Items are then ranked by their cost: how much better the value is without them.
// An item with nothing to get wrong costs nothing, and is not listed.
func (r *Results) Worst(system, measure string, n int) *Table {
	s := r.Scores(system, measure).withoutSkipped()
	values := s.itemValues()
	caption := fmt.Sprintf("The worst %s of %s, by %s", names.Plural(s.ItemName()), system, s.measure.Name)
	t := NewTable(caption, s.ItemName(), s.measure.Name)
	badness := mapSlice(values, func(v float64) float64 { return -s.measure.direction() * v })
	isPooled := !s.measure.followsItems()
	if isPooled {
		value := s.Value()
		badness = mapSlice(s.withoutEach(), func(rest float64) float64 { return s.measure.direction() * (rest - value) })
		t.columns = append(t.columns, "cost")
		t.Note(fmt.Sprintf("The cost is how much better %s, now %v, is without that %s.", s.measure.Name, s.measure.cell(value), s.ItemName()))
	}
	listed := slices.DeleteFunc(upTo(s.length), func(i int) bool {
		return math.IsNaN(values[i]) && (!isPooled || s.isEmptyAt(i))
	})
	slices.SortStableFunc(listed, func(i, j int) int { return cmp.Compare(badness[j], badness[i]) })
	for _, i := range firstOf(listed, n) {
		row := []Cell{{Text: s.id(i)}, s.itemCell(values[i])}
		if isPooled {
			row = append(row, numberCell(badness[i]))
		}
		t.rows = append(t.rows, row)
	}
	return r.withContext(t, s)
}

// Disagreements lists the n items on which two systems differ most, or all on which they differ if n is 0,
// with their attributes.
//
// The difference is a's score minus b's. Under a pooled measure such as F, items are ranked by their
// effect: how much of the difference between the pooled values is owed to them.
func (r *Results) Disagreements(a, b, measure string, n int) *Table {
	pair, loss, err := AlignCommon(r.Scores(a, measure), r.Scores(b, measure))
	if err != nil {
		panic(err)
	}
	first, second := pair[0].withoutSkipped(), pair[1].withoutSkipped()
	ofFirst, ofSecond := first.itemValues(), second.itemValues()
	caption := fmt.Sprintf("Where %s and %s differ most in %s", a, b, first.measure.Name)
	t := NewTable(caption, first.ItemName(), a, b, "difference")
	gaps := make([]float64, first.length)
	floats.SubTo(gaps, ofFirst, ofSecond)
	if first.measure.followsItems() {
		t.Note(fmt.Sprintf("The difference is %s minus %s.", a, b))
	} else {
		gaps, t.columns[3] = effects(first, second), "effect"
		t.Note(fmt.Sprintf("%s minus %s is %v. The effect is the part of that which is owed to the %s.",
			a, b, numberCell(first.Value()-second.Value()), first.ItemName()))
	}
	listed := slices.DeleteFunc(upTo(first.length), func(i int) bool { return gaps[i] == 0 || math.IsNaN(gaps[i]) })
	slices.SortStableFunc(listed, func(i, j int) int { return cmp.Compare(math.Abs(gaps[j]), math.Abs(gaps[i])) })
	for _, i := range firstOf(listed, n) {
		t.rows = append(t.rows, []Cell{{Text: first.id(i)}, first.itemCell(ofFirst[i]), second.itemCell(ofSecond[i]), numberCell(gaps[i])})
	}
	if loss != "" {
		t.Warn(loss)
	}
	return r.withContext(t, first, second)
}

func firstOf(listed []int, n int) []int {
	if n < 0 {
		panic(fmt.Errorf("can't list %d items; give a number, or 0 for all", n))
	}
	if n == 0 {
		return listed
	}
	return listed[:min(n, len(listed))]
}

// addAttributes gives a table of items a column for each attribute.
func (r *Results) addAttributes(t *Table) {
	const longest = 200 // bytes: a sentence or two, so that a row can be read at a glance
	items := mapSlice(t.rows, func(row []Cell) int { return r.scores[0][0].row(row[0].Text) })
	hasCut := false
	for _, a := range r.attributes {
		t.columns = append(t.columns, wording.AttributeHeading(a.Name, t.columns...))
		for i, item := range items {
			text, isCut := a.excerpt(item, longest)
			t.rows[i] = append(t.rows[i], Cell{Text: text})
			hasCut = hasCut || isCut
		}
	}
	if hasCut {
		t.Note("Long texts are cut at the …; Explain shows more, and ItemTable has them whole.")
	}
}

// withContext adds the attributes to a table of items, and the notes and warnings.
func (r *Results) withContext(t *Table, scores ...Scores) *Table {
	r.addAttributes(t)
	// A system or an attribute may have the name of another column, and a look-up by heading must find each.
	for c := range t.columns {
		for slices.Contains(t.columns[:c], t.columns[c]) {
			t.columns[c] += "′"
		}
	}
	var said []diag.Diagnostic
	for _, s := range scores {
		said = append(said, s.diagnostics()...)
	}
	said = diag.About(said, mapSlice(scores, Scores.System)...)
	if scores[0].measure.LowerIsBetter {
		t.Note("Lower is better.")
	}
	t.Note(notesOf(said)...)
	t.Warn(diag.Render(said, diag.Warning)...)
	return t
}

// itemValues is [Scores.Values], but refuses a measure that says nothing of single items.
func (s Scores) itemValues() []float64 {
	if s.measure.Pooling.rule == nil && s.values == nil {
		panic(fmt.Errorf("%s is a measure of the whole, so no %s has a share in it; choose another measure", s.measure.Name, s.ItemName()))
	}
	return s.Values()
}

// itemCell is blank under a measure such as AUC, for which one item has no score.
func (s Scores) itemCell(value float64) Cell {
	if s.measure.Pooling.onRows() && s.values == nil {
		return Cell{}
	}
	return s.measure.cell(value)
}
