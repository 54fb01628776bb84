package cell

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"evalnb/internal/limit"
	"evalnb/kernel/internal/cell/hint"
	"evalnb/kernel/internal/cell/source"
	"evalnb/kernel/internal/rt"
)

var sourceLimit = limit.Limit{Variable: "EVALNB_MAX_CELL", Default: 4 << 20, Bytes: true}

// Run runs a cell. When ctx ends it returns within a second, even if the cell is blocked.
func (s *Session) Run(ctx context.Context, request Request) (err *Error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = internalError(fault)
		}
	}()
	if int64(len(request.Code)) > sourceLimit.Value() {
		return rejection(nameCompile, []source.Problem{{
			Message: cmp.Or(request.Origin, "the cell") + " is longer than " + sourceLimit.String(),
			Hint:    "keep data in a file, and read it from the cell",
		}})
	}
	r := &run{workspace: s.workspace.Load(), cell: source.NewIncluded(request.Number, request.Origin, request.Code)}
	r.request.Store(&request)
	defer r.request.Store(nil)

	// Checking a huge cell takes seconds, and the type checker can't be stopped.
	ready := make(chan preparation, 1)
	go func() {
		defer func() {
			if fault := recover(); fault != nil {
				ready <- preparation{rejected: internalError(fault)}
			}
		}()
		ready <- r.prepare(ctx)
	}()
	var p preparation
	select {
	case p = <-ready:
	case <-ctx.Done():
		return interruption(nil)
	}
	if p.rejected != nil {
		return p.rejected
	}
	r.notify(p.notices)
	failure := p.program.Run(ctx)
	r.finish()
	if request.Origin == "" { // else the rest of the including cell may yet replace the variables
		r.notify(r.oldCodeNotices(r.cell.Number))
	}
	if failure != nil {
		return r.report(ctx, failure)
	}
	return nil
}

// A run is one execution of a cell. Its methods are the cell's hooks.
type run struct {
	*workspace
	cell    *source.Cell
	request atomic.Pointer[Request] // nil once Run has returned
	sites   *sites

	own    map[string]bool
	steps  [][]binding // nil once the cell has ended
	values tuple
}

// A preparation is a cell that is ready to run, or the reason why it won't be.
type preparation struct {
	program  *rt.Program
	notices  []string
	rejected *Error
}

// prepare checks and compiles the cell and, if that works, commits all that it
// declares but its variables.
func (r *run) prepare(ctx context.Context) preparation {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer r.scope.rollback()

	u := newUnit(r.scope)
	syntax, problem := u.parser.Cell(r.cell)
	if problem != nil {
		problem.Hint = hint.Syntax(*problem)
		return preparation{rejected: rejection(nameSyntax, []source.Problem{*problem})}
	}
	if fixLengths(ctx, r.scope, r.cell, syntax) {
		syntax, _ = u.parser.Cell(r.cell)
	}
	assigned := assignedNames(u.parser, syntax.Statements.Body.List)
	d, problems := newDraft(u, r.cell, syntax)
	if problems == nil {
		problems = d.finish(ctx)
	}
	var program *rt.Program
	if problems == nil && ctx.Err() == nil {
		r.own, r.steps, r.sites = d.own, d.steps, d.sites
		program, problem = r.compile(u, entryName, map[string]any{
			hookDeclare: r.declare, hookFail: r.fail, hookShow: r.show, hookMustShow: r.mustShow,
			hookCollect: r.collect, hookResult: r.result, hookLastError: r.lastError,
		})
	}
	if problem != nil {
		problems = append(problems, *problem)
	}
	switch {
	case ctx.Err() != nil:
		return preparation{rejected: interruption(nil)}
	case problems != nil:
		r.scope.lastFailed = failedCell{r.cell.Number, append(sortedKeys(r.scope.renewed), d.declared.names...)}
		return preparation{rejected: rejection(nameCompile, problems)}
	}

	r.old.noteTaken(d)
	r.old.noteRedefined(r.scope, slices.Concat(d.declared.names, sortedKeys(r.scope.renewed)), assigned)
	changed, notices := r.scope.commit()
	d.quotients.keep()
	program.Install()
	r.refresh(changed, r.own, u.compiledTypes)
	return preparation{program: program, notices: append(notices, warningTexts(d.warnings)...)}
}

