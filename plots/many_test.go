package plots

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"evalnb/evallib"
	"evalnb/plots/internal/layer"
)

// drawnBy gives the lines and bands among a plot's layers.
func drawnBy(l *layout) (lines []layer.Line, bands []layer.Band) {
	for _, plotter := range *plottersOf(l.plot) {
		group, _ := plotter.(layer.Group)
		for _, member := range group {
			switch member := member.(type) {
			case layer.Line:
				lines = append(lines, member)
			case layer.Band:
				bands = append(bands, member)
			}
		}
	}
	return lines, bands
}

func bandsOf(f *Figure) int {
	_, bands := drawnBy(layoutOf(f))
	return len(bands)
}

func wantLegend(t *testing.T, f *Figure, want ...string) {
	t.Helper()
	if got := namesOf(layoutOf(f).legend.entries); f.Err() != nil || !slices.Equal(got, want) {
		t.Errorf("the legend is %q (%v), want %q", got, f.Err(), want)
	}
}

// wantCurve checks that the line which looks like a legend's entry has these values.
func wantCurve(t *testing.T, f *Figure, name string, want evallib.Curve) {
	t.Helper()
	look := f.legend[slices.Index(namesOf(f.legend), name)].key.(layer.Look)
	lines, _ := drawnBy(layoutOf(f))
	lines = slices.DeleteFunc(lines, func(line layer.Line) bool {
		line.Look.Width = look.Width
		return !reflect.DeepEqual(line.Look, look)
	})
	if len(lines) != 1 || !slices.Equal(lines[0].Y, want.Y) {
		t.Errorf("%d lines look like %s, and must be the one of %s", len(lines), name, want.Name)
	}
}

func neighboursAlike(f *Figure) error {
	for i := range f.curves.named {
		a := f.legend[i].key.(layer.Look)
		for j := range i {
			b := f.legend[j].key.(layer.Look)
			color, dashes := a.Color == b.Color, slices.Equal(a.Dashes, b.Dashes)
			if color && dashes || j == i-1 && (color || dashes) {
				return fmt.Errorf("entries %d and %d look like %v and %v", j, i, b, a)
			}
		}
	}
	return nil
}

func TestManySystemsAreLegible(t *testing.T) {
	res := robust(t)
	for _, f := range []*Figure{PrecisionAtRank(res, 100), PrecisionAtRank(res, 5), InterpolatedPR(res)} {
		highest := slices.Max(f.Table().Column(f.plot.Y.Label.Text))
		if top := f.Plot().Y.Max; top < highest || top > 1.1*highest {
			t.Errorf("%s: the axis ends at %v, and the curves at %v", f.kind, top, highest)
		}
		if bandsOf(f) != 0 || len(f.Table().Column("low")) == 0 {
			t.Errorf("%s: bands belong in the table alone", f.kind)
		}
		if err := neighboursAlike(f); err != nil {
			t.Error(err)
		}
		wantTexts(t, f, append(res.Systems(), "not drawn")...)
	}
	atRank, interpolated := PrecisionAtRank(res, 100), InterpolatedPR(res)
	for _, system := range res.Systems() {
		wantCurve(t, atRank, system, must(res.PrecisionCurve(system, 100)))
	}
	if l := layoutOf(Grid(2, atRank, interpolated)); len(l.legend.entries) != 17 {
		t.Error("the systems don't look the same in both figures")
	}
}

func TestNeighboursNeverLookAlike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, seed := rapid.IntRange(fewCurves+1, mostNamed).Draw(t, "curves"), rapid.Uint64().Draw(t, "seed")
		curves := make([]evallib.Curve, n)
		for i := range curves {
			points := rapid.IntRange(1, 6).Draw(t, "points")
			curves[i] = evallib.Curve{X: normal(points, seed+uint64(i)), Y: normal(points, seed-uint64(i))}
		}
		if err := neighboursAlike(Curves(curves...)); err != nil {
			t.Fatal(err)
		}
	})
}

