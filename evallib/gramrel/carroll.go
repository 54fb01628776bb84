package gramrel

import (
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/formula"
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
		meanPrecision = task.Formula(formula.CarrollMacroPrecision, nil, counts...)
	}
	macro := task.PRF("macro_", "relations, averaged over the kinds that the gold has,", meanPrecision, evallib.MeanOfDefined(recalls...))
	macro[0].Meaning = "as in Carroll's scorer, the sum of the precisions of the system's kinds of relation over the number of the gold's kinds; it can exceed 1"
	macro[1].Meaning += "; it can exceed 1, as a match is booked under the system's name"
	return slices.Concat(task.PRF("", "relations", precision, recall), macro).Usually("precision", "recall", "f1")
}

// booksUnderGoldsKinds reports whether a row has matches only in sentences where the gold has that row.
// Carroll's macro precision is then a plain mean.
func (c carroll) booksUnderGoldsKinds() bool {
	top := func(k int) int { return c.kinds[k].ancestors[len(c.kinds[k].ancestors)-1] }
	hasTwoTops := func(k kind) bool {
		return slices.ContainsFunc(k.ancestors, func(above int) bool { return top(above) != top(k.ancestors[0]) })
	}
	return !c.selects && (c.scheme == Exact || c.scheme == Hierarchical || c.scheme == Unlabelled && !slices.ContainsFunc(c.kinds, hasTwoTops))
}

func asksFor(measures []evallib.Measure, macro string) bool {
	return slices.ContainsFunc(measures, func(m evallib.Measure) bool { return m.Name == macro || m.Name == "macro_f1" })
}

// noteMacro says that the macro averages that were asked for are not shares.
func (c carroll) noteMacro(measures []evallib.Measure, report *task.Report) {
	if !c.booksUnderGoldsKinds() && (asksFor(measures, "macro_precision") || asksFor(measures, "macro_recall")) {
		report.Notef("Macro averages follow Carroll's scorer, and can exceed 1 where a match has another name than in the gold.")
	}
}

// checkMacro warns where a macro average is above 1.
func (c carroll) checkMacro(measures []evallib.Measure, rows []task.Tally, report *task.Report) {
	var precision, recall, kinds float64
	for _, row := range rows {
		if row.System > 0 {
			precision += float64(row.Right) / float64(row.System)
		}
		if row.Gold > 0 {
			recall += float64(row.Found) / float64(row.Gold)
			kinds++
		}
	}
	warn := func(measure string, value float64, cause string) {
		if kinds > 0 && value > 1+1e-12 && asksFor(measures, measure) {
			report.Warnf(diag.Convention, "%s is %.4f, above 1, which inflates macro_f1 too: as in Carroll's scorer, %s; precision, recall and f1 stay within 1",
				measure, value, cause)
		}
	}
	warn("macro_precision", precision/kinds, "it sums over the system's kinds of relation but divides by the number of the gold's")
	warn("macro_recall", recall/kinds, "a match is booked under the system's name for the relation, of which the gold may have fewer")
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

func (c carroll) check(gold, system *corpus, report *task.Report) error {
	return compare(gold, system, c.Hierarchy, report)
}
