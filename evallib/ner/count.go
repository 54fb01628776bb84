package ner

import (
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
)

// A trial is one system beside the gold, both reduced to the spans that are scored.
type trial struct {
	*key
	placement
	sentences []sentence // the items: the gold's, or some of them
	ids       []string
	goldSpans []span
	options   options
	// The schemes that strict mode holds the two to.
	goldScheme, systemScheme Scheme
}

// match pairs the spans of sentence i.
func (t *trial) match(m *matching, i int) {
	s := t.sentences[i].extent
	m.match(startingIn(t.goldSpans, s), startingIn(t.spans, s))
}

// A ledger fills columns of counts, one row after another.
type ledger struct {
	counts evallib.Counts
	rows   int
}

func (l ledger) column(name string) []float64 {
	l.counts[name] = make([]float64, l.rows)
	return l.counts[name]
}

// columns makes several, and gives a function that sets a row of them.
func (l ledger) columns(names ...string) func(row int, values ...float64) {
	columns := make([][]float64, len(names))
	for i, name := range names {
		columns[i] = l.column(name)
	}
	return func(row int, values ...float64) {
		for i, value := range values {
			columns[i][row] = value
		}
	}
}

func (t *trial) count(measures []evallib.Measure, report *task.Report) (evallib.SystemCounts, error) {
	n := needsOf(measures)
	t.report(n, report)
	l := ledger{evallib.Counts{}, len(t.sentences)}
	counters := []func(int, *matching){countSpans(l)}
	if n.strict {
		counters = append(counters, t.countStrict(l))
	}
	if n.types {
		counters = append(counters, countTypes(l, t.types))
	}
	if n.tokens {
		counters = append(counters, t.countTokens(l))
	}
	if n.harem {
		counters = append(counters, t.countHAREM(l))
	}
	var m matching
	for i := range t.sentences {
		t.match(&m, i)
		for _, count := range counters {
			count(i, &m)
		}
	}
	return evallib.SystemCounts{Counts: l.counts}, nil
}

func countSpans(l ledger) func(int, *matching) {
	set := l.columns("gold", "system", "matched", "same_extent", "same_type", "overlapping", "muc_credit", "partial_credit")
	return func(row int, m *matching) {
		t := m.tally()
		set(row, float64(len(m.gold)), float64(len(m.system)), t.matched, t.sameExtent, t.sameType, t.overlapping,
			t.muc(), t.partial())
	}
}

func (t *trial) countStrict(l ledger) func(int, *matching) {
	set := l.columns("strict_gold", "strict_system", "strict_matched")
	var strict matching
	return func(row int, m *matching) {
		strict.match(wellFormed(m.gold, t.goldScheme), wellFormed(m.system, t.systemScheme))
		set(row, float64(len(strict.gold)), float64(len(strict.system)), strict.tally().matched)
	}
}

func countTypes(l ledger, types []string) func(int, *matching) {
	type columns struct{ gold, system, matched, seen []float64 }
	byType := map[string]*columns{}
	for _, label := range types {
		column := func(count string) []float64 { return l.column(typeCount(count, label)) }
		byType[label] = &columns{column("gold"), column("system"), column("matched"), column("seen")}
	}
	return func(row int, m *matching) {
		for g, s := range m.gold {
			c := byType[s.label]
			sameExtent, sameType := m.agreement(g)
			c.gold[row]++
			c.seen[row]++
			c.matched[row] += one(sameExtent && sameType)
		}
		for _, s := range m.system {
			c := byType[s.label]
			c.system[row]++
			c.seen[row]++
		}
	}
}

func (t *trial) countHAREM(l ledger) func(int, *matching) {
	set := l.columns("harem_identified", "harem_credit", "harem_gold", "harem_system")
	return func(row int, m *matching) {
		identified, classified := t.options.credit(m)
		set(row, identified, classified, t.options.worth(m.gold), t.options.worth(m.system))
	}
}

func (t *trial) countTokens(l ledger) func(int, *matching) {
	set := l.columns("tokens", "tags_equal", "tokens_gold", "tokens_system", "tokens_matched")
	var inGold, inSystem, goldTag, systemTag func(token int) tag
	var omitted []extent
	reached := math.MaxInt
	return func(row int, _ *matching) {
		s := t.sentences[row]
		if s.start < reached { // at first, and where a slice is out of order
			inGold, inSystem, omitted = spanTagger(t.goldSpans), spanTagger(t.spans), t.gold.omitted
			goldTag, systemTag = inGold, inSystem
			if t.tags != nil {
				goldTag, systemTag = t.fileTagger(t.gold.tagSet, t.gold.tags), t.fileTagger(t.tagSet, t.tags)
			}
		}
		reached = s.end
		var tokens, equal, gold, system, matched float64
		for i := s.start; i < s.end; i++ {
			for len(omitted) > 0 && omitted[0].end <= i {
				omitted = omitted[1:]
			}
			if len(omitted) > 0 && omitted[0].start <= i {
				continue
			}
			a, b := goldTag(i), systemTag(i)
			tokens++
			equal += one(a == b)
			a, b = inGold(i), inSystem(i)
			gold += one(a.prefix != 'O')
			system += one(b.prefix != 'O')
			matched += one(a.prefix != 'O' && a.label == b.label)
		}
		set(row, tokens, equal, gold, system, matched)
	}
}

// fileTagger gives the tag of each token as the file has it.
func (t *trial) fileTagger(tagSet []tag, tags []uint32) func(token int) tag {
	return func(token int) tag {
		if written := tagSet[tags[token]]; t.only == nil || slices.Contains(t.only, written.label) {
			return written
		}
		return tagSet[outside]
	}
}

// spanTagger gives the IOB2 tag of each token from the outermost spans. Tokens must be asked for in order.
func spanTagger(spans []span) func(token int) tag {
	return func(token int) tag {
		for len(spans) > 0 && spans[0].end <= token {
			spans = spans[1:]
		}
		switch {
		case len(spans) == 0 || spans[0].start > token:
			return tag{prefix: 'O'}
		case spans[0].start == token:
			return tag{'B', spans[0].label}
		}
		return tag{'I', spans[0].label}
	}
}
