package coref

import (
	"cmp"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/assign"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/progress"
)

// Measures lists the measures that [Evaluate] knows.
func Measures() *evallib.Table { return catalog().Table("coreference") }

func init() { task.Document("coref", "Measures", catalog) }

func catalog() task.Catalog {
	ratio := func(numerator, denominator string) evallib.Pooling {
		return evallib.Ratio(numerator, denominator).OrZero()
	}
	family := func(name, meaning string, precision, recall, f evallib.Pooling, aliases ...string) task.Catalog {
		c := task.Catalog{
			task.Proportion(name+"_precision", "precision: "+meaning, precision, name+"_P"),
			task.Proportion(name+"_recall", "recall: "+meaning, recall, name+"_R"),
			task.Proportion(name+"_f1", "F1: "+meaning, f, name),
		}
		for _, alias := range aliases {
			for i, suffix := range []string{"_precision", "_recall", "_f1"} {
				c[i].Aliases = append(c[i].Aliases, alias+suffix)
			}
			c[2].Aliases = append(c[2].Aliases, alias)
		}
		return c
	}
	plain := func(name, meaning string, precision, recall evallib.Pooling, aliases ...string) task.Catalog {
		return family(name, meaning, precision, recall, evallib.F(precision, recall, 1), aliases...)
	}
	muc := plain("muc", "the fewest links that make up the chains (Vilain)", ratio("muc_correct", "muc_system"), ratio("muc_correct", "muc_gold"))
	b3 := plain("b3", "each mention's chain, compared with its chain on the other side",
		ratio("b3_system_credit", "system_mentions"), ratio("b3_gold_credit", "gold_mentions"), "bcub", "bcubed")
	ceafe := plain("ceafe", "the similarity of chains, paired one to one", ratio("ceafe_credit", "system_chains"), ratio("ceafe_credit", "gold_chains"))

	// BLANC leaves out a kind of link that the gold lacks.
	var parts [3][]evallib.Pooling
	for _, kind := range []string{"links", "nonlinks"} {
		precision, recall := ratio("shared_"+kind, "system_"+kind), ratio("shared_"+kind, "gold_"+kind)
		for i, rule := range []evallib.Pooling{precision, recall, evallib.F(precision, recall, 1)} {
			parts[i] = append(parts[i], rule.Where("gold_"+kind))
		}
	}
	blanc := func(i int) evallib.Pooling { return evallib.MeanOfDefined(parts[i]...).OrZero() }

	return slices.Concat(
		muc, b3,
		plain("ceafm", "the mentions shared by chains, paired one to one", ratio("ceafm_credit", "system_mentions"), ratio("ceafm_credit", "gold_mentions")),
		ceafe,
		family("blanc", "the mean over pairs of mentions that corefer and pairs that don't", blanc(0), blanc(1), blanc(2)),
		plain("lea", "the links resolved in each chain, weighted by its size", ratio("lea_system_credit", "system_mentions"), ratio("lea_gold_credit", "gold_mentions")),
		plain("mention", "mentions found, whatever their chains", ratio("found_mentions", "distinct_system_mentions"), ratio("found_mentions", "distinct_gold_mentions"), "mentions"),
		task.Catalog{task.Proportion("conll", "the mean of muc_f1, b3_f1 and ceafe_f1", evallib.MeanOf(muc[2].Pooling, b3[2].Pooling, ceafe[2].Pooling), "conll_f1")},
	).Usually("muc_f1", "b3_f1", "ceafe_f1", "conll")
}

// counts gives all that the measures pool for one document.
func (o *overlap) counts(work *progress.Task) (map[string]float64, error) {
	byMentions, mentionsErr := assign.Search(o.edges(sharedMentions), work)
	bySimilarity, err := assign.Search(o.edges(o.similarity), work)
	if err := cmp.Or(mentionsErr, err); err != nil {
		return nil, err
	}
	var muc, b3Gold, b3System, leaGold, leaSystem float64
	for _, c := range o.cells {
		gold, system := len(o.gold[c.gold]), len(o.system[c.system])
		muc += float64(max(c.owned-1, 0))
		b3Gold += c.b3(gold)
		b3System += c.b3(system)
		leaGold += c.lea(gold, system)
		leaSystem += c.lea(system, gold)
	}
	goldMentions, systemMentions := mentionsIn(o.gold), mentionsIn(o.system)
	counts := map[string]float64{
		"gold_chains": float64(len(o.gold)), "system_chains": float64(len(o.system)),
		"gold_mentions": float64(goldMentions), "system_mentions": float64(systemMentions),
		"found_mentions": float64(o.found), "distinct_gold_mentions": float64(len(o.inGold)), "distinct_system_mentions": float64(o.found + len(o.notInGold)),
		"muc_correct": muc, "muc_gold": float64(goldMentions - len(o.gold)), "muc_system": float64(systemMentions - len(o.system)),
		"b3_gold_credit": b3Gold, "b3_system_credit": b3System,
		"lea_gold_credit": leaGold, "lea_system_credit": leaSystem,
		"ceafm_credit": totalWeight(byMentions), "ceafe_credit": totalWeight(bySimilarity),
	}
	o.countLinks(counts)
	return counts, nil
}

// b3 is what the shared mentions earn for a chain of this size: each the share of it that they make up.
func (c cell) b3(size int) float64 { return float64(c.owned) * float64(c.shared) / float64(size) }

// lea is a chain's size times the share of its links that the cell holds.
// A singleton has one link, to itself, which only a singleton on the other side has too.
func (c cell) lea(size, otherSize int) float64 {
	switch {
	case size > 1:
		return float64(size) * pairs(c.owned) / pairs(size)
	case otherSize == 1:
		return float64(c.owned)
	}
	return 0
}

func mentionsIn(chains []chain) (n int) {
	for _, c := range chains {
		n += len(c)
	}
	return n
}

func sharedMentions(c cell) float64 { return float64(c.listed) }

// similarity is Dice's coefficient of the cell's two chains.
func (o *overlap) similarity(c cell) float64 {
	return 2 * float64(c.listed) / float64(len(o.gold[c.gold])+len(o.system[c.system]))
}

// edges are the ways in which CEAF can pair gold chains (rows) with system chains (columns).
func (o *overlap) edges(weight func(cell) float64) []assign.Edge {
	edges := make([]assign.Edge, len(o.cells))
	for i, c := range o.cells {
		edges[i] = assign.Edge{Row: c.gold, Column: c.system, Weight: weight(c)}
	}
	return edges
}

func totalWeight(edges []assign.Edge) (total float64) {
	for _, e := range edges {
		total += e.Weight
	}
	return total
}

// countLinks gives BLANC's counts from the sizes of the cells, without listing any pair.
func (o *overlap) countLinks(counts map[string]float64) {
	foundByGold, foundBySystem := make([]int, len(o.gold)), make([]int, len(o.system))
	shared, separate := 0.0, pairs(o.found)
	for _, c := range o.cells {
		foundByGold[c.gold] += c.only
		foundBySystem[c.system] += c.owned
		shared += pairs(c.shared)
		separate += pairs(c.only)
	}
	for _, n := range slices.Concat(foundByGold, foundBySystem) {
		separate -= pairs(n)
	}
	for _, rivals := range o.rivals {
		shared -= countedTwice(rivals)
	}
	counts["shared_links"], counts["shared_nonlinks"] = shared, separate
	counts["gold_links"], counts["gold_nonlinks"] = links(make([]int, len(o.gold)), o.inGold)
	counts["system_links"], counts["system_nonlinks"] = links(foundBySystem, o.notInGold)
}
