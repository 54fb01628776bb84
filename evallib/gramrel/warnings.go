package gramrel

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// compare warns of the mistakes that leave a plausible score. h is nil under mappings.
func compare(gold, system *corpus, h *Hierarchy, report *task.Report) error {
	missing, extra := gold.idsNotIn(system), system.idsNotIn(gold)
	if len(missing) == len(gold.ids) {
		return fmt.Errorf("%s has no sentence in common with the gold standard: it has %s, and the gold %s", system.role, names.List(extra, 3), names.List(missing, 3))
	}
	if hint := ""; len(missing) > 0 {
		if gold.endsWith(missing) {
			hint = "; they are the last ones, so is its file cut off?"
		}
		report.Add(diag.Warnf(diag.MissingItems, "lacks %s (%s), whose relations count as missed%s",
			names.Count(len(missing), "sentence"), names.List(missing, 5), hint).On(missing))
	} else {
		report.Add(system.warnOfShortEnd(gold)...)
	}
	if hint := "are the numbers shifted, or gold and system swapped?"; len(extra) > 0 {
		if system.endsWith(extra) {
			hint = "is the gold cut off, or " + hint
		}
		report.Warnf(diag.ExtraItems, "has %s that the gold lacks (%s), which are ignored; %s", names.Count(len(extra), "sentence"), names.List(extra, 5), hint)
	} else {
		report.Add(gold.warnOfShortEnd(system)...)
	}
	if sign := signOfSwap(gold, system, h); sign != "" {
		report.Warnf(diag.Swapped, "and the gold may be swapped: %s", sign)
	}
	for _, lookAlike := range names.LookAlikes("relation", slices.AppendSeq(slices.Collect(maps.Keys(gold.widths())), maps.Keys(system.widths()))) {
		report.Warnf(diag.LookAlike, "and the gold: %s", lookAlike)
	}
	report.Add(warnOfCase(gold, system)...)
	return nil
}

func (c *corpus) idsNotIn(other *corpus) []string {
	return slices.DeleteFunc(slices.Clone(c.ids), func(id string) bool { _, shared := other.sentences[id]; return shared })
}

func (c *corpus) endsWith(ids []string) bool { return slices.Equal(c.ids[len(c.ids)-len(ids):], ids) }

// warnOfShortEnd notices a file whose last sentence falls further short of the other side than nearly any other does.
func (c *corpus) warnOfShortEnd(other *corpus) []diag.Diagnostic {
	const fewestSentences, fewestLost, oneIn = 5, 3, 100
	if !c.source.WasRead() || c.patterns != nil || len(c.ids) < fewestSentences {
		return nil
	}
	last := c.ids[len(c.ids)-1]
	has, due := len(c.sentences[last]), len(other.sentences[last])
	if due-has < fewestLost || 3*has > 2*due {
		return nil
	}
	asShort := 0
	for _, id := range c.ids[:len(c.ids)-1] {
		if n := len(other.sentences[id]); n > 0 && len(c.sentences[id])*due <= has*n {
			asShort++
		}
	}
	if asShort*oneIn > len(c.ids) {
		return nil
	}
	warning := diag.Warnf(diag.CutOff, "it has %s in its last sentence, %s, where %s has %d, and hardly any other is so short: is its file cut off?",
		names.Count(has, "relation"), last, other.role, due)
	return []diag.Diagnostic{warning.At(c.source.Path, 0)}
}

// signOfSwap looks for what parsers leave, in the gold alone.
func signOfSwap(gold, system *corpus, h *Hierarchy) string {
	if gold.patterns != nil {
		return "" // the trees have shown what there is to see
	}
	if gold.hasRASPHeader && !system.hasRASPHeader {
		return "only the gold begins with %LB, as RASP's output does"
	}
	if empty := gold.emptyBeside(system); len(empty) > 0 && 2*len(empty) <= len(gold.ids) && len(system.emptyBeside(gold)) == 0 {
		return fmt.Sprintf("only the gold has sentences without relations (%s), as after a failed parse", names.List(empty, 5))
	}
	// The Susanne annotation has general relations itself.
	const fewest = 10
	if h == nil || h.title != raspTitle {
		return ""
	}
	if n, kinds := h.general(gold); n >= fewest {
		if n, _ := h.general(system); n == 0 {
			return fmt.Sprintf("only the gold has general relations (%s), which parsers give when unsure", names.List(kinds, 5))
		}
	}
	return ""
}

// emptyBeside lists the sentences that have no relation here and several on the other side.
func (c *corpus) emptyBeside(other *corpus) []string {
	return slices.DeleteFunc(slices.Clone(c.ids), func(id string) bool { return len(c.sentences[id]) > 0 || len(other.sentences[id]) < 2 })
}

// general counts the relations that have others under them, and names their kinds.
func (h *Hierarchy) general(c *corpus) (n int, kinds []string) {
	seen := map[string]int{}
	for _, k := range h.kinds {
		for _, above := range k.ancestors[1:] {
			seen[h.kinds[above].name] = 0
		}
	}
	for _, facts := range c.sentences {
		for _, f := range facts {
			if _, isGeneral := seen[f.Name]; isGeneral {
				seen[f.Name]++
				n++
			}
		}
	}
	maps.DeleteFunc(seen, func(_ string, n int) bool { return n == 0 })
	return n, slices.Sorted(maps.Keys(seen))
}

func (c *corpus) hasCapitals() bool {
	for _, facts := range c.sentences {
		for _, f := range facts {
			if slices.ContainsFunc(f.Slots, func(word string) bool { return word != strings.ToLower(word) }) {
				return true
			}
		}
	}
	return false
}

// warnOfCase notices a system that writes words in another case than the gold throughout.
func warnOfCase(gold, system *corpus) []diag.Diagnostic {
	if gold.hasCapitals() == system.hasCapitals() {
		return nil
	}
	for _, id := range gold.ids {
		spellings := map[string]string{}
		for _, f := range gold.sentences[id] {
			for _, word := range f.Slots {
				spellings[strings.ToLower(word)] = word
			}
		}
		for _, f := range system.sentences[id] {
			for _, word := range f.Slots {
				if other, ok := spellings[strings.ToLower(word)]; ok && other != word {
					return []diag.Diagnostic{diag.Warnf(diag.LookAlike, "writes %q where the gold has %q, and only one of them uses capitals; such words don't match", word, other)}
				}
			}
		}
	}
	return nil
}
