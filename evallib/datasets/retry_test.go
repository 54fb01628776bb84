package datasets

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"evalnb/evallib/progress"
)

func hurry(t *testing.T) {
	usual := firstWait
	firstWait = time.Millisecond
	t.Cleanup(func() { firstWait = usual })
}

func answer(status int, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(status)
	}
}

// hangUpAfter sends these bytes as they are, and closes the connection.
func hangUpAfter(sent string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		connection, _, _ := w.(http.Hijacker).Hijack()
		_, _ = io.WriteString(connection, sent)
		_ = connection.Close()
	}
}

// failFirst fails that many requests, then serves the file.
func failFirst(failures int32, requests *atomic.Int32, fail http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) <= failures {
			fail(w, r)
			return
		}
		_, _ = io.WriteString(w, content)
	}
}

func TestPassingFailuresAreTriedAgainAndNamed(t *testing.T) {
	hurry(t)
	const ok = "HTTP/1.1 200 OK\r\n"
	for _, c := range []struct {
		cause string
		fail  http.HandlerFunc
	}{
		{"429 Too Many Requests", answer(429, "")},
		{"503 Service Unavailable", answer(503, "soon")},
		{"502 Bad Gateway", answer(502, "-5")},
		{"cut after 4 of 11 bytes", hangUpAfter(ok + "Content-Length: 11\r\n\r\n301 ")},
		{"cut after 4 of 11 bytes", hangUpAfter(ok + "Transfer-Encoding: chunked\r\n\r\n4\r\n301 \r\n")},
		{"cut after 4 of 11 bytes", hangUpAfter(ok + "\r\n301 ")},
		{"cut before any answer", hangUpAfter("")},
	} {
		var requests atomic.Int32
		e, cache := serve(t, failFirst(2*mostTries-1, &requests, c.fail))
		_, err := e.fetch("")
		message := fmt.Sprint(err)
		if !strings.Contains(message, c.cause) || strings.Contains(message, "network") || filesUnder(cache) != nil {
			t.Errorf("%s: got %v, and the files %q", c.cause, err, filesUnder(cache))
		}
		if requests.Load() != mostTries {
			t.Errorf("%s: %d requests", c.cause, requests.Load())
		}
		d, err := e.fetch("") // its last try succeeds
		wantContent(t, d, err)
	}
}

func TestLastingFailuresAreTriedOnce(t *testing.T) {
	for cause, fail := range map[string]http.HandlerFunc{
		"404 Not Found":  answer(404, ""),
		"wait of 1h0m0s": answer(429, "3600"),
		"SHA-256":        func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, strings.ToUpper(content)) },
	} {
		var requests atomic.Int32
		e, _ := serve(t, failFirst(1, &requests, fail))
		_, err := e.fetch("")
		if message := fmt.Sprint(err); !strings.Contains(message, cause) || strings.Contains(message, "network") {
			t.Errorf("%s: got %v after %d requests", cause, err, requests.Load())
		}
	}
}

func TestNoConnectionGetsTheAdviceForNoNetwork(t *testing.T) {
	e, _ := serve(t, nil)
	gone := httptest.NewServer(nil)
	gone.Close()
	if _, err := e.fetch(gone.URL); !strings.Contains(fmt.Sprint(err), "without a network, set EVALNB_DATA") {
		t.Errorf("got %v", err)
	}
}

func TestRetryAfterIsHonoured(t *testing.T) {
	hurry(t)
	var requests atomic.Int32
	e, _ := serve(t, failFirst(1, &requests, answer(429, "1")))
	start := time.Now()
	d, err := e.fetch("")
	if wantContent(t, d, err); time.Since(start) < time.Second {
		t.Errorf("came back after %v", time.Since(start))
	}
	dated := http.Header{"Date": {"Fri, 31 Dec 1999 23:59:29 GMT"}, "Retry-After": {"Fri, 31 Dec 1999 23:59:59 GMT"}}
	if got := retryAfter(dated); got != 30*time.Second {
		t.Errorf("a date 30 s ahead gives %v", got)
	}
	if got := retryAfter(http.Header{"Retry-After": {strings.Repeat("9", 30)}}); got <= longestWait {
		t.Errorf("a huge number gives %v", got)
	}
}

func TestAWaitSaysWhyAndCanBeInterrupted(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	defer progress.Watch(ctx, func(r progress.Report) {
		if strings.Contains(r.Label, "503 Service Unavailable; trying again in 1m40s") {
			interrupt()
		}
	})()
	var requests atomic.Int32
	e, _ := serve(t, failFirst(1, &requests, answer(503, "100")))
	if _, err := e.fetch(""); !errors.Is(err, context.Canceled) || requests.Load() != 1 {
		t.Errorf("got %v after %d requests", err, requests.Load())
	}
}
