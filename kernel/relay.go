package kernel

import (
	"context"
	"sync"
	"time"

	"evalnb/kernel/internal/output"
)

// A Jupyter server drops what exceeds 3,000 messages or 3 MB of streams in three
// seconds, and starts counting anew when the kernel is idle. We keep under that
// over a longer window, since a server that lags sees our messages closer together.
const (
	rateWindow   = 4500 * time.Millisecond
	rateMessages = 2800
	rateBytes    = 2_800_000
)

// A pacer knows when a message may be sent.
type pacer struct {
	sent  []sending // within the window, oldest first
	bytes int
}

type sending struct {
	at    time.Time
	bytes int
}

// delay returns how long to wait before asking again, or 0 after counting the message as sent.
func (p *pacer) delay(now time.Time, bytes int) time.Duration {
	for len(p.sent) > 0 && now.Sub(p.sent[0].at) >= rateWindow {
		p.bytes, p.sent = p.bytes-p.sent[0].bytes, p.sent[1:]
	}
	if len(p.sent) >= rateMessages || (len(p.sent) > 0 && p.bytes+bytes > rateBytes) {
		return p.sent[0].at.Add(rateWindow).Sub(now)
	}
	p.bytes, p.sent = p.bytes+bytes, append(p.sent, sending{now, bytes})
	return 0
}

// A relay publishes the output of one cell, holding the cell up where a server would drop some.
type relay struct {
	kernel  *kernel
	parent  request
	count   int
	silent  bool
	cell    context.Context // ends at an interrupt, and after the cell
	cellKey string          // tells its panels from those of other cells

	mu     sync.Mutex
	pacer  pacer
	result *string
	cut    bool // output has been left out
}

func (r *relay) send(o output.Output) {
	if r.silent {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if o.Kind == output.Result {
		r.result = new(o.Bundle.Data["text/plain"])
	}
	frames := r.frames(r.kernel.withWidgets(r.parent, r.cellKey, o))
	size := 0
	if o.Kind == output.Stream {
		for _, frame := range frames {
			size += len(frame)
		}
	}
	if r.await(size) {
		r.kernel.iopub.Publish(frames)
	} else if !r.cut {
		r.cut = true
		r.kernel.iopub.Publish(r.frames(output.Notice("Output came faster than Jupyter takes it, and some is left out now that the cell has stopped.")))
	}
}

// await is false when the cell has stopped: neither an interrupt nor the next cell should wait for a flood.
func (r *relay) await(size int) bool {
	for {
		delay := r.pacer.delay(time.Now(), size)
		if delay == 0 {
			return true
		}
		select {
		case <-time.After(delay):
		case <-r.cell.Done():
			return false
		}
	}
}

// finish returns the text of the cell's result, if it had one.
func (r *relay) finish() *string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.result
}

func (r *relay) frames(o output.Output) [][]byte {
	var content object
	switch o.Kind {
	case output.Stream:
		content = object{"name": o.Name, "text": o.Text}
	case output.Clear:
		content = object{"wait": o.Wait}
	case output.Result:
		content = bundleContent(o.Bundle)
		content["execution_count"] = r.count
	default:
		content = bundleContent(o.Bundle)
		if content["transient"] = (object{}); o.ID != "" {
			content["transient"] = object{"display_id": o.ID}
		}
	}
	return r.kernel.broadcastFrames(r.parent, string(o.Kind), content)
}
