package plots

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"

	"evalnb/evallib"
	"evalnb/evallib/significance"
	"evalnb/internal/testenv"
	"evalnb/plots/internal/glyphs"
)

const (
	awkward      = "<script>$&_|=\"'\a系统"
	awkwardSpelt = `<script>$&_|="'\x07系统`
)

// A textCase is a figure, and how many of its lines of text must show the awkward name.
type textCase struct {
	figure *Figure
	lines  int
}

// everyPlaceOfText puts an awkward name wherever a figure shows a user's text: as a system, measure, item, label or setting.
func everyPlaceOfText() map[string]textCase {
	name := func(suffix string) string { return awkward + suffix }
	ranked := simulated(name("1"), name("2"), name("3"))
	system := func(suffix string, values ...float64) evallib.SystemCounts {
		return evallib.SystemCounts{Name: name(suffix), Counts: evallib.Counts{"x": values}}
	}
	res := must(evallib.NewResults(evallib.Evaluation{
		Items: []string{name("a"), name("b"), name("c")}, Measures: []evallib.Measure{{Name: name("m"), Pooling: evallib.Mean("x")}},
		Systems: []evallib.SystemCounts{system("1", 0.1, 0.5, 0.9), system("2", 0.6, 0.7, 0.2)},
	}))
	a, b := res.Scores(name("1"), name("m")), res.Scores(name("2"), name("m"))
	counts := evallib.NewTable("", name("r")+` \ `+name("c"), name("1"), name("2"))
	counts.Add(name("1"), 3, 1)
	counts.Add(name("2"), 0, 2)
	own := ownPlot()
	own.X.Label.TextStyle.Handler = text.Latex{}
	own.Title.Text, own.X.Label.Text = name("t"), name("x")
	own.NominalY(name("1"), name("2"))
	own.Y.Min, own.Y.Max = 0, 1
	own.Legend.Add(name("l"))
	own.Add(must(plotter.NewLabels(plotter.XYLabels{XYs: plotter.XYs{{X: 0, Y: 0.5}}, Labels: []string{name("p")}})))
	labelled := func(f *Figure) *Figure { return f.Title(name("t")).XLabel(name("x")).YLabel(name("y")).Note(name("n")) }
	return map[string]textCase{
		"PrecisionAtRank":      {PrecisionAtRank(ranked, 5), 3},
		"InterpolatedPR":       {InterpolatedPR(ranked), 3},
		"SmallMultiples":       {InterpolatedPR(ranked).SmallMultiples().Size(10, 3), 3},
		"Curves":               {Curves(evallib.Curve{Name: name("1"), XLabel: name("x"), YLabel: name("y"), Method: name("m"), X: []float64{1}, Y: []float64{1}}), 4},
		"PrecisionDifference":  {PrecisionDifference(ranked, name("1"), name("2"), 5), 1},
		"RankScatter":          {RankScatter(a, b), 6},
		"Differences":          {Differences(a, b), 6},
		"DifferenceFromMedian": {DifferenceFromMedian(res, name("1"), name("m")), 5},
		"NullDistribution":     {NullDistribution(must(significance.Randomization{}.Paired(a, b))), 2},
		"Intervals":            {Intervals(res, name("m")), 3},
		"IntervalsOf":          {IntervalsOf(must(significance.ConfidenceInterval(a))).Size(9, 2), 1},
		"SignificanceMatrix":   {SignificanceMatrix(must(significance.Compare(res)), name("m")).Size(6, 6), 5},
		"ConfusionMatrix":      {ConfusionMatrix(counts).Size(6, 5), 6},
		"KappaByPrevalence":    {labelled(KappaByPrevalence(0.9)).Legend(name("l")), 5},
		"Line":                 {labelled(simple()).Legend(name("l")), 5},
		"Sweep":                {labelled(Sweep(Steps(0, 1, 0.1), math.Sqrt)), 4},
		"Scatter":              {labelled(Scatter(a.Values(), b.Values())), 4},
		"Histogram":            {labelled(Histogram(a.Values())), 4},
		"Bars":                 {Bars(a.Items(), a.Values()), 3},
		"Grid":                 {Grid(2, labelled(simple()), Intervals(res, name("m")).Size(4, 3)).Title(name("g")).Size(10, 4), 8},
		"FromPlot":             {FromPlot(own), 6},
	}
}

