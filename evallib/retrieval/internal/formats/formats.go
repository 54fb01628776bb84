// Package formats reads judgments and runs, and tells their format by content.
package formats

import (
	"bytes"
	"errors"
	"math"
	"strconv"

	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/retrieval/internal/lists"
)

// A kind is what a file is expected to hold.
type kind int

const (
	judgments kind = iota
	run
)

func (k kind) valueName() string {
	if k == judgments {
		return "grade"
	}
	return "score"
}

// ReadJudgments reads qrels.
func ReadJudgments(f *textfile.File) (*lists.Set, error) {
	set, _, l, err := read(f, judgments)
	if err != nil || !isCranfield(set) {
		return set, err
	}
	if l.width != 3 || l.header != nil {
		f.Warnf(0, "these look like Cranfield's codes, where 1 is best and 4 worst, but were read as grades, so graded measures may be wrong; Cranfield's own three-column file is reversed on loading")
		return set, nil
	}
	f.Warnf(0, "these are Cranfield's codes, which run backwards: 1 to 4 were read as grades 4 to 1, and -1 as unjudged")
	return set.Mapped(func(code float64) float64 {
		if code < 0 {
			return code
		}
		return 5 - code
	})
}

// ReadRun reads a run. One that has only ranks gets their negatives as scores.
func ReadRun(f *textfile.File) (*lists.Set, error) {
	set, steps, l, err := read(f, run)
	if err != nil {
		return nil, err
	}
	const manySteps = 8
	switch falling := steps.Along + steps.Against + steps.Other; {
	case l.value < 0 && steps.Tied > 0:
		return nil, f.Errorf(0, "the last column was read as ranks, but topic %s has one twice; if these are judgments, load them with LoadGold, and if they are scores, add the header \"topic document score\"", steps.TiedTopic)
	case l.value < 0 && l.header == nil && !startsAtTheTop(set):
		return nil, f.Errorf(0, `the last column holds whole numbers that don't start at 1, which may be ranks or scores; add the header "topic document rank" or "topic document score"`)
	case falling == 0 && steps.Tied > 0:
		f.Warnf(0, "every topic's scores are all equal, so documents are ordered by their ids alone")
	case steps.Against > steps.Along:
		f.Warnf(0, "the scores run against the rank column; documents are ordered by score, highest first, so if the scores are distances, negate them")
	case steps.Rose == falling && falling >= manySteps && 2*steps.Along < falling:
		f.Warnf(0, "every topic's scores rise down the file; documents are ordered by score, highest first, so if these are distances or ranks, negate them")
	case steps.Against > 0:
		f.Warnf(0, "the scores and the rank column disagree in places (first in topic %s); documents are ordered by score", steps.AgainstTopic)
	}
	return set, nil
}

// startsAtTheTop reports whether most topics of a run of ranks have a rank 0 or 1.
func startsAtTheTop(set *lists.Set) bool {
	topics := 0
	for t := range set.Topics {
		if set.At(t).Value(0) >= -1 {
			topics++
		}
	}
	return 2*topics > len(set.Topics)
}

func read(f *textfile.File, k kind) (set *lists.Set, steps lists.Steps, l layout, err error) {
	first, ok := firstContent(f)
	if !ok {
		return nil, steps, l, f.Errorf(0, "the file has no rows, only comments")
	}
	var b lists.Builder
	if isJSON(first.Data) {
		l, err = readJSON(f, first, k, b.NewWriter())
	} else if l, first, err = detectLayout(f, first, k); err == nil {
		err = readRows(f, first, l, &b)
	}
	if err != nil {
		return nil, steps, l, err
	}
	set, steps, err = b.Finish()
	if duplicate, ok := errors.AsType[*lists.DuplicateError](err); ok {
		return nil, steps, l, f.Errorf(duplicate.Line, "%w", err)
	} else if err == nil && set.Rows == 0 {
		err = f.Errorf(0, "the file lists no document")
	}
	return set, steps, l, err
}

// firstContent passes over blocks that hold only comments.
func firstContent(f *textfile.File) (textfile.Block, bool) {
	for {
		block, ok := f.NextBlock(nil)
		if !ok {
			return block, false
		}
		for line := range bytes.Lines(block.Data) {
			if !isSkipped(line) {
				return block, true
			}
		}
	}
}

// isSkipped is true of comments, blank lines, a spreadsheet's empty rows and the rule in a Markdown table.
func isSkipped(line []byte) bool {
	line = bytes.TrimLeft(line, " \t")
	if len(line) > 0 && line[0] > ';' && line[0] != '|' || len(line) > 0 && line[0]-'0' <= 9 {
		return false // as nearly every line begins
	}
	return len(bytes.TrimLeft(line, " \t,;\"\n")) == 0 || line[0] == '#' || len(bytes.TrimLeft(line, "|-: \n")) == 0 && bytes.Contains(line, []byte("|"))
}

// isCranfield knows the collection by its numbering and its codes: 225 queries, each
// with one document coded -1. A part of the file, or a copy without the -1s, passes too.
func isCranfield(set *lists.Set) bool {
	const queries, lastQuery, lastDocument, fewestQueries = 225, 365, 1400, 5
	within := func(id string, last int) bool {
		n, err := strconv.Atoi(id)
		return err == nil && n >= 1 && n <= last
	}
	marked, hasLowest := 0, false
	for t, topic := range set.Topics {
		if !within(topic, lastQuery) {
			return false
		}
		for list, i := set.At(t), 0; i < list.Len(); i++ {
			switch code := list.Value(i); {
			case !within(string(list.Document(i)), lastDocument):
				return false
			case code == -1 && i == list.Len()-1:
				marked++
			case code < 1 || code > 5 || code != math.Trunc(code):
				return false
			case code == 4:
				hasLowest = true
			}
		}
	}
	return hasLowest && (len(set.Topics) == queries || marked >= max(fewestQueries, len(set.Topics)-1))
}
