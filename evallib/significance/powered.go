package significance

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/numeric"
)

// PredictionPowered estimates the mean score that people would give all the items, from an automatic
// judge's scores of all and people's scores of a random sample of them. Items pair by id.
// The sample corrects the judge's bias, so the 95% interval holds however poor the judge is:
//
//	λ · (the judge's mean on the other items) + (the mean of human − λ · judge on the sample)
//
// The weight λ, from 0 to 1, is tuned to make the interval narrow (PPI++).
// Classical{Untuned: true} sets it to 1, which is plain prediction-powered inference.
func PredictionPowered(human, judge evallib.Scores) (*Interval, error) {
	return Classical{}.PredictionPowered(human, judge)
}

// PredictionPowered is the function [PredictionPowered] with these settings.
func (c Classical) PredictionPowered(human, judge evallib.Scores) (result *Interval, _ error) {
	defer func() { result.inherit(human, judge) }()
	if err := c.check(); err != nil {
		return nil, err
	}
	p, err := newPowered(human, judge)
	if err != nil {
		return nil, err
	}
	weight, how := 1.0, "untuned"
	if !c.Untuned {
		weight = p.bestWeight()
		how = fmt.Sprintf("tuned (PPI++), λ = %.4f", weight)
	}
	value, shares := p.estimate(weight)
	standardError, critical := math.Sqrt(sumOfSquares(shares)), distuv.UnitNormal.Quantile((1+c.Confidence)/2)
	i := &Interval{Name: "mean of " + human.Name() + ", with " + judge.Name(), Value: value, Confidence: c.Confidence}
	const fewSampled = 30
	if clusters := p.judge.clusters; clusters != nil {
		sampled := newClustering(pick(judge.Clusters(), p.rowsInScores))
		groups := float64(len(sampled.members))
		if groups < 2 {
			return nil, fmt.Errorf("%s covers one cluster; it takes 2 or more to see how they vary", human.Name())
		}
		standardError = math.Sqrt(sumOfSquares(clusters.sum(shares)) * groups / (groups - 1))
		critical = numeric.StudentCritical(groups-1, c.Confidence)
		if few := sampled.few(fewForRobustT); few != "" {
			i.Warnings = append(i.Warnings, "with people's scores in only "+few+" the interval tends to be too narrow")
		}
	} else if len(p.human) < fewSampled {
		i.Warnings = append(i.Warnings, fmt.Sprintf("with people's scores of only %s the interval tends to be too narrow",
			counted(len(p.human), judge.ItemName())))
	}
	if isConstant(p.human) {
		i.Warnings = append(i.Warnings, "people's scores don't vary, so the interval is too narrow; score more items")
	}
	i.Low, i.High = value-critical*standardError, value+critical*standardError
	i.Method = fmt.Sprintf("%s prediction-powered interval, %s, over %s, of which people scored %s",
		percent(c.Confidence), how, p.judge.items(), commas(len(p.human)))
	return i, nil
}

// powered is a judge's scores with people's scores of a sample.
type powered struct {
	judge           *sample
	human           []float64
	sampled, others []int // rows of judge; the first are in human's order
	rowsInScores    []int // sampled, as rows of the judge's Scores with their skipped items
}

func newPowered(human, judge evallib.Scores) (p powered, err error) {
	if human.Items() == nil || judge.Items() == nil {
		return p, fmt.Errorf("%s and %s need item ids, to show which items people scored; give them with evallib.NewItemScores",
			cmp.Or(human.Name(), "the human scores"), cmp.Or(judge.Name(), "the judge's"))
	}
	people, err := single(human)
	if err != nil {
		return p, err
	}
	if p.judge, err = single(judge); err != nil {
		return p, err
	}
	for _, s := range []*sample{people, p.judge} {
		if !s.pooling.IsMean() {
			return p, fmt.Errorf("a prediction-powered interval is for a mean of item scores, but %s is %v", s.Name(), s.pooling)
		}
	}
	if people.clusters != nil && p.judge.clusters == nil {
		return p, fmt.Errorf("%s is Clustered but %s is not; cluster the judge's scores, which cover all the items", human.Name(), judge.Name())
	}
	p.human = people.columns[0]
	return p, p.match(people, judge)
}

func (p *powered) match(people *sample, judge evallib.Scores) error {
	rowOf := func(ids []string) map[string]int {
		rows := make(map[string]int, len(ids))
		for row, id := range ids {
			rows[id] = row
		}
		return rows
	}
	unmatched, inScores := rowOf(p.judge.Items()), rowOf(judge.Items())
	isSampled := make([]bool, p.judge.Len())
	var missing []string
	for _, id := range people.Items() {
		row, found := unmatched[id]
		if !found {
			missing = append(missing, id)
			continue
		}
		isSampled[row] = true
		p.sampled, p.rowsInScores = append(p.sampled, row), append(p.rowsInScores, inScores[id])
	}
	for row := range isSampled {
		if !isSampled[row] {
			p.others = append(p.others, row)
		}
	}
	switch item := judge.ItemName(); {
	case missing != nil:
		return fmt.Errorf("%s has no score for %s of %s (%s); give people's scores first, and then the judge's of those and more",
			judge.Name(), counted(len(missing), item), people.Name(), names.List(missing, 3))
	case len(p.others) == 0:
		return fmt.Errorf("%s has all the %s of %s, so the judge adds nothing; use ConfidenceInterval",
			people.Name(), names.Plural(item), judge.Name())
	}
	return people.checkSeveral()
}

// bestWeight is cov(human, judge) / ((1 + n/N) · var(judge)) for n sampled items and N others.
// As in ppi_py, the covariance divides by n and the variance, over all items, by n + N − 1.
func (p powered) bestWeight() float64 {
	judged := p.judge.columns[0]
	if isConstant(judged) {
		return 0
	}
	n, others := float64(len(p.sampled)), float64(len(p.others))
	covariance := stat.Covariance(p.human, pick(judged, p.sampled), nil) * (n - 1) / n
	return min(1, max(0, covariance/((1+n/others)*stat.Variance(judged, nil))))
}

// estimate gives the estimate under a weight, and each item's share of its error.
func (p powered) estimate(weight float64) (value float64, shares []float64) {
	judged := p.judge.columns[0]
	terms := make([]float64, len(judged))
	for i, row := range p.sampled {
		terms[row] = p.human[i] - weight*judged[row]
	}
	for _, row := range p.others {
		terms[row] = weight * judged[row]
	}
	for _, rows := range [][]int{p.sampled, p.others} {
		centre := mean(pick(terms, rows))
		value += centre
		for _, row := range rows {
			terms[row] = (terms[row] - centre) / float64(len(rows))
		}
	}
	return value, terms
}

func sumOfSquares(values []float64) (sum float64) {
	for _, v := range values {
		sum += v * v
	}
	return sum
}
