package exercise

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
)

// A Key holds all that is needed to check one exercise. Only Want, or else Judge, must be set.
//
//	exercise.Key{
//		Exercise: "A1",
//		Want:     3.0 / 8,
//		Start:    -1,
//		Mistakes: []exercise.Mistake{{Answer: 0.5, Hint: "That is the precision."}},
//	}.Check(recall)
type Key struct {
	// Exercise names the exercise in the verdict.
	Exercise string
	// Want is the right answer: a number, a word, a truth value, a list or map of those, or a function.
	// A whole number serves for a float64. In a word, case, spaces and the marks _ - . @ don't matter;
	// in a function's results they do.
	Want any
	// Also lists other right answers, such as a synonym.
	Also []any
	// Start is the answer that the untouched cell holds. For a number, choose -1 rather than 0,
	// which is what dividing whole numbers gives.
	Start any
	// Inputs are the lists of arguments on which a function is compared with Want.
	// Each call gets its own copy of them, though not of what a pointer points to.
	Inputs [][]any
	// Mistakes are the wrong answers that have a hint.
	Mistakes []Mistake
	// Tolerance is how far a number may be off. Zero means 0.0005, or a tenth of Want if that is less,
	// and 0.000001 for the result of a function.
	Tolerance float64
	// Judge takes the place of Want where many answers are right. It is a function from the answer
	// to a string, which says what is wrong, or is empty if nothing is.
	Judge any
}

// A Mistake is a wrong answer that students are known to give.
type Mistake struct {
	Answer any    // a value or a function, as [Key.Want] is
	Hint   string // a sentence that says what went wrong
}

const (
	functionTolerance = 1e-6
	untouched         = "the answer is still the one that the exercise began with. " +
		"Change it, and run its cell before this one."
)

// Check gives the verdict on an answer. It tells apart an untouched cell, a known mistake, a near miss,
// a percentage and a division of whole numbers. It doesn't reveal a right value. For a function it shows
// the first input on which the result is wrong, or on which it panics.
//
// A key that can't check anything, such as a function without Inputs, panics.
func (k Key) Check(answer any) Verdict {
	if err := k.validate(); err != nil {
		panic(fmt.Errorf("the key of exercise %q %w", k.Exercise, err))
	}
	var verdict Verdict
	switch {
	case k.Judge != nil:
		verdict = k.checkByJudge(answer)
	case isFunction(k.Want):
		verdict = k.checkFunction(answer)
	default:
		verdict = k.checkValue(answer)
	}
	verdict.Exercise = k.Exercise
	return verdict
}

func (k Key) validate() error {
	switch {
	case (k.Want == nil) == (k.Judge == nil):
		return errors.New("needs either Want or Judge")
	case !(k.Tolerance >= 0):
		return fmt.Errorf("has a Tolerance of %v, which must be 0 or more", k.Tolerance)
	case k.Judge != nil && !isJudge(k.Judge):
		return fmt.Errorf("has a Judge of type %T, which must take the answer and return a string", k.Judge)
	}
	wanted := k.answerType()
	if wanted.Kind() != reflect.Func {
		if len(k.Inputs) > 0 {
			return errors.New("has Inputs, but the answer is no function")
		}
		return nil
	}
	if wanted.NumOut() == 0 {
		return errors.New("wants a function that returns nothing")
	}
	others := k.otherAnswers()
	if len(k.Inputs) == 0 && (k.Want != nil || len(others) > 0) {
		return errors.New("needs Inputs to try functions on")
	}
	for _, other := range others {
		if !fits(other, wanted) {
			return fmt.Errorf("has a %T in Also, Start or Mistakes, where a %s is needed", other, wanted)
		}
	}
	for i, input := range k.Inputs {
		if _, ok := arguments(input, wanted); !ok {
			return fmt.Errorf("has Inputs[%d], which are not the arguments of a %s", i, wanted)
		}
	}
	return nil
}

func isJudge(judge any) bool {
	if !isFunction(judge) {
		return false
	}
	t := reflect.TypeOf(judge)
	return t.NumIn() == 1 && !t.IsVariadic() && t.NumOut() == 1 && t.Out(0).Kind() == reflect.String
}

