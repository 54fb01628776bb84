package evallib_test

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"evalnb/evallib"
	"evalnb/internal/testenv"
)

var awkwardLabels = []string{
	"<script>alert(1)</script>", "PRP$ and WP$", "R&D &amp; 50%", "a_b_c *x* `y`", "x|y", "=1+1", "-LRB-", "@home",
	`"it's"`, `\(x\) \input{z}`, "[1](u) #2 ~3^", "a--b", "bell\a", "東京",
}

func awkwardTable(labels []string) *evallib.Table {
	t := evallib.NewTable("1. "+labels[0], "label", labels[1])
	for _, label := range labels {
		t.Add(label, evallib.Cell{Value: -0.123456, Format: "%.2f", Best: true, Mark: "†"})
	}
	t.Note("τ ≥ 0.9")
	return t
}

func spelt(label string) string { return strings.ReplaceAll(label, "\a", `\x07`) }

// firstColumn parses markup strictly, and gives the text of each row's first cell.
func firstColumn(t *testing.T, markup string) []string {
	t.Helper()
	decoder := xml.NewDecoder(strings.NewReader(markup))
	var texts []string
	column, isHeading := -1, xml.Attr{Name: xml.Name{Local: "role"}, Value: "columnheader"}
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		switch token := token.(type) {
		case xml.StartElement:
			switch name := token.Name.Local; {
			case name == "tr":
				column = -1
			case slices.Contains(token.Attr, isHeading):
			case name == "td":
				if column++; column == 0 {
					texts = append(texts, "")
				}
			case !slices.Contains(strings.Fields("div p table thead tbody th span b strong sup"), name):
				t.Errorf("a label became the element <%s>", name)
			}
		case xml.CharData:
			if strings.Count(string(token), "$") > 1 {
				t.Errorf("MathJax would take %q for a formula", token)
			}
			if column == 0 {
				texts[len(texts)-1] += strings.Trim(string(token), "\n")
			}
		}
	}
	return texts
}

func TestLabelsStayTextInHTMLAndMarkdown(t *testing.T) {
	table := awkwardTable(awkwardLabels)
	var want []string
	for _, label := range awkwardLabels {
		want = append(want, spelt(label))
	}
	wantEqual(t, "HTML", firstColumn(t, string(must(table.MIMEBundle())["text/html"])), want)

	var rendered bytes.Buffer
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := markdown.Convert([]byte(table.Markdown()), &rendered); err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "Markdown", firstColumn(t, rendered.String()), want)
	wantContains(t, rendered.String(), "<strong>-0.12</strong><sup>†</sup>")
}

func TestCSVKeepsDigitsAndDisarmsFormulas(t *testing.T) {
	records := must(csv.NewReader(strings.NewReader(awkwardTable(awkwardLabels).CSV())).ReadAll())
	wantEqual(t, "header", records[0], []string{"label", "PRP$ and WP$", "PRP$ and WP$ marks"})
	for i, label := range awkwardLabels {
		if strings.ContainsAny(label[:1], "=-@") {
			label = "'" + label
		}
		wantEqual(t, "row", records[i+1], []string{spelt(label), "-0.123456", "best †"})
	}
}

func TestLaTeXCompilesToTheLabels(t *testing.T) {
	// A small installation has times.sty, but not the metrics and outlines of the fonts.
	pdflatex := testenv.LaTeX(t, "booktabs.sty", "times.sty", "ptmr8t.tfm", "utmr8a.pfb")
	pdftotext := testenv.Program(t, "pdftotext")
	latin := awkwardLabels[:len(awkwardLabels)-1]
	dir := t.TempDir()
	if err := awkwardTable(latin).Save(filepath.Join(dir, "table.tex")); err != nil {
		t.Fatal(err)
	}
	for _, fonts := range []string{"", `\usepackage[T1]{fontenc}\usepackage{times}`} {
		document := `\documentclass{article}\usepackage{booktabs}` + fonts + `\begin{document}\input{table}\end{document}`
		if err := os.WriteFile(filepath.Join(dir, "paper.tex"), []byte(document), 0o600); err != nil {
			t.Fatal(err)
		}
		compile := exec.Command(pdflatex, "-halt-on-error", "-no-shell-escape", "paper.tex")
		compile.Dir = dir
		if log, err := compile.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, log)
		}
	}
	text := string(must(exec.Command(pdftotext, "-layout", filepath.Join(dir, "paper.pdf"), "-").Output()))
	for _, label := range latin {
		wantContains(t, text, spelt(label))
	}
	wantContains(t, awkwardTable(awkwardLabels).LaTeX(), "% Some letters here need XeLaTeX", "東京", `\textbf{\ensuremath{-}0.12} &\textsuperscript{\dag{}}`)
}

