// Package readertest runs every public reader through every form in which people save files.
package readertest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"evalnb/evallib/internal/texttest"
	"evalnb/internal/testenv"
)

// A file is a clean input. A field in braces, {0.5} or {NA}, is also tried in its other spellings.
type file struct {
	template string
	isTable  bool
	refusals map[string]string // a word of an ambiguous form's name → what its error or warning must say
}

func text(template string) file { return file{template: template} }

func table(rows ...string) file {
	return file{template: strings.Join(rows, "\n") + "\n", isTable: true}
}

// refusing lets the forms with one of these words in their names get an error or a warning that names the cause.
func (f file) refusing(cause string, forms ...string) file {
	refusals := map[string]string{}
	maps.Copy(refusals, f.refusals)
	for _, form := range forms {
		refusals[form] = cause
	}
	f.refusals = refusals
	return f
}

// headed is for a table whose columns can't be told apart without their names.
func (f file) headed() file { return f.refusing("the first row must name", "no header") }

func (f file) mayRefuse(form string, err error) bool { return f.allows(form, err.Error()) }

func (f file) allows(form, message string) bool {
	for word, cause := range f.refusals {
		if strings.Contains(form, word) && strings.Contains(message, cause) {
			return true
		}
	}
	return false
}

var numberField = regexp.MustCompile(`\{[\d.]+\}`)

func (f file) spelt(numberFormat, missing string) string {
	return numberField.ReplaceAllStringFunc(strings.ReplaceAll(f.template, "{NA}", missing), func(field string) string {
		value, _ := strconv.ParseFloat(strings.Trim(field, "{}"), 64)
		return strings.Replace(fmt.Sprintf(numberFormat, value), "e-0", "e-", 1)
	})
}

func (f file) clean() string { return f.spelt("%g", "NA") }

func (f file) rows() (rows [][]string) {
	for line := range strings.Lines(f.clean()) {
		rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), ","))
	}
	return rows
}

// combinations saves each edited text, and tables in random dialects, with a random encoding, line end and compression.
func (f file) combinations(t *testing.T, edited map[string]string) map[string]string {
	t.Helper()
	const dialects = 60
	random := rand.New(rand.NewPCG(1, uint64(len(f.template))))
	texts := maps.Clone(edited)
	for i := 0; f.isTable && i < dialects; i++ {
		dialect := texttest.RandomDialect(random)
		texts["table with "+dialect.String()] = dialect.Write(f.rows())
	}
	combined := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		content, saving := texttest.SavedAtRandom(t, random, texts[name])
		combined[name+", "+saving] = content
	}
	return combined
}

// forms gives the path of each form by its name.
func (f file) forms(t *testing.T) map[string]string {
	t.Helper()
	const title, subtitle = "Second round of the study\n", "Checked on 3 May, with the new guidelines\n"
	clean := f.clean()
	edited := map[string]string{
		"comments around":             "# first\n# the second comment\n" + clean + "# the end\n",
		"comments inside":             strings.Replace(clean, "\n", "\n# a remark on this line\n", 1),
		"leading blank lines":         "\n\n" + clean,
		"trailing blank lines":        clean + "\n \n",
		"title of one line":           title + clean,
		"title of two lines":          title + subtitle + clean,
		"title of one line, a gap":    title + "\n" + clean,
		"title of two lines, a gap":   title + subtitle + "\n" + clean,
		"title of two lines, comment": "# first\n" + title + subtitle + clean,
	}
	if numberField.MatchString(f.template) {
		edited["1.0"], edited["1e-3"] = f.spelt("%#.3g", "NA"), f.spelt("%.1e", "NA")
	}
	if strings.Contains(f.template, "{NA}") {
		for _, missing := range []string{"", "na", "N/A", "n.a.", "#N/A", "<NA>", "NaN", "NULL", `\N`} {
			edited["missing as "+missing] = f.spelt("%g", missing)
		}
	}
	forms := texttest.SavedForms(t, clean)
	if f.isTable {
		header, body, _ := strings.Cut(clean, "\n")
		edited["upper-case header"] = strings.ToUpper(header) + "\n" + body
		for name, path := range texttest.TableForms(t, f.rows()) {
			forms["table with "+name] = path
		}
	}
	maps.Copy(edited, f.combinations(t, edited))
	for name, content := range edited {
		forms[name] = testenv.WriteFile(t, "input.txt", content)
	}
	maps.Copy(forms, pathForms(t, clean))
	return forms
}

func pathForms(t *testing.T, clean string) map[string]string {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	path := filepath.Join(home, "my data", "first try.txt")
	if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(clean), 0o600); err != nil {
		t.Fatal(err)
	}
	return map[string]string{
		"path with spaces":            path,
		"path with ~":                 "~/my data/first try.txt",
		"path with backslashes":       home + `\my data\first try.txt`,
		"path with ~ and backslashes": `~\my data\first try.txt`,
	}
}
