package scores

// This file settles which columns of a table hold the scores. A table has one of three shapes:
//
//	long:                  name,qid,measure,value
//	a column per measure:  item,system,map,P_10     (without a system column, the file is one system)
//	a column per system:   topic,bm25,dense

import (
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/internal/wording"
)

func itemHeadings() []string {
	return []string{"item", "id", "item id", "qid", "query id", "topic id", "question id", "instance id",
		"problem id", "example id", "doc id", "task id", "sample id", "topic"}
}

func systemHeadings() []string {
	return []string{"system", "model", "model name", "system name", "runid", "run name"}
}

func specFor(f *textfile.File) tabular.Spec {
	item := tabular.Role{Name: "Item", Headings: itemHeadings(), ID: true, Optional: true}
	if f.Layout.Transposed { // the corner, which headed the systems, stands over the items
		item.Vague = systemHeadings()
	}
	return tabular.Spec{
		Roles: []tabular.Role{
			item,
			{Name: "System", Headings: systemHeadings(), Optional: true},
			{Name: "Measure", Headings: []string{"measure", "metric", "metric name", "scorer"}, Optional: true},
			{Name: "Value", Headings: []string{"value", "score"}, Optional: true},
			{Name: "Trial", Headings: []string{"trial", "epoch", "attempt", "repeat", "repetition", "seed"}, Optional: true},
			{Name: "Task", Headings: []string{"task", "task name", "dataset", "benchmark"}, Optional: true},
			{Name: "Filter", Headings: []string{"filter"}, Optional: true},
		},
		Orders: []tabular.Order{
			{Roles: []string{"Measure", "Item", "Value"}, When: func(rows []tabular.Row) bool { return isLong(rows, 0, 1) }},
			{Roles: []string{"Item", "Measure", "Value"}, When: func(rows []tabular.Row) bool { return isLong(rows, 1, 0) }},
		},
		AnyHeadings: true,
		IsRow:       isRow,
	}
}

// isRow finds a row with a score, or trec_eval's "runid all NAME". A header may have numbers too, after its corner.
func isRow(fields []string) bool {
	if len(fields) == 3 && fields[0] == "runid" && fields[1] == summaryID {
		return true
	}
	corner := tabular.Row{Fields: fields[:1]}
	if fields[0] == "" || corner.Find(slices.Concat(itemHeadings(), systemHeadings())...) == 0 {
		return false
	}
	return slices.ContainsFunc(fields, isScore)
}

// isLong tells trec_eval's order of measure and topic from that of ir_measures.
func isLong(rows []tabular.Row, measure, item int) bool {
	namesMeasures := false
	for _, row := range rows {
		if row.Fields[measure] == summaryID || isScore(row.Fields[measure]) {
			return false
		}
		namesMeasures = namesMeasures || row.Fields[item] == summaryID || isMeasureName(row.Fields[measure])
	}
	return namesMeasures
}

func isScore(field string) bool {
	_, isTruth := truthValue(field)
	return isTruth || textfile.IsNumber(field)
}

// isMeasureName knows the words of usual measures, which tell a column of one from a system's.
func isMeasureName(name string) bool {
	const usual = "value score scores acc accuracy correct pass passed success solved resolved reward match em " +
		"precision recall map ap ndcg dcg mrr rr recip bpref rprec iprec num bleu chrf rouge rougel comet meteor auc " +
		"latency cost seconds tokens rating"
	name = strings.ToLower(name)
	words := textfile.Words(strings.FieldsFunc(name, func(c rune) bool { return c < 'a' || c > 'z' }))
	isAtDepth := len(name) > 2 && slices.Contains([]string{"p_", "p@", "r@"}, name[:2])
	return words.Has(usual) || isAtDepth || strings.HasSuffix(name, "f1") || task.IsLowerBetter(name)
}

// A table is a file of rows and columns while it is read.
type table struct {
	*tabular.Table
	request *request
	sheet   *sheet

	scored     []tabular.Column
	ofSystems  bool   // each scored column is a system, not a measure
	oneMeasure string // the measure's name, where no heading or column gives it
}

