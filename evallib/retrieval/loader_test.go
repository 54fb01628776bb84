package retrieval_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/faulttest"
	"evalnb/evallib/internal/texttest"
	"evalnb/evallib/retrieval"
	"evalnb/internal/testenv"
)

// shownOfFolder scores the files called qrels and run.
func shownOfFolder(loader retrieval.Loader, measure string) string {
	gold, err := loader.LoadGold(must(filepath.Glob("qrels.*"))[0])
	if err != nil {
		return err.Error()
	}
	runs, err := loader.LoadSystems("run.*")
	if err != nil {
		return err.Error()
	}
	return faulttest.Shown(retrieval.Evaluate(gold, runs, measure))
}

func TestFaultCases(t *testing.T) {
	for name, measure := range map[string]string{
		"ir-exp-gain-overflow": "ndcg_exp_10", "ir-fields-after-tag": "map", "ir-headerless-a": "map",
		"ir-measure-names-a": "AP(rel=2)", "ir-measure-names-b": "hit_rate@1", "ir-nested-jsonl-a": "map",
		"ir-nested-jsonl-b": "map", "ir-self-retrieval": "ndcg_cut_10", "ir-wrong-cause-a": "map", "ir-wrong-cause-b": "map",
		"xlsx-merged-cells": "map",
	} {
		t.Run(name, func(t *testing.T) { faulttest.Open(t, name).Holds(shownOfFolder(retrieval.Loader{}, measure)) })
	}
	for name, c := range map[string]struct {
		measure string
		cure    retrieval.Loader
	}{
		"ir-headerless-b":        {"map", retrieval.Loader{Grade: "none"}},
		"ir-second-score-column": {"map", retrieval.Loader{Score: "rerank_score"}},
		"ir-taken-for-cranfield": {"ndcg", retrieval.Loader{Grade: "3"}},
	} {
		t.Run(name, func(t *testing.T) {
			faulttest.Open(t, name).IsCuredBy(shownOfFolder(retrieval.Loader{}, c.measure), c.cure, shownOfFolder(c.cure, c.measure))
		})
	}
	t.Run("scores-transposed-a", func(t *testing.T) {
		c, cure := faulttest.Open(t, "scores-transposed-a"), retrieval.Loader{Layout: evallib.Layout{Transposed: true}}
		c.IsCuredBy(faulttest.Shown(retrieval.LoadScores("m.csv", "map")), cure, faulttest.Shown(cure.LoadScores("m.csv", "map")))
	})
	t.Run("scores-lower-is-better", func(t *testing.T) {
		c := faulttest.Open(t, "scores-lower-is-better")
		c.Holds(fmt.Sprint(must(retrieval.LoadScores("wer.csv", "WER")).Scores("large", "WER").Measure().LowerIsBetter))
	})
	t.Run("xlsx-formula-not-computed", func(t *testing.T) {
		faulttest.Open(t, "xlsx-formula-not-computed").Holds(faulttest.Shown(retrieval.LoadScores("scores.xlsx", "map")))
	})
}

func shown(value interface {
	MIMEBundle() (map[string][]byte, error)
}, err error) string {
	if err != nil {
		return err.Error()
	}
	return string(must(value.MIMEBundle())["text/plain"])
}

// wantCure checks that a message has a cure, if one is given, and no warning if the loader states nothing.
func wantCure(t *testing.T, message string, loader retrieval.Loader, cure string) {
	t.Helper()
	if cure != "" && !strings.Contains(message, "retrieval.Loader{"+cure+"}") {
		t.Errorf("no Loader{%s} in %s", cure, message)
	}
	if fmt.Sprint(loader) == fmt.Sprint(retrieval.Loader{}) && strings.Contains(message, "Warning") {
		t.Errorf("a needless warning in %s", message)
	}
}

