package temporal

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/progress"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// allen is the textbook's definition, apart from the package's.
func allen(x, y [2]int) relation {
	for name, holds := range map[string]bool{
		"before": x[1] < y[0], "meets": x[1] == y[0], "overlaps": x[0] < y[0] && y[0] < x[1] && x[1] < y[1],
		"starts": x[0] == y[0] && x[1] < y[1], "during": y[0] < x[0] && x[1] < y[1], "finishes": y[0] < x[0] && x[1] == y[1], "equals": x == y,
		"after": y[1] < x[0], "met_by": y[1] == x[0], "overlapped_by": y[0] < x[0] && x[0] < y[1] && y[1] < x[1],
		"started_by": x[0] == y[0] && y[1] < x[1], "contains": x[0] < y[0] && y[1] < x[1], "finished_by": x[0] < y[0] && x[1] == y[1],
	} {
		if holds {
			return must(parseRelation(name))
		}
	}
	panic("no relation holds")
}

// A model has a relation for each of sixPairs.
type model [6]relation

var sixPairs = []pair{{"a", "b"}, {"a", "c"}, {"a", "d"}, {"b", "c"}, {"b", "d"}, {"c", "d"}}

// allModels lays four intervals on eight points in every way.
func allModels() []model {
	var spans [][2]int
	for end := range 8 {
		for start := range end {
			spans = append(spans, [2]int{start, end})
		}
	}
	var r [28][28]relation
	for i := range 28 * 28 {
		r[i/28][i%28] = allen(spans[i/28], spans[i%28])
	}
	seen := map[model]bool{}
	var models []model
	for i := range 28 * 28 * 28 * 28 {
		a, b, c, d := i%28, i/28%28, i/28/28%28, i/28/28/28
		if m := (model{r[a][b], r[a][c], r[a][d], r[b][c], r[b][d], r[c][d]}); !seen[m] {
			seen[m], models = true, append(models, m)
		}
	}
	return models
}

func (m model) satisfies(stated model) bool {
	for k := range m {
		if m[k]&stated[k] == 0 {
			return false
		}
	}
	return true
}

func (m model) annotation(random *rand.Rand) *Annotation {
	var statements []string
	for k, p := range sixPairs {
		if random.IntN(2) == 0 {
			statements = append(statements, fmt.Sprint(p.first, " ", m[k], " ", p.second))
		} else {
			statements = append(statements, fmt.Sprint(p.second, " ", m[k].inverse(), " ", p.first))
		}
	}
	return must(NewAnnotation(statements...))
}

func TestAgainstEveryModelOfFourIntervals(t *testing.T) {
	models, random := allModels(), rand.New(rand.NewPCG(1, 2))
	draw := func() (m model) {
		for k := range m {
			m[k] = anyRelation
			if random.IntN(4) > 0 {
				m[k] = 0
				for range 1 + random.IntN(7) {
					m[k] |= 1 << random.IntN(basicCount)
				}
			}
		}
		return m
	}
	outcomes := map[string]int{}
	for range 1500 {
		a, b := draw(), draw()
		if keep := random.IntN(7); keep > 0 {
			copy(b[:keep], a[:keep])
		}
		var closedA, closedB model
		var onlyA, onlyB, both bool
		for _, m := range models {
			inA, inB := m.satisfies(a), m.satisfies(b)
			onlyA, onlyB, both = onlyA || inA && !inB, onlyB || inB && !inA, both || inA && inB
			for k := range m {
				if inA {
					closedA[k] |= m[k]
				}
				if inB {
					closedB[k] |= m[k]
				}
			}
		}
		x, y := a.annotation(random), b.annotation(random)
		if must(x.Consistent()) != (onlyA || both) {
			t.Fatalf("wrong consistency for\n%v", x)
		}
		got, err := Compare(x, y)
		if closedA[0] == 0 || closedB[0] == 0 {
			if outcomes["inconsistent"]++; !errors.Is(err, errInconsistent) {
				t.Fatalf("got %v for\n%v\n%v", err, x, y)
			}
			continue
		}
		closure, shared, unshared := must(x.Closure()), 0, 0
		for k, p := range sixPairs {
			if got := closure.Relation(p.first, p.second); got != closedA[k].String() {
				t.Fatalf("%v is %s, want %v, in\n%v", p, got, closedA[k], x)
			}
			for _, r := range []relation{closedA[k], closedB[k]} {
				if r != anyRelation && closedA[k] != closedB[k] {
					unshared++
				}
			}
			if closedA[k] != anyRelation && closedA[k] == closedB[k] {
				shared++
			}
		}
		want := fmt.Sprint(!onlyA && !onlyB, !onlyB, !onlyA, both)
		if outcomes[want]++; fmt.Sprint(got.Equivalent, got.ASubsumesB, got.BSubsumesA, got.Consistent) != want || got.Shared != shared || got.Unshared != unshared {
			t.Fatalf("got %v, want %s %d %d for\n%v\n%v", got, want, shared, unshared, x, y)
		}
	}
	if len(outcomes) != 6 {
		t.Errorf("not every outcome was met: %v", outcomes)
	}
}

