package scores

// This file turns a table's rows into a sheet's, once columns.go has found the scores.

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

const (
	summaryID = "all"    // the topic under which trec_eval and ir_measures give their totals
	passed    = "passed" // human-eval's column
)

func (t *table) readRows() error {
	s, item := t.sheet, t.Column("Item")
	if name, twice := names.Duplicate(t.headings()); twice {
		return t.File().Errorf(t.Header.Line, "two columns are headed %q; rename one", name)
	}
	s.table, s.spare = t.Table, t.Spare()
	for _, role := range []string{"Task", "Trial", "Filter"} { // attributes too, where they are the same throughout an item
		s.spare = append(s.spare, t.Several(role)...)
	}
	s.repeatsAreTrials = item.Heading == "task_id" && t.Find(passed).Found() && t.Find("completion").Found()
	if textfile.WordsOf(item.Heading).Has("topic qid query") || t.isLong() && !t.HasHeader() {
		s.itemName = "topic"
	}
	var summaries []tabular.Row
	positions := map[[5]string]int{}
	columnNames := tabular.NamesOf(t.scored)
	system, itsTask, filter, trial := t.Column("System"), t.Column("Task"), t.Column("Filter"), t.Column("Trial")
	s.rows = make([]row, 0, len(t.Rows))
	for i, fields := range t.Rows {
		r := row{
			system: t.name(system, fields), item: t.name(item, fields), line: fields.Line, inTable: i,
			task: itsTask.Text(fields), filter: filter.Text(fields), trial: trial.Text(fields),
		}
		switch {
		case t.isSummary(r.item):
			summaries = append(summaries, fields)
			continue
		case r.system == "" && system.Found():
			return t.File().Errorf(r.line, "the row names no system")
		case r.item == "" && item.Found():
			return t.File().Errorf(r.line, "the row has no id")
		case t.isLong() && t.Column("Measure").Value(fields) == "":
			return t.File().Errorf(r.line, "the row names no measure")
		case !item.Found():
			among := [5]string{r.system, t.Column("Measure").Value(fields), r.filter, r.task, r.trial}
			positions[among]++
			r.item = strconv.Itoa(positions[among])
		}
		r.system = cmp.Or(r.system, s.name)
		if err := t.addScores(r, fields, columnNames); err != nil {
			return err
		}
	}
	if len(s.rows) == 0 {
		return t.File().Errorf(0, "the file has only totals, and no score for an item; run trec_eval or ir_measures with -q")
	}
	measures := s.applyRules()
	if t.isLong() {
		t.checkTotals(summaries, measures)
		return nil
	}
	for _, fields := range summaries {
		t.File().Report(fields.Line, diag.Warnf(diag.SkippedLines, "the row %q was left out, as a summary and not an item",
			item.Text(fields)))
	}
	return nil
}

func (t *table) headings() (all []string) {
	for _, c := range t.scored {
		all = append(all, cmp.Or(c.Heading, c.Name()))
	}
	return all
}

// name gives an id or a system's name, without the apostrophe that keeps a spreadsheet from running it.
func (t *table) name(c tabular.Column, fields tabular.Row) string {
	text := c.Text(fields)
	if len(text) > 1 && text[0] == '\'' && strings.IndexByte("=+-@", text[1]) >= 0 && t.Format == textfile.Text {
		return text[1:]
	}
	return text
}

// isSummary finds a row of totals. Programs write none into JSON or an ItemTable, whose ids may be any word.
func (t *table) isSummary(id string) bool {
	if t.isLong() {
		return id == summaryID || t.HasHeader() && t.mayHaveSummaries() && textfile.IsSummary(id)
	}
	return t.mayHaveSummaries() && textfile.IsSummary(id)
}

func (t *table) mayHaveSummaries() bool {
	if t.Format != textfile.Text && t.Format != textfile.XLSX {
		return false
	}
	return t.Column("Item").Heading != "item" || t.Column("System").Heading != "system"
}

// addScores adds the rows that one row of the table stands for: one, or one for each system or listed trial.
func (t *table) addScores(r row, fields tabular.Row, columnNames []string) error {
	s := t.sheet
	together := make([]score, 0, len(t.scored))
	for i, c := range t.scored {
		own, measure := r, cmp.Or(t.oneMeasure, columnNames[i])
		if t.isLong() {
			measure = t.Column("Measure").Value(fields)
		} else if t.ofSystems {
			own.system = columnNames[i]
		}
		if strings.HasPrefix(measure, "relstring") { // trec_eval's picture of a ranking
			continue
		}
		field := c.Value(fields)
		trials, isList := tabular.List(field)
		if !isList {
			value, err := t.number(c, fields.Line, field)
			if err != nil {
				return err
			}
			if together = append(together, score{measure, value}); t.ofSystems {
				own.scores, together = together[:1:1], together[1:]
				s.rows = append(s.rows, own)
			}
		}
		for n, field := range trials {
			value, err := t.number(c, fields.Line, t.File().Layout.Renamed(field))
			if err != nil {
				return err
			}
			own.trial, own.scores = strings.TrimPrefix(r.trial+"."+strconv.Itoa(n+1), "."), []score{{measure, value}}
			s.rows = append(s.rows, own)
		}
		if isList && len(trials) == 0 {
			s.rows = append(s.rows, own)
		}
	}
	if r.scores = together; len(together) > 0 {
		s.rows = append(s.rows, r)
	}
	return nil
}

func (t *table) number(c tabular.Column, line int, field string) (float64, error) {
	if t.File().Layout.IsMissing(field) {
		return math.NaN(), nil
	}
	if value, ok := truthValue(field); ok {
		return value, nil
	}
	value, err := c.ParseNumber(field)
	if err != nil {
		return 0, t.File().Errorf(line, "%v: %w; if that marks a missing score, use %s",
			c, err, t.With("Layout.Missing", []string{field}))
	}
	return value, nil
}
