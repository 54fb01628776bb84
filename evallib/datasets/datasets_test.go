package datasets

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"evalnb/evallib/progress"
	"evalnb/internal/testenv"
)

const content = "301 0 d1 1\n"

// serve gives a one-file data set that lives on a loopback server, and an empty cache.
func serve(t *testing.T, handler http.HandlerFunc) (e entry, cache string) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	cache = t.TempDir()
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, cache)
	}
	files := []file{{"runs/a.txt", "input.a", int64(len(content)), fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}}
	return entry{name: "tiny", credit: "made up", terms: "none", baseURL: server.URL + "/", files: files}, cache
}

func filesUnder(dir string) (paths []string) {
	_ = filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func wantContent(t *testing.T, d *Dataset, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(d.Path("runs/a.txt")); string(got) != content {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAFileIsDownloadedOnceUnlessDamaged(t *testing.T) {
	var requests atomic.Int32
	e, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); r.URL.Path == "/input.a" {
			_, _ = io.WriteString(w, content)
		}
	})
	for round, want := range []int32{1, 1, 2} {
		d, err := e.fetch("")
		wantContent(t, d, err)
		if requests.Load() != want || !strings.Contains(d.String(), "made up") {
			t.Errorf("round %d: %d requests, shown as %s", round, requests.Load(), d)
		}
		if round == 1 {
			_ = os.WriteFile(d.Path("runs/a.txt"), []byte(strings.ToUpper(content)), 0o600)
		}
	}
}

func TestABadDownloadLeavesNothing(t *testing.T) {
	for cause, body := range map[string]string{"SHA-256": strings.ToUpper(content), "4 bytes of the 11": content[:4], "longer": content + content, "404": ""} {
		e, cache := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			if body == "" {
				w.WriteHeader(http.StatusNotFound)
			}
			_, _ = io.WriteString(w, body)
		})
		if _, err := e.fetch(""); !strings.Contains(fmt.Sprint(err), cause) || filesUnder(cache) != nil {
			t.Errorf("%s: got %v, and the files %q", cause, err, filesUnder(cache))
		}
	}
}

func TestAnInterruptEndsAStalledDownload(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer progress.Watch(ctx, nil)()
	e, cache := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, content[:4])
		w.(http.Flusher).Flush()
		interrupt()
		<-r.Context().Done()
	})
	if _, err := e.fetch(""); !errors.Is(err, context.Canceled) || filesUnder(cache) != nil {
		t.Errorf("got %v, and the files %q", err, filesUnder(cache))
	}
}

func TestMirrors(t *testing.T) {
	e, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/class/tiny/runs/a.txt" {
			_, _ = io.WriteString(w, content)
		}
	})
	fromWeb, err := e.fetch(e.baseURL + "class/")
	wantContent(t, fromWeb, err)
	fromFolder, err := e.fetch(filepath.Dir(fromWeb.Dir))
	wantContent(t, fromFolder, err)

	t.Setenv(mirrorVariable, t.TempDir())
	if _, err := Fetch("wnut17"); !strings.Contains(fmt.Sprint(err), "EVALNB_DATA names a folder without a good copy of wnut17") {
		t.Errorf("got %v", err)
	}
	if _, err := Fetch("robust3"); !strings.Contains(fmt.Sprint(err), `did you mean "robust03"`) {
		t.Errorf("got %v", err)
	}
}

func TestTheProxyIsUsed(t *testing.T) {
	var proxied atomic.Bool
	e, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		proxied.Store(r.URL.IsAbs())
		_, _ = io.WriteString(w, content)
	})
	t.Setenv("HTTP_PROXY", e.baseURL)
	t.Setenv("NO_PROXY", "")
	t.Setenv("no_proxy", "")
	// Go never proxies "localhost" itself; names under it are loopback too.
	e.baseURL = strings.Replace(e.baseURL, "127.0.0.1", "data.localhost", 1)
	d, err := e.fetch("")
	if wantContent(t, d, err); !proxied.Load() {
		t.Error("the request went past the proxy")
	}
}

func TestTheCatalogMatchesTheReferenceList(t *testing.T) {
	reference, err := os.ReadFile(testenv.Shared(t, "datasets.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, e := range catalog {
		if !strings.Contains(string(reference), "\n"+e.name+"\t") {
			continue // checked against its copies
		}
		for _, f := range e.files {
			got = append(got, fmt.Sprintf("%s\t%s\t%d\t%s\t%s", e.name, f.path, f.size, f.sha256, e.baseURL+f.remotePath))
		}
	}
	if diff := cmp.Diff(strings.Split(strings.TrimSpace(string(reference)), "\n")[1:], got); diff != "" {
		t.Error(diff)
	}
}

func ExampleList() {
	sets := List()
	for row := range sets.Len() {
		fmt.Println(sets.Cell(row, "name"))
	}
	// Output:
	// robust03
	// wnut17
	// krenn-ppv
	// librispeech
	// imdb
	// humaneval
	// cruxeval
	// llmfao
}
