package display

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"evalnb/kernel/internal/controls"
)

const mostSteps = 1_000_000

// A Control is a slider, choice or check box for [Explore], which reports any fault in it.
type Control struct {
	spec controls.Control
	err  error
}

// Slider chooses a number between from and to, in steps. It starts at from.
// Its parameter is a float64, or an int if its numbers are whole.
//
//	display.Slider("β", 0.25, 4, 0.25).At(1)
func Slider(label string, from, to, step float64) Control {
	c := Control{spec: controls.Control{Kind: controls.Slider, Label: label, From: from, Step: step}}
	// The margin keeps the last step, which 0.3 / 0.1 = 2.9999999999999996 would lose.
	steps := math.Floor((to-from)/step + 1e-9)
	switch {
	case !(step > 0) || math.IsInf(step, 0):
		c.err = fmt.Errorf("its step is %v; give a number above 0", step)
	case !(from <= to):
		c.err = fmt.Errorf("it runs from %v to %v; give the lower end first", from, to)
	case !(steps <= mostSteps):
		c.err = fmt.Errorf("it has more than %d steps; give a larger step", mostSteps)
	default:
		c.spec.Positions = int(steps) + 1
		c.spec.Decimals = max(decimals(from), decimals(step))
	}
	return c
}

func decimals(number float64) int {
	_, fraction, _ := strings.Cut(strconv.FormatFloat(number, 'f', -1, 64), ".")
	return len(fraction)
}

// Choice chooses one of some texts from a menu. It starts at the first. Its parameter is a string.
//
//	display.Choice("system", res.Systems()...)
func Choice(label string, options ...string) Control {
	c := Control{spec: controls.Control{
		Kind: controls.Choice, Label: label, Options: slices.Clone(options), Positions: len(options),
	}}
	if len(options) == 0 {
		c.err = errors.New("it has no options; give them after the label")
	}
	return c
}

// Checkbox switches something on or off. It starts off. Its parameter is a bool.
//
//	display.Checkbox("log scale").At(true)
func Checkbox(label string) Control {
	return Control{spec: controls.Control{Kind: controls.Checkbox, Label: label, Positions: 2}}
}

// At gives the control with another starting value, which must be one that it can take.
func (c Control) At(value any) Control {
	if c.err != nil {
		return c
	}
	c.spec.Start = c.positionOf(reflect.ValueOf(value))
	if c.spec.Start < 0 {
		c.err = fmt.Errorf("it can't start at %#v, which is not one of its values", value)
	}
	return c
}

// positionOf is -1 for a value that the control can't take.
func (c Control) positionOf(value reflect.Value) int {
	switch kind := c.spec.Kind; {
	case kind == controls.Choice && value.Kind() == reflect.String:
		return slices.Index(c.spec.Options, value.String())
	case kind == controls.Checkbox && value.Kind() == reflect.Bool:
		return slices.Index([]bool{false, true}, value.Bool())
	case kind == controls.Slider && (value.CanInt() || value.CanUint() || value.CanFloat()):
		number := value.Convert(reflect.TypeFor[float64]()).Float()
		if position := c.spec.Nearest(number); c.spec.IsAt(position, number) {
			return position
		}
	}
	return -1
}

// value is what the function gets at a position.
func (c Control) value(position int) reflect.Value {
	switch c.spec.Kind {
	case controls.Slider:
		return reflect.ValueOf(c.spec.Number(position))
	case controls.Choice:
		return reflect.ValueOf(c.spec.Options[position])
	}
	return reflect.ValueOf(position == 1)
}

// check reports whether the control is sound, and a parameter of this type holds all its values.
func (c Control) check(parameter reflect.Type) error {
	if c.err != nil {
		return c.err
	}
	given := c.value(0).Type()
	zero := reflect.Zero(parameter)
	takesWholeNumbers := c.spec.Kind == controls.Slider && (zero.CanInt() || zero.CanUint())
	if !takesWholeNumbers {
		if parameter.Kind() != given.Kind() {
			return fmt.Errorf("it gives a %s, but its parameter has the type %s", given, parameter)
		}
		return nil
	}
	last := c.spec.Positions - 1
	for _, position := range []int{0, min(1, last), last} {
		number := c.value(position)
		if !number.Convert(parameter).Convert(given).Equal(number) {
			return fmt.Errorf("its parameter has the type %s, which can't hold %v; make it a float64", parameter, number)
		}
	}
	return nil
}
