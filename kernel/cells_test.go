package kernel

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestStreamsAndDisplaysKeepTheirOrder(t *testing.T) {
	c := start(t)
	var want strings.Builder
	for i := range 200 {
		fmt.Fprintf(&want, "[stdout]%d[stderr]%[1]d[stdout]again[stderr]log\n[display_data]%[1]d", i)
	}
	c.equal(c.run(`log.SetFlags(0)
for i := range 200 {
	fmt.Print(i)
	fmt.Fprint(os.Stderr, i)
	os.Stdout.WriteString("again")
	log.Print("log")
	display.Show(i)
}
"end"`), want.String()+"[execute_result]end")
}

func TestPrintsArriveWhileTheCellRunsAndAfterIt(t *testing.T) {
	c := start(t)
	id := c.begin("fmt.Print(`no newline`)\ndisplay.Input(``)")
	c.await("no newline")
	c.receive(c.stdin)
	c.send(c.stdin, "input_reply", object{"value": ""})
	c.finish(id)

	id = c.begin(`go func() {
	for _, err := os.Stat("go"); err != nil; _, err = os.Stat("go") { time.Sleep(time.Millisecond) }
	fmt.Print("late")
}()`)
	c.finish(id)
	if err := os.WriteFile(filepath.Join(c.command.Dir, "go"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	c.equal(c.await("late").parent, id)
}

func TestClosedStreamsComeBack(t *testing.T) {
	c := start(t)
	c.equal(c.run("os.Stdout.Close()\nos.Stderr.Close()\nos.Stdin.Close()\n1"), "[execute_result]1")
	c.equal(c.run(`fmt.Print("a\xffb")`), "[stdout]a\uFFFDb")
}

func TestManyLinesMakeFewMessages(t *testing.T) {
	c := start(t)
	var want strings.Builder
	for i := range 50_000 {
		fmt.Fprintln(&want, i)
	}
	o := c.run("for i := range 50_000 { fmt.Println(i) }")
	if c.equal(o, "[stdout]"+want.String()); len(o.outputs) > 2500 {
		t.Errorf("%d messages", len(o.outputs))
	}
}

func TestOutputLimit(t *testing.T) {
	c := start(t, "EVALNB_MAX_OUTPUT=1KiB")
	for range 2 {
		got := c.run("n := 0\nfor range 10_000 { fmt.Print(`x`); n++ }\nn").String()
		c.contains(got, "[stdout]"+strings.Repeat("x", 1024)+"[display_data]", "1 KiB (set EVALNB_MAX_OUTPUT", "[execute_result]10000")
		c.equal(strings.Count(got, "["), 3)
	}
}

func TestDisplay(t *testing.T) {
	c := start(t)
	c.equal(c.run(`display.Markdown("*a*")`).outputs[0].content["data"], object{"text/markdown": "*a*", "text/plain": "*a*"})
	c.contains(c.run(`os.WriteFile("a.gif", []byte("GIF89a"), 0o600); display.Image("a.gif")`).outputs[0], "image/gif:R0lGODlh")
	c.contains(c.run("type row struct{ name string; ap float64 }\n[]row{{`<b>`, 0.5}}").outputs[0], "<b>name</b></td>", "&lt;b&gt;", "0.5000")
	c.equal(c.run("fmt.Print(1)\ndisplay.Clear()\nfmt.Print(2)"), "[stdout]1[clear_output][stdout]2")

	first := c.run("var area display.Area\narea.HTML(`one`)").outputs[0]
	second := c.run("area.Show(2)").outputs[0]
	c.equal([]string{first.kind, second.kind}, "[display_data update_display_data]")
	c.contains(first.content["transient"], "display_id:")
	c.equal(second.content["transient"], first.content["transient"])
}

func TestInput(t *testing.T) {
	c := start(t)
	answer := func(code string, wantRequest object, lines ...string) outcome {
		id := c.begin(code)
		for _, line := range lines {
			c.equal(c.receive(c.stdin), message{"input_request", id, wantRequest})
			c.send(c.stdin, "input_reply", object{"value": line})
		}
		return c.finish(id)
	}
	plain := object{"prompt": "", "password": false}
	c.equal(answer(`display.Input("Name? ")`, object{"prompt": "Name? ", "password": false}, "é"), "[execute_result]é")
	c.equal(answer(`len(display.Password("Key"))`, object{"prompt": "Key", "password": true}, "abc"), "[execute_result]3")
	c.equal(answer("var a, b int\nfmt.Scan(&a, &b)\na + b", plain, "40", "2 left over"), "[execute_result]42")
	c.equal(answer("in := bufio.NewScanner(os.Stdin)\nfor in.Scan() { fmt.Print(in.Text()) }", plain, "a", "b", "\x04"), "[stdout]ab")

	for _, code := range []string{`display.Input("")`, "fmt.Scanln(&a)"} {
		c.contains(c.call("execute_request", object{"code": code, "allow_stdin": false}).reply, "status:error", "asks for input")
		id := c.begin(code)
		c.receive(c.stdin)
		c.interrupt()
		c.equal(c.finish(id).reply["status"], "error")
	}
	c.equal(answer("fmt.Scanln(&a)\na", plain, "7"), "[execute_result]7")
	c.run("time.Sleep(200 * time.Millisecond)")
	c.stdin.Ping() // fails if a cell that reads nothing has asked
}

func TestProgressBarAndInterruptOfTheLibrary(t *testing.T) {
	c := start(t)
	id := c.begin(`kept := 7
task := progress.Start("Shuffling <b>", 4)
task.Add(1)
<-task.Context().Done()
for {}`)
	bar := c.await("Shuffling <b>: 25%")
	c.contains(bar.content, "<progress", "&lt;b&gt;")
	c.interrupt()
	o := c.finish(id)
	last := o.outputs[len(o.outputs)-2]
	c.equal([]any{last.content["data"], last.content["transient"]}, []any{object{"text/plain": ""}, bar.content["transient"]})
	c.equal(c.run("kept"), "[execute_result]7")
}

func TestMagics(t *testing.T) {
	c := start(t)
	c.contains(c.run("%help"), "`display`", "`strings`", "The rules of a cell", "%cd FOLDER")
	c.contains(c.run("%time depth := 100"), "Took ")
	c.contains(c.run("%who"), "depth", "int")
	c.contains(c.run("%time\n\nnosuch").reply["traceback"], "line 3")
	c.run(`os.Mkdir("my runs", 0o700)`)
	c.contains(c.run("%cd my runs\nfilepath.Base(os.Getwd())"), "[execute_result]my runs")
	c.contains(c.run("%cd absent"), "[error]cannot change to absent")
	c.contains(c.run("%reset\ndepth"), "[error]", "depth")
	c.equal(c.call("complete_request", object{"code": "%ti", "cursor_pos": 3}).reply["matches"], "[%time]")
	c.equal(c.call("is_complete_request", object{"code": "%who"}).reply["status"], "complete")
	c.contains(c.run("?%who").reply["payload"], "source:page", "lists the variables")
	c.contains(c.run("?P@30").reply["payload"], "k is 30")
	c.contains(c.run("chrf++?").reply["payload"], "a measure of generation")
	c.contains(c.run("?").reply["payload"], "The rules of a cell")
}
