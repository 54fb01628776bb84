package alignment

import (
	"fmt"
	"slices"
	"strconv"

	"evalnb/evallib"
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

func (s Scorer) evaluateWords(e *evallib.Evaluation, gold *corpus, systems []corpus, measures []string) error {
	known, err := task.WithCustom(wordCatalog(), s.Custom)
	if err != nil {
		return err
	}
	if e.Measures, err = known.Select(measures); err != nil {
		return err
	}
	gold.pairs = scoredPairs(gold, systems)
	e.ItemName = "sentence"
	for _, p := range gold.pairs {
		if err := p.fits(p.all); err != nil {
			return fmt.Errorf("%s:%d: %w; is it the right text, and is GoldBase right?", gold.origin, p.line, err)
		}
		e.Items = append(e.Items, strconv.Itoa(p.number))
	}
	links, warnings := make([][][]Link, len(systems)), make([][]string, len(systems))
	err = task.Parallel("scoring links", len(systems), func(i int) (err error) {
		if links[i], warnings[i], err = pairUp(gold, &systems[i], e.Systems[i].Name); err == nil {
			e.Systems[i].Counts = countLinks(gold.pairs, links[i])
			warnings[i] = append(warnings[i], linkDoubts(gold, &systems[i], links[i], e.Systems[i].Name)...)
		}
		return err
	})
	if err != nil {
		return err
	}
	e.Warnings = append(e.Warnings, slices.Concat(warnings...)...)
	counted := e.Systems
	e.Explain = func(system, item int) evallib.View {
		return explainLinks(counted[system].Name, gold.pairs[item], links[system][item])
	}
	e.Breakdown = func(system int) *evallib.Table { return linkBreakdown(counted[system]) }
	return task.CountCustom(e, s.Custom, func(measure func(sure, possible, system []Link) float64, system, item int) float64 {
		p := gold.pairs[item]
		return measure(slices.Clone(p.sure), slices.Clone(p.all), slices.Clone(links[system][item]))
	})
}

// scoredPairs drops the blank lines that end a gold file, unless a system aligns something there.
func scoredPairs(gold *corpus, systems []corpus) []pair {
	n := gold.lastAligned()
	for i := range systems {
		n = max(n, systems[i].lastAligned())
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
func pairUp(gold, system *corpus, name string) (links [][]Link, warnings []string, err error) {
	positions := make([]int, len(gold.pairs))
	lastNumber := gold.pairs[len(gold.pairs)-1].number
	switch lines := len(system.pairs); {
	case system.numbered:
		if positions, warnings, err = names.Pair(name, "sentence", gold.numbers(), system.numbers()); err != nil {
			return nil, nil, err
		}
	case gold.numbered && gold.pairs[0].number > 0 && lines == lastNumber && lines > len(gold.pairs):
		warnings = pairByNumber(positions, gold, name, lines)
	case lines >= len(gold.pairs) && system.lastAligned() <= len(gold.pairs):
		for i := range positions {
			positions[i] = i
		}
	case gold.numbered && gold.pairs[0].number > 0 && lines >= lastNumber:
		warnings = pairByNumber(positions, gold, name, lines)
	default:
		return nil, nil, fmt.Errorf("%s has %s and the gold has %s; there must be a line for each, blank if it has no link (is a file cut off, or spaced with blank lines?)",
			system.origin, names.Count(lines, "line"), names.Count(len(gold.pairs), "sentence pair"))
	}
	links = make([][]Link, len(positions))
	for i, at := range positions {
		if at < 0 {
			continue
		}
		links[i] = system.pairs[at].all
		if err := gold.pairs[i].fits(links[i]); err != nil {
			return nil, nil, fmt.Errorf("%s:%d: %w; are source and target swapped, or is SystemBase wrong?", system.origin, system.pairs[at].line, err)
		}
	}
	return links, warnings, nil
}

func pairByNumber(positions []int, gold *corpus, name string, lines int) (warnings []string) {
	for i, p := range gold.pairs {
		positions[i] = p.number - 1
	}
	return []string{fmt.Sprintf("%s has %d lines for the gold's %d sentences; each was paired with the line of its number, and the rest are ignored", name, lines, len(gold.pairs))}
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

func linkBreakdown(system evallib.SystemCounts) *evallib.Table {
	total := func(count string) (sum int) {
		for _, n := range system.Counts[count] {
			sum += int(n)
		}
		return sum
	}
	table := evallib.NewTable(system.Name+" by kind of link", "in the gold", "gold links", "system links", "share found")
	add := func(kind string, gold, found int) {
		table.Add(kind, gold, found, evallib.Cell{Value: float64(found) / float64(gold), Format: "%.4f"})
	}
	add("sure", total("sure"), total("in_sure"))
	add("only possible", total("possible")-total("sure"), total("in_possible")-total("in_sure"))
	table.Add("absent", 0, total("system")-total("in_possible"), "")
	return table
}
