package report

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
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
	if r.isOnCommonItems() {
		addTable(&page, r.ownItemsTable())
	}
	if r.main().shown() != nil {
		addTable(&page, r.differenceTable())
	}
	return &page
}

// order is that of the finding.
func (r *Report) order() (systems []string) {
	if r.main().measure.Descriptive {
		return r.Results.Systems()
	}
	for _, scores := range r.main().ranked {
		systems = append(systems, scores.System())
	}
	return append(systems, r.main().unranked...)
}

// isOnCommonItems reports whether any test left out items that only some systems scored.
func (r *Report) isOnCommonItems() bool {
	return slices.ContainsFunc(r.standings, func(s *standing) bool { return s.common > 0 })
}

// measures gives all that the results have, the main one first.
func (r *Report) measures() []string {
	return append([]string{r.Measure}, without(r.Results.Measures(), []string{r.Measure})...)
}

// scoreTable has the values that were tested, so that no mark contradicts its score.
func (r *Report) scoreTable() *evallib.Table {
	measures := r.measures()
	marks := map[string]map[string]string{}
	columns := map[string]map[string]evallib.Cell{}
	for _, measure := range measures {
		columns[measure] = valueCells(allScores(r.Results, measure))
	}
	for _, s := range r.standings {
		marks[s.measure.Name] = s.marks()
		if s.common > 0 {
			maps.Copy(columns[s.measure.Name], valueCells(s.ranked))
		}
	}
	if r.isOnCommonItems() { // the others are on each system's own items, and have a table of their own
		measures = slices.DeleteFunc(measures, func(measure string) bool { return marks[measure] == nil })
	}
	t := evallib.NewTable("", append([]string{"system"}, measures...)...)
	for _, system := range r.order() {
		row := []any{system}
		if system == r.main().baseline {
			row[0] = system + " (baseline)"
		}
		for _, measure := range measures {
			cell := columns[measure][system]
			cell.Mark = marks[measure][system]
			row = append(row, cell)
		}
		t.Add(row...)
	}
	if key := r.key(marks); key != "" {
		t.Note(key)
	}
	t.Note(r.notes(isAboutTheScores)...)
	return t
}

// isAboutTheScores is true of the notes that no other section has.
func isAboutTheScores(kind string) bool {
	return !isAboutTheData(kind) && kind != diag.Columns && kind != diag.WarningScope
}

// ownItemsTable marks no best, since values on different items don't compare.
func (r *Report) ownItemsTable() *evallib.Table {
	caption := fmt.Sprintf("Each system on all the %s that it scored", r.itemsName())
	t := evallib.NewTable(caption, append([]string{"system", r.itemsName()}, r.measures()...)...)
	for _, system := range r.order() {
		row := []any{system, scoredItems(r.Results.Scores(system, r.Measure))}
		for _, measure := range r.measures() {
			row = append(row, valueCell(r.Results.Scores(system, measure)))
		}
		t.Add(row...)
	}
	t.Note(r.noteOnOwnItems())
	return t
}

func (r *Report) noteOnOwnItems() string {
	return fmt.Sprintf("The systems scored different %s, so these values don't rank them.", r.itemsName())
}

func allScores(results *evallib.Results, measure string) (all []evallib.Scores) {
	for _, system := range results.Systems() {
		all = append(all, results.Scores(system, measure))
	}
	return all
}

// valueCells gives each system's value, with the best marked.
func valueCells(all []evallib.Scores) map[string]evallib.Cell {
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
	onCommon := map[int][]string{}
	for _, s := range r.standings {
		onCommon[s.common] = append(onCommon[s.common], s.measure.Name)
	}
	for _, n := range slices.Sorted(maps.Keys(onCommon)) {
		add(n > 0, "%s %s on the %s that all systems scored.", list(onCommon[n]), isOrAre(onCommon[n]), names.Count(n, r.about.ItemName))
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
	// Where wins and losses leave out items, as under precision, the better system may seem to lose.
	countsAll := true
	for _, p := range s.pairsWith(s.shown(), reference) {
		corrected := task.PCell(p.AdjustedP, p.AtFloor)
		if p.Significant {
			corrected.Mark, corrected.Tone = "†", evallib.Bad
		}
		if p.Significant && s.isBetter(p) {
			corrected.Tone = evallib.Good
		}
		t.Add(p.A, p.Difference, corrected, task.PCell(p.P, p.AtFloor), p.Low, p.High, p.Wins, p.Ties, p.Losses)
		countsAll = countsAll && p.Wins+p.Ties+p.Losses == scoredItems(s.ranked[0])
	}
	if r.Comparison == nil {
		return t.Keep(columns[:4]...).Noted("† significant.")
	}
	notes := "Low and high: " + r.Comparison.PairTable(r.Measure).Notes()[0]
	if !countsAll {
		return t.Keep(columns[:6]...).Noted(notes)
	}
	return t.Noted(fmt.Sprintf("%s Wins are the %s on which the system does better than the %s.", notes, r.itemsName(), role))
}
