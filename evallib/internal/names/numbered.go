package names

// Items without ids are called "1", "2" and so on. There may be many millions, so the numbers are
// counted up in their digits, and share a few large strings.

import (
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// A counter is a number in decimal digits.
type counter []byte

func counterAt(n int) counter { return strconv.AppendInt(make([]byte, 0, 20), int64(n), 10) }

func (c counter) next() counter {
	for place := len(c) - 1; place >= 0; place-- {
		if c[place] != '9' {
			c[place]++
			return c
		}
		c[place] = '0'
	}
	c[0] = '1'
	return append(c, '0')
}

// inStretches shares the positions below n among the cores.
func inStretches(n int, work func(from, to int)) {
	const stretch = 1 << 14
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n/stretch+1, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for to := int(next.Add(stretch)); to-stretch < n; to = int(next.Add(stretch)) {
				work(to-stretch, min(to, n))
			}
		})
	}
	workers.Wait()
}

// Numbered gives the names of n items without ids.
func Numbered(n int) []string {
	ids := make([]string, n)
	inStretches(n, func(from, to int) {
		var text strings.Builder
		text.Grow((to - from) * len(counterAt(to)))
		number := counterAt(from)
		for i := from; i < to; i++ {
			number = number.next()
			text.Write(number)
			ids[i] = text.String()[text.Len()-len(number):]
		}
	})
	return ids
}

// AreNumbered reports whether the ids are those of [Numbered].
func AreNumbered(ids []string) bool {
	var differs atomic.Bool
	inStretches(len(ids), func(from, to int) {
		number := counterAt(from)
		for _, id := range ids[from:to] {
			if number = number.next(); string(number) != id {
				differs.Store(true)
				return
			}
		}
	})
	return !differs.Load()
}
