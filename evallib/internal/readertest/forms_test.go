package readertest

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib/internal/texttest"
	"evalnb/internal/testenv"
)

// A trial scores a reader's files with one of them replaced.
type trial struct {
	*testing.T
	reader reader
	file   file
	at     int
	paths  []string
	clean  outcome
}

func (t trial) withPath(path string, streamed bool) outcome {
	paths := slices.Clone(t.paths)
	paths[t.at] = path
	return t.reader.score(inputs{paths, streamed})
}

func (t trial) withText(content string) outcome {
	return t.withPath(testenv.WriteFile(t, "input.txt", content), false)
}

func (t trial) isRight(got outcome) bool {
	return got.err == nil && math.Abs(got.value-t.reader.want) < 1e-12
}

// isNoticed reports whether a user is told of anything that the clean files don't have.
func (t trial) isNoticed(got outcome) bool {
	return got.err != nil || len(got.newWarnings(t.clean)) > 0
}

func forEachFile(t *testing.T, check func(trial)) {
	t.Helper()
	for _, r := range readers() {
		for i, f := range r.files {
			t.Run(fmt.Sprint(r.name, " file ", i+1), func(t *testing.T) {
				this := trial{T: t, reader: r, file: f, at: i}
				for _, other := range r.files {
					this.paths = append(this.paths, testenv.WriteFile(t, "input.txt", other.clean()))
				}
				if this.clean = r.score(inputs{paths: this.paths}); !this.isRight(this.clean) {
					t.Fatalf("the clean files give %v; want %v", this.clean, r.want)
				}
				check(this)
			})
		}
	}
}

func TestOrdinaryFormsGiveTheCleanScore(t *testing.T) {
	deservesWarning := regexp.MustCompile("title|Latin-1|Windows-1252")
	forEachFile(t, func(t trial) {
		forms := t.file.forms(t.T)
		for _, form := range slices.Sorted(maps.Keys(forms)) {
			for _, streamed := range []bool{false, true} {
				got := t.withPath(forms[form], streamed)
				switch {
				case got.err != nil && t.file.mayRefuse(form, got.err):
					continue
				case !t.isRight(got):
					t.Errorf("%s: got %v; want %v", form, got, t.reader.want)
				case !deservesWarning.MatchString(form) && t.isNoticed(got) && !t.file.allows(form, strings.Join(got.warnings, "\n")):
					t.Errorf("%s: needless warnings: %q", form, got.newWarnings(t.clean))
				default:
					continue
				}
				break
			}
		}
	})
}

func TestBrokenFormsAreRefused(t *testing.T) {
	causes := map[string]string{"empty": "empty", "only blank": "empty|blank", "binary": "binary", "PDF": "PDF"}
	forEachFile(t, func(t trial) {
		for form, path := range texttest.BrokenForms(t, t.file.clean()) {
			cause, ok := causes[form]
			if !ok {
				cause = "cut off|damaged"
			}
			for streamed, name := range map[bool]string{false: regexp.QuoteMeta(path), true: ""} {
				if got := t.withPath(path, streamed); got.err == nil || !regexp.MustCompile(name+".*("+cause+")").MatchString(got.err.Error()) {
					t.Errorf("%s: got %v; want an error with the path and %q", form, got, cause)
				}
			}
		}
	})
}

func TestAPatternThatMatchesNothingIsRefused(t *testing.T) {
	forEachFile(t, func(t trial) {
		pattern := t.TempDir() + "/*.txt"
		if got := t.withPath(pattern, false); got.err == nil || !strings.Contains(got.err.Error(), pattern) {
			t.Errorf("got %v; want an error with the pattern", got)
		}
	})
}

func TestANumberThatIsNoneIsNoticed(t *testing.T) {
	forEachFile(t, func(t trial) {
		for _, field := range numberField.FindAllStringIndex(t.file.template, -1) {
			for _, bad := range []string{"NaN", "#DIV/0!", "O.5"} {
				if bad == "NaN" && strings.Contains(t.file.template, "{NA}") {
					continue // there it is a way to write NA
				}
				edited := file{template: t.file.template[:field[0]] + bad + t.file.template[field[1]:]}.clean()
				if got := t.withText(edited); !t.isNoticed(got) {
					t.Errorf("%q: got %v; want an error or a warning", edited, got)
				}
			}
		}
	})
}
