package evallib

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib/internal/numeric"
)

// check finds what is wrong with a rule that a user built or a file holds.
func (r *rule) check() error {
	if r == nil {
		return errors.New("a pooling rule has an empty part")
	}
	counts, parts := 0, 0
	switch r.Kind {
	case meanRule, geometricMeanRule, sumRule:
		counts = 1
	case ratioRule:
		counts = 2
	case fRule:
		if parts = 2; !(r.Beta > 0) || math.IsInf(r.Beta*r.Beta, 0) {
			return fmt.Errorf("F needs a β above 0, not %v", r.Beta)
		}
	case orZeroRule:
		parts = 1
	case whereRule:
		counts, parts = 1, 1
	case weightedMeanRule:
		if parts = len(r.Parts); len(r.Weights) != parts || slices.ContainsFunc(r.Weights, badWeight) {
			return fmt.Errorf("a mean of %d rules needs as many weights, none below 0, not %v", parts, r.Weights)
		}
	case meanOfDefinedRule:
		parts = len(r.Parts)
	case formulaRule:
		counts = len(r.Counts)
		if err := r.checkFormula(); err != nil {
			return err
		}
	case customRule:
		if counts = len(r.Counts); r.custom == nil {
			return errors.New("a custom pooling rule needs a function")
		}
	default:
		return fmt.Errorf("unknown pooling rule %q", r.Kind)
	}
	if len(r.Counts) != counts || len(r.Parts) != parts {
		return fmt.Errorf("the pooling rule %q needs %d counts and %d parts", r.Kind, counts, parts)
	}
	for _, part := range r.Parts {
		if err := part.check(); err != nil {
			return err
		}
		if part.formula().OfRows != nil {
			return fmt.Errorf("%s needs the items' rows, so it can't be part of another rule", part.Name)
		}
	}
	return nil
}

func badWeight(w float64) bool { return !(w >= 0) || math.IsInf(w, 0) }

func (r *rule) hasCustom() bool {
	return r.Kind == customRule || slices.ContainsFunc(r.Parts, (*rule).hasCustom)
}

// compile makes the rule a function, since a test applies it once per shuffle.
func (r *rule) compile(position func(count string) int) poolFunc {
	at := make([]int, len(r.Counts))
	for i, count := range r.Counts {
		at[i] = position(count)
	}
	parts := make([]poolFunc, len(r.Parts))
	for i, part := range r.Parts {
		parts[i] = part.compile(position)
	}
	switch r.Kind {
	case formulaRule:
		return r.compileFormula(at)
	case meanRule:
		return func(t []float64, n float64) float64 { return divide(t[at[0]], n) }
	case geometricMeanRule:
		return func(t []float64, n float64) float64 { return math.Exp(divide(t[at[0]], n)) }
	case sumRule:
		return func(t []float64, _ float64) float64 { return t[at[0]] }
	case ratioRule:
		return func(t []float64, _ float64) float64 { return divide(t[at[0]], t[at[1]]) }
	case fRule:
		return func(t []float64, n float64) float64 { return numeric.F(parts[0](t, n), parts[1](t, n), r.Beta) }
	case orZeroRule:
		return func(t []float64, n float64) float64 {
			if v := parts[0](t, n); !math.IsNaN(v) {
				return v
			}
			return 0
		}
	case whereRule:
		return func(t []float64, n float64) float64 {
			if t[at[0]] == 0 {
				return math.NaN()
			}
			return parts[0](t, n)
		}
	case weightedMeanRule:
		return func(t []float64, n float64) float64 {
			var sum, weights float64
			for i, part := range parts {
				sum += r.Weights[i] * part(t, n)
				weights += r.Weights[i]
			}
			return divide(sum, weights)
		}
	case meanOfDefinedRule:
		return func(t []float64, n float64) float64 {
			var sum, defined float64
			for _, part := range parts {
				if v := part(t, n); !math.IsNaN(v) {
					sum += v
					defined++
				}
			}
			return divide(sum, defined)
		}
	}
	return func(t []float64, n float64) float64 {
		own := make([]float64, len(at))
		for i, j := range at {
			own[i] = t[j]
		}
		return r.custom(own, n)
	}
}

func divide(numerator, denominator float64) float64 {
	if denominator == 0 {
		return math.NaN()
	}
	return numerator / denominator
}

// emptyCounts names the counts whose total of 0 makes the rule undefined and,
// apart from those, the ones for which a convention puts 0 in place of 0/0.
func (p Pooling) emptyCounts(totals []float64, items float64) (undefined, zeroed []string) {
	position := make(map[string]int, len(p.counts))
	for i, count := range p.counts {
		position[count] = i
	}
	at := func(count string) int { return position[count] }
	var visit func(r *rule) []string
	visit = func(r *rule) (causes []string) {
		if r.Kind == ratioRule || r.Kind == whereRule {
			if divisor := r.Counts[len(r.Counts)-1]; totals[at(divisor)] == 0 {
				return []string{divisor}
			}
		}
		for _, part := range r.Parts {
			causes = append(causes, visit(part)...)
		}
		if r.Kind == orZeroRule {
			zeroed = append(zeroed, causes...)
		}
		if causes == nil || !math.IsNaN(r.compile(at)(totals, items)) {
			return nil
		}
		return causes
	}
	undefined = visit(p.rule)
	return slices.Compact(undefined), slices.Compact(zeroed)
}
