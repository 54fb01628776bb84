// Package controls describes sliders, choices and check boxes as data.
//
// Every control has a finite number of positions, counted from 0. A setting
// holds a position for each control of a panel, and a frame is what the user's
// function shows at one setting.
package controls

import (
	"math"
	"strconv"
	"strings"
)

// A Kind is a kind of control.
type Kind string

// The kinds of control.
const (
	Slider   Kind = "slider"
	Choice   Kind = "choice"
	Checkbox Kind = "check box"
)

// A Control is one input of a panel.
type Control struct {
	Kind      Kind
	Label     string
	Positions int
	Start     int

	From, Step float64  // of a slider
	Decimals   int      // that a slider's numbers have
	Options    []string // of a choice

	Ranked bool // the first positions matter most, so thinning keeps those
}

// Number is a slider's value at a position: 0.3, say, and never 0.30000000000000004.
func (c Control) Number(position int) float64 {
	number, _ := strconv.ParseFloat(c.Text(position), 64)
	if number == 0 {
		return 0 // not -0
	}
	return number
}

// Nearest is the position of a slider that is closest to a number.
func (c Control) Nearest(number float64) int {
	steps := math.Round((number - c.From) / c.Step)
	return int(min(max(steps, 0), float64(c.Positions-1)))
}

// IsAt reports whether a number is a slider's at a position, but for rounding.
func (c Control) IsAt(position int, number float64) bool {
	return math.Abs(c.Number(position)-number) <= c.Step*1e-6
}

// Text is the value at a position, as a reader sees it.
func (c Control) Text(position int) string {
	switch c.Kind {
	case Choice:
		return c.Options[position]
	case Checkbox:
		return []string{"no", "yes"}[position]
	}
	text := strconv.FormatFloat(c.From+float64(position)*c.Step, 'f', c.Decimals, 64)
	if isZero := strings.Trim(text, "-0.") == ""; isZero {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

// A Panel is the controls of one call of display.Explore.
type Panel struct {
	ID       string // also that of the display which holds its first frame
	Controls []Control
}

// Start is the setting of the first frame.
func (p Panel) Start() []int {
	setting := make([]int, len(p.Controls))
	for i, c := range p.Controls {
		setting[i] = c.Start
	}
	return setting
}

// Describe words a setting, as in "depth: 10, measure: map".
func (p Panel) Describe(setting []int) string {
	parts := make([]string, len(p.Controls))
	for i, c := range p.Controls {
		parts[i] = c.Label + ": " + c.Text(setting[i])
	}
	return strings.Join(parts, ", ")
}
