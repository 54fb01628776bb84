package retrieval

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/retrieval/internal/measure"
	"evalnb/internal/wording"
)

// explain shows a topic rank by rank.
func (tr *trial) explain(system string, topic int) evallib.View {
	r := tr.ranking(topic)
	caption := fmt.Sprintf("%s on topic %s: %d of %s among %d retrieved",
		system, r.Topic, r.Found(len(r.Relevant)), names.Count(r.TotalRelevant, "relevant document"), len(r.Relevant))
	t := evallib.NewTable(caption, "rank", "document", "score", "grade", "precision", "recall", "DCG")
	found, dcg, hasTies := 0, 0.0, false
	for i, document := range r.Documents {
		score := evallib.Cell{Value: r.Scores[i], Format: "%v"}
		if (i > 0 && r.Scores[i-1] == r.Scores[i]) || (i+1 < len(r.Scores) && r.Scores[i+1] == r.Scores[i]) {
			score.Mark, hasTies = "=", true
		}
		grade := evallib.Cell{Text: "unjudged"}
		if r.Judged[i] {
			grade = evallib.Cell{Value: r.Grades[i], Format: "%v"}
		}
		if r.Relevant[i] {
			found++
			grade.Tone = evallib.Good
		}
		dcg += r.Grades[i] / math.Log2(float64(i+2))
		t.Add(i+1, evallib.Cell{Text: document, Tone: grade.Tone}, score, grade, float64(found)/float64(i+1), float64(found)/float64(max(1, r.TotalRelevant)), dcg)
	}
	if tr.skips(topic) {
		t.Warn("the run lacks this topic, and it is left out of the means")
		return t
	}
	t.Note(tr.topicValues(topic))
	if hasTies {
		t.Note("= tied scores, ordered by document id, descending")
	}
	if missed := tr.missed(topic, r); missed != nil {
		t.Note("Relevant but not retrieved: " + names.List(missed, 10))
	}
	t.Note(tr.gold.notes...)
	if tr.gold.source.Simulated {
		t.Note(wording.Simulated)
	}
	if tr.system.set.Of(r.Topic).Len() == 0 {
		t.Warn("the run lacks this topic, so it counts as an empty ranking")
	}
	return t
}

func (tr *trial) topicValues(topic int) string {
	const mostShown = 12
	var values []string
	for _, m := range tr.measures {
		value := m.Pooling.Pool([]float64{tr.counts[m.Pooling.Counts()[0]][topic]}, 1)
		values = append(values, m.Name+" "+strings.TrimSpace(trecNumber(value, m.Has(measure.Summed))))
	}
	for _, name := range slices.Sorted(maps.Keys(tr.Custom)) {
		if counts := tr.counts[task.CustomCount(name)]; counts != nil {
			values = append(values, name+" "+strings.TrimSpace(trecNumber(counts[topic], false)))
		}
	}
	return names.List(values, mostShown)
}

func (tr *trial) missed(topic int, r Ranking) (missed []string) {
	retrieved := make(map[string]bool, len(r.Documents))
	for _, document := range r.Documents {
		retrieved[document] = true
	}
	for _, document := range tr.gold.set.At(topic).Documents(r.TotalRelevant) {
		if !retrieved[document] {
			missed = append(missed, document)
		}
	}
	return missed
}
