package rt

import (
	"fmt"

	"gonum.org/v1/gonum/optimize"
)

// minimize is optimize.Minimize, which runs its method on a goroutine of its
// own. A panic there, as for a bad setting, must end the cell and not the process.
func minimize(
	problem optimize.Problem, start []float64, settings *optimize.Settings, method optimize.Method,
) (*optimize.Result, error) {
	if t := currentThread(); t != nil && method != nil {
		method = containedMethod{method, t.run, t.trace()}
	}
	return optimize.Minimize(problem, start, settings, method)
}

type containedMethod struct {
	optimize.Method
	run *run
	at  trace
}

func (m containedMethod) Run(operations chan<- optimize.Task, results <-chan optimize.Task, tasks []optimize.Task) {
	defer func() {
		if value := recover(); value != nil {
			(&thread{run: m.run}).report(&Failure{Kind: Panicked, Message: fmt.Sprint(value)}, m.at)
		}
	}()
	m.Method.Run(operations, results, tasks)
}

// Status is asked only of a method that says it is done, which must have one.
func (m containedMethod) Status() (optimize.Status, error) {
	return m.Method.(optimize.Statuser).Status()
}
