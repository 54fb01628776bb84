package generation

import (
	"fmt"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/view"
	"evalnb/internal/version"
)

// A family is the measures that come from one way of comparing an output with its references.
type family interface {
	measures() task.Catalog
	// counts names the numbers that count puts in a row, in order.
	counts() []string
	count(w *workspace, references []string, output string, row []float64) error
	// signature gives the settings that affect the measure, in sacreBLEU's notation.
	signature(measure string) string
	// doubts gives what suggests that one side's texts don't suit the settings. Each begins with a verb.
	doubts(side traits) []diag.Diagnostic
	explain(page *view.Page, w *workspace, references []string, output string)
}

func (s Scorer) families() []family {
	return []family{
		bleu{s}, chrF{s, 0}, chrF{s, 2}, editRate{s},
		rouge{s, rouge1}, rouge{s, rouge2}, rouge{s, rougeL}, rouge{s, rougeLsum},
		speech{s, byWord}, speech{s, byCharacter},
	}
}

func (s Scorer) catalog() (all task.Catalog) {
	for _, f := range s.families() {
		all = append(all, f.measures()...)
	}
	return all.Usually("bleu", "chrf", "ter")
}

// Measures lists the measures that [Evaluate] knows.
func Measures() *evallib.Table { return Scorer{}.catalog().Table("generation") }

func init() { task.Document("generation", "Measures", Scorer{}.catalog) }

func define(name, meaning string, pooling evallib.Pooling, aliases ...string) task.Definition {
	return task.Definition{Measure: evallib.Measure{Name: name, Aliases: aliases, Pooling: pooling}, Meaning: meaning}
}

func lowerIsBetter(d task.Definition) task.Definition {
	d.LowerIsBetter = true
	return d
}

// An evaluation is what the trials of one call share.
type evaluation struct {
	Scorer
	gold     *Gold
	used     []family // those with a wanted measure
	settings map[string]string
}

// review chooses the families, and gives each measure its signature.
func (e *evaluation) review(_ []*trial, measures []evallib.Measure, report *task.Report) error {
	references := "var"
	if n, isFixed := e.gold.referenceCount(); isFixed {
		references = fmt.Sprint(n)
	}
	for _, f := range e.families() {
		isUsed := false
		for _, d := range f.measures() {
			if !slices.ContainsFunc(measures, func(m evallib.Measure) bool { return m.Name == d.Name }) {
				continue
			}
			isUsed = true
			signature := fmt.Sprintf("nrefs:%s|%s|version:evalnb-%s", references, f.signature(d.Name), version.Number)
			e.settings[signatureOf+d.Name] = signature
			note := diag.Notef(diag.Method, "has the signature %s", signature)
			note.Measure = d.Name
			report.Add(note)
		}
		if isUsed {
			e.used = append(e.used, f)
		}
	}
	e.reviewGold(report)
	return nil
}

const signatureOf = "signature of "

// Signature gives the settings behind a measure, to cite beside its score. Scores compare only if their
// signatures agree. It is in sacreBLEU's notation, with evalnb's version:
//
//	nrefs:1|case:mixed|eff:no|tok:13a|smooth:exp|version:evalnb-…
func Signature(res *evallib.Results, measure string) string {
	name := res.Scores(res.Systems()[0], measure).Measure().Name
	provenance := res.Provenance()
	columns := provenance.Columns()
	for row := range provenance.Len() {
		if provenance.Cell(row, columns[0]).Text == signatureOf+name {
			return provenance.Cell(row, columns[1]).Text
		}
	}
	panic(fmt.Errorf("%s has no signature: it is not a measure of package generation", name))
}

// either gives a setting's word in a signature.
func either(condition bool, ifTrue, ifFalse string) string {
	if condition {
		return ifTrue
	}
	return ifFalse
}
