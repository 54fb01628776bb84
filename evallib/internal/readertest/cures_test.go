package readertest

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"io"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/classification"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/ner"
	"evalnb/evallib/retrieval"
	"evalnb/evallib/temporal"
)

var printedLoader = regexp.MustCompile(`(\w+\.Loader\{.*?\})\.(Read|Load)`)

// offered gives the Loaders that a message prints, as a user who pastes them would get them.
func offered[Loader any](message string) (loaders []Loader) {
	for _, match := range printedLoader.FindAllStringSubmatch(message, -1) {
		var loader Loader
		assign(reflect.ValueOf(&loader).Elem(), tasktest.Must(parser.ParseExpr(match[1])))
		loaders = append(loaders, loader)
	}
	return loaders
}

func assign(to reflect.Value, source ast.Expr) {
	text := func(e ast.Expr) string { return tasktest.Must(strconv.Unquote(types.ExprString(e))) }
	switch to.Kind() {
	case reflect.String:
		to.SetString(text(source))
	case reflect.Bool:
		to.SetBool(types.ExprString(source) == "true")
	case reflect.Int:
		to.SetInt(int64(tasktest.Must(strconv.Atoi(types.ExprString(source)))))
	case reflect.Slice:
		for _, element := range source.(*ast.CompositeLit).Elts {
			to.Set(reflect.Append(to, reflect.ValueOf(text(element))))
		}
	case reflect.Map:
		to.Set(reflect.MakeMap(to.Type()))
		for _, element := range source.(*ast.CompositeLit).Elts {
			pair := element.(*ast.KeyValueExpr)
			to.SetMapIndex(reflect.ValueOf(text(pair.Key)), reflect.ValueOf(text(pair.Value)))
		}
	default:
		for _, element := range source.(*ast.CompositeLit).Elts {
			pair := element.(*ast.KeyValueExpr)
			assign(to.FieldByName(types.ExprString(pair.Key)), pair.Value)
		}
	}
}

// A pasting is a task's Loader with a gold standard, on which every system of a test has one value.
type pasting[Loader any] struct {
	score   func(l Loader, system string) (*evallib.Results, error)
	measure string
	want    float64
}

// follow pastes the calls that errors offer, one after another, until one gives the wanted value.
func (p pasting[Loader]) follow(l Loader, system string, pastes int) error {
	res, err := p.score(l, system)
	if err == nil {
		if got := res.Value("s", p.measure); !(math.Abs(got-p.want) < 1e-9) {
			return fmt.Errorf("%+v gives %v, and not %v; %q", l, got, p.want, res.Warnings())
		}
		return nil
	}
	for _, next := range offered[Loader](err.Error()) {
		if pastes == 0 {
			break
		}
		failure := p.follow(next, system, pastes-1)
		if failure == nil {
			return nil
		}
		err = errors.Join(err, failure)
	}
	return err
}

// check takes, for each system's file, the number of calls that its user has to paste.
func (p pasting[Loader]) check(t *testing.T, systems map[string]int) {
	t.Helper()
	for system, pastes := range systems {
		var unset Loader
		if err := p.follow(unset, system, pastes); err != nil {
			t.Errorf("%s\n%v", system, err)
		}
	}
}

type systemReader[System any] interface {
	ReadSystem(name string, r io.Reader) (*System, error)
}

func pastingOf[Loader systemReader[System], Gold, System any](gold *Gold,
	evaluate func(*Gold, []*System, ...string) (*evallib.Results, error), measure string, want float64) pasting[Loader] {
	score := func(l Loader, text string) (*evallib.Results, error) {
		system, err := l.ReadSystem("s", strings.NewReader(text))
		if err != nil {
			return nil, err
		}
		return evaluate(gold, []*System{system}, measure)
	}
	return pasting[Loader]{score, measure, want}
}

// The relevant document is first for q1 and second for q2.
func TestRunsThatMapDocumentsToScores(t *testing.T) {
	gold := tasktest.Must(retrieval.ReadGold(strings.NewReader(
		`{"qid": "q1", "labels": {"d1": 1, "d2": 0}}` + "\n" + `{"qid": "q2", "labels": {"d1": 1}}`)))
	lines := func(format string) string {
		return fmt.Sprintf(format+"\n"+format+"\n", "q1", `{"d2": 1, "d1": 2.5}`, "q2", `{"d1": 1, "d3": 2}`)
	}
	p := pastingOf[retrieval.Loader](gold, retrieval.Evaluate, "map", (1+0.5)/2)
	p.check(t, map[string]int{
		lines(`{%q: %s}`):                  0,
		lines(`{"qid": %q, "scores": %s}`): 0,
		lines(`{"query_id": %q, "results": %s, "timing": {"ms": 3}}`):          0,
		lines(`{"qid": %q, "query": "why", "bm25": %s}`):                       1,
		lines(`{"name": %q, "docs": %s}`):                                      1,
		`{"q1": ["d1", "d2"]}` + "\n" + `{"q2": ["d3", "d1"]}`:                 0,
		"qid,scores\nq1,\"{'d2': 1, 'd1': 2.5}\"\nq2,\"{'d1': 1, 'd3': 2}\"\n": 0,
	})
	distances := strings.NewReplacer("2.5", "0.5", `"d3": 2`, `"d3": 0`).Replace(lines(`{"qid": %q, "far": %s}`))
	if err := p.follow(retrieval.Loader{Distance: "far"}, distances, 0); err != nil {
		t.Error(err)
	}
}

