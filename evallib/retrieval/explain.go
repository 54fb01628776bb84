package retrieval

import (
	"fmt"
	"math"
	"strconv"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/private"
	"evalnb/evallib/internal/task"
	"evalnb/internal/wording"
)

// explain shows a topic's hits and misses, and then its ranks.
func (tr *trial) explain(system string, topic int) evallib.View {
	r := tr.ranking(topic)
	caption := fmt.Sprintf("%s on topic %s: %d of %s among %d retrieved",
		system, r.Topic, r.Found(len(r.Relevant)), names.Count(r.TotalRelevant, "relevant document"), len(r.Relevant))
	t := rankTable(caption, r)
	if tr.skips(topic) {
		t.Warn("the run lacks this topic, and it is left out of the means")
		return t
	}
	task.Abridge(t, hitsAndMisses(r, tr.missed(topic, r)), irrelevantStretches(r))
	t.Note(tr.gold.notes...)
	if tr.gold.source.Simulated {
		t.Note(wording.Simulated)
	}
	if tr.system.set.Of(r.Topic).Len() == 0 {
		t.Warn("the run lacks this topic, so it counts as an empty ranking")
	}
	return t
}

// rankTable has a row for each document.
func rankTable(caption string, r Ranking) *evallib.Table {
	t := evallib.NewTable(caption, "rank", "document", "score", "grade", "precision", "recall", "DCG")
	format := scoreFormat(r.Scores)
	found, dcg, hasTies := 0, 0.0, false
	for i, document := range r.Documents {
		score := evallib.Cell{Value: r.Scores[i], Format: format}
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
		precision, recall := float64(found)/float64(i+1), float64(found)/float64(max(1, r.TotalRelevant))
		t.Add(i+1, evallib.Cell{Text: document, Tone: grade.Tone}, score, grade, precision, recall, dcg)
	}
	if hasTies {
		t.Note("= tied scores, ordered by document id, descending")
	}
	return t
}

// scoreFormat rounds a run's scores to four decimals, unless they are whole, or too small or large for that.
func scoreFormat(scores []float64) string {
	largest, areWhole := 0.0, true
	for _, score := range scores {
		largest = max(largest, math.Abs(score))
		areWhole = areWhole && score == math.Trunc(score)
	}
	switch {
	case largest >= 1e12, largest < 0.01 && !areWhole:
		return "%.3e"
	case areWhole:
		return "%.0f"
	}
	return "%.4f"
}

func hitsAndMisses(r Ranking, missed []string) (lines []string) {
	var ranks []string
	for i, isRelevant := range r.Relevant {
		if isRelevant {
			ranks = append(ranks, strconv.Itoa(i+1))
		}
	}
	if ranks != nil {
		lines = append(lines, "Ranks of the relevant documents: "+names.List(ranks, 40))
	}
	if missed != nil {
		lines = append(lines, "Relevant but not retrieved: "+names.List(missed, 10))
	}
	return lines
}

// irrelevantStretches finds the stretches of ranks, below the first ten, that add nothing to any measure.
func irrelevantStretches(r Ranking) (folds []private.Fold) {
	const alwaysShown, shortest = 10, 2
	for start := alwaysShown; start < len(r.Documents); {
		end, unjudged := start, 0
		for ; end < len(r.Documents) && !r.Relevant[end] && r.Grades[end] <= 0; end++ {
			if !r.Judged[end] {
				unjudged++
			}
		}
		if end-start >= shortest {
			ranks := fmt.Sprintf("%d–%d", start+1, end)
			folds = append(folds, private.Fold{Start: start, End: end, Texts: []string{ranks, stretchText(end-start, unjudged)}})
		}
		start = end + 1
	}
	return folds
}

func stretchText(documents, unjudged int) string {
	switch unjudged {
	case 0:
		return fmt.Sprint(documents, " not relevant")
	case documents:
		return fmt.Sprint(documents, " unjudged")
	}
	return fmt.Sprint(documents-unjudged, " not relevant, ", unjudged, " unjudged")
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
