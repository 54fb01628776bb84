package retrieval_test

import (
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/retrieval"
)

func TestNestedRunsAreOfferedACallThatReadsThem(t *testing.T) {
	gold := tasktest.Must(retrieval.ReadGold(strings.NewReader("q1 0 d1 1\nq2 0 d1 1\n")))
	for run, cure := range map[string]retrieval.Loader{
		`{"qid": "q1", "results": [["d1", 2], ["d2", 1]]} {"qid": "q2", "results": [["d1", 1], ["d2", 2]]}`: {
			Document: "value.0", Score: "value.1", Layout: evallib.Layout{Rows: "results"}},
		`{"qid": "q1", "hits": [{"pmid": "d1"}]} {"qid": "q2", "hits": [{"pmid": "d2"}, {"pmid": "d1"}]}`: {
			Document: "hits.pmid"},
		`{"name": "bm25", "run": {"q1": {"d1": 2}, "q2": {"d1": 1, "d2": 2}}}`: {Layout: evallib.Layout{Rows: "run"}},
	} {
		call, _, _ := strings.Cut(textfile.Call{Loader: cure, Method: "ReadSystem"}.With(nil), "ReadSystem")
		if _, err := retrieval.ReadSystem("s", strings.NewReader(run)); err == nil || !strings.Contains(err.Error(), call) {
			t.Errorf("%s: got %v; want %s", run, err, call)
		}
		system := tasktest.Must(cure.ReadSystem("s", strings.NewReader(run)))
		res := tasktest.Must(retrieval.Evaluate(gold, []*retrieval.System{system}, "map"))
		if got, want := res.Value("s", "map"), (1+0.5)/2; got != want {
			t.Errorf("%s: got %v; want %v", run, got, want)
		}
	}
}
