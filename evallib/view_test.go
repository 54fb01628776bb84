package evallib_test

import (
	"os"
	"path/filepath"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/ner"
)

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
	wantContains(t, saved(page, "1.html"), `<meta charset="utf-8">`, "Scores: recall 0.5000", "&lt;")
	wantContains(t, saved(page, "1.txt"), "Scores: recall 0.5000\ngold:   [PER Mary]")
	wantContains(t, saved(page, "1.csv"), "end the name in .html or .txt")
	wantContains(t, saved(nil, "1.txt"), "nothing to save")
}
