package worker

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"evalnb/kernel/internal/output"
)

// A process is one child, from its start to its death.
type process struct {
	command *exec.Cmd
	stdin   *os.File
	sending sync.Mutex
	hidden  bool // whether standard output is dropped; only its reader uses this

	questions chan question
	replies   chan *reply
	dead      chan struct{} // closed when all its output has been passed on
	cause     string        // of its death
}

func startProcess(home, dir string, memory int64, out *batcher) (*process, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var readers, writers [3]*os.File
	for i := range readers {
		if readers[i], writers[i], err = os.Pipe(); err != nil {
			closeAll(append(readers[:], writers[:]...)...)
			return nil, err
		}
	}
	command := exec.Command(program, Command)
	command.Stdin, command.Stdout, command.Stderr = readers[0], writers[1], writers[2]
	if _, err := os.Stat(dir); err == nil {
		command.Dir = dir
	}
	isolate(command)
	err = command.Start()
	closeAll(readers[0], writers[1], writers[2])
	if err != nil {
		closeAll(writers[0], readers[1], readers[2])
		return nil, err
	}
	p := &process{
		command:   command,
		stdin:     writers[0],
		questions: make(chan question, 16),
		replies:   make(chan *reply, 1),
		dead:      make(chan struct{}),
	}
	// No text ends in the first byte, so none is held back as the possible start of a frame.
	token := append([]byte{0xff}, rand.Text()[:20]...)
	go p.supervise(token, readers[1], readers[2], out)
	p.send(request{Op: opHello, Token: token, Home: home, Memory: memory})
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// send ignores a failure: it means that the child has died, which dead reports.
func (p *process) send(r request) {
	p.sending.Lock()
	defer p.sending.Unlock()
	_ = json.NewEncoder(p.stdin).Encode(r)
}

func (p *process) isDead() bool {
	select {
	case <-p.dead:
		return true
	default:
		return false
	}
}

func (p *process) kill() {
	if !p.isDead() {
		kill(p.command.Process)
	}
	<-p.dead
}

// supervise passes on the child's output. At each event the two readers meet,
// so that all that was printed before it comes before it.
func (p *process) supervise(token []byte, stdout, stderr *os.File, out *batcher) {
	arrived, resume, stdoutEnded := make(chan struct{}), make(chan struct{}), make(chan struct{})
	var crash crashReport
	var readers sync.WaitGroup
	readers.Go(func() {
		defer close(arrived)
		_ = split(stderr, token, func(text []byte) { out.print(output.Stderr, crash.filter(text)) }, func([]byte) {
			out.print(output.Stderr, crash.release())
			select {
			case arrived <- struct{}{}:
				<-resume
			case <-stdoutEnded:
			}
		})
	})
	readers.Go(func() {
		defer close(stdoutEnded)
		forward := func(text []byte) {
			if !p.hidden {
				out.print(output.Stdout, text)
			}
		}
		_ = split(stdout, token, forward, func(content []byte) {
			_, waiting := <-arrived
			p.dispatch(content, out)
			if waiting {
				resume <- struct{}{}
			}
		})
	})

	_ = p.command.Wait()
	kill(p.command.Process) // whatever it started
	// A program that left the group may hold the pipes open for ever.
	giveUp := time.AfterFunc(10*time.Second, func() { closeAll(stdout, stderr) })
	readers.Wait()
	giveUp.Stop()
	closeAll(p.stdin, stdout, stderr)
	out.flush()
	p.cause = crash.cause(p.command.ProcessState)
	close(p.dead)
}

func (p *process) dispatch(content []byte, out *batcher) {
	var e event
	if err := json.Unmarshal(content, &e); err != nil {
		out.add(output.Notice("Some output was lost: " + err.Error()))
		return
	}
	switch {
	case e.Output != nil:
		out.add(*e.Output)
	case e.Question != nil:
		out.flush()
		select {
		case p.questions <- *e.Question:
		default:
		}
	case e.HidePrints != nil:
		p.hidden = *e.HidePrints
	case e.Reply != nil:
		out.flush()
		p.replies <- e.Reply
	default:
		out.print(output.Stderr, e.Stderr)
	}
}

// A crashReport holds back the Go runtime's last words, whose stacks are the
// interpreter's and would mean nothing to the user.
type crashReport struct{ held []byte }

var crashOpenings = []string{"fatal error: ", "panic: ", "runtime: "}

func (c *crashReport) filter(text []byte) (shown []byte) {
	const mostHeld = 1 << 20
	start := 0
	if c.held == nil {
		start = len(text)
		for _, opening := range crashOpenings {
			if i := bytes.Index(text[:start], []byte(opening)); i >= 0 && (i == 0 || text[i-1] == '\n') {
				start = i
			}
		}
	}
	if c.held = append(c.held, text[start:]...); len(c.held) > mostHeld && !bytes.Contains(c.held, []byte("\ngoroutine ")) {
		return append(text[:start:start], c.release()...)
	}
	c.held = c.held[:min(len(c.held), mostHeld)]
	return text[:start]
}

// release returns what was held back by mistake: the child lives.
func (c *crashReport) release() (text []byte) {
	text, c.held = c.held, nil
	return text
}

func (c *crashReport) cause(state *os.ProcessState) string {
	for _, opening := range crashOpenings {
		for line := range strings.Lines(string(c.held)) {
			if strings.HasPrefix(line, opening) {
				return strings.TrimSpace(strings.TrimPrefix(line, "fatal error: "))
			}
		}
	}
	if state.String() == "signal: killed" {
		return "it was killed, as happens when the machine runs out of memory"
	}
	return fmt.Sprint(state)
}
