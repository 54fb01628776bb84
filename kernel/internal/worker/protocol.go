// Package worker runs cells in a child process, so that no cell can end the kernel.
//
// The child is this same program. It reads requests on its standard input. What
// cells print goes to its standard output and error as it is, and the child's
// events travel in frames within that output, which keeps the two in order and
// needs no descriptor that Windows lacks. Before each event the child puts an
// empty frame on standard error, so that the parent knows where that stream was.
//
// A frame is the token, two bytes of length and that many bytes. An event is the
// JSON in the frames up to an empty one. The token is random, and a frame is
// small enough to be written atomically, so no print can forge or split one.
package worker

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"runtime"
	"time"

	"evalnb/kernel/internal/cell"
	"evalnb/kernel/internal/output"
)

// Command is the argument that makes the program call [Serve].
const Command = "worker"

type operation string

const (
	opHello      operation = "hello"
	opRun        operation = "run"
	opMark       operation = "mark"
	opComplete   operation = "complete"
	opInspect    operation = "inspect"
	opHelp       operation = "help"
	opIsComplete operation = "is-complete"
	opNames      operation = "names"
	opDraw       operation = "draw"
	opForget     operation = "forget"
	opInterrupt  operation = "interrupt"
	opAnswer     operation = "answer"
)

type request struct {
	Op     operation
	Token  []byte `json:",omitempty"`
	Home   string `json:",omitempty"`
	Memory int64  `json:",omitempty"`
	Code   string `json:",omitempty"`
	Origin string `json:",omitempty"`
	Number int    `json:",omitempty"`
	Cursor int    `json:",omitempty"`
	Answer answer `json:",omitzero"`

	CuresAsFlags bool `json:",omitempty"`

	Panel    string `json:",omitempty"`
	Setting  []int  `json:",omitempty"`
	AllForms bool   `json:",omitempty"` // of a figure, and not its SVG alone
}

type question struct {
	ID       int
	Prompt   string
	Password bool
}

type answer struct {
	ID      int
	Text    string
	EOF     bool
	Refusal string // why nobody can answer
}

// An event has exactly one field set.
type event struct {
	Output     *output.Output `json:",omitempty"`
	Question   *question      `json:",omitempty"`
	Stderr     []byte         `json:",omitempty"`
	HidePrints *bool          `json:",omitempty"` // whether to drop standard output from here on
	Reply      *reply         `json:",omitempty"`
}

// A reply ends a request, with the fields that its operation needs.
type reply struct {
	Error          *cell.Error     `json:",omitempty"`
	Dir            string          `json:",omitempty"`
	Completion     cell.Completion `json:",omitzero"`
	Text           string          `json:",omitempty"`
	Found          bool            `json:",omitempty"`
	Status, Indent string          `json:",omitempty"`
	Names          []cell.Name     `json:",omitempty"`
	Marking        Marking         `json:",omitzero"`
}

// atomicWrite is the most that the system writes to a pipe in one piece.
func atomicWrite() int {
	if runtime.GOOS == "linux" {
		return 4096
	}
	return 512
}

func appendFrame(to, token, content []byte) []byte {
	to = binary.BigEndian.AppendUint16(append(to, token...), uint16(len(content)))
	return append(to, content...)
}

func writeEvent(w io.Writer, token, content []byte) error {
	overhead := len(token) + 2
	most := atomicWrite() - 2*overhead
	var frames []byte
	for len(content) > 0 {
		n := min(most, len(content))
		frames, content = appendFrame(frames[:0], token, content[:n]), content[n:]
		if len(content) == 0 {
			frames = appendFrame(frames, token, nil)
		}
		if _, err := w.Write(frames); err != nil {
			return err
		}
	}
	return nil
}

// split reads until r ends, and tells printed text from events. Neither function may keep its argument.
func split(r io.Reader, token []byte, onText, onEvent func([]byte)) error {
	buffer := make([]byte, 64<<10)
	var content []byte
	for held, plainReads := 0, 0; ; {
		n, err := r.Read(buffer[held:])
		rest := buffer[:held+n]
		plainReads++
		for {
			start, end := findFrame(rest, token)
			if start > 0 {
				onText(rest[:start])
			}
			if end < 0 {
				rest = rest[start:]
				break
			}
			piece := rest[start+len(token)+2 : end]
			if content = append(content, piece...); len(piece) == 0 {
				onEvent(content)
				content = nil
			}
			rest, plainReads = rest[end:], 0
		}
		if held = copy(buffer, rest); held == len(buffer) {
			return errors.New("malformed frame")
		}
		if err != nil {
			return err
		}
		// In a flood, let the pipe fill: waking a reader for each line costs the cell more than printing does.
		if plainReads > 8 && n < 4096 {
			time.Sleep(time.Millisecond)
		}
	}
}

// findFrame returns the bounds of the first frame. If it has not arrived whole,
// end is -1 and start is where it may begin.
func findFrame(data, token []byte) (start, end int) {
	start = bytes.Index(data, token)
	if start < 0 {
		for start = max(0, len(data)-len(token)+1); !bytes.HasPrefix(token, data[start:]); {
			start++
		}
		return start, -1
	}
	body := start + len(token) + 2
	if body > len(data) {
		return start, -1
	}
	if end = body + int(binary.BigEndian.Uint16(data[body-2:])); end > len(data) {
		return start, -1
	}
	return start, end
}
