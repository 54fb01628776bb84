package cell

import "evalnb/kernel/internal/symbols"

// A Request is one cell to run. Its functions may be nil; they are called on
// the goroutine that runs the cell's statements.
type Request struct {
	Code   string
	Number int               // the execution count, for "cell 3, line 2"
	Origin string            // for included code, its name in messages, as "measures.go"
	Show   func(v any) error // a figure, table or result in mid-cell; an error stops the cell
	Result func(v any) error // the last expression
	Notice func(text string) // warnings and notices: a display, not a stream
}

// An Error says why a cell was rejected or stopped, in plain text.
type Error struct {
	Name, Message string
	Traceback     []string // the whole report, a line each
}

// NewError makes an Error whose whole report is its message.
func NewError(name, message string) *Error {
	return &Error{Name: name, Message: message, Traceback: []string{message}}
}

func (e *Error) Error() string { return e.Name + ": " + e.Message }

// A Completion offers replacements for the bytes code[Start:End].
type Completion struct {
	Start, End int
	Matches    []Match
}

// A Match is one replacement. Kind is a word that JupyterLab has an icon for,
// such as "function", "instance", "module" or "path".
type Match struct{ Text, Kind, Signature string }

// A Name is something that a cell declared. Kind is "var", "const", "func" or "type".
type Name struct{ Name, Kind, Type string }

// A Package is a preloaded package.
type Package = symbols.Package

// Files lists the files and folders whose paths start with the prefix.
func Files(prefix string) []Match { return filesStarting(prefix) }

// Packages lists the preloaded packages, sorted by name.
func Packages() []Package { return symbols.Packages() }
