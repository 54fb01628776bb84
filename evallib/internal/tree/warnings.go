package tree

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
)

// SwapWarnings looks in a paired system for what only treebanks have, and in the gold for what only parsers leave.
func SwapWarnings(gold, system *Bank) []diag.Diagnostic {
	var signs, failed []string
	for i := range gold.Trees {
		if len(gold.Trees[i].Words) == 0 && len(system.Trees[i].Words) > 0 {
			failed = append(failed, strconv.Itoa(i+1))
		}
	}
	if len(failed) > 0 {
		signs = append(signs, fmt.Sprintf("trees for %s where the gold has a failed parse (%s)", names.Count(len(failed), "sentence"), names.List(failed, 5)))
	}
	if gold.Notation == Tagged && slices.Contains(system.Labels, Trace) && !slices.Contains(gold.Labels, Trace) {
		signs = append(signs, "traces ("+Trace+") where the gold has none")
	}
	// Some parsers write NP-TMP and no other function tag.
	const manyTimes = 10
	if inSystem, example := system.FunctionTags(); inSystem > 0 && gold.Notation != Unlabelled {
		if inGold, _ := gold.FunctionTags(); inSystem > manyTimes*inGold {
			signs = append(signs, fmt.Sprintf("%s such as %s where the gold has %d", names.Count(inSystem, "function tag"), example, inGold))
		}
	}
	if signs == nil {
		return nil
	}
	return diag.Warnings(diag.Swapped, "has "+strings.Join(signs, ", and ")+": are gold and system swapped?")
}

// FunctionTags counts the phrases with a label such as NP-SBJ or NP=2, and gives one.
func (b *Bank) FunctionTags() (phrases int, example string) {
	hasTag := func(label string) bool {
		category := Category(label)
		return category != "" && category != label && !strings.ContainsFunc(category, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	if !slices.ContainsFunc(b.Labels, hasTag) {
		return 0, ""
	}
	for i, n := range b.PhrasesByLabel() {
		if n > 0 && hasTag(b.Labels[i]) {
			if phrases += n; example == "" {
				example = b.Labels[i]
			}
		}
	}
	return phrases, example
}

// PhrasesByLabel counts the phrases that have each of the bank's labels.
func (b *Bank) PhrasesByLabel() []int {
	counts := make([]int, len(b.Labels))
	for i := range b.Trees {
		for _, p := range b.Trees[i].Phrases {
			counts[p.Label]++
		}
	}
	return counts
}

// LookAlikes warns of labels and tags that were probably meant to be the same.
func LookAlikes(gold, system *Bank) (warnings []diag.Diagnostic) {
	for _, alike := range names.LookAlikes("label", slices.Concat(gold.Labels, system.Labels)) {
		warnings = append(warnings, diag.Warnf(diag.LookAlike, "and the gold: %s", alike))
	}
	return warnings
}
