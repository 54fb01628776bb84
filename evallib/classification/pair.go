package classification

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A key is a gold standard made ready for pairing with systems.
type key struct {
	*Gold
	frequency map[string]int // of each label; 0 for one that has a column but no item
	inUse     []string
	numbers   map[float64]string

	hasHeading bool // the first label is more likely a title or a header

	effectOfMissing string // items, for a warning
}

func newKey(gold *Gold) key {
	k := key{Gold: gold, frequency: labelFrequencies(gold.labels), numbers: map[float64]string{}}
	k.effectOfMissing = "costs recall"
	for _, label := range gold.declared {
		k.frequency[label] += 0
	}
	k.inUse, k.hasHeading = distinct(slices.Collect(maps.Keys(k.frequency))), gold.startsWithHeading()
	for _, label := range slices.Backward(k.inUse) {
		if value, ok := numberOf(label); ok {
			k.numbers[value] = label
		}
	}
	return k
}

func (k key) isLabel(label string) bool {
	_, ok := k.frequency[label]
	return ok
}

// numberOf also reads the True and False of Python, R and JSON.
func numberOf(label string) (float64, bool) {
	switch label {
	case "True", "TRUE", "true":
		return 1, true
	case "False", "FALSE", "false":
		return 0, true
	}
	return textfile.ParseNumber(label)
}

// spelling gives a system's answer as the gold writes it: data frames turn 1 into 1.0 or True, and no answer into NA.
// Where the gold's labels are joined, the system's are taken to be joined alike.
func (k key) spelling(answer string, ofSystem textfile.Layout, mark string) string {
	switch {
	case k.isLabel(answer):
		return answer
	case ofSystem.IsMissing(answer) && k.several:
		return noLabels
	case ofSystem.IsMissing(answer):
		return Abstain
	case mark != "" && ofSystem.ListSeparator == "":
		answer = strings.ReplaceAll(answer, mark, joiner)
	}
	labels := cleaned(slices.Collect(members(answer)))
	for i, label := range labels {
		if value, ok := numberOf(label); ok && !k.isLabel(label) && k.numbers[value] != "" {
			labels[i] = k.numbers[value]
		}
	}
	return setOf(labels)
}

// A trial has a system's answer for each of the gold's items.
type trial struct {
	items, gold, answers []string     // answers is nil if only scores are needed
	scored               *scoredTrial // nil if only labels are

	given    []string // the labels that the system uses
	several  bool
	abstains bool
	wasRead  bool
}

func (k key) pair(system *System, report *task.Report) (*trial, error) {
	if system.labels == nil && system.size() > 0 {
		return nil, fmt.Errorf("%s has only scores, and this needs labels", system.name)
	}
	positions, err := k.positions(system, report)
	if err != nil {
		return nil, err
	}
	return k.pairAt(positions, system, report)
}

// pairAt takes the system's labels at these positions.
func (k key) pairAt(positions []int, system *System, report *task.Report) (*trial, error) {
	t := &trial{gold: k.labels, answers: make([]string, len(k.labels)), wasRead: system.source.WasRead()}
	layout, mark := system.source.Call.Layout(), k.source.Call.Layout().ListSeparator
	spelt := map[string]string{}
	for i, at := range positions {
		if at >= 0 {
			answer, ok := spelt[system.labels[at]]
			if !ok {
				answer = k.spelling(system.labels[at], layout, mark)
				spelt[system.labels[at]] = answer
			}
			t.answers[i] = answer
		}
	}
	answers := slices.Collect(maps.Values(spelt))
	t.given = distinct(slices.Collect(maps.Keys(labelFrequencies(answers))))
	t.several = k.several || slices.ContainsFunc(answers, func(answer string) bool { return strings.Contains(answer, joiner) })
	t.abstains = slices.Contains(t.answers, Abstain)
	k.doubtPerfection(system, t.answers, report)
	return t, k.checkLabels(system, t.given, report)
}

// positions gives the system's row for each of the gold's items, or -1.
func (k key) positions(system *System, report *task.Report) ([]int, error) {
	if k.ids == nil || system.ids == nil {
		positions, err := k.byPosition(system, report)
		if err == nil {
			k.checkPairing(system, positions, report)
		}
		return positions, err
	}
	positions, err := k.byID(system, report)
	isChecked := err == nil && k.checkPairing(system, positions, report)
	if isChecked || !k.isFreshIndex(system) {
		return positions, err
	}
	doubt := "its index only counts its rows, and the gold's is in another order; if its rows are in the gold's order, use " +
		system.with("Item", textfile.None)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, doubt)
	}
	system.doubtf(report, "the items were paired by index, but %s", doubt)
	return positions, nil
}

