package alignment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Scorer holds the settings of an evaluation. The zero Scorer is the default.
type Scorer struct {
	// GoldBase and SystemBase say whether the files count from 0 or from 1. Gold word alignments
	// often count from 1 and aligners from 0, and a mistake here gives a plausible, wrong score.
	// Unset, each is told from the file, with a warning or an error if that takes a guess.
	GoldBase, SystemBase Base

	// PerBead makes each gold bead an item of a sentence alignment, in place of each document,
	// so that one long document can be tested. Errors come in runs, so such a test is optimistic.
	PerBead bool

	// Custom adds measures of word alignment by name. Each scores one pair of sentences,
	// and the scores are averaged. The possible links include the sure ones.
	Custom map[string]func(sure, possible, system []Link) float64
}

// Measures lists the measures that [Evaluate] knows, for words and for sentences.
func Measures() *evallib.Table {
	return slices.Concat(wordCatalog(), sentenceCatalog()).Table("alignment")
}

// Evaluate scores each system against the gold, with counts pooled over all items.
//
// For words, with system links A, sure links S and possible links P ⊇ S, it gives
// precision |A∩P|/|A|, recall |A∩S|/|S| and aer, 1 − (|A∩S| + |A∩P|)/(|A| + |S|).
// For sentences it gives strict and lax precision, recall and F1. [Measures] lists the rest.
func Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return Scorer{}.Evaluate(gold, systems, measures...)
}

// Evaluate is the package's [Evaluate] with these settings.
func (s Scorer) Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	if err := s.check(gold, systems); err != nil {
		return nil, err
	}
	e := evallib.Evaluation{Task: "alignment", Systems: make([]evallib.SystemCounts, len(systems))}
	for _, source := range gold.sources {
		addGoldInput(&e, "gold", source)
	}
	for _, source := range gold.texts {
		addGoldInput(&e, "text", source)
	}
	goldBase, systemBases, err := s.bases(&e, gold, systems)
	if err != nil {
		return nil, err
	}
	e.Settings = map[string]string{"GoldBase": string(goldBase), "SystemBase": cmp.Or(string(s.SystemBase), "told from each file"), "PerBead": fmt.Sprint(s.PerBead)}
	truth, err := rebased(&e, &gold.corpus, gold.origin, goldBase)
	if err != nil {
		return nil, err
	}
	outputs := make([]corpus, len(systems))
	for i, system := range systems {
		for _, source := range system.sources {
			task.AddInput(&e, system.name, source)
		}
		e.Systems[i].Name = system.name
		if outputs[i], err = rebased(&e, &system.corpus, system.name, systemBases[i]); err != nil {
			return nil, err
		}
	}
	e.Warnings = append(e.Warnings, task.SwapSigns(systems, gold.swapSign)...)
	evaluate := s.evaluateWords
	if gold.documents != nil {
		evaluate = s.evaluateSentences
	}
	if err := evaluate(&e, &truth, outputs, measures); err != nil {
		return nil, err
	}
	return evallib.NewResults(e)
}

func addGoldInput(e *evallib.Evaluation, role string, source textfile.Source) {
	e.Warnings = append(e.Warnings, task.SwapWarning(e, source)...)
	e.Inputs, e.Warnings = append(e.Inputs, source.Input(role)), append(e.Warnings, source.Warnings()...)
}

func rebased(e *evallib.Evaluation, c *corpus, who string, base Base) (corpus, error) {
	moved, nullLinks, err := c.fromZero(base)
	if nullLinks > 0 {
		e.Warnings = append(e.Warnings, fmt.Sprintf("%s counts from 1 and has %s to word 0, which means no word; they are not scored", who, names.Count(nullLinks, "link")))
	}
	return moved, err
}

func (s Scorer) check(gold *Gold, systems []*System) error {
	if err := task.CheckArguments(gold, systems); err != nil {
		return err
	}
	bases := []Base{untold, FromZero, FromOne}
	switch ofSentences := gold.documents != nil; {
	case gold.isEmpty():
		return errors.New("the gold standard is empty; make it with LoadGold or NewGold")
	case !slices.Contains(bases, s.GoldBase) || !slices.Contains(bases, s.SystemBase):
		return errors.New("a base must be alignment.FromZero or alignment.FromOne")
	case ofSentences && len(s.Custom) > 0:
		return errors.New("custom measures are for word alignments, and this gold aligns sentences")
	case !ofSentences && s.PerBead:
		return errors.New("PerBead is for sentence alignments, and this gold aligns words")
	}
	for _, system := range systems {
		if (system.documents != nil) != (gold.documents != nil) {
			return fmt.Errorf("%s and the gold don't align the same things: one has links between words, the other beads of sentences", system.origin)
		}
	}
	return nil
}
