package classification

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tasktest"
	"evalnb/internal/testenv"
)

const askScikitLearnOfSets = `
import json, sys, warnings
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer
warnings.simplefilter("ignore")
def measures(gold, system):
    row = {"accuracy": metrics.accuracy_score(gold, system), "hamming_loss": metrics.hamming_loss(gold, system),
           "samples_jaccard": metrics.jaccard_score(gold, system, average="samples")}
    for average in "micro", "macro", "weighted", "samples":
        for name, beta in ("f1", 1), ("fbeta", 2):
            p, r, f, _ = metrics.precision_recall_fscore_support(gold, system, beta=beta, average=average)
            row.update({average + "_precision": p, average + "_recall": r, average + "_" + name: f})
    return row
answers = []
for gold, system in json.load(open(sys.argv[1])):
    used, every = MultiLabelBinarizer().fit(gold + system), MultiLabelBinarizer(classes=list("abcde")).fit([])
    answers.append([measures(b.transform(gold), b.transform(system)) for b in (used, every)])
print(json.dumps(answers))
`

// randomSets never use the label e.
func randomSets(random *rand.Rand, items int) [][]string {
	sets := [][]string{{"a", "b"}}
	for len(sets) < items {
		sets = append(sets, slices.DeleteFunc([]string{"d", "c", "b", "a"}, func(string) bool { return random.IntN(3) > 0 }))
	}
	return sets
}

// formsOfSets writes sets as joined text, as JSON lists and as columns of 0 and 1.
func formsOfSets(sets [][]string) (joined, lists, columns string) {
	joined, columns = "id,label\n", "id,a,b,c,d,e\n"
	for i, set := range sets {
		joined += fmt.Sprintf("%d,%s\n", i, strings.Join(set, "|"))
		lists += fmt.Sprintf("{\"id\":%d,\"labels\":%s}\n", i, Must(json.Marshal(set)))
		columns += fmt.Sprint(i)
		for _, label := range labelsOf("abcde") {
			columns += fmt.Sprint(",", one(slices.Contains(set, label)))
		}
		columns += "\n"
	}
	return joined, lists, columns
}

func (l Loader) read(gold, system string) (*Gold, []*System) {
	return Must(l.ReadGold(strings.NewReader(gold))), []*System{Must(l.ReadSystem("s", strings.NewReader(system)))}
}

func TestSeveralLabelsAgainstScikitLearn(t *testing.T) {
	python, random := testenv.Python(t, "sklearn"), rand.New(rand.NewPCG(5, 6))
	var cases [][2][][]string
	for items := 3; items < 15; items++ {
		cases = append(cases, [2][][]string{randomSets(random, items), randomSets(random, items)})
	}
	input := testenv.WriteFile(t, "cases.json", string(Must(json.Marshal(cases))))
	var answers [][2]map[string]float64
	if err := json.Unmarshal(Must(exec.CommandContext(t.Context(), python, "-c", askScikitLearnOfSets, input).Output()), &answers); err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		check := func(form string, wanted map[string]float64, gold *Gold, systems []*System) {
			for measure, want := range wanted {
				Near(t, form+" "+measure, Must(Scorer{Beta: 2}.Evaluate(gold, systems, measure)).Value("s", measure), want, 1e-12)
			}
		}
		goldJoined, goldLists, goldColumns := formsOfSets(c[0])
		joined, lists, columns := formsOfSets(c[1])
		check("values", answers[i][0], Must(NewMultiLabelGold(c[0])), []*System{Must(NewMultiLabelSystem("s", c[1]))})
		gold, systems := Loader{Layout: evallib.Layout{ListSeparator: "|"}}.read(goldJoined, joined)
		check("joined", answers[i][0], gold, systems)
		check("joined like the gold", answers[i][0], gold, []*System{Must(ReadSystem("s", strings.NewReader(joined)))})
		gold, systems = Loader{}.read(goldLists, lists)
		check("lists", answers[i][0], gold, systems)
		gold, systems = Loader{}.read(goldColumns, columns)
		check("columns", answers[i][1], gold, systems)
	}
}

func TestMeasuresOfOneLabelRefuseSeveral(t *testing.T) {
	gold, systems := Loader{}.read("[[1,0,1],[0,0,1]]", `[{"labels":[1,0,0]},{"labels":[0,0,1]}]`)
	// Two of the gold's three labels are found, and nothing else.
	Near(t, "micro_f1", Must(Evaluate(gold, systems)).Value("s", "micro_f1"), 0.8, 1e-12)
	_, err := Evaluate(gold, systems, "mcc")
	Refused(t, err, "one label for each item")
	_, err = ConfusionMatrix(gold, systems[0])
	Refused(t, err, "Breakdown")
}

