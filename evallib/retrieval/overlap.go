package retrieval

// Rank-biased overlap is that of Webber, Moffat and Zobel (2010), with Corsi and Urbano's (2024) forms for ties.

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/retrieval/internal/lists"
)

// OverlapTies says what rank-biased overlap makes of equal scores.
type OverlapTies int

// The last three are the variants a, b and w of Corsi and Urbano.
const (
	TiesBroken    OverlapTies = iota // ordered as for every measure: by document id, descending
	TiesAveraged                     // the mean over all their orders
	TiesCorrected                    // the same, but scaled so that a run overlaps fully with itself
	TiesEqual                        // they all share the best of their ranks
)

// Overlap holds the settings of [RankBiasedOverlap].
type Overlap struct {
	// Persistence is the chance that a reader goes on to the next rank; 0 means 0.9,
	// which gives the top ten 86% of the weight.
	Persistence float64
	Ties        OverlapTies
}

// RankBiasedOverlap says how alike each run's rankings are to a reference run's, from 0 to 1. It needs no judgments.
// It is a mean, over all depths, of the share of documents that the two have in common down to that depth,
// in which each depth counts 0.9 times as much as the one before.
//
// The results have the reference's topics. Their measure rbo takes the agreement to go on past the lists' ends
// as it was; rbo_min and rbo_max are the least and the most that it could be.
//
//	retrieval.RankBiasedOverlap(bm25, dense).Value("dense", "rbo")
func RankBiasedOverlap(reference *System, runs ...*System) (*evallib.Results, error) {
	return Overlap{}.RankBiasedOverlap(reference, runs...)
}

// RankBiasedOverlap is the package's [RankBiasedOverlap] with these settings.
func (o Overlap) RankBiasedOverlap(reference *System, runs ...*System) (*evallib.Results, error) {
	if err := cmp.Or(o.check(), checkRuns(runs), checkRuns([]*System{reference})); err != nil {
		return nil, err
	}
	o.Persistence = cmp.Or(o.Persistence, 0.9)
	ties := [...]string{
		"ordered by document id", "averaged over their orders", "averaged and corrected", "of equal rank",
	}[o.Ties]
	e := evallib.Evaluation{
		Task: "overlap", ItemName: "topic", Items: reference.Topics(),
		Settings: map[string]string{"Persistence": fmt.Sprint(o.Persistence), "Ties": ties},
		Notes: []string{fmt.Sprintf("Rank-biased overlap with %s, persistence %v; equal scores are %s.",
			reference.name, o.Persistence, ties)},
	}
	for _, name := range []string{"rbo", "rbo_min", "rbo_max"} {
		e.Measures = append(e.Measures, evallib.Measure{Name: name, Unit: evallib.Proportion, Pooling: evallib.Mean(name)})
	}
	inputs := []task.Input{{Role: "gold", Source: reference.source}}
	isSimulated := reference.source.Simulated
	for _, run := range runs {
		counts, said, err := o.count(reference, run)
		if err != nil {
			return nil, err
		}
		e.Systems = append(e.Systems, evallib.SystemCounts{Name: run.name, Counts: counts})
		inputs = append(inputs, task.Input{Role: run.name, Source: run.source.With(said...)})
		isSimulated = isSimulated || run.source.Simulated
	}
	if isSimulated {
		inputs[0].Source = inputs[0].Source.With(diag.Notef(diag.Simulated, "The data is simulated."))
	}
	return task.Loaded(e, nil, inputs...)
}

func (o Overlap) check() error {
	if !(o.Persistence >= 0 && o.Persistence < 1) {
		return fmt.Errorf("the Persistence is %v; it must lie between 0 and 1, as 0.9 does", o.Persistence)
	}
	if o.Ties < TiesBroken || o.Ties > TiesEqual {
		return errors.New("the Ties must be retrieval.TiesBroken, TiesAveraged, TiesCorrected or TiesEqual")
	}
	return nil
}

func (o Overlap) count(reference, run *System) (evallib.Counts, []diag.Diagnostic, error) {
	topics := reference.set.Topics
	var lacking []string
	for _, topic := range topics {
		if run.set.Of(topic).Len() == 0 {
			lacking = append(lacking, topic)
		}
	}
	if len(lacking) == len(topics) {
		return nil, nil, fmt.Errorf("%s and %s have no topic in common", reference.name, run.name)
	}
	var said []diag.Diagnostic
	if lacking != nil {
		said = append(said, diag.Warnf(diag.MissingItems, "lacks %s of %s (%s), whose overlap is taken as 0",
			names.Count(len(lacking), "topic"), reference.name, names.List(lacking, 5)).On(lacking).Of(run.name))
	}
	if extra := len(run.set.Topics) - len(topics) + len(lacking); extra > 0 {
		said = append(said, diag.Warnf(diag.ExtraItems, "has %s that %s lacks, which are left out",
			names.Count(extra, "topic"), reference.name).Of(run.name))
	}
	likely, least, most := make([]float64, len(topics)), make([]float64, len(topics)), make([]float64, len(topics))
	err := inBatches("overlap with "+run.name, len(topics), func(t int) {
		likely[t], least[t], most[t] = o.ofLists(reference.set.At(t), run.set.Of(topics[t]))
	})
	return evallib.Counts{"rbo": likely, "rbo_min": least, "rbo_max": most}, said, err
}

// ofLists gives the extrapolated overlap and its bounds.
func (o Overlap) ofLists(short, long lists.List) (likely, least, most float64) {
	if short.Len() > long.Len() {
		short, long = long, short
	}
	if short.Len() == 0 {
		return 0, 0, 1
	}
	p, s, l := o.Persistence, float64(short.Len()), float64(long.Len())
	pair := newListPair(short, long, o.Ties)
	weight := 1 - p           // of the present depth
	var shared, atEnd float64 // the documents in common, and the agreement where the short list ends
	var byDepth float64       // Σ weight/depth
	for depth := 1; depth <= long.Len(); depth++ {
		pair.descend(depth)
		d, possible := float64(depth), pair.possible(depth)
		shared = pair.shared()
		if depth == short.Len() {
			atEnd = shared / possible
		}
		var expected, atMost float64 // in common with the part of the short list that wasn't seen
		if unseen := d - s; unseen > 0 {
			whole, partly, part := pair.onlyInLong()
			expected = unseen * atEnd * (whole + part*partly) / (whole + partly)
			atMost = min(unseen, whole) + part*min(max(0, unseen-whole), partly)
		}
		least += weight * shared / possible
		likely += weight * (shared + expected) / possible
		most += weight * (shared + atMost) / possible
		byDepth, weight = byDepth+weight/d, weight*p
	}
	likely += weight / (1 - p) * (shared + (l-s)*atEnd) / l
	least += shared * max(0, -math.Log1p(-p)*(1-p)/p-byDepth)
	for d := l + 1; d <= l+s-shared; d++ { // at best, each further rank matches a document on both sides
		most += weight * (2*d - l - s + shared) / d
		weight *= p
	}
	most += weight / (1 - p)
	return min(1, likely), min(1, least), min(1, most)
}
