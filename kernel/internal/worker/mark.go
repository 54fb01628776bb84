package worker

import (
	"cmp"
	"context"

	"evalnb/evallib/exercise"
	"evalnb/kernel/internal/cell"
	"evalnb/kernel/internal/output"
)

// Mark runs a cell for a grader, with all its output dropped. Origin, if set, names the code in messages.
//
// It gives the verdicts that the code's own statements had as their values. Nothing that is
// printed or passed to display.Show counts, so a function that the code calls can add none.
func (w *Worker) Mark(ctx context.Context, c Cell, origin string) ([]exercise.Verdict, *cell.Error) {
	w.out.begin(func(output.Output) {})
	if err := w.revive(); err != nil {
		return nil, failure("Crash", err.Error())
	}
	if lost := w.lost; lost != "" {
		w.lost = ""
		return nil, failure("Crash", "the process had died: "+lost)
	}
	r := w.exchange(ctx, request{Op: opMark, Code: c.Code, Number: c.Number, Origin: origin}, c)
	if r == nil {
		cause := w.process.cause
		w.process = nil
		return nil, failure("Crash", "the process died: "+cause)
	}
	w.dir = r.Dir
	return r.Verdicts, r.Error
}

func (c *child) mark(j job, verdicts *[]exercise.Verdict) *cell.Error {
	defer c.hideOutput()()
	keep := func(v any) error {
		if verdict, ok := v.(exercise.Verdict); ok {
			*verdicts = append(*verdicts, verdict)
		}
		return nil
	}
	return c.runWithMagics(j.Code, func(code, included string) *cell.Error {
		origin := cmp.Or(included, j.Origin)
		return c.session.Run(j.ctx, cell.Request{Code: code, Number: j.Number, Origin: origin, Show: keep, Result: keep})
	})
}
