package qa

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Loader says how files are laid out. Name a column by its heading, a dotted JSON path or its number from 1,
// or write "none" if a column that has a role's usual heading holds something else.
//
//	qa.Loader{Item: "question", Answer: "output.text"}.LoadSystems("out/*.jsonl")
type Loader struct {
	// Item identifies the question, and Document holds the documents that support an Answer.
	Item, Answer, Document string

	// Only a key has these: see [Key].
	Type, Vital, Target string

	// Only a system has these: see [Answer]. Rank overrides the order of the rows.
	Confidence, Rank, Nuggets string

	Layout evallib.Layout
}

// LoadGold is the package's [LoadGold] for a file with this layout.
func (l Loader) LoadGold(path string) (*Gold, error) { return format.With(l).LoadGold(path) }

// ReadGold is the package's [ReadGold] with this layout.
func (l Loader) ReadGold(r io.Reader) (*Gold, error) { return format.With(l).ReadGold(r) }

// LoadSystems is the package's [LoadSystems] for files with this layout.
func (l Loader) LoadSystems(patterns ...string) ([]*System, error) {
	return format.With(l).LoadSystems(patterns)
}

// ReadSystem is the package's [ReadSystem] with this layout.
func (l Loader) ReadSystem(name string, r io.Reader) (*System, error) {
	return format.With(l).ReadSystem(name, r)
}

var format = task.Format[Gold, System]{
	Gold: func(open task.Opener) (g *Gold, err error) {
		g = &Gold{}
		g.source, err = open(g.parse)
		return g, err
	},
	System: func(name string, open task.Opener) (s *System, err error) {
		s = &System{name: name}
		s.source, err = open(s.parse)
		return s, err
	},
}

func optional(name string, headings ...string) tabular.Role {
	return tabular.Role{Name: name, Headings: headings, Optional: true}
}

// readTable warns of a column that only the other side's files have.
func readTable(f *textfile.File, otherSide string, othersHeadings []string, roles ...tabular.Role) (*tabular.Table, error) {
	item := tabular.Role{Name: "Item", Headings: []string{"question id", "qid", "id", "question"}, ID: true}
	t, err := tabular.Read(f,
		tabular.Spec{Roles: append([]tabular.Role{item}, roles...), Lists: []string{"data.paragraphs.qas", "qas"}})
	if err != nil {
		return nil, err
	}
	if c := t.Find(othersHeadings...); c.IsSpare() {
		f.Report(t.Header.Line, diag.Warnf(diag.Swapped, "the column %s belongs to %s, and is ignored; "+
			"check that the gold and the system are not swapped", textfile.Excerpt(c.Heading), otherSide))
	}
	return t, nil
}

// given is empty where R and its kin write NA. NaN is kept: it comes of a fault.
func given(c tabular.Column, row tabular.Row) string {
	if value := c.Value(row); !c.IsMissing(row) || strings.EqualFold(value, "NaN") {
		return value
	}
	return ""
}

func numberIn(c tabular.Column, row tabular.Row, ifEmpty float64) (float64, error) {
	if given(c, row) == "" {
		return ifEmpty, nil
	}
	return c.Float(row)
}

// textsIn reads a list of texts, or of SQuAD's objects with a text. In a text file [1] is no list, but an answer.
func textsIn(t *tabular.Table, c tabular.Column, row tabular.Row) (texts []string, isList bool) {
	field := c.Text(row)
	if t.File().Layout.ListSeparator == "" {
		inside, opens := strings.CutPrefix(field, "[")
		holdsTexts := strings.IndexAny(strings.TrimSpace(inside), `"'{]`) == 0
		if !opens || !holdsTexts && !isNested(t) {
			return nil, false
		}
	}
	texts, isList = c.List(row)
	for i, text := range texts {
		if inner := tabular.At(text, "text"); inner != "" && strings.HasPrefix(text, "{") {
			texts[i] = inner
		}
	}
	return texts, isList
}

func isNested(t *tabular.Table) bool {
	return t.Format == textfile.JSON || t.Format == textfile.Parquet
}

// alternatives splits a field that isn't a list at its bars.
func alternatives(field string) []string {
	if listed, isList := tabular.List(field); isList {
		return listed
	}
	return strings.Split(field, "|")
}

// valuesIn reads an optional column that may hold several values.
func valuesIn(t *tabular.Table, role string, row tabular.Row) []string {
	if t.File().Layout.ListSeparator != "" {
		values, _ := t.Column(role).List(row)
		return values
	}
	return alternatives(given(t.Column(role), row))
}

