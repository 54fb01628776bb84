package meta

// This is generalizability theory for systems crossed with items, as Urbano, Marrero and Martín (2013) apply it
// to test collections. The intervals are Feldt's for the coefficient, and Arteaga's for dependability.

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// Reliability says how far results would hold on other items of the same kind.
type Reliability struct {
	// Coefficient (Eρ²) is the share of the variance among the systems' scores that is really theirs,
	// and no luck of the items. Near 1, other items would give the same ranking.
	Coefficient float64
	// Dependability (Φ) also counts the luck of drawing easy or hard items. Near 1, they would give the same scores.
	Dependability float64

	// ItemsNeeded is the least number of items for a Coefficient of 0.95, or the Study's Target, and
	// ItemsNeededForDependability the same for Dependability. They are +Inf if no number would do.
	ItemsNeeded, ItemsNeededForDependability float64

	// These are the parts of the variance of one system's score on one item, or on one cluster.
	SystemVariance, ItemVariance, ResidualVariance float64

	Method   string
	Warnings []string

	res                *evallib.Results
	measure, itemName  string
	items, target      float64
	relative, absolute signal
}

// A signal is the systems' variance over the error variance of one item, with its 95% interval.
type signal struct{ value, low, high float64 }

// Generalizability parts the variance of the scores into that of the systems, of the items, and the rest,
// and from these tells how stable the ranking is and how many items a stable one needs.
// Very poor systems make any collection look stable: leave them out with res.Select.
//
// For a pooled measure such as F, and for Clustered results, the jackknife's pseudo-values stand for the items' scores.
//
//	meta.Generalizability(res, "map").ItemsNeeded
func Generalizability(res *evallib.Results, measure string) (*Reliability, error) {
	return Study{}.Generalizability(res, measure)
}

// Generalizability is the package's [Generalizability] with these settings.
func (s Study) Generalizability(res *evallib.Results, measure string) (*Reliability, error) {
	chosen, err := chooseMeasures(res, []string{measure})
	if err != nil {
		return nil, err
	}
	if !(s.Target >= 0 && s.Target < 1) {
		return nil, fmt.Errorf("the Target is %v; it must lie between 0 and 1, as 0.95 does", s.Target)
	}
	p, err := s.newPanel(res, chosen[0])
	if err != nil {
		return nil, err
	}
	scores, err := p.pseudoValues()
	if err != nil {
		return nil, err
	}
	a := analyse(scores)
	if a.ofSystems == 0 && a.residual == 0 {
		return nil, fmt.Errorf("all systems have the same %s on each %s, so there is no ranking to hold",
			chosen[0], p.unitName)
	}
	r := &Reliability{res: res, measure: chosen[0], itemName: p.itemName, items: float64(len(p.unitOf)),
		target: cmp.Or(s.Target, 0.95), Warnings: p.warnings}
	r.Method = "Two-way analysis of variance of " + p.describe()
	if isPlain := p.measure.Pooling.IsMean() || p.measure.Pooling.IsSum(); !isPlain || p.unitName != p.itemName {
		r.Method += ", on the jackknife's pseudo-values"
	}
	r.Method += "; 95% intervals, which take the scores to be normal"
	r.estimate(a, a.groups/float64(p.units()))
	r.Warnings = withNew(r.Warnings, warningsOf(res, r.measure)...)
	return r, nil
}

// pseudoValues has a row for each unit, with what it adds to each system's value. Under a mean that is
// an item's own score. For a rule on rows, where each row costs a pass over all items, units are dealt into groups.
func (p *panel) pseudoValues() ([][]float64, error) {
	const mostGroupsOfRows = 200
	groups := p.units()
	if p.byRows != nil {
		groups = min(groups, mostGroupsOfRows)
	}
	all := p.selectNone()
	for unit := range p.units() {
		all.add(unit, 1)
	}
	values, totals, without := all.values(), slices.Clone(all.totals), make([][]float64, groups)
	means := make([]float64, p.systems)
	err := task.Serial("Leaving out each "+p.unitName, groups, func(g int) error {
		move := func(sign float64) {
			for unit := g; unit < p.units(); unit += groups {
				all.add(unit, sign)
			}
		}
		move(-1)
		without[g] = all.values()
		move(1)
		copy(all.totals, totals) // so that rounding errors don't pile up
		for system, value := range without[g] {
			if !isNumber(value) {
				return fmt.Errorf("%s is undefined without one of the %s, so its variance can't be estimated",
					p.measure.Name, names.Plural(p.unitName))
			}
			means[system] += (value - values[system]) / float64(groups)
		}
		return nil
	})
	for _, row := range without {
		for system, value := range row {
			row[system] = values[system] - float64(groups-1)*(value-values[system]-means[system])
		}
	}
	return without, err
}

// An analysis holds the mean squares of a table of groups of items by systems.
type analysis struct {
	systems, groups               float64
	ofSystems, ofGroups, residual float64
}

func analyse(rows [][]float64) analysis {
	a := analysis{systems: float64(len(rows[0])), groups: float64(len(rows))}
	bySystem, byGroup := make([]float64, len(rows[0])), make([]float64, len(rows))
	largest := 0.0
	for g, row := range rows {
		byGroup[g] = stat.Mean(row, nil)
		for system, value := range row {
			bySystem[system] += value / a.groups
			largest = max(largest, math.Abs(value))
		}
	}
	mean := stat.Mean(byGroup, nil)
	for g, row := range rows {
		for system, value := range row {
			rest := value - byGroup[g] - bySystem[system] + mean
			a.residual += rest * rest / ((a.systems - 1) * (a.groups - 1))
		}
	}
	a.ofSystems, a.ofGroups = a.groups*stat.Variance(bySystem, nil), a.systems*stat.Variance(byGroup, nil)
	for _, square := range []*float64{&a.ofSystems, &a.ofGroups, &a.residual} {
		if isRounding := math.Sqrt(*square) < 1e-13*a.groups*largest; isRounding {
			*square = 0
		}
	}
	return a
}

