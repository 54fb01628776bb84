package classification

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/internal/limit"
	"evalnb/internal/wording"
)

// An evaluation is what the steps of one call of Evaluate share.
type evaluation struct {
	Scorer
	key           key
	items, wanted []string

	needsLabels, needsScores bool
	prepared                 map[*System]prepared
	positive                 string // the label that scores are about; "" for a mean over the labels
	hasTwoClasses            bool

	labels            labelSet
	several, abstains bool
	valuesOnly        []evallib.Measure // with their rules, which the results lack
}

func (s Scorer) plan(gold *Gold, systems []*System, wanted []string) (plan task.Plan[System, *trial], err error) {
	if err := gold.check(); err != nil {
		return plan, err
	}
	e := &evaluation{key: newKey(gold), items: gold.items(), wanted: wanted}
	if e.Scorer, err = s.settled(e.key); err != nil {
		return plan, err
	}
	if err := e.prepare(systems); err != nil {
		return plan, err
	}
	plan = task.Plan[System, *trial]{
		Task: "classification", ItemName: "item", Items: e.items, Gold: gold.source, Attributes: gold.attributes(),
		Settings: map[string]string{
			"Positive": e.Positive, "Labels": fmt.Sprintf("%q", e.Labels),
			"Beta": fmt.Sprint(e.Beta), "Costs": fmt.Sprint(e.Costs),
		},
		Identify: func(system *System) (string, textfile.Source) { return system.name, e.prepared[system].source },
		Pair:     e.pair, Menu: e.menu, Review: e.review, Count: e.countAll,
		Custom:  task.PerItem(s.Custom, s.CustomMeasures, callCustom),
		Explain: e.explain, Breakdown: (*trial).breakdown, PooledOnly: needsManyItems,
	}
	if e.needsScores {
		plan.Explain, plan.Breakdown = e.explainScores, e.breakdownOfScores
		plan.Settings["Bins"] = fmt.Sprint(cmp.Or(e.Bins, usualBins))
	}
	if e.Threshold != 0 {
		plan.Settings["Threshold"] = fmt.Sprint(e.Threshold)
	}
	if e.needsLabels && e.mayLoseRules(systems) {
		plan.Narrow = (*trial).narrow
	}
	return plan, nil
}

// mayLoseRules reports, before pairing, whether the labels may be too many to keep counts of.
func (e *evaluation) mayLoseRules(systems []*System) bool {
	labels, mark := maps.Clone(e.key.frequency), e.key.source.Call.Layout().ListSeparator
	for _, system := range systems {
		if isOverLabelCounts(len(e.items), len(labels), len(systems)) {
			break
		}
		for label := range labelFrequencies(e.prepared[system].labels) {
			labels[label]++
			if mark != "" && strings.Contains(label, mark) {
				return true // it is yet to be split
			}
		}
	}
	return isOverLabelCounts(len(e.items), len(labels), len(systems))
}

func (e *evaluation) pair(system *System, report *task.Report) (*trial, error) {
	ready, pair := e.prepared[system], e.key.pair
	report.Add(ready.report.Diagnostics()...)
	if e.needsScores {
		pair = e.pairScores
	}
	t, err := pair(ready.System, report)
	if err == nil {
		t.items = e.items
	}
	return t, err
}

func callCustom(measure func(gold, system string) float64, t *trial, item int) float64 {
	if t.several {
		return measure(shown(t.gold[item]), shown(t.answers[item]))
	}
	return measure(t.gold[item], t.answers[item])
}

func (e *evaluation) menu(trials []*trial) task.Menu {
	all := e.key.labelsWith(trials...)
	e.labels = labelSet{all: all, averaged: all, fixed: e.key.declared}
	if len(e.Labels) > 0 {
		e.labels.averaged = e.Labels
	}
	for _, t := range trials {
		e.several, e.abstains = e.several || t.several, e.abstains || t.abstains
	}
	measures := firstMeasures(e.labels, cmp.Or(e.Beta, 1))
	isFurther := func(name string) bool { return !measures.Reserves(name) }
	if e.several || slices.ContainsFunc(e.wanted, isFurther) { // their rules are long if the labels are many
		measures = append(measures, furtherMeasures(e.labels, cmp.Or(e.Beta, 1))...)
	}
	var usual []string
	if e.needsLabels {
		usual = e.usual(e.abstains, e.several)
	}
	if e.needsScores {
		usual = append(usual, usualOfScores(trials)...)
	}
	if e.needsScores || slices.ContainsFunc(e.wanted, isFurther) {
		measures = append(measures, measuresOfScores(e.scoreSetting())...)
	}
	return measures.Usually(usual...)
}

// labelCountLimit bounds items × labels × systems, since a macro average keeps up to four counts for each.
var labelCountLimit = limit.Limit{Variable: "EVALNB_MAX_LABEL_COUNTS", Default: 10_000_000}

func isOverLabelCounts(items, labels, systems int) bool {
	return float64(items)*float64(labels)*float64(systems) > float64(labelCountLimit.Value())
}

