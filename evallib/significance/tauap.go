package significance

// The AP correlation is that of Yilmaz, Aslam and Robertson (2008), with Urbano and Marrero's (2017) forms for ties.

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/view"
	"evalnb/internal/lent"
)

// An APCorrelation says how alike two rankings are, above all at their tops. It has no p.
type APCorrelation struct {
	Observed  float64 // 1 for the same order, and −1 for its reverse
	Statistic string  // what Observed is: "τ_AP of map and P_10"
	Items     int

	Method   string
	Warnings []string
}

// TauAP gives τ_AP, which is like Kendall's τ but minds a swap more the nearer it is to the top.
// For each item of other's ranking it takes the share of those above it that truth puts above it too,
// and scales the mean share to run from −1 to 1. Of four items, swapping the first two gives 1/3,
// and the last two 7/9, where Kendall's τ is 2/3 for both.
//
//	significance.TauAP(res.BySystem("map"), res.BySystem("P_10"))
//
// Between two measures the best comes first, whether that is the highest or the lowest; otherwise the highest does.
// Ties in other are averaged over all their orders (τ_AP-a). If truth has ties there is no one true order,
// so you get [SymmetricTauAP], with a warning.
func TauAP(truth, other evallib.Scores) (*APCorrelation, error) {
	return correlateTops(truth, other, false)
}

// SymmetricTauAP gives τ_AP-b, for two rankings of which neither is the truth. Without ties it is the mean
// of [TauAP] in both directions.
func SymmetricTauAP(x, y evallib.Scores) (*APCorrelation, error) { return correlateTops(x, y, true) }

func correlateTops(x, y evallib.Scores, symmetric bool) (*APCorrelation, error) {
	v, err := pairVariables(x, y, false)
	if err != nil {
		return nil, err
	}
	if len(v.x) < 2 {
		return nil, fmt.Errorf("τ_AP needs 2 items or more, but there is %s", v.items)
	}
	top := "highest"
	bestFirst := hasDirection(x.Measure()) && hasDirection(y.Measure())
	if bestFirst {
		top = "best"
	}
	truth := tiersOf(v.x, bestFirst && x.Measure().LowerIsBetter)
	other := tiersOf(v.y, bestFirst && y.Measure().LowerIsBetter)
	truthName, _ := lent.DistinctNames(x, y)

	c := &APCorrelation{Items: len(v.x), Warnings: v.warnings}
	name, how := "τ_AP", truthName+" is the truth"
	switch {
	case symmetric || len(truth) < c.Items:
		name, how = "τ_AP-b", "the mean of both directions"
		c.Observed = (agreementAbove(truth, other, c.Items) + agreementAbove(other, truth, c.Items)) / 2
		if !symmetric {
			c.Warnings = append(c.Warnings, truthName+" has ties, so it gives no one true order; this is the symmetric τ_AP-b")
		}
	case len(other) < c.Items:
		name, how = "τ_AP-a", how+", and ties are averaged over their orders"
		fallthrough
	default:
		c.Observed = accuracyAbove(truth, other, c.Items)
	}
	c.Statistic = name + " of " + v.names
	if math.IsNaN(c.Observed) {
		c.Warnings = append(c.Warnings, c.Statistic+" is undefined: one of them has the same value throughout")
	}
	o := originOf(x, y)
	c.Method = o.mark(fmt.Sprintf("AP correlation over %s, %s first; %s", v.items, top, how))
	c.Warnings = joinWarnings(c.Warnings, o.warnings())
	return c, nil
}

// tiers are a ranking from the top down. The items of a tier tie.
type tiers [][]int

func tiersOf(values []float64, lowestFirst bool) (t tiers) {
	order := upTo(len(values))
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	if lowestFirst {
		slices.Reverse(order)
	}
	for start, end := 0, 0; start < len(order); start = end {
		first := values[order[start]]
		for end++; end < len(order); end++ {
			next := values[order[end]]
			if next != first && !(math.Abs(next-first) < roundoff*math.Abs(first)) {
				break
			}
		}
		t = append(t, order[start:end])
	}
	return t
}

// walkDown visits each tier of other, with the number of items above it. agreeing counts the pairs of
// one of those and one of the tier that truth puts strictly in the same order.
func walkDown(truth, other tiers, items int, visit func(above, size, agreeing int)) {
	tierOf := make([]int, items)
	for t, tier := range truth {
		for _, item := range tier {
			tierOf[item] = t
		}
	}
	passed := make([]int, len(truth)+1) // a Fenwick tree of the items above, by their true tier
	above := 0
	for _, tier := range other {
		agreeing := 0
		for _, item := range tier {
			for t := tierOf[item]; t > 0; t -= t & -t {
				agreeing += passed[t]
			}
		}
		visit(above, len(tier), agreeing)
		for _, item := range tier {
			for t := tierOf[item] + 1; t < len(passed); t += t & -t {
				passed[t]++
			}
		}
		above += len(tier)
	}
}

// accuracyAbove is τ_AP-a, for a truth without ties. Pairs within a tier cancel over its orders.
func accuracyAbove(truth, other tiers, items int) float64 {
	sum := 0.0
	walkDown(truth, other, items, func(above, size, agreeing int) {
		if above == 0 {
			return
		}
		weight := 0.0
		for place := range size {
			weight += 1 / float64(above+place)
		}
		sum += float64(2*agreeing-above*size) * weight / float64(size)
	})
	return sum / float64(items-1)
}

// agreementAbove is one direction of τ_AP-b.
func agreementAbove(truth, other tiers, items int) float64 {
	sum := 0.0
	walkDown(truth, other, items, func(above, _, agreeing int) {
		if above > 0 {
			sum += float64(agreeing) / float64(above)
		}
	})
	return 2*sum/float64(items-len(other[0])) - 1
}

func (c *APCorrelation) page() *view.Page {
	return view.Summary(fmt.Sprintf("%s = %v", c.Statistic, number(c.Observed)), []string{c.Method + "."}, c.Warnings)
}

// String gives the coefficient, the method and any warnings.
func (c *APCorrelation) String() string { return c.page().String() }

// MIMEBundle shows the coefficient in a notebook.
func (c *APCorrelation) MIMEBundle() (map[string][]byte, error) { return c.page().MIMEBundle() }
