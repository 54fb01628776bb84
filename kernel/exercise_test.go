package kernel

import "testing"

// A check makes a verdict of a panic, and must not do the same with what ends a cell.
func TestAnInterruptStopsAnAnswerThatLoops(t *testing.T) {
	c := start(t)
	id := c.begin(`calls := 0
func holm(sorted []float64) []float64 {
	calls++
	fmt.Println("loop" + "ing")
	for {}
}
exercise.Course("5.3", holm)`)
	c.await("looping")
	c.interrupt()
	c.equal(c.finish(id).reply["ename"], "Interrupted")
	c.equal(c.run("calls"), "[execute_result]1")

	c.run("func holm(sorted []float64) []float64 { return holm(sorted) }")
	c.equal(c.run(`exercise.Course("5.3", holm)`).reply["ename"], "StackOverflow")
}
