package classification

// Curves and the table by threshold read only the counts in Results, so they serve slices and saved results too.

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/formula"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/numeric"
	"evalnb/evallib/internal/task"
	"evalnb/internal/wording"
)

// outcomes pair each score with whether its label was true (1) or not (0).
type outcomes struct {
	gold, scores []float64
	method       string // how several labels were joined; "" for one
}

// outcomesOf gives those of the positive label, or else of all labels together or, with byTop, of each item's likeliest.
func outcomesOf(res *evallib.Results, system string, byTop bool) (o outcomes, err error) {
	if res == nil {
		return o, errors.New("there are no results; get some from Evaluate")
	}
	if !slices.Contains(res.Systems(), system) {
		return o, names.Unknown("system", system, res.Systems())
	}
	counts, skipped := res.Counts(system), res.Scores(system, res.Measures()[0]).Skipped()
	add := func(gold, scores []float64) {
		for item := range min(len(gold), len(scores)) {
			if !skipped[item] {
				o.gold, o.scores = append(o.gold, gold[item]), append(o.scores, scores[item])
			}
		}
	}
	switch {
	case counts[positiveScore] != nil:
		add(counts[positiveGold], counts[positiveScore])
	case counts[topScore] != nil && byTop:
		o.method = "The likeliest class of each item"
		add(counts[topRight], counts[topScore])
	default:
		o.method = "A micro average, of all pairs of an item and a label"
		for _, name := range slices.Sorted(maps.Keys(counts)) {
			if label, isScore := strings.CutPrefix(name, scoreOf); isScore {
				add(counts[goldOf+label], counts[name])
			}
		}
	}
	if o.gold == nil {
		return o, fmt.Errorf(`these results hold no scores of %s for its labels; `+
			`ask classification.Evaluate for a measure such as "auc"`, system)
	}
	return o, nil
}

// cutsOf gives a cut at each different score. The last one holds all the items.
func cutsOf(res *evallib.Results, system string) (cuts []formula.Cut, all formula.Cut, method string, err error) {
	o, err := outcomesOf(res, system, false)
	if err != nil {
		return nil, all, "", err
	}
	cuts = formula.Cuts(o.gold, o.scores)
	return cuts, cuts[len(cuts)-1], o.method, nil
}

// ROCCurve gives a system's true positive rate against its false positive rate, from (0, 0) and then at each
// different score, from the highest down. For many labels it is their micro average; for the curve of one,
// evaluate with it as [Scorer.Positive]. plots.ROC draws it.
func ROCCurve(res *evallib.Results, system string) (evallib.Curve, error) {
	cuts, all, method, err := cutsOf(res, system)
	if err != nil {
		return evallib.Curve{}, err
	}
	if all.Positives == 0 || all.Negatives == 0 {
		return evallib.Curve{}, fmt.Errorf("a ROC curve needs items of two classes, and those of %s have only one", system)
	}
	c := evallib.Curve{Name: system, XLabel: "false positive rate", YLabel: "true positive rate", Method: method}
	c.X, c.Y, c.Baseline = []float64{0}, []float64{0}, math.NaN()
	for _, cut := range cuts {
		c.X, c.Y = append(c.X, cut.Negatives/all.Negatives), append(c.Y, cut.Positives/all.Positives)
	}
	return c, nil
}

// PrecisionRecallCurve gives a system's precision against its recall at each different score, from the highest down.
// By convention it starts at recall 0 with precision 1. Its Baseline is the share of positive items.
// Many labels are taken as by [ROCCurve]. plots.PrecisionRecall draws it.
func PrecisionRecallCurve(res *evallib.Results, system string) (evallib.Curve, error) {
	cuts, all, method, err := cutsOf(res, system)
	if err != nil {
		return evallib.Curve{}, err
	}
	if all.Positives == 0 {
		return evallib.Curve{}, fmt.Errorf("no item of %s is positive, so its recall is 0/0", system)
	}
	precision := func(cut formula.Cut) float64 { return cut.Positives / (cut.Positives + cut.Negatives) }
	c := evallib.Curve{Name: system, XLabel: "recall", YLabel: "precision", Method: method}
	c.X, c.Y, c.Baseline = []float64{0}, []float64{1}, precision(all)
	for _, cut := range cuts {
		c.X, c.Y = append(c.X, cut.Positives/all.Positives), append(c.Y, precision(cut))
	}
	return c, nil
}

