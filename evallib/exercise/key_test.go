package exercise_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib/exercise"
)

func TestKeys(t *testing.T) {
	type pair struct{ xs []float64 }
	type key = exercise.Key
	share := key{Want: 3.0 / 8, Start: -1, Mistakes: []exercise.Mistake{{Answer: 0.5, Hint: "Precision, 100%."}}}
	halve := key{
		Want:   func(n int) float64 { return float64(n) / 2 },
		Start:  func(int) float64 { return -1 },
		Inputs: [][]any{{2}, {5.0}, {0}},
	}
	even := key{Start: 1, Mistakes: []exercise.Mistake{{Answer: 3, Hint: "Three is odd."}}, Judge: func(n int) string {
		return []string{"", "it is odd."}[n%2]
	}}
	rising := key{Judge: func(f func([]int) float64) string {
		list := []int{1, 2}
		if f(list[:1]) >= f(list) || list[0] != 1 {
			return "it doesn't rise."
		}
		return ""
	}}
	for name, c := range map[string]struct {
		key    key
		answer any
		want   string
	}{
		"rounded":             {share, 0.3754, "Correct"},
		"untouched":           {share, -1.0, "still the one"},
		"whole numbers":       {share, 0, "divide whole numbers"},
		"known mistake":       {share, 0.5, "0.5 is not the answer. Precision, 100%."},
		"rounded percentage":  {share, 38, "percentage"},
		"near miss":           {share, 0.38, "close"},
		"NaN":                 {share, math.NaN(), "not a number"},
		"infinity":            {share, math.Inf(1), "Not yet: +Inf"},
		"nil":                 {share, nil, "yours is nil"},
		"zero is wanted":      {key{Want: 0}, 0.0, "Correct"},
		"a small number":      {key{Want: 0.0002}, 0, "divide whole numbers"},
		"small and rounded":   {key{Want: 0.000234}, 0.00023, "Correct"},
		"zero but for error":  {key{Want: 5.5e-17}, 0, "Correct"},
		"NaN is wanted":       {key{Want: math.NaN()}, math.NaN(), "Correct"},
		"infinity is wanted":  {key{Want: math.Inf(1)}, math.Inf(1), "Correct"},
		"tolerance":           {key{Want: 0.5, Tolerance: 0.1}, 0.59, "Correct"},
		"mistake far off":     {key{Want: 6, Mistakes: []exercise.Mistake{{Answer: 5, Hint: "!"}}}, 4, "answer."},
		"spelling":            {key{Want: "ndcg_cut_10"}, " NDCG cut-10.", "Correct"},
		"a sign is no mark":   {key{Want: "-1"}, "1", "Not yet"},
		"nor a decimal point": {key{Want: "p=0.5"}, "p=05", "Not yet"},
		"synonym":             {key{Want: "recall", Also: []any{"sensitivity"}}, "Sensitivity", "Correct"},
		"truth value":         {key{Want: false}, true, "Not yet"},
		"ints for floats":     {key{Want: []float64{1, 2}}, []int{1, 2}, "Correct"},
		"short list":          {key{Want: []float64{1, 2}}, []float64{1}, "Not yet"},
		"map":                 {key{Want: map[string]float64{"a": 1}}, map[string]int{"a": 1}, "Correct"},
		"other map":           {key{Want: map[string]int{"a": 0}}, map[string]int{"b": 0}, "Not yet"},
		"struct":              {key{Want: pair{[]float64{1.0 / 3}}}, pair{[]float64{0.333}}, "Correct"},

		"function":           {halve, func(n int) float64 { return 0.5 * float64(n) }, "Correct"},
		"untouched function": {halve, func(int) int { return -1 }, "still the one"},
		"truncating":         {halve, func(n int) int { return n / 2 }, "gives 2, and should give 2.5. Did you divide"},
		"constant":           {halve, func(int) float64 { return 1 }, "the same for every input"},
		"panic":              {halve, func(n int) float64 { return float64(n*n/n) / 2 }, "for 0, your function panics"},
		"nil function":       {halve, (func(int) float64)(nil), "Not yet"},
		"other parameters":   {halve, func(string) float64 { return 0 }, "should be of type func(int) float64"},
		"text as a result": {
			key{Want: strings.ToLower, Inputs: [][]any{{"The Cat"}}}, strings.TrimSpace, `should give "the cat"`,
		},
		"words as a result": {
			key{Want: strings.Fields, Inputs: [][]any{{"U.N. staff"}}},
			func(string) []string { return []string{"UN", "staff"} }, "Not yet",
		},
		"variadic": {
			key{Want: slices.Max[[]int], Inputs: [][]any{{[]int{1, 2}}}}, func(ns ...int) int { return ns[1] }, "Correct",
		},
		"two results": {
			key{Want: math.Modf, Inputs: [][]any{{1.5}}}, func(float64) (float64, float64) { return 1, 0 },
			"gives (1, 0), and should give (1, 0.5)",
		},

		"judged":            {even, 4.0, "Correct"},
		"judged untouched":  {even, 1, "still the one"},
		"judged mistake":    {even, 3, "it is odd. Three is odd."},
		"no whole number":   {even, 4.5, "should be of type int"},
		"judged function":   {rising, func(l []int) int { clear(l); return len(l) }, "Correct"},
		"judged as failing": {rising, func(l []int) int { return l[1] }, "for [1], your function panics"},
	} {
		c.key.Exercise = name
		verdict := c.key.Check(c.answer)
		isRight := c.want == "Correct"
		if !strings.Contains(verdict.Message, c.want) || verdict.Correct != isRight || verdict.Exercise != name {
			t.Errorf("%s: got %+v, want %q", name, verdict.Message, c.want)
		}
	}
}