func TestLongTablesAreCutOnlyWhenShown(t *testing.T) {
	table := evallib.NewTable("", "n")
	for n := range 300 {
		table.Add(n)
	}
	wantContains(t, string(must(table.MIMEBundle())["text/plain"]), "199\nThe first 200 of 300 rows.")
	wantContains(t, table.String()+table.CSV(), "\n299n\n", "\n299\n")
}

func TestTableLookUps(t *testing.T) {
	table := evallib.NewTable("", "name", "value")
	table.Add("tiny", 1e-9)
	table.Add("text", "n/a")
	table.Add("huge", uint64(1<<63+1))
	wantEqual(t, "column", table.Column("value"), []float64{1e-9, nan, nan})
	wantContains(t, table.String(), "1.00e-09", "9223372036854775809")
	wantContains(t, panicOf(func() { table.Value("text", "value") }), "not a number")
	wantContains(t, panicOf(func() { table.Add(1) }), "1 value for a table of 2 columns")
}

func ExampleTable() {
	t := evallib.NewTable("Made-up scores", "system", "topics", "map")
	t.Add("東京", 50, evallib.Cell{Value: 0.31, Format: "%.4f", Best: true})
	t.Add("baseline", 5, 0.2)
	fmt.Println(t)
	// Output:
	// Made-up scores
	// system    topics     map
	// 東京          50  0.3100*
	// baseline       5  0.2000
	// * best
}

func TestSavingLaTeXShowsTheWarningsThatItsCaptionLacks(t *testing.T) {
	table := evallib.NewTable("Is it better?", "n")
	table.Warn("two\nlines")
	printed := must(os.Create(filepath.Join(t.TempDir(), "stderr")))
	stderr, path := os.Stderr, filepath.Join(t.TempDir(), "table.tex")
	os.Stderr = printed
	err := table.Save(path)
	os.Stderr = stderr
	if err := errors.Join(err, printed.Close()); err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "printed", string(must(os.ReadFile(printed.Name()))), "Warning: "+path+": two lines\n")
	wantContains(t, string(must(os.ReadFile(path))), "% Warning: two lines\n\\begin{table}", `\caption{Is it better?}`)
	wantContains(t, panicOf(func() { table.Labelled(`a}\input{b`) }), "can have only")
}

func TestTablesSurviveASanitizedExport(t *testing.T) {
	python := testenv.Python(t, "nbconvert")
	table := evallib.NewTable("The caption", "system", "map")
	table.Add("bm25", evallib.Cell{Value: 0.25, Format: "%.2f", Best: true, Mark: "2", Tone: evallib.Good})
	table.Add("dense", 0.125)
	table.Note("A note.")
	table.Warn("a doubt")
	const export = `
import sys, bs4, nbconvert, nbformat.v4 as nb
output = nb.new_output("display_data", {"text/html": sys.stdin.read()})
page, _ = nbconvert.HTMLExporter(sanitize_html=True).from_notebook_node(nb.new_notebook(cells=[nb.new_code_cell(outputs=[output])]))
shown = bs4.BeautifulSoup(page, "html.parser").select_one(".jp-RenderedHTML")
for row in shown.select("tr"):
    print([cell.get_text() for cell in row.select("td, th")])
print(shown.get_text())`
	command := exec.Command(python, "-c", export)
	command.Stdin = bytes.NewReader(must(table.MIMEBundle())["text/html"])
	shown := string(must(command.Output()))
	wantContains(t, shown, "['system', 'map']\n['bm25', '0.25 2']\n['dense', '0.1250']\n", "The caption", "A note.", "Warning: a doubt")
	// The sanitiser itself adds this pair to any table.
	if rest := strings.NewReplacer("<tbody>", "", "</tbody>", "").Replace(shown); strings.Contains(rest, "<") {
		t.Errorf("tags show as text:\n%s", shown)
	}
}
