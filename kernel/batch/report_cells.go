package batch

import (
	"cmp"
	"errors"
	"fmt"
	"go/format"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"evalnb/internal/userpath"
	"evalnb/internal/wording"
)

// The ids of the cells whose outputs or failures reach the terminal.
const (
	loadCell     = "load"
	scoreCell    = "score"
	openingCell  = "opening"
	warningsCell = "warnings"
)

const editingTips = "The finding and the tables are written from the numbers: change any cell, and run all cells again. " +
	"`res.Explain(system, item)` shows why an item got its score, and `rep.Comparison.CompactTable().Save(\"scores.tex\")` " +
	"and `figures[0].Save(\"figure.pdf\")` write files for a paper.\n\n" +
	"`evalnb run THIS.ipynb -o report.html --hide-code` makes the page. It leaves out this cell, which has the tag `remove-cell`."

const showFigures = `figures := plots.Report(rep)
for _, figure := range figures {
	display.Show(figure)
}`

// cells writes the notebook for a folder. Whatever the user typed enters the code through strconv.Quote or [literal].
func (p *reportPlan) cells(dir string) ([]*notebookCell, error) {
	var err error
	path := func(typed string) string {
		moved, failure := seenFrom(dir, typed)
		err = cmp.Or(err, failure)
		return strconv.Quote(moved)
	}
	load, score, failure := p.loading(path)
	items, otherFailure := p.narrowing(path)
	if err = cmp.Or(failure, otherFailure, err); err != nil {
		return nil, err
	}
	cells := []*notebookCell{
		newCell("markdown", "title", "# "+asMarkdown(cmp.Or(p.Title, "Evaluation report"))),
		goCell(loadCell, load),
		goCell(scoreCell, score),
		goCell("items", items),
		goCell(openingCell, "rep := "+p.making()+"\nrep.Opening()"),
		newCell("markdown", "scores-heading", "## Scores"),
		goCell("scores", "rep.Scores()"),
		newCell("markdown", "figures-heading", "## Figures"),
		goCell("figures", showFigures),
		newCell("markdown", "details-heading", "## Where the errors are"),
		goCell("details", "rep.Details()"),
		newCell("markdown", "warnings-heading", "## Warnings"),
		goCell(warningsCell, "rep.Caveats()"),
		newCell("markdown", "method-heading", "## Method and data"),
		goCell("method", "rep.Method()"),
		newCell("markdown", "tips", editingTips, removedTag),
	}
	return slices.DeleteFunc(cells, func(c *notebookCell) bool { return c.source == "" }), nil
}

func newCell(kind, id, source string, tags ...any) *notebookCell {
	metadata := object{}
	if tags != nil {
		metadata["tags"] = tags
	}
	return &notebookCell{kind: kind, source: source, fields: object{"id": id, "metadata": metadata}}
}

func goCell(id, source string) *notebookCell {
	if formatted, err := format.Source([]byte(source)); err == nil {
		source = string(formatted)
	}
	return newCell("code", id, source)
}

// loading gives the code that reads the files, and the code that scores them.
func (p *reportPlan) loading(path func(string) string) (load, score string, err error) {
	quoted := func(paths []string) (all []string) {
		for _, typed := range paths {
			all = append(all, path(typed))
		}
		return all
	}
	loader := func(whose, file string) string {
		receiver, failure := p.receiver("Loader", p.settingsOf(whose, file), path)
		err = cmp.Or(err, failure)
		return receiver
	}
	measures := quotedAll(p.measures)
	switch p.Task {
	case scoresTask:
		load = "res := " + call(loader("", "")+".Load", quoted(p.systems))
		return load, "", err
	case preferenceTask:
		load = "battles := " + call(loader("", "")+".LoadBattles", quoted(p.systems))
		return load, "res := " + call(p.Task+".Evaluate", slices.Concat([]string{"battles", strconv.Quote(p.Baseline)}, measures)), err
	}
	load = "gold := " + call(loader(ofGold, p.gold[0])+".LoadGold", quoted(p.gold))

	// Neighbours that are read alike share a call.
	var calls []string
	for rest := p.systems; len(rest) > 0; {
		receiver, n := loader(ofSystems, rest[0]), 1
		for n < len(rest) && loader(ofSystems, rest[n]) == receiver {
			n++
		}
		calls, rest = append(calls, call(receiver+".LoadSystems", quoted(rest[:n]))), rest[n:]
	}
	if len(calls) > 1 {
		calls = []string{call("slices.Concat", calls)}
	}
	load += "\nsystems := " + calls[0]

	scorer, failure := p.receiver("Scorer", p.set, path)
	return load, "res := " + call(scorer+".Evaluate", append([]string{"gold", "systems"}, measures...)), cmp.Or(err, failure)
}

