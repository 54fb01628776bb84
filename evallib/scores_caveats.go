package evallib

import (
	"cmp"
	"math"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
)

// caveats says why the pooled value is undefined, or rests on a convention for 0/0.
func (s Scores) caveats() []diag.Diagnostic {
	caveat, found := s.caveat()
	if !found {
		return nil
	}
	caveat.System, caveat.Measure = s.system, s.measure.Name
	return []diag.Diagnostic{caveat}
}

func (s Scores) caveat() (d diag.Diagnostic, found bool) {
	p := s.measure.Pooling
	if p.rule == nil {
		return diag.Warnf(diag.Undefined, "is undefined%s", s.whyNoValue()), s.length > 0 && math.IsNaN(s.value)
	}
	if s.scored() == 0 {
		return diag.Warnf(diag.Undefined, "is undefined: no %s was scored", s.ItemName()), true
	}
	if item, found := s.firstUndefinedCount(); found {
		return diag.Warnf(diag.Undefined, "is undefined for %s %s", s.ItemName(), item), true
	}
	why := p.rule.whyUndefined()
	noNumber := diag.Warnf(diag.Undefined, "is undefined: %s", cmp.Or(why, "its rule gave no number"))
	if p.onRows() {
		return noNumber, math.IsNaN(s.value)
	}
	totals, items := s.totals()
	undefined, zeroed := p.emptyCounts(totals, items)
	switch {
	case undefined != nil:
		return diag.Warnf(diag.Undefined, "is undefined: it divides by a total of 0 (%s)", names.List(undefined, 5)), true
	case math.IsNaN(p.Pool(totals, items)):
		return noNumber, true
	case zeroed != nil:
		return diag.Warnf(diag.Convention, "divides by a total of 0 (%s); by convention that counts as 0", names.List(zeroed, 5)), true
	case why != "" && math.IsNaN(p.withoutConventions().Pool(totals, items)):
		return diag.Warnf(diag.Convention, "is 0/0 (%s); by convention that counts as 0", why), true
	}
	return d, false
}

func (s Scores) firstUndefinedCount() (item string, found bool) {
	for _, column := range s.columns {
		for i, count := range column {
			if math.IsNaN(count) && !s.isSkipped(i) {
				return s.id(i), true
			}
		}
	}
	return "", false
}

// whyNoValue is for a measure without a rule. A slice that was not counted again can't have its value.
func (s Scores) whyNoValue() string {
	if s.origin == nil || s.origin.countedTogether || !diag.Has(s.origin.said, diag.Slice) {
		return ""
	}
	return " in a slice: these results hold its value, but no rule that pools it from the items"
}
