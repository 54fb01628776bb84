// Each part tries one way in which the lowering saves work, where saving too much would show.
package main

import (
	"cmp"
	"container/heap"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"
)

func part(name string, tries ...func()) {
	fmt.Println("==", name)
	for _, try := range tries {
		func() {
			defer func() {
				if r := recover(); r != nil {
					fmt.Println("panic:", r)
				}
			}()
			try()
		}()
	}
}

func show(v ...any) { fmt.Println(v...) }

type doc struct {
	name  string
	score float64
	ranks [3]int
	next  *doc
}

func fail() int { panic("failed") }

// The frame of an earlier call, which is used again, must leave nothing behind.
func recovered(fails bool) (d doc) {
	defer func() { recover() }()
	d = build(fails)
	return
}

func build(fails bool) doc {
	if fails {
		fail()
	}
	return doc{name: "built"}
}

func partly(set bool) doc {
	var d doc
	if set {
		d = doc{name: "set", ranks: [3]int{1, 2, 3}}
	}
	d.ranks[1]++
	return d
}

func changed(d doc, n int) (doc, doc) {
	before := d
	d.ranks[n]++
	d.name += "!"
	return before, d
}

func swapped(a, b int) (int, int) {
	sum := a + b
	if sum > 5 {
		return b * 2, sum
	}
	return sum, sum
}

func names(a, b doc) string { return a.name + b.name }

func locals() {
	part("locals", func() {
		show(recovered(false), recovered(true), partly(true), partly(false))
		show(changed(doc{name: "a"}, 1))
		show(swapped(1, 2))
		show(swapped(4, 3))
	}, func() {
		docs := []doc{{name: "a"}, {name: "b"}, {name: "c"}}
		var last doc
		for _, d := range docs {
			var fresh doc
			fresh.score++
			d.score += fresh.score
			previous := last
			last = d
			d.name = "changed"
			show(names(previous, last), names(d, d), fresh.score)
		}
		a, b := docs[0], docs[1]
		a, b = b, a
		docs[0], a = a, docs[0]
		show(a.name, b.name, docs)
	}, func() {
		type key struct{ a, b string }
		counts, k := map[key]int{}, key{"x", "y"}
		counts[k], k = 1, key{"y", "z"}
		counts[k]++
		show(counts)
	})
}

func places() {
	docs, none := []doc{{name: "a"}, {name: "b"}}, (*doc)(nil)
	part("places", func() {
		for i := 0; i < 2; i++ {
			docs[i].score = float64(i+1) * 1.5
			docs[i].ranks[i] += i + 1
			docs[i].next = &docs[1-i]
		}
		show(docs[0].next.next.score, docs[1].ranks, docs[uint8(1)].name)
	},
		func() {
			old := docs
			replace := func() int { docs = []doc{{name: "c"}, {name: "d"}}; return 1 }
			held := docs
			docs, docs[0].name = docs[1:], "first"
			show(held[0].name, docs[replace()].name, old[0].name)
			for i := range docs {
				docs = docs[:1]
				show(i, docs[0].name)
			}
			docs = old
		},
		func() { show(docs[2].score) },
		func() { i := -1; docs[i].score = 1 },
		func() { show(docs[:1][1].name) },
		func() { none.score = 1 },
		func() { show(none.ranks[1]) },
		func() { _ = &none.score; show("not reached") },
		func() { docs[5].ranks[0] = fail() },
		func() { var d doc; i := 3; d.ranks[i] = 1; show(d) },
	)
	part("entries of maps", func() {
		type total struct{ n [40]int }
		counts, sums, large := map[string]int{}, map[float64]float64{}, map[int]total{}
		for i, word := range strings.Fields("a b a c a b d e f g h i j a") {
			counts[word]++
			counts[word] *= 2
			counts["all"] += counts[word]
			key := []float64{math.NaN(), 1}[i%2]
			sums[key] += 0.5
			large[i%3] = large[i%3]
		}
		show(counts, len(sums), sums[1], len(large))
		keys, values := 0, 0
		for key := range counts {
			keys += len(key)
		}
		for _, value := range counts {
			values += value
		}
		show(keys, values)
	},
		func() { var none map[int]int; key := 1; none[key]++ },
		func() {
			m, key, zero := map[int]int{}, 1, 0
			defer func() { show(m) }()
			m[key] /= zero
		},
	)
	part("append", func() {
		var rows [][]int
		row := make([]int, 0, 2)
		for i := range 4 {
			rows = append(rows, append(row, i))
			row = append(row, -i)
		}
		show(rows, append([]doc(nil), doc{}), append(row[:1], row[3], row[2]), row)
	})
}

type queue []int

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i] < q[j] }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(x any)        { *q = append(*q, x.(int)) }
func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

