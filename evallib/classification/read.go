package classification

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/internal/wording"
)

// specFor describes a file's columns. scoreRole is the one that the Loader states, or "".
func specFor(f *textfile.File, scoreRole string) tabular.Spec {
	item := tabular.Role{
		Name: "Item", Headings: []string{"id", "item", "item id", "doc id", "document"}, ID: true, Optional: true,
	}
	if f.Call.Stated("Labels") != nil && scoreRole == "" {
		return tabular.Spec{Roles: []tabular.Role{item, {Name: "Labels", Several: true}}}
	}
	label := tabular.Role{
		Name: "Label", Headings: []string{"label", "labels"}, Vague: []string{"class", "category", "tag"},
		Gold:   []string{"gold", "gold label", "true label", "truth", "y true", "reference"},
		System: []string{"prediction", "predictions", "predicted", "predicted label", "pred", "y pred", "system"},
		Answer: true, Classes: true, Optional: true, // columns of 0 and 1 may stand in its place
	}
	orders := []tabular.Order{tabular.In("Label"), tabular.In("Item", "Label")}
	if f.BinaryFormat() == textfile.Npy { // a matrix has no ids
		orders = orders[:1]
	}
	if scoreRole == "" {
		if f.Call.Author == textfile.System {
			matrix := tabular.Order{Roles: []string{tabular.Spare, tabular.More}, When: isMatrixOfScores}
			orders = slices.Insert(orders, 0, matrix)
		}
		return tabular.Spec{Roles: []tabular.Role{item, label}, Orders: orders, Matrices: true}
	}
	label.Classes = false // beside scores, only its heading makes a column the labels
	hasIDs := func(rows []tabular.Row) bool { return f.BinaryFormat() != textfile.Npy && !isMatrixOfScores(rows) }
	return tabular.Spec{
		Roles:  []tabular.Role{item, label, {Name: scoreRole, Several: true}},
		Orders: []tabular.Order{{Roles: []string{"Item", scoreRole}, When: hasIDs}}, Matrices: true,
	}
}

func (l *labelling) parse(f *textfile.File) error {
	if f.Call.Stated("Label") != nil && f.Call.Stated("Labels") != nil {
		return errors.New("the Loader has both Label and Labels; set one")
	}
	if isFastText(f) {
		return l.readFastText(f)
	}
	scoreRole, err := statedScoreRole(f)
	if err != nil {
		return err
	}
	t, err := tabular.Read(f, specFor(f, scoreRole))
	if err != nil {
		return err
	}
	mayFindScores := f.Call.Author == textfile.System && scoreRole == ""
	if ranked, found := rankingIn(t, scoreRole); found {
		err = l.readRanking(t, ranked)
	} else if scoreRole != "" {
		err = l.readStatedScores(t, scoreRole)
	} else if err = l.readLabels(t); err != nil && mayFindScores && !t.IsStated("Labels") && holdsOnlyScores(t) {
		l.whyNoLabels, err = err, nil
	}
	if err != nil {
		return err
	}
	if err := l.readIDs(t); err != nil {
		return err
	}
	for _, column := range t.Spare() {
		l.spare = append(l.spare, spareColumn{column.Name(), column.Texts()})
	}
	if mayFindScores {
		l.keepFields(t)
	}
	l.doubtColumns(t)
	if l.whyNoLabels != nil { // for the preview; which of them are scores is told beside the gold
		t.Assign("Numbers", slices.DeleteFunc(t.Spare(), func(c tabular.Column) bool { return !holdsNumbers(c) })...)
	}
	if f.Call.Author != textfile.Annotators {
		return nil
	}
	return l.leaveOutUnlabelled(t)
}

func (l *labelling) readLabels(t *tabular.Table) error {
	label := t.Column("Label")
	if !label.Found() {
		return l.readIndicators(t)
	}
	l.heading, l.labels = label.Heading, make([]string, len(t.Rows))
	isJoined := t.File().Layout.ListSeparator != ""
	var lists [][]string
	for i, row := range t.Rows {
		l.labels[i] = label.Value(row)
		if !isJoined && !tabular.MayBeList(l.labels[i]) {
			continue
		}
		values, isList := label.List(row)
		isStatedMissing := l.labels[i] == Abstain && label.Text(row) != ""
		if isList && !isStatedMissing {
			l.labels[i], l.several = setOf(values), l.several || len(values) != 1
			lists = append(lists, values)
		}
	}
	if len(lists) == len(l.labels) && !isJoined && areIndicators(lists) {
		l.takeIndicators(numbersBelow(len(lists[0])), len(lists), func(item, label int) string { return lists[item][label] })
	}
	return nil
}

// areIndicators tells lists such as [0, 1, 0], with a place for each label, from lists of labels.
func areIndicators(lists [][]string) bool {
	return len(lists[0]) > 1 && !slices.ContainsFunc(lists, func(list []string) bool {
		return len(list) != len(lists[0]) || slices.ContainsFunc(list, func(value string) bool { return !isZeroOrOne(value) })
	})
}

func isZeroOrOne(field string) bool {
	value, ok := numberOf(field)
	return ok && (value == 0 || value == 1)
}

func numbersBelow(n int) []string {
	numbers := make([]string, n)
	for i := range numbers {
		numbers[i] = strconv.Itoa(i)
	}
	return numbers
}

