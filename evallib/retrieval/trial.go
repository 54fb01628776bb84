package retrieval

import (
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/retrieval/internal/measure"
	"evalnb/internal/wording"
)

// A trial is one system in a job.
type trial struct {
	*job
	system  *System
	match   *match
	skipped []bool         // nil if no topic is
	counts  evallib.Counts // once they are counted
}

func (j *job) pair(system *System, report *task.Report) (*trial, error) {
	m, err := system.matchWith(j.gold)
	if err != nil {
		return nil, err
	}
	tr := &trial{job: j, system: system, match: m}
	report.Add(m.said...)
	tr.takeMissingTopics(report)
	if own := m.selfRetrieving; 2*len(own) > len(j.gold.topics)-len(m.missing) && !j.DropOwnDocument {
		report.Add(diag.Warnf(diag.Setting, "retrieves a document with the topic's own id for %s (%s); "+
			"BEIR drops these, as %s does",
			names.Count(len(own), "topic"), names.List(own, 3), wording.Set("Scorer{%s}", "DropOwnDocument", true)).On(own))
	}
	return tr, nil
}

func (tr *trial) takeMissingTopics(report *task.Report) {
	missing := tr.match.missing
	if missing == nil {
		return
	}
	effect := "they count as empty rankings, which score 0"
	if tr.SkipMissingTopics {
		effect = "they are left out of its means"
		tr.skipped = make([]bool, len(tr.gold.topics))
		for _, topic := range missing {
			t, _ := tr.gold.set.Find(topic)
			tr.skipped[t] = true
		}
	}
	report.Add(diag.Warnf(diag.MissingItems, "lacks %d of the gold's %s (%s); %s",
		len(missing), names.Count(len(tr.gold.topics), "topic"), names.List(missing, 5), effect).On(missing))
}

func (tr *trial) skips(topic int) bool { return tr.skipped != nil && tr.skipped[topic] }

// topic is one ranking as the settings have it.
func (tr *trial) topic(topic int) *measure.Topic { return tr.limited(tr.uncut(topic), tr.Depth) }

// uncut is a ranking before Depth and JudgedOnly.
func (tr *trial) uncut(topic int) *measure.Topic {
	id := tr.gold.set.Topics[topic]
	list := tr.system.set.Of(id)
	t := &measure.Topic{
		Settings: tr.settings, Run: list, Retrieved: list.Len(),
		Pooled: tr.match.pooled[topic], Grades: tr.gold.topics[topic].grades,
	}
	if tr.withheld != nil {
		withhold(t, func(rank int) bool { return tr.withheld(list, topic, rank) })
	}
	if tr.DropOwnDocument {
		if own := list.Search(id, list.Len()); own >= 0 {
			t.Remove(own + 1)
		}
	}
	return t
}

// limited makes t ready to score. A depth of 0 keeps all.
func (tr *trial) limited(t *measure.Topic, depth int) *measure.Topic {
	if depth > 0 {
		t.Cut(depth)
	}
	if tr.JudgedOnly {
		t.KeepJudged()
	}
	t.Count()
	return t
}

func (tr *trial) count(_ []evallib.Measure, report *task.Report) (evallib.SystemCounts, error) {
	n := len(tr.gold.topics)
	ranking := &evallib.Ranking{Hits: make([][]int, n), Interpolated: make([][11]float64, n)}
	tr.counts = evallib.Counts{}
	columns := make([][]float64, len(tr.measures))
	for i, m := range tr.measures {
		columns[i] = make([]float64, n)
		tr.counts[m.Pooling.Counts()[0]] = columns[i]
	}
	recordGrades := tr.menu.grades.recorder(tr.counts, n)
	retrieved, known := make([]int, n), make([]int, n)
	err := inBatches("scoring "+tr.system.name, n, func(topic int) {
		if tr.skips(topic) {
			return
		}
		t := tr.topic(topic)
		for i, m := range tr.measures {
			columns[i][topic] = m.Score(t)
		}
		recordGrades(topic, t)
		ranking.Hits[topic], ranking.Interpolated[topic] = t.Hits, t.ElevenPoints()
		retrieved[topic], known[topic] = t.Retrieved, t.Retrieved+t.UnretrievedWithGrade()
	})
	if err == nil {
		err = tr.checkCollectionSize(columns, known)
	}
	if err == nil {
		err = tr.reportTies(columns, report)
	}
	ranking.Depth = slices.Max(retrieved)
	return evallib.SystemCounts{Counts: tr.counts, Ranking: ranking, Skipped: tr.skipped}, err
}

// checkCollectionSize takes each measure's values, and the number of documents known for each topic.
func (tr *trial) checkCollectionSize(columns [][]float64, known []int) error {
	topics := tr.gold.set.Topics
	if most := slices.Max(known); tr.CollectionSize > 0 && tr.CollectionSize < most {
		return fmt.Errorf("CollectionSize is %d, but %s and the gold name %d documents for topic %s",
			tr.CollectionSize, tr.system.name, most, topics[slices.Index(known, most)])
	}
	for i, m := range tr.measures {
		if topic := slices.Index(columns[i], math.Inf(1)); m.Family == "esl" && topic >= 0 {
			return fmt.Errorf("%s retrieved too few relevant documents for %s on topic %s; set Scorer.CollectionSize, "+
				"so that the search can go on among the rest", tr.system.name, m.Name, topics[topic])
		}
	}
	return nil
}
