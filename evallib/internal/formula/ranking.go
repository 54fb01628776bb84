package formula

// The measures of how well scores put the items of a class above the others: the area under the ROC curve,
// and average precision. Both follow scikit-learn, in which equal scores pass a threshold together.

import (
	"math"
	"slices"
	"sync"
)

// These take two counts for each class: 1 if the item has it and else 0, and the item's score for it.
// The plain ones are a mean over the classes, the weighted ones weigh each class by its items, and both leave out
// a class whose value is 0/0. The micro ones rank all pairs of an item and a class together.
const (
	AUC         = "auc"
	WeightedAUC = "weighted_auc"
	MicroAUC    = "micro_auc"
	PairwiseAUC = "pairwise_auc" // Hand and Till's mean over the pairs of classes, for items of one class each

	AveragePrecision         = "average_precision"
	WeightedAveragePrecision = "weighted_average_precision"
	MicroAveragePrecision    = "micro_average_precision"
)

// A rankMeasure is the measure of one class.
type rankMeasure struct {
	undefined   string
	of          func(r ranking, weights []float64) (value, positives float64)
	unsorted    func(gold, scores []float64) (value, positives float64) // a quicker way without weights, or nil
	withoutEach func(gold, scores []float64) []float64
}

func init() {
	auc := rankMeasure{"it needs items of two classes, and these have only one", ranking.auc, unsortedAUC, aucWithoutEach}
	define(AUC, auc.averaged(false))
	define(WeightedAUC, auc.averaged(true))
	define(MicroAUC, auc.pooled())
	define(PairwiseAUC, Formula{Fits: takesPairs, Undefined: auc.undefined, OfRows: pairwiseAUC, Standardize: rankEachClass})

	precision := rankMeasure{"no item is positive", ranking.averagePrecision, nil, averagePrecisionWithoutEach}
	define(AveragePrecision, precision.averaged(false))
	define(WeightedAveragePrecision, precision.averaged(true))
	define(MicroAveragePrecision, precision.pooled())
}

func takesPairs(parameters []float64, counts int) bool { return len(parameters) == 0 && counts%2 == 0 }

// A ranking lists rows from the highest score down.
type ranking []ranked

type ranked struct {
	row     int32
	gold    uint8 // 1 for a positive
	endsTie bool  // the next score is lower
}

// rank orders the scores. If several classes' scores stand end to end, each row has one in each.
func rank(gold, scores []float64, rows int) ranking {
	l, r := levelsOf(scores), make(ranking, len(scores))
	for place, at := range l.order {
		isLowestOfTie := place == 0 || l.of[l.order[place-1]] != l.of[at]
		r[len(r)-1-place] = ranked{at % int32(rows), uint8(gold[at]), isLowestOfTie}
	}
	return r
}

// auc sums the trapezoids under the ROC curve.
func (r ranking) auc(weights []float64) (value, positives float64) {
	var area, all, lastPositives, lastNegatives float64
	for _, item := range r {
		weight := weights[item.row]
		all, positives = all+weight, positives+weight*float64(item.gold)
		if item.endsTie {
			area += (all - positives - lastNegatives) * (positives + lastPositives)
			lastPositives, lastNegatives = positives, all-positives
		}
	}
	return area / (2 * positives * lastNegatives), positives
}

// averagePrecision is the mean, over the positives, of the precision at their score.
func (r ranking) averagePrecision(weights []float64) (value, positives float64) {
	var sum, all, lastPositives float64
	for _, item := range r {
		weight := weights[item.row]
		all, positives = all+weight, positives+weight*float64(item.gold)
		if item.endsTie && all > 0 {
			sum += (positives - lastPositives) * positives / all
			lastPositives = positives
		}
	}
	return sum / positives, positives
}

