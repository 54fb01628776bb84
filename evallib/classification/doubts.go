package classification

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// doubtColumns says what one file shows by itself.
func (l *labelling) doubtColumns(t *tabular.Table) {
	f := t.File()
	isGold, label := f.Call.Author == textfile.Annotators, t.Column("Label")
	isOfASide := func(c tabular.Column) bool { return textfile.AuthorOf(c.Heading) != textfile.Anyone }
	hasSides := slices.ContainsFunc(t.Columns(), isOfASide)
	isStated := t.IsStated("Label") || t.IsStated("Score") || t.IsStated("Confidence")
	if score := t.Find("confidence", "probability", "prob"); isGold && score.Found() && !hasSides && !isStated {
		f.Report(t.Header.Line, diag.Warnf(diag.Swapped,
			"the gold has a column %s, as a system's output does; check that the two are not swapped",
			textfile.Excerpt(score.Heading)))
	}
	if r, found := rankingAmong(t, t.Spare()); found && !isGold && !isStated && label.Found() && !isOfASide(label) {
		f.Doubtf(t.Header.Line, "%v was scored, and may be the gold's; to score the ranked classes, use %s",
			label, t.With("Score", r.column))
	}
	if l.ids == nil && !t.IsStated("Item") && !t.IsStated("Label") && !slices.ContainsFunc(t.Spare(), isOfASide) {
		if ids := slices.DeleteFunc(t.Spare(), func(c tabular.Column) bool { return !couldBeIDs(c) }); len(ids) > 0 {
			f.Doubtf(t.Header.Line, "no column is called id, so the items pair by position; to pair them by a column, use %s",
				t.Cures("Item", ids...))
		}
	}
	l.firstLine = t.Rows[0].Line
	if t.HasHeader() || f.Layout.NoHeader || !label.Found() || l.several {
		return
	}
	// Labels usually recur, so a first one that doesn't may be a header. A system's bare list is judged beside the gold's.
	counts := frequencies(l.labels)
	for l.ids == nil && l.loners < min(len(l.labels)-1, textfile.MostTitleLines) && counts[l.labels[l.loners]] == 1 {
		l.loners++
	}
	othersRecur := len(counts) > 1 && len(l.labels) > 2*(len(counts)-1)
	isScore := !isGold && textfile.IsFraction(l.labels[0])
	if (isGold || l.ids != nil) && !isScore && l.labels[0] != Abstain && counts[l.labels[0]] == 1 && othersRecur {
		f.Doubtf(l.firstLine, "no other row has the label %s; it was scored as an item, so if this is a header, use %s",
			textfile.Excerpt(l.labels[0]), t.With("Layout.Header", true))
	}
}

func couldBeIDs(c tabular.Column) bool { return c.Share(textfile.IsFraction) == 0 && c.IsDistinct() }

// startsWithHeading reports that every label recurs but the first, which in a short list must also look unlike the rest.
func (l *labelling) startsWithHeading() bool {
	const short = 10
	if l.loners == 0 {
		return false
	}
	shape := func(label string) [3]bool {
		isLowerCase := strings.ContainsFunc(label, unicode.IsLower) && label == strings.ToLower(label)
		return [3]bool{strings.Contains(label, " "), strings.ContainsFunc(label, unicode.IsDigit), isLowerCase}
	}
	for label, n := range frequencies(l.labels[l.loners:]) {
		if n == 1 || len(l.labels) < short && shape(label) == shape(l.labels[0]) {
			return false
		}
	}
	return true
}

func (l *labelling) headingAdvice() string {
	return fmt.Sprintf("%s:%d: no other line has %s; if it is a title or a header, use %s, and if it is a label, %s",
		l.source.Path, l.firstLine, textfile.Excerpt(l.labels[0]),
		l.with("Layout.Skip", l.firstLine), l.with("Layout.NoHeader", true))
}

// with gives the call that loaded the labels, with one setting changed.
func (l *labelling) with(setting string, value any) string {
	return l.source.Call.With(textfile.Settings{setting: value})
}

func (l *labelling) doubtf(report *task.Report, format string, args ...any) {
	report.Add(diag.Warnf(diag.LayoutDoubt, format, args...).At(l.source.Name(), 0))
}

