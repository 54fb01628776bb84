package tree

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func (b *Bank) describe() string {
	var text strings.Builder
	for i, t := range b.Trees {
		fmt.Fprint(&text, "\nline ", t.Line)
		for _, n := range b.Nodes(i) {
			fmt.Fprint(&text, " ", n.Label, "/", n.Kind, "/", n.Parent)
		}
	}
	return fmt.Sprint(text.String(), b.blanks, b.indented)
}

func randomText(r *rand.Rand, trees int, separators ...string) string {
	labels := strings.Fields("S NP NP-SBJ-1 NP-SBJ-12 -NONE- $ ADVP|PRT 句 '' #")
	words := strings.Fields(`a eightabc sevenab fifteenabcdefgh sixteenabcdefghi seventeenabcdefgh 's $ café *T*-1 a&b " 東京`)
	pick := func(from []string) string { return from[r.IntN(len(from))] }
	var phrase func(depth int) string
	phrase = func(depth int) string {
		text := "(" + pick(labels)
		if r.IntN(5) < depth {
			return text + " " + pick(words) + ")"
		}
		for range 1 + r.IntN(3) {
			text += pick(separators) + phrase(depth+1)
		}
		return text + ")"
	}
	var text strings.Builder
	for range trees {
		text.WriteString(pick([]string{phrase(0), phrase(0), "( " + phrase(0) + " )", "(())", "", "# a comment"}) + "\n")
	}
	return text.String()
}

func parsed(t *testing.T, text string) *Bank {
	t.Helper()
	b := &Bank{text: text}
	if _, err := b.parseWhole(Tagged, '(', func(_ int, format string, _ ...any) error { return errors.New(format) }); err != nil {
		t.Fatal(err, text)
	}
	return b
}

func TestUsualSpacingIsReadAsAnyOther(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		text := randomText(r, 10, " ", " ", " ", "", "\n  ")
		if got, want := parsed(t, text).describe(), parsed(t, strings.ReplaceAll(text, " ", "\t")).describe(); got != want {
			t.Fatalf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestPartsAreReadAsTheWhole(t *testing.T) {
	r, joined := rand.New(rand.NewPCG(1, 2)), 0
	for round := range 100 {
		text := randomText(r, 12, " ", []string{" ", "\n ", "\n"}[round%3]) // the last lets a cut fall inside a tree
		if b := (&Bank{text: text}); b.parseInParts(Tagged, '(', 2+round%4) {
			if joined++; b.describe() != parsed(t, text).describe() {
				t.Fatalf("%s: got %s, want %s", text, b.describe(), parsed(t, text).describe())
			}
		}
	}
	if joined < 50 || joined == 100 {
		t.Errorf("%d of 100 texts were read in parts", joined)
	}
}

func TestAFaultInALargeFileHasItsLine(t *testing.T) {
	const tree, lines = "(S (NP (NN Rain)) (VP (VBD fell)) (. .))\n", 60_000
	b := &Bank{text: strings.Repeat(tree, lines) + "(S (NN a)\n" + tree}
	if err := b.parse(Tagged, func(line int, _ string, _ ...any) error { return fmt.Errorf("%d", line) }); fmt.Sprint(err) != fmt.Sprint(lines+1) {
		t.Errorf("got the line %v", err)
	}
}