// Each file ranks b, a, c for topic 1, and d for topic 2.
func TestLayoutsOfRuns(t *testing.T) {
	type L = retrieval.Loader
	for _, c := range []struct {
		text   string
		loader L
		cure   string
	}{
		{text: "1 Q0 b 1 3 x # 7\n1 Q0 a 2 2 x\n1 Q0 c 3 1 x a, b; \"c\n2 Q0 d 1 1 x {\"t\": 1}\n"},
		{text: "1 Q0 b 1 3 x\tTides\n1 Q0 a 2 2 x\tThe sea\n1 Q0 c 3 1 x\tA, b, 3\n2 Q0 d 1 1 x\tMoon and water\n"},
		{text: "1\tQ0\tb\t1\t3\tx\tTides\n1\tQ0\ta\t2\t2\tx\n1\tQ0\tc\t3\t1\tx\tA b\tc\n2\tQ0\td\t1\t1\tx\n"},
		{text: "topic\tdocument\tscore\tnote\n1\tb\t3\tok 7\n1\ta\t2\t\n1\tc\t1\tok\n2\td\t1\tsee 2 and 3\n"},
		{text: "1,b,0,9\n1,a,1,8\n1,c,2,7\n2,d,0,9\n"},
		{text: `{"qid": 1, "hits": [{"doc_id": "a", "score": 2}, {"doc_id": "b", "score": 3}, {"doc_id": "c", "score": 1}]}
			{"qid": 2, "hits": [{"doc_id": "d", "score": 1}]}`, loader: L{Score: "hits.score"}},
		{text: `{"qid": 3, "hits": []}` + "\n" + `{"qid": 1, "hits": [{"id": "b"}, {"id": "a"}, {"id": "c"}]}
			{"qid": 2, "hits": [{"id": "d"}]}`},
		{text: `[{"query_id": 1, "docids": ["b", "a", "c"], "scores": [3, 2, 1]}, {"query_id": 2, "docids": ["d"], "scores": [1]}]`},
		{text: `{"id": "1", "retrieved": ["b", "a", "c"]}` + "\n" + `{"id": "2", "retrieved": ["d"]}`},
		{text: `{"1": [["b", 3], ["c", 1], ["a", 2]], "2": [["d", 1]]}`},
		{text: `{"1": [{"docid": "b", "score": 3}, {"docid": "a", "score": 2}, {"docid": "c", "score": 1}],
			"2": [{"docid": "d", "score": 1}]}`},
		{text: `{"run": [{"qid": 1, "docno": "b", "rank": 1}, {"qid": 1, "docno": "a", "rank": 2},
			{"qid": 1, "docno": "c", "rank": 3}, {"qid": 2, "docno": "d", "rank": 1}]}`},
		{text: `{"qid": {"0": 1, "1": 1, "2": 1, "3": 2}, "docno": {"0": "b", "1": "a", "2": "c", "3": "d"},
			"score": {"0": 3, "1": 2, "2": 1, "3": 1}}`},
		{text: `{"0": {"0": 1, "1": 1, "2": 1, "3": 2}, "1": {"0": "b", "1": "a", "2": "c", "3": "d"},
			"2": {"0": 0.3, "1": 0.2, "2": 0.1, "3": 0.1}}`},
		{text: "qid\tdoc_ids\tscores\n1\t['b', 'a', 'c']\t[3, 2, 1]\n2\t['d']\t[1]\n"},
		{text: "qid,doc_ids\n1,\"['b', 'a', 'c']\"\n2,['d']\n"},
		{"qid\tdoc_ids\n1\tb|a|c\n2\td\n", L{Layout: evallib.Layout{ListSeparator: "|"}}, ""},
		{"1 b\n1 a\n1 c\n2 d\n", L{Score: "none"}, `Score: "none"`},
		{"1 b 30\n1 a 20\n1 c 1\n2 d 4\n", L{Score: "3"}, `Score: "3"`},
		{"1 a 20\n1 b 10\n1 c 30\n2 d 40\n", L{Rank: "3"}, `Rank: "3"`},
		{"1 Q0 b 0.9\n1 Q0 a 0.8\n1 Q0 c 0.7\n2 Q0 d 0.1\n", L{Score: "4"}, `Score: "4"`},
		{"1 Q0 b 1 0.1 x\n1 Q0 a 2 0.2 x\n1 Q0 c 3 0.3 x\n2 Q0 d 1 0.1 x\n", L{Distance: "5"}, `Distance: "5"`},
		{"1 Q0 b 1 0.5 x\n1 Q0 a 2 0.2 x\n1 Q0 c 3 0.3 x\n2 Q0 d 1 0.1 x\n", L{Score: "none"}, `Score: "none"`},
		{"qid,docno,distance\n1,c,3\n1,b,1\n1,a,2\n2,d,1\n", L{Distance: "distance"}, `Distance: "distance"`},
		{"qid,docno,bm25,ce\n1,a,3,2\n1,b,1,3\n1,c,2,1\n2,d,1,1\n", L{Score: "ce"}, `Score: "ce"`},
		{"qid,url,score\n1,a,2\n1,b,3\n1,c,1\n2,d,1\n", L{Document: "url"}, `Document: "url"`},
		{"qid,docno,rank,score\n1,a,2,9\n1,b,1,1\n1,c,3,5\n2,d,1,1\n", L{Rank: "rank"}, ""},
		{"b::3::1\na::2::1\nc::1::1\nd::1::2\n", L{Topic: "3", Document: "1", Score: "2", Layout: evallib.Layout{Separator: "::"}}, ""},
		{`{"query": {"qid": 1}, "candidates": [{"docid": "b", "score": 1}, {"docid": "a", "score": 5}, {"docid": "c", "score": 3}]}
			{"query": {"qid": 2}, "candidates": [{"docid": "d", "score": 1}]}`, L{Score: "none"}, `Score: "none"`},
		{`{"n": 1, "out": [{"url": "b"}, {"url": "a"}, {"url": "c"}]}` + "\n" + `{"n": 2, "out": [{"url": "d"}]}`,
			L{Topic: "n", Document: "out.url"}, ""},
	} {
		wantCure(t, shown(runOf(c.text)), c.loader, c.cure)
		if run, err := c.loader.ReadSystem("run", strings.NewReader(c.text)); err != nil {
			t.Errorf("%s: %v", c.text, err)
		} else {
			wantEqual(t, c.text, fmt.Sprint(run.Topics(), run.Documents("1"), run.Documents("2")), "[1 2] [b a c] [d]")
			wantCure(t, shown(run, nil), L{}, "")
		}
	}
}