// narrowing gives the code that renames the systems, and annotates, slices and clusters the items.
func (p *reportPlan) narrowing(path func(string) string) (string, error) {
	var lines, attributes []string
	for _, change := range p.Rename {
		old, renamed, ok := cutLast(change, "=") // a run's name may hold a setting, as in lr=0.1
		if !ok {
			return "", fmt.Errorf("--rename %s: write it as old=new", change)
		}
		lines = append(lines, "res = "+call("res.Rename", quotedAll([]string{old, renamed})))
	}
	for _, table := range p.Annotate {
		lines = append(lines, "res = res.Annotate(evallib.LoadTable("+path(table)+"))")
	}
	values := map[string][]string{}
	for _, condition := range p.Where {
		attribute, value, ok := strings.Cut(condition, "=")
		if !ok || strings.HasSuffix(attribute, "<") || strings.HasSuffix(attribute, ">") {
			return "", fmt.Errorf("--where %s: write it as attribute=value, such as set=hard, 'length=10 to 20' or 'length=>= 20'", condition)
		}
		if values[attribute] == nil {
			attributes = append(attributes, attribute)
		}
		values[attribute] = append(values[attribute], value)
	}
	for _, attribute := range attributes {
		lines = append(lines, "res = "+call("res.Where", quotedAll(append([]string{attribute}, values[attribute]...))))
	}
	if p.Cluster != "" {
		lines = append(lines, "res = res.Clustered("+strconv.Quote(p.Cluster)+")")
	}
	return strings.Join(lines, "\n"), nil
}

func cutLast(text, separator string) (before, after string, found bool) {
	i := strings.LastIndex(text, separator)
	if i < 0 {
		return text, "", false
	}
	return text[:i], text[i+len(separator):], true
}

func (p *reportPlan) making() string {
	var fields []string
	if p.Baseline != "" && p.Task != preferenceTask { // there it is the opponent, and has no scores
		fields = append(fields, "Baseline: "+strconv.Quote(p.Baseline))
	}
	if p.measures != nil { // one name may stand for several, as P does
		fields = append(fields, "Measures: res.Measures()")
	}
	if p.By != nil {
		fields = append(fields, "By: []string{"+strings.Join(quotedAll(p.By), ", ")+"}")
	}
	if fields == nil {
		return "report.Make(res)"
	}
	return "report.Maker{" + strings.Join(fields, ", ") + "}.Make(res)"
}

// call puts the arguments of a long call on lines of their own.
func call(function string, arguments []string) string {
	const widest = 80
	if line := strings.Join(arguments, ", "); len(line) <= widest || len(arguments) == 1 {
		return function + "(" + line + ")"
	}
	return function + "(\n" + strings.Join(arguments, ",\n") + ",\n)"
}

func quotedAll(texts []string) (quoted []string) {
	for _, text := range texts {
		quoted = append(quoted, strconv.Quote(text))
	}
	return quoted
}

// seenFrom gives the path by which a notebook in dir finds what was typed here. A relative
// one stays relative, so that the notebook can be moved with its data.
func seenFrom(dir, typed string) (string, error) {
	path := userpath.Expand(typed)
	if dir == "." || filepath.IsAbs(path) {
		return typed, nil
	}
	// ".." leads to a folder's real parent, and not to that of a link to it.
	from, errFrom := realPath(dir)
	here, errHere := realPath(".")
	if err := errors.Join(errFrom, errHere); err != nil {
		return "", err
	}
	target := filepath.Join(here, path)
	if slices.Contains(strings.Split(filepath.ToSlash(path), "/"), "..") {
		folder, name := filepath.Split(path)
		if resolved, err := realPath(folder); err == nil {
			target = filepath.Join(resolved, name)
		}
	}
	if relative, err := filepath.Rel(from, target); err == nil { // it fails between Windows' drives
		target = relative
	}
	return filepath.ToSlash(target), nil
}

func realPath(path string) (string, error) {
	here, err := filepath.Abs(".")
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(path) { // Join would drop a ".." together with the link before it
		path = here + string(filepath.Separator) + path
	}
	return filepath.EvalSymlinks(path)
}

// asMarkdown keeps text from being read as markup, a formula or a link.
func asMarkdown(text string) string {
	special := regexp.MustCompile("[\\\\$`*_\\[\\]<>|&~#!@]|:/|(?i:www)\\.")
	return special.ReplaceAllStringFunc(wording.Clean(text), func(found string) string {
		start, last := found[:len(found)-1], found[len(found)-1:]
		switch last {
		case "$": // MathJax looks for its delimiters within one text node
			return "<span>$</span>"
		case `\`:
			return "<span>&#92;</span>"
		}
		return start + `\` + last
	})
}
