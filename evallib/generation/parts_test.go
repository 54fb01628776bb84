package generation_test

// The tokenisers, the stemmer and the searches, beside the reference tools on seeded random input.

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib/generation/internal/edit"
	"evalnb/evallib/generation/internal/porter"
	"evalnb/evallib/generation/internal/ter"
	"evalnb/evallib/generation/internal/tokenize"
	"evalnb/evallib/internal/peertest"
	"evalnb/internal/testenv"
)

var effort = flag.Int("effort", 1, "multiplies the number of random cases that are compared with the reference tools")

// askPeers runs a job of a script in testdata, with JSON in and out.
func askPeers[Answer any](tb testing.TB, script, job string, question any) (answer Answer) {
	tb.Helper()
	command := exec.Command(testenv.Python(tb, "sacrebleu", "rouge_score", "jiwer"), "testdata/"+script, job)
	command.Stdin = bytes.NewReader(peertest.Must(json.Marshal(question)))
	command.Stderr = os.Stderr
	if err := json.Unmarshal(peertest.Must(command.Output()), &answer); err != nil {
		tb.Fatal(err)
	}
	return answer
}

var awkwardPieces = []string{
	" ", " ", " ", " ", "  ", "\t", "\n", "\r", "\u00a0", "\u2009", "\u3000", "\u0085", "\x1c", "\u200b", "\u2028",
	".", ".", ",", "-", "'", "'s", "'S", "1", "25", "٣", "²", "(", ")", "!", "$", "#", "\"", "_", "/", "\\", "€", "😀",
	"&amp;", "&quot;", "&lt;", "&gt;", "&", "lt;", "&AMP;", "<skipped>", "<SKIPPED>", "“", "…", "—", "。", "，", "・", "（",
	"a", "the", "The", "cat", "cats", "running", "é", "e\u0301", "ß", "ẞ", "İ", "I", "Σ", "ΟΔΟΣ", "\u212a", "ǅ",
	"中", "文", "龼", "𠀀", "ひら", "カタ", "한", "ไทย", "да", "Да", "\ufeff", "\u00ad",
}

func awkwardText(random *rand.Rand, pieces int) string {
	var text strings.Builder
	for range random.IntN(pieces + 1) {
		text.WriteString(awkwardPieces[random.IntN(len(awkwardPieces))])
	}
	return text.String()
}

func TestTokensEqualThePeers(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	var texts []string
	for range 500 * *effort {
		var numeric []byte
		for range random.IntN(8) {
			numeric = append(numeric, "..,-11a $"[random.IntN(9)])
		}
		texts = append(texts, awkwardText(random, 14), string(numeric))
	}
	ways := map[string]tokenize.Func{
		"13a": tokenize.V13a, "intl": tokenize.International, "zh": tokenize.Chinese, "char": tokenize.Characters,
		"none": tokenize.Fields, "chrf++": tokenize.ChrFWords, "jiwer": tokenize.Spoken,
		"lower": func(_ []string, text string) []string { return []string{tokenize.Lower(text)} },
		"rouge": func(_ []string, text string) []string { return tokenize.Alphanumeric(nil, tokenize.Lower(text)) },
	}
	for bits := range 16 {
		tercom := tokenize.Tercom{
			CaseSensitive: bits&8 != 0, Normalized: bits&4 != 0, NoPunctuation: bits&2 != 0, Asian: bits&1 != 0,
		}
		ways[fmt.Sprintf("output %04b", bits)] = tercom.Output
		ways[fmt.Sprintf("reference %04b", bits)] = tercom.Reference
	}
	want := askPeers[map[string][][]string](t, "parts.py", "tokens", texts)
	for name, split := range ways {
		for i, text := range texts {
			if got := split(nil, text); !slices.Equal(got, want[name][i]) {
				t.Errorf("%s of %q = %q, want %q", name, text, got, want[name][i])
				break
			}
		}
	}
}

func TestStemsEqualNLTK(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(2, 2))
	pieces := strings.Fields(`a e i o u y y b l l s t z w x 1 ss ll ies ied eed ed ing at bl iz ational tional
		enci anci izer bli alli entli eli ousli fulli logi ization ation ator alism iveness fulness ousness aliti
		iviti biliti icate
		ative alize iciti ical ful ness al ance ence er ic able ible ant ement ment ent ion ou ism ate iti ous ive ize
		ly ally logy sky news dying hop gener`)
	words := make([]string, 10000**effort)
	for i := range words {
		for range 1 + random.IntN(4) {
			words[i] += pieces[random.IntN(1+random.IntN(len(pieces)))]
		}
		words[i] += pieces[random.IntN(len(pieces))]
	}
	for i, want := range askPeers[[]string](t, "parts.py", "stems", words) {
		if got := porter.Stem(words[i]); got != want {
			t.Fatalf("the stem of %q is %q, want %q", words[i], got, want)
		}
	}
}

// noisyPair is a reference and an output made from it by edits, gaps and moves.
func noisyPair(random *rand.Rand, length int, symbols int32) [2][]int32 {
	reference, output := []int32{}, []int32{}
	noise := random.Float64() * random.Float64()
	for range length {
		token := random.Int32N(symbols)
		reference = append(reference, token)
		if random.Float64() > noise {
			output = append(output, token)
			continue
		}
		for range random.IntN(3) {
			output = append(output, random.Int32N(symbols))
		}
	}
	for range random.IntN(4) {
		from := random.IntN(len(output) + 1)
		to := from + random.IntN(1+random.IntN(len(output)-from+1))
		run := slices.Clone(output[from:to])
		output = slices.Delete(output, from, to)
		if random.IntN(3) > 0 {
			output = slices.Insert(output, random.IntN(len(output)+1), run...)
		}
	}
	if random.IntN(10) == 0 {
		output = output[:min(len(output), random.IntN(12))]
	}
	if random.IntN(2) == 0 {
		return [2][]int32{output, reference}
	}
	return [2][]int32{reference, output}
}

func TestAlignmentsEqualRapidFuzz(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 3))
	var pairs [][2][]int32
	for i := range 400 * *effort {
		longest := 200
		if i%20 == 0 {
			longest = 20000
		}
		pairs = append(pairs, noisyPair(random, random.IntN(longest), 2+random.Int32N(20)))
	}
	var aligner edit.Aligner
	for i, want := range askPeers[[]string](t, "parts.py", "alignments", pairs) {
		var got []byte
		for _, op := range aligner.Align(pairs[i][0], pairs[i][1], 22) {
			got = append(got, "erdi"[op])
		}
		if string(got) != want {
			t.Errorf("pair %d, of %d and %d tokens, is aligned in another way", i, len(pairs[i][0]), len(pairs[i][1]))
		}
	}
}

func TestShiftsEqualSacreBLEU(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(4, 4))
	var pairs [][2][]int32
	for i := range 100 * *effort {
		longest := 20
		if i%10 == 0 {
			longest = 130 // beyond the beam, and the limit on shifts tried
		}
		pairs = append(pairs, noisyPair(random, random.IntN(longest), 2+random.Int32N(int32(longest))))
	}
	long := noisyPair(random, 400, 9)
	pairs = append(pairs, [2][]int32{append(long[0], long[1]...), {1, 2, 3}}) // the beam must widen
	var searcher ter.Searcher
	for i, want := range askPeers[[]int](t, "parts.py", "ter", pairs) {
		if got := searcher.Search(pairs[i][0], pairs[i][1]).Edits; got != want {
			t.Errorf("%v needs %d edits, want %d", pairs[i], got, want)
		}
	}
}
