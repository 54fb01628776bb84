package batch

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evalnb/internal/testenv"
)

func TestMeasuresAreCutAtTheRightCommas(t *testing.T) {
	for list, want := range map[string][]string{
		"map, P_10":                      {"map", "P_10"},
		"P.5,10,11pt_avg":                {"P.5,10", "11pt_avg"},
		"AP(rel=2,judged_only=True),map": {"AP(rel=2,judged_only=True)", "map"},
		`"acc,none",3,4`:                 {"acc,none", "3", "4"},
	} {
		if got, err := splitMeasures(list); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gave %q (%v)", list, got, err)
		}
	}
}

func TestSettingsBecomeGo(t *testing.T) {
	for _, c := range []struct {
		report Report
		want   string
	}{
		{Report{Task: "ner", Read: []string{"gold:tag=a:b=c"}}, `ner.Loader{Tag: "a:b=c"}.LoadGold("g")` + "\nsystems := ner.LoadSystems("},
		{Report{Task: "ner", Read: []string{"lr=0.1/s:tag=2"}}, `ner.Loader{Tag: "2"}.LoadSystems("lr=0.1/s")`},
		{Report{Task: "ner", Read: []string{"s:tag=2", "tag=3"}}, `ner.Loader{Tag: "3"}.LoadSystems(`},
		{Report{Task: "qa", Read: []string{"no-header", "separator=tab", `missing=""`}},
			`qa.Loader{Layout: evallib.Layout{Separator: "\t", NoHeader: true, Missing: []string{""}}}`},
		{Report{Task: "qa", Read: []string{`rename={"<=5":"low"}`}}, `Rename: map[string]string{"<=5": "low"}`},
		{Report{Task: "classification", Set: []string{`costs={"a":{"b":2}}`}}, `{"a": map[string]float64{"b": 2}}}.Evaluate(`},
		{Report{Task: "alignment", Set: []string{"gold-base=from-one"}}, "alignment.Scorer{GoldBase: alignment.FromOne}"},
		{Report{Task: "constituency", Set: []string{"parameters=c.prm"}}, `Parameters: constituency.LoadParameters("c.prm")`},
		{Report{Task: "generation", References: []string{"h"}}, `generation.LoadGold("g", "h")`},
	} {
		c.report.Files = []string{"g", "lr=0.1/s"}
		plan, err := newReportPlan(c.report)
		if err != nil {
			t.Fatal(err)
		}
		cells, err := plan.cells(".")
		if err != nil {
			t.Fatal(err)
		}
		if code := cells[1].source + cells[2].source; !strings.Contains(code, c.want) {
			t.Errorf("%s is not in\n%s", c.want, code)
		}
	}
}

func TestAnInterruptedReportLeavesItsFile(t *testing.T) {
	out := testenv.WriteFile(t, "out.html", "the last good one")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := Report{Task: "scores", Files: []string{"scores.csv"}}.Write(ctx, out, io.Discard, io.Discard)
	if err == nil || !strings.Contains(err.Error(), "interrupted") || read(t, out) != "the last good one" {
		t.Errorf("it gave %v, and left %q", err, read(t, out))
	}
}

func TestARemovedCellRunsButIsNotOnThePage(t *testing.T) {
	instructions := prose("# Instructions")
	instructions["metadata"] = object{"tags": []string{removedTag}}
	in := write(t, instructions, code(`n := 6 * 7; fmt.Println("working")`, removedTag), code(`display.Markdown(fmt.Sprint("# Answer ", n))`))
	out := filepath.Join(t.TempDir(), "out.html")
	if err := (Runner{}).Run(t.Context(), in, out); err != nil {
		t.Fatal(err)
	}
	page := read(t, out)
	if strings.Contains(page, "Instructions") || strings.Contains(page, "working") || !strings.Contains(page, "<title>Answer 42</title>") {
		t.Error(page)
	}
}
