package textfile

import (
	"cmp"
	"strings"

	"evalnb/evallib/internal/diag"
)

// A Reading says how a file was read, so that what was chosen can be shown.
type Reading struct {
	Layout  string // the format, the separator, the header and the columns, for provenance
	Choice  string // a sentence that names the columns, if the file offered others
	Preview Preview
	Answers Answers
}

// Answers is the column that is scored, and what else the file offered. A system's file often carries the gold's
// answers along, under the usual heading, which shows only beside the gold.
type Answers struct {
	Role, Column string
	Spare        []string // the other columns that could play the role
	Hash         uint64   // of the fields, in any order; 0 where the task compares them itself
	IsSure       bool     // the user stated the column, or it is headed as a system's
}

// A Preview is the first rows of a file, under their roles.
type Preview struct {
	Headings []string
	Rows     [][]string
}

// Describe says how the file was read. A later call replaces an earlier one.
func (f *File) Describe(r Reading) { f.reading = r }

// DescribeNotation is [File.Describe] for a file that is no table. It shows the first of count things, such as trees.
func (f *File) DescribeNotation(layout string, headings []string, count int, row func(i int) []string) {
	const rowsShown = 5
	preview := Preview{Headings: headings}
	for i := range min(count, rowsShown) {
		fields := row(i)
		for c, field := range fields {
			fields[c] = Shortened(field)
		}
		preview.Rows = append(preview.Rows, fields)
	}
	f.Describe(Reading{Layout: layout, Preview: preview})
}

// Shortened is the start of a field, for a preview. It is a copy, so that it doesn't keep a whole file in memory.
func Shortened(text string) string {
	const longest = 60
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return strings.Clone(text)
}

// Doubtf warns that the file can be read in another way. Its text should hold a [Call.With] for each.
func (f *File) Doubtf(line int, format string, args ...any) {
	f.Report(line, diag.Warnf(diag.LayoutDoubt, format, args...))
}

// source sums up a file that has been read to its end.
func (f *File) source(digest *Digest) Source {
	if f.reading.Choice != "" {
		f.Report(0, diag.Notef(diag.Columns, "%s", f.reading.Choice))
	}
	layout, stated := f.reading.Layout, f.Call.stated()
	if layout != "" && stated != "" {
		layout += "; stated by " + stated
	}
	return Source{
		Path: f.Name, Digest: digest, Diagnostics: f.said,
		Layout: cmp.Or(layout, stated), Preview: f.reading.Preview, Answers: f.reading.Answers, Call: f.Call,
	}
}
