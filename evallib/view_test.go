package evallib_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/classification"
	"evalnb/evallib/ner"
)

// One item has no kappa, whether it is right or wrong.
func TestLoadedResultsExplainOnlyAnItemsOwnScores(t *testing.T) {
	const labels = "id,label\n1,x\n2,y\n"
	gold, system := must(classification.ReadGold(strings.NewReader(labels))), must(classification.ReadSystem("s", strings.NewReader(labels)))
	path := filepath.Join(t.TempDir(), "results.json")
	if err := must(classification.Evaluate(gold, []*classification.System{system}, "accuracy", "kappa", "mcc")).Save(path); err != nil {
		t.Fatal(err)
	}
	wantContains(t, must(evallib.LoadResults(path)).Explain("s", "1").String(), "Scores: accuracy 1.0000\n")
}

func TestAnExplanationIsSaved(t *testing.T) {
	saved := func(explanation evallib.View, name string) string {
		path := filepath.Join(t.TempDir(), name)
		if err := evallib.Save(explanation, path); err != nil {
			return err.Error()
		}
		return string(must(os.ReadFile(path)))
	}
	table := must(evallib.NewResults(sampleEvaluation())).Explain("a", "s1")
	wantContains(t, saved(table, "s1.csv"), "count,value\n")

	gold := must(ner.NewGold("[PER Mary] met [PER <John>]"))
	system := must(ner.NewSystem("s", "[PER Mary] met <John>"))
	page := must(ner.Evaluate(gold, []*ner.System{system}, "recall")).Explain("s", "1")
	wantContains(t, saved(page, "1.html"), `<meta charset="utf-8">`, "Scores: recall 0.5000", "&lt;", "&nbsp;PER")
	wantContains(t, saved(page, "1.txt"), "Scores: recall 0.5000\ngold:   [PER Mary]")
	wantContains(t, saved(page, "1.csv"), "end the name in .html or .txt")
	wantContains(t, saved(nil, "1.txt"), "nothing to save")
}
