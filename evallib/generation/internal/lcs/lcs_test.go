package lcs

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func pairsByFullTable(a, b []int32) (pairs [][2]int) {
	table := make([][]int, len(a)+1)
	for i := range table {
		table[i] = make([]int, len(b)+1)
		for j := 1; i > 0 && j <= len(b); j++ {
			table[i][j] = max(table[i-1][j], table[i][j-1])
			if a[i-1] == b[j-1] {
				table[i][j] = table[i-1][j-1] + 1
			}
		}
	}
	for i, j := len(a), len(b); i > 0 && j > 0; {
		switch {
		case a[i-1] == b[j-1]:
			i, j = i-1, j-1
			pairs = append(pairs, [2]int{i, j})
		case table[i][j-1] > table[i-1][j]:
			j--
		default:
			i--
		}
	}
	return pairs
}

func TestAgainstTheFullTable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var f Finder
	for range 600 {
		symbols := 1 + random.IntN(40)
		text := func() []int32 {
			tokens := make([]int32, random.IntN(1+random.IntN(300)))
			for i := range tokens {
				tokens[i] = random.Int32N(int32(symbols))
			}
			return tokens
		}
		a, b := text(), text()
		want := pairsByFullTable(a, b)
		var got [][2]int
		f.Trace(a, b, symbols, func(i, j int) { got = append(got, [2]int{i, j}) })
		if length := f.Length(a, b, symbols); length != len(want) || !slices.Equal(got, want) {
			t.Fatalf("%v and %v: got length %d and pairs %v, want %v", a, b, length, got, want)
		}
	}
}
