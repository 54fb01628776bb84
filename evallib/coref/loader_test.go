package coref_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/coref"
	"evalnb/evallib/internal/faulttest"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tasktest"
)

func TestFilesThatWereMisread(t *testing.T) {
	for name, c := range map[string][2]string{
		"coref-format-a": {"conllu", "muc_f1"}, "coref-format-b": {"jsonlines", "muc_f1"}, "coref-singletons-one-side": {"conll", "conll"},
	} {
		t.Run(name, func(t *testing.T) {
			fault := faulttest.Open(t, name)
			fault.Holds(faulttest.Shown(coref.Evaluate(must(coref.LoadGold("key."+c[0])), must(coref.LoadSystems("response."+c[0])), c[1])))
		})
	}
}

func corefUD(head string, words ...string) string {
	for _, word := range words {
		fields := strings.Fields(word)
		head += fields[0] + "\t" + fields[1] + strings.Repeat("\t_", 7) + "\t" + fields[2] + "\n"
	}
	return head + "\n"
}

// Each text has the chains of this one: {Mira Holt, her} and {her old keys, them}.
const keysLost = "#begin document (d); part 000\nMira (1\nHolt 1)\nlost -\nher (1)|(2\nold -\nkeys 2)\nthem (2)\n#end document\n"

func TestFormatsHoldTheSameChains(t *testing.T) {
	const clusters = `[[[0, 1], [3, 3]], [[3, 5], [6, 6]]]`
	for name, c := range map[string]struct {
		loader coref.Loader
		text   string
	}{
		"CorefUD": {text: corefUD("# newdoc id = d\n# global.Entity = eid-etype-head-other\n", "1 Mira Entity=(e1-person-1-", "2 Holt Entity=e1)|SpaceAfter=No",
			"3-4 losther _", "3 lost _", "4 her Bridge=e1<e2|Entity=(e2-object-3-(e1-person-1-)", "5 old _", "6 keys Entity=e2)", "7 them Entity=(e2--1)")},
		"CorefUD with gaps": {text: corefUD("# newdoc id = d\n# global.Entity = etype-GRP\n", "1 Mira Entity=(person-1", "2 Holt Entity=1)",
			"3 lost _", "4 her Entity=(object-2[1/2])(person-1)", "5 old _", "6 keys Entity=(object-2[2/2])", "7 them Entity=(object-2)")},
		"jsonlines": {text: `{"doc_key": "d_0", "sentences": [["Mira", "Holt", "lost"], ["her", "old", "keys", "them"]], "clusters": ` + clusters + `}`},
		"pieces": {text: `{"doc_key": "d", "sentences": [["[CLS]", "Mi", "##ra", "Holt", "lost", "her", "old", "keys", "them", "[SEP]"]],
			"subtoken_map": [0, 0, 0, 1, 2, 3, 4, 5, 6, 6], "clusters": [[[1, 3], [5, 5]], [[5, 7], [8, 8]]]}`},
		"stated keys": {coref.Loader{Item: "name", Token: "w", Chains: "out.c"},
			`{"name": "d", "w": ["Mira", "Holt", "lost", "her", "old", "keys", "them"], "out": {"c": ` + clusters + `}}`},
		"stated columns": {coref.Loader{Token: "2", Chains: "1", Layout: evallib.Layout{Separator: ";", Comment: "%"}},
			"#begin document (d)\n(1;Mira\n1);Holt\n% a remark\n-;lost\n(1)|(2;her\n-;old\n2);keys\n(2);them\n#end document\n"},
	} {
		gold, goldErr := c.loader.ReadGold(strings.NewReader(c.text))
		system, err := c.loader.ReadSystem("s", strings.NewReader(c.text))
		if goldErr != nil || err != nil {
			t.Errorf("%s: %v, %v", name, goldErr, err)
			continue
		}
		for gold, system := range map[*coref.Gold]*coref.System{
			gold: must(coref.ReadSystem("s", strings.NewReader(keysLost))), must(coref.ReadGold(strings.NewReader(keysLost))): system,
		} {
			if res, err := coref.Evaluate(gold, []*coref.System{system}); err != nil || res.Value("s", "conll") != 1 || res.Warnings() != nil {
				t.Errorf("%s: %v %v", name, res, err)
			}
		}
	}
	predicted := `{"doc_key": "d_0", "clusters": ` + clusters + `, "predicted_clusters": [[[0, 1], [3, 3]]]}`
	tasktest.Values(t, must(files.Score(keysLost, predicted, "muc_recall")), map[string]float64{"muc_recall": 0.5})
	files.Mistakes(t, [][3]string{
		{keysLost, `{"doc_key": "d", "clusters": [[[0, 7]]]}`, "past the gold's 7 tokens"},
		{keysLost, `{"doc_key": "d", "tokens": ["a"], "clusters": [[[0, 1]]]}`, "s:1: the mention [0, 1] is past"},
		{keysLost, `{"doc_key": "d", "clusters": [[0, 1]]}`, "is no mention"},
		{keysLost, corefUD("# newdoc id = d\n", "1 Mira Entity=(e1--1"), "s:2: a mention opens here"},
		{keysLost, "#begin document (d)\nMira (1) 0.9\n#end document\n", `coref.Loader{Chains: "2"}`},
	})
}

func TestErrorsOfMentions(t *testing.T) {
	res := must(coref.Evaluate(must(coref.NewGold("A-B-C D-E-F")), []*coref.System{must(coref.NewSystem("s", "A-B C-D-E-G"))}, "ceafm_recall"))
	table, got := must(coref.Errors(res)), ""
	for row := range table.Len() {
		got += fmt.Sprint(table.Cell(row, "text"), " ", table.Cell(row, "verdict"), "; ")
	}
	if want := "A correct; B correct; C wrong chain; D correct; E correct; F missed; G spurious; "; got != want {
		t.Errorf("got %s", got)
	}
	tasktest.Values(t, res, map[string]float64{"ceafm_recall": 4.0 / 6})
}

func TestASliceEqualsCutDownDocuments(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	documents := func() (all []string) {
		for range 12 {
			all = append(all, tasktest.Lines(5, func(int) string { return fmt.Sprintf("m%d-m%d", random.IntN(9), random.IntN(9)) }))
		}
		return all
	}
	gold, system := documents(), documents()
	cutDown := func(items []int) *evallib.Results {
		systems := []*coref.System{must(coref.NewSystem("s", task.Pick(system, items)...))}
		return must(coref.Evaluate(must(coref.NewGold(task.Pick(gold, items)...)), systems, "conll", "blanc", "lea", "ceafm", "mention"))
	}
	tasktest.SlicesEqualCutDown(t, cutDown(task.Positions(len(gold))), cutDown)
}
