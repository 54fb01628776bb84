// Each part uses one operation of the run-time, and provokes its panics.
package main

import (
	"fmt"
	"math"
	"sync"
)

func part(name string, tries ...func()) {
	fmt.Println("==", name)
	for _, try := range tries {
		func() {
			defer func() {
				if r := recover(); r != nil {
					_, isRuntime := r.(interface{ RuntimeError() })
					fmt.Println("panic:", r, isRuntime)
				}
			}()
			try()
		}()
	}
}

func show(v ...any) { fmt.Println(v...) }

func id[T any](v T) T { return v }

type point struct {
	x, y int
	_    int
	name string
}

func (p point) Sum() int    { return p.x + p.y }
func (p *point) Move(n int) { p.x += n }

type summer interface{ Sum() int }

type mover interface {
	summer
	Move(int)
}

var (
	nowhere *point
	origin  point
	counter int
	kept    any
)

func next() int { counter++; return counter }

func main() {
	memory()
	sequences()
	tables()
	interfaces()
	channels()
	functions()
	order()
}

func memory() {
	part("load and store",
		func() { p := new(3); *p++; q := p; show(*q) },
		func() { p := &point{1, 2, 3, "p"}; q := *p; p.x = 9; show(*p, q) },
		func() { show(*nowhere) },
		func() { *nowhere = point{} },
		func() { var p *int; *p = 1 })
	part("local", func() {
		for i := range 3 {
			var a [2]int
			a[i%2] += i
			show(a[0], a[1])
		}
	})
	part("field", func() { show(id(point{y: 4}).y) }, func() { show(&nowhere.y) })
	part("equal",
		func() {
			show(id(point{1, 2, 3, "a"}) == point{1, 2, 4, "a"}, id([1]float64{math.NaN()}) != [1]float64{math.NaN()})
		},
		func() { show(id([1]any{[]int{}}) == [1]any{[]int{}}) })
	part("nil", func() { show(id([]int{}) == nil, nil == id([]int(nil)), id(main) != nil, nowhere == nil, kept == nil) })
	part("complex", func() {
		a, b := id(complex(id(1.5), 2)), id(complex64(3-1i))
		show(a+a, a-1i, a*a, a/0.5i, -a, real(a), imag(b), b*b/(b+1)-b, complex128(b), complex64(a), a == a, complex(real(b), 1))
	})
}

func sequences() {
	s, a, text := []int{1, 2, 3, 4}[:3], [3]string{"a", "b", "c"}, "héllo\xff"
	part("index",
		func() { show(s[id(uint8(2))], a[id(1)], id(a)[id(2)], text[id(1)]) },
		func() { show(s[id(3)]) },
		func() { show(s[id(-1)]) },
		func() { show(a[id(3)]) },
		func() { show(id(a)[id(4)]) },
		func() { show(text[id(9)]) })
	part("slice",
		func() { show(s[1:], s[:4], cap(s[1:2:3]), a[1:], text[1:3], s[4:4], id([]int(nil))[:0] == nil) },
		func() { show(s[:id(5)]) },
		func() { show(s[id(4):]) },
		func() { show(s[:2:id(5)]) },
		func() { show(s[:id(3):id(2)]) },
		func() { show(a[:id(4)]) },
		func() { show(a[:1:id(4)]) },
		func() { show(text[id(3):id(2)]) })
	part("make",
		func() { m := make([]float64, id(2), 5); show(m, cap(m), make([]int, 0) == nil) },
		func() { show(make([]int, id(-1))) },
		func() { show(make([]int, id(2), 1)) })
	part("append", func() {
		var grown []point
		for i := range 40 {
			grown = append(grown, point{x: i})
			kept = grown
			fmt.Print(cap(grown), " ")
		}
		alias := append(s, 9)
		show(append(s, 8), alias, append(s[:1], s...), append([]byte("a"), text...), append([]int(nil)) == nil)
	})
	part("copy and clear", func() {
		b, n := make([]byte, 3), []int{1, 2, 3, 4}
		show(copy(b, text), b, copy(n[1:], n), n)
		clear(n[2:])
		show(n)
	})
	part("slice to array", func() { show([2]int(s), *(*[1]int)(s)) }, func() { show([4]int(s)) })
	part("strings", func() {
		for i, r := range text {
			show(i, r)
		}
		show([]byte(text), []rune(text), string([]rune{233, -1}), string([]byte{65}), string(rune(id(0x4e16))), len(text))
	})
}

func tables() {
	type key struct {
		a any
		b string
	}
	part("map", func() {
		counts, byKey, byNumber := map[string]float64{}, make(map[key][]int, 3), map[int]int{1: 2}
		counts["a"] += 1.5
		byNumber[1]++
		byKey[key{1, "b"}] = append(byKey[key{1, "b"}], 7)
		v, ok := counts["b"]
		delete(byNumber, 7)
		show(counts, byKey, byNumber, v, ok, len(counts), id(map[int]point(nil))[3])
		clear(counts)
		delete(byNumber, 1)
		show(counts, byNumber)
	},
		func() { id(map[string]int(nil))["a"] = 1 },
		func() { id(map[key]bool(nil))[key{}] = true },
		func() { map[any]int{}[[]int{}] = 1 })
	part("range over a map", func() {
		m, sum := map[int]point{1: {x: 10}, 2: {x: 20}, 3: {x: 30}}, 0
		for k, v := range m {
			sum += k * v.x
			m = nil
		}
		for range m {
			sum = -1
		}
		show(sum)
	})
}

