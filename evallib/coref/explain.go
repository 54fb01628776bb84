package coref

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/assign"
	"evalnb/evallib/internal/marked"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/view"
	"evalnb/evallib/progress"
)

// chainColour gives hues that are far apart for neighbouring chains.
func chainColour(i int) string {
	colours := [...]string{"#b5ddf5", "#f7d9a0", "#a8dfc9", "#ecc3dc", "#f6f0a0", "#cfc2f2", "#f4b9a0", "#c9e4a0"}
	return colours[i%len(colours)]
}

const singletonColour, unpairedColour = "#ffffff", "#d9d9d9"

func goldName(i int) string   { return fmt.Sprint("G", i+1) }
func systemName(i int) string { return fmt.Sprint("S", i+1) }

func (t pair) explain(system string) evallib.View {
	o := newOverlap(t.gold, t.system)
	page := &view.Page{}
	page.Heading(fmt.Sprintf("%s, document %s: %s in the gold, %d from the system", system, t.id, names.Count(len(o.gold), "chain"), len(o.system)))
	if !t.named {
		gold, system := o.highlights()
		page.Raw(t.text.ShowPair(0, t.text.Len(), gold, system))
		page.Paragraph("The gold's mentions are above and the system's below. A system chain has the colour of the gold chain that CEAF pairs with it, or grey if there is none; singletons are white.")
	}
	page.Add(t.partitions("How the system divides each gold chain (recall)", o.gold, o.system, goldName, systemName))
	page.Add(t.partitions("How the gold divides each system chain (precision)", o.system, o.gold, systemName, goldName))
	page.Add(o.scores())
	return page
}

func (o *overlap) highlights() (gold, system []marked.Span) {
	goldColours, systemColours := make([]string, len(o.gold)), make([]string, len(o.system))
	used := 0
	for g, c := range o.gold {
		if len(c) > 1 {
			goldColours[g], used = chainColour(used), used+1
		}
	}
	for s, c := range o.system {
		if len(c) > 1 {
			systemColours[s] = unpairedColour
		}
	}
	for _, e := range assign.Best(o.edges(sharedMentions)) {
		systemColours[e.Column] = cmp.Or(goldColours[e.Row], systemColours[e.Column])
	}
	spans := func(chains []chain, name func(int) string, colours []string) (all []marked.Span) {
		for i, c := range chains {
			for _, m := range c {
				all = append(all, marked.Span{Start: m.start, End: m.end, Label: name(i), Background: cmp.Or(colours[i], singletonColour)})
			}
		}
		return all
	}
	return spans(o.gold, goldName, goldColours), spans(o.system, systemName, systemColours)
}

// partitions shows the parts into which the other side cuts each chain, as Vilain's measure counts them.
func (t pair) partitions(caption string, chains, others []chain, name, otherName func(int) string) *evallib.Table {
	const mostRows, mostParts, mostMentions = 25, 6, 5
	holder := map[mention]int{}
	for i, c := range others {
		for _, m := range c {
			holder[m] = i + 1
		}
	}
	var order []int
	for i, c := range chains {
		if len(c) > 1 || len(chains) <= mostRows {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(chains[b]) - len(chains[a]) })
	table := evallib.NewTable(caption, "chain", "parts", "links needed", "links kept")
	for _, i := range order[:min(len(order), mostRows)] {
		var holders []int
		words, kept := map[int][]string{}, 0
		for _, m := range chains[i] {
			h := holder[m]
			if words[h] == nil {
				holders = append(holders, h)
			} else if h > 0 {
				kept++
			}
			words[h] = append(words[h], t.text.Brief(m.start, m.end))
		}
		var parts []string
		for _, h := range holders {
			where := "absent"
			if h > 0 {
				where = otherName(h - 1)
			}
			parts = append(parts, where+" {"+names.List(words[h], mostMentions)+"}")
		}
		if len(parts) > mostParts {
			parts = append(parts[:mostParts], fmt.Sprintf("and %d more", len(parts)-mostParts))
		}
		tone := evallib.Partial
		if len(holders) == 1 && holders[0] > 0 {
			tone = evallib.Good
		} else if kept == 0 {
			tone = evallib.Bad
		}
		table.Add(name(i), strings.Join(parts, " · "), len(chains[i])-1, evallib.Cell{Value: float64(kept), Format: "%.0f", Tone: tone})
	}
	if left := len(chains) - table.Len(); left > 0 {
		table.Note(fmt.Sprintf("The longest chains are shown; %d more are not.", left))
	}
	return table
}

// scores gives each measure for this document alone.
func (o *overlap) scores() *evallib.Table {
	counts, _ := o.counts(new(progress.Task)) // which nothing interrupts
	table := evallib.NewTable("Scores of this document", "measure", "precision", "recall", "f1")
	for family := range slices.Chunk(catalog(), 3) {
		if len(family) < 3 {
			break
		}
		row := []any{strings.TrimSuffix(family[2].Name, "_f1")}
		for _, m := range family {
			var totals []float64
			for _, count := range m.Pooling.Counts() {
				totals = append(totals, counts[count])
			}
			row = append(row, evallib.Cell{Value: m.Pooling.Pool(totals, 1), Format: "%.4f"})
		}
		table.Add(row...)
	}
	return table
}

// breakdown is by the size of chains, since they have no labels.
func breakdown(system string, pairs []pair) *evallib.Table {
	labels, limits := []string{"1", "2", "3-5", "6-10", "11 or more"}, []int{1, 2, 5, 10}
	type side struct{ chains, mentions, found, b3, lea float64 }
	gold, given := make([]side, len(labels)), make([]side, len(labels))
	row := func(sides []side, size int) *side {
		i, _ := slices.BinarySearch(limits, size)
		return &sides[i]
	}
	addChains := func(sides []side, chains []chain) {
		for _, c := range chains {
			row(sides, len(c)).chains++
			row(sides, len(c)).mentions += float64(len(c))
		}
	}
	addCell := func(sides []side, c cell, size, otherSize int) {
		r := row(sides, size)
		r.found, r.b3, r.lea = r.found+float64(c.owned), r.b3+c.b3(size), r.lea+c.lea(size, otherSize)
	}
	for _, t := range pairs {
		o := newOverlap(t.gold, t.system)
		addChains(gold, o.gold)
		addChains(given, o.system)
		for _, c := range o.cells {
			addCell(gold, c, len(o.gold[c.gold]), len(o.system[c.system]))
			addCell(given, c, len(o.system[c.system]), len(o.gold[c.gold]))
		}
	}
	table := evallib.NewTable(system+" by the size of chains", "mentions", "gold chains", "mention_recall", "b3_recall", "lea_recall",
		"system chains", "mention_precision", "b3_precision", "lea_precision")
	for i, label := range labels {
		values := []any{label}
		for _, s := range []side{gold[i], given[i]} {
			values = append(values, int(s.chains))
			for _, credit := range []float64{s.found, s.b3, s.lea} {
				values = append(values, evallib.Cell{Value: credit / s.mentions, Format: "%.4f"})
			}
		}
		if gold[i].chains+given[i].chains > 0 {
			table.Add(values...)
		}
	}
	table.Note("Recall is over the gold's chains of each size, and precision over the system's.")
	return table
}
