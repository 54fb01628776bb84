package retrieval_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib/retrieval"
	"evalnb/internal/testenv"
)

func warningsOf(qrels, run string) []string {
	return must(retrieval.Evaluate(must(goldOf(qrels)), []*retrieval.System{must(runOf(run))}, "map")).Warnings()
}

// grid writes a line for each topic and rank, from 1.
func grid(topics, depth int, line func(topic, rank int) string) string {
	var text strings.Builder
	for i := range topics * depth {
		text.WriteString(line(1+i/depth, 1+i%depth) + "\n")
	}
	return text.String()
}

func withoutLast(n int, text string) string {
	all := slices.Collect(strings.Lines(text))
	return strings.Join(all[:len(all)-n], "")
}

func TestOneMisspeltDocumentIsFoundInAnyTopic(t *testing.T) {
	const topics, depth = 20, 400
	random := rand.New(rand.NewPCG(5, 6))
	for _, c := range []struct{ usual, one, other, cause string }{
		{"%d", "77", "0077", "zero padding"},
		{"%d", "77", "77.0", "zero padding"},
		{"%d", "77", "D77", "a prefix"},
		{"%d", "77", "cw09_77", "a prefix"},
		{"%d", "123456789012", "123456789012.0", "zero padding"},
		{"FT911-%d", "FT922-7", "ft922-7", "case"},
		{"FT911-%d", "FT922-7", "FT922-007", "zero padding"},
		{"web-%07d", "web-0000abc", "web-0000aBc", "case"},
		{"d%d", "Évora", "évora", "case"},
		{"d%d", "apple", "wiki:apple", "a prefix"},
	} {
		for _, pair := range [][2]string{{c.one, c.other}, {c.other, c.one}, {c.one, c.one}} {
			oddTopic, oddRank := 1+random.IntN(topics), 1+random.IntN(depth)
			id := func(topic, rank int, odd string) string {
				if topic == oddTopic && rank == oddRank {
					return odd
				}
				return fmt.Sprintf(c.usual, 1000*topic+rank)
			}
			qrels := grid(topics, 5, func(topic, i int) string {
				return fmt.Sprint(topic, " 0 ", id(topic, 1+(oddRank-1+7*(i-1))%depth, pair[0]), " 1")
			})
			warnings := warningsOf(qrels, grid(topics, depth, func(topic, rank int) string {
				return fmt.Sprint(topic, " Q0 ", id(topic, rank, pair[1]), " ", rank, " ", -rank, " x")
			}))
			if pair[0] == pair[1] {
				wantEqual(t, "clean files", warnings, nil)
			} else {
				wantWarning(t, warnings, fmt.Sprintf("in 1 topic (%d), though the gold's %q and the system's %q differ only by %s", oddTopic, pair[0], pair[1], c.cause))
			}
		}
	}
}

func TestFilesCutAtALineEnd(t *testing.T) {
	judge := func(topic, i int) string { return fmt.Sprint(topic, " 0 d", i, " ", i%2) }
	rank := func(topic, rank int) string { return fmt.Sprint(topic, " Q0 d", rank, " ", rank, " ", -rank, " x") }
	qrels, run := grid(12, 20, judge), grid(12, 20, rank)
	uneven := "1 0 more 0\n" + qrels
	backwards := grid(12, 20, func(topic, r int) string { return rank(13-topic, r) })
	inTurn := grid(20, 12, func(r, topic int) string { return rank(topic, r) })
	for sign, files := range map[string][2]string{
		"gold has 19 judgments for its last topic, 12, and 20 for every other": {withoutLast(1, qrels), run},
		"9 judgments for its last topic, 12, and at least 20 for every other":  {withoutLast(11, uneven), run},
		"goes on for 1 topic after the gold's last, 11":                        {withoutLast(20, uneven), run},
		"goes on for 2 topics after the gold's last, 10":                       {withoutLast(40, uneven), backwards},
		"run has 17 documents for its last topic, 12, and 20":                  {qrels, withoutLast(3, run)},
		"20 documents for its first topics, and one fewer from topic 8 on":     {qrels, withoutLast(5, inTurn)},
	} {
		wantWarning(t, warningsOf(files[0], files[1]), sign)
	}
	for _, whole := range []string{run, backwards, inTurn} {
		wantEqual(t, "whole files", warningsOf(uneven, whole), nil)
	}
}

func TestRealJudgmentsCutInTheirLastTopic(t *testing.T) {
	root := testenv.Shared(t, "data", "retrieval")
	// Each cut leaves the last topic larger than half the smallest, so only the ids can show it.
	for _, c := range []struct {
		folder, run string
		lost        int
	}{{"dl19-passage", "runs/BM25.txt.gz", 250}, {"web2012", "runs/ql-cata.txt.gz", 170}} {
		qrels := withoutLast(c.lost, readText(filepath.Join(root, c.folder, "qrels.txt.gz")))
		wantWarning(t, warningsOf(qrels, readText(filepath.Join(root, c.folder, c.run))), "whose ids come after every judged one")
	}
}

