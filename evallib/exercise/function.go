package exercise

// This file checks an answer that is a function, by calling it.

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
)

// An outcome is what one call gave.
type outcome struct {
	result  any // a tuple if there are several
	failure *failedCall
}

// A failedCall is a panic in a function under test.
type failedCall struct {
	input string
	cause any
}

func (f failedCall) String() string {
	return fmt.Sprintf("for %s, your function panics: %s.", f.input, shorten(fmt.Sprint(f.cause)))
}

func (k Key) checkFunction(answer any) Verdict {
	if !fits(answer, k.answerType()) {
		return wrongType(answer, k.answerType())
	}
	want := k.try(k.Want)
	for _, o := range want {
		if o.failure != nil {
			panic(fmt.Errorf("the key of exercise %q has a Want that panics for %s: %v",
				k.Exercise, o.failure.input, o.failure.cause))
		}
	}
	got := k.try(answer)
	behavesAs := func(other any) bool { return k.firstDifference(got, k.try(other)) < 0 }

	first := k.firstDifference(got, want)
	if first < 0 || slices.ContainsFunc(k.Also, behavesAs) {
		return correct("your function is right on every input that was tried")
	}
	if k.Start != nil && behavesAs(k.Start) {
		return refuse(untouched)
	}
	fault := fmt.Sprintf("for %s, your function gives %s, and should give %s.",
		show(tuple(k.Inputs[first])), show(got[first].result), show(want[first].result))
	if got[first].failure != nil {
		fault = got[first].failure.String()
	}
	for _, mistake := range k.Mistakes {
		if behavesAs(mistake.Answer) {
			return refuse("%s %s", fault, mistake.Hint)
		}
	}
	return refuse("%s%s", fault, resultsHint(got, want))
}

// resultsHint names a slip that explains all of a function's results, if there is one.
func resultsHint(got, want []outcome) string {
	var results, wanted []any
	for i := range got {
		if got[i].failure != nil {
			return ""
		}
		results, wanted = append(results, got[i].result), append(wanted, want[i].result)
	}
	if isConstant(results) && !isConstant(wanted) && !truncates(leaves(results), leaves(wanted)) {
		return " It gives the same for every input: compute the result from the parameters."
	}
	return slipHint(results, wanted)
}

func isConstant(results []any) bool {
	return !slices.ContainsFunc(results, func(result any) bool { return resultDistance(result, results[0]) != 0 })
}

// firstDifference gives the first input on which two functions differ, or -1.
func (k Key) firstDifference(a, b []outcome) int {
	limit := cmp.Or(k.Tolerance, functionTolerance)
	for i := range a {
		if (a[i].failure == nil) != (b[i].failure == nil) || !within(resultDistance(a[i].result, b[i].result), limit) {
			return i
		}
	}
	return -1
}

// try calls a function on each of the key's inputs.
func (k Key) try(function any) []outcome {
	outcomes := make([]outcome, len(k.Inputs))
	for i, input := range k.Inputs {
		args, _ := arguments(input, k.answerType()) // validate has seen that they fit
		results, failure := call(reflect.ValueOf(function), args)
		var values tuple
		for _, result := range results {
			values = append(values, clone(result).Interface()) // the next call may reuse a slice
		}
		outcomes[i] = outcome{values, failure}
		if len(values) == 1 {
			outcomes[i].result = values[0]
		}
	}
	return outcomes
}

// call gives a function copies of the arguments. An interrupt is no panic, and so passes through.
func call(function reflect.Value, args []reflect.Value) (results []reflect.Value, failure *failedCall) {
	defer func() {
		if cause := recover(); cause != nil {
			var input tuple
			for _, arg := range args {
				input = append(input, arg.Interface())
			}
			failure = &failedCall{show(input), cause}
		}
	}()
	copies := make([]reflect.Value, len(args))
	for i, arg := range args {
		copies[i] = clone(arg)
	}
	if function.Type().IsVariadic() {
		return function.CallSlice(copies), nil
	}
	return function.Call(copies), nil
}

// guarded gives a function that fits the type t as one of that type, for a Judge to call.
// It works on copies, and panics with a failedCall.
func guarded(function any, t reflect.Type) reflect.Value {
	return reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value {
		results, failure := call(reflect.ValueOf(function), args)
		if failure != nil {
			panic(*failure)
		}
		for i, result := range results {
			results[i] = result.Convert(t.Out(i))
		}
		return results
	})
}

func isFunction(value any) bool {
	v := reflect.ValueOf(value)
	return v.Kind() == reflect.Func && !v.IsNil()
}

// fits reports whether a value is a function of the wanted type, or one that returns an int for a float64.
func fits(function any, wanted reflect.Type) bool {
	if !isFunction(function) {
		return false
	}
	t := reflect.TypeOf(function)
	if t.NumIn() != wanted.NumIn() || t.NumOut() != wanted.NumOut() {
		return false
	}
	for i := range t.NumIn() {
		if !wanted.In(i).AssignableTo(t.In(i)) {
			return false
		}
	}
	for i := range t.NumOut() {
		intForFloat := isNumber(reflect.Zero(t.Out(i))) && reflect.Zero(wanted.Out(i)).CanFloat()
		if !intForFloat && !t.Out(i).AssignableTo(wanted.Out(i)) {
			return false
		}
	}
	return true
}

// arguments converts an input to the parameters of a function of type t.
func arguments(input []any, t reflect.Type) (args []reflect.Value, ok bool) {
	if len(input) != t.NumIn() {
		return nil, false
	}
	for i, value := range input {
		arg, ok := convert(reflect.ValueOf(value), t.In(i))
		if !ok {
			return nil, false
		}
		args = append(args, arg)
	}
	return args, true
}
