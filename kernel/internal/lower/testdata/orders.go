// Sorts and heaps, whose comparisons the run-time may do without. Each must leave equal elements where Go does.
// TestOrdersAreFound expects an Order of each function named by…, and none of those named call….
package main

import (
	"cmp"
	"container/heap"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"strconv"
	"strings"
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
	id    int
	name  string
	score float64
	grade int8
	votes int
	inner struct{ weight float32 }
	size  uint64
}

// samples has lists of many lengths, with ties. Every other one has NaNs, and integers whose differences overflow.
func samples() (lists [][]doc) {
	random := rand.New(rand.NewPCG(1, 2))
	for round, n := range []int{0, 1, 2, 2, 11, 12, 13, 30, 60, 90, 200, 200} {
		scores, votes := []float64{0, math.Copysign(0, -1), 1.5, -2, math.Inf(1), 5e-324}, []int{0, 1, 2, -7}
		if round%2 == 1 {
			scores, votes = append(scores, math.NaN()), append(votes, math.MinInt, math.MaxInt)
		}
		docs := make([]doc, n)
		for i := range docs {
			docs[i] = doc{
				id: i, name: []string{"a", "B", "ab", "b", "é", ""}[random.IntN(6)],
				score: scores[random.IntN(len(scores))], votes: votes[random.IntN(len(votes))],
				grade: int8(random.IntN(4) * 80), size: uint64(random.IntN(4)) << 62,
			}
			docs[i].inner.weight = float32(random.IntN(5)) / 3
		}
		lists = append(lists, docs)
	}
	return lists
}

func ids(docs []doc) (list []int) {
	for _, d := range docs {
		list = append(list, d.id)
	}
	return list
}

var (
	lists   = samples()
	weights = map[string]float64{"a": 2, "b": 2, "é": -1}
	docs    []doc
	primes  = []int{2, 3, 5}
	calls   int
)

func byScore(a, b doc) int      { return cmp.Compare(b.score, a.score) }
func byDifference(a, b doc) int { return b.votes - a.votes }
func byNegation(a, b doc) int   { return -(a.votes - b.votes) }
func byProduct(a, b doc) int    { return -1 * cmp.Compare(a.size, b.size) }
func byWidened(a, b doc) int    { return int(a.grade) - int(b.grade) }
func byLowerCase(a, b doc) int {
	return strings.Compare(strings.ToLower(a.name), strings.ToLower(b.name))
}
func byFormula(a, b doc) int {
	return cmp.Compare(math.Abs(a.score-1)*weights[a.name], math.Abs(b.score-1)*weights[b.name])
}
func byOr(a, b doc) int {
	return cmp.Or(cmp.Compare(weights[b.name], weights[a.name]), len(a.name)-len(b.name), 0, b.votes-a.votes)
}
func byTies(a, b doc) int {
	if order := cmp.Compare(a.inner.weight, b.inner.weight); order != 0 {
		return order
	}
	return strings.Compare(b.name, a.name)
}
func bySwitch(a, b doc) (order int) {
	switch x, y := a.score, b.score; {
	case x > y:
		order = -1
	case x < y:
		order = 1
	case a.grade-b.grade < 0:
		order = -1
	}
	return
}

// This one is no order at all.
func byAnyDifference(a, b doc) int {
	if a.score != b.score || a.name >= b.name {
		return -1
	}
	return 0
}

// This key panics for an empty name, where Go may or may not get to it.
func byInitial(a, b doc) int {
	if a.id/2 != b.id/2 {
		return a.id/2 - b.id/2
	}
	return cmp.Compare(a.name[0], b.name[0])
}

func (d doc) gain() float64 {
	if d.votes == 0 {
		return 0
	}
	return d.score / float64(d.votes) * weights[d.name]
}
func (d *doc) length() int { return len(d.name) }

func (d doc) sum() (total int) {
	for _, n := range primes {
		for i := range d.id % 5 {
			total += i % n
		}
	}
	return total
}

// This formula reads the slice that is sorted.
func (d doc) apart() int { return d.id - docs[0].id }

// This never ends for a doc that no sort asks it of.
func (d doc) endless() int {
	for d.id >= 0 {
	}
	return 0
}

// These are no formulas, which only the run-time can tell.
func (d doc) counted() int { calls++; return d.votes }
func (d *doc) isFirst(first *doc) int {
	if d == first {
		return 1
	}
	return 0
}

