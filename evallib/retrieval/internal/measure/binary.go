package measure

import "math"

// whole is the cutoff of a measure that has none.
const whole = math.MaxInt32 - 1

// averagePrecision is the mean of the precision at each relevant document; one that is
// not in the top k counts as zero. For ranks 1, 2, 4 and 15 it is (1 + 1 + 3/4 + 4/15) / 4.
func averagePrecision(t *Topic, k int) float64 {
	sum := 0.0
	for i, rank := range t.Hits[:t.hitsWithin(k)] {
		sum += float64(i+1) / float64(rank)
	}
	return share(sum, t.Relevant)
}

func precision(t *Topic, k int) float64 { return share(t.hitsWithin(k), k) }

func recall(t *Topic, k int) float64 { return share(t.hitsWithin(k), t.Relevant) }

func relativePrecision(t *Topic, k int) float64 { return share(t.hitsWithin(k), min(k, t.Relevant)) }

func success(t *Topic, k int) float64 { return float64(min(1, t.hitsWithin(k))) }

func reciprocalRank(t *Topic, k int) float64 {
	if t.hitsWithin(k) == 0 {
		return 0
	}
	return 1 / float64(t.Hits[0])
}

func rPrecision(t *Topic) float64 { return precision(t, t.Relevant) }

func rPrecisionMultiple(t *Topic, multiple float64) float64 {
	return precision(t, nearlyCeiling(multiple, t.Relevant))
}

// fOfTop is 2PR / (P + R), which comes to 2·found / (k + relevant). Without a cutoff, k is the list's length.
func fOfTop(t *Topic, k int) float64 {
	if k == whole {
		k = t.Retrieved
	}
	return share(2*t.hitsWithin(k), k+t.Relevant)
}

func judged(t *Topic, k int) float64 { return share(t.judgedWithin(k), min(k, t.Retrieved)) }

func unjudged(t *Topic, k int) float64 { return share(min(k, t.Retrieved)-t.judgedWithin(k), k) }

// bpref charges each relevant document for the judged non-relevant ones above it.
func bpref(t *Topic) float64 {
	sum, above := 0.0, 0
	for _, e := range t.Pooled {
		switch {
		case e.Grade >= t.Level:
			sum += 1 - share(min(above, t.Relevant), min(len(t.Grades)-t.Relevant, t.Relevant))
		case e.Grade >= 0:
			above++
		}
	}
	return share(sum, t.Relevant)
}

// inferredAP takes the pooled documents above a relevant one to be relevant as often as
// the judged ones among them are, and the rest to be non-relevant.
func inferredAP(t *Topic) float64 {
	const smoothing = 0.00001
	var sum, relevant, judged float64
	for pooled, e := range t.Pooled {
		if e.Grade >= t.Level {
			sum += (1 + float64(pooled)*(relevant+smoothing)/(judged+2*smoothing)) / float64(e.Rank)
			relevant++
		}
		if e.Grade >= 0 {
			judged++
		}
	}
	return share(sum, t.Relevant)
}

func binaryG(t *Topic) float64 {
	sum := 0.0
	for i, rank := range t.Hits {
		missesAbove := rank - 1 - i
		sum += 1 / math.Log2(float64(2+missesAbove))
	}
	return share(sum, t.Relevant)
}

// flooredLog keeps one topic's zero from making a geometric mean zero.
func flooredLog(value float64) float64 { return math.Log(max(value, 0.00001)) }

func setPrecision(t *Topic) float64 { return share(len(t.Hits), t.Retrieved) }

func setRecall(t *Topic) float64 { return share(len(t.Hits), t.Relevant) }

func precisionTimesRecall(t *Topic) float64 {
	found := float64(len(t.Hits))
	return share(found*found, float64(t.Retrieved)*float64(t.Relevant))
}

// setF takes trec_eval's weight, which is β² of the usual F.
func setF(t *Topic, weight float64) float64 {
	p, r := setPrecision(t), setRecall(t)
	return share((weight+1)*p*r, weight*p+r)
}

func utility(t *Topic, weights []float64) float64 {
	found := len(t.Hits)
	wrong, missed := t.Retrieved-found, t.Relevant-found
	sum := 0.0
	for i, count := range [4]int{found, wrong, missed, t.CollectionSize - found - wrong - missed} {
		sum += weights[i] * float64(count)
	}
	return sum
}
