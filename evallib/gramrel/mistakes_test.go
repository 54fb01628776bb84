package gramrel

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"evalnb/evallib"
	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/tasktest"
	"evalnb/internal/testenv"
)

var parsing = tasktest.Task[Gold, System]{LoadGold: LoadGold, ReadGold: ReadGold, LoadSystems: LoadSystems, ReadSystem: ReadSystem, Evaluate: Evaluate}

const fiveRelations = "(ncsubj eat cat _)\n(det cat the)\n(dobj eat fish)\n(aux eat will)\n(ncmod _ fish raw)"

func numbered(sentences int, relations string) string {
	return tasktest.Lines(sentences, func(i int) string { return fmt.Sprint(i+1, "\n", relations) })
}

func TestSignsOfASwap(t *testing.T) {
	gold := numbered(10, fiveRelations)
	unsure, failed := strings.ReplaceAll(gold, "dobj", "obj"), strings.Replace(gold, fiveRelations, "", 1)
	parsing.Mistakes(t, [][3]string{
		{"%LB (\n%RB )\n" + gold, gold, "swapped: only the gold begins with %LB"}, {gold, "%LB (\n%RB )\n" + gold, ""},
		{failed, gold, "swapped: only the gold has sentences without relations (1)"}, {gold, failed, ""},
		{unsure, gold, "swapped: only the gold has general relations (obj)"}, {gold, unsure, ""},
		{"1 (obj eat fish)", "1 (dobj eat fish)", ""},
	})
	parsing.SwappedFileNames(t, gold, failed)
}

func TestCutsAtALineEnd(t *testing.T) {
	facts := tasktest.Lines(30, func(i int) string { return fmt.Sprintf("det(cat, w%d, %d).", i, 1+i/5) })
	for _, whole := range []string{numbered(6, fiveRelations), facts} {
		lines := strings.SplitAfter(whole, "\n")
		for kept := 2; kept < len(lines)-3; kept++ { // the loss of the last two relations can't be told from a parser's miss
			cut := strings.Join(lines[:kept], "")
			parsing.Mistakes(t, [][3]string{{whole, cut, "cut off"}, {cut, whole, "cut off"}})
		}
	}
	parsing.Mistakes(t, [][3]string{
		{"1 { (det a b) }", "1 { (det a b)\n", "s:1: this { is never closed"},
		{facts, "det(a, b, 1).\n/* a remark\n" + facts, "s:2: this /* is never closed"},
		{numbered(6, fiveRelations), numbered(6, "(det cat the)"), ""},
	})
}

func TestLookAlikeNames(t *testing.T) {
	parsing.Mistakes(t, [][3]string{{"1 (dobj a b)", "1 (DOBJ a b)", `did you mean "dobj"?`}})
	Warned(t, score(schneider(), "(ncsubj a b _)", "(subj a b) (Subj c d)"), `"Subj" and "subj"`)
}

func TestDepBankIsWarnedOfOnlyWhenSwapped(t *testing.T) {
	in := func(name string) string { return Text(testenv.Shared(t, "data/language/relations/depbank560", name)) }
	gold, system := in("gold.gr"), in("system-rasp.gr")
	_, headless, _ := strings.Cut(system, "%RB )")
	parsing.Mistakes(t, [][3]string{{gold, system, ""}, {system, gold, "swapped"}, {headless, gold, "swapped"}})
}

func TestMacroAveragesAreSavedWithTheirRule(t *testing.T) {
	const gold, system = "1 (dobj a b) (det b c) (aux a d) 2 (dobj e f)", "1 (dobj a b) (det b x) (conj a d) 2 (dobj e x)"
	for _, scheme := range []Scheme{Exact, Hierarchical, Unlabelled} {
		res, path := score(Scorer{Scheme: scheme}, gold, system, "macro_precision", "macro_f1"), filepath.Join(t.TempDir(), "results.json")
		if err := res.Save(path); err != nil {
			t.Fatal(err)
		}
		for _, measure := range res.Measures() {
			if loaded := Must(evallib.LoadResults(path)).Scores("s", measure); !loaded.Measure().Pooling.SameRule(res.Scores("s", measure).Measure().Pooling) {
				t.Errorf("%v: %s lost its rule", scheme, measure)
			}
		}
	}
	Near(t, "macro_precision", score(Scorer{Scheme: Exact}, gold, system, "macro_precision").Value("s", "macro_precision"), (0.5+0+0)/3, 1e-12)
}
