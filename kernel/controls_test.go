package kernel

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// explore runs a cell, and returns the comm of each kind of model that it opened.
func (c *client) explore(code string) (comms map[string]string, o outcome) {
	c.Helper()
	comms, o = map[string]string{}, c.run(code)
	c.equal(o.reply["status"], "ok")
	for _, m := range o.outputs {
		if m.kind == "comm_open" {
			name := m.content["data"].(object)["state"].(object)["_model_name"]
			comms[name.(string)] = m.content["comm_id"].(string)
		}
	}
	return comms, o
}

func (c *client) move(comm string, state object) (id string) {
	c.Helper()
	return c.send(c.shell, "comm_msg", object{"comm_id": comm, "data": object{"method": "update", "state": state}})
}

func (c *client) slide(comms map[string]string, value float64) string {
	c.Helper()
	return fmt.Sprint(c.published(c.move(comms["FloatSliderModel"], object{"value": value})))
}

func TestControlsRedraw(t *testing.T) {
	c := start(t)
	const code = `display.Explore(func(x float64, s string, b bool) string { return fmt.Sprint("at ", x, " ", s, " ", b) },
		display.Slider("x", 0, 1, 0.1).At(0.5), display.Choice("s", "a", "<b>"), display.Checkbox("b"))`
	comms, first := c.explore(code)
	c.contains(first, "x: 0.5, s: a, b: no", "jupyterlab_widgets", "[update_display_data]at 0.5 a false")
	dragged := c.slide(comms, 0.30000000000000004)
	c.contains(dragged, "at 0.3 a false", "value:0.30000000000000004")
	c.equal(strings.Contains(dragged, "value:0.3]"), false)
	c.contains(c.slide(comms, 0.31), "at 0.3 a false", "method:update state:map[value:0.3]")
	c.contains(c.published(c.move(comms["DropdownModel"], object{"index": 1})), "at 0.3 &lt;b&gt; false")
	c.published(c.move(comms["DropdownModel"], object{"index": 7}))
	c.contains(c.published(c.move(comms["CheckboxModel"], object{"value": true})),
		"x: 0.3, s: &lt;b&gt;, b: yes", "at 0.3 &lt;b&gt; true")

	reload := c.send(c.shell, "comm_msg", object{"comm_id": "m", "data": object{"method": "request_states"}})
	c.contains(c.published(reload), "update_states", "value:0.3", "at 0.3 &lt;b&gt; true")

	again, second := c.explore(code)
	c.equal(strings.Count(second.String(), "[comm_close]") > 0, true)
	c.equal(len(c.call("comm_info_request", object{}).reply["comms"].(object)), len(again))
	c.equal(c.slide(comms, 1), "[]")
	c.run("%reset")
	c.contains(c.slide(again, 1), "run their cell again")
}

func TestBrowseNamesTheSystemOfEachExplanation(t *testing.T) {
	c := start(t)
	path := filepath.Join(t.TempDir(), "scores.csv")
	if err := os.WriteFile(path, []byte("system,item,score\n<a,1,0\n<a,2,1\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	_, first := c.explore(fmt.Sprintf("display.Browse(scores.Load(%q))", path))
	c.contains(first, "<a\nThe scores of")
}

func TestControlsOutliveFaults(t *testing.T) {
	c := start(t)
	comms, first := c.explore(`display.Explore(func(n int) (int, error) {
		switch n {
		case 0:
			return []int{}[n], nil
		case 1:
			return 0, errors.New("no such pool")
		case 2:
			for {
			}
		}
		fmt.Println("printed")
		return n * 111, nil
	}, display.Slider("n", 0, 9, 1))`)
	c.contains(first, "index out of range", "line 4")
	c.contains(c.slide(comms, 1), "no such pool")
	slow := c.move(comms["FloatSliderModel"], object{"value": 2})
	c.await("echo_update")
	c.interrupt()
	c.contains(c.published(slow), "interrupted")
	c.contains(c.slide(comms, 3), "printed", "333")
}

func TestDragsWaitForACellAndOnlyTheLastIsDrawn(t *testing.T) {
	c := start(t)
	comms, _ := c.explore(`var drawn []int
		display.Explore(func(n int) { drawn = append(drawn, n) }, display.Slider("n", 0, 50, 1))`)
	busy := c.begin(`display.Input("go on?"); drawn = append(drawn, -1)`)
	c.receive(c.stdin)
	for n := 1; n <= 50; n++ {
		c.move(comms["FloatSliderModel"], object{"value": n})
	}
	last := c.begin(`fmt.Sprint(len(drawn) < 10, drawn[:2], drawn[len(drawn)-1])`)
	c.send(c.stdin, "input_reply", object{"value": ""})
	c.finish(busy)
	c.contains(c.finish(last), "true [0 -1] 50")
}
