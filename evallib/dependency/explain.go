package dependency

import (
	"fmt"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/drawing"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/view"
)

// A place is a gold word, a system word, or both if they are aligned.
type place struct{ gold, system int }

func (t *tally) places(s sentence) []place {
	var places []place
	w, end := t.system.wordsIn(s.span)
	for g := int(s.first); g < int(s.after) || w < end; {
		switch {
		case g < int(s.after) && w < end && int(t.systemOf[g]) == w:
			places, g, w = append(places, place{g, w}), g+1, w+1
		case w == end || g < int(s.after) && t.systemOf[g] < int32(w) && (t.goldOf[w] != unaligned || t.gold.words[g].start <= t.system.words[w].start):
			places, g = append(places, place{g, unaligned}), g+1
		default:
			places, w = append(places, place{unaligned, w}), w+1
		}
	}
	return places
}

func (t *tally) explain(item int, id string) evallib.View {
	places := t.places(t.gold.sentences[item])
	faults := evallib.NewTable("Words with an error", "word", "gold", "system", "wrong")
	var forms []string
	words, heads, arcs := 0, 0, 0
	for _, p := range places {
		if p.gold == unaligned {
			if t.systemSelected[p.system] {
				faults.Add(t.system.label(p.system), "", t.system.arc(p.system), evallib.Cell{Text: "not a word in the gold", Tone: evallib.Bad})
			}
			continue
		}
		forms = append(forms, t.gold.field(&t.gold.words[p.gold], formColumn))
		v := t.verdicts[p.gold]
		if t.goldSelected[p.gold] {
			words, heads, arcs = words+1, heads+int(v>>headRight&1), arcs+int(v>>arcRight&1)
		}
		if p.system == unaligned {
			if t.goldSelected[p.gold] {
				faults.Add(t.gold.label(p.gold), t.gold.arc(p.gold), "", evallib.Cell{Text: "not a word in the parse", Tone: evallib.Bad})
			}
		} else if fault := t.fault(p); fault.Text != "" && (t.goldSelected[p.gold] || t.systemSelected[p.system]) {
			faults.Add(t.gold.label(p.gold), t.gold.arc(p.gold), t.system.arc(p.system), fault)
		}
	}
	page := &view.Page{}
	page.Heading(fmt.Sprintf("Sentence %s, %s", id, t.system.name))
	page.Paragraph(fmt.Sprintf("Gold words scored: %d. With the right head: %d. With the right relation too: %d.", words, heads, arcs))
	if drawing.Fits(page, len(places)) {
		page.Drawing(view.Clean(strings.Join(forms, " ")), "The gold's arcs above the words and the system's below, with errors marked", t.draw(places))
	}
	if faults.Len() > 0 {
		page.Add(faults)
	}
	return page
}

func (c *corpus) label(i int) string {
	w := c.export(i)
	return fmt.Sprint(w.Position, " ", w.Form)
}

func (c *corpus) arc(i int) string {
	w := &c.words[i]
	switch w.head {
	case unparsed:
		return "no parse"
	case root:
		if relation := c.relation(w, false); relation != "_" && !strings.EqualFold(relation, "root") {
			return relation + ", as the root"
		}
		return "root"
	}
	relation := c.relation(w, false)
	if relation == "_" {
		relation = "dependent"
	}
	return relation + " of " + c.label(int(w.head))
}

func (t *tally) fault(p place) evallib.Cell {
	v, cell := t.verdicts[p.gold], evallib.Cell{}
	var wrong []string
	if !v.meets(labelRight) {
		wrong, cell.Tone = []string{"relation"}, evallib.Partial
	}
	if !v.meets(headRight) {
		wrong, cell.Tone = append([]string{"head"}, wrong...), evallib.Bad
	}
	gold, system := t.gold.export(p.gold), t.system.export(p.system)
	if !v.meets(uposRight) {
		wrong = append(wrong, fmt.Sprintf("tag (%s for %s)", system.UPOS, gold.UPOS))
	}
	if !v.meets(lemmaRight) {
		wrong = append(wrong, fmt.Sprintf("lemma (%s for %s)", system.Lemma, gold.Lemma))
	}
	if !v.meets(featsRight) {
		wrong = append(wrong, "features")
	}
	cell.Text = strings.Join(wrong, ", ")
	return cell
}

func (t *tally) breakdown(name string, items []int) *evallib.Table {
	counts := map[string]task.Tally{}
	for _, item := range items {
		sentence := t.gold.sentences[item]
		for g := sentence.first; g < sentence.after; g++ {
			if relation := t.gold.relation(&t.gold.words[g], t.cut); t.goldSelected[g] {
				counts[relation] = counts[relation].WithGold(t.verdicts[g].meets(arcRight))
			}
		}
		first, end := t.system.wordsIn(sentence.span)
		for s := first; s < end; s++ {
			if relation := t.system.relation(&t.system.words[s], t.cut); t.systemSelected[s] {
				counts[relation] = counts[relation].WithSystem(t.ofSystem(s).meets(arcRight))
			}
		}
	}
	return task.TableOfTallies("Labelled attachment of "+name+" by relation", "relation", counts)
}
