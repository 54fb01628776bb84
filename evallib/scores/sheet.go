package scores

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

// A sheet is what one file holds, whatever its format.
type sheet struct {
	name   string // the system's, if the file doesn't name one
	source textfile.Source
	rows   []row

	itemName         string
	rules            map[string]rule // by measure; a mean unless listed
	lowerIsBetter    map[string]bool // where the file says which way a measure runs
	repeatsAreTrials bool

	// A log has these.
	isLog      bool
	started    string            // tells two runs of one model apart
	ofFolder   []diag.Diagnostic // what all logs of its run would say alike
	aboutNames []string          // the keys of its rows' about

	// A table has these.
	table  *tabular.Table
	spare  []tabular.Column
	chosen [][2]string // a name in the Loader's Measures, and a column that it stands for
}

// A row has scores of one system on one item. Its task, filter and trial may be empty.
type row struct {
	system, task, item, filter, trial string

	line   int
	scores []score

	about    string // in a log, a JSON object that describes the item
	question uint64 // in a log, a hash of the question; 0 if unknown
	inTable  int    // in a table, the position among its rows
}

// A score's value is NaN if it is missing, and a logarithm under the rule geometricMean.
type score struct {
	measure string
	value   float64
}

// A rule says how the items' scores make a system's value.
type rule int

const (
	mean rule = iota
	total
	geometricMean
)

func (r rule) pool(sum, items float64) float64 {
	switch r {
	case total:
		return sum
	case geometricMean:
		return math.Exp(sum / items)
	}
	return sum / items
}

func (s *sheet) place(r *row) string {
	if r.line == 0 {
		return s.source.Path
	}
	return fmt.Sprint(s.source.Path, ":", r.line)
}

// truthValue reads true and false, as JSON, Python and R write them.
func truthValue(text string) (value float64, ok bool) {
	if strings.EqualFold(text, "true") {
		return 1, true
	}
	return 0, strings.EqualFold(text, "false")
}

// A claim is a system's value as the file itself gives it.
type claim struct {
	of        series
	value     float64
	tolerance float64
	line      int
}

// A series is the scores of one system under one measure and filter.
type series struct{ system, measure, filter string }

// check warns of the first claim that the rows don't bear out, and says what may be the cause.
func (s *sheet) check(f *textfile.File, claims []claim, cause string) {
	if len(claims) == 0 {
		return
	}
	values := s.pooled()
	for _, c := range claims {
		if value, ok := values[c.of]; ok && math.Abs(value-c.value) > c.tolerance {
			f.Report(c.line, diag.Warnf(diag.OddContent, "the tool reported %.6g for %s, but the items' scores give %.6g; %s",
				c.value, withFilter(c.of.measure, c.of.filter), value, cause))
			return
		}
	}
}

// pooled gives the value of each series in this file alone.
func (s *sheet) pooled() map[series]float64 {
	type cell struct {
		series
		item string
	}
	each := func(use func(r *row, of series, value float64)) {
		for i := range s.rows {
			r := &s.rows[i]
			for _, score := range r.scores {
				if !math.IsNaN(score.value) {
					use(r, series{r.system, score.measure, r.filter}, score.value)
				}
			}
		}
	}
	trials := map[cell]float64{}
	each(func(r *row, of series, _ float64) {
		if r.trial != "" {
			trials[cell{of, r.item}]++
		}
	})
	values, items := map[series]float64{}, map[series]float64{}
	each(func(r *row, of series, value float64) {
		weight := 1 / max(1, trials[cell{of, r.item}])
		values[of] += weight * value
		items[of] += weight
	})
	for of, sum := range values {
		values[of] = s.rules[of.measure].pool(sum, items[of])
	}
	return values
}

// withFilter spells a measure as lm-eval's results do.
func withFilter(measure, filter string) string {
	if filter == "" {
		return measure
	}
	return measure + "," + filter
}

// statedIn gives a log's row what the Loader states, which are paths into the row's record.
func (r *request) statedIn(record string, s *sheet, to *row) error {
	for _, role := range [...]struct {
		name, path string
		field      *string
		without    string
	}{
		{"Item", r.Item, &to.item, to.item}, {"System", r.System, &to.system, s.name},
		{"Task", r.Task, &to.task, ""}, {"Trial", r.Trial, &to.trial, ""}, {"Filter", r.Filter, &to.filter, ""},
	} {
		switch role.path {
		case "":
		case textfile.None:
			*role.field = role.without
		default:
			if *role.field = strings.Clone(tabular.At(record, role.path)); *role.field == "" {
				return fmt.Errorf("%s is %q, but the sample has no such field", role.name, role.path)
			}
		}
	}
	if to.item == "" {
		return errors.New("the sample has no id")
	}
	if to.task != "" { // ids start again in each task
		to.item = to.task + "/" + to.item
	}
	return nil
}

// refuseColumns is for a log, which has no columns of scores to choose from.
func (r *request) refuseColumns(f *textfile.File) error {
	if r.Measure != "" || r.Value != "" || r.Systems != nil || r.Item == textfile.None {
		return f.Errorf(0, "a log names its own scores and items, so Measure, Value, Systems and an Item of \"none\" "+
			"don't apply; choose among its scores with Measures")
	}
	return nil
}