func TestLayoutsOfJudgments(t *testing.T) {
	type L = retrieval.Loader
	for _, c := range []struct {
		text   string
		loader L
		cure   string
	}{
		{text: `{"qid": 1, "relevant_docs": ["a", "b"]}` + "\n" + `{"qid": 2, "relevant_docs": ["c"]}`},
		{text: `{"query_id": 1, "positive_passages": [{"docid": "a"}, {"docid": "b"}]}
			{"query_id": 2, "positive_passages": [{"docid": "c"}]}`},
		{"qid,pid\n1,a\n1,b\n2,c\n", L{Grade: "none"}, `Grade: "none"`},
		{"1 a 1 0 0.5\n1 b 1 1 1\n2 c 1 1 0.25\n", L{Document: "2", Grade: "3"}, `Document: "2", Grade: "3"`},
		{"1 0 a 2 1\n1 0 b 3 1\n2 0 c 1 1\n", L{Document: "3", Grade: "5"}, `Document: "3", Grade: "5"`},
		{"qid,docid,ann,bob\n1,a,0,1\n1,b,2,1\n2,c,0,1\n", L{Grade: "bob"}, `Grade: "bob"`},
		{"qid,docid,label\n1,a,yes\n1,b,yes\n1,x,?\n2,c,yes\n",
			L{Layout: evallib.Layout{Missing: []string{"?"}, Rename: map[string]string{"yes": "1"}}},
			`Layout: evallib.Layout{Rename: map[string]string{"yes":"1"}}`},
		{"% made today\n1 0 a 1\n1 0 b 1\n% 1 x 1\n2 0 c 1\n", L{Layout: evallib.Layout{Comment: "%"}}, ""},
	} {
		wantCure(t, shown(goldOf(c.text)), c.loader, c.cure)
		if gold, err := c.loader.ReadGold(strings.NewReader(c.text)); err != nil {
			t.Errorf("%s: %v", c.text, err)
		} else {
			wantEqual(t, c.text, gradesIn(gold), values{"1": {"a": 1, "b": 1}, "2": {"c": 1}})
		}
	}
}

