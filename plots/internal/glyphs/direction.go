package glyphs

// The order of text that mixes directions, by the Unicode Bidirectional Algorithm (UAX #9).

import (
	"reflect"
	"slices"
	"strings"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/shaping"
	classes "golang.org/x/text/unicode/bidi"
)

// Invisible characters that count as letters of one direction.
const (
	leftToRightMark = "\u200E"
	rightToLeftMark = "\u200F"
)

// InEnglish has a phrase of the figure's own run from the left, whatever the script of the names in it.
// A difference of two Arabic names would else be seen as b − a, which has the wrong sign.
func InEnglish(phrase string) string {
	if !strings.ContainsFunc(phrase, func(r rune) bool { return rightToLeft([]rune{r}) }) {
		return phrase
	}
	return leftToRightMark + strings.ReplaceAll(phrase, "−", leftToRightMark+"−")
}

// AsTyped undoes [InEnglish].
func AsTyped(phrase string) string { return strings.ReplaceAll(phrase, leftToRightMark, "") }

// rightToLeft reports whether the first letter of a text is of a script that runs so (rules P2 and P3).
func rightToLeft(text []rune) bool {
	for _, r := range text {
		switch properties, _ := classes.LookupRune(r); properties.Class() {
		case classes.L:
			return false
		case classes.R, classes.AL:
			return true
		}
	}
	return false
}

// keepDirection puts an invisible mark before a line that, by itself, would run the other way than its paragraph.
func keepDirection(line string, paragraphRightToLeft bool) string {
	switch {
	case rightToLeft([]rune(line)) == paragraphRightToLeft:
		return line
	case paragraphRightToLeft:
		return rightToLeftMark + line
	}
	return leftToRightMark + line
}

// fromTheLeft puts the runs of a line in the order in which they are seen (rule L2). The library's own
// line wrapper knows only two levels, and so puts "A 25 B" in Arabic the wrong way round within English.
func fromTheLeft(text []rune, runs []shaping.Input) []shaping.Input {
	if !slices.ContainsFunc(runs, func(run shaping.Input) bool { return run.Direction == di.DirectionRTL }) {
		return runs
	}
	levels := levelsOf(text)
	var parts []shaping.Input // each of one level
	for _, run := range runs {
		for i := run.RunStart; i < run.RunEnd; i++ {
			if i == run.RunStart || levels[i] != levels[i-1] {
				parts = append(parts, run)
				parts[len(parts)-1].RunStart = i
			}
			parts[len(parts)-1].RunEnd = i + 1
		}
	}
	for level := slices.Max(levels); level > 0; level-- {
		for start, end := 0, 0; start < len(parts); start = end + 1 {
			for end = start; end < len(parts) && levels[parts[end].RunStart] >= level; {
				end++
			}
			slices.Reverse(parts[start:end])
		}
	}
	return parts
}

// levelsOf gives each character's depth of embedding, which is odd from right to left.
// The library keeps them private: its runs join a number to the English that follows it.
func levelsOf(text []rune) []int64 {
	direction := bidi.LeftToRight
	if rightToLeft(text) {
		direction = bidi.RightToLeft
	}
	private := reflect.ValueOf(new(bidi.Paragraph).Segment(text, direction)).FieldByName("levels")
	levels := make([]int64, len(text))
	for i := range private.Len() {
		levels[i] = private.Index(i).Int()
	}
	return levels
}
