package retrieval_test

import (
	"fmt"
	"strings"
	"testing"

	"evalnb/evallib/retrieval"
	"evalnb/internal/testenv"
)

func TestFirstLinesThatPassForRows(t *testing.T) {
	const qrels, run = "7 0 a 1\n7 0 b 0\n8 0 c 1\n", "7 Q0 b 1 2.5 r\n7 Q0 a 2 1.5 r\n8 Q0 c 1 2.5 r\n"
	numbered := func(text string) (rows string) {
		for i, line := range strings.Split(strings.TrimSpace(text), "\n") {
			rows += string(rune('1'+i)) + " " + line + "\n"
		}
		return rows
	}
	commas := strings.NewReplacer(" ", ",").Replace
	for _, c := range []struct{ qrels, run, warning string }{
		{"0 1 2 3\n" + qrels, "0 1 2 3 4 5\n" + run, "header without names"},
		{"0,1,2\n7,a,1\n8,c,1\n", "0,1,2\n7,b,2.5\n7,a,1.5\n8,c,2.5\n", "header without names"},
		{commas(" 0 1 2 3\n" + numbered(qrels)), commas(`"" "V1" "V2" "V3" "V4" "V5" "V6"` + "\n" + numbered(run)), "header without names"},
		{"V1 V2 V3 V4\n" + numbered(qrels), "V1 V2 V3 V4 V5 V6\n" + numbered(run), "header without names"},
		{qrels, numbered(run), ""},
		{"TREC Robust track 2003\n" + qrels, run, "skipped as a title"},
		{qrels + "#12 0 a 1\n", run, "skipped as a comment, though it looks like a row"},
	} {
		res := must(retrieval.Evaluate(must(goldOf(c.qrels)), []*retrieval.System{must(runOf(c.run))}, "map"))
		// Topic 7 has its relevant document second, and topic 8 first.
		if res.Value(res.Systems()[0], "map") != 0.75 || len(res.Items()) != 2 || !strings.Contains(strings.Join(res.Warnings(), "\n"), c.warning) {
			t.Errorf("%q and %q: got %v; want 0.75 and the warning %q", c.qrels, c.run, res, c.warning)
		}
	}
	wantEqual(t, "topic 0", must(goldOf("0 1 2\n0 5 1\n")).Grades("0"), map[string]float64{"1": 2, "5": 1})
	_, err := runOf("qid,docno,distance\n7,a,0.1\n7,b,0.2\n")
	wantError(t, err, "negate the distances")
}

func TestAFooterOfMeansIsNoSilentTopic(t *testing.T) {
	const scores = "topic,a,b\n301,0.1,0.2\n302,0.3,0.5\n303,0.2,0.5\n304,0.4,0.6\n"
	for footer, warning := range map[string]string{"MAP": "left out, as a summary", "Grand Total": "left out, as a summary", "Mittelwert": "named unlike those above"} {
		res := must(retrieval.LoadScores(testenv.WriteFile(t, "scores.csv", scores+footer+",0.25,0.45\n"), "map"))
		if !strings.Contains(strings.Join(res.Warnings(), "\n"), warning) {
			t.Errorf("%s: got %q, want %q", footer, res.Warnings(), warning)
		}
	}
}

func TestIDsBesideRowNumbersAreNoSystem(t *testing.T) {
	res := must(retrieval.LoadScores(testenv.WriteFile(t, "scores.csv", ",query_num,a\n0,301,0.25\n1,302,0.5\n2,303,0.75\n"), "map"))
	wantEqual(t, "systems", res.Systems(), []string{"a"})
}

// The file spans several blocks, and each line inside a text could pass for a row.
func TestQuotedTextsWithLineBreaks(t *testing.T) {
	const documents = 30_000
	for separator, row := range map[string]string{
		",":  "7,d%[1]d,-%[1]d,\"He said \"\"no\"\",\n\n7,x%[1]d,5,and left\n\"",
		"\t": "7\td%[1]d\t-%[1]d\t\"He said \"\"no\"\",\nand left\"",
	} {
		text := strings.ReplaceAll("qid,docno,score,text\n", ",", separator) + lines(documents, row)
		ranked := must(runOf(text)).Documents("7")
		wantEqual(t, "ends", []string{ranked[0], ranked[len(ranked)-1]}, []string{"d1", "d30000"})
		wantEqual(t, "documents", len(ranked), documents)
		_, err := runOf(text + strings.ReplaceAll("7,e,high,x\n", ",", separator))
		wantError(t, err, fmt.Sprint(":", strings.Count(text, "\n")+1, ":"))
	}
	stray := "qid\tdocno\tscore\ttext\n7\ta\t2\t\"Well\n7\tb\t1\tno\"\n"
	wantEqual(t, "stray quotes", must(runOf(stray)).Documents("7"), []string{"a", "b"})
}
