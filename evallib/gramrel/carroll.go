package gramrel

import (
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/view"
	"evalnb/evallib/progress"
)

// carroll is the method of Carroll's scorer. Its rows are the hierarchy's relations.
type carroll struct {
	matcher
	selects bool
}

func (c carroll) rows() []string {
	rows := make([]string, len(c.kinds))
	for i, k := range c.kinds {
		rows[i] = k.name
	}
	return rows
}

func (c carroll) catalog(selects bool) task.Catalog {
	precision, recall := evallib.Ratio("right", "system"), evallib.Ratio("found", "gold")
	if !selects {
		precision, recall = precision.OrZero(), recall.OrZero()
	}
	var precisions, recalls []evallib.Pooling
	var counts []string
	for _, row := range c.rows() {
		precisions = append(precisions, evallib.Ratio("right "+row, "system "+row).OrZero().Where("gold "+row))
		recalls = append(recalls, evallib.Ratio("found "+row, "gold "+row))
		counts = append(counts, "right "+row, "system "+row, "gold "+row)
	}
	meanPrecision := evallib.MeanOfDefined(precisions...)
	if !c.booksUnderGoldsKinds() {
		meanPrecision = evallib.CustomPooling(macroPrecision, counts...)
	}
	macro := task.PRF("macro_", "relations, averaged over the kinds that the gold has,", meanPrecision, evallib.MeanOfDefined(recalls...))
	macro[0].Meaning = "as in Carroll's scorer, the sum of the precisions of the system's kinds of relation over the number of the gold's kinds; it can exceed 1"
	macro[1].Meaning += "; it can exceed 1, as a match is booked under the system's name"
	return slices.Concat(task.PRF("", "relations", precision, recall), macro).Usually("precision", "recall", "f1")
}

// booksUnderGoldsKinds reports whether a row has matches only in sentences where the gold has that row.
// Carroll's macro precision is then a plain mean, which can be saved.
func (c carroll) booksUnderGoldsKinds() bool {
	top := func(k int) int { return c.kinds[k].ancestors[len(c.kinds[k].ancestors)-1] }
	hasTwoTops := func(k kind) bool {
		return slices.ContainsFunc(k.ancestors, func(above int) bool { return top(above) != top(k.ancestors[0]) })
	}
	return !c.selects && (c.scheme == Exact || c.scheme == Hierarchical || c.scheme == Unlabelled && !slices.ContainsFunc(c.kinds, hasTwoTops))
}

// macroPrecision is Carroll's: it adds up the kinds that the system has, and divides by the number that the gold has.
func macroPrecision(totals []float64, _ float64) float64 {
	sum, kinds := 0.0, 0.0
	for row := range slices.Chunk(totals, 3) {
		right, system, gold := row[0], row[1], row[2]
		if system > 0 {
			sum += right / system
		}
		if gold > 0 {
			kinds++
		}
	}
	if kinds == 0 {
		return math.NaN()
	}
	return sum / kinds
}

// explainMacro says that the macro averages that were asked for are not shares, and warns where one is above 1.
func (c carroll) explainMacro(e *evallib.Evaluation, sums [][]task.Tally) {
	asked := func(name string) bool {
		return slices.ContainsFunc(e.Measures, func(m evallib.Measure) bool { return m.Name == name || m.Name == "macro_f1" })
	}
	if !c.booksUnderGoldsKinds() && (asked("macro_precision") || asked("macro_recall")) {
		e.Notes = append(e.Notes, "Macro averages follow Carroll's scorer, and can exceed 1 where a match has another name than in the gold.")
	}
	for i, rows := range sums {
		var totals []float64
		recall, kinds := 0.0, 0.0
		for _, row := range rows {
			totals = append(totals, float64(row.Right), float64(row.System), float64(row.Gold))
			if row.Gold > 0 {
				recall, kinds = recall+float64(row.Found)/float64(row.Gold), kinds+1
			}
		}
		warn := func(measure string, value float64, cause string) {
			if value > 1+1e-12 && asked(measure) {
				e.Warnings = append(e.Warnings, fmt.Sprintf("%s %s is %.4f, above 1, which inflates macro_f1 too: as in Carroll's scorer, %s; precision, recall and f1 stay within 1",
					e.Systems[i].Name, measure, value, cause))
			}
		}
		warn("macro_precision", macroPrecision(totals, 0), "it sums over the system's kinds of relation but divides by the number of the gold's")
		warn("macro_recall", recall/kinds, "a match is booked under the system's name for the relation, of which the gold may have fewer")
	}
}

