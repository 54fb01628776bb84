//go:build unix

package install_test

import (
	"context"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"evalnb/internal/testenv/browser"
)

// figuresShown counts the outputs whose image has loaded, by the start of its address.
const figuresShown = `(kind) => [...document.querySelectorAll(".jp-OutputArea-output img")].filter(i => i.src.startsWith("data:image/" + kind) && i.naturalWidth > 0).length`

// A tab is a page in a headless browser that lasts as long as its test.
type tab struct {
	*testing.T
	ctx context.Context
}

func newTab(t *testing.T) tab {
	return tab{t, browser.Start(t)}
}

func (t tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(t.ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

func (t tab) waitFor(what, condition string) {
	t.Helper()
	poll := chromedp.Poll[bool](condition, chromedp.WithPollingInterval(200*time.Millisecond), chromedp.WithPollingTimeout(patience))
	if _, err := chromedp.Run(t.ctx, poll); err != nil {
		page, _ := chromedp.Run(t.ctx, chromedp.Evaluate[string]("document.body.innerText"))
		t.Fatalf("waiting for %s: %v; the page ends with\n%s", what, err, page[max(0, len(page)-1000):])
	}
}

func (t tab) runAll() {
	t.Helper()
	t.waitFor("the notebook", `document.querySelector(".jp-Toolbar-kernelName")?.innerText.includes("evalnb") === true`)
	// A headless page has no focus, and the menus need a notebook that has it.
	t.do(chromedp.Click(chromedp.CSS(".jp-CodeCell .cm-content")))
	t.waitFor("the kernel", `document.body.innerText.includes("Go (evalnb) | Idle")`)

	const runAll = `.lm-Menu [data-command="runmenu:run-all"]`
	t.do(chromedp.Click(chromedp.Search(`//div[@class="lm-MenuBar-itemLabel" and text()="Run"]`)))
	box, err := chromedp.Run(t.ctx, chromedp.Dimensions(chromedp.CSS(runAll)))
	if err != nil {
		t.Fatal(err)
	}
	// A menu acts on the item that the pointer has moved over.
	x, y := (box.Content[0]+box.Content[4])/2, (box.Content[1]+box.Content[5])/2
	t.do(chromedp.MouseEvent("mouseMoved", x, y), chromedp.MouseClickXY(x, y))
}

func TestTheTourInABrowser(t *testing.T) {
	address, token := startLab(t)
	page := newTab(t)
	// The window is tall because JupyterLab draws only the cells in view.
	page.do(chromedp.EmulateViewport(1200, 6000), chromedp.Navigate(address+"/lab/tree/00-tour.ipynb?token="+token))
	page.waitFor("the stored, untrusted figures and tables", "("+figuresShown+`)("png") == 4 && document.querySelectorAll(".jp-OutputArea-output table").length >= 3`)
	page.runAll()
	page.waitFor("the figures drawn anew", "("+figuresShown+`)("svg") == 4`)
	page.waitFor("the last table", `(() => {
		const last = [...document.querySelectorAll(".jp-CodeCell")].at(-1)
		return /\[\d+\]/.test(last.querySelector(".jp-InputPrompt").innerText) && last.querySelector("table")?.innerText.includes("hit3") === true
	})()`)
}
