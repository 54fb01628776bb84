//go:build unix

package atomicfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"evalnb/internal/testenv"
)

func mustDo(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestReadOnlyFilesAndFoldersAreRefused(t *testing.T) {
	path := testenv.WriteFile(t, "final.csv", "old")
	dir := filepath.Dir(path)
	link := filepath.Join(dir, "link.csv")
	mustDo(t, os.Chmod(path, 0o444))
	mustDo(t, os.Symlink("final.csv", link))
	for target, cause := range map[string]string{path: "read-only", link: "read-only", dir: "a folder"} {
		for _, err := range []error{Check(target), SaveBytes(target, []byte("new"))} {
			if message := fmt.Sprint(err); !strings.Contains(message, cause) || !strings.Contains(message, target) {
				t.Errorf("%s: %v", target, err)
			}
		}
	}
	mustDo(t, Check(filepath.Join(dir, "new.csv")))
	wantFile(t, path, "old")
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("left %v", entries)
	}
}

func TestOwnerAndPermissionsAreKept(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can make another user's file")
	}
	const owner, group, colleague = 4001, 4002, 4003
	// A test's usual folder is closed to other users.
	dir, err := os.MkdirTemp("", "evalnb-owner-")
	mustDo(t, err)
	defer os.RemoveAll(dir)
	mustDo(t, os.Chmod(dir, 0o777))
	path := filepath.Join(dir, "shared.csv")
	mustDo(t, os.WriteFile(path, []byte("old and longer"), 0o600))
	mustDo(t, os.Chown(path, owner, group))
	saveAs := func(user int, content string) error {
		mustDo(t, syscall.Seteuid(user))
		defer func() { mustDo(t, syscall.Seteuid(0)) }()
		return SaveBytes(path, []byte(content))
	}

	mustDo(t, os.Chmod(path, 0o644))
	if err := saveAs(colleague, "new"); !strings.Contains(fmt.Sprint(err), "read-only") {
		t.Errorf("a file that only its owner may write: %v", err)
	}
	mustDo(t, os.Chmod(path, 0o666))
	for _, user := range []int{colleague, 0} {
		mustDo(t, saveAs(user, fmt.Sprint(user)))
		wantFile(t, path, fmt.Sprint(user))
		info, err := os.Stat(path)
		mustDo(t, err)
		if stat := info.Sys().(*syscall.Stat_t); stat.Uid != owner || stat.Gid != group || info.Mode() != 0o666 {
			t.Errorf("saved by %d: owner %d, group %d, mode %v", user, stat.Uid, stat.Gid, info.Mode())
		}
	}
}

func TestLinksAndPipesStayWhatTheyAre(t *testing.T) {
	dir := t.TempDir()
	link, pipe := filepath.Join(dir, "latest.csv"), filepath.Join(dir, "pipe.csv")
	mustDo(t, os.Symlink("today.csv", link))
	for _, content := range []string{"first", "second"} {
		mustDo(t, SaveBytes(link, []byte(content)))
		wantFile(t, filepath.Join(dir, "today.csv"), content)
	}

	mustDo(t, syscall.Mkfifo(pipe, 0o600))
	reader, err := os.OpenFile(pipe, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	mustDo(t, err)
	defer reader.Close()
	mustDo(t, SaveBytes(pipe, []byte("piped")))
	got := make([]byte, 10)
	if n, err := reader.Read(got); string(got[:n]) != "piped" {
		t.Errorf("the pipe gave %q, %v", got[:n], err)
	}
}
