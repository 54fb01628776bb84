package report

import (
	"fmt"
	"math"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/view"
)

// The marks beside a score.
const (
	rivalMark  = "≈"
	betterMark = "△"
	worseMark  = "▽"
)

// Scores shows the systems' values, best first and with their marks explained, and then each one's
// difference from the baseline, or else from the best.
func (r *Report) Scores() evallib.View {
	var page view.Page
	page.Add(r.scoreTable())
	if r.main().shown() != nil {
		addTable(&page, r.differenceTable())
	}
	return &page
}

// order sorts the systems by their own values under the main measure, which are what the tables show.
func (r *Report) order() (systems []string) {
	if r.main().measure.Descriptive {
		return r.Results.Systems()
	}
	var all []evallib.Scores
	for _, system := range r.Results.Systems() {
		all = append(all, r.Results.Scores(system, r.Measure))
	}
	for _, scores := range bestFirst(all) {
		systems = append(systems, scores.System())
	}
	return systems
}

// measures gives all that the results have, the main one first.
func (r *Report) measures() []string {
	return append([]string{r.Measure}, without(r.Results.Measures(), []string{r.Measure})...)
}

func (r *Report) scoreTable() *evallib.Table {
	measures := r.measures()
	marks := map[string]map[string]string{}
	for _, s := range r.standings {
		marks[s.measure.Name] = s.marks()
	}
	var columns []map[string]evallib.Cell
	for _, measure := range measures {
		columns = append(columns, valueCells(r.Results, measure))
	}
	t := evallib.NewTable("", append([]string{"system"}, measures...)...)
	for _, system := range r.order() {
		row := []any{system}
		if system == r.main().baseline {
			row[0] = system + " (baseline)"
		}
		for m, measure := range measures {
			cell := columns[m][system]
			cell.Mark = marks[measure][system]
			row = append(row, cell)
		}
		t.Add(row...)
	}
	if key := r.key(marks); key != "" {
		t.Note(key)
	}
	t.Note(r.notes(func(kind string) bool { return !isAboutTheData(kind) && kind != diag.Columns })...)
	return t
}

// valueCells gives each system's value, with the best marked.
func valueCells(results *evallib.Results, measure string) map[string]evallib.Cell {
	var all []evallib.Scores
	for _, system := range results.Systems() {
		all = append(all, results.Scores(system, measure))
	}
	best := bestFirst(all)[0]
	hasBest := len(all) > 1 && !best.Measure().Descriptive && isFinite(best.Value())
	cells := map[string]evallib.Cell{}
	for _, scores := range all {
		cell := valueCell(scores)
		cell.Best = hasBest && isTie(cell.Value, best.Value())
		cells[scores.System()] = cell
	}
	return cells
}

func valueCell(s evallib.Scores) evallib.Cell {
	cell := numberCell(s.Value())
	if s.Measure().Pooling.IsSum() && cell.Value == math.Trunc(cell.Value) {
		cell.Format = "%.0f"
	}
	return cell
}

// numberCell writes a number as any table does.
func numberCell(v float64) evallib.Cell {
	t := evallib.NewTable("", "v")
	t.Add(v)
	return t.Cell(0, "v")
}

func number(v float64) string { return numberCell(v).String() }

// marks gives each system's marks under the measure.
func (s *standing) marks() map[string]string {
	marks := map[string]string{}
	add := func(systems []string, mark string) {
		for _, system := range systems {
			marks[system] += mark
		}
	}
	rivals, _ := s.followers()
	better, _, worse := s.againstBaseline()
	add(rivals, rivalMark)
	add(better, betterMark)
	add(worse, worseMark)
	return marks
}

// key explains the marks that the table has, and says which measures can have none.
func (r *Report) key(marks map[string]map[string]string) string {
	var used string
	var tested, lower, key []string
	for _, s := range r.standings {
		for _, mark := range marks[s.measure.Name] {
			used += mark
		}
		if s.shown() != nil {
			tested = append(tested, s.measure.Name)
		}
	}
	for _, measure := range r.Results.Measures() {
		if r.Results.Scores(r.Results.Systems()[0], measure).Measure().LowerIsBetter {
			lower = append(lower, measure)
		}
	}
	add := func(applies bool, format string, args ...any) {
		if applies {
			key = append(key, fmt.Sprintf(format, args...))
		}
	}
	add(len(r.main().ranked) > 1, "Sorted by %s. The best of each column is bold.", r.Measure)
	add(lower != nil, "Lower is better for %s.", list(lower))
	add(strings.Contains(used, rivalMark), "%s marks a score that can't be told apart from the best.", rivalMark)
	add(strings.Contains(used, betterMark), "%s marks a score significantly better than the baseline's.", betterMark)
	add(strings.Contains(used, worseMark), "%s marks a score significantly worse than the baseline's.", worseMark)
	add(tested != nil && len(tested) < len(r.Results.Measures()), "Only %s %s tested.", list(tested), isOrAre(tested))
	for _, s := range r.standings {
		add(s.common > 0, "Each %s is on the system's own %s; the marks are for those that all scored, on which the best is %s.",
			s.measure.Name, r.itemsName(), list(s.leaders))
	}
	return strings.Join(key, " ")
}

// differenceTable has the pairs that the finding speaks of.
func (r *Report) differenceTable() *evallib.Table {
	s := r.main()
	role, reference := "best", s.leaders[0]
	if s.withBaseline != nil {
		role, reference = "baseline", s.baseline
	}
	columns := []string{"system", "difference", "corrected p", "p", "low", "high", "wins", "ties", "losses"}
	t := evallib.NewTable(fmt.Sprintf("Each system's %s minus that of the %s, %s", r.Measure, role, reference), columns...)
	counted := 0
	for _, p := range s.pairsWith(s.shown(), reference) {
		corrected := pCell(p.AdjustedP, p.AtFloor)
		if p.Significant {
			corrected.Mark, corrected.Tone = "†", evallib.Bad
		}
		if p.Significant && s.isBetter(p) {
			corrected.Tone = evallib.Good
		}
		t.Add(p.A, p.Difference, corrected, pCell(p.P, p.AtFloor), p.Low, p.High, p.Wins, p.Ties, p.Losses)
		counted += p.Wins + p.Ties + p.Losses
	}
	if r.Comparison == nil {
		return t.Keep(columns[:4]...).Noted("† significant.")
	}
	notes := "Low and high: " + strings.Join(r.Comparison.PairTable(r.Measure).Notes(), " ")
	if counted == 0 {
		return t.Keep(columns[:6]...).Noted(notes)
	}
	return t.Noted(fmt.Sprintf("%s Wins are the %s on which the system does better than the %s.", notes, r.itemsName(), role))
}

// pCell shows as a bound the least p that the shuffles could give.
func pCell(p float64, atFloor bool) evallib.Cell {
	cell := evallib.Cell{Value: p, Format: "%.4f"}
	if p < 0.0001 {
		cell.Format = "%.1e"
	}
	if atFloor && p < 1 {
		cell.Format = "<" + cell.Format
	}
	return cell
}
