package scores

// This file has the rules of trec_eval's output, whose rows for the topic "all" are not all plain means.

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

// smallestAP is what trec_eval takes for a score of 0 in a geometric mean.
const smallestAP = 0.00001

// applyRules pools a table's counts and geometric means as trec_eval does. It gives the measures that the rows have.
func (s *sheet) applyRules() (isPerItem map[string]bool) {
	isPerItem, hasLogarithms := map[string]bool{}, slices.ContainsFunc(s.rows, holdsLogarithm)
	for _, r := range s.rows {
		for i, score := range r.scores {
			if !isPerItem[score.measure] {
				isPerItem[score.measure], s.rules[score.measure] = true, ruleOf(score.measure)
			}
			if !hasLogarithms && isGeometric(score.measure) {
				r.scores[i].value = math.Log(max(score.value, smallestAP))
			}
		}
	}
	return isPerItem
}

// checkTotals holds a long table's rows of totals against its other rows.
func (t *table) checkTotals(summaries []tabular.Row, isPerItem map[string]bool) {
	s, f := t.sheet, t.File()
	claims := map[rule][]claim{}
	var onlyTotals []string
	for _, fields := range summaries {
		measure, text := t.Column("Measure").Value(fields), t.Column("Value").Value(fields)
		base := strings.TrimPrefix(measure, "gm_")
		switch {
		case !t.request.wants(measure):
			continue
		case t.Column("Item").Text(fields) != summaryID:
			f.Report(fields.Line, diag.Warnf(diag.SkippedLines, "the row %q was left out, as a summary",
				t.Column("Item").Text(fields)))
			continue
		case !isPerItem[measure] && isGeometric(measure) && isPerItem[base]:
			t.deriveGeometric(measure, base)
			isPerItem[measure] = true
		case !isPerItem[measure] && measure != "runid" && measure != "num_q" && !slices.Contains(onlyTotals, measure):
			onlyTotals = append(onlyTotals, measure)
		}
		if value, ok := textfile.ParseNumber(text); ok && !t.Column("Task").Found() {
			of := series{cmp.Or(t.Column("System").Text(fields), s.name), measure, t.Column("Filter").Text(fields)}
			claims[s.rules[measure]] = append(claims[s.rules[measure]], claim{of, value, toleranceOf(text), fields.Line})
		}
	}
	if onlyTotals != nil {
		f.Report(0, diag.Warnf(diag.SkippedLines, "%s left out (%s), since the file has only the total",
			wasOrWere(len(onlyTotals), "measure"), names.List(onlyTotals, 5)))
	}
	s.check(f, append(claims[mean], claims[total]...), "topics may be missing, as they are with trec_eval -c")
	s.check(f, claims[geometricMean], "a geometric mean needs more digits of the smallest scores than the file has")
	if !t.HasHeader() && summaries == nil && t.Column("Measure").At == 0 {
		f.Report(0, diag.Warnf(diag.CutOff, "the rows for %q, with which trec_eval ends, are missing; is the file unfinished?",
			summaryID))
	}
}

// ruleOf knows num_ret, num_rel and their kin, as trec_eval and ir_measures spell them.
func ruleOf(measure string) rule {
	name, _, _ := strings.Cut(measure, "(") // as in NumRet(rel=2)
	counts := []string{"numq", "numret", "numrel", "numrelret", "numnonreljudgedret"}
	switch {
	case slices.Contains(counts, textfile.FoldHeading(name)):
		return total
	case isGeometric(measure):
		return geometricMean
	}
	return mean
}

func isGeometric(measure string) bool { return measure == "gm_map" || measure == "gm_bpref" }

// holdsLogarithm is true of gm_map as pytrec_eval gives it for a topic.
func holdsLogarithm(r row) bool {
	return slices.ContainsFunc(r.scores, func(s score) bool { return isGeometric(s.measure) && s.value < 0 })
}

// deriveGeometric gives each topic its part of gm_map, for which trec_eval prints only the total.
func (t *table) deriveGeometric(measure, base string) {
	t.sheet.rules[measure] = geometricMean
	for i := range t.sheet.rows {
		if r := &t.sheet.rows[i]; len(r.scores) > 0 && r.scores[0].measure == base {
			r.scores = append(r.scores, score{measure, math.Log(max(r.scores[0].value, smallestAP))})
		}
	}
}

// toleranceOf allows for rounding the total, and each score, to the total's last digit.
func toleranceOf(total string) float64 {
	_, decimals, _ := strings.Cut(total, ".")
	if decimals == "" {
		return 0.5
	}
	return max(1.01*math.Pow10(-len(decimals)), 1e-9)
}
