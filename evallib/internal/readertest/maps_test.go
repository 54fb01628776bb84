package readertest

import (
	"fmt"
	"strings"
	"testing"

	"evalnb/evallib/classification"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/retrieval"
)

// By its value d1 is first, and by its place second.
func TestTheValuesOfAMapOrderItsDocuments(t *testing.T) {
	gold := tasktest.Must(retrieval.ReadGold(strings.NewReader("q1 0 d1 1\nq1 0 d2 0\n")))
	const scores, reversed = `{"d2": 1, "d1": 2}`, `{"d2": 2, "d1": 1}`
	p := pastingOf[retrieval.Loader](gold, retrieval.Evaluate, "map", 1)
	after := func(first, line string) string { return first + "\n" + line + "\n" }
	p.check(t, map[string]int{
		after(`{"qid": "q0", "docs": []}`, `{"qid": "q1", "docs": `+scores+`}`):             0,
		after(`{"qid": "q0", "docs": null}`, `{"qid": "q1", "docs": `+scores+`}`):           0,
		after(`{"qid": "q0"}`, `{"qid": "q1", "docs": `+reversed+`, "scores": `+scores+`}`): 0,
		after(`{"qid": "q0"}`, `{"qid": "q1", "distances": `+reversed+`}`):                  1,
		after(`{"qid": "q0"}`, `{"qid": "q1", "ranks": `+reversed+`}`):                      1,
		after("qid,docs\nq0,[]", `q1,"{'d2': np.float32(1.0), 'd1': np.float32(2.0)}"`):     0,
	})
	two := after(`{"qid": "q0"}`, `{"qid": "q1", "docs": `+reversed+`, "second": `+scores+`}`)
	if err := p.follow(retrieval.Loader{Score: "second"}, two, 0); err != nil {
		t.Error(err)
	}
	if err := p.follow(retrieval.Loader{Score: "none"}, "qid,docs\nq1,\"{'d1': 1, 'd2': 2}\"\n", 0); err != nil {
		t.Error(err)
	}
	unsorted := "qid,docs\nq1,\"{'d2': 1, 'd1': 7, 'd3': 2}\"\n"
	if said := tasktest.Must(p.score(retrieval.Loader{}, unsorted)).Warnings(); len(said) > 0 {
		t.Errorf("a map has no order to disagree with: %q", said)
	}
	const ranks = `{"qid": "q1", "docs": {"d2": 2, "d1": 1, "d3": 3}}` + "\n" + `{"qid": "q0", "docs": {"d1": 1}}` + "\n"
	cures := offered[retrieval.Loader](strings.Join(tasktest.Must(p.score(retrieval.Loader{}, ranks)).Warnings(), "\n"))
	if len(cures) != 2 || p.follow(cures[1], ranks, 0) != nil {
		t.Errorf("no call reads a map of ranks: %+v", cures)
	}
	if said := tasktest.Must(p.score(retrieval.Loader{}, `{"q1": {"d1": 3, "d2": 2, "d3": 1}}`)).Warnings(); len(said) > 0 {
		t.Errorf("pytrec_eval's form holds scores: %q", said)
	}
	mixed := after(`{"qid": "q0", "docs": ["d1"]}`, `{"qid": "q1", "docs": `+scores+`}`)
	if _, err := p.score(retrieval.Loader{}, mixed); err == nil {
		t.Error("a map below a list was read without its values")
	}
}

func TestAGradeOfZeroInAMapIsNotRelevant(t *testing.T) {
	for _, text := range []string{
		`{"qid": "q0", "docs": []}` + "\n" + `{"qid": "q1", "docs": {"d1": 1, "d2": 0}}`,
		`{"qid": "q0"}` + "\n" + `{"qid": "q1", "docs": {"d1": 1, "d2": 5}, "labels": {"d1": 1, "d2": 0}}`,
	} {
		gold := tasktest.Must(retrieval.ReadGold(strings.NewReader(text)))
		pastingOf[retrieval.Loader](gold, retrieval.Evaluate, "map", 0.5).check(t, map[string]int{`{"q1": ["d2", "d1"]}`: 0})
	}
}

// rankedFrom gives a pipeline's list of 12 classes, with this one first.
func rankedFrom(prefix string, first int) string {
	var records []string
	for place := range 12 {
		score := float64(12-place) / 78
		records = append(records, fmt.Sprintf(`{"label": "%s%d", "score": %v}`, prefix, (first+place)%12, score))
	}
	return "[" + strings.Join(records, ", ") + "]"
}

func TestZeroShotListsNeedNoSequence(t *testing.T) {
	const lists = `{"labels": ["b", "a"], "scores": [0.9, 0.1]}` + "\n" + `{"labels": ["a", "b"], "scores": [0.8, 0.2]}` + "\n"
	gold := tasktest.Must(classification.NewGold("b", "b"))
	pastingOf[classification.Loader](gold, classification.Evaluate, "accuracy", 0.5).check(t, map[string]int{lists: 0})
}

func TestRankedClassesKeepTheirNames(t *testing.T) {
	var labels []string
	var numbered, besideGold, spread string
	for class := range 12 {
		labels = append(labels, fmt.Sprint(class))
		numbered += rankedFrom("LABEL_", class) + "\n"
		besideGold += fmt.Sprintf(`{"text": "t%d", "label": %[1]d, "out": %s}`+"\n", class, rankedFrom("", 0))
		spread += fmt.Sprintf(`{"0": {"label": "%d", "score": 0.6}`, class)
		for place := 1; place < 12; place++ {
			spread += fmt.Sprintf(`, "%d": {"label": "%d", "score": 0.01}`, place, (class+place)%12)
		}
		spread += "}\n"
	}
	gold := tasktest.Must(classification.NewGold(labels...))
	p := pastingOf[classification.Loader](gold, classification.Evaluate, "accuracy", 1)
	p.check(t, map[string]int{numbered: 1})
	if _, err := p.score(classification.Loader{Classes: labels}, numbered); err == nil {
		t.Error("Classes was matched with lists that have no fixed order")
	}
	said := func(text string) string {
		return strings.Join(tasktest.Must(p.score(classification.Loader{}, text)).Warnings(), "\n")
	}
	if !strings.Contains(said(spread), "sorted by score") {
		t.Errorf("ranks were taken for classes: %q", said(spread))
	}
	cures := offered[classification.Loader](said(besideGold))
	if p.want = 1.0 / 12; len(cures) == 0 || p.follow(cures[0], besideGold, 0) != nil {
		t.Errorf("no call scores the ranked classes: %q", said(besideGold))
	}
}