func (k Key) answerType() reflect.Type {
	if k.Judge != nil {
		return reflect.TypeOf(k.Judge).In(0)
	}
	return reflect.TypeOf(k.Want)
}

// otherAnswers lists the answers that the key holds beside Want.
func (k Key) otherAnswers() []any {
	others := append([]any{}, k.Also...)
	if k.Start != nil {
		others = append(others, k.Start)
	}
	for _, mistake := range k.Mistakes {
		others = append(others, mistake.Answer)
	}
	return others
}

func (k Key) checkValue(answer any) Verdict {
	limit := cmp.Or(k.Tolerance, usualTolerance(k.Want))
	shown := show(answer)
	gap := distance(answer, k.Want)
	for _, other := range k.Also {
		gap = min(gap, distance(answer, other))
	}
	// A mistake can lie within the tolerance, as 27/999 does of 27/1000. The nearest wins.
	hint := ""
	for _, mistake := range k.Mistakes {
		if d := distance(answer, mistake.Answer); d < gap && within(d, max(limit, tolerance)) {
			gap, hint = d, " "+mistake.Hint
		}
	}
	switch {
	case hint == "" && within(gap, limit):
		return correct(shown)
	case k.Start != nil && distance(answer, k.Start) == 0:
		return refuse(untouched)
	case hint != "":
		return refuse("%s is not the answer.%s", shown, hint)
	case kindOf(answer) != kindOf(k.Want):
		return refuse("the answer should be %s, and yours is %s.", kindOf(k.Want), kindOf(answer))
	}
	return refuse("%s is not the answer.%s", shown, slipHint([]any{answer}, []any{k.Want}))
}

// usualTolerance is narrower for a number so small, such as a p of 0.0002, that 0 would pass for it.
func usualTolerance(want any) float64 {
	const roundingError = 1e-14 // by which a computed Want may miss 0
	if v := reflect.ValueOf(want); isNumber(v) && math.Abs(float(v)) > roundingError {
		return min(tolerance, math.Abs(float(v))/10)
	}
	return tolerance
}

func (k Key) checkByJudge(answer any) Verdict {
	wanted := k.answerType()
	var given reflect.Value
	if wanted.Kind() == reflect.Func {
		if !fits(answer, wanted) {
			return wrongType(answer, wanted)
		}
		given = guarded(answer, wanted)
	} else {
		var ok bool
		if given, ok = convert(reflect.ValueOf(answer), wanted); !ok {
			return wrongType(answer, wanted)
		}
	}
	fault := k.judge(given)
	if fault == "" {
		return correct("that meets every condition")
	}
	if k.Start != nil && k.same(answer, k.Start) {
		return refuse(untouched)
	}
	for _, mistake := range k.Mistakes {
		if k.same(answer, mistake.Answer) {
			return refuse("%s %s", fault, mistake.Hint)
		}
	}
	return refuse("%s", fault)
}

// judge asks the key's Judge. A panic in the student's function is a fault; one in the Judge itself is the key's.
func (k Key) judge(answer reflect.Value) (fault string) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failedCall:
			fault = cause.String()
		default:
			panic(cause)
		}
	}()
	return reflect.ValueOf(k.Judge).Call([]reflect.Value{answer})[0].String()
}

// same reports whether two answers are equal or, if they are functions, give equal results.
func (k Key) same(a, b any) bool {
	if k.answerType().Kind() == reflect.Func {
		return k.firstDifference(k.try(a), k.try(b)) < 0
	}
	return distance(a, b) == 0
}

func wrongType(answer any, wanted reflect.Type) Verdict {
	if wanted.Kind() == reflect.Func && !isFunction(answer) {
		return refuse("the answer should be a %s, and yours is %s. Give the function's name, without brackets.",
			wanted, kindOf(answer))
	}
	return refuse("the answer should be of type %s, and yours is of type %T.", wanted, answer)
}

func refuse(format string, args ...any) Verdict {
	return Verdict{Message: "Not yet: " + fmt.Sprintf(format, args...)}
}
