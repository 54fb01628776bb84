package retrieval

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// LoadScores reads scores that were computed elsewhere: a table with a header of system names,
// a row for each topic, and optionally a column of topic ids. measure is what to call the numbers.
//
//	res := retrieval.LoadScores("adhoc8_ap.csv", "map")
func LoadScores(path, measure string) (*evallib.Results, error) {
	if strings.TrimSpace(measure) == "" {
		return nil, errors.New(`give the scores' measure a name, such as "map"`)
	}
	e := evallib.Evaluation{Task: "retrieval", ItemName: "topic", Measures: []evallib.Measure{{Name: measure, Pooling: evallib.Mean(measure)}}}
	source, err := textfile.Load(path, func(f *textfile.File) error { return readMatrix(f, &e) })
	if err != nil {
		return nil, err
	}
	task.AddInput(&e, "scores", source)
	return evallib.NewResults(e)
}

func readMatrix(f *textfile.File, e *evallib.Evaluation) error {
	table, err := f.ReadTable()
	if err != nil {
		return err
	}
	table.DropRowNumbers(topicHeadings()...)
	header, err := table.TakeHeader()
	if err != nil {
		return err
	}
	if at := header.Find(topicHeadings()...); at > 0 {
		for _, row := range append(table.Rows, header) {
			id := row.Fields[at]
			copy(row.Fields[1:], row.Fields[:at])
			row.Fields[0] = id
		}
	}
	first := 0
	if hasTopicColumn(f, header, table.Rows) {
		first = 1
	}
	if err := checkSystemNames(f, header, first); err != nil {
		return err
	}
	m := matrix{file: f, table: table, header: header}
	if err := m.takeTopics(first == 1, e); err != nil {
		return err
	}
	for column := first; column < len(header.Fields); column++ {
		if err := m.takeSystem(column, e); err != nil {
			return err
		}
	}
	if e.Systems == nil {
		return f.Errorf(header.Line, "no column holds scores")
	}
	m.warnOfShape(e, first == 1)
	return nil
}

// A matrix is a table of scores while it is read.
type matrix struct {
	file   *textfile.File
	table  *textfile.Table
	header textfile.Row
	topics []textfile.Row

	earlyMean *textfile.Row // a row of means with topics under it
	columns   []int         // of the systems
}

func isMean(name string) bool {
	return slices.Contains([]string{"all", "mean", "amean", "average", "avg", "overall"}, strings.ToLower(name))
}

func (m *matrix) takeSystem(column int, e *evallib.Evaluation) (err error) {
	name := m.header.Fields[column]
	if !slices.ContainsFunc(m.topics, func(row textfile.Row) bool { return textfile.IsNumber(row.Fields[column]) }) {
		m.file.Warnf(m.header.Line, "the column %q was left out, since it holds no number", name)
		return nil
	} else if m.holdsIDs(column) {
		m.file.Warnf(m.header.Line, "the column %q was left out, since it holds distinct whole numbers, as ids do, beside scores with decimals", name)
		return nil
	} else if isMean(name) {
		m.file.Warnf(m.header.Line, "the column %q counts as a system; if it is a summary of the others, remove it", name)
	}
	values, skipped := make([]float64, len(m.topics)), make([]bool, len(m.topics))
	for i, row := range m.topics {
		if skipped[i] = textfile.IsMissing(row.Fields[column]); skipped[i] {
			m.file.Warnf(row.Line, "%s has no score for topic %s, which is left out of its mean", name, e.Items[i])
		} else if values[i], err = m.table.Number(row, column); err != nil {
			return err
		}
	}
	e.Systems = append(e.Systems, evallib.SystemCounts{Name: name, Counts: evallib.Counts{e.Measures[0].Name: values}, Skipped: skipped})
	m.columns = append(m.columns, column)
	return nil
}

// warnOfShape looks for a table that is turned over, has lost rows, or has a summary among its topics.
func (m *matrix) holdsIDs(column int) bool {
	isWhole := func(field string) bool { _, err := strconv.Atoi(field); return err == nil }
	seen := map[string]bool{}
	for _, row := range m.topics {
		if !isWhole(row.Fields[column]) || seen[row.Fields[column]] {
			return false
		}
		seen[row.Fields[column]] = true
	}
	return len(seen) > 2 && slices.ContainsFunc(m.topics[0].Fields[1:], func(field string) bool { return textfile.IsNumber(field) && !isWhole(field) })
}

