package classification

import (
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"testing"

	. "evalnb/evallib/internal/peertest"
	"evalnb/internal/testenv"
)

const askScikitLearn = `
import json, sys
from sklearn import metrics
answers = []
for gold, system in json.load(open(sys.argv[1])):
    used = sorted(set(gold + system) - {""})
    row = {"accuracy": metrics.accuracy_score(gold, system), "mcc": metrics.matthews_corrcoef(gold, system),
           "balanced_accuracy": metrics.balanced_accuracy_score(gold, system)}
    if len(set(gold + system)) > 1:
        row["kappa"] = metrics.cohen_kappa_score(gold, system)
    for prefix, average, labels in ("micro_", "micro", used), ("macro_", "macro", used), ("weighted_", "weighted", used), ("", "micro", ["a"]):
        for name, beta in ("f1", 1), ("fbeta", 0.5):
            p, r, f, _ = metrics.precision_recall_fscore_support(gold, system, beta=beta, labels=labels, average=average, zero_division=0)
            row.update({prefix + "precision": p, prefix + "recall": r, prefix + name: f})
    answers.append(row)
print(json.dumps(answers))
`

func TestAgainstScikitLearn(t *testing.T) {
	python, random := testenv.Python(t, "sklearn"), rand.New(rand.NewPCG(3, 4))
	var cases [][2][]string
	for n := 2; n < 62; n++ {
		cases = append(cases, [2][]string{randomLabels(random, n, "aaabbcd"), randomLabels(random, n, "aabbce_")})
	}
	input := testenv.WriteFile(t, "cases.json", string(Must(json.Marshal(cases))))
	var answers []map[string]float64
	if err := json.Unmarshal(Must(exec.CommandContext(t.Context(), python, "-c", askScikitLearn, input).Output()), &answers); err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		gold, systems := Must(NewGold(c[0]...)), []*System{Must(NewSystem("s", c[1]...))}
		for measure, want := range answers[i] {
			Near(t, measure, Must(Scorer{Positive: "a", Beta: 0.5}.Evaluate(gold, systems, measure)).Value("s", measure), want, 1e-12)
		}
	}
}