func (k key) byID(system *System, report *task.Report) ([]int, error) {
	effect := k.effectOfMissing
	if k.unlabelled == nil {
		return report.PairIDs("item", k.ids, system.ids, effect)
	}
	rows := slices.DeleteFunc(task.Positions(len(system.ids)), func(row int) bool { return k.unlabelled[system.ids[row]] })
	positions, err := report.PairIDs("item", k.ids, task.Pick(system.ids, rows), effect)
	for i, at := range positions {
		if at >= 0 {
			positions[i] = rows[at]
		}
	}
	return positions, err
}

// byPosition pairs a system with the gold line by line.
func (k key) byPosition(system *System, report *task.Report) ([]int, error) {
	labels, rows := system.labels, len(k.labels)+len(k.unlabelled)
	if system.size() == len(k.labels) && !system.source.WasRead() {
		rows = len(k.labels)
	}
	extra := system.size() - rows
	isGolds := func(label string) bool {
		label = k.spelling(label, textfile.Layout{}, "")
		return label == Abstain || k.isLabel(label)
	}
	isStated := slices.Contains(slices.Concat(k.source.Call.Stated("Item"), system.source.Call.Stated("Item")), textfile.None)
	onlyOneHasIDs := system.ids != nil && !slices.Equal(system.ids, k.items()) || k.ids != nil && system.source.WasRead()
	switch {
	case extra == 0 && k.hasHeading && system.loners > 0:
		return nil, fmt.Errorf("%s (%s begins with %s)", k.headingAdvice(), system.name, textfile.Excerpt(labels[0]))
	case extra > 0 && extra <= system.loners && !slices.ContainsFunc(labels[:extra], isGolds):
		skipped := diag.Warnf(diag.SkippedLines,
			"skipped as a title or a header, since the gold has no such label and %s fewer: %s",
			names.Count(extra, "item"), textfile.Excerpt(strings.Join(labels[:extra], " ")))
		report.Add(skipped.At(system.source.Path, system.firstLine))
	case extra != 0:
		return nil, fmt.Errorf("%s has %s and the gold has %d, but without ids on both sides they pair by position; %s",
			system.name, names.Count(system.size(), "item"), rows, k.whyUnequal(system, extra))
	case onlyOneHasIDs && !isStated:
		report.Warnf(diag.LayoutDoubt, "pairs with the gold by position, since only one of them has ids")
	}
	positions := task.Positions(system.size())[extra:]
	if rows > len(k.labels) {
		return task.Pick(positions, k.rows), nil
	}
	return positions, nil
}

func (k key) whyUnequal(system *System, extra int) string {
	longer, shorter := &system.labelling, &k.labelling
	if extra < 0 {
		longer, shorter = shorter, longer
	}
	switch surplus := max(extra, -extra); {
	case extra == -1 && !system.source.WasRead() && k.isLabel(system.name):
		return "NewSystem takes a name before the labels"
	case surplus <= longer.loners:
		return longer.headingAdvice()
	case surplus == 1 && longer.ids == nil && longer.source.WasRead() && longer.labels != nil && longer.labels[0] == "0":
		return fmt.Sprintf("if the 0 in %s:%d is the header that pandas gives a column without a name, use %s",
			longer.source.Path, longer.firstLine, longer.with("Layout.Header", true))
	case surplus == 1 && longer.source.Warnings() != nil:
		return longer.source.Warnings()[0]
	case shorter.source.Warnings() != nil:
		return shorter.source.Warnings()[0]
	case !shorter.source.WasRead() && shorter.scores != nil:
		return "write math.NaN() for a missing score"
	case !shorter.source.WasRead():
		return `write "" for an abstention`
	}
	return "is " + shorter.source.Path + " cut off? Blank lines are skipped, so write NA for an abstention"
}

// labelsWith gives the gold's labels, then those that only the systems use.
func (k key) labelsWith(trials ...*trial) []string {
	var others []string
	for _, t := range trials {
		others = append(others, t.given...)
	}
	return slices.Concat(k.inUse, distinct(slices.DeleteFunc(others, k.isLabel)))
}

func (t *trial) narrow(items []int) (*trial, error) {
	part := *t
	part.items, part.gold, part.answers = task.Pick(t.items, items), task.Pick(t.gold, items), task.Pick(t.answers, items)
	if t.scored != nil { // beside labels, so no item is skipped
		part.scored = &scoredTrial{scores: t.scored.inOrder(items), span: t.scored.span, system: t.scored.system}
	}
	return &part, nil
}
