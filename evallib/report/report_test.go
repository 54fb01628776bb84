package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/classification"
	"evalnb/evallib/collocation"
	"evalnb/evallib/significance"
)

// A system has a score for each item. NaN is undefined, and skipped an item that the scorer left out.
type system struct {
	name   string
	scores []float64
}

const skipped = -999

var (
	mean = evallib.Measure{Name: "score", Pooling: evallib.Mean("v")}
	loss = evallib.Measure{Name: "loss", Pooling: evallib.Mean("v"), LowerIsBetter: true}
)

func evaluation(measure evallib.Measure, systems ...system) evallib.Evaluation {
	e := evallib.Evaluation{Task: "retrieval", ItemName: "topic", Measures: []evallib.Measure{measure}}
	for i := range systems[0].scores {
		e.Items = append(e.Items, fmt.Sprint("t", i+1))
	}
	for _, s := range systems {
		counts := evallib.SystemCounts{Name: s.name, Counts: evallib.Counts{"v": s.scores}, Values: map[string]float64{measure.Name: s.scores[0]}}
		if slices.Contains(s.scores, skipped) {
			for _, v := range s.scores {
				counts.Skipped = append(counts.Skipped, v == skipped)
			}
		}
		e.Systems = append(e.Systems, counts)
	}
	return e
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func results(measure evallib.Measure, systems ...system) *evallib.Results {
	return must(evallib.NewResults(evaluation(measure, systems...)))
}

// around has 20 scores that lie above and below a level in turn, by a swing of either sign. So its mean is the level.
// Two with the same swing differ alike on all items, for a p of 2 in 2²⁰. Two with opposite
// swings and nearly the same level each win half of the items by as much, for a p near 1.
func around(name string, level, swing float64) system {
	s := system{name: name}
	for i := range 20 {
		s.scores = append(s.scores, level+swing*float64(1-2*(i%2)))
	}
	return s
}

func wantAll(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if unwanted, ok := strings.CutPrefix(part, "!"); ok && strings.Contains(text, unwanted) {
			t.Errorf("%q is in:\n%s", unwanted, text)
		} else if !ok && !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestTheFinding(t *testing.T) {
	top, near, far := around("top", 0.61, 0.1), around("near", 0.6, -0.1), around("far", 0.2, 0.1)
	undefined := around("broken", 0.9, 0)
	undefined.scores[3] = math.NaN()
	picky := around("picky", 0.7, 0)
	hardFirst := around("full", 0.8, 0)
	for i := range 8 {
		picky.scores[i], hardFirst.scores[i] = skipped, 0
	}
	for _, c := range []struct {
		name  string
		maker Maker
		res   *evallib.Results
		want  []string
	}{
		{"no baseline is assumed", Maker{}, results(mean, far, near, top), []string{
			"3 systems on 20 topics", "top has the highest score, 0.6100, but can't be told apart from near.",
			"runner-up, near, is 0.0100", "top is significantly better than far.", "!aseline", "!simulated",
		}},
		{"an unusual level", Maker{Level: 0.01}, results(mean, far, top), []string{"significant at p ≤ 0.01."}},
		{"a clear win", Maker{}, results(mean, far, top), []string{
			"top has the highest score, 0.6100, and is significantly better than far.", "(p < 0.0001)", "!told apart",
		}},
		{"beating the baseline is not winning", Maker{Baseline: "far"}, results(mean, far, near, top), []string{
			"Baseline: far.", "can't be told apart from near.", "Against the baseline (far), top and near are significantly better.",
		}},
		{"the baseline is best", Maker{Baseline: "top"}, results(mean, far, near, top), []string{
			"far is significantly worse; near can't be told apart from it.",
		}},
		{"lower is better", Maker{Baseline: "top"}, results(loss, top, near, far), []string{
			"far has the lowest loss, 0.2000 (lower is better), and is significantly better than near and top.",
			"far is significantly better; near can't",
		}},
		{"a tie", Maker{}, results(mean, top, around("twin", 0.61, -0.1), far), []string{
			" tie for the highest score, 0.6100, and are significantly better than far.",
		}},
		{"all tie", Maker{}, results(mean, top, system{"copy", top.scores}), []string{"top and copy tie for the highest score, 0.6100.", "!lead"}},
		// The standard error is 0.1/√19, and t with 19 degrees of freedom 2.093.
		{"one system", Maker{}, results(mean, top), []string{"top has score 0.6100 (95% interval 0.5620 to 0.6580).", "!highest"}},
		{"an undefined score", Maker{}, results(mean, undefined, far, top), []string{"top has the highest", "broken is not ranked"}},
		{"an undefined baseline", Maker{Baseline: "broken"}, results(mean, undefined, far, top), []string{
			"top has the highest", "Nothing was tested against the baseline",
		}},
		{"one defined score", Maker{}, results(mean, undefined, far), []string{"Only far has a defined", "!significantly"}},
		{"no defined score", Maker{}, results(mean, undefined), []string{"none is best"}},
		{"skipping the hard items is no lead", Maker{}, results(mean, picky, hardFirst), []string{
			"On the 12 topics that all systems scored, full has the highest score, 0.8000",
		}},
		{"a measure without a rule", Maker{}, results(evallib.Measure{Name: "whole"}, far, top), []string{
			"top has the highest whole, 0.7100, but the differences were not tested.", "!significantly",
		}},
		{"a measure that ranks nothing", Maker{}, results(evallib.Measure{Name: "size", Pooling: evallib.Sum("v"), Descriptive: true}, far, top),
			[]string{"size describes the data"}},
		{"too few items", Maker{}, results(mean, system{"a", []float64{1, 1, 1}}, system{"b", []float64{0, 0, 0}}), []string{
			"but can't be told apart from b", "below before relying on this",
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			rep := must(c.maker.Make(c.res))
			wantAll(t, rep.Opening().String(), c.want...)
			wantAll(t, rep.String(), "Computed by evalnb", "!%!", "!NaN")
		})
	}
}

// Of 4 clusters, 2 in 16 arrangements are as extreme as any data.
func TestClustersAreTheUnitsOfTheFinding(t *testing.T) {
	res := results(mean, around("top", 0.6, 0.1), around("far", 0.2, 0.1))
	table := evallib.NewTable("", "topic", "source")
	for i, id := range res.Items() {
		table.Add(id, fmt.Sprint("s", i/5))
	}
	rep := must(Make(must(res.Annotate(table)).Clustered("source")))
	wantAll(t, rep.Opening().String(), "20 topics in 4 clusters", "can't be told apart from far")
}

// Where all systems are alike, the report may claim any difference in at most 5% of the trials.
func TestEqualSystemsSeldomDiffer(t *testing.T) {
	const trials, most = 100, 12 // over 12 has a chance of 0.0015 at a rate of 5%; uncorrected tests give about 30
	random, claims := rand.New(rand.NewPCG(1, 2)), 0
	for range trials {
		systems := make([]system, 6)
		for s := range systems {
			systems[s].name = fmt.Sprint("s", s)
			for range 15 {
				systems[s].scores = append(systems[s].scores, random.Float64())
			}
		}
		if strings.Contains(must(Make(results(mean, systems...))).Opening().String(), "significantly better") {
			claims++
		}
	}
	if claims > most {
		t.Errorf("%d of %d reports found a difference", claims, trials)
	}
}

func TestTheTableIsSortedAndItsMarksAreExplained(t *testing.T) {
	res := results(loss, around("worse", 0.9, 0.1), around("base", 0.6, 0.1), around("best", 0.2, 0.1), around("near", 0.21, -0.1))
	rep := must(Maker{Baseline: "base"}.Make(res))
	table := rep.scoreTable()
	var rows []string
	for i := range table.Len() {
		cell := table.Cell(i, "loss")
		rows = append(rows, fmt.Sprint(table.Cell(i, "system"), " ", cell, cell.Mark, " ", cell.Best))
	}
	want := []string{"best 0.2000△ true", "near 0.2100≈△ false", "base (baseline) 0.6000 false", "worse 0.9000▽ false"}
	if !slices.Equal(rows, want) {
		t.Errorf("the rows are %q", rows)
	}
	wantAll(t, strings.Join(table.Notes(), " "), "Lower is better for loss", "≈ marks", "△ marks", "▽ marks")
	alone := must(significance.Comparer{Baseline: "base"}.Compare(res)).Pair("near", "base", "loss")
	if got := rep.differenceTable(); got.Value("near", "corrected p") != alone.AdjustedP || math.Abs(got.Value("near", "difference")+0.39) > 1e-12 {
		t.Error(got)
	}
}

// picky skips the 8 topics on which full scores 0. It has the higher mean of its own, and is worse on each topic of both.
func TestScoresAreOnTheItemsOfTheirMarks(t *testing.T) {
	picky, full := around("picky", 0.7, 0), around("full", 0.8, 0)
	for i := range 8 {
		picky.scores[i], full.scores[i] = skipped, 0
	}
	rep := must(Maker{Baseline: "full"}.Make(results(mean, picky, full)))
	text := strings.Join(strings.Fields(rep.Scores().String()), " ")
	wantAll(t, text, "full (baseline) 0.8000* picky 0.7000▽", "score is on the 12 topics that all systems scored",
		"full 20 0.4800 picky 12 0.7000 ")

	parity := evallib.NewTable("", "topic", "parity")
	for i, id := range rep.Results.Items() {
		parity.Add(id, []string{"odd", "even"}[i%2])
	}
	rep = must(Maker{By: []string{"parity"}}.Make(must(rep.Results.Annotate(parity))))
	wantAll(t, rep.details[0].String(), "0.7000", "don't rank them", "!*")
}

// An item has a precision only where a system answers "pos". So good, which is better by far, would lose one and win none.
func TestWinsAreShownOnlyIfTheyCountEveryItem(t *testing.T) {
	read := func(name, labels string) *classification.System {
		return must(classification.ReadSystem(name, strings.NewReader("id,label\n"+labels)))
	}
	gold := must(classification.ReadGold(strings.NewReader("id,label\n1,pos\n2,pos\n3,neg\n4,neg\n")))
	systems := []*classification.System{read("good", "1,pos\n2,pos\n3,pos\n4,neg\n"), read("never", "1,neg\n2,neg\n3,neg\n4,neg\n")}
	res := must(classification.Scorer{Positive: "pos"}.Evaluate(gold, systems, "precision", "accuracy"))
	wantAll(t, must(Maker{Measures: []string{"precision"}}.Make(res)).Scores().String(), "difference", "!wins", "!Wins")
	if got := must(Maker{Measures: []string{"accuracy"}}.Make(res)).differenceTable(); got.Value("never", "losses") != 2 {
		t.Error(got)
	}
}

func TestASystemThatIsLeftOutIsNoGold(t *testing.T) {
	e := evaluation(mean, around("a", 0.6, 0.1), around("b", 0.2, 0.1))
	e.Task = "generation"
	for _, role := range []string{"gold", "reference 2", "a", "b"} {
		e.Inputs = append(e.Inputs, evallib.Input{Role: role, Name: role + ".txt", SHA256: "aa"})
	}
	rep := must(Make(must(evallib.NewResults(e)).Select("a")))
	wantAll(t, rep.Opening().String(), "Gold standard: gold.txt and reference 2.txt.")
}

func TestTheGoldIsNotTheBestSystem(t *testing.T) {
	const labels = "id,label\n1,x\n2,y\n3,y\n"
	dir := t.TempDir()
	for name, text := range map[string]string{"gold.csv": labels, "oracle.csv": labels, "mine.csv": "id,label\n1,x\n2,x\n3,y\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	gold := must(classification.LoadGold(filepath.Join(dir, "gold.csv")))
	res := must(classification.Evaluate(gold, must(classification.LoadSystems(filepath.Join(dir, "*")))))
	rep := must(Make(res))
	if got := rep.Results.Systems(); !slices.Equal(got, []string{"mine", "oracle"}) {
		t.Errorf("the systems are %q", got)
	}
	wantAll(t, rep.String(), "Gold standard: gold.csv. 2 systems", "oracle has the highest", "left out of this report: gold is the same")
	wantAll(t, must(Make(res.Select("gold"))).Opening().String(), "gold has accuracy 1.0000")
	wantAll(t, must(Maker{Baseline: "gold"}.Make(res)).Opening().String(), "3 systems")
}

func TestAMethodNamesItsMeasuresUnlessItServesAll(t *testing.T) {
	e := evaluation(mean, around("a", 0.6, 0.1), around("b", 0.2, 0.1))
	e.Measures = append(e.Measures, loss, evallib.Measure{Name: "whole"})
	for _, s := range e.Systems {
		s.Values["whole"] = 1
	}
	res := must(evallib.NewResults(e))
	wantAll(t, must(Maker{Measures: []string{"score", "loss"}}.Make(res)).Method().String(), "Among all systems: Paired")
	wantAll(t, must(Maker{Measures: res.Measures(), Baseline: "b"}.Make(res)).Method().String(),
		"Against the baseline, under score and loss: Paired", "no test of whole")
}

func TestEachWarningIsSaidOnceAndWithoutFolders(t *testing.T) {
	e := evaluation(mean, around("a", 0.6, 0.1), around("b", 0.2, 0.1))
	e.Warnings = []string{`/home/me/data/gold.txt looks odd; use Load("/home/me/data/gold.txt")`}
	e.Inputs = []evallib.Input{
		{Role: "gold", Name: "/home/me/data/gold.txt", SHA256: "aa"},
		{Role: "a", Name: "/home/me/a/run.txt", SHA256: "bb"}, {Role: "b", Name: "/home/me/b/run.txt", SHA256: "cc"},
	}
	e.Settings = map[string]string{"Depth": "0", "Novelty": "7"}
	text := must(Make(must(evallib.NewResults(e)))).String()
	if strings.Count(text, "looks odd") != 1 || strings.Count(text, "/home/me") != 1 {
		t.Error(text)
	}
	wantAll(t, text, "Gold standard: gold.txt.", "Warning: gold.txt looks odd", "a: a/run.txt, SHA-256 bb",
		"Each ranking is scored to its end.", "!Depth", "“Novelty” is 7")
}

func TestNamesStayText(t *testing.T) {
	const name = "<script>$x$</script>"
	rep := must(Maker{Title: name, Baseline: name}.Make(results(mean, around(name, 0.6, 0.1), around("b", 0.2, 0.1))))
	wantAll(t, string(must(rep.MIMEBundle())["text/html"]), "<h1>&lt;script&gt;", "!<script", "!$x$")
}

func TestConfusionsFollowASlice(t *testing.T) {
	gold := must(classification.ReadGold(strings.NewReader("id,label,part\n1,x,p\n2,x,p\n3,y,p\n4,y,q\n")))
	mine := must(classification.ReadSystem("mine", strings.NewReader("id,label\n1,x\n2,y\n3,y\n4,x\n")))
	res := must(classification.Evaluate(gold, []*classification.System{mine}))
	got := must(Make(res.Where("part", "p"))).Confusions
	if !slices.Equal(got.Column("x"), []float64{1, 0}) || !slices.Equal(got.Column("y"), []float64{1, 1}) {
		t.Error(got)
	}
}

// The lists share no candidate in their top 5, which are all true and all false: Fisher's p is 2 in C(10, 5) = 252.
func TestListsOfCandidatesAreTested(t *testing.T) {
	labels, up, down := "candidate,label\n", "candidate,score\n", "candidate,score\n"
	for i := range 10 {
		labels += fmt.Sprintf("a%d b,%d\n", i, i/5)
		up, down = up+fmt.Sprintf("a%d b,%d\n", i, i), down+fmt.Sprintf("a%d b,%d\n", i, -i)
	}
	read := func(name, text string) *collocation.System {
		return must(collocation.ReadSystem(name, strings.NewReader(text)))
	}
	lists := []*collocation.System{read("down", down), read("up", up), read("down2", down)}
	res := must(collocation.Evaluate(must(collocation.ReadGold(strings.NewReader(labels))), lists, "P_5", "AP"))
	rep := must(Make(res))
	wantAll(t, rep.String(), "up has the highest P_5, 1.0000, and is significantly better than down and down2.", "Fisher's exact test")
	if got := rep.differenceTable().Value("down", "corrected p"); math.Abs(got-3*2.0/252) > 1e-12 {
		t.Errorf("the corrected p is %v", got)
	}
	wantAll(t, must(Maker{Baseline: "down"}.Make(res)).String(), "up is significantly better; down2 can't", "over 2 pairs")
	wantAll(t, must(Maker{Measures: []string{"AP"}}.Make(res)).String(), "the differences were not tested")
}

func TestTheMainMeasure(t *testing.T) {
	e := evaluation(mean, around("a", 0.6, 0.1), around("b", 0.2, 0.1))
	e.Measures = []evallib.Measure{
		{Name: "num_ret", Pooling: evallib.Sum("v"), Descriptive: true}, mean, {Name: "map", Pooling: evallib.Mean("v")},
	}
	res := must(evallib.NewResults(e))
	for named, want := range map[string]string{"": "map", "num_ret score map": "map", "SCORE map": "score"} {
		if got := must(Maker{Measures: strings.Fields(named)}.Make(res)).Measure; got != want {
			t.Errorf("of %q it is %s", named, got)
		}
	}
}

func TestOnlyItemsThatDoHarmAreListed(t *testing.T) {
	s := around("a", 1, 0)
	wantAll(t, must(Make(results(mean, s))).Details().String(), "No topic stands out")
	s.scores[6] = 0
	wantAll(t, must(Make(results(mean, s))).Details().String(), "t7", "!t1")
}

func TestBadSettingsAreErrors(t *testing.T) {
	res := results(mean, around("a", 0.6, 0.1), around("b", 0.2, 0.1))
	for want, maker := range map[string]Maker{
		`unknown system "c"`:     {Baseline: "c"},
		`unknown measure "map"`:  {Measures: []string{"map"}},
		`unknown attribute "by"`: {By: []string{"by"}},
		"between 0 and 1":        {Level: 5},
	} {
		_, err := maker.Make(res)
		wantAll(t, fmt.Sprint(err), want)
	}
	if _, err := Make(nil); err == nil {
		t.Error("nil results gave a report")
	}
}
