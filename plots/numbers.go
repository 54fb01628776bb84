package plots

import (
	"fmt"
	"math"
	"strings"

	"evalnb/evallib"
	"evalnb/internal/wording"
	"evalnb/plots/internal/ticks"
)

// An extent is the range of the numbers on an axis.
type extent struct{ low, high float64 }

// extentOf ignores NaN. With no other number, low is above high.
func extentOf(columns ...[]float64) extent {
	e := extent{math.Inf(1), math.Inf(-1)}
	for _, column := range columns {
		e.add(column...)
	}
	return e
}

func (e *extent) add(values ...float64) {
	for _, v := range values {
		if v < e.low {
			e.low = v
		}
		if v > e.high {
			e.high = v
		}
	}
}

func (e extent) empty() bool { return e.low > e.high }

// rounded gives ends for an axis.
func (e extent) rounded() (low, high float64) { return ticks.Enclose(e.low, e.high) }

// snug gives round ends unless they would leave much of the axis empty.
func (e extent) snug() (low, high float64) {
	const mostEmpty = 0.08 // at each end, as a share of the numbers' range
	low, high = e.rounded()
	slack := mostEmpty * (e.high - e.low)
	if slack < (high-low)/100 { // the numbers are all but equal
		return low, high
	}
	if low != 0 && e.low-low > slack {
		low = e.low - slack/3
	}
	if high-e.high > slack {
		high = e.high + slack/3
	}
	return low, high
}

// checkSize refuses a number that no axis can hold.
func checkSize(name string, values []float64) error {
	for i, v := range values {
		if math.Abs(v) > ticks.Largest {
			return fmt.Errorf("value %d of %s is %v; a figure holds numbers within ±%v", i+1, name, v, ticks.Largest)
		}
	}
	return nil
}

func allWhole(values []float64) bool {
	for _, v := range values {
		if v != math.Trunc(v) && !math.IsNaN(v) {
			return false
		}
	}
	return true
}

// exact is a table cell with the digits that a number has, for ranks and parameters.
func exact(v float64) evallib.Cell { return evallib.Cell{Value: v, Format: "%.10g"} }

// readable writes a number in a figure's text, with about three significant digits.
func readable(v float64) string {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return "undefined"
	case v == math.Trunc(v) && size < 1e9:
		return ticks.Grouped(int(v))
	case size >= 1e9 || size < 1e-4:
		return ticks.Minus(fmt.Sprintf("%.3g", v))
	default:
		return strings.TrimSuffix(strings.TrimRight(ticks.Fixed(v, max(1, 2-int(math.Floor(math.Log10(size))))), "0"), ".")
	}
}

func count(n int, noun string) string { return ticks.Grouped(n) + " " + plural(n, noun) }

func plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return wording.Plural(noun)
}

// sentences joins parts as sentences, leaving out the empty ones.
func sentences(parts ...string) string {
	capitalised := make([]string, len(parts))
	for i, part := range parts {
		// Only a plain word gets a capital: trec_eval and p keep their spelling.
		word, _, _ := strings.Cut(part, " ")
		if len(word) > 1 && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz-,:") == "" {
			part = strings.ToUpper(part[:1]) + part[1:]
		}
		capitalised[i] = part
	}
	return withFullStops(capitalised...)
}

// withFullStops joins sentences, and leaves their first letters as they are.
func withFullStops(parts ...string) string {
	var joined []string
	for _, part := range parts {
		if part != "" {
			joined = append(joined, strings.TrimSuffix(part, ".")+".")
		}
	}
	return strings.Join(joined, " ")
}

// pValue has four decimals, as in a table, unless it is tiny.
func pValue(p float64) string {
	if p < 1e-4 {
		return ticks.Minus(fmt.Sprintf("%.2g", p))
	}
	return fmt.Sprintf("%.4f", p)
}
