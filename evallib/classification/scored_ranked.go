package classification

// A Hugging Face pipeline ranks the classes of each item by their scores, in one of two ways:
//
//	[{"label": "pos", "score": 0.9}, {"label": "neg", "score": 0.1}]      with top_k
//	{"sequence": "…", "labels": ["pos", "neg"], "scores": [0.9, 0.1]}     in zero-shot classification

import (
	"cmp"
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

// A ranking is a column of lists of classes, and one of lists of their scores.
type ranking struct {
	labels, scores       tabular.Column
	firstLabel, topScore string // the paths to the first of each list
	column               string // what a Loader's Score calls it
}

// rankingIn looks in the column that was chosen for a system's scores or labels, or else in the spare ones.
func rankingIn(t *tabular.Table, scoreRole string) (ranking, bool) {
	if t.File().Call.Author != textfile.System || scoreRole == "Confidence" || t.IsStated("Labels") {
		return ranking{}, false
	}
	columns := t.Several(cmp.Or(scoreRole, "Label"))
	if len(columns) == 0 {
		columns = t.Spare()
	}
	return rankingAmong(t, columns)
}

func rankingAmong(t *tabular.Table, columns []tabular.Column) (ranking, bool) {
	for _, c := range columns {
		if r := rankingAt(t, c); r.labels.Found() && r.scores.Found() {
			r.column = c.Name()
			return r, true
		}
	}
	return ranking{}, false
}

func rankingAt(t *tabular.Table, c tabular.Column) ranking {
	sideBySide := func(labels, scores string) ranking {
		return ranking{labels: t.Find(labels), scores: t.Find(scores), firstLabel: labels + ".0", topScore: scores + ".0"}
	}
	name := c.Heading
	first, _ := tabular.List(c.Text(t.Rows[0]))
	switch parent, key, _ := strings.Cut(name, "."); {
	case len(first) == 0:
	case strings.HasPrefix(first[0], "{"):
		return ranking{
			labels: t.Find(name + ".label"), scores: t.Find(name + ".score"),
			firstLabel: name + ".0.label", topScore: name + ".0.score",
		}
	case t.IsStated("Label"):
	case key == "label" || key == "score": // as Parquet keeps a list of records
		return sideBySide(parent+".label", parent+".score")
	case t.Find("sequence").Found(), listsEveryClass(t): // else the labels may be an item's several, each with its confidence
		return sideBySide("labels", "scores")
	}
	return ranking{labels: t.At(-1)}
}

// listsEveryClass reports whether all rows have the same several labels, which no system would answer.
func listsEveryClass(t *tabular.Table) bool {
	labels := t.Find("labels")
	if !labels.Found() || len(t.Rows) < 2 {
		return false
	}
	sorted := func(row tabular.Row) []string {
		list, _ := labels.List(row)
		return slices.Sorted(slices.Values(list))
	}
	first := sorted(t.Rows[0])
	differs := func(row tabular.Row) bool { return !slices.Equal(sorted(row), first) }
	isOfNames := slices.ContainsFunc(first, func(label string) bool { return !isZeroOrOne(label) })
	return len(first) > 1 && isOfNames && !slices.ContainsFunc(t.Rows, differs)
}

// readRanking makes a column of scores for each class. Lists that are cut short can't give one.
func (l *labelling) readRanking(t *tabular.Table, r ranking) (err error) {
	if t.IsStated("Classes") {
		return t.File().Errorf(0, "Classes is for scores in a fixed order, and these lists name their own classes; "+
			"leave it out, and give any other names in Layout.Rename")
	}
	classes, _ := r.labels.List(t.Rows[0])
	slices.Sort(classes)
	fields := make([]field, len(classes))
	for c, class := range classes {
		fields[c] = field{name: r.scores.Name(), heading: class, texts: make([]string, len(t.Rows))}
	}
	for i, row := range t.Rows {
		if r.labels.IsMissing(row) {
			continue
		}
		labels, _ := r.labels.List(row)
		scores, _ := tabular.List(r.scores.Text(row))
		if len(scores) != len(labels) {
			return t.File().Errorf(row.Line, "the row has %s and %s",
				names.Count(len(labels), "label"), names.Count(len(scores), "score"))
		}
		if len(classes) < 2 || !slices.Equal(slices.Sorted(slices.Values(labels)), classes) {
			return r.cutShort(t, row)
		}
		for place, label := range labels {
			c, _ := slices.BinarySearch(classes, label)
			fields[c].texts[i] = scores[place]
		}
	}
	l.keepLines(t)
	if l.scores, err = l.parseScores(fields, t.File().Layout, t.File().Errorf); err != nil {
		return err
	}
	l.scores.classes = classes
	t.Assign("Classes", r.labels)
	t.Assign("Score", r.scores)
	if label := t.Column("Label"); t.IsStated("Label") && label.Found() && label.At != r.labels.At {
		return l.readLabels(t)
	}
	t.Assign("Label")
	return nil
}

func (r ranking) cutShort(t *tabular.Table, row tabular.Row) error {
	first := textfile.Settings{"Label": r.firstLabel, "Confidence": r.topScore, "Score": ""}
	all := textfile.Settings{"Label": r.labels.Name(), "Score": ""}
	return t.File().Errorf(row.Line, "the lists don't have a score for every class, as top_k=None would give; "+
		"to score the first label of each, use %s, and if all its labels are an item's, %s",
		t.File().Call.With(first), t.File().Call.With(all))
}
