package gramrel

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/progress"
)

func TestMacroAveragesAboveOneAreWarnedOf(t *testing.T) {
	const system = "(ncmod _ a b) (xmod _ c d) (xmod _ e f) (xmod _ g h)"
	for _, c := range []struct {
		measure, gold string
		want          float64
	}{
		{"macro_precision", "(mod _ a b) (mod _ c d) (mod _ e f) (mod _ g h)", (1.0 + 1) / 1},
		{"macro_recall", "(mod _ c d) (mod _ e f) (xmod _ g h)", (0 + 3.0) / 2},
	} {
		s := Scorer{Hierarchy: RASPHierarchy()}
		res := score(s, c.gold, system, c.measure)
		Near(t, c.measure, res.Value("s", c.measure), c.want, 1e-12)
		warning := fmt.Sprintf("s %s is %.4f, above 1", c.measure, c.want)
		Warned(t, res, warning)
		Warned(t, score(s, c.gold, system, "macro_f1"), warning)
		for _, quiet := range []fmt.Stringer{score(s, c.gold, system), score(s, system, system, "macro_f1"), score(Scorer{Scheme: Exact}, c.gold, system, "macro_f1")} {
			if strings.Contains(quiet.String(), "above 1") {
				t.Error(quiet)
			}
		}
	}
}

func repeated(format string, n int) string {
	return tasktest.Lines(n, func(i int) string { return fmt.Sprintf(format, i) })
}

// A countdown is interrupted once it has been asked so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestInterruptStopsWithinASentence(t *testing.T) {
	const n, endless = 1000, "dobj(A) and dobj(B) and dobj(C) and dobj(D) and dobj(E) and det"
	gold, system := Must(NewGold(repeated("(dobj a_%[1]d b_%[1]d)", n))), Must(NewSystem("s", repeated("(dobj c_%[1]d d_%[1]d)", n)))
	for name, s := range map[string]Scorer{
		"scheme":    {},
		"selection": {Only: endless},
		"negation":  {Only: "dobj and not (" + endless + ")"},
		"mapping":   {Mappings: []Mapping{{Name: "m", Recall: []string{"dobj(V) and " + endless + " -> dobj(V)"}}}},
	} {
		// Selecting asks once for each relation of either side, so this ends in the midst of matching.
		release := progress.Watch(&countdown{t.Context(), 2*n + n/2}, nil)
		_, err := s.Evaluate(gold, []*System{system})
		if release(); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
