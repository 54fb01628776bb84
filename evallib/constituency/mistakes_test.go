package constituency

import (
	"strings"
	"testing"

	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/tasktest"
	"evalnb/internal/testenv"
)

var parsing = tasktest.Task[Gold, System]{LoadGold: LoadGold, ReadGold: ReadGold, LoadSystems: LoadSystems, ReadSystem: ReadSystem, Evaluate: Evaluate}

func TestSignsOfASwap(t *testing.T) {
	const snow = "(S (NP (NN Snow)) (VBD melted))"
	with := func(label string) string { return strings.Replace(rain, "NP", label, 1) + "\n" }
	whole, traced := rain+"\n"+snow+"\n"+rain, strings.Replace(rain, "(. .)", "(-NONE- *) (. .)", 1)
	parsing.Mistakes(t, [][3]string{
		{rain, traced, "s has traces (-NONE-) where the gold has none: are gold and system swapped?"}, {traced, rain, ""},
		{rain, with("NP-SBJ"), "1 function tag such as NP-SBJ where the gold has 0"}, {with("NP-SBJ"), rain, ""},
		{with("NP-TMP") + strings.Repeat(with("NP"), 20), strings.Repeat(with("NP-SBJ"), 21), "21 function tags"},
		{with("NP-TMP") + with("NP"), strings.Repeat(with("NP-TMP"), 2), ""},
		{rain, with("S|<NN-VBD>"), ""},
		{rain + "\n(())\n" + rain, whole, "where the gold has a failed parse (2): are gold and system swapped?"},
		{rain + "\n\n" + rain, whole, "blank lines in place of the others, as a parser's output does: are gold and system swapped?"},
	})
	parsing.SwappedFileNames(t, rain, with("PP"))
}

func TestBinarisedTrees(t *testing.T) {
	gold := strings.Repeat(rain+"\n", 20)
	parsing.Mistakes(t, [][3]string{
		{gold, strings.ReplaceAll(gold, "VP", "@S"), "20 brackets with labels that the gold never uses (@S)"},
		{gold, strings.Replace(gold, "VP", "X", 3), ""},
	})
}

func TestEveryCutIsRefused(t *testing.T) {
	trees := rain + "\n(S (NP (NN Snow)) (VBD melted))\n(S (VB Go))"
	for _, whole := range []string{trees, strings.NewReplacer(" (", "\n  (", "\n", "\n\n").Replace(trees)} {
		for end := 1; end < len(whole); end++ {
			parsing.Mistakes(t, [][3]string{{whole, whole[:end], "cut off"}, {whole[:end], whole, "cut off"}})
		}
	}
}

func TestRealTreesGetNoNeedlessWarning(t *testing.T) {
	in := func(name string) string { return Text(testenv.Shared(t, "data/language/constituency/gum", name)) }
	gold, lal := in("gold.trees"), in("system-lal.trees")
	for _, system := range []string{lal, in("system-stanford.trees")} {
		for warning := range strings.Lines(parsing.Complaints(gold, system)) {
			if !strings.Contains(warning, "tagged as punctuation") {
				t.Error(warning)
			}
		}
	}
	parsing.Mistakes(t, [][3]string{{lal, gold, "swapped"}})
}

func TestFirstLinesThatAreNoTitle(t *testing.T) {
	const notice = "*x*x*x*x*x*x*\n*x*   Copyright (C) 1995   *x*\n*x*x*x*x*x*x*\n\n"
	parsing.Mistakes(t, [][3]string{
		{notice + "( (S \n    (NP-SBJ (NN Rain) )\n    (VP (VBD fell) )\n    (. .) ))\n", rain, ""},
		{rain + "\n" + rain, "null\n" + rain, "no parse of 1 sentence (1)"},
	})
}
