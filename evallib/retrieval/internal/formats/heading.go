package formats

import (
	"slices"
	"strings"

	"evalnb/evallib/internal/textfile"
)

// takeHeading removes a title and a header, and places the columns that the header names.
func (l *layout) takeHeading(f *textfile.File, rows []textfile.Row) ([]textfile.Row, error) {
	skipTitles := func(n int) {
		for _, row := range rows[:n] {
			f.WarnOfTitle(row.Line, strings.Join(row.Fields, " "))
		}
	}
	for i, row := range rows[:min(len(rows), textfile.MostTitleLines)] {
		if l.placeByHeader(row) {
			skipTitles(i)
			if score := row.Find("score"); l.kind != judgments && score >= 0 && score != l.value {
				f.Warnf(row.Line, "documents are ranked by the column %s, and not by %s; rename it if that is wrong", row.Fields[l.value], row.Fields[score])
			}
			return rows[i+1:], nil
		}
		if i+1 < len(rows) && row.IsNameless(rows[i+1]) {
			skipTitles(i)
			f.Warnf(row.Line, "this line was skipped as a header without names, and the columns were taken in their usual order")
			l.rowNames = row.Fields[0] == "" || len(row.Fields) == l.width-1
			return rows[i+1:], nil
		}
		if len(row.Fields) == l.width && row.Find(topicHeadings()...) >= 0 && row.Find("distance", "dist", "cost", "loss") >= 0 {
			return nil, f.Errorf(row.Line, "documents are ranked by a column \"score\", highest first; negate the distances and call them that, or add a column \"rank\"")
		}
		if len(row.Fields) == l.width && row.Find(topicHeadings()...) >= 0 && row.Find("score", "rank", "grade", "relevance", "label") >= 0 {
			return nil, f.Errorf(row.Line, "the header must name the columns \"topic\", \"document\" and %q", l.kind.valueName())
		}
		if !l.isTitle(row, rows[len(rows)/2]) && !endsInNumber(row, rows[i+1:]) {
			skipTitles(i)
			return rows[i:], nil
		}
	}
	return rows, nil
}

// endsInNumber finds a title that passes for a row, such as "Robust track 2003".
func endsInNumber(row textfile.Row, below []textfile.Row) bool {
	const digits, firstYear, lastYear = "0123456789", 1950, 2099
	if len(below) < 2 || len(row.Fields) < 2 || !textfile.IsTitle(strings.Join(row.Fields, " ")) {
		return false
	}
	words, last := row.Fields[:len(row.Fields)-1], row.Fields[len(row.Fields)-1]
	isYear := func(field string) bool { n, ok := parseRank(field); return ok && n >= firstYear && n <= lastYear }
	return isYear(last) && !slices.ContainsFunc(words, func(word string) bool { return strings.ContainsAny(word, digits) }) &&
		!slices.ContainsFunc(below, func(other textfile.Row) bool {
			return len(other.Fields) > 0 && (other.Fields[0] == words[0] || isYear(other.Fields[len(other.Fields)-1]))
		})
}

// isTitle tells words from a damaged row, by their likeness to a typical row.
func (l *layout) isTitle(row, typical textfile.Row) bool {
	switch {
	case len(typical.Fields) < 2 || len(row.Fields) == 0 || row.Line == typical.Line:
		return len(row.Fields) != l.width && !slices.ContainsFunc(row.Fields, textfile.IsNumber)
	case row.Fields[0] == typical.Fields[0]:
		return false
	case textfile.IsNumber(row.Fields[0]):
		return len(row.Fields) != l.width && textfile.IsTitle(strings.Join(row.Fields, " "))
	case len(row.Fields) == l.width:
		return textfile.IsNumber(typical.Fields[0]) && !slices.ContainsFunc(row.Fields[1:], textfile.IsNumber)
	}
	sameSecondField := len(row.Fields) > 1 && row.Fields[1] == typical.Fields[1]
	return textfile.IsNumber(typical.Fields[0]) || (!sameSecondField && !strings.ContainsAny(row.Fields[0], "0123456789"))
}

func topicHeadings() []string {
	return []string{"topic", "topicid", "query-id", "qid", "queryno", "query", "q"}
}

func (l *layout) placeByHeader(row textfile.Row) bool {
	topic := row.Find(topicHeadings()...)
	document := row.Find("document", "documentid", "corpus-id", "docno", "docid", "doc", "pid", "passageid", "passage", "did")
	rank, value := row.Find("rank", "position"), row.Find("score", "sim", "similarity", "rsv")
	if l.kind == judgments {
		// Beside ranks, a score is a run's.
		if grade := row.Find("grade", "relevance", "rel", "label", "judgment", "judgement", "relevant"); grade >= 0 {
			rank, value = -1, grade
		}
	} else if own := row.Find("pred score", "predicted score", "model score", "prediction", "predicted", "pred"); own >= 0 && rank < 0 {
		value = own // BEIR calls the grade "score", and a reranker's file may carry it along
	}
	if topic < 0 || document < 0 || (value < 0 && rank < 0) || slices.ContainsFunc(row.Fields, isNonZeroNumber) {
		return false
	}
	l.topic, l.document, l.rank, l.value, l.width, l.header = topic, document, rank, value, len(row.Fields), row.Fields
	return true
}

// isNonZeroNumber lets a header call TREC's unused column "0".
func isNonZeroNumber(field string) bool { return field != "0" && textfile.IsNumber(field) }
