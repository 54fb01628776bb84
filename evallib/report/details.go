package report

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/view"
	"evalnb/evallib/ner"
	"evalnb/internal/wording"
)

// Details shows the main measure in each slice, and the best system's scores by label and its worst items.
func (r *Report) Details() evallib.View {
	var page view.Page
	for _, t := range r.details {
		addTable(&page, t)
	}
	if r.details == nil {
		page.Paragraph(fmt.Sprintf("No %s stands out under %s, and there are no slices.", r.about.ItemName, r.Measure))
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
	best := r.main().leaders[0]
	r.Confusions = r.confusions(best)
	for _, t := range []*evallib.Table{r.breakdown(best), r.worst(best)} {
		if t != nil {
			r.details = append(r.details, t)
		}
	}
}

// breakdown is nil for a task without labels.
func (r *Report) breakdown(system string) (t *evallib.Table) {
	const mostRows = 50
	// The verdicts that qa counts are not those of SQuAD's rules.
	if r.about.Task == "qa" && !r.hasMeasure(qaMatching...) {
		return nil
	}
	if attempt(func() { t = r.Results.Breakdown(system) }) != nil || t.Len() == 0 {
		return nil
	}
	short := r.unrepeated(t.Head(mostRows), system)
	if t.Len() > mostRows {
		short.Note(fmt.Sprintf("The first %d of %d rows.", mostRows, t.Len()))
	}
	return short
}

// worst is nil for a measure of the whole, in which no item has a share.
func (r *Report) worst(system string) (t *evallib.Table) {
	const mostItems = 10
	results := r.Results
	if r.Slices != nil {
		results = r.Slices[0].Whole() // its table has the items' attribute
	}
	if attempt(func() { t = task.WithChosenAttributes(results).Worst(system, r.Measure, mostItems) }) != nil || t.Len() == 0 {
		return nil
	}
	if t = t.Head(r.harmful(t, system)); t.Len() == 0 {
		return nil
	}
	t = r.unrepeated(t, system).Titled(fmt.Sprintf("The %s on which %s does worst, by %s", r.itemsName(), system, r.Measure))
	columns := t.Columns()
	last := t.Cell(t.Len()-1, columns[1])
	if last.Format == "" { // an item has no AUC of its own
		return t.Keep(slices.Delete(columns, 1, 2)...)
	}
	if r.main().measure.Pooling.IsMean() {
		isUnlike := func(v float64) bool { return v != last.Value }
		alike := len(slices.DeleteFunc(r.Results.Scores(system, r.Measure).Values(), isUnlike))
		if listed := len(slices.DeleteFunc(t.Column(columns[1]), isUnlike)); alike > listed {
			t.Note(fmt.Sprintf("%s score %v; the first are listed.", names.Count(alike, r.about.ItemName), last))
		}
	}
	return t
}

// harmful counts the rows at the top of a table of worst items that do harm. The rest are there only to fill it.
func (r *Report) harmful(worst *evallib.Table, system string) int {
	scores := r.Results.Scores(system, r.Measure)
	columns := worst.Columns()
	values, isHarmless := worst.Column(columns[1]), func(float64) bool { return false }
	pooling := scores.Measure().Pooling
	if pooling.IsMean() {
		best := slices.DeleteFunc(scores.Values(), math.IsNaN)
		slices.Sort(best)
		if !scores.Measure().LowerIsBetter {
			slices.Reverse(best)
		}
		isHarmless = func(v float64) bool { return v == best[0] }
	} else if len(columns) > 2 && columns[2] == "cost" {
		values, isHarmless = worst.Column(columns[2]), func(cost float64) bool { return cost <= 0 }
	}
	if i := slices.IndexFunc(values, isHarmless); i >= 0 {
		return i
	}
	return len(values)
}

// confusions counts the pairs of a gold label and the system's.
func (r *Report) confusions(system string) *evallib.Table {
	const mostLabels = 20
	if t, err := ner.ConfusionMatrix(r.Results, system); err == nil && t.Len() <= mostLabels {
		return r.unrepeated(t, system)
	}
	type labelled interface {
		Labels(items []int) (gold, answers []string)
	}
	trial, items, ok := task.TrialOf[labelled](r.Results, system)
	if !ok {
		return nil
	}
	gold, answers := trial.Labels(items)
	counts, inGold, given := map[[2]string]int{}, map[string]bool{}, map[string]bool{}
	for i := range gold {
		counts[[2]string{gold[i], answers[i]}]++
		inGold[gold[i]], given[answers[i]] = true, true
	}
	rows := slices.Sorted(maps.Keys(inGold))
	columns := slices.Concat(rows, without(slices.Sorted(maps.Keys(given)), rows[:min(len(rows), mostLabels+1)]))
	if len(rows) == 0 || len(columns) > mostLabels+1 {
		return nil
	}
	t := evallib.NewTable("Confusion matrix of "+system, append([]string{`gold \ system`}, columns...)...)
	for _, truth := range rows {
		row := []any{truth}
		for _, answer := range columns {
			cell := evallib.Cell{Value: float64(counts[[2]string{truth, answer}]), Format: "%.0f"}
			if answer == truth {
				cell.Tone = evallib.Good
			}
			row = append(row, cell)
		}
		t.Add(row...)
	}
	t.Note(r.notes(isAboutTheData)...)
	return t
}

// unrepeated copies a table about one system, without the notes and warnings of the results.
// Any warnings of its own go to the report's.
func (r *Report) unrepeated(t *evallib.Table, system string) *evallib.Table {
	selected, shown := r.Results.Select(system), task.DiagnosticsOf(r.Results.Scores(system, r.Measure))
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
		cells = append(cells, valueCells(allScores(slice, r.Measure)))
	}
	areComparable := r.main().common == 0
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
			shown := cell(i, j)
			shown.Best = shown.Best && areComparable
			row = append(row, shown)
		}
		t.Add(row...)
	}
	switch {
	case !areComparable:
		t.Note(r.noteOnOwnItems())
	case len(systems) > 1:
		t.Note("The best of each slice is bold. Slices are not tested, and in a small one the best may lead by chance.")
	}
	if r.about.Task == "translation" || r.about.Task == "collocation" {
		t.Note(fmt.Sprintf("Each slice is scored anew among its own %s, so its values don't compare with the whole's.", r.itemsName()))
	}
	return t
}

// sliceName spells out an attribute that is a count of something.
func (r *Report) sliceName(by *evallib.Slices) string {
	counted := map[string]string{
		"retrieval relevant": "relevant documents", "alignment links": "gold links", "gramrel relations": "gold relations",
		"extraction templates": "gold templates", "temporal intervals": "intervals", "qa length": "words in the answer",
	}
	if things := counted[r.about.Task+" "+by.Attribute()]; things != "" {
		return "the number of " + things
	}
	return by.Attribute()
}