// ofClass sorts the scores only once they are needed in order.
func (m rankMeasure) ofClass(gold, scores []float64, rows int) func(weights []float64) (value, positives float64) {
	sorted := sync.OnceValue(func() ranking { return rank(gold, scores, rows) })
	return func(weights []float64) (float64, float64) {
		if weights == nil && m.unsorted != nil {
			return m.unsorted(gold, scores)
		}
		if weights == nil {
			weights = unitWeights(rows)
		}
		return m.of(sorted(), weights)
	}
}

// A classMean averages the classes' values that are defined.
type classMean struct{ sum, weight float64 }

func (c *classMean) add(value, positives float64, bySupport bool) {
	if !bySupport {
		positives = 1
	}
	if !math.IsNaN(value) {
		c.sum, c.weight = c.sum+positives*value, c.weight+positives
	}
}

func (c classMean) value() float64 { return c.sum / c.weight }

func (m rankMeasure) averaged(bySupport bool) Formula {
	ofRows := func(_ []float64, columns [][]float64) Weighted {
		var classes []func([]float64) (float64, float64)
		for class := range slices.Chunk(columns, 2) {
			classes = append(classes, m.ofClass(class[0], class[1], len(class[0])))
		}
		return func(weights []float64) float64 {
			var mean classMean
			for _, ofClass := range classes {
				value, positives := ofClass(weights)
				mean.add(value, positives, bySupport)
			}
			return mean.value()
		}
	}
	withoutEach := func(_ []float64, columns [][]float64) []float64 {
		means := make([]classMean, len(columns[0]))
		for class := range slices.Chunk(columns, 2) {
			positives := total(class[0])
			for row, value := range m.withoutEach(class[0], class[1]) {
				means[row].add(value, positives-class[0][row], bySupport)
			}
		}
		values := make([]float64, len(means))
		for row, mean := range means {
			values[row] = mean.value()
		}
		return values
	}
	return Formula{Fits: takesPairs, Undefined: m.undefined,
		OfRows: ofRows, WithoutEach: withoutEach, Standardize: rankEachClass}
}

func (m rankMeasure) pooled() Formula {
	ofRows := func(_ []float64, columns [][]float64) Weighted {
		gold, scores := endToEnd(columns)
		ofAll := m.ofClass(gold, scores, len(columns[0]))
		return func(weights []float64) float64 {
			value, _ := ofAll(weights)
			return value
		}
	}
	return Formula{Fits: takesPairs, Undefined: m.undefined, OfRows: ofRows, Standardize: rankAllClasses}
}

func endToEnd(columns [][]float64) (gold, scores []float64) {
	for class := range slices.Chunk(columns, 2) {
		gold, scores = append(gold, class[0]...), append(scores, class[1]...)
	}
	return gold, scores
}

func total(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum
}

func rankEachClass(_ []float64, columns [][]float64) (ranks [][]float64) {
	for class := range slices.Chunk(columns, 2) {
		ranks = append(ranks, rankScores(nil, class)...)
	}
	return ranks
}

func rankAllClasses(_ []float64, columns [][]float64) (ranks [][]float64) {
	_, scores := endToEnd(columns)
	for ofClass := range slices.Chunk(levelsOf(scores).centredRanks(), len(columns[0])) {
		ranks = append(ranks, columns[len(ranks)], ofClass)
	}
	return ranks
}

// pairwiseAUC is the mean, over each class and each other class, of the AUC of the first's scores on their items.
func pairwiseAUC(_ []float64, columns [][]float64) Weighted {
	rows, classes := len(columns[0]), len(columns)/2
	classOf := slices.Repeat([]int{classes}, rows) // one more, for the items of none of them
	var rankings []ranking
	for class := range slices.Chunk(columns, 2) {
		for row, gold := range class[0] {
			if gold == 1 {
				classOf[row] = len(rankings)
			}
		}
		rankings = append(rankings, rank(class[0], class[1], rows))
	}
	return func(weights []float64) float64 {
		if weights == nil {
			weights = unitWeights(rows)
		}
		sizes, outranked := make([]float64, classes+1), make([]float64, classes+1)
		for row, weight := range weights {
			sizes[classOf[row]] += weight
		}
		var mean classMean
		for class, r := range rankings {
			clear(outranked)
			r.eachTie(weights, func(tie ranking, above, within float64) {
				for _, item := range tie {
					outranked[classOf[item.row]] += weights[item.row] * (above + within/2)
				}
			})
			for other := range classes {
				if other != class {
					mean.add(outranked[other]/(sizes[class]*sizes[other]), 1, false)
				}
			}
		}
		return mean.value()
	}
}

