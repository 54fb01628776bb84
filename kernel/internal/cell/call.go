package cell

import (
	"context"

	"evalnb/kernel/internal/cell/source"
)

// Call runs compiled code that calls the functions of earlier cells, as Run runs a
// cell: it can be interrupted, and a panic or the error of body is reported.
func (s *Session) Call(ctx context.Context, body func() error) *Error {
	r := &run{workspace: s.workspace.Load(), cell: source.NewIncluded(0, "", "")}
	var message string
	var failed bool
	failure := r.runtime.Call(ctx, func() {
		if err := body(); err != nil {
			message, failed = err.Error(), true // the method may be a cell's
		}
	})
	switch {
	case failure != nil:
		return r.report(ctx, failure)
	case failed:
		return &Error{Name: nameError, Message: message, Traceback: []string{message}}
	}
	return nil
}