// readIndicators reads a column of 0 and 1 for each label.
func (l *labelling) readIndicators(t *tabular.Table) error {
	f := t.File()
	if !t.IsStated("Labels") {
		if err := assignIndicators(t); err != nil {
			return err
		}
	}
	columns := t.Several("Labels")
	labels := numbersBelow(len(columns))
	for i, column := range columns {
		if column.Heading != "" {
			labels[i] = tabular.WithoutPattern(column.Heading, f.Call.Stated("Labels"))
		}
		labels[i] = f.Layout.Renamed(labels[i])
		for _, row := range t.Rows {
			if field := column.Text(row); !isZeroOrOne(field) {
				return f.Errorf(row.Line, "%v holds %s; a label's column holds 0 or 1, not probabilities or text "+
					"(a system's probabilities go in %s)",
					column, textfile.Excerpt(field), wording.Cure("the Loader's Scores", "--read systems:scores=A,B"))
			}
		}
	}
	l.takeIndicators(labels, len(t.Rows), func(item, label int) string { return columns[label].Text(t.Rows[item]) })
	return nil
}

// assignIndicators takes three or more columns of 0 and 1 for labels, if all others are text of the items' own.
func assignIndicators(t *tabular.Table) error {
	var indicators []tabular.Column
	var headings []string
	hasOthers := false
	for _, column := range t.Spare() {
		if column.Share(isZeroOrOne) == 1 {
			indicators, headings = append(indicators, column), append(headings, column.Name())
		} else {
			hasOthers = hasOthers || !t.HasHeader() || !column.IsDistinct()
		}
	}
	isMatrix := t.Format == textfile.Npy
	switch {
	case len(indicators) < 2 && isMatrix:
		return t.File().Errorf(0, "the array has %d columns that aren't 0 or 1, as probabilities or scores do; "+
			"save one label for each item", t.Width)
	case len(indicators) < 2:
		return t.Lacks("Label")
	case hasOthers || len(indicators) == 2 && !isMatrix:
		return fmt.Errorf("%w; or, for several labels an item, %s", t.Lacks("Label"), t.With("Labels", headings))
	}
	t.Assign("Labels", indicators...)
	return nil
}

func (l *labelling) readIDs(t *tabular.Table) (err error) {
	item := t.Column("Item")
	if !item.Found() {
		return nil
	}
	l.isIndexed = !t.IsStated("Item") && (item.IsIndex() || t.Header.Find("index", "idx") == item.At)
	l.ids, err = t.IDs("item", "a row is an id and then its labels"+cureOfRepeats(t), item)
	return err
}

func cureOfRepeats(t *tabular.Table) string {
	item := t.Column("Item")
	if item.Heading == "" && !item.IsIndex() && !t.IsStated("Item") && !t.IsStated("Label") {
		return ". If the labels come first and there are no ids, use " + t.With("Label", item.Name())
	}
	return ". To pair the items by position, use " + t.With("Item", textfile.None)
}

// leaveOutUnlabelled drops a gold's items without a label, if the user has said how they are marked.
func (l *labelling) leaveOutUnlabelled(t *tabular.Table) error {
	f, first := t.File(), slices.Index(l.labels, Abstain)
	if first < 0 {
		return nil
	}
	if f.Layout.Missing == nil && l.several { // an empty field beside lists is an empty list
		for i, label := range l.labels {
			l.labels[i] = cmp.Or(label, noLabels)
		}
		return nil
	}
	if f.Layout.Missing == nil {
		return f.Errorf(t.Rows[first].Line, "the item has no label; only a system may abstain, so are the gold and the "+
			"system swapped? To leave such items out, use %s", t.With("Layout.Missing", []string{""}))
	}
	items := l.items()
	l.unlabelled = map[string]bool{}
	for row, label := range l.labels {
		if label == Abstain {
			l.unlabelled[items[row]] = true
		} else {
			l.rows = append(l.rows, row)
		}
	}
	if l.rows == nil {
		return f.Errorf(0, "no item has a label")
	}
	if l.labels = task.Pick(l.labels, l.rows); l.ids != nil {
		l.ids = task.Pick(l.ids, l.rows)
	}
	for i, column := range l.spare {
		l.spare[i].values = task.Pick(column.values, l.rows)
	}
	f.Report(0, diag.Notef(diag.Method, "Left out %s without a label.", names.Count(len(l.unlabelled), "item")))
	return nil
}

const fastTextMark = "__label__"

func isFastText(f *textfile.File) bool {
	isStated := f.Call.Stated("Label") != nil || f.Layout.Separator != "" || f.Layout.Format != ""
	return !isStated && bytes.HasPrefix(bytes.TrimSpace(f.Peek().Data), []byte(fastTextMark))
}

// readFastText reads lines of labels, and then a text or probabilities: __label__pos a fine phone.
func (l *labelling) readFastText(f *textfile.File) error {
	reading := textfile.Reading{Layout: "fastText", Preview: textfile.Preview{Headings: []string{"Label"}}}
	for f.Scan() {
		if textfile.IsBlank(f.Bytes()) || f.Layout.IsComment(f.Text()) {
			continue
		}
		var labels []string
		for word := range strings.FieldsSeq(f.Text()) {
			if strings.HasPrefix(word, fastTextMark) {
				labels = append(labels, f.Layout.Renamed(strings.TrimSuffix(word, ",")))
			}
		}
		label := setOf(labels)
		if labels == nil && f.Call.Author == textfile.Annotators {
			return f.Errorf(f.Line(), "the line has no word that begins with %s, as the first line has", fastTextMark)
		} else if labels == nil {
			label = Abstain
		}
		l.labels, l.several = append(l.labels, label), l.several || len(labels) > 1
		if len(l.labels) <= 5 {
			reading.Preview.Rows = append(reading.Preview.Rows, []string{shown(label)})
		}
	}
	f.Describe(reading)
	return nil
}
