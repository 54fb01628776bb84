package temporal

import (
	"fmt"
	"strings"
	"testing"

	"evalnb/evallib/internal/tasktest"
)

var (
	goldRows = [][]string{{"Document", "First", "Relation", "Second"},
		{"d1", "a", "before", "café"}, {"d1", "café", "before", "c"}, {"d2", "a", "meets", "b"}, {"d3", "a", "during", "b"}, {"d4", "a", "before", "b"}}
	systemRows = [][]string{{"document", "first", "relation", "second"},
		{"d1", "c", "after", "a"}, {"d2", "b", "MET-BY", "a"}, {"d3", "a", "during", "b"}, {"d3", "b", "during|before", "a"}}
)

// d1 shares 1 of the gold's 3 relations, d2 is equivalent, d3 contradicts itself, and d4 is missing.
func TestWorkedCase(t *testing.T) {
	gold, system := must(ReadGold(strings.NewReader(tasktest.CSV(goldRows)))), must(ReadSystem("s", strings.NewReader(tasktest.CSV(systemRows))))
	scorer := Scorer{Custom: map[string]func(gold, system *Annotation) float64{"stated": func(g, _ *Annotation) float64 { return float64(g.Table().Len()) }}}
	res := must(scorer.Evaluate(gold, []*System{system}, "distance", "precision", "recall", "equivalent", "consistent", "subsumes", "subsumed", "stated"))
	tasktest.Values(t, res, map[string]float64{"distance": 5.0 / 2, "precision": 2.0 / 3, "recall": 2.0 / 6, "equivalent": 0.25, "consistent": 0.5, "subsumes": 0.5, "subsumed": 0.25, "stated": 1.25})
	if w := fmt.Sprint(res.Warnings()); !strings.Contains(w, "contradicts itself in 1 document (d3)") || !strings.Contains(w, "(d4)") {
		t.Errorf("warnings: %s", w)
	}
	if got := res.Breakdown("s").Value("before", "recall"); got != 0.25 {
		t.Errorf("recall of before is %v", got)
	}
	for document, want := range map[string]string{"d1": "share 1 relation, of 3 in the gold's and 1 in", "d3": "inconsistent", "d4": "lacks this document"} {
		if got := res.Explain("s", document).String(); !strings.Contains(got, want) {
			t.Errorf("%s\nlacks %q", got, want)
		}
	}
	if _, err := Evaluate(must(ReadGold(strings.NewReader(tasktest.CSV(systemRows)))), []*System{system}); err == nil || !strings.Contains(err.Error(), "document d3") {
		t.Errorf("an inconsistent gold gave %v", err)
	}
}

func TestMistakes(t *testing.T) {
	for statement, want := range map[string]string{"a before": "not a statement", "a befor b": "not a relation", "a before a": "itself"} {
		if _, err := NewAnnotation(statement); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", statement, err)
		}
	}
	res := must(Evaluate(must(NewGold(map[string][]string{"d": {"e1 < e2"}})), []*System{must(NewSystem("s", map[string][]string{"d": {"E1 < E2"}}))}))
	if w := fmt.Sprint(res.Warnings()); !strings.Contains(w, "case") {
		t.Errorf("warnings: %s", w)
	}
}

var files = tasktest.Task[Gold, System]{
	LoadGold: LoadGold, ReadGold: ReadGold, LoadSystems: LoadSystems, ReadSystem: ReadSystem, Evaluate: Evaluate,
	GoldRows: goldRows, SystemRows: systemRows,
}

func TestOrdinaryFiles(t *testing.T) { files.OrdinaryFiles(t) }

func FuzzRead(f *testing.F) {
	f.Add(chains(3, 2, "<|m|d"), chains(3, 1, "<|>"))
	files.Fuzz(f)
}
