package qa

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/faulttest"
	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tasktest"
	"evalnb/internal/testenv"
)

func TestSQuAD2EqualsItsScorer(t *testing.T) {
	t.Chdir(testenv.Shared(t, "data", "generation", "squad2"))
	var expected struct{ Systems map[string]map[string]float64 }
	if err := json.Unmarshal(Must(os.ReadFile("expected.json")), &expected); err != nil || len(expected.Systems) != 3 {
		t.Fatal(err)
	}
	gold, perQuestion := Must(LoadGold("dev-v2.0.json.gz")), Must(evallib.LoadTable("expected-per-question.tsv.gz"))
	for name, want := range expected.Systems {
		res := Must(Evaluate(gold, Must(LoadSystems(filepath.Join(".", "predictions-"+name+".json.gz")))))
		if !slices.Equal(res.Measures(), []string{"exact_match", "token_f1"}) {
			t.Errorf("the usual measures are %q", res.Measures())
		}
		system := res.Systems()[0]
		parts := map[string]*evallib.Results{"": res, "HasAns_": res.Where("answerable", "true"), "NoAns_": res.Where("answerable", "false")}
		for measure, theirs := range map[string]string{"exact_match": "exact", "token_f1": "f1"} {
			for prefix, part := range parts {
				if got := 100 * part.Value(system, measure); math.Abs(got-want[prefix+theirs]) > 1e-9 {
					t.Errorf("%s %s%s is %v, want %v", name, prefix, theirs, got, want[prefix+theirs])
				}
			}
			scores := res.Scores(system, measure)
			for row, value := range perQuestion.Column(name + "_" + theirs) {
				if id := perQuestion.Cell(row, "id").Text; math.Abs(scores.Item(id)-value) > 1e-12 {
					t.Fatalf("%s %s of %s is %v, want %v", name, measure, id, scores.Item(id), value)
				}
			}
		}
		if clusters := slices.Compact(res.Clustered("title").Scores(system, "token_f1").Clusters()); len(clusters) != 16 || res.Warnings() != nil {
			t.Errorf("%s: %d articles, and the warnings %q", name, len(clusters), res.Warnings())
		}
	}
}

