package generation_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib/generation"
	"evalnb/evallib/internal/peertest"
)

// awkwardCorpus has outputs and references that share most pieces, and some that are empty.
func awkwardCorpus(random *rand.Rand, segments, references int) ([][]string, []string) {
	sides := make([][]string, 1+references)
	for range segments {
		pieces := make([]string, random.IntN(1+random.IntN(25)))
		for i := range pieces {
			pieces[i] = awkwardText(random, 2) + []string{" ", " ", "", "cats ", "the\n"}[random.IntN(5)]
		}
		for s := range sides {
			own := slices.Clone(pieces)
			for n := random.IntN(4); n > 0 && len(own) > 0; n-- {
				i, j := random.IntN(len(own)), random.IntN(len(own))
				own[i], own[j] = own[j], []string{own[i], awkwardText(random, 3), ""}[random.IntN(3)]
			}
			sides[s] = append(sides[s], strings.Join(own, ""))
		}
	}
	return sides[1:], sides[0]
}

func TestScoresEqualThePeersOnAwkwardText(t *testing.T) {
	t.Parallel()
	type corpus struct {
		Settings   map[string]any
		References [][]string
		Outputs    []string
	}
	random := rand.New(rand.NewPCG(5, 5))
	cases := make([]corpus, 200**effort)
	for i := range cases {
		c := &cases[i]
		c.References, c.Outputs = awkwardCorpus(random, 1+random.IntN(3), 1+random.IntN(2)*random.IntN(3))
		smoothing := random.IntN(4)
		c.Settings = map[string]any{
			"Tokenizer":      []string{"13a", "13a", "13a", "intl", "zh", "char", "none"}[random.IntN(7)],
			"Smoothing":      []string{"exp", "none", "floor", "add-k"}[smoothing],
			"SmoothingValue": 0.3 * float64(smoothing/2*random.IntN(2)),
		}
		for name := range strings.FieldsSeq(
			"Lowercase NoPunctuation ChrFWhitespace ChrFEpsilon TERCaseSensitive TERNormalized TERAsian Stem") {
			c.Settings[name] = random.IntN(3) == 0
		}
	}
	for i, want := range askPeers[[]map[string]float64](t, "scores.py", "scores", cases) {
		c := cases[i]
		var scorer generation.Scorer
		if err := json.Unmarshal(peertest.Must(json.Marshal(c.Settings)), &scorer); err != nil {
			t.Fatal(err)
		}
		res := evaluate(scorer, c.References, c.Outputs, slices.Sorted(maps.Keys(want))...)
		for measure, value := range want {
			what := fmt.Sprintf("%s of %q against %q with %v", measure, c.Outputs, c.References, c.Settings)
			peertest.Near(t, what, res.Value("s", measure), value, tolerance)
		}
		if res.Explain("s", "1").String() == "" || t.Failed() {
			t.Fatalf("case %d fails, or is not explained", i)
		}
	}
}
