package batch

import (
	"path/filepath"
	"strings"
	"testing"
)

func exported(t *testing.T, name, source string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), name)
	if err := (Runner{HideCode: isPage(name)}).Run(t.Context(), write(t, code(source), code("factor = 0")), out); err != nil {
		t.Fatal(err)
	}
	return read(t, out)
}

func wantParts(t *testing.T, got string, has bool, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(got, part) != has {
			t.Errorf("has %q: %v, in\n%s", part, !has, got[max(0, len(got)-3000):])
		}
	}
}

const multiples = `factor := 7
display.Explore(func(n int, s string) string { return fmt.Sprint(s, "=", n*factor, ";") },
	display.Slider("<i>n", 1, 100, 1).At(2), display.Choice("s", "a", "</script><i>"))`

func TestAPageHasEveryFrameAsText(t *testing.T) {
	page := exported(t, "out.html", multiples)
	wantParts(t, page, true, "a=14;", "a=700;", "&lt;i&gt;n")
	wantParts(t, page, false, "<i>", "a=0;", "This page has")
}

func TestAPageSaysThatItIsThinned(t *testing.T) {
	t.Setenv(frameLimit.Variable, "20")
	wantParts(t, exported(t, "out.html", multiples), true, "10 of the 100 values", frameLimit.Variable, "a=14;", "a=700;")
	t.Setenv(frameSizeLimit.Variable, "400")
	wantParts(t, exported(t, "out.html", multiples), true, frameSizeLimit.Variable, "a=14;")
}

func TestANotebookKeepsTheFirstFrame(t *testing.T) {
	stored := exported(t, "out.ipynb", multiples)
	wantParts(t, stored, true, "a=14;", "n: 2, s: a")
	wantParts(t, stored, false, "a=700;", "widget")
}

func TestBrowseOrdersAndExplains(t *testing.T) {
	page := exported(t, "out.html", `factor := 1
		gold := retrieval.ReadGold(strings.NewReader("t1 0 d1 1\nt2 0 d1 1\n"))
		a := retrieval.ReadSystem("a", strings.NewReader("t1 Q0 d1 1 2 a\nt2 Q0 d9 1 2 a\nt2 Q0 d1 2 1 a\n"))
		b := retrieval.ReadSystem("b", strings.NewReader("t1 Q0 d8 1 2 b\nt2 Q0 d9 1 2 b\nt2 Q0 d1 2 1 b\n"))
		res := retrieval.Evaluate(gold, []*retrieval.System{a, b}, "map")
		display.Browse(res)`)
	first, _, _ := strings.Cut(page, "<script")
	wantParts(t, first, true, "1 of 2", "t2", "0.5000", "d9")
	wantParts(t, page, true, "Where a and b differ most in map: 1 of 1", "none at place 2", "d8")
}
