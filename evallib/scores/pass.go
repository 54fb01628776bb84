package scores

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/internal/wording"
)

// A pass is pass@k, or pass^k if it needs all k trials to pass.
type pass struct {
	k        int
	needsAll bool
}

func (p pass) String() string {
	if p.needsAll {
		return "pass^" + strconv.Itoa(p.k)
	}
	return "pass@" + strconv.Itoa(p.k)
}

func passNamed(name string) (p pass, ok bool) {
	k, _ := strconv.Atoi(name[min(len(name), len("pass@")):]) // 0 unless it is a number
	p = pass{k: k, needsAll: strings.Contains(name, "^")}
	return p, k > 0 && p.String() == name
}

func (r *request) addPass(p pass) {
	if !slices.Contains(r.passes, p) {
		r.passes = append(r.passes, p)
	}
}

// of is the unbiased estimate from an item's trials, of which there are at least k.
func (p pass) of(passes, trials float64) float64 {
	if p.needsAll {
		return allAmong(p.k, passes, trials)
	}
	return 1 - allAmong(p.k, trials-passes, trials)
}

// allAmong is the chance that k of n trials, drawn without replacement, are all among some of them:
// C(some, k) / C(n, k), as a product that can't overflow.
func allAmong(k int, some, n float64) float64 {
	chance := 1.0
	for i := 0; i < k && chance > 0; i++ {
		chance *= (some - float64(i)) / (n - float64(i))
	}
	return chance
}

// addPasses adds pass@k and pass^k of the measure named "passed", or else of each whose trials all score 0 or 1.
func (j *join) addPasses() error {
	outcomes := slices.DeleteFunc(slices.Clone(j.measures), func(m *measure) bool { return m.isGraded || m.rule != mean })
	if at := slices.IndexFunc(outcomes, func(m *measure) bool { return m.Name == passed }); at >= 0 {
		outcomes = outcomes[at : at+1]
		if !slices.Contains(j.passes, pass{k: 1}) && !slices.Contains(j.measureNames(), "pass@1") {
			outcomes[0].Aliases = append(outcomes[0].Aliases, "pass@1")
		}
	}
	known := j.measureNames()
	passes := slices.DeleteFunc(slices.Clone(j.passes), func(p pass) bool { return slices.Contains(known, p.String()) })
	if len(passes) == 0 {
		return nil
	}
	if len(outcomes) == 0 {
		// Graded trials still have a mean, and PassAt is how a user says that rows are trials.
		if slices.Equal(j.PassAt, []int{1}) && len(j.passes) == 2 {
			return nil
		}
		return fmt.Errorf("%v needs trials that score 0 or 1, but each measure (%s) has other values; "+
			"%s can turn those into 0 or 1", passes[0], names.List(known, 5), renaming())
	}
	for _, outcome := range outcomes {
		for _, p := range passes {
			m, err := j.passMeasure(p, outcome)
			if err != nil {
				return err
			}
			if len(outcomes) > 1 {
				m.Name = outcome.Name + " " + m.Name
			}
			j.measures = append(j.measures, m)
		}
	}
	of := outcomes[0].Name
	if len(outcomes) > 1 {
		of = "the measure that it is named with"
	}
	j.said = append(j.said, diag.Notef(diag.Method,
		"pass@k is the chance that at least one of k trials scores 1 under %s, and pass^k that all do.", of))
	return nil
}

// leadWithPasses puts first the pass@k and pass^k with which the Loader's Measures begin, since the first is the main one.
func (j *join) leadWithPasses() {
	leading := j.Measures
	if i := slices.IndexFunc(leading, func(name string) bool { _, isPass := passNamed(name); return !isPass }); i >= 0 {
		leading = leading[:i]
	}
	place := func(m *measure) int {
		if i := slices.Index(leading, m.base); i >= 0 {
			return i
		}
		return len(leading)
	}
	slices.SortStableFunc(j.measures, func(a, b *measure) int { return place(a) - place(b) })
}

func (j *join) passMeasure(p pass, outcome *measure) (*measure, error) {
	m := &measure{Measure: evallib.Measure{Name: p.String(), Unit: evallib.Proportion}, base: p.String()}
	m.allocate(len(j.systems.keys), len(j.items.keys))
	for system, trials := range outcome.trials {
		for item, n := range trials {
			if n >= float64(p.k) {
				m.add(system, item, p.of(outcome.sums[system][item], n))
			} else if n > 0 { // human-eval's formula would give 1
				return nil, fmt.Errorf("%v needs %d trials of each %s, but %s has %.0f of %q; choose a smaller k",
					p, p.k, j.itemName, j.systems.keys[system], n, j.items.keys[item])
			}
		}
	}
	return m, nil
}

// renaming names the setting that gives numbers to words.
func renaming() string { return wording.Cure("a Loader's Layout.Rename", "--read rename=OLD=NEW") }
