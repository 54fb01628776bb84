package kernel

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"time"

	"evalnb/internal/version"
	"evalnb/kernel/internal/wire"
	"evalnb/kernel/internal/worker"
)

// A handler returns the content of the reply. Its status is "ok" unless it says otherwise.
type handler func(context.Context, request) (object, error)

// with makes a handler of a function that takes the decoded content of its request.
func with[Content any](handle func(context.Context, request, Content) object) handler {
	return func(ctx context.Context, r request) (object, error) {
		var content Content
		if err := json.Unmarshal(r.Content, &content); err != nil {
			return nil, fmt.Errorf("malformed %s: %w", r.Type, err)
		}
		return handle(ctx, r, content), nil
	}
}

func always(content func() object) handler {
	return func(context.Context, request) (object, error) { return content(), nil }
}

func (k *kernel) serveShell(ctx context.Context) {
	handlers := map[string]handler{
		"kernel_info_request": always(kernelInfo),
		"execute_request":     with(k.execute),
		"complete_request":    with(k.complete),
		"inspect_request":     with(k.inspect),
		"is_complete_request": with(k.isComplete),
		"history_request":     with(k.recall),
		"connect_request":     always(k.ports),
		"shutdown_request":    with(k.announceShutdown),
		"comm_info_request":   with(k.listComms),
		"comm_open":           with(k.acceptComm),
		"comm_msg":            with(k.commReceived),
		"comm_close":          with(k.commClosed),
	}
	for r, ok := k.shellRequests.pop(ctx); ok; r, ok = k.shellRequests.pop(ctx) {
		// An interrupt ends only the request in hand, so one that comes while idle does nothing.
		interruptible, interrupt := context.WithCancel(ctx)
		k.mu.Lock()
		k.interrupt = interrupt
		k.mu.Unlock()
		k.awaitSubscriber(ctx)
		k.handle(interruptible, r, handlers[r.Type])
		interrupt()
	}
}

func (k *kernel) serveControl(ctx context.Context) {
	handlers := map[string]handler{
		"kernel_info_request": always(kernelInfo),
		"shutdown_request":    with(k.announceShutdown),
		"interrupt_request":   always(func() object { k.interruptCell(); return object{} }),
	}
	for r, ok := k.controlRequests.pop(ctx); ok; r, ok = k.controlRequests.pop(ctx) {
		k.handle(ctx, r, handlers[r.Type])
	}
}

// awaitSubscriber keeps the first output from being published to nobody.
func (k *kernel) awaitSubscriber(ctx context.Context) {
	select {
	case <-k.subscribed:
	case <-ctx.Done():
	case <-time.After(connectPatience):
		k.markSubscribed()
	}
}

func (k *kernel) handle(ctx context.Context, r request, handle handler) {
	kind, wantsReply := strings.CutSuffix(r.Type, "_request")
	if handle == nil {
		if !wantsReply {
			return
		}
		handle = func(context.Context, request) (object, error) {
			return nil, fmt.Errorf("%s is not supported on this channel", r.Type)
		}
	}
	k.publish(r, "status", object{"execution_state": "busy"})
	content, err := handle(ctx, r)
	if err != nil {
		content = object{"status": "error", "ename": "BadRequest", "evalue": err.Error(), "traceback": []string{err.Error()}}
	}
	if wantsReply {
		if content["status"] == nil {
			content["status"] = "ok"
		}
		if err := r.socket.Send(r.identity, k.encode(r.Route, kind+"_reply", r.Header, content)); err != nil {
			k.log.Printf("cannot answer %s: %v", r.Type, err)
		}
	}
	k.publish(r, "status", object{"execution_state": "idle"})
	if kind == "shutdown" && err == nil {
		k.shutDown(worker.ErrAbandon)
	}
}

func kernelInfo() object {
	return object{
		"protocol_version":       wire.ProtocolVersion,
		"implementation":         "evalnb",
		"implementation_version": version.Number,
		"language_info":          languageInfo(),
		"banner":                 "evalnb " + version.Number + ": Go with a library for evaluating NLP and retrieval systems. Type %help to begin.",
		"debugger":               false,
		"help_links":             []object{{"text": "A Tour of Go", "url": "https://go.dev/tour/"}},
		"supported_features":     []string{},
	}
}

func languageInfo() object {
	return object{
		"name":            "go",
		"version":         strings.TrimPrefix(runtime.Version(), "go"),
		"mimetype":        "text/x-go",
		"file_extension":  ".go",
		"pygments_lexer":  "go",
		"codemirror_mode": "go",
	}
}

func (k *kernel) ports() object {
	c := k.connection
	return object{
		"shell_port": c.ShellPort, "iopub_port": c.IOPubPort, "stdin_port": c.StdinPort,
		"hb_port": c.HeartbeatPort, "control_port": c.ControlPort,
	}
}

type shutdownRequest struct {
	Restart bool `json:"restart"`
}

func (k *kernel) announceShutdown(_ context.Context, r request, content shutdownRequest) object {
	reply := object{"status": "ok", "restart": content.Restart}
	k.publish(r, "shutdown_reply", reply)
	return reply
}
