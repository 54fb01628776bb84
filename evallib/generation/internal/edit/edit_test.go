package edit

import (
	"math/rand/v2"
	"testing"
)

func distanceByRows(a, b []int32) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

func TestAlignmentsAreValidAndCheapest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var a Aligner
	for round := range 600 {
		length, symbols, noise := random.IntN(200), 2+random.Int32N(20), random.Float64()
		if round%100 == 0 {
			length = 2500 + random.IntN(1000) // long enough to be halved
		}
		var reference, output []int32
		for range length {
			token := random.Int32N(symbols)
			reference = append(reference, token)
			if random.Float64() > noise*noise {
				output = append(output, token)
				continue
			}
			for range random.IntN(2 + round%3) {
				output = append(output, random.Int32N(symbols))
			}
		}
		i, j, edits := 0, 0, 0
		for _, op := range a.Align(reference, output, int(symbols)) {
			if op <= Substitution && (op == Hit) != (reference[i] == output[j]) {
				t.Fatalf("round %d: step %d pairs %d with %d", round, op, reference[i], output[j])
			}
			if op != Insertion {
				i++
			}
			if op != Deletion {
				j++
			}
			if op != Hit {
				edits++
			}
		}
		if want := distanceByRows(reference, output); edits != want || i != len(reference) || j != len(output) {
			t.Fatalf("round %d: %d edits over %d and %d tokens, want %d over %d and %d",
				round, edits, i, j, want, len(reference), len(output))
		}
	}
}
