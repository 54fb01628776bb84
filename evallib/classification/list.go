package classification

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

// A bare list has nothing but labels, so a title or an unknown header above it looks like one more.
// This file tells them apart where the content can, and says so where it can't.

// skipTitle blanks the lines above a list that can't be labels: those above a header,
// and those with at least two words more than any line below.
func skipTitle(f *textfile.File, text string) string {
	var lines []string
	var numbers []int
	number, longest := 0, 0 // the most words in a line too far down to be a title
	for line := range strings.Lines(text) {
		number++
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case len(lines) <= textfile.MostTitleLines:
			lines, numbers = append(lines, line), append(numbers, number)
		case strings.ContainsAny(line, "\t,;"):
			return text
		default:
			longest = max(longest, wordsIn(line))
		}
	}
	titles := 0
	for n := 1; n < len(lines)-1 && textfile.IsTitle(lines[n-1]); n++ {
		below := lines[n:]
		if slices.ContainsFunc(below, func(line string) bool { return strings.ContainsAny(line, "\t,;") || slices.Contains(lines[:n], line) }) {
			continue
		}
		most := max(longest, wordsIn(slices.MaxFunc(below, func(a, b string) int { return wordsIn(a) - wordsIn(b) })))
		if wordsIn(lines[n-1]) >= most+2 || isSureHeading(below[0]) {
			titles = n
		}
	}
	if titles == 0 {
		return text
	}
	for i, title := range lines[:titles] {
		f.WarnOfTitle(numbers[i], title)
	}
	last := numbers[titles-1]
	return strings.Repeat("\n", last) + strings.SplitN(text, "\n", last+1)[last]
}

func wordsIn(line string) (n int) {
	for range strings.FieldsSeq(line) {
		n++
	}
	return n
}

// isSureHeading leaves out headings that may well be labels, such as gold, class and system.
func isSureHeading(word string) bool {
	return textfile.Row{Fields: []string{strings.Trim(word, `"`)}}.Find("label", "labels", "prediction", "predictions", "predicted", "y true", "y pred") >= 0
}

// warnOfHashLabels finds a line among a list's labels that was skipped as a comment, but is one word, as the tag # is.
func warnOfHashLabels(f *textfile.File, text string, firstLine int) {
	number := 0
	for line := range strings.Lines(text) {
		if number++; line[0] == '#' && wordsIn(line) == 1 && (number > firstLine || strings.ContainsFunc(line, unicode.IsLetter)) {
			f.Warnf(number, "%s was skipped as a comment; if it is a label, put it in quotes", textfile.Excerpt(strings.TrimSpace(line)))
		}
	}
}

// countLoners gives the number of labels at the top of a list that occur nowhere else in it.
func countLoners(labels []string, counts map[string]int) (n int) {
	for n < min(len(labels)-1, textfile.MostTitleLines) && counts[labels[n]] == 1 {
		n++
	}
	return n
}

// startsWithHeading reports that every label recurs but the first, which in a short list must also look unlike the rest.
func (l *labelling) startsWithHeading() bool {
	const short = 10
	if l.loners == 0 {
		return false
	}
	rest := frequencies(l.labels[l.loners:])
	shape := func(label string) [3]bool {
		return [3]bool{wordsIn(label) > 1, strings.ContainsFunc(label, unicode.IsDigit), strings.ContainsFunc(label, unicode.IsLower) && label == strings.ToLower(label)}
	}
	for label, n := range rest {
		if n == 1 || len(l.labels) < short && shape(label) == shape(l.labels[0]) {
			return false
		}
	}
	return true
}

func (l *labelling) headingAdvice() string {
	return fmt.Sprintf("%s:%d: no other line has %s; if it is a title or a header, put # and a space before it, and if it is a label, put the header label above it",
		l.source.Path, l.firstLine, textfile.Excerpt(l.labels[0]))
}

// byPosition gives the labels of a system that pairs with the gold line by line.
func (k key) byPosition(system *System) (labels, warnings []string, err error) {
	labels = system.labels
	extra := len(labels) - len(k.labels)
	isGolds := func(label string) bool { label = k.spelling(label); return label == Abstain || k.frequency[label] > 0 }
	switch {
	case extra == 0 && k.hasHeading && system.loners > 0:
		return nil, nil, fmt.Errorf("%s (%s begins with %s)", k.headingAdvice(), system.name, textfile.Excerpt(labels[0]))
	case extra > 0 && extra <= system.loners && !slices.ContainsFunc(labels[:extra], isGolds):
		return labels[extra:], []string{fmt.Sprintf("%s:%d: skipped as a title or a header, since the gold has no such label and %s fewer: %s",
			system.source.Path, system.firstLine, names.Count(extra, "item"), textfile.Excerpt(strings.Join(labels[:extra], " ")))}, nil
	case extra != 0:
		return nil, nil, fmt.Errorf("%s has %s and the gold has %d, but without ids on both sides they pair by position; %s",
			system.name, names.Count(len(labels), "item"), len(k.labels), k.whyUnequal(system, extra))
	}
	if system.ids != nil && !slices.Equal(system.ids, k.items()) || k.ids != nil && system.source.Path != "" {
		warnings = append(warnings, system.name+" pairs with the gold by position, since only one of them has ids")
	}
	return labels, warnings, nil
}

func (k key) whyUnequal(system *System, extra int) string {
	longer, shorter := &system.labelling, &k.labelling
	if extra < 0 {
		longer, shorter = shorter, longer
	}
	switch {
	case extra == -1 && system.source.Path == "" && k.frequency[system.name] > 0:
		return "NewSystem takes a name before the labels"
	case max(extra, -extra) <= longer.loners:
		return longer.headingAdvice()
	case max(extra, -extra) == 1 && longer.ids == nil && longer.source.Path != "" && longer.labels[0] == "0":
		return fmt.Sprintf("is the 0 in %s:%d the header that pandas gives a column without a name?", longer.source.Path, longer.firstLine)
	case shorter.source.Warnings() != nil:
		return shorter.source.Warnings()[0]
	case shorter.source.Path == "":
		return `write "" for an abstention`
	}
	return "is " + shorter.source.Path + " cut off? Blank lines are skipped, so write NA for an abstention"
}
