package kernel

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"evalnb/kernel/internal/cell"
	"evalnb/kernel/internal/output"
	"evalnb/kernel/internal/wire"
	"evalnb/kernel/internal/worker"
)

// A cell can fail before the rest of a "Run All" has arrived, so the kernel waits for this much quiet.
const abortQuiet = 50 * time.Millisecond

type executeRequest struct {
	Code            string            `json:"code"`
	Silent          bool              `json:"silent"`
	StoreHistory    *bool             `json:"store_history"`
	UserExpressions map[string]string `json:"user_expressions"`
	AllowStdin      bool              `json:"allow_stdin"`
	StopOnError     *bool             `json:"stop_on_error"`
}

func unlessFalse(flag *bool) bool { return flag == nil || *flag }

func (k *kernel) execute(ctx context.Context, r request, content executeRequest) object {
	if r.aborted {
		return object{"status": "aborted", "execution_count": k.count}
	}
	stored := !content.Silent && unlessFalse(content.StoreHistory)
	if stored {
		k.count++
		k.history = append(k.history, historyEntry{line: k.count, code: content.Code})
	}
	if !content.Silent {
		k.publish(r, "execute_input", object{"code": content.Code, "execution_count": k.count})
	}
	reply := object{"execution_count": k.count, "payload": []object{}}

	var failed *cell.Error
	if name, ok := worker.HelpQuery(content.Code); ok {
		reply["payload"] = k.page(ctx, name)
	} else {
		relay := &relay{kernel: k, parent: r, count: k.count, silent: content.Silent, cell: ctx}
		relay.cellKey = k.retirePanels(ctx, r, content.Code)
		c := worker.Cell{Code: content.Code, Number: k.count, Output: relay.send}
		if content.AllowStdin {
			c.Input = func(ctx context.Context, prompt string, password bool) (string, error) {
				return k.ask(ctx, r, prompt, password)
			}
		}
		failed = k.worker.Run(ctx, c)
		if result := relay.finish(); stored {
			k.history[len(k.history)-1].result = result
		}
	}
	if failed == nil {
		reply["user_expressions"] = k.evaluate(ctx, content.UserExpressions)
		return reply
	}

	if !content.Silent {
		k.publish(r, "error", errorContent(failed))
		if unlessFalse(content.StopOnError) {
			k.abortWaiting()
		}
	}
	reply = errorContent(failed)
	reply["status"], reply["execution_count"] = "error", k.count
	return reply
}

// abortWaiting comes before the reply, so that nothing sent in answer to the error is aborted.
func (k *kernel) abortWaiting() {
	const mostRounds = 20
	for round, waiting := 0, k.shellRequests.abortAll(); round < mostRounds; round++ {
		time.Sleep(abortQuiet)
		before := waiting
		if waiting = k.shellRequests.abortAll(); waiting == before {
			return
		}
	}
}

func errorContent(e *cell.Error) object {
	traceback := e.Traceback
	if len(traceback) == 0 {
		traceback = []string{e.Message}
	}
	return object{"ename": e.Name, "evalue": e.Message, "traceback": traceback}
}

func (k *kernel) evaluate(ctx context.Context, expressions map[string]string) object {
	values := object{}
	for key, code := range expressions {
		var result output.Bundle
		failed := k.worker.Run(ctx, worker.Cell{Code: code, Number: k.count, Output: func(o output.Output) {
			if o.Kind == output.Result {
				result = o.Bundle
			}
		}})
		value := bundleContent(result)
		if value["status"] = "ok"; failed != nil {
			value = errorContent(failed)
			value["status"] = "error"
		}
		values[key] = value
	}
	return values
}

func bundleContent(b output.Bundle) object {
	data, metadata := b.JSON()
	return object{"data": data, "metadata": metadata}
}

func (k *kernel) page(ctx context.Context, query string) []object {
	text := k.worker.Help(ctx, query)
	return []object{{"source": "page", "data": object{"text/plain": text}, "start": 0}}
}

func (k *kernel) takeInput(r request) {
	if r.Type != "input_reply" {
		return
	}
	select {
	case k.inputReplies <- r:
	default:
	}
}

// ask puts a question to the client that sent the cell.
func (k *kernel) ask(ctx context.Context, parent request, prompt string, password bool) (string, error) {
	for len(k.inputReplies) > 0 {
		select {
		case <-k.inputReplies: // to a question that was interrupted
		default:
		}
	}
	frames := k.encode(parent.Route, "input_request", parent.Header, object{"prompt": prompt, "password": password})
	err := k.stdin.Send(parent.identity, frames)
	for start := time.Now(); errors.Is(err, wire.ErrNoPeer) && time.Since(start) < connectPatience && ctx.Err() == nil; {
		time.Sleep(10 * time.Millisecond)
		err = k.stdin.Send(parent.identity, frames)
	}
	if err != nil {
		return "", errors.New("the cell asks for input, but its client is not connected to the stdin channel")
	}
	for {
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case r := <-k.inputReplies:
			var content struct {
				Value string `json:"value"`
			}
			if r.identity != parent.identity || json.Unmarshal(r.Content, &content) != nil {
				continue
			}
			if content.Value == "\x04" { // what a console sends for Ctrl-D
				return "", io.EOF
			}
			return content.Value, nil
		}
	}
}
