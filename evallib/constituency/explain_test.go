package constituency

import (
	"context"
	"testing"

	"evalnb/evallib/internal/drawing"
	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/progress"
)

func TestExplainNamesEachFault(t *testing.T) {
	Says(t, score(Scorer{}, "[S [NP a b] c [PP d e]]", "[S a [VP b c] [NP d e]]").Explain("s", "1"),
		"Precision 1/3, recall 1/3, 1 crossing bracket", "gold NP a b missed", "system VP b c crosses a gold bracket", "system NP d e right words, other label")
}

func TestTheDrawingMarksEachFault(t *testing.T) {
	const (
		gold   = "(TOP (S (NP (DT a) (NN b)) (VB c) (PP (IN d) (NN e)) (RB f) (. .)))"
		system = "(TOP (S (DT a) (VP (NN b) (VB c)) (SBAR (IN d) (JJ e)) (ADVP (RB f)) (. .)))"
	)
	got := Inks(t, score(Scorer{}, gold, system).Explain("s", "1"))
	for ink, want := range map[string]string{ // each ends with its entry in the legend
		drawing.Blue:  "NP missed",
		drawing.Red:   "ADVP not in the gold",
		"white":       "VP crossing",
		drawing.Amber: "PP SBAR JJ other label",
		drawing.Grey:  "TOP . . TOP . . not scored",
	} {
		if got[ink] != want {
			t.Errorf("in %s: got %q, want %q", ink, got[ink], want)
		}
	}
	if got := Inks(t, score(Scorer{}, gold, "(S (NP (NN other)))").Explain("s", "1")); got[drawing.Blue]+got[drawing.Red] != "" {
		t.Errorf("a sentence that is left out has the marks %q", got)
	}
}

func TestALongSentenceIsNotDrawn(t *testing.T) {
	res := score(Scorer{Notation: Untagged}, chain("S", 1, 301), chain("S", 2, 301))
	Says(t, res.Explain("s", "1"), "not drawn: its 301 words", "EVALNB_MAX_DRAWN_WORDS")
	t.Setenv("EVALNB_MAX_DRAWN_WORDS", "301")
	if len(Inks(t, res.Explain("s", "1"))) == 0 {
		t.Error("the limit was not raised")
	}
}

func TestAnInterruptedBreakdownHasNoNumbers(t *testing.T) {
	res := score(Scorer{}, rain, rain)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	defer progress.Watch(ctx, nil)()
	table := res.Breakdown("s")
	if Says(t, table, "interrupted"); table.Len() > 0 {
		t.Error(table)
	}
}
