//go:build unix

package batch

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"evalnb/internal/testenv"
)

func TestAHangUpSavesTheOutputsUnlessItIsIgnored(t *testing.T) {
	testenv.HeedHangUps(t)
	const waiting = "os.WriteFile(`started`, nil, 0o600)\n" +
		"for { if _, err := os.Stat(`go on`); err == nil { break }; time.Sleep(10 * time.Millisecond) }"
	for _, ignored := range []bool{false, true} {
		path := write(t, code("1"), code(waiting), code("3"))
		dir := filepath.Dir(path)
		script := `exec "$@"`
		if ignored {
			script = "trap '' HUP; " + script
		}
		run := exec.CommandContext(t.Context(), "sh", "-c", script, "sh", testenv.Binary(t), "run", path, "-o", path)
		if err := run.Start(); err != nil {
			t.Fatal(err)
		}
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
			if _, err := os.Stat(filepath.Join(dir, "started")); err == nil {
				break
			}
		}
		for range 5 { // a closing terminal sends more than one
			_ = run.Process.Signal(syscall.SIGHUP)
			time.Sleep(time.Millisecond)
		}
		want, wantStatus := []string{"1", "error", ""}, 1
		if ignored {
			want, wantStatus = []string{"1", "", "3"}, 0
			if err := os.WriteFile(filepath.Join(dir, "go on"), nil, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if err := run.Wait(); run.ProcessState.ExitCode() != wantStatus {
			t.Errorf("ignored: %v; ended with %v", ignored, err)
		}
		wantShown(t, path, want...)
	}
}
