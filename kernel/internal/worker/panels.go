package worker

import (
	"errors"
	"sync"

	"evalnb/kernel/internal/cell"
	"evalnb/kernel/internal/controls"
	"evalnb/kernel/internal/output"
)

// panels holds, in the child, the functions that display.Explore was given.
type panels struct {
	mu      sync.Mutex
	drawers map[string]output.Drawer // by the panel's ID
	drawing bool
}

func (p *panels) add(id string, draw output.Drawer) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawing {
		return errors.New("controls can't be shown by a function that controls call; give all of them to one Explore")
	}
	if p.drawers == nil {
		p.drawers = map[string]output.Drawer{}
	}
	p.drawers[id] = draw
	return nil
}

// begin starts a frame, and gives nil for a panel that is gone. Call end after it.
func (p *panels) begin(id string) output.Drawer {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.drawing = true
	return p.drawers[id]
}

func (p *panels) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.drawing = false
}

func (p *panels) forget(id string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.drawers, id)
}

func (p *panels) forgetAll() {
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(p.drawers)
}

// Explore implements [output.Explorer].
func (c *child) Explore(panel controls.Panel, draw output.Drawer) error {
	if c.hidden.Load() {
		return nil
	}
	if err := c.panels.add(panel.ID, draw); err != nil {
		return err
	}
	c.Show(output.Output{Kind: output.Display, Bundle: output.Text(panel.Describe(panel.Start())), Panel: &panel})
	return nil
}

// draw shows one frame. It runs as a cell does, so an interrupt or panic ends only the frame.
func (c *child) draw(j job) *cell.Error {
	draw := c.panels.begin(j.Panel)
	defer c.panels.end()
	if draw == nil {
		return cell.NewError("StaleError", "The variables behind these controls are gone; run their cell again.")
	}
	bundleOf := output.OnScreen
	if j.AllForms {
		bundleOf = output.Of
	}
	return c.session.Call(j.ctx, func() error {
		value, err := draw(j.Setting)
		if err != nil || value == nil {
			return err
		}
		bundle, err := bundleOf(value)
		// A frame that was still being drawn at an interrupt must not land in a later one.
		if err == nil && j.ctx.Err() == nil {
			c.Show(output.Output{Kind: output.Display, Bundle: bundle})
		}
		return err
	})
}
