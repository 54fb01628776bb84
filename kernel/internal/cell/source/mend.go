package source

import (
	"go/token"
	"slices"
	"strings"
)

// Mend makes a cell that parses out of one that is being typed, keeping the
// offsets of all before the cursor. It closes what is open at the cursor, and
// blanks other lines that don't parse.
func Mend(text string, cursor int) (mended string, ok bool) {
	const maxBlankedLines = 8
	lineStart := strings.LastIndexByte(text[:cursor], '\n') + 1
	for range maxBlankedLines {
		var problem *Problem
		for _, attempt := range attempts(text, lineStart, cursor) {
			if _, problem = NewParser().Cell(NewCell(0, attempt)); problem == nil {
				return attempt, true
			}
		}
		if problem.Place.Offset >= lineStart {
			break
		}
		before, after := problem.Place.Around()
		text = blank(text, problem.Place.Offset-len(before), problem.Place.Offset+len(after))
	}
	// Only the cursor's line, or only the names and dots that lead up to the cursor.
	operand := strings.LastIndexAny(text[:cursor], " \t\n,({[=+-*/<>!&|:;") + 1
	for _, start := range []int{lineStart, operand} {
		for _, attempt := range endings(blank(text[:cursor], 0, start), 0) {
			if _, problem := NewParser().Cell(NewCell(0, attempt)); problem == nil {
				return attempt, true
			}
		}
	}
	return "", false
}

// attempts lists ways to finish the text, those that keep most of it first.
// The last one has nothing after the cursor but closing brackets.
func attempts(text string, lineStart, cursor int) []string {
	all := []string{text}
	if _, below, found := strings.Cut(text[cursor:], "\n"); found {
		for _, ending := range endings(text[:cursor], lineStart) {
			all = append(all, ending+"\n"+below)
		}
	}
	cut := endings(text[:cursor], 0)
	return append(append(all, cut...), cut[0])
}

// endings closes the brackets that are open since the offset, with or without
// the block or the colon that the statement may lack.
func endings(text string, since int) []string {
	const maxDepth = 6
	tokens, _ := Scan(text[since:])
	for len(tokens) > 0 && tokens[0].Kind == token.RBRACE {
		tokens = tokens[1:] // as in "} else if"
	}
	open, _ := Unclosed(tokens)
	var closers string
	for _, bracket := range slices.Backward(open) {
		closers += Closer(bracket.Kind).String()
	}
	all := []string{text + closers}
	for i := range min(len(closers), maxDepth) + 1 {
		for _, filler := range []string{" {}", ":", "; {}", ": 0"} {
			all = append(all, text+closers[:i]+filler+closers[i:])
		}
	}
	return all
}

// blank keeps the newlines and the offsets.
func blank(text string, start, end int) string {
	bytes := []byte(text)
	Blank(bytes[start:end])
	return string(bytes)
}

// Blank turns text into spaces, and keeps its line breaks.
func Blank(bytes []byte) {
	for i, b := range bytes {
		if b != '\n' {
			bytes[i] = ' '
		}
	}
}
