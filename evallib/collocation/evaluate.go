package collocation

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/internal/wording"
)

// A Scorer holds settings. Its zero value scores all candidates.
//
//	collocation.Scorer{MaxFrequency: 49}.Evaluate(gold, lists, "P_100") // a frequency stratum
type Scorer struct {
	// MinFrequency and MaxFrequency keep the candidates whose frequency lies between
	// them, both included. 0 is no limit.
	MinFrequency, MaxFrequency int

	// Custom holds your own ways to score a ranking, by name. Each gets the labels from the
	// top of the list down. For an association measure of your own, see [RankBy].
	Custom map[string]func(labels []bool) float64

	// CustomMeasures says that a function of Custom is lower-is-better, or combines several:
	//
	//	{Name: "miss_rate", Pooling: evallib.Ratio("misses", "true"), LowerIsBetter: true}
	CustomMeasures []evallib.Measure
}

// Evaluate scores each system's ranking of the gold's candidates, with measures such as "P_100",
// "recall_500" and "AP". Tied candidates keep the order of their file; a warning gives the range
// where another order would change an n-best list.
func Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return Scorer{}.Evaluate(gold, systems, measures...)
}

// Evaluate is the package's [Evaluate] with these settings.
func (s Scorer) Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return task.Evaluate(gold, systems, measures, func(report *task.Report) (plan task.Plan[System, trial], err error) {
		st, err := s.stratum(gold)
		if err != nil {
			return plan, err
		}
		s.describe(st, report)
		return task.Plan[System, trial]{
			Task: taskName, ItemName: "candidate", Items: st.ids, Gold: gold.source, Settings: s.settings(gold),
			Interpolation: "textbook interpolation", Attributes: st.attributes(),
			Identify: func(system *System) (string, textfile.Source) { return system.name, system.source },
			Pair: func(system *System, report *task.Report) (trial, error) {
				l, err := system.rankIn(st, report)
				return trial{st, l}, err
			},
			Menu:  func([]trial) task.Menu { return menu(len(st.ids)) },
			Count: trial.count,
			Custom: task.PerSystem(s.Custom, s.CustomMeasures, func(measure func([]bool) float64, t trial) float64 {
				return measure(slices.Clone(t.list.labels))
			}),
			Explain: func(t trial, name string, item int) evallib.View { return t.stratum.explain(name, t.list, item) },
			Narrow:  trial.narrow,
		}, nil
	})
}

// A trial is a system's ranking of a stratum.
type trial struct {
	stratum *stratum
	list    list
}

// narrow ranks some of the candidates among themselves, in the order that they had.
func (t trial) narrow(items []int) (trial, error) {
	whole := t.stratum
	part := &stratum{gold: whole.gold, rows: task.Pick(whole.rows, items), ids: task.Pick(whole.ids, items), labels: task.Pick(whole.labels, items)}
	renumbered := slices.Repeat([]int{-1}, len(whole.ids))
	for i, item := range items {
		renumbered[item] = i
	}
	var entries []scoredItem
	for rank, item := range t.list.items {
		if renumbered[item] >= 0 {
			entries = append(entries, scoredItem{item: renumbered[item], score: t.list.scores[rank]})
		}
	}
	return trial{part, listOf(entries, part.labels)}, nil
}

func (t trial) count(measures []evallib.Measure, report *task.Report) (evallib.SystemCounts, error) {
	l, values := t.list, map[string]float64{}
	for _, chosen := range measures {
		m, err := findMeasure(chosen.Name)
		if err != nil {
			return evallib.SystemCounts{}, err
		}
		// A slice may have fewer candidates than the n-best list.
		if values[m.Name] = math.NaN(); m.n <= len(l.items) {
			values[m.Name] = m.score(l)
			report.Add(l.tieWarnings(m)...)
		}
	}
	return evallib.SystemCounts{Counts: l.counts(), Values: values, Ranking: l.ranking()}, nil
}

func (l list) tieWarnings(m measure) []diag.Diagnostic {
	if m.Name == "Rprec" {
		m.n = len(l.hits)
	}
	if m.n > 0 {
		return l.tieWarning("", m.n)
	}
	if m.Name != "AP" {
		return nil
	}
	// Nearly every ranking has some ties; only those that could show in a paper are worth a warning.
	const visible = 0.005
	low, high := averagePrecision(l.withTies(false)), averagePrecision(l.withTies(true))
	if !(high-low >= visible) {
		return nil
	}
	return []diag.Diagnostic{diag.Warnf(diag.Ties, "has tied scores: other orders than the file's would give an AP from %.4f to %.4f", low, high)}
}

// withTies gives the hits when the true candidates come first, or last, in each tie.
func (l list) withTies(trueFirst bool) (reordered list) {
	for start, end := 0, 1; start < len(l.labels); start, end = end, end+1 {
		for end < len(l.labels) && l.firstTied[end] == start+1 {
			end++
		}
		n, from := countTrue(l.labels[start:end]), start
		if !trueFirst {
			from = end - n
		}
		for i := range n {
			reordered.hits = append(reordered.hits, from+i+1)
		}
	}
	return reordered
}

