package agreement

import (
	"fmt"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/textfile"
)

// An origin is where ratings came from. Those made from them share it.
type origin struct {
	path              string        // "" for values typed in a cell
	call              textfile.Call // for a doubt to print its cure
	missing           []string      // the marks for no rating that were stated or seen
	codersAreHeadings bool
	anonymous         bool // the coders are unknown, and only number each item's ratings
	isMatrix          bool // the items are made up
}

// cure gives the call that reads the file with one setting changed, or else other advice.
func (o *origin) cure(setting string, value any, otherwise string) string {
	if o.call.Loader == nil {
		return otherwise
	}
	return "use " + o.call.With(textfile.Settings{setting: value})
}

func (o *origin) warnings(kind string, texts ...string) []diag.Diagnostic {
	all := diag.Warnings(kind, texts...)
	for i := range all {
		all[i].File = o.path
	}
	return all
}

func (o *origin) warningf(kind, format string, args ...any) []diag.Diagnostic {
	return o.warnings(kind, fmt.Sprintf(format, args...))
}

func (r *Ratings) diagnostics() []diag.Diagnostic { return slices.Concat(r.said, r.doubts) }

// Warnings lists what looked wrong when the ratings were read. Every coefficient repeats them.
func (r *Ratings) Warnings() []string { return diag.Render(r.diagnostics(), diag.Warning) }

// Diagnostics gives the warnings as data, with the notes on which columns were read and which items kept.
func (r *Ratings) Diagnostics() []evallib.Diagnostic { return published(r.diagnostics()) }

func published(said []diag.Diagnostic) (all []evallib.Diagnostic) {
	for _, d := range said {
		d.Against, d.Items = slices.Clone(d.Against), slices.Clone(d.Items)
		all = append(all, evallib.Diagnostic(d))
	}
	return all
}

func unpublished(all []evallib.Diagnostic) (said []diag.Diagnostic) {
	for _, d := range all {
		said = append(said, diag.Diagnostic(d))
	}
	return said
}

// footnoted puts the notes and warnings under a table.
func footnoted(t *evallib.Table, said []diag.Diagnostic) *evallib.Table {
	t.Note(diag.Render(said, diag.Note)...)
	t.Warn(diag.Render(said, diag.Warning)...)
	return t
}
