package readertest

import (
	"math"
	"strings"
	"testing"
	"unicode/utf8"
)

// signlessLines is the number of last lines in which a cut leaves a valid file of the same items:
// they end in free text or an optional field. A file that stands alone, and judgments, show a cut only by a pattern,
// for which these are too short; their packages test longer ones.
func signlessLines(reader string, file int) int {
	switch {
	case strings.HasPrefix(reader, "ratings"), strings.HasPrefix(reader, "ner joint"), reader == "EVALB parameters",
		strings.HasPrefix(reader, "retrieval") && file == 0, reader == "battles":
		return math.MaxInt
	case reader == "relations", reader == "extraction":
		return 2
	case reader == "alignment with words", reader == "alignment NAACL", reader == "qa", reader == "translation", reader == "regression":
		return 1
	}
	return 0
}

func TestACutAtAnyByteIsNoticedOrHarmless(t *testing.T) {
	forEachFile(t, func(t trial) {
		text := t.file.clean()
		for end := 1; end < len(text); end++ {
			if !utf8.RuneStart(text[end]) || strings.Count(text[end:], "\n") <= signlessLines(t.reader.name, t.at) {
				continue
			}
			if got := t.withText(text[:end]); !t.isNoticed(got) && !t.isRight(got) {
				t.Errorf("%q: got %v; want an error or a warning", text[:end], got)
			}
		}
	})
}
