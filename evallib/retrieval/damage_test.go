package retrieval_test

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func damaged(random *rand.Rand, text string) string {
	pieces := []string{"", " ", "\t", "\n", "#", `"`, ",", ".", "-", "e", "0", "9", "é", "\v", "\u00a0", "{", "99999999999999999999", strings.Repeat("7", 240)}
	for range 1 + random.IntN(2) {
		at := random.IntN(len(text))
		text = text[:at] + pieces[random.IntN(len(pieces))] + text[min(len(text), at+random.IntN(3)):]
	}
	return text
}

// wantBothPathsAlike relies on a leading space sending a line down the slow path.
func wantBothPathsAlike(t *testing.T, text string, asGold bool) {
	t.Helper()
	read := func(text string) values {
		if gold, err := goldOf(text); asGold && err == nil {
			return gradesIn(gold)
		} else if run, err := runOf(text); !asGold && err == nil {
			return scoresIn(run)
		}
		return nil
	}
	end := "#" + strings.Repeat(" ", 300) + "\n"
	wantEqual(t, text, read(text+"\n"+end), read(" "+strings.ReplaceAll(text, "\n", "\n ")))
}

func TestBothPathsReadDamageAlike(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	for _, format := range []string{
		"1 Q0 d%[1]d %[1]d -%[1]d.25 tag", "1\tQ0\td%[1]d\t%[1]d\t-%[1]d.25\ttag", "1\td%[1]d\t%[1]d", "1 0 d%d 1",
		"%[1]d Q0 d 1 123456789%[1]d.%[1]d23456789 tag%[1]d", "1 Q0 d%[1]d %[1]d %[1]d.5e-0%[1]d x",
	} {
		for range 300 {
			if wantBothPathsAlike(t, damaged(random, lines(8, format)), strings.HasPrefix(format, "1 0")); t.Failed() {
				return
			}
		}
	}
}

func TestBetweenTabsAnIDMayHoldASpace(t *testing.T) {
	rows := lines(30, "q\td%d\t1\tok")
	for _, odd := range []string{"q\tApollo 11\t2\t\n", "q\tApollo 11\t2\tok\n", "q 7\tApollo\t2\t\n"} {
		fields := strings.Split(odd, "\t")
		text := "topic\tdocument\tscore\tnote\n" + rows + odd + strings.ReplaceAll(rows, "\td", "\te")
		wantEqual(t, odd, must(goldOf(text)).Grades(fields[0])[fields[1]], 2.0)
		wantEqual(t, odd, must(runOf(text)).Scores(fields[0])[fields[1]], 2.0)
	}
}

// FuzzPlainLines follows lines that fix the layout, and whose shape the fast path has learnt.
func FuzzPlainLines(f *testing.F) {
	start := lines(30, "1 Q0 d%[1]d %[1]d -%[1]d.25 tag")
	f.Add("1 Q0 e 31 -31.25 tag\n2 Q0 e 1 0.12345678901234567 tag\n1 Q0 f 32 1e-3 tag")
	f.Fuzz(func(t *testing.T, text string) {
		// A space in front would change what these mean.
		if !strings.ContainsAny(text, "\r\x1a\ufeff") {
			wantBothPathsAlike(t, start+text, false)
		}
	})
}

// TestOneWriterFillsManyChunks has some ten megabytes of rows with no block's end between them.
func TestOneWriterFillsManyChunks(t *testing.T) {
	const documents = 50_000
	for _, stem := range []string{strings.Repeat("x", 200), strings.Repeat("x", 27)} {
		text := `{"1": {` + "\n" + lines(documents, `"`+stem+`%[1]d": -%[1]d,`)
		ranked := must(runOf(text + `"last": -1e9}}`)).Documents("1")
		wantEqual(t, "documents", len(ranked), documents+1)
		for i, document := range ranked[:documents] {
			if document != stem+strconv.Itoa(i+1) {
				t.Fatalf("rank %d has %s", i+1, document)
			}
		}
		_, err := runOf(text + `"` + stem + `49000": 0}}`)
		wantError(t, err, "(first on line 49001)")
	}
}
