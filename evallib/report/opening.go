package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/view"
	"evalnb/evallib/significance"
)

// Opening shows the title, what was evaluated, and the finding: who is best, from whom it
// can't be told apart, and how the others stand to any baseline.
func (r *Report) Opening() evallib.View {
	var page view.Page
	if r.title != "" {
		page.Raw(view.Clean(r.title), "<h1>"+view.HTML(r.title)+"</h1>")
	}
	page.Paragraph(strings.Join(r.facts(), " "))

	headline, rest := r.finding()
	if n := len(r.Warnings); n > 0 {
		rest = append(rest, fmt.Sprintf("Read the %s below before relying on this.", plural(n, "warning")))
	}
	text, html := view.Clean(headline), "<div><b>"+view.HTML(headline)+"</b></div>"
	for _, sentence := range rest {
		text += "\n" + view.Clean(sentence)
		html += view.NoteHTML(sentence)
	}
	const style = "margin:0.8em 0;padding:0.5em 0.9em;border-left:4px solid #0072b2;background-color:rgba(0,114,178,0.1)"
	page.Raw(text, `<div style="`+style+`;overflow-wrap:anywhere">`+html+"</div>")
	return &page
}

// plural writes "warning" or "3 warnings".
func plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return names.Count(n, noun)
}

var taskNames = map[string]string{
	"alignment":    "alignment",
	"anaphora":     "anaphora resolution",
	"collocation":  "collocation extraction",
	"constituency": "constituency parsing",
	"coref":        "coreference resolution",
	"dependency":   "dependency parsing",
	"extraction":   "template filling",
	"generation":   "text generation",
	"gramrel":      "grammatical relations",
	"ner":          "named entities and other spans",
	"preference":   "pairwise preferences",
	"qa":           "question answering",
	"scores":       "scores computed by another tool",
	"temporal":     "temporal relations",
}

// facts says what was evaluated, on what.
func (r *Report) facts() []string {
	facts := []string{"Task: " + cmp.Or(taskNames[r.about.Task], r.about.Task, "one of your own") + "."}
	if gold := r.goldFiles(); gold != nil {
		facts = append(facts, "Gold standard: "+list(gold)+".")
	} else if files := r.files(); len(files) == 1 {
		facts = append(facts, "Data: "+files[0].path+".")
	}
	size := names.Count(len(r.Results.Systems()), "system") + " on " + names.Count(len(r.about.Items), r.about.ItemName)
	if clusters := r.Results.Scores(r.Results.Systems()[0], r.Measure).Clusters(); clusters != nil {
		slices.Sort(clusters)
		size += " in " + names.Count(len(slices.Compact(clusters)), "cluster")
	}
	facts = append(facts, size+".")
	if baseline := cmp.Or(r.main().baseline, r.opponent()); baseline != "" {
		facts = append(facts, "Baseline: "+baseline+".")
	}
	if f := r.main().shown(); f != nil && f.level != usualLevel {
		facts = append(facts, fmt.Sprintf("A difference is significant at p ≤ %g.", f.level))
	}
	// A file of scores seldom says which way is up, and a latency would otherwise win by being slowest.
	if measure := r.main().measure; r.about.Task == "scores" && !measure.LowerIsBetter && !measure.Descriptive {
		facts = append(facts, "Higher "+r.Measure+" is taken to be better.")
	}
	return append(facts, r.notes(isAboutTheData)...)
}

// isAboutTheData is true of the notes without which the finding would mislead.
func isAboutTheData(kind string) bool { return kind == diag.Simulated || kind == diag.Slice }

// notes gives the results' notes of some kinds.
func (r *Report) notes(keeps func(kind string) bool) []string {
	rendered := render(r.Results.Diagnostics(), diag.Note, keeps)
	all := r.Results.Notes() // has one note for all that is simulated
	return slices.DeleteFunc(all, func(note string) bool { return !slices.Contains(rendered, note) })
}

// opponent is the system that win rates are against. It has no row of its own.
func (r *Report) opponent() string {
	if r.about.Task != "preference" {
		return ""
	}
	return r.about.Settings["baseline"]
}

// finding gives one sentence on the best system, and what more a reader must know of it.
func (r *Report) finding() (headline string, rest []string) {
	s := r.main()
	switch {
	case s.measure.Descriptive:
		return s.measure.Name + " describes the data and doesn't rank systems, so none is best.", nil
	case len(s.ranked) == 0:
		return fmt.Sprintf("No system has a defined, finite %s, so none is best.", s.measure.Name), nil
	case len(r.Results.Systems()) == 1:
		headline = fmt.Sprintf("%s has %s %s%s.", s.leaders[0], s.measure.Name, s.bestValue(), r.intervalInWords())
		return headline, []string{"It is the only system, so nothing was tested."}
	}
	headline = s.lead() + s.verdict() + "."
	if s.common > 0 {
		headline = fmt.Sprintf("On the %s that all systems scored, %s", names.Count(s.common, r.about.ItemName), headline)
	}
	return headline, slices.DeleteFunc([]string{s.margin(), s.baselineVerdict(), s.omissions()}, func(text string) bool {
		return text == ""
	})
}

