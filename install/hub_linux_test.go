package install_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evalnb/internal/testenv"
)

// hubWithoutAccounts loads the shipped configuration, and replaces only what needs Unix accounts and fixed ports.
const hubWithoutAccounts = `
import os
exec(open(%q).read())
c.JupyterHub.bind_url = %q
c.JupyterHub.hub_bind_url = "http://127.0.0.1:%s"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:%s"
c.JupyterHub.authenticator_class = "null"
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = os.path.abspath("{username}")
c.Spawner.args += ["--allow-root"]
c.JupyterHub.services = [{"name": "class", "api_token": %q}]
c.JupyterHub.load_roles = [{"name": "class", "services": ["class"], "scopes": ["admin:users", "admin:servers", "access:servers"]}]
`

type classReport struct {
	Failures, Transports        []string
	Seconds, KernelMB, ServerMB float64
}

// A hub is JupyterHub with the shipped configuration.
type hub struct {
	*user
	python, address, token string
}

func startHub(tb testing.TB, moreConfig string, variables ...string) hub {
	tb.Helper()
	python, evalnb := testenv.Python(tb, "jupyterhub", "jupyterlab", "websocket"), testenv.Binary(tb)
	testenv.Program(tb, "configurable-http-proxy")
	admin := newUser(tb, os.Getenv("PATH"))
	admin.run(evalnb, "install", "--prefix", "usr")
	admin.env = append(admin.env, "EVALNB="+evalnb, "JUPYTER_PATH="+filepath.Join(admin.home, "usr", "share", "jupyter"))
	h := hub{admin, python, "http://127.0.0.1:" + freePort(tb), rand.Text()}
	shipped := filepath.Join(testenv.Root(tb), "install", "jupyterhub_config.py")
	config := fmt.Sprintf(hubWithoutAccounts, shipped, h.address, freePort(tb), freePort(tb), h.token)
	mustWrite(tb, filepath.Join(admin.home, "jupyterhub_config.py"), config+moreConfig)
	server := admin.command(python, "-m", "jupyterhub")
	server.Env = slices.Concat(server.Env, variables)
	startServer(tb, server, "JupyterHub is now running")
	return h
}

// drive runs a script of testdata against the hub, and returns what it prints.
func (h hub) drive(script string, arguments ...string) string {
	h.t.Helper()
	path := filepath.Join(testenv.Root(h.t), "install", "testdata", script)
	return h.run(h.python, append([]string{"-B", path, h.address, h.token}, arguments...)...)
}

func teachClass(tb testing.TB, students int) classReport {
	tb.Helper()
	var report classReport
	out := startHub(tb, "").drive("class.py", fmt.Sprint(students))
	if err := json.Unmarshal([]byte(out), &report); err != nil {
		tb.Fatalf("%v\n%s", err, out)
	}
	if len(report.Failures) > 0 || !slices.Equal(report.Transports, []string{"ipc"}) {
		tb.Errorf("transports %q; failures:\n%s", report.Transports, strings.Join(report.Failures, "\n"))
	}
	return report
}

func TestJupyterHubGivesStudentsTheCourseOverIPC(t *testing.T) { teachClass(t, 2) }

func TestJupyterHubPassesVariablesCullsAndCleansUp(t *testing.T) {
	// Only the times are shortened.
	const hurried = `
c.Spawner.args = [argument.replace("=7200", "=5") for argument in c.Spawner.args]
c.Spawner.args += ["--MappingKernelManager.cull_interval=1"]
`
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Hostname() != "data.localhost" {
			t.Errorf("the proxy was asked for %s", r.URL)
		}
		w.WriteHeader(http.StatusTeapot)
	}))
	t.Cleanup(proxy.Close)
	h := startHub(t, hurried, "http_proxy="+proxy.URL, "HTTPS_PROXY="+proxy.URL, "no_proxy=intranet.localhost",
		"EVALNB_DATA=http://data.localhost/sets", "VIRTUAL_ENV=/opt/hub", "HUB_SECRET=hidden")
	const cell = `fmt.Printf("%s|%s|\n", os.Getenv("VIRTUAL_ENV"), os.Getenv("HUB_SECRET"))
fmt.Println(os.Getenv("HTTPS_PROXY"), os.Getenv("no_proxy"))
datasets.Fetch("wnut17")`
	wantContains(t, h.drive("student.py", cell), "/opt/hub||", proxy.URL+" intranet.localhost", "418 I'm a teapot",
		"culled with an open tab: True", "folder gone after a stop: True", "folder gone after a crash: True")
}

func BenchmarkClassOf40(b *testing.B) {
	for b.Loop() {
		report := teachClass(b, 40)
		b.ReportMetric(report.Seconds, "s/all-tours")
		b.ReportMetric(report.KernelMB, "kernel-MB/student")
		b.ReportMetric(report.ServerMB, "server-MB/student")
	}
}
