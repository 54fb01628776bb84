package temporal

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/progress"
)

// An Annotation states how some intervals relate. A model of it is a way to lay
// the intervals on the time line that makes every statement true.
type Annotation struct {
	stated map[pair]relation
	named  map[string]bool // the intervals, with those of which nothing is stated
}

// A pair has its intervals in alphabetical order.
type pair struct{ first, second string }

// NewAnnotation reads statements such as "eat meets|overlaps leave", where | means "or". The relations are
//
//	before  meets   overlaps       starts      during    finishes     equals
//	after   met_by  overlapped_by  started_by  contains  finished_by
//
// and any, which says nothing. An interval's name is one word. Two statements about one pair must both hold.
func NewAnnotation(statements ...string) (*Annotation, error) {
	a := &Annotation{}
	if err := a.addStatements(statements); err != nil {
		return nil, err
	}
	return a, nil
}

func (a *Annotation) addStatements(statements []string) error {
	for _, statement := range statements {
		words := strings.Fields(textfile.Composed(statement))
		last := len(words) - 1
		if last < 2 {
			return fmt.Errorf(`%s is not a statement such as "arrive before eat"`, textfile.Excerpt(statement))
		}
		if err := a.add(words[0], strings.Join(words[1:last], " "), words[last]); err != nil {
			return fmt.Errorf("%s: %w", textfile.Excerpt(statement), err)
		}
	}
	return nil
}

func (a *Annotation) add(first, text, second string) error {
	r, err := parseRelation(text)
	switch {
	case err != nil:
		return err
	case first == "" || second == "":
		return errors.New("an interval has no name")
	case first == second:
		return fmt.Errorf("%s is related to itself", textfile.Excerpt(first))
	}
	if a.named == nil {
		a.named = map[string]bool{}
	}
	a.named[first], a.named[second] = true, true
	a.restrict(first, second, r)
	return nil
}

func (a *Annotation) restrict(first, second string, r relation) {
	if first > second {
		first, second, r = second, first, r.inverse()
	}
	if a.stated == nil {
		a.stated = map[pair]relation{}
	}
	a.stated[pair{first, second}] = r & a.between(pair{first, second})
}

func (a *Annotation) between(p pair) relation {
	if r, ok := a.stated[p]; ok {
		return r
	}
	return anyRelation
}

// informativePairs lists in order the pairs of which something is stated.
func (a *Annotation) informativePairs() []pair {
	pairs := make([]pair, 0, len(a.stated))
	for p, r := range a.stated {
		if r != anyRelation {
			pairs = append(pairs, p)
		}
	}
	slices.SortFunc(pairs, func(p, q pair) int { return cmp.Or(cmp.Compare(p.first, q.first), cmp.Compare(p.second, q.second)) })
	return pairs
}

func (a *Annotation) intervals() []string { return slices.Sorted(maps.Keys(a.named)) }

// Relation gives what is stated of two intervals, such as "before|meets", or "any" if nothing is.
// For what follows from the statements, ask the [Annotation.Closure]. An unknown interval panics.
func (a *Annotation) Relation(first, second string) string {
	first, second = textfile.Composed(first), textfile.Composed(second)
	if r, ok := a.stated[pair{first, second}]; ok {
		return r.String()
	}
	if r, ok := a.stated[pair{second, first}]; ok {
		return r.inverse().String()
	}
	for _, name := range [...]string{first, second} {
		if !a.named[name] {
			panic(names.Unknown("interval", name, a.intervals()))
		}
	}
	if first == second {
		return "equals"
	}
	return anyRelation.String()
}

// Consistent reports whether the annotation has a model. "a before b", "b before c", "c before a" has none.
// The answer is exact; with many disjunctions such as before|after the search for it can take long.
func (a *Annotation) Consistent() (bool, error) {
	task := progress.Start("searching for a model", 0)
	defer task.Finish()
	networks, err := a.networks()
	for _, n := range networks {
		for _, b := range n.blocks() {
			if s, err := b.start(task); s == nil {
				return false, err
			}
		}
	}
	return err == nil, err
}

var errInconsistent = errors.New("the annotation is inconsistent: no order of its intervals makes all its statements true")

// Closure states all that follows: each pair of intervals gets exactly the relations that it has in some
// model. "a before b" and "b meets c" give "a before c". An inconsistent annotation is an error.
func (a *Annotation) Closure() (*Annotation, error) {
	task := progress.Start("computing a closure", 0)
	defer task.Finish()
	networks, err := a.networks()
	if err != nil {
		return nil, err
	}
	closure := &Annotation{stated: make(map[pair]relation, len(a.stated)), named: a.named}
	for _, n := range networks {
		if err := n.close(task, closure); err != nil {
			return nil, err
		}
	}
	return closure, nil
}

// Table has a row for each pair of which something is stated, in alphabetical order.
func (a *Annotation) Table() *evallib.Table { return a.table("Temporal relations") }

func (a *Annotation) table(caption string) *evallib.Table {
	table := evallib.NewTable(caption, "first", "relation", "second")
	for _, p := range a.informativePairs() {
		table.Add(p.first, a.stated[p].String(), p.second)
	}
	return table
}

// String lists the statements.
func (a *Annotation) String() string { return a.Table().String() }

// MIMEBundle shows the statements as a table.
func (a *Annotation) MIMEBundle() (map[string][]byte, error) { return a.Table().MIMEBundle() }
