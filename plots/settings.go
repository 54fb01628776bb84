package plots

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"

	"evalnb/plots/internal/layer"
	"evalnb/plots/internal/ticks"
)

// Title gives the figure a title. "\n" in it starts a new line.
func (f *Figure) Title(text string) *Figure {
	changed := f.clone()
	changed.plot.Title.Text = text
	return changed
}

// Note replaces the small print under the figure, which states the method and whether the data is simulated.
// Note("") removes it, for a paper whose caption says the same.
func (f *Figure) Note(text string) *Figure {
	changed := f.change(func(panel *Figure) { panel.note, panel.ownNote = "", true })
	changed.note = text
	return changed
}

// XLabel names the horizontal axis.
func (f *Figure) XLabel(text string) *Figure {
	return f.change(func(panel *Figure) { panel.plot.X.Label.Text = text })
}

// YLabel names the vertical axis.
func (f *Figure) YLabel(text string) *Figure {
	return f.change(func(panel *Figure) { panel.plot.Y.Label.Text = text })
}

// XRange sets the ends of the horizontal axis.
func (f *Figure) XRange(low, high float64) *Figure {
	return f.change(func(panel *Figure) { panel.setRange("XRange", &panel.plot.X, low, high) })
}

// YRange sets the ends of the vertical axis.
func (f *Figure) YRange(low, high float64) *Figure {
	return f.change(func(panel *Figure) {
		panel.setRange("YRange", &panel.plot.Y, low, high)
		panel.fitsY = false
	})
}

func (f *Figure) setRange(method string, axis *plot.Axis, low, high float64) {
	if !(low < high && max(-low, high) <= ticks.Largest) {
		f.fail(fmt.Errorf("%s(%v, %v): give two finite numbers, the lower first", method, low, high))
	}
	axis.Min, axis.Max = low, high
}

// LogX makes the horizontal axis logarithmic. All its values must be above 0.
func (f *Figure) LogX() *Figure {
	return f.change(func(panel *Figure) { panel.setLog("LogX", &panel.plot.X, panel.leastX) })
}

// LogY makes the vertical axis logarithmic. All its values must be above 0.
func (f *Figure) LogY() *Figure {
	return f.change(func(panel *Figure) { panel.setLog("LogY", &panel.plot.Y, panel.leastY) })
}

func (f *Figure) setLog(method string, axis *plot.Axis, least float64) {
	if axis.Min <= 0 {
		if least <= 0 {
			f.fail(fmt.Errorf("%s: a log axis can't hold 0 or less; to leave such values out, call %sRange first", method, method[3:]))
		}
		axis.Min = math.Pow(10, math.Floor(math.Log10(least)))
	}
	round, _ := axis.Tick.Marker.(ticks.Round)
	round.Log = true
	axis.Scale, axis.Tick.Marker = plot.LogScale{}, round
}

// Baseline adds a dashed line at the score of a trivial method, such as always giving the commonest label.
func (f *Figure) Baseline(value float64) *Figure {
	return f.withLevel("baseline", value, layer.Guide(3, 2))
}

// Ceiling adds a dash-dotted line at the best score that can be hoped for, such as that of a second annotator.
func (f *Figure) Ceiling(value float64) *Figure {
	return f.withLevel("ceiling", value, layer.Guide(7, 2, 1, 2))
}

func (f *Figure) withLevel(name string, value float64, look layer.Look) *Figure {
	changed := f.clone()
	axis, least := &changed.plot.Y, &changed.leastY
	if changed.sideways {
		axis, least = &changed.plot.X, &changed.leastX
	}
	stillFitted := changed.fittedY == extent{axis.Min, axis.Max}
	_, names := axis.Tick.Marker.(ticks.Names)
	_, log := axis.Scale.(plot.LogScale)
	switch {
	case !(math.Abs(value) <= ticks.Largest):
		changed.fail(fmt.Errorf("the %s is %v; give a finite number", name, value))
	case names || changed.panels != nil:
		changed.fail(fmt.Errorf("this figure has no axis of scores for a %s", name))
	case log:
		axis.Min, axis.Max = min(axis.Min, value), max(axis.Max, value)
	case value < axis.Min || value > axis.Max:
		axis.Min, axis.Max = ticks.Enclose(min(axis.Min, value), max(axis.Max, value))
	}
	*least = min(*least, value)
	changed.levels = append(slices.Clip(changed.levels), value)
	if stillFitted {
		changed.fittedY = extent{axis.Min, axis.Max}
	}
	changed.addRule(name+", "+readable(value), layer.Rule{At: value, Vertical: changed.sideways, Look: look})
	return changed
}
