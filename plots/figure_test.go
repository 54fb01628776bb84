package plots

import (
	"bytes"
	"context"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"evalnb/evallib"
	"evalnb/evallib/significance"
	"evalnb/internal/testenv"
	"evalnb/plots/internal/canvas"
	"evalnb/plots/internal/layer"
)

func simple() *Figure { return Line([]float64{0, 1, 2}, []float64{0, 1, 0.5}) }

func layoutOf(f *Figure) *layout {
	return must(f.layOut(draw.NewCanvas(canvas.New(context.Background(), f.width, f.height), f.width, f.height)))
}

// colorsOf gives a function that reads the colour drawn at a place on the axes.
func colorsOf(f *Figure) func(x, y float64) color.NRGBA {
	const dpi = 144
	img := must(png.Decode(bytes.NewReader(must(must(f.draw(nil)).PNG(dpi)))))
	l := layoutOf(f)
	data := l.data()
	across, up := l.plot.Transforms(&data)
	return func(x, y float64) color.NRGBA {
		return color.NRGBAModel.Convert(img.At(int(across(x).Dots(dpi)), int((f.height - up(y)).Dots(dpi)))).(color.NRGBA)
	}
}

func near(a, b color.NRGBA) bool {
	gap := func(p, q uint8) uint8 { return max(p, q) - min(p, q) }
	return max(gap(a.R, b.R), gap(a.G, b.G), gap(a.B, b.B)) <= 3
}

func TestMethodsLeaveTheReceiverAlone(t *testing.T) {
	for _, f := range []*Figure{Line([]float64{1, 2}, []float64{1, 2}, []float64{2, 3}), Grid(2, simple(), simple())} {
		before := svgOf(t, f)
		for i, changed := range []*Figure{
			f.Title("t"), f.Note("n"), f.Size(5, 3), f.XLabel("x"), f.YLabel("y"), f.XRange(1, 9), f.YRange(1, 9),
			f.XRange(1, 20).LogX(), f.YRange(1, 20).LogY(),
		} {
			if bytes.Equal(svgOf(t, changed), before) {
				t.Errorf("method %d changed nothing", i)
			}
		}
		f.Legend("a", "b")
		f.Baseline(-4).Ceiling(9)
		if !bytes.Equal(svgOf(t, f), before) {
			t.Error("a method changed its receiver")
		}
	}
}

func TestChangesToThePlotShowInThatFigureOnly(t *testing.T) {
	level := func(y float64, c color.NRGBA) plot.Plotter {
		return layer.Rule{At: y, Look: layer.Look{Color: c, Width: 4}}
	}
	for added := range 6 { // whatever spare capacity the list of plotters has
		original := simple()
		for range added {
			original.Plot().Add(layer.Grid{})
			original.Plot().Legend.Add("both")
		}
		copied := original.Title("copy")
		original.Plot().Add(level(0.9, layer.Green))
		original.Plot().Legend.Add("first")
		copied.Plot().Add(level(0.7, layer.Purple))
		copied.Plot().Legend.Add("second")
		first, second := colorsOf(original), colorsOf(copied)
		if first(0.2, 0.9) != layer.Green || first(0.2, 0.7) != layer.White || second(0.2, 0.7) != layer.Purple || second(0.2, 0.9) != layer.White {
			t.Errorf("with %d added, a line is missing or in the wrong figure", added)
		}
		if texts := textsOf(t, svgOf(t, original)); !slices.Contains(texts, "first") || slices.Contains(texts, "second") {
			t.Errorf("with %d added, the original shows %q", added, texts)
		}
	}
}

func TestNumbersAreCopied(t *testing.T) {
	x, y, names := []float64{1, 2}, []float64{3, 4}, []string{"a", "b"}
	figures := []*Figure{Line(x, y), Scatter(x, y), Bars(names, y), Histogram(y)}
	var before []string
	for _, f := range figures {
		before = append(before, string(svgOf(t, f))+f.Table().CSV())
	}
	x[0], y[0], names[0] = 0, 0, "z"
	for i, f := range figures {
		if string(svgOf(t, f))+f.Table().CSV() != before[i] {
			t.Errorf("%s follows its arguments", f.kind)
		}
	}
}

