package textfile_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/internal/texttest"
	"evalnb/evallib/progress"
	"evalnb/internal/testenv"
)

func scanInto(text *string) func(*textfile.File) error {
	return func(f *textfile.File) error {
		var b strings.Builder
		for n := 1; f.Scan(); n++ {
			if f.Line() != n {
				return fmt.Errorf("line %d is numbered %d", n, f.Line())
			}
			b.WriteString(f.Text() + "\n")
		}
		*text = b.String()
		return nil
	}
}

func load(path string) (text string, source textfile.Source, err error) {
	source, err = textfile.Load(path, scanInto(&text))
	return text, source, err
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func TestSavedFormsGiveTheCleanText(t *testing.T) {
	for _, clean := range []string{
		"São Tomé\tB-LOC\n\ncafé 1\n",
		"“quoted” € 5\n",
		"東京 B-LOC\nis O\nlarge O\n",
		strings.Repeat("several blocks of São Tomé\n\n", 30_000) + "end\n",
	} {
		for form, path := range texttest.SavedForms(t, clean) {
			got, source, err := load(path)
			if err != nil || got != clean {
				t.Errorf("%s: got %.40q, %v; want %.40q", form, got, err, clean)
			}
			stored, _ := os.ReadFile(path)
			if want := fmt.Sprintf("%x", sha256.Sum256(stored)); source.Digest.SHA256() != want {
				t.Errorf("%s: SHA-256 %s, want %s", form, source.Digest.SHA256(), want)
			}
			if guessed := form == "Latin-1" || form == "Windows-1252"; guessed != (len(source.Warnings()) == 1) {
				t.Errorf("%s: warnings %q", form, source.Warnings())
			}
		}
	}
}

func TestBrokenFilesNameTheirCause(t *testing.T) {
	causes := map[string]string{"empty": "empty", "only blank": "empty", "binary": "binary", "PDF": "PDF"}
	for form, path := range texttest.BrokenForms(t, strings.Repeat("301 0 d1 1\n", 500)) {
		cause, ok := causes[form]
		if !ok {
			cause = "cut off"
		}
		_, _, err := load(path)
		wantError(t, err, path, cause)
		_, err = textfile.Load(path, func(*textfile.File) error { return nil })
		wantError(t, err, cause)
	}
}

func TestMixedEncodingsAreReadByLineWithAWarning(t *testing.T) {
	got, source, err := load(testenv.WriteFile(t, "a", "café\ncaf\xe9\n\uFEFFcafé\n"))
	if err != nil || got != "café\ncafé\ncafé\n" || len(source.Warnings()) != 1 || !strings.Contains(source.Warnings()[0], "a:2: this line is not UTF-8") {
		t.Errorf("got %q, %q, %v", got, source.Warnings(), err)
	}
}

func TestLineEndsAcrossBlocks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lengths := rapid.SliceOfN(rapid.SampledFrom([]int{0, 0, 1, 7, 1<<19 - 2, 1<<19 - 1, 1 << 19}), 1, 5).Draw(t, "lengths")
		end := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "end")
		clean := ""
		for _, n := range append(lengths, 1) {
			clean += strings.Repeat("x", n) + "\n"
		}
		var got string
		_, err := textfile.Read("in", iotest.HalfReader(strings.NewReader(strings.ReplaceAll(clean, "\n", end))), scanInto(&got))
		if err != nil || got != clean {
			t.Fatalf("%d bytes, want %d; %v", len(got), len(clean), err)
		}
	})
}

func TestLineLimit(t *testing.T) {
	_, _, err := load(testenv.WriteFile(t, "a", "short\n"+strings.Repeat("x", 16<<20+1)+"\n"))
	wantError(t, err, "a:2: the line is longer than the limit of 16 MiB", "EVALNB_MAX_LINE")
	if _, _, err = load(testenv.WriteFile(t, "a", strings.Repeat("x", 16<<20)+"\r\n")); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	t.Setenv("EVALNB_MAX_LINE", "10")
	_, _, err = load(testenv.WriteFile(t, "a", "short\nshort\nelevenbytes\n"))
	wantError(t, err, "a:3: the line is longer")
}

