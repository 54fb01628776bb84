package classification

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"evalnb/evallib"
	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/significance"
	"evalnb/internal/testenv"
)

// expected is a reference's JSON. Its numbers are found by their path.
type expected struct{ root any }

func openScored(t *testing.T, set string) expected {
	t.Chdir(testenv.Shared(t, "data", "scored", set))
	var e expected
	if err := json.Unmarshal([]byte(Text("expected.json")), &e.root); err != nil {
		t.Fatal(err)
	}
	return e
}

func (e expected) at(path string) float64 {
	value := e.root
	for step := range strings.SplitSeq(path, "/") {
		if list, isList := value.([]any); isList {
			value = list[Must(strconv.Atoi(step))]
		} else {
			value = value.(map[string]any)[step]
		}
	}
	return value.(float64)
}

// holds evaluates one system, and compares each measure with the number at its path.
func (e expected) holds(t *testing.T, s Scorer, gold *Gold, systems []*System, under string, paths map[string]string) *evallib.Results {
	t.Helper()
	var measures []string
	for measure := range paths {
		measures = append(measures, measure)
	}
	res := Must(s.Evaluate(gold, systems, measures...))
	for measure, path := range paths {
		Near(t, under+measure, res.Value(res.Systems()[0], measure), e.at(under+path), 1e-9)
	}
	return res
}

func (e expected) holdsForTwoClasses(t *testing.T, gold *Gold, systems []*System, under string) *evallib.Results {
	t.Helper()
	e.holds(t, Scorer{Bins: 15}, gold, systems, under, map[string]string{"ece": "ece_15_equal_width"})
	res := e.holds(t, Scorer{}, gold, systems, under, map[string]string{
		"auc": "roc_auc", "average_precision": "average_precision", "log_loss": "log_loss", "brier": "brier",
		"ece": "ece_10_equal_width", "mcc": "mcc_score_ge_half",
	})
	curve := Must(CalibrationCurve(res, res.Systems()[0]))
	for bin := range curve.X {
		Near(t, under+"calibration", curve.X[bin], e.at(fmt.Sprint(under, "calibration_curve_10/prob_pred/", bin)), 1e-9)
		Near(t, under+"calibration", curve.Y[bin], e.at(fmt.Sprint(under, "calibration_curve_10/prob_true/", bin)), 1e-9)
	}
	return res
}

func sameNumbers(t *testing.T, what string, got, want []float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 || math.IsNaN(a) && math.IsNaN(b) }) {
		t.Errorf("%s: got %d numbers, %.6g; want %d, %.6g", what, len(got), got[:min(len(got), 8)], len(want), want[:min(len(want), 8)])
	}
}

func TestFRANK(t *testing.T) {
	want, all := openScored(t, "frank"), []string{"FactCC", "Dep Entail", "QAGS", "FEQA"}
	gold, aucs := Must(Loader{Label: "label"}.LoadGold("joined.csv")), map[string]evallib.Scores{}
	for _, name := range all {
		res := want.holdsForTwoClasses(t, gold, Must(Loader{Score: name}.LoadSystems("joined.csv")), "binary/"+name+"/")
		aucs[name] = res.Scores("joined", "auc")
		interval := Must(significance.DeLongInterval(aucs[name]))
		Near(t, name, interval.Low, want.at("delong/single/"+name+"/ci_95/0"), 1e-9)
		Near(t, name, interval.High, want.at("delong/single/"+name+"/ci_95/1"), 1e-9)

		prefix := "expected-" + strings.ToLower(strings.ReplaceAll(name, " ", ""))
		roc, points := Must(ROCCurve(res, "joined")), Must(evallib.LoadTable(prefix+"-roc.tsv.gz"))
		sameNumbers(t, name+" ROC", slices.Concat(roc.X, roc.Y), slices.Concat(points.Column("fpr"), points.Column("tpr")))
		pr, points := Must(PrecisionRecallCurve(res, "joined")), Must(evallib.LoadTable(prefix+"-pr.tsv.gz"))
		slices.Reverse(pr.X)
		slices.Reverse(pr.Y)
		sameNumbers(t, name+" P/R", slices.Concat(pr.X, pr.Y), slices.Concat(points.Column("recall"), points.Column("precision")))
	}
	together := Must(Evaluate(gold, Must(Loader{Systems: all}.LoadSystems("joined.csv")), "auc"))
	if together.Warnings() != nil {
		t.Errorf("needless warnings: %q", together.Warnings())
	}
	for i, a := range all {
		Near(t, a, together.Value(a, "auc"), aucs[a].Value(), 0)
		for _, b := range all[i+1:] {
			test, under := Must(significance.DeLong(aucs[a], aucs[b])), "delong/paired/"+a+" - "+b
			Near(t, under, test.Observed, want.at(under+"/z"), 1e-9)
			Near(t, under, test.P/want.at(under+"/p"), 1, 1e-9)
			Near(t, under, test.Interval.Low, want.at(under+"/difference_ci_95/0"), 1e-9)
			Near(t, under, test.Interval.High, want.at(under+"/difference_ci_95/1"), 1e-9)
		}
	}
}

