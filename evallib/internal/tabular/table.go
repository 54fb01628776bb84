package tabular

import (
	"bytes"
	"math"
	"slices"

	"evalnb/evallib/internal/textfile"
)

// A Table is a file's rows, without its title, header, comments and empty rows.
type Table struct {
	// Header has no Fields if the file has no header.
	Header Row
	// Rows has all rows after [Read], and at least the first thousand after [Open].
	Rows []Row
	// Width is the number of columns. Every row has as many fields, unless the Spec is Ragged.
	Width int

	// Format is one of textfile's, such as textfile.JSON. Delimited text is textfile.Text.
	Format string
	// Separator is what splits the lines of text. Quoted is false where a quote is an ordinary letter.
	Separator textfile.Separator
	Quoted    bool

	file   *textfile.File
	spec   Spec
	layout textfile.Layout

	origin        string         // the format in words, for provenance
	headings      headings       // whether the format itself says that there is a header
	longSeparator string         // a stated one of several letters
	topLines      map[int]string // the text of the first rows
	top           int            // the last line of the title and the header
	comments      []Line         // of a Tokens file that was read whole
	streams       bool           // Rows are only the first ones
	mayStream     bool           // the caller goes on with Each
	maps          []node         // if set, Rows are only their first entries

	fileWidth, namedWidth, usualWidth int   // fields in the first row, to its last named one, and in most rows
	margin                            int   // empty columns dropped on the left
	room                              int   // for made-up fields: a huge header over short rows is no table
	rowsAreShort                      bool  // most lack the last columns
	numbering                         []int // each kept column's place in a sheet

	roles       map[string][]Column
	listed      map[string]bool // the roles' headings, folded
	firstHeaded map[string]int  // the first column under each heading
	unused      []int
	numbers     *textfile.NumberStyle

	warnedOfHash, warnedOfFormula, warnedOfShortRows bool
}

// headings says what is known of a header before the rows are looked at.
type headings int

const (
	headerUnknown headings = iota
	headerPresent
	headerAbsent
)

// sampleRows is the number of rows by which a layout is settled.
const sampleRows = 1000

// Read reads a whole table, which has at least one row, and finds the columns of the roles.
func Read(f *textfile.File, spec Spec) (*Table, error) { return load(f, spec, false) }

// Open is [Read] for a file that may be large. Of delimited text it reads only the first rows.
// Go on with [Table.Each] or, if [Table.IsPlain], with the file's own blocks, which then begin under the header.
func Open(f *textfile.File, spec Spec) (*Table, error) { return load(f, spec, !f.Layout.Transposed) }

func load(f *textfile.File, spec Spec, firstRowsOnly bool) (*Table, error) {
	spec.Ragged = spec.Ragged || spec.Tokens
	t := &Table{file: f, spec: spec, layout: f.Layout, Format: FormatOf(f), roles: map[string][]Column{}}
	t.origin, t.room, t.mayStream = t.Format, 1<<22, firstRowsOnly
	var err error
	switch t.Format {
	case textfile.XLSX:
		err = t.readSheet()
	case textfile.Parquet:
		err = t.readParquet(f.Binary())
	case textfile.Npy:
		err = t.readNpy(f.Binary())
	case textfile.JSON:
		err = t.readJSON()
	default:
		t.streams = firstRowsOnly
		err = t.readText()
	}
	if err != nil {
		return nil, err
	}
	if err := t.settleShape(); err != nil {
		return nil, err
	}
	if err := t.settleRoles(); err != nil {
		return nil, err
	}
	if t.streams {
		t.skipTop()
	}
	t.describe()
	return t, nil
}

// FormatOf gives the format that [Read] would find, and leaves the file unread. JSON Lines is textfile.JSON.
func FormatOf(f *textfile.File) string {
	switch stated := f.Layout.Format; {
	case f.BinaryFormat() != "":
		return f.BinaryFormat()
	case stated == textfile.JSON || stated == textfile.JSONLines:
		return textfile.JSON
	case stated == "" && f.Layout.Separator == "" && isJSON(f):
		return textfile.JSON
	}
	return textfile.Text
}

func (t *Table) readText() error {
	text, most := "", math.MaxInt
	if t.streams {
		text, most = string(t.file.Peek().Data), sampleRows+textfile.MostTitleLines+1
	} else {
		var err error
		if text, err = t.file.ReadAll(); err != nil {
			return err
		}
	}
	t.split(text, most)
	return nil
}

// skipTop leaves the file at the first line under the title and the header.
func (t *Table) skipTop() {
	block, _ := t.file.NextBlock(nil)
	for ; block.FirstLine <= t.top && len(block.Data) > 0; block.FirstLine++ {
		_, block.Data, _ = bytes.Cut(block.Data, []byte("\n"))
	}
	t.file.Unread(block)
}

// IsPlain reports whether a parser may read on in the file's blocks, split each line at the Separator, and find
// a column at its At. Comments, blank lines and a repeated header are then the parser's to skip.
func (t *Table) IsPlain() bool {
	for _, columns := range t.roles {
		if slices.ContainsFunc(columns, func(c Column) bool { return c.path != nil }) {
			return false
		}
	}
	statesValues := t.layout.Missing != nil || t.layout.Rename != nil
	isOrdinary := t.Separator != textfile.Bar && t.longSeparator == "" && t.layout.Comment == ""
	return t.streams && t.margin == 0 && isOrdinary && !statesValues
}

// A Line is a row or, with no Fields, a comment or a blank line of a Tokens file.
type Line struct {
	Row
	Comment string // with its mark
}

// Each passes every row to use, in order. After [Open] it reads the file as it goes, and can be called once.
func (t *Table) Each(use func(Line) error) error {
	if t.streams {
		return t.eachOfText(use)
	}
	if t.maps != nil {
		return t.eachOfMaps(use)
	}
	hasLines := t.spec.Tokens && !t.layout.Transposed && (t.Format == textfile.Text || t.Format == textfile.XLSX)
	comments, line := t.comments, t.top+1
	for _, row := range t.Rows {
		for ; hasLines && line < row.Line; line++ {
			between := Line{Row: Row{Line: line}}
			for len(comments) > 0 && comments[0].Line <= line {
				if comments[0].Line == line {
					between.Comment = comments[0].Comment
				}
				comments = comments[1:]
			}
			if err := use(between); err != nil {
				return err
			}
		}
		line = row.Line + 1
		if err := use(Line{Row: row}); err != nil {
			return err
		}
	}
	return nil
}

// File is the file that is being read.
func (t *Table) File() *textfile.File { return t.file }

// HasHeader reports whether the columns have headings.
func (t *Table) HasHeader() bool { return t.Header.Fields != nil }

// Sample gives up to a thousand rows, spread over those that were read, to judge a column by.
func (t *Table) Sample() []Row {
	if len(t.Rows) <= sampleRows {
		return t.Rows
	}
	sample := make([]Row, sampleRows)
	for i := range sample {
		sample[i] = t.Rows[int64(i)*int64(len(t.Rows))/sampleRows]
	}
	return sample
}

// With gives the user's call with one setting changed, ready to paste.
func (t *Table) With(setting string, value any) string {
	return t.file.Call.With(textfile.Settings{setting: value})
}
