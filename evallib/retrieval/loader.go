package retrieval

import (
	"io"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
)

// A Loader says which column of a file holds what: by its heading, its dotted path in JSON, or its
// number from 1. What you leave unset is worked out from the file.
//
//	retrieval.Loader{Score: "rerank_score"}.LoadSystems("reranked.csv")
//	retrieval.Loader{Topic: "query.id", Document: "hits.url"}.LoadSystems("answers.jsonl")
type Loader struct {
	Topic string
	// Document may be a column of lists, with a row for each topic.
	Document string

	// Grade is for judgments. With "none", every document listed has grade 1.
	Grade string

	// Score orders a run's documents, highest first. With "none" they go by Rank, or else as the file lists them.
	Score string
	// Distance is a score of which the lowest is best.
	Distance string
	// Rank orders the documents if you state it alone, or there are no scores.
	Rank string

	// Systems are the columns of scores for LoadScores: all that hold numbers, unless set.
	Systems []string
	// LowerIsBetter is for LoadScores. It needn't be set for a measure that the library knows, such as WER.
	LowerIsBetter bool

	Layout evallib.Layout
}

var format = task.Format[Gold, System]{Gold: readGold, System: readSystem}

// LoadGold reads judgments, compressed or not: TREC's lines of "topic 0 document grade",
// BEIR's or Cranfield's three columns, any table with a header, or JSON such as
// {"topic": {"document": 1}}. A [Loader] can say which column is which.
func LoadGold(path string) (*Gold, error) { return Loader{}.LoadGold(path) }

// ReadGold is [LoadGold] for a reader, such as strings.NewReader("q1 0 d1 1").
func ReadGold(r io.Reader) (*Gold, error) { return Loader{}.ReadGold(r) }

// LoadSystems reads a run from each file that the patterns match, as in "runs/*.gz", and
// names it after its file. A run is TREC's lines of "topic Q0 document rank score tag",
// MS MARCO's "topic document rank", any table with a header, or JSON such as
// {"topic": {"document": 12.5}} or a line for each topic. A [Loader] can say which column is which.
func LoadSystems(patterns ...string) ([]*System, error) { return Loader{}.LoadSystems(patterns...) }

// ReadSystem reads one run, in any format of [LoadSystems].
func ReadSystem(name string, r io.Reader) (*System, error) { return Loader{}.ReadSystem(name, r) }

// LoadGold is the package's [LoadGold] with these settings.
func (l Loader) LoadGold(path string) (*Gold, error) { return format.With(l).LoadGold(path) }

// ReadGold is the package's [ReadGold] with these settings.
func (l Loader) ReadGold(r io.Reader) (*Gold, error) { return format.With(l).ReadGold(r) }

// LoadSystems is the package's [LoadSystems] with these settings.
func (l Loader) LoadSystems(patterns ...string) ([]*System, error) {
	return format.With(l).LoadSystems(patterns)
}

// ReadSystem is the package's [ReadSystem] with these settings.
func (l Loader) ReadSystem(name string, r io.Reader) (*System, error) {
	return format.With(l).ReadSystem(name, r)
}
