package ner

import (
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/formula"
	"evalnb/evallib/internal/task"
)

// A scoring is one way to give credit, with its precision, recall and F.
type scoring struct {
	prefix, name, credit string
	count, system, gold  string // the counts that its ratios divide
}

func scorings() []scoring {
	return []scoring{
		{"", "exact", "same extent and same type (CoNLL)", "matched", "system", "gold"},
		{"strict_", "strict", "as exact, but entities with ill-formed tags are dropped", "strict_matched", "strict_system", "strict_gold"},
		{"macro_", "macro", "as exact, averaged over the types", "", "", ""},
		{"weighted_", "weighted", "as macro, with each type weighted by its gold entities", "", "", ""},
		{"token_", "token", "each token of an entity, for the same type", "tokens_matched", "tokens_system", "tokens_gold"},
		{"extent_", "extent", "same extent, whatever the type (SemEval's exact)", "same_extent", "system", "gold"},
		{"type_", "type", "same type, on any overlap (SemEval's type)", "same_type", "system", "gold"},
		{"muc_", "muc", "half for the type and half for the extent (MUC)", "muc_credit", "system", "gold"},
		{"partial_", "partial", "1 for the extent and half for an overlap, whatever the type (SemEval)", "partial_credit", "system", "gold"},
		{"harem_id_", "harem_id", "1 for the extent, else half the share of tokens in common (HAREM)", "harem_identified", "system", "gold"},
		{"harem_", "harem", "as harem_id, times the value of category, type and subtype (HAREM)", "harem_credit", "harem_system", "harem_gold"},
	}
}

func (s scoring) measures() []string {
	return []string{s.prefix + "precision", s.prefix + "recall", s.prefix + "f1"}
}

// Measures lists the measures that [Evaluate] knows.
func Measures() *evallib.Table {
	return listed().Table("named entities")
}

// listed has every measure, whatever the data.
func listed() task.Catalog {
	return catalog([]string{untyped})
}

func init() { task.Document("ner", "Measures", listed) }

// catalog needs the types in play, for the averages over types.
func catalog(types []string) task.Catalog {
	var all task.Catalog
	for _, s := range scorings() {
		var rules [3]evallib.Pooling
		switch s.name {
		case "macro":
			rules = meansOverTypes(types)
		case "weighted":
			rules = weightedOverTypes(types)
		default:
			rules = ratios(s.count, s.system, s.gold)
		}
		for i, kind := range []string{"precision", "recall", "F1"} {
			all = append(all, task.Proportion(s.measures()[i], kind+": "+s.credit, rules[i], s.prefix+kind[:1]))
		}
	}
	all[2].Aliases = append(all[2].Aliases, "FB1", "micro_f1")
	all = append(all, task.Proportion("accuracy", "the share of tokens with the gold's very tag, O included", evallib.Ratio("tags_equal", "tokens")))
	return all.Usually("precision", "recall", "f1")
}

func ratios(count, system, gold string) [3]evallib.Pooling {
	precision, recall := evallib.Ratio(count, system).OrZero(), evallib.Ratio(count, gold).OrZero()
	return [3]evallib.Pooling{precision, recall, evallib.F(precision, recall, 1)}
}

// meansOverTypes counts a type only for a system that has it, or whose gold has it,
// so that one system's stray type doesn't lower another's average.
func meansOverTypes(types []string) (rules [3]evallib.Pooling) {
	var parts [3][]evallib.Pooling
	for _, label := range types {
		for i, rule := range ratios(typeCount("matched", label), typeCount("system", label), typeCount("gold", label)) {
			parts[i] = append(parts[i], rule.Where(typeCount("seen", label)))
		}
	}
	for i := range rules {
		rules[i] = evallib.MeanOfDefined(parts[i]...).OrZero()
	}
	return rules
}

func weightedOverTypes(types []string) [3]evallib.Pooling {
	var counts []string
	for _, label := range types {
		counts = append(counts, typeCount("matched", label), typeCount("system", label), typeCount("gold", label))
	}
	return [3]evallib.Pooling{
		task.Formula(formula.WeightedPrecision, nil, counts...).OrZero(),
		task.Formula(formula.WeightedRecall, nil, counts...).OrZero(),
		task.Formula(formula.WeightedF, []float64{1}, counts...).OrZero(),
	}
}

func typeCount(count, label string) string { return count + ":" + label }

// needs says which of the dearer counts some measures read.
type needs struct{ strict, types, tokens, accuracy, harem bool }

func needsOf(measures []evallib.Measure) (n needs) {
	for _, m := range measures {
		counts := m.Pooling.Counts()
		reads := func(count string) bool { return slices.Contains(counts, count) }
		n.strict = n.strict || reads("strict_matched")
		n.types = n.types || slices.ContainsFunc(counts, func(count string) bool { return strings.HasPrefix(count, typeCount("matched", "")) })
		n.accuracy = n.accuracy || reads("tags_equal")
		n.tokens = n.tokens || n.accuracy || reads("tokens_matched")
		n.harem = n.harem || reads("harem_identified") || reads("harem_credit")
	}
	return n
}
