package qa

import (
	"cmp"
	"fmt"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
)

// A measure is a mean over the questions of one type.
type measure struct {
	name    string
	of      Type
	usual   bool
	meaning string
	aliases []string
}

func perQuestion() []measure {
	return []measure{
		{"mrr", Factoid, true, "1 / the rank of the first right answer that cites a supporting document", []string{"strict_mrr"}},
		{"lenient_mrr", Factoid, true, "1 / the rank of the first right answer, whatever it cites", nil},
		{"accuracy", Factoid, true, "whether the first answer is right and supported", []string{"strict_accuracy"}},
		{"lenient_accuracy", Factoid, false, "whether the first answer is right", nil},
		{exactMatch, Factoid, false,
			"whether the first answer is right apart from case, punctuation and articles (SQuAD)", []string{"EM"}},
		{tokenF1, Factoid, false,
			"F1 of the first answer's words, against the key's answer that suits it best (SQuAD)", nil},
		{"list_accuracy", List, true, "distinct right instances among as many answers as were asked for / that number", nil},
		{"instance_precision", List, false, "distinct right instances / answers", []string{"IP"}},
		{"instance_recall", List, false, "distinct right instances / instances in the key", []string{"IR"}},
		{"instance_f1", List, true, "the harmonic mean of instance precision and recall", []string{"instance_f"}},
		{"nugget_precision", Definition, false, "100 characters per nugget found / the answers' length without spaces; at most 1", nil},
		{"nugget_recall", Definition, false, "vital nuggets found / vital nuggets", nil},
		{"nugget_f", Definition, true, "F of nugget precision and recall, with β = 5 unless set", nil},
	}
}

func (t Type) countName() string { return string(t) + "_questions" }

// catalog suits a gold with these types of question. Where there is only one,
// its measures are plain means, which t and Wilcoxon tests need.
func catalog(has map[Type]bool, isSQuAD bool) task.Catalog {
	var c task.Catalog
	poolings := map[string]evallib.Pooling{}
	for _, m := range perQuestion() {
		if poolings[m.name] = evallib.Ratio(m.name, m.of.countName()); len(has) == 1 {
			poolings[m.name] = evallib.Mean(m.name)
		}
		d := task.Proportion(m.name, fmt.Sprintf("mean over %s questions: %s", m.of, m.meaning), poolings[m.name], m.aliases...)
		d.Yields = m.name == exactMatch || m.name == tokenF1
		if d.Usual = m.usual && has[m.of]; isSQuAD {
			d.Usual = d.Yields
		}
		c = append(c, d)
	}
	combined := task.Proportion("trec2003", "accuracy/2 + instance_f1/4 + nugget_f/4",
		evallib.WeightedMeanOf([]float64{2, 1, 1}, poolings["accuracy"], poolings["instance_f1"], poolings["nugget_f"]), "combined")
	combined.Usual = len(has) == len(allTypes())
	return append(c, combined, task.Proportion("cws", "with factoid questions in order of confidence, the mean over i of the accuracy of the first i",
		evallib.Pooling{}, "confidence_weighted_score"))
}

func allTypes() []Type { return []Type{Factoid, List, Definition} }

// Measures lists the measures that [Evaluate] knows.
func Measures() *evallib.Table {
	table := listed().Table("qa")
	table.Note("Of those, only the ones for the gold's types of question are computed. " +
		"A gold in SQuAD's format gets exact_match and token_f1 instead.")
	return table
}

// listed has every measure, whatever the data.
func listed() task.Catalog {
	return catalog(map[Type]bool{Factoid: true, List: true, Definition: true}, false)
}

func init() { task.Document("qa", "Measures", listed) }

// checkTypes refuses a measure of a type of question that the gold lacks.
func checkTypes(measures []evallib.Measure, has map[Type]bool) error {
	needs := map[string][]Type{"cws": {Factoid}, "trec2003": allTypes()}
	for _, m := range perQuestion() {
		needs[m.name] = []Type{m.of}
	}
	for _, m := range measures {
		for _, kind := range needs[m.Name] {
			if !has[kind] {
				return fmt.Errorf("%s needs %s questions, and the gold has none", m.Name, kind)
			}
		}
	}
	return nil
}

// A bet is a system's first answer to a factoid question.
type bet struct {
	confidence, right float64
	position          int
}

// confidenceWeighted is the mean over i of the accuracy of the i most confident answers; questions without
// a bet come last. Right, wrong, right gives (1 + 1/2 + 2/3) / 3. tied reports that the order of a tie mattered.
func (t *trial) confidenceWeighted() (score float64, tied bool) {
	var bets []bet
	questions := 0
	for _, r := range t.responses {
		if r.question.kind != Factoid {
			continue
		}
		if questions++; r.answers != nil {
			bets = append(bets, bet{r.answers[0].Confidence, one(r.verdicts[0] == correct), r.position})
		}
	}
	slices.SortFunc(bets,
		func(a, b bet) int { return cmp.Or(cmp.Compare(b.confidence, a.confidence), a.position-b.position) })
	right := 0.0
	for i := range questions {
		if i < len(bets) {
			right += bets[i].right
			tied = tied || i > 0 && bets[i].confidence == bets[i-1].confidence && bets[i].right != bets[i-1].right
		}
		score += right / float64(i+1)
	}
	return score / float64(questions), tied
}

func one(is bool) float64 {
	if is {
		return 1
	}
	return 0
}
