package agreement

import (
	"fmt"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
	"evalnb/internal/limit"
)

// NewRatingsFromMatrix takes two coders' confusion matrix, with the first one's labels down
// the rows. Each count becomes so many items. The labels are a scale, as in [Ratings.OnScale].
//
//	agreement.NewRatingsFromMatrix([]string{"yes", "no"}, [][]int{{20, 5}, {10, 15}})
func NewRatingsFromMatrix(labels []string, counts [][]int) (*Ratings, error) {
	items, err := checkMatrix(labels, counts)
	if err != nil {
		return nil, err
	}
	r := &Ratings{origin: &origin{isMatrix: true}, coders: []string{"coder 1", "coder 2"}, items: numbered(items), starts: make([]int, 1, items+1), ratings: make([]rating, 0, 2*items)}
	for row, label := range labels {
		r.labels = append(r.labels, canonical(textfile.Composed(label)))
		for column, count := range counts[row] {
			for range count {
				r.ratings = append(r.ratings, rating{0, int32(row)}, rating{1, int32(column)})
				r.starts = append(r.starts, len(r.ratings))
			}
		}
	}
	if label, found := names.Duplicate(r.labels); found {
		return nil, fmt.Errorf("the label %q appears twice in the matrix", label)
	}
	if r.said = r.warnings(diag.LookAlike, names.LookAlikes("label", r.labels)...); endsInTotals(counts) {
		r.said = append(r.said, diag.Warnf(diag.OddContent,
			"the matrix's last row and column sum up the others, but %q counts as a label; leave the totals out", labels[len(labels)-1]))
	}
	r.relabel(r.labels, true)
	return r, nil
}

// matrixItems bounds what a few counts can stand for.
var matrixItems = limit.Limit{Variable: "EVALNB_MAX_MATRIX_ITEMS", Default: 20_000_000}

func checkMatrix(labels []string, counts [][]int) (items int, err error) {
	if len(labels) == 0 || len(counts) != len(labels) {
		return 0, fmt.Errorf("the matrix has %s and %s; it needs a row for each label", names.Count(len(labels), "label"), names.Count(len(counts), "row"))
	}
	allowed := matrixItems.Value()
	for i, row := range counts {
		if len(row) != len(labels) {
			return 0, fmt.Errorf("row %d of the matrix has %s; it needs one for each of the %d labels", i+1, names.Count(len(row), "count"), len(labels))
		}
		for _, count := range row {
			if count < 0 {
				return 0, fmt.Errorf("row %d of the matrix has the count %d; none can be below 0", i+1, count)
			}
			if int64(count) > allowed-int64(items) {
				return 0, fmt.Errorf("the matrix counts more items than %v", matrixItems)
			}
			items += count
		}
	}
	if items == 0 {
		return 0, fmt.Errorf("the matrix counts no items: all %d cells are 0", len(labels)*len(labels))
	}
	return items, nil
}

// endsInTotals reports whether a matrix was copied with its margins.
func endsInTotals(counts [][]int) bool {
	last := len(counts) - 1
	for i := range counts {
		across, down := 0, 0
		for j := range last {
			across, down = across+counts[i][j], down+counts[j][i]
		}
		if across != counts[i][last] || down != counts[last][i] {
			return false
		}
	}
	return last >= 2
}

// matrixLabels bounds work that looks at every two labels.
var matrixLabels = limit.Limit{Variable: "EVALNB_MAX_MATRIX_LABELS", Default: 2000}

// ConfusionMatrix counts how often the first of two coders gave each label (rows) while the
// second gave each other (columns), over the items that both rated.
//
//	plots.ConfusionMatrix(agreement.ConfusionMatrix(ratings.Select("ann", "bob")))
func ConfusionMatrix(ratings *Ratings) (*evallib.Table, error) {
	if err := ratings.checkTwoCoders("a confusion matrix", "ByPair"); err != nil {
		return nil, err
	}
	size := len(ratings.labels)
	if int64(size) > matrixLabels.Value() {
		return nil, fmt.Errorf("a confusion matrix of %d labels is larger than %v; ByLabel has a row for each", size, matrixLabels)
	}
	counts := make([][]int, size+1) // with the totals last
	for row := range counts {
		counts[row] = make([]int, size+1)
	}
	for _, pair := range ratings.labelPairs() {
		for _, row := range [][]int{counts[pair[0]], counts[size]} {
			row[pair[1]]++
			row[size]++
		}
	}
	first, second, headings := ratings.coders[0], ratings.coders[1], append(ratings.Labels(), "total")
	t := evallib.NewTable(fmt.Sprintf("%s (rows) against %s (columns)", first, second), slices.Concat([]string{first + ` \ ` + second}, headings)...)
	for row, heading := range headings {
		cells := []any{heading}
		for column, count := range counts[row] {
			cell := evallib.Cell{Value: float64(count), Format: "%.0f"}
			if column == row && row < size {
				cell.Tone = evallib.Good
			}
			cells = append(cells, cell)
		}
		t.Add(cells...)
	}
	return footnoted(t, ratings.diagnostics()), nil
}

// labelPairs gives the two coders' labels for each item that both rated.
func (r *Ratings) labelPairs() [][2]int32 {
	pairs := make([][2]int32, 0, len(r.ratings)-len(r.items))
	for item := range r.items {
		if both := r.of(item); len(both) == 2 {
			var pair [2]int32
			pair[both[0].coder], pair[both[1].coder] = both[0].label, both[1].label
			pairs = append(pairs, pair)
		}
	}
	return pairs
}
