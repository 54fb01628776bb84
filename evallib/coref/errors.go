package coref

import (
	"errors"
	"fmt"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/assign"
	"evalnb/evallib/internal/task"
)

// Errors has a row for each system and gold mention, the correct ones included, and for each spurious mention.
//
// A mention is correct if CEAF-m pairs the gold's chain for it with the system's, so the share of correct
// gold mentions is ceafm_recall. Any other is in a wrong chain, missed or spurious. Chains are named as in
// Explain, start counts the document's tokens from 0, and the chain size is the gold's unless it has none.
func Errors(res *evallib.Results) (*evallib.Table, error) {
	if res == nil {
		return nil, errors.New("the results are nil; make them with coref.Evaluate")
	}
	table := evallib.NewTable("Mentions and what became of them", "system", "mention", "document", "verdict",
		"text", "gold chain", "system chain", "chain size", "start", "length", "correct")
	for _, system := range res.Systems() {
		t, items, ok := task.TrialOf[*trial](res, system)
		if !ok {
			return nil, fmt.Errorf("the results hold no mentions of %s; they must come from coref.Evaluate, "+
				"since saved results keep no text", system)
		}
		for _, p := range task.Pick(t.pairs, items) {
			for _, v := range p.verdicts() {
				correct := 0
				if v.verdict.Tone == evallib.Good {
					correct = 1
				}
				table.Add(system, fmt.Sprintf("%s:%d-%d", p.id, v.start, v.end), p.id, v.verdict,
					p.text.Brief(v.start, v.end), v.goldChain, v.systemChain, v.size, v.start, v.end-v.start, correct)
			}
		}
	}
	table.Note(res.Notes()...)
	table.Warn(res.Warnings()...)
	return table, nil
}

// A judgedMention is what became of a mention.
type judgedMention struct {
	mention
	verdict                evallib.Cell
	goldChain, systemChain string
	size                   int
}

func (t pair) verdicts() (all []judgedMention) {
	o := newOverlap(t.gold, t.system)
	arePaired := map[[2]int]bool{}
	for _, e := range assign.Best(o.edges(sharedMentions)) {
		arePaired[[2]int{e.Row, e.Column}] = true
	}
	holder := map[mention]int{}
	for s, c := range o.system {
		for _, m := range c {
			if holder[m] = s; o.inGold[m] == nil {
				all = append(all,
					judgedMention{m, evallib.Cell{Text: "spurious", Tone: evallib.Bad}, "", systemName(s), len(c)})
			}
		}
	}
	for g, c := range o.gold {
		for _, m := range c {
			judged := judgedMention{m, evallib.Cell{Text: "missed", Tone: evallib.Bad}, goldName(g), "", len(c)}
			if s, isFound := holder[m]; isFound {
				judged.systemChain, judged.verdict = systemName(s), evallib.Cell{Text: "wrong chain",
					Tone: evallib.Partial}
				if arePaired[[2]int{g, s}] {
					judged.verdict = evallib.Cell{Text: "correct", Tone: evallib.Good}
				}
			}
			all = append(all, judged)
		}
	}
	slices.SortStableFunc(all, func(a, b judgedMention) int { return a.start - b.start })
	return all
}
