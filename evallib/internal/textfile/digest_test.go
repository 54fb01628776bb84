package textfile

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/zeebo/xxh3"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func storedLines(t *testing.T, size int) (path string, content []byte) {
	path, content = filepath.Join(t.TempDir(), "run"), bytes.Repeat([]byte("a b c d\n"), size/8)
	check(t, os.WriteFile(path, content, 0o600))
	return path, content
}

func digestOf(t *testing.T, path string) *Digest {
	t.Helper()
	source, err := Load(path, func(*File) error { return nil })
	check(t, err)
	return source.Digest
}

func requireSHA256(t *testing.T, d *Digest, content []byte) {
	t.Helper()
	if got, want := d.SHA256(), fmt.Sprintf("%x", sha256.Sum256(content)); got != want {
		t.Errorf("SHA-256 %s, want %s", got, want)
	}
}

func writeInto(path string, flag int) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flag, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString("x")
	return errors.Join(err, file.Close())
}

func TestTheSHA256IsOfTheBytesThatWereRead(t *testing.T) {
	for name, change := range map[string]func(path string) error{
		"left alone":       func(string) error { return nil },
		"deleted":          os.Remove,
		"emptied":          func(path string) error { return os.Truncate(path, 0) },
		"written anew":     func(path string) error { return os.WriteFile(path, []byte("other\n"), 0o600) },
		"one byte changed": func(path string) error { return writeInto(path, 0) },
		"appended to":      func(path string) error { return writeInto(path, os.O_APPEND) },
		"replaced": func(path string) error {
			return errors.Join(os.WriteFile(path+".new", []byte("other\n"), 0o600), os.Rename(path+".new", path))
		},
	} {
		for _, size := range []int{800, 2 * smallestHashedLater} {
			t.Run(fmt.Sprint(name, " ", size), func(t *testing.T) {
				path, content := storedLines(t, size)
				digest := digestOf(t, path)
				check(t, change(path))
				requireSHA256(t, digest, content)
			})
		}
	}
}

func TestAWriterThatHadTheFileOpenDoesNotChangeItsSHA256(t *testing.T) {
	path, content := storedLines(t, 2*smallestHashedLater)
	writer, err := os.OpenFile(path, os.O_WRONLY, 0)
	check(t, err)
	digest := digestOf(t, path)
	_, err = writer.WriteString("x")
	check(t, err, writer.Close())
	requireSHA256(t, digest, content)
}

func TestTheSHA256OfAnOpenFileStartsWhereReadingDid(t *testing.T) {
	path, content := storedLines(t, 2*smallestHashedLater)
	file, err := os.Open(path)
	check(t, err)
	_, err = file.Seek(2, io.SeekStart)
	check(t, err)
	source, err := Read("run", file, func(*File) error { return nil })
	check(t, err, file.Close())
	requireSHA256(t, source.Digest, content[2:])
}

// Without a lease, the file's owner can still write to it.
func TestBytesThatAreGoneGetNoSHA256(t *testing.T) {
	path, content := storedLines(t, 800)
	file, err := os.Open(path)
	check(t, err, writeInto(path, 0))
	filesHeld.Add(1)
	digest := hashLater(fingerprint{int64(len(content)), xxh3.Hash128(content)}, &heldFile{file: file})
	if got := digest.SHA256(); got != LostSHA256 {
		t.Errorf("got %q", got)
	}
}

func TestAFailedLoadLetsGoOfTheFile(t *testing.T) {
	path, _ := storedLines(t, 2*smallestHashedLater)
	before := filesHeld.Load()
	_, err := Load(path, func(*File) error { return io.ErrNoProgress })
	if after := filesHeld.Load(); err == nil || after > before {
		t.Errorf("%d files were held, then %d; %v", before, after, err)
	}
}

func TestAFolderOfRunsDoesNotUseUpTheDescriptors(t *testing.T) {
	path, content := storedLines(t, smallestHashedLater)
	want := fmt.Sprintf("%x", sha256.Sum256(content))
	before := filesHeld.Load()
	var digests []*Digest
	for range mostFilesHeld + 10 {
		digests = append(digests, digestOf(t, path))
		if held := filesHeld.Load(); held > mostFilesHeld {
			t.Fatalf("%d files are held", held)
		}
	}
	for i, digest := range digests {
		if got := digest.SHA256(); got != want {
			t.Fatalf("load %d has SHA-256 %s, want %s", i, got, want)
		}
	}
	if after := filesHeld.Load(); after > before {
		t.Errorf("%d files were held, and %d once all were hashed", before, after)
	}
}

func TestDigestsAreEqualHoweverTheyWereTaken(t *testing.T) {
	path, content := storedLines(t, 2*smallestHashedLater)
	source, err := Read("run", bytes.NewReader(content), func(*File) error { return nil })
	check(t, err)
	if !digestOf(t, path).Equal(source.Digest) {
		t.Error("the same bytes differ")
	}
	check(t, writeInto(path, 0))
	if digestOf(t, path).Equal(source.Digest) {
		t.Error("different bytes are equal")
	}
}
