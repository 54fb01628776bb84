package retrieval

import (
	"evalnb/evallib"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/retrieval/internal/measure"
	"evalnb/internal/glossary"
)

func init() {
	glossary.Add(glossary.Section{
		Package: "retrieval", Function: "Measures", Terms: measure.Terms, Find: measure.TermsNamed,
	})
	task.Document("retrieval", "RankBiasedOverlap", overlapCatalog)
}

func overlapCatalog() task.Catalog {
	define := func(name, meaning string) task.Definition {
		return task.Definition{Measure: evallib.Measure{Name: name, Descriptive: true}, Meaning: meaning}
	}
	return task.Catalog{
		define("rbo", "rank-biased overlap: how alike two rankings are, from 0 to 1, with most weight at the top"),
		define("rbo_min", "the least that rank-biased overlap could be, whatever follows the lists' ends"),
		define("rbo_max", "the most that rank-biased overlap could be, whatever follows the lists' ends"),
	}
}