func TestWhatFollowsATagHidesNoDamage(t *testing.T) {
	start := lines(5, "1 Q0 d%[1]d %[1]d -%[1]d x")
	for _, line := range []string{"1 Q0 Apollo 11 6 -6 x", "1 Q0 a 6 -6 x1 Q0 b 7 -7 x", "1 Q0 a 6 -6"} {
		_, err := runOf(start + line + "\n")
		wantError(t, err, "run:6: the line has")
	}
}

func TestLoadedValuesShowTheirFirstRows(t *testing.T) {
	text := strings.Join(strings.Fields(shown(runOf("text,score,docno,qid\nhello,2.5,a,7\n"))), " ")
	for _, want := range []string{"Topic (qid) Document (docno) Score (score) 7 a 2.5", `not "text"`} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in %s", want, text)
		}
	}
}

func TestSpareColumnsDescribeTopics(t *testing.T) {
	gold := must(goldOf("qid,set,docno,rel,judge\n1,hard,a,1,ann\n1,hard,b,0,bob\n2,easy,c,1,ann\n3,hard,d,1,ann\n"))
	res := must(retrieval.Evaluate(gold, []*retrieval.System{must(runOf("1 Q0 a 1 1 x\n"))}))
	wantEqual(t, "hard", res.Where("set", "hard").Items(), []string{"1", "3"})
	wantEqual(t, "attributes", res.Attributes(), []string{"set", "relevant", "judged"})
}

func TestASheetWithAColumnOfRareNotes(t *testing.T) {
	rows := [][]string{{"qid", "docno", "score", "note"}, {"1", "a", "2", ""}, {"1", "b", "1", "odd one"}, {"2", "c", "1", ""}}
	for name, path := range texttest.TableForms(t, rows) {
		if runs, err := retrieval.LoadSystems(path); err != nil {
			t.Errorf("%s: %v", name, err)
		} else {
			wantEqual(t, name, scoresIn(runs[0]), values{"1": {"a": 2, "b": 1}, "2": {"c": 1}})
		}
	}
}

func TestLayoutsOfScores(t *testing.T) {
	turned := retrieval.Loader{Layout: evallib.Layout{Transposed: true}}
	for text, loader := range map[string]retrieval.Loader{
		"system,301,302\na,0.25,0.75\nb,0.1,0.2\n":                     turned,
		",301,302\na,0.25,0.75\nb,0.1,0.2\n":                           turned,
		"name,topic_1,topic_2,mean\na,0.25,0.75,0.5\nb,0.1,0.3,0.2\n":  turned,
		"n,length,a,b\n1,4,0.25,0.1\n2,4,0.75,0.2\n":                   {Topic: "n", Systems: []string{"a", "b"}},
		`{"a": {"301": 0.25, "302": 0.75}, "b": {"301": 0, "302": 1}}`: {},
	} {
		path := testenv.WriteFile(t, "scores", text)
		res := must(loader.LoadScores(path, "map"))
		wantEqual(t, text, fmt.Sprint(res.Systems(), res.Value("a", "map")), "[a b] 0.5")
		if loader.Layout.Transposed {
			wantCure(t, faulttest.Shown(retrieval.LoadScores(path, "map")), loader, "Layout: evallib.Layout{Transposed: true}")
		}
	}
	path := testenv.WriteFile(t, "scores", "topic,a\n1,30\n2,40\n")
	wantEqual(t, "stated", must(retrieval.Loader{LowerIsBetter: true}.LoadScores(path, "ms")).Scores("a", "ms").Measure().LowerIsBetter, true)
}
