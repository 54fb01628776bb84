package agreement

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

// wide reads a row for each item and a column for each coder.
func (t *reading) wide() (*Ratings, error) {
	if !t.IsStated("Coders") {
		t.Assign("Coder")
		t.Assign("Label")
	}
	t.settleItem()
	if !t.IsStated("Coders") {
		t.Assign("Coders", slices.DeleteFunc(t.Spare(), isRemarks)...)
	}
	columns := t.Several("Coders")
	if err := t.nameEach(&t.coders, "coder", columns); err != nil {
		return nil, err
	}
	t.entries, t.codersAreHeadings = make([]entry, 0, len(t.Rows)*min(len(columns), 8)), t.HasHeader()
	err := t.eachItem(func(item int32, row tabular.Row) error {
		for c := range columns {
			t.rate(item, int32(c), &columns[c], row)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	r, err := t.finish()
	if err == nil && !t.IsStated("Coders") {
		t.doubtWide(r)
	}
	return r, err
}

// settleItem finds the ids of a table with a row per item: under a usual heading, in an index, or in the first column.
func (t *reading) settleItem() {
	item, first, all := t.Column("Item"), t.At(0), t.Columns()
	stem := func(c tabular.Column) string { return strings.TrimRight(c.Heading, "0123456789") }
	isHeadedLikeAll := stem(first) != "" &&
		!slices.ContainsFunc(all, func(c tabular.Column) bool { return stem(c) != stem(first) })
	switch index := slices.IndexFunc(all, tabular.Column.IsIndex); {
	case t.IsStated("Item") || t.Format == textfile.Npy:
	case isHeadedLikeAll:
		t.Assign("Item") // rater1, rater2, rater3
	case item.Found():
		if id := t.Find("id"); id.Found() && id.At != item.At && !t.IsStated("Group") && !item.IsDistinct() {
			t.Assign("Item", id)
		}
	case index >= 0:
		t.Assign("Item", all[index])
	case first.IsSpare():
		t.Assign("Item", first)
	}
}

// nameEach enters the headings of the coders' or the items' columns. Without a header they are numbered.
func (t *reading) nameEach(all *vocabulary, kind string, columns []tabular.Column) error {
	for i, column := range columns {
		name := column.Heading
		if !t.HasHeader() {
			name = fmt.Sprint(i + 1)
		}
		if name == "" {
			return t.file.Errorf(t.Header.Line, "%v has no heading; name its %s", column, kind)
		}
		if int(all.index(name)) != i {
			return t.file.Errorf(t.Header.Line, "the %s %q has two columns; rename or remove one", kind, name)
		}
	}
	return nil
}

// eachItem goes through a table that has a row per item. The columns without a role describe the items.
func (t *reading) eachItem(use func(item int32, row tabular.Row) error) error {
	const mostFooters = 6
	item, group := t.Column("Item"), t.Column("Group")
	for i, row := range t.Rows {
		index, err := t.itemOf(i, item, group)
		if err == nil && int(index) < i {
			err = t.file.Errorf(row.Line, "item %s appears twice (first on line %d); remove one",
				t.items.names[index], t.firstRows[index].Line)
		}
		if err != nil {
			return fmt.Errorf("%w. %s", err, t.otherItems())
		}
		if id := t.items.names[index]; i >= len(t.Rows)-mostFooters && textfile.IsSummary(id) {
			t.file.Warnf(row.Line, "the row %q was read as an item; remove it if it sums up the others", id)
		}
		if err := use(index, row); err != nil {
			return err
		}
	}
	t.describeItems(t.Spare())
	return nil
}

// otherItems gives the readings of a table whose column of ids doesn't tell its rows apart.
func (t *reading) otherItems() string {
	advice := "If the table has no column of ids, use " + t.With("Item", textfile.None)
	others := slices.DeleteFunc(t.Columns(), func(c tabular.Column) bool { return c.At == t.Column("Item").At })
	if ids := keep(others, tabular.Column.IsDistinct); len(ids) > 0 && len(ids) < len(others) {
		advice += "; if another column has them, " + t.Cures("Item", ids...)
	}
	if last := len(others) - 1; last > 0 && !t.IsStated("Coders") && !t.IsStated("Counts") {
		long := textfile.Settings{"Item": t.Column("Item").Name(), "Coder": others[last-1].Name(), "Label": others[last].Name()}
		advice += "; if it has a row per rating, name the columns, as in " + t.with(long)
	}
	return advice
}

// coderRows reads a row for each coder and a column for each item.
func (t *reading) coderRows() (*Ratings, error) {
	columns, coder := t.Several("Items"), t.Column("Coder")
	if err := t.nameEach(&t.items, "item", columns); err != nil {
		return nil, err
	}
	for i, row := range t.Rows {
		name := coder.Text(row)
		if !coder.Found() {
			name = fmt.Sprint(i + 1)
		} else if name == "" {
			return nil, t.file.Errorf(row.Line, "the coder is empty; name it, or use %s", t.With("Coder", textfile.None))
		}
		index := t.coders.index(name)
		for item := range columns {
			t.rate(int32(item), index, &columns[item], row)
		}
	}
	return t.finish()
}

// counts reads a row for each item and a column for each label. The labels are a scale, in the order of the columns.
func (t *reading) counts() (*Ratings, error) {
	t.settleItem()
	columns, labels := t.Several("Counts"), t.labelsOf("Counts")
	if label, found := names.Duplicate(labels); found {
		return nil, t.file.Errorf(t.Header.Line, "the label %q has two columns; rename or remove one", label)
	}
	t.anonymous = true
	most := float64(matrixItems.Value())
	err := t.eachItem(func(item int32, row tabular.Row) error {
		for c, column := range columns {
			if t.isMissing(column.Value(row)) {
				continue
			}
			count, err := column.Float(row)
			switch {
			case err != nil:
				return err
			case count < 0 || count != math.Trunc(count):
				return t.file.Errorf(row.Line, "%v holds %v; a count of coders is a whole number from 0 up", column, count)
			case count+float64(len(t.entries)) > most:
				return t.file.Errorf(row.Line, "the table counts more ratings than %v", matrixItems)
			}
			vote := entry{rating{0, t.labels.index(labels[c])}, item, int32(row.Line)}
			t.entries = append(t.entries, slices.Repeat([]entry{vote}, int(count))...)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	r, err := t.finish()
	if err != nil {
		return nil, err
	}
	r.relabel(labels, true)
	return r, nil
}

// The words in the headings of columns that are about the ratings, and of those worked out from them.
var (
	remarkWords = positions(strings.Fields(
		"note notes comment comments remark remarks text description sentence id index confidence conf time timestamp"))
	derivedWords = positions(strings.Fields(
		"gold majority consensus adjudicated adjudication final mean avg average median total sum sd std " +
			"agree agreement match"))
)

func hasWord(heading string, words map[string]int32) bool {
	return slices.ContainsFunc(textfile.WordsOf(heading), func(word string) bool { _, ok := words[word]; return ok })
}

// isRemarks reports whether a column's heading says that it holds text, ids or something else about the ratings.
func isRemarks(column tabular.Column) bool {
	words := textfile.WordsOf(column.Heading)
	if len(words) == 0 {
		return false
	}
	_, isRemark := remarkWords[words[len(words)-1]]
	return isRemark
}

// doubtWide gives the other readings of a table whose coders were not stated.
func (t *reading) doubtWide(r *Ratings) {
	item, coders, line := t.Column("Item"), t.Several("Coders"), t.Header.Line
	isItemSure := t.IsStated("Item") || textfile.WordsOf(item.Heading).Has(itemWords)
	lists := keep(coders, func(c tabular.Column) bool { return strings.HasPrefix(c.Text(t.Rows[0]), "[") })
	switch {
	case len(lists) == 1 && t.Format == textfile.JSON && t.file.Layout.Rows == "":
		rows := textfile.Settings{"Layout.Rows": lists[0].Heading}
		if !strings.Contains(lists[0].Text(t.Rows[0]), "{") {
			rows["Coder"], rows["Label"] = textfile.None, "value"
		}
		t.file.Doubtf(0, "%v was read as one coder's; if it lists an item's ratings, use %s", lists[0], t.with(rows))
		r.doubts = nil
	case !t.IsStated("Item") && !t.file.Layout.Transposed && t.hasCodersInRows(isItemSure):
		t.file.Doubtf(line, "the %s were read as coders, and the %s as items; if the coders are in rows, use %s",
			names.Count(len(coders), "column"), names.Count(len(t.Rows), "row"), t.turned(item))
		r.doubts = nil
	case r.looksLikeCounts():
		t.file.Doubtf(line, "every row has the same sum; if the columns count the coders who chose each label, use %s",
			t.With("Counts", namesOf(coders)))
	case !isItemSure && item.Found() && !item.IsIndex() && r.idsLookLikeRatings():
		t.file.Doubtf(line, "the first column was read as the items' ids, but looks like ratings; "+
			"if it is a coder's, use %s", t.With("Item", textfile.None))
	}
	for _, column := range t.Spare() {
		if len(coders) < 2 || r.numbers == nil && !isID(column) && t.holdsLabels(column) {
			t.file.Doubtf(line, "%v was left out; if it holds a coder's ratings, use %s",
				column, t.With("Coders", append(namesOf(coders), column.Title())))
		}
	}
	var derived, real []tabular.Column
	for _, column := range coders {
		if hasWord(column.Heading, derivedWords) {
			derived = append(derived, column)
		} else {
			real = append(real, column)
		}
	}
	if len(derived) > 0 && len(real) > 1 {
		doubt := diag.Warnf(diag.LayoutDoubt, "the column %s counts as a coder; if it was worked out from the others, use %s",
			names.List(namesOf(derived), 5), t.With("Coders", namesOf(real)))
		doubt.Against = namesOf(derived) // so that it goes when they do
		t.file.Report(line, doubt)
	}
}

// hasCodersInRows goes by what the rows and the columns are called, or else by there being fewer rows.
func (t *reading) hasCodersInRows(isItemSure bool) bool {
	item, coders := t.Column("Item"), t.Several("Coders")
	allSay := func(texts []string, words string) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return !textfile.WordsOf(text).Has(words) })
	}
	const people = coderWords + " respondent participant reviewer expert"
	switch columns := namesOf(coders); {
	case len(t.Rows) < 2 || allSay(columns, people+" r"):
		return false
	case allSay(columns, itemWords+" q question text tweet") && !isItemSure:
		return true
	case item.Found() && (allSay(item.Texts(), people) || allSay([]string{item.Heading}, people+" timestamp email")):
		return true
	}
	return !isItemSure && len(coders) > len(t.Rows)
}

// turned gives the call for a table with a row for each coder. Columns that hold no ratings can't just be transposed.
func (t *reading) turned(coder tabular.Column) string {
	isAboutCoder := func(c tabular.Column) bool {
		words := textfile.WordsOf(c.Heading)
		isShort := len(words) < 4 && !strings.ContainsAny(c.Heading, "0123456789")
		return c.At == coder.At || c.IsIndex() || isShort && (isRemarks(c) || words.Has("name username email age gender"))
	}
	items := slices.DeleteFunc(t.Columns(), isAboutCoder)
	isPlain := len(items) == t.Width-1 && coder.At == 0 && coder.IsDistinct()
	switch {
	case isPlain && t.HasHeader():
		return t.With("Layout.Transposed", true)
	case !t.HasHeader() && !coder.Found():
		return t.with(textfile.Settings{"Layout.Transposed": true, "Layout.NoHeader": true, "Item": textfile.None})
	}
	return t.With("Items", namesOf(items))
}

// looksLikeCounts reports whether every item's numbers are whole and have one sum, as
// they would in a table of how many coders chose each category.
func (r *Ratings) looksLikeCounts() bool {
	const fewItems = 4
	if r.numbers == nil || r.numbers[0] < 0 || len(r.labels) < 2 || len(r.items) < fewItems || !allWhole(r.numbers) {
		return false
	}
	total := 0.0
	for item, p := range r.profiles {
		if item > 0 && p.sum(r.numbers) != total {
			return false
		}
		total = p.sum(r.numbers)
	}
	return true
}

func allWhole(numbers []float64) bool {
	return !slices.ContainsFunc(numbers, func(v float64) bool { return v != float64(int64(v)) })
}

// idsLookLikeRatings reports whether the ids are numbers in no order, nearly all within the range of the ratings.
func (r *Ratings) idsLookLikeRatings() bool {
	const fewItems = 4
	if r.numbers == nil {
		isLabel := positions(r.labels)
		return !slices.ContainsFunc(r.items, func(id string) bool { _, ok := isLabel[id]; return !ok })
	}
	ids, within := make([]float64, len(r.items)), 0
	for i, id := range r.items {
		v, ok := number(strings.Replace(id, ",", ".", 1))
		if !ok {
			return false
		}
		if ids[i] = v; v >= r.numbers[0] && v <= r.numbers[len(r.numbers)-1] {
			within++
		}
	}
	return len(ids) >= fewItems && 4*within >= 3*len(ids) && (!slices.IsSorted(ids) || !allWhole(ids))
}
