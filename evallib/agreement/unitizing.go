package agreement

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/progress"
)

// A Continuum is the whole text or recording in which coders marked units.
type Continuum struct {
	Start, Length int

	// Coders is how many took part, since one who marked nothing still counts.
	// 0 means those who marked a unit.
	Coders int
}

// UnitizingAlpha is Krippendorff's alpha for unitizing, 1 − Do/De, over all labels or
// those named. Two coders' overlapping units cost (difference of starts)² + (difference of
// ends)², and a unit that the other coder missed costs its length². De is the cost if the
// same units lay anywhere. Observed and Expected are 1 − Do and 1 − De.
//
//	agreement.UnitizingAlpha(units, agreement.Continuum{Length: 300})
func UnitizingAlpha(units *Units, continuum Continuum, labels ...string) (*Coefficient, error) {
	if units == nil {
		return nil, errors.New("there are no units: they are nil; get them from agreement.LoadUnits or NewUnits")
	}
	if err := continuum.check(units); err != nil {
		return nil, err
	}
	marks, chosen, err := units.choose(labels)
	if err != nil {
		return nil, err
	}
	task := progress.Start("Comparing units", 0)
	defer task.Finish()
	observed, expected, err := continuum.disagreements(marks, task)
	if err != nil {
		return nil, err
	}
	c := newCoefficient("Krippendorff's alpha for unitizing", len(marks), continuum.Coders, units.source.Diagnostics)
	c.Method = fmt.Sprintf("%s (%s), %s, a continuum of %d from %d", names.Count(len(marks), "unit"), names.List(chosen, 8),
		names.Count(c.Coders, "coder"), continuum.Length, continuum.Start)
	outside := slices.IndexFunc(marks, func(m mark) bool { return m.start < continuum.Start || m.end > continuum.end() })
	if outside >= 0 {
		return nil, fmt.Errorf("the unit from %d to %d lies outside the continuum, which runs from %d to %d",
			marks[outside].start, marks[outside].end, continuum.Start, continuum.end())
	}
	if !c.correct(observed/float64(len(chosen)), expected/float64(len(chosen)), complement) {
		return c, nil
	}
	without, err := continuum.jackknife(marks, task)
	if err != nil {
		return nil, err
	}
	if without == nil {
		c.warn(diag.Undefined, "there is no interval: that takes units in %d separate places or more", fewestStretches)
	} else {
		c.surround(jackknifeError(without), len(without), fmt.Sprintf("the jackknife over %d stretches", len(without)))
	}
	return c, nil
}

func (c Continuum) end() int { return c.Start + c.Length }

func (c *Continuum) check(units *Units) error {
	marking := len(units.coders())
	switch c.Coders = cmp.Or(c.Coders, marking); {
	case c.Length < 1 || float64(c.Length) > farthest || math.Abs(float64(c.Start)) > farthest:
		return errors.New("the Continuum needs the Length of the whole text, from 1 to 10^12: chance agreement depends on it")
	case c.Coders < marking:
		return fmt.Errorf("the Continuum has %s, but %d marked units", names.Count(c.Coders, "coder"), marking)
	case c.Coders < 2:
		return errors.New("only one coder marked units; if others took part and marked none, set the Continuum's Coders")
	}
	return nil
}

// A mark is a Unit with numbers for names.
type mark struct {
	coder, label int32
	start, end   int
}

func (m mark) length() float64 { return float64(m.end - m.start) }

func (u *Units) choose(labels []string) (marks []mark, chosen []string, err error) {
	known := u.Labels()
	for _, label := range labels {
		if chosen = append(chosen, textfile.Composed(label)); !slices.Contains(known, chosen[len(chosen)-1]) {
			return nil, nil, names.Unknown("label", label, known)
		}
	}
	if chosen = slices.Compact(slices.Sorted(slices.Values(chosen))); len(chosen) == 0 {
		chosen = known
	}
	var coders vocabulary
	position := positions(chosen)
	for _, unit := range u.units {
		if label, ok := position[unit.Label]; ok {
			marks = append(marks, mark{coders.index(unit.Coder), label, unit.Start, unit.end()})
		}
	}
	return marks, chosen, nil
}

