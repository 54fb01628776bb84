// Package browser lets a test read a page in Chromium, as on a phone and as on paper.
package browser

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"golang.org/x/text/unicode/norm"

	"evalnb/internal/testenv"
)

// Widths of the window, in CSS pixels.
const (
	desktop = 1200
	phone   = 390
	a4      = 680 // within margins of 15 mm
)

const patience = 5 * time.Minute

// Start gives a tab of a headless browser that lasts as long as the test.
func Start(tb testing.TB) context.Context {
	tb.Helper()
	program := os.Getenv("EVALNB_CHROMIUM")
	if program == "" {
		program = testenv.Program(tb, "chromium")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(patience))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	tb.Cleanup(cancel)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	tb.Cleanup(closeBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	tb.Cleanup(closeTab)
	return ctx
}

// A Page is a file that is open in a browser.
type Page struct {
	tb  testing.TB
	ctx context.Context
}

// Open starts a browser, and opens an HTML file.
func Open(tb testing.TB, path string) Page {
	tb.Helper()
	p := Page{tb, Start(tb)}
	p.Visit(path)
	return p
}

// Visit opens another file, which is quicker than another browser.
func (p Page) Visit(path string) {
	p.tb.Helper()
	path, err := filepath.Abs(path)
	p.check(err)
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	p.check(chromedp.Do(p.ctx, chromedp.Navigate(address.String())))
}

func (p Page) check(err error) {
	p.tb.Helper()
	if err != nil {
		p.tb.Fatal(err)
	}
}

func (p Page) show(media string, width int64) {
	p.tb.Helper()
	p.check(chromedp.Do(p.ctx, chromedp.EmulateViewport(width, 900)))
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: media})
	p.check(err)
}

// helpers are in the scope of each script. pieces are the visible nodes of text, each with its box.
const helpers = `
const all = selector => [...document.querySelectorAll(selector)].filter(e => e.checkVisibility())
const boxOf = node => { const range = new Range(); range.selectNodeContents(node); return range.getBoundingClientRect() }
const pieces = () => all("body, body *").flatMap(e => [...e.childNodes])
	.filter(n => n.nodeType == Node.TEXT_NODE && n.data.trim()).map(n => ({text: n.data, in: n.parentElement, box: boxOf(n)}))
const isCut = box => box.right > document.documentElement.clientWidth + 1
`

// Strings evaluates a JavaScript expression that gives a list of strings.
func (p Page) Strings(expression string) []string {
	p.tb.Helper()
	list, err := chromedp.Run(p.ctx, chromedp.Evaluate[[]string]("(() => {"+helpers+"return "+expression+"})()"))
	p.check(err)
	return list
}

func (p Page) wantNone(what string, found []string) {
	p.tb.Helper()
	if len(found) > 0 {
		p.tb.Errorf("%d %s, such as %.200q", len(found), what, found[:min(len(found), 8)])
	}
}

// WantFitsPhone checks at 390 px that only tables, drawings, code and aligned text need scrolling sideways.
func (p Page) WantFitsPhone() {
	p.tb.Helper()
	p.show("screen", phone)
	p.wantNone("lines of prose are cut on a phone",
		p.Strings(`pieces().filter(p => isCut(p.box) && !p.in.closest("table, math, .code, .prose pre, .aligned")).map(p => p.text)`))
	p.wantNone("page is wider than a phone",
		p.Strings(`[document.documentElement].filter(e => e.scrollWidth > e.clientWidth).map(e => e.scrollWidth + " px")`))
}

// WantOnPhone checks at 390 px that the first cell or text that holds each of these shows whole, without scrolling sideways.
func (p Page) WantOnPhone(texts ...string) {
	p.tb.Helper()
	p.show("screen", phone)
	for _, text := range texts {
		p.wantNone("text is not in view on a phone", p.Strings(fmt.Sprintf(`[%s].filter(text => {
			const cell = all("td, th").find(c => c.textContent.replace(/\s/g, "").includes(text.replace(/\s/g, "")))
			const box = cell ? boxOf(cell) : pieces().find(p => p.text.includes(text))?.box
			return !box || isCut(box)
		})`, strconv.Quote(text))))
	}
}

// WantEveryCellOnA4 prints the page, and looks in the PDF's text for each cell that a screen shows, as many
// times as it does. Nothing may reach past the margin, since a browser would cut it or shrink the whole page.
// It returns the path of the PDF.
func (p Page) WantEveryCellOnA4() string {
	p.tb.Helper()
	pdftotext := testenv.Program(p.tb, "pdftotext")
	p.show("screen", desktop)
	cells := p.Strings(`all("td, th").map(c => c.innerText)`)
	if len(cells) == 0 {
		p.tb.Error("the page has no table")
	}
	p.show("print", a4)
	p.wantNone("texts reach past the margin of A4", p.Strings(`pieces().filter(p => isCut(p.box)).map(p => p.text)`))
	p.wantNone("images reach past the margin of A4", p.Strings(`all("img").filter(i => isCut(i.getBoundingClientRect())).map(i => i.alt)`))

	pdf, err := chromedp.Run(p.ctx, chromedp.PrintToPDF(chromedp.PDFPaper(chromedp.PaperA4)))
	p.check(err)
	path := testenv.WriteFile(p.tb, "page.pdf", string(pdf))
	text, err := exec.Command(pdftotext, "-raw", path, "-").Output()
	p.check(err)
	p.wantNone("cells are not on paper", lost(cells, string(text)))
	return path
}

// lost gives the cells that the text has too few times. A cell may be broken over lines, but it must
// begin and end where a word does: "3" is not found in "30".
func lost(cells []string, text string) (missing []string) {
	wordsOf := func(text string) []string { return strings.Fields(norm.NFKC.String(text)) } // without ligatures
	joined := func(cell string) string { return strings.Join(wordsOf(cell), "") }
	needed, beginnings := map[string]int{}, map[string]bool{}
	for _, cell := range cells {
		cell = joined(cell)
		needed[cell]++
		for end := range len(cell) + 1 {
			beginnings[cell[:end]] = true
		}
	}
	words := wordsOf(text)
	for first := range words {
		run := ""
		for _, word := range words[first:] {
			if run += word; !beginnings[run] {
				break
			}
			needed[run]--
		}
	}
	for _, cell := range cells {
		if key := joined(cell); key != "" && needed[key] > 0 {
			needed[key]--
			missing = append(missing, cell)
		}
	}
	return missing
}
