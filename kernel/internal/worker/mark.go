package worker

import (
	"cmp"
	"context"
	"fmt"

	"evalnb/evallib/exercise"
	"evalnb/kernel/internal/cell"
	"evalnb/kernel/internal/output"
)

// A Marking is what a cell gave a grader.
type Marking struct {
	Verdicts     []exercise.Verdict
	EndsInNumber bool // as a test does that gives partial credit in nbgrader
}

// Mark runs a cell for a grader, with all its output dropped. Origin, if set, names the code in messages.
//
// It gives the verdicts that the code's own statements had as their values. Nothing that is
// printed or passed to display.Show counts, so a function that the code calls can add none.
// A truth value that the code ends in is a verdict too.
func (w *Worker) Mark(ctx context.Context, c Cell, origin string) (Marking, *cell.Error) {
	w.out.begin(func(output.Output) {})
	if err := w.revive(); err != nil {
		return Marking{}, cell.NewError("Crash", err.Error())
	}
	if lost := w.lost; lost != "" {
		w.lost = ""
		return Marking{}, cell.NewError("Crash", "the process had died: "+lost)
	}
	r := w.exchange(ctx, request{Op: opMark, Code: c.Code, Number: c.Number, Origin: origin}, c)
	if r == nil {
		cause := w.process.cause
		w.process = nil
		return Marking{}, cell.NewError("Crash", "the process died: "+cause)
	}
	w.dir = r.Dir
	return r.Marking, r.Error
}

func (c *child) mark(j job, m *Marking) *cell.Error {
	defer c.hideOutput()()
	keep := func(v any) error {
		if verdict, ok := v.(exercise.Verdict); ok {
			m.Verdicts = append(m.Verdicts, verdict)
		}
		return nil
	}
	keepLast := func(v any) error {
		switch v := v.(type) {
		case bool:
			return keep(exercise.Verdict{Correct: v, Message: fmt.Sprintf("The check's condition is %t.", v)})
		case int, float64:
			m.EndsInNumber = true
		}
		return keep(v)
	}
	return c.runWithMagics(j.Code, func(code, included string) *cell.Error {
		origin := cmp.Or(included, j.Origin)
		return c.session.Run(j.ctx, cell.Request{Code: code, Number: j.Number, Origin: origin, Show: keep, Result: keepLast})
	})
}
