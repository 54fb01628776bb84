package ner

import (
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// review says what a reader of the numbers must know of the gold and the settings.
func (k *key) review(trials []*trial, measures []evallib.Measure, report *task.Report) error {
	gold, n := k.gold, needsOf(measures)
	if n.types && int64(len(k.types)) > typeLimit.Value() {
		return fmt.Errorf("there are %d entity types to average over, which is more than %v; "+
			"is the last column really tags? Scorer.Types can choose some", len(k.types), typeLimit)
	}
	report.Add(diag.Warnings(diag.LookAlike, names.LookAlikes("gold entity type", k.goldTypes)...)...)
	report.Add(diag.Warnings(diag.LookAlike, names.LookAlikes("gold "+gold.itemName(), gold.ids)...)...)
	note := func(when bool, format string, args ...any) {
		if when {
			report.Notef(format, args...)
		}
	}
	note(k.only != nil, "Only these types are scored: %s.", strings.Join(k.only, ", "))
	note(len(gold.choices) > 0, "Where the gold has alternatives, each system is scored on the one that suits it best.")
	note(len(gold.omitted) > 0 && gold.running, "Entities that touch omitted text are not scored.")
	note(n.harem, "HAREM's classification takes the number of categories to be %d.", k.allOptions[""])
	note((n.strict || k.isStrict) && !gold.running, "Strict mode holds the tags to %s.", trials[0].goldScheme)
	if !gold.running {
		gold.doubtSentences(report)
	}
	return nil
}

func (c *corpus) doubtSentences(report *task.Report) {
	const longSentence = 2000
	switch {
	case len(c.sentences) == 1 && c.text.Len() > longSentence:
		report.Add(diag.Warnf(diag.OddContent,
			"no blank line parts its sentences, so entities can run on and a test has only one item").At(c.origin, 0))
	case len(c.sentences) == c.text.Len() && c.text.Len() > 3:
		report.Add(diag.Warnf(diag.OddContent,
			"a blank line follows every token, so no entity can be longer than one").At(c.origin, 0))
	case c.joint && c.endsInMidSentence(): // as conlleval's own sample does, which is why this is no warning
		report.Add(diag.Notef(diag.CutOff,
			"It seems to stop in the middle of a sentence; check that it is not cut off.").At(c.origin, 0))
	}
}

// report looks for the mistakes that still give a plausible number.
func (t *trial) report(n needs, report *task.Report) {
	unknown := slices.DeleteFunc(labelsOf(t.spans), func(label string) bool {
		_, isInGold := slices.BinarySearch(t.goldTypes, label)
		return isInGold
	})
	if len(unknown) > 0 {
		kind, hint := diag.OddContent, names.Likeness("type", t.goldTypes, unknown)
		if hint != "" {
			kind, hint = diag.LookAlike, "; "+hint
		}
		report.Warnf(kind, "has %s that the gold never uses (%s), always counted as wrong%s",
			names.Count(len(unknown), "type"), names.List(unknown, 5), hint)
	}
	isStrict := n.strict || t.isStrict
	if isStrict && t.systemScheme != t.goldScheme && t.systemScheme != "" {
		report.Notef("is held to %s in strict mode.", t.systemScheme)
	}
	schemeMatters := n.accuracy || isStrict && t.systemScheme != t.writtenScheme
	if t.tags != nil && len(t.spans) > 0 && t.gold.scheme != t.writtenScheme && schemeMatters {
		report.Warnf(diag.OddContent,
			"seems to use %s and the gold %s, which can lower accuracy and the strict_ measures but no other",
			t.writtenScheme, t.gold.scheme)
	}
}
