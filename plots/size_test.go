package plots

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"

	"evalnb/evallib"
	"evalnb/evallib/meta"
	"evalnb/evallib/retrieval"
	"evalnb/evallib/significance"
	"evalnb/internal/testenv"
)

func manyScripts() []string {
	return []string{"نِظَامُ البحث 2", "מערכת (חדשה)", "हिन्दी प्रणाली", "系统 かな 한국어", "BERT العربي 12 طبقة v2", "اردو ٹیسٹ", "ระบบ தமிழ்"}
}

// everyKind has each kind of figure with data that a paper might show.
func everyKind(tb testing.TB) map[string]*Figure {
	all, kinds := gallery(tb), map[string]*Figure{}
	for name := range strings.FieldsSeq(`precision-2 precision-5 precision-17 precision-lists interpolated-17 many-highlight
		many-multiples paired-band ranks-topics ranks-systems null-map differences differences-few median intervals pairwise-5
		pairwise-17 pairwise-baseline confusion-3 confusion-17 kappa sweep line scatter histogram grid slices-5 slices-17 own`) {
		kinds[name] = all[name]
	}
	gold, runs, err := retrieval.Simulator{Topics: 12, Seed: 1}.Simulate(map[string]float64{"a": 0.1, "b": 0.2, "c": 0.3})
	small, scored := must(retrieval.Evaluate(gold, must(runs, err), "map", "P_10", "bpref")), simulatedProbabilities(3, 300)
	models := []string{"meta-llama/Llama-3.1-70B-Instruct", "mistralai/Mixtral-8x22B-Instruct-v0.1", "bm25 with RM3, k1=0.9, b=0.4"}
	maps.Copy(kinds, map[string]*Figure{
		"roc":          ROC(scored),
		"pr":           PrecisionRecall(simulatedProbabilities(12, 300)),
		"calibration":  Calibration(scored),
		"discriminate": DiscriminativePower(must(meta.DiscriminativePower(small))),
		"swaps":        SwapRate(must(meta.SwapRate(small))),
		"correlations": Correlations(must(meta.Correlations(small))),
		"reliability":  Generalizability(must(meta.Generalizability(small, "map"))),
		"robustness":   Robustness(must(meta.ByPoolDepth(gold, runs, "map"))),
		"left-out":     LeaveOneOut(must(retrieval.LeaveOneOut(gold, runs, 5, "map"))),
		"power":        Power(significance.Power{Difference: 0.05}, small.Scores("a", "map"), small.Scores("b", "map")),
		"long-names":   Intervals(simulated(models...), "map"),
		"scripts":      Bars(manyScripts(), Steps(1, 7, 1)).Title("نتائج التقييم: हिन्दी and 系统"),
	})
	return kinds
}

// textWarnings leaves out the warnings of the results behind a figure.
func textWarnings(f *Figure) string { return strings.Join(must(f.draw(nil)).Warnings(), "\n") }

// smallestType reads the sizes back from an SVG, where a text's matrix scales 1,000 units to its size.
func smallestType(svg []byte) float64 {
	smallest := 100.0
	for _, m := range regexp.MustCompile(`aria-label=.* transform="matrix\(-?(\S+) -?(\S+) `).FindAllSubmatch(svg, -1) {
		smallest = min(smallest, 1000*max(must(strconv.ParseFloat(string(m[1]), 64)), must(strconv.ParseFloat(string(m[2]), 64))))
	}
	return smallest
}

func needScripts(t *testing.T) {
	if strings.Contains(textWarnings(Bars(manyScripts(), Steps(1, 7, 1))), "no font") {
		testenv.Missing(t, "fonts for many scripts, such as Debian's fonts-noto-core and fonts-noto-cjk")
	}
}

func TestEveryKindFitsAColumnAndAPage(t *testing.T) {
	needScripts(t)
	tooWide := []string{"pairwise-17-column", "confusion-17-column"} // 17 numbers side by side
	for name, f := range everyKind(t) {
		for size, sized := range map[string]*Figure{"column": f.ForColumn(), "page": f.ForPage()} {
			name := name + "-" + size
			saveForGallery(t, "paper-"+name, sized)
			drawing := must(sized.draw(nil))
			svg, warnings := must(drawing.SVG()), strings.Join(drawing.Warnings(), "\n")
			if slices.Contains(tooWide, name) {
				if !strings.Contains(warnings, "too small for their numbers") || !strings.Contains(warnings, "ForPage() has room") {
					t.Errorf("%s warns %q", name, warnings)
				}
				continue
			}
			if texts := textsOf(t, svg); warnings != "" || strings.Contains(strings.Join(texts, ""), "…") {
				t.Errorf("%s warns %q, and shows %q", name, warnings, texts)
			}
			if points := smallestType(svg); points < 6 || points > 11 || drawing.Height > 9*vg.Inch {
				t.Errorf("%s has type of %v points, and is %v inches high", name, points, drawing.Height/vg.Inch)
			}
		}
	}
}