func (e *evaluation) review(trials []*trial, measures []evallib.Measure, report *task.Report) error {
	for _, m := range measures {
		if err := e.checkMeasure(m.Name); err != nil {
			return err
		}
	}
	e.key.doubtGoldLabels(trials, report)
	e.warnOfUnusedCosts(report)
	ofScores, ofLabels := splitMeasures(measures)
	e.describe(ofLabels, report)
	if ofScores != nil {
		if err := e.reviewScores(ofScores, report); err != nil {
			return err
		}
	}
	for i, m := range measures {
		labels := e.labels.averaged
		if needsSingleLabels(m.Name) {
			labels = e.labels.all
		}
		if readsLabels(m) && isOverLabelCounts(len(e.items), len(labels), len(trials)) {
			e.valuesOnly, measures[i].Pooling = append(e.valuesOnly, m), evallib.Pooling{}
		}
	}
	if e.valuesOnly != nil {
		report.Warnf(diag.Limit, "the measures over labels count 0/0 as 0 and keep no counts per item, so they can't be tested: "+
			"items × labels × systems is over %v; or evaluate fewer systems at a time", labelCountLimit)
	}
	return nil
}

func needsSingleLabels(measure string) bool {
	return measure == "mcc" || measure == "kappa" || measure == "balanced_accuracy"
}

func (e *evaluation) checkMeasure(name string) error {
	switch {
	case e.Positive == "" && slices.Contains([]string{"precision", "recall", "f1", "fbeta", "fallout"}, name):
		return fmt.Errorf("%s is about one label: name it, as in %s, "+
			"or ask for an average such as macro_f1", name, wording.Set("Scorer{%s}", "Positive", e.labels.averaged[0]))
	case e.Beta == 0 && strings.HasSuffix(name, "fbeta"):
		return fmt.Errorf("%s needs a β, as in %s", name, wording.Set("Scorer{%s}", "Beta", 2))
	case e.several && (needsSingleLabels(name) || name == "cost" && len(e.Costs) > 0):
		return needsOneLabel(name)
	case !e.several && name == "hamming_loss":
		return fmt.Errorf("%s is for items with several labels; with one, ask for error_rate", name)
	}
	return nil
}

func (e *evaluation) warnOfUnusedCosts(report *task.Report) {
	known := frequencies(e.labels.all)
	var unused []string
	for truth, row := range e.Costs {
		if !e.key.isLabel(truth) {
			unused = append(unused, cmp.Or(truth, `""`))
		}
		for answer := range row {
			if answer != Abstain && known[answer] == 0 {
				unused = append(unused, answer)
			}
		}
	}
	if unused != nil {
		report.Warnf(diag.Setting, "the costs name labels that don't occur (%s), so those costs never apply; the gold has %s",
			names.List(distinct(unused), 5), names.List(e.key.inUse, 8))
	}
}

func (e *evaluation) describe(measures []evallib.Measure, report *task.Report) {
	note := func(applies bool, text string) {
		if applies {
			report.Notef("%s", text)
		}
	}
	asksFor := func(prefix string) bool {
		return slices.ContainsFunc(measures, func(m evallib.Measure) bool { return strings.HasPrefix(m.Name, prefix) })
	}
	isMacro := len(e.Labels) == 0 && asksFor("macro_")
	note(e.Positive != "", fmt.Sprintf("The positive label is %q.", e.Positive))
	note(e.Beta > 0, fmt.Sprintf("β is %g.", e.Beta))
	note(len(e.Labels) > 0, "Averages are over "+names.List(e.Labels, 12)+".")
	note(isMacro && e.labels.fixed == nil, "A macro average is the mean over the labels that the gold or that system uses.")
	note(isMacro && e.labels.fixed != nil, "A macro average is the mean over all the labels' columns.")
	note(e.abstains && e.needsLabels, "An abstention costs recall and accuracy, but not precision.")
	note(e.abstains && (asksFor("mcc") || asksFor("kappa")), "For mcc and kappa, abstaining is one more label.")
	note(e.several && e.needsLabels, "Items have several labels; accuracy asks for exactly the gold's.")
	note(e.several && asksFor(ofItem), "An item's own precision, recall or Jaccard index of 0/0 counts as 0.")
}

func (e *evaluation) countAll(t *trial, measures []evallib.Measure, report *task.Report) (evallib.SystemCounts, error) {
	ofScores, ofLabels := splitMeasures(measures)
	counts := evallib.SystemCounts{Counts: e.count(t, ofLabels), Values: t.valuesOf(e.valuesOnly)}
	if ofScores == nil {
		return counts, nil
	}
	counts.Skipped = t.scored.skipped
	return counts, e.countScores(t, ofScores, counts.Counts, report)
}

func splitMeasures(measures []evallib.Measure) (ofScores, ofLabels []evallib.Measure) {
	for _, m := range measures {
		if readsScores(m) {
			ofScores = append(ofScores, m)
		} else {
			ofLabels = append(ofLabels, m)
		}
	}
	return ofScores, ofLabels
}

// attributes are the file's spare columns, the true label and, if there is a text, its length in words.
func (g *Gold) attributes() (all []task.Attribute) {
	for _, column := range g.spare {
		all = append(all, task.Column(column.name, column.values))
	}
	all = append(all, task.Attribute{Name: "label", Value: func(item int) string { return shown(g.labels[item]) }})
	for _, heading := range []string{"text", "sentence"} {
		if texts := g.spareColumn(heading); texts != nil {
			all = append(all, task.Number("length", func(item int) int { return len(strings.Fields(texts[item])) }))
		}
	}
	return all
}
