package classification

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"evalnb/evallib"
	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/significance"
)

// scoreTexts gives the first measure's value and the warnings, or the error. The loader is the system's.
func scoreTexts(s Scorer, l Loader, gold, system string, measures ...string) string {
	own, err := l.ReadSystem("s", strings.NewReader(system))
	if err != nil {
		return err.Error()
	}
	res, err := s.Evaluate(Must(ReadGold(strings.NewReader(gold))), []*System{own}, measures...)
	if err != nil {
		return err.Error()
	}
	return strings.Join(append([]string{fmt.Sprintf("%.4f", res.Value("s", res.Measures()[0]))}, res.Warnings()...), "\n")
}

// The scores 0.1, 0.4, 0.35 and 0.8 order three of the four pairs of these golds rightly.
const (
	bareGold  = "0\n0\n1\n1\n"
	floatGold = "0.0\n0.0\n1.0\n1.0\n"
	idGold    = "id,label\na,0\nb,0\nc,1\nd,1\n"
	spamGold  = "id,label\na,ham\nb,ham\nc,spam\nd,spam\n"
	lone      = "id,score\na,0.1\nb,0.4\nc,0.35\nd,0.8\n"
	triGold   = "id,label\na,x\nb,y\nc,z\nd,x\n"
)

func TestFormsOfScores(t *testing.T) {
	const piped = `{"id":"a","label":"0","score":0.9}` + "\n" + `{"id":"b","label":"0","score":0.6}` + "\n" +
		`{"id":"c","label":"0","score":0.65}` + "\n" + `{"id":"d","label":"1","score":0.8}` + "\n"
	for _, c := range []struct {
		loader       Loader
		gold, system string
	}{
		{Loader{}, bareGold, "0.1\n0.4\n0.35\n0.8\n"},
		{Loader{}, bareGold, "score\n0.1\n0.4\n0.35\n0.8\n"},
		{Loader{}, bareGold, "-2.5\n0\n-1\n1e3\n"},
		{Loader{}, bareGold, "2\n4\n3\n5\n"},
		{Loader{}, bareGold, "0.9,0.1\n0.6,0.4\n0.65,0.35\n0.2,0.8\n"},
		{Loader{}, bareGold, "9.000e-01 1.000e-01\n6.000e-01 4.000e-01\n6.500e-01 3.500e-01\n2.000e-01 8.000e-01\n"},
		{Loader{}, bareGold, "p1,p0\n0.1,0.9\n0.4,0.6\n0.35,0.65\n0.8,0.2\n"},
		{Loader{}, bareGold, "y_true,y_score\n0,0.1\n0,0.4\n1,0.35\n1,0.8\n"},
		{Loader{}, bareGold, "y_true,y_pred\n0,0.1\n0,0.4\n1,0.35\n1,0.8\n"},
		{Loader{}, bareGold, "[0.1, 0.4, 0.35, 0.8]"},
		{Loader{}, bareGold, "[[0.9, 0.1], [0.6, 0.4], [0.65, 0.35], [0.2, 0.8]]"},
		{Loader{}, "y_true,y_score\n0,0.1\n0,0.4\n1,0.35\n1,0.8\n", "y_true,y_score\n0,0.1\n0,0.4\n1,0.35\n1,0.8\n"},
		{Loader{}, floatGold, "p_1,p_0\n0.1,0.9\n0.4,0.6\n0.35,0.65\n0.8,0.2\n"},
		{Loader{}, "False\nFalse\nTrue\nTrue\n", "p1,p0\n0.1,0.9\n0.4,0.6\n0.35,0.65\n0.8,0.2\n"},
		{Loader{}, ",y\n0,0.0\n1,0.0\n2,1.0\n3,1.0\n", ",0,1\n0,0.9,0.1\n1,0.6,0.4\n2,0.65,0.35\n3,0.2,0.8\n"},
		{Loader{}, idGold, lone},
		{Loader{}, idGold, "d,0.8\nb,0.4\nc,0.35\na,0.1\n"},
		{Loader{}, idGold, "id;bert\na;0,1\nb;0,4\nc;0,35\nd;0,8\n"},
		{Loader{}, idGold, `{"a": 0.1, "b": 0.4, "c": 0.35, "d": 0.8}`},
		{Loader{}, idGold, "id,prediction,probability,seconds\na,0,0.1,1.5\nb,0,0.4,2.5\nc,0,0.35,1.1\nd,1,0.8,1.2\n"},
		{Loader{}, idGold, "id,text,prob\na,so,0.1\nb,it,0.4\nc,is,0.35\nd,now,0.8\n"},
		{Loader{}, idGold, "id,probs\na,\"[0.9, 0.1]\"\nb,\"[0.6, 0.4]\"\nc,\"[0.65, 0.35]\"\nd,\"[0.2, 0.8]\"\n"},
		{Loader{}, idGold, "id,probs\na,[0.9 0.1]\nb,[0.6 0.4]\nc,[0.65 0.35]\nd,[0.2 0.8]\n"},
		{Loader{}, "id,label\na,False\nb,False\nc,True\nd,True\n", lone},
		{Loader{}, "id,label\na,No\nb,No\nc,Yes\nd,Yes\n", lone},
		{Loader{}, spamGold, strings.Replace(lone, "score", "p_spam", 1)},
		{Loader{}, spamGold, "id,Spam,Ham\na,0.1,0.9\nb,0.4,0.6\nc,0.35,0.65\nd,0.8,0.2\n"},
		{Loader{}, spamGold, `[{"id":"a","p":{"spam":0.1,"ham":0.9}},{"id":"b","p":{"spam":0.4,"ham":0.6}},` +
			`{"id":"c","p":{"spam":0.35,"ham":0.65}},{"id":"d","p":{"spam":0.8,"ham":0.2}}]`},
		{Loader{Score: "b"}, bareGold, "a,b\n0.5,0.1\n0.5,0.4\n0.7,0.35\n0.2,0.8\n"},
		{Loader{Score: "2"}, idGold, "d,0.8\nb,0.4\nc,0.35\na,0.1\n"},
		{Loader{Score: "q_*"}, spamGold, "id,q_spam,q_ham,x\na,0.1,0.9,0.3\nb,0.4,0.6,0.3\nc,0.35,0.65,0.3\nd,0.8,0.2,0.1\n"},
		{Loader{Scores: []string{"u", "v"}, Classes: []string{"spam", "ham"}}, spamGold, "id,u,v\na,0.1,0.9\nb,0.4,0.6\nc,0.35,0.65\nd,0.8,0.2\n"},
		{Loader{Confidence: "score"}, idGold, piped},
	} {
		if got := scoreTexts(Scorer{}, c.loader, c.gold, c.system, "auc"); got != "0.7500" {
			t.Errorf("%q: got %s; want 0.7500 and no warning", c.system, got)
		}
	}
}

