package agreement

import (
	"fmt"
	"io"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Loader says which columns to read, for a file whose headings don't speak for themselves.
// A column is a heading, or else a dotted path into JSON or a number from 1. In a list of
// columns, "r_*" stands for all that begin so.
//
//	agreement.Loader{Label: "severity"}.LoadRatings("labels.csv")
type Loader struct {
	// These name columns. Setting Coder or Label says that the table is long.
	// With Item "none" the rows of a wide table are numbered, and with Coder "none" the coders are unknown.
	Item, Coder, Label string

	// Coders names the columns of a wide table that hold ratings; the others become the items' attributes.
	// If the first column is among them, the items are numbered.
	Coders []string

	// Missing lists what means no rating, in place of NA, N/A, NaN and null. An empty cell always does.
	// A number matches however it is spelt: -99 and -99.0. Layout.Missing does the same.
	Missing []string

	// Group is a column that names an item together with Item, as a query does with a document.
	Group string

	// Labels, in place of Label, are columns of 0 and 1, each headed by a label. A rating is the set of those with 1.
	Labels []string

	// Items are the columns that hold ratings in a table with a row for each coder, as a form's export has.
	Items []string

	// Counts are columns, each headed by a label, that say how many coders gave it to the row's item.
	Counts []string

	// These name the columns of units. End, in place of Length, is the first position after a unit.
	Start, Length, End string

	Layout evallib.Layout
}

// LoadRatings reads a table of ratings, in any of the formats of [evallib.Layout]. It may be wide, with a
// row per item, or long, with a row per rating. An empty cell or NA is a missing rating.
//
//	item,ann,bob        item,coder,label
//	1,yes,no            1,ann,yes
//	2,no,               1,bob,no
func LoadRatings(path string) (*Ratings, error) { return Loader{}.LoadRatings(path) }

// ReadRatings is [LoadRatings] from a reader, such as strings.NewReader(text).
func ReadRatings(r io.Reader) (*Ratings, error) { return Loader{}.ReadRatings(r) }

// LoadUnits reads a table with the columns coder, start, length and, if there are several, label
// (or category).
//
//	coder,label,start,length
//	ann,person,2,8
func LoadUnits(path string) (*Units, error) { return Loader{}.LoadUnits(path) }

// ReadUnits is [LoadUnits] from a reader.
func ReadUnits(r io.Reader) (*Units, error) { return Loader{}.ReadUnits(r) }

// LoadRatings is the function [LoadRatings] with these settings.
func (l Loader) LoadRatings(path string) (*Ratings, error) {
	return l.ratings(task.FileFor(l.call("LoadRatings"), path))
}

// ReadRatings is the function [ReadRatings] with these settings.
func (l Loader) ReadRatings(r io.Reader) (*Ratings, error) {
	return l.ratings(task.ReaderFor(l.call("ReadRatings"), "ratings", r))
}

// LoadUnits is the function [LoadUnits] with these settings.
func (l Loader) LoadUnits(path string) (*Units, error) {
	return readUnits(task.FileFor(l.call("LoadUnits"), path))
}

// ReadUnits is the function [ReadUnits] with these settings.
func (l Loader) ReadUnits(r io.Reader) (*Units, error) {
	return readUnits(task.ReaderFor(l.call("ReadUnits"), "units", r))
}

func (l Loader) call(method string) textfile.Call { return textfile.Call{Loader: l, Method: method} }

// missing is nil unless marks were stated.
func (l Loader) missing() []string {
	if l.Missing == nil && l.Layout.Missing == nil {
		return nil
	}
	return append(append([]string{}, l.Missing...), l.Layout.Missing...)
}

// checkRoles refuses a stated role that a kind of table doesn't have.
func checkRoles(call textfile.Call, table string, own ...string) error {
	all := []string{"Item", "Coder", "Label", "Coders", "Group", "Labels", "Items", "Counts", "Start", "Length", "End"}
	for _, role := range all {
		if call.Stated(role) != nil && !slices.Contains(own, role) {
			return fmt.Errorf("the Loader's %s has no place in %s; set one or the other", role, table)
		}
	}
	return nil
}