func TestFiguresFitATwoColumnArticle(t *testing.T) {
	program, folder := testenv.Program(t, "pdflatex"), t.TempDir()
	res := robust(t)
	article := `\documentclass[twocolumn]{article}\usepackage{graphicx}\begin{document}Text.`
	for name, f := range map[string]*Figure{"intervals": Intervals(res, "map"), "slices": BySlice(byDifficulty(res), "map")} {
		for environment, sized := range map[string]*Figure{"figure": f.Note("").ForColumn(), "figure*": f.Note("").ForPage()} {
			file := fmt.Sprint(name, len(environment), ".pdf")
			if err := sized.Save(filepath.Join(folder, file)); err != nil {
				t.Fatal(err)
			}
			article += fmt.Sprintf(`\begin{%s}\includegraphics{%s}\caption{A figure.}\end{%[1]s}`, environment, file)
		}
	}
	if err := os.WriteFile(filepath.Join(folder, "paper.tex"), []byte(article+`\end{document}`), 0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.Command(program, "-interaction=nonstopmode", "paper.tex")
	command.Dir = folder
	if log, err := command.CombinedOutput(); err != nil || regexp.MustCompile(`Overfull|too large`).Match(log) {
		t.Errorf("%v: %s", err, log)
	}
}

var offeredSize = regexp.MustCompile(`Size\((\S+), (\S+)\) has room`)

// cured gives the figure at the size that its warning offers, or nil if it offers none.
func cured(f *Figure) *Figure {
	warnings := textWarnings(f)
	if size := offeredSize.FindStringSubmatch(warnings); size != nil {
		return f.Size(must(strconv.ParseFloat(size[1], 64)), must(strconv.ParseFloat(size[2], 64)))
	}
	if strings.Contains(warnings, "ForPage() has room") {
		return f.ForPage()
	}
	return nil
}

func TestSeventeenRunsInAColumn(t *testing.T) {
	res := robust(t)
	short := Intervals(res, "map").Size(3.2, 2)
	if warnings := textWarnings(short); !strings.Contains(warnings, "only 4 of its 17 names") {
		t.Fatalf("the warnings are %q", warnings)
	}
	if err := PrecisionAtRank(res, 100).Size(2.4, 1.8).Err(); !offeredSize.MatchString(fmt.Sprint(err)) {
		t.Errorf("a figure with no room for its data offers no size: %v", err)
	}
	for _, f := range []*Figure{cured(short), short.ForColumn(), PrecisionAtRank(res, 100).Size(3.2, 2.4)} {
		wantTexts(t, f, res.Systems()...)
		if warnings := textWarnings(f); warnings != "" {
			t.Errorf("%s warns %q", f.kind, warnings)
		}
	}
}

func TestNamesFitOrTheFigureWarns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[A-Z][a-zW]{2,12}([-/ ][a-z0-9]{1,12}){0,3}`)
		names := rapid.SliceOfNDistinct(name, 2, 18, rapid.ID).Draw(t, "names")
		var curves []evallib.Curve
		for i, name := range names {
			curves = append(curves, evallib.Curve{Name: name, X: []float64{0, 1}, Y: []float64{0, float64(i)}})
		}
		f := []func() *Figure{
			func() *Figure { return Bars(names, normal(len(names), 1)) },
			func() *Figure { return Curves(curves...) },
			func() *Figure { return Curves(curves...).SmallMultiples() },
			func() *Figure { return ConfusionMatrix(confusions(names...)) },
			func() *Figure { return Grid(2, simple(), Bars(names, normal(len(names), 1))) },
		}[rapid.IntRange(0, 4).Draw(t, "kind")]()
		width, height := float64(rapid.IntRange(20, 70).Draw(t, "width"))/10, float64(rapid.IntRange(12, 60).Draw(t, "height"))/10
		f = []*Figure{f, f.Size(width, height), f.Width(width)}[rapid.IntRange(0, 2).Draw(t, "sizing")]
		if err := f.Err(); err != nil {
			if !strings.Contains(err.Error(), "no room") {
				t.Fatal(err)
			}
			return
		}
		if textWarnings(f) != "" {
			if f = cured(f); f == nil {
				return
			}
		}
		drawing := must(f.draw(nil))
		svg := must(drawing.SVG())
		if len(drawing.Warnings()) > 0 || smallestType(svg) < 5.99 {
			t.Fatalf("type of %v points, and the warnings %q", smallestType(svg), drawing.Warnings())
		}
		var shown string
		for _, m := range regexp.MustCompile(`aria-label="([^"]*)"`).FindAllSubmatch(svg, -1) {
			shown += strings.ReplaceAll(string(m[1]), " ", "")
		}
		for _, name := range names {
			if !strings.Contains(shown, strings.ReplaceAll(name, " ", "")) {
				t.Fatalf("no warning, but %q is not in %q", name, shown)
			}
		}
	})
}

func TestOtherTextFitsOrTheFigureWarns(t *testing.T) {
	long := strings.Repeat("many words ", 200)
	own := ownPlot()
	own.NominalX(numbered(30)...)
	own.X.Max = 29
	res := robust(t)
	for want, f := range map[string]*Figure{
		"the title is shortened":               simple().Title(long),
		"the note is shortened":                simple().Note(long).ForColumn(),
		"the label of the x axis is shortened": simple().XLabel(long),
		"the label of the y axis is shortened": Grid(1, simple().YLabel(long)),
		"in the legend is shortened":           simple().Legend(long),
		"x axis run into each other":           FromPlot(own),
		"too small for their numbers":          ConfusionMatrix(confusions(numbered(61)...)),
		"labels of points are left out":        RankScatter(res.BySystem("map"), res.BySystem("P_10")).Note("").Size(2, 2),
		"x axis shows only":                    DifferenceFromMedian(res, "Sel50", "map").XLabel(""),
	} {
		if warnings := textWarnings(f); !strings.Contains(warnings, want) {
			t.Errorf("want %q in %q", want, warnings)
		}
	}
	wantTexts(t, DifferenceFromMedian(res, "Sel50", "map"), "topic (1 in 5 is named)")
	for _, width := range []float64{0, 26} {
		if err := simple().Width(width).Err(); err == nil || !strings.Contains(err.Error(), "give inches") {
			t.Errorf("Width(%v): %v", width, err)
		}
	}
}
