package retrieval

import (
	"cmp"
	"fmt"
	"slices"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/retrieval/internal/lists"
	"evalnb/evallib/retrieval/internal/measure"
)

// A match is where a run put the documents that a gold lists. No setting affects it.
type match struct {
	gold    *Gold
	pooled  [][]measure.Entry // for each of the gold's topics
	missing []string          // the gold's topics that the run lacks
	extra   []string          // and the reverse
	said    []diag.Diagnostic

	// For each of the gold's topics, how a document with a grade ties with a neighbour.
	ties []tieKind
	// The gold's topics that retrieve, near the top, an unjudged document with their own id.
	selfRetrieving []string
}

type tieKind struct{ exact, asFloat32 bool }

func (m *match) warnf(kind, format string, args ...any) {
	m.said = append(m.said, diag.Warnf(kind, format, args...))
}

// inBatches splits n small jobs into a few for the cores to share.
func inBatches(label string, n int, work func(i int)) error {
	batches := min(n, 32)
	return task.Parallel(label, batches, func(batch int) error {
		for i := batch * n / batches; i < (batch+1)*n/batches; i++ {
			work(i)
		}
		return nil
	})
}

func (s *System) matchWith(gold *Gold) (*match, error) {
	if last := s.lastMatch.Load(); last != nil && last.gold == gold {
		return last, nil
	}
	m := &match{gold: gold, pooled: make([][]measure.Entry, len(gold.topics))}
	m.ties = make([]tieKind, len(gold.topics))
	if err := m.checkTopics(s); err != nil {
		return nil, err
	}
	nearMisses := make([]string, len(gold.topics))
	err := inBatches("judging "+s.name, len(gold.topics), func(t int) {
		index, judged, ranked := gold.topics[t].index, gold.set.At(t), s.set.Of(gold.set.Topics[t])
		both := index.Match(make([]lists.Pair, 0, 128), ranked)
		m.pooled[t] = make([]measure.Entry, len(both))
		for i, pair := range both {
			m.pooled[t][i] = measure.Entry{Rank: pair.There + 1, Grade: judged.Value(pair.Here)}
		}
		m.ties[t] = tiesAmong(m.pooled[t], ranked)
		if goldOnly, systemOnly := index.Similar(ranked, both); goldOnly != nil {
			nearMisses[t] = names.NearMiss(goldOnly, systemOnly)
		}
	})
	if err != nil {
		return nil, err
	}
	m.checkDocuments(nearMisses)
	m.checkForOwnDocuments(s)
	m.checkFiles(s)
	s.lastMatch.Store(m)
	return m, nil
}

func (m *match) checkTopics(s *System) error {
	for _, topic := range m.gold.set.Topics {
		if _, ok := s.set.Find(topic); !ok {
			m.missing = append(m.missing, topic)
		}
	}
	if len(s.set.Topics)+len(m.missing) > len(m.gold.topics) {
		m.extra = slices.DeleteFunc(s.Topics(), func(topic string) bool { _, ok := m.gold.set.Find(topic); return ok })
	}
	if m.extra == nil {
		return nil
	}
	// Some of a topic's lines may spell its id in another way, so the topics that the run has count too.
	hint := cmp.Or(names.NearMiss(m.missing, m.extra), names.NearMiss(m.gold.set.Topics, m.extra))
	if len(m.missing) == len(m.gold.topics) {
		if hint == "" {
			hint = fmt.Sprintf("the gold has %s, and the system %s", names.List(m.missing, 3), names.List(m.extra, 3))
		}
		return fmt.Errorf("%s has no topic in common with the gold: %s", s.name, hint)
	}
	if hint != "" {
		m.warnf(diag.LookAlike, "has topics that count as different from the gold's: %s", hint)
	}
	return nil
}

// checkDocuments takes, for each of the gold's topics, two ids that were probably meant to match, or "".
func (m *match) checkDocuments(nearMisses []string) {
	var topics []string
	example := ""
	for t, hint := range nearMisses {
		if hint != "" {
			topics, example = append(topics, m.gold.set.Topics[t]), cmp.Or(example, hint)
		}
	}
	switch {
	case topics != nil:
		m.said = append(m.said, diag.Warnf(diag.LookAlike, "has documents that count as unjudged in %s (%s), though %s",
			names.Count(len(topics), "topic"), names.List(topics, 3), example).On(topics))
	case !slices.ContainsFunc(m.pooled, func(entries []measure.Entry) bool { return len(entries) > 0 }):
		m.warnf(diag.OddContent,
			"retrieved no document that the gold lists, so it finds nothing relevant; are they of the same collection?")
	}
}

// checkForOwnDocuments looks only near the top, where a query that is in the collection finds itself.
func (m *match) checkForOwnDocuments(s *System) {
	const nearTheTop = 10
	for t, topic := range m.gold.set.Topics {
		if s.set.Of(topic).Search(topic, nearTheTop) >= 0 && m.gold.topics[t].index.Find(topic) < 0 {
			m.selfRetrieving = append(m.selfRetrieving, topic)
		}
	}
}
