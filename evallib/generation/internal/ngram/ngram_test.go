package ngram

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMatchAgainstCountingEachNGram(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	longest, symbols := 30, int32(3)
	text := func() []int32 {
		tokens := make([]int32, random.IntN(longest))
		for i := range tokens {
			tokens[i] = random.Int32N(symbols)
		}
		return tokens
	}
	count := func(text []int32, n int) map[string]int {
		counts := map[string]int{}
		for i := 0; i+n <= len(text); i++ {
			counts[spelling(text[i:i+n])]++
		}
		return counts
	}
	var m Matcher
	for round := range 500 {
		if round == 490 {
			longest, symbols = 5000, 1000 // on both sides of the direct table's limit
		}
		output, references := text(), [][]int32{text(), text(), text()}[:1+random.IntN(3)]
		got, want := make([]int, 6), make([]int, 6)
		m.Match(got, output, references...)
		for order := range want {
			most := map[string]int{}
			for _, reference := range references {
				for gram, n := range count(reference, order+1) {
					most[gram] = max(most[gram], n)
				}
			}
			for gram, inOutput := range count(output, order+1) {
				want[order] += min(inOutput, most[gram])
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%v against %v: got %v, want %v", output, references, got, want)
		}
	}
}

func TestLongestGivesAClippedTokenToTheLongerMatch(t *testing.T) {
	got := Longest([]int32{1, 9, 1, 2, 3, 9, 4, 4}, 4, []int32{4, 1, 2, 3})
	if want := []int{0, 0, 3, 3, 3, 0, 1, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
