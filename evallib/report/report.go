// Package report turns the results of any task into a report that is fit to send.
//
//	rep := report.Make(res)
//	rep                  // the finding, the tables, the warnings and the method
//	plots.Report(rep)    // its figures
//
// Every sentence is written from the numbers, so it stays true when the cells are run again.
// The command "evalnb report" makes such a notebook, or its page, from files.
package report

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/view"
	"evalnb/evallib/progress"
	"evalnb/evallib/significance"
)

// A Maker holds the settings of [Make].
//
//	report.Maker{Title: "Rerankers", Baseline: "bm25", Measures: []string{"map", "P_10"}}.Make(res)
type Maker struct {
	Title string // heads the report, if it is set

	// Baseline is a system that each other one is tested against. None is assumed.
	Baseline string

	// Measures are the measures to test. The finding rests on the first, so choose it before you see any results.
	// Unless set, it is the one that sums up the task, such as map, f1 or LAS. The table shows all that the results have.
	Measures []string

	// By are the attributes to slice by. Unless set, it is one that the task knows, such as the items' length.
	By []string

	Level float64 // of significance; 0 means 0.05
	Seed  uint64  // of the shuffles
}

// A Report shows as a whole, or a section at a time. plots.Report draws its figures.
type Report struct {
	Results *evallib.Results // without a system that is the gold's own file
	Measure string           // the one that the finding rests on
	Slices  []*evallib.Slices

	// Comparison has the tests under Measure: against the baseline, or else of all pairs.
	// It is nil if nothing could be tested, and for collocations, whose lists have a test of their own.
	Comparison *significance.Comparison

	// Confusions is the best system's confusion matrix, where the task has labels and they are few; else nil.
	Confusions *evallib.Table

	// Warnings are those of the results, the tests and the slices, each once.
	Warnings []string

	title     string
	about     evallib.Evaluation     // the task, the inputs and the settings
	standings []*standing            // one for each tested measure, the main one first
	interval  *significance.Interval // of the best system
	details   []*evallib.Table
}

// Make ranks the systems under the task's main measure, tests every pair with Holm's correction,
// and says who is best and from whom it can't be told apart. [Maker] has the settings.
func Make(results *evallib.Results) (*Report, error) { return Maker{}.Make(results) }

// Make is the function [Make] with these settings.
func (m Maker) Make(results *evallib.Results) (*Report, error) {
	if err := m.check(results); err != nil {
		return nil, err
	}
	work := progress.Start("making the report", 0)
	defer work.Finish()
	results, leftOut := m.withoutTheGold(results)
	r := &Report{Results: results, Warnings: append(leftOut, results.Warnings()...), title: m.Title, about: task.Describe(results)}
	measures, err := m.measures(results)
	if err != nil {
		return nil, err
	}
	if r.Slices, err = m.slices(results); err != nil {
		return nil, err
	}
	comparer := significance.Comparer{Baseline: m.Baseline, Level: m.Level, Seed: m.Seed, CommonItems: true}
	for _, measure := range measures {
		r.standings = append(r.standings, r.newStanding(measure, comparer))
	}
	r.Measure = r.main().measure.Name
	if shown := r.main().shown(); shown != nil {
		r.Comparison = shown.comparison
	}
	r.warnOfTests()
	r.findInterval()
	r.findDetails()
	// A part that fails is left out with its reason, but an interrupt must not pass for one.
	if err := work.Add(0); err != nil {
		return nil, err
	}
	return r, nil
}

func (m Maker) check(results *evallib.Results) error {
	switch {
	case results == nil:
		return errors.New("there are no results to report: they are nil")
	case m.Baseline != "" && !slices.Contains(results.Systems(), m.Baseline):
		return fmt.Errorf("the baseline is an %w", names.Unknown("system", m.Baseline, results.Systems()))
	case !(m.Level >= 0 && m.Level < 1):
		return fmt.Errorf("the level of significance must be between 0 and 1, such as 0.05, not %v", m.Level)
	}
	return nil
}

// summaries sum up their tasks. A task's usual measures may begin with precision, which is half the story.
var summaries = []string{"conll", "LAS", "aer", "strict_f1", "combined", "trec2003", "f1", "map"}

