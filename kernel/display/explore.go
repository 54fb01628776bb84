package display

import (
	"crypto/rand"
	"errors"
	"fmt"
	"reflect"

	"evalnb/kernel/internal/controls"
	"evalnb/kernel/internal/output"
)

// Explore shows controls, and under them what a function gives for their values.
// The function has a parameter for each control, in order. It returns anything
// that can be shown, with or without an error, and what it prints is shown too.
//
//	display.Explore(func(depth int, system string) *plots.Figure {
//		return plots.PrecisionAtRank(res.Select(system), depth)
//	}, display.Slider("depth", 10, 100, 10), display.Choice("system", res.Systems()...))
//
// The function is first called when the cell ends, and again whenever a control
// moves. The controls also work in the page that "evalnb run" exports.
func Explore(function any, inputs ...Control) error {
	f := reflect.ValueOf(function)
	if err := checkFunction(f, inputs); err != nil {
		return fmt.Errorf("display.Explore: %w", err)
	}
	return explore(inputs, func(setting []int) (any, error) {
		arguments := make([]reflect.Value, len(inputs))
		for i, c := range inputs {
			arguments[i] = c.value(setting[i]).Convert(f.Type().In(i))
		}
		return valueAndError(f.Call(arguments))
	})
}

func explore(inputs []Control, draw output.Drawer) error {
	panel := controls.Panel{ID: rand.Text()}
	for _, c := range inputs {
		panel.Controls = append(panel.Controls, c.spec)
	}
	if screen, ok := output.Current.(output.Explorer); ok {
		return screen.Explore(panel, draw)
	}
	value, err := draw(panel.Start())
	if err != nil {
		return err
	}
	show(output.Text(panel.Describe(panel.Start())))
	if value == nil {
		return nil
	}
	return Show(value)
}

func checkFunction(f reflect.Value, inputs []Control) error {
	if f.Kind() != reflect.Func || f.IsNil() {
		return errors.New("the first argument must be a function, such as func(depth int) *plots.Figure { … }")
	}
	signature := f.Type()
	if len(inputs) == 0 {
		return errors.New("give a Slider, Choice or Checkbox for each parameter, after the function")
	}
	if signature.NumIn() != len(inputs) {
		return fmt.Errorf("the function needs one parameter for each control: %d, not %d", len(inputs), signature.NumIn())
	}
	if n := signature.NumOut(); n > 2 || (n == 2 && signature.Out(1) != reflect.TypeFor[error]()) {
		return errors.New("the function must return one value, with or without an error; display.Show shows more")
	}
	for i, c := range inputs {
		if c.spec.Kind == "" {
			return fmt.Errorf("control %d is empty; make it with Slider, Choice or Checkbox", i+1)
		}
		if err := c.check(signature.In(i)); err != nil {
			return fmt.Errorf("the %s %q: %w", c.spec.Kind, c.spec.Label, err)
		}
	}
	return nil
}

func valueAndError(results []reflect.Value) (value any, err error) {
	for _, result := range results {
		if result.Type() == reflect.TypeFor[error]() {
			err, _ = result.Interface().(error)
		} else {
			value = result.Interface()
		}
	}
	return value, err
}