func TestScoresGetClearMessages(t *testing.T) {
	const tri = "id,x,y,z\na,0.6,0.2,0.2\nb,0.1,0.8,0.1\nc,0.3,0.3,0.4\nd,0.2,0.5,0.3\n"
	const confident = "id,label,score\na,0,0.9\nb,1,0.6\nc,0,0.65\nd,1,0.8\n"
	for _, c := range []struct {
		scorer                       Scorer
		loader                       Loader
		gold, system, measures, want string
	}{
		{gold: idGold, system: lone, want: `ask for "auc"`},
		{gold: idGold, system: lone, measures: "accuracy", want: "Threshold: 0.5"},
		{gold: idGold, system: lone, measures: "accuracy auc", want: "0.7500"},
		{scorer: Scorer{Threshold: 0.05}, gold: idGold, system: lone, want: "0.5000"},
		{gold: triGold, system: tri, measures: "accuracy", want: "0.7500"},
		{gold: "id,label\na,1\nb,1\nc,1\nd,1\n", system: lone, measures: "auc", want: "needs items of two classes"},
		{gold: "id,label\na,0\nb,0\nc,0\nd,0\n", system: lone, measures: "average_precision", want: "no item is positive"},
		{gold: idGold, system: strings.Replace(lone, "0.8", "1.8", 1), measures: "brier", want: "has 1.8 (s:5)"},
		{gold: idGold, system: strings.Replace(lone, "0.8", "-0.1", 1), measures: "ece", want: "from 0 to 1"},
		{gold: idGold, system: strings.Replace(lone, "0.8", "high", 1), measures: "auc", want: "s:5: the score"},
		{gold: idGold, system: strings.Replace(lone, "0.8", "0", 1), measures: "log_loss", want: "clipping"},
		{gold: idGold, system: strings.Replace(lone, "0.4", "NA", 1), measures: "auc", want: "1.0000\ns has no score for 1 item (b)"},
		{gold: idGold, system: strings.Replace(lone, "b,0.4\n", "", 1), measures: "auc", want: "1.0000\ns lacks 1 item"},
		{gold: idGold, system: strings.Replace(lone, "0.4", "", 1), measures: "auc accuracy", want: "separate calls"},
		{gold: triGold, system: strings.Replace(tri, "0.8", "0.7", 1), measures: "log_loss", want: "don't sum to 1 for 1 item, such as 0.9 (s:3)"},
		{gold: spamGold, system: lone, measures: "auc", want: `Scorer{Positive: "spam"}`},
		{gold: "id,label\na,1\nb,1\nc,2\nd,2\n", system: lone, measures: "auc", want: "which is positive"},
		{scorer: Scorer{Positive: "ham"}, gold: spamGold, system: lone, measures: "auc", want: "0.2500"},
		{gold: idGold, system: strings.Replace(lone, "score", "p0", 1), measures: "auc", want: "turned round"},
		{gold: floatGold, system: "p0\n0.9\n0.6\n0.65\n0.2\n", measures: "auc", want: "0.7500"},
		{gold: strings.Repeat("0\n1\n", 20), system: "p_negative\n" + strings.Repeat("0.8\n0.3\n", 20), measures: "auc",
			want: `lower scores for the items labelled "1" than for the others; if they are for the other label, ` +
				`use classification.Loader{Classes: []string{"0"}}`},
		{loader: Loader{Classes: []string{"0"}}, gold: strings.Repeat("0\n1\n", 20),
			system: "p_negative\n" + strings.Repeat("0.8\n0.3\n", 20), measures: "auc", want: "1.0000"},
		{gold: "0\n" + bareGold, system: "0\n0.1\n0.4\n0.35\n0.8\n", measures: "auc", want: "Header: true"},
		{gold: bareGold, system: "0\n0.1\n0.4\n0.35\n0.8\n", measures: "auc", want: "Header: true"},
		{gold: bareGold, system: "0,1\n0.9,0.1\n0.6,0.4\n0.65,0.35\n0.2,0.8\n", measures: "auc", want: "Header: true"},
		{gold: triGold, system: lone, measures: "auc", want: "give a score for each"},
		{gold: triGold, system: strings.Replace(tri, "x,y,z", "p0,p1,p2", 1), measures: "auc", want: `Classes: []string{"x", "y", "z"}`},
		{gold: triGold, system: strings.Replace(tri, "x,y,z", "z,w,x", 1), measures: "auc", want: "no scores for the gold's y"},
		{gold: idGold, system: "id,a,b\na,0.1,0.2\nb,0.4,0.1\nc,0.3,0.5\nd,0.8,0.9\n", measures: "auc", want: `Loader{Score: "b"}`},
		{gold: idGold, system: "id,label,seconds\na,0,1.5\nb,1,2.5\nc,1,0.5\nd,1,2\n", measures: "auc", want: `Loader{Score: "seconds"}`},
		{gold: idGold, system: confident, measures: "auc", want: `Loader{Confidence: "score"}`},
		{loader: Loader{Score: "score"}, gold: idGold, system: confident, measures: "auc", want: `Loader{Confidence: "score"}`},
		{gold: idGold, system: confident, measures: "accuracy", want: "0.5000"},
		{gold: idGold, system: "id,label\na,0\nb,1\nc,1\nd,1\n", measures: "auc", want: "0.7500\ns has only labels"},
		// The gaps are 1 − 0.9 and 1 − 0.8 in their own bins, and |1 − 0.61 − 0.65| in one.
		{loader: Loader{Confidence: "c"}, gold: triGold, system: "id,label,c\na,x,0.9\nb,x,0.61\nc,z,0.65\nd,x,0.8\n",
			measures: "ece", want: "0.1400"},
		{gold: strings.Repeat("0\n1\n2\n", 4), system: strings.Repeat("0.5,0.3,0.2\n", 12), measures: "auc", want: "sorted by score"},
		{scorer: Scorer{Bins: -1}, gold: idGold, system: lone, measures: "ece", want: "Scorer.Bins"},
		{gold: "0.5\n1.5\n0.5\n1.5\n", system: "0.5\n0.5\n0.5\n1.5\n", want: "0.7500"},
		{scorer: Scorer{Custom: map[string]func(_, _ string) float64{"auc": func(_, _ string) float64 { return 7 }}},
			gold: spamGold, system: spamGold, measures: "auc", want: "7.0000"},
	} {
		if got := scoreTexts(c.scorer, c.loader, c.gold, c.system, strings.Fields(c.measures)...); !strings.Contains(got, c.want) {
			t.Errorf("%s of %q: got %s; want %s", c.measures, c.system, got, c.want)
		}
	}
}

