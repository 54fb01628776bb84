package evallib

import (
	"fmt"
	"slices"

	"evalnb/evallib/internal/formula"
)

func formulaPooling(name string, parameters []float64, counts []string) Pooling {
	return newPooling(&rule{Kind: formulaRule, Name: name, Parameters: slices.Clone(parameters), Counts: slices.Clone(counts)})
}

// formula is the zero Formula for any other kind of rule.
func (r *rule) formula() formula.Formula {
	if r == nil || r.Kind != formulaRule {
		return formula.Formula{}
	}
	f, _ := formula.Find(r.Name)
	return f
}

func (r *rule) checkFormula() error {
	f, ok := formula.Find(r.Name)
	if !ok {
		return fmt.Errorf("unknown formula %q; a later evalnb may know it", r.Name)
	}
	if len(r.Counts) == 0 || !f.Fits(r.Parameters, len(r.Counts)) {
		return fmt.Errorf("the formula %q can't take %d counts and the parameters %v", r.Name, len(r.Counts), r.Parameters)
	}
	return nil
}

func (r *rule) hasFormula() bool {
	return r != nil && (r.Kind == formulaRule || slices.ContainsFunc(r.Parts, (*rule).hasFormula))
}

// whyUndefined gives the words of the first formula in the rule, or "".
func (r *rule) whyUndefined() string {
	why := r.formula().Undefined
	for i := 0; why == "" && i < len(r.Parts); i++ {
		why = r.Parts[i].whyUndefined()
	}
	return why
}

// compileFormula is nil for a rule on rows. at says where each of its counts is among the totals.
func (r *rule) compileFormula(at []int) poolFunc {
	ofTotals := r.formula().OfTotals
	if ofTotals == nil {
		return nil
	}
	first, inOrder := at[0], true
	for i, position := range at {
		inOrder = inOrder && position == first+i
	}
	if inOrder { // the usual case, in which a shuffle allocates nothing
		return func(t []float64, n float64) float64 { return ofTotals(r.Parameters, t[first:first+len(at)], n) }
	}
	return func(t []float64, n float64) float64 { return ofTotals(r.Parameters, pick(t, at), n) }
}

// parameters is nil unless p is a formula that has some.
func (p Pooling) parameters() []float64 {
	if p.rule == nil {
		return nil
	}
	return slices.Clone(p.rule.Parameters)
}

// onRows reports whether the rule needs the items' rows, as AUC does, and not just their totals.
func (p Pooling) onRows() bool { return p.rule.formula().OfRows != nil }

// ofRows is nil unless p is a rule on rows. It takes the columns of [Pooling.Counts].
func (p Pooling) ofRows() func(columns [][]float64) formula.Weighted {
	if !p.onRows() {
		return nil
	}
	return func(columns [][]float64) formula.Weighted {
		return p.rule.formula().OfRows(p.rule.Parameters, p.formulaColumns(columns))
	}
}

// standardize puts a system's columns on the scale that all systems share, if the rule has one.
func (p Pooling) standardize(columns [][]float64) [][]float64 {
	standardize := p.rule.formula().Standardize
	if standardize == nil || len(p.counts) != len(p.rule.Counts) {
		return columns
	}
	return standardize(p.rule.Parameters, columns)
}

// formulaColumns repeats a column that the formula names twice.
func (p Pooling) formulaColumns(columns [][]float64) [][]float64 {
	position := positions(p.counts)
	return mapSlice(p.rule.Counts, func(count string) []float64 { return columns[position[count]] })
}

// renameCounts gives the same rule over counts of other names.
func (p Pooling) renameCounts(rename func(count string) string) Pooling {
	return p.rewrite(func(r *rule) *rule {
		r.Counts = mapSlice(r.Counts, rename)
		return r
	})
}

// withoutConventions is p with 0/0 left undefined.
func (p Pooling) withoutConventions() Pooling {
	return p.rewrite(func(r *rule) *rule {
		if r.Kind == orZeroRule {
			return r.Parts[0]
		}
		return r
	})
}

// rewrite passes a copy of each node of the rule to change, the parts first.
func (p Pooling) rewrite(change func(*rule) *rule) Pooling {
	if p.rule == nil {
		return p
	}
	var visit func(r *rule) *rule
	visit = func(r *rule) *rule {
		copied := *r
		copied.Parts = mapSlice(r.Parts, visit)
		return change(&copied)
	}
	return newPooling(visit(p.rule))
}