// A stratum is the candidates within a Scorer's frequencies.
type stratum struct {
	gold     *Gold
	items    []int // for each of the gold's candidates, its position here, or -1
	rows     []int // the reverse
	ids      []string
	labels   []bool
	position func() map[string]int
}

func (s Scorer) stratum(gold *Gold) (*stratum, error) {
	if err := gold.check(); err != nil {
		return nil, err
	}
	limited := s.MinFrequency != 0 || s.MaxFrequency != 0
	if min(s.MinFrequency, s.MaxFrequency) < 0 {
		return nil, fmt.Errorf("frequencies can't be negative, as in %d to %d", s.MinFrequency, s.MaxFrequency)
	} else if err := gold.checkCounts(false); limited && err != nil {
		return nil, err
	}
	st := &stratum{gold: gold, items: slices.Repeat([]int{-1}, len(gold.ids))}
	for row, id := range gold.ids {
		if !limited || s.admits(gold.counts[row].F) {
			st.items[row] = len(st.ids)
			st.rows, st.ids, st.labels = append(st.rows, row), append(st.ids, id), append(st.labels, gold.labels[row])
		}
	}
	if st.ids == nil {
		return nil, fmt.Errorf("no candidate has a frequency %s", s.frequencies())
	}
	st.position = sync.OnceValue(func() map[string]int {
		position := make(map[string]int, len(gold.ids))
		for row, id := range gold.ids {
			position[id] = st.items[row]
		}
		return position
	})
	return st, nil
}

func (st *stratum) find(id string) (item int, inGold bool) {
	item, inGold = st.position()[id]
	return item, inGold
}

func (s Scorer) admits(frequency float64) bool {
	return frequency >= float64(s.MinFrequency) && (s.MaxFrequency == 0 || frequency <= float64(s.MaxFrequency))
}

func (s Scorer) frequencies() string {
	switch {
	case s.MaxFrequency == 0:
		return fmt.Sprintf("of %d or more", s.MinFrequency)
	case s.MinFrequency == 0:
		return fmt.Sprintf("of %d or less", s.MaxFrequency)
	}
	return fmt.Sprintf("from %d to %d", s.MinFrequency, s.MaxFrequency)
}

func (s Scorer) settings(gold *Gold) map[string]string {
	settings := map[string]string{"MinFrequency": fmt.Sprint(s.MinFrequency), "MaxFrequency": fmt.Sprint(s.MaxFrequency)}
	if gold.labelColumn != "" {
		settings["labels"] = gold.labelColumn
	}
	return settings
}

func (s Scorer) describe(st *stratum, report *task.Report) {
	if st.gold.labelColumn != "" {
		report.Notef("The labels are the column %s.", st.gold.labelColumn)
	}
	if s.MinFrequency != 0 || s.MaxFrequency != 0 {
		report.Notef("Only candidates with a frequency %s are ranked.", s.frequencies())
	}
	if n := countTrue(st.labels); n == 0 || n == len(st.labels) {
		report.Warnf(diag.OddContent, "the gold labels all %s %v, so every ranking scores the same", names.Count(len(st.labels), "candidate"), n > 0)
	}
}

func (st *stratum) attributes() (all []task.Attribute) {
	if t := st.gold.table; t != nil {
		for _, column := range t.Spare() {
			all = append(all, task.Attribute{Name: column.Name(), Value: func(item int) string { return column.Value(t.Rows[st.rows[item]]) }})
		}
	}
	if st.gold.counts != nil {
		all = append(all, task.Number("frequency", func(item int) int { return int(st.gold.counts[st.rows[item]].F) }))
	}
	return all
}

// explain shows a candidate among its neighbours in a list.
func (st *stratum) explain(system string, l list, item int) *evallib.Table {
	const neighbours = 5
	at := slices.Index(l.items, item)
	columns := []string{"rank", "candidate", "label", "score", "precision"}
	if st.gold.complete {
		columns = append(columns, "f", "f1", "f2", "expected")
	}
	t := evallib.NewTable(fmt.Sprintf("%s ranks %s at %d of %d", system, st.ids[item], at+1, len(l.items)), columns...)
	for i := max(0, at-neighbours); i < min(len(l.items), at+neighbours+1); i++ {
		label := evallib.Cell{Text: "false"}
		if l.labels[i] {
			label = evallib.Cell{Text: "true", Tone: evallib.Good}
		}
		candidate := evallib.Cell{Text: st.ids[l.items[i]]}
		if i == at {
			candidate.Mark, candidate.Tone = " ←", evallib.Partial
		}
		row := []any{i + 1, candidate, label, l.scores[i], ratio(l.found(i+1), i+1)}
		if st.gold.complete {
			c := st.gold.counts[st.rows[l.items[i]]]
			row = append(row, int64(c.F), int64(c.F1), int64(c.F2), c.Expected())
		}
		t.Add(row...)
	}
	if st.gold.source.Simulated {
		t.Note(wording.Simulated)
	}
	if math.IsNaN(l.scores[at]) {
		t.Note("Candidates without a score are ranked last.")
	}
	return t
}
