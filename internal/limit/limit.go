// Package limit holds sizes that evalnb refuses to exceed and that a user can raise.
package limit

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
)

// A Limit is a maximum that an environment variable overrides.
type Limit struct {
	Variable string
	Default  int64
	Bytes    bool
}

var units = []struct {
	suffix string
	size   int64
}{{"GiB", 1 << 30}, {"MiB", 1 << 20}, {"KiB", 1 << 10}}

// Value returns the maximum in force. The variable holds a positive number,
// with KiB, MiB or GiB after it if wanted; anything else leaves the default.
func (l Limit) Value() int64 {
	if n, ok := Parse(os.Getenv(l.Variable)); ok {
		return n
	}
	return l.Default
}

// Parse reads a positive number, with KiB, MiB or GiB after it if wanted.
func Parse(text string) (int64, bool) {
	size := int64(1)
	for _, unit := range units {
		if number, ok := strings.CutSuffix(text, unit.suffix); ok {
			text, size = number, unit.size
			break
		}
	}
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	return n * size, err == nil && n > 0 && n <= math.MaxInt64/size
}

// String names the limit and how to raise it, to end a message such as "the line is longer than …".
func (l Limit) String() string {
	advice := "set " + l.Variable + " to raise it"
	if text := os.Getenv(l.Variable); text != "" {
		if _, ok := Parse(text); !ok {
			advice = fmt.Sprintf("%s=%q is ignored: write a number, as in 20000 or 64MiB", l.Variable, text)
		}
	}
	return fmt.Sprintf("the limit of %s (%s)", l.amount(), advice)
}

func (l Limit) amount() string {
	n := l.Value()
	if !l.Bytes {
		return strconv.FormatInt(n, 10)
	}
	for _, unit := range units {
		if n%unit.size == 0 {
			return fmt.Sprint(n/unit.size, " ", unit.suffix)
		}
	}
	return fmt.Sprint(n, " bytes")
}
