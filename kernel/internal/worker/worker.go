package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"evalnb/kernel/internal/cell"
	"evalnb/kernel/internal/output"
)

// A child answers an interrupt within a second. One that takes this long never will.
const interruptPatience = 15 * time.Second

// A Worker is the parent's side: it starts the child, and a new one after each death.
// Its methods must be called one at a time.
type Worker struct {
	home    string // the folder that it was started in
	dir     string
	memory  int64 // the bytes that the child may use; 0 for all that there is
	out     *batcher
	process *process // nil until one is needed
	lost    string   // the cause of a death between cells, which the next one is told
}

// A Cell is code to run, and the user's end of it.
type Cell struct {
	Code   string
	Number int
	// CuresAsFlags sets wording.CuresAsFlags for this cell.
	CuresAsFlags bool
	// Output also gets what the cell's goroutines print later, until the next cell starts.
	Output func(output.Output)
	// Input returns the user's answer, io.EOF, or why there can be none. It must return when ctx ends.
	Input func(ctx context.Context, prompt string, password bool) (string, error)
	// Abandon, once closed, ends the child at once, even while it is slow to answer an interrupt.
	Abandon <-chan struct{}
}

// Start starts a worker in a folder; "" is the current one.
func Start(dir string) (*Worker, error) { return StartLimited(dir, 0) }

// StartLimited starts a worker whose cells may use so many bytes of memory.
func StartLimited(dir string, memory int64) (*Worker, error) {
	home, _ := filepath.Abs(dir) // without one, included files are looked for in the working folder alone
	w := &Worker{home: home, dir: dir, memory: memory, out: newBatcher()}
	return w, w.revive()
}

// Close ends the child and whatever it has started.
func (w *Worker) Close() {
	if w.process != nil {
		w.process.kill()
	}
}

func (w *Worker) revive() (err error) {
	if w.process != nil && w.process.isDead() {
		w.lost, w.process = w.process.cause, nil
	}
	if w.process == nil {
		if w.process, err = startProcess(w.home, w.dir, w.memory, w.out); err != nil {
			return fmt.Errorf("cannot start the process that runs cells: %w", err)
		}
	}
	return nil
}

// ErrAbandon, as the cause of a context's end, stops a call at once, at the cost of the variables.
var ErrAbandon = errors.New("the kernel is shutting down")

// Run runs a cell, and returns when all its output has been passed on. The end of ctx interrupts it.
func (w *Worker) Run(ctx context.Context, c Cell) *cell.Error {
	panels := &newPanels{emit: c.Output}
	w.out.begin(panels.watch)
	if err := w.revive(); err != nil {
		return cell.NewError("Crash", err.Error())
	}
	if w.lost != "" {
		w.out.add(output.Notice(obituary("had died since the last cell", w.lost)))
		w.lost = ""
	}
	r := w.exchange(ctx, request{Op: opRun, Code: c.Code, Number: c.Number, CuresAsFlags: c.CuresAsFlags}, c)
	if r == nil {
		cause := w.process.cause
		w.process = nil
		return cell.NewError("Crash", obituary("died", cause))
	}
	w.dir = r.Dir
	w.drawFirstFrames(ctx, panels)
	return r.Error
}

func obituary(died, cause string) string {
	return fmt.Sprintf("The process that runs cells %s: %s.\nAll variables were lost; run the earlier cells again.", died, cause)
}

// exchange returns nil if the child dies before it replies.
func (w *Worker) exchange(ctx context.Context, r request, c Cell) *reply {
	p := w.process
	asking, stopAsking := context.WithCancel(ctx)
	defer stopAsking()
	p.send(r)
	interrupted := ctx.Done()
	var overdue <-chan time.Time
	for {
		select {
		case result := <-p.replies:
			return result
		case q := <-p.questions:
			go func() { p.send(request{Op: opAnswer, Answer: c.answer(asking, q)}) }()
		case <-interrupted:
			if errors.Is(context.Cause(ctx), ErrAbandon) {
				p.kill()
				return nil
			}
			p.send(request{Op: opInterrupt})
			interrupted, overdue = nil, time.After(interruptPatience)
		case <-c.Abandon:
			p.kill()
			return nil
		case <-overdue:
			p.kill()
			p.cause = "it did not respond to the interrupt, so it was stopped"
			return nil
		case <-p.dead:
			return nil
		}
	}
}

func (c Cell) answer(ctx context.Context, q question) answer {
	if c.Input == nil {
		return answer{ID: q.ID, Refusal: "the cell asks for input, but here nobody can give any"}
	}
	text, err := c.Input(ctx, q.Prompt, q.Password)
	switch {
	case ctx.Err() != nil:
		return answer{} // matches no question: the child ends this one itself
	case errors.Is(err, io.EOF):
		return answer{ID: q.ID, EOF: true}
	case err != nil:
		return answer{ID: q.ID, Refusal: err.Error()}
	}
	return answer{ID: q.ID, Text: text}
}

// query asks something that runs no code. If the child fails, the answer is empty.
func (w *Worker) query(ctx context.Context, r request) reply {
	if w.revive() != nil {
		return reply{}
	}
	if result := w.exchange(ctx, r, Cell{}); result != nil {
		return *result
	}
	return reply{}
}

// Complete offers ways to go on at the cursor, which counts bytes.
func (w *Worker) Complete(ctx context.Context, code string, cursor int) cell.Completion {
	if c := w.query(ctx, request{Op: opComplete, Code: code, Cursor: cursor}).Completion; len(c.Matches) > 0 {
		return c
	}
	return cell.Completion{Start: cursor, End: cursor}
}

// Inspect describes the name at the cursor, which counts bytes.
func (w *Worker) Inspect(ctx context.Context, code string, cursor int) (text string, found bool) {
	r := w.query(ctx, request{Op: opInspect, Code: code, Cursor: cursor})
	return r.Text, r.Found
}

// Help answers the query of a cell that [HelpQuery] has recognised.
func (w *Worker) Help(ctx context.Context, query string) string {
	return w.query(ctx, request{Op: opHelp, Code: query}).Text
}

// IsComplete says whether a console should run the code or ask for more.
func (w *Worker) IsComplete(ctx context.Context, code string) (status, indent string) {
	if r := w.query(ctx, request{Op: opIsComplete, Code: code}); r.Status != "" {
		return r.Status, r.Indent
	}
	return "unknown", ""
}

// Names lists what the cells have declared.
func (w *Worker) Names(ctx context.Context) []cell.Name {
	return w.query(ctx, request{Op: opNames}).Names
}