// doubtGoldLabels finds labels that look alike, and marks for no label that would count as a class.
func (k key) doubtGoldLabels(trials []*trial, report *task.Report) {
	report.Add(diag.Warnings(diag.LookAlike, names.LookAlikes("gold label", k.inUse)...)...)
	for _, label := range k.inUse {
		isBelowClasses := label == "-1" && k.isLabel("0") && k.isLabel("1")
		isMark := label == "-" && !k.isLabel("+") || label == "?" || isBelowClasses
		isGiven := func(t *trial) bool { return slices.Contains(t.given, label) || !t.wasRead }
		meansNoLabel := textfile.IsMissing(label) || isMark && !slices.ContainsFunc(trials, isGiven)
		if !meansNoLabel || k.source.Call.Layout().Missing != nil {
			continue
		}
		cure := "remove them"
		if k.source.WasRead() {
			cure = "use " + k.with("Layout.Missing", []string{label})
		}
		report.Warnf(diag.LayoutDoubt, "the gold has %q, which is scored as a label like any other; "+
			"if it marks unlabelled items, %s, and if abstentions, the gold and the system are swapped", label, cure)
	}
}

// joiningMark finds the mark in labels such as anger#fear, of which a part stands alone too, or the parts in another order.
func joiningMark(labels []string) (mark, example string) {
	isLabel := frequencies(labels)
	for _, mark := range []string{"#", ",", ";", "|", "+", " "} {
		orders := map[string]string{}
		for _, label := range labels {
			if !strings.Contains(label, mark) {
				continue
			}
			parts, alone := cleaned(strings.Split(label, mark)), 0
			for _, part := range parts {
				alone += min(isLabel[part], 1)
			}
			set, order := setOf(parts), strings.Join(parts, joiner)
			isReordered := orders[set] != "" && orders[set] != order
			orders[set] = order
			mayBePhrase := mark == " " || mark == "+" || mark == "," && strings.Contains(label, ", ")
			if !slices.Contains(parts, "") && (isReordered || alone == len(parts) || alone > 0 && !mayBePhrase) {
				return mark, label
			}
		}
	}
	return "", ""
}

// checkLabels compares the labels that a system gives with the gold's.
func (k key) checkLabels(system *System, given []string, report *task.Report) error {
	if given == nil {
		report.Warnf(diag.MissingItems, "abstains on every item; is its column of labels empty?")
		return nil
	}
	unknown := slices.DeleteFunc(slices.Clone(given), k.isLabel)
	if areScores(given) && !slices.ContainsFunc(k.inUse, textfile.IsFraction) && len(unknown) < len(given) {
		return fmt.Errorf("%s has probabilities or scores (%s), and the gold has labels (%s); %s",
			system.name, names.List(unknown, 4), names.List(k.inUse, 4), cureOfScores())
	}
	isWrongKind := areScores(unknown) != areScores(k.inUse) && len(unknown) > 0
	hint := k.whyUnknown(system, given, unknown)
	if mark, example := joiningMark(slices.Concat(k.inUse, unknown)); mark != "" && !isWrongKind {
		owner := &system.labelling
		if slices.ContainsFunc(k.inUse, func(label string) bool { return strings.Contains(label, mark) }) {
			owner = &k.labelling
		}
		if owner.source.WasRead() && owner.source.Call.Layout().ListSeparator == "" {
			hint = fmt.Sprintf("%s counts as one label; if it is several, use %s",
				textfile.Excerpt(example), owner.with("Layout.ListSeparator", mark))
			if len(unknown) < len(given) {
				owner.doubtf(report, "%s", hint)
				return nil
			}
		}
	}
	if hint != "" {
		hint = "; " + hint
	}
	switch {
	case len(unknown) == len(given):
		return fmt.Errorf("%s has no label in common with the gold: it has %s, and the gold has %s%s",
			system.name, names.List(unknown, 4), names.List(k.inUse, 4), hint)
	case len(unknown) > 0:
		report.Warnf(diag.OddContent, "has %s that the gold lacks (%s), always scored as wrong%s",
			names.Count(len(unknown), "label"), names.List(unknown, 4), hint)
	}
	return nil
}

// areScores reports whether most labels are numbers with a fraction.
func areScores(labels []string) bool {
	whole := slices.DeleteFunc(slices.Clone(labels), textfile.IsFraction)
	return 2*len(whole) < len(labels)
}

func (k key) whyUnknown(system *System, given, unknown []string) string {
	switch {
	case len(unknown) == 0:
		return ""
	case areScores(unknown) && !areScores(k.inUse):
		return "these look like probabilities or scores, and this measure needs labels; " + cureOfScores()
	case areScores(k.inUse) && !areScores(unknown):
		return "the gold's look like probabilities or scores, so are the two swapped?"
	}
	hint := names.Likeness("label", k.inUse, unknown)
	mayRename := system.source.WasRead() && system.source.Call.Layout().Rename == nil
	if renaming := tabular.Renaming(unknown, k.inUse); renaming != nil && mayRename {
		return strings.TrimPrefix(hint+"; to make them the same, use "+system.with("Layout.Rename", renaming), "; ")
	}
	if cure := k.renamingInOrder(system, given); cure != "" && len(unknown) == len(given) {
		return cure
	}
	if hint == "" && len(given)-len(unknown) == len(k.inUse) {
		return "a classifier is likelier to miss a label than to invent one, so check that the two are not swapped"
	}
	return hint
}

