package evallib

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"evalnb/evallib/internal/names"
)

// A Pooling rule turns the counts of many items into one value. It sees only each
// count's total and the number of items, so a test can shuffle items and pool again.
// The zero Pooling marks a measure that can't be pooled, such as one of a whole ranking.
type Pooling struct {
	rule   *rule
	counts []string
	pool   poolFunc

	undefinedIfEmpty func() bool // whether an item whose counts are all 0 has a score of 0/0
}

type poolFunc func(totals []float64, items float64) float64

// A rule is a Pooling as data, and as it is saved.
type rule struct {
	Kind    ruleKind  `json:"kind"`
	Counts  []string  `json:"counts,omitempty"`
	Parts   []*rule   `json:"parts,omitempty"`
	Weights []float64 `json:"weights,omitempty"`
	Beta    float64   `json:"beta,omitempty"`

	// A formula has these.
	Name       string    `json:"name,omitempty"`
	Parameters []float64 `json:"parameters,omitempty"`

	custom poolFunc
}

type ruleKind string

const (
	meanRule          ruleKind = "mean"
	geometricMeanRule ruleKind = "geometric_mean"
	sumRule           ruleKind = "sum"
	ratioRule         ruleKind = "ratio"
	fRule             ruleKind = "f"
	weightedMeanRule  ruleKind = "weighted_mean"
	meanOfDefinedRule ruleKind = "mean_of_defined"
	orZeroRule        ruleKind = "or_zero"
	whereRule         ruleKind = "where"
	formulaRule       ruleKind = "formula"
	customRule        ruleKind = "custom"
)

// Mean pools a count by its mean over the items, as MAP pools average precision.
func Mean(count string) Pooling { return newPooling(&rule{Kind: meanRule, Counts: []string{count}}) }

// GeometricMean pools a count that holds the natural logarithm of each item's value: exp(mean).
func GeometricMean(logCount string) Pooling {
	return newPooling(&rule{Kind: geometricMeanRule, Counts: []string{logCount}})
}

// Sum pools a count by its total.
func Sum(count string) Pooling { return newPooling(&rule{Kind: sumRule, Counts: []string{count}}) }

// Ratio divides one count's total by another's: Ratio("matched", "system") is precision.
// It is undefined when the denominator is 0.
func Ratio(numerator, denominator string) Pooling {
	return newPooling(&rule{Kind: ratioRule, Counts: []string{numerator, denominator}})
}

// F is (1+β²)·P·R / (β²·P + R) of a pooled precision and recall; β > 1 favours recall.
// It is 0 when either is 0, since the other then makes no difference.
func F(precision, recall Pooling, beta float64) Pooling {
	return newPooling(&rule{Kind: fRule, Parts: rulesOf(precision, recall), Beta: beta})
}

// MeanOf is the mean of several pooled values, as the CoNLL score is of three Fs.
// It is undefined if any of them is.
func MeanOf(parts ...Pooling) Pooling {
	return WeightedMeanOf(slices.Repeat([]float64{1}, len(parts)), parts...)
}

// WeightedMeanOf is Σ weight·value / Σ weight of several pooled values.
func WeightedMeanOf(weights []float64, parts ...Pooling) Pooling {
	return newPooling(&rule{Kind: weightedMeanRule, Parts: rulesOf(parts...), Weights: slices.Clone(weights)})
}

// MeanOfDefined is the mean of those pooled values that are defined, as a macro
// average is over the labels that occur.
func MeanOfDefined(parts ...Pooling) Pooling {
	return newPooling(&rule{Kind: meanOfDefinedRule, Parts: rulesOf(parts...)})
}

// CustomPooling pools with your own function, which gets the totals of the named
// counts, in that order, and the number of items. Saved results keep only its values.
func CustomPooling(pool func(totals []float64, items float64) float64, counts ...string) Pooling {
	return newPooling(&rule{Kind: customRule, Counts: slices.Clone(counts), custom: pool})
}

// OrZero is p with 0 in place of an undefined value, which is the convention of
// many reference scorers. Results warn when it applies.
func (p Pooling) OrZero() Pooling { return newPooling(&rule{Kind: orZeroRule, Parts: rulesOf(p)}) }

// Where is p, but undefined when the total of count is 0. It leaves a part out of [MeanOfDefined].
func (p Pooling) Where(count string) Pooling {
	return newPooling(&rule{Kind: whereRule, Counts: []string{count}, Parts: rulesOf(p)})
}

func rulesOf(parts ...Pooling) []*rule {
	rules := make([]*rule, len(parts))
	for i, part := range parts {
		rules[i] = part.rule
	}
	return rules
}