func TestIMDB(t *testing.T) {
	want := openScored(t, "imdb")
	for _, files := range [][2]string{
		{"joined.csv.gz", "joined.csv.gz"}, {"imdb_test_set_original_labels.npy.gz", "imdb_test_set_pyx.npy.gz"},
	} {
		gold, systems := Must(LoadGold(files[0])), Must(LoadSystems(files[1]))
		res := want.holds(t, Scorer{}, gold, systems, "as_given/", map[string]string{"auc": "roc_auc", "average_precision": "average_precision"})
		if res.Warnings() != nil {
			t.Errorf("needless warnings: %q", res.Warnings())
		}
		interval := Must(significance.DeLongInterval(res.Scores(res.Systems()[0], "auc")))
		Near(t, "DeLong", interval.Low, want.at("delong_as_given/ci_95/0"), 1e-9)
		Near(t, "DeLong", interval.High, want.at("delong_as_given/ci_95/1"), 1e-9)
	}
	gold := Must(LoadGold("joined.csv.gz"))
	res := want.holds(t, Scorer{}, gold, Must(LoadSystems("joined.csv.gz")), "clipped_to_1/",
		map[string]string{"log_loss": "log_loss", "brier": "brier", "ece": "ece_10_equal_width", "mcc": "mcc_score_ge_half"})
	Warned(t, res, "just outside 0 to 1 for 1011 items")
	clipped := slices.Clone(res.Counts("joined")[positiveScore])
	for item, score := range clipped {
		clipped[item] = min(score, 1)
	}
	want.holdsForTwoClasses(t, gold, []*System{Must(NewScoredSystem("clipped", clipped...))}, "clipped_to_1/")
}

func TestNewsgroups(t *testing.T) {
	want := openScored(t, "20news")
	for _, files := range [][2]string{
		{"joined.csv.gz", "joined.csv.gz"}, {"20news_test_set_original_labels.npy.gz", "20news_test_set_pyx.npy.gz"},
	} {
		gold, systems := Must(LoadGold(files[0])), Must(LoadSystems(files[1]))
		res := want.holds(t, Scorer{}, gold, systems, "", map[string]string{
			"accuracy": "accuracy", "mcc": "mcc", "log_loss": "log_loss", "brier": "brier_sum_over_classes",
			"ece": "top_label_ece_10_equal_width", "auc": "roc_auc_ovr_macro", "ovo_auc": "roc_auc_ovo_macro",
			"weighted_auc": "roc_auc_ovr_weighted", "micro_auc": "roc_auc_ovr_micro",
			"average_precision": "average_precision_macro", "micro_average_precision": "average_precision_micro",
		})
		want.holds(t, Scorer{Bins: 15}, gold, systems, "", map[string]string{"ece": "top_label_ece_15_equal_width"})
		byLabel := res.Breakdown(res.Systems()[0])
		for class := range 20 {
			Near(t, "average precision", byLabel.Value(fmt.Sprint(class), "average_precision"),
				want.at(fmt.Sprint("average_precision_per_class/", class)), 1e-9)
			Near(t, "auc", byLabel.Value(fmt.Sprint(class), "auc"), want.at(fmt.Sprint("roc_auc_per_class/", class)), 1e-9)
		}
	}
}

