package retrieval

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/scores"
)

// LoadScores reads scores that were computed elsewhere: a table with a header of system names,
// a row for each topic, and optionally a column of topic ids. measure is what to call the numbers.
// From a long table, or the output of trec_eval -q, it reads that measure; scores.Load reads them all.
//
//	res := retrieval.LoadScores("adhoc8_ap.csv", "map")
func LoadScores(path, measure string) (*evallib.Results, error) {
	return Loader{}.LoadScores(path, measure)
}

// LoadScores is the package's [LoadScores] with these settings.
//
//	retrieval.Loader{Layout: evallib.Layout{Transposed: true}}.LoadScores("a-row-for-each-system.csv", "map")
func (l Loader) LoadScores(path, measure string) (*evallib.Results, error) {
	if strings.TrimSpace(measure) == "" {
		return nil, errors.New(`give the scores' measure a name, such as "map"`)
	}
	m := matrix{Evaluation: evallib.Evaluation{Task: "retrieval", ItemName: "topic", Measures: []evallib.Measure{
		{Name: measure, Pooling: evallib.Mean(measure), LowerIsBetter: l.LowerIsBetter || task.IsLowerBetter(measure)},
	}}}
	call := textfile.Call{Loader: l, Method: "LoadScores", Arguments: fmt.Sprintf("%q, %q", path, measure)}
	var long *scores.Loader
	source, err := call.Load(path, func(f *textfile.File) error {
		if err := m.open(f); err != nil {
			return err
		}
		if long = m.longLoader(l); long != nil {
			return nil
		}
		return m.read()
	})
	if err != nil {
		return nil, err
	}
	if long != nil {
		return long.Load(path)
	}
	return task.Loaded(m.Evaluation, m.attributes, task.Input{Role: "scores", Source: source})
}

// A matrix is a table of scores while it is read.
type matrix struct {
	evallib.Evaluation
	attributes []task.Attribute

	file      *textfile.File
	table     *tabular.Table
	topics    []tabular.Row
	systems   []tabular.Column
	earlyMean *tabular.Row // a row of means with topics under it
}

func systemHeadings() []string { return []string{"system", "systems", "run", "runid", "model"} }

func (m *matrix) open(f *textfile.File) (err error) {
	topic := tabular.Role{Name: "Topic", Optional: true, Headings: append(tabular.IDHeadings(), "topics", "query")}
	if f.Layout.Transposed {
		topic.Vague = systemHeadings() // the corner, which headed the systems
	}
	spec := tabular.Spec{Roles: []tabular.Role{topic, {Name: "Systems", Several: true, Optional: true}}}
	m.file = f
	m.table, err = tabular.Read(f, spec)
	return err
}

func (m *matrix) read() error {
	m.findTopicColumn()
	columns := m.table.Several("Systems")
	if !m.table.IsStated("Systems") {
		columns = m.table.Spare()
	}
	if err := m.checkNames(columns); err != nil {
		return err
	}
	if err := m.takeTopics(); err != nil {
		return err
	}
	for _, column := range columns {
		if m.table.IsStated("Systems") || m.holdsScores(column) {
			if err := m.takeSystem(column); err != nil {
				return err
			}
		}
	}
	if m.Systems == nil {
		return m.file.Errorf(m.table.Header.Line, "no column holds scores")
	}
	m.table.Assign("Systems", m.systems...)
	for _, column := range m.table.Spare() {
		m.attributes = append(m.attributes, task.Column(column.Heading, m.valuesOf(column)))
	}
	m.warnOfShape()
	return nil
}

func (m *matrix) valuesOf(column tabular.Column) []string {
	values := make([]string, len(m.topics))
	for i, row := range m.topics {
		values[i] = column.Value(row)
	}
	return values
}

// findTopicColumn takes the first column for the topics if it is an index, or holds words or distinct whole numbers.
func (m *matrix) findTopicColumn() {
	t, first := m.table, m.table.At(0)
	isASystem := slices.ContainsFunc(t.Several("Systems"), func(c tabular.Column) bool { return c.At == 0 })
	if t.Column("Topic").Found() || t.IsStated("Topic") || isASystem {
		return
	}
	isWord := func(field string) bool { return !tabular.IsNumber(field) }
	switch {
	case first.IsIndex() || 2*first.Share(isWord) > 1:
	case len(t.Rows) > 2 && first.IsDistinct() && first.Share(func(id string) bool { return isWord(id) || isWhole(id) }) == 1:
		m.file.Doubtf(t.Header.Line, "the column %q holds distinct whole numbers, so it was taken for topic ids; "+
			"if it is a system, use %s", first.Heading, t.With("Topic", textfile.None))
	default:
		return
	}
	t.Assign("Topic", first)
}