// CalibrationCurve gives, for each bin of probabilities that has items, the share that came true against the
// mean probability, with an exact binomial interval. The bins are those of ece, or 10 if that wasn't asked for.
// For many classes it is about each item's likeliest. plots.Calibration draws it.
func CalibrationCurve(res *evallib.Results, system string) (evallib.Curve, error) {
	o, err := outcomesOf(res, system, true)
	if err != nil {
		return evallib.Curve{}, err
	}
	if all := spanOf(o.scores); !all.mayBeProbabilities() {
		return evallib.Curve{}, fmt.Errorf("calibration needs probabilities, from 0 to 1, "+
			"and the scores of %s run from %g to %g", system, all.lowest, all.highest)
	}
	bins := make([]struct{ items, cameTrue, probability float64 }, binsOf(res, system))
	for item, score := range o.scores {
		bin := &bins[formula.Bin(score, len(bins))]
		bin.items++
		bin.cameTrue += o.gold[item]
		bin.probability += formula.Clipped(score)
	}
	c := evallib.Curve{Name: system, XLabel: "mean probability", YLabel: "share that came true", Baseline: math.NaN()}
	c.Method = strings.TrimPrefix(o.method+"; "+names.Count(len(bins), "bin")+" of equal width", "; ")
	c.Method += "; 95% exact binomial interval"
	if res.Scores(system, res.Measures()[0]).Clusters() != nil {
		c.Method += wording.IgnoresClusters
	}
	for _, bin := range bins {
		if bin.items > 0 {
			low, high := numeric.BinomialInterval(int(bin.cameTrue), int(bin.items), 0.95)
			c.X, c.Y = append(c.X, bin.probability/bin.items), append(c.Y, bin.cameTrue/bin.items)
			c.Low, c.High = append(c.Low, low), append(c.High, high)
		}
	}
	return c, nil
}

func binsOf(res *evallib.Results, system string) int {
	if slices.Contains(res.Measures(), "ece") {
		if parameters := task.Parameters(res.Scores(system, "ece").Measure().Pooling); len(parameters) == 1 {
			return int(parameters[0])
		}
	}
	return usualBins
}

// ByThreshold shows what a system would score if the items with at least a threshold were called positive.
//
//	classification.ByThreshold(res, "filter", 0.3, 0.5, 0.7)
//
// Without thresholds it has a row for each different score, or for 10,000 evenly spaced ones if there are more.
// The best F1 is marked; a threshold that is chosen on the test data flatters the system.
// Many labels are taken as by [ROCCurve].
func ByThreshold(res *evallib.Results, system string, thresholds ...float64) (*evallib.Table, error) {
	cuts, all, method, err := cutsOf(res, system)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(thresholds, math.IsNaN) {
		return nil, errors.New("a threshold is NaN; give numbers")
	}
	table := evallib.NewTable(system+" by threshold",
		"threshold", "tp", "fp", "fn", "tn", "precision", "recall", "fallout", "f1", "accuracy")
	f1 := func(cut formula.Cut) float64 {
		return 2 * cut.Positives / (cut.Positives + cut.Negatives + all.Positives)
	}
	rows := cutsAt(cuts, thresholds)
	best := f1(slices.MaxFunc(rows, func(a, b formula.Cut) int { return cmp.Compare(f1(a), f1(b)) }))
	for _, cut := range rows {
		tp, fp, fn, tn := cut.Positives, cut.Negatives, all.Positives-cut.Positives, all.Negatives-cut.Negatives
		table.Add(evallib.Cell{Value: cut.Threshold, Format: "%.10g"}, int(tp), int(fp), int(fn), int(tn),
			tp/(tp+fp), tp/(tp+fn), fp/(fp+tn),
			evallib.Cell{Value: f1(cut), Format: "%.4f", Best: len(rows) > 1 && f1(cut) == best}, (tp+tn)/(tp+fp+fn+tn))
	}
	table.Note("An item is called positive if its score is at least the threshold. " +
		"tp and fp are the true and false positives, and fn and tn the negatives.")
	if method != "" {
		table.Note(method + ".")
	}
	if len(thresholds) == 0 && len(rows) < len(cuts) {
		table.Note(fmt.Sprintf("These are %d of the %d different scores.", len(rows), len(cuts)))
	}
	own := res.Scores(system, res.Measures()[0])
	table.Note(own.Notes()...)
	table.Warn(own.Warnings()...)
	return table, nil
}

// cutsAt gives the cuts at some thresholds or, with none, as many of them as a table can hold.
func cutsAt(cuts []formula.Cut, thresholds []float64) (rows []formula.Cut) {
	const mostRows = 10_000
	if len(thresholds) == 0 && len(cuts) <= mostRows {
		return cuts
	}
	for row := 0; len(thresholds) == 0 && row < mostRows; row++ {
		rows = append(rows, cuts[row*(len(cuts)-1)/(mostRows-1)])
	}
	for _, threshold := range thresholds {
		var cut formula.Cut
		if passed := sort.Search(len(cuts), func(i int) bool { return cuts[i].Threshold < threshold }); passed > 0 {
			cut = cuts[passed-1]
		}
		cut.Threshold = threshold
		rows = append(rows, cut)
	}
	return rows
}
