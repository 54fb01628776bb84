package qa

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
)

// evenDepth is the number of rows that every factoid question has, or 0 if they differ or are too few to tell.
func (g *Gold) evenDepth(rows func(id string) int) (depth int) {
	const fewest = 5
	questions := 0
	for _, id := range g.ids {
		if g.questions[id].kind != Factoid {
			continue
		}
		if questions++; questions > 1 && rows(id) != depth {
			return 0
		}
		depth = rows(id)
	}
	if questions < fewest {
		return 0
	}
	return depth
}

// documentWarning finds a right answer that is unsupported only for the way that its document's id is written.
func (s *System) documentWarning(gold *Gold, judgements []judgement) []string {
	for i, id := range gold.ids {
		var cited, supporting []string
		for at, v := range judgements[i].verdicts {
			if v == unsupported {
				cited = append(cited, s.answers[id][at].Document)
			}
		}
		if cited == nil {
			continue
		}
		for _, key := range gold.questions[id].keys {
			supporting = append(supporting, key.Documents...)
		}
		if hint := names.Likeness("document", supporting, cited); hint != "" {
			return []string{fmt.Sprintf("%s cites a document for question %s that strict measures count as unsupported; %s", s.name, id, hint)}
		}
	}
	return nil
}

// nearMisses warns of answers that are wrong only for the way that they are written.
func (s *System) nearMisses(gold *Gold, judgements []judgement) []string {
	var found names.NearAnswers
	for i, id := range gold.ids {
		for at, v := range judgements[i].verdicts {
			if text := s.answers[id][at].Text; v == incorrect && text != "" {
				if right, ok := gold.questions[id].alike[names.AlikeKey(text)]; ok {
					found.Add(right, text)
				}
			}
		}
	}
	return found.Warnings(s.name, "answer", "Scorer.Match")
}

// doubts warns of what would give a plausible but wrong score.
func (s *System) doubts(gold *Gold) (warnings []string) {
	const ranked = 3
	if depth := gold.evenDepth(func(id string) int { return len(gold.questions[id].keys) }); depth >= ranked && gold.evenDepth(func(id string) int { return len(s.answers[id]) }) < ranked {
		warnings = append(warnings, fmt.Sprintf("%s has no fixed number of guesses, while the key has %d rows for every factoid question; check that the two are not swapped", s.name, depth))
	}
	var uncited, rising, unassessed, barred []string
	assessed := false
	for _, id := range s.ids {
		q, answers := gold.questions[id], s.answers[id]
		if q == nil {
			continue
		}
		if q.needsDocument() && slices.ContainsFunc(answers, func(a Answer) bool { return a.Document == "" && a.Text != "" && fold(a.Text) != "nil" }) {
			uncited = append(uncited, id)
		}
		if q.kind == Factoid && !slices.IsSortedFunc(answers, func(a, b Answer) int { return cmp.Compare(b.Confidence, a.Confidence) }) {
			rising = append(rising, id)
		}
		if q.kind != Definition && slices.ContainsFunc(answers, func(a Answer) bool { return strings.Contains(a.Text, "|") || strings.Contains(a.Document, "|") }) {
			barred = append(barred, id)
		}
		if q.kind == Definition {
			unassessed = append(unassessed, id)
			assessed = assessed || slices.ContainsFunc(answers, func(a Answer) bool { return a.Nuggets != nil })
		}
	}
	warn := func(ids []string, format string) {
		if ids != nil {
			warnings = append(warnings, fmt.Sprintf(format, s.name, names.Count(len(ids), "question")+" ("+names.List(ids, 3)+")"))
		}
	}
	warn(barred, "%s has | in its answers to %s, read as plain text: only the key gives alternatives, so check that the two are not swapped")
	warn(uncited, "%s has answers without a document for %s; strict measures count them as unsupported")
	warn(rising, "%s has a more confident answer below a less confident one for %s; ranks follow the order given, not the confidence")
	if !assessed {
		warn(unassessed, "%s has no nuggets marked in any definition, so %s score 0; an assessor must name the nuggets in each answer")
	}
	return warnings
}
