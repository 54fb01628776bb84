package generation

import (
	"fmt"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/generation/internal/ngram"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/formula"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/view"
)

// bleu is the geometric mean of the precisions of 1- to 4-grams, times a penalty for a short output.
// An n-gram is matched at most as often as one reference has it.
type bleu struct{ Scorer }

const bleuOrder = 4

// Places in a row of BLEU's counts. Those before sentenceBLEUAt are formula.BLEU's.
const (
	matchesAt      = 2
	totalsAt       = matchesAt + bleuOrder
	sentenceBLEUAt = totalsAt + bleuOrder
)

var smoothings = map[string]struct{ method, usualValue float64 }{
	"exp": {formula.SmoothExp, 0}, "none": {formula.SmoothNone, 0},
	"floor": {formula.SmoothFloor, 0.1}, "add-k": {formula.SmoothAddK, 1},
}

func (bleu) counts() []string {
	return []string{
		"output_tokens", "reference_tokens",
		"matched_1grams", "matched_2grams", "matched_3grams", "matched_4grams",
		"output_1grams", "output_2grams", "output_3grams", "output_4grams", "sentence_bleu",
	}
}

func (b bleu) measures() task.Catalog {
	counts := b.counts()
	parameters := []float64{smoothings[b.Smoothing].method, b.SmoothingValue}
	ratio := define("length_ratio", "the output's tokens / the reference's", evallib.Ratio(counts[0], counts[1]))
	ratio.Descriptive = true
	all := task.Catalog{
		define("bleu", "the geometric mean of the precisions of 1- to 4-grams, times the brevity penalty; 0 to 100",
			task.Formula(formula.BLEU, parameters, counts[:sentenceBLEUAt]...).OrZero(), "sacrebleu"),
		define("sentence_bleu",
			"each segment's own BLEU, over the orders that it is long enough for; their mean is not BLEU",
			evallib.Mean("sentence_bleu")),
		task.Proportion("brevity_penalty", "exp(1 − the reference's tokens / the output's) for a short output, else 1",
			task.Formula(formula.BrevityPenalty, nil, counts[:matchesAt]...)),
		ratio,
	}
	for n := range bleuOrder {
		all = append(all, task.Proportion(fmt.Sprintf("precision_%dgrams", n+1),
			fmt.Sprintf("the share of the output's %d-grams that BLEU matches", n+1),
			evallib.Ratio(counts[matchesAt+n], counts[totalsAt+n])))
	}
	return all
}

func (b bleu) signature(measure string) string {
	smoothing := b.Smoothing
	if b.SmoothingValue > 0 {
		value := fmt.Sprintf("%.2f", b.SmoothingValue)
		if exact := fmt.Sprint(b.SmoothingValue); len(exact) > len(value) {
			value = exact
		}
		smoothing += "[" + value + "]"
	}
	return fmt.Sprintf("case:%s|eff:%s|tok:%s|smooth:%s",
		either(b.Lowercase, "lc", "mixed"), either(measure == "sentence_bleu", "yes", "no"), b.Tokenizer, smoothing)
}

func (b bleu) split(tokens []string, text string) []string {
	return tokenizers[b.Tokenizer](tokens, b.cased(text))
}

func (b bleu) count(w *workspace, referenceTexts []string, outputText string, row []float64) error {
	references, output := w.numberWords(referenceTexts, outputText, b.split, b.split)
	var matches [bleuOrder]int
	w.matcher.Match(matches[:], output, references...)
	row[0], row[1] = float64(len(output)), float64(closestLength(references, len(output)))
	for n, matched := range matches {
		row[matchesAt+n] = float64(matched)
		row[totalsAt+n] = float64(ngram.Total(len(output), n+1))
	}
	parameters := [2]float64{smoothings[b.Smoothing].method, b.SmoothingValue}
	row[sentenceBLEUAt] = formula.SentenceBLEU(parameters[:], row[:sentenceBLEUAt])
	return nil
}

// closestLength is the length of the reference that is nearest to the output's, the shorter on a tie.
func closestLength(references [][]int32, length int) int {
	gap := func(n int) int { return max(n-length, length-n) }
	closest := len(references[0])
	for _, reference := range references[1:] {
		if n := len(reference); gap(n) < gap(closest) || gap(n) == gap(closest) && n < closest {
			closest = n
		}
	}
	return closest
}

func (b bleu) doubts(side traits) (all []diag.Diagnostic) {
	splitsLetters := b.Tokenizer == "char" || b.Tokenizer == "unicode" || b.Tokenizer == "zh" && side.isChinese()
	if side.isUnspaced() && !side.isSegmented() && !splitsLetters {
		all = append(all, diag.Warnf(diag.Setting,
			"is in %s, which the tokenizer %s doesn't cut into words, so BLEU means little; use %s",
			side.script(), b.Tokenizer, using("Tokenizer", either(side.isChinese(), "zh", "char"))))
	}
	if side.looksTokenised() && b.Tokenizer != "none" && b.Tokenizer != "char" {
		all = append(all, diag.Warnf(diag.OddContent,
			`looks tokenised, as many segments end in " ."; BLEU compares with published scores only on plain text. `+
				`If you mean it, use generation.Scorer{Tokenizer: "none"}`))
	}
	return all
}

func (b bleu) explain(page *view.Page, w *workspace, referenceTexts []string, outputText string) {
	row := make([]float64, len(b.counts()))
	if err := b.count(w, referenceTexts, outputText, row); err != nil {
		page.Paragraph(err.Error())
		return
	}
	page.Heading(fmt.Sprintf("BLEU %.2f, as a sentence", row[sentenceBLEUAt]))
	output, references := w.words[0], w.words[1:]
	for r, reference := range references {
		addMatches(page, referenceLabel(r, len(references)), spaced(b.split(nil, referenceTexts[r])),
			ngram.Longest(reference, bleuOrder, output), bleuOrder)
	}
	addMatches(page, "output", spaced(b.split(nil, outputText)), ngram.Longest(output, bleuOrder, references...),
		bleuOrder)
	var shares []string
	for n := range bleuOrder {
		shares = append(shares, fmt.Sprintf("%.0f/%.0f", row[matchesAt+n], row[totalsAt+n]))
	}
	page.Paragraph(fmt.Sprintf("Matched 1- to 4-grams: %s. Tokens: %.0f for the reference's %.0f.",
		strings.Join(shares, ", "), row[0], row[1]))
	page.Paragraph(markLegend)
}
