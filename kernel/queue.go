package kernel

import (
	"context"
	"slices"
	"sync"
)

// A queue holds requests that wait. It has no bound: only holders of the key add
// to it, and after an error the kernel must see every request that was already sent.
type queue struct {
	mu       sync.Mutex
	requests []request
	added    chan struct{}
}

func newQueue() *queue { return &queue{added: make(chan struct{}, 1)} }

func (q *queue) push(r request) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.requests = append(q.requests, r)
	select {
	case q.added <- struct{}{}:
	default:
	}
}

// pop waits for a request, and returns false when ctx ends.
func (q *queue) pop(ctx context.Context) (request, bool) {
	for ctx.Err() == nil {
		q.mu.Lock()
		if len(q.requests) > 0 {
			r := q.requests[0]
			q.requests[0], q.requests = request{}, q.requests[1:]
			q.mu.Unlock()
			return r, true
		}
		q.mu.Unlock()
		select {
		case <-q.added:
		case <-ctx.Done():
		}
	}
	return request{}, false
}

// holds reports whether a waiting request matches.
func (q *queue) holds(matches func(request) bool) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.ContainsFunc(q.requests, matches)
}

// abortAll marks the waiting requests, and returns how many there are.
func (q *queue) abortAll() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	for i := range q.requests {
		q.requests[i].aborted = true
	}
	return len(q.requests)
}
