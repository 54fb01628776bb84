package translation

import (
	"fmt"
	"strings"
	"unicode"

	"evalnb/evallib/internal/names"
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

// wordWarnings notices texts whose runs of letters are not their words.
func (c *corpus) wordWarnings(who string) (warnings []string) {
	if c.decoderMark != "" {
		warnings = append(warnings, fmt.Sprintf("%s has a decoder's marks, such as %s; they, or the pieces of words that they part, are weighed as words", who, c.decoderMark))
	}
	const enoughLetters, longWord = 50, 7
	size := 0
	for _, text := range c.texts {
		size += len(text)
	}
	// Such a letter takes three bytes, so these make up half of the text.
	if c.unspacedLetters >= enoughLetters && 6*c.unspacedLetters > size && c.unspacedLetters > longWord*c.unspacedRuns {
		warnings = append(warnings, who+" seems to have no spaces between its words, so whole phrases are weighed as words; segment it first")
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

// lengthWarnings notices translations that are cut short or filed under another id, on either side.
func (g *Gold) lengthWarnings(system string, texts []string) []string {
	const longEnough, factor = 200, 2
	var uneven []string
	for i, text := range texts {
		shorter, longer := min(len(text), len(g.texts[i])), max(len(text), len(g.texts[i]))
		if shorter > 0 && longer >= longEnough && longer > factor*shorter {
			uneven = append(uneven, g.ids[i])
		}
	}
	if uneven == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s has %s under half or over twice as long as the gold's (%s); is one cut off, or are the ids mixed up?",
		system, names.Count(len(uneven), "text"), names.List(uneven, 3))}
}
