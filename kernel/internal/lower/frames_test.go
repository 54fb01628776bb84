package lower_test

import (
	"runtime"
	"testing"
	"weak"

	"evalnb/kernel/internal/lower"
	"evalnb/kernel/internal/rt"
)

// A frame is kept for the next call, while the cell runs on. What its call held must not be.
func TestReturnedCallKeepsNothingAlive(t *testing.T) {
	const source = `package main
func made() *[1000]int
func collect()
type holder struct { n int; p *[1000]int; v any }
func use(h holder) int {
	all, slice := [2]holder{h, h}, h.p[:]
	return all[h.n].p[0] + slice[0] + h.v.(*[1000]int)[0]
}
func work() { p := made(); use(holder{1, p, p}) }
func main() { work(); collect() }`
	unit, err := check("cell", source)
	if err != nil {
		t.Fatal(err)
	}
	var watched weak.Pointer[[1000]int]
	collected := false
	unit.Hooks = map[string]any{
		"made": func() *[1000]int {
			p := new([1000]int)
			watched = weak.Make(p)
			return p
		},
		"collect": func() {
			runtime.GC()
			collected = watched.Value() == nil
		},
	}
	program, err := lower.Compile(rt.New(), unit)
	if err != nil {
		t.Fatal(err)
	}
	if failure := program.Run(t.Context()); failure != nil || !collected {
		t.Errorf("failure %+v, collected %v", failure, collected)
	}
}
