package constituency

import (
	"evalnb/evallib"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tree"
	"evalnb/evallib/progress"
)

// count scores every sentence.
func (c *comparison) count(p plan, report *task.Report) (evallib.SystemCounts, error) {
	n := len(c.gold.bank.Trees)
	result := evallib.SystemCounts{Name: c.system.bank.Name, Counts: evallib.Counts{}, Skipped: make([]bool, n)}
	columns := []string{"length", "parsed", "matched", "same_span", "gold", "system", "crossing", "no_crossing", "two_or_less_crossing", "exact_match", "words", "tagged_words", "right_tags"}
	if p.short {
		columns = append(columns, "short_matched", "short_gold", "short_system")
	}
	if p.leafAncestor {
		columns = append(columns, "leaf_ancestor", "leaf_ancestor_sum", "leaves")
	}
	values := make([][]float64, len(columns))
	for i, name := range columns {
		values[i] = make([]float64, n)
		result.Counts[name] = values[i]
	}
	const batch = 1024
	failed := make([]failures, (n+batch-1)/batch)
	err := p.each("scoring "+result.Name, len(failed), func(i int) error {
		own := *c // c has no working space yet, so the copies share none
		return own.countBatch(i*batch, min((i+1)*batch, n), p, values, result.Skipped, &failed[i])
	})
	var all failures
	for _, f := range failed {
		all.merge(f)
	}
	all.report(c, report)
	return result, err
}

func (c *comparison) countBatch(first, end int, p plan, values [][]float64, skipped []bool, failed *failures) error {
	work := progress.Start("comparing trees", 0)
	defer work.Finish()
	var row []float64
	for i := first; i < end; i++ {
		if err := work.Add(0); err != nil {
			return err
		}
		c.turnTo(i)
		hasLeaves := p.leafAncestor && c.status != tooLong && c.pairLeaves()
		values[0][i] = float64(c.gold.length())
		failed.add(c, i, hasLeaves)
		if skipped[i] = c.skips(); skipped[i] {
			continue
		}
		row = c.parsevalRow(row[:0], p)
		if hasLeaves {
			sum, err := c.leafAncestor(work, nil)
			if err != nil {
				return err
			}
			row = append(row, sum/float64(len(c.goldSpoken)), sum, float64(len(c.goldSpoken)))
		} else if p.leafAncestor {
			row = append(row, 0, 0, float64(len(c.goldSpoken)))
		}
		for j, value := range row {
			values[j][i] = value
		}
	}
	return nil
}

// skips holds for all measures, so that none depends on which others are asked for, and any two pair up.
func (c *comparison) skips() bool {
	if c.status == noParse || c.status == wordsDiffer {
		return !c.CountFailures
	}
	return c.status != paired
}

// parsevalRow follows the order of the columns in count.
func (c *comparison) parsevalRow(row []float64, p plan) []float64 {
	ok, gold, system, length := c.status == paired, len(c.gold.brackets), len(c.system.brackets), c.gold.length()
	one := func(holds bool) int {
		if holds {
			return 1
		}
		return 0
	}
	tagged := one(c.gold.bank.Notation == tree.Tagged && c.system.bank.Notation == tree.Tagged)
	for _, n := range [...]int{
		length, one(ok), c.matched, c.sameSpan, gold, system, c.crossing, one(ok && c.crossing == 0), one(ok && c.crossing <= 2),
		one(ok && c.matched == gold && c.matched == system), len(c.gold.words), tagged * len(c.gold.words), tagged * c.rightTags,
	} {
		row = append(row, float64(n))
	}
	if p.short {
		short := one(length <= c.Parameters.CutOff)
		row = append(row, float64(short*c.matched), float64(short*gold), float64(short*system))
	}
	return row
}

func (c *comparison) sentence() Sentence {
	export := func(brackets []bracket) []Bracket {
		exported := make([]Bracket, len(brackets))
		for i, b := range brackets {
			exported[i] = Bracket{b.category, int(b.start), int(b.end), b.verdict == matched}
		}
		return exported
	}
	s := Sentence{Gold: export(c.gold.brackets)}
	if c.status == paired {
		s.System = export(c.system.brackets)
	}
	for i := range c.gold.words {
		s.Words = append(s.Words, c.gold.word(i))
	}
	return s
}