func (g *Gold) parse(f *textfile.File) error {
	answer := tabular.Role{Name: "Answer", Answer: true,
		Headings: []string{"answer", "answers", "answers.text", "golden answers", "answer.aliases"}}
	t, err := readTable(f, "a system", []string{"confidence", "score", "rank", "nuggets"}, answer,
		optional("Type", "type"),
		optional("Document", "documents", "document", "docid"), optional("Vital", "vital"), optional("Target",
			"target"))
	if err != nil {
		return err
	}
	isKnown := func(field string) bool { return slices.Contains(allTypes(), Type(fold(field))) }
	if isNested(t) && !t.IsStated("Type") && t.Column("Type").Share(isKnown) == 0 {
		t.Assign("Type") // it is a data set's own, such as HotpotQA's bridge and comparison
	}
	g.isSQuAD = t.Find("answers.text").Found()
	wording := t.Find("question")
	for _, row := range t.Rows {
		if err := g.addRow(t, row); err != nil {
			return err
		}
		if q := g.questions[tidy(t.Column("Item").Text(row))]; wording.At != t.Column("Item").At {
			q.wording = cmp.Or(q.wording, wording.Text(row))
		}
	}
	g.spare = task.SpareColumns(t, t.Column("Item"))
	if err := g.finish(); err != nil {
		return f.Errorf(0, "%w", err)
	}
	return nil
}

func (g *Gold) addRow(t *tabular.Table, row tabular.Row) error {
	f := t.File()
	key := Key{Question: t.Column("Item").Text(row), Type: Type(given(t.Column("Type"), row)),
		Documents: valuesIn(t, "Document", row)}
	answers, isList := textsIn(t, t.Column("Answer"), row)
	hasNoAnswer := isList && tidyAll(answers) == nil
	switch key.Answers = answers; {
	case hasNoAnswer:
		key.Answers = []string{noAnswer}
	case !isList:
		key.Answers = strings.Split(t.Column("Answer").Value(row), "|")
	}
	switch vital := given(t.Column("Vital"), row); fold(vital) {
	case "yes", "true", "1", "1.0", "vital":
		key.Vital = true
	case "", "no", "false", "0", "0.0", "okay", "acceptable":
	default:
		return f.Errorf(row.Line, "vital is %s; write yes or no", textfile.Excerpt(vital))
	}
	target, err := numberIn(t.Column("Target"), row, 0)
	if err != nil || target != math.Trunc(target) || math.Abs(target) > math.MaxInt32 {
		return f.Errorf(row.Line,
			"the target %s is not a number of instances; if the column holds something else, use %s",
			textfile.Excerpt(t.Column("Target").Text(row)), t.With("Target", textfile.None))
	}
	key.Target = int(target)
	if err := g.add(key); errors.Is(err, errType) {
		return f.Errorf(row.Line, "%w; if the column holds something else, use %s", err, t.With("Type", textfile.None))
	} else if err != nil {
		return f.Errorf(row.Line, "%w", err)
	}
	if q := g.questions[tidy(key.Question)]; hasNoAnswer {
		q.keysOf[""] = q.keysOf[fold(noAnswer)]
	}
	return nil
}

func (s *System) parse(f *textfile.File) error {
	answer := tabular.Role{Name: "Answer", Answer: true, Headings: []string{"answer", "text", "answers"}}
	t, err := readTable(f, "a key", []string{"vital", "target", "documents"}, answer,
		optional("Document", "document", "docid"),
		optional("Confidence", "confidence", "score"), optional("Nuggets", "nuggets", "nugget"), optional("Rank",
			"rank"))
	if err != nil {
		return err
	}
	if spare := t.Spare(); len(spare) > 0 && !isNested(t) && !t.IsStated("Answer") { // one may be misspelt
		var headings []string
		for _, c := range spare {
			headings = append(headings, textfile.Excerpt(c.Name()))
		}
		f.Doubtf(t.Header.Line, "the scores ignore %s (%s); to be sure of it, use %s",
			names.Count(len(spare), "column"), names.List(headings, 5), t.Cures("Answer", t.Column("Answer")))
	}
	ranks := map[string][]float64{}
	for _, row := range t.Rows {
		if err := s.addRow(t, row, ranks); err != nil {
			return err
		}
	}
	for _, id := range s.ids {
		if s.answers[id], err = inRankOrder(s.answers[id], ranks[id]); err != nil {
			return f.Errorf(0, "question %s: %w", id, err)
		}
	}
	return nil
}

// addRow takes a list in JSON, or one that was stated, for guesses with the best first.
func (s *System) addRow(t *tabular.Table, row tabular.Row, ranks map[string][]float64) error {
	confidence, confidenceErr := numberIn(t.Column("Confidence"), row, math.Inf(-1))
	rank, rankErr := numberIn(t.Column("Rank"), row, math.Inf(1))
	if err := cmp.Or(confidenceErr, rankErr); err != nil {
		return err
	}
	id, column := tidy(t.Column("Item").Text(row)), t.Column("Answer")
	texts, isList := textsIn(t, column, row)
	switch {
	case !isList:
		texts = []string{column.Value(row)}
	case len(texts) == 0:
		texts = []string{""}
	case len(texts) > 1 && !isNested(t) && t.File().Layout.ListSeparator == "":
		return t.File().Errorf(row.Line,
			"%s is a list; give each answer a row of its own or, if they are guesses with "+
				"the best first, use %s", textfile.Excerpt(column.Text(row)), t.With("Layout.ListSeparator", "|"))
	}
	for _, text := range texts {
		ranks[id] = append(ranks[id], rank)
		err := s.add(Answer{id, text, given(t.Column("Document"), row), confidence, valuesIn(t, "Nuggets", row)})
		if err != nil {
			return t.File().Errorf(row.Line, "%w", err)
		}
	}
	return nil
}
