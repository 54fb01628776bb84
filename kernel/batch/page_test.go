package batch

import (
	"path/filepath"
	"strconv"
	"testing"

	"evalnb/internal/testenv/browser"
)

// wideOutputs shows 17 systems under 30 measures, their pairs, a confusion matrix, and texts that can't wrap at a space.
const wideOutputs = `
e := evallib.Evaluation{ItemName: "topic"}
for i := range 40 {
	e.Items = append(e.Items, fmt.Sprint(i))
}
for m := range 30 {
	name := fmt.Sprint([]string{"ndcg_cut_", "P_", "iprec_at_recall_0."}[m%3], 10+m)
	e.Measures = append(e.Measures, evallib.Measure{Name: name, Pooling: evallib.Mean(fmt.Sprint(m))})
}
for s := range 17 {
	counts := evallib.Counts{}
	for m := range 30 {
		for i := range 40 {
			counts[fmt.Sprint(m)] = append(counts[fmt.Sprint(m)], float64(500*s+m+2000*((i+s)%2))/10000)
		}
	}
	name := fmt.Sprint([]string{"run", "cross_encoder_ms_marco_MiniLM_L12_v", "WMW-RUN"}[s%3], s)
	e.Systems = append(e.Systems, evallib.SystemCounts{Name: name, Counts: counts})
}
res := evallib.NewResults(e)
against := significance.Comparer{Baseline: "run0", Test: significance.Sign}.Compare(res, "ndcg_cut_10", "P_11", "iprec_at_recall_0.12")
all := significance.Comparer{Test: significance.Sign}.Compare(res, "P_11", "ndcg_cut_13")
fmt.Println("The finding is a sentence that is far longer than a phone is wide, and it names", strings.Repeat("long", 30))

matrix := evallib.NewTable("Confusions", append([]string{"gold"}, res.Systems()...)...)
for r, label := range res.Systems() {
	row := []any{label}
	for c := range 17 {
		row = append(row, 1000+17*r+c)
	}
	matrix.Add(row...)
}
texts := evallib.NewTable("Texts", "id", "text", "SHA-256", "verdict", "score")
texts.Add(7, strings.Repeat("many words ", 40), strings.Repeat("0123456789abcdef", 4), "wrong", 0.98765)
texts.Warn("/a/" + strings.Repeat("very_", 30) + "long/path: is odd")

for _, output := range []any{against.Table(), against.CompactTable(), all.CompactTable(), res.Table(), res,
	all.PairTable("P_11"), matrix, texts} {
	display.Show(output)
}
fmt.Println(matrix.Head(1))
matrix.Save(saved)`

func TestPagesCanBeReadOnPaperAndOnAPhone(t *testing.T) {
	dir := t.TempDir()
	out, saved := filepath.Join(dir, "out.html"), filepath.Join(dir, "matrix.html")
	if err := (Runner{}).Run(t.Context(), write(t, code("saved := "+strconv.Quote(saved)), code(wideOutputs)), out); err != nil {
		t.Fatal(err)
	}
	page := browser.Open(t, out)
	page.WantEveryCellOnA4()
	page.WantFitsPhone()
	// The best system's score is (500 × 16 + 1000) / 10000.
	page.WantOnPhone("0.9000", "†", "0.9000△")

	// In each column of marked numbers, the digits end at one place.
	uneven := page.Strings(`all("table").slice(0, 3).flatMap(table => [...table.rows[0].cells].filter((_, c) => {
		const numbers = pieces().filter(p => /\d\.\d/.test(p.text) && p.in.closest("td")?.cellIndex == c && table.contains(p.in))
		return numbers.some(n => Math.abs(n.box.right - numbers[0].box.right) > 0.5)
	})).map(heading => heading.innerText)`)
	if len(uneven) > 0 {
		t.Errorf("the digits don't line up under %q", uneven)
	}

	page.Visit(saved)
	page.WantEveryCellOnA4()
	page.WantFitsPhone()
}
