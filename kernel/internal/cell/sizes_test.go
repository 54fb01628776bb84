package cell

import (
	"strings"
	"testing"
)

func TestHugeSizesEndOnlyTheCell(t *testing.T) {
	n := newNotebook(t)
	n.mustRun("keep := 42\nconst huge = 1_000_000_000_000\nvar text strings.Builder\nvar m mat.Dense")
	n.mustRun("tall, page := mat.NewDense(1e6, 1, nil), strings.Repeat(`x`, 4e6)")
	for _, code := range []string{
		"make([]float64, huge)", "make(map[int]int, huge)", "make(chan int, huge)", "new([huge]int)",
		"slices.Repeat([]int{1}, huge)", "slices.Grow([]int{}, huge)",
		"rand.Perm(huge)", "rand.New(rand.NewPCG(1, 2)).Perm(huge)", "perm := rand.Perm; perm(huge)",
		"strings.Repeat(`xyz`, huge)", "bytes.Repeat([]byte(`xyz`), huge)", "text.Grow(8 * huge)",
		"new(bytes.Buffer).Grow(8 * huge)", "bufio.NewReaderSize(nil, 8*huge)", "ring.New(huge)",
		"strconv.FormatFloat(1, 'f', huge, 64)", "big.NewRat(1, 3).FloatString(huge)",
		"new(big.Int).Lsh(big.NewInt(1), 64*huge)", "new(big.Int).Exp(big.NewInt(1000), big.NewInt(huge), nil)",
		"reflect.MakeSlice(reflect.TypeOf([]int{}), 0, huge)", "reflect.ValueOf(new([]int)).Elem().Grow(huge)",
		"mat.NewDense(1e6, 1e6, nil)", "mat.NewSymDense(1e6, nil)", "mat.NewBandDense(huge, huge, 1, 1, nil)",
		"m.ReuseAs(1e6, 1e6)", "m.Grow(1e6, 1e6)", "m.Mul(mat.NewDense(1e6, 1, nil), mat.NewDense(1, 1e6, nil))",
		"strings.Join(make([]string, 1e6), page)", "bytes.Join(slices.Repeat([][]byte{[]byte(page)}, 1e6), nil)",
		"strings.ReplaceAll(page, `x`, page)", "bytes.Replace([]byte(page), nil, []byte(page), 1e6)",
		"plotter.NewHist(plotter.Values{1, 2}, huge)",
		"m.Outer(1, tall.ColView(0), tall.ColView(0))", "m.Kronecker(tall, tall)", "m.CloneFrom(mat.NewDiagDense(1e6, nil))",
		"mat.DenseCopyOf(mat.NewDiagDense(1e6, nil))", "new(mat.SymDense).SymOuterK(1, tall)",
		"new(mat.SVD).Factorize(tall, mat.SVDFull)", "new(mat.LQ).Factorize(tall.T())",
		"var qr mat.QR; qr.Factorize(tall); qr.QTo(&m)",
		"stat.CovarianceMatrix(new(mat.SymDense), tall.T(), nil)", "stat.CorrelationMatrix(new(mat.SymDense), tall.T(), nil)",
	} {
		if o := n.run(code); !strings.Contains(o.traceback(), "out of memory: this needs") {
			t.Errorf("%s gave %s", code, o.traceback())
		}
	}
	o := n.mustRun("fmt.Println(keep, strings.Repeat(`ab`, 2), len(rand.Perm(3e6)), mat.Sum(mat.NewDense(2, 2, nil)))")
	if o.printed != "42 abab 3000000 0\n" {
		t.Errorf("got %s", o.printed)
	}
}

func TestAllocationLimitReplacesTheMemoryLeft(t *testing.T) {
	t.Setenv("EVALNB_MAX_ALLOCATION", "2MiB")
	n := newNotebook(t)
	t.Chdir(t.TempDir())
	n.mustRun("xs := make([]byte, 3<<19)\ns := string(xs)\nos.WriteFile(`big`, nil, 0o644)\nos.Truncate(`big`, 3<<20)")
	n.mustRun("strings.Join([]string{s, `x`}, `,`)\nstrings.Replace(s, ``, `xy`, 9)\nstrings.ReplaceAll(s, `x`, s)")
	n.mustRun("len(strings.SplitN(s, ``, 9)) + len(strings.Split(s, `,`))")
	for _, code := range []string{
		"xs = append(xs, xs...)", "s += s", "[]rune(s)", "os.ReadFile(`big`)",
		"strings.Join([]string{s, s}, ``)", "strings.ReplaceAll(s, ``, `x`)", "strings.Split(s, ``)", "bytes.SplitAfter(xs, xs[:1])",
	} {
		if o := n.run(code); !strings.Contains(o.traceback(), "the limit of 2 MiB") {
			t.Errorf("%s gave %s", code, o.traceback())
		}
	}
}
