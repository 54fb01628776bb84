package dependency

import (
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
)

// Measures lists the measures that [Evaluate] knows.
func Measures() *evallib.Table { return Scorer{}.catalog().Table("dependency") }

func init() { task.Document("dependency", "Measures", Scorer{}.catalog) }

func (c criterion) name() string {
	return [...]string{"Words", "UPOS", "XPOS", "UFeats", "AllTags", "Lemmas", "UAS", "LA", "LAS", "CLAS", "MLAS", "BLEX"}[c]
}

func (c criterion) meaning() string {
	return [...]string{
		"words that both sides have", "words with the right universal tag", "words with the right treebank tag", "words with the right features",
		"words with the right tags and features", "words with the right lemma", "words with the right head", "words with the right relation",
		"words with the right head and relation", "content words with the right head and relation",
		"content words with the right head, relation, tag, features and function words", "content words with the right head, relation and lemma",
	}[c]
}

// unit ends the names of the counts that a criterion is a share of.
func (c criterion) unit() string {
	if c >= clasRight {
		return "content_words"
	}
	return "words"
}

// rightCount is precision's numerator. Under a selection it differs from recall's,
// since each side selects by its own analysis.
func (s Scorer) rightCount(c criterion) string {
	if s.selects() {
		return c.name() + "_right"
	}
	return c.name()
}

func (s Scorer) catalog() task.Catalog {
	var scores, parts task.Catalog
	add := func(name, meaning, right, unit string) {
		precision, recall := evallib.Ratio(right, "system_"+unit), evallib.Ratio(name, "gold_"+unit)
		if !s.selects() {
			precision, recall = precision.OrZero(), recall.OrZero()
		}
		scores = append(scores, task.Proportion(name, "F1 of "+meaning, evallib.F(precision, recall, 1), name+"_f1"))
		parts = append(parts,
			task.Proportion(name+"_precision", name+" as a share of the system's", precision),
			task.Proportion(name+"_recall", name+" as a share of the gold's", recall))
	}
	add("Tokens", "tokens that cover the same characters", "Tokens", "tokens")
	add("Sentences", "sentences that cover the same characters", "Sentences", "sentences")
	for c := range criteria {
		add(c.name(), c.meaning(), s.rightCount(c), c.unit())
		if c != wordsRight {
			parts = append(parts, task.Proportion(c.name()+"_aligned", c.name()+" as a share of the words that both sides have", evallib.Ratio(c.name(), "aligned_"+c.unit())))
		}
	}
	exact := task.Proportion("exact_match", "the share of sentences with every head and relation right", evallib.Mean("exact_match"), "LEM")
	return slices.Concat(scores, task.Catalog{exact}, parts).Usually("UAS", "LAS")
}
