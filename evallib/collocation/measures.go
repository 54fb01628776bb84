package collocation

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// A measure scores a whole list, so it has no pooling rule.
type measure struct {
	task.Definition
	n     int // the length of the n-best list; 0 if it has none
	score func(l list) float64
}

func ratio(part, whole int) float64 { return float64(part) / float64(whole) }

func measuresAt(n int) []measure {
	at := "_" + strconv.Itoa(n)
	define := func(name, meaning string, n int, score func(list) float64, aliases ...string) measure {
		return measure{task.Proportion(name, meaning, evallib.Pooling{}, aliases...), n, score}
	}
	all := []measure{
		define("P"+at, "n-best precision: the share of the top n that are true", n, func(l list) float64 { return ratio(l.found(n), n) }, "precision"+at),
		define("recall"+at, "n-best recall: the share of the true candidates that are in the top n", n, func(l list) float64 { return ratio(l.found(n), len(l.hits)) }, "R"+at),
		define("f1"+at, "the harmonic mean of n-best precision and recall", n, func(l list) float64 { return ratio(2*l.found(n), n+len(l.hits)) }, "F"+at),
		define("Rprec", "precision where n is the number of true candidates", 0, func(l list) float64 { return ratio(l.found(len(l.hits)), len(l.hits)) }, "R-precision"),
		define("AP", "average precision: the mean of the precision at each true candidate", 0, averagePrecision, "map"),
		define("baseline", "the share of all candidates that are true: the precision of a random list", 0, func(l list) float64 { return ratio(len(l.hits), len(l.labels)) }),
	}
	all[len(all)-1].Descriptive = true
	return all
}

func averagePrecision(l list) float64 {
	sum := 0.0
	for i, rank := range l.hits {
		sum += ratio(i+1, rank)
	}
	return sum / float64(len(l.hits))
}

func catalog(measures []measure) (c task.Catalog) {
	for _, m := range measures {
		c = append(c, m.Definition)
	}
	return c
}

// Measures lists the ways that [Evaluate] can score a ranking.
func Measures() *evallib.Table {
	t := catalog(measuresAt(100)).Usually("P_100", "AP", "baseline").Table(taskName)
	t.Note("100 is an example: P_500 and P@2000 work too. P_500 and P_1000 join the usual ones where there are more candidates than that.")
	return t
}

// A menu finds the measures for a list of that many candidates.
type menu int

func (candidates menu) Select(wanted []string) (measures []evallib.Measure, err error) {
	if len(wanted) == 0 {
		for _, n := range []int{100, 500, 1000} {
			if n < int(candidates) {
				wanted = append(wanted, "P_"+strconv.Itoa(n))
			}
		}
		wanted = append(wanted, "AP", "baseline")
	}
	for _, name := range wanted {
		m, err := findMeasure(name)
		if err != nil {
			return nil, err
		} else if m.n > int(candidates) {
			return nil, fmt.Errorf("measure %s: %w", m.Name, checkLength(m.n, int(candidates)))
		}
		measures = append(measures, m.Measure)
	}
	return measures, nil
}

func (menu) Reserves(name string) bool {
	_, err := findMeasure(name)
	return err == nil
}

func findMeasure(name string) (measure, error) {
	key := names.MeasureKey(name)
	n, err := strconv.Atoi(key[strings.LastIndex(key, "_")+1:])
	if err != nil || n < 1 {
		n = 100
	}
	known := measuresAt(n)
	found, err := catalog(known).Select([]string{name})
	if err != nil {
		if _, notAssociation := findAssociation(name); notAssociation == nil {
			err = fmt.Errorf("%q is an association measure, which makes a ranking: pass it to Rank, and give Evaluate a measure such as P_100", name)
		}
		return measure{}, err
	}
	return known[slices.IndexFunc(known, func(m measure) bool { return m.Name == found[0].Name })], nil
}
