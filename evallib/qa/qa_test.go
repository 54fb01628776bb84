package qa

import (
	"fmt"
	"strings"
	"testing"

	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/tasktest"
)

var (
	goldRows = [][]string{{"Question", "Type", "Answer", "Documents", "Vital", "Target"},
		{"q1", "factoid", "Scott|Walter Scott", "d1|d2", "", ""}, {"q2", "", "Évora", "d3", "", ""}, {"q3", "", "NIL", "", "", ""}, {"q4", "", "1812", "d4", "", ""},
		{"l", "list", "Spain", "d1", "", "2"}, {"l", "", "France", "d1", "", ""}, {"l", "", "Italy", "d1", "", ""},
		{"d", "definition", "geneticist", "", "yes", ""}, {"d", "", "Nobel", "", "yes", ""}, {"d", "", "British", "", "no", ""}}
	systemRows = [][]string{{"question", "answer", "document", "confidence", "nuggets"},
		{"q1", "walter  scott", "d2", "0.5", ""},
		{"q2", "Porto", "d3", "0.9", ""}, {"q2", "Évora", "d9", "0.8", ""}, {"q2", "évora", "d3", "0.7", ""},
		{"q3", "NIL", "", "0.6", ""},
		{"l", "Spain", "d1", "", ""}, {"l", "spain", "d1", "", ""}, {"l", "France", "d1", "", ""}, {"l", "Italy", "d9", "", ""},
		{"d", strings.Repeat("café ", 75), "d5", "", "geneticist|British"}, {"d", strings.Repeat("x", 100), "d5", "", "geneticist"}}
)

func TestWorkedCase(t *testing.T) {
	gold, systems := Must(ReadGold(strings.NewReader(tasktest.CSV(goldRows)))), []*System{Must(ReadSystem("s", strings.NewReader(tasktest.CSV(systemRows))))}
	want := map[string]float64{
		"mrr": (1 + 1.0/3 + 1 + 0) / 4, "lenient_mrr": (1 + 1.0/2 + 1 + 0) / 4, "accuracy": 0.5, "lenient_accuracy": 0.5,
		"cws":           (0 + 1.0/2 + 2.0/3 + 2.0/4) / 4, // q2 wrong, q3 and q1 right, q4 unanswered
		"list_accuracy": 0.5, "instance_precision": 0.5, "instance_recall": 2.0 / 3, "instance_f1": 4.0 / 7,
		"nugget_precision": 200.0 / 400, "nugget_recall": 0.5, "nugget_f": 0.5, "trec2003": 0.5/2 + 4.0/7/4 + 0.5/4,
	}
	var measures []string
	for name := range want {
		measures = append(measures, name)
	}
	res := Must(Evaluate(gold, systems, measures...))
	if tasktest.Values(t, res, want); len(res.Warnings()) != 1 || res.Breakdown("s").Value("list", "repeated") != 1 {
		t.Errorf("got %v\n%v", res, res.Breakdown("s"))
	}
	t.Log(Must(Evaluate(gold, systems)), res.Explain("s", "l"), res.Explain("s", "d"))
	tasktest.Values(t, Must(Scorer{Depth: 2}.Evaluate(gold, systems)), map[string]float64{"mrr": 0.5})
	tasktest.Values(t, Must(Scorer{Match: func(key, answer string) bool { return key == answer }}.Evaluate(gold, systems)), map[string]float64{"mrr": 0.25})
	answered := map[string]func([]Key, []Answer) float64{"answers": func(_ []Key, a []Answer) float64 { return float64(len(a)) }}
	tasktest.Values(t, Must(Scorer{Custom: answered}.Evaluate(gold, systems)), map[string]float64{"answers": 11.0 / 6})
}

// Precision is 1 within the allowance and recall 1/2, so F is (1+β²)/2 / (β² + 1/2).
func TestBeta(t *testing.T) {
	gold := Must(ReadGold(strings.NewReader(tasktest.CSV(goldRows))))
	systems := []*System{Must(NewSystem("s", Answer{Question: "d", Text: "He won a prize", Nuggets: []string{"nobel"}}))}
	tasktest.Values(t, Must(Evaluate(gold, systems)), map[string]float64{"nugget_f": 13 / 25.5})
	tasktest.Values(t, Must(Scorer{Beta: 3}.Evaluate(gold, systems)), map[string]float64{"nugget_f": 5 / 9.5})
}

// guesses has so many rows for each of five questions.
func guesses(rows int) string {
	return "question,answer\n" + tasktest.Lines(5*rows, func(i int) string { return fmt.Sprintf("q%d,a%d", i/rows, i) })
}

func TestOrdinaryKeysGetNoWarning(t *testing.T) {
	files.Mistakes(t, [][3]string{{guesses(1), guesses(3), ""}, {guesses(3), guesses(5), ""}})
	files.SwappedFileNames(t, guesses(1), guesses(2))
}

func TestRWritesNAForAnEmptyField(t *testing.T) {
	asR := func(rows [][]string) string {
		return strings.NewReplacer(",,,,", ",NA,NA,NA,", ",,,\n", ",NA,NA,NA\n", ",,\n", ",NA,NA\n", ",,", ",NA,", ",\n", ",NA\n").Replace(tasktest.CSV(rows))
	}
	want := Must(files.Score(tasktest.CSV(goldRows), tasktest.CSV(systemRows)))
	if got := Must(files.Score(asR(goldRows), asR(systemRows))); got.String() != want.String() {
		t.Errorf("got\n%v\nwant\n%v", got, want)
	}
}