// disagreements sums Do and De over the labels of marks, which are in order of their starts.
func (c Continuum) disagreements(marks []mark, task *progress.Task) (observed, expected float64, err error) {
	for _, own := range groupBy(marks, func(m mark) int32 { return m.label }) {
		cost, err := c.observed(own, task)
		if err != nil {
			return 0, 0, err
		}
		observed, expected = observed+cost, expected+c.expected(own)
	}
	return observed, expected, nil
}

// observed sweeps the continuum, so that only units that overlap are ever paired.
func (c Continuum) observed(marks []mark, task *progress.Task) (float64, error) {
	type open struct {
		mark
		met float64 // the number of other coders with a unit that overlaps it
	}
	var active []open
	cost, coders, lastEnd := 0.0, float64(c.Coders), map[int32]int{}
	finish := func(u open) { cost += (coders - 1 - u.met) * u.length() * u.length() }
	for _, m := range marks {
		active = slices.DeleteFunc(active, func(u open) bool {
			if u.end <= m.start {
				finish(u)
			}
			return u.end <= m.start
		})
		before, marked := lastEnd[m.coder]
		for i, u := range active {
			starts, ends := float64(m.start-u.start), float64(m.end-u.end)
			if cost += starts*starts + ends*ends; !marked || before <= u.start {
				active[i].met++
			}
		}
		active, lastEnd[m.coder] = append(active, open{m, float64(len(active))}), m.end
		if err := task.Add(1); err != nil {
			return 0, err
		}
	}
	for _, u := range active {
		finish(u)
	}
	return 2 * cost / (coders * (coders - 1) * float64(c.Length) * float64(c.Length)), nil
}

func (c Continuum) expected(marks []mark) float64 {
	gaps := make([]float64, 0, len(marks)+min(len(marks), c.Coders))
	lastEnd := map[int32]int{}
	for _, m := range marks {
		before, marked := lastEnd[m.coder]
		if !marked {
			before = c.Start
		}
		gaps, lastEnd[m.coder] = append(gaps, float64(m.start-before)), m.end
	}
	for _, end := range lastEnd {
		gaps = append(gaps, float64(c.end()-end))
	}
	slices.Sort(gaps)
	longer := make([]float64, len(gaps)+1) // the sum of each gap and those after it
	for i, gap := range slices.Backward(gaps) {
		longer[i] = longer[i+1] + gap
	}
	whole, silent := float64(c.Length), float64(c.Coders-len(lastEnd))
	cells := float64(c.Coders) * whole
	cost, pairs := 0.0, cells*(cells-1)
	for _, m := range marks {
		l := m.length()
		first, _ := slices.BinarySearch(gaps, l)
		places := longer[first] - float64(len(gaps)-first)*(l-1) + silent*(whole-l+1)
		cost += float64(len(marks)-1)*l*(l-1)*(2*l-1)/3 + l*l*places
		pairs -= l * (l - 1)
	}
	return 2 * cost / (whole * pairs)
}

const fewestStretches, mostStretches = 10, 30

// jackknife gives alpha with each of some stretches cut out of the continuum. Cuts fall only
// where no unit lies, and each stretch has about as many clusters of units. It is nil if there are too few.
func (c Continuum) jackknife(marks []mark, task *progress.Task) ([]float64, error) {
	type cut struct{ mark, at int }
	cuts, reached := []cut{{0, c.Start}}, marks[0].end
	for i, m := range marks {
		if m.start >= reached {
			cuts = append(cuts, cut{i, reached + (m.start-reached)/2})
		}
		reached = max(reached, m.end)
	}
	clusters := len(cuts)
	if clusters < fewestStretches {
		return nil, nil
	}
	cuts = append(cuts, cut{len(marks), c.end()})
	without := make([]float64, min(clusters, mostStretches))
	rest := make([]mark, 0, len(marks))
	for i := range without {
		from, to := cuts[i*clusters/len(without)], cuts[(i+1)*clusters/len(without)]
		shorter, gone := c, to.at-from.at
		shorter.Length -= gone
		rest = append(rest[:0], marks[:from.mark]...)
		for _, m := range marks[to.mark:] {
			rest = append(rest, mark{m.coder, m.label, m.start - gone, m.end - gone})
		}
		observed, expected, err := shorter.disagreements(rest, task)
		if err != nil {
			return nil, err
		}
		without[i] = 1 - observed/expected
	}
	return without, nil
}