func newPooling(r *rule) Pooling {
	if err := r.check(); err != nil {
		panic(err)
	}
	var p Pooling
	position := map[string]int{}
	p.rule, p.pool = r, r.compile(func(count string) int {
		if _, ok := position[count]; !ok {
			position[count] = len(p.counts)
			p.counts = append(p.counts, count)
		}
		return position[count]
	})
	p.undefinedIfEmpty = sync.OnceValue(func() bool {
		return !r.hasCustom() && math.IsNaN(p.withoutConventions().Pool(make([]float64, len(p.counts)), 1))
	})
	return p
}

// Counts names the counts that the rule reads, in the order that [Pooling.Pool] takes them.
func (p Pooling) Counts() []string { return slices.Clone(p.counts) }

// Pool applies the rule to the totals of its counts over a number of items.
func (p Pooling) Pool(totals []float64, items float64) float64 {
	if p.pool == nil {
		return math.NaN()
	}
	return p.pool(totals, items)
}

// CanPool reports whether [Pooling.Pool] gives the value from totals. It is false without a rule,
// and for a measure such as AUC, which is computed again from the items' rows.
func (p Pooling) CanPool() bool { return p.pool != nil }

// IsMean reports whether the rule is [Mean].
func (p Pooling) IsMean() bool { return p.is(meanRule) }

// IsGeometricMean reports whether the rule is [GeometricMean].
func (p Pooling) IsGeometricMean() bool { return p.is(geometricMeanRule) }

// IsSum reports whether the rule is [Sum].
func (p Pooling) IsSum() bool { return p.is(sumRule) }

// IsCustom reports whether the rule calls a function given to [CustomPooling].
func (p Pooling) IsCustom() bool { return p.rule != nil && p.rule.hasCustom() }

func (p Pooling) is(kind ruleKind) bool { return p.rule != nil && p.rule.Kind == kind }

// SameRule reports whether q pools as p does, whatever their counts are called,
// so that items can be swapped between Scores that use them.
func (p Pooling) SameRule(q Pooling) bool {
	if p.rule == nil || q.rule == nil {
		return false
	}
	counterpart := make(map[string]string, len(p.counts))
	for i := range min(len(p.counts), len(q.counts)) {
		counterpart[p.counts[i]] = q.counts[i]
	}
	var same func(a, b *rule) bool
	same = func(a, b *rule) bool {
		if a.Kind == customRule {
			return a == b
		}
		return a.Kind == b.Kind && a.Beta == b.Beta && slices.Equal(a.Weights, b.Weights) &&
			a.Name == b.Name && slices.Equal(a.Parameters, b.Parameters) &&
			slices.EqualFunc(a.Counts, b.Counts, func(x, y string) bool { return counterpart[x] == y }) &&
			slices.EqualFunc(a.Parts, b.Parts, same)
	}
	return len(p.counts) == len(q.counts) && same(p.rule, q.rule)
}

// String gives the rule as a formula, such as "F1(Σmatched/Σsystem, Σmatched/Σgold)".
func (p Pooling) String() string {
	if p.rule == nil {
		return "not pooled from items"
	}
	return p.rule.String()
}

func (r *rule) String() string {
	switch r.Kind {
	case meanRule:
		return "mean of " + r.Counts[0]
	case geometricMeanRule:
		return "exp(mean of " + r.Counts[0] + ")"
	case sumRule:
		return "Σ" + r.Counts[0]
	case ratioRule:
		return "Σ" + r.Counts[0] + "/Σ" + r.Counts[1]
	case fRule:
		return fmt.Sprintf("F%g(%v, %v)", r.Beta, r.Parts[0], r.Parts[1])
	case orZeroRule, whereRule:
		return r.Parts[0].String()
	case formulaRule:
		return r.Name + " of " + names.List(r.Counts, 4)
	case customRule:
		return "a function of Σ" + strings.Join(r.Counts, ", Σ")
	}
	const mostShown = 3
	var parts []string
	for _, part := range r.Parts[:min(len(r.Parts), mostShown)] {
		parts = append(parts, part.String())
	}
	if len(r.Parts) > mostShown {
		parts = append(parts, fmt.Sprint(len(r.Parts)-mostShown, " more"))
	}
	if len(slices.Compact(slices.Clone(r.Weights))) > 1 {
		return fmt.Sprintf("mean(%s) with weights %v", strings.Join(parts, ", "), r.Weights)
	}
	return "mean(" + strings.Join(parts, ", ") + ")"
}
