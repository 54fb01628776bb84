package evallib

import (
	"evalnb/evallib/internal/diag"
	"evalnb/internal/lent"
)

func init() {
	lent.DistinctNames = func(a, b any) (string, string) { return distinctNames(a.(Scores), b.(Scores)) }
	lent.Notes = func(diagnostics any) []string {
		return notesOf(mapSlice(diagnostics.([]Diagnostic), func(d Diagnostic) diag.Diagnostic { return diag.Diagnostic(d) }))
	}
}
