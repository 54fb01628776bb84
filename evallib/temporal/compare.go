package temporal

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
)

// A Comparison says how two annotations, A and B, relate in meaning.
type Comparison struct {
	Equivalent bool // they have the same models
	ASubsumesB bool // every model of B is one of A: A says no more than B
	BSubsumesA bool // every model of A is one of B
	Consistent bool // some model satisfies both

	// Shared counts the relations that both closures have, and Unshared those that only one has.
	// A pair of intervals that the two relate differently adds 2 to Unshared.
	Shared, Unshared int
	Distance         float64 // Unshared / Shared; NaN if they share none

	Method   string
	Warnings []string
}

const distanceMethod = "The distance is unshared / shared relations of the closures; this way of counting is not confirmed against Katz and Arosio (2001)."

// Compare relates two annotations as Katz and Arosio (2001) do. Each must be consistent in itself.
//
// The closure of "a before b", "b before c" has three relations. It shares one with "a before c",
// which subsumes it, and their distance is 2/1.
func Compare(a, b *Annotation) (*Comparison, error) {
	if a == nil || b == nil {
		return nil, errors.New("an annotation is nil; make it with NewAnnotation")
	}
	closedA, err := a.Closure()
	if err != nil {
		return nil, fmt.Errorf("annotation A: %w", err)
	}
	closedB, err := b.Closure()
	if err != nil {
		return nil, fmt.Errorf("annotation B: %w", err)
	}
	c, err := compare(a, b, closedA, closedB)
	if err != nil {
		return nil, err
	}
	if c.Shared == 0 {
		c.Warnings = append(c.Warnings, "the annotations share no relation, so their distance is undefined")
	}
	inA, inB := a.intervals(), b.intervals()
	if hint := names.NearMissBetween("A's", without(inA, inB), "B's", without(inB, inA)); hint != "" {
		c.Warnings = append(c.Warnings, "the annotations name different intervals; "+hint)
	} else {
		c.Warnings = append(c.Warnings, names.LookAlikes("interval", slices.Concat(inA, inB))...)
	}
	return &c, nil
}

func without(all, sorted []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(name string) bool { _, found := slices.BinarySearch(sorted, name); return found })
}

func compare(a, b, closedA, closedB *Annotation) (c Comparison, err error) {
	c = Comparison{ASubsumesB: closedB.entails(a), BSubsumesA: closedA.entails(b), Distance: math.NaN(), Method: distanceMethod}
	for p, r := range closedA.stated {
		if r != anyRelation && r == closedB.between(p) {
			c.Shared++
		}
	}
	c.Equivalent, c.Unshared = c.ASubsumesB && c.BSubsumesA, closedA.size()+closedB.size()-2*c.Shared
	if c.Shared > 0 {
		c.Distance = float64(c.Unshared) / float64(c.Shared)
	}
	if c.Consistent = c.ASubsumesB || c.BSubsumesA; !c.Consistent {
		c.Consistent, err = a.and(b).Consistent()
	}
	return c, err
}

// entails reports whether all models of a closure satisfy another annotation.
func (a *Annotation) entails(other *Annotation) bool {
	for p, r := range other.stated {
		if a.between(p)&^r != 0 {
			return false
		}
	}
	return true
}

func (a *Annotation) and(b *Annotation) *Annotation {
	both := &Annotation{stated: maps.Clone(a.stated)}
	for p, r := range b.stated {
		both.restrict(p.first, p.second, r)
	}
	return both
}

func (a *Annotation) size() (relations int) {
	for _, r := range a.stated {
		if r != anyRelation {
			relations++
		}
	}
	return relations
}

func (c *Comparison) table() *evallib.Table {
	answer := map[bool]string{true: "yes", false: "no"}
	table := evallib.NewTable("Two temporal annotations, A and B", "equivalent", "A subsumes B", "B subsumes A", "consistent", "shared", "unshared", "distance")
	table.Add(answer[c.Equivalent], answer[c.ASubsumesB], answer[c.BSubsumesA], answer[c.Consistent], c.Shared, c.Unshared, evallib.Cell{Value: c.Distance, Format: "%.4f"})
	table.Note(c.Method)
	table.Warn(c.Warnings...)
	return table
}

// String gives the comparison as text.
func (c *Comparison) String() string { return c.table().String() }

// MIMEBundle shows the comparison as a table.
func (c *Comparison) MIMEBundle() (map[string][]byte, error) { return c.table().MIMEBundle() }