func isWhole(field string) bool {
	_, err := strconv.Atoi(strings.TrimSuffix(field, ".0"))
	return err == nil
}

func (m *matrix) checkNames(columns []tabular.Column) error {
	t, line := m.table, m.table.Header.Line
	var systems []string
	for _, column := range columns {
		if column.Heading == "" && t.HasHeader() {
			return m.file.Errorf(line, "%v has no system's name", column)
		}
		systems = append(systems, column.Title())
	}
	hasNames := slices.ContainsFunc(systems, func(name string) bool { return !tabular.IsNumber(name) })
	isHeader := hasNames || t.Column("Topic").Found() && !hasDigit(t.Column("Topic").Heading)
	isStated := m.file.Layout.Header || m.file.Layout.NoHeader || m.file.Layout.Transposed
	switch {
	case t.Find(systemHeadings()...).Found() && t.Column("Topic").Found() && !isStated && !t.IsStated("Systems"):
		return m.file.Errorf(line, "this table seems to have a row for each system; if it has a column for each topic, "+
			"use %s", t.With("Layout.Transposed", true))
	case len(systems) == 0 || !isHeader && !isStated:
		return m.file.Errorf(line, "the first row must name the systems, one for each column of scores; "+
			"to have them numbered, use %s", t.With("Layout.NoHeader", true))
	}
	if repeated, found := names.Duplicate(systems); found {
		return m.file.Errorf(line, "the system %q has two columns", repeated)
	}
	return nil
}

// takeTopics keeps the rows that are topics rather than a summary.
func (m *matrix) takeTopics() error {
	lines, column := map[string]int{}, m.table.Column("Topic")
	for i, row := range m.table.Rows {
		id := strconv.Itoa(i + 1)
		if column.Found() {
			id = column.Text(row)
		}
		switch {
		case textfile.IsSummary(id) || isMean(id) || strings.EqualFold(id, m.Measures[0].Name):
			m.file.Report(row.Line, diag.Warnf(diag.SkippedLines, "the row %q was left out, as a summary and not a topic", id))
			if isMean(id) && m.topics == nil {
				m.earlyMean = &row
			}
		case id == "":
			return m.file.Errorf(row.Line, "the row has no topic id")
		case lines[id] > 0:
			return m.file.Errorf(row.Line, "topic %s appears twice (first on line %d); remove one", id, lines[id])
		default:
			lines[id], m.Items, m.topics = max(1, row.Line), append(m.Items, id), append(m.topics, row)
		}
	}
	return nil
}

func (m *matrix) holdsScores(column tabular.Column) bool {
	line := m.table.Header.Line
	switch {
	case !slices.ContainsFunc(m.topics, func(row tabular.Row) bool { return textfile.IsNumber(column.Value(row)) }):
		m.file.Doubtf(line, "the column %q was left out, since it holds no number", column.Name())
		return false
	case m.holdsIDs(column):
		m.file.Doubtf(line, "the column %q was left out, since it holds distinct whole numbers, as ids do, beside scores "+
			"with decimals; for the topics' ids, use %s, and for a system, name all in Systems",
			column.Name(), m.table.With("Topic", column.Name()))
		return false
	case isMean(column.Heading):
		m.file.Doubtf(line, "the column %q counts as a system; if it is a summary of the others, name those in a "+
			"Loader's Systems", column.Heading)
	}
	return true
}

func (m *matrix) holdsIDs(column tabular.Column) bool {
	isDecimal := func(field string) bool { return textfile.IsNumber(field) && strings.ContainsAny(field, ".,eE") }
	if slices.ContainsFunc(m.topics, func(row tabular.Row) bool { _, err := strconv.Atoi(column.Text(row)); return err != nil }) {
		return false
	}
	_, repeats := names.Duplicate(m.valuesOf(column))
	return !repeats && len(m.topics) > 2 && slices.ContainsFunc(m.topics[0].Fields[1:], isDecimal)
}

func (m *matrix) takeSystem(column tabular.Column) (err error) {
	name := column.Title()
	values, skipped := make([]float64, len(m.topics)), make([]bool, len(m.topics))
	for i, row := range m.topics {
		if values[i], err = column.Float(row); err == nil {
			continue
		}
		if skipped[i] = column.IsMissing(row); !skipped[i] {
			return err
		}
		missing := diag.Warnf(diag.MissingItems, "there is no score for topic %s under %s, so it is left out of that mean",
			m.Items[i], name)
		m.file.Report(row.Line, missing.Of(name).On(m.Items[i:i+1]))
	}
	counts := evallib.Counts{m.Measures[0].Name: values}
	m.Systems = append(m.Systems, evallib.SystemCounts{Name: name, Counts: counts, Skipped: skipped})
	m.systems = append(m.systems, column)
	return nil
}
