// Package tabular makes rows of any table, and finds the column of each role. It is the one place
// that fills in what a Loader left unset: no task guesses a separator, a title, a header or a column.
//
//	text, xlsx, JSON, Parquet, npy → rows → title and header → roles
//
// A task describes its columns in a [Spec], and calls [Read], or [Open] for a file that may be large.
package tabular

import "evalnb/evallib/internal/textfile"

// A Row is a row's fields and its line in the file.
type Row = textfile.Row

// A Spec is what a task knows of its tables.
type Spec struct {
	// Roles are settled in this order. The first should be the one that names the item.
	Roles []Role

	// Orders are the usual columns of a file without a header. With none, a header is needed,
	// unless the user states columns by number or IsRow claims the first row.
	Orders []Order

	// AnyHeadings says that the user names the columns, as those of coders. The first row is then
	// a header unless it reads like the rows under it or, if IsRow is set, unless that claims it.
	AnyHeadings bool

	// Matrices says that a table may be all numbers, with a column for each class. Names above those are a header.
	Matrices bool

	// IsRow, if set, reports whether fields are surely data, as when one is a tag.
	// It settles the separator, and tells rows from a title, a header and comments.
	IsRow func(fields []string) bool

	// Ragged lets rows have any number of fields. A column beyond a row's end reads as empty.
	Ragged bool

	// Tokens is for CoNLL's style. It implies Ragged, a quote is a word unless the file quotes
	// its fields, and [Table.Each] gives blank lines and comments too.
	Tokens bool

	// Lists are the dotted paths at which JSON usually holds the rows, such as "data.paragraphs.qas".
	Lists []string

	// Listed, if set, lets JSON map the first role to the second, and that to the third: {"q1": {"d1": 2}}.
	// It gives the third's value for an element of a list, {"q1": ["d1"]}, from its place, counted from 1.
	// In a record, an object such as {"d1": 2} stays one field.
	Listed func(place int) string

	// HashComments is for a format that defines # as a comment: such a line is then never taken for a row.
	HashComments bool
}

// A Role is what a column is for.
type Role struct {
	// Name is the Loader's field that states the column: a string, or a []string for several columns.
	Name string

	// Headings are the usual ones, the likeliest first. One may be a dotted path.
	// A side's own column, such as pred_head or gold_head for "head", wins over them.
	Headings []string

	// Gold and System are headings that only that side's column has.
	Gold, System []string

	// Vague are further headings, which other columns often have too, such as "category".
	Vague []string

	// Optional roles may have no column. The user can then state "none".
	Optional bool

	// Several lets a stated name stand for many columns: those under a path, or of a pattern such as "p_*".
	Several bool

	// Numbered are headings that a role with Several takes with any number after them, as in ref1 and ref2.
	Numbered []string

	// ID is a role that names the rows. It also takes a column such as tweet_id whose values
	// all differ, or else the index that pandas and R write.
	ID bool

	// Answer is the role that is scored. It also takes a heading that names only a side, such as
	// "prediction", and another column of that side raises a doubt.
	Answer bool

	// Classes says that an Answer's values come from a small set, so any column with the same values raises a doubt.
	Classes bool

	// Fits, if set, reports whether a field can play the role.
	Fits func(field string) bool
}

// An Order gives the role of each column, or [Spare] or [Unused]. It may end in [More].
type Order struct {
	Roles []string

	// When, if set, must hold of the first rows.
	When func(rows []Row) bool
}

// The places in an [Order] that have no role.
const (
	Spare  = ""    // a column that stays with the items
	Unused = "-"   // a column that the format has and nothing reads, such as a run's Q0
	More   = "..." // any further columns
)

// In makes the [Order] of these roles.
func In(roles ...string) Order { return Order{Roles: roles} }

// IDHeadings are the headings that name the items in any task.
func IDHeadings() []string {
	return []string{"id", "item", "item id", "topic", "topic id", "qid", "query id"}
}

// IsNumber is a [Role.Fits] for numbers, which may be missing.
func IsNumber(field string) bool { return textfile.IsNumber(field) || textfile.IsMissing(field) }
