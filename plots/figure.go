package plots

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"evalnb/evallib"
	"evalnb/plots/internal/glyphs"
)

// A Figure shows itself in a notebook, and saves as SVG, PNG or PDF. Methods that
// return a *Figure give a changed copy and leave the original as it was.
type Figure struct {
	plot          *plot.Plot
	width, height vg.Length
	sized         bool      // by the user,
	fitsHeight    bool      // who may have given only the width
	rowsHeight    vg.Length // that named rows should have together
	manyItems     bool      // along the horizontal axis, which is not expected to name them all
	aspect        float64   // the width of the data over its height; 0 to fill the room
	sideways      bool      // the values run along the horizontal axis

	kind     string // what sort of figure this is, for the text summary
	headline string // the finding, above the axes
	note     string // the method, below them
	legend   []entry
	numbers  func(labelled *Figure) *evallib.Table
	warnings []string
	err      error

	// The least values drawn, from which a log axis starts; 0 if an axis can't be one.
	leastX, leastY float64

	curves       curveSet
	fitsY        bool      // the vertical axis follows the curves,
	fittedY      extent    // as long as it has the ends that it was last given
	levels       []float64 // of the rules that it must hold too
	aside        string    // what the note doesn't say: how the curves are shown
	ownNote      bool      // the user wrote the note, so nothing is added
	orderWarning string    // the one among the warnings that Legend gave

	panels                    []*Figure // of a grid
	columns                   int
	legendShared, asideShared bool // the grid around this figure shows it
}

// FromPlot makes a figure of a gonum plot of your own, to show or save it as the others are.
func FromPlot(p *plot.Plot) *Figure {
	if p == nil {
		return failed("FromPlot", errors.New("the plot is nil; make one with plot.New()"))
	}
	return &Figure{plot: p, kind: "Plot", width: usualWidth, height: usualHeight}
}

func failed(function string, err error) *Figure {
	return &Figure{plot: newPlot(), err: fmt.Errorf("plots.%s: %w", function, err)}
}

// Plot gives the figure's own gonum plot, for changes that no method offers. They show
// in this figure, and in copies made after them. A grid's plot holds only its title.
//
//	fig.Plot().Add(plotter.NewFunction(math.Sqrt))
func (f *Figure) Plot() *plot.Plot { return f.plot }

// Table gives the numbers that the figure draws. It panics if there are none:
// for a figure with an error, a grid, or a plot of your own.
func (f *Figure) Table() *evallib.Table {
	if f.err != nil {
		panic(f.err)
	}
	if f.numbers == nil {
		panic(errors.New("a grid or a plot of your own has no table; ask the figures that it was made of"))
	}
	table := f.numbers(f)
	for _, line := range []string{f.headline, f.note} {
		if line != "" {
			table.Note(line)
		}
	}
	table.Warn(f.warnings...)
	return table
}

// Err reports why the figure can't be drawn, or nil if it can.
func (f *Figure) Err() error {
	_, err := f.draw(nil)
	return err
}

// Warnings lists what the figure leaves out, shortens or can't draw, and the warnings of the results
// behind it. A notebook shows them under the figure; a saved file doesn't hold them.
func (f *Figure) Warnings() []string {
	drawing, err := f.draw(nil)
	if err != nil {
		return nil
	}
	return f.warningsOf(drawing)
}

// String describes the figure in words.
func (f *Figure) String() string {
	drawing, err := f.draw(nil)
	if err != nil {
		return "Error: " + err.Error()
	}
	return f.summary(f.warningsOf(drawing))
}

func (f *Figure) summary(warnings []string) string {
	lines := []string{"Figure: " + cmp.Or(f.plot.Title.Text, f.kind)}
	add := func(prefix, text string) {
		if text != "" {
			lines = append(lines, prefix+text)
		}
	}
	if x, y := f.plot.X.Label.Text, f.plot.Y.Label.Text; x != "" && y != "" {
		add("", y+" against "+x)
	}
	add("", f.headline)
	if !f.legendShared {
		add("Legend: ", strings.Join(namesOf(named(f.legend)), ", "))
	}
	add("", f.smallPrint())
	for _, panel := range f.panels {
		for line := range strings.SplitSeq(panel.summary(nil), "\n") {
			add("  ", line)
		}
	}
	for _, warning := range warnings {
		add("Warning: ", warning)
	}
	for i, line := range lines {
		lines[i] = glyphs.Clean(line)
	}
	return strings.Join(lines, "\n")
}

// smallPrint is the text under the figure.
func (f *Figure) smallPrint() string {
	if f.ownNote || f.asideShared {
		return f.note
	}
	return strings.TrimSpace(f.note + " " + f.aside)
}

func (f *Figure) fail(err error) { f.err = cmp.Or(f.err, err) }

// change applies edit to a copy of the figure, or of each panel of a grid.
func (f *Figure) change(edit func(panel *Figure)) *Figure {
	changed := f.clone()
	edit(changed)
	for i, panel := range changed.panels {
		changed.panels[i] = panel.change(edit)
		changed.fail(changed.panels[i].err)
	}
	return changed
}

func (f *Figure) clone() *Figure {
	if f == nil || f.plot == nil {
		return &Figure{plot: newPlot(), err: errors.New("the figure is empty; make one with a function of plots")}
	}
	copied, p := *f, *f.plot
	copied.plot, copied.panels = &p, append([]*Figure(nil), f.panels...)
	clipSlices(reflect.ValueOf(&p).Elem())
	clipSlices(reflect.ValueOf(&p.Legend).Elem())
	return &copied
}

// clipSlices takes the spare capacity from a struct's slices. gonum keeps a plot's plotters and legend
// entries in private ones and offers no copy; without this, two copies would append to the same place.
func clipSlices(s reflect.Value) {
	for _, field := range s.Fields() {
		if field.Kind() == reflect.Slice {
			reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem().SetCap(field.Len())
		}
	}
}
