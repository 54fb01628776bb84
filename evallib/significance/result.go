package significance

import (
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/gonum/mathext"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/view"
	"evalnb/evallib/significance/internal/resample"
)

// An Alternative is the direction in which a test looks for an effect.
// Choose it before you see the data.
type Alternative int

// Greater and Less are about the statistic, such as a − b, and not about which system is better.
const (
	TwoSided Alternative = iota
	Greater
	Less
)

// String gives the direction in words.
func (a Alternative) String() string {
	switch a {
	case TwoSided:
		return "two-sided"
	case Greater:
		return "one-sided (greater)"
	case Less:
		return "one-sided (less)"
	}
	return fmt.Sprintf("Alternative(%d)", int(a))
}

func (a Alternative) check() error {
	if a < TwoSided || a > Less {
		return fmt.Errorf("unknown %v: use significance.TwoSided, Greater or Less", a)
	}
	return nil
}

// p picks a tail, or doubles the smaller one.
func (a Alternative) p(lower, upper float64) float64 {
	switch a {
	case Greater:
		return min(1, upper)
	case Less:
		return min(1, lower)
	}
	return min(1, 2*min(lower, upper))
}

// A Test is the outcome of a significance test.
type Test struct {
	Observed float64 // the statistic on the real data
	P        float64 // the chance of a statistic at least as extreme under the null hypothesis

	Name        string // "paired randomization test"
	Statistic   string // what Observed is: "difference in map (bm25 − dense)"
	Alternative Alternative
	Items       int
	Exact       bool // P rests on neither sampling nor an approximation
	AtFloor     bool // no shuffle was as extreme as the data, so P is only a bound, and shows with "<"

	// Shuffles is the number of shuffles, samples or arrangements that gave a statistic,
	// and Extreme (Noreen's nge) the number in the tails. Both are 0 if a formula gave P.
	Shuffles, Extreme int

	Null     *NullDistribution // nil if a formula gave P
	Interval *Interval         // of the difference for the t tests, and of r for Pearson; else nil

	Method   string // the test and its settings, for a caption
	Warnings []string

	Diagnostics []evallib.Diagnostic // what the results said of the systems tested, as data

	inherited []string // the warnings among those
	settings  string   // shuffles and seed, for the caption of a Comparison
	drawName  string   // of one draw from Null, if not "shuffle"
	drawCost  int      // the work of one shuffle, in the steps of roundBudget
	leaning   float64  // of a test of signs or ranks: above 0 if a is mostly the greater, below if b; else 0
	doubt     string   // the warning, if any, that P is within sampling error of 0.05
}

// A NullDistribution is what the statistic would be if only chance were at work.
// The tails that the test counted are the Values ≤ Below and those ≥ Above.
type NullDistribution struct {
	// Values ascend. There are at most about 2,000: when there would be more, close
	// ones are merged, but never across the edge of a tail.
	Values []float64
	Shares []float64 // the share of the shuffles at each value; they sum to 1

	Below, Above float64 // −Inf and +Inf for a tail that was not counted
	Doubled      bool    // P is twice the one tail that was counted
}

// NoreenConfidence says whether there were enough shuffles: it is the confidence that the exact
// p-value, which they only sampled, is below level. That is the Beta(nge+1, shuffles−nge+1)
// distribution function. When nothing was sampled it is 1 or 0.
func (t *Test) NoreenConfidence(level float64) float64 {
	switch {
	case math.IsNaN(t.P):
		return math.NaN()
	case t.Exact || t.Shuffles == 0:
		if t.P < level {
			return 1
		}
		return 0
	case t.Null != nil && t.Null.Doubled:
		level /= 2
	}
	return NoreenConfidence(t.Extreme, t.Shuffles, level)
}

// NoreenConfidence is [Test.NoreenConfidence] from published counts: with 35 of 999 shuffles as
// extreme as the data, NoreenConfidence(35, 999, 0.05) is 0.986. Impossible counts give NaN.
func NoreenConfidence(extreme, shuffles int, level float64) float64 {
	if extreme < 0 || extreme > shuffles || !(level >= 0 && level <= 1) {
		return math.NaN()
	}
	return mathext.RegIncBeta(float64(extreme)+1, float64(shuffles-extreme)+1, level)
}

