package plots

import (
	"errors"
	"fmt"
	"image/color"

	"gonum.org/v1/plot/vg"

	"evalnb/evallib"
	"evalnb/internal/wording"
	"evalnb/plots/internal/layer"
)

// BySlice draws each system's value in each slice, with its 95% interval and the slice's size.
// Many systems get a panel for each slice, best system first.
//
//	plots.BySlice(res.By("length"), "f1")
func BySlice(slices *evallib.Slices, measure string) *Figure {
	if slices == nil || slices.Whole() == nil {
		return failed("BySlice", errors.New("the slices are nil; make them with res.By"))
	}
	scores, err := scoresOf(slices.Whole(), measure)
	if err != nil {
		return failed("BySlice", err)
	}
	s := sliced{Slices: slices, measure: scores[0].Measure(), span: extentOf()}
	for _, score := range bestFirst(scores) {
		s.systems = append(s.systems, score.System())
	}
	if err := s.compute(); err != nil {
		return failed("BySlice", err)
	}
	f := s.sideBySide()
	if len(s.systems) > layer.Colors {
		f = s.inPanels()
	}
	f.note = sentences("95% intervals, each on its own")
	f.numbers = func(*Figure) *evallib.Table { return s.table() }
	said := slices.Whole().Diagnostics()
	return f.inherit(printable(said), slices.Warnings(), isSimulated(said))
}

// sliced is what BySlice draws.
type sliced struct {
	*evallib.Slices
	measure evallib.Measure
	systems []string
	sizes   [][]int         // the items scored, by slice, then system
	ranges  [][]layer.Range // by slice, then system
	span    extent
}

// looks are those of other figures of these results, unless two systems would then share a colour.
func (s *sliced) looks() []layer.Look {
	usual, apart := make([]layer.Look, len(s.systems)), make([]layer.Look, len(s.systems))
	colors := map[color.NRGBA]bool{}
	for i, system := range s.systems {
		usual[i], apart[i] = layer.LookOf(s.Whole().Position(system)), layer.LookOf(i)
		colors[usual[i].Color] = true
	}
	if len(colors) < len(s.systems) {
		return apart
	}
	return usual
}

func (s *sliced) compute() error {
	looks := s.looks()
	for _, name := range s.Names() {
		part := s.Slice(name)
		var row []layer.Range
		var sizes []int
		for i, system := range s.systems {
			r := layer.Range{Value: part.Value(system, s.measure.Name), Look: looks[i]}
			r.Low, r.High = s.Interval(name, system, s.measure.Name)
			numbers := []float64{r.Value, r.Low, r.High}
			if err := checkSize("the value of "+system, numbers); err != nil {
				return err
			}
			s.span.add(numbers...)
			row, sizes = append(row, r), append(sizes, scoredItems(part.Scores(system, s.measure.Name)))
		}
		s.sizes, s.ranges = append(s.sizes, sizes), append(s.ranges, row)
	}
	if s.span.empty() {
		return errors.New("every value is undefined")
	}
	return nil
}

func scoredItems(scores evallib.Scores) (n int) {
	for _, skipped := range scores.Skipped() {
		if !skipped {
			n++
		}
	}
	return n
}

func (s *sliced) labels() []string {
	labels := s.Names()
	for i, name := range labels {
		labels[i] = fmt.Sprintf("%s (%s)", name, wording.SliceSize(s.sizes[i]))
	}
	return labels
}

func (s *sliced) rows(names []string) *Figure {
	f := rowsFigure("Scores by "+s.Attribute(), s.measure.Name, names)
	f.plot.X.Min, f.plot.X.Max = s.span.rounded()
	f.plot.Y.Padding, f.leastX = 6, s.span.low
	return f
}

// sideBySide has a row for each slice, in which the systems stand close together.
func (s *sliced) sideBySide() *Figure {
	const systemHeight, gap, rest = 8, 14, 110
	f := s.rows(s.labels())
	f.plot.Y.Label.Text = s.Attribute()
	n := len(s.systems)
	rowHeight := vg.Length(n*systemHeight + gap)
	f.rowsHeight = rowHeight * vg.Length(max(2, len(s.ranges)))
	f.height = min(pageHeight, rest+f.rowsHeight)
	f.plot.Add(layer.Grid{X: true})
	for i, system := range s.systems {
		var ranges layer.Ranges
		for _, row := range s.ranges {
			r := row[i]
			r.Shift = (float64(i) - float64(n-1)/2) * systemHeight / float64(rowHeight)
			ranges = append(ranges, r)
		}
		f.plot.Add(ranges)
		look := ranges[0].Look
		look.Dashes = nil
		f.legend = append(f.legend, entry{system, look})
	}
	return f
}

func (s *sliced) inPanels() *Figure {
	const mostPanels = 12
	if len(s.ranges) > mostPanels {
		return failed("BySlice", fmt.Errorf("%d systems in %d slices are too many to draw; Select at most %d systems, or make at most %d slices",
			len(s.systems), len(s.ranges), layer.Colors, mostPanels))
	}
	var panels []*Figure
	for i, label := range s.labels() {
		ranges := make(layer.Ranges, len(s.systems))
		for j, r := range s.ranges[i] {
			r.Look = layer.LookOf(0)
			ranges[j] = r
		}
		panel := s.rows(s.systems)
		panel.plot.Title.Text = s.Attribute() + ": " + label
		panel.plot.Add(layer.Grid{X: true, Y: true}, ranges)
		panels = append(panels, panel)
	}
	return Grid(min(2, len(panels)), panels...)
}

func (s *sliced) table() *evallib.Table {
	columns := []string{"n", "system", s.measure.Name, "low", "high"}
	heading := wording.AttributeHeading(s.Attribute(), columns...)
	t := evallib.NewTable("Scores by "+s.Attribute(), append([]string{heading}, columns...)...)
	for i, name := range s.Names() {
		for j, r := range s.ranges[i] {
			t.Add(name, s.sizes[i][j], s.systems[j], r.Value, r.Low, r.High)
		}
	}
	return t
}
