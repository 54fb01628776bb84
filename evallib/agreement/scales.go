package agreement

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
)

// An ICCForm is one of Shrout and Fleiss' six intraclass correlations.
type ICCForm string

// The first three are the reliability of one coder, and those ending in k that of the mean of all k.
const (
	ICC1  ICCForm = "ICC(1,1)" // each item has its own coders
	ICC2  ICCForm = "ICC(2,1)" // the same coders throughout; differences in their level are error
	ICC3  ICCForm = "ICC(3,1)" // the same coders, whose level doesn't matter: Tinsley and Weiss's Ri
	ICC1k ICCForm = "ICC(1,k)"
	ICC2k ICCForm = "ICC(2,k)"
	ICC3k ICCForm = "ICC(3,k)" // Tinsley and Weiss's Rc, and Cronbach's alpha
)

// anova holds the mean squares of n items with k ratings each.
type anova struct {
	n, k                            float64
	items, coders, residual, within float64

	isLopsided bool // two ratings in three are the same
}

// itemSquares is what an item adds to the sums of squares, before they are divided by their degrees of freedom.
type itemSquares struct{ items, residual, within float64 }

// without gives the mean squares of the other items, but for that of the coders.
func (a anova) without(own itemSquares) anova {
	n, k := a.n-1, a.k
	return anova{
		n: n, k: k,
		items:    (a.items*n - own.items*a.n/n) / (n - 1),
		residual: (a.residual*n*(k-1) - own.residual*a.n/n) / ((n - 1) * (k - 1)),
		within:   (a.within*a.n*(k-1) - own.within) / (n * (k - 1)),
	}
}

// errors gives the mean square that a form holds against the items', and the variance of a rating around its true value.
func (a anova) errors(model ICCForm, ofMean bool) (residual, noise float64) {
	residual, noise = a.residual, a.within
	switch model {
	case ICC1:
		residual = a.within
	case ICC3:
		noise = a.residual
	}
	if ofMean {
		noise /= a.k
	}
	return residual, noise
}

func (r *Ratings) anova(name string, oneWay bool) (anova, error) {
	err := r.checkPairs()
	if err != nil {
		return anova{}, err
	}
	balanced := true
	for item := 0; oneWay && item < len(r.items); item++ {
		balanced = balanced && len(r.of(item)) == len(r.of(0))
	}
	if !oneWay {
		err = r.checkCoders(name)
	}
	if !oneWay || !balanced {
		err = cmp.Or(err, r.checkComplete(name))
	}
	if err = cmp.Or(err, r.checkNumbers(name)); err != nil {
		return anova{}, err
	}
	if len(r.items) < 2 {
		return anova{}, errors.New(name + " needs 2 items or more")
	}
	return r.meanSquares(nil), nil
}

// meanSquares takes numbers, equally many for each item. If parts is not nil, it gets each item's.
func (r *Ratings) meanSquares(parts []itemSquares) anova {
	a := anova{n: float64(len(r.items)), k: float64(len(r.of(0)))}
	values := slices.Clone(r.numbers) // measured from one of them, which keeps large, close numbers exact
	for label := range values {
		values[label] -= r.numbers[r.ratings[0].label]
	}
	means, levels := make([]float64, len(r.items)), make([]float64, len(r.coders))
	uses, k := make([]int, len(r.labels)), len(r.of(0))
	for item := range means {
		ratings, sum := r.ratings[item*k:][:k], 0.0
		for _, x := range ratings {
			sum += values[x.label]
			uses[x.label]++
		}
		mean := sum / a.k
		for _, x := range ratings {
			levels[x.coder] += values[x.label] - mean
		}
		means[item] = mean
	}
	divide(levels, a.n)
	a.isLopsided = 3*slices.Max(uses) > 2*len(r.ratings)
	centre := total(means) / a.n
	for item, mean := range means {
		own := itemSquares{items: a.k * (mean - centre) * (mean - centre)}
		for _, x := range r.ratings[item*k:][:k] {
			d := values[x.label] - mean
			e := d - levels[x.coder]
			own.within, own.residual = own.within+d*d, own.residual+e*e
		}
		a.within, a.residual = a.within+own.within, a.residual+own.residual
		if parts != nil {
			parts[item] = own
		}
	}
	a.items, a.coders = a.k*squares(means)/(a.n-1), a.n*dot(levels, levels)/(a.k-1)
	a.within, a.residual = a.within/(a.n*(a.k-1)), a.residual/((a.n-1)*(a.k-1))
	noise := 1e-24 * (a.items + a.within)
	for _, square := range []*float64{&a.items, &a.coders, &a.within, &a.residual} {
		if *square < noise {
			*square = 0
		}
	}
	return a
}

// iccWithoutEach gives an intraclass correlation without each item in turn.
func (r *Ratings) iccWithoutEach(model ICCForm, ofMean bool) []float64 {
	parts, values := make([]itemSquares, len(r.items)), make([]float64, len(r.items))
	a := r.meanSquares(parts)
	for item, own := range parts {
		rest := a.without(own)
		residual, noise := rest.errors(model, ofMean)
		values[item] = 1 - noise/((rest.items-residual)/a.k+noise)
	}
	return values
}

// MeanSquares is the analysis of variance behind the [ICC], with a row each for items,
// coders, error, and "within items", which is coders and error together.
func MeanSquares(ratings *Ratings) (*evallib.Table, error) {
	a, err := ratings.anova("an analysis of variance", false)
	if err != nil {
		return nil, err
	}
	t := evallib.NewTable("Analysis of variance of the ratings", "source", "degrees of freedom", "mean square")
	n, k := int(a.n), int(a.k)
	t.Add("items", n-1, a.items)
	t.Add("coders", k-1, a.coders)
	t.Add("error", (n-1)*(k-1), a.residual)
	t.Add("within items", n*(k-1), a.within)
	return footnoted(t, ratings.diagnostics()), nil
}

