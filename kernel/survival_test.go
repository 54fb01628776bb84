//go:build unix

package kernel

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"evalnb/kernel/internal/wire/wiretest"
)

func (c *client) workerID() int {
	c.Helper()
	id, err := strconv.Atoi(strings.TrimPrefix(c.run("os.Getpid()").String(), "[execute_result]"))
	if err != nil {
		c.Fatal(err)
	}
	return id
}

func (c *client) signal(id int, signal syscall.Signal) {
	c.Helper()
	if err := syscall.Kill(id, signal); err != nil {
		c.Fatal(err)
	}
}

func (c *client) awaitGone(id int) {
	c.Helper()
	for start := time.Now(); syscall.Kill(id, 0) == nil; time.Sleep(5 * time.Millisecond) {
		// In a container, nobody may collect an orphan that has ended.
		if status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", id)); strings.Contains(string(status), ") Z ") {
			return
		}
		if time.Since(start) > wiretest.Patience {
			c.Fatalf("process %d is still running", id)
		}
	}
}

func TestInterruptKeepsVariables(t *testing.T) {
	c := start(t)
	c.run("kept := 7")
	c.interrupt()
	for _, endless := range []string{"for {}", "time.Sleep(time.Hour)", "for { fmt.Println(strings.Repeat(`x`, 1000)) }", "for { display.Markdown(`x`) }"} {
		for _, interrupt := range []func(){c.interrupt, func() { c.signal(c.command.Process.Pid, syscall.SIGINT) }} {
			id := c.begin("fmt.Println(`running`)\n" + endless)
			c.await("running")
			interrupt()
			c.contains(strings.ToLower(fmt.Sprint(c.finish(id).reply)), "status:error", "interrupt")
			c.equal(c.run("kept"), "[execute_result]7")
		}
	}
}

func TestDeathCostsOnlyTheVariables(t *testing.T) {
	c := start(t, "GOMAXPROCS=4", "EVALNB_MAX_ALLOCATION=262144GiB")
	c.run(`os.Mkdir("runs", 0o700)`)
	c.run("%cd runs")
	for code, cause := range map[string]string{
		"m := map[int]int{}\nfor range 4 { go func() { for i := 0; ; i++ { m[i%1000] = i } }() }\ntime.Sleep(time.Hour)": "concurrent map",
		"huge := strings.Repeat(`x`, 1<<47)":                        "out of memory",
		"os.FindProcess(os.Getpid()).Kill()\ntime.Sleep(time.Hour)": "killed",
	} {
		c.run("lost := 1")
		got := c.run("fmt.Print(`last words`)\n" + code).String()
		c.contains(got, "[stdout]last words", "[error]", cause, "variables were lost")
		if strings.Contains(got, "goroutine ") {
			t.Errorf("the user sees the interpreter's stacks: %.500s", got)
		}
		c.equal(c.run("lost").reply["status"], "error")
		c.equal(c.run("filepath.Base(os.Getwd())"), "[execute_result]runs")
	}
}

func TestDeathBetweenCellsIsReported(t *testing.T) {
	c := start(t)
	id := c.workerID()
	c.signal(id, syscall.SIGKILL)
	c.awaitGone(id)
	c.contains(c.run("1"), "killed", "variables were lost")
	c.equal(c.run("2"), "[execute_result]2")
}

func TestTextLikeACrashIsStillShown(t *testing.T) {
	c := start(t)
	c.equal(c.run(`io.Copy(os.Stderr, strings.NewReader("panic: not really\n")); 1`), "[stderr]panic: not really\n[execute_result]1")
}

func TestNoProcessOutlivesTheKernel(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			c := start(t)
			worker := c.workerID()
			var grandchild int
			started := c.run(`os.StartProcess("/bin/sh", []string{"sh", "-c", "sleep 600"}, &os.ProcAttr{}).Pid`).String()
			if _, err := fmt.Sscanf(started, "[execute_result]%d", &grandchild); err != nil {
				t.Fatal(started)
			}
			c.begin("fmt.Println(`running`)\nfor {}")
			c.await("running")
			c.signal(c.command.Process.Pid, signal)
			c.awaitExit()
			c.awaitGone(worker)
			c.awaitGone(grandchild)
		})
	}
}

func TestKernelEndsWithItsParent(t *testing.T) {
	parent := exec.Command("sleep", "600")
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	end := func() { _, _ = parent.Process.Kill(), parent.Wait() }
	defer end()
	c := start(t, fmt.Sprint("JPY_PARENT_PID=", parent.Process.Pid))
	worker := c.workerID()
	end()
	c.awaitExit()
	c.awaitGone(worker)
}