func byMethod(a, b doc) int { return cmp.Compare(a.gain(), b.gain()) }
func bySum(a, b doc) int    { return a.sum() - b.sum() }
func byEndless(a, b doc) int {
	if a.id != b.id {
		return b.id - a.id
	}
	return a.endless() - b.endless()
}
func byCounted(a, b doc) int { return cmp.Compare(a.counted(), b.counted()) }
func byApart(a, b doc) int   { return cmp.Compare(a.apart()%7, b.apart()%7) }

func byPointerMethod(i, j int) bool { return docs[i].length() < docs[j].length() }
func byAddress(i, j int) bool       { return docs[i].isFirst(&docs[0]) < docs[j].isFirst(&docs[0]) }
func byFirstLength(i, j int) bool {
	return (docs[i].id+docs[0].length())%3 < (docs[j].id+docs[0].length())%3
}

// numberIn gives -1 for a name that is no number in base 12.
func numberIn(name string) int64 {
	n, err := strconv.ParseInt(strings.TrimPrefix(name, "é"), 12, 64)
	if err != nil {
		return -1
	}
	return n
}

func byNumber(a, b doc) int { return cmp.Compare(numberIn(a.name), numberIn(b.name)) }
func byParsed(a, b doc) int {
	_, restA, _ := strings.Cut(a.name+"a7", "a")
	_, restB, _ := strings.Cut(b.name+"a7", "a")
	x, _ := strconv.Atoi(restA)
	y, _ := strconv.Atoi(restB)
	return cmp.Or(y-x, cmp.Compare(math.Floor(a.score), math.Floor(b.score)))
}

var noOrder any = "a score is NaN"

// Only a NaN gets as far as the panic, which leaves the slice partly sorted.
func callRefusing(a, b doc) int {
	switch {
	case a.score < b.score:
		return -1
	case a.score >= b.score:
		return 1
	}
	panic(noOrder)
}

func callCounting(a, b doc) int   { calls++; return a.votes - b.votes }
func callOtherField(a, b doc) int { return cmp.Compare(a.id, b.votes) }
func callOtherSum(a, b doc) int   { return cmp.Compare(a.score+1.0000001, b.score+1.0000002) }
func callTruncating(a, b doc) int { return int(a.inner.weight - b.inner.weight) }
func callUnsigned(a, b doc) int   { return int(a.size - b.size) }
func callSameSide(a, b doc) int   { return cmp.Compare(a.score, a.score) }
func callDividing(a, b doc) int   { _ = a.id / b.id; return a.id - b.id }
func callChanging(a, b doc) int   { a.votes = 1; return cmp.Compare(a.votes, b.votes) }
func callTolerant(a, b doc) int {
	if difference := a.votes - b.votes; difference > 1 || difference < -1 {
		return difference
	}
	return 0
}

func byField(i, j int) bool   { return docs[i].score > docs[j].score }
func byNotLess(i, j int) bool { return !(docs[i].score < docs[j].score) }
func byCmpLess(i, j int) bool { return cmp.Less(docs[j].score, docs[i].score) }
func byCopies(i, j int) bool {
	x, y := docs[i], &docs[j]
	_ = y.name
	z := docs[j]
	return x.score > z.score || x.score == z.score && x.name < z.name
}

// These read an element other than their own, which the sort moves.
func byDistance(i, j int) bool {
	return math.Abs(docs[i].score-docs[0].score) < math.Abs(docs[j].score-docs[0].score)
}
func byChain(i, j int) bool { return docs[docs[i].id].name < docs[docs[j].id].name }

// This one indexes a slice that does not move.
func byOtherList(i, j int) bool { return lists[10][i].score < lists[10][j].score }

func callPosition(i, j int) bool {
	return docs[i].grade < docs[j].grade || docs[i].grade == docs[j].grade && i > j
}
func callNeighbour(i, j int) bool { return docs[i/2].name < docs[j/2].name }

func folded(rows [][4]int, n int) int { return n * rows[0][0] % 5 }

// each tries a sort on all the samples. After a panic it shows how far that got.
func each(sorts ...func()) {
	var all []any
	for _, sortDocs := range sorts {
		for _, list := range lists {
			func() {
				docs = slices.Clone(list)
				defer func() { all = append(all, ids(docs), recover()) }()
				sortDocs()
			}()
		}
	}
	show(calls, all)
}

