package textfile

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A Row is a line of a table, with as many fields as every other.
type Row struct {
	Line   int
	Fields []string
}

// Find gives the column that has the first of these headings to occur, or -1.
// Case, spaces, hyphens, underscores and a leading # don't matter.
func (r Row) Find(headings ...string) int {
	for _, heading := range headings {
		heading = FoldHeading(heading)
		if i := slices.IndexFunc(r.Fields, func(field string) bool { return FoldHeading(field) == heading }); i >= 0 {
			return i
		}
	}
	return -1
}

// FoldHeading drops what doesn't matter in a heading.
func FoldHeading(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsSpace(c) || strings.ContainsRune("-_#", c) {
			return -1
		}
		return unicode.ToLower(c)
	}, text)
}

// Words are the parts of a heading such as pred_label or pairID, in lower case.
type Words []string

// WordsOf splits a heading.
func WordsOf(heading string) Words {
	var spaced strings.Builder
	previous := ' '
	for _, r := range heading {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// Has reports whether one of the words is in a list that spaces separate.
func (w Words) Has(list string) bool {
	if len(w) == 0 {
		return false
	}
	for word := range strings.SplitSeq(list, " ") {
		if slices.Contains(w, word) {
			return true
		}
	}
	return false
}

// EndIn is [Words.Has] for the last word.
func (w Words) EndIn(list string) bool { return len(w) > 0 && w[len(w)-1:].Has(list) }

func (w Words) without(list string) Words {
	return slices.DeleteFunc(slices.Clone(w), func(word string) bool { return Words{word}.Has(list) })
}

// An Author is who filled a column. Prediction files often carry the gold's columns along.
type Author int

// The authors.
const (
	Anyone Author = iota
	Annotators
	System
)

const (
	goldWords   = "gold true truth reference key expected human"
	systemWords = "system sys model pred preds predicted prediction predictions guess guessed"
	// These are about an answer and not the answer, as in pred_proba and is_gold.
	remarkWords = "prob probs proba probability score scores conf confidence logit logits time tokens correct is has n num count length raw name version"
)

// AuthorOf goes by a column's heading.
func AuthorOf(heading string) Author {
	switch words := WordsOf(heading); {
	case words.Has(remarkWords) || words.Has(goldWords) && words.Has(systemWords):
	case words.Has(goldWords):
		return Annotators
	case words.Has(systemWords + " output"):
		return System
	case words.Has("actual"):
		return Annotators
	}
	return Anyone
}

// FindBy is [Row.Find] for one side's column, such as pred_head for "head". The heading ""
// finds one that says nothing but its author, such as prediction.
func (r Row) FindBy(author Author, headings ...string) int {
	for _, heading := range headings {
		at := slices.IndexFunc(r.Fields, func(field string) bool {
			words := WordsOf(field)
			rest := words.without(goldWords + " " + systemWords + " output actual")
			mayHoldNames := len(words) == 1 && words.Has("system sys model key human")
			return AuthorOf(field) == author && !mayHoldNames && strings.Join(rest, "") == FoldHeading(heading)
		})
		if at >= 0 {
			return at
		}
	}
	return -1
}

const summaryWords = "all overall mean means amean gmean avg average median total totals sum count min max sd std stdev variance"

// IsSummary reports whether a row's name, such as Grand Total or Std. Dev., says that it sums up the others.
func IsSummary(name string) bool {
	words := WordsOf(name)
	return words.Has(summaryWords+" deviation") && !strings.ContainsFunc(name, unicode.IsDigit) &&
		len(words.without(summaryWords+" grand standard dev deviation geometric")) == 0
}

// IsNameless finds the header that pandas (0, 1, 2) and R (V1, V2, V3) give three or more columns without names.
func (r Row) IsNameless(next Row) bool {
	fields := r.Fields
	if len(fields) > 0 && fields[0] == "" {
		fields = fields[1:]
	}
	counts := func(prefix string, from int) bool {
		for i, field := range fields {
			if field != fmt.Sprint(prefix, from+i) {
				return false
			}
		}
		return len(fields) >= 3
	}
	// Three columns may well be topic 0, document 1 and grade 2.
	return counts("V", 1) || counts("X", 1) || counts("", 0) && (len(r.Fields) > 3 || len(next.Fields) > 0 && next.Fields[0] != "0")
}
