package collocation

import (
	"errors"
	"fmt"
	"slices"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

// Gold holds candidates, each labelled as a true collocation or not, with their counts if known.
type Gold struct {
	ids      []string
	labels   []bool
	counts   []Counts // nil if there are none
	complete bool     // whether the counts have more than F

	table       *table // nil unless it was read
	labelColumn string
	source      textfile.Source
}

// A Candidate is a pair of words with its label and its [Counts].
// Leave out the counts if your systems bring their own scores.
type Candidate struct {
	ID           string  // "strong tea"
	True         bool    // whether it is a collocation
	F, F1, F2, N float64 // as in Counts
}

// NewGold takes candidates typed in a cell. Ties in a ranking keep this order.
//
//	collocation.NewGold(
//		collocation.Candidate{ID: "strong tea", True: true, F: 30, F1: 900, F2: 400, N: 1e6},
//		collocation.Candidate{ID: "the tea", F: 90, F1: 60000, F2: 400, N: 1e6},
//	)
func NewGold(candidates ...Candidate) (*Gold, error) {
	if len(candidates) == 0 {
		return nil, errors.New("there are no candidates")
	}
	g := &Gold{complete: slices.ContainsFunc(candidates, func(c Candidate) bool { return c.F1 != 0 || c.F2 != 0 || c.N != 0 })}
	for i, c := range candidates {
		counts, err := Counts{c.F, c.F1, c.F2, c.N}, checkCount(c.F)
		if c.ID == "" {
			return nil, fmt.Errorf("candidate %d has no ID", i+1)
		} else if g.complete {
			err = counts.check()
		}
		if err != nil {
			return nil, fmt.Errorf("the candidate %q: %w", c.ID, err)
		}
		g.ids, g.labels, g.counts = append(g.ids, textfile.Composed(c.ID)), append(g.labels, c.True), append(g.counts, counts)
	}
	if id, found := names.Duplicate(g.ids); found {
		return nil, fmt.Errorf("the candidate %q appears twice; remove one", id)
	}
	if !slices.ContainsFunc(g.counts, func(c Counts) bool { return c != Counts{} }) {
		g.counts = nil
	}
	return g, nil
}

// WithLabels is the same candidates labelled by another column of their table,
// such as one that marks only support-verb constructions.
func (g *Gold) WithLabels(column string) (*Gold, error) {
	if err := g.check(); err != nil {
		return nil, err
	}
	at, err := g.column(column)
	if err != nil {
		return nil, err
	}
	relabelled := *g
	// The note on the file's columns names the labels that it was loaded with.
	relabelled.source.Diagnostics = slices.DeleteFunc(slices.Clone(g.source.Diagnostics), func(d diag.Diagnostic) bool { return d.Kind == diag.Columns })
	relabelled.labelColumn = at.Name()
	if relabelled.labels, err = g.table.labels(at); err != nil {
		return nil, err
	}
	return &relabelled, nil
}

// Candidates gives the candidates, in the order of the file.
func (g *Gold) Candidates() []Candidate {
	candidates := make([]Candidate, len(g.ids))
	for i, id := range g.ids {
		var c Counts
		if g.counts != nil {
			c = g.counts[i]
		}
		candidates[i] = Candidate{id, g.labels[i], c.F, c.F1, c.F2, c.N}
	}
	return candidates
}

// String counts the candidates and the true collocations.
func (g *Gold) String() string {
	if g.check() != nil {
		return "no candidates"
	}
	summary := fmt.Sprintf("%s, of which %d true", names.Count(len(g.ids), "candidate"), countTrue(g.labels))
	if g.source.Simulated {
		summary += " (simulated)"
	}
	return summary
}

func countTrue(labels []bool) (n int) {
	for _, label := range labels {
		if label {
			n++
		}
	}
	return n
}

func (g *Gold) check() error {
	if g == nil || len(g.ids) == 0 {
		return errors.New("the gold standard is nil or empty; load it first")
	}
	return nil
}

func (g *Gold) checkCounts(complete bool) error {
	if complete && !g.complete {
		return errors.New("association measures need each candidate's counts f, f1, f2 and N (or O11, O12, O21 and O22), and the gold lacks some")
	} else if g.counts == nil {
		return errors.New("the gold has no frequencies; give it a column f")
	}
	return nil
}

func (g *Gold) column(name string) (tabular.Column, error) {
	if g.table == nil {
		return tabular.Column{}, fmt.Errorf("there is no column %q, since the gold was not read from a table", name)
	}
	found := g.table.Lookup(name)
	if len(found) != 1 {
		return tabular.Column{}, g.table.File().Errorf(0, "%w", names.Unknown("column", name, g.table.Header.Fields))
	}
	return found[0], nil
}

// derivedFrom is the source of a system that comes from a part of the gold.
func derivedFrom(part string) textfile.Source { return textfile.Source{Path: "(" + part + ")"} }
