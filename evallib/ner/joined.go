package ner

// This file refuses a table whose rows are sentences, until the user says what joins their tags.
// Read as a token and its tag, "B-PER O O" would be an entity of the type "PER O O".

import (
	"math"
	"slices"
	"strings"

	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

// rowsJudged is how many rows show whether they are sentences.
const rowsJudged = 50

// checkForJoinedTags comes before a text is split, since its spaces would be taken for the separator.
func checkForJoinedTags(f *textfile.File, sample string) error {
	if f.Layout.ListSeparator != "" || tabular.FormatOf(f) != textfile.Text {
		return nil
	}
	lines := strings.SplitN(sample, "\n", rowsJudged+1)
	lines = slices.DeleteFunc(lines[:len(lines)-1], func(line string) bool { return line == "" })
	for _, separator := range []textfile.Separator{textfile.Tab, textfile.Comma, textfile.Semicolon, textfile.Spaces} {
		rows := make([]tabular.Row, len(lines))
		for i, line := range lines {
			if fields, _ := separator.Split(nil, line); len(fields) > 1 && fields[1] != "" {
				rows[i].Fields = fields
			}
		}
		if holdJoinedTags(rows) {
			cure := textfile.Settings{"Layout.Separator": string(rune(separator)), "Layout.ListSeparator": " "}
			return wholeSentences(f, lines[len(lines)-1], cure)
		}
	}
	return nil
}

// holdJoinedTags reports whether most rows have a field such as "B-PER I-PER O". If all had as many tags,
// those would be columns, unless each has a token of its own.
func holdJoinedTags(rows []tabular.Row) bool {
	var lengths []int
	allHaveTokens := true
	for _, row := range rows {
		at := slices.IndexFunc(row.Fields, areJoinedTags)
		if at < 0 {
			continue
		}
		tags := len(strings.Fields(row.Fields[at]))
		areTokens := func(field string) bool { return len(strings.Fields(field)) == tags && !areJoinedTags(field) }
		lengths = append(lengths, tags)
		allHaveTokens = allHaveTokens && slices.ContainsFunc(row.Fields, areTokens)
	}
	if len(lengths) > 0 && allHaveTokens {
		return true
	}
	return 2*len(lengths) > len(rows) && slices.Min(lengths) < slices.Max(lengths)
}

func areJoinedTags(field string) bool {
	isOther := func(word string) bool { return word != "O" && !isPrefixed(word) }
	return strings.Contains(field, " ") && !slices.ContainsFunc(strings.Fields(field), isOther)
}

func wholeSentences(f *textfile.File, example string, cure textfile.Settings) error {
	return f.Errorf(0, "a line holds a whole sentence, as in %s; say how it is split, as in %s",
		textfile.Excerpt(example), f.Call.With(cure))
}

// checkForSentences is for the rows that were taken for tokens.
func checkForSentences(t *tabular.Table, rows []tabular.Row, isStated bool) error {
	rows = rows[:min(len(rows), rowsJudged)]
	if !holdJoinedTags(rows) && (isStated || !endInRunsOfTags(rows)) {
		return nil
	}
	first, cure := strings.Join(rows[0].Fields, " "), textfile.Settings{"Layout.ListSeparator": " "}
	switch {
	case t.Format != textfile.Text:
	case strings.HasPrefix(first, "["):
		cure = textfile.Settings{"Layout.Separator": textfile.None}
	case slices.Contains(t.File().Peek().Data, '\t'):
		cure["Layout.Separator"] = "\t"
	default:
		cure["Layout.Separator"] = ","
	}
	return wholeSentences(t.File(), first, cure)
}

// endInRunsOfTags reports whether rows end in any number of tags, where columns would give most the same number.
func endInRunsOfTags(rows []tabular.Row) bool {
	runs, commonest, shortest, longest := map[int]int{}, 0, math.MaxInt, 0
	isBetween := func(r rune) bool { return strings.ContainsRune(` "',;[]`, r) }
	for _, row := range rows {
		words, run := strings.FieldsFunc(strings.Join(row.Fields, " "), isBetween), 0
		for run < len(words) && isTag(words[len(words)-1-run]) {
			run++
		}
		if run > 0 {
			runs[run]++
			commonest, shortest, longest = max(commonest, runs[run]), min(shortest, run), max(longest, run)
		}
	}
	return longest >= 3 && longest-shortest >= 2 && 2*commonest <= len(rows)
}
