// Package diag holds what the library has to say about its input, as data.
// Code decides by a diagnostic's fields, and never by its words.
package diag

import "fmt"

// A Diagnostic is one thing to know before trusting a number. It converts to evallib.Diagnostic.
//
// Its Text leaves out its subject, which [Render] puts in front: the file and line if there are
// any, else the system and the measure. So a system can be renamed, and one cause said once.
type Diagnostic struct {
	Kind     string   `json:"kind"`
	Severity string   `json:"severity"`
	System   string   `json:"system,omitempty"`  // "" if it is about the gold, or about all systems
	Against  []string `json:"against,omitempty"` // if set, it matters only beside one of these systems
	Measure  string   `json:"measure,omitempty"`
	Items    []string `json:"items,omitempty"` // nil unless it is about these items alone
	File     string   `json:"file,omitempty"`
	Line     int      `json:"line,omitempty"`
	Text     string   `json:"text"`
}

// The severities. A warning is a clause without a full stop, and a note is a sentence.
const (
	Warning = "warning"
	Note    = "note"
)

// The kinds. They are saved with results, so a kind is never renamed.
const (
	Encoding     = "encoding"      // bytes that were read as another encoding
	CutOff       = "cut off"       // a sign that a file lacks its end
	SkippedLines = "skipped lines" // a title, comment or row that was not read
	LayoutDoubt  = "layout doubt"  // a file that can be read in more than one way
	Columns      = "columns"       // which columns were scored
	Swapped      = "swapped"       // a sign that the gold and a system were swapped
	SameAsGold   = "same as gold"  // a system that is the gold itself
	MissingItems = "missing items" // items of the gold that a system lacks or leaves unanswered
	ExtraItems   = "extra items"   // items of a system that the gold lacks
	LookAlike    = "look-alike"    // ids or labels that differ only in form
	OddContent   = "odd content"   // data that is well formed, but seldom meant
	Ties         = "ties"          // a value that depends on the order of equal scores
	Setting      = "setting"       // a setting that has no effect, or that the data calls for
	Undefined    = "undefined"     // a value that is 0/0
	Convention   = "convention"    // a value that rests on a convention
	Limit        = "limit"         // something left out because of a limit
	Simulated    = "simulated"     // data that is made up
	Clusters     = "clusters"      // that tests move groups of items
	Slice        = "slice"         // that only some items are scored
	WarningScope = "warning scope" // that the warnings also count items outside a slice
	Selection    = "selection"     // that only some coders count
	Method       = "method"        // a definition or setting that a table must state
	Other        = "other"         // a warning that came as plain text
)

// Warnf makes a warning.
func Warnf(kind, format string, args ...any) Diagnostic {
	return Diagnostic{Kind: kind, Severity: Warning, Text: fmt.Sprintf(format, args...)}
}

// Notef makes a note.
func Notef(kind, format string, args ...any) Diagnostic {
	return Diagnostic{Kind: kind, Severity: Note, Text: fmt.Sprintf(format, args...)}
}

// Warnings makes a warning of each text.
func Warnings(kind string, texts ...string) []Diagnostic {
	var all []Diagnostic
	for _, text := range texts {
		all = append(all, Diagnostic{Kind: kind, Severity: Warning, Text: text})
	}
	return all
}

// At places d in a file. A line of 0 means the whole file.
func (d Diagnostic) At(file string, line int) Diagnostic {
	d.File, d.Line = file, line
	return d
}

// On says which items d is about, so that a slice without them can drop it.
func (d Diagnostic) On(items []string) Diagnostic {
	d.Items = items
	return d
}

// Of says which system d is about.
func (d Diagnostic) Of(system string) Diagnostic {
	d.System = system
	return d
}
