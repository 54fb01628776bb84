// Package scores reads per-item scores that another tool computed, so that they can be tested, sliced and plotted.
//
//	res := scores.Load("logs") // a folder with the logs of two models
//	significance.Compare(res)
//	res.By("task")
//
// It reads long and wide tables, the output of trec_eval -q, the sample logs of lm-evaluation-harness,
// and the .eval and .json logs of Inspect.
package scores

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Loader states what to read. Each column takes a heading, a dotted JSON path, or its number from 1;
// "none" says that there is no such column. The zero Loader goes by the headings.
//
//	scores.Loader{Item: "problem", Measures: []string{"solved"}, PassAt: []int{1, 5}}.Load("out/*.jsonl")
type Loader struct {
	Item   string // the ids; with "none", items pair by position
	System string // the systems' names; with "none", each file is one system

	// Measures are the measures to keep: columns of scores, or names in a long table or a log.
	// Where the file doesn't name its one measure, this gives it a name.
	Measures []string

	// LowerIsBetter names measures such as latency. Those that a log marks so, and usual ones
	// such as wer and loss, are known without it, unless the list has "none".
	LowerIsBetter []string

	// PassAt adds two measures for each k. Of an item with n trials, c of them passed:
	//
	//	pass@k = 1 − C(n−c, k) / C(n, k)   the chance that at least one of k trials passes
	//	pass^k = C(c, k) / C(n, k)         the chance that all k pass
	//
	// With 2 passes in 4 trials, pass@2 is 5/6 and pass^2 is 1/6.
	// Once it is set, a file's rows for the same item count as its trials.
	PassAt []int

	Trial  string // numbers an item's repeated trials, as an epoch or a seed does; they are averaged
	Task   string // tells apart items whose ids start again in each task
	Filter string // tells apart ways of scoring one answer; each gives a measure of its own

	Measure string   // in a long table, the column that names each row's measure
	Value   string   // in a long table, the column of scores
	Systems []string // in a table with a column for each system, those columns

	Layout evallib.Layout
}

// Load reads the scores in files, in folders, or in what patterns such as "out/*.jsonl" match.
//
// A system's value is the mean of its items' scores. That is not the pooled F or BLEU of the
// same items: for those, evaluate the outputs with their task's package.
func Load(patterns ...string) (*evallib.Results, error) { return Loader{}.Load(patterns...) }

// Load is the function [Load] with these settings.
func (l Loader) Load(patterns ...string) (*evallib.Results, error) {
	request, err := l.request(patterns)
	if err != nil {
		return nil, err
	}
	files, passedOver, err := findFiles(patterns)
	if err != nil {
		return nil, err
	}
	request.isOneFile = len(files) == 1
	sheets := make([]*sheet, len(files))
	err = task.Parallel("loading scores", len(files), func(i int) (err error) {
		sheets[i], err = request.read(files[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	j := &join{request: request, sheets: sheets, said: passedOver}
	return j.results()
}

// A request is one call of Load.
type request struct {
	Loader
	call      textfile.Call
	wanted    []string // the Measures, without pass@k and pass^k
	passes    []pass
	isOneFile bool
}

func (l Loader) request(patterns []string) (*request, error) {
	quoted := make([]string, len(patterns))
	for i, pattern := range patterns {
		quoted[i] = strconv.Quote(pattern)
	}
	r := &request{Loader: l, call: textfile.Call{Loader: l, Method: "Load", Arguments: strings.Join(quoted, ", ")}}
	for _, k := range l.PassAt {
		if k < 1 {
			return nil, fmt.Errorf("PassAt has %d; give numbers of trials, from 1", k)
		}
		r.addPass(pass{k: k})
		r.addPass(pass{k: k, needsAll: true})
	}
	for _, name := range l.Measures {
		if strings.TrimSpace(name) == "" {
			return nil, errors.New("a measure needs a name")
		}
		if p, ok := passNamed(name); ok {
			r.addPass(p)
		} else {
			r.wanted = append(r.wanted, textfile.Composed(name))
		}
	}
	return r, nil
}

// wants reports whether a measure is among those to keep.
func (r *request) wants(measure string) bool {
	return r.wanted == nil || slices.ContainsFunc(r.wanted, func(name string) bool {
		return names.MeasureKey(name) == names.MeasureKey(measure)
	})
}

// with gives the user's call with one setting changed, ready to paste.
func (r *request) with(setting string, value any) string {
	return r.call.With(textfile.Settings{setting: value})
}

// read reads one file, in whichever format it has.
func (r *request) read(file textfile.SystemFile) (s *sheet, err error) {
	s = &sheet{name: file.Name, rules: map[string]rule{}, lowerIsBetter: map[string]bool{}}
	s.source, err = r.call.Load(file.Path, func(f *textfile.File) error {
		if isInspectArchive(f) {
			return r.readInspectArchive(f, s)
		}
		if tabular.FormatOf(f) != textfile.JSON || f.Layout.Rows != "" {
			return r.readTable(f, s)
		}
		keys, isOneLine := firstKeys(string(f.Peek().Data))
		switch {
		case isOneLine && keys["doc_id"] && (keys["resps"] || keys["filtered_resps"]):
			return r.readHarness(f, s)
		case keys["version"] && keys["eval"]:
			return r.readInspectJSON(f, s)
		case keys["results"] && keys["configs"]:
			return f.Errorf(0, "this file has only lm-eval's totals; load the samples_*.jsonl that --log_samples writes")
		case keys["raw_generations"] || keys[cruxEvalRows]:
			f.Layout.Rows = cruxEvalRows
		case isOneLine:
			r.abridgeLines(f)
		}
		return r.readTable(f, s)
	})
	s.source = s.source.With(s.ofFolder...)
	return s, err
}

// cruxEvalRows is where CRUXEval's results map a problem to its trials.
const cruxEvalRows = "raw_scored_generations"