var ofEachKind = []string{"auc", "average_precision", "log_loss", "brier", "ece", "weighted_auc", "weighted_average_precision", "micro_auc"}

func TestCalibrationSaysThatItIgnoresClusters(t *testing.T) {
	gold, systems := randomCase(rand.New(rand.NewPCG(7, 8)), 40, 2, false).values()
	res := Must(Evaluate(gold, systems, "ece")).Clustered("label")
	if method := Must(CalibrationCurve(res, "s")).Method; !strings.Contains(method, "ignores the clusters") {
		t.Errorf("the method is %q", method)
	}
}

func TestSlicesOfScores(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for _, c := range []scoredCase{randomCase(random, 40, 2, false), randomCase(random, 40, 4, false), randomCase(random, 40, 3, true)} {
		gold, systems := c.values()
		res := Must(Evaluate(gold, systems, ofEachKind...))
		tasktest.SlicesEqualCutDown(t, res, func(items []int) *evallib.Results {
			gold, systems := scoredCase{task.Pick(c.Gold, items), task.Pick(c.Scores, items), c.Several}.values()
			return Must(Evaluate(gold, systems, ofEachKind...))
		})
		path := filepath.Join(t.TempDir(), "saved.json")
		if err := res.Save(path); err != nil {
			t.Fatal(err)
		}
		some := res.Items()[5:30]
		part, loaded := res.Subset(some...), Must(evallib.LoadResults(path)).Subset(some...)
		for _, curveOf := range []func(*evallib.Results, string) (evallib.Curve, error){ROCCurve, PrecisionRecallCurve, CalibrationCurve} {
			sameNumbers(t, "a saved curve", Must(curveOf(loaded, "s")).Y, Must(curveOf(part, "s")).Y)
		}
		sameNumbers(t, "saved thresholds", Must(ByThreshold(loaded, "s")).Column("f1"), Must(ByThreshold(part, "s")).Column("f1"))
		for _, measure := range ofEachKind {
			Near(t, "saved "+measure, loaded.Value("s", measure), part.Value("s", measure), 0)
			if i := Must(significance.Bootstrap{Replicates: 200}.ConfidenceInterval(loaded.Scores("s", measure))); !(i.Low < i.High) {
				t.Errorf("%s: %v", measure, i)
			}
		}
	}
}