func (r *request) readTable(f *textfile.File, s *sheet) (err error) {
	t := &table{request: r, sheet: s}
	if t.Table, err = tabular.Read(f, specFor(f)); err != nil {
		return err
	}
	t.settleLong()
	t.findSystem()
	if err := t.findItem(); err != nil {
		return err
	}
	if err := t.findScores(); err != nil {
		return err
	}
	t.doubtHeadless()
	return t.readRows()
}

// doubtHeadless is for a first row of numbers that may be names, as years are, or the 0 with which pandas heads a Series.
func (t *table) doubtHeadless() {
	if t.HasHeader() || t.isLong() || t.File().Layout.NoHeader || t.Format == textfile.Npy {
		return
	}
	first := t.scored[0]
	isUnlikeTheRest := isWhole(first.Text(t.Rows[0])) && len(t.Rows) > 2 && 2*first.Share(isWhole) < 1
	if len(t.scored) > 1 || isUnlikeTheRest {
		t.File().Doubtf(t.Rows[0].Line, "this line was read as scores; if that is right, use %s, and if it is a header, %s",
			t.With("Layout.NoHeader", true), t.With("Layout.Header", true))
	}
}

func isWhole(field string) bool {
	_, err := strconv.Atoi(field)
	return err == nil
}

func (t *table) isLong() bool { return t.Column("Measure").Found() }

func (t *table) isOpen(role string) bool { return !t.Column(role).Found() && !t.IsStated(role) }

// settleLong keeps the columns of a long table only if it has both.
func (t *table) settleLong() {
	if t.IsStated("Measure") && t.isOpen("Value") {
		if numbers := t.scoreColumns(); len(numbers) == 1 {
			t.Assign("Value", numbers[0])
		}
	}
	isNumeric := t.isLong() && t.holdsScores(t.Column("Measure"))
	// An ItemTable has its attributes before the system's column, and its scores after it.
	system := t.Column("System").At
	isItemTable := t.Column("Item").Heading == "item" && t.Column("System").Heading == "system"
	areAttributes := isItemTable && max(t.Column("Measure").At, t.Column("Value").At) < system &&
		slices.ContainsFunc(t.scoreColumns(), func(c tabular.Column) bool { return c.At > system })
	if !t.IsStated("Measure") && (!t.Column("Value").Found() || isNumeric || areAttributes) {
		t.Assign("Measure")
	}
	if !t.isLong() && !t.IsStated("Value") {
		t.Assign("Value")
	}
}

// findSystem takes a heading that could mean other things, such as PyTerrier's "name", if its words recur.
func (t *table) findSystem() {
	c := t.Find("name", "run", "method")
	if t.isOpen("System") && c.IsSpare() && !c.IsDistinct() && !t.holdsScores(c) && !t.isOpen("Item") {
		t.Assign("System", c)
	}
}

// findItem takes the first spare column for the ids if it holds words, or whole numbers that can be ids.
func (t *table) findItem() error {
	hasSeveralRowsAnItem := t.isLong() || t.Column("System").Found() || t.Column("Trial").Found()
	if t.Column("Item").IsIndex() && hasSeveralRowsAnItem && !t.IsStated("Item") && t.Column("Item").IsDistinct() {
		t.Assign("Item")
	}
	if !t.isOpen("Item") {
		return nil
	}
	system, spare := t.Column("System"), t.Spare()
	hasRowPerSystem := system.Found() && system.IsDistinct() && len(t.Rows) > 1 && !t.isLong()
	if hasRowPerSystem && !t.IsStated("System") && len(spare) > 0 && t.holdsScores(spare[0]) {
		return t.File().Errorf(t.Header.Line, "the table has one row for each system; if its columns are items, use %s; "+
			"a system's totals alone can't be tested", t.With("Layout.Transposed", true))
	}
	if len(spare) == 0 || len(spare) == 1 && !t.Column("Value").Found() || t.isWanted(spare[0]) {
		return t.doWithoutItem()
	}
	first := spare[0]
	isNumbering := first.Share(isWhole) == 1 && !isMeasureName(first.Heading) &&
		(hasSeveralRowsAnItem || len(t.Rows) > 2 && first.IsDistinct())
	switch {
	case !t.holdsScores(first):
	case isNumbering && t.HasHeader():
		t.File().Doubtf(t.Header.Line, "%v holds whole numbers, and was taken for the ids; if that is right, use %s, "+
			"and if it holds scores, %s", first, t.With("Item", first.Name()), t.With("Item", textfile.None))
	case !isNumbering:
		return t.doWithoutItem()
	}
	t.Assign("Item", first)
	return nil
}

