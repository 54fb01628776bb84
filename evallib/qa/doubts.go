package qa

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// evenDepth is the number of rows that every factoid question has, or 0 if they differ or are too few to tell.
func (t *trial) evenDepth(rows func(r *response) int) (depth int) {
	const fewest = 5
	questions := 0
	for i := range t.responses {
		r := &t.responses[i]
		if r.question.kind != Factoid {
			continue
		}
		if questions++; questions > 1 && rows(r) != depth {
			return 0
		}
		depth = rows(r)
	}
	if questions < fewest {
		return 0
	}
	return depth
}

// warnOf reports the questions of which a sign holds. The format takes their number and first ids.
func (t *trial) warnOf(report *task.Report, kind, format string, shows func(r *response) bool) {
	var ids []string
	for i := range t.responses {
		if r := &t.responses[i]; r.answers != nil && shows(r) {
			ids = append(ids, r.id)
		}
	}
	if ids != nil {
		report.Add(diag.Warnf(kind, format, names.Count(len(ids), "question")+" ("+names.List(ids, 3)+")").On(ids))
	}
}

// doubtOrder warns of a system that looks like a key, or whose ranks go against its confidence.
func (t *trial) doubtOrder(report *task.Report) {
	const ranked = 3
	inKey := t.evenDepth(func(r *response) int { return len(r.question.keys) })
	if inKey >= ranked && t.evenDepth(func(r *response) int { return len(r.answers) }) < ranked {
		report.Warnf(diag.Swapped, "has no fixed number of guesses, while the key has %d rows for every factoid "+
			"question; check that the two are not swapped", inKey)
	}
	hasBar := func(a Answer) bool { return strings.Contains(a.Text, "|") || strings.Contains(a.Document, "|") }
	t.warnOf(report, diag.Swapped, "has | in its answers to %s, read as plain text: only the key gives alternatives, "+
		"so check that the two are not swapped",
		func(r *response) bool { return r.question.kind != Definition && slices.ContainsFunc(r.answers, hasBar) })
	surestFirst := func(a, b Answer) int { return cmp.Compare(b.Confidence, a.Confidence) }
	t.warnOf(report, diag.OddContent, "has a more confident answer below a less confident one for %s; "+
		"ranks follow the order given, not the confidence",
		func(r *response) bool {
			return r.question.kind == Factoid && !slices.IsSortedFunc(r.answers, surestFirst)
		})
}

// doubtDocuments finds answers that are unsupported for want of a document, or for the way that its id is written.
func (t *trial) doubtDocuments(report *task.Report) {
	isUncited := func(a Answer) bool { return a.Document == "" && a.Text != "" && !strings.EqualFold(a.Text, noAnswer) }
	t.warnOf(report, diag.OddContent,
		"has answers without a document for %s; strict measures count them as unsupported",
		func(r *response) bool { return r.question.needsDocument() && slices.ContainsFunc(r.answers, isUncited) })
	for _, r := range t.responses {
		var cited, supporting []string
		for at, v := range r.verdicts {
			if v == unsupported {
				cited = append(cited, r.answers[at].Document)
			}
		}
		if cited == nil {
			continue
		}
		for _, key := range r.question.keys {
			supporting = append(supporting, key.Documents...)
		}
		if hint := names.Likeness("document", supporting, cited); hint != "" {
			report.Warnf(diag.LookAlike,
				"cites a document for question %s that strict measures count as unsupported; %s", r.id, hint)
			return
		}
	}
}

func (t *trial) doubtNuggets(report *task.Report) {
	isAssessed := func(r response) bool {
		return r.question.kind == Definition &&
			slices.ContainsFunc(r.answers, func(a Answer) bool { return a.Nuggets != nil })
	}
	if !slices.ContainsFunc(t.responses, isAssessed) {
		t.warnOf(report, diag.OddContent, "has no nuggets marked in any definition, so %s score 0; "+
			"an assessor must name the nuggets in each answer",
			func(r *response) bool { return r.question.kind == Definition })
	}
}

// doubtSpelling warns of answers that are wrong only for the way that they are written.
func (t *trial) doubtSpelling(report *task.Report) {
	var ids []string
	var example string
	count := 0
	for _, r := range t.responses {
		before := count
		for at, v := range r.verdicts {
			if text := r.answers[at].Text; v == incorrect && text != "" {
				if right, ok := r.question.alike[likenessKey(text)]; ok {
					if count++; count == 1 {
						example = fmt.Sprintf("%.60q for %.60q", text, right)
					}
				}
			}
		}
		if count > before {
			ids = append(ids, r.id)
		}
	}
	if count > 0 {
		report.Add(diag.Warnf(diag.LookAlike,
			"has %s scored as wrong only for an article, punctuation, markup or the way "+
				"a number is written, such as %s; exact_match ignores articles and punctuation, and Scorer.Match can accept any",
			names.Count(count, "answer"), example).On(ids))
	}
}

// likenessKey is the same for answers that differ only in form, or by an article.
func likenessKey(answer string) string {
	if !strings.Contains(answer, " ") {
		return names.AlikeKey(answer)
	}
	words := slices.DeleteFunc(strings.Fields(answer), func(word string) bool {
		word = strings.TrimLeft(word, `"'*_(`)
		return strings.EqualFold(word, "a") || strings.EqualFold(word, "an") || strings.EqualFold(word, "the")
	})
	return names.AlikeKey(strings.Join(words, " "))
}