func (r *Report) intervalInWords() string {
	if r.interval == nil || !isFinite(r.interval.Low) || !isFinite(r.interval.High) || r.interval.Low == r.interval.High {
		return ""
	}
	return fmt.Sprintf(" (95%% interval %s to %s)", number(r.interval.Low), number(r.interval.High))
}

func (s *standing) bestValue() string { return valueCell(s.ranked[0]).String() }

// lead begins the finding with who has the best value.
func (s *standing) lead() string {
	best := fmt.Sprintf("highest %s, %s", s.measure.Name, s.bestValue())
	if s.measure.LowerIsBetter {
		best = fmt.Sprintf("lowest %s, %s (lower is better)", s.measure.Name, s.bestValue())
	}
	switch {
	case len(s.ranked) == 1:
		return fmt.Sprintf("Only %s has a defined, finite %s, %s", s.leaders[0], s.measure.Name, s.bestValue())
	case len(s.leaders) > 1:
		return fmt.Sprintf("%s tie for the %s", list(s.leaders), best)
	}
	return fmt.Sprintf("%s has the %s", s.leaders[0], best)
}

// verdict ends the finding with what the tests say of the leaders.
func (s *standing) verdict() string {
	rivals, beaten := s.followers()
	switch {
	case s.untested != nil:
		return ", but the differences were not tested"
	case len(rivals) > 1 && beaten == nil:
		return ", but can't be told apart from any other system"
	case rivals != nil:
		return ", but can't be told apart from " + listWith(rivals, "or")
	case len(beaten) > 2 && s.unranked == nil:
		return fmt.Sprintf(", and %s significantly better than all %d others", isOrAre(s.leaders), len(beaten))
	case beaten != nil:
		return ", and " + isOrAre(s.leaders) + " significantly better than " + list(beaten)
	}
	return ""
}

// margin gives the size of the lead, and whom the leaders beat if the finding named their rivals.
func (s *standing) margin() string {
	if s.untested != nil {
		return "There is no test, since " + s.untested.Error() + "."
	}
	if len(s.ranked) == len(s.leaders) {
		return ""
	}
	next := s.ranked[len(s.leaders)].System()
	p := s.pair(s.leaders[0], next)
	text := fmt.Sprintf("The lead over the runner-up, %s, is %s (%s).", next, number(math.Abs(p.Difference)), s.pInWords(p))
	rivals, beaten := s.followers()
	if rivals != nil && beaten != nil {
		text += fmt.Sprintf(" %s %s significantly better than %s.", list(s.leaders), isOrAre(s.leaders), some(beaten))
	}
	if rivals != nil {
		text += " Systems that can't be told apart may still differ."
	}
	return text
}

// pInWords gives two digits. It rounds up a bound, and a p such as 0.0504 that would read as significant.
func (s *standing) pInWords(p significance.Pair) string {
	name, relation := "corrected p", "="
	if len(s.ranked) == 2 {
		name = "p"
	}
	if p.AtFloor && p.AdjustedP < 1 {
		relation = "<"
	}
	shown := p.AdjustedP
	if isClose := shown > s.allPairs.level && shown < 1.1*s.allPairs.level; isClose || relation == "<" {
		unit := math.Pow(10, math.Floor(math.Log10(shown))-1)
		shown = math.Ceil(shown/unit-1e-9) * unit
	}
	return fmt.Sprintf("%s %s %.2g", name, relation, shown)
}

func (s *standing) baselineVerdict() string {
	switch {
	case s.withBaseline == nil && (s.baselineUntested == nil || s.untested != nil):
		return "" // there is no baseline, or the finding has the reason
	case s.withBaseline == nil:
		return "Nothing was tested against the baseline, since " + s.baselineUntested.Error() + "."
	}
	better, alike, worse := s.againstBaseline()
	var verdicts []string
	add := func(systems []string, verdict string) {
		if systems != nil {
			verdicts = append(verdicts, some(systems)+" "+verdict)
		}
	}
	add(better, isOrAre(better)+" significantly better")
	add(worse, isOrAre(worse)+" significantly worse")
	add(alike, "can't be told apart from it")
	return fmt.Sprintf("Against the baseline (%s), %s.", s.baseline, strings.Join(verdicts, "; "))
}

func (s *standing) omissions() string {
	if s.unranked == nil {
		return ""
	}
	return fmt.Sprintf("%s %s not ranked, having no defined, finite %s.", list(s.unranked), isOrAre(s.unranked), s.measure.Name)
}

func isOrAre(systems []string) string {
	if len(systems) == 1 {
		return "is"
	}
	return "are"
}

// some names a few systems, and counts more.
func some(systems []string) string {
	if len(systems) > 4 {
		return names.Count(len(systems), "system")
	}
	return list(systems)
}

func list(all []string) string { return listWith(all, "and") }

// listWith writes "a, b and c". The table has the rest of a long list.
func listWith(all []string, conjunction string) string {
	const most = 8
	if len(all) > most {
		all = append(slices.Clone(all[:most-1]), fmt.Sprintf("%d others", len(all)-most+1))
	}
	if len(all) < 2 {
		return strings.Join(all, "")
	}
	last := len(all) - 1
	return strings.Join(all[:last], ", ") + " " + conjunction + " " + all[last]
}