// ICC is an intraclass correlation: the share of the variance in numeric ratings that is due
// to the items. ICC3 is (MS items − MS error) / (MS items + (k−1)·MS error); see [MeanSquares].
// It measures reliability, not agreement: coders who are always 2 points apart have an ICC3 of 1.
// No rating may be missing, but ICC1 and ICC1k need only equally many for each item.
func ICC(ratings *Ratings, form ICCForm) (*Coefficient, error) {
	index := slices.Index([]ICCForm{ICC1, ICC2, ICC3, ICC1k, ICC2k, ICC3k}, form)
	if index < 0 {
		return nil, fmt.Errorf("unknown form %q; use agreement.ICC1, ICC2, ICC3, ICC1k, ICC2k or ICC3k", string(form))
	}
	model := []ICCForm{ICC1, ICC2, ICC3}[index%3]
	a, err := ratings.anova(string(form), model == ICC1)
	if err != nil {
		return nil, err
	}
	residual, noise := a.errors(model, index >= 3)
	degrees := map[ICCForm]float64{ICC1: a.n * (a.k - 1), ICC2: a.satterthwaite(), ICC3: (a.n - 1) * (a.k - 1)}[model]
	// Each form is signal / (signal + noise), and its bounds are those of the items' mean square.
	signal := func(items float64) float64 { return (items - residual) / a.k }
	c, span := ratings.start(string(form)), ratings.numbers[len(ratings.numbers)-1]-ratings.numbers[0]
	agreement := func(d float64) float64 { return 1 - d/max(span*span, math.SmallestNonzeroFloat64) }
	if variance := signal(a.items) + noise; span > 0 && variance <= 1e-12*noise {
		c.Value, c.ObservedDisagreement, c.Observed, c.Expected = math.NaN(), 2*noise, agreement(2*noise), 1
		c.warn(diag.Undefined, "%s is undefined: the items' mean ratings hardly differ, which leaves no variance to share out", c.Name)
		return c, nil
	}
	if !c.correct(2*noise, 2*(signal(a.items)+noise), agreement) {
		return c, nil
	}
	c.sample.jackknife = func() []float64 { return ratings.iccWithoutEach(model, index >= 3) }
	bound := func(share float64) float64 {
		x := mathext.InvRegIncBeta((a.n-1)/2, degrees/2, share)
		items := a.items * (a.n - 1) * (1 - x) / (degrees * x) // divided by that quantile of F
		return 1 - noise/max(signal(items)+noise, 0)
	}
	switch {
	case noise == 0:
		c.Low, c.High = 1, 1
		c.warn(diag.Method, "the ratings have no error at all, so the interval has no width; that doesn't make the value certain")
	case degrees > 1e-3:
		c.setBounds(func(confidence float64) (low, high float64) {
			return bound((1 + confidence) / 2), bound((1 - confidence) / 2)
		})
		c.note("F interval, for normal ratings")
		if len(ratings.labels) == 2 || a.isLopsided || c.sample.isSparse() {
			c.warn(diag.Method, "the ratings are far from normal, with so many alike, so the interval may be too narrow; "+
				"Alpha with the Interval distance doesn't need them to be")
		}
	default:
		c.warn(diag.Undefined, "the interval is undefined: the items' mean ratings hardly differ")
	}
	return c, nil
}

// satterthwaite gives the degrees of freedom of the error in ICC(2,1).
func (a anova) satterthwaite() float64 {
	icc := (a.items - a.residual) / (a.items + (a.k-1)*a.residual + a.k*(a.coders-a.residual)/a.n)
	coders, residual := a.k*icc*a.coders, (a.n*(1+(a.k-1)*icc)-a.k*icc)*a.residual
	return (coders + residual) * (coders + residual) / (coders*coders/(a.k-1) + residual*residual/((a.n-1)*(a.k-1)))
}

// TinsleyWeiss is Tinsley and Weiss's T for whole ratings on a scale of so many points. An item
// is agreed on if its highest and lowest rating are at most within apart, and chance is coders
// picking points at random. TinsleyWeiss(ratings, 9, 1) is T1 on a scale from 1 to 9.
func TinsleyWeiss(ratings *Ratings, points, within int) (*Coefficient, error) {
	const name = "Tinsley and Weiss's T"
	if err := ratings.checkComplete(name); err != nil {
		return nil, err
	}
	if err := ratings.checkNumbers(name); err != nil {
		return nil, err
	}
	x := ratings.numbers
	switch {
	case within < 0 || points < 2 || within > points-2:
		return nil, fmt.Errorf("ratings can't be told apart as within %d on a scale of %d points; give the number of points, and then 0, 1 or 2", within, points)
	case !allWhole(x):
		return nil, errors.New("the ratings must be whole numbers for " + name)
	case x[len(x)-1]-x[0] >= float64(points):
		return nil, fmt.Errorf("the ratings run from %v to %v, which takes more than %d points", x[0], x[len(x)-1], points)
	}
	agreed := make([]float64, len(ratings.items))
	for item, p := range ratings.profiles {
		agreed[item] = indicator(x[p.labels[len(p.labels)-1]]-x[p.labels[0]] <= float64(within))
	}
	a, n, k := float64(points), float64(within), float64(len(ratings.coders))
	chance := (a-n)*math.Pow((n+1)/a, k) - (a-n-1)*math.Pow(n/a, k)
	c := ratings.start(fmt.Sprint(name, within))
	c.note(fmt.Sprintf("%d points", points))
	c.binomial(agreed, chance)
	c.correct(1-total(agreed)/float64(c.Items), 1-chance, complement)
	return c, nil
}
