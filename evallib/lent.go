package evallib

import (
	"evalnb/evallib/internal/diag"
	"evalnb/internal/lent"
)

func init() {
	lent.Notes = func(diagnostics any) []string {
		return notesOf(mapSlice(diagnostics.([]Diagnostic), func(d Diagnostic) diag.Diagnostic { return diag.Diagnostic(d) }))
	}
}
