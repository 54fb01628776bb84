package alignment

import (
	"fmt"
	"slices"
	"strconv"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

func wordCatalog() task.Catalog {
	precision, recall := evallib.Ratio("in_possible", "system"), evallib.Ratio("in_sure", "sure")
	aer := task.Proportion("aer", "words: the alignment error rate, 1 − (|A∩S| + |A∩P|) / (|A| + |S|)", evallib.Ratio("errors", "system_and_sure"))
	aer.LowerIsBetter = true
	return task.Catalog{
		task.Proportion("precision", "words: the share of the system's links that are sure or possible", precision, "P"),
		task.Proportion("recall", "words: the share of the sure links that were found", recall, "R"),
		task.Proportion("f1", "words: the harmonic mean of precision and recall, which is not 1 − aer", evallib.F(precision, recall, 1), "F"),
		aer,
	}.Usually("precision", "recall", "aer")
}

// wordLinks are a system's links for each of the gold's pairs.
type wordLinks [][]Link

func (s Scorer) planWords(plan *task.Plan[System, wordLinks], both sides, _ *task.Report) error {
	gold := both.gold
	gold.pairs = scoredPairs(gold, both.systems)
	for _, p := range gold.pairs {
		if err := p.fits(p.all); err != nil {
			return fmt.Errorf("%s:%d: %w; is it the right text, and is GoldBase right?", gold.origin, p.line, err)
		}
	}
	plan.ItemName, plan.Items = "sentence", gold.numbers()
	plan.Attributes = []task.Attribute{task.Number("links", func(item int) int { return len(gold.pairs[item].all) })}
	if gold.pairs[0].words[sourceSide] != nil {
		plan.Attributes = append(plan.Attributes, task.Number("length", func(item int) int { return len(gold.pairs[item].words[sourceSide]) }))
	}
	plan.Pair = func(system *System, report *task.Report) (wordLinks, error) {
		links, err := pairUp(gold, both.systems[system], report)
		if err == nil {
			checkLinks(gold, both.systems[system], links, report)
		}
		return links, err
	}
	plan.Menu = func([]wordLinks) task.Menu { return wordCatalog() }
	plan.Count = func(links wordLinks, _ []evallib.Measure, _ *task.Report) (evallib.SystemCounts, error) {
		return evallib.SystemCounts{Counts: countLinks(gold.pairs, links)}, nil
	}
	plan.Custom = task.PerItem(s.Custom, s.CustomMeasures, func(measure func(_, _, _ []Link) float64, links wordLinks, item int) float64 {
		return measure(slices.Clone(gold.pairs[item].sure), slices.Clone(gold.pairs[item].all), slices.Clone(links[item]))
	})
	plan.Explain = func(links wordLinks, name string, item int) evallib.View {
		return explainLinks(name, gold.pairs[item], links[item])
	}
	plan.Breakdown = func(links wordLinks, name string, items []int) *evallib.Table {
		return linkBreakdown(name, countLinks(task.Pick(gold.pairs, items), task.Pick(links, items)))
	}
	return nil
}

// scoredPairs drops the blank lines that end a gold file, unless a system aligns something there.
func scoredPairs(gold *corpus, systems map[*System]*corpus) []pair {
	n := gold.lastAligned()
	for _, system := range systems {
		n = max(n, system.lastAligned())
	}
	if gold.numbered {
		return gold.pairs
	}
	return gold.pairs[:min(n, len(gold.pairs))]
}

// lastAligned counts the pairs up to the last that has a link or words.
func (c *corpus) lastAligned() int {
	for i, p := range slices.Backward(c.pairs) {
		if len(p.all)+len(p.words[sourceSide]) > 0 {
			if c.numbered {
				return p.number
			}
			return i + 1
		}
	}
	return 0
}

// fits refuses a link beyond the words of the pair, if they are known.
func (p pair) fits(links []Link) error {
	for _, l := range links {
		for side, at := range [2]int{l.Source, l.Target} {
			if n := len(p.words[side]); n > 0 && at >= n {
				return fmt.Errorf("a link goes to %s word %d, counting from 1, of a sentence with %s", sideName(side), at+1, names.Count(n, "word"))
			}
		}
	}
	return nil
}

// pairUp gives a system's links for each of the gold's pairs.
func pairUp(gold, system *corpus, report *task.Report) (links wordLinks, err error) {
	positions := make([]int, len(gold.pairs))
	lastNumber := gold.pairs[len(gold.pairs)-1].number
	switch lines := len(system.pairs); {
	case system.numbered:
		if positions, err = report.PairIDs("sentence", gold.numbers(), system.numbers(), "costs recall"); err != nil {
			return nil, err
		}
	case gold.numbered && gold.pairs[0].number > 0 && lines == lastNumber && lines > len(gold.pairs):
		pairByNumber(positions, gold, lines, report)
	case lines >= len(gold.pairs) && system.lastAligned() <= len(gold.pairs):
		for i := range positions {
			positions[i] = i
		}
	case gold.numbered && gold.pairs[0].number > 0 && lines >= lastNumber:
		pairByNumber(positions, gold, lines, report)
	default:
		return nil, fmt.Errorf("%s has %s and the gold has %s; there must be a line for each, blank if it has no link (is a file cut off, or spaced with blank lines?)",
			system.origin, names.Count(lines, "line"), names.Count(len(gold.pairs), "sentence pair"))
	}
	links = make([][]Link, len(positions))
	for i, at := range positions {
		if at < 0 {
			continue
		}
		links[i] = system.pairs[at].all
		if err := gold.pairs[i].fits(links[i]); err != nil {
			return nil, fmt.Errorf("%s:%d: %w; are source and target swapped, or is SystemBase wrong?", system.origin, system.pairs[at].line, err)
		}
	}
	return links, nil
}

func pairByNumber(positions []int, gold *corpus, lines int, report *task.Report) {
	for i, p := range gold.pairs {
		positions[i] = p.number - 1
	}
	report.Warnf(diag.ExtraItems, "has %d lines for the gold's %d sentences; each was paired with the line of its number, and the rest are ignored", lines, len(gold.pairs))
}

func (c *corpus) numbers() []string {
	numbers := make([]string, len(c.pairs))
	for i, p := range c.pairs {
		numbers[i] = strconv.Itoa(p.number)
	}
	return numbers
}

func has(sorted []Link, l Link) bool {
	_, found := slices.BinarySearchFunc(sorted, l, compareLinks)
	return found
}

func (p pair) hits(links []Link) (inSure, inPossible int) {
	for _, l := range links {
		if has(p.all, l) {
			if inPossible++; has(p.sure, l) {
				inSure++
			}
		}
	}
	return inSure, inPossible
}

func countLinks(gold []pair, links [][]Link) evallib.Counts {
	order := []string{"system", "sure", "possible", "in_sure", "in_possible", "system_and_sure", "errors"}
	counts := evallib.Counts{}
	for _, name := range order {
		counts[name] = make([]float64, len(gold))
	}
	for i, p := range gold {
		inSure, inPossible := p.hits(links[i])
		both := len(links[i]) + len(p.sure)
		for j, n := range []int{len(links[i]), len(p.sure), len(p.all), inSure, inPossible, both, both - inSure - inPossible} {
			counts[order[j]][i] = float64(n)
		}
	}
	return counts
}

func linkBreakdown(system string, counts evallib.Counts) *evallib.Table {
	total := func(count string) (sum int) {
		for _, n := range counts[count] {
			sum += int(n)
		}
		return sum
	}
	table := evallib.NewTable(system+" by kind of link", "in the gold", "gold links", "system links", "share found")
	add := func(kind string, gold, found int) {
		table.Add(kind, gold, found, evallib.Cell{Value: float64(found) / float64(gold), Format: "%.4f"})
	}
	add("sure", total("sure"), total("in_sure"))
	add("only possible", total("possible")-total("sure"), total("in_possible")-total("in_sure"))
	table.Add("absent", 0, total("system")-total("in_possible"), "")
	return table
}
