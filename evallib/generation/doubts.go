package generation

import (
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/internal/wording"
)

// doubtsOf gives what the measures in use have against one side's texts, each once.
func (e *evaluation) doubtsOf(side traits) (all []diag.Diagnostic) {
	if 20*side.withSubwordMarks > side.texts {
		all = append(all,
			diag.Warnf(diag.OddContent, "has a subword tokenizer's marks (@@ or ▁); join the pieces before scoring"))
	}
	for _, f := range e.used {
		for _, d := range f.doubts(side) {
			if !says(all, d) {
				all = append(all, d)
			}
		}
	}
	return all
}

func says(all []diag.Diagnostic, d diag.Diagnostic) bool {
	return slices.ContainsFunc(all, func(other diag.Diagnostic) bool { return other.Text == d.Text })
}

func (e *evaluation) scoresSpeech() bool {
	return slices.ContainsFunc(e.used, func(f family) bool {
		_, is := f.(speech)
		return is
	})
}

func (e *evaluation) reviewGold(report *task.Report) {
	for _, d := range e.doubtsOf(e.gold.traits) {
		d.Text = "the gold " + d.Text
		report.Add(d)
	}
	var empty []string
	cure := ""
	for i, references := range e.gold.references {
		if !slices.ContainsFunc(references, isEmpty) {
			continue
		}
		empty = append(empty, e.gold.ids[i])
		if !isEmpty(strings.Join(references, "")) {
			cure = "; if such segments just have fewer references, use " + using("SkipEmptyReferences", true)
		}
	}
	if empty != nil {
		report.Add(diag.Warnf(diag.OddContent,
			"the gold has an empty reference for %s (%s), which counts as a text of no words%s",
			names.Count(len(empty), "segment"), names.List(empty, 3), cure).On(empty))
	}
	if n, _ := e.gold.referenceCount(); n != 1 && e.scoresSpeech() {
		report.Notef("The error rates use each segment's reference with the fewest edits.")
	}
}

// reviewSystem leaves out what was said of the gold, since one setting cures both.
func (t *trial) reviewSystem(report *task.Report) {
	gold, system := t.gold.traits, t.system.traits
	ofGold := t.doubtsOf(gold)
	for _, d := range t.doubtsOf(system) {
		if d.Kind != diag.Setting || !says(ofGold, d) {
			report.Add(d)
		}
	}
	source := t.system.source
	if slices.ContainsFunc(t.gold.further, source.SameBytes) && source.Layout == t.gold.source.Layout {
		report.Warnf(diag.SameAsGold, "is the same as one of the references, byte for byte")
	}
	if differInAccents(gold, system) || differInAccents(system, gold) {
		report.Warnf(diag.LookAlike, "and the gold write accents in different ways, as one character and as two, "+
			"which don't match; normalise both files to NFC")
	}
	if !t.scoresSpeech() {
		return
	}
	// In a few short texts, the lack of a capital or a comma may be chance.
	const enoughLetters = 200
	isEnough := min(gold.letters, system.letters) >= enoughLetters
	areOpposite := gold.capitals+system.small == 0 || gold.small+system.capitals == 0
	bothHaveCase := gold.casing() != "" && system.casing() != ""
	if !t.Lowercase && bothHaveCase && gold.casing() != system.casing() && (isEnough || areOpposite) {
		report.Warnf(diag.Setting,
			"is %s and the gold %s, which the error rates count; use %s",
			system.casing(), gold.casing(), using("Lowercase", true))
	}
	if !t.NoPunctuation && isEnough && (differInPunctuation(gold, system) || differInPunctuation(system, gold)) {
		report.Warnf(diag.Setting, "%s, which the error rates count; use %s",
			either(system.punctuation > 0, "has punctuation that the gold lacks", "lacks the gold's punctuation"), using("NoPunctuation", true))
	}
}

func differInAccents(loose, composed traits) bool {
	areMany := 1000*loose.looseAccents > loose.letters
	return areMany && composed.looseAccents == 0 && composed.beyondASCII > loose.beyondASCII
}

func differInPunctuation(with, without traits) bool {
	return without.punctuation == 0 && 2*with.punctuation >= with.texts
}

// using words the Scorer with one setting.
func using(field string, value any) string { return wording.Set("generation.Scorer{%s}", field, value) }
