package classification

import (
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// A Scorer holds the settings of an evaluation. The zero Scorer is the default.
type Scorer struct {
	// Positive is the label that precision, recall, f1, fbeta and fallout are about. Set, it is also the one
	// that auc and the other measures of scores are about; for labels such as 0 and 1 they need none.
	Positive string

	// Labels limits the micro and macro averages to these, as when "other" should earn nothing.
	Labels []string

	// Beta is the β of the fbeta measures: 2 favours recall, 0.5 precision.
	Beta float64

	// Threshold makes labels of a system's scores: an item is positive if its score is at least this. Unless set,
	// it is 0.5 for probabilities and 0 for scores of either sign, and of several classes the highest wins.
	Threshold float64

	// Bins is the number of ece's bins, which are equally wide. 0 means 10.
	Bins int

	// Costs gives the cost of a confusion, by the gold's label and then the system's, which may be
	// [Abstain]. Where it is silent, a right answer costs 0 and anything else 1.
	//
	//	Costs: map[string]map[string]float64{"ham": {"spam": 10, classification.Abstain: 0.5}}
	Costs map[string]map[string]float64

	// Custom adds measures by name. Each scores one item from its two labels, and the scores are averaged.
	// Several labels come sorted and joined, as in "anger, fear".
	Custom map[string]func(gold, system string) float64

	// CustomMeasures says that a function of Custom is lower-is-better, or pools several as counts:
	//
	//	{Name: "miss_rate", Pooling: evallib.Ratio("missed", "spam"), LowerIsBetter: true}
	CustomMeasures []evallib.Measure
}

// Evaluate scores each system against the gold. An abstention costs recall and accuracy, but not precision.
//
// A micro average sums the counts of all labels, so common labels weigh most. A macro average is the
// mean of each label's own score, so all weigh the same.
//
// auc, average_precision, log_loss, brier and ece judge a system's scores. [Measures] lists the measures.
func Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return Scorer{}.Evaluate(gold, systems, measures...)
}

// Evaluate is the package's [Evaluate] with these settings.
func (s Scorer) Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return task.Evaluate(gold, systems, measures, func(*task.Report) (task.Plan[System, *trial], error) {
		return s.plan(gold, systems, measures)
	})
}

// settled checks the settings, and gives a copy that later changes to the user's maps don't reach.
func (s Scorer) settled(k key) (Scorer, error) {
	if !(s.Beta >= 0) || math.IsInf(s.Beta*s.Beta, 0) {
		return s, fmt.Errorf("Scorer.Beta must be a number above 0, not %v", s.Beta)
	}
	if err := s.checkScoreSettings(); err != nil {
		return s, err
	}
	if slices.Contains(cleaned(s.Labels), Abstain) {
		return s, fmt.Errorf("Scorer.Labels has an empty label: %q", s.Labels)
	}
	s.Positive, s.Labels = clean(s.Positive), distinct(cleaned(s.Labels))
	for _, label := range append([]string{s.Positive}, s.Labels...) {
		if label != "" && !k.isLabel(label) {
			return s, names.Unknown("gold label", label, k.inUse)
		}
	}
	costs := map[string]map[string]float64{}
	for truth, row := range s.Costs {
		truth = clean(truth)
		costs[truth] = map[string]float64{}
		for answer, cost := range row {
			if math.IsNaN(cost) || math.IsInf(cost, 0) {
				return s, fmt.Errorf("the cost of taking %q for %q is %v; give a finite number", truth, answer, cost)
			}
			costs[truth][clean(answer)] = cost
		}
	}
	s.Costs = costs
	return s, nil
}

func (s Scorer) usual(abstains, several bool) []string {
	usual, prefixes := []string{"accuracy"}, []string{"micro_", "macro_"}
	if abstains {
		usual = append(usual, "coverage")
	}
	if s.Positive != "" {
		prefixes = []string{""}
	}
	for _, prefix := range prefixes {
		// Otherwise micro precision and recall only repeat the accuracy.
		if prefix != "micro_" || abstains || several || len(s.Labels) > 0 {
			usual = append(usual, prefix+"precision", prefix+"recall")
		}
		if usual = append(usual, prefix+"f1"); s.Beta > 0 {
			usual = append(usual, prefix+"fbeta")
		}
	}
	if several {
		usual = append(usual, "samples_f1", "hamming_loss")
	}
	if len(s.Costs) > 0 {
		usual = append(usual, "cost")
	}
	return usual
}
