package scores

import (
	"strings"

	"evalnb/internal/glossary"
)

func init() {
	glossary.Add(glossary.Section{Package: "scores", Function: "Loader.PassAt", Terms: passTerms, Find: passTermNamed})
}

func passTerms() []glossary.Term {
	return []glossary.Term{{
		Name: "pass@k", Better: "higher", Meaning: "the chance that at least one of k trials passes",
		Details: "If c of an item's n trials passed, it is 1 − C(n−c, k) / C(n, k). With 2 of 4, pass@2 is 5/6.",
	}, {
		Name: "pass^k", Better: "higher", Meaning: "the chance that all of k trials pass",
		Details: "If c of an item's n trials passed, it is C(c, k) / C(n, k). With 2 of 4, pass^2 is 1/6.",
	}}
}

func passTermNamed(name string) []glossary.Term {
	name = strings.ToLower(name)
	_, hasNumber := passNamed(name)
	for _, term := range passTerms() {
		if name == term.Name || hasNumber && strings.HasPrefix(name, strings.TrimSuffix(term.Name, "k")) {
			term.Name = name
			return []glossary.Term{term}
		}
	}
	return nil
}
