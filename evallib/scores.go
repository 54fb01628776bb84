package evallib

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/names"
)

// Scores are one system's counts for each item under one measure, with the rule that
// pools them. They hold every gold item, in the gold's order, and never change.
type Scores struct {
	system   string
	measure  Measure
	itemName string
	length   int
	ids      []string // nil if items pair by position
	index    *itemIndex
	skipped  []bool // nil if none is
	columns  [][]float64
	origin   *Evaluation // nil for a user's own numbers

	// A measure without a pooling rule has these in place of columns.
	value  float64
	values []float64
}

// NewScores wraps plain numbers, pooled by their mean. They pair by position,
// and only with other Scores that have no ids.
func NewScores(name string, values []float64) Scores {
	return Scores{
		system:  name,
		measure: Measure{Pooling: Mean("value")},
		length:  len(values),
		columns: [][]float64{slices.Clone(values)},
	}
}

// NewItemScores wraps one number per item id, pooled by their mean. They pair by id.
func NewItemScores(name string, items []string, values []float64) (Scores, error) {
	return NewCountScores(name, items, Counts{"value": values}, Measure{Pooling: Mean("value")})
}

// NewCountScores keeps counts per item, for the measure's rule to pool. With nil items they pair by position.
//
//	counts := evallib.Counts{"correct": {3, 1}, "possible": {4, 2}}
//	recall := evallib.Measure{Name: "recall", Pooling: evallib.Ratio("correct", "possible")}
//	evallib.NewCountScores("baseline", nil, counts, recall) // 4/6
func NewCountScores(name string, items []string, counts Counts, measure Measure) (Scores, error) {
	if len(measure.Pooling.counts) == 0 {
		return Scores{}, fmt.Errorf("%s: the measure needs a Pooling rule, such as evallib.Mean or evallib.Ratio", name)
	}
	columns, err := counts.clone().columns(measure.Pooling)
	if err != nil {
		return Scores{}, fmt.Errorf("%s: %w", name, err)
	}
	length := len(items)
	if items == nil {
		length = len(columns[0])
	}
	if err := errors.Join(counts.checkLength(length), checkDistinct("item", items)); err != nil {
		return Scores{}, fmt.Errorf("%s: %w", name, err)
	}
	return Scores{system: name, measure: measure.clone(), length: length, ids: slices.Clone(items), index: &itemIndex{}, columns: columns}, nil
}

func checkDistinct(kind string, all []string) error {
	if name, found := names.Duplicate(all); found {
		return fmt.Errorf("the %s %q appears twice", kind, name)
	}
	return nil
}

// System is the name of the system that was scored.
func (s Scores) System() string { return s.system }

// Measure says what the scores mean. Its Name is empty for plain numbers.
func (s Scores) Measure() Measure { return s.measure.clone() }

// Name is the system's name followed by the measure's.
func (s Scores) Name() string { return strings.TrimSpace(s.system + " " + s.measure.Name) }

// ItemName says what an item is: "topic", "sentence", or just "item".
func (s Scores) ItemName() string { return cmp.Or(s.itemName, "item") }

// Len is the number of items, skipped ones included.
func (s Scores) Len() int { return s.length }

// Items returns the items' ids, or nil if they have none.
func (s Scores) Items() []string { return slices.Clone(s.ids) }

// Skipped reports for each item whether the scorer left it out.
func (s Scores) Skipped() []bool {
	skipped := make([]bool, s.length)
	copy(skipped, s.skipped)
	return skipped
}

func (s Scores) isSkipped(i int) bool { return s.skipped != nil && s.skipped[i] }

func (s Scores) id(i int) string {
	if s.ids == nil {
		return strconv.Itoa(i + 1)
	}
	return s.ids[i]
}

// Counts returns the counts that the measure's rule pools.
func (s Scores) Counts() Counts {
	counts := make(Counts, len(s.columns))
	for i, column := range s.columns {
		counts[s.measure.Pooling.counts[i]] = slices.Clone(column)
	}
	return counts
}

// Value pools the items that were scored. For F it is not the mean of [Scores.Values].
func (s Scores) Value() float64 {
	if !s.measure.Pooling.CanPool() {
		if s.length == 0 {
			return math.NaN()
		}
		return s.value
	}
	return s.measure.Pooling.Pool(s.totals())
}

func (s Scores) totals() (totals []float64, items float64) {
	totals = make([]float64, len(s.columns))
	for c, column := range s.columns {
		for i, count := range column {
			if !s.isSkipped(i) {
				totals[c] += count
			}
		}
	}
	for i := range s.length {
		if !s.isSkipped(i) {
			items++
		}
	}
	return totals, items
}

// Values gives each item's own score. It is NaN where the item was skipped or its score is undefined.
func (s Scores) Values() []float64 {
	values := make([]float64, s.length)
	row := make([]float64, len(s.columns))
	for i := range values {
		values[i] = s.itemValue(i, row)
	}
	return values
}

