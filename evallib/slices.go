package evallib

import (
	"fmt"
	"math"
	"slices"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/groups"
	"evalnb/evallib/internal/names"
	"evalnb/internal/limit"
	"evalnb/internal/wording"
)

// Slices are results parted by an attribute of their items; see [Results.By].
// They show as a table of systems and slices, with each slice's size and intervals.
type Slices struct {
	whole     *Results
	attribute string
	names     []string
	parts     []*Results
}

var sliceLimit = limit.Limit{Variable: "EVALNB_MAX_SLICES", Default: 10_000}

// By parts the items by an attribute, to show where each system does well:
//
//	res.By("set")
//	res.By("length")         // more than 8 different numbers are cut into about four equal ranges
//	res.By("length", 10, 20) // below 10, from 10 to below 20, and the rest
//
// [Results.Attributes] lists the attributes. To test the differences, see significance.CompareSlices.
func (r *Results) By(attribute string, cuts ...float64) *Slices {
	whole, a := r.using(attribute)
	all, err := groups.By(whole.valuesOf(a), cuts)
	if err != nil {
		panic(fmt.Errorf("the attribute %s: %w", a.Name, err))
	}
	if int64(len(all)) > sliceLimit.Value() {
		panic(fmt.Errorf("the attribute %s has %d values, and a slice for each is over %v; ItemTable lists single items",
			a.Name, len(all), sliceLimit))
	}
	s, subjects := &Slices{whole: whole, attribute: a.Name}, whole.subjects()
	for _, group := range all {
		s.names = append(s.names, group.Name)
		s.parts = append(s.parts, whole.slice(group.Items, whose(a.Name, group.Name), subjects))
	}
	return s
}

// Attribute names what the items were parted by.
func (s *Slices) Attribute() string { return s.attribute }

// Names gives the slices' values or ranges, in order. [Results.Where] takes them too.
func (s *Slices) Names() []string { return slices.Clone(s.names) }

// Slice gives the results of one slice.
func (s *Slices) Slice(name string) *Results { return s.parts[names.Index("slice", name, s.names)] }

// Whole gives the results of all the items.
func (s *Slices) Whole() *Results { return s.whole }

// Interval is the 95% interval of a system's value in a slice, or NaN where the slice can't give one.
//
// A mean has a t interval, or an exact binomial one if every item scores 0 or 1. Any other measure
// has a jackknife interval. Clusters count as one item each. Package significance has other methods.
func (s *Slices) Interval(slice, system, measure string) (low, high float64) {
	low, high, _ = s.Slice(slice).Scores(system, measure).interval()
	return low, high
}

// Warnings lists those of the whole, and then those of the slices, such as of values that are undefined.
func (s *Slices) Warnings() []string {
	const mostCauses, mostNamed = 10, 5
	var causes []string
	where := map[string][]string{}
	for i, part := range s.parts {
		for _, cause := range append(diag.Render(part.caveats, diag.Warning), part.fewClusters()...) {
			if where[cause] == nil {
				causes = append(causes, cause)
			}
			where[cause] = append(where[cause], s.names[i])
		}
	}
	warnings := diag.Render(s.whole.said, diag.Warning)
	for _, cause := range causes[:min(len(causes), mostCauses)] {
		warnings = append(warnings, fmt.Sprintf("where %s is %s, %s", s.attribute, names.List(where[cause], mostNamed), cause))
	}
	if more := len(causes) - mostCauses; more > 0 {
		warnings = append(warnings, fmt.Sprintf("the slices have %s more; Slice(name) shows each one's", names.Count(more, "warning")))
	}
	return warnings
}

// fewClusters warns where a cluster-robust interval doesn't keep its level.
func (r *Results) fewClusters() []string {
	const few = 20
	if _, units := r.scores[0][0].units(); r.clusteredBy == "" || units < 2 || units >= few {
		return nil
	}
	return []string{fmt.Sprintf("the intervals rest on fewer than %d clusters, and tend to be too narrow", few)}
}

// size words the number of items that were scored, which differs where only some systems skipped one.
func (r *Results) size() string {
	return wording.SliceSize(mapSlice(r.scores, func(row []Scores) int { return row[0].scored() }))
}

// Table has a row for each slice, measure and system, with the slice's n, the value and its interval.
func (s *Slices) Table() *Table {
	columns := []string{"n", "measure", "system", "value", "low", "high"}
	t := NewTable(s.caption(), slices.Insert(columns, 0, wording.AttributeHeading(s.attribute, columns...))...)
	var methods []string
	for i, part := range s.parts {
		for m, measure := range part.e.Measures {
			for system, cell := range part.valueCells(m) {
				scores := part.scores[system][m]
				low, high, method := scores.interval()
				methods = append(methods, method)
				t.Add(s.names[i], scores.scored(), measure.Name, scores.system, cell, boundCell(low), boundCell(high))
			}
		}
	}
	return s.noted(t, methods)
}

// shown has a row per system and two columns per slice, as long as that fits a page.
func (s *Slices) shown() *Table {
	const mostSideBySide = 6
	if len(s.parts) > mostSideBySide {
		return s.Table()
	}
	t := NewTable(s.caption(), "measure", "system")
	for i, part := range s.parts {
		t.columns = append(t.columns, fmt.Sprintf("%s (%s)", s.names[i], part.size()), "95%")
	}
	var methods []string
	for m, measure := range s.whole.e.Measures {
		rows := mapSlice(s.whole.Systems(), func(system string) []Cell { return []Cell{{Text: measure.Name}, {Text: system}} })
		for _, part := range s.parts {
			for system, cell := range part.valueCells(m) {
				low, high, method := part.scores[system][m].interval()
				methods = append(methods, method)
				rows[system] = append(rows[system], cell, intervalCell(low, high))
			}
		}
		t.rows = append(t.rows, rows...)
	}
	return s.noted(t, methods)
}

func (s *Slices) caption() string {
	e := s.whole.e
	return fmt.Sprintf("%s on %s, by %s", names.Count(len(e.Systems), "system"), names.Count(len(e.Items), e.ItemName), s.attribute)
}

func (s *Slices) noted(t *Table, methods []string) *Table {
	slices.Sort(methods)
	methods = slices.Compact(methods)
	if methods[0] == "" {
		t.Note("A total has no interval, nor has a slice that is too small or shows no variation.")
		methods = methods[1:]
	}
	if len(methods) > 0 {
		t.Note(fmt.Sprintf("95%% intervals (%s), each on its own; significance.CompareSlices tests the differences.",
			names.List(methods, len(methods))))
	}
	t.Note(s.whole.tableNotes()...)
	t.Warn(s.Warnings()...)
	t.follow(s.whole.remarks())
	return t
}

func boundCell(bound float64) Cell {
	if math.IsNaN(bound) {
		return Cell{}
	}
	return numberCell(bound)
}

func intervalCell(low, high float64) Cell {
	if math.IsNaN(low) {
		return Cell{}
	}
	return Cell{Text: fmt.Sprintf("[%v, %v]", numberCell(low), numberCell(high))}
}

// String gives the table as text, with its warnings.
func (s *Slices) String() string { return s.shown().String() }

// MIMEBundle shows the table, with its warnings.
func (s *Slices) MIMEBundle() (map[string][]byte, error) { return s.shown().MIMEBundle() }