func (m *matrix) warnOfShape(e *evallib.Evaluation, named bool) {
	const manyTopics = 10
	var systems []string
	for _, system := range e.Systems {
		systems = append(systems, system.Name)
	}
	for _, alike := range slices.Concat(names.LookAlikes("system", systems), names.LookAlikes("topic", e.Items)) {
		m.file.Warnf(0, "%s", alike)
	}
	isWord := func(name string) bool { return !textfile.IsNumber(name) }
	if m.header.Fields[0] == "" && !slices.ContainsFunc(systems, isWord) && !slices.ContainsFunc(e.Items, textfile.IsNumber) {
		m.file.Warnf(m.header.Line, "the systems have numbers for names, and the topics words; the table needs a column for each system, so is it turned over?")
	}
	if m.earlyMean != nil && !m.holdsMeans(*m.earlyMean, m.topics, 0.005) {
		m.file.Warnf(m.earlyMean.Line, "these are not the means of the %s; is the file cut off?", names.Count(len(m.topics), "topic"))
	}
	last := len(m.topics) - 1
	hasDigit := func(id string) bool { return strings.ContainsAny(id, "0123456789") }
	if words := slices.IndexFunc(e.Items, func(id string) bool { return !hasDigit(id) }); 2*words > last && !slices.ContainsFunc(e.Items[words:], hasDigit) {
		m.file.Warnf(m.topics[words].Line, "%s counts as a topic, though it is named unlike those above; if it is a summary, remove it", names.List(e.Items[words:], 3))
	} else if last >= manyTopics && len(systems) > 1 && m.holdsMeans(m.topics[last], m.topics[:last], 0) {
		m.file.Warnf(m.topics[last].Line, "this row counts as a topic, but it holds the means of those above; if it is a summary, remove it")
	}
}

// holdsMeans allows for rounding to four decimals or, if the row has fewer, for a slack.
func (m *matrix) holdsMeans(means textfile.Row, rows []textfile.Row, slack float64) bool {
	for _, column := range m.columns {
		sum, n := 0.0, 0.0
		for _, row := range rows {
			if value, err := m.table.Number(row, column); err == nil {
				sum, n = sum+value, n+1
			}
		}
		tolerance := 1e-4
		if field := means.Fields[column]; len(field)-strings.IndexAny(field, ".,") <= 4 {
			tolerance += slack * max(1, math.Abs(sum/n))
		}
		if stated, err := m.table.Number(means, column); err != nil || !(math.Abs(stated-sum/n) <= tolerance) {
			return false
		}
	}
	return true
}

func topicHeadings() []string {
	return []string{"topic", "topics", "topicid", "query", "queryid", "qid", "id", "item", "Unnamed: 0"}
}

func hasTopicColumn(f *textfile.File, header textfile.Row, rows []textfile.Row) bool {
	if header.Fields[0] == "" || header.Find(topicHeadings()...) == 0 {
		return true
	}
	words, whole, seen := 0, 0, map[string]bool{}
	for _, row := range rows {
		seen[row.Fields[0]] = true
		if n, ok := textfile.ParseNumber(strings.Replace(row.Fields[0], ",", ".", 1)); !ok && !textfile.IsMissing(row.Fields[0]) {
			words++
		} else if ok && n == math.Trunc(n) {
			whole++
		}
	}
	if 2*words > len(rows) {
		return true
	}
	numbered := len(rows) > 2 && whole+words == len(rows) && len(seen) == len(rows)
	if numbered {
		f.Warnf(header.Line, "the column %q holds distinct whole numbers, so it was taken for topic ids; if it is a system, add a column \"topic\" before it", header.Fields[0])
	}
	return numbered
}

func checkSystemNames(f *textfile.File, header textfile.Row, first int) error {
	systems := header.Fields[first:]
	isName := func(field string) bool { return !textfile.IsNumber(field) && !textfile.IsMissing(field) }
	isHeader := slices.ContainsFunc(systems, isName) || header.Fields[0] == "" || header.Find(topicHeadings()...) == 0
	switch repeated, found := names.Duplicate(systems); {
	case header.Find("system", "systems", "run", "runid", "model") >= 0 && first == 1:
		return f.Errorf(header.Line, "this table seems to have a row for each system; it needs a column for each system and a row for each topic")
	case len(systems) == 0 || !isHeader:
		return f.Errorf(header.Line, "the first row must name the systems, one for each column of scores")
	case slices.Contains(systems, ""):
		return f.Errorf(header.Line, "column %d has no system's name", first+slices.Index(systems, "")+1)
	case found:
		return f.Errorf(header.Line, "the system %q has two columns", repeated)
	}
	return nil
}

// takeTopics fills e.Items with the rows that are topics rather than a summary.
func (m *matrix) takeTopics(named bool, e *evallib.Evaluation) error {
	lines := map[string]int{}
	for i, row := range m.table.Rows {
		id := strconv.Itoa(i + 1)
		if named {
			id = row.Fields[0]
		}
		switch {
		case textfile.IsSummary(id) || isMean(id) || strings.EqualFold(id, e.Measures[0].Name):
			m.file.Warnf(row.Line, "the row %q was left out, as a summary and not a topic", id)
			if isMean(id) && m.topics == nil {
				m.earlyMean = &row
			}
		case id == "":
			return m.file.Errorf(row.Line, "the row has no topic id")
		case lines[id] > 0:
			return m.file.Errorf(row.Line, "topic %s appears twice (first on line %d); remove one", id, lines[id])
		default:
			lines[id], e.Items, m.topics = row.Line, append(e.Items, id), append(m.topics, row)
		}
	}
	return nil
}
