package constituency

import (
	"fmt"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/drawing"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tree"
	"evalnb/evallib/internal/view"
	"evalnb/evallib/progress"
)

func (c *comparison) explain(sentence int, p plan) evallib.View {
	c.turnTo(sentence)
	page := &view.Page{}
	page.Heading(fmt.Sprintf("Sentence %d, %s", sentence+1, c.system.bank.Name))
	page.Paragraph(c.outcome())
	drawn := drawing.Fits(page, max(len(c.gold.tree.Words), len(c.system.tree.Words)))
	if drawn {
		text := "gold:   " + c.gold.bracketed(sentence) + "\nsystem: " + c.system.bracketed(sentence)
		page.Drawing(text, "The gold tree and the system's, with wrong brackets marked", c.draw(sentence))
	}
	if c.status == paired && c.matched < max(len(c.gold.brackets), len(c.system.brackets)) {
		page.Add(c.errorTable())
	}
	if drawn && p.leafAncestor && c.status != tooLong && c.pairLeaves() {
		if t, err := c.lineageTable(); err == nil {
			page.Add(t)
		} else {
			page.Paragraph("The lineages are missing: " + err.Error())
		}
	}
	return page
}

func (c *comparison) outcome() string {
	effect := "It is scored as all wrong."
	if c.skips() {
		effect = "It is left out of the scores."
	}
	switch c.status {
	case noParse:
		return "The system has no parse of this sentence. " + effect
	case wordsDiffer:
		return "Once each side has deleted what it tags as punctuation, the words differ: " + c.difference() + ". " + effect
	case nothingToScore:
		return "No word is left once punctuation is deleted. " + effect
	case tooLong:
		return fmt.Sprintf("The sentence is longer than %d words. %s", c.MaxLength, effect)
	}
	return fmt.Sprintf("Precision %d/%d, recall %d/%d, %s.", c.matched, len(c.system.brackets), c.matched, len(c.gold.brackets), names.Count(c.crossing, "crossing bracket"))
}

// bracketed writes the tree on one line, without tags.
func (s *side) bracketed(sentence int) string {
	nodes := s.bank.Nodes(sentence)
	var text strings.Builder
	closing := make([]int, len(s.tree.Words)+1)
	for _, n := range nodes[1:] {
		if len(n.Children) == 0 {
			text.WriteString(n.Label + strings.Repeat(")", closing[n.End]) + " ")
		} else if n.Kind == tree.PhraseNode {
			text.WriteString("(" + strings.TrimLeft(n.Label+" ", " "))
			closing[n.End]++
		}
	}
	return view.Clean(strings.TrimSpace(text.String()))
}

func (c *comparison) errorTable() *evallib.Table {
	t := evallib.NewTable("Brackets that don't match", "in", "label", "words", "fault")
	add := func(who string, s *side, unmatched string) {
		for _, b := range s.brackets {
			fault := evallib.Cell{Text: unmatched, Tone: evallib.Bad}
			switch b.verdict {
			case matched:
				continue
			case mislabelled:
				fault = evallib.Cell{Text: "right words, other label", Tone: evallib.Partial}
			case crosses:
				fault.Text = "crosses a gold bracket"
			}
			t.Add(who, b.category, s.excerpt(int(b.start), int(b.end)), fault)
		}
	}
	add("gold", &c.gold, "missed")
	add("system", &c.system, "not in the gold")
	return t
}

func (s *side) excerpt(start, end int) string {
	const eachEnd = 5
	if end-start > 2*eachEnd+1 {
		return s.excerpt(start, start+eachEnd) + " … " + s.excerpt(end-eachEnd, end)
	}
	words := make([]string, end-start)
	for i := range words {
		words[i] = s.word(start + i)
	}
	return strings.Join(words, " ")
}

func (c *comparison) breakdown(name string, items []int) *evallib.Table {
	caption, counts := "Brackets of "+name+" by label", map[string]task.Tally{}
	work := progress.Start("counting brackets by label", int64(len(items)))
	defer work.Finish()
	for _, i := range items {
		if err := work.Add(1); err != nil {
			empty := task.NewTallyTable(caption, "label")
			empty.Warn("counting was interrupted, so there are no rows")
			return empty
		}
		if c.turnTo(i); c.skips() {
			continue
		}
		for _, b := range c.gold.brackets {
			counts[b.category] = counts[b.category].WithGold(b.verdict == matched)
		}
		for _, b := range c.system.brackets {
			counts[b.category] = counts[b.category].WithSystem(b.verdict == matched)
		}
	}
	return task.TableOfTallies(caption, "label", counts)
}
