package plots

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/classification"
)

// simulatedProbabilities has systems that grow weaker, and more sure of themselves.
func simulatedProbabilities(systems, items int) *evallib.Results {
	random, labels := rand.New(rand.NewPCG(1, 2)), make([]string, items)
	for item := range labels {
		labels[item] = fmt.Sprint(item % 3 % 2)
	}
	var all []*classification.System
	for s := range systems {
		scores, skill := make([]float64, items), 2.5/(1+float64(s)/3)
		for item := range scores {
			evidence := random.NormFloat64() + skill*(float64(item%3%2)-0.5)
			scores[item] = 1 / (1 + 2*math.Exp(-2.5*evidence))
		}
		all = append(all, must(classification.NewScoredSystem(fmt.Sprint("model ", s+1), scores...)))
	}
	return must(classification.Evaluate(must(classification.NewGold(labels...)), all))
}

func TestFiguresOfScores(t *testing.T) {
	for _, systems := range []int{1, 3, 12} {
		res := simulatedProbabilities(systems, 600)
		for name, f := range map[string]*Figure{"roc": ROC(res), "pr": PrecisionRecall(res), "calibration": Calibration(res)} {
			wantTexts(t, f, "model 1")
			wantTexts(t, f.SmallMultiples(), "model 1")
			saveForGallery(t, fmt.Sprint("scored-", name, "-", systems), f)
		}
		for measure, f := range map[string]*Figure{"auc": ROC(res), "average_precision": PrecisionRecall(res)} {
			if area := fmt.Sprintf("model 1 %.3f", res.Value("model 1", measure)); systems < 12 && !strings.Contains(f.String(), area) {
				t.Errorf("the area under the line is not the %s, %s:\n%v", measure, area, f)
			}
		}
	}
}

func TestPointsOfScoredCurves(t *testing.T) {
	gold := must(classification.NewGold("0", "0", "1", "1"))
	system := must(classification.NewScoredSystem("s", 0.1, 0.4, 0.35, 0.8))
	res := must(classification.Evaluate(gold, []*classification.System{system}))
	wantColumn(t, ROC(res), "false positive rate", 0, 0, 0.5, 0.5, 1)
	wantColumn(t, PrecisionRecall(res), "precision", 1, 1, 0.5, 2.0/3, 0.5)
	wantColumn(t, Calibration(res), "share that came true", 0, 0.5, 1)
	saveForGallery(t, "scored-pr-tiny", PrecisionRecall(res))
	if err := ConfusionMatrix(must(classification.ConfusionMatrix(gold, system))).Err(); err != nil {
		t.Error(err)
	}
	for _, f := range []*Figure{ROC(nil), ROC(res.Where("label", "0")), Calibration(simulated("bm25"))} {
		if f.Err() == nil {
			t.Errorf("no error from %v", f)
		}
	}
}

func TestAFigureDoesNotNameTheColumnsOfFiles(t *testing.T) {
	const table = "id,set,y_true,y_score\na,x,0,0.1\nb,x,0,0.4\nc,x,1,0.35\nd,x,1,0.8\n"
	gold := must(classification.ReadGold(strings.NewReader(table)))
	system := must(classification.ReadSystem("s", strings.NewReader(table)))
	res := must(classification.Evaluate(gold, []*classification.System{system}, "auc"))
	if notes := strings.Join(res.Notes(), " "); !strings.Contains(notes, "y_score") {
		t.Errorf("the results' notes are %q", notes)
	}
	for _, f := range []*Figure{ROC(res), BySlice(res.By("set"), "auc")} {
		if strings.Contains(f.note, "y_") || !strings.Contains(f.note, "positive label") {
			t.Errorf("the note is %q", f.note)
		}
	}
}
