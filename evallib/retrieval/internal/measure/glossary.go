package measure

import (
	"slices"
	"strings"

	"evalnb/evallib/internal/task"
	"evalnb/internal/glossary"
)

// Terms explains each family by its example.
func Terms() []glossary.Term { return catalog().Terms() }

// TermsNamed explains what [Parse] takes a name for.
func TermsNamed(name string) []glossary.Term {
	measures, err := Parse(name)
	if err != nil {
		return nil
	}
	var names []string
	for _, m := range measures {
		names = append(names, m.Name)
	}
	if key := strings.ToLower(strings.TrimSpace(name)); sets()[key] != nil {
		return []glossary.Term{{Name: key, Meaning: "stands for " + strings.Join(sets()[key], ", ")}}
	}

	first := measures[0]
	f := families()[first.position]
	term := task.Definition{Measure: first.Measure, Meaning: f.meaning}.Term()
	term.Aliases = slices.DeleteFunc(term.Aliases, func(alias string) bool { return alias == first.Name })
	if first.Has(Text) {
		term.Better = ""
	}
	var details []string
	switch {
	case len(measures) > 1:
		term.Name, term.Aliases = name, nil
		details = append(details, "It stands for "+strings.Join(names, ", ")+".")
	case first.Parameters != "" && isCutoff(first.Parameters, f):
		details = append(details, "Here k is "+first.Parameters+": "+cutoffMeaning(f)+".")
	case first.Parameters != "":
		details = append(details, "Here its parameter is "+first.Parameters+".")
	}
	if first.Name != joined(f.name, "_", first.Parameters) {
		details = append(details, aboutOptions)
	}
	if more := workedExamples[f.name]; more != "" {
		details = append(details, more)
	}
	if slices.Contains(strings.FieldsFunc(f.meaning, isPunctuation), "R") {
		details = append(details, "R is the number of the topic's relevant documents.")
	}
	term.Details = strings.Join(details, " ")
	return []glossary.Term{term}
}

// isCutoff tells the families that take ranks: only they read a fraction as the whole number below it.
func isCutoff(parameters string, f family) bool {
	variants, err := f.bind(parameters + ".5")
	return err == nil && variants[0].suffix == parameters
}

func cutoffMeaning(f family) string {
	if f.name == "esl" {
		return "the reader wants that many relevant documents"
	}
	return "the ranking is read to that depth"
}

func isPunctuation(r rune) bool { return strings.ContainsRune(" ,;:", r) }

const aboutOptions = "In the brackets, rel is the least grade that counts as relevant, " +
	"judged_only drops unjudged documents, and gains gives each grade's worth."

const aboutNDCG = "Each document gains its grade, divided by log2(rank + 1), and the sum is divided by that of the " +
	"best possible order. Grades 0, 2, 1 give (2/log2(3) + 1/2) / (2 + 1/log2(3)) = 0.670."

// workedExamples add to the meanings of the families that a course starts with.
var workedExamples = map[string]string{
	"map": "Four relevant documents at ranks 1, 2, 4 and 15 give (1/1 + 2/2 + 3/4 + 4/15) / 4 = 0.754. " +
		"MAP is the mean over the topics.",
	"P":          "Relevant documents at ranks 1, 2, 4 and 15 give P_5 = 3/5. A shorter list is still divided by k.",
	"recall":     "Four relevant documents at ranks 1, 2, 4 and 15 give recall_5 = 3/4.",
	"Rprec":      "Four relevant documents at ranks 1, 2, 4 and 15 give 3/4, since three are in the top four.",
	"recip_rank": "It is 1/4 if that document is fourth, and 0 if there is none. MRR is the mean over the topics.",
	"ndcg":       aboutNDCG,
	"ndcg_cut":   aboutNDCG,
	"bpref": "It is the mean over the R relevant documents of 1 − min(n, R) / min(N, R), or 0 for one not retrieved, " +
		"where n of the topic's N judged non-relevant documents are above it. Unjudged documents are passed over.",
	"rbp": "A reader goes on to the next rank with probability p, so it is (1 − p) Σ gain · p^(rank − 1).",
	"err": "A document satisfies with probability (2^grade − 1) / 2^top, where top is the highest grade.",
}