func comparisons() {
	fmt.Println("== comparisons of elements")
	for _, compare := range []func(a, b doc) int{
		byScore, byDifference, byNegation, byProduct, byWidened, byLowerCase, byFormula, byOr, byTies, bySwitch,
		byAnyDifference, byInitial, callCounting, callOtherField, callOtherSum, callTruncating, callUnsigned,
		callSameSide, callDividing, callChanging, callTolerant, byMethod, bySum, byEndless, byCounted, byApart,
		byNumber, byParsed, callRefusing,
	} {
		each(func() { slices.SortFunc(docs, compare) }, func() { slices.SortStableFunc(docs, compare) })
	}
	fmt.Println("== comparisons of positions")
	for _, less := range []func(i, j int) bool{
		byField, byNotLess, byCmpLess, byCopies, byDistance, byChain, byOtherList, callPosition, callNeighbour,
		byPointerMethod, byAddress, byFirstLength,
	} {
		each(func() { sort.Slice(docs, less) }, func() { sort.SliceStable(docs, less) })
		each(func() { sort.Slice(docs[len(docs)/2:], less) }, func() { sort.Slice(docs[:len(docs)/2], less) })
	}
	fmt.Println("== keys from func values")
	modulus, array := 7, [3]doc{{id: 5}, {id: 1}, {id: 3}}
	for _, key := range []func(doc) int{
		func(d doc) int { return d.id % modulus },
		func(d doc) int { return 10 / d.votes },
		func(d doc) int { modulus++; return d.id % modulus },
		func(d doc) int { return (d.id + docs[0].id) % 7 },
		doc.sum, doc.counted, nil,
	} {
		each(func() { sort.Slice(docs, func(i, j int) bool { return key(docs[i]) < key(docs[j]) }) })
	}
	fromFirst := func(d doc) int { return d.id * array[0].id % 4 }
	slices.SortFunc(array[:], func(a, b doc) int { return fromFirst(b) - fromFirst(a) })
	show(modulus, ids(array[:]))

	random := rand.New(rand.NewPCG(3, 4))
	part("keys that lie in what is sorted", func() {
		order, ranks := random.Perm(50), random.Perm(50)
		slices.SortFunc(order, func(a, b int) int { return ranks[a]/5 - ranks[b]/5 })
		slices.SortFunc(ranks, func(a, b int) int { return ranks[a] - ranks[b] })
		show(order, ranks)
	}, func() {
		type node struct {
			n    int
			next *node
		}
		nodes, ns := make([]node, 30), []int{}
		for i := range nodes {
			nodes[i] = node{random.IntN(99), &nodes[random.IntN(30)]}
		}
		slices.SortFunc(nodes, func(a, b node) int { return a.next.n - b.next.n })
		for _, n := range nodes {
			ns = append(ns, n.n)
		}
		show(ns)
	}, func() {
		rows := [][4]int{{4, 3, 2, 1}, {0}, {9}, {2}}
		slices.SortFunc(rows[0][:], func(a, b int) int { return folded(rows, a) - folded(rows, b) })
		show(rows)
	}, func() {
		rows := [][4]int{{4, 3, 2, 1}, {0}, {9}, {2}}
		sort.Slice(rows[0][:], func(i, j int) bool { return rows[i][0] < rows[j][0] })
		show(rows)
	}, func() {
		pointers := []*doc{{id: 2}, {id: 1}, nil}
		defer func() { show(pointers[0].id) }()
		sort.Slice(pointers, func(i, j int) bool { return pointers[i].id < pointers[j].id })
	})
}

type ranked []doc

func (r ranked) Len() int           { return len(r) }
func (r ranked) Less(i, j int) bool { return r[i].score > r[j].score }
func (r ranked) Swap(i, j int)      { r[i], r[j] = r[j], r[i] }
func (r *ranked) Push(x any)        { *r = append(*r, x.(doc)) }
func (r *ranked) Pop() any {
	last := (*r)[len(*r)-1]
	*r = (*r)[:len(*r)-1]
	return last
}

type wrapped struct {
	title string
	items []*doc
}

func (w *wrapped) Len() int { return len(w.items) }
func (w *wrapped) Less(i, j int) bool {
	a, b := w.items[i], w.items[j]
	return cmp.Or(cmp.Compare(a.inner.weight, b.inner.weight), b.votes-a.votes) < 0
}
func (w *wrapped) Swap(i, j int) { w.items[j], w.items[i] = w.items[i], w.items[j] }
func (w *wrapped) Push(x any)    { w.items = append(w.items, new(x.(doc))) }
func (w *wrapped) Pop() any {
	last := w.items[len(w.items)-1]
	w.items = w.items[:len(w.items)-1]
	return *last
}

