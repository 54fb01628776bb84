package report

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/private"
	"evalnb/evallib/internal/view"
	"evalnb/internal/glossary"
)

// Method says in words how the systems were scored and tested, and lists each file with its checksum.
func (r *Report) Method() evallib.View {
	var page view.Page
	const style = "margin:0.3em 0;max-width:60em;overflow-wrap:anywhere;break-inside:avoid"
	add := func(topic string, lines ...string) {
		if strings.Join(lines, "") == "" {
			return
		}
		addHeading(&page, topic)
		for _, line := range lines {
			page.Raw(view.Clean(line), `<div style="`+style+`">`+view.HTML(line)+"</div>")
		}
	}
	add("Measures", r.meanings()...)
	add("Scoring", strings.Join(r.scoring(), " "))
	add("Tests", strings.Join(r.testing(), " "))
	add("How the files were read", r.reading()...)

	// These are lines and no table, since a checksum must wrap on a phone.
	for i, f := range r.files() {
		if i == 0 {
			addHeading(&page, "Files")
		}
		name, checksum := list(f.roles)+": "+f.path, "SHA-256 "+f.checksum
		page.Raw(view.Clean(name+", "+checksum),
			`<div style="`+style+`">`+view.HTML(name)+`<div style="font:0.8em monospace">`+view.HTML(checksum)+"</div></div>")
	}
	return &page
}

// A file may hold several systems.
type file struct {
	path, checksum string
	roles          []string
}

func (r *Report) files() (all []*file) {
	named := map[string]*file{}
	for i, path := range r.shortPaths() {
		input := r.about.Inputs[i]
		if input.SHA256 == "" { // a value that was built in a cell
			continue
		}
		key := input.SHA256 + input.Name
		if named[key] == nil {
			named[key] = &file{path: path, checksum: input.SHA256}
			all = append(all, named[key])
		}
		if f := named[key]; !slices.Contains(f.roles, input.Role) {
			f.roles = append(f.roles, input.Role)
		}
	}
	return all
}

// meanings explains the measures that the task's own help knows, once for those that differ only by a parameter.
func (r *Report) meanings() (lines []string) {
	sections := glossary.Sections()
	i := slices.IndexFunc(sections, func(s glossary.Section) bool { return s.Package == r.about.Task })
	if i < 0 {
		return nil
	}
	var meanings []string
	measures := map[string][]string{}
	for _, measure := range r.Results.Measures() { // a meaning may refer to those before it
		if terms := sections[i].Find(measure); len(terms) == 1 {
			meaning := strings.TrimSuffix(terms[0].Meaning, ".")
			if measures[meaning] == nil {
				meanings = append(meanings, meaning)
			}
			measures[meaning] = append(measures[meaning], measure)
		}
	}
	for _, meaning := range meanings {
		lines = append(lines, strings.Join(measures[meaning], ", ")+" – "+meaning+".")
	}
	return lines
}

func (r *Report) scoring() []string {
	version := r.Results.Provenance().Cell(0, "value").Text
	sentences := []string{"Computed by evalnb " + version + "."}
	switch pooling := r.main().measure.Pooling; {
	case pooling.IsMean():
		sentences = append(sentences, fmt.Sprintf("A system's %s is the mean over the %s.", r.Measure, r.itemsName()))
	case pooling.IsSum():
		sentences = append(sentences, fmt.Sprintf("A system's %s is the total over the %s.", r.Measure, r.itemsName()))
	case !pooling.IsGeometricMean():
		sentences = append(sentences, fmt.Sprintf("A system's %s is computed from all the %s together.", r.Measure, r.itemsName()))
	}
	return append(sentences, r.settingsInWords()...)
}

// methods words one family of tests under each measure. It names the measures unless all were tested alike.
func (r *Report) methods(opening string, familyOf func(*standing) *family) (sentences []string) {
	var methods []string
	measures := map[string][]string{}
	for _, s := range r.standings {
		if f := familyOf(s); f != nil {
			if measures[f.method] == nil {
				methods = append(methods, f.method)
			}
			measures[f.method] = append(measures[f.method], s.measure.Name)
		}
	}
	for _, method := range methods {
		scope := opening
		if len(measures[method]) < len(r.standings) {
			scope += ", under " + list(measures[method])
		}
		sentences = append(sentences, scope+": "+method+".")
	}
	return sentences
}

