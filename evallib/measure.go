package evallib

import (
	"math"
	"slices"

	"evalnb/evallib/internal/names"
)

// Proportion is the Unit of a measure that lies between 0 and 1.
const Proportion = "proportion"

// A Measure says what some numbers mean and how they are pooled.
type Measure struct {
	Name    string
	Aliases []string // other spellings that look-ups accept
	Unit    string   // Proportion, a plural noun such as "brackets", or "" for a plain number
	Pooling Pooling

	LowerIsBetter bool
	Descriptive   bool // neither direction is better, as for the number of topics
}

func (m Measure) clone() Measure {
	m.Aliases = slices.Clone(m.Aliases)
	return m
}

func (m Measure) answersTo(name string) bool {
	key := names.MeasureKey(name)
	return names.MeasureKey(m.Name) == key ||
		slices.ContainsFunc(m.Aliases, func(alias string) bool { return names.MeasureKey(alias) == key })
}

// cell writes a whole total without decimals.
func (m Measure) cell(value float64) Cell {
	if m.Pooling.IsSum() && value == math.Trunc(value) {
		return Cell{Value: value, Format: wholeFormat}
	}
	return numberCell(value)
}

// best marks the values that tie for best. Nothing is best among fewer than two.
func (m Measure) best(values []float64) []bool {
	marks := make([]bool, len(values))
	if m.Descriptive || len(values) < 2 {
		return marks
	}
	top := math.NaN()
	for _, v := range values {
		if math.IsNaN(top) || (m.LowerIsBetter && v < top) || (!m.LowerIsBetter && v > top) {
			top = v
		}
	}
	for i, v := range values {
		marks[i] = v == top || (!math.IsInf(top, 0) && math.Abs(v-top) <= 1e-12*math.Abs(top))
	}
	return marks
}

// direction is 1 if higher is better, and -1 if lower is.
func (m Measure) direction() float64 {
	if m.LowerIsBetter {
		return -1
	}
	return 1
}

// followsItems reports whether the items' own scores tell how much each matters, as they do for a mean.
func (m Measure) followsItems() bool {
	p := m.Pooling
	return p.rule == nil || p.IsMean() || p.IsGeometricMean() || p.IsSum()
}
