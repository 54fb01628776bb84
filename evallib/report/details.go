package report

import (
	"fmt"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/view"
	"evalnb/internal/wording"
)

// Details shows the main measure in each slice, and the best system's scores by label and its worst items.
func (r *Report) Details() evallib.View {
	var page view.Page
	for _, t := range r.details {
		page.Add(t)
	}
	if r.details == nil {
		page.Paragraph(fmt.Sprintf("There are no slices, and %s doesn't single out any %s.", r.Measure, r.about.ItemName))
	}
	return &page
}

func (r *Report) itemsName() string { return names.Plural(r.about.ItemName) }

// usualSlices are the attributes by which the tasks' items differ most plainly. The first that parts them is used.
var usualSlices = []string{"task", "length", "relevant", "links", "relations", "templates", "intervals"}

func (m Maker) slices(results *evallib.Results) (all []*evallib.Slices, err error) {
	if len(m.By) > 0 {
		err = attempt(func() {
			for _, attribute := range m.By {
				all = append(all, results.By(attribute))
			}
		})
		return all, err
	}
	const mostSlices, itemsPerSlice = 12, 10
	for _, attribute := range usualSlices {
		var by *evallib.Slices
		if attempt(func() { by = results.By(attribute) }) != nil {
			continue // these results lack it
		}
		if n := len(by.Names()); n > 1 && n <= min(mostSlices, len(results.Items())/itemsPerSlice) {
			return []*evallib.Slices{by}, nil
		}
	}
	return nil, nil
}

func (r *Report) findDetails() {
	for _, by := range r.Slices {
		r.details = append(r.details, r.sliceTable(by))
		r.warn(by.Warnings()...)
	}
	if len(r.main().leaders) == 0 {
		return
	}
	const mostLabels, mostItems = 30, 10
	best := r.main().leaders[0]
	var t *evallib.Table
	// Not every task has labels, and a measure of a whole ranking has no worst items.
	if attempt(func() { t = r.Results.Breakdown(best) }) == nil && t.Len() > 0 {
		short := r.unrepeated(t.Head(mostLabels), best)
		if t.Len() > mostLabels {
			short.Note(fmt.Sprintf("The first %d of %d rows.", mostLabels, t.Len()))
		}
		r.details = append(r.details, short)
	}
	if attempt(func() { t = r.Results.Worst(best, r.Measure, mostItems) }) == nil && t.Len() > 0 {
		caption := fmt.Sprintf("The %s on which %s does worst, by %s", r.itemsName(), best, r.Measure)
		r.details = append(r.details, r.unrepeated(t, best).Titled(caption))
	}
}

// unrepeated copies a table about one system, without the notes and warnings of the results.
// Any warnings of its own go to the report's.
func (r *Report) unrepeated(t *evallib.Table, system string) *evallib.Table {
	selected, scores := r.Results.Select(system), r.Results.Scores(system, r.Measure)
	shown := task.DiagnosticsOf(scores)
	r.warn(without(t.Warnings(), slices.Concat(selected.Warnings(), diag.Render(shown, diag.Warning)))...)

	columns := t.Columns()
	bare := evallib.NewTable(t.Caption(), columns...)
	for i := range t.Len() {
		var row []any
		for _, column := range columns {
			row = append(row, t.Cell(i, column))
		}
		bare.Add(row...)
	}
	bare.Note(without(t.Notes(), slices.Concat(r.Results.Notes(), selected.Notes(), diag.Render(shown, diag.Note)))...)
	return bare
}

// sliceTable has the systems as rows, unless the slices are too many for a page's width and outnumber them.
func (r *Report) sliceTable(by *evallib.Slices) *evallib.Table {
	const mostSideBySide = 6
	systems := r.order()
	var labels []string
	var cells []map[string]evallib.Cell
	for _, name := range by.Names() {
		slice := by.Slice(name)
		var scored []int
		for _, system := range systems {
			scored = append(scored, scoredItems(slice.Scores(system, r.Measure)))
		}
		labels = append(labels, fmt.Sprintf("%s (%s)", name, wording.SliceSize(scored)))
		cells = append(cells, valueCells(slice, r.Measure))
	}
	corner, rows, columns := "system", systems, labels
	cell := func(row, column int) evallib.Cell { return cells[column][systems[row]] }
	if len(labels) > max(mostSideBySide, len(systems)) {
		corner, rows, columns = by.Attribute(), labels, systems
		cell = func(row, column int) evallib.Cell { return cells[row][systems[column]] }
	}
	t := evallib.NewTable(fmt.Sprintf("%s by %s", r.Measure, r.sliceName(by)), append([]string{corner}, columns...)...)
	for i, heading := range rows {
		row := []any{heading}
		for j := range columns {
			row = append(row, cell(i, j))
		}
		t.Add(row...)
	}
	if len(systems) > 1 {
		t.Note("The best of each slice is bold. Slices are not tested, and in a small one the best may lead by chance.")
	}
	return t
}

// sliceName spells out an attribute that is a count of something.
func (r *Report) sliceName(by *evallib.Slices) string {
	counted := map[string]string{
		"retrieval relevant": "relevant documents", "alignment links": "gold links", "gramrel relations": "gold relations",
		"extraction templates": "gold templates", "temporal intervals": "intervals",
	}
	if things := counted[r.about.Task+" "+by.Attribute()]; things != "" {
		return "the number of " + things
	}
	return by.Attribute()
}