// The first labels are sad, joy and joy, of which two are right.
func TestClassesRankedByAPipeline(t *testing.T) {
	gold := tasktest.Must(classification.NewGold("sad", "joy", "fear"))
	lists := []string{
		`[{"label": "sad", "score": 0.7}, {"label": "joy", "score": 0.2}, {"label": "fear", "score": 0.1}]`,
		`[{"label": "joy", "score": 0.8}, {"label": "fear", "score": 0.15}, {"label": "sad", "score": 0.05}]`,
		`[{"label": "joy", "score": 0.5}, {"label": "fear", "score": 0.4}, {"label": "sad", "score": 0.1}]`,
	}
	lines := func(format string) string {
		return fmt.Sprintf(strings.Repeat(format+"\n", 3), lists[0], lists[1], lists[2])
	}
	whole := "[" + strings.Join(lists, ", ") + "]"
	withoutLast := func(text string) string { return regexp.MustCompile(`, \{[^{]*\}\]`).ReplaceAllString(text, "]") }
	complete := map[string]int{
		whole:       0,
		lines("%s"): 0,
		lines(`{"text": "a", "seconds": 1, "output": %s}`):                                        0,
		"text,seconds,top\n" + strings.NewReplacer(`"`, "'", "<", `"`).Replace(lines("a,1,<%s<")): 0,
		strings.NewReplacer("fear", "LABEL_0", "joy", "LABEL_1", "sad", "LABEL_2").Replace(whole): 1,
		`{"sequence": "a", "labels": ["sad", "joy", "fear"], "scores": [0.7, 0.2, 0.1]}
{"sequence": "b", "labels": ["joy", "fear", "sad"], "scores": [0.8, 0.15, 0.05]}
{"sequence": "c", "labels": ["joy", "fear", "sad"], "scores": [0.5, 0.4, 0.1]}`: 0,
	}
	logLoss := -(math.Log(0.7) + math.Log(0.8) + math.Log(0.4)) / 3
	pastingOf[classification.Loader](gold, classification.Evaluate, "log_loss", logLoss).check(t, complete)
	accuracy := pastingOf[classification.Loader](gold, classification.Evaluate, "accuracy", 2.0/3)
	accuracy.check(t, complete)
	accuracy.check(t, map[string]int{
		withoutLast(whole): 1, withoutLast(withoutLast(whole)): 1, withoutLast(lines(`{"output": %s}`)): 1,
	})
}

// The system finds two of the three entities, and nothing else.
func TestTagsInRowsOfJSONOrJoinedBySpaces(t *testing.T) {
	gold := tasktest.Must(ner.ReadGold(strings.NewReader("Ann B-PER\nLee I-PER\nleft O\n\nto O\nRome B-LOC\n\nBo B-PER\nran O\n")))
	rows := func(format string) string {
		return fmt.Sprintf(strings.Repeat(format+"\n", 3), "Ann Lee left", "B-PER I-PER O", "to Rome", "O O", "Bo ran", "B-PER O")
	}
	pastingOf[ner.Loader](gold, ner.Evaluate, "recall", 2.0/3).check(t, map[string]int{
		`[[["Ann","Lee","left"],["B-PER","I-PER","O"]],[["to","Rome"],["O","O"]],[["Bo","ran"],["B-PER","O"]]]`:       1,
		`[[1,["Ann","Lee","left"],["B-PER","I-PER","O"]],[2,["to","Rome"],["O","O"]],[3,["Bo","ran"],["B-PER","O"]]]`: 1,
		`[["Ann","B-PER"],["Lee","I-PER"],["left","O"],["to","O"],["Rome","O"],["Bo","B-PER"],["ran","O"]]`:           1,
		rows(`[%q, %q]`):                       2,
		rows(`{"text": %q, "tags": %q}`):       1,
		"sentence,tags\n" + rows("%s,%s"):      1,
		"text;labels;n\n" + rows("%s;%s;1"):    1,
		"tokens\tner\n" + rows("%s\t%s"):       1,
		`"text" "tags"` + "\n" + rows("%q %q"): 1,
	})
}

func TestATableWithoutItsHeaderIsOfferedNoCallThatLosesARow(t *testing.T) {
	const rows = "d1,a,before,b\nd1,b,before,c\nd2,a,meets,b\n"
	gold := tasktest.Must(temporal.ReadGold(strings.NewReader("document,first,relation,second\n" + rows)))
	p := pastingOf[temporal.Loader](gold, temporal.Evaluate, "recall", 1)
	for _, system := range []string{rows, `[["d1","a","before","b"],["d1","b","before","c"],["d2","a","meets","b"]]`} {
		_, err := p.score(temporal.Loader{}, system)
		cures := offered[temporal.Loader](fmt.Sprint(err))
		if len(cures) != 1 {
			t.Fatalf("%s: got %v; want one call", system, err)
		}
		if err := p.follow(cures[0], system, 0); err != nil {
			t.Error(err)
		}
	}
}
