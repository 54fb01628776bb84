package scores_test

import (
	"archive/zip"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/internal/texttest"
	"evalnb/evallib/scores"
	"evalnb/evallib/significance"
)

type files map[string]string

// folder writes the files, and gives the folder that has them.
func (all files) folder(tb testing.TB) string {
	folder := tb.TempDir()
	for name, content := range all {
		path := filepath.Join(folder, name)
		must(0, os.MkdirAll(filepath.Dir(path), 0o755))
		must(0, os.WriteFile(path, []byte(content), 0o644))
	}
	return folder
}

// summary is "system measure=value …; …", with the attributes in brackets.
func summary(res *evallib.Results) string {
	var systems []string
	for _, system := range res.Systems() {
		text := system
		for _, measure := range res.Measures() {
			text += fmt.Sprintf(" %s=%.4g", measure, res.Value(system, measure))
		}
		systems = append(systems, text)
	}
	return fmt.Sprint(strings.Join(systems, "; "), " ", res.Attributes())
}

const (
	stamp   = "2025-01-02T03-04-05.678"
	later   = "2025-01-09T03-04-05.678"
	mathLog = "m/samples_math_" + stamp + ".jsonl"
	results = "m/results_" + stamp + ".json"
)

// sample is a line of lm-eval's log.
func sample(id int, fields string) string {
	return fmt.Sprintf(`{"doc_id": %d, "doc": {"subject": "s%d", "choices": [1]}, "resps": [["a \"}\\"]], %s}`+"\n", id, id%2, fields)
}

// inspectLog is a JSON log. Each sample is its id, its epoch and its score's value.
func inspectLog(model, status, rest string, samples ...string) string {
	var records []string
	for _, s := range samples {
		f := strings.SplitN(s, " ", 3)
		records = append(records, fmt.Sprintf(`{"id": %s, "epoch": %s, "scores": {"s": {"value": %s}}}`, f[0], f[1], f[2]))
	}
	return fmt.Sprintf("{\n\"version\": 2, \"status\": %q, \"eval\": {\"task\": \"t\", \"model\": %q%s},\n\"samples\": [\n%s]}\n",
		status, model, rest, strings.Join(records, ",\n"))
}

func archive(entries ...string) string {
	var packed strings.Builder
	w := zip.NewWriter(&packed)
	for i := 0; i < len(entries); i += 2 {
		must(must(w.Create(entries[i])).Write([]byte(entries[i+1])))
	}
	must(0, w.Close())
	return packed.String()
}

// claiming is an archive whose sample claims a size.
func claiming(size uint64, content string) string {
	var packed strings.Builder
	w := zip.NewWriter(&packed)
	must(must(w.Create("header.json")).Write([]byte("{}")))
	header := &zip.FileHeader{Name: "samples/1_epoch_1.json", UncompressedSize64: size, CompressedSize64: uint64(len(content))}
	must(must(w.CreateRaw(header)).Write([]byte(content)))
	must(0, w.Close())
	return packed.String()
}

