package plots

import (
	"bytes"
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"evalnb/evallib"
	"evalnb/evallib/collocation"
	"evalnb/evallib/retrieval"
	"evalnb/evallib/significance"
	"evalnb/internal/testenv"
)

var galleryFolder = flag.String("gallery", "", "a folder in which to save every figure of the gallery, to look at")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	robustOnce    sync.Once
	robustResults *evallib.Results
)

// robust gives the 17 runs submitted to TREC's Robust track of 2003.
func robust(tb testing.TB) *evallib.Results {
	folder := testenv.Shared(tb, "data", "retrieval", "robust03")
	robustOnce.Do(func() {
		gold := must(retrieval.LoadGold(filepath.Join(folder, "qrels.txt.gz")))
		robustResults = must(retrieval.Evaluate(gold, must(retrieval.LoadSystems(filepath.Join(folder, "runs", "*.gz"))), "map", "P_10"))
	})
	return robustResults
}

func simulated(names ...string) *evallib.Results {
	quality := map[string]float64{}
	for i, name := range names {
		quality[name] = 0.15 + 0.3*float64(i)/float64(len(names))
	}
	gold, runs, err := retrieval.Simulator{Topics: 20, Documents: 300, Depth: 50, Seed: 1}.Simulate(quality)
	return must(retrieval.Evaluate(gold, must(runs, err), "map", "P_10"))
}

func candidates(measures ...string) *evallib.Results {
	gold := must(collocation.Simulator{Seed: 1}.Simulate())
	return must(collocation.Evaluate(gold, must(collocation.Rank(gold, measures...))))
}

func normal(n int, seed uint64) []float64 {
	random, values := rand.New(rand.NewPCG(seed, 0)), make([]float64, n)
	for i := range values {
		values[i] = random.NormFloat64()
	}
	return values
}

func numbered(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint("system ", i+1)
	}
	return names
}

func confusions(labels ...string) *evallib.Table {
	t := evallib.NewTable("", append([]string{`gold \ system`}, labels...)...)
	for i, label := range labels {
		row := []any{label}
		for j := range labels {
			if i == j {
				row = append(row, 40+130*(i%4))
			} else {
				row = append(row, (i*7+j*j*5)%11*(i+j)%23)
			}
		}
		t.Add(row...)
	}
	return t
}

func hostile() []string {
	return []string{"<script>alert(1)</script>", "PRP$ & WP$ _|=\"", "bell\a nul\x00 \xff", "系统 한국어 かな", "Gödel τ ñ Ж"}
}

func ownPlot() *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text = "A plot of one’s own: Gödel, τ, 系统", "x"
	line := must(plotter.NewLine(plotter.XYs{{X: -1, Y: 0.1}, {X: 0, Y: 0.9}, {X: 1, Y: 0.4}}))
	p.Add(line, must(plotter.NewScatter(line.XYs)))
	p.Legend.Add("mine", line)
	return p
}

