package rt

import (
	"bytes"
	"strings"
	"unsafe"
)

// These functions can give far more than they are given, and how much is known
// beforehand. Loops call them often, so they are weighed without the reflection of Sized.
var sizedText = map[string]any{
	"strings.Join":        joining(strings.Join),
	"bytes.Join":          joining(bytes.Join),
	"strings.Replace":     replacing(strings.Replace, strings.Count),
	"bytes.Replace":       replacing(bytes.Replace, bytes.Count),
	"strings.ReplaceAll":  replacingAll(replacing(strings.Replace, strings.Count)),
	"bytes.ReplaceAll":    replacingAll(replacing(bytes.Replace, bytes.Count)),
	"strings.SplitN":      splitting(strings.SplitN, strings.Count),
	"bytes.SplitN":        splitting(bytes.SplitN, bytes.Count),
	"strings.SplitAfterN": splitting(strings.SplitAfterN, strings.Count),
	"bytes.SplitAfterN":   splitting(bytes.SplitAfterN, bytes.Count),
	"strings.Split":       splittingAll(splitting(strings.SplitN, strings.Count)),
	"bytes.Split":         splittingAll(splitting(bytes.SplitN, bytes.Count)),
	"strings.SplitAfter":  splittingAll(splitting(strings.SplitAfterN, strings.Count)),
	"bytes.SplitAfter":    splittingAll(splitting(bytes.SplitAfterN, bytes.Count)),
}

type text interface{ string | []byte }

func joining[T text](join func([]T, T) T) func([]T, T) T {
	return func(parts []T, separator T) T {
		size := float64(len(separator)) * float64(len(parts)-1)
		for _, part := range parts {
			size += float64(len(part))
		}
		if len(parts) > 1 {
			requireRoom(size)
		}
		return join(parts, separator)
	}
}

func replacing[T text](replace func(s, old, with T, n int) T, count func(s, part T) int) func(s, old, with T, n int) T {
	return func(s, old, with T, n int) T {
		// Counting takes a pass over the text, which a small result is not worth.
		if largest := float64(len(s)+1) * float64(len(with)+1); largest >= neverRefused {
			if times := atMost(n, count(s, old)); times > 0 {
				requireRoom(float64(len(s)) + float64(times)*float64(len(with)-len(old)))
			}
		}
		return replace(s, old, with, n)
	}
}

func replacingAll[T text](replace func(s, old, with T, n int) T) func(s, old, with T) T {
	return func(s, old, with T) T { return replace(s, old, with, -1) }
}

func splitting[T text](split func(s, separator T, n int) []T, count func(s, part T) int) func(s, separator T, n int) []T {
	return func(s, separator T, n int) []T {
		if header := float64(unsafe.Sizeof(s)); float64(len(s))*header >= neverRefused {
			requireRoom(header * float64(atMost(n, count(s, separator)+1)))
		}
		return split(s, separator, n)
	}
}

func splittingAll[T text](split func(s, separator T, n int) []T) func(s, separator T) []T {
	return func(s, separator T) []T { return split(s, separator, -1) }
}

// atMost applies a limit, of which a negative one is none.
func atMost(limit, count int) int {
	if limit < 0 {
		return count
	}
	return min(limit, count)
}