// finish makes the cell's functions forget the variables that it never got to declare.
func (r *run) finish() {
	r.mu.Lock()
	defer r.mu.Unlock()
	var missed []string
	for _, b := range slices.Concat(r.steps...) {
		if b.meaning.gone {
			missed = append(missed, b.name)
		}
	}
	r.steps = nil
	if missed != nil {
		r.scope.lastFailed = failedCell{r.cell.Number, missed}
	}
	r.refresh(missed, nil, nil)
}

// active returns the request. It ends a cell that wakes up after its interrupt.
func (r *run) active() *Request {
	request := r.request.Load()
	if request == nil {
		rt.Stop(context.Canceled)
	}
	return request
}

func (r *run) notify(notices []string) {
	if request := r.request.Load(); request != nil && request.Notice != nil {
		for _, text := range notices {
			request.Notice(text)
		}
	}
}

func (r *run) declare(step int) {
	r.active()
	r.notify(r.commitStep(step))
}

func (r *run) commitStep(step int) (notices []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.steps == nil {
		return nil
	}
	var fresh []string
	for _, b := range r.steps[step] {
		if b.meaning.gone && !b.meaning.ended {
			b.meaning.gone = false
			fresh = append(fresh, b.name)
		}
		r.scope.set(b)
	}
	r.scope.settle(fresh, nil)
	changed, notices := r.scope.commit()
	// The cell's own functions were compiled for its variables from the start,
	// but not for the loss of a constant or type that a variable displaces.
	if len(changed) > len(fresh) {
		r.own = nil
	}
	r.refresh(changed, r.own, nil)
	return notices
}

func (r *run) fail(site int, err error) {
	rt.Stop(&stop{name: nameError, message: err.Error(), place: (*r.sites)[site].place})
}

func (r *run) deliver(site int, to func(any) error, value any) {
	if to != nil {
		if err := to(value); err != nil {
			r.fail(site, err)
		}
	}
}

func (r *run) show(site int, value any) {
	if _, ok := value.(figure); ok {
		r.deliver(site, r.active().Show, value)
	}
}

func (r *run) mustShow(site int, value any) {
	if _, ok := value.(figure); !ok {
		r.fail(site, fmt.Errorf("a value of type %T is not used: only a figure, table or result is shown in mid-cell", value))
	}
	r.show(site, value)
}

func (r *run) lastError(site int, err any) {
	if err != nil {
		r.result(site, err)
	}
}

// collect shows a figure at once, since it can't be part of a line of text.
func (r *run) collect(site int, value any) {
	if _, ok := value.(figure); ok {
		r.show(site, value)
	} else {
		r.values = append(r.values, value)
	}
}

func (r *run) result(site int, value any) {
	if r.values != nil {
		r.collect(site, value)
		if value = r.values; len(r.values) == 1 {
			value = r.values[0]
		}
		r.values = nil
	}
	r.deliver(site, r.active().Result, value)
}

// A tuple is the values of a last expression that has several.
type tuple []any

func (t tuple) String() string {
	texts := make([]string, len(t))
	for i, value := range t {
		if texts[i] = fmt.Sprint(value); isString(value) {
			texts[i] = fmt.Sprintf("%q", value)
		}
	}
	return "(" + strings.Join(texts, ", ") + ")"
}

// MIMEBundle keeps a tuple from being shown as a table, as a slice would be.
func (t tuple) MIMEBundle() (map[string][]byte, error) {
	return map[string][]byte{"text/plain": []byte(t.String())}, nil
}

func isString(value any) bool {
	_, ok := value.(string)
	return ok
}
