package regression

import (
	"fmt"
	"io"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Loader states which columns to read. Each role takes a heading, a dotted JSON path, or a column's
// number from 1. The zero Loader goes by the headings.
//
//	regression.Loader{Item: "pair", Value: "bert"}.LoadSystems("predictions.csv")
type Loader struct {
	Item   string // the ids; with "none", items pair by position
	Value  string
	Layout evallib.Layout
}

// LoadGold reads a table with an id and a number for each item, or a number on each line.
// Any other columns become attributes, for slices.
func LoadGold(path string) (*Gold, error) { return Loader{}.LoadGold(path) }

// ReadGold is [LoadGold] for a reader.
func ReadGold(r io.Reader) (*Gold, error) { return Loader{}.ReadGold(r) }

// LoadSystems reads one system from each file that the patterns match, in the format of [LoadGold].
func LoadSystems(patterns ...string) ([]*System, error) { return Loader{}.LoadSystems(patterns...) }

// ReadSystem reads one system from a reader.
func ReadSystem(name string, r io.Reader) (*System, error) { return Loader{}.ReadSystem(name, r) }

// LoadGold is the function [LoadGold] with these settings.
func (l Loader) LoadGold(path string) (*Gold, error) { return format.With(l).LoadGold(path) }

// ReadGold is the function [ReadGold] with these settings.
func (l Loader) ReadGold(r io.Reader) (*Gold, error) { return format.With(l).ReadGold(r) }

// LoadSystems is the function [LoadSystems] with these settings.
func (l Loader) LoadSystems(patterns ...string) ([]*System, error) {
	return format.With(l).LoadSystems(patterns)
}

// ReadSystem is the function [ReadSystem] with these settings.
func (l Loader) ReadSystem(name string, r io.Reader) (*System, error) {
	return format.With(l).ReadSystem(name, r)
}

var format = task.Format[Gold, System]{
	Gold: func(open task.Opener) (g *Gold, err error) {
		g = &Gold{}
		g.source, err = open(g.parse)
		return g, err
	},
	System: func(name string, open task.Opener) (s *System, err error) {
		s = &System{name: name}
		s.source, err = open(s.parse)
		return s, err
	},
}

func specFor(f *textfile.File) tabular.Spec {
	spec := tabular.Spec{
		Roles: []tabular.Role{
			{Name: "Item", Headings: []string{"id", "item", "item id"}, ID: true, Optional: true},
			{
				Name: "Value", Headings: []string{"value", "score", "similarity", "rating"}, Vague: []string{"label", "target", "y"},
				Gold:   []string{"gold", "truth", "y true", "actual", "human", "gold score", "true score", "human score"},
				System: []string{"prediction", "predictions", "predicted", "pred", "y pred", "system", "predicted score", "pred score"},
				Answer: true, Fits: tabular.IsNumber,
			},
		},
		Orders: []tabular.Order{tabular.In("Value"), tabular.In("Item", "Value")},
	}
	if f.BinaryFormat() == textfile.Npy { // a matrix has no ids
		spec.Orders = spec.Orders[:1]
	}
	return spec
}

func (s *series) parse(f *textfile.File) error {
	t, err := tabular.Read(f, specFor(f))
	if err != nil {
		return err
	}
	if err := s.readValues(t); err != nil {
		return err
	}
	for _, column := range t.Spare() {
		s.spare = append(s.spare, task.Column(column.Name(), column.Texts()))
	}
	if item := t.Column("Item"); item.Found() {
		s.isIndex = item.IsIndex() && !t.IsStated("Item")
		s.ids, err = t.IDs("item", "remove one, or "+cureOfRepeats(t), item)
	}
	return err
}

func (s *series) readValues(t *tabular.Table) (err error) {
	f, column := t.File(), t.Column("Value")
	mayLack := f.Call.Author == textfile.System || f.Layout.Missing != nil
	s.column, s.values = column.Name(), make([]float64, len(t.Rows))
	for i, row := range t.Rows {
		if column.IsMissing(row) {
			if !mayLack {
				return f.Errorf(row.Line, "the gold has no value for the item; to leave such items out, use %s",
					t.With("Layout.Missing", []string{column.Text(row)}))
			}
			s.values[i] = math.NaN()
			continue
		}
		if s.values[i], err = column.Float(row); err != nil {
			if i == 0 && !t.HasHeader() {
				return fmt.Errorf("%w; if that line is a header, use %s", err, t.With("Layout.Header", true))
			}
			return err
		}
		if math.Abs(s.values[i]) > largest {
			return f.Errorf(row.Line, "the value %g is too large; values must lie within ±%g", s.values[i], largest)
		}
	}
	if !slices.ContainsFunc(s.values, func(v float64) bool { return !math.IsNaN(v) }) {
		return f.Errorf(0, "no item has a value in %v", column)
	}
	return nil
}

func cureOfRepeats(t *tabular.Table) string {
	isWholePart := t.Width == 2 && t.Separator == textfile.Comma && !t.HasHeader() && t.Column("Item").Share(textfile.IsNumber) == 1
	if isWholePart {
		return "if each line is one number with a decimal comma, use " + t.With("Layout.Separator", textfile.None)
	}
	return "pair the items by position with " + t.With("Item", textfile.None)
}