func TestWorstEqualsLeavingEachOut(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for _, c := range []scoredCase{randomCase(random, 30, 2, false), randomCase(random, 7, 4, false), randomCase(random, 30, 3, true)} {
		gold, systems := c.values()
		for _, measure := range []string{"auc", "average_precision", "weighted_auc", "weighted_average_precision", "ece", "micro_auc"} {
			res := Must(Evaluate(gold, systems, measure))
			worst, items := res.Worst("s", measure, 0), res.Items()
			for i, id := range items {
				gain := res.Subset(append(items[:i:i], items[i+1:]...)...).Value("s", measure) - res.Value("s", measure)
				if measure == "ece" {
					gain = -gain
				}
				Near(t, measure+" without "+id, worst.Value(id, "cost"), gain, 1e-12)
			}
		}
	}
}

func TestByThreshold(t *testing.T) {
	gold := Must(NewGold("0", "0", "1", "1"))
	res := Must(Evaluate(gold, []*System{Must(NewScoredSystem("s", 0.1, 0.4, 0.35, 0.8))}))
	table := Must(ByThreshold(res, "s", 0.9, 0.4, 0.2))
	sameNumbers(t, "tp", table.Column("tp"), []float64{0, 1, 2})
	sameNumbers(t, "precision", table.Column("precision"), []float64{math.NaN(), 0.5, 2.0 / 3})
	sameNumbers(t, "f1", Must(ByThreshold(res, "s")).Column("f1"), []float64{2.0 / 3, 0.5, 0.8, 2.0 / 3})
	_, err := ROCCurve(res.Where("label", "1"), "s")
	Refused(t, err, "two classes")
	_, err = ByThreshold(Must(Evaluate(gold, []*System{Must(MajorityBaseline(gold))})), "majority")
	Refused(t, err, "no scores")
}