func (c carroll) matched(s sentence, work *progress.Task) (gold, system []entry, err error) {
	gold, system = c.entries(s.gold, s.goldSelected), c.entries(s.system, s.systemSelected)
	return gold, system, c.match(gold, system, min(len(gold), len(system)) >= worthIndexing, work)
}

func (c carroll) count(s sentence, rows []task.Tally, work *progress.Task) (task.Tally, error) {
	gold, system, err := c.matched(s, work)
	return c.tally(gold, system, rows), err
}

func (c carroll) tally(gold, system []entry, rows []task.Tally) (total task.Tally) {
	for _, e := range system {
		for _, row := range c.rowsOf(e) {
			right := c.agreesAt(e, row)
			rows[row], total = rows[row].WithSystem(right), total.WithSystem(right)
		}
	}
	for _, e := range gold {
		for _, row := range c.rowsOf(e) {
			rows[row].Gold++
			total.Gold++
			if !c.agreesAt(e, row) {
				continue
			}
			if c.scheme != Hierarchical && c.scheme != Unlabelled && !c.selects {
				row = system[e.partner].kind // the scorer books a match under the system's name
			}
			rows[row].Found++
			total.Found++
		}
	}
	return total
}

func (c carroll) rowsOf(e entry) []int {
	switch ancestors := c.kinds[e.kind].ancestors; {
	case !e.selected:
		return nil
	case c.scheme == Hierarchical:
		return ancestors
	case c.scheme == Unlabelled:
		return ancestors[len(ancestors)-1:]
	default:
		return ancestors[:1]
	}
}

func (c carroll) agreesAt(e entry, row int) bool {
	return e.partner != none && (c.scheme != Hierarchical || c.subsumes(row, e.level))
}

// breakdown gives each relation with all that are under it.
func (c carroll) breakdown(system string, rows []task.Tally) *evallib.Table {
	t := task.NewTallyTable("Relations of "+system+", "+c.scheme.String()+" scheme", "relation")
	for i, k := range c.kinds {
		sum := rows[i]
		for j, below := range rows {
			if j != i && c.scheme != Hierarchical && c.subsumes(i, j) {
				sum = sum.Plus(below)
			}
		}
		if sum == (task.Tally{}) {
			continue
		}
		sum.AddTo(t, evallib.Cell{Text: k.name, Indent: k.depth})
		if sum != rows[i] && rows[i] != (task.Tally{}) {
			rows[i].AddTo(t, evallib.Cell{Text: k.name + " itself", Indent: k.depth + 1})
		}
	}
	t.Note("Each row includes the relations under it.")
	if c.scheme != Hierarchical && c.scheme != Unlabelled && !c.selects {
		t.Note("A match is booked under the system's name for the relation.")
	}
	return t
}

func (c carroll) explain(s sentence, page *view.Page, work *progress.Task) error {
	gold, system, err := c.matched(s, work)
	t := evallib.NewTable("Relations, "+c.scheme.String()+" scheme", "gold", "system", "outcome")
	for _, g := range gold {
		if g.partner == none && g.selected {
			t.Add(g.Relation, "", evallib.Cell{Text: "missed", Tone: evallib.Bad})
		} else if g.partner != none && (g.selected || system[g.partner].selected) {
			outcome := evallib.Cell{Text: "match", Tone: evallib.Good}
			if g.kind != system[g.partner].kind {
				outcome = evallib.Cell{Text: "match as " + c.kinds[g.level].name, Tone: evallib.Partial}
			}
			t.Add(g.Relation, system[g.partner].Relation, outcome)
		}
	}
	for _, e := range system {
		if e.partner == none && e.selected {
			t.Add("", e.Relation, evallib.Cell{Text: "not in the gold", Tone: evallib.Bad})
		}
	}
	page.Paragraph(describeTally(c.tally(gold, system, make([]task.Tally, len(c.kinds)))))
	page.Add(t)
	return err
}

func (c carroll) warnings(gold, system *corpus) ([]string, error) {
	return compare(gold, system, c.Hierarchy)
}
