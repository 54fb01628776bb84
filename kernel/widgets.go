package kernel

import (
	"fmt"
	"html"
	"maps"
	"strconv"

	"evalnb/kernel/internal/controls"
	"evalnb/kernel/internal/output"
)

// A panel is shown with the models of ipywidgets 8: a box that holds a widget
// for each control, and an HTML widget for the frame. Each model has a comm.
//
// The first frame is also an ordinary output, just after the box, so that a
// saved notebook shows it in any viewer. The live frame's style hides that one.

const (
	widgetTarget    = "jupyter.widget"
	managerTarget   = "jupyter.widget.control"
	widgetProtocol  = "2.1.0"
	widgetViewType  = "application/vnd.jupyter.widget-view+json"
	widgetsVersion  = "2.0.0"
	withoutAManager = "To move these controls, run the cell in a JupyterLab that has the package jupyterlab_widgets."

	frameStyle = `<style>
.jp-OutputArea-child:has(.evalnb-frame) + .jp-OutputArea-child { display: none }
.evalnb-frame { line-height: normal; overflow-x: auto; padding: 0 }
.evalnb-setting { font-size: 0.85em; color: var(--jp-ui-font-color2, grey) }
.evalnb-frame img { max-width: 100%; background: #fff }
.evalnb-panel .widget-html-content { min-width: 0 }
.evalnb-panel .widget-label { width: auto; min-width: 8em }
.evalnb-panel .widget-hslider, .evalnb-panel .widget-dropdown { width: 32em; max-width: 95% }
</style>`
)

// A model is the state of one widget.
type model struct {
	id    string // of its comm
	state object
}

// A livePanel is a panel whose widgets are open.
type livePanel struct {
	controls.Panel
	cell       string // the key of the cell that made it
	setting    []int
	isOutdated bool // a control has moved since the frame was drawn
	frame      string
}

func (p *livePanel) controlID(i int) string { return p.ID + "-" + strconv.Itoa(i) }
func (p *livePanel) frameID() string        { return p.ID + "-frame" }

// models lists the panel's widgets, each after those that it refers to.
func (p *livePanel) models() []model {
	layout := model{p.ID + "-layout", newState("base", "Layout", "Layout")}
	models := []model{layout}
	add := func(id, name, view string, fields object) {
		state := newState("controls", name, view)
		state["layout"] = reference(layout.id)
		maps.Copy(state, fields)
		models = append(models, model{id, state})
	}
	var children []string
	for i, c := range p.Controls {
		name, fields := widgetOf(c)
		maps.Copy(fields, positionState(c, p.setting[i]))
		fields["description"] = c.Label
		add(p.controlID(i), name, name, fields)
		children = append(children, reference(p.controlID(i)))
	}
	add(p.frameID(), "HTML", "HTML", object{"value": p.frame})
	children = append(children, reference(p.frameID()))
	add(p.ID, "VBox", "VBox", object{"children": children, "_dom_classes": []string{"evalnb-panel"}})
	return models
}

func reference(id string) string { return "IPY_MODEL_" + id }

func newState(module, name, view string) object {
	module = "@jupyter-widgets/" + module
	return object{
		"_model_module": module, "_model_module_version": widgetsVersion, "_model_name": name + "Model",
		"_view_module": module, "_view_module_version": widgetsVersion, "_view_name": view + "View",
	}
}

func widgetOf(c controls.Control) (name string, fields object) {
	switch c.Kind {
	case controls.Choice:
		return "Dropdown", object{"_options_labels": c.Options}
	case controls.Checkbox:
		return "Checkbox", object{"indent": true}
	}
	return "FloatSlider", object{
		"min": c.Number(0), "max": c.Number(c.Positions - 1), "step": c.Step,
		"readout_format": fmt.Sprintf(".%df", c.Decimals), "continuous_update": true, "behavior": "drag-tap",
	}
}

// positionState is the part of a widget's state that the user changes.
func positionState(c controls.Control, position int) object {
	switch c.Kind {
	case controls.Choice:
		return object{"index": position}
	case controls.Checkbox:
		return object{"value": position == 1}
	}
	return object{"value": c.Number(position)}
}

// positionIn reads a change of state. It is false for one that sets no position of the control.
func positionIn(state object, c controls.Control) (int, bool) {
	switch c.Kind {
	case controls.Choice:
		index, ok := state["index"].(float64)
		return int(index), ok && index >= 0 && index < float64(c.Positions)
	case controls.Checkbox:
		checked, ok := state["value"].(bool)
		if checked {
			return 1, ok
		}
		return 0, ok
	}
	number, ok := state["value"].(float64)
	return c.Nearest(number), ok
}

// view is the output that shows the widgets, or else names the setting and what is missing.
func (p *livePanel) view() output.Bundle {
	view := output.Notice(p.Describe(p.setting) + "\n" + withoutAManager).Bundle
	view.Data[widgetViewType] = fmt.Sprintf(`{"model_id":%q,"version_major":2,"version_minor":0}`, p.ID)
	return view
}

// frameHTML names the frame's setting, since the controls move on while the kernel is busy or gone.
func frameHTML(setting string, frame output.Bundle) string {
	return frameStyle + `<div class="evalnb-setting">` + html.EscapeString(setting) + "</div>" +
		`<div class="evalnb-frame jp-RenderedHTMLCommon">` + frame.HTML() + "</div>"
}