// Each archive is under 40 MB and holds over 9 GiB, as joined members.
func TestAnArchiveThatExpandsPastTheLimitIsRefusedEarly(t *testing.T) {
	for _, method := range []string{"gzip", "bzip2", "zstd"} {
		member := texttest.Compress(t, method, strings.Repeat("1 Q0 d 1 1 run\n", 1<<16))
		path := testenv.WriteFile(t, "run", strings.Repeat(member, 10_000))
		read := 0
		_, err := textfile.Load(path, func(f *textfile.File) error {
			for f.Scan() {
				read += len(f.Bytes())
			}
			return nil
		})
		wantError(t, err, "larger than the limit of 8 GiB", "EVALNB_MAX_FILE")
		if read > 16<<20 {
			t.Errorf("%s: the parser was given %d bytes first", method, read)
		}
	}
}

func TestSizeLimitHoldsForEveryForm(t *testing.T) {
	forms := texttest.SavedForms(t, strings.Repeat("a line\n", 1000))
	forms["xlsx"] = texttest.TableForms(t, [][]string{{"a", "b"}, {"1", "2"}})["xlsx"]
	t.Setenv("EVALNB_MAX_FILE", "6KiB")
	for _, path := range forms {
		_, _, err := load(path)
		wantError(t, err, "larger than the limit of 6 KiB")
	}
}

func TestAnErrorOnAnUnendedLastLineSuggestsACut(t *testing.T) {
	_, err := textfile.Read("run", strings.NewReader("1 2 3\n1 2"), func(f *textfile.File) error {
		for f.Scan() {
			if len(textfile.Fields(nil, f.Bytes())) != 3 {
				return f.Errorf(f.Line(), "too few fields")
			}
		}
		return nil
	})
	wantError(t, err, "run:2: too few fields", "cut off")
}

func TestReadingStopsAtAnInterrupt(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer progress.Watch(ctx, nil)()
	_, err := textfile.Read("in", strings.NewReader(strings.Repeat("line\n", 1<<20)), func(f *textfile.File) error {
		for f.Scan() {
			interrupt()
		}
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestPaths(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Chdir(home)
	for _, name := range []string{"my runs [1]/b.run.gz", "my runs [1]/a.v2.TXT", "my runs [1]/.DS_Store", "x/dev/out.txt", "y/dev/out.txt", "z/a.txt", "z/a.txt.gz",
		"tables/c.npy", "tables/d.parquet"} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte("x\n"), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for patterns, want := range map[string]string{
		`my runs [1]/*`:                      "a.v2 b",
		`~\my runs [1]\*.gz`:                 "b",
		`my runs [1]/b.run.gz|my runs [1]/*`: "b a.v2",
		`*/dev/out.txt|z/a.txt`:              "x/dev/out y/dev/out a",
		`tables/*`:                           "c d",
	} {
		files, err := textfile.SystemFiles(strings.Split(patterns, "|")...)
		var got []string
		for _, file := range files {
			got = append(got, file.Name)
		}
		if diff := cmp.Diff(strings.Fields(want), got); diff != "" || err != nil {
			t.Errorf("%s: %v %s", patterns, err, diff)
		}
	}
	for pattern, want := range map[string]string{"z/*": "would both be", "z/*.run": "no file matches", "z": "is a folder", "z/a.tx": "did you mean"} {
		_, err := textfile.SystemFiles(pattern)
		wantError(t, err, want)
	}
	if text, _, err := load(`~\z\a.txt`); text != "x\n" || err != nil {
		t.Errorf("got %q, %v", text, err)
	}
	if _, _, err := load("absent.txt"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
