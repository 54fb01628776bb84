package retrieval

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/retrieval/internal/formats"
	"evalnb/evallib/retrieval/internal/lists"
)

// Gold holds relevance judgments (qrels): for each topic, a grade for some documents.
// Grade 0 is not relevant, and a negative grade means pooled but not judged.
type Gold struct {
	set    *lists.Set
	topics []goldTopic
	source textfile.Source
	notes  []string // how it was made, for tables
	parts  []string // the same in short, for a pool or sample of another gold

	attributes []*formats.Attribute
	wasRead    bool
	topGrade   float64
	fractional bool
}

type goldTopic struct {
	index  *lists.Index
	grades []float64 // descending, without the negative ones
}

func readGold(open task.Opener) (*Gold, error) {
	var set *lists.Set
	var attributes []*formats.Attribute
	source, err := open(func(f *textfile.File) (err error) {
		set, attributes, err = formats.ReadJudgments(f)
		return err
	})
	if err != nil {
		return nil, err
	}
	g, err := newGold(set, source)
	if err != nil {
		return nil, err
	}
	g.wasRead, g.attributes, g.source = true, attributes, source.With(g.checkFile()...)
	return g, nil
}

// NewGold takes, for each topic, the grade of each judged document. Topics are sorted by id.
//
//	retrieval.NewGold(map[string]map[string]float64{"q1": {"d1": 1, "d2": 0, "d3": 2}})
func NewGold(grades map[string]map[string]float64) (*Gold, error) {
	set, err := setOf(grades, "grade")
	if err != nil {
		return nil, fmt.Errorf("gold: %w", err)
	}
	for _, topic := range slices.Sorted(maps.Keys(grades)) {
		if len(grades[topic]) == 0 {
			return nil, fmt.Errorf("gold: topic %s has no judgments; give it one, or leave it out", topic)
		}
	}
	return newGold(set, textfile.Source{})
}

func setOf(values map[string]map[string]float64, valueName string) (*lists.Set, error) {
	var b lists.Builder
	w := b.NewWriter()
	for _, topic := range slices.Sorted(maps.Keys(values)) {
		for _, document := range slices.Sorted(maps.Keys(values[topic])) {
			value := values[topic][document]
			if topic == "" || document == "" {
				return nil, errors.New("a topic or a document has an empty id")
			} else if math.IsNaN(value) || math.IsInf(value, 0) {
				return nil, fmt.Errorf("the %s of document %s for topic %s is %v", valueName, document, topic, value)
			}
			w.Append(0, textfile.Composed(topic), textfile.Composed(document), value)
		}
	}
	set, _, err := b.Finish()
	if err == nil && set.Rows == 0 {
		err = errors.New("there is no document")
	}
	return set, err
}

func newGold(set *lists.Set, source textfile.Source, notes ...string) (*Gold, error) {
	g := &Gold{set: set, source: source, notes: notes, topics: make([]goldTopic, len(set.Topics))}
	err := inBatches("indexing judgments", len(g.topics), func(t int) {
		list := set.At(t)
		grades := make([]float64, 0, list.Len())
		for i := 0; i < list.Len() && list.Value(i) >= 0; i++ {
			grades = append(grades, list.Value(i))
		}
		g.topics[t] = goldTopic{lists.NewIndex(list), grades}
	})
	if err != nil {
		return nil, err
	}
	for _, topic := range g.topics {
		for _, grade := range topic.grades {
			g.topGrade, g.fractional = max(g.topGrade, grade), g.fractional || grade != math.Trunc(grade)
		}
	}
	return g, nil
}

// Topics gives the topics' ids, in the order of the file.
func (g *Gold) Topics() []string { return slices.Clone(g.set.Topics) }

// Grades gives the grade of each document that a topic's judgments list.
func (g *Gold) Grades(topic string) map[string]float64 { return valuesOf(listOf(g.set, topic)) }

// listOf panics at an unknown topic, as look-ups do.
func listOf(set *lists.Set, topic string) lists.List {
	t, ok := set.Find(textfile.Composed(topic))
	if !ok {
		panic(names.Unknown("topic", topic, set.Topics))
	}
	return set.At(t)
}

func valuesOf(list lists.List) map[string]float64 {
	values := make(map[string]float64, list.Len())
	for i := range list.Len() {
		values[string(list.Document(i))] = list.Value(i)
	}
	return values
}

// String counts the topics and judgments.
func (g *Gold) String() string {
	if g == nil || g.set == nil {
		return "no judgments"
	}
	judged, positive := 0, 0
	for _, topic := range g.topics {
		judged += len(topic.grades)
		if positive += len(topic.grades); slices.Contains(topic.grades, 0) {
			positive -= len(topic.grades) - slices.Index(topic.grades, 0)
		}
	}
	summary := fmt.Sprintf("%s for %s, %d with a grade above 0", names.Count(judged, "judgment"), names.Count(len(g.topics), "topic"), positive)
	if unjudged := g.set.Rows - judged; unjudged > 0 {
		summary += fmt.Sprintf(", and %d pooled but unjudged", unjudged)
	}
	if g.source.Simulated {
		summary += " (simulated)"
	}
	return summary
}

// MIMEBundle shows the counts, and the file's first rows under their roles.
func (g *Gold) MIMEBundle() (map[string][]byte, error) {
	if g == nil {
		g = &Gold{}
	}
	return task.Preview(g.String(), g.source)
}

// INEXGrade turns INEX's exhaustivity and specificity, each from 0 to 3, into a grade
// from 0 to 4. With Scorer.TopGrade 4, the generalised measures then count a component
// as 0, ¼, ½, ¾ or 1 relevant, and the strict ones count only (3, 3).
func INEXGrade(exhaustivity, specificity int) float64 {
	switch {
	case min(exhaustivity, specificity) < 0 || max(exhaustivity, specificity) > 3:
		panic(fmt.Errorf("exhaustivity and specificity run from 0 to 3, not (%d, %d)", exhaustivity, specificity))
	case exhaustivity == 0 || specificity == 0:
		return 0
	case specificity == 3:
		return float64(exhaustivity + 1)
	}
	return float64(exhaustivity)
}
