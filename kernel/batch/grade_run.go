package batch

import (
	"cmp"
	"context"
	"fmt"
	"go/types"
	"os"
	"slices"
	"strings"

	"evalnb/evallib/exercise"
	"evalnb/kernel/internal/cell"
	"evalnb/kernel/internal/worker"
)

// timeoutsAllowed is how many times a cell's limit a whole submission may take.
const timeoutsAllowed = 3

// An outcome is what one step came to.
type outcome struct {
	step
	verdicts []exercise.Verdict
	failure  *cell.Error
}

// earns reports whether a check ran to its end and found everything right.
func (o outcome) earns() bool {
	isWrong := func(v exercise.Verdict) bool { return !v.Correct }
	return o.failure == nil && len(o.verdicts) >= o.check.verdicts && !slices.ContainsFunc(o.verdicts, isWrong)
}

// The names of failures that are the grader's own.
const (
	timedOut   = "Timeout"
	notReached = "NotReached"
	hiddenName = "HiddenName"
)

func failed(name, format string, values ...any) *cell.Error {
	message := fmt.Sprintf(format, values...)
	return &cell.Error{Name: name, Message: message, Traceback: []string{message}}
}

// tryMaster runs the master as a submission. A check that can't run there would cost every student its points.
func (g Grader) tryMaster(ctx context.Context, a *assignment) error {
	outcomes, declared, err := g.run(ctx, a, a.notebook)
	if err != nil {
		return err
	}
	for _, o := range outcomes {
		switch {
		case o.failure != nil && o.failure.Name == timedOut:
			return fmt.Errorf("%s: the master itself is too slow: %s; raise --timeout", a.path, o.problem())
		case o.failure != nil && !o.mayFail:
			const advice = "The master must run without an error; --data copies a file that it needs."
			return fmt.Errorf("%s: the master itself fails:\n%s\n%s", a.path, strings.Join(o.failure.Traceback, "\n"), advice)
		case o.check != nil && len(o.verdicts) == 0 && !o.check.cell.isWholeCheck():
			return fmt.Errorf("%s: %s gives no verdict", a.path, o.code)
		case o.check != nil && len(o.verdicts) > 0:
			o.check.name = cmp.Or(o.verdicts[0].Exercise, o.check.name)
			o.check.verdicts = len(o.verdicts)
		}
	}
	a.declared = declared
	a.nameChecks()
	g.warnOfLooseChecks(a)
	return nil
}

// warnOfLooseChecks names each check that takes more than one name from the submission: all but its answer are open to change.
func (g Grader) warnOfLooseChecks(a *assignment) {
	for _, c := range a.checks {
		taken := slices.DeleteFunc(c.names(), func(name string) bool { return !a.declared[name] })
		if len(taken) > 1 && !c.cell.isWholeCheck() {
			fmt.Fprintf(g.Log, "Warning: %s takes %s from the submission. Put what is no answer into the check itself, in a cell tagged %q.\n",
				c.name, strings.Join(taken, ", "), checkTag)
		}
	}
}

// mark runs one submission. A fault of the student's is no error.
func (g Grader) mark(ctx context.Context, a *assignment, s *submission) (err error) {
	if ctx.Err() != nil {
		return nil
	}
	submitted, unreadable := s.read()
	if unreadable != nil {
		s.unreadable = unreadable.Error()
		return nil
	}
	s.outcomes, _, err = g.run(ctx, a, submitted)
	return err
}

// run takes a notebook through its steps, in a process and a folder of its own.
// It gives the outcomes of the checks and of whatever failed, and the names that were declared.
func (g Grader) run(ctx context.Context, a *assignment, n *notebook) (outcomes []outcome, declared map[string]bool, err error) {
	dir, err := os.MkdirTemp("", "evalnb-grade-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(dir)
	if err := copyFiles(a.files, dir); err != nil {
		return nil, nil, err
	}
	w, err := worker.StartLimited(dir, g.Memory)
	if err != nil {
		return nil, nil, err
	}
	defer w.Close()

	whole, cancel := context.WithTimeout(ctx, timeoutsAllowed*g.Timeout)
	defer cancel()
	for _, s := range a.plan(n) {
		o := g.runStep(whole, a, w, s)
		if o.check != nil || (o.failure != nil && o.failure.Name != notReached) {
			outcomes = append(outcomes, o)
		}
	}
	return outcomes, declaredNames(whole, w), nil
}

func (g Grader) runStep(whole context.Context, a *assignment, w *worker.Worker, s step) outcome {
	if whole.Err() != nil {
		return outcome{step: s, failure: failed(notReached, "not reached within the %v that a notebook may take", timeoutsAllowed*g.Timeout)}
	}
	if name := a.hiddenName(whole, w, s.check); name != "" {
		return outcome{step: s, failure: failed(hiddenName, "the notebook declares its own %s, which hides the one that the check needs", name)}
	}
	ctx, cancel := context.WithTimeout(whole, g.Timeout)
	defer cancel()
	o := outcome{step: s}
	o.verdicts, o.failure = w.Mark(ctx, worker.Cell{Code: s.code, Number: s.number, Abandon: whole.Done()}, s.origin)
	switch {
	case o.failure != nil && whole.Err() != nil:
		o.failure = failed(timedOut, "stopped at the time limit of %v for a notebook", timeoutsAllowed*g.Timeout)
	case o.failure != nil && ctx.Err() != nil:
		o.failure = failed(timedOut, "stopped at the time limit of %v", g.Timeout)
	}
	return o
}

// hiddenName finds a package or built-in of a check's that the submission has declared again, as a fake exercise would be.
func (a *assignment) hiddenName(ctx context.Context, w *worker.Worker, c *check) string {
	if c == nil || a.declared == nil {
		return ""
	}
	declared := declaredNames(ctx, w)
	for _, name := range c.names() {
		if declared[name] && !a.declared[name] && isPredeclared(name) {
			return name
		}
	}
	return ""
}

func isPredeclared(name string) bool {
	isNamed := func(p cell.Package) bool { return p.Name == name }
	return types.Universe.Lookup(name) != nil || slices.ContainsFunc(cell.Packages(), isNamed)
}

func declaredNames(ctx context.Context, w *worker.Worker) map[string]bool {
	declared := map[string]bool{}
	if ctx.Err() == nil {
		for _, name := range w.Names(ctx) {
			declared[name.Name] = true
		}
	}
	return declared
}