func interfaces() {
	var s summer = point{x: 1}
	var m mover = &point{y: 2}
	part("method",
		func() {
			m.Move(2)
			f := m.Sum
			m.Move(1)
			show(s.Sum(), f(), summer.Sum(m), (*point).Sum(&point{x: 3}))
		},
		func() { show(id(summer(nil)).Sum()) },
		func() { kept = nowhere; show(kept.(summer).Sum()) })
	part("assert",
		func() {
			p, ok := s.(*point)
			n, isMover := s.(mover)
			show(p, ok, n, isMover, summer(m).(mover).Sum(), s.(point))
		},
		func() { show(s.(*point)) },
		func() { show(s.(mover)) },
		func() { show(id(any(nil)).(int)) },
		func() { show(id(any(nil)).(summer)) },
		func() { show(id(any(1)).(string)) })
	part("compare interfaces",
		func() { show(s == point{x: 1}, any(s) == s, s == m, any(1) == any(int8(1))) },
		func() { show(id(any(main)) == any(main)) })
}

func channels() {
	part("channel", func() {
		c, done := make(chan point, id(2)), make(chan int)
		go func(in <-chan point) {
			sum := 0
			for p := range in {
				sum += p.x
			}
			done <- sum
		}(c)
		for i := range 5 {
			c <- point{x: i}
		}
		close(c)
		show(<-done)
		p, ok := <-c
		show(p, ok, len(c), cap(c))
	},
		func() { close(id(chan int(nil))) },
		func() { c := make(chan int); close(c); close(c) },
		func() { c := make(chan int); close(c); c <- 1 },
		func() { show(make(chan int, id(-1))) })
	part("condition", func() {
		ready, done := sync.NewCond(new(sync.Mutex)), false
		ready.L.Lock()
		go func() { ready.L.Lock(); done = true; ready.L.Unlock(); ready.Signal() }()
		for !done {
			ready.Wait()
		}
		ready.L.Unlock()
		show(done)
	})
	part("select", func() {
		c, never := make(chan string, 1), chan int(nil)
		for range 3 {
			select {
			case n := <-never:
				show(n)
			case c <- "sent":
				show("room")
			case s, ok := <-c:
				show(s, ok)
			}
		}
		select {
		case c <- "more":
		default:
			show("full")
		}
	})
}

func pair(yield func(int) bool) { _ = yield(1) && yield(2) }

func functions() {
	part("closure", func() {
		var all []func() int
		for i := 0; i < 2; i++ {
			all = append(all, func() int { i += 10; return i })
		}
		p := point{x: 1}
		sum := p.Sum
		p.x = 5
		show(all[0](), all[0](), all[1](), sum())
	}, func() { id[func()](nil)() })
	part("defer", func() {
		m := map[int]int{1: 1}
		defer show(m)
		defer delete(m, 1)
		for i := range 2 {
			defer show(i)
		}
	}, func() {
		show(func() (n int) {
			for i := range pair {
				defer func() { n = n*10 + i }()
			}
			return 7
		}())
	}, func() { defer id[func()](nil)(); show("first") })
	part("recover",
		func() {
			show(func() (n int) { defer func() { show(recover(), recover()); n++ }(); n = 4; panic(point{}) }())
		},
		func() { defer func() { panic("second") }(); panic("first") },
		func() { defer func() { func() { recover() }() }(); panic("not by a nested call") },
		func() { defer recover(); panic("not by recover itself") },
		func() { panic(nil) })
	part("range over a function", func() {
		for range func(yield func() bool) { yield(); yield() } {
			break
		}
	})
}

// When the compiler reads a local bool depends on its escape analysis, which differs between releases.
var flag bool

// order covers what the language leaves open, and the compiler does one way.
func order() {
	part("order of evaluation", func() {
		show(counter, next(), counter+next())
		a, b := counter, next()
		c := counter
		show(a, b, c, next())
		nodes := []point{{}}
		grow := func() int { nodes = append(nodes, point{}); return 7 }
		nodes[0].x = grow()
		show(nodes, len(nodes)+grow(), fmt.Sprint(c), counter, next())
		show([]int{counter, next()}, point{x: counter, y: next()}, map[int]int{counter: next()})
		p := &point{x: counter, y: next()}
		q := point{x: counter, y: next()}
		change := func() int { q.x++; p.x++; origin.x++; flag = !flag; return 0 }
		show(q, *p, origin, q.x, flag, change())
		func() { show(q, flag, change()) }()
		n := counter
		show(counter == n, int8(counter), int16(counter), next())
		show(*p, q, append([]int{}, counter, next()))
	})
}
