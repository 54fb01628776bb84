package ner

import (
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// annotate adds what a reader of the numbers must know.
func (s Scorer) annotate(e *evallib.Evaluation, gold *Gold, trials []*trial, n needs) {
	note := func(when bool, text string) {
		if when && !slices.Contains(e.Notes, text) {
			e.Notes = append(e.Notes, text)
		}
	}
	task.AddInput(e, "gold", gold.source)
	goldTypes := labelsOf(gold.everyReading())
	e.Warnings = append(e.Warnings, names.LookAlikes("gold entity type", goldTypes)...)
	e.Warnings = append(e.Warnings, names.LookAlikes("gold document", gold.ids)...)
	note(gold.simulated, "The gold standard is simulated.")
	note(gold.joint && gold.heading == "", "The gold is the last column but one of "+gold.origin+".")
	note(gold.joint && gold.heading != "", fmt.Sprintf("The gold is the column headed %q of %s.", gold.heading, gold.origin))
	// conlleval's own sample ends so, which is why this is no warning.
	note(gold.joint && gold.endsInMidSentence(), gold.origin+" seems to stop in the middle of a sentence; check that it is not cut off.")
	note(len(s.Types) > 0, "Only these types are scored: "+strings.Join(s.Types, ", ")+".")
	note(len(gold.choices) > 0, "Where the gold has alternatives, each system is scored on the one that suits it best.")
	note(len(gold.omitted) > 0, "Entities that touch omitted text are not scored.")
	note(n.harem, fmt.Sprintf("HAREM's classification takes the number of categories to be %d.", trials[0].options[""]))
	note(n.strict && !gold.running, "Strict mode holds the tags to "+string(trials[0].goldScheme)+".")
	const longSentence = 2000
	if !gold.running && len(gold.sentences) == 1 && gold.text.Len() > longSentence {
		e.Warnings = append(e.Warnings, gold.origin+": no blank line parts its sentences, so entities can run on and a test has only one item")
	}
	if !gold.running && len(gold.sentences) == gold.text.Len() && gold.text.Len() > 3 {
		e.Warnings = append(e.Warnings, gold.origin+": a blank line follows every token, so no entity can be longer than one")
	}
	var simulated []string
	for _, t := range trials {
		source := t.system.source
		if gold.joint && source.SameBytes(gold.source) {
			e.Inputs = append(e.Inputs, source.Input(t.system.name))
		} else {
			task.AddInput(e, t.system.name, source)
		}
		e.Warnings = append(append(e.Warnings, t.warnings...), t.doubts(goldTypes, n)...)
		note(n.strict && t.systemScheme != t.goldScheme && t.systemScheme != "", fmt.Sprintf("Strict mode holds %s to %s.", t.system.name, t.systemScheme))
		if t.system.simulated {
			simulated = append(simulated, t.system.name)
		}
	}
	note(len(simulated) > 0, "Simulated systems: "+names.List(simulated, 10)+".")
}

// doubts looks for the mistakes that still give a plausible number.
func (t *trial) doubts(goldTypes []string, n needs) (warnings []string) {
	name, systemTypes := t.system.name, labelsOf(t.spans)
	unknown := slices.DeleteFunc(systemTypes, func(label string) bool { _, ok := slices.BinarySearch(goldTypes, label); return ok })
	if len(unknown) > 0 {
		warning := fmt.Sprintf("%s has %s that the gold never uses (%s), always counted as wrong", name, names.Count(len(unknown), "type"), names.List(unknown, 5))
		if hint := names.Likeness("type", goldTypes, unknown); hint != "" {
			warning += "; " + hint
		}
		warnings = append(warnings, warning)
	}
	if t.tags == nil {
		return warnings
	}
	if t.gold.scheme != t.system.scheme && len(t.system.spans) > 0 && (n.accuracy || n.strict && t.systemScheme != t.system.scheme) {
		warnings = append(warnings, fmt.Sprintf("%s seems to use %s and the gold %s, which can lower accuracy and the strict_ measures but no other", name, t.system.scheme, t.gold.scheme))
	}
	return warnings
}
