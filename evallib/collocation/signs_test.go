package collocation_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib/collocation"
	"evalnb/internal/testenv"
)

func warningsOf(gold *collocation.Gold) []string {
	return must(collocation.Evaluate(gold, must(collocation.Rank(gold, "frequency")), "baseline")).Warnings()
}

func firstLines(n int, text string) string {
	return strings.Join(slices.Collect(strings.Lines(text))[:n], "")
}

func TestFormsOfCounts(t *testing.T) {
	want := []collocation.Candidate{
		{ID: "strong tea", True: true, F: 30, F1: 1200, F2: 400, N: 1e6},
		{ID: "the cup", F: 1000, F1: 60000, F2: 2500, N: 1e6},
	}
	for name, text := range map[string]string{
		"R":            `"","w1","w2","label","f","f1","f2","N"` + "\n" + `"1","strong","tea",TRUE,30,1200,400,1e+06` + "\n" + `"2","the","cup",FALSE,1000,60000,2500,1e+06`,
		"pandas":       ",w1,w2,label,f,f1,f2,N\n0,strong,tea,True,30.0,1200.0,400.0,1000000.0\n1,the,cup,False,1000.0,60000.0,2500.0,1000000.0\n",
		"German Excel": "w1;w2;label;f;f1;f2;N\nstrong;tea;1;30,00;1200,00;400,00;1,00E+06\nthe;cup;0;1000,00;60000,00;2500,00;1,00E+06\n",
		"UCS":          "# a data set\n##:: size = 2\nid\tl1\tl2\tf\tf1\tf2\tN\tb.TP\n1\tstrong\ttea\t30\t1200\t400\t1000000\t1\n2\tthe\tcup\t1000\t60000\t2500\t1000000\t0\n",
		"other names":  "n Freq_2 Freq_1 Frequency bigram TP\n1000000 400 1200 30 \"strong tea\" yes\n1000000 2500 60000 1000 \"the cup\" no\n",
		"cells":        "O22,o21,O_12,O11,pair,label\n998430,370,1170,30,strong tea,+\n938500,1500,59000,1000,the cup,-\n",
		"O11 for f":    "pair,label,O11,f1,f2,N\nstrong tea,1,30,1200,400,1000000\nthe cup,0,1000,60000,2500,1000000\n",
	} {
		if gold, err := goldOf(text); err != nil || !slices.Equal(gold.Candidates(), want) || warningsOf(gold) != nil {
			t.Errorf("%s: got %v and %v", name, gold, err)
		}
	}
	for row, cause := range map[string]string{
		`30;1,200;400;1000000`:     "a number of thousands",
		`30;1200;400;1,000,000`:    `column "N": "1,000,000" is not`,
		`30;1200;400;1.000.000`:    `column "N": "1.000.000" is not`,
		`30;1200;400;1 000 000`:    `column "N": "1 000 000" is not`,
		`1.000;2.000;4.000;900000`: "a number of thousands",
		`30;NA;400;1000000`:        `column "f1": "NA" is not`,
		`30;;400;1000000`:          "a number is missing",
		`-30;1200;400;1000000`:     "not a count",
		`3e-5;0.0012;0.0004;1`:     "not a count",
		`30;1200;400;1e300`:        "not a count",
		`400;1200;30;1000000`:      "above that of one of its words",
		`30;1200;400;1000`:         "too small",
	} {
		wantText(t, failure(goldOf("pair;label;f;f1;f2;N\nstrong tea;1;"+row+"\n")), cause)
	}
}

// allPairs lists every pair of a corpus in which each of n words comes before each of three.
func allPairs(n int) string {
	var text strings.Builder
	text.WriteString("w1,w2,label,f,f1,f2,N\n")
	for i := range 3 * n {
		fmt.Fprintf(&text, "a%d,b%d,%d,%d,6,%d,%d\n", i/3, i%3, i%2, 1+i%3, n*(1+i%3), 6*n)
	}
	return text.String()
}

func TestSignsOfMistakesInATable(t *testing.T) {
	const header = "w1,w2,label,f,f1,f2,N\n"
	for sign, text := range map[string]string{
		"3 more should follow; is the file cut off?":  firstLines(15, allPairs(10)),
		"12 more should follow; is the file cut off?": firstLines(85, allPairs(30)),
		"gold:4: the number of all pairs, N, is 100 ": header + "a,x,1,3,9,9,1000\nb,y,0,2,9,9,1000\nc,z,0,1,9,9,100",
		`"a" has the frequency 7 here, but 6`:         header + "a,x,1,3,6,5,1000\na,y,0,2,7,4,1000\n",
		`"A x" and "a x"`:                             header + "a,x,1,3,9,9,1000\nA,x,0,2,9,9,1000\n",
	} {
		wantText(t, warningsOf(must(goldOf(text))), sign)
	}
	for name, text := range map[string]string{
		"every pair":          allPairs(30),
		"chosen first words":  firstLines(16, allPairs(30)),
		"f2 first":            strings.Replace(allPairs(30), "f1,f2", "f2,f1", 1),
		"two samples, joined": header + "a,x,1,3,9,9,1000\nb,y,0,2,9,9,1000\na,y,0,1,5,5,100\nc,z,0,1,9,9,100\n",
	} {
		if warnings := warningsOf(must(goldOf(text))); warnings != nil {
			t.Errorf("%s: got %q", name, warnings)
		}
	}
}

func TestTheOtherFileShowsACut(t *testing.T) {
	const scores = "pair,score\na b,4\nc d,3\ne f,2\ng h,1\n"
	for sign, files := range map[string][2]string{
		"is the gold's file cut off?": {firstLines(4, labelled), scores},
		"is its file cut off?":        {labelled, firstLines(4, scores)},
	} {
		wantText(t, must(collocation.Evaluate(must(goldOf(files[0])), must(systemOf(files[1])), "AP")).Warnings(), sign)
	}
}

func TestKrennsTableWholeAndCut(t *testing.T) {
	text := string(must(os.ReadFile(testenv.Shared(t, "data", "statistics", "collocations", "krenn_ppv.tsv"))))
	if warnings := warningsOf(must(goldOf(text))); warnings != nil {
		t.Errorf("got %q", warnings)
	}
	wantText(t, warningsOf(must(goldOf(firstLines(2500, text)))), `"verb" is in alphabetical order and stops at`)
}

func TestListsThatAreUpsideDown(t *testing.T) {
	table, scores := "pair,label,p_value,neg_log_p\n", "pair,score\n"
	for i := range 10 {
		table, scores = table+fmt.Sprintf("c%d,%d,0.0%[1]d,-%[1]d\n", i, i%2), scores+fmt.Sprintf("c%d,0.0%[1]d\n", i)
	}
	gold := must(goldOf(table))
	warnings := func(lists []*collocation.System) []string { return must(collocation.Evaluate(gold, lists)).Warnings() }
	wantText(t, warnings(must(systemOf(scores))), "the scores rise down the file")
	wantText(t, warnings(must(collocation.RankByColumn(gold, "p_value"))), "upside down")
	if got := warnings(must(collocation.RankByColumn(gold, "neg_log_p"))); got != nil {
		t.Errorf("got %q", got)
	}
}
