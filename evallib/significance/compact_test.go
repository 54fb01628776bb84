package significance

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/private"
	"evalnb/internal/testenv"
)

// ladder has a system on each rung: the scores of one rung are all 0.1 above those of the rung below,
// so systems differ beyond doubt exactly if their rungs do. A measure named "wer" is better when lower.
func ladder(systems []string, rungs []int, measures []string, said ...diag.Diagnostic) *evallib.Results {
	e := evallib.Evaluation{ItemName: "topic", Inputs: []evallib.Input{{Role: "gold", Name: "/home/kim/data/qrels.txt"}}}
	for i := range 40 {
		e.Items = append(e.Items, fmt.Sprint(i))
	}
	for _, name := range measures {
		e.Measures = append(e.Measures, evallib.Measure{Name: name, Pooling: evallib.Mean("x"), LowerIsBetter: name == "wer"})
	}
	extras := private.Extras[evallib.SystemCounts, evallib.Table]{Diagnostics: said}
	for s, name := range systems {
		scores := make([]float64, len(e.Items))
		for i := range scores {
			scores[i] = 0.1*float64(rungs[s]) + 0.01*float64((i+s)%2)
		}
		e.Systems = append(e.Systems, evallib.SystemCounts{Name: name, Counts: evallib.Counts{"x": scores}})
		extras.Details = append(extras.Details, private.Detail[evallib.SystemCounts, evallib.Table]{})
	}
	type access = private.Access[evallib.Evaluation, evallib.Results, evallib.SystemCounts, evallib.Table, evallib.Pooling]
	return must(private.Evallib.(access).NewResults(e, extras))
}

func wantMarks(t *testing.T, table *evallib.Table, measure string, want ...string) {
	t.Helper()
	var got []string
	for r := range table.Len() {
		got = append(got, table.Cell(r, "system").Text+table.Cell(r, measure).Mark)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the marks of %s are %q, want %q", measure, got, want)
	}
}

func wantText(t *testing.T, text string, has bool, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) != has {
			t.Errorf("has %q: %v, in\n%s", part, !has, text)
		}
	}
}

func TestCompactMarksTellBetterFromWorse(t *testing.T) {
	res := ladder([]string{"LOW", "BASE", "SAME", "HIGH"}, []int{1, 2, 2, 3}, []string{"map", "wer"})
	table := must(Comparer{Baseline: "BASE"}.Compare(res)).CompactTable()
	wantMarks(t, table, "map", "BASE", "HIGH△", "SAME", "LOW▽")
	wantMarks(t, table, "wer", "BASE", "HIGH▽", "SAME", "LOW△")
	if !table.Cell(1, "map").Best || !table.Cell(3, "wer").Best || table.Cell(1, "wer").Best {
		t.Errorf("the wrong scores are best in\n%s", table)
	}
	wantText(t, table.String(), true, "Results on qrels.txt (40 topics)", "The baseline is BASE.", "Lower is better for wer.",
		"Holm's correction over each measure's 3 pairs; p ≤ 0.05")

	table = must(Compare(res)).CompactTable().SortBy("system")
	wantMarks(t, table, "map", "BASEb", "HIGHa", "LOWc", "SAMEb")
	wantMarks(t, table, "wer", "BASEb", "HIGHc", "LOWa", "SAMEb")
}

func TestOnePairNeedsNoCorrection(t *testing.T) {
	res := ladder([]string{"LOW", "HIGH"}, []int{1, 3}, []string{"map"})
	for _, baseline := range []string{"", "LOW"} {
		c := must(Comparer{Baseline: baseline}.Compare(res))
		for _, text := range []string{c.Method, c.CompactTable().String()} {
			wantText(t, text, true, "one pair, so no correction")
			wantText(t, text, false, "Holm")
		}
	}
}