func TestALooseMatchTakesAnInstanceNotYetFound(t *testing.T) {
	gold := Must(NewGold(Key{Question: "q", Type: List, Answers: []string{"Guinea"}}, Key{Question: "q", Answers: []string{"Guinea-Bissau"}}))
	system := Must(NewSystem("s", Answer{Question: "q"}, Answer{Question: "q", Text: "Guinea"}, Answer{Question: "q", Text: "Guinea-Bissau"}))
	loose := Scorer{Match: func(key, answer string) bool { return strings.Contains(key, answer) || strings.Contains(answer, key) }}
	tasktest.Values(t, Must(loose.Evaluate(gold, []*System{system}, "IR", "list_accuracy")), map[string]float64{"IR": 1, "list_accuracy": 0.5})
}

func TestMistakes(t *testing.T) {
	const key, answer = "question,answer,documents\n1,a,d\n2,b,d\n", "question,answer\n1,a\n"
	const definition = "question,type,answer,vital\n1,definition,a,yes\n"
	for _, c := range [][4]string{
		{key, answer, "mrr", "without a document"},
		{key, answer, "nugget_f", "needs definition questions"},
		{key, "question,answer\n01,a\n02,b\n", "mrr", "in common"},
		{key, "question,answer,document\n1,a,d\nQ2,b,d\n", "mrr", "only by a prefix"},
		{key, "question,answer,document\n1,a,D\n", "mrr", "only by case"},
		{"question,answer,documents\n1,a,d7\n", "question,answer,document\n1,a,d007\n", "mrr", "only by zero padding"},
		{"question,answer\nq,a\nQ,b\n", "question,answer\nq,a\n", "mrr", "only by case"},
		{answer, "question,answer\n1,a|b\n", "mrr", "not swapped"},
		{answer, key, "mrr", "not swapped"},
		{answer, "question,answer\n1,**A**.\n", "mrr", `"**A**." for "a"`},
		{guesses(3), guesses(1), "mrr", "not swapped"},
		{key, "question,answer,document\n1,a,d\n", "mrr", "lacks 1 question"},
		{answer, "question,answer\n1,a\n2,b\n", "mrr", "1 question that the gold lacks"},
		{key, "question,answer,document\n1,a,d.\n", "mrr", "punctuation"},
		{"question,answer,Confidence\n1,a,0.5\n", answer, "mrr", "not swapped"},
		{key, "question,answer,documnet\n1,a,d\n", "mrr", "documnet"},
		{key, "question,answer,confidence\n1,x,0.1\n1,a,0.9\n", "mrr", "more confident"},
		{key, "question,answer,confidence\n1,a,NaN\n", "mrr", "NaN"},
		{key, "question,answer,document\n1,a,d\n2,x,d\n", "cws", "same confidence"},
		{key, "question,answer,rank\n1,a,3\n1,x,1\n", "mrr", "no gap"},
		{key, "question,answer,rank\n1,a,2\n1,x,1\n", "lenient_mrr", "0.2500"},
		{definition, answer, "nugget_f", "no nuggets marked"},
		{definition, "question,answer,nuggets\n1,text,z\n", "nugget_f", "no nugget \"z\""},
		{"question,type,answer\n1,definition,a\n", answer, "mrr", "no vital nugget"},
		{"question,type,answer\n1,list,a\n1,list,A\n", answer, "mrr", "count twice"},
		{"question,type,answer\n1,list,a\n1,factoid,b\n", answer, "mrr", "another type"},
		{"question,type,answer,target\n1,list,a|b,2\n", answer, "mrr", "each instance a row"},
	} {
		res, err := files.Score(c[0], c[1], c[2])
		got := fmt.Sprint(err)
		if err == nil {
			got = res.String()
		}
		if !strings.Contains(got, c[3]) {
			t.Errorf("%q: got %s", c, got)
		}
	}
}

var files = tasktest.Task[Gold, System]{
	LoadGold: LoadGold, ReadGold: ReadGold, LoadSystems: LoadSystems, ReadSystem: ReadSystem, Evaluate: Evaluate,
	GoldRows: goldRows, SystemRows: systemRows,
}

func TestOrdinaryFiles(t *testing.T) { files.OrdinaryFiles(t) }

func FuzzRead(f *testing.F) { files.Fuzz(f) }

func TestHostileLabels(t *testing.T) {
	const label = tasktest.Hostile
	gold := Must(NewGold(Key{Question: label, Answers: []string{label}, Documents: []string{label}}))
	res := Must(Evaluate(gold, []*System{Must(NewSystem(label, Answer{Question: label, Text: label + "?", Document: label}))}))
	tasktest.StaysText(t, res, 1)
	tasktest.StaysText(t, res.Explain(label, label), 6)
	tasktest.StaysText(t, res.Breakdown(label), 1)
}

func TestOneTypeOfQuestionGivesPlainMeans(t *testing.T) {
	gold, system := Must(NewGold(Key{Question: "q", Answers: []string{"a"}})), Must(NewSystem("s", Answer{Question: "q", Text: "a"}))
	if !Must(Evaluate(gold, []*System{system})).Scores("s", "mrr").Measure().Pooling.IsMean() {
		t.Error("mrr is not a mean, so a t test would refuse it")
	}
}
