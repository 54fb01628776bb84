package constituency

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tree"
	"evalnb/internal/wording"
)

// failures are the sentences that could not be compared.
type failures struct {
	noParse, wordsDiffer []string
	onlyPunctuation      []string // those that have lineages
	firstDifference      string
	onlyTagsDiffer       bool // in one of wordsDiffer at least
}

func (f *failures) add(c *comparison, sentence int, hasLeaves bool) {
	switch c.status {
	case noParse:
		f.noParse = append(f.noParse, strconv.Itoa(sentence+1))
	case wordsDiffer:
		if f.wordsDiffer = append(f.wordsDiffer, strconv.Itoa(sentence+1)); f.firstDifference == "" {
			f.firstDifference = c.difference()
		}
		f.onlyTagsDiffer = f.onlyTagsDiffer || hasLeaves
	case nothingToScore:
		if hasLeaves {
			f.onlyPunctuation = append(f.onlyPunctuation, strconv.Itoa(sentence+1))
		}
	}
}

func (f *failures) merge(later failures) {
	f.noParse, f.wordsDiffer = append(f.noParse, later.noParse...), append(f.wordsDiffer, later.wordsDiffer...)
	f.onlyPunctuation = append(f.onlyPunctuation, later.onlyPunctuation...)
	f.firstDifference, f.onlyTagsDiffer = cmp.Or(f.firstDifference, later.firstDifference), f.onlyTagsDiffer || later.onlyTagsDiffer
}

func (f *failures) report(c *comparison, report *task.Report) {
	const listed = 5
	effect := "left out, as in EVALB, at no cost in recall; " + wording.Setting("CountFailures") + " counts them"
	if c.CountFailures {
		effect = "scored as all wrong"
	}
	if len(f.noParse) > 0 {
		report.Add(diag.Warnf(diag.MissingItems, "has no parse of %s (%s): %s",
			names.Count(len(f.noParse), "sentence"), names.List(f.noParse, listed), effect).On(f.noParse))
	}
	if len(f.wordsDiffer) > 0 {
		if f.onlyTagsDiffer && c.CountFailures {
			effect += ", except by leaf_ancestor where only tags differ"
		} else if f.onlyTagsDiffer {
			effect += "; leaf_ancestor leaves out the same sentences"
		}
		report.Add(diag.Warnf(diag.MissingItems, "differs from the gold in its words, or in which are tagged as punctuation, in %s (%s; first %s): %s",
			names.Count(len(f.wordsDiffer), "sentence"), names.List(f.wordsDiffer, listed), f.firstDifference, effect).On(f.wordsDiffer))
	}
	if len(f.onlyPunctuation) > 0 {
		report.Add(diag.Warnf(diag.Convention, "has only punctuation in %s (%s): left out, as in EVALB, and of leaf_ancestor too",
			names.Count(len(f.onlyPunctuation), "sentence"), names.List(f.onlyPunctuation, listed)).On(f.onlyPunctuation))
	}
}

// freeRoot tells of a bracket around every tree that the parameters don't delete, or gives "".
func (s Scorer) freeRoot(bank *tree.Bank) string {
	if bank.Notation == tree.Unlabelled {
		return ""
	}
	view := newSide(bank, s.Parameters)
	wrapped, label := 0, ""
	for _, t := range bank.Trees {
		if len(t.Words) > 0 && len(t.Phrases) > 0 && tree.IsWrapper(bank.Labels[t.Phrases[0].Label]) && !view.deletes(t.Phrases[0]) {
			wrapped, label = wrapped+1, bank.Labels[t.Phrases[0].Label]
		}
	}
	if 2*wrapped <= len(bank.Trees) {
		return ""
	}
	return fmt.Sprintf("has a root bracket %s that the parameters don't delete: it is a free match, or a sure miss, in each sentence",
		cmp.Or(label, "without a label"))
}

func (c *comparison) checkLabels(p plan, report *task.Report) {
	gold, system := c.gold.bank, c.system.bank
	if gold.Notation != system.Notation {
		effect := "tags are not compared"
		if c.ignoreLabels {
			effect = "labels are not compared"
		}
		report.Warnf(diag.LayoutDoubt, "was read as %v and the gold as %v, so %s; if that is wrong, set %s",
			system.Notation, gold.Notation, effect, wording.Setting("Notation"))
	}
	report.Add(tree.SwapWarnings(gold, system)...)
	if c.ignoreLabels {
		return
	}
	report.Add(tree.LookAlikes(gold, system)...)
	if labels, brackets := c.foreignLabels(); labels != nil {
		report.Warnf(diag.OddContent, "has %s with labels that the gold never uses (%s), which can't match: are its trees still binarised, or in another scheme?", names.Count(brackets, "bracket"), names.List(labels, 5))
	}
	if p.leafAncestor && !c.TrimLineages && hasFunctionTags(gold) != hasFunctionTags(system) {
		report.Warnf(diag.Setting, "and the gold don't both have function tags such as NP-SBJ, which lowers leaf_ancestor; %s removes them",
			wording.Setting("TrimLineages"))
	}
}

func hasFunctionTags(b *tree.Bank) bool {
	phrases, _ := b.FunctionTags()
	return phrases > 0
}

// foreignLabels gives the system's categories that the gold lacks, if they label too many brackets to be a parser's slips.
func (c *comparison) foreignLabels() (labels []string, brackets int) {
	const fewest, oneIn = 20, 10
	known := map[string]bool{}
	for _, facts := range c.gold.facts {
		known[facts.category] = true
	}
	for _, pair := range c.Parameters.EqualLabels {
		known[pair[0]], known[pair[1]] = true, true
	}
	all := 0
	for i, n := range c.system.bank.PhrasesByLabel() {
		facts := c.system.facts[i]
		if all += n; n > 0 && !known[facts.category] && !facts.deletesBracket && !tree.IsWrapper(facts.category) {
			labels, brackets = append(labels, facts.category), brackets+n
		}
	}
	if brackets < fewest || brackets*oneIn < all {
		return nil, 0
	}
	return slices.Compact(slices.Sorted(slices.Values(labels))), brackets
}