func TestCompactMarksAgainstTheBestWhereLettersRunOut(t *testing.T) {
	systems, rungs, want := []string{"twin"}, []int{0}, []string{"twin", "0"}
	for rung := range 28 {
		systems, rungs = append(systems, fmt.Sprint(rung)), append(rungs, rung)
		if rung > 0 {
			want = append(want, fmt.Sprint(rung, "▽"))
		}
	}
	table := must(Comparer{Test: Sign}.Compare(ladder(systems, rungs, []string{"wer"}))).CompactTable()
	wantMarks(t, table, "wer", want...)
	wantText(t, table.String(), true, "▽ is significantly worse than the best")
}

func TestACaptionSpeaksOnlyOfWhatIsInTheTable(t *testing.T) {
	res := ladder([]string{"run0", "winner", "loser"}, []int{2, 3, 1}, []string{"map", "wer"},
		diag.Warnf(diag.MissingItems, "lacks 2 topics").Of("winner"),
		diag.Warnf(diag.MissingItems, "lacks 2 topics").Of("loser"),
		diag.Notef(diag.Simulated, "is simulated.").Of("loser"),
		diag.Notef(diag.Columns, "The labels are in column 2.").At("/home/kim/data/qrels.txt", 0),
		diag.Notef(diag.Columns, "The scores are in column 3.").At(`C:\Users\kim\a\out.csv`, 0).Of("winner"))
	c := must(Comparer{Baseline: "run0"}.Compare(res))
	for _, whole := range []*evallib.Table{c.CompactTable(), c.Table(), res.Table()} {
		comments, float, _ := strings.Cut(whole.LaTeX(), `\begin{table}`)
		wantText(t, comments, true, "% Warning: each of winner, loser lacks 2 topics\n")
		wantText(t, float, true, "loser is simulated", "qrels.txt: The labels", "out.csv of winner: The scores")
		wantText(t, float, false, "kim", "lacks")

		part := whole.SortBy("-map").Rename("system", "Run").Head(2).Keep("Run", "map").Rename("winner", "Ours").LaTeX()
		wantText(t, part, true, "% Warning: Ours lacks 2 topics\n", "out.csv of Ours")
		wantText(t, part, false, "loser", "winner", "wer is", "for wer")
	}
	renamed := c.CompactTable().Rename("run0", "BM25").Rename("wer", "WER").LaTeX()
	wantText(t, renamed, true, "The baseline is BM25.", "Lower is better for WER.")
	wantText(t, renamed, false, "run0")
	own := c.CompactTable().Titled("Mine").Noted().Head(2).Rename("run0", "BM25").Labelled("tab:main").ForPage().LaTeX()
	wantText(t, own, true, "\\begin{table*}\n\\centering\n\\caption{Mine.}\n\\label{tab:main}\n", `\end{table*}`)
}

