package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Before version 4, JupyterLab may run on a server that ignores the setting which holds our token.
const (
	oldestLab      = 4
	labRequirement = "jupyterlab>=4"
)

// widgetManager is the extension that shows the controls of display.Explore.
const widgetManager = "jupyterlab_widgets"

var condas = []string{"micromamba", "mamba", "conda"}

// A jupyterLab is a command that may start JupyterLab.
type jupyterLab struct {
	argv        []string
	environment string // the private environment that it is in, if any
}

func (j jupyterLab) command(ctx context.Context, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, j.argv[0], slices.Concat(j.argv[1:], arguments)...)
	command.Env = os.Environ()
	if j.environment != "" {
		// Conda's Python on Windows finds its libraries through PATH.
		path := []string{filepath.Dir(j.argv[0]), j.environment, filepath.Join(j.environment, "Library", "bin"), os.Getenv("PATH")}
		command.Env = append(command.Env, "PATH="+strings.Join(path, string(os.PathListSeparator)))
	}
	return command
}

func (j jupyterLab) works(ctx context.Context) bool { return j.command(ctx, "--version").Run() == nil }

// version gives the major version that the command prints, or 0 if it doesn't run or prints none.
func (j jupyterLab) version(ctx context.Context) int {
	printed, err := j.command(ctx, "--version").Output()
	if err != nil {
		return 0
	}
	for line := range strings.Lines(string(printed)) {
		var major, minor int
		if _, err := fmt.Sscanf(line, "%d.%d", &major, &minor); err == nil {
			return major
		}
	}
	return 0
}

func programIn(environment, name string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(environment, "Scripts", executable(name))
	}
	return filepath.Join(environment, "bin", name)
}

// setUps lists the ways to put JupyterLab in a new environment, each as commands to run in turn.
func setUps(environment string) [][][]string {
	python := programIn(environment, "python")
	ways := [][][]string{{{"uv", "venv", environment}, {"uv", "pip", "install", "--python", python, labRequirement, widgetManager}}}
	for _, conda := range condas {
		ways = append(ways, [][]string{{conda, "create", "--yes", "--quiet", "--prefix", environment, "--override-channels", "--channel", "conda-forge", labRequirement, widgetManager}})
	}
	for _, system := range []string{"python3", "python", "py"} {
		ways = append(ways, [][]string{{system, "-m", "venv", environment}, {python, "-m", "pip", "install", "--quiet", labRequirement, widgetManager}})
	}
	return ways
}

// findLab gives the user's JupyterLab if it is recent enough, or else a private one, which it sets up the first time.
func findLab(ctx context.Context, log io.Writer) (jupyterLab, error) {
	for _, found := range []jupyterLab{{argv: []string{"jupyter-lab"}}, {argv: []string{"jupyter", "lab"}}} {
		version := found.version(ctx)
		if version >= oldestLab {
			return found, nil
		}
		if version > 0 {
			fmt.Fprintf(log, "Your JupyterLab is version %d. evalnb needs %d or later, and uses a copy of its own.\n",
				version, oldestLab)
			break
		}
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return jupyterLab{}, fmt.Errorf("JupyterLab 4 was not found, and there is no folder to set it up in: %w", err)
	}
	environment := filepath.Join(cache, "evalnb", "jupyterlab")
	private := jupyterLab{[]string{programIn(environment, "jupyter-lab")}, environment}
	if private.works(ctx) {
		private.addWidgetManager(ctx, log)
		return private, nil
	}
	var failed []string
	for _, steps := range setUps(environment) {
		tool := steps[0][0]
		if _, err := exec.LookPath(tool); err != nil || ctx.Err() != nil {
			continue
		}
		fmt.Fprintf(log, "Setting up JupyterLab with %s in %s. This happens once, and can take a few minutes.\n", tool, environment)
		err := private.setUp(ctx, steps, log)
		if err == nil {
			return private, nil
		}
		fmt.Fprintf(log, "That failed: %v\n", errors.Join(err, os.RemoveAll(environment)))
		failed = append(failed, tool)
	}
	switch {
	case ctx.Err() != nil:
		return jupyterLab{}, ctx.Err()
	case failed != nil:
		return jupyterLab{}, fmt.Errorf("JupyterLab could not be set up with %s; check the network, or install JupyterLab 4 yourself and run this again", strings.Join(failed, " or "))
	}
	return jupyterLab{}, errors.New(`JupyterLab 4 was not found, nor uv, conda or Python to set it up with; install one of them and run this again ("evalnb run" needs none)`)
}

func (j jupyterLab) setUp(ctx context.Context, steps [][]string, log io.Writer) error {
	if err := errors.Join(os.RemoveAll(j.environment), os.MkdirAll(filepath.Dir(j.environment), 0o755)); err != nil {
		return err
	}
	for _, step := range steps {
		command := exec.CommandContext(ctx, step[0], step[1:]...)
		command.Stdout, command.Stderr = log, log
		if err := command.Run(); err != nil {
			return fmt.Errorf("%s: %w", filepath.Base(step[0]), err)
		}
	}
	if !j.works(ctx) {
		return errors.New("the JupyterLab that it installed does not start")
	}
	return nil
}

// addWidgetManager completes a private JupyterLab that lacks it. All but the controls work without it.
func (j jupyterLab) addWidgetManager(ctx context.Context, log io.Writer) {
	if _, err := os.Stat(filepath.Join(j.environment, "share", "jupyter", "labextensions", "@jupyter-widgets")); err == nil {
		return
	}
	python := programIn(j.environment, "python")
	ways := [][]string{{"uv", "pip", "install", "--python", python}, {python, "-m", "pip", "install", "--retries", "0"}}
	if _, err := os.Stat(filepath.Join(j.environment, "conda-meta")); err == nil {
		ways = nil
		for _, conda := range condas {
			ways = append(ways, []string{
				conda, "install", "--yes", "--prefix", j.environment, "--override-channels", "--channel", "conda-forge",
			})
		}
	}
	fmt.Fprintf(log, "Adding %s to %s.\n", widgetManager, j.environment)
	for _, way := range ways {
		if exec.CommandContext(ctx, way[0], append(way[1:], widgetManager)...).Run() == nil {
			return
		}
	}
	fmt.Fprintln(log, "That failed, so the controls of display.Explore will show only their first frame.")
}