// count sets P and Null from the statistics of the shuffles. With absolute, a
// two-sided test counts both tails; without, it doubles the smaller one.
func (t *Test) count(tallies *resample.Tallies, absolute bool) {
	d := tallies.Distribution()
	null := &NullDistribution{Values: d.Values, Shares: d.Weights, Below: tallies.Cuts.Low, Above: tallies.Cuts.High}
	for i := range null.Shares {
		null.Shares[i] /= d.Total
	}
	extreme, twoSided := d.Either, t.Alternative == TwoSided
	if !twoSided || !absolute {
		null.Doubled = twoSided
		if t.Alternative == Greater || (twoSided && d.Upper <= d.Lower) {
			extreme, null.Below = d.Upper, math.Inf(-1)
		} else {
			extreme, null.Above = d.Lower, math.Inf(1)
		}
	}
	t.Null, t.Shuffles, t.Extreme = null, int(min(d.Total, 1<<62)), int(min(extreme, 1<<62))
	if t.P = sampledP(extreme, d.Total); t.Exact {
		t.P = extreme / d.Total
	}
	if null.Doubled {
		t.P = min(1, 2*t.P)
		t.Method += "; p is twice the smaller tail"
	}
	if d.Total == 0 {
		t.P = math.NaN()
	}
	t.AtFloor = t.tally().isAtFloor()
	if d.Undefined > 0 {
		t.Warnings = append(t.Warnings, fmt.Sprintf("the statistic is undefined in %.3g%% of the shuffles or samples; p counts only the others",
			100*d.Undefined/(d.Undefined+d.Total)))
	}
}

// sampledP counts the real data as one more shuffle, so it is never 0.
func sampledP(extreme, shuffles float64) float64 { return (extreme + 1) / (shuffles + 1) }

// tallies prepares to count the tails that [Test.count] will need.
func (t *Test) tallies(tolerance float64, absolute bool) *resample.Tallies {
	cuts := resample.Cuts{Low: t.Observed, High: t.Observed, Tolerance: tolerance}
	if absolute && t.Alternative == TwoSided {
		cuts.Low, cuts.High = -math.Abs(t.Observed), math.Abs(t.Observed)
	}
	return &resample.Tallies{Cuts: cuts}
}

func (t *Test) page() *view.Page {
	notes := []string{t.Method + "."}
	if t.Shuffles > 0 {
		counted := fmt.Sprintf("%s of %s were at least as extreme.", commas(t.Extreme), commas(t.Shuffles))
		if !t.Exact {
			counted += fmt.Sprintf(" Confidence that the exact p is below 0.01, 0.05, 0.10: %.3f, %.3f, %.3f.",
				t.NoreenConfidence(0.01), t.NoreenConfidence(0.05), t.NoreenConfidence(0.10))
		}
		notes = append(notes, counted)
	}
	if t.Interval != nil {
		notes = append(notes, t.Interval.headline())
	}
	relation := "="
	if t.AtFloor && t.P < 1 {
		relation = "<"
	}
	headline := fmt.Sprintf("%s = %v, p %s %v", t.Statistic, number(t.Observed), relation, task.PCell(t.P, false))
	return view.Summary(headline, notes, t.Warnings)
}

// String gives the statistic, p, the method and any warnings.
func (t *Test) String() string { return t.page().String() }

// MIMEBundle shows the test in a notebook.
func (t *Test) MIMEBundle() (map[string][]byte, error) { return t.page().MIMEBundle() }

func number(v float64) evallib.Cell {
	if size := math.Abs(v); (size > 0 && size < 0.00005) || size >= 1e15 {
		return evallib.Cell{Value: v, Format: "%.2e"}
	}
	return evallib.Cell{Value: v, Format: "%.4f"}
}

func commas(n int) string {
	text := strconv.Itoa(n)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

func percent(share float64) string { return fmt.Sprintf("%.6g%%", 100*share) }
