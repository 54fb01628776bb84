package extraction

import (
	"cmp"
	"fmt"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
)

// A Tally counts verdicts. A gold fill that the system lacks is Missing, and a system's fill that the gold lacks is Spurious.
type Tally struct{ Correct, Partial, Incorrect, Missing, Spurious int }

func (t Tally) with(verdict Verdict) Tally {
	switch verdict {
	case Correct:
		t.Correct++
	case Partial:
		t.Partial++
	case Incorrect:
		t.Incorrect++
	case missing:
		t.Missing++
	case spurious:
		t.Spurious++
	}
	return t
}

// counts gives all that the measures of fills are made of.
func (t Tally) counts(partialCredit float64) map[string]float64 {
	paired, credit := t.Correct+t.Partial+t.Incorrect, float64(t.Correct)+partialCredit*float64(t.Partial)
	return map[string]float64{
		"correct": float64(t.Correct), "partial": float64(t.Partial), "incorrect": float64(t.Incorrect), "missing": float64(t.Missing), "spurious": float64(t.Spurious),
		"possible": float64(paired + t.Missing), "actual": float64(paired + t.Spurious), "decisions": float64(paired + t.Missing + t.Spurious),
		"credit": credit, "muck2_credit": credit + float64(t.Missing)/2,
	}
}

// Measures lists the measures that [Evaluate] knows.
func Measures() *evallib.Table {
	table := Scorer{}.catalog().Table("extraction")
	table.Note("credit = correct + partial × Scorer.PartialCredit; possible counts the gold's fills, and actual the system's.")
	return table
}

func init() { task.Document("extraction", "Measures", Scorer{}.catalog) }

func (s Scorer) fillCatalog() task.Catalog {
	precision, recall := evallib.Ratio("credit", "actual"), evallib.Ratio("credit", "possible")
	lower := func(d task.Definition) task.Definition { d.LowerIsBetter = true; return d }
	return task.Catalog{
		task.Proportion("precision", "credit / actual", precision, "P"),
		task.Proportion("recall", "credit / possible", recall, "R"),
		task.Proportion("f1", "2PR / (P + R)", evallib.F(precision, recall, 1), "F"),
		task.Proportion("fbeta", "(1 + β²)PR / (β²P + R), with Scorer.Beta", evallib.F(precision, recall, cmp.Or(s.Beta, 1))),
		lower(task.Proportion("overgeneration", "spurious / actual", evallib.Ratio("spurious", "actual"), "ovg")),
		lower(task.Proportion("undergeneration", "missing / possible", evallib.Ratio("missing", "possible"), "und")),
		task.Proportion("muc3", "1 for right and 0 for wrong or missing, as a share of the most possible", evallib.Ratio("credit", "decisions"), "MUC-3"),
		task.Proportion("muck2", "2 for right, 1 for missing and 0 for wrong, as a share of the most possible", evallib.Ratio("muck2_credit", "decisions"), "MUCK-II"),
	}
}

func (s Scorer) catalog() task.Catalog {
	count := func(name, meaning string, lower, descriptive bool) task.Definition {
		return task.Definition{Meaning: meaning, Measure: evallib.Measure{Name: name, Unit: "fills", Pooling: evallib.Sum(name), LowerIsBetter: lower, Descriptive: descriptive}}
	}
	precision, recall := evallib.Ratio("value", "system_value"), evallib.Ratio("value", "gold_value")
	usual := []string{"precision", "recall", "f1", "overgeneration", "undergeneration"}
	if s.Beta > 0 {
		usual = append(usual, "fbeta")
	}
	if len(s.SlotValues) > 0 {
		usual = append(usual, "value_precision", "value_recall")
	}
	return slices.Concat(s.fillCatalog(), task.Catalog{
		task.Proportion("value_precision", "value earned / the most that the system's fills could earn, by Scorer.SlotValues", precision),
		task.Proportion("value_recall", "value earned / the value of the gold's fills", recall),
		task.Proportion("value_f1", "the harmonic mean of those two", evallib.F(precision, recall, 1)),
		count("correct", "fills equal to the gold's", false, false),
		count("partial", "fills with more or less than the gold's words", false, true),
		count("incorrect", "fills that differ from the gold's", true, false),
		count("missing", "gold fills with no counterpart", true, false),
		count("spurious", "system fills with no counterpart", true, false),
		count("possible", "the gold's fills", false, true),
		count("actual", "the system's fills", false, true),
	}, task.PRF("template_", "templates", evallib.Ratio("aligned_templates", "system_templates"), evallib.Ratio("aligned_templates", "gold_templates"))).Usually(usual...)
}

// Summarize gives the measures of verdicts that you reached yourself. Here precision is (6 + 2/2) / 10:
//
//	extraction.Summarize(extraction.Tally{Correct: 6, Partial: 2, Incorrect: 1, Missing: 3, Spurious: 1})
func Summarize(tally Tally) (*evallib.Table, error) { return Scorer{}.Summarize(tally) }

// Summarize is the package's [Summarize] with this PartialCredit and Beta.
func (s Scorer) Summarize(tally Tally) (*evallib.Table, error) {
	if err := s.checkNumbers(); err != nil {
		return nil, err
	}
	if min(tally.Correct, tally.Partial, tally.Incorrect, tally.Missing, tally.Spurious) < 0 {
		return nil, fmt.Errorf("a count is below 0 in %+v", tally)
	}
	table, counts := evallib.NewTable("Measures of the verdicts", "measure", "value", "meaning"), tally.counts(s.credit())
	for _, d := range s.fillCatalog() {
		if d.Name != "fbeta" || s.Beta > 0 {
			table.Add(d.Name, pooled(d.Measure, counts), d.Meaning)
		}
	}
	table.Note(s.creditNote(), fmt.Sprintf("Here credit is %g, possible %g and actual %g; a share of 0 fills is undefined.", counts["credit"], counts["possible"], counts["actual"]))
	return table, nil
}

func pooled(m evallib.Measure, counts map[string]float64) evallib.Cell {
	var totals []float64
	for _, name := range m.Pooling.Counts() {
		totals = append(totals, counts[name])
	}
	cell := evallib.Cell{Value: m.Pooling.Pool(totals, 1), Format: "%.4f"}
	if m.Pooling.IsSum() {
		cell.Format = "%.0f"
	}
	return cell
}

// countMessage gives the message's tally, and every count that a measure reads.
func (s Scorer) countMessage(pairings []pairing) (tally Tally, counts map[string]float64) {
	var value, goldValue, systemValue, aligned, goldTemplates, systemTemplates float64
	for _, p := range pairings {
		if p.gold != nil {
			goldTemplates++
		}
		if p.system != nil {
			if systemTemplates++; p.gold != nil {
				aligned++
			}
		}
		if !s.Templates.scores(p) {
			continue
		}
		for _, d := range p.decisions {
			tally = tally.with(d.verdict)
			worth, ok := s.SlotValues[d.slot()]
			if !ok {
				worth = 1
			}
			if d.gold != nil {
				goldValue += worth
			}
			if d.system != nil {
				systemValue += worth
			}
			switch d.verdict {
			case Partial:
				value += worth * s.credit()
			case Correct:
				value += worth
			}
		}
	}
	counts = tally.counts(s.credit())
	counts["value"], counts["gold_value"], counts["system_value"] = value, goldValue, systemValue
	counts["aligned_templates"], counts["gold_templates"], counts["system_templates"] = aligned, goldTemplates, systemTemplates
	return tally, counts
}