// gallery has every kind of figure, with easy and hard data.
func gallery(tb testing.TB) map[string]*Figure {
	res, odd := robust(tb), simulated(hostile()...)
	two, five := res.Select("aplrob03a", "uwmtCR0"), res.Select("aplrob03a", "uwmtCR0", "humR03dc", "rutcor03100", "Sel50")
	long := simulated("bm25 with RM3 expansion, k1=0.9, b=0.4, Porter stemmer, run 1", "bm25 with RM3 expansion, k1=0.9, b=0.4, Porter stemmer, run 2",
		strings.Repeat("dense", 60), "a", "b", "c")
	a, b := res.Scores("aplrob03a", "map"), res.Scores("uwmtCR0", "map")
	paired := func(r significance.Randomization, a, b evallib.Scores) *Figure {
		return NullDistribution(must(r.Paired(a, b)))
	}
	few := evallib.NewScores("a", []float64{3, 5, 4, 6, 2, 7, 5, 4})
	fewer := evallib.NewScores("b", []float64{2, 3, 4, 3, 3, 5, 4, 2})
	fOf := func(precision float64) func(float64) float64 {
		return func(recall float64) float64 { return 2 * precision * recall / (precision + recall) }
	}
	quick := significance.Comparer{Test: significance.PairedT}
	return map[string]*Figure{
		"precision-1":        PrecisionAtRank(res.Select("uwmtCR0"), 20),
		"precision-2":        PrecisionAtRank(two, 100).Title("Robust 2003"),
		"precision-5":        PrecisionAtRank(five, 100),
		"precision-17":       PrecisionAtRank(res, 100),
		"precision-column":   PrecisionAtRank(five, 100).Size(3.2, 2.4).Note(""),
		"precision-17-small": PrecisionAtRank(res, 100).Size(3.2, 3.2).LogX(),
		"precision-long":     PrecisionAtRank(long, 0),
		"precision-hostile":  PrecisionAtRank(odd, 0).Title(strings.Join(hostile(), " ") + " \U00013000\U0010FF00"),
		"precision-60":       PrecisionAtRank(simulated(numbered(60)...), 0),
		"precision-lists":    PrecisionAtRank(candidates("t", "MI"), 0),
		"precision-lists-4":  PrecisionAtRank(candidates("t", "MI", "frequency", "Dice"), 1000),
		"interpolated-lists": InterpolatedPR(candidates("t", "MI")),
		"interpolated-2":     InterpolatedPR(two),
		"interpolated-17":    InterpolatedPR(res),
		"many-bands":         PrecisionAtRank(res, 100).Bands(true),
		"many-highlight":     PrecisionAtRank(res, 100).Highlight("aplrob03a", "humR03dc", "rutcor03100").Rename("aplrob03a", "APL"),
		"many-multiples":     InterpolatedPR(res).SmallMultiples(),
		"many-multiples-3":   PrecisionAtRank(res, 100).Highlight("aplrob03a", "humR03dc", "Sel50").SmallMultiples().Baseline(0.1).LogX(),
		"many-grid":          Grid(2, PrecisionAtRank(res, 100), InterpolatedPR(res)),
		"curves":             Curves(must(res.PrecisionCurve("uwmtCR0", 30)), must(res.PrecisionCurve("Sel50", 100))),
		"paired-band":        PrecisionDifference(res, "aplrob03a", "uwmtCR0", 100),
		"ranks-topics":       RankScatter(a, res.Scores("aplrob03a", "P_10")),
		"ranks-systems":      RankScatter(res.BySystem("map"), res.BySystem("P_10")),
		"ranks-ties":         RankScatter(res.Scores("rutcor03100", "P_10"), res.Scores("humR03dc", "P_10")),
		"null-map":           paired(significance.Randomization{Seed: 1}, a, b),
		"null-lattice":       paired(significance.Randomization{Seed: 1}, res.Scores("aplrob03a", "P_10"), res.Scores("Sel50", "P_10")),
		"null-far":           paired(significance.Randomization{Seed: 1, Alternative: significance.Greater}, a, res.Scores("rutcor03100", "map")),
		"null-exact":         paired(significance.Randomization{Exact: true}, few, fewer),
		"null-bootstrap":     NullDistribution(must(significance.Bootstrap{}.Shift(a, b))),
		"null-independence":  NullDistribution(must(significance.Randomization{}.Independence(few, fewer))),
		"null-equal":         paired(significance.Randomization{}, a, a),
		"differences":        Differences(a, b),
		"median":             DifferenceFromMedian(res, "uwmtCR0", "map"),
		"intervals":          Intervals(res, "map").Baseline(0.05).Ceiling(0.45),
		"intervals-long":     Intervals(long, "map"),
		"pairwise-17":        SignificanceMatrix(must(quick.Compare(res, "map")), "map"),
		"pairwise-5":         SignificanceMatrix(must(significance.Compare(five, "map")), "map"),
		"pairwise-baseline":  SignificanceMatrix(must(significance.Comparer{Baseline: "Sel50"}.Compare(five, "map")), "map"),
		"confusion-3":        ConfusionMatrix(confusions("noun", "verb", "adjective")),
		"confusion-17":       ConfusionMatrix(confusions(strings.Fields("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")...)),
		"confusion-hostile":  ConfusionMatrix(confusions(hostile()...)),
		"kappa":              KappaByPrevalence(0.8, 0.9, 0.95),
		"sweep":              Sweep(Steps(0, 1, 0.01), fOf(0.8), fOf(0.4)).XLabel("recall").YLabel("F").Legend("precision 0.8", "precision 0.4"),
		"line":               Line([]float64{1, 2, 5, 10, 100}, []float64{-0.2, 0.1, math.NaN(), 0.3, 0.35}).LogX().XLabel("depth"),
		"scatter":            Scatter(a.Values(), b.Values()).XLabel(a.Name()).YLabel(b.Name()),
		"scatter-dense":      Scatter(normal(50_000, 1), normal(50_000, 2)),
		"line-noisy":         Line(Steps(1, 1e5, 1), normal(1e5, 1)),
		"differences-many":   Differences(evallib.NewScores("a", normal(7000, 1)), evallib.NewScores("b", normal(7000, 2))),
		"differences-few":    Differences(few, fewer),
		"bars":               Bars(hostile(), []float64{0.9, 0.4, -0.2, 0.66, 0}).XLabel("gain"),
		"histogram":          Histogram(a.Values()).XLabel("average precision"),
		"grid":               Grid(2, PrecisionAtRank(five, 100).Title("(a)"), InterpolatedPR(five).Title("(b)")),
		"grid-4":             Grid(2, PrecisionAtRank(two, 100), InterpolatedPR(two), RankScatter(a, b), paired(significance.Randomization{}, a, b)),
		"slices-5":           BySlice(byDifficulty(five), "map"),
		"slices-17":          BySlice(byDifficulty(res), "map"),
		"own":                FromPlot(ownPlot()),
	}
}

func svgOf(tb testing.TB, f *Figure) []byte {
	tb.Helper()
	drawing, err := f.draw(nil)
	if err != nil {
		tb.Fatal(err)
	}
	return must(drawing.SVG())
}

// textsOf gives each line of text in an SVG, which must be well-formed.
func textsOf(tb testing.TB, svg []byte) (texts []string) {
	tb.Helper()
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		}
		if err != nil {
			tb.Fatalf("the SVG is not well-formed: %v", err)
		}
		if element, ok := token.(xml.StartElement); ok && len(element.Attr) > 0 && element.Attr[0].Name.Local == "aria-label" {
			texts = append(texts, element.Attr[0].Value)
		}
	}
}

func TestGallery(t *testing.T) {
	for name, f := range gallery(t) {
		t.Run(name, func(t *testing.T) {
			svg := svgOf(t, f)
			if len(textsOf(t, svg)) < 4 || len(svg) > 300_000 {
				t.Errorf("an SVG of %d bytes with the texts %q", len(svg), textsOf(t, svg))
			}
			saveForGallery(t, name, f)
		})
	}
}

func saveForGallery(t *testing.T, name string, f *Figure) {
	if *galleryFolder == "" {
		return
	}
	for _, format := range []string{".svg", ".pdf", ".png"} {
		if err := f.Save(filepath.Join(*galleryFolder, name+format)); err != nil {
			t.Fatal(err)
		}
	}
}