// renamingInOrder gives the call that names a system's labels after as many of the gold's, or "".
func (k key) renamingInOrder(system *System, labels []string) string {
	const mostRenamed = 30
	mayRename := system.source.WasRead() && system.source.Call.Layout().Rename == nil
	if !mayRename || len(labels) != len(k.inUse) || len(labels) > mostRenamed {
		return ""
	}
	renaming, ofGold := map[string]string{}, byLastNumber(k.inUse)
	for i, label := range byLastNumber(labels) {
		renaming[label] = ofGold[i]
	}
	return "if they stand for the gold's in that order, use " + system.with("Layout.Rename", renaming)
}

// byLastNumber puts LABEL_2 before LABEL_10, if the labels differ only in such a number.
func byLastNumber(labels []string) []string {
	stem := func(label string) string { return strings.TrimRight(label, "0123456789") }
	if slices.ContainsFunc(labels, func(label string) bool { return stem(label) != stem(labels[0]) }) {
		return labels
	}
	return slices.SortedStableFunc(slices.Values(labels), func(a, b string) int { return len(a) - len(b) })
}

// doubtPerfection is for a system's file that carries the gold's labels along, and has its own in another column.
func (k key) doubtPerfection(system *System, answers []string, report *task.Report) {
	const fewestItems, mostCures = 5, 4
	isSaid := diag.Has(system.source.Diagnostics, diag.LayoutDoubt) || system.source.Call.Stated("Label") != nil
	isOwn := textfile.AuthorOf(system.heading) == textfile.System
	if isSaid || isOwn || len(answers) < fewestItems || !slices.Equal(answers, k.labels) {
		return
	}
	var cures []string
	for _, column := range system.spare {
		isGolds := k.spareColumn(column.name) != nil && !system.source.SameBytes(k.source)
		if !isGolds && !areScores(column.values) && len(cures) < mostCures {
			cures = append(cures, system.with("Label", column.name))
		}
	}
	if system.scores != nil {
		cures = append(cures, system.with("Label", textfile.None))
	}
	if cures != nil {
		system.doubtf(report, "every label is the gold's, so the gold's column may have been scored; if so, use %s",
			strings.Join(cures, " or "))
	}
}

// isFreshIndex reports whether a system's ids only count its rows, while the gold's are in another order.
func (k key) isFreshIndex(system *System) bool {
	hasAllRows := len(system.ids) == len(k.ids)+len(k.unlabelled)
	if !system.isIndexed || !hasAllRows || k.rows == nil && slices.Equal(system.ids, k.ids) {
		return false
	}
	start, err := strconv.Atoi(system.ids[0])
	for i, id := range system.ids {
		if err != nil || start > 1 || id != strconv.Itoa(start+i) {
			return false
		}
	}
	return k.rows == nil || !slices.Equal(task.Pick(system.ids, k.rows), k.ids)
}

// checkPairing looks at a column that both files have and that tells the items apart, such as the text.
// It warns if that disagrees with the rows that were paired, and reports whether there was such a column.
func (k key) checkPairing(system *System, positions []int, report *task.Report) (checked bool) {
	const mostColumns = 8
	for _, column := range system.spare[:min(len(system.spare), mostColumns)] {
		ofGold, ofSystem := k.spareColumn(column.name), column.values
		isRowNumber := textfile.WordsOf(column.name).EndIn("index idx")
		if ofGold == nil || isRowNumber || areScores(ofSystem[:min(len(ofSystem), 100)]) {
			continue
		}
		counts := frequencies(ofGold)
		var moved []int
		paired, known := 0, 0
		for i, at := range positions {
			if at < 0 {
				continue
			}
			paired, known = paired+1, known+min(counts[ofSystem[at]], 1)
			if ofSystem[at] != ofGold[i] && counts[ofSystem[at]] == 1 {
				moved = append(moved, i)
			}
		}
		if 2*len(counts) <= len(ofGold) || 10*known < 9*paired {
			continue
		}
		if checked = true; len(moved) > 1 {
			first := moved[0]
			report.Warnf(diag.LayoutDoubt, "has %s paired with another %s than their own, such as %s with the gold's %s; "+
				"pair them by that column, with %s and %s", names.Count(len(moved), "row"), column.name,
				textfile.Excerpt(ofSystem[positions[first]]), textfile.Excerpt(ofGold[first]),
				k.with("Item", column.name), system.with("Item", column.name))
			break
		}
	}
	return checked
}
