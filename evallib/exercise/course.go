package exercise

import (
	"fmt"
	"strings"
)

// lessons gives the keys of each lesson, by its number. A lesson's file adds its own.
var lessons = map[string]func() []Key{}

// blank is the number that an untouched cell holds.
const blank = -1.0

// Course checks the answer to an exercise of the course, such as "5.3", as [Key.Check] does.
// The check has its own data, so changing the lesson's changes nothing.
func Course(exercise string, answer any) Verdict {
	lesson, _, _ := strings.Cut(exercise, ".")
	if keys := lessons[lesson]; keys != nil {
		for _, key := range keys() {
			if key.Exercise == exercise {
				return key.Check(answer)
			}
		}
	}
	panic(fmt.Errorf("the course has no exercise %q; give the number in its heading, such as \"5.3\"", exercise))
}

// must gives the result of a call on a key's own data, which fails only if it is interrupted.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// unusable is a Judge's reason when the library refuses an answer.
func unusable(err error) string { return fmt.Sprintf("it can't be scored: %v.", err) }