func TestSaveGivesTheSameBytesEachTime(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"f.svg", "f.PDF", "f.png"} {
		path := filepath.Join(folder, name)
		var first []byte
		for round := range 3 {
			f := Grid(2, PrecisionAtRank(simulated(hostile()...), 10), Scatter(normal(6000, 1), normal(6000, 2)), Scatter(normal(7000, 3), normal(7000, 4))).Size(5, 5)
			if err := f.Save(path); err != nil {
				t.Fatal(err)
			}
			if content := must(os.ReadFile(path)); round == 0 {
				first = content
			} else if !bytes.Equal(content, first) {
				t.Errorf("%s differs between saves", name)
			}
		}
		if name == "f.PDF" && !bytes.Contains(first, []byte("/CreationDate (D:1970")) {
			t.Error("the PDF has the date of today")
		}
	}
}

func TestFailedSaveKeepsTheOldFile(t *testing.T) {
	path := testenv.WriteFile(t, "f.svg", "old")
	if err := Line(nil).Save(path); err == nil || string(must(os.ReadFile(path))) != "old" {
		t.Errorf("got %v, and the file changed or no error came", err)
	}
	if err := simple().Save(path + ".jpg"); err == nil || !strings.Contains(err.Error(), ".svg, .pdf or .png") {
		t.Errorf("got %v", err)
	}
	if entries := must(os.ReadDir(filepath.Dir(path))); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestBundle(t *testing.T) {
	bundle := must(simple().Title("T").XLabel("depth").YLabel("gain").Size(5, 3).MIMEBundle())
	size := must(png.DecodeConfig(bytes.NewReader(bundle["image/png"])))
	if size.Width != 2*5*96 || size.Height != 2*3*96 {
		t.Errorf("the PNG is %d × %d", size.Width, size.Height)
	}
	if !bytes.Contains(bundle["image/svg+xml"], []byte(`width="360pt" height="216pt"`)) || !bytes.HasPrefix(bundle["application/pdf"], []byte("%PDF-")) {
		t.Error("the SVG has the wrong size, or there is no PDF")
	}
	if got := string(bundle["text/plain"]); got != "Figure: T\ngain against depth" {
		t.Errorf("the text is %q", got)
	}
}

func TestWarningsShowInTheNotebookOnly(t *testing.T) {
	long := strings.Repeat("x", 200)
	for want, f := range map[string]*Figure{
		"no font has [U+10FF00]": simple().Title("\U0010FF00"),
		"different names read":   Bars([]string{long + "1" + long, long + "2" + long}, []float64{1, 2}),
		"names read the same":    Line([]float64{1}, []float64{1}, []float64{2}).Legend(long+"1"+long, long+"2"+long),
		"only 4 of its 17 names": Bars(numbered(17), normal(17, 1)).Size(3.2, 1.6),
		"not drawn: 1 point":     Line([]float64{1, 2, 3}, []float64{1, math.NaN(), 2}),
		"not drawn: 2 items":     Histogram([]float64{1, math.NaN(), math.NaN()}),
	} {
		shown := strings.Join(textsOf(t, must(f.MIMEBundle())["image/svg+xml"]), " ")
		saved := strings.Join(textsOf(t, svgOf(t, f)), " ")
		if !strings.Contains(strings.Join(f.Warnings(), " "), want) || !strings.Contains(f.String(), want) || !strings.Contains(shown, want) || strings.Contains(saved, want) {
			t.Errorf("want %q; the warnings are %q, and shown is %q", want, f.Warnings(), shown)
		}
	}
}

func TestErrors(t *testing.T) {
	nan, inf, one := math.NaN(), math.Inf(1), []float64{1}
	res := simulated("a", "b")
	a, b := res.Scores("a", "map"), res.Scores("b", "map")
	own := func(change func(p *plot.Plot)) *Figure {
		p := ownPlot()
		change(p)
		return FromPlot(p)
	}
	words := evallib.NewTable("", "label", "a")
	words.Add("a", "many")
	for _, c := range []struct {
		f    *Figure
		want string
	}{
		{nil, "the figure is empty"},
		{new(Figure).Title("t").Baseline(1), "the figure is empty"},
		{Line(nil, nil), "no numbers"},
		{Line(one, []float64{1, 2}), "x has 1 value but y has 2"},
		{Line([]float64{nan}, one), "value 1 of x is NaN"},
		{Line([]float64{1, 2}, []float64{-1e308, 1e308}), "value 1 of y is -1e+308"},
		{Scatter(one, []float64{inf}), "value 1 of y is +Inf"},
		{Histogram([]float64{nan}), "no numbers"},
		{Bars([]string{"a", "b"}, one), "2 names but 1 value"},
		{Line(normal(80_000, 1), normal(80_000, 2)), "sort a line's points by x"},
		{Sweep(one, nil), "function 1 is nil"},
		{simple().XRange(nan, 1), "XRange(NaN, 1)"},
		{simple().YRange(-1e308, 1e308), "two finite numbers"},
		{simple().LogX(), "can't hold 0"},
		{simple().Size(800, 600), "give inches"},
		{simple().Baseline(nan), "the baseline is NaN"},
		{simple().Legend("a", "b"), "2 names for a legend of 1 entry"},
		{PrecisionAtRank(res, 5).Title("a\nb\nc").Size(1, 1), "make it larger"},
		{own(func(p *plot.Plot) { p.X.Min = nan }), "the x axis runs from NaN"},
		{own(func(p *plot.Plot) { p.Y.Min, p.Y.Max = -1e308, 1e308 }), "the y axis runs from"},
		{own(func(p *plot.Plot) { p.X.Min, p.X.Scale = 0, plot.LogScale{} }), "logarithmic but starts at 0"},
		{own(func(p *plot.Plot) { p.X.Min, p.X.Scale = 0.1, plot.LogScale{} }), "greater than 0"},
		{own(func(p *plot.Plot) { p.Add(plotter.NewFunction(nil)) }), "cannot draw"},
		{FromPlot(plot.New()), "no data"},
		{FromPlot(nil), "nil"},
		{PrecisionAtRank(nil, 1), "no results"},
		{PrecisionAtRank(res, -1), "the depth is -1"},
		{PrecisionDifference(res, "a", "c", 0), `"c"`},
		{Intervals(res, "mop"), `"mop"`},
		{DifferenceFromMedian(res, "c", "map"), `"c"`},
		{DifferenceFromMedian(res.Select("a"), "a", "map"), "several systems"},
		{RankScatter(a, evallib.NewScores("n", one)), "plots.RankScatter"},
		{RankScatter(evallib.Scores{}, evallib.Scores{}), "plots.RankScatter"},
		{NullDistribution(must(significance.PairedT(a, b))), "comes from a formula"},
		{NullDistribution(nil), "nil"},
		{SignificanceMatrix(must(significance.Compare(res, "map")), "P_10"), `"P_10"`},
		{ConfusionMatrix(words), `row "a", column "a" holds "many"`},
		{ConfusionMatrix(confusions("a", "b")).Baseline(1), "no axis of scores"},
		{KappaByPrevalence(90), "give a fraction"},
		{Grid(0, simple()), "0 columns"},
		{Grid(2, simple(), Line(nil)), "figure 2: plots.Line"},
	} {
		_, shown := c.f.MIMEBundle()
		for _, err := range []error{c.f.Err(), shown, c.f.Save(filepath.Join(t.TempDir(), "f.png"))} {
			if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(c.f.String(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		}
	}
}

func TestAwkwardNumbersGetASensibleAxis(t *testing.T) {
	for _, values := range [][]float64{
		{1e17, 1e17}, {0, 0}, {7}, {-1e300, 1e300}, {1e300, 1e300}, {1e-310, 2e-310}, {1, 1 + 1e-15}, {1e9, 1e9 + 1}, {-3e-7, 2e-7}, {1e17, 1e17 + 1024}, {0.1, 0.1},
	} {
		names := numbered(len(values))
		for _, f := range []*Figure{Line(values, values), Scatter(values, values), Histogram(values), Bars(names, values)} {
			if err := f.Err(); err != nil {
				t.Errorf("%s of %v: %v", f.kind, values, err)
				continue
			}
			x := layoutOf(f).plot.X
			var labels []string
			for _, tick := range x.Tick.Marker.Ticks(x.Min, x.Max) {
				labels = append(labels, tick.Label)
			}
			if len(slices.Compact(slices.Clone(labels))) < max(1, len(labels)) || x.Min > values[0] || x.Max < values[len(values)-1] {
				t.Errorf("%s of %v: an axis from %v to %v, marked %q", f.kind, values, x.Min, x.Max, labels)
			}
		}
	}
}

func TestLegendHasItsOwnStrip(t *testing.T) {
	for _, systems := range []int{1, 2, 5, 17, 20, 60} {
		figure := PrecisionAtRank(simulated(numbered(systems)...), 5)
		for _, f := range []*Figure{figure, figure.Size(3.2, 3.2), figure.Size(9, 2.5)} {
			l := layoutOf(f)
			legend, data := l.legend, l.data()
			if legend.atSide && legend.strip.Min.X <= data.Max.X || !legend.atSide && legend.strip.Max.Y-legend.height() <= data.Max.Y {
				t.Errorf("%d systems at a width of %v: the legend lies over the data", systems, f.width)
			}
			if legend.width() > legend.strip.Size().X+0.01 || legend.height() > legend.strip.Size().Y || legend.style.Font.Size < 6 {
				t.Errorf("%d systems at a width of %v: the legend overruns, or has type of %v", systems, f.width, legend.style.Font.Size)
			}
			if systems <= mostNamed && len(legend.entries) != systems {
				t.Errorf("%d entries for %d systems", len(legend.entries), systems)
			}
		}
	}
}

func TestGridLinesUpAxesAndSharesALegend(t *testing.T) {
	res := simulated("a", "b")
	l := layoutOf(Grid(2, PrecisionAtRank(res, 10).Title("with a title"), InterpolatedPR(res)))
	left, right := l.panels[0].data(), l.panels[1].data()
	if gap := max(left.Max.Y-right.Max.Y, right.Max.Y-left.Max.Y, left.Min.Y-right.Min.Y, right.Min.Y-left.Min.Y); gap > vg.Points(0.1) {
		t.Errorf("the axes are %v out of line", gap)
	}
	if len(l.legend.entries) != 2 || len(l.panels[0].legend.entries)+len(l.panels[1].legend.entries) != 0 {
		t.Error("the legend is not shared")
	}
	if l := layoutOf(Grid(2, InterpolatedPR(res.Select("a")), InterpolatedPR(res.Select("b")))); len(l.legend.entries) != 0 {
		t.Error("different legends were merged")
	}
}

func TestAMillionPointsAreThinned(t *testing.T) {
	const n = 1_000_000
	x, y := Steps(1, n, 1), normal(n, 1)
	y[n/2] = 40
	own, points := plot.New(), make(plotter.XYs, n/5)
	for i := range points {
		points[i] = plotter.XY{X: x[i], Y: y[i]}
	}
	own.Add(must(plotter.NewLine(points)))
	line := Line(x, y)
	for _, f := range []*Figure{line, Scatter(x, y), Histogram(y), FromPlot(own)} {
		if size := len(svgOf(t, f)); size > 80_000 {
			t.Errorf("%s: an SVG of %d bytes", f.kind, size)
		}
	}
	if colorsOf(line)(n/2, 25) == layer.White {
		t.Error("thinning lost the one peak")
	}
}
