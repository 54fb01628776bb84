package task

import (
	"slices"

	"evalnb/internal/glossary"
)

// Document offers a catalog to the kernel's help. The function is the one of the package that lists it.
func Document(pkg, function string, catalog func() Catalog) {
	glossary.Add(glossary.Section{
		Package:  pkg,
		Function: function,
		Terms:    func() []glossary.Term { return catalog().Terms() },
		Find:     func(name string) []glossary.Term { return catalog().TermsNamed(name) },
	})
}

// Terms explains all the measures.
func (c Catalog) Terms() []glossary.Term {
	terms := make([]glossary.Term, len(c))
	for i, d := range c {
		terms[i] = d.Term()
	}
	return terms
}

// TermsNamed explains the measure that [Catalog.Select] would take the name for, if any.
func (c Catalog) TermsNamed(name string) []glossary.Term {
	i := c.index(name)
	if i < 0 {
		return nil
	}
	return c[i : i+1].Terms()
}

// Term explains the measure.
func (d Definition) Term() glossary.Term {
	term := glossary.Term{Name: d.Name, Aliases: slices.Clone(d.Aliases), Meaning: d.Meaning}
	switch {
	case d.Descriptive:
	case d.LowerIsBetter:
		term.Better = "lower"
	default:
		term.Better = "higher"
	}
	return term
}
