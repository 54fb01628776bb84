package collocation

import (
	"fmt"
	"strings"

	"evalnb/internal/glossary"
)

func init() {
	glossary.Add(glossary.Section{Package: "collocation", Function: "Measures", Terms: measureTerms, Find: measureNamed})
	glossary.Add(glossary.Section{
		Package: "collocation", Function: "Associations", Terms: associationTerms, Find: associationNamed,
	})
}

func measureTerms() []glossary.Term { return catalog(measuresAt(100)).Terms() }

func measureNamed(name string) []glossary.Term {
	m, err := findMeasure(name)
	if err != nil {
		return nil
	}
	term := m.Term()
	if m.n > 0 {
		term.Details = fmt.Sprintf("Here n is %d.", m.n)
	}
	return []glossary.Term{term}
}

func associationTerms() (terms []glossary.Term) {
	for _, a := range associations() {
		terms = append(terms, a.term())
	}
	return terms
}

func associationNamed(name string) []glossary.Term {
	a, err := findAssociation(name)
	if err != nil {
		return nil
	}
	return []glossary.Term{a.term()}
}

func (a association) term() glossary.Term {
	return glossary.Term{
		Name:    a.name,
		Aliases: strings.Fields(strings.ReplaceAll(a.aliases, ",", " ")),
		Meaning: "an association measure, by which Rank orders the pairs: " + a.formula,
		Details: notation,
	}
}
