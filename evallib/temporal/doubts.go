package temporal

import (
	"errors"
	"fmt"
	"slices"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// swapHint ends the error of a gold document that is inconsistent where a system's is not.
func swapHint(err error, document string, systems []*System) string {
	if !errors.Is(err, errInconsistent) {
		return ""
	}
	for _, system := range systems {
		if a := system.documents[document]; a != nil {
			if consistent, _ := a.Consistent(); consistent {
				return fmt.Sprintf("; %s is consistent there, so are the two swapped?", system.name)
			}
		}
	}
	return ""
}

func (g *Gold) swapSign(s *System) string {
	if g.hasScores && !s.hasScores {
		return "only the gold has a column of confidences"
	}
	return ""
}

// checkForCut notices a file that stops inside its last document. Pairing the documents notices the other cuts.
func checkForCut(gold *Gold, system *System, report *task.Report) {
	for _, sides := range [][2]*corpus{{&system.corpus, &gold.corpus}, {&gold.corpus, &system.corpus}} {
		if sign := sides[0].cutSign(sides[1]); sign != "" {
			report.Add(diag.Warnf(diag.CutOff, "it %s; is it cut off?", sign).At(sides[0].source.Path, 0))
			return
		}
	}
}

// checkIntervals warns of intervals that only the system has.
func (t *trial) checkIntervals(report *task.Report) {
	var systemOnly, documents []string
	hint := ""
	for item, id := range t.gold.ids {
		truth, output := t.annotations(item)
		unknown := without(output.intervals(), truth.intervals())
		if len(unknown) == 0 {
			continue
		}
		systemOnly, documents = append(systemOnly, unknown...), append(documents, id)
		if hint == "" {
			hint = names.Likeness("interval", truth.intervals(), unknown)
		}
	}
	if hint != "" {
		hint = "; " + hint
	}
	if systemOnly != nil {
		report.Add(diag.Warnf(diag.OddContent, "has %s that the gold lacks (%s), whose relations are unshared%s",
			names.Count(len(systemOnly), "interval"), names.List(systemOnly, 3), hint).On(documents))
	}
}

func (c *corpus) cutSign(other *corpus) string {
	const enoughRows, enoughDocuments = 5, 3
	n := len(c.rows)
	if n < enoughRows || other.rows == nil {
		return ""
	}
	last := c.rows[n-1].document
	if n < len(other.rows) && other.rows[n].document == last && slices.Equal(c.rows, other.rows[:n]) {
		return fmt.Sprintf("relates the same pairs as %s, row by row, but stops after %d of its %d", other.source.Path, n, len(other.rows))
	}
	lacked := func(id string) []string {
		if other.documents[id] == nil {
			return nil
		}
		return without(other.documents[id].intervals(), c.documents[id].intervals())
	}
	missing := lacked(last)
	if len(missing) == 0 || len(c.ids) < enoughDocuments || slices.ContainsFunc(c.ids, func(id string) bool { return id != last && len(lacked(id)) > 0 }) {
		return ""
	}
	return fmt.Sprintf("has all the intervals of %s, except for %s in its last document, %s", other.source.Path, names.List(missing, 3), last)
}
