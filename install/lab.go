package install

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"evalnb/internal/userpath"
)

const tour = "00-tour.ipynb"

// Lab holds the settings for starting JupyterLab. The zero value is the default.
type Lab struct {
	Dir       string // where the notebooks go; "" is evalnb-notebooks in the home folder
	Port      int    // 0 is 8888, or the next free one
	NoBrowser bool
	Solutions bool      // hand out the solutions with the course
	Log       io.Writer // nil is standard error
}

// Run registers the kernel, puts the course in Dir, finds or sets up JupyterLab and
// runs it on the tour until ctx ends. It listens on loopback only, with a token.
func (l Lab) Run(ctx context.Context) error {
	if l.Log == nil {
		l.Log = os.Stderr
	}
	dir, err := filepath.Abs(userpath.Expand(cmp.Or(l.Dir, "~/evalnb-notebooks")))
	if err != nil {
		return err
	}
	spec, err := Register("")
	if err != nil {
		return err
	}
	if _, err := Course(dir, l.Solutions); err != nil {
		return err
	}
	fmt.Fprintf(l.Log, "The kernel is in %s, and the notebooks are in %s.\n", spec, dir)
	lab, err := findLab(ctx, l.Log)
	if err != nil {
		return err
	}
	mentionUnreadConfig(l.Log)
	l.Dir = dir
	return l.serve(ctx, lab, spec)
}

// serve runs JupyterLab with the kernel whose folder is spec.
func (l Lab) serve(ctx context.Context, lab jupyterLab, spec string) (err error) {
	if l.Port, err = freePort(l.Port); err != nil {
		return err
	}
	private, err := os.MkdirTemp("", "evalnb-lab-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(private)
	token := cmp.Or(os.Getenv("JUPYTER_TOKEN"), rand.Text())
	config, err := l.writeConfig(private, token)
	if err != nil {
		return err
	}

	running, stop := context.WithCancel(ctx)
	defer stop()
	server := lab.command(running, l.arguments(config)...)
	// JUPYTER_PATH is searched first, so an older evalnb in Jupyter's own environment can't hide this one.
	search := filepath.Dir(filepath.Dir(spec))
	if others := os.Getenv("JUPYTER_PATH"); others != "" {
		search += string(os.PathListSeparator) + others
	}
	server.Env = append(server.Env, "JUPYTER_PATH="+search)
	server.Dir, server.Stdout, server.Stderr = l.Dir, l.Log, l.Log
	server.WaitDelay = 20 * time.Second
	server.Cancel = func() error {
		switch {
		case runtime.GOOS != "windows":
			return server.Process.Signal(syscall.SIGTERM)
		case ctx.Err() != nil:
			return nil // the console has sent it the Ctrl-C too
		}
		return server.Process.Kill()
	}
	refusal := make(chan error, 1)
	go func() {
		err := l.announce(running, token)
		if err != nil {
			stop()
		}
		refusal <- err
	}()
	ended := server.Run()
	stop()
	if err := <-refusal; err != nil {
		return err
	}
	if ended != nil && ctx.Err() == nil {
		return fmt.Errorf("JupyterLab ended: %w", ended)
	}
	return nil
}

func loopback(port int) string { return fmt.Sprint("127.0.0.1:", port) }

func freePort(wanted int) (int, error) {
	first, last := wanted, wanted
	if wanted == 0 {
		first, last = 8888, 9888
	}
	for port := first; ; port++ {
		listener, err := net.Listen("tcp", loopback(port))
		if err == nil {
			return port, listener.Close()
		} else if port == last {
			return 0, fmt.Errorf("choose another port with --port: %w", err)
		}
	}
}

func (l Lab) arguments(config string) []string {
	arguments := []string{
		"--config=" + config, "--ip=127.0.0.1", "--LabApp.default_url=/lab/tree/" + tour,
		"--MappingKernelManager.default_kernel_name=evalnb", "-y", "--ServerApp.log_level=WARN", "--LabApp.log_level=WARN",
	}
	if l.NoBrowser {
		arguments = append(arguments, "--no-browser")
	}
	if os.Geteuid() == 0 {
		arguments = append(arguments, "--allow-root")
	}
	return arguments
}
