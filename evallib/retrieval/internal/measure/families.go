package measure

import (
	"math"
	"sync"
)

// Traits are what Evaluate and trec_eval's text form need to know of a measure.
type Traits uint

// The traits.
const (
	Summed Traits = 1 << iota
	Geometric
	Unbounded
	LowerIsBetter
	Descriptive
	Interpolated
	UsesTopGrade
	SummaryOnly // trec_eval prints it for no single topic
	OfSet       // the length of the list is the system's choice, and part of what is judged
	Yields      // a user's measure of the same name hides it
	ReadsTies   // it reads tied documents in random order, not by id
	Text        // not a number: it shows only in trec_eval's text form
)

// Has reports whether any of these traits is present.
func (t Traits) Has(traits Traits) bool { return t&traits != 0 }

// A family is a measure and its variants under parameters.
type family struct {
	name    string
	aliases string // with spaces between
	example string // parameters, for the table of measures
	traits  Traits
	bind    binder
	meaning string
}

const (
	usualCutoffs = "5,10,15,20,30,100,200,500,1000"
	tenths       = "0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9,1"
	recallLevel  = "a level of recall from 0 to 1"
)

// families begins with trecFamilies, in the order that trec_eval prints them.
var families = sync.OnceValue(func() []family { return append(trecFamilies(), otherFamilies()...) })

func trecFamilies() []family {
	linear := gains{}
	return []family{
		{"runid", "", "", Text | SummaryOnly, plain(nil), "the system's name, in trec_eval's text form"},
		{"num_q", "", "", Summed | Descriptive | SummaryOnly, count(func(*Topic) int { return 1 }), "the number of topics"},
		{"num_ret", "", "", Summed | Descriptive, count(func(t *Topic) int { return t.Retrieved }), "the number of documents retrieved"},
		{"num_rel", "", "", Summed | Descriptive, count(func(t *Topic) int { return t.Relevant }), "the number of relevant documents, R"},
		{"num_rel_ret", "", "", Summed, count(func(t *Topic) int { return len(t.Hits) }), "the number of relevant documents retrieved"},
		{"map", "AP", "", 0, plain(func(t *Topic) float64 { return averagePrecision(t, whole) }), "average precision: the mean of the precision at each relevant document, 0 for one not retrieved"},
		{"gm_map", "GMAP", "", Geometric | SummaryOnly, plain(func(t *Topic) float64 { return flooredLog(averagePrecision(t, whole)) }), "the geometric mean of average precision, taken as at least 0.00001"},
		{"Rprec", "R-precision R-prec R_precision", "", 0, plain(rPrecision), "precision at rank R"},
		{"bpref", "", "", 0, plain(bpref), "how seldom judged non-relevant documents come before relevant ones"},
		{"recip_rank", "MRR RR", "", 0, atCutoffs(reciprocalRank, ""), "1 / the rank of the first relevant document; MRR@10 looks no deeper than 10"},
		{"iprec_at_recall", "iprec", "0.50", Interpolated, atFractions(interpolated, "0,"+tenths, recallLevel, 0, 1), "the best precision at this recall or beyond"},
		{"P", "precision", "10", 0, atCutoffs(precision, usualCutoffs), "relevant documents in the top k, divided by k"},
		{"relstring", "", "", Text, withNumbers(nil, "10", 1, "a length from 1 to 1000", 1, 1000), "the grades of the top 10, in trec_eval's text form"},
		{"recall", "R", "1000", 0, atCutoffs(recall, usualCutoffs), "relevant documents in the top k, divided by R"},
		{"infAP", "", "", 0, plain(inferredAP), "average precision, estimated where only a sample of the pool is judged"},
		{"gm_bpref", "", "", Geometric | SummaryOnly, plain(func(t *Topic) float64 { return flooredLog(bpref(t)) }), "the geometric mean of bpref, taken as at least 0.00001"},
		{"Rprec_mult", "", "2.00", 0, atFractions(rPrecisionMultiple, "0.2,0.4,0.6,0.8,1,1.2,1.4,1.6,1.8,2", "a multiple of R above 0", 1e-9, 1e9), "precision at a multiple of R"},
		{"utility", "", "", Unbounded | OfSet, withNumbers(utility, "1,-1,0,0", 4, "a weight", math.Inf(-1), math.Inf(1)), "relevant minus other documents retrieved; utility_2,-1,0,0 weights found, wrong, missed and rightly left"},
		{"11pt_avg", "", "", Interpolated, withNumbers(func(t *Topic, levels []float64) float64 { return meanInterpolated(t, sortedCopy(levels)) }, "0,"+tenths, 0, recallLevel, 0, 1), "the mean of interpolated precision at recall 0, 0.1, … 1"},
		{"binG", "", "", 0, plain(binaryG), "the mean over relevant documents of 1 / log2(2 + others above it)"},
		{"G", "", "", 0, withGains(gains.normalizedGain), "gain discounted by how far the list is behind the ideal one"},
		{"ndcg", "", "", 0, withGains(func(g gains, t *Topic) float64 { return g.ndcg(t, whole) }), "Σ grade / log2(rank + 1), divided by that of the ideal list; ndcg_1=1,2=3 sets gains"},
		{"ndcg_rel", "", "", 0, withGains(gains.ndcgAtRelevant), "the mean of nDCG at each relevant document"},
		{"Rndcg", "", "", 0, withGains(gains.ndcgAtLevels), "the mean of nDCG where the ideal list's grade drops"},
		{"ndcg_cut", "nDCG", "10", 0, atCutoffs(linear.ndcg, usualCutoffs), "nDCG of the top k, against the ideal top k"},
		{"map_cut", "MAP AP", "100", 0, atCutoffs(averagePrecision, usualCutoffs), "average precision of the top k, still divided by R"},
		{"relative_P", "", "10", 0, atCutoffs(relativePrecision, usualCutoffs), "relevant documents in the top k, divided by the lesser of k and R"},
		{"success", "hit hits", "10", 0, atCutoffs(success, "1,5,10"), "1 if the top k has a relevant document"},
		{"set_P", "", "", OfSet, plain(setPrecision), "precision of all that was retrieved"},
		{"set_relative_P", "", "", OfSet, plain(func(t *Topic) float64 { return relativePrecision(t, t.Retrieved) }), "relative_P of all that was retrieved"},
		{"set_recall", "", "", OfSet, plain(setRecall), "recall of all that was retrieved"},
		{"set_map", "PxR P×R P*R", "", OfSet, plain(precisionTimesRecall), "set_P × set_recall, the novelty track's measure"},
		{"set_F", "", "", OfSet, withNumbers(func(t *Topic, weight []float64) float64 { return setF(t, weight[0]) }, "1", 1, "a weight of 0 or more", 0, 1e100), "F of set_P and set_recall; the parameter in set_F_0.25 is β²"},
		{"num_nonrel_judged_ret", "", "", Summed | Descriptive, count(func(t *Topic) int { return t.judgedWithin(whole) - len(t.Hits) }), "the number of judged non-relevant documents retrieved"},
		{"rbp", "", "", 0, withPersistence(rankBiasedPrecision), "rank-biased precision with persistence 0.9, or as in rbp_p=0.8"},
		{"rbp_resid", "", "", Descriptive, withPersistence(rankBiasedResidual), "how much unjudged documents could add to rbp"},
		{"unj", "", "10", Descriptive, atCutoffs(unjudged, "5,10,20"), "unjudged documents in the top k, divided by k"},
	}
}