func TestARenamedSystemLosesItsOldNameEverywhere(t *testing.T) {
	res := ladder([]string{"run0", "run1", "run2"}, []int{2, 3, 1}, []string{"map", "wer"},
		diag.Warnf(diag.MissingItems, "lacks 2 topics").Of("run0"), diag.Notef(diag.Simulated, "is simulated.").Of("run2"))
	halves := evallib.NewTable("", "topic", "half")
	for i, id := range res.Items() {
		halves.Add(id, fmt.Sprint("h", i/20))
	}
	by := must(res.Annotate(halves)).By("half")
	tables := []*evallib.Table{res.ItemTable(), by.Table()}
	for _, comparer := range []Comparer{{Baseline: "run0"}, {}} {
		c, sliced := must(comparer.Compare(res)), must(comparer.CompareSlices(by))
		tables = append(tables, c.Table(), c.CompactTable(), c.PairTable("map"), sliced.Table(), sliced.Slice("h0").Table())
	}
	for _, table := range tables {
		renamed := table.Rename("run0", "x").Rename("x", "RUN0").Rename("run1", "RUN1").Rename("run2", "RUN2")
		if got, want := renamed.Markdown(), strings.ReplaceAll(table.Markdown(), "run", "RUN"); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
	c := must(Comparer{Baseline: "run0"}.Compare(res))
	wantText(t, c.Table().Head(1).Rename("run0", "BM25").String(), false, "run0")
	wantText(t, c.Table().Titled("Mine").Rename("run0", "BM25").LaTeX(), true, "{Mine. ", "difference from BM25")
	// A table with a row for each measure has no column whose loss would end a measure's note.
	wantText(t, by.Table().Keep("half", "system", "value").String(), true, "Lower is better for wer.")
	wantText(t, c.PairTable("map").Keep("B", "p").Head(2).String(), true, "run0 lacks")
}

func TestACaptionDoesNotSpeakOfWarnings(t *testing.T) {
	res := ladder([]string{"a", "b"}, []int{2, 3}, []string{"map"}, diag.Warnf(diag.Ties, "has tied scores").Of("a"))
	part := res.Subset(res.Items()[:20]...)
	c := must(Compare(part))
	for _, table := range []*evallib.Table{part.Table(), c.Table(), c.CompactTable()} {
		comments, float, _ := strings.Cut(table.LaTeX(), `\begin{table}`)
		wantText(t, comments, true, "a has tied scores", "outside the slice")
		wantText(t, float, true, "A slice: 20 of 40 topics.")
		wantText(t, float, false, "Warning")
	}
}

// pairOf has the systems "a" and "b", of which a is ahead by these margins.
func pairOf(margins ...float64) *evallib.Results {
	e := evallib.Evaluation{ItemName: "topic", Measures: []evallib.Measure{{Name: "map", Pooling: evallib.Mean("x")}}}
	for i := range margins {
		e.Items = append(e.Items, fmt.Sprint(i))
	}
	e.Systems = []evallib.SystemCounts{
		{Name: "a", Counts: evallib.Counts{"x": margins}}, {Name: "b", Counts: evallib.Counts{"x": make([]float64, len(margins))}},
	}
	return must(evallib.NewResults(e))
}

// a wins 19 topics of 20, which is all that a test of signs or ranks finds, and still has the lower mean.
func TestNoMarkGoesAgainstItsTest(t *testing.T) {
	wins := slices.Repeat([]float64{0.01}, 19)
	for _, test := range []func(a, b evallib.Scores) (*Test, error){Sign, Wilcoxon} {
		c := must(Comparer{Baseline: "b", Test: test}.Compare(pairOf(append(wins, -0.9)...)))
		wantMarks(t, c.CompactTable(), "map", "b", "a†")
		wantText(t, strings.Join(c.Warnings, " "), true, "favours the system whose value is worse")

		c = must(Comparer{Baseline: "b", Test: test}.Compare(pairOf(append(wins, -0.1)...)))
		wantMarks(t, c.CompactTable(), "map", "b", "a△")
		wantText(t, strings.Join(c.Warnings, " "), false, "favours")
	}
}

// Ten wins of ten have a p of 2 in 1,024.
func TestDigitsLeavePValues(t *testing.T) {
	c := must(Comparer{Baseline: "b", Test: Sign}.Compare(pairOf(slices.Repeat([]float64{0.25}, 10)...)))
	wantText(t, c.Table().Digits(2).String(), true, "0.25*", "0.0020†")
}

func TestACaptionOwnsToFurtherShuffles(t *testing.T) {
	families := []*family{{test: "a test", mostShuffles: 99_999, pairs: pairList{2, -1}}}
	wantText(t, Comparer{}.describeBriefly(families, 1), true, "more shuffles for a close verdict")
}

// The tables of five systems and a baseline keep the paper's own type, and one that can't fit says what to do.
func TestTablesShrinkOnlyIfTheyMust(t *testing.T) {
	pdflatex := testenv.LaTeX(t, "booktabs.sty", "times.sty", "ptmr8t.tfm", "utmr8a.pfb")
	systems := []string{"UIUC03Rd1", "aplrob03a", "pircRBa1", "uwmtCR0", "THUIRr0301", "rutcor03100"}
	c := must(Comparer{Baseline: systems[0]}.Compare(ladder(systems, []int{3, 1, 2, 3, 4, 5}, []string{"map", "P_10", "ndcg_cut_10"})))
	var body string
	for _, table := range []*evallib.Table{c.CompactTable().Keep("system", "map", "P_10"), c.CompactTable(), c.Table()} {
		body += strings.Replace(table.LaTeX(), `\end{table}`, `\typeout{size \csname f@size\endcsname}\end{table}`, 1)
	}
	paper := testenv.WriteFile(t, "paper.tex", `\documentclass[11pt,twocolumn]{article}\usepackage[T1]{fontenc}`+
		`\usepackage{times,booktabs}\textwidth=16cm\columnsep=0.6cm\begin{document}`+"\n"+body+`\end{document}`)
	compile := exec.Command(pdflatex, "-halt-on-error", "-no-shell-escape", "paper.tex")
	compile.Dir = filepath.Dir(paper)
	log := string(must(compile.CombinedOutput()))
	got := regexp.MustCompile(`(?m)^size [\d.]+|Warning: Use ForPage`).FindAllString(log, -1)
	if want := []string{"size 10.95", "size 10.95", "Warning: Use ForPage", "size 9"}; !slices.Equal(got, want) {
		t.Errorf("TeX said %q, want %q", got, want)
	}
}

func TestCompactTablesFitAColumn(t *testing.T) {
	pdflatex := testenv.LaTeX(t, "booktabs.sty", "times.sty", "ptmr8t.tfm", "utmr8a.pfb")
	pdftotext := testenv.Program(t, "pdftotext")
	short := []string{"bm25", "aplrob03a", "pircRBa1", "uwmtCR0", "THUIRr0301", "UIUC03Rd1"}
	long := []string{"BM25 with RM3 and tuned parameters", "meta-llama/Meta-Llama-3.1-70B-Instruct", "R&D_50%_of_the_data#2",
		"cross_encoder_ms_marco_MiniLM_L12_v2", "AVERYLONGNAMEWITHNOWHERETOBREAKITATALL", "[ours]"}
	var tables []*evallib.Table
	for _, systems := range [][]string{short, long} {
		for _, measures := range [][]string{{"map", "P_10"}, {"map", "ndcg_cut_10", "wer"},
			{"average_precision", "balanced_accuracy", "weighted_f1"}} {
			res := ladder(systems, []int{3, 1, 2, 3, 4, 5}, measures, diag.Warnf(diag.Other, "a\n\\end{document}\r\\x ^^M\\y 東京"))
			against := must(Comparer{Baseline: systems[0]}.Compare(res))
			tables = append(tables, against.CompactTable(), must(Compare(res)).CompactTable(), against.Table().ForPage())
		}
	}
	var body strings.Builder
	for i, table := range tables {
		fmt.Fprintf(&body, "See \\ref{tab:n_%d}.\n%s\\clearpage\n", i, table.Labelled(fmt.Sprint("tab:n_", i)).LaTeX())
	}
	wantText(t, body.String(), false, "XeLaTeX")

	for _, preamble := range []string{
		`\documentclass[twocolumn]{article}`,
		// The ACL's measurements.
		`\documentclass[11pt,twocolumn]{article}\usepackage[T1]{fontenc}\usepackage{times,array}\textwidth=16cm\columnsep=0.6cm`,
	} {
		paper := testenv.WriteFile(t, "paper.tex", preamble+"\\usepackage{booktabs}\\begin{document}\n"+body.String()+`\end{document}`)
		compile := exec.Command(pdflatex, "-halt-on-error", "-no-shell-escape", "paper.tex")
		compile.Dir = filepath.Dir(paper)
		log, err := compile.CombinedOutput()
		if overfull := regexp.MustCompile(`Overfull.*\n.*`).FindAll(log, -1); err != nil || overfull != nil {
			t.Fatalf("%s: %v\n%s\n%s", preamble, err, overfull, log[max(0, len(log)-1000):])
		}
		pdf := strings.TrimSuffix(paper, "tex") + "pdf"
		text := string(must(exec.Command(pdftotext, "-raw", pdf, "-").Output()))
		// Each table has the top rung's score under each measure.
		if got, want := strings.Count(text, "0.5050"), 2*3*(2+3+3); got != want {
			t.Errorf("%s: the best system has %d scores, want %d", preamble, got, want)
		}
	}
}
