package cell

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"evalnb/kernel/internal/cell/source"
)

// TestWorkedExample keeps the package's comment true, but for the numbering of registers and labels.
func TestWorkedExample(t *testing.T) {
	const code = "func gain(grade int) int {\n\tif grade < least {\n\t\treturn 0\n\t}\n\treturn grade * grade\n}\n" +
		"n := strconv.Atoi(\"3\")\ngain(n)"
	n := newNotebook(t)
	n.mustRun("least := 2")
	r := &run{workspace: n.session.workspace.Load(), cell: source.NewCell(2, code)}
	comment, err := os.ReadFile("doc.go")
	if err != nil {
		t.Fatal(err)
	}
	ignored := regexp.MustCompile(`(?m)^//| // .*|\d+`)
	plain := func(text string) string {
		return strings.Join(strings.Fields(ignored.ReplaceAllString(text, "")), " ")
	}
	texts := []string{code}
	for _, function := range r.prepare(t.Context()).program.Definitions {
		if function.Name == "gain" {
			texts = append(texts, function.Body)
		}
	}
	for _, text := range texts {
		if len(texts) != 2 || !strings.Contains(plain(string(comment)), plain(text)) {
			t.Errorf("doc.go lacks\n%s", text)
		}
	}
	if got := n.mustRun(code).transcript; got != "=> 9\n" {
		t.Errorf("got %s", got)
	}
}