// measures gives those to test, each once and as the results spell it.
func (m Maker) measures(results *evallib.Results) (chosen []evallib.Measure, err error) {
	find := func(name string) evallib.Measure { return results.Scores(results.Systems()[0], name).Measure() }
	// The usual one is the task's summary, or else the first that ranks systems.
	all := results.Measures()
	ranks := func(name string) bool { return slices.Contains(all, name) && !find(name).Descriptive }
	usual := all[0]
	if candidates := slices.Concat(summaries, all); slices.ContainsFunc(candidates, ranks) {
		usual = candidates[slices.IndexFunc(candidates, ranks)]
	}
	err = attempt(func() {
		wanted := m.Measures
		// A group such as trec_eval's "official" begins with counts, on which no finding can rest.
		if len(wanted) == 0 || find(wanted[0]).Descriptive {
			wanted = append([]string{usual}, wanted...)
		}
		for _, name := range wanted {
			measure := find(name)
			isRepeat := slices.ContainsFunc(chosen, func(other evallib.Measure) bool { return other.Name == measure.Name })
			if chosen == nil || (!isRepeat && !measure.Descriptive) {
				chosen = append(chosen, measure)
			}
		}
	})
	return chosen, err
}

// attempt gives the error with which a look-up panics.
func attempt(lookUp func()) (err error) {
	defer func() {
		cause := recover()
		refusal, isError := cause.(error)
		if _, isFault := cause.(runtime.Error); cause != nil && (isFault || !isError) {
			panic(cause)
		}
		err = refusal
	}()
	lookUp()
	return nil
}

func (r *Report) main() *standing { return r.standings[0] }

// findInterval gives the best system's value its interval, where the measure has one.
func (r *Report) findInterval() {
	s := r.main()
	if len(s.ranked) == 0 {
		return
	}
	interval, err := significance.ConfidenceInterval(s.ranked[0])
	if err != nil {
		return
	}
	r.interval = interval
	if s.ranked[0].Clusters() == nil || r.Comparison == nil { // else the tests have said if the clusters are too few
		r.warn(beyond(interval.Diagnostics, interval.Warnings)...)
	}
}

func (r *Report) warnOfTests() {
	for _, s := range r.standings {
		for _, f := range []*family{s.withBaseline, s.allPairs} {
			if f != nil {
				r.warn(f.warnings...)
			}
		}
	}
}

func (r *Report) warn(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(r.Warnings, warning) {
			r.Warnings = append(r.Warnings, warning)
		}
	}
}

// beyond leaves out the warnings that only repeat what the results said, perhaps of fewer systems.
func beyond(said []evallib.Diagnostic, warnings []string) []string {
	return without(warnings, render(said, diag.Warning, nil))
}

// render words the diagnostics of a severity. Of the kinds, nil keeps all.
func render(said []evallib.Diagnostic, severity string, keeps func(kind string) bool) []string {
	var kept []diag.Diagnostic
	for _, d := range said {
		if keeps == nil || keeps(d.Kind) {
			kept = append(kept, diag.Diagnostic(d))
		}
	}
	return diag.Render(kept, severity)
}

func without(texts, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return slices.Contains(unwanted, text) })
}

// Caveats shows each of the Warnings, with files named as under [Report.Method]. If there is none,
// it says so, and as text it is empty.
func (r *Report) Caveats() evallib.View {
	var page view.Page
	shortener := r.pathShortener()
	for _, warning := range r.Warnings {
		warning = shortener.Replace(warning)
		page.Raw("Warning: "+view.Clean(warning), view.WarningHTML(warning))
	}
	if len(r.Warnings) == 0 {
		page.Raw("", view.NoteHTML("None."))
		return &page
	}
	for _, note := range r.notes(func(kind string) bool { return kind == diag.WarningScope }) {
		page.Paragraph(note)
	}
	return &page
}

// addTable puts a table's caption above it as a heading, which parts it from the notes of the table before.
func addTable(page *view.Page, t *evallib.Table) {
	addHeading(page, t.Caption())
	page.Add(t.Titled(""))
}

func addHeading(page *view.Page, text string) {
	const style = "margin:1.4em 0 0.2em;break-after:avoid;overflow-wrap:anywhere"
	page.Raw("\n"+view.Clean(text), `<div style="`+style+`"><b>`+view.HTML(text)+"</b></div>")
}

func (r *Report) page() *view.Page {
	var page view.Page
	page.Add(r.Opening())
	for _, section := range []struct {
		heading string
		content evallib.View
	}{
		{"Scores", r.Scores()}, {"Where the errors are", r.Details()}, {"Warnings", r.Caveats()}, {"Method and data", r.Method()},
	} {
		page.Raw("\n"+strings.ToUpper(section.heading), "<h2>"+section.heading+"</h2>")
		page.Add(section.content)
	}
	return &page
}

// String gives all the sections as text.
func (r *Report) String() string { return r.page().String() }

// MIMEBundle shows all the sections.
func (r *Report) MIMEBundle() (map[string][]byte, error) { return r.page().MIMEBundle() }
