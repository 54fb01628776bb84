// Package classification scores systems that give each item one label, or several, or scores for them.
//
//	gold := classification.NewGold("spam", "ham", "ham", "spam")
//	filter := classification.NewSystem("filter", "spam", "spam", "ham", "")
//	systems := []*classification.System{filter, classification.MajorityBaseline(gold)}
//	classification.Evaluate(gold, systems)    // accuracy, and micro and macro averages
//	classification.ConfusionMatrix(gold, filter)  // what was taken for what
//
// [Window], [Shortfall], [SeriesBound] and [GainBound] put a score of any task in its context.
package classification

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// Abstain is the label of an item on which a system gives no answer.
const Abstain = ""

// Gold holds the true label of each item.
type Gold struct{ labelling }

// A System is one classifier's output.
type System struct {
	name string
	labelling
}

type labelling struct {
	source textfile.Source
	ids    []string // nil if items pair by position
	labels []string // nil if a system has only scores

	scores      *scores // nil until some are known to be scores
	fields      []field // the columns of numbers, in which a measure may look for scores
	lines       []int   // of each item, if there are either
	whyNoLabels error   // of a file that was read for its fields alone

	isOneOfSeveral bool // the file's other columns may be other systems'

	several  bool     // a label may be a set: see [setOf]
	declared []string // the labels that have a column of 0 and 1

	heading   string // of the labels
	spare     []spareColumn
	isIndexed bool // the ids are a data frame's index
	firstLine int  // of the first item in a file
	loners    int  // the labels at the top of a bare list that occur only there, as a title would

	// Of a gold whose items without a label were left out: their ids, and the rows of the others.
	unlabelled map[string]bool
	rows       []int
}

// A spareColumn has no role.
type spareColumn struct {
	name   string
	values []string
}

func (l *labelling) spareColumn(name string) []string {
	for _, column := range l.spare {
		if strings.EqualFold(column.name, name) {
			return column.values
		}
	}
	return nil
}

// Name is the system's name in results.
func (s *System) Name() string { return s.name }

// String gives the number of items and the labels.
func (g *Gold) String() string { return "gold standard: " + g.summary() }

// String gives the name, the number of items and the labels.
func (s *System) String() string { return "system " + s.name + ": " + s.summary() }

// MIMEBundle shows the first rows under their roles.
func (g *Gold) MIMEBundle() (map[string][]byte, error) { return task.Preview(g.String(), g.source) }

// MIMEBundle shows the first rows under their roles.
func (s *System) MIMEBundle() (map[string][]byte, error) { return task.Preview(s.String(), s.source) }

// NewGold makes a gold standard from each item's label. The items are called "1", "2" and so on.
// For a slice of labels, write NewGold(labels...).
func NewGold(labels ...string) (*Gold, error) {
	l := labelling{labels: cleaned(labels)}
	if at := slices.Index(l.labels, Abstain); at >= 0 {
		return nil, fmt.Errorf("item %d of the gold has no label; only a system may abstain", at+1)
	}
	if len(labels) == 0 {
		return nil, errNoGold
	}
	return &Gold{l}, nil
}

// NewSystem makes a system from its label for each item, in the gold's order. "" is an abstention.
func NewSystem(name string, labels ...string) (*System, error) {
	return newSystem(name, labelling{labels: cleaned(labels)})
}

func clean(label string) string { return textfile.Composed(strings.TrimSpace(label)) }

func cleaned(labels []string) []string {
	all := make([]string, len(labels))
	for i, label := range labels {
		if isLetter := len(label) == 1 && label[0] > ' '; !isLetter {
			label = clean(label)
		}
		all[i] = label
	}
	return all
}

var errNoGold = errors.New("the gold standard has no items; make it with LoadGold or NewGold")

func (g *Gold) check() error {
	if g == nil || len(g.labels) == 0 {
		return errNoGold
	}
	if !slices.ContainsFunc(g.labels, func(set string) bool { return set != noLabels }) {
		return errors.New("no item of the gold standard has a label")
	}
	return nil
}

func newSystem(name string, l labelling) (*System, error) {
	name, err := task.SystemName(name)
	if err != nil {
		return nil, err
	}
	if len(l.labels) == 0 {
		return nil, fmt.Errorf("%s has no items", name)
	}
	return &System{name, l}, nil
}

func (l *labelling) summary() string {
	if l.labels == nil && l.size() > 0 {
		return names.Count(l.size(), "item") + " with scores"
	}
	labels := distinct(slices.Collect(maps.Keys(labelFrequencies(l.labels))))
	return fmt.Sprintf("%s, %s (%s)", names.Count(len(l.labels), "item"), names.Count(len(labels), "label"), names.List(labels, 6))
}

func (l *labelling) items() []string {
	if l.ids != nil {
		return l.ids
	}
	if l.rows == nil {
		return names.Numbered(len(l.labels))
	}
	return task.Pick(names.Numbered(l.rows[len(l.rows)-1]+1), l.rows)
}

func frequencies(labels []string) map[string]int {
	counts := map[string]int{}
	var ofLetter [256]int // labels such as 0 and 1 come by the million, and need no hashing
	for _, label := range labels {
		if len(label) == 1 {
			ofLetter[label[0]]++
		} else {
			counts[label]++
		}
	}
	for letter, n := range ofLetter {
		if n > 0 {
			counts[string([]byte{byte(letter)})] = n
		}
	}
	return counts
}

// distinct gives the labels in use: numbers by value, then the others in alphabetical order.
func distinct(labels []string) []string {
	var all []string
	for label := range frequencies(labels) {
		if label != Abstain {
			all = append(all, label)
		}
	}
	slices.SortFunc(all, func(a, b string) int {
		x, aIsNumber := textfile.ParseNumber(a)
		y, bIsNumber := textfile.ParseNumber(b)
		switch {
		case aIsNumber && (!bIsNumber || x < y):
			return -1
		case bIsNumber && (!aIsNumber || y < x):
			return 1
		}
		return strings.Compare(a, b)
	})
	return all
}