func (r *Report) testing() []string {
	sentences := slices.Concat(
		r.methods("Among all systems", func(s *standing) *family { return s.allPairs }),
		r.methods("Against the baseline", func(s *standing) *family { return s.withBaseline }))
	add := func(text string) { sentences = append(sentences, text) }
	main, tested := r.main(), 0
	for _, s := range r.standings {
		if s.shown() != nil {
			tested++
		}
		if s != main && s.shown() == nil && s.untested != nil {
			add(fmt.Sprintf("There is no test of %s, since %v.", s.measure.Name, s.untested))
		}
	}
	if main.allPairs != nil && len(main.ranked) > 2 {
		add("The best system is picked by the data, so its tests are corrected over all pairs.")
		if main.withBaseline != nil {
			add("A pair with the baseline takes its verdict from the tests against the baseline.")
		}
	}
	if tested > 1 {
		add("Nothing is corrected for the number of measures, so the finding rests on " + r.Measure + " alone.")
	}
	if len(r.Results.Systems()) == 1 && r.intervalInWords() != "" {
		add("There are none, with one system. The finding has a " + r.interval.Method + ".")
	}
	return sentences
}

// reading says how the files were read, once for all that were read alike.
func (r *Report) reading() (sentences []string) {
	var layouts []string
	files := map[string][]string{}
	paths := r.shortPaths()
	for i, input := range r.about.Inputs {
		layout := r.about.Settings[private.LayoutSetting(input.Role)]
		if layout == "" || slices.Contains(files[layout], paths[i]) {
			continue
		}
		if files[layout] == nil {
			layouts = append(layouts, layout)
		}
		files[layout] = append(files[layout], paths[i])
	}
	for _, layout := range layouts {
		which := list(files[layout])
		if n := len(files[layout]); n > 3 && len(layouts) <= 2 && n >= len(paths)-1 {
			which = fmt.Sprintf("%s and %d more", files[layout][0], n-1)
		}
		sentences = append(sentences, fmt.Sprintf("%s: %s.", which, layout))
	}
	return sentences
}

// pathShortener keeps the writer's folders from the reader. A path in quotes is part of a call to paste, and stays.
func (r *Report) pathShortener() *strings.Replacer {
	short := map[string]string{}
	for _, d := range r.Results.Diagnostics() {
		if d.File != "" { // it may be a folder of logs
			short[d.File] = filepath.Base(d.File)
		}
	}
	for i, path := range r.shortPaths() {
		short[r.about.Inputs[i].Name] = path
	}
	var pairs []string
	longestFirst := func(a, b string) int { return len(b) - len(a) }
	for _, path := range slices.SortedFunc(maps.Keys(short), longestFirst) {
		if quoted := strconv.Quote(path); path != short[path] {
			pairs = append(pairs, quoted, quoted, path, short[path])
		}
	}
	return strings.NewReplacer(pairs...)
}

// shortPaths gives each input's file name, with as many of its folders as tell it from the others.
func (r *Report) shortPaths() []string {
	sharing := map[string][]string{} // the different paths that end in a name
	for _, input := range r.about.Inputs {
		if name := filepath.Base(input.Name); !slices.Contains(sharing[name], input.Name) {
			sharing[name] = append(sharing[name], input.Name)
		}
	}
	var short []string
	for _, input := range r.about.Inputs {
		parts := strings.Split(filepath.ToSlash(input.Name), "/")
		from := len(parts) - 1
		isShared := func(other string) bool {
			return other != input.Name && strings.HasSuffix("/"+filepath.ToSlash(other), "/"+strings.Join(parts[from:], "/"))
		}
		for from > 0 && slices.ContainsFunc(sharing[filepath.Base(input.Name)], isShared) {
			from--
		}
		short = append(short, cmp.Or(strings.Join(parts[from:], "/"), input.Name))
	}
	return short
}
