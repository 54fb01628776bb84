package dependency

import (
	"strings"
	"testing"

	"evalnb/evallib/internal/drawing"
	. "evalnb/evallib/internal/peertest"
)

const (
	goldParse   = "She/2/nsubj ate/0/root fish/2/obj with/5/case forks/2/obl"
	systemParse = "She/2/nsubj ate/0/root fish/2/iobj with/5/case forks/3/nmod"
)

func TestExplainNamesEachFault(t *testing.T) {
	Says(t, scoreTyped(Scorer{}, goldParse, systemParse).Explain("s", "1"),
		"Gold words scored: 5. With the right head: 4. With the right relation too: 3.",
		"3 fish obj of 2 ate iobj of 2 ate relation", "5 forks obl of 2 ate nmod of 3 fish head, relation")
	Says(t, scoreTyped(Scorer{}, "can/3/aux not/3/advmod go/0/root", "cannot/2/aux go/0/root").Explain("s", "1"),
		"With the right head: 1.", "1 can aux of 3 go not a word in the parse", "1 cannot aux of 2 go not a word in the gold")
	Says(t, score(Scorer{}, cafe, strings.Replace(cafe, "café\tNOUN\t_\t_", "cafe\tX\t_\tCase=Nom", 1)).Explain("s", "1"), "tag (X for NOUN), lemma (cafe for café), features")
	selected := scoreTyped(Scorer{Relations: []string{"obj"}}, goldParse, systemParse).Explain("s", "1")
	if Says(t, selected, "Gold words scored: 1. With the right head: 1. With the right relation too: 0."); strings.Contains(selected.String(), "5 forks") {
		t.Error(selected)
	}
}

func TestTheDrawingMarksEachFault(t *testing.T) {
	for parses, inks := range map[[2]string]map[string]string{ // each ends with its entry in the legend
		{goldParse, systemParse}: {
			drawing.Blue: "obl missed", drawing.Red: "nmod not in the gold", drawing.Amber: "obj iobj right head, wrong relation", "#555555": "nsubj case root nsubj case root",
		},
		{"a/2/det b/0/root", "ab/0/dep"}: {drawing.Blue: "det root a b missed", drawing.Red: "dep ab not in the gold"},
	} {
		got := Inks(t, scoreTyped(Scorer{}, parses[0], parses[1]).Explain("s", "1"))
		for ink, want := range inks {
			if got[ink] != want {
				t.Errorf("%s, in %s: got %q, want %q", parses[1], ink, got[ink], want)
			}
		}
	}
}