func TestRealFilesShowNoSignOfAMistake(t *testing.T) {
	root := testenv.Shared(t, "data", "retrieval")
	for qrels, runs := range map[string]string{
		"dl19-passage/qrels.txt.gz":            "dl19-passage/runs/*",
		"robust03/qrels.txt.gz":                "robust03/runs-full/*",
		"web2012/qrels.txt.gz":                 "web2012/runs/*",
		"clef-ehealth2015/qrels.graded.txt.gz": "clef-ehealth2015/runs/*",
		"cranfield/cranqrel":                   "cranfield/runs/*",
		"msmarco-passage-small/qrels.tsv":      "msmarco-passage-small/runs/*",
		"beir-scifact/qrels.tsv":               "beir-scifact/runs/*",
		"trec_eval/qrels.test":                 "trec_eval/results.test",
		"trec_eval/qrels.comment.test.gz":      "trec_eval/results.comment.test.gz",
	} {
		for _, warning := range must(scoreFiles(retrieval.Scorer{}, filepath.Join(root, qrels), filepath.Join(root, runs), "map")).Warnings() {
			for _, alarm := range []string{"cut off", "swapped", "differ only", "rise down"} {
				if strings.Contains(warning, alarm) {
					t.Errorf("%s: %s", qrels, warning)
				}
			}
		}
	}
}

func TestSwappedFilesThatBothRead(t *testing.T) {
	const header = "query-id\tcorpus-id\tscore\n"
	for qrels, run := range map[string]string{
		`{"1": {"a": 1, "b": 1}, "2": {"a": 2}}`: `{"1": {"a": 0.9, "b": 0.3}, "2": {"a": 0.7, "c": 0.1}}`,
		header + "1\ta\t1\n1\tb\t0\n1\tc\t0\n":   header + "1\ta\t40\n1\tb\t31\n1\tc\t12\n1\td\t0\n",
		"1\ta\t1\n2\tb\t1\n":                     "1\ta\t1\n1\tb\t2\n1\tc\t3\n2\ta\t1\n2\tb\t2\n",
		`{"1": [3], "2": [1, 2]}`:                `{"1": [1,2,3,4,5,6,7,8,9,10], "2": [10,9,8,7,6,5,4,3,2,1]}`,
	} {
		wantWarning(t, warningsOf(run, qrels), "are the two swapped?")
		wantEqual(t, "the right way round", warningsOf(qrels, run), nil)
	}
}

func TestATopicSpeltInTwoWays(t *testing.T) {
	wantWarning(t, warningsOf("q1 0 a 1\nQ1 0 b 1\n", "q1 Q0 a 1 1 x\n"), `topics differ only by case or spacing, and count as different: "Q1" and "q1"`)
	wantWarning(t, warningsOf("7 0 a 1\n7 0 b 1\n", "7 Q0 a 1 2 x\n07 Q0 b 2 1 x\n"), "zero padding")
}

func TestMistakesInAScoreMatrix(t *testing.T) {
	load := func(text string) []string {
		return must(retrieval.LoadScores(testenv.WriteFile(t, "m.csv", text), "map")).Warnings()
	}
	const meanFirst = "topic,a,b\nall,0.3000,0.25\n1,0.5,0.25\n2,0.1,0\n3,0.3,0.5\n"
	for sign, text := range map[string]string{
		"not the means of the 2 topics; is the file cut off?": withoutLast(1, meanFirst),
		"holds the means of those above":                      "a,b\n" + strings.Repeat("0.1,0.6\n0.4,0.3\n", 5) + "0.25,0.45\n",
		"turned over":                                         ",301,302\nbm25,0.1,0.2\ndense,0.3,0.4\n",
		`"Mean" counts as a system`:                           "topic,a,b,Mean\n1,0.1,0.3,0.2\n",
		`"notes" was left out`:                                "topic,a,notes\n1,0.1,\n2,0.2,hard\n",
		`"BM25" and "bm25"`:                                   "topic,bm25,BM25\n1,0.1,0.3\n",
	} {
		wantWarning(t, load(text), sign)
	}
	wantEqual(t, "a whole file's warnings", len(load(meanFirst)), 1)
	wantEqual(t, "systems named after a parameter", load("topic,0.5,0.75\n1,0.1,0.2\n"), nil)
	for _, headerless := range []string{"q1,0,0.5\nq2,1,0.2\nq3,0,0\n", "301,0,1\n302,1,1\n303,0,0\n304,1,0\n"} {
		_, err := retrieval.LoadScores(testenv.WriteFile(t, "m.csv", headerless), "map")
		wantError(t, err, "must name the systems")
	}
}
