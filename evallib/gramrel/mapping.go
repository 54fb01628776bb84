package gramrel

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/view"
	"evalnb/evallib/progress"
)

// A Mapping scores one phenomenon where system and gold follow different schemes, as Schneider (2003) did.
// It adds the measures Name_precision, Name_recall and Name_f1.
//
//	gramrel.Mapping{
//		Name:      "verb_pp",
//		Precision: []string{"pobj(V, N, P) -> iobj(P, V, N) or ncmod(P, V, N) and P != _"},
//		Recall:    []string{"iobj(P, V, N) -> pobj(V, N, P)"},
//	}
//
// A rule counts the relations that fit its left side, and takes one for right if the other side of the
// sentence has what follows the arrow. Precision rules go from the system to the gold, recall rules the
// other way. Relations are not used up, so the two numerators may differ.
//
// A capital begins a variable, _ is anything, and later slots may be left out. Join relations and the tests
// P = by, P != _ (the slot is filled) and P in (who, which) with and, or, not and brackets. The first relation
// of each alternative on the left is the one that is counted.
type Mapping struct {
	Name              string
	Precision, Recall []string
}

type compiledMapping struct {
	name              string
	precision, recall []rule
}

// mapped is a method whose rows are mappings.
type mapped []compiledMapping

func compileMappings(mappings []Mapping) (mapped, error) {
	m := make(mapped, len(mappings))
	for i, mapping := range mappings {
		if mapping.Name == "" || len(mapping.Precision)+len(mapping.Recall) == 0 {
			return nil, fmt.Errorf("mapping %d needs a name and a rule", i+1)
		} else if slices.ContainsFunc(m, func(c compiledMapping) bool { return strings.EqualFold(c.name, mapping.Name) }) {
			return nil, fmt.Errorf("two mappings are called %s", mapping.Name)
		}
		precision, precisionErr := parseRules(mapping.Precision)
		recall, recallErr := parseRules(mapping.Recall)
		if err := cmp.Or(precisionErr, recallErr); err != nil {
			return nil, fmt.Errorf("mapping %s: %w", mapping.Name, err)
		}
		m[i] = compiledMapping{mapping.Name, precision, recall}
	}
	return m, nil
}

func (m mapped) rows() []string {
	rows := make([]string, len(m))
	for i, c := range m {
		rows[i] = c.name
	}
	return rows
}

func (m mapped) catalog(bool) task.Catalog {
	catalog := task.PRF("", "relations that a rule counts", evallib.Ratio("right", "system"), evallib.Ratio("found", "gold"))
	for _, c := range m {
		own := task.PRF(c.name+"_", c.name+" relations", evallib.Ratio("right "+c.name, "system "+c.name), evallib.Ratio("found "+c.name, "gold "+c.name))
		own[0].Usual, own[1].Usual = len(c.precision) > 0, len(c.recall) > 0
		catalog = append(catalog, own...)
	}
	catalog[0].Usual = slices.ContainsFunc(m, func(c compiledMapping) bool { return len(c.precision) > 0 })
	catalog[1].Usual = slices.ContainsFunc(m, func(c compiledMapping) bool { return len(c.recall) > 0 })
	catalog[2].Usual = catalog[0].Usual && catalog[1].Usual
	return catalog
}

// apply reports whether any of the rules counts relation i of one side, and whether one finds it right.
func apply(rules []rule, own, other *solver, i int) (counted, right bool) {
	for _, r := range rules {
		right = right || own.solve(r.counted, i, nil, func(bound []binding) bool {
			counted = true
			return other.solve(r.wanted, none, bound, succeed)
		})
	}
	return counted, right
}

