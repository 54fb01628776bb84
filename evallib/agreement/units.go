package agreement

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"evalnb/evallib/internal/names"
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
	units    []Unit // by start
	warnings []string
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
	return newUnits(units, func(i int, err error) error { return fmt.Errorf("unit %d: %w", i+1, err) })
}

func newUnits(units []Unit, place func(int, error) error) (*Units, error) {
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
	all.warnings = slices.Concat(names.LookAlikes("coder", all.coders()), unnamed("coder", all.coders()), names.LookAlikes("label", all.Labels()))
	return all, nil
}

// LoadUnits reads a table with the columns coder, start, length and, if there are several, label
// (or category).
//
//	coder,label,start,length
//	ann,person,2,8
func LoadUnits(path string) (*Units, error) { return readUnits(task.File(path)) }

// ReadUnits is [LoadUnits] from a reader.
func ReadUnits(r io.Reader) (*Units, error) { return readUnits(task.Reader("units", r)) }

func readUnits(open task.Opener) (all *Units, err error) {
	source, err := open(func(f *textfile.File) (err error) {
		all, err = parseUnits(f)
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, warning := range all.warnings {
		all.warnings[i] = cmp.Or(source.Path, "units") + ": " + warning
	}
	all.warnings = append(source.Warnings(), all.warnings...)
	return all, nil
}

func parseUnits(f *textfile.File) (*Units, error) {
	table, err := f.ReadTable()
	if err != nil {
		return nil, err
	}
	header, err := table.TakeHeader()
	if err != nil {
		return nil, err
	}
	coder, label := coderColumn(header), findAny(header, "label", "category", "type", "class", "tag")
	numbers := [2]int{header.Find("start", "begin", "offset"), header.Find("length", "duration")}
	if min(coder, numbers[0], numbers[1]) < 0 || (label < 0 && len(slices.DeleteFunc(slices.Clone(header.Fields), isRemarks)) > 3) {
		hint := ""
		if numbers[1] < 0 && header.Find("end", "stop") >= 0 {
			hint = "; an end may or may not be part of its unit, so give the length in its place"
		}
		return nil, f.Errorf(header.Line, "the first row must name the columns coder, label, start and length, but has %s%s", names.List(header.Fields, 8), hint)
	}
	for column, heading := range header.Fields {
		switch words := textfile.WordsOf(heading); {
		case heading == "" || slices.Contains([]int{coder, label, numbers[0], numbers[1]}, column):
		case words.Has("document doc file item sentence") || len(words) > 1 && words.EndIn("id"):
			f.Warnf(header.Line, "the column %s is ignored: all units lie on one continuum, so offsets must run on from one to the next", heading)
		case !isRemarks(heading):
			f.Warnf(header.Line, "the column %s is ignored", heading)
		}
	}
	units := make([]Unit, len(table.Rows))
	for i, row := range table.Rows {
		if units[i].Coder = row.Fields[coder]; label >= 0 {
			units[i].Label = row.Fields[label]
		}
		for n, field := range []*int{&units[i].Start, &units[i].Length} {
			v, err := table.Number(row, numbers[n])
			if err != nil {
				return nil, err
			}
			if v != math.Trunc(v) || math.Abs(v) > farthest {
				return nil, f.Errorf(row.Line, "the %s is %v; it must be a whole number up to 10^12, so count in smaller or larger steps", header.Fields[numbers[n]], v)
			}
			*field = int(v)
		}
	}
	if len(units) > 0 && lastCoderStopsEarly(units) {
		f.Warnf(table.Rows[len(units)-1].Line, "the last coder, %s, stops long before all others; if the file was cut off, the lost units count as missed", units[len(units)-1].Coder)
	}
	return newUnits(units, func(i int, err error) error { return f.Errorf(table.Rows[i].Line, "%w", err) })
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

// String gives the numbers of units and coders, the labels and any warnings.
func (u *Units) String() string {
	headline := fmt.Sprintf("%s by %s (%s)", names.Count(len(u.units), "unit"), names.Count(len(u.coders()), "coder"), names.List(u.Labels(), 8))
	return view.Summary(headline, nil, u.warnings).String()
}
