package cell

import (
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"evalnb/evallib"
	"evalnb/internal/glossary"
	"evalnb/kernel/internal/cell/primer"
	"evalnb/kernel/internal/symbols"
)

// expectParts takes the parts that a text must have and, after a "-", those that it must not, with "|" between.
func expectParts(t *testing.T, question, text, parts string) {
	t.Helper()
	flat := strings.Join(strings.Fields(text), " ")
	for part := range strings.SplitSeq(parts, "|") {
		if part, unwanted := strings.CutPrefix(part, "-"); strings.Contains(flat, part) == unwanted {
			t.Errorf("%s: want %s, got\n%s", question, parts, text)
			return
		}
	}
}

func TestHelp(t *testing.T) {
	n := newNotebook(t)
	n.mustRun(liveCell + "recall := 0.5")
	for query, parts := range map[string]string{
		"ndcg_cut_10":                   "nDCG of the top k|k is 10|higher is better",
		"P@30":                          `"P_30", a measure of retrieval|k is 30|of collocation|n is 30`,
		`"P.5,10"`:                      "P_5, P_10",
		"AP(rel=2)":                     "average precision|least grade",
		"rbp_p=0.8":                     "p=0.8|-k is",
		"Rprec":                         "precision at rank R|R is the number",
		"chrf++":                        "of generation",
		"wer":                           "lower is better",
		"pass^3":                        "all of k trials",
		"G2":                            "association measure",
		"f1":                            "of ner|of classification|of coref",
		"ner.f1":                        "of ner|-of classification",
		"map":                           "looks values up by a key|average precision",
		`"map"`:                         "average precision|-looks values up",
		"recall":                        "var recall float64|of classification",
		"range":                         "the position, not the element",
		":=":                            "declares a variable",
		"while":                         "only loop",
		"sqrt":                          "math.Sqrt",
		"Ranking":                       "type retrieval.Ranking",
		"Evaluate":                      "?ner.Evaluate|?retrieval.Evaluate",
		"retrieval.Scorer.Depth":        "field retrieval.Scorer.Depth int",
		"retrieval.Scorer{}.Depth":      "field retrieval.Scorer.Depth int",
		"Scorer.Depth":                  "field retrieval.Scorer.Depth int",
		"retrieval.Loader.Layout.Sheet": "field evallib.Layout.Sheet",
		"evallib.Results.Value":         "*evallib.Results) Value(",
		"Row.Seed":                      "field Extra.Seed int",
		"Better":                        "Better compares scores.",
		"strings.Fields":                "splits the string|The Go Authors|?licences",
		"math.Pow()":                    "the base-x exponential of y",
		"stat.Mean":                     "weighted mean|The Gonum Authors",
		"evallib.NewTable":              "-Copyright",
		"licences":                      "Redistribution and use|The Gonum Authors",
		"ndgc_cut_10":                   "Nothing is known|?ndcg_cut_10",
		"rnage":                         "?range",
		"retrieval.Scorer.Dept":         "?retrieval.Scorer.Depth",
		"retreival.Evaluate":            "?retrieval.Evaluate",
		"reciprocal rank":               "?err",
		"t-test":                        "?significance.PairedT",
		"kappa":                         "of classification|agreement.Fleiss",
		"qqqqq":                         "Nothing is known about qqqqq|-Did you mean",
	} {
		expectParts(t, "?"+query, n.session.Help(query), parts)
	}
}

