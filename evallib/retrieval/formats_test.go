package retrieval_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"evalnb/evallib/internal/texttest"
	"evalnb/evallib/retrieval"
	"evalnb/internal/testenv"
)

func number(text string) float64 { return must(strconv.ParseFloat(text, 64)) }

type values = map[string]map[string]float64

func gradesIn(gold *retrieval.Gold) values {
	all := values{}
	for _, topic := range gold.Topics() {
		all[topic] = gold.Grades(topic)
	}
	return all
}

func scoresIn(run *retrieval.System) values {
	all := values{}
	for _, topic := range run.Topics() {
		all[topic] = run.Scores(topic)
	}
	return all
}

func goldOf(text string) (*retrieval.Gold, error) { return retrieval.ReadGold(strings.NewReader(text)) }

func runOf(text string) (*retrieval.System, error) {
	return retrieval.ReadSystem("run", strings.NewReader(text))
}

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func formsOf(t *testing.T, table [][]string, texts ...string) map[string]string {
	forms := texttest.SavedForms(t, texts[0])
	maps.Copy(forms, texttest.TableForms(t, table))
	for _, text := range texts {
		forms[text] = testenv.WriteFile(t, "file.txt", text)
	}
	return forms
}

func TestFormsOfJudgments(t *testing.T) {
	want := values{"1": {"café": 2, "b": 0}, "2": {"c": 1}}
	forms := formsOf(t, [][]string{{"topic", "document", "grade"}, {"1", "café", "2"}, {"1", "b", "0"}, {"2", "c", "1"}},
		"1 0 café 2\n1 0 b 0\n2 0 c 1\n",
		"# by hand\n\n# twice\n  1  Q0\tcafé 2.0 \n\n2 0 c 1e0\n1 0 b 0\n",
		"query-id\tcorpus-id\tscore\n1\tcafé\t2\n1\tb\t0\n2\tc\t1\n",
		"1 café 2\n1 b 0\n2 c 1\n",
		"Judgments for the pilot\n1 0 café 2\n1 0 b 0\n2 0 c 1\n",
		"QID ITER DOCNO REL\n1 0 café 2\n1 0 b 0\n2 0 c 1\n",
		"1;0;café;2,0\n1;0;b;0,0\n;;;\n2;0;c;1,0\n",
		`"1","0","café","2"`+"\n1,0,b,0\n2,0,c,1\n",
		",label,docno,qid\n0,2,café,1\n1,0,b,1\n2,1,c,2\n",
		`{"query_id": "1", "doc_id": "café", "relevance": 2, "iteration": "0"}
		{"query_id": 1, "doc_id": "b", "relevance": 0, "iteration": "0"}
		{"relevance": 1.0, "query_id": "2", "doc_id": "c"}`,
		`{"1": {"cafe\u0301": 2, "b": 0}, "2": ["c"]}`)
	for name, path := range forms {
		if gold, err := retrieval.LoadGold(path); err != nil {
			t.Errorf("%s: %v", name, err)
		} else {
			wantEqual(t, name, gradesIn(gold), want)
		}
	}
	for name, path := range texttest.BrokenForms(t, "1 0 a 1\n") {
		if _, err := retrieval.LoadGold(path); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestFormsOfRuns(t *testing.T) {
	forms := formsOf(t, [][]string{{"topic", "document", "score"}, {"1", "café", "2.5"}, {"1", "b", "0.001"}, {"2", "c", "-1"}},
		"1 Q0 café 1 2.5 x\n1 Q0 b 2 0.001 x\n2 Q0 c 1 -1 x\n",
		"1 Q0 b 2 1e-3 x\n2 Q0 c 1 -1 x\n# late\n1 Q0 café 1 2.5 x\n",
		"1 Q0 café 1 2,5 x\n1 Q0 b 2 0,001 x\n2 Q0 c 1 -1 x\n",
		"1\tQ0\tcafé\t1\t2.5\tmy run\n1\tQ0\tb\t2\t0.001\tmy run\n2\tQ0\tc\t1\t-1\tmy run\n",
		"1 Q0 café 1 2.5\n1 Q0 b 2 0.001\n2 Q0 c 1 -1\n",
		"1\tb\t2\n1\tcafé\t1\n1\tz\t3\n2\tc\t1\n",
		"1 café 2.5\n1 b 0.001\n2 c -1\n",
		"qid,docid,docno,rank,score,query\n1,7,café,0,2.5,\"tea, milk\"\n1,9,b,1,0.001,\"tea, milk\"\n2,3,c,0,-1,x\n",
		"{\n\"1\": {\"b\": 1e-3, \"café\": 2.5},\n\"2\": {\"c\": -1}}",
		`[{"qid": 1, "docno": "b", "score": 1e-3}, {"qid": 1, "docno": "café", "score": 2.5}, {"qid": 2, "docno": "c", "score": -1}]`,
		`[{"qid": 1, "docno": "b", "rank": 2}, {"qid": 1, "docno": "café", "rank": 1}, {"qid": 2, "docno": "c", "rank": 1}]`,
		"// exported today\n"+`{"1": ["café", "b"], "2": ["c"]}`,
		`{"1": ["café", "b"], "2": ["c"]}`)
	for name, path := range forms {
		if runs, err := retrieval.LoadSystems(path); err != nil {
			t.Errorf("%s: %v", name, err)
		} else {
			wantEqual(t, name, slices.Concat(runs[0].Documents("1")[:2], runs[0].Documents("2"), runs[0].Topics()), []string{"café", "b", "c", "1", "2"})
		}
	}
	for name, path := range texttest.BrokenForms(t, "1 Q0 a 1 1 x\n") {
		if _, err := retrieval.LoadSystems(path); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestFormsOfScores(t *testing.T) {
	forms := formsOf(t, [][]string{{"topic", "café", "b"}, {"1", "0.5", "0.25"}, {"2", "0.1", "0"}, {"3", "0.3", "0.5"}},
		"café,b\n0.5,0.25\n0.1,0\n0.3,0.5\n",
		"café,Topic,b\n0.5,1,0.25\n0.1,2,0\n0.3,3,0.5\n",
		"Thema;café;b\n1;0,5;0,25\n2;0,1;0\n3;0,3;0,5\n",
		",café,b\n1,0.5,0.25\n2,0.1,0\n3,0.3,0.5\nmean,0.3,0.25\n")
	for name, path := range forms {
		if res, err := retrieval.LoadScores(path, "map"); err != nil {
			t.Errorf("%s: %v", name, err)
		} else {
			wantEqual(t, name, slices.Concat(res.Systems(), res.Items()), []string{"café", "b", "1", "2", "3"})
			wantEqual(t, name, res.Scores("café", "map").Values(), []float64{0.5, 0.1, 0.3})
		}
	}
	load := func(text string) error {
		_, err := retrieval.LoadScores(testenv.WriteFile(t, "m.csv", text), "map")
		return err
	}
	wantError(t, load("0.1,0.2\n0.3,0.4\n"), "must name the systems")
	wantError(t, load("system,301,302\na,0.1,0.2\n"), "a row for each system")
	wantError(t, load("a,b\n0.1,0.2\n0.1,O.3\n"), "m.csv:3")
	wantError(t, load("topic,a\n1,0.2\n1,0.3\n"), "twice")
	res := must(retrieval.LoadScores(testenv.WriteFile(t, "m.csv", "a,b\n0.1,0.2\n0.3,NA\n"), "map"))
	near(t, "the mean without NA", res.Value("b", "map"), 0.2, 0)
	wantWarning(t, res.Warnings(), "no score for topic 2")
}

func lines(n int, format string) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

func TestRefusals(t *testing.T) {
	for text, cause := range map[string]string{
		"1 Q0 a 1 2.5 x\n":                                "swapped",
		lines(12, "1\td%[1]d\t%[1]d"):                     "swapped",
		"1 0 a 1\n1 0 b\n1 0 c 1\n":                       "gold:2: the line has 3 fields",
		"1 0 a\n1 0 b 1\n1 0 c 1\n":                       "gold:1: the line has 3 fields",
		"q1 a\nq1 0 b 1\nq2 0 c 1\n":                      "gold:1: the line has 2 fields",
		"1 0 a yes\n1 0 b 1\n":                            `gold:1: the grade: "yes"`,
		"1 0 a 1\n1 0 b NA\n":                             "gold:2: the grade",
		"# nothing\n":                                     "only comments",
		"topic,document,grade\n":                          "no rows",
		"{\"1\": {\"a\": 1,\n\"a\": 0}}":                  "gold:2: document a appears twice",
		`{"1": {"a": 1}, "1": {"b": 1}}`:                  "topic 1 appears twice",
		`{"1": {"a": 1`:                                   "cut off",
		`{"1": {"a": null}}`:                              "a number is missing",
		`{"query_id": "1", "doc_id": "a"}`:                `Loader{Grade: "none"}`,
		`{"1": [{"a": 1}]}`:                               "no column",
		`[{"qid": 1, "docno": "a", "rel": 1}`:             "cut off",
		`{"qid": 1, "docno": "a", "rel": 1} {"qid": 1`:    "cut off",
		`{"qid": 1, "docno": "a", "rel": null}`:           "a number is missing",
		`{"qid": 1, "docno": "a", "rank": 1, "score": 2}`: "swapped",
		"qid,docno,rank,score\n1,a,1,2\n1,b,2,1":          "swapped",
	} {
		_, err := goldOf(text)
		wantError(t, err, cause)
	}
	long := lines(60_000, "1 Q0 d%[1]d %[1]d -%[1]d x")
	for text, cause := range map[string]string{
		"qid,rank,score\n1,1,0.5\n":               `no column is headed "document"`,
		"1 a 30\n1 b 45\n1 c 7\n":                 "don't start at 1",
		"1 0 a 1\n":                               "swapped",
		"1\ta\t1\n1\tb\t1\n":                      "LoadGold",
		"1 a 30\n1 b 20\n1 c 1\n":                 "ranks or scores",
		`{"1": {"a": NaN}}`:                       "not a finite number",
		"1 Q0 a 1 NaN x\n":                        `run:1: the score: "NaN" is not a finite number`,
		"1 Q0 a 1 2 x\n1 Q0 b 2 -inf x\n":         "run:2: the score",
		"1 Q0 a 1 2 x\n1 Q0 b 2 1":                "cut off",
		"1 Q0 a 1 2 x\n1 Q0 b c 2 1 x\n" + long:   "run:2: the line has 7 fields",
		long + "\n# x\n1 Q0 d40000 1 1 x\n":       "run:60003: document d40000 appears twice for topic 1 (first on line 40000)",
		long + "oops\n" + long + "again\n" + long: "run:60001: the line has 1 field",
	} {
		_, err := runOf(text)
		wantError(t, err, cause)
	}
	_, err := retrieval.LoadSystems(filepath.Join(t.TempDir(), "*.gz"))
	wantError(t, err, "no file matches")
}

func TestPlausibleMistakesAreWarnedOf(t *testing.T) {
	gold := must(goldOf("q1 0 DOC1 1\nq1 0 DOC2 0\nq2 0 7 1\n"))
	for text, cause := range map[string]string{
		"q1 Q0 DOC1 1 0.1 x\nq1 Q0 DOC2 2 0.9 x\nq2 Q0 7 1 1 x\n":       "run against the rank column",
		lines(3, "q1 Q0 DOC%[1]d %[1]d -%[1]d x") + "q1 Q0 z 4 9 x\n":   "disagree in places",
		lines(9, "q1 DOC%[1]d 0.%[1]d"):                                 "scores rise down the file",
		lines(9, "q1 Q0 DOC%[1]d -0.%[1]d %[1]d x"):                     "scores rise down the file",
		"qid,docno,score\n#N/A,DOC2,3\nq1,DOC1,2\nq1,x,1\n":             "run:2: this line begins with #",
		"qid,docno,score\nq1,DOC1,2\nq1,x,1\n#q2,7,3\n":                 "run:4: this line begins with #",
		"q1 Q0 DOC1 1 0 x\nq1 Q0 DOC2 2 0 x\n":                          "all equal",
		"q1 Q0 DOC1 1 1 x\n":                                            "lacks 1 of the gold's 2 topics (q2)",
		"q1 Q0 DOC1 1 1 x\nQ2 Q0 7 1 1 x\n":                             "case",
		"q1 Q0 doc1 1 1 x\nq2 Q0 7 1 1 x\n":                             "case",
		"q1 Q0 DOC1 1 1 x\nq2 Q0 007 1 1 x\n":                           "zero padding",
		"q1 Q0 DOC1 1 1 x\nq2 Q0 msmarco_7 1 1 x\n":                     "a prefix",
		"q1 Q0 other 1 1 x\nq2 Q0 another 1 1 x\n":                      "same collection",
		"query-id\tcorpus-id\tscore\nq1\tDOC1\t1\nq1\tx\t1\nq2\t7\t1\n": "all equal",
	} {
		wantWarning(t, must(retrieval.Evaluate(gold, []*retrieval.System{must(runOf(text))})).Warnings(), cause)
	}
}

// TestLargeRunsReadAsWritten drives the fast path, on several blocks, against strconv and a plain sort.
func TestLargeRunsReadAsWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for _, stay := range []float64{0, 0.999} {
		var text strings.Builder
		want, topic := values{}, "1"
		for row := range 60_000 {
			if random.Float64() >= stay {
				topic = pick("1", "12", "1234567", "a-topic-with-a-long-name", "a-topic-with-a-long-name2", "é")
			}
			document := fmt.Sprint(pick("", "d", "clueweb09-en0000-", "é#", strings.Repeat("x", random.IntN(300))), row)
			x := random.NormFloat64() * number(pick("1", "1e-4", "1e3", "1e12"))
			score := pick(fmt.Sprint(x), fmt.Sprintf("%.*f", random.IntN(22), x), fmt.Sprintf("%.17f", x), "1", "1.", ".5", "+2", "9007199254740993", "0.000000000000000001")
			gap := pick(" ", " ", " ", " ", "\t", "  ")
			fmt.Fprint(&text, topic, gap, "Q0", " ", document, gap, pick("1", "1000", "2.0"), gap, score, " ", pick("x", "x", "x", "a-rather-long-name-of-a-run"), pick("\n", "\n", "\n", " \n", "\n\n"))
			if want[topic] == nil {
				want[topic] = map[string]float64{}
			}
			want[topic][document] = number(score)
		}
		run := must(runOf(text.String()))
		if !reflect.DeepEqual(scoresIn(run), want) {
			t.Fatal("the scores differ from those written")
		}
		for topic, scores := range want {
			if !slices.Equal(run.Documents(topic), inTrecOrder(scores)) {
				t.Errorf("topic %s is out of order", topic)
			}
		}
	}
}

func TestSavedFilesLoadAgain(t *testing.T) {
	gold, runs := simulate(t, retrieval.Simulator{Topics: 3, Documents: 200, TopGrade: 2}, map[string]float64{"my run": 0.3})
	qrels, run := filepath.Join(t.TempDir(), "qrels"), filepath.Join(t.TempDir(), "run")
	if gold.Save(qrels) != nil || runs[0].Save(run) != nil {
		t.Fatal("could not save")
	}
	wantEqual(t, "gold", gradesIn(must(retrieval.LoadGold(qrels))), gradesIn(gold))
	wantEqual(t, "run", scoresIn(must(retrieval.LoadSystems(run))[0]), scoresIn(runs[0]))
	wantError(t, must(retrieval.NewSystem("a", map[string][]string{"1": {"two words"}})).Save(run), "can't hold")
}

func FuzzReaders(f *testing.F) {
	for _, seed := range []string{
		"1 0 a 1\n", lines(30, "1 Q0 d%[1]d %[1]d -0.%[1]d x"), lines(40, "1\td%[1]d\t%[1]d"), "title\nqid;docno;score\n1;\"a\";0,5\n",
		`{"1": {"a": 1}, "2": ["b"]}`, `[{"qid": 1, "docno": "a", "score": 2}]`, "topic,a,b\n1,0.5,NA\n2,0.1,0.2\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		gold, goldErr := goldOf(text)
		run, runErr := runOf(text)
		if runErr == nil && goldErr != nil {
			gold = must(retrieval.NewGold(scoresIn(run)))
		}
		if runErr == nil {
			if res, err := retrieval.Evaluate(gold, []*retrieval.System{run}, "all_trec", "inex_gen"); err == nil {
				if ap := res.Value("run", "map"); !(ap >= 0 && ap <= 1) {
					t.Errorf("map = %v", ap)
				}
			}
		}
		if res, err := retrieval.LoadScores(testenv.WriteFile(t, "scores", text), "map"); err == nil && len(res.Items()) == 0 {
			t.Error("results without topics")
		}
	})
}
