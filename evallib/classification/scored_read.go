package classification

// Reading scores from a file. Those that the Loader names are read at once. Any other column stays text, since
// numbers may be labels, until a measure asks for scores: see scored_find.go.

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

// A field is a column of a system's file that may hold scores.
type field struct {
	name, heading string // the name is what states it in a Loader
	texts         []string
	isLabel       bool // it was read as the labels
}

func fieldOf(c tabular.Column) field {
	return field{name: c.Name(), heading: c.Heading, texts: c.Texts()}
}

// statedScoreRole gives the field of the Loader that names a system's scores, or "".
func statedScoreRole(f *textfile.File) (role string, err error) {
	stated := slices.DeleteFunc([]string{"Score", "Scores", "Confidence"}, func(role string) bool {
		return f.Call.Stated(role) == nil
	})
	switch {
	case len(stated) > 1:
		return "", fmt.Errorf("the Loader has both %s and %s; set one", stated[0], stated[1])
	case len(stated) == 0 || f.Call.Author == textfile.Annotators:
		return "", nil
	}
	return stated[0], nil
}

// isMatrixOfScores reports whether the first column is no more likely to hold ids than the others are.
func isMatrixOfScores(rows []tabular.Row) bool {
	startsWithScore := func(row tabular.Row) bool {
		value, _ := textfile.ParseNumber(row.Fields[0])
		return textfile.IsFraction(row.Fields[0]) && (value < 1 || len(row.Fields[0]) > len("1000.100"))
	}
	endsWithScore := func(row tabular.Row) bool {
		return len(row.Fields) > 1 && textfile.IsFraction(row.Fields[len(row.Fields)-1])
	}
	return slices.ContainsFunc(rows, startsWithScore) && slices.ContainsFunc(rows, endsWithScore)
}

// readStatedScores reads the columns of a role, and the labels if there are some beside them.
func (l *labelling) readStatedScores(t *tabular.Table, role string) (err error) {
	l.keepLines(t)
	if t.Column("Label").Found() {
		err = l.readLabels(t)
	} else if role == "Confidence" {
		err = fmt.Errorf("a confidence goes with a label: %w", t.Lacks("Label"))
	}
	if err != nil {
		return err
	}
	var fields []field
	for _, column := range t.Several(role) {
		fields = append(fields, fieldOf(column))
	}
	if l.scores, err = l.parseScores(fields, t.File().Layout, t.File().Errorf); err != nil {
		return err
	}
	l.scores.isConfidence = role == "Confidence"
	if l.scores.isConfidence && len(l.scores.columns) > 1 {
		return errors.New("the Loader's Confidence is one number for each item; for one for each class, set Score")
	}
	return nil
}

func (l *labelling) keepLines(t *tabular.Table) {
	l.lines = make([]int, len(t.Rows))
	for i, row := range t.Rows {
		l.lines[i] = row.Line
	}
}

// keepFields keeps a system's columns of numbers. It follows the reading of the labels and the spare columns.
func (l *labelling) keepFields(t *tabular.Table) {
	spare := map[string][]string{}
	for _, column := range l.spare {
		spare[column.name] = column.values
	}
	for _, column := range t.Columns() {
		own := field{column.Name(), column.Heading, spare[column.Name()], column.At == t.Column("Label").At}
		if own.isLabel {
			column = t.Column("Label") // with its path into JSON
		}
		if (own.texts != nil || own.isLabel) && holdsNumbers(column) {
			if own.isLabel {
				own.name, own.heading, own.texts = column.Name(), column.Heading, column.Texts()
			}
			l.fields = append(l.fields, own)
		}
	}
	if l.fields != nil {
		l.keepLines(t)
	}
}

func holdsNumbers(c tabular.Column) bool {
	isNumbers := func(text string) bool {
		list, _ := tabular.List(text)
		return textfile.IsNumber(text) || len(list) > 0 && textfile.IsNumber(list[0])
	}
	numbers := c.Share(isNumbers)
	return numbers > 0 && 2*numbers > 1-c.Share(textfile.IsMissing)
}

// holdsOnlyScores reports whether a table without labels is one of scores: some column has fractions,
// and either its heading says so or no column looks like labels under an unknown heading.
func holdsOnlyScores(t *tabular.Table) bool {
	var hasFractions, isSaid, mayHaveLabels bool
	for _, column := range t.Spare() {
		if !holdsNumbers(column) {
			mayHaveLabels = mayHaveLabels || !column.IsDistinct()
		} else if column.Share(holdsFraction) > 0 {
			hasFractions, isSaid = true, isSaid || speaksOfScores(column.Heading)
		}
	}
	return isSaid || hasFractions && !mayHaveLabels
}

// holdsFraction also looks into a list.
func holdsFraction(text string) bool {
	list, _ := tabular.List(text)
	return textfile.IsFraction(text) || slices.ContainsFunc(list, textfile.IsFraction)
}

const scoreWords = "p pr prob probs proba probas probability probabilities score scores conf confidence logit logits"

func speaksOfScores(heading string) bool { return textfile.WordsOf(heading).Has(scoreWords) }

// An errorAt places an error in a file.
type errorAt func(line int, format string, args ...any) error

// parseScores reads a column from each field or, from one field of lists, a column for each place.
func (l *labelling) parseScores(fields []field, layout textfile.Layout, errorf errorAt) (*scores, error) {
	if len(fields) == 1 && fields[0].listLength() > 0 {
		var err error
		if fields, err = l.splitLists(fields[0], layout, errorf); err != nil {
			return nil, err
		}
	}
	s := &scores{}
	for _, f := range fields {
		column := make([]float64, len(f.texts))
		var style textfile.NumberStyle
		for _, text := range f.sample() {
			style.Observe(text)
		}
		for row, text := range f.texts {
			var err error
			if layout.IsMissing(text) {
				column[row] = math.NaN()
			} else if column[row], err = style.Parse(text); err != nil {
				return nil, errorf(l.lines[row], "the score in column %s: %w", textfile.Excerpt(f.name), err)
			}
		}
		s.columns, s.headings = append(s.columns, column), append(s.headings, f.heading)
	}
	return s, nil
}

func (f field) sample() []string {
	const rows = 1000
	return f.texts[:min(len(f.texts), rows)]
}

// listLength is that of the field's first list, or 0.
func (f field) listLength() int {
	for _, text := range f.sample() {
		if list, isList := tabular.List(text); isList {
			return len(list)
		}
	}
	return 0
}

func (l *labelling) splitLists(lists field, layout textfile.Layout, errorf errorAt) ([]field, error) {
	places := slices.Repeat([]field{{name: lists.name}}, lists.listLength())
	for row, text := range lists.texts {
		list, _ := tabular.List(text)
		if layout.IsMissing(text) {
			list = make([]string, len(places))
		}
		if len(list) != len(places) {
			return nil, errorf(l.lines[row], "column %s has a list of %s, and the first has %d; give one for each class",
				textfile.Excerpt(lists.name), names.Count(len(list), "score"), len(places))
		}
		for place, score := range list {
			places[place].texts = append(places[place].texts, score)
		}
	}
	return places, nil
}
