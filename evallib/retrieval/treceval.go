package retrieval

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/view"
	"evalnb/evallib/retrieval/internal/measure"
)

// TrecEvalText writes one system's results as trec_eval prints them: lines of measure,
// topic and value, with the means last under "all". With perTopic, each topic's values
// come first, as with trec_eval -q.
//
//	fmt.Print(retrieval.TrecEvalText(res, "bm25", false))
func TrecEvalText(results *evallib.Results, system string, perTopic bool) string {
	counts, topics := results.Counts(system), results.Items()
	var text strings.Builder
	write := func(name, topic, value string) {
		fmt.Fprintf(&text, "%-22s\t%s\t%s\n", view.Clean(name), view.Clean(topic), view.Clean(value))
	}
	lines := trecLines(results, system, counts)
	if perTopic {
		skipped := results.Scores(system, results.Measures()[0]).Skipped()
		order := make([]int, len(topics))
		for t := range order {
			order[t] = t
		}
		slices.SortFunc(order, func(a, b int) int { return cmp.Compare(topics[a], topics[b]) })
		for _, t := range order {
			for _, line := range lines {
				if !skipped[t] && !line.Has(measure.SummaryOnly) {
					write(line.Name, topics[t], line.topic(t))
				}
			}
		}
	}
	for _, line := range lines {
		if line.summary != "" {
			write(line.Name, "all", line.summary)
		}
	}
	return text.String()
}

type trecLine struct {
	measure.Measure
	topic   func(t int) string
	summary string
}

// trecLines puts built-in measures in trec_eval's order, and others after them.
func trecLines(results *evallib.Results, system string, counts evallib.Counts) []trecLine {
	var builtIn, others []trecLine
	for _, name := range results.Measures() {
		scores := results.Scores(system, name)
		values, summed := scores.Values(), scores.Measure().Pooling.IsSum()
		line := trecLine{topic: func(t int) string { return trecNumber(values[t], summed) }, summary: trecNumber(scores.Value(), summed)}
		if parsed, err := measure.Parse(name); err == nil && parsed[0].Name == name {
			line.Measure = parsed[0]
			builtIn = append(builtIn, line)
		} else {
			line.Name = name
			others = append(others, line)
		}
	}
	runID, _ := measure.Parse("runid")
	builtIn = append(builtIn, trecLine{Measure: runID[0], summary: system})
	if g := gradeStringIn(counts); g != nil {
		builtIn = append(builtIn, trecLine{Measure: g.Measure, topic: func(t int) string { return g.text(counts, t) }})
	}
	slices.SortStableFunc(builtIn, func(a, b trecLine) int { return measure.Compare(a.Measure, b.Measure) })
	return append(builtIn, others...)
}

func trecNumber(value float64, whole bool) string {
	if whole {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return fmt.Sprintf("%6.4f", value)
}

// A gradeString is trec_eval's relstring. Results hold only numbers, so it is kept
// as a count for each rank: the grade there, or one of the codes below.
type gradeString struct {
	measure.Measure
	length int
}

const (
	pooledUnjudged = -1
	outsidePool    = -2
	pastTheEnd     = -3
)

func gradeStringAmong(measures []measure.Measure) (g *gradeString) {
	for _, m := range measures {
		if m.Family == "relstring" && (g == nil || m.Parameters != "") {
			length, _ := strconv.ParseFloat(cmp.Or(m.Parameters, "10"), 64)
			g = &gradeString{m, int(length)}
		}
	}
	return g
}

func gradeStringIn(counts evallib.Counts) *gradeString {
	for count := range counts {
		if name, ok := strings.CutSuffix(count, " at rank 1"); ok {
			parsed, _ := measure.Parse(name)
			if g := gradeStringAmong(parsed); g != nil && counts[g.count(g.length)] != nil {
				return g
			}
		}
	}
	return nil
}

func (g *gradeString) count(rank int) string { return fmt.Sprint(g.Name, " at rank ", rank) }

// recorder adds the counts, and returns what fills in one topic. A nil g records nothing.
func (g *gradeString) recorder(counts evallib.Counts, topics int) func(topic int, t *measure.Topic) {
	var columns [][]float64
	for rank := 1; g != nil && rank <= g.length; rank++ {
		columns = append(columns, slices.Repeat([]float64{pastTheEnd}, topics))
		counts[g.count(rank)] = columns[rank-1]
	}
	return func(topic int, t *measure.Topic) {
		for _, column := range columns[:min(len(columns), t.Retrieved)] {
			column[topic] = outsidePool
		}
		for _, e := range t.Pooled {
			if e.Rank > len(columns) {
				break
			}
			if columns[e.Rank-1][topic] = e.Grade; e.Grade < 0 {
				columns[e.Rank-1][topic] = pooledUnjudged
			}
		}
	}
}

func (g *gradeString) text(counts evallib.Counts, topic int) string {
	text := []byte{'\''}
	for rank := 1; rank <= g.length; rank++ {
		switch grade := counts[g.count(rank)][topic]; {
		case grade == pastTheEnd:
		case grade == outsidePool:
			text = append(text, '-')
		case grade == pooledUnjudged:
			text = append(text, '.')
		case grade > 9:
			text = append(text, '>')
		default:
			text = append(text, '0'+byte(grade))
		}
	}
	return string(append(text, '\''))
}
