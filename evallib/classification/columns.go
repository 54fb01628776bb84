package classification

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

const readAsHeader = "this line was read as a header; if it is an item, put a header with id and label above it"

// headings are the columns that a first row names. One that it lacks is -1.
type headings struct{ id, ofGold, ofSystem, either int }

func headingsOf(rows []textfile.Row) headings {
	first := rows[0]
	h := headings{
		id:       first.Find("id", "item", "item id", "doc id", "document"),
		ofGold:   first.Find("gold", "gold label", "true label", "truth", "y true", "reference"),
		ofSystem: first.Find("prediction", "predictions", "predicted", "predicted label", "pred", "y pred", "system"),
		either:   first.Find("label", "labels", "class", "category", "tag"),
	}
	for column, heading := range first.Fields {
		// A heading such as pred_label must hold labels, if there are any to compare with.
		isLabels := func() bool { return h.either < 0 || sharesLabels(rows[1:], column, h.either) }
		switch words, author := textfile.WordsOf(heading), textfile.AuthorOf(heading); {
		case len(first.Fields) == 1 || len(words) < 2 && words.Has("model key"):
		case author == textfile.System && (h.ofSystem < 0 || strings.EqualFold(first.Fields[h.ofSystem], "output")) && isLabels():
			h.ofSystem = column
		case author == textfile.Annotators && h.ofGold < 0 && isLabels():
			h.ofGold = column
		case h.id < 0 && len(words) > 1 && words.EndIn("id") && isDistinct(rows, column):
			h.id = column
		}
	}
	if h.id < 0 {
		h.id = first.Find("index")
	}
	return h
}

// sharesLabels reports whether most of a column's values are found in another.
func sharesLabels(body []textfile.Row, column, other int) bool {
	labels, shared := frequencies(fieldsIn(body, other)), 0
	for _, row := range body {
		if labels[row.Fields[column]] > 0 {
			shared++
		}
	}
	return 2*shared > len(body)
}

func hasFewValues(body []textfile.Row, column int) bool {
	values := len(frequencies(fieldsIn(body, column)))
	return values > 1 && 2*values <= len(body)
}

func fieldsIn(rows []textfile.Row, column int) []string {
	fields := make([]string, len(rows))
	for i, row := range rows {
		fields[i] = row.Fields[column]
	}
	return fields
}

func isDistinct(rows []textfile.Row, column int) bool {
	_, repeats := names.Duplicate(fieldsIn(rows, column))
	return !repeats
}

// isLabelBelow reports that a would-be heading, such as "system", is one of the labels under it.
func (h headings) isLabelBelow(rows []textfile.Row) bool {
	first, column := rows[0].Fields, len(rows[0].Fields)-1
	if h.id >= 0 && column > 0 || column > 1 || column == 0 && isSureHeading(first[0]) {
		return false
	}
	return slices.ContainsFunc(rows[1:], func(row textfile.Row) bool {
		return row.Fields[column] == first[column] && (column == 0 || row.Fields[0] != first[0])
	})
}

// isUnknownHeader reports a first row that is unlike all others: it has no id, as data frames write
// their header, or the only one without a digit, and a label that no other row has.
func isUnknownHeader(rows []textfile.Row) bool {
	const digits = "0123456789"
	first := rows[0].Fields
	if len(first) != 2 || len(rows) < 3 || strings.ContainsAny(first[0], digits) {
		return false
	}
	return !slices.ContainsFunc(rows[1:], func(row textfile.Row) bool {
		return !strings.ContainsAny(row.Fields[0], digits) || row.Fields[1] == first[1] && first[0] != ""
	})
}

func unheadedColumns(f *textfile.File, rows []textfile.Row) (id, label int, hasHeader bool, err error) {
	first, width := rows[0], len(rows[0].Fields)
	hasHeader = isUnknownHeader(rows)
	switch {
	case width > 2:
		err = f.Errorf(first.Line, "there are %s; give an id and a label, or a header that calls two of them id and label", names.Count(width, "column"))
	case hasHeader && first.Fields[0] != "":
		f.Warnf(first.Line, readAsHeader)
	case slices.Equal(first.Fields, []string{"0", "1"}) && len(rows) > 1 && rows[1].Fields[0] != "1":
		f.Warnf(first.Line, "this line was read as an item; if it is the header that pandas gives columns without names, call them id and label")
	}
	return width - 2, width - 1, hasHeader, err
}

