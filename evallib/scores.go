package evallib

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/diag"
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
	clusters []string // nil unless items are drawn and shuffled in groups
	origin   *Results // nil for a user's own numbers

	// A measure that totals can't give has these.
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
	s := Scores{system: name, measure: measure.clone(), length: length, ids: slices.Clone(items), index: &itemIndex{}, columns: columns}
	s.value = s.valueOfRows()
	return s, nil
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

// Clusters gives each item's cluster, or nil unless the results were [Results.Clustered].
func (s Scores) Clusters() []string { return slices.Clone(s.clusters) }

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

// valueOfRows is NaN unless the measure has a rule on rows.
func (s Scores) valueOfRows() float64 {
	if !s.measure.Pooling.onRows() {
		return math.NaN()
	}
	scored := s.withoutSkipped()
	if scored.length == 0 {
		return math.NaN()
	}
	return s.measure.Pooling.ofRows()(scored.columns)(nil)
}

func (s Scores) withoutSkipped() Scores {
	if s.skipped == nil {
		return s
	}
	var rows []int
	for i, skipped := range s.skipped {
		if !skipped {
			rows = append(rows, i)
		}
	}
	s.ids = s.allIDs()
	scored := s.pickRows(rows)
	scored.skipped = nil
	return scored
}

func (s Scores) totals() (totals []float64, items float64) {
	totals = make([]float64, len(s.columns))
	skipped := s.skipped
	for c, column := range s.columns {
		total := 0.0
		for i, count := range column {
			if skipped == nil || !skipped[i] {
				total += count
			}
		}
		totals[c] = total
	}
	return totals, float64(s.scored())
}

// Values gives each item's own score. It is NaN where the item was skipped or its score is undefined,
// as F is for a sentence with no entity that was rightly left alone.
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
	isEmpty := true
	for c, column := range s.columns {
		row[c] = column[i]
		isEmpty = isEmpty && row[c] == 0
	}
	// A convention that gives 0 for 0/0 would make an item with nothing to get wrong look like the worst.
	if isEmpty && s.measure.Pooling.CanPool() && s.measure.Pooling.undefinedIfEmpty() {
		return math.NaN()
	}
	return s.measure.Pooling.Pool(row, 1)
}

// Subset keeps the items with these ids, in this order: for scoring a sample of topics.
func (s Scores) Subset(items ...string) Scores {
	if s.measure.Pooling.rule == nil {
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
	taken := s.pickRows(rows)
	if len(rows) != s.length {
		taken.value = taken.valueOfRows()
	}
	return taken
}

// pickRows leaves the value of a measure that totals can't give as it was.
func (s Scores) pickRows(rows []int) Scores {
	s.length = len(rows)
	s.index = &itemIndex{}
	s.ids, s.skipped = pick(s.ids, rows), pick(s.skipped, rows)
	s.values, s.clusters = pick(s.values, rows), pick(s.clusters, rows)
	s.columns = mapSlice(s.columns, func(column []float64) []float64 { return pick(column, rows) })
	return s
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
	t.Warn(diag.Render(s.caveats(), diag.Warning)...)
	return t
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