func TestBandsCanBeSwitched(t *testing.T) {
	res := robust(t)
	many, few := PrecisionAtRank(res, 100), PrecisionAtRank(res.Select(res.Systems()[:7]...), 100)
	got := []int{bandsOf(many.Bands(true)), bandsOf(many), bandsOf(few.Bands(false)), bandsOf(few)}
	if !slices.Equal(got, []int{17, 0, 0, 7}) {
		t.Errorf("the figures have %v bands", got)
	}
	if y := few.Bands(false).Plot().Y; y.Min != 0 || y.Max != 1 {
		t.Errorf("few systems have an axis from %v to %v", y.Min, y.Max)
	}
	highest := slices.Max(many.Table().Column("high"))
	if many.Bands(true).Plot().Y.Max < highest || many.Baseline(0.1).Bands(true).Plot().Y.Max < highest {
		t.Error("the axis cuts the bands")
	}
	if many.Ceiling(0.95).Bands(true).Plot().Y.Max < 0.95 {
		t.Error("the axis lost the ceiling")
	}
	byHand := many.Title("")
	byHand.Plot().Y.Max = 0.5
	if many.YRange(0, 0.7).Bands(true).Plot().Y.Max != 0.7 || byHand.Bands(true).Plot().Y.Max != 0.5 {
		t.Error("the user's range was lost")
	}
	for _, f := range []*Figure{many.Bands(true), many.Note("Mine."), many.Note("").Bands(false)} {
		if strings.Contains(f.String(), "not drawn") {
			t.Errorf("got %s", f)
		}
	}
	if !bytes.Equal(svgOf(t, many.Bands(true).Highlight("Sel50").Highlight().Bands(false)), svgOf(t, many)) {
		t.Error("switching back gives another figure")
	}
}

func TestHighlight(t *testing.T) {
	res := robust(t)
	f := PrecisionAtRank(res, 100).Baseline(0.01).Highlight("rutcor03100", "pircRBa1")
	wantLegend(t, f, "rutcor03100", "pircRBa1", "15 others", "baseline, 0.01")
	wantCurve(t, f, "pircRBa1", must(res.PrecisionCurve("pircRBa1", 100)))
	lines, bands := drawnBy(layoutOf(f))
	for i, line := range lines {
		if (line.Look.Color == layer.Grey) != (i < 15) {
			t.Errorf("line %d from the back is %v", i, line.Look.Color)
		}
	}
	if len(lines) != 17 || len(bands) != 2 || f.Table().Len() != 1700 {
		t.Errorf("%d lines, %d bands and %d rows", len(lines), len(bands), f.Table().Len())
	}
	wantLegend(t, PrecisionAtRank(simulated(numbered(30)...), 5).Rename("system 1", "mine").Highlight("mine"), "mine", "29 others")
	wantLegend(t, InterpolatedPR(res).Legend().Highlight("Sel50"))
	both := Grid(2, PrecisionAtRank(res, 10), InterpolatedPR(res))
	wantLegend(t, both.Highlight("Sel50").Legend("S").Bands(false), "S", "16 others")
	wantTexts(t, both, res.Systems()...)
}

func TestAHighlightedCurveHasAColourOfItsOwn(t *testing.T) {
	f := PrecisionAtRank(simulated(numbered(17)...), 5)
	names := numbered(17)
	for _, name := range names[1:] {
		looks := f.Highlight(name, names[0]).curves.looks
		if a, b := looks[0].Color, looks[1].Color; a == layer.Black || b == layer.Black || a == b {
			t.Errorf("%s is %v, and %s is %v", name, a, names[0], b)
		}
	}
}

func TestSmallMultiples(t *testing.T) {
	res := robust(t)
	whole := InterpolatedPR(res)
	f := whole.SmallMultiples().YRange(0, 0.9)
	panels := layoutOf(f).panels
	if len(panels) != 17 {
		t.Fatalf("%d panels", len(panels))
	}
	for i, panel := range panels {
		want := must(res.InterpolatedCurve(panel.title.text))
		lines, bands := drawnBy(panel)
		if len(lines) != 17 || !slices.Equal(lines[16].Y, want.Y) || len(bands) != 1 || !slices.Equal(bands[0].Low, want.Low) {
			t.Errorf("the panel of %s doesn't show it", want.Name)
		}
		misfit := panel.data().Size().Sub(panels[0].data().Size())
		if panel.title.text != whole.legend[i].name || panel.plot.Y.Max != 0.9 || misfit.Dot(misfit) > 0.01 {
			t.Errorf("panel %d is %s, ends at %v and differs in size by %v", i, want.Name, panel.plot.Y.Max, misfit)
		}
	}
	wantTexts(t, f.Rename("Sel50", "Selected"), "Selected", "recall", "interpolated precision")
	wantLegend(t, f.Baseline(0.1), "baseline, 0.1")
	if n := len(layoutOf(f.Highlight("Sel50", "uic0301")).panels); n != 2 {
		t.Errorf("%d panels for two highlighted systems", n)
	}
	wantTexts(t, PrecisionAtRank(simulated(numbered(60)...), 5).SmallMultiples(), numbered(60)...)
}

