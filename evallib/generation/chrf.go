package generation

import (
	"fmt"
	"math"

	"evalnb/evallib/generation/internal/ngram"
	"evalnb/evallib/generation/internal/tokenize"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/formula"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/view"
)

// chrF is an F-score of character n-grams, in which recall weighs twice as much as precision.
// chrF++ adds word n-grams. Each segment is scored against the reference that suits it best.
type chrF struct {
	Scorer
	wordOrder int
}

const (
	characterOrder = 6
	chrFBeta       = 2
)

func (c chrF) name() string { return either(c.wordOrder > 0, "chrf++", "chrf") }

func (c chrF) parameters() [2]float64 {
	if c.ChrFEpsilon {
		return [2]float64{chrFBeta, 1}
	}
	return [2]float64{chrFBeta, 0}
}

func (c chrF) counts() (all []string) {
	for order := 1; order <= characterOrder+c.wordOrder; order++ {
		gram := fmt.Sprint("char", order)
		if order > characterOrder {
			gram = fmt.Sprint("word", order-characterOrder)
		}
		for _, side := range []string{"output", "reference", "matched"} {
			all = append(all, c.name()+"_"+side+"_"+gram)
		}
	}
	return all
}

func (c chrF) measures() task.Catalog {
	parameters := c.parameters()
	pooling := task.Formula(formula.ChrF, parameters[:], c.counts()...).OrZero()
	if c.wordOrder > 0 {
		return task.Catalog{define(c.name(), "chrF with single words and pairs of words too; 0 to 100", pooling,
			"chrf2++")}
	}
	return task.Catalog{define(c.name(), "F2 of character 1- to 6-grams, without spaces; 0 to 100", pooling, "chrf2")}
}

func (c chrF) signature(string) string {
	return fmt.Sprintf("case:%s|eff:%s|nc:%d|nw:%d|space:%s", either(c.Lowercase, "lc", "mixed"),
		either(c.ChrFEpsilon, "no", "yes"), characterOrder, c.wordOrder, either(c.ChrFWhitespace, "yes", "no"))
}

func (c chrF) splitWords(tokens []string, text string) []string {
	return tokenize.ChrFWords(tokens, c.cased(text))
}

func (c chrF) count(w *workspace, references []string, output string, row []float64) error {
	c.countBest(w, references, output, row)
	return nil
}

// countBest fills row from the reference with the highest score, the first on a tie.
func (c chrF) countBest(w *workspace, references []string, output string, row []float64) (best int, bestScore float64) {
	characters, outputCharacters := w.numberCharacters(references, output, c.cased, c.ChrFWhitespace)
	if c.wordOrder > 0 {
		w.numberWords(references, output, c.splitWords, c.splitWords)
	}
	parameters := c.parameters()
	for r := range references {
		w.candidate = appendOrders(w.candidate[:0], &w.matcher, characterOrder, characters[r], outputCharacters)
		if c.wordOrder > 0 {
			w.candidate = appendOrders(w.candidate, &w.matcher, c.wordOrder, w.words[r+1], w.words[0])
		}
		score := formula.ChrFOf(parameters[:], w.candidate)
		if math.IsNaN(score) {
			score = 0
		}
		if r == 0 || score > bestScore {
			best, bestScore = r, score
			copy(row, w.candidate)
		}
	}
	return best, bestScore
}

func appendOrders(counts []float64, matcher *ngram.Matcher, orders int, reference, output []int32) []float64 {
	var matches [characterOrder]int
	matcher.Match(matches[:orders], output, reference)
	for n, matched := range matches[:orders] {
		inOutput, inReference := ngram.Total(len(output), n+1), ngram.Total(len(reference), n+1)
		if inReference == 0 { // the output isn't blamed for an order that the reference is too short for
			inOutput = 0
		}
		counts = append(counts, float64(inOutput), float64(inReference), float64(matched))
	}
	return counts
}

func (c chrF) doubts(side traits) []diag.Diagnostic {
	if c.wordOrder == 0 || !side.isUnspaced() || side.isSegmented() {
		return nil
	}
	return []diag.Diagnostic{diag.Warnf(diag.Setting,
		"is in %s, so what chrf++ takes for words are whole phrases; use chrf", side.script())}
}

func (c chrF) explain(page *view.Page, w *workspace, references []string, output string) {
	best, score := c.countBest(w, references, output, make([]float64, len(c.counts())))
	label := referenceLabel(best, len(references))
	if c.wordOrder > 0 {
		page.Heading(fmt.Sprintf("chrF++ %.2f", score))
		ours, theirs := w.words[0], w.words[best+1]
		addMatches(page, label, spaced(c.splitWords(nil, references[best])), ngram.Longest(theirs, c.wordOrder, ours),
			c.wordOrder)
		addMatches(page, "output", spaced(c.splitWords(nil, output)), ngram.Longest(ours, c.wordOrder, theirs),
			c.wordOrder)
		page.Paragraph("These are the words that count beside chrF's characters. " + markLegend)
		return
	}
	page.Heading(fmt.Sprintf("chrF %.2f", score))
	ours, theirs := w.characters[0], w.characters[best+1]
	addMatches(page, label, c.pieces(references[best]), onlyLongest(theirs, ours), characterOrder)
	addMatches(page, "output", c.pieces(output), onlyLongest(ours, theirs), characterOrder)
	page.Paragraph("The characters in matched 6-grams are marked. Shorter matches count too.")
}

// pieces gives the characters that count, each with the spaces that follow it.
func (c chrF) pieces(text string) (pieces []string) {
	for _, r := range c.cased(text) {
		if c.ChrFWhitespace || !tokenize.IsSpace(r) {
			pieces = append(pieces, string(r))
		} else if last := len(pieces) - 1; last >= 0 && pieces[last][len(pieces[last])-1] != ' ' {
			pieces[last] += " "
		}
	}
	return pieces
}

// onlyLongest leaves short matches unmarked, since nearly every letter has one.
func onlyLongest(text, other []int32) []int {
	lengths := ngram.Longest(text, characterOrder, other)
	for i, length := range lengths {
		if length < characterOrder {
			lengths[i] = 0
		}
	}
	return lengths
}
