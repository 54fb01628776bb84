package cell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"runtime"
	"slices"
	"strings"

	"evalnb/kernel/internal/cell/hint"
	"evalnb/kernel/internal/cell/source"
	"evalnb/kernel/internal/rt"
)

// The names of errors.
const (
	nameSyntax      = "SyntaxError"
	nameCompile     = "CompileError"
	nameError       = "Error"
	namePanic       = "Panic"
	nameStale       = "StaleError"
	nameExit        = "Exit"
	nameTooDeep     = "StackOverflow"
	nameInterrupted = "Interrupted"
	nameNoMemory    = "OutOfMemory"
	nameInternal    = "InternalError"
)

const maxProblems = 10

// rejection reports a cell that was not run.
func rejection(name string, problems []source.Problem) *Error {
	lines := problemLines(problems)
	return &Error{Name: name, Message: lines[0], Traceback: lines}
}

func problemLines(problems []source.Problem) []string {
	problems = slices.Clone(problems)
	slices.SortStableFunc(problems, func(a, b source.Problem) int { return cmp.Compare(a.Place.Offset, b.Place.Offset) })
	problems = slices.Compact(problems)
	var lines []string
	hinted := map[string]bool{}
	for i, problem := range problems {
		if i == maxProblems {
			return append(lines, fmt.Sprintf("and %d more", len(problems)-i))
		}
		if hinted[problem.Hint] {
			problem.Hint = ""
		}
		hinted[problem.Hint] = true
		lines = append(lines, problem.Lines()...)
	}
	return lines
}

func warningTexts(warnings []source.Problem) []string {
	if len(warnings) == 0 {
		return nil
	}
	return []string{strings.Join(problemLines(warnings), "\n")}
}

func internalError(fault any) *Error {
	message := fmt.Sprint("evalnb could not compile this cell, by a fault of its own: ", fault)
	return &Error{Name: nameInternal, Message: message, Traceback: []string{message}}
}

func interruption(stack []string) *Error {
	const message = "the cell was interrupted"
	return &Error{Name: nameInterrupted, Message: message, Traceback: append([]string{message}, stack...)}
}

// report describes a cell that ended early.
func (r *run) report(ctx context.Context, failure *rt.Failure) *Error {
	stack := r.stackLines(failure)
	name, message, advice := namePanic, unmark(failure.Message), ""
	var details []string
	switch failure.Kind {
	case rt.Interrupted:
		return interruption(stack)
	case rt.Exited:
		name = nameExit
	case rt.TooDeep:
		name = nameTooDeep
	case rt.Stopped:
		if ctx.Err() != nil {
			return interruption(stack)
		}
		if s, ok := errors.AsType[*stop](failure.Err); ok {
			name, message, advice, details = s.name, s.message, s.hint, problemLines(s.problems)
			if s.place.Cell != nil {
				stack = callLines(s.place, "")
			}
		}
	default:
		if r.raisedByLibrary(failure) {
			name = nameError
		} else {
			message, advice = "panic: "+message, hint.Panic(message)
		}
	}
	if failure.NoMemory {
		name = nameNoMemory
	}
	if failure.Goroutine {
		message += " (in a goroutine)"
	}
	lines := slices.Concat(strings.Split(message, "\n"), details, stack)
	if advice != "" {
		lines = append(lines, "hint: "+advice)
	}
	return &Error{Name: name, Message: message, Traceback: lines}
}

// raisedByLibrary is true for a panic with an ordinary error that the cell
// didn't raise itself: that is how a look-up says that a name is unknown.
func (r *run) raisedByLibrary(failure *rt.Failure) bool {
	if _, isRuntime := failure.Err.(runtime.Error); failure.Err == nil || isRuntime || len(failure.Stack) == 0 { //nolint:errorlint // a cell's Unwrap must not be called here
		return false
	}
	place, found := r.locate(failure.Stack[0].Position)
	if !found {
		return false
	}
	before, _ := place.Around()
	return !strings.HasSuffix(before, "panic")
}

// stackLines lists the user's calls, innermost first; those of a recursion only once.
func (r *run) stackLines(failure *rt.Failure) []string {
	var calls []rt.Call
	times := map[rt.Call]int{}
	for _, call := range failure.Stack {
		if _, inCell := source.NameOf(call.Position); inCell {
			if times[call]++; times[call] == 1 {
				calls = append(calls, call)
			}
		}
	}
	var lines []string
	for i, call := range calls {
		if failure.Omitted > 0 && i == len(calls)-1 && len(calls) == len(failure.Stack) {
			lines = append(lines, fmt.Sprintf("... %d more calls ...", failure.Omitted))
		}
		where := functionText(call.Function)
		if times[call] > 1 && failure.Omitted > 0 {
			where += ", many times over"
		} else if times[call] > 1 {
			where += fmt.Sprintf(", %d times over", times[call])
		}
		if place, found := r.locate(call.Position); found {
			lines = append(lines, callLines(atCallee(place), where)...)
		} else {
			name, _ := source.NameOf(call.Position)
			lines = append(lines, fmt.Sprintf("at %s, line %d%s", name, call.Position.Line, where))
		}
	}
	return lines
}

// atCallee moves from a call's opening bracket, which is its position, to the name before it.
func atCallee(place source.Place) source.Place {
	if strings.HasPrefix(place.Cell.Text[place.Offset:], "(") {
		place.Offset, _ = wordAround(place.Cell.Text, place.Offset)
	}
	return place
}

func callLines(place source.Place, where string) []string {
	line, caret := place.Excerpt()
	return []string{fmt.Sprintf("at %s%s", place, where), line, caret}
}

// functionText says in which function a call was, as ", in f".
func functionText(name string) string {
	outer, _, isLiteral := strings.Cut(name, ".func")
	switch {
	case name == entryName:
		return ""
	case outer == entryName || unmark(outer) == "func":
		return ", in a function literal"
	case isLiteral:
		return ", in a function literal in " + unmark(outer)
	}
	return ", in " + unmark(name)
}

// locate finds the text of a position, unless its cell has been forgotten.
func (r *run) locate(position token.Position) (source.Place, bool) {
	if place, ok := r.cell.Locate(position); ok {
		return place, true
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, b := range r.scope.names {
		if place, ok := b.span.Cell.Locate(position); ok {
			return place, true
		}
	}
	return source.Place{}, false
}