// The values are worked out by hand. says is part of a warning or of the error; without it there must be none.
func TestFiles(t *testing.T) {
	type loader = scores.Loader
	list := func(names ...string) []string { return names }
	twoFilters := sample(0, `"filter": "strict", "em": 0`) + sample(1, `"filter": "strict", "em": 1`) +
		sample(0, `"filter": "loose", "em": 1`) + sample(1, `"filter": "loose", "em": 1`)
	right, wrong := sample(0, `"acc": 1`), sample(0, `"acc": 0`)
	const start = `{"version": 2, "eval": {"task": "t", "model": "m"}}`
	const correct = `{"id": 1, "epoch": 1, "scores": {"s": {"value": "C"}}}`
	for name, c := range map[string]struct {
		files      files
		loader     loader
		want, says string
	}{
		"matrix":             {files: files{"x.csv": "topic,a,b,set\n1,0.5,1,x\n2,0,1,y\n"}, want: "a score=0.25; b score=1 [set]"},
		"matrix, named":      {files{"x.csv": "topic,a,b\n1,0.5,1\n2,0,1\n"}, loader{Measures: list("map")}, "a map=0.25; b map=1 []", ""},
		"matrix of years":    {files: files{"x.csv": "topic,2019,2020\n1,0.5,1\n2,0,1\n"}, want: "2019 score=0.25; 2020 score=1 []"},
		"numbers for names":  {files{"x.csv": "u,2019,2020\nu1,0,1\n"}, loader{}, "2 score=1010; 3 score=1010 []", "Header: true"},
		"a Series":           {files{"x.csv": "0\n0.5\n0.5\n0.5\n"}, loader{}, "x score=0.375 []", "Header: true"},
		"matrix, no ids":     {files: files{"map.csv": "a,b\n0.5,1\n0,1\n"}, want: "a map=0.25; b map=1 []"},
		"matrix with a gap":  {files{"x.csv": "id,a,b\n1,NA,1\n2,0.5,0\n"}, loader{}, "a score=0.5; b score=0.5 []", "a has no score for 1 of the 2 items"},
		"stated systems":     {files{"x.csv": "id,a_f1,b_f1,n\n1,0.5,1,7\n"}, loader{Systems: list("a_f1", "b_f1")}, "a_f1 score=0.5; b_f1 score=1 [n]", ""},
		"stated measures":    {files{"x.csv": "id,a,b\n1,0.5,1\n"}, loader{System: "none"}, "x a=0.5 b=1 []", ""},
		"measure by number":  {files{"x.csv": "id,a,b\n1,0.5,1\n"}, loader{Measures: list("3")}, "x b=1 [a]", ""},
		"misspelt measure":   {files{"x.csv": "id,acc,f1\n1,0.5,1\n"}, loader{Measures: list("ac")}, "", `"acc"`},
		"a row of means":     {files{"x.csv": "id,a,b\nq1,1,1\nq2,0,1\nMean,0.5,1\n"}, loader{}, "a score=0.5; b score=1 []", "left out, as a summary"},
		"a row per system":   {files: files{"x.csv": "system,q1,q2\na,1,0\nb,1,1\n"}, says: "Transposed: true"},
		"the same, stated":   {files{"x.csv": "system,q1,q2\na,1,0\nb,1,1\n"}, loader{Layout: evallib.Layout{Transposed: true}}, "a score=0.5; b score=1 []", ""},
		"a file per system":  {files: files{"a.csv": "id,good,answer\n1,True,x\n2,False,y\n", "b.csv": "id,good,answer\n2,TRUE,z\n1,TRUE,x\n"}, want: "a good=0.5; b good=1 []"},
		"bare numbers":       {files{"a.txt": "0.5\n1\n", "b.txt": "0\n1\n"}, loader{}, "a score=0.75; b score=0.5 []", "pair by position"},
		"id and number":      {files: files{"a.txt": "q1 0.5\nq2 1\n"}, want: "a score=0.75 []"},
		"id to number":       {files: files{"a.json": `{"q1": 0.5, "q2": 1}`}, want: "a value=0.75 []"},
		"pytrec_eval":        {files: files{"a.json": `{"q1": {"map": 0.5, "P_5": 0.2}, "q2": {"map": 1, "P_5": 0.4}}`}, want: "a map=0.75 P_5=0.3 []"},
		"pandas' index":      {files: files{"x.csv": ",utterance,model,loss\n0,u1,a,0.5\n1,u1,b,0.25\n"}, want: "a loss=0.5; b loss=0.25 []"},
		"a word for a score": {files: files{"x.csv": "id,acc\n1,1\n2,0\n3,oops\n"}, says: "x.csv:4"},
		"words for scores": {files{"x.csv": "id,verdict\n1,good\n2,bad\n"},
			loader{Layout: evallib.Layout{Rename: map[string]string{"good": "1", "bad": "0"}}}, "x verdict=0.5 []", ""},
		"undefined items": {files{"x.csv": "item,length,system,f1,n\n1,7,a,NA,1\n2,9,a,0.5,1\n1,7,b,0,1\n2,9,b,1,1\n"}, loader{},
			"a f1=0.5 n=1; b f1=0.5 n=1 [length]", "a f1 leaves out the items"},
		"a score before the system": {files: files{"x.csv": "id,x,system,y\n1,7,a,1\n1,8,b,0\n"}, want: "a x=7 y=1; b x=8 y=0 []"},
		"long, stated":              {files{"x.csv": "q,who,what,much\nq1,a,x,1\nq1,a,y,2\n"}, loader{Item: "q", System: "who", Measure: "what", Value: "much"}, "a x=1 y=2 []", ""},
		"repeated id":               {files: files{"x.csv": "id,acc\n1,1\n1,0\n"}, says: `x.csv:3: x has item "1" twice`},
		"repeat, a cure":            {files: files{"x.csv": "id,part,acc\n1,dev,1\n1,test,0\n"}, says: `scores.Loader{Task: "part"}`},
		"repeated trial":            {files{"x.csv": "id,trial,acc\n1,1,1\n1,1,0\n"}, loader{PassAt: []int{1}}, "", "trial 1 of item"},
		"a file twice":              {files{"a.csv": "id,model,acc\n1,m,1\n", "b.csv": "id,model,acc\n1,m,0\n"}, loader{PassAt: []int{1}}, "", `System: "none"`},
		"tasks":                     {files: files{"x.csv": "task,id,acc\nt,1,1\nt,2,1\nu,1,0\n"}, want: "x acc=0.6667 [task]"},
		"filters":                   {files: files{"x.csv": "id,filter,acc\n1,f,1\n1,g,0\n"}, want: "x acc,f=1 acc,g=0 []"},
		"unequal trials":            {files{"x.csv": "id,seed,acc\n1,1,1\n1,2,0\n2,1,1\n"}, loader{}, "x acc=0.75 []", "from 1 to 2 trials"},
		"rows as trials":            {files{"x.csv": "id,ok\n1,1\n1,0\n1,0\n1,1\n"}, loader{Measures: list("pass@2", "pass^2")}, "x pass@2=0.8333 pass^2=0.1667 ok=0.5 []", ""},
		"graded trials":             {files{"x.csv": "id,ok\n1,0.5\n1,0\n"}, loader{PassAt: []int{2}}, "", "score 0 or 1"},
		"listed trials":             {files: files{"x.jsonl": `{"id": 1, "graded": [true, false]}` + "\n" + `{"id": 2, "graded": [true, true]}`}, want: "x graded=0.75 []"},
		"no such direction":         {files{"x.csv": "id,time\n1,1\n"}, loader{LowerIsBetter: list("tme")}, "", `"time"`},

		"trec_eval": {files: files{"r.eval": "num_ret\t1\t3\nmap\t1\t0.2500\nnum_ret\t2\t4\nmap\t2\t1.0000\nrunid\tall\tx\n" +
			"num_ret\tall\t7\nmap\tall\t0.6250\ngm_map\tall\t0.5000\n"}, want: "r num_ret=7 map=0.625 gm_map=0.5 []"},
		"trec_eval -c":     {files{"r.eval": "map\t1\t0.5000\nmap\tall\t0.2500\n"}, loader{}, "r map=0.5 []", "reported 0.25 for map"},
		"trec_eval, cut":   {files{"r.eval": "map\t1\t0.5000\nmap\t2\t0.2500\n"}, loader{}, "r map=0.375 []", "unfinished"},
		"trec_eval, no -q": {files: files{"r.eval": "runid\tall\tx\nnum_q\tall\t2\nmap\tall\t0.2500\n"}, says: "with -q"},

		"two filters":     {files: files{mathLog: twoFilters}, want: "m em,strict=0.5 em,loose=1 [task subject]"},
		"one filter":      {files{mathLog: twoFilters}, loader{Measures: list("em,loose")}, "m em,loose=1 [task subject]", ""},
		"unnamed filters": {files{mathLog: right + wrong}, loader{}, "m acc,filter1=1 acc,filter2=0 [task subject]", "names no filters"},
		"a sample twice":  {files: files{mathLog: twoFilters + sample(1, `"filter": "loose", "em": 1`)}, says: "jsonl:5"},
		"two tasks":       {files: files{mathLog: right, "m/samples_law_" + stamp + ".jsonl": wrong}, want: "m acc=0.5 [task subject]"},
		"two runs": {files{mathLog: right, "m/samples_math_" + later + ".jsonl": wrong}, loader{},
			"m (" + stamp + ") acc=1; m (" + later + ") acc=0 [task subject]", "several logs"},
		"two settings": {files{"0shot/" + mathLog: right, "5shot/" + mathLog: wrong}, loader{}, "m (0shot) acc=1; m (5shot) acc=0 [task subject]", "several logs"},
		"other questions": {files{"a" + mathLog: sample(0, `"doc_hash": "x", "acc": 1`), "b" + mathLog: sample(0, `"doc_hash": "y", "acc": 1`)},
			loader{}, "am acc=1; bm acc=1 [task subject]", "bm has other questions than am"},
		"corpus metrics": {files{mathLog: sample(0, `"bleu": ["a", "b"], "perplexity": -1`) + sample(1, `"bleu": ["a", "b"], "perplexity": -3`)},
			loader{}, "m perplexity=7.389 [task subject]", "left out (bleu)"},
		"not a mean": {files{mathLog: right, results: `{"model_name": "big", "results": {"math": {"acc,none": 0.5}}}`}, loader{},
			"big acc=1 [task subject]", "reported 0.5 for acc"},
		"an absent task":       {files{mathLog: right, results: `{"n-samples": {"math": {}, "law": {}}}`}, loader{}, "m acc=1 [task subject]", "1 task of the run (law)"},
		"a metric of one task": {files: files{mathLog: right, "m/samples_law_" + stamp + ".jsonl": sample(0, `"em": 0.5`)}, want: "m em=0.5 acc=1 [task subject]"},
		"a dataset column":     {files: files{"x.csv": "item,dataset,system,rand_index\n1,d,a,0.5\n"}, want: "a rand_index=0.5 [dataset]"},
		"NaN":                  {files{mathLog: right + sample(1, `"acc": NaN`)}, loader{}, "m acc=1 [task subject]", "no score for 1 of the 2"},
		"cut line":             {files: files{mathLog: right + right[:50]}, says: "jsonl:2: the JSON ends before"},
		"broken line":          {files: files{mathLog: right + sample(1, `"acc": 1 "x": 2`)}, says: "jsonl:2: this is not valid JSON"},
		"deep line":            {files: files{mathLog: right + sample(1, `"x": `+strings.Repeat("[", 20_000))}, says: "nests deeper"},
		"only totals":          {files: files{results: `{"results": {}, "configs": {}}`}, says: "--log_samples"},
		"a stated path":        {files{mathLog: right + sample(2, `"acc": 0`)}, loader{Item: "doc.subject", Trial: "doc_id"}, "m acc=0.5 [task subject]", ""},

		"grades":  {files: files{"a.json": inspectLog("m", "success", "", `1 1 "C"`, `2 1 "P"`, `3 1 "N"`, `4 1 "Yes"`, `5 1 false`)}, want: "m s=0.5 [task]"},
		"objects": {files: files{"a.json": inspectLog("m", "success", "", `1 1 {"x": "C", "y": 0.25}`)}, want: "m s.x=1 s.y=0.25 [task]"},
		"words":   {files{"a.json": inspectLog("m", "success", "", `1 1 "fine"`, `2 1 1`)}, loader{}, "m s=0.5 [task]", "count as 0"},
		"epochs": {files{"a.json": inspectLog("m", "success", "", `1 1 "C"`, `1 2 "I"`, `2 1 "C"`, `2 2 "C"`)}, loader{PassAt: []int{2}},
			"m s=0.75 pass@2=1 pass^2=0.5 [task]", ""},
		"another reducer": {files{"a.json": inspectLog("m", "success", `, "config": {"epochs_reducer": ["max"]}}, "results": `+
			`{"scores": [{"name": "s", "metrics": {"accuracy": {"value": 1}}}]`, `1 1 "C"`, `1 2 "I"`)}, loader{}, "m s=0.5 [task]", `by "max"`},
		"a failed run":   {files{"a.json": inspectLog("m", "error", "", `1 1 "C"`)}, loader{}, "m s=1 [task]", `unfinished: its status is "error"`},
		"a cut JSON log": {files: files{"a.json": strings.TrimSuffix(inspectLog("m", "success", "", `1 1 "C"`), "]}\n")}, says: "a.json:4: the JSON ends"},
		"still running":  {files{"a.eval": archive("_journal/start.json", start, "samples/1_epoch_1.json", correct)}, loader{}, "m s=1 [task]", "unfinished"},
		"run again": {files{"a.eval": archive("_journal/start.json", start, "samples/1_epoch_1.json", `{"id": 1, "error": {}}`,
			"samples/1_epoch_1.json", correct, "samples/2_epoch_1.json", `{"id": 2, "error": {}}`)}, loader{}, "m s=1 [task]", "1 sample ended in an error (t/2)"},
		"a cut archive":     {files: files{"a.eval": archive("_journal/start.json", start)[:80]}, says: "cut off"},
		"a huge claim":      {files: files{"a.eval": claiming(1<<60, correct)}, says: "EVALNB_MAX_FILE"},
		"a bomb":            {files: files{"a.eval": claiming(1<<30, correct)}, says: "EVALNB_MAX_EXPANSION"},
		"more than claimed": {files: files{"a.eval": claiming(5, correct)}, says: "damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			got, said := "", ""
			if res, err := c.loader.Load(c.files.folder(t)); err != nil {
				said = err.Error()
			} else {
				got, said = summary(res), strings.Join(res.Warnings(), "\n")
			}
			if got != c.want || !strings.Contains(said, c.says) || c.says == "" && said != "" {
				t.Errorf("got %q, saying %q\nwant %q, saying %q", got, said, c.want, c.says)
			}
		})
	}
}