// The words are those of the scorer's normalize_answer in Python.
func TestSQuADWords(t *testing.T) {
	for text, want := range map[string]string{
		"The U.S. Navy": "us navy", "a–b": "–b", "then an’ the_": "then ’", "A-list théâtre": "alist théâtre", "ΟΔΟΣ İ": "οδος i̇", "$5^2 a2": "52 a2",
	} {
		if got := strings.Join(squadWords(text), " "); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestFormatsOfAnswers(t *testing.T) {
	// The answers are right but for an article, half right, and rightly withheld.
	want := map[string]float64{"exact_match": 2.0 / 3, "token_f1": (1 + 2.0/3 + 1) / 3}
	for _, gold := range []string{
		"question,answer\na,the Nile|Blue Nile\nb,Walter Scott\nc,NIL\n",
		`{"question": "a", "answer": ["the Nile", "Blue Nile"]}` + "\n" + `{"question": "b", "answer": ["Walter Scott"]}` + "\n" + `{"question": "c", "answer": []}`,
		`[{"id": "a", "type": "bridge", "answers": {"text": ["the Nile"], "answer_start": [1]}}, {"id": "b", "type": "bridge", "answers": {"text": ["Walter Scott"], "answer_start": [1]}},
		  {"id": "c", "type": "bridge", "answers": {"text": [], "answer_start": []}}]`,
		`{"a": ["the Nile", "Blue Nile"], "b": ["Walter Scott"], "c": []}`,
	} {
		for _, system := range []string{
			"question,answer\na,Nile\nb,Scott\nc,NIL\n",
			`{"a": "Nile", "b": "Scott", "c": ""}`,
			`{"a": [{"text": "Nile"}, {"text": "Congo"}], "b": [{"text": "Scott"}], "c": []}`,
			`[{"id": "a", "prediction_text": "Nile"}, {"id": "b", "prediction_text": "Scott"}, {"id": "c", "prediction_text": ""}]`,
			`{"question": "a", "answer": ["x"], "prediction": "Nile"}` + "\n" + `{"question": "b", "answer": ["x"], "prediction": "Scott"}` + "\n" + `{"question": "c", "answer": [], "prediction": null}`,
		} {
			if res, err := files.Score(gold, system, "exact_match", "token_f1"); err != nil || res.Warnings() != nil {
				t.Errorf("%s and %s: %v %v", gold, system, res, err)
			} else {
				tasktest.Values(t, res, want)
			}
		}
	}
}

func TestAMissingAnswerIsNoAbstention(t *testing.T) {
	res := Must(files.Score("question,answer\na,Nile\nb,NIL\n", "question,answer\na,Nile\n", "exact_match"))
	if tasktest.Values(t, res, map[string]float64{"exact_match": 0.5}); !strings.Contains(fmt.Sprint(res.Notes()), "exact_match 1.0000") {
		t.Errorf("the scorer's own figure is not among %q", res.Notes())
	}
}

func TestAUsersMeasureHidesSQuADs(t *testing.T) {
	gold, system := Must(NewGold(Key{Question: "q", Answers: []string{"a"}})), Must(NewSystem("s", Answer{Question: "q", Text: "a"}))
	scorer := Scorer{Custom: map[string]func([]Key, []Answer) float64{"exact_match": func([]Key, []Answer) float64 { return 7 }}}
	tasktest.Values(t, Must(scorer.Evaluate(gold, []*System{system})), map[string]float64{"exact_match": 7, "mrr": 1})
	tasktest.Values(t, Must(scorer.Evaluate(gold, []*System{system}, "exact_match", "token_f1")), map[string]float64{"exact_match": 7, "token_f1": 1})
}

func TestFilesThatWereMisread(t *testing.T) {
	for name, paths := range map[string][2]string{"qa-articles": {"key.csv", "answers.csv"}, "qa-json-a": {"dev.json", "predictions.json"}} {
		t.Run(name, func(t *testing.T) {
			c := faulttest.Open(t, name)
			c.Holds(faulttest.Shown(Evaluate(Must(LoadGold(paths[0])), Must(LoadSystems(paths[1])), "accuracy")))
		})
	}
}

func TestWhatIsStatedIsObeyed(t *testing.T) {
	loader := Loader{Item: "1", Answer: "3", Layout: evallib.Layout{NoHeader: true, ListSeparator: "/"}}
	gold := Must(loader.ReadGold(strings.NewReader("q1,x,Scott/Walter Scott\nq2,y,Oslo\n")))
	system := Must(Loader{Answer: "out.best"}.ReadSystem("s", strings.NewReader(`[{"id": "q1", "answer": "x", "out": {"best": "Walter Scott"}}]`)))
	tasktest.Values(t, Must(Evaluate(gold, []*System{system})), map[string]float64{"accuracy": 0.5})
	files.Mistakes(t, [][3]string{{"id,question,answer\n1,Who?,Bo\n", "question,answer\nWho?,Bo\n", `qa.Loader{Item: "question"}.ReadGold(r)`}})
}

func TestASliceEqualsCutDownFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var keys, answers []string
	for i := range 14 {
		keys = append(keys, fmt.Sprintf("q%d,the w%d x,d1\n", i, random.IntN(2)))
		answers = append(answers, fmt.Sprintf("q%[1]d,w%d x,d1,%d\nq%[1]d,the w1 x,d%[4]d,0\n", i, random.IntN(2), 1+random.IntN(3), random.IntN(2)))
		if random.IntN(2) == 0 {
			answers[i] = strings.Replace(answers[i], ",w", ",the w", 1)
		}
	}
	for _, measures := range [][]string{{"mrr", "lenient_mrr", "exact_match", "token_f1"}, {"cws", "accuracy"}} {
		cutDown := func(items []int) *evallib.Results {
			return Must(files.Score("question,answer,documents\n"+strings.Join(task.Pick(keys, items), ""),
				"question,answer,document,confidence\n"+strings.Join(task.Pick(answers, items), ""), measures...))
		}
		tasktest.SlicesEqualCutDown(t, cutDown(task.Positions(len(keys))), cutDown)
	}
}
