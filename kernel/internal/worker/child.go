package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"sync"
	"sync/atomic"

	"evalnb/evallib/progress"
	"evalnb/internal/wording"
	"evalnb/kernel/internal/cell"
	"evalnb/kernel/internal/output"
	"evalnb/kernel/internal/rt"
)

// A child is the worker as its own process sees it.
type child struct {
	session *cell.Session
	token   []byte
	input   *input
	home    string      // the notebook's folder
	hidden  atomic.Bool // whether displays are dropped
	panels  panels

	sending        sync.Mutex
	stdout, stderr *os.File // private copies, which a cell cannot close
}

type job struct {
	request
	ctx  context.Context
	stop context.CancelCauseFunc
}

// Serve is the child's main function. It ends the process when the parent goes.
func Serve() error {
	requests, err := takeStdin()
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(requests)
	var hello request
	if err := decoder.Decode(&hello); err != nil || hello.Op != opHello {
		return errors.New("the worker is started by evalnb itself; try evalnb --help")
	}
	os.Args = os.Args[:1] // a cell is a program that was given no arguments
	c := &child{session: cell.NewSession(), token: hello.Token, home: hello.Home}
	if err := c.capture(); err != nil {
		return err
	}
	if err := limitMemory(hello.Memory); err != nil {
		return err
	}
	collectEarly()
	jobs := make(chan job, 1)
	go c.receive(decoder, jobs)
	for j := range jobs {
		c.send(event{Reply: c.handle(j)})
	}
	return nil
}

func (c *child) capture() (err error) {
	surviveBrokenPipes()
	if c.stdout, err = duplicate(os.Stdout); err != nil {
		return err
	}
	if c.stderr, err = duplicate(os.Stderr); err != nil {
		return err
	}
	if c.input, err = newInput(func(q question) { c.send(event{Question: &q}) }); err != nil {
		return err
	}
	output.Current = c
	rt.Stderr = orderedStderr{c}
	log.SetOutput(rt.Stderr)
	return nil
}

// receive runs beside the cell, so that it can be interrupted and answered.
func (c *child) receive(decoder *json.Decoder, jobs chan<- job) {
	interrupt := func(error) {}
	for {
		var r request
		if err := decoder.Decode(&r); err != nil {
			exitWithDescendants()
		}
		switch r.Op {
		case opInterrupt:
			interrupt(nil)
		case opAnswer:
			c.input.deliver(r.Answer)
		default:
			ctx, stop := context.WithCancelCause(context.Background())
			interrupt = stop
			jobs <- job{r, ctx, stop}
		}
	}
}

func (c *child) handle(j job) (r *reply) {
	r = &reply{}
	// A fault in completion, say, must not cost the user their variables.
	defer func() {
		if cause := recover(); cause != nil {
			r.Error = cell.NewError("InternalError", fmt.Sprint("a fault in evalnb: ", cause))
		}
	}()
	switch j.Op {
	case opRun:
		wording.CuresAsFlags.Store(j.CuresAsFlags)
		r.Error = c.supervised(j, c.run)
		r.Dir, _ = os.Getwd()
	case opMark:
		r.Error = c.supervised(j, func(j job) *cell.Error { return c.mark(j, &r.Marking) })
		r.Dir, _ = os.Getwd()
	case opDraw:
		r.Error = c.supervised(j, c.draw)
	case opForget:
		c.panels.forget(j.Panel)
	case opComplete:
		r.Completion = c.complete(j.Code, j.Cursor)
	case opInspect:
		r.Text, r.Found = c.inspect(j.Code, j.Cursor)
	case opHelp:
		r.Text = c.help(j.Code)
	case opIsComplete:
		r.Status, r.Indent = isComplete(j.Code)
	case opNames:
		r.Names = c.session.Names()
	}
	return r
}

// supervised runs the user's code with its input, its progress bars and the watch on memory.
func (c *child) supervised(j job, work func(job) *cell.Error) *cell.Error {
	reopen(&os.Stdout, c.stdout)
	reopen(&os.Stderr, c.stderr)
	defer c.input.serve(j.ctx, j.stop)()
	defer watchMemory(j.stop)()
	bars := newBars(c.showAlways)
	defer bars.close()
	// The watch is not released: work that an interrupt left running must go on seeing that interrupt.
	progress.Watch(j.ctx, bars.report)

	failed := work(j)
	if refused, ok := errors.AsType[refusal](context.Cause(j.ctx)); ok {
		return cell.NewError("InputError", refused.Error())
	}
	if full, ok := errors.AsType[outOfMemory](context.Cause(j.ctx)); ok && failed != nil {
		return full.inPlaceOf(failed)
	}
	return failed
}

func (c *child) run(j job) *cell.Error {
	return c.runWithMagics(j.Code, func(code, origin string) *cell.Error {
		return c.session.Run(j.ctx, cell.Request{
			Code:   code,
			Number: j.Number,
			Origin: origin,
			Show:   func(v any) error { return c.showValue(j.ctx, output.Display, v) },
			Result: func(v any) error { return c.showValue(j.ctx, output.Result, v) },
			Notice: func(text string) { c.showAlways(output.Notice(text)) },
		})
	})
}

// reopen undoes a cell's closing of a standard stream.
func reopen(stream **os.File, original *os.File) {
	if _, err := (*stream).Stat(); err == nil {
		return
	}
	if file, err := duplicate(original); err == nil {
		*stream = file
	}
}

func (c *child) showValue(ctx context.Context, kind output.Kind, v any) error {
	if c.hidden.Load() {
		return nil
	}
	bundle, err := output.Of(v)
	if err != nil {
		return err
	}
	// A figure that was still being drawn at an interrupt must not land in a later cell.
	if err := ctx.Err(); err != nil {
		return err
	}
	c.Show(output.Output{Kind: kind, Bundle: bundle})
	return nil
}

// Show implements [output.Screen].
func (c *child) Show(o output.Output) {
	if !c.hidden.Load() {
		c.showAlways(o)
	}
}

func (c *child) showAlways(o output.Output) { c.send(event{Output: &o}) }

// Ask implements [output.Screen].
func (c *child) Ask(prompt string, password bool) (string, error) {
	return c.input.ask(prompt, password)
}

func (c *child) send(e event) {
	content, err := json.Marshal(e)
	if err != nil {
		panic(err) // an event holds only strings, numbers and flags
	}
	c.sending.Lock()
	defer c.sending.Unlock()
	_, err = c.stderr.Write(appendFrame(nil, c.token, nil))
	if err != nil || writeEvent(c.stdout, c.token, content) != nil {
		exitWithDescendants()
	}
}

// orderedStderr writes to standard error by way of events, which keeps each
// write in its place among those to standard output.
type orderedStderr struct{ *child }

func (w orderedStderr) Write(p []byte) (int, error) {
	w.send(event{Stderr: p})
	return len(p), nil
}
