package qa

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/task"
)

// The measures of SQuAD 2.0's scorer, evaluate-v2.0.py.
const (
	exactMatch = "exact_match"
	tokenF1    = "token_f1"
)

// noAnswer is how TREC's keys and systems say that a question has no answer. SQuAD's leave the answer empty.
const noAnswer = "NIL"

func onlySQuAD(measures []evallib.Measure) bool {
	isOther := func(m evallib.Measure) bool { return m.Name != exactMatch && m.Name != tokenF1 }
	return len(measures) > 0 && !slices.ContainsFunc(measures, isOther)
}

// squadWords lower-cases a text, deletes ASCII punctuation and then articles, and splits what is left at spaces.
// So "The U.S. Navy" is us and navy. An article ends at any sign: a–b keeps only –b.
func squadWords(text string) []string {
	if strings.ContainsAny(text, "Σİ") { // the two letters that Python doesn't lower one for one
		text = cases.Lower(language.Und).String(text)
	}
	text = strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && (unicode.IsPunct(r) || unicode.IsSymbol(r)) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
	isSign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	var kept strings.Builder
	for text != "" {
		word := text
		if end := strings.IndexFunc(text, isSign); end >= 0 {
			word = text[:end]
		}
		_, size := utf8.DecodeRuneInString(text[len(word):])
		sign := text[len(word) : len(word)+size]
		text = text[len(word)+size:]
		if word == "a" || word == "an" || word == "the" {
			word = " "
		}
		kept.WriteString(word)
		kept.WriteString(sign)
	}
	isSpace := func(r rune) bool { return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f } // as in Python
	return strings.FieldsFunc(kept.String(), isSpace)
}

// wordF1 is F1 of two bags of words. If either is empty, it is 1 only if both are.
func wordF1(right, given []string) float64 {
	if len(right) == 0 || len(given) == 0 {
		return one(len(right) == len(given))
	}
	left, shared := make(map[string]int, len(right)), 0
	for _, word := range right {
		left[word]++
	}
	for _, word := range given {
		if left[word] > 0 {
			left[word]--
			shared++
		}
	}
	return 2 * float64(shared) / float64(len(right)+len(given))
}

// isAnswerable is false if the key has nothing but NIL.
func (q *question) isAnswerable() bool {
	isText := func(answer string) bool { return answer != noAnswer }
	return slices.ContainsFunc(q.keys, func(key Key) bool { return slices.ContainsFunc(key.Answers, isText) })
}

// squadAnswers gives the words of each right answer that has any, or else the empty answer alone.
func (q *question) squadAnswers() (all [][]string) {
	for _, key := range q.keys {
		for _, answer := range key.Answers {
			if words := squadWords(answer); len(words) > 0 {
				all = append(all, words)
			}
		}
	}
	if all == nil || !q.isAnswerable() {
		return [][]string{nil}
	}
	return all
}

// squadScores is nil unless the question is a factoid. One that the system lacks scores 0, even if it has no answer.
func (r response) squadScores() []score {
	if r.question.kind != Factoid {
		return nil
	}
	var exact, f1 float64
	if r.answers != nil {
		given := squadWords(r.answers[0].Text)
		if r.answers[0].Text == noAnswer && !r.question.isAnswerable() {
			given = nil
		}
		for _, right := range r.question.squadAnswers() {
			exact, f1 = max(exact, one(slices.Equal(right, given))), max(f1, wordF1(right, given))
		}
	}
	return []score{{exactMatch, exact}, {tokenF1, f1}}
}

// reportMissing gives the figures of SQuAD 2.0's scorer, which reward a system for leaving questions out.
func (t *trial) reportMissing(counts evallib.Counts, report *task.Report) {
	var missing []string
	var answered, exact, f1 float64
	for i, r := range t.responses {
		switch {
		case r.question.kind != Factoid:
		case r.answers == nil:
			missing = append(missing, r.id)
		default:
			answered, exact, f1 = answered+1, exact+counts[exactMatch][i], f1+counts[tokenF1][i]
		}
	}
	if missing != nil && answered > 0 {
		report.Add(diag.Notef(diag.Convention,
			"would get %s %.4f and %s %.4f on all the data from SQuAD 2.0's scorer, "+
				"which leaves out the questions that a system lacks.", exactMatch, exact/answered, tokenF1, f1/answered).On(missing))
	}
}