func (r *Reliability) estimate(a analysis, groupsPerUnit float64) {
	r.SystemVariance = max(0, a.ofSystems-a.residual) / a.groups
	ofGroups := max(0, a.ofGroups-a.residual) / a.systems
	r.ItemVariance, r.ResidualVariance = ofGroups/groupsPerUnit, a.residual/groupsPerUnit
	if r.SystemVariance == 0 {
		r.Warnings = append(r.Warnings,
			"the systems differ no more than chance would make them, so their variance is taken as 0")
	}
	perItem := func(value, low, high float64) signal {
		scale := a.groups / r.items
		if a.ofSystems == 0 { // the intervals' formulas give 0/0
			return signal{}
		}
		return signal{value * scale, max(0, low) * scale, max(0, high) * scale}
	}
	lowRelative, lowAbsolute := a.bounds(0.975)
	highRelative, highAbsolute := a.bounds(0.025)
	r.relative = perItem(r.SystemVariance/a.residual, lowRelative, highRelative)
	r.absolute = perItem(r.SystemVariance/(ofGroups+a.residual), lowAbsolute, highAbsolute)
	r.Coefficient, r.Dependability = coefficient(r.relative.value, r.items), coefficient(r.absolute.value, r.items)
	r.ItemsNeeded, r.ItemsNeededForDependability = r.needed(r.relative.value), r.needed(r.absolute.value)
}

// bounds gives one end of the intervals of both signals, for one group.
func (a analysis) bounds(quantile float64) (relative, absolute float64) {
	degrees := a.systems - 1
	toResidual := distuv.F{D1: degrees, D2: degrees * (a.groups - 1)}.Quantile(quantile)
	toGroups := distuv.F{D1: degrees, D2: a.groups - 1}.Quantile(quantile)
	toInfinity := distuv.ChiSquared{K: degrees}.Quantile(quantile) / degrees
	relative = (a.ofSystems/(a.residual*toResidual) - 1) / a.groups
	if relative <= 0 {
		return 0, 0
	}
	above := a.ofSystems*(a.ofSystems-toInfinity*a.residual) + (toInfinity-toResidual)*toResidual*a.residual*a.residual
	below := a.ofSystems * (degrees*toInfinity*a.residual + toGroups*a.ofGroups)
	return relative, a.systems * above / below / a.groups
}

func coefficient(signal, items float64) float64 { return 1 / (1 + 1/(signal*items)) }

func (r *Reliability) needed(signal float64) float64 {
	return max(1, math.Ceil(r.target/(signal*(1-r.target))))
}

// CoefficientAt is the Coefficient that so many items would give.
func (r *Reliability) CoefficientAt(items int) float64 {
	return coefficient(r.relative.value, checkItems(items))
}

// DependabilityAt is the Dependability that so many items would give.
func (r *Reliability) DependabilityAt(items int) float64 {
	return coefficient(r.absolute.value, checkItems(items))
}

func checkItems(items int) float64 {
	if items < 1 {
		panic(fmt.Errorf("the number of items is %d; give 1 or more", items))
	}
	return float64(items)
}

// Curves gives both coefficients by the number of items, with 95% bands.
func (r *Reliability) Curves() []evallib.Curve {
	const steps = 200
	most := min(max(2*r.items, 1.2*r.ItemsNeededForDependability), 20*r.items)
	curve := func(name string, s signal) evallib.Curve {
		c := evallib.Curve{Name: name, XLabel: names.Plural(r.itemName),
			YLabel: "coefficient for " + r.measure, Baseline: math.NaN()}
		for items := 1.0; items <= most; items += math.Ceil(min(items/4, most/steps)) {
			c.X, c.Y = append(c.X, items), append(c.Y, coefficient(s.value, items))
			c.Low, c.High = append(c.Low, coefficient(s.low, items)), append(c.High, coefficient(s.high, items))
		}
		return c
	}
	return []evallib.Curve{curve("generalizability", r.relative), curve("dependability", r.absolute)}
}

// Table has a row for each coefficient, with its interval and the items that it needs.
func (r *Reliability) Table() *evallib.Table {
	caption := fmt.Sprintf("Generalizability of %s, and the %s needed for %v",
		r.measure, names.Plural(r.itemName), r.target)
	t := evallib.NewTable(caption, "coefficient", "value", "low", "high", "needed", "at least", "at most")
	add := func(name string, s signal) {
		t.Add(name, coefficient(s.value, r.items), coefficient(s.low, r.items), coefficient(s.high, r.items),
			whole(r.needed(s.value)), whole(r.needed(s.high)), whole(r.needed(s.low)))
	}
	add("generalizability", r.relative)
	add("dependability", r.absolute)
	finish(t, r.res, r.Method, r.Warnings)
	total := (r.SystemVariance + r.ItemVariance + r.ResidualVariance) / 100
	t.Note(fmt.Sprintf("Of the variance, %.0f%% is the systems', %.0f%% the %s' and %.0f%% the rest.",
		r.SystemVariance/total, r.ItemVariance/total, names.Plural(r.itemName), r.ResidualVariance/total))
	return t
}

// String gives the table as text.
func (r *Reliability) String() string { return r.Table().String() }

// MIMEBundle shows the table.
func (r *Reliability) MIMEBundle() (map[string][]byte, error) { return r.Table().MIMEBundle() }
