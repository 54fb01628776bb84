//go:build unix

package install_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"evalnb/internal/testenv"
)

const exploringCell = `display.Explore(func(power int, name string, log bool) *plots.Figure {
	curve := func(x float64) float64 { return math.Pow(x, float64(power)) }
	return plots.Sweep(plots.Steps(0, 1, 0.05), curve).Title(fmt.Sprint(name, " ", power, " ", log))
}, display.Slider("power", 1, 5, 1), display.Choice("name", "<b>x", "y"), display.Checkbox("log"))`

func writeExploringNotebook(t *testing.T, path string) {
	t.Helper()
	source, _ := json.Marshal(exploringCell)
	mustWrite(t, path, fmt.Sprintf(`{"nbformat": 4, "nbformat_minor": 5,
		"metadata": {"kernelspec": {"name": "evalnb", "display_name": "Go (evalnb)", "language": "go"}},
		"cells": [{"id": "a", "cell_type": "code", "metadata": {}, "execution_count": null, "outputs": [], "source": %s}]}`,
		source))
}

// waitForFigure waits until one figure is to be seen, and has this title.
func (t tab) waitForFigure(title string) {
	t.Helper()
	t.waitFor("the figure "+title, fmt.Sprintf(`(() => {
		const seen = [...document.querySelectorAll(".jp-OutputArea img, .frame img")].filter(i => i.offsetWidth > 0)
		return seen.length == 1 && seen[0].naturalWidth > 0 && seen[0].alt.includes(%q)
	})()`, title))
}

// drag presses the mouse at a share of an element's width, and moves it by some pixels.
func (t tab) drag(selector string, share, pixels float64) {
	t.Helper()
	box, err := chromedp.Run(t.ctx, chromedp.Dimensions(chromedp.CSS(selector)))
	if err != nil {
		t.Fatal(err)
	}
	x, y := box.Content[0]+share*(box.Content[4]-box.Content[0]), (box.Content[1]+box.Content[5])/2
	t.do(chromedp.MouseEvent("mousePressed", x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	for step := 1.0; step <= 10; step++ {
		t.do(chromedp.MouseEvent("mouseMoved", x+pixels*step/10, y, chromedp.ButtonLeft))
	}
	t.do(chromedp.MouseEvent("mouseReleased", x+pixels, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

func TestASliderInJupyterLab(t *testing.T) {
	u := labUser(t, "")
	u.env = append(u.env, "JUPYTER_PATH="+os.Getenv("JUPYTER_PATH"))
	if !strings.Contains(u.run(testenv.Program(t, "jupyter-labextension"), "list"), "jupyterlab-manager") {
		testenv.Missing(t, "jupyterlab_widgets")
	}
	link := startServer(t, u.lab(), labLink)
	writeExploringNotebook(t, filepath.Join(u.home, "course", "explore.ipynb"))
	page := newTab(t)
	page.do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate(link[1]+"/lab/tree/explore.ipynb?token="+link[2]))
	page.runAll()
	page.waitForFigure("<b>x 1 false")
	page.drag(".noUi-handle", 0.5, 400)
	page.waitForFigure("<b>x 5 false")
	page.do(chromedp.Click(chromedp.CSS(".widget-checkbox input")))
	page.waitForFigure("<b>x 5 true")

	page.do(chromedp.Click(chromedp.CSS(`.jp-NotebookPanel-toolbar [data-command="docmanager:save"]`)))
	page.waitFor("the notebook to be saved", `!document.querySelector(".lm-TabBar-tab.jp-mod-dirty")`)
	saved, _ := os.ReadFile(filepath.Join(u.home, "course", "explore.ipynb"))
	wantContains(t, string(saved), "image/png", "x 1 false")
	page.do(chromedp.Reload())
	page.waitForFigure("<b>x 5 true")
	page.drag(".noUi-handle", 0.5, -400)
	page.waitForFigure("<b>x 1 true")
}

func TestASliderInAnExportedPage(t *testing.T) {
	u := newUser(t, "")
	writeExploringNotebook(t, filepath.Join(u.home, "explore.ipynb"))
	u.run(testenv.Binary(t), "run", "explore.ipynb", "-o", "explore.html")
	page := newTab(t)
	page.do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate("file://"+filepath.Join(u.home, "explore.html")))
	page.waitForFigure("<b>x 1 false")
	page.drag(`input[type="range"]`, 0.02, 400)
	page.waitForFigure("<b>x 5 false")
	page.do(chromedp.Click(chromedp.CSS(`input[type="checkbox"]`)))
	page.waitForFigure("<b>x 5 true")
}
