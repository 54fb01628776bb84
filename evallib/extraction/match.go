package extraction

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"evalnb/evallib/progress"
	"evalnb/internal/limit"
)

// A Verdict is what a system's value is worth beside the gold's.
type Verdict string

// The verdicts that [Scorer.Judge] may give.
const (
	Correct   Verdict = "correct"
	Partial   Verdict = "partial"
	Incorrect Verdict = "incorrect"

	missing  Verdict = "missing"
	spurious Verdict = "spurious"
)

// A side is the gold's or the system's templates for one message.
type side struct {
	templates []template
	values    []value     // the distinct fills, in order
	holdings  [][]holding // by template, in the order of values
}

type value struct {
	*fill
	holders []int   // templates
	leaders []int   // those of them that lead a group
	matches []match // in the order of the other side's values
}

// A match is a value on the other side with which one earns some credit.
type match struct {
	other   int
	correct bool
}

// A holding is a value's run of copies among a template's fills.
type holding struct{ value, first, copies int }

func newSide(templates []template) side {
	type place struct{ template, fill int }
	var places []place
	for t := range templates {
		for i := range templates[t].fills {
			places = append(places, place{t, i})
		}
	}
	fillAt := func(p place) *fill { return &templates[p.template].fills[p.fill] }
	slices.SortFunc(places, func(p, q place) int {
		return cmp.Or(compareFills(*fillAt(p), *fillAt(q)), p.template-q.template, p.fill-q.fill)
	})
	s := side{templates: templates, holdings: make([][]holding, len(templates))}
	for i, p := range places {
		if i == 0 || compareFills(*fillAt(p), *fillAt(places[i-1])) != 0 {
			s.values = append(s.values, value{fill: fillAt(p)})
		}
		last, held := len(s.values)-1, s.holdings[p.template]
		if len(held) > 0 && held[len(held)-1].value == last {
			held[len(held)-1].copies++
			continue
		}
		s.holdings[p.template], s.values[last].holders = append(held, holding{last, p.fill, 1}), append(s.values[last].holders, p.template)
	}
	return s
}

// A matcher aligns one message at a time.
type matcher struct {
	Scorer
	work *progress.Task
	most int64

	// commonAbove is the number of a side's templates above which a value that they share is common.
	commonAbove int

	sides [2]side
	pairs int64 // of values that match, and of templates that were weighed
}

var matchLimit = limit.Limit{Variable: "EVALNB_MAX_MATCHES", Default: 2_000_000}

func newMatcher(s Scorer, work *progress.Task) *matcher {
	return &matcher{Scorer: s, work: work, most: matchLimit.Value(), commonAbove: 8}
}

func (m *matcher) check() error {
	if m.pairs > m.most {
		return fmt.Errorf("the pairs of different values and templates that match are more than %v; split the message", matchLimit)
	}
	return m.work.Add(0)
}

// matchValues finds every pair of values that earns credit, whatever their templates.
func (m *matcher) matchValues() (err error) {
	gold, system := m.sides[ofGold].entries(), m.sides[ofSystem].entries()
	if m.Judge != nil {
		err = m.judgeAll(gold, system)
	} else if err = m.eachInside(gold, system, m.compare); err == nil {
		err = m.eachInside(system, gold, func(response, key entry) {
			if response.words != key.words {
				m.compare(key, response)
			}
		})
	}
	for at := range m.sides[ofGold].values {
		key := &m.sides[ofGold].values[at]
		slices.SortFunc(key.matches, func(a, b match) int { return a.other - b.other })
		best := key.matches[:0] // of the alternatives
		for _, next := range key.matches {
			if last := len(best) - 1; last >= 0 && best[last].other == next.other {
				best[last].correct = best[last].correct || next.correct
			} else {
				best = append(best, next)
			}
		}
		key.matches = best
		for _, found := range best {
			response := &m.sides[ofSystem].values[found.other]
			response.matches = append(response.matches, match{at, found.correct})
		}
	}
	return err
}

// An entry is one form of a value.
type entry struct {
	value int
	slot  string
	form
}

func (s side) entries() []entry {
	entries := make([]entry, 0, len(s.values))
	for at, v := range s.values {
		for _, alternative := range v.forms {
			entries = append(entries, entry{at, v.slot, alternative})
		}
	}
	return entries
}

func (m *matcher) book(key, response entry, correct bool) {
	v := &m.sides[ofGold].values[key.value]
	v.matches = append(v.matches, match{response.value, correct})
	m.pairs++
}

// compare books two values of which one is inside the other.
func (m *matcher) compare(key, response entry) {
	if same := key.folded == response.folded; same || !slices.Contains(m.ExactSlots, key.slot) {
		m.book(key, response, same)
	}
}

// runs gives each word of a form, and each two neighbours.
func (f form) runs() iter.Seq[string] {
	return func(yield func(string) bool) {
		for previous, start := 0, 1; start < len(f.words); {
			end := start + strings.IndexByte(f.words[start:], ' ')
			if !yield(f.words[start:end]) || previous > 0 && !yield(f.words[previous:end]) {
				return
			}
			previous, start = start, end+1
		}
	}
}

// eachInside visits the pairs where the words of a part are a run of those of a whole in the same slot.
// In a long message only wholes with the part's rarest run are tried, so that it doesn't cost its square.
func (m *matcher) eachInside(parts, wholes []entry, visit func(part, whole entry)) error {
	const worthIndexing = 32
	var having map[[2]string][]int
	if len(wholes) > worthIndexing {
		having = map[[2]string][]int{}
	}
	all := make([]int, len(wholes))
	for i, whole := range wholes {
		if all[i] = i; having == nil {
			continue
		}
		for run := range whole.runs() {
			key := [2]string{whole.slot, run}
			if list := having[key]; len(list) == 0 || list[len(list)-1] != i {
				having[key] = append(list, i)
			}
		}
	}
	for _, part := range parts {
		rarest := all
		for run := range part.runs() {
			if list := having[[2]string{part.slot, run}]; having != nil && len(list) < len(rarest) {
				rarest = list
			}
		}
		for _, i := range rarest {
			if wholes[i].slot == part.slot && strings.Contains(wholes[i].words, part.words) {
				visit(part, wholes[i])
			}
		}
		if err := m.check(); err != nil {
			return err
		}
	}
	return nil
}

func (m *matcher) judgeAll(gold, system []entry) error {
	bySlot := map[string][]entry{}
	for _, response := range system {
		bySlot[response.slot] = append(bySlot[response.slot], response)
	}
	for _, key := range gold {
		for _, response := range bySlot[key.slot] {
			switch verdict := m.Judge(key.slot, key.written, response.written); verdict {
			case Correct, Partial:
				m.book(key, response, verdict == Correct)
			case Incorrect:
			default:
				return fmt.Errorf("Scorer.Judge gave %q; it must give extraction.Correct, Partial or Incorrect", verdict)
			}
		}
		if err := m.check(); err != nil {
			return err
		}
	}
	return nil
}
