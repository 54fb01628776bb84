package retrieval

import (
	"math"
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

func isMean(name string) bool {
	return slices.Contains([]string{"all", "mean", "amean", "average", "avg", "overall"}, strings.ToLower(name))
}

func hasDigit(id string) bool { return strings.ContainsAny(id, "0123456789") }

// looksLikeATopic is true of 301, q7 and topic_12.
func looksLikeATopic(name string) bool {
	prefix := textfile.FoldHeading(strings.TrimRight(name, "0123456789"))
	return hasDigit(name) && slices.Contains([]string{"", "x", "q", "t", "qid", "query", "topic"}, prefix)
}

// warnOfShape looks for a table that is turned over, has lost rows, or has a summary among its topics.
func (m *matrix) warnOfShape() {
	const manyTopics = 10
	var systems []string
	for _, system := range m.Systems {
		systems = append(systems, system.Name)
	}
	for _, alike := range slices.Concat(names.LookAlikes("system", systems), names.LookAlikes("topic", m.Items)) {
		m.file.Report(0, diag.Warnf(diag.LookAlike, "%s", alike))
	}
	areTopics := !slices.ContainsFunc(systems, func(name string) bool { return !looksLikeATopic(name) && !isMean(name) })
	if areTopics && m.table.HasHeader() && !m.file.Layout.Transposed && !slices.ContainsFunc(m.Items, looksLikeATopic) {
		m.file.Doubtf(m.table.Header.Line, "the systems are named as topics are (%s), and the topics not; "+
			"if the table is turned over, use %s", names.List(systems, 3), m.table.With("Layout.Transposed", true))
		return
	}
	if m.earlyMean != nil && !m.holdsMeans(*m.earlyMean, m.topics, 0.005) {
		m.file.Report(m.earlyMean.Line, diag.Warnf(diag.CutOff, "these are not the means of the %s; is the file cut off?",
			names.Count(len(m.topics), "topic")))
	}
	last := len(m.topics) - 1
	words := slices.IndexFunc(m.Items, func(id string) bool { return !hasDigit(id) })
	switch {
	case 2*words > last && !slices.ContainsFunc(m.Items[words:], hasDigit):
		m.file.Warnf(m.topics[words].Line, "%s counts as a topic, though it is named unlike those above; "+
			"if it is a summary, remove it", names.List(m.Items[words:], 3))
	case last >= manyTopics && len(systems) > 1 && m.holdsMeans(m.topics[last], m.topics[:last], 0):
		m.file.Warnf(m.topics[last].Line, "this row counts as a topic, but it holds the means of those above; "+
			"if it is a summary, remove it")
	}
}

// holdsMeans allows for rounding to four decimals or, if the row has fewer, for a slack.
func (m *matrix) holdsMeans(means tabular.Row, rows []tabular.Row, slack float64) bool {
	for _, column := range m.systems {
		sum, n := 0.0, 0.0
		for _, row := range rows {
			if value, err := column.Float(row); err == nil {
				sum, n = sum+value, n+1
			}
		}
		tolerance := 1e-4
		if field := column.Text(means); len(field)-strings.IndexAny(field, ".,") <= 4 {
			tolerance += slack * max(1, math.Abs(sum/n))
		}
		if stated, err := column.Float(means); err != nil || !(math.Abs(stated-sum/n) <= tolerance) {
			return false
		}
	}
	return true
}
