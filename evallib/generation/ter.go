package generation

import (
	"fmt"
	"strings"

	"evalnb/evallib/generation/internal/ter"
	"evalnb/evallib/generation/internal/tokenize"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/formula"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/internal/view"
	"evalnb/internal/wording"
)

// editRate is TER: the edits to the nearest reference, over the mean length of all references.
type editRate struct{ Scorer }

func (editRate) counts() []string { return []string{"ter_edits", "ter_reference_words"} }

func (e editRate) measures() task.Catalog {
	return task.Catalog{lowerIsBetter(define("ter",
		"edits per 100 words of the reference, where moving a run of words is one edit; it may exceed 100",
		task.Formula(formula.TER, nil, e.counts()...).OrZero()))}
}

func (e editRate) signature(string) string {
	return fmt.Sprintf("case:%s|tok:tercom|norm:%s|punct:%s|asian:%s", either(e.TERCaseSensitive, "mixed", "lc"),
		either(e.TERNormalized, "yes", "no"), either(e.NoPunctuation, "no", "yes"), either(e.TERAsian, "yes", "no"))
}

func (e editRate) tercom() tokenize.Tercom {
	return tokenize.Tercom{
		CaseSensitive: e.TERCaseSensitive, Normalized: e.TERNormalized, NoPunctuation: e.NoPunctuation,
		Asian: e.TERAsian,
	}
}

func (e editRate) count(w *workspace, references []string, output string, row []float64) error {
	_, err := e.countBest(w, references, output, row)
	return err
}

func (e editRate) countBest(w *workspace, referenceTexts []string, outputText string, row []float64) (int, error) {
	best := 0
	tercom := e.tercom()
	references, output := w.numberWords(referenceTexts, outputText, tercom.Reference, tercom.Output)
	words := 0
	for r, reference := range references {
		if err := w.checkLength("ter", "word", reference, output); err != nil {
			return 0, err
		}
		words += len(reference)
		if edits := float64(w.searcher.Search(reference, output).Edits); r == 0 || edits < row[0] {
			best, row[0] = r, edits
		}
	}
	row[1] = float64(words) / float64(len(references))
	return best, nil
}

func (e editRate) doubts(side traits) (all []diag.Diagnostic) {
	if side.isUnspaced() && !side.isSegmented() && (!e.TERNormalized || !e.TERAsian || !side.isChinese()) {
		cure := "put spaces between the words"
		if side.isChinese() {
			cure = "use " + wording.Set("generation.Scorer{%s}", "TERNormalized", true, "TERAsian", true)
		}
		all = append(all, diag.Warnf(diag.Setting,
			"is in %s, so what TER takes for words are whole phrases; %s", side.script(), cure))
	}
	if side.looksTokenised() && !e.TERNormalized && e.Tokenizer != "none" {
		all = append(all, diag.Warnf(diag.OddContent,
			`looks tokenised, and to TER "end ." is not "end."; give both sides as plain text, `+
				`or use generation.Scorer{TERNormalized: true}`))
	}
	return all
}

func (e editRate) explain(page *view.Page, w *workspace, references []string, output string) {
	row := make([]float64, len(e.counts()))
	best, err := e.countBest(w, references, output, row)
	if err != nil {
		page.Paragraph(err.Error())
		return
	}
	found := w.searcher.Search(w.words[best+1], w.words[0])
	page.Heading(fmt.Sprintf("TER %.2f: %s for %.6g words", e.measures()[0].Pooling.Pool(row, 1),
		names.Count(found.Edits, "edit"), row[1]))
	words := e.tercom().Output(nil, output)
	var moves []string
	for _, shift := range found.Shifts {
		moves = append(moves, textfile.Excerpt(strings.Join(words[shift.From:shift.From+shift.Length], " ")))
		ter.Apply(shift, words)
	}
	if moves != nil {
		page.Paragraph(fmt.Sprintf("After %s, of %s:", names.Count(len(moves), "shift"), names.List(moves, 20)))
	}
	addAlignment(page, referenceLabel(best, len(references)), e.tercom().Reference(nil, references[best]), words,
		found.Ops, " ")
}