// Item gives the score of the item with that id. Items without ids are called "1", "2" and so on.
func (s Scores) Item(id string) float64 {
	return s.itemValue(s.row(id), make([]float64, len(s.columns)))
}

func (s Scores) allIDs() []string {
	if s.ids != nil {
		return s.ids
	}
	ids := make([]string, s.length)
	for i := range ids {
		ids[i] = s.id(i)
	}
	return ids
}

func (s Scores) itemValue(i int, row []float64) float64 {
	switch {
	case s.isSkipped(i):
		return math.NaN()
	case s.values != nil:
		return s.values[i]
	}
	for c, column := range s.columns {
		row[c] = column[i]
	}
	return s.measure.Pooling.Pool(row, 1)
}

// Subset keeps the items with these ids, in this order: for scoring a sample of topics.
func (s Scores) Subset(items ...string) Scores {
	if !s.measure.Pooling.CanPool() {
		panic(fmt.Errorf("%s is not pooled from its items, so a subset has no value", s.Name()))
	}
	if err := checkDistinct(s.ItemName(), items); err != nil {
		panic(err)
	}
	rows := make([]int, len(items))
	for i, id := range items {
		rows[i] = s.row(id)
	}
	return s.take(rows)
}

func (s Scores) take(rows []int) Scores {
	taken := s
	taken.length = len(rows)
	taken.index = &itemIndex{}
	taken.ids, taken.skipped, taken.values = pick(s.ids, rows), pick(s.skipped, rows), pick(s.values, rows)
	taken.columns = make([][]float64, len(s.columns))
	for c, column := range s.columns {
		taken.columns[c] = pick(column, rows)
	}
	if len(rows) != s.length {
		taken.value = math.NaN()
	}
	return taken
}

func pick[T any](from []T, rows []int) []T {
	if from == nil {
		return nil
	}
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = from[row]
	}
	return picked
}

// Table lists each item with its score, and the counts behind it where there are a few.
func (s Scores) Table() *Table {
	const mostCounts = 12
	heading := cmp.Or(s.measure.Name, "value")
	columns := []string{s.ItemName(), heading}
	showCounts := len(s.columns) > 1 && len(s.columns) <= mostCounts
	if showCounts {
		columns = append(columns, s.measure.Pooling.counts...)
	}
	// One fraction gives its whole column decimals, so that the digits line up.
	fractional := make([]bool, len(columns)-2)
	for c := range fractional {
		fractional[c] = slices.ContainsFunc(s.columns[c], func(v float64) bool { return math.Abs(v-math.Trunc(v)) > 0 })
	}
	t := NewTable(s.String(), columns...)
	for i, value := range s.Values() {
		row := []Cell{{Text: s.id(i)}, s.measure.cell(value)}
		if s.isSkipped(i) {
			row[1] = Cell{Text: "skipped"}
		}
		for c := range fractional {
			if fractional[c] {
				row = append(row, numberCell(s.columns[c][i]))
			} else {
				row = append(row, countCell(s.columns[c][i]))
			}
		}
		t.rows = append(t.rows, row)
	}
	t.Warn(s.caveats()...)
	return t
}

// caveats says why the pooled value is undefined, or rests on a convention for 0/0.
func (s Scores) caveats() []string {
	if !s.measure.Pooling.CanPool() {
		if s.length > 0 && math.IsNaN(s.value) {
			return []string{s.Name() + " is undefined"}
		}
		return nil
	}
	totals, items := s.totals()
	if items == 0 {
		return []string{fmt.Sprintf("%s is undefined: no %s was scored", s.Name(), s.ItemName())}
	}
	for _, column := range s.columns {
		for i, count := range column {
			if math.IsNaN(count) && !s.isSkipped(i) {
				return []string{fmt.Sprintf("%s is undefined for %s %s", s.Name(), s.ItemName(), s.id(i))}
			}
		}
	}
	undefined, zeroed := s.measure.Pooling.emptyCounts(totals, items)
	switch {
	case undefined != nil:
		return []string{fmt.Sprintf("%s is undefined: it divides by a total of 0 (%s)", s.Name(), names.List(undefined, 5))}
	case math.IsNaN(s.measure.Pooling.Pool(totals, items)):
		return []string{s.Name() + " is undefined: its rule gave no number"}
	case zeroed != nil:
		return []string{fmt.Sprintf("%s divides by a total of 0 (%s); by convention that counts as 0", s.Name(), names.List(zeroed, 5))}
	}
	return nil
}

// String gives the name, the pooled value and the number of items.
func (s Scores) String() string {
	_, scored := s.totals()
	text := fmt.Sprintf("%s = %s over %s", s.Name(), s.measure.cell(s.Value()), names.Count(int(scored), s.ItemName()))
	if skipped := s.length - int(scored); skipped > 0 {
		text += fmt.Sprintf(" (%d skipped)", skipped)
	}
	return text
}

// MIMEBundle shows the pooled value and the first items.
func (s Scores) MIMEBundle() (map[string][]byte, error) {
	const itemsShown = 10
	return s.Table().bundle(itemsShown), nil
}