func TestLegendWarnsWhereItsOrderIsNotTheOneGiven(t *testing.T) {
	res := robust(t)
	f := PrecisionAtRank(res.Select("rutcor03100", "InexpC2", "aplrob03a", "pircRBa1"), 100)
	names := []string{"Rutgers", "Inexp", "APL", "PIRCS"}
	wantLegend(t, f.Legend(names...), names...)
	wantCurve(t, f.Legend(names...), "Rutgers", must(res.PrecisionCurve("pircRBa1", 100)))
	const pairs = `pircRBa1 is "Rutgers", aplrob03a is "Inexp", InexpC2 is "APL", rutcor03100 is "PIRCS"`
	for _, labelled := range []*Figure{f.Legend(names...), Grid(2, f, f).Legend(names...), Grid(1, f.Legend(names...))} {
		if got := strings.Join(labelled.Warnings(), "\n"); !strings.Contains(got, pairs) || !strings.Contains(got, "Rename(") {
			t.Errorf("the warnings are %q", got)
		}
	}
	for i, quiet := range []*Figure{
		f.Legend(), f.Legend(names...).Legend(), f.Legend(namesOf(f.legend)...), f.Highlight("InexpC2", "pircRBa1").Legend("I", "P"),
		PrecisionAtRank(res.Select("pircRBa1", "aplrob03a", "InexpC2", "rutcor03100"), 100).Legend(names...),
		PrecisionAtRank(res.Select("rutcor03100", "InexpC2", "aplrob03a"), 100).Legend(names[:3]...),
	} {
		if got := strings.Join(quiet.Warnings(), "\n"); quiet.Err() != nil || strings.Contains(got, "Legend") {
			t.Errorf("case %d: %v, %q", i, quiet.Err(), got)
		}
	}
}

// printedBySave gives what saving the figure writes to standard error.
func printedBySave(t *testing.T, f *Figure) string {
	t.Helper()
	folder := t.TempDir()
	printed := must(os.Create(filepath.Join(folder, "printed")))
	usual := os.Stderr
	os.Stderr = printed
	err := f.Save(filepath.Join(folder, "figure.svg"))
	os.Stderr = usual
	if err := errors.Join(err, printed.Close()); err != nil {
		t.Fatal(err)
	}
	return string(must(os.ReadFile(printed.Name())))
}

func TestSaveWarnsOfNamesThatMayBeWrong(t *testing.T) {
	var rising []evallib.Curve
	for height, name := range []string{"a", "b", "c", "d"} {
		rising = append(rising, evallib.Curve{Name: name, X: []float64{0, 1}, Y: []float64{0, float64(height)}})
	}
	f, names := Curves(rising...), []string{"A", "B", "C", "D"}
	const pairs = `d is "A", c is "B", b is "C", a is "D"`
	for i, c := range []struct {
		figure *Figure
		want   string
	}{
		{f.Legend(names...), pairs},
		{f.Legend(names...).Title("later").SmallMultiples(), pairs},
		{Grid(2, f, f).Legend(names...), pairs},
		{Grid(2, f.Legend(names...), f.Legend(names...)), pairs},
		{f.Rename("a", "run \U0010FF00"), "a box is drawn in “run \U0010FF00”"},
		{Bars(numbered(17), normal(17, 1)).Size(3.2, 1.6), "only 4 of its 17 names"},
	} {
		got := printedBySave(t, c.figure)
		if strings.Count(got, c.want) != 1 || !strings.Contains(got, "figure.svg: ") {
			t.Errorf("case %d printed %q", i, got)
		}
	}
	for i, quiet := range []*Figure{f, f.Rename("a", "A"), f.Legend(names...).Legend()} {
		if got := printedBySave(t, quiet); got != "" {
			t.Errorf("quiet case %d printed %q", i, got)
		}
	}
}