// columns finds the ids, or -1, and the labels. One file may hold both the gold's and a system's.
func (r *reader) columns(f *textfile.File, rows []textfile.Row) (id, label int, hasHeader bool, err error) {
	first, width, h := rows[0], len(rows[0].Fields), headingsOf(rows)
	if max(h.ofGold, h.ofSystem, h.either) < 0 && (h.id < 0 || width == 1) || h.isLabelBelow(rows) {
		return unheadedColumns(f, rows)
	}
	if at := first.Find("confidence", "probability", "prob"); r.isGold && at >= 0 && h.ofGold < 0 && h.ofSystem < 0 {
		f.Warnf(first.Line, "the gold has a column %s, as a system's output does; check that the two are not swapped", textfile.Excerpt(first.Fields[at]))
	}
	own, other := h.ofSystem, h.ofGold
	if r.isGold {
		own, other = h.ofGold, h.ofSystem
	}
	switch {
	case own >= 0:
		label = own
	case h.either >= 0:
		label = h.either
	case other >= 0:
		if label = unnamedLabels(rows, other, h.id); label < 0 {
			label = other
			f.Warnf(first.Line, "the labels are headed %s; check that the gold and the system are not swapped", textfile.Excerpt(first.Fields[other]))
		}
	case width == 2:
		label = 1 - h.id
	default:
		return 0, 0, false, f.Errorf(first.Line, "no column is called label; the header has %s", names.List(first.Fields, 8))
	}
	warnOfRivals(f, rows, label, h.id, other, h.either)
	if id = h.id; id < 0 && !slices.Contains([]int{h.ofGold, h.ofSystem, h.either}, 0) && (width == 2 || first.Fields[0] == "") {
		id = 0
	}
	switch {
	case id < 0 && width > 1 && (h.ofSystem < 0 || max(h.ofGold, h.either) < 0):
		f.Warnf(first.Line, "no column is called id, so the items pair by position")
	case width == 1 && !isSureHeading(first.Fields[0]), // "gold" or "system" may well be a label
		id == 0 && h.id < 0 && first.Fields[0] != "" && first.Find("text", "sentence") != 0:
		f.Warnf(first.Line, readAsHeader)
	}
	r.keepContext(rows, id, label, h.ofGold, h.ofSystem, h.either, first.Find("index"))
	return id, label, true, nil
}

// unnamedLabels finds a column, such as "sentiment" or "bert", that holds the same labels as the other side's; or -1.
func unnamedLabels(rows []textfile.Row, other, id int) int {
	for column, heading := range rows[0].Fields[:min(len(rows[0].Fields), mostColumns)] {
		if column != other && column != id && heading != "" && textfile.AuthorOf(heading) != textfile.AuthorOf(rows[0].Fields[other]) &&
			!isDistinct(rows, column) && sharesLabels(rows[1:], column, other) {
			return column
		}
	}
	return -1
}

// mostColumns are searched for labels; a wider table holds features.
const mostColumns = 50

// warnOfRivals names another column that may hold the labels that were meant: one with the same
// labels or, beside a heading as vague as "category", any with few values.
func warnOfRivals(f *textfile.File, rows []textfile.Row, label int, known ...int) {
	header, body := rows[0], rows[1:]
	isVague := textfile.Row{Fields: header.Fields[label : label+1]}.Find("class", "category", "tag") == 0
	for column, heading := range header.Fields[:min(len(header.Fields), mostColumns)] {
		if column == label || heading == "" || slices.Contains(known, column) {
			continue
		}
		if sharesLabels(body, column, label) || isVague && hasFewValues(body, column) {
			f.Warnf(header.Line, "the labels were read from column %d, %s, and not from column %d, %s; head a gold's column gold, and a system's prediction",
				label+1, textfile.Excerpt(header.Fields[label]), column+1, textfile.Excerpt(heading))
			return
		}
	}
}

// keepContext keeps the first few columns that aren't read, such as the text, to check the pairing by.
func (r *reader) keepContext(rows []textfile.Row, read ...int) {
	const mostKept = 4
	r.context = map[string][]string{}
	body := slices.DeleteFunc(slices.Clone(rows[1:]), func(row textfile.Row) bool { return slices.Equal(row.Fields, rows[0].Fields) })
	for column, heading := range rows[0].Fields {
		if heading != "" && !slices.Contains(read, column) && len(r.context) < mostKept {
			r.context[strings.ToLower(heading)] = fieldsIn(body, column)
		}
	}
}

// checkPairing warns if a column that both files have tells the items apart, and disagrees with the
// rows that were paired. positions gives the system's row for each of the gold's, or -1.
func (k key) checkPairing(system *System, positions []int) []string {
	for _, heading := range slices.Sorted(maps.Keys(system.context)) {
		ofGold, ofSystem := k.context[heading], system.context[heading]
		counts, moved, first := frequencies(ofGold), 0, 0
		for i, at := range positions[:min(len(positions), len(ofGold))] {
			if at >= 0 && at < len(ofSystem) && ofSystem[at] != ofGold[i] && counts[ofSystem[at]] == 1 {
				if moved++; moved == 1 {
					first = i
				}
			}
		}
		if moved > 1 && 2*len(counts) > len(ofGold) {
			return []string{fmt.Sprintf("%s has %s paired with another %s than their own, such as %s with the gold's %s; give both files a column id",
				system.name, names.Count(moved, "row"), heading, textfile.Excerpt(ofSystem[positions[first]]), textfile.Excerpt(ofGold[first]))}
		}
	}
	return nil
}
