package kernel

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestMemoryCapKeepsVariables(t *testing.T) {
	c := start(t)
	c.run("kept := 7\nvar pieces [][]byte")
	worker := c.workerID()
	sizes, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", worker))
	if err != nil {
		t.Fatal(err)
	}
	pages, _ := strconv.Atoi(strings.Fields(string(sizes))[0])
	most := uint64(pages*os.Getpagesize()) + 1<<30
	if err := unix.Prlimit(worker, unix.RLIMIT_AS, &unix.Rlimit{Cur: most, Max: most}, nil); err != nil {
		t.Fatal(err)
	}

	c.contains(c.run("make([]float64, 2e8)").reply, "out of memory", "ulimit -v")
	c.equal(c.run("for range 10 { _ = make([]byte, 200<<20) }\nkept"), "[execute_result]7")
	c.contains(c.run("for { pieces = append(pieces, make([]byte, 1<<20)); time.Sleep(time.Millisecond) }").reply,
		"OutOfMemory", "line 1")
	c.equal(c.run("pieces = nil\nkept"), "[execute_result]7")
	c.contains(c.run("for { pieces = append(pieces, make([]byte, 800_000)) }").reply, "out of memory")
	c.equal(c.run("pieces = nil\nkept"), "[execute_result]7")
	c.contains(c.run("text := `x`\nfor { text += text }").reply, "out of memory")
	c.equal(c.run("text = ``\nkept"), "[execute_result]7")
	c.contains(c.run("var rows [][1 << 12]int\nfor { rows = append(rows, [1 << 12]int{}) }").reply, "out of memory")
	c.equal(c.run("kept"), "[execute_result]7")
}