func (t *table) doWithoutItem() error {
	if c := t.Column("Task"); c.Found() && !t.IsStated("Task") { // as where an agent's problems are called tasks
		t.Assign("Task")
		t.Assign("Item", c)
		return nil
	}
	if t.isLong() || t.Column("System").Found() || t.Column("Trial").Found() {
		return t.File().Errorf(t.Header.Line, "no column names the items; state it in %s, "+
			"or pair the rows by their order with %s", wording.Cure("a Loader's Item", "--read item=COLUMN"), t.With("Item", textfile.None))
	}
	if !t.request.isOneFile {
		t.File().Doubtf(0, "no column names the items, so they pair by position; if that is right, use %s",
			t.With("Item", textfile.None))
	}
	return nil
}

func (t *table) isWanted(c tabular.Column) bool {
	return slices.Contains(t.request.wanted, c.Name()) || slices.Contains(t.request.Systems, c.Name())
}

// holdsScores is true if most fields that are there are scores, so that a stray word is an error and no attribute.
func (t *table) holdsScores(c tabular.Column) bool { return t.mostly(c, isScore) }

func (t *table) mostly(c tabular.Column, test func(field string) bool) bool {
	const enough = 1000
	passed, present := 0, 0
	for i := 0; i < len(t.Rows) && present < enough; i++ {
		if row := t.Rows[i]; !c.IsMissing(row) {
			present++
			if test(c.Value(row)) {
				passed++
			}
		}
	}
	return passed > 0 && 2*passed >= present
}

// scoreColumns gives the spare columns of numbers or, if there is none, of lists of trials.
func (t *table) scoreColumns() []tabular.Column {
	listOf := func(test func(string) bool) func(string) bool {
		return func(field string) bool {
			elements, _ := tabular.List(field)
			return len(elements) > 0 && test(elements[0])
		}
	}
	isTruth := func(field string) bool { _, ok := truthValue(field); return ok }
	columns := slices.DeleteFunc(t.Spare(), func(c tabular.Column) bool {
		isID := textfile.WordsOf(c.Heading).EndIn("id index idx") && t.mostly(c, isWhole)
		return isID || !t.holdsScores(c) && !t.mostly(c, listOf(isTruth))
	})
	if len(columns) > 0 {
		return columns
	}
	return slices.DeleteFunc(t.Spare(), func(c tabular.Column) bool { return !t.mostly(c, listOf(isScore)) })
}

func (t *table) findScores() (err error) {
	r, role := t.request, "Measures"
	wanted, _ := t.lookUp(r.wanted)
	switch {
	case t.isLong() && !t.Column("Value").Found():
		return t.Lacks("Value")
	case t.Column("Value").Found():
		t.scored = t.Several("Value")
		if !t.isLong() && len(r.wanted) == 1 {
			t.oneMeasure = r.wanted[0]
		}
		return nil
	case r.Systems != nil:
		var lacking string
		if t.scored, lacking = t.lookUp(r.Systems); lacking != "" {
			return t.File().Errorf(t.Header.Line, "%w", names.Unknown("column", lacking, tabular.NamesOf(t.Spare())))
		}
		t.ofSystems = true
	case len(wanted) > 0:
		t.scored = wanted // a measure that no file has is an error once all are read
	default:
		if t.scored = t.withoutAttributes(t.scoreColumns()); len(t.scored) == 0 {
			return t.File().Errorf(t.Header.Line, "no column holds scores; the table has %s; if its scores are words, "+
				"give them numbers in %s", names.List(tabular.NamesOf(t.Columns()), 12), renaming())
		}
		t.chooseShape()
	}
	isUnnamed := len(t.scored) == 1 && (t.scored[0].Heading == "" || t.scored[0].Heading == "value")
	switch {
	case len(r.wanted) == 1 && (t.ofSystems || isUnnamed):
		t.oneMeasure = r.wanted[0]
	case t.ofSystems && (isMeasureName(t.sheet.name) || !r.isOneFile):
		t.oneMeasure = t.sheet.name
	case t.File().Layout.Rows == cruxEvalRows:
		t.oneMeasure = passed
	case t.ofSystems || isUnnamed && t.scored[0].Heading == "":
		t.oneMeasure = "score"
	}
	if t.ofSystems {
		role = "Systems"
	}
	t.Assign(role, t.scored...)
	return nil
}