// eachTie visits each run of equal scores, with the weight of the positives above it and within it.
func (r ranking) eachTie(weights []float64, visit func(tie ranking, above, within float64)) {
	start, above, within := 0, 0.0, 0.0
	for place, item := range r {
		within += weights[item.row] * float64(item.gold)
		if item.endsTie {
			visit(r[start:place+1], above, within)
			start, above, within = place+1, above+within, 0
		}
	}
}

// Placements gives for each row the number of rows of the other class with which the scores order it rightly.
// A tie counts as a half.
func Placements(gold, scores []float64) []float64 {
	placements, negativesLeft := make([]float64, len(gold)), float64(len(gold))-total(gold)
	rank(gold, scores, len(gold)).eachTie(unitWeights(len(gold)), func(tie ranking, above, within float64) {
		tiedNegatives := float64(len(tie)) - within
		negativesLeft -= tiedNegatives
		for _, item := range tie {
			if placements[item.row] = above + within/2; item.gold == 1 {
				placements[item.row] = negativesLeft + tiedNegatives/2
			}
		}
	})
	return placements
}

func aucWithoutEach(gold, scores []float64) []float64 {
	values, positives := Placements(gold, scores), total(gold)
	negatives, rightPairs := float64(len(gold))-positives, total(values)/2
	for row, own := range values {
		values[row] = (rightPairs - own) / ((positives - gold[row]) * (negatives - (1 - gold[row])))
	}
	return values
}

// averagePrecisionWithoutEach uses that a row changes the precision only at its own score and the lower ones.
func averagePrecisionWithoutEach(gold, scores []float64) []float64 {
	type step struct {
		tie                 ranking
		within, found, seen float64
		higher              float64 // the sum of the precisions of the positives above it
	}
	var steps []step
	var seen, sum float64
	rank(gold, scores, len(gold)).eachTie(unitWeights(len(gold)), func(tie ranking, above, within float64) {
		seen += float64(len(tie))
		steps = append(steps, step{tie, within, above + within, seen, sum})
		sum += within * (above + within) / seen
	})
	values, positives := make([]float64, len(gold)), total(gold)
	var lower [2]float64 // that sum of the positives below, once a negative or a positive is gone
	for _, s := range slices.Backward(steps) {
		precisionWithout := func(gone float64) float64 { return (s.found - gone) / max(s.seen-1, 1) }
		for _, item := range s.tie {
			gone := gold[item.row]
			own := (s.within - gone) * precisionWithout(gone)
			values[item.row] = (s.higher + own + lower[item.gold&1]) / (positives - gone)
		}
		lower[0] += s.within * precisionWithout(0)
		lower[1] += s.within * precisionWithout(1)
	}
	return values
}

// A Cut counts the items whose score is at least a threshold.
type Cut struct{ Threshold, Positives, Negatives float64 }

// Cuts gives a cut at each different score, from the highest down.
func Cuts(gold, scores []float64) (cuts []Cut) {
	seen := 0.0
	rank(gold, scores, len(gold)).eachTie(unitWeights(len(gold)), func(tie ranking, above, within float64) {
		seen += float64(len(tie))
		cuts = append(cuts, Cut{scores[tie[0].row], above + within, seen - above - within})
	})
	return cuts
}