func TestInspectMeasuresAndKeywords(t *testing.T) {
	n := newNotebook(t)
	n.mustRun(`
gold := classification.NewGold("a", "b")
res := classification.Evaluate(gold, []*classification.System{classification.NewSystem("f1", "a", "a")})`)
	for marked, parts := range map[string]string{
		`retrieval.Evaluate(g, runs, "P@‸30")`: "k is 30|-collocation",
		`ner.Scorer{}.Evaluate(g, s, "f1‸`:     "of ner|-of coref",
		`res.Value("f1", "accu‸racy")`:         "of classification|-of qa",
		`res.Value("f‸1", "accuracy")`:         "Results) Value(|-a measure of",
		`measures := []string{"ble‸u"}`:        "of generation",
		`fmt.Println("rec‸all")`:               "func fmt.Println|-a measure of",
		`retrieval.Evaluate(g, runs, "no‸ne")`: "func retrieval.Evaluate",
		"for i := ran‸ge 3 {}":                 "what a for loop visits",
		"var x float64‸":                       "a number with decimals",
		"retrieval.Scorer{Dep‸th: 3}":          "field retrieval.Scorer.Depth",
		"NewTable‸":                            "func evallib.NewTable",
	} {
		text, _ := n.session.Inspect(atCursor(marked))
		expectParts(t, marked, text, parts)
	}
}

// Each table of measures that a package offers is found by its columns, so a new task can't be forgotten.
func TestEveryListedMeasureIsExplained(t *testing.T) {
	s, tables := NewSession(), 0
	for _, e := range exports() {
		value, found := symbols.Value(e.object.Pkg().Path(), e.object.Name())
		if !found || e.rank != libraryName {
			continue
		}
		list, isList := value.Interface().(func() *evallib.Table)
		if !isList || list().Columns()[1] != "also written" {
			continue
		}
		tables++
		table, pkg := list(), e.object.Pkg().Name()
		for row := range table.Len() {
			spellings := table.Cell(row, table.Columns()[0]).Text + ", " + table.Cell(row, "also written").Text
			for name := range strings.FieldsSeq(strings.ReplaceAll(spellings, ", ", " ")) {
				expectParts(t, "?"+name, s.Help(name), "a measure of "+pkg+"|"+e.name+"()")
			}
		}
	}
	if tables < 18 || tables > len(glossary.Sections()) {
		t.Errorf("found %d tables of measures for %d sections", tables, len(glossary.Sections()))
	}
}

func TestEveryWordOfGoIsExplained(t *testing.T) {
	words := types.Universe.Names()
	for keyword := token.BREAK; keyword.IsKeyword(); keyword++ {
		words = append(words, keyword.String())
	}
	for _, word := range words {
		if title, _, _ := strings.Cut(primer.Explain(word), "\n"); title == "" {
			t.Errorf("%s has no entry", word)
		}
	}
}

func TestPrimerExamplesGiveWhatTheySay(t *testing.T) {
	done := map[string]bool{}
	for _, word := range primer.Words() {
		var example string
		for line := range strings.Lines(primer.Explain(word)) {
			if strings.HasPrefix(line, "    ") {
				example += line
			}
		}
		if example == "" || done[example] {
			continue
		}
		done[example] = true
		_, want, _ := strings.Cut(example, "// =>")
		if o := newNotebook(t).mustRun(example); strings.TrimSpace(o.transcript) != "=>"+strings.TrimRight(want, "\n") {
			t.Errorf("%s\ngives %s", example, o.transcript)
		}
	}
}

func TestAnUncalledMethodIsWarnedOf(t *testing.T) {
	o := newNotebook(t).mustRun("time.Second.String")
	expectParts(t, "time.Second.String", o.notices, "is a function, and was not called")
}

// Whatever is asked gets an answer, and changes nothing.
func TestHelpAnswersAnything(t *testing.T) {
	n := newNotebook(t)
	n.mustRun(liveCell)
	before := n.session.Names()
	pieces := strings.Fields(`rows Row retrieval Scorer Depth P ndcg_cut pass map é 10 1e99 . . _ @ ^ ( ) [ { } " = , -`)
	rapid.Check(t, func(t *rapid.T) {
		query := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5).Draw(t, "pieces"), "")
		if text := n.session.Help(query); text == "" || marked(text) || !utf8.ValidString(text) {
			t.Fatalf("?%s gives %q", query, text)
		}
	})
	if !slices.Equal(before, n.session.Names()) {
		t.Error("help changed the session")
	}
}
