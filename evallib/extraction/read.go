package extraction

import (
	"io"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Loader says how files are laid out. A role takes a heading, a dotted path in JSON, or a column's
// number from 1. What you leave unset is worked out from the file.
//
//	extraction.Loader{Message: "doc", Value: "span.text"}.LoadSystems("out/*.jsonl")
type Loader struct {
	Message, Slot, Value string
	Template             string // "none" gives each message one template
	Layout               evallib.Layout
}

// LoadGold reads a table with a row for each [Fill], under a header:
//
//	message,template,slot,value
//	m1,1,company,Burns Fry Ltd. | Burns Fry
//	m2,-,-,-
func LoadGold(path string) (*Gold, error) { return Loader{}.LoadGold(path) }

// ReadGold is [LoadGold] for a reader.
func ReadGold(r io.Reader) (*Gold, error) { return Loader{}.ReadGold(r) }

// LoadSystems reads one system from each file that the patterns match, and names it after the file.
// The format is that of [LoadGold].
func LoadSystems(patterns ...string) ([]*System, error) { return Loader{}.LoadSystems(patterns...) }

// ReadSystem reads one system from a reader.
func ReadSystem(name string, r io.Reader) (*System, error) { return Loader{}.ReadSystem(name, r) }

// LoadGold is the package's [LoadGold] with these settings.
func (l Loader) LoadGold(path string) (*Gold, error) { return format.With(l).LoadGold(path) }

// ReadGold is the package's [ReadGold] with these settings.
func (l Loader) ReadGold(r io.Reader) (*Gold, error) { return format.With(l).ReadGold(r) }

// LoadSystems is the package's [LoadSystems] with these settings.
func (l Loader) LoadSystems(patterns ...string) ([]*System, error) {
	return format.With(l).LoadSystems(patterns)
}

// ReadSystem is the package's [ReadSystem] with these settings.
func (l Loader) ReadSystem(name string, r io.Reader) (*System, error) {
	return format.With(l).ReadSystem(name, r)
}

// MIMEBundle shows the file's first rows under their roles.
func (g *Gold) MIMEBundle() (map[string][]byte, error) { return task.Preview(g.String(), g.source) }

// MIMEBundle shows the file's first rows under their roles.
func (s *System) MIMEBundle() (map[string][]byte, error) { return task.Preview(s.String(), s.source) }

var format = task.Format[Gold, System]{
	Gold: func(open task.Opener) (_ *Gold, err error) {
		b := builder{isGold: true}
		if b.source, err = open(b.parse); err != nil {
			return nil, err
		}
		return b.gold()
	},
	System: func(name string, open task.Opener) (_ *System, err error) {
		var b builder
		b.source, err = open(b.parse)
		return &System{name, b.finish()}, err
	},
}

var spec = tabular.Spec{Roles: []tabular.Role{
	{Name: "Message", Headings: []string{"message", "message id", "document", "doc id", "doc", "id"}},
	{Name: "Template", Headings: []string{"template", "template id", "event", "event id"}, Optional: true},
	{Name: "Slot", Headings: []string{"slot", "role", "field"}},
	{Name: "Value", Headings: []string{"value", "fill", "filler"}, Answer: true},
}}

func (b *builder) parse(f *textfile.File) error {
	t, err := tabular.Read(f, spec)
	if err != nil {
		return err
	}
	message, template, slot, value := t.Column("Message"), t.Column("Template"), t.Column("Slot"), t.Column("Value")
	for _, row := range t.Rows {
		if err := b.add(Fill{message.Text(row), template.Text(row), slot.Value(row), value.Value(row)}); err != nil {
			return f.Errorf(row.Line, "%w", err)
		}
	}
	scores := t.Confidences()
	if b.isGold && scores.Found() {
		f.Report(t.Header.Line, diag.Warnf(diag.Swapped, "the column %q belongs to a system, and is ignored; check that the gold and the system are not swapped", scores.Heading))
	}
	// A column that is the same throughout a message can't tell its templates apart.
	b.spare = task.SpareColumns(t, message)
	varying := len(t.Spare()) - len(b.spare)
	_, isMisspelt := names.Nearest("template", t.Header.Fields)
	if isMisspelt || varying > 1 || varying == 1 && !scores.Found() {
		task.DoubtUnnamed(t, "Template", "each message has one template")
	}
	return nil
}
