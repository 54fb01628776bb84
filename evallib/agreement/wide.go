package agreement

import (
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib/internal/textfile"
)

func (t *reading) wide() (*Ratings, error) {
	item, columns, err := t.wideColumns()
	if err != nil {
		return nil, err
	}
	headings := t.header.Fields
	if t.Item == "" && t.Coders == nil && item == 0 && t.lacksHeader() {
		t.keepFirstRow()
		headings = append([]string{""}, numbered(len(columns))...)
	}
	for c, column := range columns {
		if headings[column] == "" {
			return nil, t.fail("column %d has no heading; name its coder", column+1)
		}
		if int(t.coders.index(headings[column])) != c {
			return nil, t.fail("the coder %q has two columns; rename or remove one", headings[column])
		}
	}
	t.entries = make([]entry, 0, len(t.rows)*min(len(columns), 8))
	const mostFooters = 6
	var lines []int
	for _, row := range t.rows {
		if t.skipsHeader(row) {
			continue
		}
		id := ""
		if item < 0 {
			id = fmt.Sprint(len(lines) + 1)
		} else if id = row.Fields[item]; id == "" {
			return nil, t.file.Errorf(row.Line, "the item is empty; give it an id, or remove the row if it holds totals")
		}
		index := t.items.index(id)
		if int(index) < len(lines) {
			return nil, t.file.Errorf(row.Line, "item %s appears twice (first on line %d); remove one. If the table is long, head its columns item, coder and label; if it has no item column, name its columns in Loader.Coders",
				id, lines[index])
		}
		lines = append(lines, row.Line)
		if row.Line >= t.rows[max(0, len(t.rows)-mostFooters)].Line && textfile.IsSummary(id) {
			t.file.Warnf(row.Line, "the row %q was read as an item; remove it if it sums up the others", id)
		}
		for c, column := range columns {
			t.add(index, int32(c), row.Fields[column], row.Line)
		}
	}
	r, err := t.finish()
	if err != nil {
		return nil, err
	}
	if r.looksLikeCounts() {
		t.file.Warnf(0, "every row has the same sum; if the columns count the coders who chose each category, the coefficients are wrong: a column must be one coder's labels")
	}
	if item == 0 && t.Item == "" && t.Coders == nil && itemColumn(t.header) < 0 && r.idsLookLikeRatings() {
		t.file.Warnf(t.header.Line, "the first column was read as the items' ids, but looks like ratings; if it is a coder's, list all coders in Loader.Coders")
	}
	return r, nil
}

// wideColumns finds the items' column, or -1 if there is none, and the coders'.
func (t *reading) wideColumns() (item int, coders []int, err error) {
	fields := t.header.Fields
	// pandas and R write row numbers, with no heading, before the real ids.
	first := 0
	if fields[0] == "" && itemColumn(t.header) > 0 {
		first = 1
	}
	if item, err = t.column(t.Item, max(t.itemColumnWhere(false), 0)); err != nil {
		return 0, nil, err
	}
	for _, coder := range t.Coders {
		column, err := t.column(coder, 0)
		if err != nil {
			return 0, nil, err
		}
		coders = append(coders, column)
	}
	stem := func(heading string) string { return strings.TrimRight(heading, "0123456789") }
	switch {
	case t.Coders != nil && slices.Contains(coders, item):
		return -1, coders, nil
	case t.Coders != nil:
		return item, coders, nil
	case t.Item == "" && stem(fields[0]) != "" && !t.lacksHeader() &&
		!slices.ContainsFunc(fields, func(heading string) bool { return stem(heading) != stem(fields[0]) }):
		item = -1
		t.file.Warnf(t.header.Line, "the first column is headed like the others, so it was read as a coder, and the items were numbered")
	}
	for column := first; column < len(fields); column++ {
		switch heading := fields[column]; {
		case column == item:
			continue
		case isRemarks(heading) && !t.lacksHeader():
			t.file.Warnf(t.header.Line, "the column %s was left out; if it holds a coder's ratings, list it in Loader.Coders", heading)
			continue
		case isSummary(heading):
			t.file.Warnf(t.header.Line, "the column %s counts as a coder; if it was worked out from the others, list the real ones in Loader.Coders", heading)
		}
		coders = append(coders, column)
	}
	return item, coders, nil
}

// lacksHeader reports whether the first row reads like those under it.
func (t *reading) lacksHeader() bool {
	isNumber := func(text string) bool { _, ok := number(strings.Replace(text, ",", ".", 1)); return ok }
	fields := t.header.Fields
	if fields[0] == "" || itemColumn(t.header) >= 0 || (!isNumber(fields[0]) && isNumber(t.rows[0].Fields[0])) {
		return false
	}
	headings := positions(fields[1:])
	delete(headings, "")
	for _, row := range t.rows {
		if slices.ContainsFunc(row.Fields[1:], func(label string) bool { _, ok := headings[label]; return ok }) && !slices.Equal(row.Fields, fields) {
			return true
		}
	}
	return isNumber(fields[0]) || !slices.ContainsFunc(fields[1:], func(text string) bool { return !isNumber(text) && !t.isMissing(text) })
}

// isRemarks reports whether a column's heading says that it holds text, ids or something else about the ratings.
func isRemarks(heading string) bool {
	return textfile.WordsOf(heading).EndIn("note notes comment comments remark remarks text description sentence id index confidence conf time timestamp")
}

// isSummary reports whether a column's heading says that it was worked out from the others.
func isSummary(heading string) bool {
	return textfile.WordsOf(heading).Has("gold majority consensus adjudicated adjudication final mean avg average median total sum sd std agree agreement match")
}

// idsLookLikeRatings reports whether the ids are numbers in no order, nearly all within the range of the ratings.
func (r *Ratings) idsLookLikeRatings() bool {
	const fewItems = 4
	if r.numbers == nil || len(r.items) < fewItems {
		return false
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
	return 4*within >= 3*len(ids) && (!slices.IsSorted(ids) || !allWhole(ids))
}
