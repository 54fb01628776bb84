package retrieval_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/retrieval"
)

func TestASliceEqualsCutDownFiles(t *testing.T) {
	const topics = 12
	random := rand.New(rand.NewPCG(4, 9))
	var qrels, run [topics]string
	for topic := range topics {
		for _, document := range random.Perm(30)[:10] {
			qrels[topic] += fmt.Sprintln(topic, "0", document, random.IntN(5)-1)
		}
		for _, document := range random.Perm(30)[:topic%5*4] { // so the run lacks some topics
			run[topic] += fmt.Sprintln(topic, "Q0", document, "0", random.IntN(9), "x")
		}
	}
	own := map[string]func(retrieval.Ranking) float64{"own": func(r retrieval.Ranking) float64 { return r.Recall(3) }}
	for _, scorer := range []retrieval.Scorer{
		{TopGrade: 3, Custom: own},
		{TopGrade: 3, Custom: own, SkipMissingTopics: true, Depth: 7, RelevanceLevel: 2, DropOwnDocument: true},
	} {
		score := func(items []int) *evallib.Results {
			var goldText, runText strings.Builder
			for _, topic := range items {
				goldText.WriteString(qrels[topic])
				runText.WriteString(run[topic])
			}
			gold, runs := must(goldOf(goldText.String())), []*retrieval.System{must(runOf(runText.String()))}
			return must(scorer.Evaluate(gold, runs, "all_trec", "err", "inex_gen", "AP(rel=3)", "own"))
		}
		tasktest.SlicesEqualCutDown(t, score([]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}), score)
	}
}

func TestTopicsAreSlicedByTheirRelevantDocuments(t *testing.T) {
	gold := must(goldOf("1 0 a 2\n1 0 b 1\n2 0 c 2\n2 0 d 2\n3 0 e 2\n"))
	runs := []*retrieval.System{must(runOf("1 Q0 a 1 1 x\n"))}
	res := must(retrieval.Scorer{RelevanceLevel: 2}.Evaluate(gold, runs))
	wantEqual(t, "one relevant", res.Where("relevant", "1").Items(), []string{"1", "3"})
	wantEqual(t, "two judged", res.Where("judged", "2").Items(), []string{"1", "2"})
}