func TestLabelsBesideScores(t *testing.T) {
	gold, scored := Must(NewGold("0", "0", "1", "1")), Must(NewScoredSystem("s", 0.1, 0.4, 0.35, 0.8))
	res := Must(Evaluate(gold, []*System{Must(scored.WithLabels("0", "0", "1", "1"))}))
	tasktest.Values(t, res, map[string]float64{"accuracy": 1, "auc": 0.75})
	Near(t, "by the scores", Must(ConfusionMatrix(gold, scored)).Value("1", "0"), 1, 0)
	Near(t, "by the scores", Must(Evaluate(gold, []*System{scored}, "accuracy")).Value("s", "accuracy"), 0.75, 0)
}

func TestTestsOfAUCIgnoreEachSystemsScale(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	var labels []string
	var a, b, logits []float64
	for item := range 200 {
		labels = append(labels, fmt.Sprint(item%2))
		a, b = append(a, random.NormFloat64()+float64(item%2)), append(b, random.NormFloat64()+0.6*float64(item%2))
		logits = append(logits, 100*b[item]-40)
	}
	systems := []*System{Must(NewScoredSystem("a", a...)), Must(NewScoredSystem("b", b...)), Must(NewScoredSystem("scaled", logits...))}
	res := Must(Evaluate(Must(NewGold(labels...)), systems))
	p := func(other, measure string) float64 {
		return Must(significance.Randomization{Shuffles: 2000}.Paired(res.Scores("a", measure), res.Scores(other, measure))).P
	}
	Near(t, "auc", p("scaled", "auc"), p("b", "auc"), 0)
	Near(t, "average_precision", p("scaled", "average_precision"), p("b", "average_precision"), 0)
	Near(t, "DeLong beside shuffles", Must(significance.DeLong(res.Scores("a", "auc"), res.Scores("b", "auc"))).P, p("b", "auc"), 0.04)
	Near(t, "equal rankings", Must(significance.DeLong(res.Scores("scaled", "auc"), res.Scores("b", "auc"))).P, 1, 0)
	Must(significance.Comparer{Test: significance.DeLong}.Compare(res, "auc"))
	_, err := significance.DeLong(res.Scores("a", "average_precision"), res.Scores("b", "average_precision"))
	Refused(t, err, "auc of one positive class")
	_, err = significance.DeLongInterval(res.Subset("1", "2", "3").Scores("a", "auc"))
	Refused(t, err, "2 items of each class")
}