// judge tells visit of each relation that a mapping counts, and gives the totals, in which a relation counts once.
func (m mapped) judge(s sentence, work *progress.Task, visit func(row int, inGold bool, r Relation, right bool)) (total task.Tally, err error) {
	gold, system := newSolver(s.gold, work), newSolver(s.system, work)
	for _, inGold := range []bool{true, false} {
		own, other, selected, add := system, gold, s.systemSelected, task.Tally.WithSystem
		if inGold {
			own, other, selected, add = gold, system, s.goldSelected, task.Tally.WithGold
		}
		for i, f := range own.facts {
			anyCounted, anyRight := false, false
			for row := 0; row < len(m) && selected[i]; row++ {
				rules := m[row].precision
				if inGold {
					rules = m[row].recall
				}
				counted, right := apply(rules, own, other, i)
				if err := cmp.Or(own.err, other.err); err != nil {
					return total, err
				}
				if counted {
					visit(row, inGold, f.Relation, right)
					anyCounted, anyRight = true, anyRight || right
				}
			}
			if anyCounted {
				total = add(total, anyRight)
			}
			if err := work.Add(0); err != nil {
				return total, err
			}
		}
	}
	return total, nil
}

func (m mapped) count(s sentence, rows []task.Tally, work *progress.Task) (task.Tally, error) {
	return m.judge(s, work, func(row int, inGold bool, _ Relation, right bool) {
		if inGold {
			rows[row] = rows[row].WithGold(right)
		} else {
			rows[row] = rows[row].WithSystem(right)
		}
	})
}

func (m mapped) breakdown(system string, rows []task.Tally) *evallib.Table {
	t := task.NewTallyTable("Relations of "+system+" by mapping", "mapping")
	for i, c := range m {
		rows[i].AddTo(t, evallib.Cell{Text: c.name})
	}
	return t
}

func (m mapped) explain(s sentence, page *view.Page, work *progress.Task) error {
	t := evallib.NewTable("Relations that a rule counts", "mapping", "in", "relation", "outcome")
	total, err := m.judge(s, work, func(row int, inGold bool, r Relation, right bool) {
		side, outcome := "system", evallib.Cell{Text: "not in the gold", Tone: evallib.Bad}
		if inGold {
			side, outcome.Text = "gold", "missed"
		}
		if right {
			outcome = evallib.Cell{Text: "right", Tone: evallib.Good}
		}
		t.Add(m[row].name, side, r, outcome)
	})
	page.Paragraph(describeTally(total))
	page.Add(t)
	for i, facts := range [][]fact{s.gold, s.system} {
		page.Paragraph([]string{"All of the gold's: ", "All of the system's: "}[i] + strings.Trim(fmt.Sprint(export(facts)), "[]"))
	}
	return err
}

// widths gives the most slots that each relation has.
func (c *corpus) widths() map[string]int {
	widths := map[string]int{}
	for _, facts := range c.sentences {
		for _, f := range facts {
			widths[f.Name] = max(widths[f.Name], len(f.Slots))
		}
	}
	return widths
}

// check catches a rule that names a relation wrongly, or runs the wrong way.
func (m mapped) check(gold, system *corpus, report *task.Report) error {
	var ofGold, ofSystem []*condition
	for _, c := range m {
		for _, r := range c.precision {
			ofSystem, ofGold = append(ofSystem, r.counted.relations()...), append(ofGold, r.wanted.relations()...)
		}
		for _, r := range c.recall {
			ofGold, ofSystem = append(ofGold, r.counted.relations()...), append(ofSystem, r.wanted.relations()...)
		}
	}
	if absent := absentFrom(gold.widths(), ofGold); len(absent) > 0 {
		report.Warnf(diag.Setting, "is scored by rules that look for %s in the gold, but the gold has no %[1]s", names.List(absent, 8))
	}
	if absent := absentFrom(system.widths(), ofSystem); len(absent) > 0 {
		report.Warnf(diag.Setting, "has no %s, which your rules look for there", names.List(absent, 8))
	}
	return compare(gold, system, nil, report)
}

func absentFrom(widths map[string]int, relations []*condition) []string {
	absent := map[string]bool{}
	for _, r := range relations {
		if width, ok := widths[r.name]; !ok {
			absent[r.name] = true
		} else if len(r.terms) > width {
			absent[fmt.Sprintf("%s with %d slots", r.name, len(r.terms))] = true
		}
	}
	return slices.Sorted(maps.Keys(absent))
}
