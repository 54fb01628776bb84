package agreement

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/internal/view"
)

// A Unit is a stretch of text or time that a coder marked, in characters, tokens or seconds.
type Unit struct {
	Coder, Label  string
	Start, Length int
}

func (u Unit) end() int { return u.Start + u.Length }

// Units are what coders marked when they also had to find where each unit begins and ends.
type Units struct {
	units  []Unit // by start
	source textfile.Source
}

const farthest = 1e12

// NewUnits checks and copies units. One coder's units with the same label must not overlap.
//
//	agreement.NewUnits(agreement.Unit{Coder: "ann", Start: 2, Length: 8}, agreement.Unit{Coder: "bob", Start: 4, Length: 4})
func NewUnits(units ...Unit) (*Units, error) {
	units = slices.Clone(units)
	for i, u := range units {
		units[i].Coder, units[i].Label = textfile.Composed(u.Coder), textfile.Composed(u.Label)
	}
	return newUnits(units, &origin{}, func(i int, err error) error { return fmt.Errorf("unit %d: %w", i+1, err) })
}

func newUnits(units []Unit, from *origin, place func(int, error) error) (*Units, error) {
	if len(units) == 0 {
		return nil, errors.New("there are no units")
	}
	order := make([]int, len(units))
	for i, u := range units {
		order[i] = i
		switch {
		case u.Coder == "":
			return nil, place(i, errors.New("the coder is empty"))
		case u.Length < 1 || float64(u.Length) > farthest || math.Abs(float64(u.Start)) > farthest:
			return nil, place(i, fmt.Errorf("the start is %d and the length %d; a length must be 1 or more, and neither beyond 10^12", u.Start, u.Length))
		}
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(cmp.Compare(units[i].Start, units[j].Start), i-j) })
	all, last := &Units{}, map[[2]string]Unit{}
	for _, i := range order {
		u := units[i]
		key := [2]string{u.Coder, u.Label}
		if before, seen := last[key]; seen && before.end() > u.Start {
			return nil, place(i, fmt.Errorf("the unit at %d overlaps the one at %d, by the same coder (%s) and with the same label; join them", u.Start, before.Start, u.Coder))
		}
		last[key], all.units = u, append(all.units, u)
	}
	alike := slices.Concat(names.LookAlikes("coder", all.coders()), names.LookAlikes("label", all.Labels()))
	all.source.Diagnostics = append(from.warnings(diag.LookAlike, alike...), from.unnamed("coder", all.coders())...)
	return all, nil
}

func readUnits(open task.Opener) (all *Units, err error) {
	source, err := open(func(f *textfile.File) error {
		t, err := unitsTable(f)
		if err == nil {
			all, err = unitsOf(t)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	all.source = source.With(all.source.Diagnostics...)
	return all, nil
}

func unitsTable(f *textfile.File) (*tabular.Table, error) {
	extent := tabular.Role{Name: "Length", Headings: []string{"length", "duration"}, Optional: true}
	if f.Call.Stated("End") != nil {
		extent = tabular.Role{Name: "End"}
	}
	if err := checkRoles(f.Call, "this table of units", "Coder", "Label", "Start", extent.Name); err != nil {
		return nil, err
	}
	t, err := tabular.Read(f, tabular.Spec{Roles: []tabular.Role{
		{Name: "Coder", Headings: headings(coderWords)},
		{Name: "Label", Headings: headings("label category type class tag"), Optional: true},
		{Name: "Start", Headings: []string{"start", "begin", "offset", "start offset"}, Fits: tabular.IsNumber},
		extent,
	}})
	if err != nil {
		return nil, err
	}
	others := slices.DeleteFunc(t.Spare(), isRemarks)
	switch end := t.Find("end", "stop", "end offset"); {
	case !t.Column(extent.Name).Found() && end.Found():
		return nil, f.Errorf(t.Header.Line, "an end may or may not be part of its unit; if it is the first position "+
			"after it, use %s, and if not, give the length in its place", t.With("End", end.Name()))
	case !t.Column(extent.Name).Found():
		return nil, t.Lacks("Length")
	case !t.Column("Label").Found() && !t.IsStated("Label") && len(others) > 0:
		return nil, fmt.Errorf("%w; if the units have none, %s", t.Lacks("Label"), t.With("Label", textfile.None))
	}
	for _, column := range t.Spare() {
		words := textfile.WordsOf(column.Heading)
		if words.Has("document doc file item sentence") || len(words) > 1 && words.EndIn("id") {
			f.Warnf(t.Header.Line, "the column %s is ignored: all units lie on one continuum, "+
				"so offsets must run on from one to the next", column.Heading)
		}
	}
	return t, nil
}

func unitsOf(t *tabular.Table) (*Units, error) {
	f, units := t.File(), make([]Unit, len(t.Rows))
	coder, label, start, extent := t.Column("Coder"), t.Column("Label"), t.Column("Start"), t.Column("Length")
	hasEnds := t.IsStated("End")
	if hasEnds {
		extent = t.Column("End")
	}
	for i, row := range t.Rows {
		from, startErr := wholeNumber(f, start, row)
		length, extentErr := wholeNumber(f, extent, row)
		if err := cmp.Or(startErr, extentErr); err != nil {
			return nil, err
		}
		if hasEnds {
			length -= from
		}
		units[i] = Unit{Coder: coder.Text(row), Label: label.Value(row), Start: from, Length: length}
	}
	if last := len(units) - 1; lastCoderStopsEarly(units) {
		f.Report(t.Rows[last].Line, diag.Warnf(diag.CutOff, "the last coder, %s, stops long before all others; "+
			"if the file was cut off, the lost units count as missed", units[last].Coder))
	}
	place := func(i int, err error) error { return f.Errorf(t.Rows[i].Line, "%w", err) }
	return newUnits(units, &origin{path: f.Name}, place)
}

func wholeNumber(f *textfile.File, column tabular.Column, row tabular.Row) (int, error) {
	v, err := column.Float(row)
	if err == nil && (v != math.Trunc(v) || math.Abs(v) > farthest) {
		err = f.Errorf(row.Line, "the %s is %v; it must be a whole number up to 10^12, so count in smaller or larger steps",
			column.Title(), v)
	}
	return int(v), err
}

func (u *Units) distinct(of func(Unit) string) []string {
	var seen vocabulary
	for _, unit := range u.units {
		seen.index(of(unit))
	}
	return slices.Sorted(slices.Values(seen.names))
}

func (u *Units) coders() []string { return u.distinct(func(u Unit) string { return u.Coder }) }

// Labels gives the labels in use, sorted.
func (u *Units) Labels() []string { return u.distinct(func(u Unit) string { return u.Label }) }

func (u *Units) headline() string {
	return fmt.Sprintf("%s by %s (%s)", names.Count(len(u.units), "unit"), names.Count(len(u.coders()), "coder"), names.List(u.Labels(), 8))
}

// String gives the numbers of units and coders, the labels and any warnings.
func (u *Units) String() string {
	return view.Summary(u.headline(), nil, u.source.Warnings()).String()
}

// MIMEBundle shows the first rows under their roles.
func (u *Units) MIMEBundle() (map[string][]byte, error) { return task.Preview(u.headline(), u.source) }

// Diagnostics gives the warnings and notes on how the units were read. Every coefficient repeats them.
func (u *Units) Diagnostics() []evallib.Diagnostic { return published(u.source.Diagnostics) }