func TestRenameGoesByTheOldName(t *testing.T) {
	res := robust(t)
	four := res.Select("rutcor03100", "InexpC2", "aplrob03a", "pircRBa1")
	f := PrecisionAtRank(four, 100)
	renamed := f.Rename("rutcor03100", "Rutgers", "InexpC2", "Inexp").Rename("aplrob03a", "APL", "pircRBa1", "PIRCS")
	wantLegend(t, renamed, "PIRCS", "APL", "Inexp", "Rutgers")
	wantCurve(t, renamed.Bands(false), "Rutgers", must(res.PrecisionCurve("rutcor03100", 100)))
	wantLegend(t, renamed.Rename("APL", "PIRCS", "PIRCS", "APL"), "APL", "PIRCS", "Inexp", "Rutgers")
	wantLegend(t, renamed.Rename("InexpC2", ""), "PIRCS", "APL", "Rutgers")
	wantLegend(t, Grid(2, f, InterpolatedPR(four)).Rename("InexpC2", "I"), "pircRBa1", "aplrob03a", "I", "rutcor03100")
	wantLegend(t, f, "pircRBa1", "aplrob03a", "InexpC2", "rutcor03100")
	wantTexts(t, Intervals(four, "map").Rename("pircRBa1", "PIRCS"), "PIRCS")
}

func TestCurves(t *testing.T) {
	nan := math.NaN()
	// Most of early's points are high, but it lies below late for most of the way.
	early := evallib.Curve{Name: "early", X: []float64{0, 0.01, 0.02, 0.03, 1}, Y: []float64{9, 9, 9, 1, 1}}
	late := evallib.Curve{Name: "late", X: []float64{0, 1}, Y: []float64{3, 3}, Baseline: -2, Method: "by hand"}
	gapped := evallib.Curve{X: []float64{0, 0.4, 0.5, 0.6, 1}, Y: []float64{6, 6, nan, 6, 6},
		Low: []float64{5, 5, nan, 5, 5}, High: []float64{7, 7, nan, 7, 12}}
	f := Curves(early, late, gapped, late)
	wantLegend(t, f, "curve 3", "late", "late (4)", "early", "baseline, −2")
	wantCurve(t, f, "early", early)
	wantTexts(t, f, "By hand.")
	at := colorsOf(f)
	if at(0.2, 5.5) == layer.White || at(0.5, 5.5) != layer.White || f.plot.Y.Min > -2 || f.plot.Y.Max < 12 {
		t.Errorf("the band is %v, its gap %v, the axis from %v to %v", at(0.2, 5.5), at(0.5, 5.5), f.plot.Y.Min, f.plot.Y.Max)
	}
	early.Y[0] = 0
	if y := f.Table().Column("y"); len(y) != 14 || y[0] != 9 || len(f.Warnings()) != 1 {
		t.Errorf("the table has %v, and the warnings are %q", y, f.Warnings())
	}
}

func TestMistakesWithCurvesAreNamed(t *testing.T) {
	f, one := InterpolatedPR(simulated("a", "b")), []float64{1}
	for want, mistaken := range map[string]*Figure{
		`no curve is called "c"; the names are a, b`: f.Highlight("a", "c"),
		`is called "c"; the names are a, b`:          f.Rename("c", "d"),
		`called "z"; this figure has no names`:       Histogram(one).Rename("z", "d"),
		"give pairs":                                 f.Rename("a"),
		"renamed twice":                              f.Rename("a", "x", "a", "y"),
		"Bands: this figure is not one of curves":    Histogram(one).Bands(true),
		"this is a grid":                             Grid(1, f).SmallMultiples(),
		"2 panels leave no room":                     f.Size(1, 1).SmallMultiples(),
		"the figure is empty":                        (*Figure)(nil).Highlight("a").Rename("a", "b").SmallMultiples(),
		"there are no curves":                        Curves(),
		"curve 1: there are no numbers":              Curves(evallib.Curve{}),
		"mine: x has 1 value but y has 0":            Curves(evallib.Curve{Name: "mine", X: one}),
		"Low has 1 and High 0":                       Curves(evallib.Curve{X: one, Y: one, Low: one}),
		"Low (2) is above High (1)":                  Curves(evallib.Curve{X: one, Y: one, Low: []float64{2}, High: one}),
		"value 1 of High is +Inf":                    Curves(evallib.Curve{X: one, Y: one, Low: one, High: []float64{math.Inf(1)}}),
	} {
		if err := mistaken.Err(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
