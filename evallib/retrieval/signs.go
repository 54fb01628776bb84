package retrieval

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/retrieval/internal/lists"
)

// The checks here are for files that read well but are not what the user thinks:
// cut off at the end of a line, or swapped. Values typed in a cell are left alone.

// fewestTopics is how many it takes to show a pattern.
const fewestTopics = 5

// shortEnd says how a set's last topics are smaller than the others lead one to expect, or gives "".
func shortEnd(set *lists.Set, noun string) string {
	const manyTopics, manyRows = 10, 10
	last := len(set.Topics) - 1
	if last < fewestTopics {
		return ""
	}
	sizes := make([]int, len(set.Topics))
	for t := range sizes {
		sizes[t] = set.At(t).Len()
	}
	least, most := slices.Min(sizes[:last]), slices.Max(sizes[:last])
	has := fmt.Sprintf("%s for its last topic, %s", names.Count(sizes[last], noun), set.Topics[last])
	switch {
	case sizes[last] < least && least == most:
		return fmt.Sprintf("%s, and %d for every other", has, least)
	case 2*sizes[last] < least && least >= manyRows && last >= manyTopics:
		return fmt.Sprintf("%s, and at least %d for every other", has, least)
	case set.Interleaved && sizes[last] == most-1 && most > manyRows && slices.IsSortedFunc(sizes, func(a, b int) int { return b - a }):
		return fmt.Sprintf("%s for its first topics, and one fewer from topic %s on", names.Count(most, noun), set.Topics[slices.Index(sizes, most-1)])
	}
	return ""
}

func (g *Gold) checkFile() (said []diag.Diagnostic) {
	if sign := shortEnd(g.set, "judgment"); sign != "" {
		said = append(said, diag.Warnf(diag.CutOff, "the gold has %s; is the file cut off?", sign).At(g.source.Path, 0))
	}
	for _, alike := range names.LookAlikes("topic", g.set.Topics) {
		said = append(said, diag.Warnf(diag.LookAlike, "%s", alike).At(g.source.Path, 0))
	}
	return said
}

func (m *match) checkFiles(s *System) {
	if _, scored := m.gold.set.Find(s.set.Topics[len(s.set.Topics)-1]); scored && s.source.WasRead() {
		if sign := shortEnd(s.set, "document"); sign != "" {
			m.warnf(diag.CutOff, "has %s; is the file cut off?", sign)
		}
	}
	if !m.gold.wasRead {
		return
	}
	const question = "is the gold's file cut off?"
	last := m.gold.set.Topics[len(m.gold.topics)-1]
	if later := m.topicsAfterTheGold(s); later > 0 {
		m.warnf(diag.CutOff, "goes on for %s after the gold's last, %s, and they are not scored; %s",
			names.Count(later, "topic"), last, question)
	} else if beyond := m.documentsAfterTheGold(s); beyond > 0 {
		m.warnf(diag.CutOff, "has %s for the gold's last topic, %s, whose ids come after every judged one, "+
			"so they count as unjudged; %s", names.Count(beyond, "document"), last, question)
	}
	if s.source.WasRead() && (looksScored(m.gold) && looksGraded(s.set) || looksRetrieved(m.gold, s.set)) {
		m.warnf(diag.Swapped, "looks like judgments, and the gold like a run; are the two swapped?")
	}
}

// idOrders are those that files are sorted in: as text, and as numbers.
func idOrders() []func(a, b []byte) int {
	return []func(a, b []byte) int{bytes.Compare, func(a, b []byte) int { return cmp.Or(len(a)-len(b), bytes.Compare(a, b)) }}
}

// topicsAfterTheGold counts the run's other topics, if they all come after the gold's: in the run, or by id.
func (m *match) topicsAfterTheGold(s *System) int {
	judged := m.gold.set.Topics
	if len(judged) < fewestTopics || len(m.extra) == 0 {
		return 0
	}
	follows := slices.Equal(judged, s.set.Topics[:min(len(judged), len(s.set.Topics))])
	for _, order := range idOrders() {
		byID := func(a, b string) int { return order([]byte(a), []byte(b)) }
		follows = follows || slices.IsSortedFunc(judged, byID) && byID(judged[len(judged)-1], slices.MinFunc(m.extra, byID)) < 0
	}
	if !follows {
		return 0
	}
	return len(m.extra)
}

// documentsAfterTheGold finds judgments that were sorted by id and stop early in their last topic.
// It counts the run's documents past that point, if chance can't explain them and no other topic is like it.
func (m *match) documentsAfterTheGold(s *System) int {
	const beyondChance = 14 // −ln of about one in a million
	last := len(m.gold.topics) - 1
	for _, order := range idOrders() {
		// Were a share of the ranking's ids later than any judged, each judged one would have had to miss it.
		surprise := func(t int) (float64, int) {
			judged, ranked := m.gold.set.At(t), s.set.Of(m.gold.set.Topics[t])
			end, later := judged.Document(0), 0
			for i := range judged.Len() {
				if order(judged.Document(i), end) > 0 {
					end = judged.Document(i)
				}
			}
			for i := range ranked.Len() {
				if order(ranked.Document(i), end) > 0 {
					later++
				}
			}
			if later == 0 || len(m.pooled[t]) == 0 {
				return 0, 0
			}
			return -float64(len(m.pooled[t])) * math.Log1p(-float64(later)/float64(ranked.Len())), later
		}
		most, later := surprise(last)
		standsOut := most > beyondChance && last > 0
		for t := 0; t < last && standsOut; t++ {
			other, _ := surprise(t)
			standsOut = other < most/2
		}
		if standsOut {
			return later
		}
	}
	return 0
}

// looksScored is true of grades that hardly ever tie, and are not a scale from 0.
func looksScored(g *Gold) bool {
	steps, ties, hasZero := 0, 0, false
	for _, topic := range g.topics {
		for i, grade := range topic.grades {
			if hasZero = hasZero || grade == 0; i > 0 {
				if steps++; grade == topic.grades[i-1] {
					ties++
				}
			}
		}
	}
	const highestUsualGrade = 10
	return g.fractional && (steps == 0 || 2*ties < steps) || steps >= 3 && 10*ties <= steps && (!hasZero || g.topGrade > highestUsualGrade)
}

// looksGraded is true of scores that are small whole numbers and do little to order a topic.
func looksGraded(run *lists.Set) bool {
	ties := false
	for t := range run.Topics {
		for list, i := run.At(t), 0; i < list.Len(); i++ {
			if value := list.Value(i); value != math.Trunc(value) || value < -2 || value > 4 {
				return false
			}
			ties = ties || i > 0 && list.Value(i) == list.Value(i-1)
		}
	}
	return ties || run.Rows == len(run.Topics)
}

// looksRetrieved is for bare lists of documents: a run's are long and of one length, and judgments' are not.
func looksRetrieved(g *Gold, run *lists.Set) bool {
	const usualDepth = 10
	depth, varies := g.set.At(0).Len(), false
	for t := range run.Topics {
		if varies = varies || run.At(t).Len() != run.At(0).Len(); 2*run.At(t).Len() > depth {
			return false
		}
	}
	return varies && depth >= usualDepth && g.topGrade == 1 &&
		!slices.ContainsFunc(g.topics, func(t goldTopic) bool { return len(t.grades) != depth || t.grades[depth-1] != 1 })
}
