package ner

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
)

// A typeTally counts what became of the entities of one type.
type typeTally struct{ gold, system, correct, wrongType, wrongExtent, missed, spurious int }

const allTypes = "all types"

func (t *trial) tallyTypes(items []int) (byType map[string]*typeTally, total *typeTally) {
	byType, total = map[string]*typeTally{}, &typeTally{}
	of := func(s *span) []*typeTally {
		if s == nil {
			return nil
		}
		if byType[s.label] == nil {
			byType[s.label] = &typeTally{}
		}
		return []*typeTally{byType[s.label], total}
	}
	for _, v := range t.verdictsOn(items) {
		for _, r := range of(v.system) {
			if r.system++; v.gold == nil {
				r.spurious++
			}
		}
		for _, r := range of(v.gold) {
			switch r.gold++; {
			case v.system == nil:
				r.missed++
			case v.isCorrect():
				r.correct++
			case v.gold.label != v.system.label:
				r.wrongType++
			default:
				r.wrongExtent++
			}
		}
	}
	return byType, total
}

// scores gives precision, recall and F1.
func (r *typeTally) scores() [3]evallib.Cell {
	share := func(part, whole int) evallib.Cell {
		return evallib.Cell{Value: float64(part) / float64(whole), Format: "%.4f"}
	}
	return [3]evallib.Cell{share(r.correct, r.system), share(r.correct, r.gold), share(2*r.correct, r.gold+r.system)}
}

func (t *trial) breakdown(name string, items []int) *evallib.Table {
	byType, total := t.tallyTypes(items)
	table := evallib.NewTable(name+" by entity type", "type", "precision", "recall", "f1",
		"gold", "system", "correct", "wrong type", "wrong extent", "missed", "spurious")
	add := func(label string, r *typeTally) {
		scores := r.scores()
		table.Add(label, scores[0], scores[1], scores[2],
			r.gold, r.system, r.correct, r.wrongType, r.wrongExtent, r.missed, r.spurious)
	}
	for _, label := range slices.Sorted(maps.Keys(byType)) {
		add(label, byType[label])
	}
	add(allTypes, total)
	table.Note("Each gold entity is correct, overlapped by one of a wrong type, overlapped by one of its type " +
		"with a wrong extent, or missed. A spurious entity overlaps no free gold one.")
	return table
}

// ByType has a row for each system and a column for each entity type. The measure is
// "precision", "recall" or "f1", of exact spans.
//
//	ner.ByType(res, "f1")
func ByType(res *evallib.Results, measure string) (*evallib.Table, error) {
	exact := catalog([]string{untyped})[:3]
	chosen, err := exact.Select([]string{measure})
	if err != nil {
		return nil, err
	}
	place := slices.Index(scorings()[0].measures(), chosen[0].Name)
	outputs, err := outputsOf(res)
	if err != nil {
		return nil, err
	}
	tallies, totals := make([]map[string]*typeTally, len(outputs)), make([]*typeTally, len(outputs))
	seen := map[string]*typeTally{}
	for i, o := range outputs {
		tallies[i], totals[i] = o.tallyTypes(o.positions)
		maps.Copy(seen, tallies[i])
	}
	types := slices.Sorted(maps.Keys(seen))
	if err := checkWidth(types); err != nil {
		return nil, err
	}
	rows := make([][]any, len(outputs))
	for i, o := range outputs {
		rows[i] = []any{o.name}
	}
	addColumn := func(of func(system int) *typeTally) {
		cells, best := make([]evallib.Cell, len(outputs)), math.Inf(-1)
		for i := range outputs {
			if cells[i] = cmp.Or(of(i), &typeTally{}).scores()[place]; cells[i].Value > best {
				best = cells[i].Value
			}
		}
		for i, cell := range cells {
			cell.Best = len(outputs) > 1 && cell.Value == best && best > 0
			rows[i] = append(rows[i], cell)
		}
	}
	var supports []string
	for _, label := range types {
		addColumn(func(system int) *typeTally { return tallies[system][label] })
		supports = append(supports, fmt.Sprint(label, " ", cmp.Or(tallies[0][label], &typeTally{}).gold))
	}
	addColumn(func(system int) *typeTally { return totals[system] })
	table := evallib.NewTable(chosen[0].Name+" by entity type",
		slices.Concat([]string{"system"}, types, []string{allTypes})...)
	for _, row := range rows {
		table.Add(row...)
	}
	table.Note("Gold entities: " + cmp.Or(names.List(supports, 30), "none") + ".")
	return withCaveats(table, res), nil
}

// none stands in a confusion matrix for the side that has no entity there.
const none = "(none)"

// ConfusionMatrix counts one system's entities by the gold's type, in rows, and its own, in columns.
// Only entities with the same extent are paired, so the diagonal holds the correct ones; any other
// counts under (none). plots.ConfusionMatrix draws it.
func ConfusionMatrix(res *evallib.Results, system string) (*evallib.Table, error) {
	outputs, err := outputsOf(res)
	if err != nil {
		return nil, err
	}
	at := slices.Index(res.Systems(), system)
	if at < 0 {
		return nil, names.Unknown("system", system, res.Systems())
	}
	counts, seen := map[[2]string]int{}, map[string]bool{}
	count := func(gold, system string) {
		counts[[2]string{gold, system}]++
		seen[gold], seen[system] = true, true
	}
	for _, v := range outputs[at].verdictsOn(outputs[at].positions) {
		if v.gold != nil && v.system != nil && compareExtents(v.gold, v.system) == 0 {
			count(v.gold.label, v.system.label)
			continue
		}
		if v.gold != nil {
			count(v.gold.label, none)
		}
		if v.system != nil {
			count(none, v.system.label)
		}
	}
	delete(seen, none)
	types := slices.Sorted(maps.Keys(seen))
	if err := checkWidth(types); err != nil {
		return nil, err
	}
	types = append(types, none)
	table := evallib.NewTable("Confusion matrix of "+system, append([]string{`gold \ system`}, types...)...)
	for _, gold := range types {
		row := []any{gold}
		for _, given := range types {
			row = append(row, counts[[2]string{gold, given}])
		}
		table.Add(row...)
	}
	table.Note("Entities are paired only if they have the same extent.")
	return withCaveats(table, res.Select(system)), nil
}

func checkWidth(types []string) error {
	if int64(len(types)) > typeLimit.Value() {
		return fmt.Errorf("a table with a column for each of %d entity types is over %v; Breakdown has a row for each",
			len(types), typeLimit)
	}
	return nil
}
