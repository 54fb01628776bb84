package agreement

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/numeric"
	"evalnb/evallib/internal/view"
)

// A Comparison is the test of two coefficients against each other.
type Comparison struct {
	Difference    float64 // the first minus the second
	Low, High     float64 // its 95% interval
	StandardError float64
	P             float64 // two-sided, for the true values being equal

	SharedItems int // those that both rest on

	Method      string // for a caption
	Warnings    []string
	Diagnostics []evallib.Diagnostic

	headline string
}

// Compare tests whether two coefficients differ: those of two rounds, two slices, or two judges against the same people.
// Items with the same id are taken to be the same, and the test is paired on them. They may share all items, some or none.
//
//	agreement.Compare(agreement.Cohen(ratings.Select("human", "gpt")), agreement.Cohen(ratings.Select("human", "llama")))
//
// It is a t test, whose standard error comes from each item's effect on the difference.
func Compare(a, b *Coefficient) (*Comparison, error) {
	if a == nil || b == nil {
		return nil, errors.New("a coefficient is nil; get it from a function such as agreement.Cohen")
	}
	first, second := *a, *b // so that the caller's stay as they are
	a, b = &first, &second
	for _, c := range []*Coefficient{a, b} {
		if c.sample.jackknife != nil {
			c.sample.isWithout(c.sample.jackknife())
		}
		switch {
		case c.sample.ratings == nil:
			return nil, fmt.Errorf("only coefficients of ratings can be compared, and %s has no items to pair", c.Name)
		case math.IsNaN(c.Value) || len(c.sample.pulls) < 2 || !(squares(c.sample.pulls) < math.Inf(1)):
			return nil, fmt.Errorf("%s can't be compared: it or its standard error is undefined", c.Name)
		}
	}
	variance, shared := varianceOfDifference(&a.sample, &b.sample)
	t := &Comparison{Difference: a.Value - b.Value, StandardError: math.Sqrt(variance), SharedItems: shared, P: 1}
	items := min(len(a.sample.pulls), len(b.sample.pulls))
	if isEqual := math.Abs(t.Difference) < 1e-12; t.StandardError < 1e-12 && !isEqual {
		return nil, errors.New("the difference has no standard error: every item adds the same to it")
	} else if !isEqual {
		t.P = 2 * distuv.StudentsT{Sigma: 1, Nu: float64(items - 1)}.Survival(math.Abs(t.Difference)/t.StandardError)
	}
	margin := t.StandardError * numeric.StudentCritical(float64(items-1), 0.95)
	t.Low, t.High = t.Difference-margin, t.Difference+margin
	t.headline = fmt.Sprintf("%s %v − %s %v", a.Name, decimal(a.Value), b.Name, decimal(b.Value))
	t.Method = fmt.Sprintf("t test on %d and %s, ", a.Items, names.Count(b.Items, "item"))
	if shared > 0 {
		t.Method += fmt.Sprintf("paired on the %d with the same id", shared)
	} else {
		t.Method += "unpaired"
	}
	said := slices.Concat(doubtsOfComparing(a, b, items), a.sample.ratings.diagnostics(), b.sample.ratings.diagnostics())
	t.Warnings, t.Diagnostics = diag.Render(said, diag.Warning), published(said)
	return t, nil
}

// varianceOfDifference adds up the square of each item's effect on one coefficient less that on the other.
func varianceOfDifference(a, b *sample) (variance float64, shared int) {
	// A matrix numbers its items cell by cell, so they are no other ratings' items.
	mayShare := a.ratings.origin == b.ratings.origin || !a.ratings.isMatrix && !b.ratings.isMatrix
	effects, position := a.effects(), make(map[string]int, len(a.pulls))
	for i := 0; mayShare && i < len(effects); i++ {
		position[a.ratings.items[a.item(i)]] = i
	}
	for i, effect := range b.effects() {
		if at, isShared := position[b.ratings.items[b.item(i)]]; isShared {
			effects[at] -= effect
			shared++
		} else {
			effects = append(effects, -effect)
		}
	}
	return dot(effects, effects), shared
}

func (s *sample) effects() []float64 {
	effects, mean := make([]float64, len(s.pulls)), total(s.pulls)/float64(len(s.pulls))
	for i, pull := range s.pulls {
		effects[i] = s.scale * (pull - mean)
	}
	return effects
}

func doubtsOfComparing(a, b *Coefficient, items int) (doubts []diag.Diagnostic) {
	const fewItems = 30
	if items < fewItems {
		doubts = append(doubts, diag.Warnf(diag.Method, "with only %s the test is rough", names.Count(items, "item")))
	} else if a.sample.isSparse() || b.sample.isSparse() {
		doubts = append(doubts, diag.Warnf(diag.Method,
			"fewer than %d items have a rare label or a disagreement, "+
				"so p may be too small and the interval too narrow", fewEvents))
	}
	if a.Name != b.Name || a.distance != b.distance {
		doubts = append(doubts, diag.Notef(diag.Method,
			"The two are defined differently, so they may differ even on the same ratings."))
	}
	return doubts
}

func (t *Comparison) page() *view.Page {
	p := fmt.Sprintf("p = %.4f", t.P)
	if t.P < 0.0001 {
		p = "p < 0.0001"
	}
	headline := fmt.Sprintf("%s = %v, 95%% interval %v to %v, %s",
		t.headline, decimal(t.Difference), decimal(t.Low), decimal(t.High), p)
	notes := append([]string{t.Method + "."}, diag.Render(unpublished(t.Diagnostics), diag.Note)...)
	return view.Summary(headline, notes, t.Warnings)
}

// String gives the difference, its interval, p, the method and any warnings.
func (t *Comparison) String() string { return t.page().String() }

// MIMEBundle shows the comparison in a notebook.
func (t *Comparison) MIMEBundle() (map[string][]byte, error) { return t.page().MIMEBundle() }
