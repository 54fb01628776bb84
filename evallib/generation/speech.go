package generation

import (
	"fmt"
	"strings"
	"unicode"

	"evalnb/evallib"
	"evalnb/evallib/generation/internal/edit"
	"evalnb/evallib/generation/internal/tokenize"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/formula"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/view"
)

// speech is the measures of the cheapest alignment of words, or of characters.
// Of several references, a segment uses the one that needs the fewest edits.
type speech struct {
	Scorer
	unit string
}

const (
	byWord      = "word"
	byCharacter = "character"
)

// counts begins with a count for each edit.Op.
func (s speech) counts() []string {
	u := s.unit
	return []string{
		u + "_hits", u + "_substitutions", u + "_deletions", u + "_insertions",
		u + "_errors", "reference_" + u + "s", "output_" + u + "s", "aligned_" + u + "s",
	}
}

func (s speech) rateName() string { return either(s.unit == byWord, "wer", "cer") }

func (s speech) measures() task.Catalog {
	rate := task.Formula(formula.ErrorRate, nil, s.unit+"_errors", "reference_"+s.unit+"s").OrZero()
	if s.unit == byCharacter {
		return task.Catalog{lowerIsBetter(define("cer", "character error rate: wer for characters, spaces included",
			rate))}
	}
	all := task.Catalog{
		lowerIsBetter(define("wer",
			"word error rate: (substitutions + deletions + insertions) / the reference's words; it may exceed 1",
			rate)),
		lowerIsBetter(task.Proportion("mer", "match error rate: the errors / (hits + errors)",
			evallib.Ratio("word_errors", "aligned_words").OrZero())),
		lowerIsBetter(task.Proportion("wil",
			"word information lost: 1 − hits² / (the reference's words × the output's)",
			task.Formula(formula.WIL, nil, "word_hits", "reference_words", "output_words").OrZero())),
	}
	for _, kind := range [][2]string{
		{"substitutions", "words of the reference that the output replaces"},
		{"deletions", "words of the reference that the output lacks"},
		{"insertions", "words that the output adds"},
	} {
		d := lowerIsBetter(define(kind[0], kind[1], evallib.Sum("word_"+kind[0])))
		d.Unit = "words"
		all = append(all, d)
	}
	return all
}

func (s speech) signature(string) string {
	return fmt.Sprintf("case:%s|punct:%s", either(s.Lowercase, "lc", "mixed"), either(s.NoPunctuation, "no", "yes"))
}

func (s speech) prepared(text string) string {
	if s.NoPunctuation {
		text = strings.Map(dropPunctuation, text)
	}
	return tokenize.Trim(s.cased(text))
}

func dropPunctuation(r rune) rune {
	if unicode.IsPunct(r) {
		return -1
	}
	return r
}

func (s speech) split(tokens []string, text string) []string {
	if s.unit == byCharacter {
		return append(tokens, strings.Split(s.prepared(text), "")...)
	}
	return tokenize.Spoken(tokens, s.prepared(text))
}

// align gives the alignment with the nearest reference, the first on a tie. It is valid until the next call.
func (s speech) align(w *workspace, referenceTexts []string, outputText string) (ops []edit.Op, best int, err error) {
	var references [][]int32
	var output []int32
	if s.unit == byCharacter {
		references, output = w.numberCharacters(referenceTexts, outputText, s.prepared, true)
	} else {
		references, output = w.numberWords(referenceTexts, outputText, s.split, s.split)
	}
	fewest := 0
	for r, reference := range references {
		if err := w.checkLength(s.rateName(), s.unit, reference, output); err != nil {
			return nil, 0, err
		}
		ops = w.aligner.Align(reference, output, w.vocabulary.Size())
		if len(references) == 1 {
			break
		}
		if errors := len(ops) - tally(ops)[edit.Hit]; r == 0 || errors < fewest {
			best, fewest = r, errors
		}
	}
	if best < len(references)-1 {
		ops = w.aligner.Align(references[best], output, w.vocabulary.Size())
	}
	return ops, best, nil
}

func tally(ops []edit.Op) (counts [4]int) {
	for _, op := range ops {
		counts[op]++
	}
	return counts
}

func (s speech) count(w *workspace, references []string, output string, row []float64) error {
	ops, _, err := s.align(w, references, output)
	n, steps := tally(ops), len(ops)
	errors, inReference, inOutput := steps-n[edit.Hit], steps-n[edit.Insertion], steps-n[edit.Deletion]
	all := [...]int{n[0], n[1], n[2], n[3], errors, inReference, inOutput, steps}
	for i, count := range all {
		row[i] = float64(count)
	}
	return err
}

func (s speech) doubts(side traits) []diag.Diagnostic {
	if s.unit == byCharacter || !side.isUnspaced() || side.isSegmented() {
		return nil
	}
	return []diag.Diagnostic{diag.Warnf(diag.Setting,
		"is in %s, so what wer takes for words are whole phrases; use cer", side.script())}
}

func (s speech) explain(page *view.Page, w *workspace, references []string, output string) {
	ops, best, err := s.align(w, references, output)
	if err != nil {
		page.Paragraph(err.Error())
		return
	}
	n := tally(ops)
	length := len(ops) - n[edit.Insertion]
	rate := s.measures()[0].Pooling.Pool([]float64{float64(len(ops) - n[edit.Hit]), float64(length)}, 1)
	page.Heading(fmt.Sprintf("%s %.4f: %s, %s and %s for %s", strings.ToUpper(s.rateName()), rate,
		names.Count(n[edit.Substitution], "substitution"), names.Count(n[edit.Deletion], "deletion"),
		names.Count(n[edit.Insertion], "insertion"), names.Count(length, s.unit)))
	addAlignment(page, referenceLabel(best, len(references)), s.split(nil, references[best]), s.split(nil, output), ops,
		either(s.unit == byWord, " ", ""))
}