func TestASliceEqualsCutDownData(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	truth, answers := randomLabels(random, 30, "aabcd"), randomLabels(random, 30, "abce_")
	evaluate := func(items []int) *evallib.Results {
		var gold, system string
		for _, i := range items {
			gold, system = gold+fmt.Sprintf("%d,%s\n", i, truth[i]), system+fmt.Sprintf("%d,%s\n", i, answers[i])
		}
		g, s := Loader{Layout: evallib.Layout{NoHeader: true}}.read(gold, system)
		return Must(Evaluate(g, s, "accuracy", "macro_f1", "weighted_f1", "mcc", "kappa", "balanced_accuracy"))
	}
	for _, limit := range []string{"1000", "1"} {
		t.Setenv("EVALNB_MAX_LABEL_COUNTS", limit)
		tasktest.SlicesEqualCutDown(t, evaluate(task.Positions(len(truth))), evaluate)
	}
}

func TestSpareColumnsAreAttributesAndAreNamed(t *testing.T) {
	const text = "id,text,genre,label\n1,so good,news,a\n2,so very bad,news,b\n3,no,chat,-\n4,fine,chat,a\n"
	gold := Must(Loader{Layout: evallib.Layout{Missing: []string{"-"}}}.ReadGold(strings.NewReader(text)))
	res := Must(Evaluate(gold, []*System{Must(ReadSystem("s", strings.NewReader("a\na\nb\na\n")))}))
	for _, c := range []struct {
		attribute, value string
		accuracy         float64
	}{{"genre", "news", 0.5}, {"genre", "chat", 1}, {"label", "b", 0}, {"length", "2", 1}} {
		Near(t, c.value, res.Where(c.attribute, c.value).Value("s", "accuracy"), c.accuracy, 0)
	}
	for shown, want := range map[string]string{
		res.String():              `Label from "label"; not "text", "genre"`,
		res.Provenance().String(): `Missing: []string{"-"}`,
		string(Must(gold.MIMEBundle())["text/plain"]): "Label (label)",
	} {
		if !strings.Contains(shown, want) {
			t.Errorf("no %s in\n%s", want, shown)
		}
	}
}

func TestAUsersMeasureHidesANewOne(t *testing.T) {
	gold, systems := pairOf("ab", "ab")
	scorer := Scorer{Custom: map[string]func(gold, system string) float64{"mcc": func(_, _ string) float64 { return 7 }}}
	Near(t, "mcc", Must(scorer.Evaluate(gold, systems, "mcc")).Value("s", "mcc"), 7, 0)
}

func TestDoubtsOfOtherFilesOfEachKind(t *testing.T) {
	const gold = "id,label\n1,a\n2,b\n3,a\n4,b\n5,a\n"
	for _, c := range [][3]string{
		{gold, "id,label,llm\n1,a,0\n2,b,1\n3,a,1\n4,b,1\n5,a,0\n", `Loader{Label: "llm"}`},
		{gold, "id,label,pred_label\n1,a,0\n2,b,1\n3,a,1\n4,b,1\n5,a,0\n", `Loader{Label: "pred_label"}`},
		{gold, "id,label\n1,0\n2,1\n3,1\n4,1\n5,0\n", `Rename: map[string]string{"0":"a", "1":"b"}`},
		{gold, "id,label\n1,A\n2,b\n3,A\n4,b\n5,b\n", `Rename: map[string]string{"A":"a"}`},
		{gold, "id,label\n1,a;b\n2,b\n3,a\n4,b\n5,b\n", `ListSeparator: ";"}}.ReadSystem`},
		{"id,label\n1,0\n2,1\n3,-1\n", "1,0\n2,1\n3,1\n", `Missing: []string{"-1"}`},
		{"id,label\n1,0\n2,1\n3,1\n", "1,-2.5\n2,0.25\n3,3.5\n", "probabilities or scores"},
		{"id,spam,rude\n1,0,1\n2,1,1\n3,1,0\n", gold, `Labels: []string{"spam", "rude"}`},
		{",label\n17,a\n40,b\n", ",label\n0,a\n1,b\n", `Loader{Item: "none"}`},
	} {
		if got := files.Complaints(c[0], c[1]); !strings.Contains(got, c[2]) {
			t.Errorf("%q: got %q; want %s", c[1], got, c[2])
		}
	}
	for _, labels := range []string{"positive\nvery positive\n", "+\n-\n", "FOOD#PRICE\nFOOD#TASTE\n", "B+\nB\n"} {
		list := "label\n" + strings.Repeat(labels, 3)
		if got := files.Complaints(list, "prediction"+list[len("label"):]); got != "" {
			t.Errorf("%q: a needless warning: %s", labels, got)
		}
	}
}
