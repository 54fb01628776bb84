package alignment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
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

	// CustomBeads does the same for sentence alignments. Each function scores the beads of one document or,
	// with PerBead, one gold bead beside the system's that are counted with it.
	CustomBeads map[string]func(gold, system []Bead) float64

	// CustomMeasures says that one of those functions is lower-is-better, or pools several as counts:
	//
	//	{Name: "error_rate", Pooling: evallib.Ratio("errors", "words"), LowerIsBetter: true}
	CustomMeasures []evallib.Measure
}

// Measures lists the measures that [Evaluate] knows, for words and for sentences.
func Measures() *evallib.Table {
	return listed().Table("alignment")
}

// listed has every measure, whatever the data.
func listed() task.Catalog {
	return slices.Concat(wordCatalog(), sentenceCatalog())
}

func init() { task.Document("alignment", "Measures", listed) }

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
	if gold != nil && gold.documents != nil {
		return evaluate(s, gold, systems, measures, s.planSentences)
	}
	return evaluate(s, gold, systems, measures, s.planWords)
}

// sides are the gold and the systems, all counted from 0.
type sides struct {
	gold    *corpus
	systems map[*System]*corpus
}

// evaluate does what words and sentences have in common; complete plans the rest.
func evaluate[Trial any](s Scorer, gold *Gold, systems []*System, measures []string,
	complete func(*task.Plan[System, Trial], sides, *task.Report) error) (*evallib.Results, error) {
	return task.Evaluate(gold, systems, measures, func(report *task.Report) (plan task.Plan[System, Trial], err error) {
		if err := s.check(gold, systems); err != nil {
			return plan, err
		}
		goldBase, systemBases, err := s.bases(gold, systems, report)
		if err != nil {
			return plan, err
		}
		plan = task.Plan[System, Trial]{
			Task: "alignment", Gold: gold.source(), OtherInputs: gold.laterFiles("gold"),
			Settings: map[string]string{
				"GoldBase": string(goldBase), "SystemBase": cmp.Or(string(s.SystemBase), "told from each file"), "PerBead": fmt.Sprint(s.PerBead),
			},
			Identify: func(system *System) (string, textfile.Source) { return system.name, system.source() },
			SwapSign: gold.swapSign,
		}
		for _, source := range gold.texts {
			plan.OtherInputs = append(plan.OtherInputs, task.Input{Role: "text", Source: source})
		}
		both := sides{systems: map[*System]*corpus{}}
		both.gold, err = rebased(&gold.corpus, "", goldBase, report)
		for i := 0; err == nil && i < len(systems); i++ {
			plan.OtherInputs = append(plan.OtherInputs, systems[i].laterFiles(systems[i].name)...)
			both.systems[systems[i]], err = rebased(&systems[i].corpus, systems[i].name, systemBases[i], report)
		}
		if err != nil {
			return plan, err
		}
		err = complete(&plan, both, report)
		return plan, err
	})
}

// warningOf words a warning whose text begins with a verb. The system is "" for the gold.
func (c *corpus) warningOf(system, kind, format string, args ...any) diag.Diagnostic {
	warning := diag.Warnf(kind, format, args...).Of(system)
	if system == "" {
		warning.Text = c.origin + " " + warning.Text
	}
	return warning
}

func rebased(c *corpus, system string, base Base, report *task.Report) (*corpus, error) {
	moved, nullLinks, err := c.fromZero(base)
	if nullLinks > 0 {
		report.Add(c.warningOf(system, diag.Convention, "counts from 1 and has %s to word 0, which means no word; they are not scored", names.Count(nullLinks, "link")))
	}
	return &moved, err
}

func (s Scorer) check(gold *Gold, systems []*System) error {
	bases := []Base{untold, FromZero, FromOne}
	switch ofSentences := gold.documents != nil; {
	case gold.isEmpty():
		return errors.New("the gold standard is empty; make it with LoadGold or NewGold")
	case !slices.Contains(bases, s.GoldBase) || !slices.Contains(bases, s.SystemBase):
		return errors.New("a base must be alignment.FromZero or alignment.FromOne")
	case ofSentences && len(s.Custom) > 0:
		return errors.New("custom measures are for word alignments, and this gold aligns sentences; use CustomBeads")
	case !ofSentences && len(s.CustomBeads) > 0:
		return errors.New("CustomBeads is for sentence alignments, and this gold aligns words; use Custom")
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
