//go:build unix

package install_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"evalnb/internal/testenv"
)

const patience = 2 * time.Minute

func TestSetUpGoesOnToTheNextTool(t *testing.T) {
	tools := t.TempDir()
	mustWrite(t, filepath.Join(tools, "uv"), "#!/bin/sh\necho no network; exit 1\n")
	mustWrite(t, filepath.Join(tools, "micromamba"), "#!/bin/sh\nexit 0\n")
	u := newUser(t, tools)
	out, err := u.command(testenv.Binary(t), "lab").CombinedOutput()
	if wantContains(t, string(out), "no network", "does not start", "could not be set up with uv or micromamba"); err == nil {
		t.Error("no failure")
	}

	// This Python makes an environment whose pip installs a JupyterLab that prints its arguments.
	mustWrite(t, filepath.Join(tools, "python3"), `#!/bin/sh
PATH=/usr/bin:/bin
case $2 in
venv) mkdir -p "$3/bin" && cp "$0" "$3/bin/python" ;;
pip) printf '#!/bin/sh\necho lab "$@"\n' > "${0%/*}/jupyter-lab" && chmod +x "${0%/*}/jupyter-lab" ;;
esac
`)
	wantContains(t, u.run(testenv.Binary(t), "lab"), "with uv", "with python3", "lab --config=", "--ip=127.0.0.1", "00-tour.ipynb")
	if again := u.run(testenv.Binary(t), "lab"); strings.Contains(again, "Setting up") {
		t.Errorf("set up twice:\n%s", again)
	}
	// That pip installs no extension, so the environment is like one without a widget manager.
	wantContains(t, u.run(testenv.Binary(t), "lab"), "Adding jupyterlab_widgets", "lab --config=")
}

func TestLabSaysWhatToInstall(t *testing.T) {
	out, _ := newUser(t, "").command(testenv.Binary(t), "lab").CombinedOutput()
	wantContains(t, string(out), "nor uv, conda or Python")
}

func freePort(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

// startServer runs a command until the test ends, and waits for a line of its log that matches.
func startServer(t testing.TB, server *exec.Cmd, ready string) []string {
	t.Helper()
	log, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	server.Stdout, server.Stderr = writer, writer
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	writer.Close()
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		if err := server.Wait(); err != nil {
			t.Errorf("the server ended with %v", err)
		}
		log.Close()
	})
	_ = log.SetReadDeadline(time.Now().Add(patience))
	var seen strings.Builder
	pattern := regexp.MustCompile(ready)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if match := pattern.FindStringSubmatch(lines.Text()); match != nil {
			_ = log.SetReadDeadline(time.Time{})
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return match
		}
		seen.WriteString(lines.Text() + "\n")
	}
	t.Fatalf("the server did not start:\n%s", seen.String())
	return nil
}

// quietLab keeps JupyterLab from looking for news, updates and extensions.
const quietLab = `
c.LabApp.news_url = None
c.LabApp.extension_manager = "readonly"
c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
`

// openLab would open the server, move it or break its link, under each name that Jupyter takes for a setting.
const openLab = `
from jupyter_server.auth import IdentityProvider, User
class Anyone(IdentityProvider):
    def get_user(self, handler):
        return User("anyone")
c.ServerApp.identity_provider_class = Anyone
c.IdentityProvider.token = c.PasswordIdentityProvider.token = ""
c.FileContentsManager.root_dir = "/"
for app in c.ServerApp, c.NotebookApp, c.LabApp:
    app.token = ""
    app.ip = "127.0.0.2"
    app.port = 1
    app.base_url = "/elsewhere/"
    app.certfile = "absent.pem"
`

// labUser has that configuration in each of Jupyter's files, and a temporary folder of their own.
func labUser(t *testing.T, config string) *user {
	t.Helper()
	testenv.Program(t, "jupyter-lab")
	u := newUser(t, os.Getenv("PATH"))
	for _, name := range []string{"jupyter", "jupyter_server", "jupyter_lab", "jupyter_notebook"} {
		mustWrite(t, filepath.Join(u.home, ".jupyter", name+"_config.py"), quietLab+config)
	}
	u.env = append(u.env, "TMPDIR="+u.home)
	return u
}

func (u *user) lab() *exec.Cmd {
	return u.command(testenv.Binary(u.t), "lab", "course", "--no-browser", "--port", freePort(u.t))
}

const labLink = `(http://127\.0\.0\.1:\d+)/lab/tree/00-tour.ipynb\?token=(\w{20,})`

// startLab runs "evalnb lab" for a user whose own configuration would open it to everyone.
func startLab(t *testing.T) (address, token string) {
	t.Helper()
	match := startServer(t, labUser(t, openLab).lab(), labLink)
	return match[1], match[2]
}

