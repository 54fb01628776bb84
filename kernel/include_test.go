package kernel

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// write saves a file below the kernel's working folder.
func (c *client) write(name, content string) {
	c.Helper()
	path := filepath.Join(strings.TrimPrefix(c.run("os.Getwd()").String(), "[execute_result]"), name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		c.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		c.Fatal(err)
	}
}

// notebookOf tags a cell that starts with "//tag".
func notebookOf(sources ...string) string {
	cells := []object{{"cell_type": "markdown", "source": "# Not code"}}
	for _, source := range sources {
		tags := strings.Fields(strings.TrimPrefix(source, "//"))[:1]
		lines := strings.SplitAfter(source, "\n")
		cells = append(cells, object{"cell_type": "code", "source": lines, "metadata": object{"tags": tags}})
	}
	content, _ := json.Marshal(object{"cells": cells, "nbformat": 4})
	return string(content)
}

const sharedMeasures = "\uFEFF//go:build ignore\r\n\r\n" + `package measures

import "math"

var scale = base * 2
var base = 1.0

func init() { scale++ }

// gain is shared.
func gain(grade int) float64 { return scale * math.Sqrt(float64(max(grade, 0))) }

func first(xs []int) int { return xs[0] }

func main() { panic("not called") }
`

func TestIncludeGoFile(t *testing.T) {
	c := start(t)
	c.write("our lib/measures.go", sharedMeasures)
	c.equal(c.run("%include \"our lib/measures.go\" // ours\nheld, max := gain, 0\ngain(4)"), "[execute_result]6")
	c.contains(c.run("?gain").reply["payload"], "gain is shared")
	c.contains(c.run("first(nil)").reply["traceback"], "measures.go, line 15, column 37, in first", "xs[0]")
	c.equal(c.run("%include our lib/measures.go"), "")

	c.write("our lib/measures.go", strings.Replace(sharedMeasures, "scale * ", "", 1))
	c.run("%cd our lib")
	c.contains(c.run("%include our lib/measures.go"), "held still holds the old gain")
	c.equal(c.run("gain(4)"), "[execute_result]2")

	c.write("measures.go", strings.Replace(sharedMeasures, "xs[0]", "ys[0]", 1))
	c.contains(c.run("%include measures.go\npanic(1)").reply["evalue"], "measures.go, line 15, column 35: undefined: ys")
	c.equal(c.run("gain(4)"), "[execute_result]2")
	c.equal(c.call("complete_request", object{"code": "%include me", "cursor_pos": 11}).reply["matches"], "[measures.go]")
}

func TestIncludeNotebook(t *testing.T) {
	c := start(t)
	c.write("lib/depth.txt", "10")
	c.write("lib/a.go", "package a\nconst offset = 1")
	c.write("lib/shared.ipynb", notebookOf(
		"%reset\n%include a.go\nweights := map[string]int{}\nout := os.Stdout",
		"weights[`a`] = strconv.Atoi(string(os.ReadFile(`depth.txt`)))\nfmt.Println(`demo`)\ndisplay.Markdown(`x`)\n1",
		"?weights",
		"//skip-include\npanic(`slow`)",
		"func weight() int { return weights[`a`] + offset }",
	))
	c.run("kept := 7")
	c.equal(c.run("%include lib/shared.ipynb\nfound := filepath.Glob(`lib`)\nfmt.Fprint(out, weight(), kept, len(found[0]))"), "[stdout]11 7 3")

	c.write("bad.ipynb", notebookOf("x := 1", "\nx = `text`"))
	c.contains(c.run("%include bad.ipynb").reply["evalue"], "bad.ipynb, cell 2, line 2, column 5")
	c.equal(c.run("fmt.Print(x)"), "[stdout]1")
}

func TestIncludeRefusals(t *testing.T) {
	c := start(t)
	c.write("a.ipynb", notebookOf("%include lib/b.go"))
	c.write("lib/b.go", "%include ../a.ipynb")
	c.write("text.ipynb", "func f() {}")
	c.write("python.ipynb", `{"cells": [], "metadata": {"kernelspec": {"language": "python"}}}`)
	c.write("folder.go/x", "")
	for argument, want := range map[string]string{
		"a.ipynb":      "a cycle: a.ipynb includes " + filepath.Join("lib", "b.go") + " includes a.ipynb",
		"":             "needs a file",
		"absent.go":    "cannot include absent.go: there is no such file in",
		"notes.txt":    "must end in .go or .ipynb",
		"text.ipynb":   "not a notebook",
		"python.ipynb": "in python, not in Go",
		"folder.go":    "not a file",
	} {
		c.contains(c.run("%include " + argument).reply["evalue"], want)
	}
}