func compiled() {
	part("calls of compiled functions", func() {
		show(strconv.Atoi("-12"))
		show(strconv.ParseFloat("x", 64))
		show(strconv.ParseBool("true"))
		show(strconv.FormatFloat(1.25, 'e', 1, 64), strings.Replace("aaa", "a", "bb", 2), math.FMA(2, 3, 4))
		show(strings.Cut("key=value", "="))
		show(strings.CutPrefix("prefix", "pre"))
		show(utf8.DecodeRuneInString("é"))
		show(math.Frexp(48))
		show(math.Modf(1.5))
		show(math.Float32bits(1.5), math.Float32frombits(1<<30), unicode.ToUpper('é'), math.Signbit(-1))
		day := time.Date(2003, 2, 28, 1, 2, 3, 4, time.UTC)
		show(day.AddDate(0, 0, 1).Weekday(), day.Sub(day.Add(-time.Hour)), day.Format(time.DateOnly))
		show(regexp.MustCompile(`\d+`).FindAllString("1 22 333", 2))
		var writer interface{ WriteByte(byte) error } = &strings.Builder{}
		split := strings.Split
		show(writer.WriteByte('x'), writer, split("a b", " "))
	},
		func() { show(strings.Repeat("x", -1)) },
		func() { var missing func(float64) float64; show(missing(1)) },
	)
	part("calls from compiled functions", func() {
		q := queue{5, 1, 4}
		heap.Init(&q)
		heap.Push(&q, 2)
		show(heap.Pop(&q), heap.Pop(&q))
		sort.Sort(sort.Reverse(q))
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(q), q.Swap)
		show(q, sort.Search(99, func(i int) bool { return i*i > 50 }))
		show(strings.Map(func(r rune) rune { return r + 1 }, "aé"), strings.FieldsFunc("a,b", func(r rune) bool { return r == ',' }))
		for word := range strings.FieldsSeq("one two") {
			show(word)
		}
	}, func() {
		var group sync.WaitGroup
		lists := make([][]int, 8)
		for n := range lists {
			group.Go(func() {
				list := rand.New(rand.NewPCG(uint64(n), 0)).Perm(500)
				sort.Slice(list, func(i, j int) bool { return list[i]*(n+1)%503 < list[j]*(n+1)%503 })
				lists[n] = list[:3]
			})
		}
		group.Wait()
		show(lists)
	})
}

func ordering() {
	type grade int8
	nan, negativeZero := math.NaN(), math.Copysign(0, -1)
	part("comparing and sorting", func() {
		for _, x := range []float64{nan, negativeZero, 0, 1} {
			show(cmp.Compare(x, nan), cmp.Compare(x, 0), cmp.Less(nan, x), cmp.Or(x, negativeZero), slices.Index([]float64{nan, 0}, x))
		}
		show(cmp.Compare(grade(-1), 1), cmp.Less("a", "b"), cmp.Or("", "b", "c"), cmp.Or[int](), cmp.Or([]bool{false, true}...))
		show(slices.Contains([]string{"a", "b"}, "b"), slices.Index([]grade(nil), 0))
	}, func() {
		docs := make([]doc, 40)
		for i := range docs {
			docs[i] = doc{name: strconv.Itoa(i), score: float64(i * 7 % 5)}
		}
		stable := slices.Clone(docs)
		byScore := func(a, b doc) int { a.score++; return cmp.Compare(b.score+1, a.score) }
		slices.SortFunc(docs, byScore)
		slices.SortStableFunc(stable, byScore)
		words := []string{"b", "c", "a"}
		slices.SortFunc(words, strings.Compare)
		show(docs, stable, words)
	},
		func() { slices.SortFunc([]int{2, 1}, func(a, b int) int { return fail() }) },
		func() { sort.Slice([]int{1}, nil); sort.Slice([]int{2, 1}, nil) },
		func() { sort.Slice(7, func(i, j int) bool { return true }) },
		func() {
			// A comparison may recover, and sort in its turn.
			rows, calls := [][]int{{3, 2}, {}, {9, 1}, {4}}, 0
			sort.SliceStable(rows, func(i, j int) (less bool) {
				defer func() { calls++; recover() }()
				sort.Slice(rows[i], func(a, b int) bool { return rows[i][a] < rows[i][b] })
				return rows[i][0] < rows[j][0]
			})
			show(rows, calls)
		},
		func() {
			type score float64
			scores, grades := []score{2, score(nan), 1, 1}, []grade{3, 1, 2}
			show(slices.Max(scores), slices.Min(scores[2:]), slices.Equal(scores, scores))
			slices.Sort(scores)
			slices.Sort(grades)
			show(slices.BinarySearch(scores, 2))
			slices.Reverse(scores)
			show(slices.Compact(scores), scores, grades)
			show(slices.Max([]string{}))
		},
		func() { slices.SortFunc([]int{1}, nil); slices.SortFunc([]int{2, 1}, nil) },
	)
}

func mapLoops() {
	part("loops over maps that change",
		func() {
			// A map keeps keys and elements of this size apart from its table.
			large, sum := map[[20]int][20]string{}, 0
			for i := range 100 {
				large[[20]int{19: i}] = [20]string{19: strconv.Itoa(i)}
			}
			for key, element := range large {
				delete(large, key)
				sum += key[19] * len(element[19])
			}
			show(sum, len(large))
		},
		func() {
			m, turns := map[int]int{1: 1, 2: 2, 3: 3}, 0
			for range m {
				turns++
				clear(m)
			}
			growing, seen := map[int]int{1: 0, 2: 0, 3: 0}, 0
			for key, value := range growing {
				if key > 0 {
					seen += value
					for i := range 1000 {
						growing[-i] = 0
					}
					growing[1], growing[2], growing[3] = 5, 5, 5
				}
			}
			show(turns, seen, len(growing))
		},
		func() {
			var none map[any]struct{}
			for range none {
				show("entered")
			}
			delete(none, 1)
			show(len(none))
			delete(map[any]int{1: 1}, []int{})
		},
		func() {
			words, bytes := []string{"a", "b", "c"}, make([]byte, 2)
			show(copy(words[1:], words), copy(words, words[3:]), copy(bytes, "xyz"), words, bytes)
		},
	)
}

func main() {
	mapLoops()
	locals()
	places()
	compiled()
	ordering()
}