// These change one method of ranked, so that it is no longer the usual one.
type (
	named    struct{ ranked }
	halved   struct{ ranked }
	noting   struct{ ranked }
	smearing struct{ ranked }
	parallel struct {
		ranked
		keys []int
	}
)

func (n named) Less(i, j int) bool    { return n.ranked[i].name < n.ranked[j].name }
func (h halved) Len() int             { return len(h.ranked) / 2 }
func (n noting) Swap(i, j int)        { n.ranked[i], n.ranked[j] = n.ranked[j], n.ranked[i]; calls++ }
func (s smearing) Swap(i, j int)      { s.ranked[i] = s.ranked[j]; s.ranked[j] = s.ranked[i] }
func (p parallel) Less(i, j int) bool { return p.keys[i] < p.keys[j] }

func methods() {
	fmt.Println("== sort.Sort")
	for _, sortable := range []func() sort.Interface{
		func() sort.Interface { return ranked(docs) },
		func() sort.Interface { return (*ranked)(&docs) },
		func() sort.Interface { return sort.Reverse(ranked(docs)) },
		func() sort.Interface { return named{docs} },
		func() sort.Interface { return halved{docs} },
		func() sort.Interface { return noting{docs} },
		func() sort.Interface { return smearing{docs} },
		func() sort.Interface { return parallel{docs, rand.New(rand.NewPCG(5, 6)).Perm(100)} },
	} {
		each(func() { sort.Sort(sortable()) }, func() { sort.Stable(sortable()) })
	}
	fmt.Println("== heaps")
	for _, list := range lists {
		for _, h := range []heap.Interface{new(ranked), new(wrapped)} {
			var popped []doc
			for i, d := range list {
				if heap.Push(h, d); h.Len() > 10 && i%3 == 0 {
					popped = append(popped, heap.Pop(h).(doc), heap.Remove(h, i%7).(doc))
					h.Swap(0, 5)
					heap.Fix(h, 5)
					heap.Init(h)
				}
			}
			for h.Len() > 0 {
				popped = append(popped, heap.Pop(h).(doc))
			}
			show(ids(popped))
		}
	}
	part("methods that panic",
		func() { heap.Remove(&ranked{{}}, 4) },
		func() { heap.Fix(&ranked{{}}, 4) },
		func() { heap.Init((*wrapped)(nil)) },
		func() { heap.Init(nil) },
		func() { sort.Sort(sort.Reverse(nil)) },
		func() { sort.Sort(&wrapped{items: []*doc{{}, nil}}) },
	)
}

func mapLoops() {
	type name string
	part("keys and values of maps", func() {
		sizes := map[name][20]int{}
		for i := range 70 {
			sizes[name(fmt.Sprint(i*i))] = [20]int{19: i}
		}
		keys := maps.Keys(sizes)
		delete(sizes, "4")
		sorted := slices.Sorted(keys)
		show(sorted, cap(sorted), slices.IsSorted(sorted))
		show(len(slices.AppendSeq(sorted[:2], keys)), sorted[:2])
		show(slices.SortedFunc(maps.Values(sizes), func(a, b [20]int) int { return b[19] - a[19] }))
		copied := maps.Clone(sizes)
		maps.Copy(copied, map[name][20]int{"1": {}, "new": {1}})
		maps.Copy(copied, copied)
		show(copied, len(sizes), sizes["1"])
	}, func() {
		var none map[int]bool
		maps.Copy(none, none)
		show(slices.Collect(maps.Keys(none)) == nil, maps.Clone(none) == nil, slices.Collect(slices.Values([]int{1})))
		maps.Copy(none, map[int]bool{1: true})
	},
		func() { show(slices.Collect[int](nil)) },
	)
}

func closures() {
	part("closures that stay in the cell, and that leave it", func() {
		a, b, c, d := 1, 2, 3, 4
		sum := func() int { a++; return a + b + c + d }
		for i := range 3 {
			defer func() { show(i, sum()) }()
		}
		list := []int{3, 1, 2}
		less := func(i, j int) bool { return list[i] < list[j] }
		defer func() { show(list) }()
		defer sort.Slice(list, less)
		var apply func(f func(rune) rune) string = func(f func(rune) rune) string { return strings.Map(f, "ab") }
		next := func(r rune) rune { return r + rune(d) }
		show(next('a'), apply(next))
	})
}

func main() {
	comparisons()
	methods()
	mapLoops()
	closures()
}
