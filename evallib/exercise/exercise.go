// Package exercise checks a student's answer in a notebook. A wrong answer is no
// error: the notebook runs on, and the check says "Not yet".
//
// [Course] checks the exercises of the course, and a [Key] one of your own.
package exercise

import (
	"crypto/sha256"
	"fmt"
	"math"
	"strconv"
	"strings"

	"evalnb/evallib/internal/view"
)

const tolerance = 0.0005

// A Verdict is the outcome of a check, and shows itself.
type Verdict struct {
	Correct  bool
	Message  string
	Exercise string // such as "5.3", from [Course] or a [Key]
}

// Check compares a number with the right one, to within 0.0005. It doesn't reveal the right one.
func Check(answer, want float64) Verdict {
	if agree(answer, want) {
		return correct(number(answer))
	}
	verdict := notYet(number(answer))
	if want != 0 && agree(answer/100, want) && answer > 1 {
		verdict.Message += " Give a fraction, not a percentage."
	}
	return verdict
}

// CheckAll compares several numbers, such as a function's results on several inputs,
// each as [Check] does. It shows the first that is wrong beside the right one.
func CheckAll(answers, want []float64) Verdict {
	if len(answers) != len(want) || len(want) == 0 {
		return Verdict{Message: fmt.Sprintf("Not yet: the number of values is %d, and should be %d.", len(answers), len(want))}
	}
	for i := range want {
		if !agree(answers[i], want[i]) {
			return Verdict{Message: fmt.Sprintf("Not yet: value %d of %d is %s, and should be %s.", i+1, len(want), number(answers[i]), number(want[i]))}
		}
	}
	return correct("every value is right")
}

// Sealed checks a number, a word or a truth value against a code made by [Seal], so that
// the cell doesn't give the answer away. Numbers must agree to three decimals; case doesn't matter.
func Sealed(answer any, seal string) Verdict {
	shown := fmt.Sprintf("%q", fmt.Sprint(answer))
	if v, ok := asNumber(answer); ok {
		shown = number(v)
	}
	if Seal(answer) == seal {
		return correct(shown)
	}
	return notYet(shown)
}

// Seal gives the code for the right answer, for a lecturer to put in a call of [Sealed].
// It stops a glance, not a student who tries every value.
func Seal(answer any) string {
	text := strings.ToLower(strings.TrimSpace(fmt.Sprint(answer)))
	if v, ok := asNumber(answer); ok {
		// The nudge keeps 0.3125 and 0.31249999999999994 on one side of the rounding.
		text = fmt.Sprint(math.Round(v*1000+1e-6) + 0)
	}
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(text)))
}

func asNumber(answer any) (float64, bool) {
	v, err := strconv.ParseFloat(strings.TrimSpace(fmt.Sprint(answer)), 64)
	return v, err == nil
}

func agree(answer, want float64) bool {
	return answer == want || math.Abs(answer-want) <= tolerance*(1+1e-9) || (math.IsNaN(answer) && math.IsNaN(want))
}

func number(v float64) string { return fmt.Sprintf("%.6g", v) }

func correct(answer string) Verdict {
	return Verdict{Correct: true, Message: "Correct: " + answer + "."}
}

func notYet(answer string) Verdict {
	return Verdict{Message: "Not yet: " + answer + " is not the answer."}
}

// String gives the message.
func (v Verdict) String() string { return v.Message }

// MIMEBundle shows the message, tinted by the outcome.
func (v Verdict) MIMEBundle() (map[string][]byte, error) {
	background := view.PartialBackground
	if v.Correct {
		background = view.GoodBackground
	}
	return view.Bundle(v.Message, `<div style="margin:0.2em 0;padding:0.3em 0.6em;background-color:`+background+`">`+view.HTML(v.Message)+"</div>"), nil
}
