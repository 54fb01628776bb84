package batch

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"html"
	"slices"
	"strings"

	"evalnb/internal/limit"
	"evalnb/kernel/internal/controls"
	"evalnb/kernel/internal/worker"
)

//go:embed explorer.js
var explorerScript string

// The limits hold for each panel.
var (
	frameLimit     = limit.Limit{Variable: "EVALNB_MAX_FRAMES", Default: 500}
	frameSizeLimit = limit.Limit{Variable: "EVALNB_MAX_FRAME_BYTES", Default: 32 << 20, Bytes: true}
)

// An explorer is a panel with its frames drawn ahead, for a page that has no kernel.
type explorer struct {
	panel  controls.Panel
	grid   controls.Grid
	frames []string    // as HTML, one for each setting of the grid
	bound  limit.Limit // the one that thinned the grid, if any did
}

// drawExplorers comes right after a cell, before later ones change what its functions use.
func (c *notebookCell) drawExplorers(ctx context.Context, w *worker.Worker, outputs *recorder, dir string) {
	c.explorers = map[string]*explorer{}
	images := &page{dir: dir}
	for _, panel := range outputs.panels(c) {
		e := newExplorer(panel, func(setting []int) string {
			return images.bundleHTML(w.Draw(ctx, panel.ID, setting))
		})
		if ctx.Err() != nil {
			return // the page shows the first frame alone
		}
		c.explorers[panel.ID] = e
	}
}

// newExplorer draws the finest grid that keeps within the limits. The first frame is kept whatever its size.
func newExplorer(panel controls.Panel, draw func(setting []int) string) *explorer {
	e := &explorer{panel: panel, bound: frameLimit}
	drawn := map[string]string{}
	frameAt := func(setting []int) string {
		key := fmt.Sprint(setting)
		if _, ok := drawn[key]; !ok {
			drawn[key] = draw(setting)
		}
		return drawn[key]
	}
	room := frameSizeLimit.Value()
	most := int(frameLimit.Value())
	for {
		e.grid, e.frames = panel.Thin(most), nil
		settings := e.grid.Settings()
		var size int64
		stored := map[string]bool{}
		for _, setting := range settings {
			frame := frameAt(setting)
			if !stored[frame] {
				stored[frame] = true
				size += int64(len(frame))
			}
			if size > room && len(settings) > 1 {
				break
			}
			e.frames = append(e.frames, frame)
		}
		if len(e.frames) == len(settings) {
			return e
		}
		// A tenth is left for frames that are larger than those seen.
		most, e.bound = len(e.frames)*9/10, frameSizeLimit
	}
}

// thinning says what was left out, and is empty if nothing was.
func (e *explorer) thinning() string {
	var cuts []string
	for i, c := range e.panel.Controls {
		if kept := len(e.grid[i]); kept < c.Positions {
			cuts = append(cuts, fmt.Sprintf("%d of the %d values of “%s”", kept, c.Positions, c.Label))
		}
	}
	if cuts == nil {
		return ""
	}
	return fmt.Sprintf("This page has %s. Its frames are thinned to keep within %s; the notebook has them all.",
		strings.Join(cuts, ", "), e.bound)
}

func (p *page) explorer(e *explorer) {
	var data struct {
		Frames []string   `json:"frames"` // the different ones
		Order  []int      `json:"order"`  // which of them each setting shows
		Texts  [][]string `json:"texts"`  // of each control's positions
	}
	numbers := map[string]int{}
	for _, frame := range e.frames {
		if _, ok := numbers[frame]; !ok {
			numbers[frame] = len(data.Frames)
			data.Frames = append(data.Frames, frame)
		}
		data.Order = append(data.Order, numbers[frame])
	}

	// With autocomplete on, a reload would restore the controls but not the frame.
	p.WriteString(`<div class="explorer"><form autocomplete="off">` + "\n")
	first := 0
	for i, c := range e.panel.Controls {
		var texts []string
		for _, position := range e.grid[i] {
			texts = append(texts, c.Text(position))
		}
		start := slices.Index(e.grid[i], c.Start)
		p.control(c, texts, start)
		data.Texts = append(data.Texts, texts)
		first = first*len(texts) + start
	}
	p.WriteString("</form>\n")
	if note := e.thinning(); note != "" {
		fmt.Fprintf(p, "<p class=\"thinned\">%s</p>\n", html.EscapeString(note))
	}
	encoded, _ := json.Marshal(data) // it escapes "<", so no text can end the script
	fmt.Fprintf(p, "<div class=\"frame output\">%s</div>\n", e.frames[first])
	fmt.Fprintf(p, "<script type=\"application/json\">%s</script></div>\n", encoded)
	p.hasExplorers = true
}

func (p *page) control(c controls.Control, texts []string, start int) {
	attribute := func(name string, isSet bool) string {
		if isSet {
			return " " + name
		}
		return ""
	}
	fmt.Fprintf(p, "<label><span>%s</span>", html.EscapeString(c.Label))
	switch c.Kind {
	case controls.Slider:
		fmt.Fprintf(p, `<input type="range" min="0" max="%d" value="%d"><output>%s</output>`,
			len(texts)-1, start, texts[start])
	case controls.Checkbox:
		fmt.Fprintf(p, `<input type="checkbox"%s%s>`,
			attribute("checked", c.Start == 1), attribute("disabled", len(texts) == 1))
	case controls.Choice:
		p.WriteString("<select>")
		for i, text := range texts {
			fmt.Fprintf(p, `<option value="%d"%s>%s</option>`, i, attribute("selected", i == start), html.EscapeString(text))
		}
		p.WriteString("</select>")
	}
	p.WriteString("</label>\n")
}
