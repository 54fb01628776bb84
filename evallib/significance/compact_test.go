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