func TestAFunctionCannotChangeTheInputs(t *testing.T) {
	type input struct {
		rows  [][]int
		named map[string]any
	}
	given := input{[][]int{{1}}, map[string]any{"a": []int{2}}}
	key := exercise.Key{
		Want:   func(in input) int { return in.rows[0][0] + in.named["a"].([]int)[0] },
		Inputs: [][]any{{given}},
	}
	verdict := key.Check(func(in input) int {
		in.rows[0][0], in.named["a"].([]int)[0] = 0, 0
		return 0
	})
	want := `for {rows: [[1]], named: {"a": [2]}}, your function gives 0, and should give 3.`
	if !strings.Contains(verdict.Message, want) {
		t.Error(verdict)
	}
}

func TestOnlyWhatIsWithinTheToleranceIsCorrect(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		want := random.NormFloat64() * math.Pow(10, float64(random.IntN(5)-2))
		off := (random.Float64() - 0.5) * 0.004
		verdict := exercise.Key{Want: want}.Check(want + off)
		if verdict.Correct != (math.Abs(off) <= min(0.0005, math.Abs(want)/10)) {
			t.Fatalf("%v off %v: %v", off, want, verdict)
		}
	}
}

func TestAFaultyKeyPanics(t *testing.T) {
	type key = exercise.Key
	for cause, k := range map[string]key{
		"either Want or Judge": {},
		"Tolerance":            {Want: 1, Tolerance: -1},
		"needs Inputs":         {Want: math.Sqrt},
		"is no function":       {Want: 1, Inputs: [][]any{{1}}},
		"Inputs[1]":            {Want: math.Sqrt, Inputs: [][]any{{1}, {"2"}}},
		"Start or Mistakes":    {Want: math.Sqrt, Inputs: [][]any{{1}}, Start: 0},
		"return a string":      {Judge: math.Sqrt},
		"returns nothing":      {Want: func(float64) {}, Inputs: [][]any{{1}}},
		"Want that panics":     {Want: func(float64) float64 { panic("no") }, Inputs: [][]any{{1}}},
	} {
		if got := panicOf(func() { k.Check(math.Sqrt) }); !strings.Contains(got, cause) {
			t.Errorf("want %q, got %s", cause, got)
		}
	}
	if got := panicOf(func() { exercise.Course("5.9", 1) }); !strings.Contains(got, `no exercise "5.9"`) {
		t.Error(got)
	}
}

func panicOf(f func()) (cause string) {
	defer func() { cause = fmt.Sprint(recover()) }()
	f()
	return ""
}

func TestAStudentsTextStaysText(t *testing.T) {
	bundle, err := exercise.Key{Want: "a"}.Check("<b>%d</b>").MIMEBundle()
	if html := string(bundle["text/html"]); err != nil || !strings.Contains(html, "&lt;b&gt;%d") {
		t.Error(html, err)
	}
}

func ExampleKey() {
	key := exercise.Key{
		Exercise: "A2",
		Want:     func(p, r float64) float64 { return 2 * p * r / (p + r) },
		Inputs:   [][]any{{0.5, 0.5}, {1, 0.25}, {0.2, 0.9}},
		Mistakes: []exercise.Mistake{{
			Answer: func(p, r float64) float64 { return (p + r) / 2 },
			Hint:   "That is the ordinary mean.",
		}},
	}
	fmt.Println(key.Check(func(p, r float64) float64 { return p/2 + r/2 }))
	// Output: Not yet: for (1, 0.25), your function gives 0.625, and should give 0.4. That is the ordinary mean.
}

func ExampleCourse() {
	verdict := exercise.Course("5.1", 27.0/999)
	fmt.Println(verdict.Exercise, verdict)
	// Output: 5.1 Not yet: 0.027027 is not the answer. The analyst's own portfolio counts below the line too.
}
