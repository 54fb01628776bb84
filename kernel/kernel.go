// Package kernel answers Jupyter's requests, as version 5.5 of its messaging
// specification describes them. Cells run in a child process, which is the
// running program started again with the argument "worker".
package kernel

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net"
	"os"
	"os/signal"
	"sync"
	"time"

	"evalnb/internal/limit"
	"evalnb/kernel/internal/output"
	"evalnb/kernel/internal/rt/forge"
	"evalnb/kernel/internal/wire"
	"evalnb/kernel/internal/worker"
)

var handshakeLimit = limit.Limit{Variable: "EVALNB_MAX_HANDSHAKE", Default: 64 << 10, Bytes: true}

// A client waits this long for its other channels to connect.
const connectPatience = 2 * time.Second

// A request is a message and the way back to its sender.
type request struct {
	*wire.Message
	identity string
	socket   *wire.Socket
	aborted  bool // it was waiting when a cell failed
}

type kernel struct {
	connection wire.Connection
	codec      *wire.Codec
	worker     *worker.Worker
	log        *log.Logger
	comms      comms

	shell, control, stdin, iopub, heartbeat *wire.Socket

	listening       chan struct{} // closed when the sockets are set
	shellRequests   *queue
	controlRequests *queue
	inputReplies    chan request
	subscribed      chan struct{} // closed by the first subscriber, or the end of the wait for one
	markSubscribed  func()
	shutDown        context.CancelCauseFunc

	mu        sync.Mutex
	interrupt context.CancelFunc // of the shell request in hand

	// These belong to the goroutine that serves the shell.
	count   int
	history []historyEntry
}

// Check reports whether cells can run in this binary. If a later release of Go
// has built it and they cannot, the error gives the command that cures it.
func Check() error { return forge.Check() }

// Work is the main function of the child process. A program that calls [Serve],
// or runs notebooks with package batch, must call it when its argument is "worker".
func Work() error { return worker.Serve() }

// Serve runs the kernel that a connection file describes, until a client shuts
// it down, the process that started it goes, or ctx ends.
func Serve(ctx context.Context, connectionFile string) error {
	connection, err := wire.ReadConnection(connectionFile)
	if err != nil {
		return err
	}
	codec, err := wire.NewCodec(connection)
	if err != nil {
		return fmt.Errorf("%s: %w", connectionFile, err)
	}
	running, shutDown := context.WithCancelCause(context.WithoutCancel(ctx))
	defer shutDown(nil)
	defer context.AfterFunc(ctx, func() { shutDown(worker.ErrAbandon) })()
	k := &kernel{
		connection:      connection,
		codec:           codec,
		log:             log.New(os.Stderr, "evalnb: ", 0),
		comms:           comms{panels: map[string]*livePanel{}},
		listening:       make(chan struct{}),
		shellRequests:   newQueue(),
		controlRequests: newQueue(),
		inputReplies:    make(chan request, 16),
		subscribed:      make(chan struct{}),
		shutDown:        shutDown,
		interrupt:       func() {},
	}
	k.markSubscribed = sync.OnceFunc(func() { close(k.subscribed) })

	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	defer signal.Stop(signals)
	if err := k.listen(); err != nil {
		return err
	}
	defer k.closeSockets()
	if k.worker, err = worker.Start(""); err != nil {
		return err
	}
	defer k.worker.Close()

	go watchParent(running, func() { shutDown(worker.ErrAbandon) })
	var serving sync.WaitGroup
	defer serving.Wait()
	serving.Go(func() { k.serveShell(running) })
	serving.Go(func() { k.serveControl(running) })
	for {
		select {
		case <-signals:
			k.interruptCell()
		case <-running.Done():
			return nil
		}
	}
}

func (k *kernel) listen() error {
	c := k.connection
	var listeners []net.Listener
	for _, port := range []int{c.IOPubPort, c.StdinPort, c.HeartbeatPort, c.ControlPort, c.ShellPort} {
		listener, err := c.Listen(port)
		if err != nil {
			for _, opened := range listeners {
				_ = opened.Close()
			}
			return err
		}
		listeners = append(listeners, listener)
	}
	options := wire.Options{
		MaxMessage:   output.MessageLimit.Value(),
		MaxHandshake: handshakeLimit.Value(),
		Oversized: func(inHandshake bool) {
			passed := output.MessageLimit
			if inHandshake {
				passed = handshakeLimit
			}
			k.log.Printf("disconnected a client: its message is larger than %s", passed)
		},
	}
	k.iopub = wire.NewPublisher(listeners[0], options, k.welcome)
	k.stdin = wire.NewRouter(listeners[1], options, k.receiver(&k.stdin, k.takeInput))
	k.heartbeat = wire.NewEcho(listeners[2], options)
	k.control = wire.NewRouter(listeners[3], options, k.receiver(&k.control, k.controlRequests.push))
	k.shell = wire.NewRouter(listeners[4], options, k.receiver(&k.shell, k.shellRequests.push))
	close(k.listening)
	return nil
}

func (k *kernel) closeSockets() {
	var closing sync.WaitGroup
	for _, socket := range []*wire.Socket{k.shell, k.control, k.stdin, k.iopub, k.heartbeat} {
		closing.Go(socket.Close)
	}
	closing.Wait()
}

func (k *kernel) receiver(socket **wire.Socket, accept func(request)) func(string, [][]byte) {
	// A stranger must not be able to fill the server's log.
	var logged sync.Map
	return func(identity string, frames [][]byte) {
		message, err := k.codec.Decode(frames)
		if err != nil {
			if _, again := logged.LoadOrStore(err.Error(), true); !again {
				k.log.Printf("dropped a message: %v (others like it are not logged)", err)
			}
			return
		}
		<-k.listening
		accept(request{Message: message, identity: identity, socket: *socket})
	}
}

func (k *kernel) welcome(topic string) [][]byte {
	k.markSubscribed()
	return k.encode([][]byte{[]byte(topic)}, "iopub_welcome", nil, object{"subscription": topic})
}

// An object is the content of a message.
type object = map[string]any

func (k *kernel) encode(route [][]byte, kind string, parent json.RawMessage, content object) [][]byte {
	frames, err := k.codec.Encode(route, kind, parent, content)
	if err != nil {
		panic(err) // the kernel builds content from values that marshal
	}
	return frames
}

func (k *kernel) broadcastFrames(parent request, kind string, content object) [][]byte {
	return k.encode([][]byte{[]byte(kind)}, kind, parent.Header, content)
}

func (k *kernel) publish(parent request, kind string, content object) {
	k.iopub.Publish(k.broadcastFrames(parent, kind, content))
}

func (k *kernel) interruptCell() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.interrupt()
}