func TestTextStaysText(t *testing.T) {
	for name, c := range everyPlaceOfText() {
		svg := svgOf(t, c.figure)
		texts := textsOf(t, svg)
		if shown := slices.DeleteFunc(slices.Clone(texts), func(line string) bool { return !strings.Contains(line, awkwardSpelt) }); len(shown) != c.lines {
			t.Errorf("%s shows the name in %d lines, want %d: %q", name, len(shown), c.lines, texts)
		}
		if bytes.Contains(svg, []byte("<script")) || bytes.Contains(svg, []byte("<text")) || strings.Contains(c.figure.String(), "\a") {
			t.Errorf("%s holds markup, a control byte, or text that needs a font", name)
		}
		saveForGallery(t, "text-"+name, c.figure)
	}
	if texts := textsOf(t, svgOf(t, Bars([]string{"nul\x00 \xff\nGo\u0308del"}, []float64{1}))); !slices.Contains(texts, `nul\x00 `+"\uFFFD Gödel") {
		t.Errorf("got %q", texts)
	}
}

func TestADifferenceReadsFromTheLeftInAnyScript(t *testing.T) {
	res := simulated("א", "ב")
	band := PrecisionDifference(res, "א", "ב", 5)
	null := NullDistribution(must(significance.Randomization{}.Paired(res.Scores("א", "map"), res.Scores("ב", "map"))))
	for _, label := range []string{band.legend[0].name, null.plot.X.Label.Text} {
		line, _ := glyphs.Set(font.DefaultCache.Lookup(glyphs.Style(9).Font, 9).Face, label)
		place := func(r rune) int { return slices.IndexFunc(line, func(g glyphs.Placed) bool { return g.Rune == r }) }
		if !slices.IsSorted([]int{0, place('א'), place('−'), place('ב')}) {
			t.Errorf("%+q is drawn with its second name first", label)
		}
	}
	wantTexts(t, band.Rename("א − ב", "gain"), "gain")
}

// The PDF is drawn by another program, so this checks outlines, opacity, dashes and images.
func TestPDFLooksLikeThePNG(t *testing.T) {
	const dpi, block = 144, 16
	program := testenv.Program(t, "pdftoppm")
	figures := map[string]*Figure{
		"long paths": Grid(1, Line(Steps(1, 600, 1), normal(600, 1), normal(600, 2)).YRange(-30, 30), Differences(evallib.NewScores("a", normal(60, 1)), evallib.NewScores("b", normal(60, 2)))),
		"scripts":    Bars(manyScripts(), Steps(1, 7, 1)),
		"image":      Scatter(normal(9000, 1), slices.Sorted(slices.Values(normal(9000, 1)))).YRange(-1, 9),
	}
	for name, c := range everyPlaceOfText() {
		figures[name] = c.figure
	}
	for name, f := range figures {
		base := filepath.Join(t.TempDir(), name)
		if err := f.Save(base + ".pdf"); err != nil {
			t.Fatal(err)
		}
		if output, err := exec.Command(program, "-png", "-r", "144", "-singlefile", base+".pdf", base).CombinedOutput(); err != nil || len(output) > 0 {
			t.Fatalf("%v: %s", err, output)
		}
		theirs := must(png.Decode(bytes.NewReader(must(os.ReadFile(base + ".png")))))
		ours := must(png.Decode(bytes.NewReader(must(must(f.draw(nil)).PNG(dpi)))))
		for y := 0; y+block <= ours.Bounds().Dy(); y += block {
			for x := 0; x+block <= ours.Bounds().Dx(); x += block {
				part := image.Rect(x, y, x+block, y+block)
				if a, b := darkness(ours, part), darkness(theirs, part); math.Abs(a-b) > 0.1 {
					t.Fatalf("%s: at %v the PNG has a darkness of %.2f, the PDF of %.2f", name, part, a, b)
				}
			}
		}
	}
}

func darkness(img image.Image, part image.Rectangle) (mean float64) {
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			mean += (1 - float64(color.GrayModel.Convert(img.At(x, y)).(color.Gray).Y)/255) / float64(part.Dx()*part.Dy())
		}
	}
	return mean
}