// lookUp gives the spare columns of these names, and a name that has none.
func (t *table) lookUp(wanted []string) (columns []tabular.Column, lacking string) {
	for _, name := range wanted {
		found := t.Lookup(name)
		if len(found) == 0 {
			measure, _, _ := strings.Cut(name, ",") // without its filter
			found = t.Lookup(measure)
		}
		if len(found) > 1 {
			found = slices.DeleteFunc(found, func(c tabular.Column) bool { return !c.IsSpare() })
		}
		if len(found) == 0 {
			lacking = name
		}
		for _, c := range found {
			t.sheet.chosen = append(t.sheet.chosen, [2]string{name, c.Name()})
			if !slices.Contains(tabular.NamesOf(columns), c.Name()) {
				columns = append(columns, c)
			}
		}
	}
	return columns, lacking
}

// withoutAttributes drops the numbers that describe the items, as in an ItemTable:
// they stand before the system's column, and are the same for all systems.
func (t *table) withoutAttributes(columns []tabular.Column) []tabular.Column {
	item, itsTask := t.Column("Item"), t.Column("Task")
	measures := slices.DeleteFunc(slices.Clone(columns), func(c tabular.Column) bool {
		if c.At > t.Column("System").At || !item.Found() {
			return false
		}
		seen := map[[2]string]string{}
		return !slices.ContainsFunc(t.Rows, func(row tabular.Row) bool {
			key := [2]string{itsTask.Text(row), item.Text(row)}
			before, ok := seen[key]
			seen[key] = c.Value(row)
			return ok && before != c.Value(row)
		})
	})
	if len(measures) == 0 {
		return columns
	}
	return measures
}

// chooseShape takes the columns of a lone table for systems, unless something says that they are measures.
func (t *table) chooseShape() {
	hasMeasure := slices.ContainsFunc(t.scored, func(c tabular.Column) bool { return isMeasureName(c.Heading) })
	if !t.isOpen("System") || !t.request.isOneFile || len(t.scored) < 2 {
		return
	}
	f := t.File()
	if hasMeasure {
		f.Report(0, diag.Notef(diag.Columns, "The file is one system; if each column is one, use %s.",
			t.With("Systems", tabular.NamesOf(t.scored))))
		return
	}
	t.ofSystems = true
	f.Report(0, diag.Notef(diag.Columns, "Each column is a system; if each is a measure, use %s.",
		t.With("System", textfile.None)))
	if !f.Layout.Transposed && t.HasHeader() && areNumbered(tabular.NamesOf(t.scored)) && !areNumbered(t.Column("Item").Texts()) {
		f.Doubtf(t.Header.Line, "the columns are numbered as items are, and the rows are not; if each row is a system, use %s",
			t.With("Layout.Transposed", true))
	}
}

// areNumbered is true of names such as q1, q2 and q3, which differ only by a number at the end.
func areNumbered(all []string) bool {
	stem := func(name string) string { return strings.TrimRight(name, "0123456789") }
	return !slices.ContainsFunc(all, func(name string) bool { return stem(name) != stem(all[0]) })
}
