package batch

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"evalnb/internal/testenv"
	"evalnb/kernel"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "worker" {
		fmt.Fprintln(os.Stderr, kernel.Work())
		os.Exit(1)
	}
	m.Run()
}

func code(source string, tags ...string) object {
	return object{
		"cell_type": "code", "source": source, "metadata": object{"tags": append([]string{}, tags...)}, "execution_count": 99,
		"outputs": []object{{"output_type": "stream", "name": "stdout", "text": "stale"}},
	}
}

func prose(source string) object {
	return object{"cell_type": "markdown", "source": source, "metadata": object{}}
}

func write(t *testing.T, cells ...object) string {
	t.Helper()
	content, err := json.Marshal(object{"nbformat": 4, "nbformat_minor": 2, "metadata": object{}, "cells": cells})
	if err != nil {
		t.Fatal(err)
	}
	return testenv.WriteFile(t, "in.ipynb", string(content))
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// shown gives the text of each code cell's outputs, joined by "|".
func shown(t *testing.T, path string) (cells []string) {
	t.Helper()
	n, err := readNotebook(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range n.cells {
		outputs, isCode := c.fields["outputs"].([]any)
		var texts []string
		for _, o := range outputs {
			text, _ := joinLines(o.(object)["text"])
			data, _ := joinLines(child(o.(object), "data")["text/plain"])
			if o.(object)["ename"] != nil {
				text = "error"
			}
			texts = append(texts, text+data)
		}
		if isCode {
			cells = append(cells, strings.Join(texts, "|"))
		}
	}
	return cells
}

func wantShown(t *testing.T, path string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, shown(t, path)); diff != "" {
		t.Error(diff)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestACellThatAsksForHelpIsNoError(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.ipynb")
	if err := new(Runner).Run(t.Context(), write(t, code("?strings.Cut"), code("1 + 1")), out); err != nil {
		t.Fatal(err)
	}
	wantShown(t, out, "", "2")
}

const figure = `plots.RankScatter(evallib.NewScores("a", []float64{1, 2, 3}), evallib.NewScores("b", []float64{1, 3, 2}))`

func TestOutputIsValidAndTheSameTwice(t *testing.T) {
	twin := prose("again")
	twin["id"] = "cell-1"
	in := write(t, prose("# Title"), twin, twin, code("n := 2", "parameters"), code(""), code("panic(1)", "skip-execution"),
		code("for i := range n { fmt.Print(i); time.Sleep(80 * time.Millisecond) }\nfmt.Fprint(os.Stderr, `e`)\nn"),
		code("fmt.Print(`gone`)\ndisplay.Clear()\nvar area display.Area\narea.Show(1)"), code("area.Show(2)"),
		code("task := progress.Start(`slow`, 1)\ntime.Sleep(700 * time.Millisecond)\ntask.Finish()"),
		code("nosuch", "raises-exception"), code("_ = 0\n"+figure))
	first, second := filepath.Join(t.TempDir(), "first.ipynb"), filepath.Join(t.TempDir(), "second.ipynb")
	runner := Runner{Parameters: map[string]string{"n": "3"}}
	for _, files := range [][2]string{{in, first}, {first, second}} {
		if err := runner.Run(t.Context(), files[0], files[1]); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff([]string{"", "", "", "stale", "012|e|3", "2", "", "", "error"}, shown(t, first)[:9]); diff != "" {
		t.Error(diff)
	}
	if read(t, first) != read(t, second) {
		t.Error("the second run differs")
	}
	const validate = `import json, sys, warnings, nbformat
warnings.simplefilter("error")
nbformat.validate(json.load(open(sys.argv[1], encoding="utf-8")))`
	if report, err := exec.Command(testenv.Python(t, "nbformat"), "-c", validate, first).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, report)
	}
}

func TestUnknownContentIsKept(t *testing.T) {
	const original = `{"nbformat": 4, "nbformat_minor": 5,
	"metadata": {"kernelspec": {"name": "mine", "display_name": "Mine"}, "language_info": {"name": "go"}, "tool": {"id": 12345678901234567890, "ratio": 1.50}},
	"cells": [
	{"cell_type": "markdown", "id": "a", "metadata": {"slide": null}, "source": ["<é>\n", "b"], "attachments": {"a.png": {"image/png": "AAAA"}}},
	{"cell_type": "raw", "id": "b", "metadata": {"format": "text/latex"}, "source": []},
	{"cell_type": "code", "id": "c", "metadata": {"x": [1]}, "source": ["x := 1"], "outputs": [], "execution_count": 1}]}`
	path := testenv.WriteFile(t, "in.ipynb", original)
	if err := (Runner{}).Run(t.Context(), path, path); err != nil {
		t.Fatal(err)
	}
	want, _ := parseNotebook([]byte(original))
	got, err := readNotebook(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want.fields, got.fields); diff != "" {
		t.Error(diff)
	}
}

type writerFunc func([]byte)

func (w writerFunc) Write(p []byte) (int, error) { w(p); return len(p), nil }

func TestOutputsSoFarAreKept(t *testing.T) {
	for ending, want := range map[string]string{
		"panic(`broken`)":   "broken",
		"display.Input(``)": "asks for input",
		"for {}":            "nterrupt",
		"os.FindProcess(os.Getpid()).Kill()\nfor {}": "variables were lost",
	} {
		ctx, interrupt := context.WithCancel(t.Context())
		runner := Runner{Echo: writerFunc(func(text []byte) {
			if ending == "for {}" && bytes.Contains(text, []byte("so far")) {
				interrupt()
			}
		})}
		path := write(t, code("1"), code("fmt.Print(`so far`)\n"+ending), code("3"))
		err := runner.Run(ctx, path, path)
		interrupt()
		wantError(t, err, "in.ipynb: stopped in cell 2")
		wantError(t, err, want)
		wantShown(t, path, "1", "so far|error", "")
	}
}

func TestBadFilesAreRefusedBeforeAnythingRuns(t *testing.T) {
	for content, want := range map[string]string{
		"":                               "in.ipynb:1: not a notebook",
		"{\n\"cells\": [,]}":             "in.ipynb:2: not a notebook",
		"[]":                             `no "nbformat"`,
		`{"nbformat": 3}`:                "format 3, not 4",
		`{"nbformat": 4}`:                `no list of "cells"`,
		`{"nbformat": 4, "cells": [17]}`: "cell 1 needs",
		`{"nbformat": 4, "metadata": {"kernelspec": {"language": "python"}}}`: "in python, not Go",
	} {
		wantError(t, Runner{}.Run(t.Context(), testenv.WriteFile(t, "in.ipynb", content), ""), want)
	}
	runner := Runner{Echo: writerFunc(func([]byte) { t.Error("a cell ran") })}
	in := write(t, code("1"), code("depth, _ := 1, 2", "parameters"))
	wantError(t, runner.Run(t.Context(), in, "out.pdf"), "end it in .ipynb or .html")
	wantError(t, runner.Run(t.Context(), in, filepath.Join(t.TempDir(), "absent", "out.html")), "there is no folder")
	runner.Parameters = map[string]string{"dept": "1"}
	wantError(t, runner.Run(t.Context(), in, ""), `no parameter "dept"; the notebook has depth`)
	wantError(t, runner.Run(t.Context(), write(t, code("1")), ""), `one code cell tagged "parameters"`)
}

func TestParametersAreDataOfTheDefaultsType(t *testing.T) {
	const defaults = "name, depth := ``, 10\nalpha := 0.05\nvar (\n\treal bool\n\truns []string\n)\nwait := time.Second"
	const hostile = "\"; panic(1); `\n%reset \\ \xff"
	path := write(t, code(defaults, "parameters"), code(`fmt.Printf("%q %v %T %v %q %v", name, depth, alpha, real, runs, wait)`))
	runner := Runner{Parameters: map[string]string{"name": hostile, "depth": "010", "alpha": "1", "real": "true", "runs": `a, "b,c"`, "wait": "90s"}}
	if err := runner.Run(t.Context(), path, path); err != nil {
		t.Fatal(err)
	}
	want := fmt.Sprintf(`%q 10 float64 true ["a" "b,c"] 1m30s`, hostile)
	wantShown(t, path, "", "", want)

	runner.Parameters = map[string]string{"depth": "1+1"}
	wantError(t, runner.Run(t.Context(), path, path), `parameter depth has the type int: "1+1" is not a whole number`)
	wantShown(t, path, "", "", want)
}

func TestValuesThatDoNotFitAreRefused(t *testing.T) {
	for _, c := range [][3]string{
		{"int", "1.5", "not a whole number"}, {"int8", "128", "out of its range"}, {"uint64", "-1", "from 0 up"},
		{"float64", "0,05", "not a number"}, {"float64", "NaN", "not a number"}, {"bool", "maybe", "neither true nor false"},
		{"[]int", "1,x", `"x" is not`}, {"[]string", "[a,b]", "without the brackets"}, {"func()", "f", "can be set"},
	} {
		_, err := literal(c[0], c[1])
		wantError(t, err, c[2])
	}
}

func TestDeclaredVariables(t *testing.T) {
	const cell = `import "fmt"
a, b := f(func() { inner := 1 }), "c := 2" // d := 3
var e, g int; var h = []int{
	1,
}
var (
	i, j time.Duration
	k = struct{ field int }{}
)
const constant = 1
earlier = 2
for n := 0; n < 3; n++ { m := n }
if x := 1; x > 0 {}
l := 1`
	if got := strings.Join(declaredVariables(cell), " "); got != "a b e g h i j k l" {
		t.Errorf("got %s", got)
	}
}

func TestPNGOnly(t *testing.T) {
	for _, only := range []bool{false, true} {
		path := write(t, code(figure))
		if err := (Runner{PNGOnly: only}).Run(t.Context(), path, path); err != nil {
			t.Fatal(err)
		}
		has := func(mime string) bool { return strings.Contains(read(t, path), mime) }
		if !has("image/png") || !has(`"width"`) || has("image/svg") == only || has("application/pdf") == only {
			t.Errorf("with PNGOnly %v: PNG %v, SVG %v, PDF %v", only, has("image/png"), has("image/svg"), has("application/pdf"))
		}
	}
}

func TestPageIsSelfContained(t *testing.T) {
	text := prose("# A <b> title\n\n$\\frac{a}{b}$ ![](attachment:a%20b.png) <img width=9 src='local.gif'>")
	text["attachments"] = object{"a b.png": object{"image/png": "AAAA"}}
	in := write(t, text, code(`secret := "<script>"; fmt.Print("10%\rdone ", secret)`), code(figure), code("display.Markdown(`$x$`)"))
	if err := os.WriteFile(filepath.Join(filepath.Dir(in), "local.gif"), []byte("GIF89a"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, hide := range []bool{false, true} {
		out := filepath.Join(t.TempDir(), "out.html")
		if err := (Runner{HideCode: hide}).Run(t.Context(), in, out); err != nil {
			t.Fatal(err)
		}
		page := read(t, out)
		for _, want := range []string{
			"<title>A &lt;b&gt; title</title>", "<mfrac>", "<mi>x</mi>", "\ndone &lt;script&gt;",
			"data:image/png;base64,AAAA", "data:image/gif;base64,R0lGODlh", "data:image/svg+xml;base64,",
		} {
			if !strings.Contains(page, want) {
				t.Errorf("the page lacks %q", want)
			}
		}
		if outside := regexp.MustCompile(`<script|<link|url\(|src=.[^d]`).FindString(page); outside != "" {
			t.Errorf("the page has %s", outside)
		}
		if strings.Contains(page, "secret") == hide {
			t.Errorf("HideCode %v has no effect", hide)
		}
	}
}

func TestCommandLine(t *testing.T) {
	program := testenv.Binary(t)
	in := write(t, code("word := ``", "parameters"), code("word"), code("panic(`broken`)"))
	for want, arguments := range map[string][]string{
		"a=b,c\nevalnb: ":     {in, "-p", "word=a=b,c"},
		"as name=value":       {in, "-p", "word"},
		"given twice":         {in, "-p", "word=a", "-p", "word=b"},
		"ends in .html":       {in, "--hide-code"},
		"evalnb run IN.ipynb": {},
	} {
		printed, err := exec.Command(program, append([]string{"run"}, arguments...)...).CombinedOutput()
		if err == nil || !strings.Contains(string(printed), want) {
			t.Errorf("%v gives %q, %v; want a failure with %q", arguments, printed, err, want)
		}
	}
}

func ExampleRunner() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "report.ipynb")
	_ = os.WriteFile(path, []byte(`{"nbformat": 4, "cells": [
		{"cell_type": "code", "source": "depth := 10", "metadata": {"tags": ["parameters"]}},
		{"cell_type": "code", "source": "2 * depth"}]}`), 0o600)

	runner := Runner{Parameters: map[string]string{"depth": "21"}, Echo: os.Stdout}
	if err := runner.Run(context.Background(), path, filepath.Join(dir, "report.html")); err != nil {
		fmt.Println(err)
	}
	// Output: 42
}

func TestACellHasNoArguments(t *testing.T) {
	path := write(t, code(`fmt.Print("arguments: ", len(os.Args)-1)`))
	if err := (Runner{}).Run(t.Context(), path, path); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(read(t, path), "arguments: 0") {
		t.Error(read(t, path))
	}
}
