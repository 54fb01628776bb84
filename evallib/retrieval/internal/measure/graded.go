package measure

import (
	"cmp"
	"math"
	"slices"
)

// Gains say what each grade is worth. The zero value makes it worth the grade itself.
type gains struct {
	exponential bool
	halvings    float64 // of exponential gains, to keep them finite
	chosen      map[float64]float64
}

func (g gains) of(grade float64) float64 {
	if grade < 0 {
		return 0
	}
	if g.exponential {
		return math.Exp2(grade-g.halvings) - math.Exp2(-g.halvings)
	}
	if gain, ok := g.chosen[grade]; ok {
		return gain
	}
	return grade
}

// ideal gives the positive gains of the top k of the best ranking.
func (g gains) ideal(t *Topic, k int) []float64 {
	best := make([]float64, 0, min(k, len(t.Grades)))
	for _, grade := range t.Grades {
		if g.chosen == nil && (grade == 0 || len(best) == k) {
			break
		}
		if gain := g.of(grade); gain > 0 {
			best = append(best, gain)
		}
	}
	if g.chosen != nil {
		slices.SortFunc(best, func(a, b float64) int { return cmp.Compare(b, a) })
	}
	return best[:min(k, len(best))]
}

func discounted(gain float64, rank int) float64 {
	if gain == 0 {
		return 0
	}
	if rank < len(discounts) {
		return gain / discounts[rank]
	}
	return gain / math.Log2(float64(rank+1))
}

// discounts spares the logarithm, which is most of the work of nDCG, at the ranks that runs usually have.
var discounts = func() (all [1001]float64) {
	for rank := range all {
		all[rank] = math.Log2(float64(rank + 1))
	}
	return all
}()

// runningDCG gives the DCG of the first 0, 1, 2 … of a list of gains.
func runningDCG(list []float64) []float64 {
	sums := make([]float64, len(list)+1)
	for i, gain := range list {
		sums[i+1] = sums[i] + discounted(gain, i+1)
	}
	return sums
}

func (g gains) dcg(t *Topic, k int) (sum float64) {
	for _, e := range t.Pooled {
		if e.Rank > k {
			break
		}
		sum += discounted(g.of(e.Grade), e.Rank)
	}
	return sum
}

func (g gains) idealDCG(t *Topic, k int) (sum float64) {
	for i, gain := range g.ideal(t, k) {
		sum += discounted(gain, i+1)
	}
	return sum
}

func (g gains) ndcg(t *Topic, k int) float64 {
	// 2^1024 overflows, and clicks as grades get that far. Scaling all gains alike leaves the ratio.
	const highestSafeGrade = 900
	if g.exponential && len(t.Grades) > 0 && t.Grades[0] > highestSafeGrade {
		g.halvings = t.Grades[0]
	}
	return share(g.dcg(t, k), g.idealDCG(t, k))
}

// ndcgAtRelevant is the mean of nDCG at each document with a gain; one that was not
// retrieved gets the nDCG of the whole list.
func (g gains) ndcgAtRelevant(t *Topic) float64 {
	ideal := runningDCG(g.ideal(t, whole))
	wanted := len(ideal) - 1
	dcg, sum, missing := 0.0, 0.0, wanted
	for _, e := range t.Pooled {
		gain := g.of(e.Grade)
		if dcg += discounted(gain, e.Rank); gain > 0 {
			sum += dcg / ideal[min(e.Rank, wanted)]
			missing--
		}
	}
	return share(max(0, sum+share(float64(missing)*dcg, ideal[wanted])), wanted)
}

// ndcgAtLevels is the mean of nDCG at each rank where the ideal ranking's gain drops, and at
// the end of the list. As in trec_eval, the end counts if it is two or more past the last drop.
func (g gains) ndcgAtLevels(t *Topic) float64 {
	best := g.ideal(t, whole)
	if t.Relevant == 0 || len(best) == 0 {
		return 0
	}
	ideal, below := runningDCG(best), t.Pooled
	dcg, sum, points := 0.0, 0.0, 0
	addPoint := func(rank int) {
		for ; len(below) > 0 && below[0].Rank <= rank; below = below[1:] {
			dcg += discounted(g.of(below[0].Grade), below[0].Rank)
		}
		sum += dcg / ideal[min(rank, len(best))]
		points++
	}
	for i, gain := range best {
		if i+1 == len(best) || best[i+1] != gain {
			addPoint(i + 1)
		}
	}
	if t.Retrieved > len(best)+1 {
		addPoint(t.Retrieved)
	}
	return sum / float64(points)
}

// normalizedGain discounts each gain by how far the list has fallen behind the ideal one,
// in which every rank is worth at least 1.
func (g gains) normalizedGain(t *Topic) float64 {
	best := g.ideal(t, whole)
	possible, total := make([]float64, len(best)+1), 0.0
	for i, gain := range best {
		possible[i+1], total = possible[i]+max(gain, 1), total+gain
	}
	gained, sum := 0.0, 0.0
	for _, e := range t.Pooled {
		if gain := g.of(e.Grade); gain != 0 {
			gained += gain
			within := min(e.Rank, len(best))
			sum += gain / math.Log2(2+possible[within]+float64(e.Rank-within)-gained)
		}
	}
	return share(sum, total)
}

// expectedReciprocalRank is for a reader who stops at a document with probability (2^grade − 1) / 2^top.
func expectedReciprocalRank(t *Topic, k int) float64 {
	sum, reading := 0.0, 1.0
	for _, e := range t.Pooled {
		if e.Rank <= k && e.Grade > 0 {
			stops := math.Exp2(e.Grade-t.TopGrade) - math.Exp2(-t.TopGrade)
			sum += reading * stops / float64(e.Rank)
			reading *= 1 - stops
		}
	}
	return sum
}

// rankBiasedPrecision scales gains by the topic's top grade, if that is above 1.
func rankBiasedPrecision(t *Topic, persistence float64) float64 {
	sum := 0.0
	for _, e := range t.Pooled {
		if e.Grade <= 0 {
			continue
		}
		weight := math.Pow(persistence, float64(e.Rank-1))
		if sum+weight == sum { // nor will any later one change it
			break
		}
		sum += e.Grade / max(1, t.Grades[0]) * weight
	}
	return (1 - persistence) * sum
}

func rawRankBiasedPrecision(t *Topic, persistence float64) float64 {
	if len(t.Grades) == 0 {
		return 0
	}
	return rankBiasedPrecision(t, persistence) * max(1, t.Grades[0])
}

func binaryRankBiasedPrecision(t *Topic, persistence float64) float64 {
	sum := 0.0
	for _, rank := range t.Hits {
		sum += math.Pow(persistence, float64(rank-1))
	}
	return (1 - persistence) * sum
}

// rankBiasedResidual is the weight of the ranks without a judgment, those past the end
// included. As in trec_eval, it is 0 when every retrieved document is judged.
func rankBiasedResidual(t *Topic, persistence float64) float64 {
	if t.judgedWithin(whole) == t.Retrieved {
		return 0
	}
	known := 0.0
	for _, e := range t.Pooled {
		if e.Grade < 0 {
			continue
		}
		weight := math.Pow(persistence, float64(e.Rank-1))
		if known+weight == known {
			break
		}
		known += weight
	}
	return max(0, 1-(1-persistence)*known)
}
