package translation

import (
	"fmt"
	"strings"
	"unicode"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// traits are what the texts show of how they were made.
type traits struct {
	decoderMark string // the first one met
	hasEmpty    bool
	// These count the letters of scripts that are written without spaces, and their runs.
	unspacedLetters, unspacedRuns int
}

func (t *traits) observe(text string) {
	t.hasEmpty = t.hasEmpty || text == ""
	for _, mark := range [...]string{"<unk>", "<UNK>", "[UNK]", "<pad>", "</s>", "@@ ", "▁"} {
		if t.decoderMark == "" && strings.Contains(text, mark) {
			t.decoderMark = strings.TrimSpace(mark)
		}
	}
	inRun := false
	for _, r := range text {
		is := r >= 'ก' && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer)
		if is {
			if t.unspacedLetters++; !inRun {
				t.unspacedRuns++
			}
		}
		inRun = is
	}
}

// wordDoubts notices texts whose runs of letters are not their words.
func (c *corpus) wordDoubts() (warnings []string) {
	if c.decoderMark != "" {
		warnings = append(warnings, fmt.Sprintf("has a decoder's marks, such as %s; they, or the pieces of words that they part, are weighed as words", c.decoderMark))
	}
	const enoughLetters, longWord = 50, 7
	size := 0
	for _, text := range c.texts {
		size += len(text)
	}
	// Such a letter takes three bytes, so these make up half of the text.
	if c.unspacedLetters >= enoughLetters && 6*c.unspacedLetters > size && c.unspacedLetters > longWord*c.unspacedRuns {
		warnings = append(warnings, "seems to have no spaces between its words, so whole phrases are weighed as words; segment it first")
	}
	return warnings
}

func (g *Gold) swapSign(s *System) string {
	switch {
	case g.hasScores && !s.hasScores:
		return "only the gold has a column of confidences"
	case g.decoderMark != "" && s.decoderMark == "":
		return "only the gold has a decoder's marks"
	case g.hasEmpty && !s.hasEmpty:
		return "only the gold leaves a text empty"
	}
	return ""
}

// checkLengths notices translations that are cut short or filed under another id, on either side.
func (g *Gold) checkLengths(texts []string, report *task.Report) {
	const longEnough, factor = 200, 2
	var uneven []string
	for i, text := range texts {
		shorter, longer := min(len(text), len(g.texts[i])), max(len(text), len(g.texts[i]))
		if shorter > 0 && longer >= longEnough && longer > factor*shorter {
			uneven = append(uneven, g.ids[i])
		}
	}
	if uneven != nil {
		report.Add(diag.Warnf(diag.OddContent, "has %s under half or over twice as long as the gold's (%s); is one cut off, or are the ids mixed up?",
			names.Count(len(uneven), "text"), names.List(uneven, 3)).On(uneven))
	}
}