func get(t *testing.T, url string) (status int, body string) {
	t.Helper()
	response, err := (&http.Client{Timeout: patience}).Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(content)
}

func TestLabNeedsItsToken(t *testing.T) {
	address, token := startLab(t)
	if status, _ := get(t, address+"/api/kernelspecs"); status != http.StatusForbidden {
		t.Errorf("without the token: %d", status)
	}
	_, kernels := get(t, address+"/api/kernelspecs?token="+token)
	wantContains(t, kernels, `"default": "evalnb"`, "Go (evalnb)")
	for _, path := range []string{"/lab/tree/00-tour.ipynb", "/api/contents/00-tour.ipynb"} {
		if status, body := get(t, address+path+"?token="+token); status != http.StatusOK || strings.Contains(body, "password_input") {
			t.Errorf("%s with the token: %d", path, status)
		}
	}
}

func TestLabStopsAServerThatIsOpenAllTheSame(t *testing.T) {
	u := labUser(t, `
from jupyter_server.auth.login import LegacyLoginHandler
class Anyone(LegacyLoginHandler):
    get_user = classmethod(lambda cls, handler: "anyone")
c.ServerApp.login_handler_class = Anyone
`)
	lab := u.lab()
	defer time.AfterFunc(patience, func() { _ = lab.Process.Signal(syscall.SIGTERM) }).Stop()
	out, err := lab.CombinedOutput()
	wantContains(t, string(out), "answered without its token, so it was stopped", "jupyter_server_config.py are not used")
	if err == nil || strings.Contains(string(out), "?token=") {
		t.Errorf("ended with %v after\n%s", err, out)
	}
}

func TestAnOldJupyterLabIsPassedOver(t *testing.T) {
	for version, want := range map[string]string{"3.6.8": "private", "4.0.0rc1": "theirs", "10.1.0": "theirs"} {
		tools := t.TempDir()
		mustWrite(t, filepath.Join(tools, "jupyter-lab"), "#!/bin/sh\necho a warning\necho "+version+"\necho theirs started\n")
		u := newUser(t, tools)
		for _, cache := range []string{".cache", "Library/Caches"} {
			mustWrite(t, filepath.Join(u.home, cache, "evalnb/jupyterlab/bin/jupyter-lab"), "#!/bin/sh\necho private started\n")
		}
		out := u.run(testenv.Binary(t), "lab")
		if wantContains(t, out, want+" started"); strings.Contains(out, "is version 3") != (want == "private") {
			t.Errorf("version %s:\n%s", version, out)
		}
	}
}

// filesWith lists the small files in the user's home that hold the text.
func (u *user) filesWith(text string) (paths []string) {
	_ = filepath.Walk(u.home, func(path string, info os.FileInfo, err error) error {
		if err != nil || !info.Mode().IsRegular() || info.Size() > 1<<16 {
			return nil
		}
		if content, _ := os.ReadFile(path); strings.Contains(string(content), text) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func eventually(condition func() bool) bool {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if condition() {
			return true
		}
	}
	return false
}

func TestAHangUpLeavesNoServerAndNoToken(t *testing.T) {
	testenv.HeedHangUps(t)
	// A terminal hangs up on the whole group of processes, and kill on one.
	for name, sign := range map[string]int{"terminal": -1, "kill": 1} {
		t.Run(name, func(t *testing.T) {
			u := labUser(t, "")
			lab := u.lab()
			lab.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			match := startServer(t, lab, labLink)
			address, token := match[1], match[2]
			if u.filesWith(token) == nil {
				t.Fatal("the token's files are elsewhere")
			}
			if err := syscall.Kill(sign*lab.Process.Pid, syscall.SIGHUP); err != nil {
				t.Fatal(err)
			}
			if !eventually(func() bool { return u.filesWith(token) == nil }) {
				t.Errorf("the token is still in %q", u.filesWith(token))
			}
			if connection, err := net.Dial("tcp", strings.TrimPrefix(address, "http://")); err == nil {
				connection.Close()
				t.Error("the server still listens")
			}
		})
	}
}

func TestLabOutlivesAHangUpUnderNohup(t *testing.T) {
	u := labUser(t, "")
	lab := u.command("nohup", u.lab().Args...)
	lab.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	match := startServer(t, lab, labLink)
	if err := syscall.Kill(-lab.Process.Pid, syscall.SIGHUP); err != nil {
		t.Fatal(err)
	}
	time.Sleep(time.Second)
	if status, _ := get(t, match[1]+"/api/status?token="+match[2]); status != http.StatusOK {
		t.Errorf("status %d", status)
	}
}
