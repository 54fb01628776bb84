package plots

import (
	"fmt"
	"strings"
	"testing"

	"evalnb/evallib"
)

// byDifficulty parts the topics by the first system's average precision.
func byDifficulty(res *evallib.Results) *evallib.Slices {
	table := evallib.NewTable("", "topic", "difficulty")
	for i, value := range res.Scores(res.Systems()[0], "map").Values() {
		table.Add(res.Items()[i], []string{"hard", "middling", "easy"}[min(2, int(value*6))])
	}
	return must(res.Annotate(table)).By("difficulty")
}

func TestBySliceDrawsTheSlicesOwnNumbers(t *testing.T) {
	for _, systems := range []int{2, 9} {
		slices := byDifficulty(simulated(numbered(systems)...))
		f := BySlice(slices, "map")
		table := f.Table()
		if table.Len() != systems*len(slices.Names()) {
			t.Fatalf("%d systems give %d rows", systems, table.Len())
		}
		for row := range table.Len() {
			slice, system := table.Cell(row, "difficulty").Text, table.Cell(row, "system").Text
			low, _ := slices.Interval(slice, system, "map")
			got, want := fmt.Sprint(table.Column("map")[row], table.Column("low")[row]), fmt.Sprint(slices.Slice(slice).Value(system, "map"), low)
			if got != want {
				t.Errorf("%s in %s: got %s, want %s", system, slice, got, want)
			}
		}
		shown := strings.Join(textsOf(t, svgOf(t, f)), " ")
		if size := fmt.Sprintf("hard (n = %d)", len(slices.Slice("hard").Items())); !strings.Contains(shown, size) || !strings.Contains(shown, "simulated") {
			t.Errorf("the figure shows %q", shown)
		}
	}
	if err := BySlice(byDifficulty(simulated("a")), "mpa").Err(); !strings.Contains(fmt.Sprint(err), "unknown measure") {
		t.Errorf("got %v", err)
	}
}

func TestBySliceCountsOnlyTheItemsThatWereScored(t *testing.T) {
	counts := evallib.Counts{"x": {1, 2, 4}}
	res := must(evallib.NewResults(evallib.Evaluation{
		Items: []string{"1", "2", "3"}, Measures: []evallib.Measure{{Name: "m", Pooling: evallib.Mean("x")}},
		Systems: []evallib.SystemCounts{{Name: "a", Counts: counts}, {Name: "b", Counts: counts, Skipped: []bool{true, false, false}}},
	}))
	table := evallib.NewTable("", "id", "n")
	for _, id := range res.Items() {
		table.Add(id, "all")
	}
	f := BySlice(must(res.Annotate(table)).By("n"), "m")
	wantTexts(t, f, "all (n = 2 to 3)")
	wantColumn(t, f, "n", 2, 3)
}