func TestCompareTakesAnItemThatNobodyScored(t *testing.T) {
	res := must(scores.Load(files{"x.csv": "item,system,f1\n1,a,NA\n2,a,1\n3,a,1\n1,b,NA\n2,b,0\n3,b,0.5\n"}.folder(t)))
	// Two of the four ways to swap two items give a difference as large.
	peertest.Near(t, "p", must(significance.Compare(res)).Pair("a", "b", "f1").P, 0.5, 0.02)
}

func TestDirection(t *testing.T) {
	table := files{"x.csv": "id,wer,latency\n1,0.5,2\n"}.folder(t)
	log := files{mathLog: sample(0, `"wer": 1, "latency": 1`), results: `{"higher_is_better": {"math": {"wer": true, "latency": false}}}`}.folder(t)
	for _, c := range []struct {
		folder       string
		stated       []string
		wer, latency bool
	}{{table, nil, true, false}, {table, []string{"latency"}, true, true}, {table, []string{"none"}, false, false}, {log, nil, false, true}} {
		res := must(scores.Loader{LowerIsBetter: c.stated}.Load(c.folder))
		isLower := func(measure string) bool { return res.Scores(res.Systems()[0], measure).Measure().LowerIsBetter }
		if isLower("wer") != c.wer || isLower("latency") != c.latency {
			t.Errorf("%v: %v", c.stated, res.Notes())
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	rows := [][]string{{"id", "system", "acc"}, {"é1", "a", "0.5"}, {"é2", "a", "1"}, {"é1", "b", "0"}, {"é2", "b", "0.5"}}
	log := sample(0, `"acc": 0.5`) + sample(1, `"acc": 1`)
	for _, forms := range []map[string]string{
		texttest.TableForms(t, rows), texttest.SavedForms(t, tasktest.CSV(rows)), texttest.SavedForms(t, log),
		texttest.SavedForms(t, inspectLog("m", "success", "", `1 1 "P"`, `2 1 "C"`)),
	} {
		for form, path := range forms {
			if res, err := scores.Load(path); err != nil || len(res.Items()) != 2 || res.Value(res.Systems()[0], res.Measures()[0]) != 0.75 {
				t.Errorf("%s: %v %v", form, res, err)
			}
		}
	}
	for form, path := range texttest.BrokenForms(t, log) {
		if _, err := scores.Load(path); err == nil {
			t.Errorf("%s was read", form)
		}
	}
}

// Each subset of k trials is tried.
func TestPassAtEqualsEnumeration(t *testing.T) {
	const n = 7
	text := "id,ok\n"
	for passes := range n + 1 {
		for trial := range n {
			text += fmt.Sprintf("c%d,%t\n", passes, trial < passes)
		}
	}
	res := must(scores.Loader{PassAt: []int{1, 2, 3, 4, 5, 6, 7}}.Load(files{"x.csv": text}.folder(t)))
	for passes := range n + 1 {
		var subsets, some, all [n + 1]float64
		for subset := range uint(1 << n) {
			k, passing := bits.OnesCount(subset), bits.OnesCount(subset&(1<<passes-1))
			subsets[k]++
			some[k] += float64(min(passing, 1))
			if passing == k {
				all[k]++
			}
		}
		for k := 1; k <= n; k++ {
			id := fmt.Sprint("c", passes)
			peertest.Near(t, "pass@k", res.Scores("x", fmt.Sprint("pass@", k)).Item(id), some[k]/subsets[k], 1e-12)
			peertest.Near(t, "pass^k", res.Scores("x", fmt.Sprint("pass^", k)).Item(id), all[k]/subsets[k], 1e-12)
		}
	}
}

func TestSlicesEqualCutDownFiles(t *testing.T) {
	const items = 12
	for name, c := range map[string]struct {
		loader scores.Loader
		lines  func(item int, random *rand.Rand) files // an item's part of each file
		header string
	}{
		"trials, with gaps": {scores.Loader{PassAt: []int{2}}, func(item int, random *rand.Rand) files {
			text := ""
			for i := range 6 {
				graded := []string{"NA", "0.25", "0.5", "1"}[random.IntN(4)]
				text += fmt.Sprintf("q%d,%c,%d,%d,%s\n", item, 'a'+i%2, i/2, random.IntN(2), graded)
			}
			return files{"x.csv": text}
		}, "id,system,epoch,ok,f1\n"},
		"trec_eval": {scores.Loader{}, func(item int, random *rand.Rand) files {
			return files{"a.eval": fmt.Sprintf("num_ret\t%d\t%d\nmap\t%[1]d\t%.4[3]f\n", item, random.IntN(9), random.Float64())}
		}, "gm_map\tall\t0.5\n"},
		"lm-eval": {scores.Loader{}, func(item int, random *rand.Rand) files {
			all := files{}
			for _, model := range []string{"a", "b"} {
				path := fmt.Sprintf("%s/samples_t%d_%s.jsonl", model, item/6, stamp)
				all[path] = sample(item%6, fmt.Sprintf(`"filter": "f", "acc": %d`, random.IntN(2))) +
					sample(item%6, fmt.Sprintf(`"filter": "g", "acc": %d`, random.IntN(2)))
			}
			return all
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			load := func(positions []int) *evallib.Results {
				all := files{}
				for _, item := range positions {
					for path, lines := range c.lines(item, rand.New(rand.NewPCG(uint64(item), 1))) {
						if all[path] == "" {
							all[path] = c.header
						}
						all[path] += lines
					}
				}
				return must(c.loader.Load(all.folder(t)))
			}
			whole := load([]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, items - 1})
			tasktest.SlicesEqualCutDown(t, whole, load)

			path := filepath.Join(t.TempDir(), "saved.json")
			must(0, whole.Save(path))
			if got := must(evallib.LoadResults(path)); got.Table().CSV() != whole.Table().CSV() {
				t.Errorf("saved and loaded:\n%v\nbefore:\n%v", got, whole)
			}
			if len(whole.Systems()) > 1 {
				must(significance.Compare(whole))
			}
		})
	}
}

// A log of many blocks keeps its order, its line numbers, and passages that differ only at their ends.
func TestLargeLogs(t *testing.T) {
	const n = 3000
	passage := strings.Repeat(`caf\u00e9 \ud83d\ude00 é\n`, 30)
	for name, format := range map[string]string{
		mathLog:   `{"doc_id": %d, "doc": {"passage": "%s%d"}, "resps": [], "acc": %d}`,
		"m.jsonl": `{"id": %d, "passage": "%s%d", "acc": %d}`,
	} {
		text := tasktest.Lines(n, func(i int) string { return fmt.Sprintf(format, i, passage, i%3, min(i%4, 1)) })
		res := must(scores.Load(files{name: text}.folder(t)))
		clusters := map[string]bool{}
		for _, cluster := range res.Clustered("passage").Scores("m", "acc").Clusters() {
			clusters[cluster] = true
		}
		passages := slices.Collect(maps.Keys(clusters))
		if math.Abs(res.Value("m", "acc")-0.75) > 1e-12 || !strings.HasSuffix(res.Items()[n-1], "2999") ||
			len(passages) != 3 || !strings.HasPrefix(passages[0], "café 😀 é") {
			t.Errorf("%s: %v %q", name, res, passages)
		}
		_, err := scores.Load(files{name: text + `{"id": ]` + "\n" + text}.folder(t))
		peertest.Refused(t, err, ":3001:")
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(sample(0, `"acc": 1`) + sample(1, `"acc": 0`))
	f.Add(inspectLog("m", "success", "", `1 1 "C"`, `1 2 {"a": 1}`))
	f.Add("map\t1\t0.5\ngm_map\tall\t0.5\n")
	f.Add("id,system,trial,ok\n1,a,1,\"[true, false]\"\n")
	path := filepath.Join(f.TempDir(), "x")
	f.Fuzz(func(t *testing.T, text string) {
		must(0, os.WriteFile(path, []byte(text), 0o644))
		if res, err := scores.Load(path); err == nil && res.Explain(res.Systems()[0], res.Items()[0]).String() == "" {
			t.Error("nothing is explained")
		}
	})
}

func loadTable(t *testing.T, table string) *evallib.Results {
	return must(scores.Load(filepath.Join(files{"s.csv": table}.folder(t), "s.csv")))
}

func TestTablesOfEveryShapePoolAlike(t *testing.T) {
	// The geometric mean of 0.1 and 0.4 is 0.2. pytrec_eval gives their logarithms.
	const want = "a gm_map=0.2 num_ret=30 num_retries=2 []"
	for _, table := range []string{
		"item,system,gm_map,num_ret,num_retries\n1,a,0.1,10,1\n2,a,0.4,20,3\n",
		"item,system,gm_map,num_ret,num_retries\n1,a,-2.302585,10,1\n2,a,-0.916291,20,3\n",
		"item,system,measure,value\n1,a,gm_map,0.1\n2,a,gm_map,0.4\n1,a,num_ret,10\n2,a,num_ret,20\n1,a,num_retries,1\n2,a,num_retries,3\n",
	} {
		if got := summary(loadTable(t, table)); got != want {
			t.Errorf("%s: got %s, want %s", table, got, want)
		}
	}
}

func TestAttributesNamedLikeALongTablesColumns(t *testing.T) {
	res := loadTable(t, "item,metric,value,system,accuracy\n1,x,7,a,1\n2,y,8,a,0\n1,x,7,b,1\n2,y,8,b,1\n")
	if got, want := summary(res), "a accuracy=0.5; b accuracy=1 [metric value]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAMeanUnderThePooledMeasuresNameWarns(t *testing.T) {
	res := loadTable(t, "item,system,macro_f1,bleu,f1\n1,a,1,20,1\n2,a,0,30,0\n")
	if got := res.Warnings(); len(got) != 1 || !strings.HasPrefix(got[0], "each of macro_f1, bleu is the mean of the items' own scores") {
		t.Errorf("the warnings are %q", got)
	}
	if got := res.Scores("a", "f1").Warnings(); got != nil {
		t.Errorf("f1 has the warnings %q", got)
	}
}
