package lower_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"evalnb/internal/testenv"
)

// randomSorts sorts lists with ties, NaNs and extreme integers by each of the comparisons that fill its gap.
const randomSorts = `package main

import ("cmp"; "fmt"; "math"; "math/rand/v2"; "slices"; "sort")

type doc struct { id, n int; x float64; s string; u uint8 }

var docs []doc

func main() {
	fmt.Println("== orders")
	random := rand.New(rand.NewPCG(1, 2))
	for _, sortDocs := range []func(){%s} {
		for _, kinds := range []int{3, 5} {
			docs = make([]doc, 40)
			for i := range docs {
				docs[i] = doc{i, []int{0, 1, 5, math.MinInt, math.MaxInt}[random.IntN(kinds)],
					[]float64{0, 1, -1, math.NaN(), math.Inf(1)}[random.IntN(kinds)],
					[]string{"", "a", "b"}[random.IntN(3)], uint8(random.IntN(3) * 100)}
			}
			sortDocs()
			for _, d := range docs { fmt.Print(d.id, " ") }
			fmt.Println()
		}
	}
}
`

// A comparer writes random comparisons of the elements a and b, most of which compare keys alone.
type comparer struct{ *rand.Rand }

func (c comparer) pick(choices ...string) string { return choices[c.IntN(len(choices))] }

// sides gives one key of both elements, in either order, and now and then of one element twice.
func (c comparer) sides(keys ...string) (x, y string) {
	key, order := c.pick(keys...), c.pick("ab", "ab", "ab", "ba", "ba", "ba", "ba", "ab", "aa")
	return strings.ReplaceAll(key, "_", order[:1]), strings.ReplaceAll(key, "_", order[1:])
}

var sortKeys = []string{"_.n", "_.x", "_.s", "_.u", "len(_.s)", "(_.x*_.x)", "(_.id%3)"}

func (c comparer) sign(depth int) string {
	switch choice := c.IntN(2 + 3*min(depth, 1)); choice {
	case 0:
		x, y := c.sides(sortKeys...)
		return fmt.Sprintf("cmp.Compare(%s, %s)", x, y)
	case 1:
		x, y := c.sides("_.n", "int(_.u)", "len(_.s)")
		return fmt.Sprintf("(%s - %s)", x, y)
	case 2:
		return fmt.Sprintf(c.pick("(-%s)", "(%s * -1)", "(%s * 2)", "(%s - 1)"), c.sign(depth-1))
	}
	return fmt.Sprintf("cmp.Or(%s, %s)", c.sign(depth-1), c.sign(depth-1))
}

func (c comparer) condition(depth int) string {
	operator := c.pick("<", "<=", "==", "!=", ">=", ">")
	switch c.IntN(3 + 3*min(depth, 1)) {
	case 0, 1:
		x, y := c.sides(sortKeys...)
		return x + operator + y
	case 2:
		return fmt.Sprintf(c.pick("%s %s 0", "0 %[2]s %[1]s", "%s %s 0", "%s %s 1"), c.sign(depth), operator)
	case 3:
		return "!(" + c.condition(depth-1) + ")"
	}
	return "(" + c.condition(depth-1) + c.pick(" && ", " || ") + c.condition(depth-1) + ")"
}

func (c comparer) sort() string {
	if c.IntN(2) == 0 {
		return fmt.Sprintf("sort.%s(docs, func(i, j int) bool { a, b := docs[i], docs[j]; _, _ = a, b\nif %s { return %s }\nreturn %s })",
			c.pick("Slice", "SliceStable"), c.condition(1), c.pick("true", c.condition(0)), c.condition(1))
	}
	return fmt.Sprintf("slices.%s(docs, func(a, b doc) int {\nif %s { return %s }\nreturn %s })",
		c.pick("SortFunc", "SortStableFunc"), c.condition(1), c.pick("-1", "1", c.sign(0)), c.sign(2))
}

func TestRandomComparisons(t *testing.T) {
	t.Parallel()
	c := comparer{rand.New(rand.NewPCG(*firstSeed, 0))}
	var sorts strings.Builder
	for range 100 * *programs {
		fmt.Fprintf(&sorts, "\nfunc() { %s },", c.sort())
	}
	compare(t, testenv.WriteFile(t, "orders.go", fmt.Sprintf(randomSorts, &sorts)))
}
