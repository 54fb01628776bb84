package formats

import (
	"errors"
	"math"
	"slices"
	"strconv"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/retrieval/internal/lists"
)

const swapped = "are the gold and the system swapped?"

// ReadJudgments reads qrels, and the spare columns that describe their topics.
func ReadJudgments(f *textfile.File) (*lists.Set, []*Attribute, error) {
	t, err := tabular.Open(f, judgmentSpec(f))
	if err != nil {
		return nil, nil, err
	}
	settleMaps(t, gradeRole)
	if err := checkJudgments(t); err != nil {
		return nil, nil, err
	}
	l := newLayout(t, gradeRole)
	for _, column := range t.Spare() {
		if column.Heading != "" {
			l.attributes = append(l.attributes, &Attribute{Name: column.Heading, ByTopic: map[string]string{}, column: column})
		}
	}
	set, _, err := l.read()
	mayHaveSubtopics := l.document == 2 && !t.HasHeader() && !isConstant(t.Rows, 1)
	if twice, ok := errors.AsType[*lists.DuplicateError](err); ok && mayHaveSubtopics {
		err = f.Errorf(twice.Line, "document %s appears twice for topic %s (first on line %d); if column 2 is a subtopic, "+
			"these judgments are for diversity measures, and those here need one grade for a document",
			twice.Document, twice.Topic, twice.FirstLine)
	}
	if err == nil && !t.IsStated(gradeRole) && isCranfield(set) {
		set, err = asCranfield(t, set)
	}
	return set, slices.DeleteFunc(l.attributes, func(a *Attribute) bool { return a.ByTopic == nil }), err
}

// checkJudgments refuses a file that is something else, unless the user has said where the grades are.
func checkJudgments(t *tabular.Table) error {
	f, line, grade := t.File(), t.Rows[0].Line, t.Column(gradeRole)
	if err := checkIDs(t); err != nil || t.IsStated(gradeRole) {
		return err
	}
	with := func(document, grade string) string {
		return f.Call.With(textfile.Settings{documentRole: document, gradeRole: grade})
	}
	// BEIR heads its grades "score", but beside ranks a score is a run's.
	lacksGrades := !grade.Found() || grade.At == t.Find("score", "sim", "similarity", "rsv").At
	isRanked := lacksGrades && t.Find("rank", "position").Found()
	hasRanks := countsUp(t.Rows, grade.At) || t.Width == 4 && countsUp(t.Rows, 2) && !isConstant(t.Rows, 1)
	switch {
	case isRanked && grade.Found():
		return f.Errorf(0, "this looks like a run, with a column of ranks and none of grades; %s If not, use %s",
			swapped, t.Cures(gradeRole, grade))
	case isRanked:
		return f.Errorf(0, "this looks like a run, with a column of ranks and none of grades; %s", swapped)
	case isNameless(t) && grade.Found() && hasRanks:
		return f.Errorf(line, "this looks like a run, with ranks that count up, not like judgments; %s If not, use %s",
			swapped, t.Cures(gradeRole, grade))
	case grade.Found() || holdsLists(t):
		return nil
	case !t.HasHeader() && t.Width == 5 && !isConstant(t.Rows, 1):
		return f.Errorf(line, "these look like sampled judgments (prels: topic document grade method probability), "+
			"and no measure here weighs by the probability; to read them as ordinary ones, use %s", with("2", "3"))
	case !t.HasHeader() && t.Width >= 5:
		return f.Errorf(line, `this looks like a run, with %d fields, not like judgments ("topic 0 document grade"); `+
			"%s If not, say where the columns are, as in %s", t.Width, swapped, with("3", "5"))
	case len(t.Spare()) > 0:
		return lacksValues(t, gradeRole, "if every document listed is relevant")
	}
	return f.Errorf(line, "there is no column of grades; if every document listed is relevant, use %s",
		t.With(gradeRole, textfile.None))
}

func asCranfield(t *tabular.Table, set *lists.Set) (*lists.Set, error) {
	if t.Width != 3 || !isNameless(t) {
		t.File().Report(0, diag.Warnf(diag.OddContent, "these look like Cranfield's codes, where 1 is best and 4 worst, "+
			"but were read as grades, so graded measures may be wrong; Cranfield's own three-column file is reversed on "+
			"loading, and %s says that these are grades", t.Cures(gradeRole, t.Column(gradeRole))))
		return set, nil
	}
	t.File().Doubtf(0, "these are Cranfield's codes, which run backwards: 1 to 4 were read as grades 4 to 1, "+
		"and -1 as unjudged; to take them as they stand, use %s", t.Cures(gradeRole, t.Column(gradeRole)))
	return set.Mapped(func(code float64) float64 {
		if code < 0 {
			return code
		}
		return 5 - code
	})
}

// isCranfield knows the collection by its numbering and its codes: 225 queries, each
// with one document coded -1. A part of the file, or a copy without the -1s, passes too.
func isCranfield(set *lists.Set) bool {
	const queries, lastQuery, lastDocument, fewestQueries = 225, 365, 1400, 5
	within := func(id string, last int) bool {
		n, err := strconv.Atoi(id)
		return err == nil && n >= 1 && n <= last
	}
	marked, hasLowest := 0, false
	for t, topic := range set.Topics {
		if !within(topic, lastQuery) {
			return false
		}
		for list, i := set.At(t), 0; i < list.Len(); i++ {
			switch code := list.Value(i); {
			case !within(string(list.Document(i)), lastDocument):
				return false
			case code == -1 && i == list.Len()-1:
				marked++
			case code < 1 || code > 5 || code != math.Trunc(code):
				return false
			case code == 4:
				hasLowest = true
			}
		}
	}
	return hasLowest && (len(set.Topics) == queries || marked >= max(fewestQueries, len(set.Topics)-1))
}