func TestECG(t *testing.T) {
	want := openScored(t, "ecg")
	gold := Must(LoadGold("gold_standard.csv"))
	for _, file := range []string{"model.csv", "model.npy", "model_date_order.csv", "model_date_order.npy"} {
		systems, under := Must(LoadSystems(file)), "systems/"+file[:len(file)-len(".csv")]+"/"
		res := want.holds(t, Scorer{Bins: 15}, gold, systems, under, map[string]string{
			"auc": "roc_auc/macro", "micro_auc": "roc_auc/micro", "weighted_auc": "roc_auc/weighted",
			"average_precision": "average_precision/macro", "micro_average_precision": "average_precision/micro",
			"weighted_average_precision": "average_precision/weighted", "accuracy": "score_ge_half/subset_accuracy",
			"hamming_loss": "score_ge_half/hamming_loss", "macro_f1": "score_ge_half/f1/macro",
			"micro_f1": "score_ge_half/f1/micro", "weighted_f1": "score_ge_half/f1/weighted",
		})
		if res.Warnings() != nil {
			t.Errorf("needless warnings: %q", res.Warnings())
		}
		want.holds(t, Scorer{}, gold, systems, under+"score_ge_half/",
			map[string]string{ofItem + "f1": "f1/samples", "jaccard": "jaccard/samples"})
		byLabel := res.Breakdown(res.Systems()[0])
		for measure, path := range map[string]string{
			"auc": "roc_auc/per_label/", "average_precision": "average_precision/per_label/", "f1": "score_ge_half/f1/per_label/",
		} {
			for i, label := range gold.declared {
				Near(t, file+" "+measure, byLabel.Value(label, measure), want.at(fmt.Sprint(under, path, i)), 1e-9)
			}
		}
		means := Must(Scorer{Bins: 15}.Evaluate(gold, systems))
		for measure, path := range map[string]string{"log_loss": "log_loss_per_label/", "brier": "brier_per_label/", "ece": "ece_15_per_label/"} {
			sum := 0.0
			for i, label := range gold.declared {
				sum += want.at(fmt.Sprint(under, path, i))
				Near(t, file+" "+measure, res.Breakdown(res.Systems()[0]).Value(label, measure), want.at(fmt.Sprint(under, path, i)), 1e-9)
			}
			Near(t, file+" "+measure, means.Value(res.Systems()[0], measure), sum/6, 1e-9)
		}
		want.holds(t, Scorer{Positive: "RBBB"}, gold, systems, under, map[string]string{"auc": "roc_auc/per_label/1", "log_loss": "log_loss_per_label/1"})
	}
}

// A scoredCase is simulated, with many ties. Every label has items, and lacks some.
type scoredCase struct {
	Gold    [][]int // 0 or 1 for each item and class
	Scores  [][]float64
	Several bool
}

func randomCase(random *rand.Rand, items, classes int, several bool) scoredCase {
	c := scoredCase{Several: several}
	for item := range items {
		gold, scores, sum := make([]int, classes), make([]float64, classes), 0.0
		gold[item%classes] = 1
		if several && item >= classes {
			gold[random.IntN(classes)] ^= 1
		}
		for class := range scores {
			scores[class] = float64(random.IntN(4 + 3*gold[class]))
		}
		scores[random.IntN(classes)]++
		for _, score := range scores {
			sum += score
		}
		if several {
			sum = 10
		}
		for class := range scores {
			scores[class] /= sum
		}
		c.Gold, c.Scores = append(c.Gold, gold), append(c.Scores, scores)
	}
	return c
}

func (c scoredCase) values() (*Gold, []*System) {
	sets := make([][]string, len(c.Gold))
	for item, row := range c.Gold {
		for class, truth := range row {
			if truth == 1 {
				sets[item] = append(sets[item], fmt.Sprint(class))
			}
		}
	}
	systems := []*System{Must(NewMultiScoredSystem("s", numbersBelow(len(c.Gold[0])), c.Scores))}
	if c.Several {
		return Must(NewMultiLabelGold(sets)), systems
	}
	return Must(NewGold(slices.Concat(sets...)...)), systems
}

const askOfScores = `
import json, sys, numpy as np
from sklearn import metrics as m
answers = []
for case in json.load(open(sys.argv[1])):
    y, p = np.array(case["Gold"]), np.array(case["Scores"])
    row = {}
    for average in "macro", "weighted", "micro":
        row[average + "_auc"] = m.roc_auc_score(y, p, average=average)
        row[average + "_average_precision"] = m.average_precision_score(y, p, average=average)
    if not case["Several"]:
        labels = y.argmax(1)
        row.update(log_loss=m.log_loss(labels, p), brier=m.brier_score_loss(labels, p), accuracy=m.accuracy_score(labels, p.argmax(1)))
        if p.shape[1] == 2:
            row.update(auc=m.roc_auc_score(labels, p[:, 1]), average_precision=m.average_precision_score(labels, p[:, 1]))
        else:
            row.update(auc=m.roc_auc_score(labels, p, multi_class="ovr"), ovo_auc=m.roc_auc_score(labels, p, multi_class="ovo"))
    answers.append(row)
print(json.dumps(answers))
`

func TestScoresAgainstScikitLearn(t *testing.T) {
	python, random := testenv.Python(t, "sklearn"), rand.New(rand.NewPCG(5, 6))
	var cases []scoredCase
	for n := range 36 {
		cases = append(cases, randomCase(random, 6+n*n/3, 2+n%4, n%3 == 0))
	}
	input := testenv.WriteFile(t, "cases.json", string(Must(json.Marshal(cases))))
	var answers []map[string]float64
	if err := json.Unmarshal(Must(exec.CommandContext(t.Context(), python, "-c", askOfScores, input).Output()), &answers); err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		gold, systems := c.values()
		for measure, want := range answers[i] {
			Near(t, fmt.Sprint("case ", i, " ", measure), Must(Evaluate(gold, systems, measure)).Value("s", measure), want, 1e-12)
		}
	}
}