func TestPathConsistentButInconsistent(t *testing.T) {
	statements := []string{"d s|m a", "d o b", "d s|m c", "a f|fi c", "b d|di a", "b d|di c"}
	a, models := must(NewAnnotation(statements...)), allModels()
	var stated model
	for k, p := range sixPairs {
		stated[k] = a.between(p)
	}
	// Path consistency: within each triangle, each stated relation has a model.
	for _, triangle := range [][]int{{0, 1, 3}, {0, 2, 4}, {1, 2, 5}, {3, 4, 5}} {
		var supported model
		for _, m := range models {
			if !slices.ContainsFunc(triangle, func(k int) bool { return m[k]&stated[k] == 0 }) {
				for _, k := range triangle {
					supported[k] |= m[k]
				}
			}
		}
		if slices.ContainsFunc(triangle, func(k int) bool { return supported[k] != stated[k] }) {
			t.Fatalf("the triangle %v is not path consistent", triangle)
		}
	}
	if slices.ContainsFunc(models, func(m model) bool { return m.satisfies(stated) }) || must(a.Consistent()) {
		t.Error("a model was found")
	}
	// 2^80 unrelated choices must not hide the contradiction.
	if must(must(NewAnnotation(slices.Concat(statements, chain(80, "before|after"), []string{"e80 before|after a"})...)).Consistent()) {
		t.Error("a model was found beside the chain")
	}
}

func chain(n int, relation string) (statements []string) {
	for i := range n {
		statements = append(statements, fmt.Sprintf("e%d %s e%d", i, relation, i+1))
	}
	return statements
}

// The search of a whole network is what the enumeration of models checks; here it vouches for larger, sparser ones.
func TestBlocksAgreeWithOneSearch(t *testing.T) {
	random, divided := rand.New(rand.NewPCG(3, 4)), 0
	for range 400 {
		const size = 8
		var statements []string
		for k := range size - 1 + random.IntN(4) {
			j := 1 + k%(size-1)
			var r relation
			for range 1 + random.IntN(4) {
				r |= 1 << random.IntN(basicCount)
			}
			statements = append(statements, fmt.Sprintf("e%d %v e%d", random.IntN(j), r, j))
		}
		a := must(NewAnnotation(statements...))
		n := must(a.networks())[0]
		whole := newBlock(n.constraints)
		want := whole.solve(progress.Start("", 0))
		closure, err := a.Closure()
		if !errors.Is(err, want) || must(a.Consistent()) != (want == nil) {
			t.Fatalf("got %v, want %v, for %q", err, want, statements)
		}
		if err != nil {
			continue
		}
		divided += min(len(n.blocks())-1, 1)
		for j, second := range whole.members {
			for i, first := range whole.members[:j] {
				if got := closure.Relation(n.intervals[first], n.intervals[second]); got != whole.between(i, j).String() {
					t.Fatalf("%s to %s is %s, want %v, in %q", n.intervals[first], n.intervals[second], got, whole.between(i, j), statements)
				}
			}
		}
	}
	if divided < 100 {
		t.Errorf("only %d networks had several blocks", divided)
	}
}

func TestCompositionOfBasicRelations(t *testing.T) {
	want := map[[2]relation]relation{}
	for _, m := range allModels() {
		want[[2]relation{m[0], m[3]}] |= m[1]
	}
	for given, composed := range want {
		if got := given[0].then(given[1]); got != composed {
			t.Errorf("%v then %v is %v, want %v", given[0], given[1], got, composed)
		}
	}
}

func TestLongChains(t *testing.T) {
	if closure := must(must(NewAnnotation(chain(100, "meets")...)).Closure()); closure.size() != 101*100/2 || closure.Relation("e100", "e0") != "after" {
		t.Errorf("a chain of 101 has %d relations", closure.size())
	}
	if closure := must(must(NewAnnotation(chain(40, "before|after")...)).Closure()); closure.size() != 40 {
		t.Errorf("%d relations follow from 40 that imply no others", closure.size())
	}
}

func TestLimitAndInterrupt(t *testing.T) {
	if _, err := must(NewAnnotation(chain(2000, "meets")...)).Closure(); err == nil || !strings.Contains(err.Error(), "EVALNB_MAX_INTERVALS") {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer progress.Watch(ctx, nil)()
	cancel()
	if _, err := must(NewAnnotation(chain(50, "before|after")...)).Closure(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// A closure of n intervals in a row has n(n−1)/2 relations, so ten times the relations is 3.2 times the intervals.
func BenchmarkScaleClosure(b *testing.B) {
	closing := func(statements []string) func() error {
		a := must(NewAnnotation(statements...))
		return func() error { _, err := a.Closure(); return err }
	}
	intervals := func(pairs int) int { return int(math.Sqrt(float64(2 * pairs))) }
	ring := func(n int, relation string) []string {
		return append(chain(n, relation), fmt.Sprintf("e0 %s e%d", relation, n))
	}
	tasktest.Scale(b, "chain-by-pairs", 5000, func(n int) func() error { return closing(chain(intervals(n), "before")) })
	tasktest.Scale(b, "ring-by-pairs", 5000, func(n int) func() error { return closing(ring(intervals(n), "before")) })
	tasktest.Scale(b, "disjunctive-chain", 100, func(n int) func() error { return closing(chain(n, "before|after")) })
	tasktest.Scale(b, "disjunctive-ring-by-pairs", 500, func(n int) func() error { return closing(ring(intervals(n), "before|after")) })
}
