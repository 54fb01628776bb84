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
	worker.Marking
	failure *cell.Error
	// isMisplaced is true for a check that earns nothing in its place, but would at the notebook's end.
	isMisplaced bool
}

// earns reports whether a check ran to its end and found everything right.
func (o outcome) earns() bool {
	isWrong := func(v exercise.Verdict) bool { return !v.Correct }
	return o.failure == nil && len(o.Verdicts) >= o.check.verdicts && !slices.ContainsFunc(o.Verdicts, isWrong)
}

// The names of failures that are the grader's own.
const (
	timedOut   = "Timeout"
	notReached = "NotReached"
	hiddenName = "HiddenName"
)

func failed(name, format string, values ...any) *cell.Error {
	return cell.NewError(name, fmt.Sprintf(format, values...))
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
		case o.check != nil && o.EndsInNumber:
			return fmt.Errorf("%s: %s ends in a number, but there is no partial credit: compare it, as in n == 3",
				a.path, o.place())
		case o.check != nil && len(o.Verdicts) == 0 && !o.check.cell.isWholeCheck():
			return fmt.Errorf("%s: %s gives no verdict", a.path, o.code)
		case o.check != nil && len(o.Verdicts) > 0:
			o.check.name = cmp.Or(o.Verdicts[0].Exercise, o.check.name)
			o.check.verdicts = len(o.Verdicts)
		}
	}
	a.declared = declared
	a.nameChecks()
	g.logMaster(a, &submission{outcomes: outcomes})
	g.warnOfLooseChecks(a)
	return nil
}

// logMaster gives the master's own marks. Solutions should pass every check, and an unsolved lesson none.
func (g Grader) logMaster(a *assignment, master *submission) {
	fmt.Fprintf(g.Log, "The master itself earns %s of %s.\n", points(master.total(a)), points(a.possible()))
	var passes, fails []string
	for _, c := range a.checks {
		if o, ran := master.outcomeOf(c); ran && o.earns() {
			passes = append(passes, c.name)
		} else {
			fails = append(fails, c.name)
		}
	}
	if passes != nil && fails != nil {
		fmt.Fprintf(g.Log, "Warning: the master passes %s, but not %s. Is one of those checks at fault?\n",
			strings.Join(passes, ", "), strings.Join(fails, ", "))
	}
	if a.byHand != nil {
		fmt.Fprintf(g.Log, "Warning: left out, to be marked by hand: %s.\n", strings.Join(a.byHand, ", "))
	}
}

// warnOfLooseChecks names each check that takes more than one name from the submission: all but its answer are open to change.
func (g Grader) warnOfLooseChecks(a *assignment) {
	for _, c := range a.checks {
		taken := slices.DeleteFunc(slices.Clone(c.names), func(name string) bool { return !a.declared[name] })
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
	outcomes = g.runSteps(whole, a, w, a.plan(n))
	return outcomes, declaredNames(whole, w), nil
}

// runSteps keeps one outcome for each check: the first that earns its points, or else the last.
func (g Grader) runSteps(whole context.Context, a *assignment, w *worker.Worker, steps []step) (outcomes []outcome) {
	for _, s := range steps {
		earlier := slices.IndexFunc(outcomes, func(o outcome) bool { return s.check != nil && o.check == s.check })
		if earlier >= 0 && outcomes[earlier].earns() {
			continue
		}
		switch o := g.runStep(whole, a, w, s); {
		case earlier >= 0:
			outcomes[earlier] = o
		case o.check != nil || (o.failure != nil && o.failure.Name != notReached):
			outcomes = append(outcomes, o)
		}
	}
	// A student who ran the cells in another order has seen "Correct", and the lecturer should know.
	for i, o := range outcomes {
		if o.check != nil && !o.earns() && o.limitReached() == "" {
			outcomes[i].isMisplaced = g.runStep(whole, a, w, o.step).earns()
		}
	}
	return outcomes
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
	o.Marking, o.failure = w.Mark(ctx, worker.Cell{Code: s.code, Number: s.number, Abandon: whole.Done()}, s.origin)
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
	for _, name := range c.names {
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
