package generation

import (
	"fmt"
	"slices"

	"evalnb/evallib/generation/internal/edit"
	"evalnb/evallib/generation/internal/lcs"
	"evalnb/evallib/generation/internal/ngram"
	"evalnb/evallib/generation/internal/ter"
	"evalnb/evallib/generation/internal/tokenize"
	"evalnb/evallib/internal/names"
	"evalnb/internal/limit"
)

// segmentLimit is for the measures that align two texts, whose time or memory can grow faster than the texts.
var segmentLimit = limit.Limit{Variable: "EVALNB_MAX_ALIGNED_TOKENS", Default: 200_000}

// pairLimit is for rougeLsum, which compares each sentence of the output with each of the reference.
var pairLimit = limit.Limit{Variable: "EVALNB_MAX_SENTENCE_PAIRS", Default: 10_000_000}

// A workspace is the memory that one goroutine reuses from segment to segment.
type workspace struct {
	longest, mostPairs int64

	vocabulary     tokenize.Vocabulary
	tokens         []string
	row, candidate []float64

	// The segment's texts as numbers: the output, then each reference.
	words, characters [][]int32
	rougeTexts        []rougeText // empty until the first of the ROUGE measures needs them
	rougeSymbols      int

	matcher  ngram.Matcher
	aligner  edit.Aligner
	searcher ter.Searcher
	finder   lcs.Finder
	union    []bool
	unused   []int32
}

func newWorkspace() *workspace {
	return &workspace{longest: segmentLimit.Value(), mostPairs: pairLimit.Value()}
}

// numberWords tokenises a segment's texts. What it gives is valid until the next call.
func (w *workspace) numberWords(references []string, output string, ofReference, ofOutput tokenize.Func) ([][]int32,
	[]int32) {
	w.vocabulary.Reset()
	w.words = resized(w.words, 1+len(references))
	w.tokens = ofOutput(w.tokens[:0], output)
	w.words[0] = w.vocabulary.Tokens(w.words[0][:0], w.tokens)
	for r, reference := range references {
		w.tokens = ofReference(w.tokens[:0], reference)
		w.words[r+1] = w.vocabulary.Tokens(w.words[r+1][:0], w.tokens)
	}
	return w.words[1:], w.words[0]
}

// numberCharacters is numberWords for the characters of the prepared texts.
func (w *workspace) numberCharacters(references []string, output string, prepare func(string) string,
	withSpaces bool) ([][]int32, []int32) {
	w.vocabulary.Reset()
	w.characters = resized(w.characters, 1+len(references))
	w.characters[0] = w.vocabulary.Characters(w.characters[0][:0], prepare(output), withSpaces)
	for r, reference := range references {
		w.characters[r+1] = w.vocabulary.Characters(w.characters[r+1][:0], prepare(reference), withSpaces)
	}
	return w.characters[1:], w.characters[0]
}

func (w *workspace) checkLength(measure, unit string, reference, output []int32) error {
	if n := max(len(reference), len(output)); int64(n) > w.longest {
		return fmt.Errorf("for %s, a text of %s is longer than %v; cut it into shorter segments",
			measure, names.Count(n, unit), segmentLimit)
	}
	return nil
}

// resized keeps the old elements, and with them the memory that they hold.
func resized[T any](s []T, size int) []T { return slices.Grow(s[:0], size)[:size] }
