package classification

// Which of a file's columns hold scores, and for which class each is, can only be told beside the gold's labels.

import (
	"errors"
	"fmt"
	"math"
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

// findScores gives the fields that hold a system's scores, or none if it has only labels.
func (k key) findScores(system *System) ([]field, error) {
	headings := make([]string, len(system.fields))
	for i, f := range system.fields {
		headings[i] = f.heading
		if !f.isLabel || system.source.Call.Stated("Label") == nil {
			continue
		}
		if !k.holdsLabels(f) { // the column that the user chose
			return []field{f}, nil
		}
		if system.isOneOfSeveral {
			return nil, nil
		}
	}
	var choices [][]field
	for _, p := range k.patternsOf(headings) {
		if group := k.fieldsOf(p, system.fields); slices.ContainsFunc(group, field.hasFractions) {
			choices = append(choices, group)
		}
	}
	if choices == nil {
		choices = k.unnamedChoices(system)
	}
	if len(choices) == 0 {
		return nil, nil
	}
	first := choices[0][0]
	isDoubtful := len(choices[0]) == 1 && !first.isLabel && !speaksOfScores(first.heading) && system.labels != nil
	if len(choices) == 1 && !isDoubtful {
		return choices[0], nil
	}
	const mostCures = 6
	var cures []string
	for _, choice := range choices[:min(len(choices), mostCures)] {
		cures = append(cures, system.stating(choice))
	}
	return nil, fmt.Errorf("%s: the headings don't tell which columns hold the scores for the gold's labels (%s); say so: %s",
		system.source.Name(), names.List(k.inUse, 6), strings.Join(cures, " or "))
}

// stating gives the call that reads these fields as the scores.
func (l *labelling) stating(fields []field) string {
	if len(fields) == 1 {
		return l.with("Score", fields[0].name)
	}
	return l.with("Scores", namesOf(fields))
}

func namesOf(fields []field) (all []string) {
	for _, f := range fields {
		all = append(all, f.name)
	}
	return all
}

func (f field) hasFractions() bool { return slices.ContainsFunc(f.texts, holdsFraction) }

// unnamedChoices gives the readings of a file whose headings don't name the gold's classes.
func (k key) unnamedChoices(system *System) (choices [][]field) {
	isMatrix := len(system.fields) > 1 && system.labels == nil && !slices.ContainsFunc(system.fields, func(f field) bool {
		return f.heading != "" || f.listLength() > 0
	})
	if isMatrix {
		return [][]field{system.fields}
	}
	var said, others []field
	for _, f := range system.fields {
		switch {
		case speaksOfScores(f.heading) || f.isLabel && !k.holdsLabels(f):
			said = append(said, f)
		case f.hasFractions():
			others = append(others, f)
		}
	}
	// Of columns that are all alike, the loader may have taken one for the labels.
	if len(said) == 0 || len(said) == 1 && said[0].isLabel && textfile.AuthorOf(said[0].heading) != textfile.System {
		said = slices.DeleteFunc(slices.Clone(system.fields), func(f field) bool {
			return !slices.Contains(namesOf(slices.Concat(said, others)), f.name)
		})
	}
	if len(said) > 1 && len(said) == len(k.inUse) {
		if sumToOne(said) {
			return [][]field{said}
		}
		choices = append(choices, said)
	}
	for _, f := range said {
		choices = append(choices, []field{f})
	}
	return choices
}

func (k key) holdsLabels(f field) bool {
	return !slices.ContainsFunc(f.texts, func(text string) bool {
		list, isList := tabular.List(text)
		if isList {
			return slices.ContainsFunc(list, textfile.IsFraction)
		}
		return !textfile.IsMissing(text) && !k.isLabel(k.spelling(text, textfile.Layout{}, ""))
	})
}

// sumToOne reports whether the first rows are distributions over these fields.
func sumToOne(fields []field) bool {
	const rows, slack = 20, 0.02
	for row := range min(len(fields[0].texts), rows) {
		sum := 0.0
		for _, f := range fields {
			score, _ := textfile.ParseNumber(strings.Replace(f.texts[row], ",", ".", 1))
			sum += score
		}
		if math.Abs(sum-1) > slack {
			return false
		}
	}
	return true
}

// A pattern is what stands around a class in a heading, as "p_" and "" do in p_spam.
type pattern struct{ before, after string }

func (p pattern) classIn(heading string) (class string, ok bool) {
	class, hasBefore := strings.CutPrefix(heading, p.before)
	class, hasAfter := strings.CutSuffix(class, p.after)
	return class, hasBefore && hasAfter && class != ""
}

// patternsAround gives each way in which a heading holds a label, in any case.
func patternsAround(label, heading string) (patterns []pattern) {
	for at := 0; at+len(label) <= len(heading); at++ {
		if strings.EqualFold(heading[at:at+len(label)], label) {
			patterns = append(patterns, pattern{heading[:at], heading[at+len(label):]})
		}
	}
	return patterns
}

// spellings gives the gold's labels as headings may have them: as they are, and with 1 for 1.0 or True.
func (k key) spellings() [][]string {
	var plain []string
	for _, label := range k.inUse {
		number, isNumber := numberOf(label)
		if !isNumber {
			return [][]string{k.inUse}
		}
		plain = append(plain, strconv.FormatFloat(number, 'f', -1, 64))
	}
	return [][]string{k.inUse, plain}
}

// patternsOf gives the patterns under which the headings name all of the gold's labels.
func (k key) patternsOf(headings []string) (patterns []pattern) {
	for _, labels := range k.spellings() {
		if patterns = patternsNaming(labels, headings); patterns != nil {
			break
		}
	}
	return patterns
}

func patternsNaming(labels, headings []string) (patterns []pattern) {
	isHeading := map[string]bool{}
	for _, heading := range headings {
		isHeading[strings.ToLower(heading)] = true
	}
	for _, heading := range headings {
		for _, p := range patternsAround(labels[0], heading) {
			isAbsent := func(label string) bool { return !isHeading[strings.ToLower(p.before+label+p.after)] }
			// In p10 and p11, the classes are not 0 and 1.
			splitsNumber := p.before != "" && textfile.IsNumber(p.before[len(p.before)-1:]+labels[0][:1]) &&
				!strings.ContainsAny(p.before[len(p.before)-1:], ".,-+")
			if !splitsNumber && !slices.ContainsFunc(labels, isAbsent) && !slices.Contains(patterns, p) {
				patterns = append(patterns, p)
			}
		}
	}
	return patterns
}

// fieldsOf gives the fields of the gold's labels under a pattern, with those of classes that no item has
// if the rows need them to sum to 1.
func (k key) fieldsOf(p pattern, fields []field) []field {
	var ofGold, all []field
	for _, f := range fields {
		class, ok := p.classIn(f.heading)
		if ok && k.isLabel(k.classCalled(class)) {
			ofGold, all = append(ofGold, f), append(all, f)
		} else if ok && !k.several && (p != pattern{} || f.hasFractions()) {
			all = append(all, f)
		}
	}
	if len(all) > len(ofGold) && (sumToOne(all) || p != pattern{} && !sumToOne(ofGold)) {
		return all
	}
	return ofGold
}

// classCalled gives a class as the gold writes it.
func (k key) classCalled(name string) string {
	if spelt := k.spelling(name, textfile.Layout{}, ""); k.isLabel(spelt) {
		return spelt
	}
	if at := slices.IndexFunc(k.inUse, func(label string) bool { return strings.EqualFold(label, name) }); at >= 0 {
		return k.inUse[at]
	}
	return name
}

// takeScores reads the fields as a system's scores. Its file then says so, in place of what it said of its columns.
func (s *System) takeScores(fields []field) (err error) {
	errorf := func(line int, format string, args ...any) error {
		return fmt.Errorf("%s:%d: %w", s.source.Name(), line, fmt.Errorf(format, args...))
	}
	if s.scores, err = s.parseScores(fields, s.source.Call.Layout(), errorf); err != nil {
		return err
	}
	s.scores.wereFound = true
	if slices.ContainsFunc(fields, func(f field) bool { return f.isLabel }) {
		s.dropLabels()
	}
	read := "column " + textfile.Excerpt(fields[0].name)
	if len(fields) > 1 {
		read = "the columns " + names.List(namesOf(fields), 6)
	}
	s.source.Layout += "; scores from " + read
	s.unsay(diag.Columns)
	if len(s.spare) > 0 && !s.isOneOfSeveral {
		s.source = s.source.With(diag.Notef(diag.Columns, "has its scores in %s.", read))
	}
	return nil
}

func (l *labelling) dropLabels() { l.labels, l.several, l.declared, l.loners = nil, false, nil, 0 }

// unsay drops what the file said of one kind.
func (l *labelling) unsay(kind string) {
	isOfKind := func(d diag.Diagnostic) bool { return d.Kind == kind }
	l.source.Diagnostics = slices.DeleteFunc(slices.Clone(l.source.Diagnostics), isOfKind)
}

// classesOf gives the class of each column of scores. It is nil for one column whose heading names none.
func (k key) classesOf(system *System, report *task.Report) (classes []string, err error) {
	s := system.scores
	stated := slices.Concat(s.classes, cleaned(system.source.Call.Stated("Classes")))
	switch {
	case s.isConfidence:
		return nil, nil
	case len(stated) > 0 && len(stated) != len(s.columns):
		return nil, fmt.Errorf("%s has %s of scores, and the Loader's Classes names %d",
			system.name, names.Count(len(s.columns), "column"), len(stated))
	case len(stated) > 0:
		classes = stated
	case len(s.columns) == 1:
		return k.classOfHeading(s.headings[0]), nil
	default:
		if classes = k.classesByHeading(s.headings, system.source.Call.Layout()); classes == nil {
			return k.classesByPlace(system, report)
		}
		system.doubtSortedScores(report)
	}
	for i, class := range classes {
		classes[i] = k.classCalled(class)
	}
	if class, found := names.Duplicate(classes); found {
		return nil, fmt.Errorf("%s has two columns of scores for %q", system.name, class)
	}
	lacking := slices.DeleteFunc(slices.Clone(k.inUse), func(label string) bool { return slices.Contains(classes, label) })
	if len(lacking) > 0 && (len(classes) > 1 || len(k.inUse) > 1 && !k.isLabel(classes[0])) {
		problem := fmt.Sprintf("%s has no scores for the gold's %s; its classes are %s",
			system.name, names.List(lacking, 6), names.List(classes, 6))
		if cure := k.renamingInOrder(system, s.classes); cure != "" {
			problem += "; " + cure
		}
		return nil, errors.New(problem)
	}
	return classes, nil
}

// classOfHeading finds the label in a heading such as spam, p_spam or p1. A bare number is only a column's place.
func (k key) classOfHeading(heading string) []string {
	isMark := func(r rune) bool { return strings.ContainsRune("_-.:=() ", r) }
	isFiller := func(text string) bool {
		word := strings.ToLower(strings.TrimFunc(text, isMark))
		return word == "" || slices.Contains(strings.Fields(scoreWords), word)
	}
	for _, label := range slices.Concat(k.spellings()...) {
		for _, p := range patternsAround(label, heading) {
			if isFiller(p.before) && isFiller(p.after) && !textfile.IsNumber(heading) {
				return []string{k.classCalled(label)}
			}
		}
	}
	return nil
}

// classesByHeading is nil if no heading names a label of the gold.
func (k key) classesByHeading(headings []string, layout textfile.Layout) (classes []string) {
	for _, p := range k.patternsOf(headings) {
		classes = nil
		for _, heading := range headings {
			if class, ok := p.classIn(heading); ok {
				classes = append(classes, class)
			}
		}
		if len(classes) == len(headings) {
			return classes
		}
	}
	// Some are named and some are not, so their order can't be trusted.
	classes, isNamed := make([]string, len(headings)), false
	for i, heading := range headings {
		classes[i] = layout.Renamed(heading)
		if own := k.classOfHeading(classes[i]); own != nil && !textfile.IsNumber(own[0]) {
			classes[i], isNamed = own[0], true
		}
		isNamed = isNamed || classes[i] != heading
	}
	if !isNamed {
		return nil
	}
	return classes
}

func (s *System) doubtSortedScores(report *task.Report) {
	if s.scores.fallInEachRow() {
		s.doubtf(report, "the scores fall from left to right in every row, as in a list that is sorted by score; "+
			"each class needs a place of its own")
	}
}

// classesByPlace follows scikit-learn, whose columns are in the order of the sorted labels.
func (k key) classesByPlace(system *System, report *task.Report) ([]string, error) {
	width := len(system.scores.columns)
	classes := numbersBelow(width)
	for i, class := range classes {
		classes[i] = k.classCalled(class)
	}
	areNumbered := !slices.ContainsFunc(k.inUse, func(label string) bool { return !slices.Contains(classes, label) })
	switch {
	case len(k.declared) == width:
		classes = k.declared
	case areNumbered:
	case len(k.inUse) == width:
		classes = k.inUse
	default:
		return nil, fmt.Errorf("%s has %d columns of scores, and the gold has %s (%s); "+
			"name each column's class in %s",
			system.name, width, names.Count(len(k.inUse), "label"), names.List(k.inUse, 6),
			wording.Cure("the Loader's Classes", "--read systems:classes=A,B"))
	}
	system.doubtSortedScores(report)
	isNumber := func(label string) bool { _, ok := numberOf(label); return ok }
	if k.declared != nil || isNumber(classes[width-1]) {
		report.Notef("has scores for the classes %s, in that order.", names.List(classes, 6))
	} else {
		system.doubtf(report, "the scores were taken to be for %s, in that order; to confirm or change it, use %s",
			names.List(classes, 6), system.with("Classes", classes))
	}
	return classes, nil
}
