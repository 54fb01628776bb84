package kernel

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"evalnb/kernel/internal/output"
)

// comms holds the open panels. Their messages wait in the shell's queue with
// the cells, so a frame is never drawn while a cell runs.
type comms struct {
	mu     sync.Mutex // a cell's output opens panels from another goroutine
	panels map[string]*livePanel
}

type commMessage struct {
	ID     string `json:"comm_id"`
	Target string `json:"target_name"`
	Data   struct {
		Method string `json:"method"`
		State  object `json:"state"`
	} `json:"data"`
}

// panelID is the part that the IDs of a panel's comms share.
func (m commMessage) panelID() string {
	id, _, _ := strings.Cut(m.ID, "-")
	return id
}

func (k *kernel) sendComm(parent request, id string, data object) {
	data["buffer_paths"] = []string{}
	k.publish(parent, "comm_msg", object{"comm_id": id, "data": data})
}

func (k *kernel) closeComm(parent request, id string) {
	k.publish(parent, "comm_close", object{"comm_id": id, "data": object{}})
}

// withWidgets opens the widgets of an output that is a panel, and gives them their first frame when it comes.
func (k *kernel) withWidgets(parent request, cell string, o output.Output) output.Output {
	k.comms.mu.Lock()
	defer k.comms.mu.Unlock()
	if p := k.comms.panels[o.ID]; p != nil && o.Kind == output.Update {
		k.showFrame(parent, p, o.Bundle)
	}
	if o.Panel == nil {
		return o
	}
	p := &livePanel{Panel: *o.Panel, cell: cell, setting: o.Panel.Start()}
	k.comms.panels[p.ID] = p
	for _, m := range p.models() {
		content := object{
			"comm_id": m.id, "target_name": widgetTarget, "data": object{"state": m.state, "buffer_paths": []string{}},
		}
		route, metadata := [][]byte{[]byte("comm_open")}, json.RawMessage(`{"version":"`+widgetProtocol+`"}`)
		frames, err := k.codec.EncodeWithMetadata(route, "comm_open", parent.Header, metadata, content)
		if err != nil {
			panic(err) // a state holds only text, flags and finite numbers
		}
		k.iopub.Publish(frames)
	}
	o.Bundle = p.view()
	return o
}

func (k *kernel) showFrame(parent request, p *livePanel, frame output.Bundle) {
	p.frame = frameHTML(p.Describe(p.setting), frame)
	k.sendComm(parent, p.frameID(), object{"method": "update", "state": object{"value": p.frame}})
}

// retirePanels frees the panels of a cell that runs again, and those of deleted cells.
// It returns the cell's key: the ID that its front end gives it, or else its code.
func (k *kernel) retirePanels(ctx context.Context, r request, code string) (cell string) {
	var metadata struct {
		Cell    string   `json:"cellId"`
		Deleted []string `json:"deletedCells"`
	}
	if json.Unmarshal(r.Metadata, &metadata) != nil || metadata.Cell == "" {
		metadata.Cell = code
	}
	k.closePanels(ctx, r, func(p *livePanel) bool {
		return p.cell == metadata.Cell || slices.Contains(metadata.Deleted, p.cell)
	})
	return metadata.Cell
}

func (k *kernel) closePanels(ctx context.Context, r request, isOld func(*livePanel) bool) {
	var closed []string
	k.comms.mu.Lock()
	for id, p := range k.comms.panels {
		if !isOld(p) {
			continue
		}
		for _, m := range slices.Backward(p.models()) {
			k.closeComm(r, m.id)
		}
		delete(k.comms.panels, id)
		closed = append(closed, id)
	}
	k.comms.mu.Unlock()
	for _, id := range closed {
		k.worker.Forget(ctx, id)
	}
}

func (k *kernel) allModels() (models []model) {
	k.comms.mu.Lock()
	defer k.comms.mu.Unlock()
	for _, p := range k.comms.panels {
		models = append(models, p.models()...)
	}
	return models
}

func (k *kernel) listComms(_ context.Context, _ request, m commMessage) object {
	open := object{}
	if m.Target == "" || m.Target == widgetTarget {
		for _, widget := range k.allModels() {
			open[widget.id] = object{"target_name": widgetTarget}
		}
	}
	return object{"comms": open}
}

// acceptComm refuses all but the comm over which a widget manager asks for the widgets after a reload.
func (k *kernel) acceptComm(_ context.Context, r request, m commMessage) object {
	if m.Target != managerTarget {
		k.closeComm(r, m.ID)
	}
	return nil
}

func (k *kernel) commClosed(ctx context.Context, r request, m commMessage) object {
	k.closePanels(ctx, r, func(p *livePanel) bool { return p.ID == m.panelID() })
	return nil
}

func (k *kernel) commReceived(ctx context.Context, r request, m commMessage) object {
	switch m.Data.Method {
	case "request_states":
		states := object{}
		for _, widget := range k.allModels() {
			states[widget.id] = object{
				"model_name": widget.state["_model_name"], "model_module": widget.state["_model_module"],
				"model_module_version": widgetsVersion, "state": widget.state,
			}
		}
		k.sendComm(r, m.ID, object{"method": "update_states", "states": states})
	case "request_state":
		for _, widget := range k.allModels() {
			if widget.id == m.ID {
				k.sendComm(r, m.ID, object{"method": "update", "state": widget.state})
			}
		}
	case "update":
		k.redraw(ctx, r, m)
	}
	return nil
}

// redraw follows a control, unless a later move of the same panel is waiting already.
func (k *kernel) redraw(ctx context.Context, r request, m commMessage) {
	p := k.move(r, m)
	if p == nil || !p.isOutdated {
		return
	}
	isOvertaken := k.shellRequests.holds(func(waiting request) bool {
		var later commMessage
		isComm := waiting.Type == "comm_msg" && json.Unmarshal(waiting.Content, &later) == nil
		return isComm && later.Data.Method == "update" && later.panelID() == p.ID
	})
	if isOvertaken {
		return
	}
	frame := k.worker.Draw(ctx, p.ID, p.setting)
	k.comms.mu.Lock()
	defer k.comms.mu.Unlock()
	p.isOutdated = false
	k.showFrame(r, p, frame)
}

// move takes a control's new position, and returns its panel, or nil if that is closed.
func (k *kernel) move(r request, m commMessage) *livePanel {
	k.comms.mu.Lock()
	defer k.comms.mu.Unlock()
	p := k.comms.panels[m.panelID()]
	if p == nil {
		return nil
	}
	for i, c := range p.Controls {
		position, ok := positionIn(m.Data.State, c)
		if !ok || m.ID != p.controlID(i) {
			continue
		}
		p.setting[i], p.isOutdated = position, true
		state := positionState(c, position)
		number, isNumber := m.Data.State["value"].(float64)
		isBetweenSteps := isNumber && !c.IsAt(position, number)
		if isNumber && !isBetweenSteps {
			// A drag gives numbers such as 0.30000000000000004. Correcting one would pull the handle back to it.
			state["value"] = number
		}
		// Other windows follow the echo, and a number typed between two steps becomes the one that is drawn.
		k.sendComm(r, m.ID, object{"method": "echo_update", "state": state})
		if isBetweenSteps {
			k.sendComm(r, m.ID, object{"method": "update", "state": state})
		}
	}
	return p
}
