package datasets

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/net/http/httpproxy"

	"evalnb/evallib/progress"
	"evalnb/internal/atomicfile"
)

const stallTimeout = time.Minute

var errStalled = errors.New("nothing arrived for a minute")

func (f file) pathIn(dir string) string { return filepath.Join(dir, filepath.FromSlash(f.path)) }

func (f file) checkIn(dir string) error {
	content, err := os.Open(f.pathIn(dir))
	if err != nil {
		return err
	}
	defer content.Close()
	if err := f.copyChecked(io.Discard, content); err != nil {
		return fmt.Errorf("%s: %w", f.pathIn(dir), err)
	}
	return nil
}

func (f file) copyChecked(to io.Writer, from io.Reader) error {
	hash := sha256.New()
	n, err := io.Copy(io.MultiWriter(to, hash), io.LimitReader(from, f.size+1))
	switch {
	case err != nil:
		return err
	case n > f.size:
		return fmt.Errorf("it is longer than the %d bytes expected", f.size)
	case n < f.size:
		return fmt.Errorf("it has %d bytes of the %d expected", n, f.size)
	case fmt.Sprintf("%x", hash.Sum(nil)) != f.sha256:
		return errors.New("its SHA-256 is not the expected one")
	}
	return nil
}

// download makes one try.
func (f file) download(task *progress.Task, address, dir string) error {
	ctx, cancel := context.WithCancelCause(task.Context())
	defer cancel(nil)
	stalled := time.AfterFunc(stallTimeout, func() { cancel(errStalled) })
	defer stalled.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	// The proxy variables are read each time, so that a cell can set them.
	proxy := httpproxy.FromEnvironment().ProxyFunc()
	transport := &http.Transport{
		Proxy:              func(r *http.Request) (*url.URL, error) { return proxy(r.URL) },
		DisableCompression: true, // or a mirror's .gz files might arrive unpacked
		DisableKeepAlives:  true,
	}
	response, err := (&http.Client{Transport: transport}).Do(request)
	if err != nil {
		return unanswered(cmp.Or(context.Cause(ctx), err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return refusal(response)
	}
	if err := os.MkdirAll(filepath.Dir(f.pathIn(dir)), 0o755); err != nil {
		return err
	}
	body := &arrivals{response: response, expected: f.size, task: task, stalled: stalled}
	err = atomicfile.Write(f.pathIn(dir), 0o644, func(w io.Writer) error { return f.copyChecked(w, body) })
	if err != nil {
		_ = task.Add(-body.received) // the next try starts the file again
	}
	return err
}

// unanswered describes a request that got no response.
func unanswered(err error) error {
	operation, onNetwork := errors.AsType[*net.OpError](err)
	wasConnected := onNetwork && (operation.Op == "read" || operation.Op == "write")
	couldNotConnect := onNetwork && (operation.Op == "dial" || operation.Op == "proxyconnect")
	switch {
	case couldNotConnect || errors.Is(err, errStalled):
		return fmt.Errorf("%w; without a network, set %s to a folder that has a copy", err, mirrorVariable)
	case wasConnected || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return passingError{error: fmt.Errorf("the connection was cut before any answer: %w", err)}
	}
	return err
}

// arrivals reads a response's body, reports it as progress, and notices when it is cut.
type arrivals struct {
	response           *http.Response
	expected, received int64
	task               *progress.Task
	stalled            *time.Timer
}

func (a *arrivals) Read(p []byte) (int, error) {
	n, err := a.response.Body.Read(p)
	a.received += int64(n)
	a.stalled.Reset(stallTimeout)
	if interrupted := a.task.Add(int64(n)); interrupted != nil {
		return n, interrupted
	}
	ended := errors.Is(err, io.EOF)
	// Where the server stated no length, a cut looks like the end.
	endedEarly := ended && a.response.ContentLength < 0 && a.received < a.expected
	if endedEarly {
		err = io.ErrUnexpectedEOF
	} else if err == nil || ended {
		return n, err
	}
	return n, passingError{error: fmt.Errorf("the connection to %s was cut after %d of %d bytes (%w)",
		a.response.Request.URL.Host, a.received, a.expected, err)}
}
