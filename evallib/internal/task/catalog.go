// Package task holds what the evaluation tasks would otherwise each write.
package task

import (
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
)

// A Definition is a measure with its line in a task's Measures table.
type Definition struct {
	evallib.Measure
	Meaning string
	Usual   bool // computed when no measure is named

	// Yields marks a measure that came after the task's first release. A user's measure may have
	// had its name by then, so the user's hides it.
	Yields bool
}

// A Catalog lists a task's measures.
type Catalog []Definition

// Select finds measures by name or alias, ignoring case and repeats. No names means the usual ones.
func (c Catalog) Select(wanted []string) ([]evallib.Measure, error) {
	var measures []evallib.Measure
	for _, d := range c {
		if len(wanted) == 0 && d.Usual {
			measures = append(measures, d.Measure)
		}
	}
	for _, name := range wanted {
		i := c.index(name)
		if i < 0 {
			return nil, names.Unknown("measure", name, c.names())
		}
		if !slices.ContainsFunc(measures, func(m evallib.Measure) bool { return m.Name == c[i].Name }) {
			measures = append(measures, c[i].Measure)
		}
	}
	return measures, nil
}

// index prefers a measure's exact name to another's alias. It is -1 for an unknown name.
func (c Catalog) index(name string) int {
	if i := slices.IndexFunc(c, func(d Definition) bool { return d.Name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(c, func(d Definition) bool { return d.answersTo(name) })
}

// Reserves reports whether a measure that doesn't yield answers to the name.
func (c Catalog) Reserves(name string) bool {
	return slices.ContainsFunc(c, func(d Definition) bool { return !d.Yields && d.answersTo(name) })
}

// Yielding marks all the measures as [Definition.Yields].
func (c Catalog) Yielding() Catalog {
	c = slices.Clone(c)
	for i := range c {
		c[i].Yields = true
	}
	return c
}

// mentionedIn adds a user's measures to an error that lists the task's.
func (c Catalog) mentionedIn(err error) error {
	if len(c) == 0 {
		return err
	}
	return fmt.Errorf("%w; the custom ones are %s", err, names.List(c.names(), 40))
}

func (d Definition) answersTo(name string) bool {
	matches := func(spelling string) bool { return names.MeasureKey(spelling) == names.MeasureKey(name) }
	return matches(d.Name) || slices.ContainsFunc(d.Aliases, matches)
}

func (c Catalog) names() []string {
	all := make([]string, len(c))
	for i, d := range c {
		all[i] = d.Name
	}
	return all
}

// Table is what a task's Measures function returns. Completion reads its first column.
func (c Catalog) Table(task string) *evallib.Table {
	t := evallib.NewTable("Measures for "+task, "measure", "also written", "meaning")
	var usual []string
	for _, d := range c {
		t.Add(d.Name, strings.Join(d.Aliases, ", "), d.Meaning)
		if d.Usual {
			usual = append(usual, d.Name)
		}
	}
	t.Note("If none is named: " + strings.Join(usual, ", ") + ".")
	return t
}

// Proportion defines a measure between 0 and 1 where higher is better.
func Proportion(name, meaning string, pooling evallib.Pooling, aliases ...string) Definition {
	return Definition{Measure: evallib.Measure{Name: name, Aliases: aliases, Unit: evallib.Proportion, Pooling: pooling}, Meaning: meaning}
}

// PRF defines prefix+"precision", prefix+"recall" and prefix+"f1"; of names what is counted, as in "labelled brackets".
func PRF(prefix, of string, precision, recall evallib.Pooling) Catalog {
	return Catalog{
		Proportion(prefix+"precision", "the share of the system's "+of+" that are right", precision, prefix+"P"),
		Proportion(prefix+"recall", "the share of the gold's "+of+" that were found", recall, prefix+"R"),
		Proportion(prefix+"f1", "the harmonic mean of precision and recall of "+of, evallib.F(precision, recall, 1), prefix+"F"),
	}
}

// Usually marks the named measures as the ones computed when none is named.
func (c Catalog) Usually(measures ...string) Catalog {
	c = slices.Clone(c)
	for _, name := range measures {
		c[names.Index("measure", name, c.names())].Usual = true
	}
	return c
}