func otherFamilies() []family {
	binary, strict, generalised := quantisation(binaryRelevance), quantisation(strictRelevance), quantisation(generalisedRelevance)
	precallAt := func(q quantisation) binder {
		return atFractions(q.precallAt, tenths, "a level of recall above 0, up to 1", 1e-9, 1)
	}
	return []family{
		{"dcg", "", "", Unbounded, atCutoffs(gains{}.dcg, ""), "Σ grade / log2(rank + 1), of the whole list or as in dcg_10"},
		{"ndcg_exp", "", "10", 0, atCutoffs(gains{exponential: true}.ndcg, ""), "nDCG with the gain 2^grade − 1"},
		{"dcg_exp", "", "10", Unbounded | Yields, atCutoffs(gains{exponential: true}.dcg, ""),
			"DCG with the gain 2^grade − 1"},
		{"f1", "", "10", Yields, atCutoffs(fOfTop, ""), "the harmonic mean of precision and recall in the top k"},
		{"hit_rate", "", "10", Yields, atCutoffs(success, ""), "success, as ranx calls it"},
		{"rbp_raw", "", "", Unbounded | Yields, withPersistence(rawRankBiasedPrecision),
			"rbp with each grade as its gain, as ranx's rbp.90"},
		{"rbp_binary", "", "", Yields, withPersistence(binaryRankBiasedPrecision),
			"rbp with a gain of 1 for each relevant document, as ir_measures' RBP(rel=1,p=0.9)"},
		{"err", "", "20", UsesTopGrade, atCutoffs(expectedReciprocalRank, ""), "expected reciprocal rank of the document that satisfies the reader"},
		{"judged", "", "10", Descriptive, atCutoffs(judged, ""), "the share of the documents in the top k that are judged"},
		{"esl", "", "1", Unbounded | LowerIsBetter | ReadsTies, atCutoffs(expectedSearchLength, ""), "expected search length: non-relevant documents read to find k relevant ones, with ties in random order"},
		{"precall", "", "0.50", ReadsTies, precallAt(binary), "P(rel|retr) at this recall, with ties in random order"},
		{"precall_strict", "", "0.50", UsesTopGrade | ReadsTies, precallAt(strict), "precall where only the top grade is relevant"},
		{"precall_gen", "", "0.50", UsesTopGrade | ReadsTies, precallAt(generalised), "precall where a document is relevant by grade / top grade"},
		{"inex_strict", "", "", UsesTopGrade | ReadsTies, plain(strict.meanPrecall), "the mean of precall_strict at recall 0.01, 0.02, … 1"},
		{"inex_gen", "", "", UsesTopGrade | ReadsTies, plain(generalised.meanPrecall), "the mean of precall_gen at recall 0.01, 0.02, … 1"},
	}
}

// sets are the names that stand for several measures.
var sets = sync.OnceValue(func() map[string][]string {
	var all []string
	for _, f := range trecFamilies() {
		all = append(all, f.name)
	}
	return map[string][]string{
		"all_trec": all,
		"official": {"runid", "num_q", "num_ret", "num_rel", "num_rel_ret", "map", "gm_map", "Rprec", "bpref", "recip_rank", "iprec_at_recall", "P"},
		"set":      {"runid", "num_q", "num_ret", "num_rel", "num_rel_ret", "utility", "set_P", "set_relative_P", "set_recall", "set_map", "set_F"},
	}
})
