// Package regression scores predicted numbers, such as similarities or quality estimates, against true ones.
//
//	gold := regression.LoadGold("sts-dev.csv")
//	systems := regression.LoadSystems("out/*.csv")
//	res := regression.Evaluate(gold, systems)
//	significance.Williams(res.Scores("a", "pearson"), res.Scores("b", "pearson"))
//
// The correlations ask whether a system rises and falls with the gold, on any scale.
// The errors, and r2, ask how near its values are. All equal SciPy's and scikit-learn's.
package regression

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// Gold holds the true value of each item.
type Gold struct{ series }

// A System holds a predicted value for each item.
type System struct {
	name string
	series
}

// A series is either side's values, in the order of its rows.
type series struct {
	source  textfile.Source
	values  []float64 // NaN where there is none
	ids     []string  // nil if the items pair by position
	isIndex bool      // the ids are a data frame's index
	column  string    // of the values
	spare   []task.Attribute
}

// largest keeps the sums of squares finite.
const largest = 1e70

// NewGold makes a gold standard from values, whose items are called "1", "2" and so on.
func NewGold(values ...float64) (*Gold, error) {
	if i := slices.IndexFunc(values, math.IsNaN); i >= 0 {
		return nil, fmt.Errorf("value %d of the gold is NaN; leave that item out on both sides", i+1)
	}
	if err := checkValues(values); err != nil {
		return nil, err
	}
	return &Gold{series{values: slices.Clone(values)}}, nil
}

// NewSystem makes a system from its values, in the gold's order. NaN is an item without a prediction.
func NewSystem(name string, values ...float64) (*System, error) {
	name, err := task.SystemName(name)
	if err := cmp.Or(err, checkValues(values)); err != nil {
		return nil, err
	}
	return &System{name, series{values: slices.Clone(values)}}, nil
}

func checkValues(values []float64) error {
	if len(values) == 0 {
		return errors.New("there is no value")
	}
	for i, v := range values {
		if math.Abs(v) > largest {
			return fmt.Errorf("value %d is %v; values must lie within ±%g", i+1, v, largest)
		}
	}
	return nil
}

// items gives the ids, or else the rows' numbers.
func (s *series) items() []string {
	if s.ids != nil {
		return s.ids
	}
	items := make([]string, len(s.values))
	for i := range items {
		items[i] = strconv.Itoa(i + 1)
	}
	return items
}

// span words the range of the values that are there.
func span(values []float64) string {
	low, high := math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if !math.IsNaN(v) {
			low, high = min(low, v), max(high, v)
		}
	}
	return fmt.Sprintf("from %.4g to %.4g", low, high)
}

func (s *series) summary() string { return names.Count(len(s.values), "item") + ", " + span(s.values) }

// Name is the system's name in results.
func (s *System) Name() string { return s.name }

// String gives the number of items and the range of their values.
func (g *Gold) String() string { return "gold standard: " + g.summary() }

// String gives the name, the number of items and the range of their values.
func (s *System) String() string { return "system " + s.name + ": " + s.summary() }

// MIMEBundle shows the first rows under their roles.
func (g *Gold) MIMEBundle() (map[string][]byte, error) { return task.Preview(g.String(), g.source) }

// MIMEBundle shows the first rows under their roles.
func (s *System) MIMEBundle() (map[string][]byte, error) { return task.Preview(s.String(), s.source) }
