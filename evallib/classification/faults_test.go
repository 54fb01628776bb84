package classification

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/faulttest"
	. "evalnb/evallib/internal/peertest"
)

func (l Loader) score(gold, system, measure string) (*evallib.Results, error) {
	g, err := l.LoadGold(gold)
	if err != nil {
		return nil, err
	}
	systems, err := l.LoadSystems(system)
	if err != nil {
		return nil, err
	}
	return Evaluate(g, systems, measure)
}

// scoreFolder scores the files called gold and pred.
func (l Loader) scoreFolder(measure string) (*evallib.Results, error) {
	return l.score(Must(filepath.Glob("gold.*"))[0], "pred.*", measure)
}

func TestFilesThatNeedNoSetting(t *testing.T) {
	for name, measure := range map[string]string{
		"cls-fasttext": "accuracy", "cls-json-misread-a": "accuracy", "cls-json-refused-a": "accuracy",
		"cls-json-refused-c": "accuracy", "cls-missing-measure-a": "weighted_f1", "cls-missing-measure-b": "mcc",
		"cls-name-the-column-a": "accuracy", "cls-probabilities": "accuracy", "cls-true-false": "accuracy", "parquet": "accuracy",
	} {
		t.Run(name, func(t *testing.T) {
			c := faulttest.Open(t, name)
			res, err := Loader{}.scoreFolder(measure)
			if c.Holds(faulttest.Shown(res, err)); err == nil && res.Warnings() != nil {
				t.Errorf("needless warnings: %q", res.Warnings())
			}
		})
	}
}

func TestADoubtPrintsItsCure(t *testing.T) {
	for name, c := range map[string]struct {
		measure string
		cure    Loader
	}{
		"cls-index-as-id-a":     {"accuracy", Loader{Item: "none"}},
		"cls-multilabel-a":      {"micro_f1", Loader{Layout: evallib.Layout{ListSeparator: "#"}}},
		"cls-multilabel-b":      {"micro_f1", Loader{Layout: evallib.Layout{ListSeparator: ","}}},
		"cls-name-the-column-b": {"accuracy", Loader{Label: "1"}},
		"cls-no-gold-mark-a":    {"macro_f1", Loader{Layout: evallib.Layout{Missing: []string{"-"}}}},
	} {
		t.Run(name, func(t *testing.T) {
			fault := faulttest.Open(t, name)
			cured := Must(c.cure.scoreFolder(c.measure))
			fault.IsCuredBy(faulttest.Shown(Loader{}.scoreFolder(c.measure)), c.cure, faulttest.Shown(cured, nil))
			if cured.Warnings() != nil {
				t.Errorf("needless warnings: %q", cured.Warnings())
			}
			if name == "cls-no-gold-mark-a" { // scikit-learn's value, which only why.txt has
				Near(t, name, cured.Value("pred", c.measure), 0.6556, 5e-5)
			}
		})
	}
	t.Run("gold-scored-as-system-a", func(t *testing.T) {
		fault := faulttest.Open(t, "gold-scored-as-system-a")
		cure := Loader{Label: "output", Layout: evallib.Layout{Rename: map[string]string{"Neg": "neg", "Neu": "neu", "Pos": "pos"}}}
		cured := faulttest.Shown(Evaluate(Must(LoadGold("gold.csv")), Must(cure.LoadSystems("llm.csv"))))
		fault.IsCuredBy(faulttest.Shown(Loader{}.score("gold.csv", "llm.csv", "accuracy")), cure, cured)
	})
}

func TestRightFilesDrawNoWarning(t *testing.T) {
	for name, files := range map[string][2]string{
		"false-alarm-both-sides-a": {"out.csv", "out.csv"},
		"false-alarm-header-a":     {"gold.csv", "pred.csv"},
		"false-alarm-header-b":     {"gold.txt", "pred.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			c := faulttest.Open(t, name)
			res := Must(Loader{}.score(files[0], files[1], "accuracy"))
			c.Holds(fmt.Sprintf("%.4f\n%.4f%q", res.Value(res.Systems()[0], "accuracy"), float64(len(res.Warnings())), res.Warnings()))
		})
	}
	t.Run("false-alarm-confidence", func(t *testing.T) {
		c := faulttest.Open(t, "false-alarm-confidence")
		warnings := fmt.Sprint(Must(Loader{}.score("a.csv", "b.csv", "accuracy")).Warnings())
		c.Holds(fmt.Sprint(strings.Contains(warnings, "confidence"), warnings))
	})
}

func TestSheets(t *testing.T) {
	t.Run("one column", func(t *testing.T) {
		c := faulttest.Open(t, "xlsx-one-column")
		system := Must(NewSystem("s", "Person, named", "Place, city", "Place, city"))
		c.Holds(faulttest.Shown(Evaluate(Must(LoadGold("gold.xlsx")), []*System{system})))
	})
	t.Run("cut off", func(t *testing.T) {
		faulttest.Open(t, "xlsx-sheet-cut-off")
		_, err := LoadGold("gold.xlsx")
		Refused(t, err, "cut off")
	})
	t.Run("formulas", func(t *testing.T) {
		faulttest.Open(t, "xlsx-formula-not-computed").Holds(Must(evallib.LoadTable("scores.xlsx")).String())
	})
	t.Run("merged cells", func(t *testing.T) {
		faulttest.Open(t, "xlsx-merged-cells")
		table := Must(evallib.LoadTable("qrels.xlsx"))
		if topic := table.Cell(1, table.Columns()[0]).Text; topic != "q1" {
			t.Errorf("the second row's topic is %q; want q1", topic)
		}
	})
}
