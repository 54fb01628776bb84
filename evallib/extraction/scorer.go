package extraction

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/progress"
)

// NoCredit is the [Scorer.PartialCredit] that gives a partial match nothing.
const NoCredit = -1

// A Scope says which templates' fills are scored.
type Scope string

// The scopes.
const (
	AllTemplates   Scope = "all templates"   // the default
	MatchedMissing Scope = "matched/missing" // a spurious template costs nothing
	MatchedOnly    Scope = "matched only"    // nor does a missing one
)

func (s Scope) scores(p pairing) bool {
	switch s {
	case MatchedMissing:
		return p.gold != nil
	case MatchedOnly:
		return p.gold != nil && p.system != nil
	}
	return true
}

// A Scorer holds the settings of an evaluation. The zero Scorer is the default.
type Scorer struct {
	// PartialCredit is what a partial match earns, up to 1. Unset, it is 0.5; for 0, use [NoCredit].
	PartialCredit float64

	// ExactSlots have no partial matches: for closed sets, where "no injury" is not half of "injury".
	ExactSlots []string

	// SlotValues gives the worth of a fill in each slot, for the value_ measures. Other slots are worth 1.
	SlotValues map[string]float64

	// Templates says whether the fills of templates that were not aligned count.
	Templates Scope

	// Beta is the β of fbeta: 2 favours recall, 0.5 precision.
	Beta float64

	// Judge replaces the comparison of two values in the same slot. It gets each of the gold's alternatives in turn.
	Judge func(slot, gold, system string) Verdict

	// Custom adds measures by name. Each scores one message from its verdicts, and the scores are averaged.
	Custom map[string]func(Tally) float64

	// CustomMeasures says that a function of Custom is lower-is-better, or pools several as counts:
	//
	//	{Name: "error_rate", Pooling: evallib.Ratio("errors", "words"), LowerIsBetter: true}
	CustomMeasures []evallib.Measure
}

// Evaluate aligns each system's templates with the gold's, one to one and for the most credit, and scores their fills.
//
// A fill is correct if it equals the gold's apart from case and spacing, and partial if the words of one are
// a run of the other's. With credit = correct + partial/2, recall is credit over the gold's fills and precision
// is credit over the system's. Counts are summed over the messages. [Measures] lists the rest.
func Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return Scorer{}.Evaluate(gold, systems, measures...)
}

// Evaluate is the package's [Evaluate] with these settings.
func (s Scorer) Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return task.Evaluate(gold, systems, measures, func(report *task.Report) (plan task.Plan[System, trial], err error) {
		if s, err = s.settled(gold, systems); err != nil {
			return plan, err
		}
		gold.describe(report)
		return task.Plan[System, trial]{
			Task: "extraction", ItemName: "message", Items: gold.ids, Gold: gold.source, Settings: s.settings(),
			Attributes: append(slices.Clone(gold.spare), task.Number("templates", func(item int) int { return len(gold.messages[item]) })),
			Identify:   func(system *System) (string, textfile.Source) { return system.name, system.source },
			Pair:       func(system *System, report *task.Report) (trial, error) { return s.alignSystem(gold, system, report) },
			Serial:     s.Judge != nil,
			Menu:       func([]trial) task.Menu { return s.catalog() },
			Review:     s.review,
			Count:      s.count,
			Custom:     task.PerItem(s.Custom, s.CustomMeasures, s.callCustom),
			Explain:    func(t trial, name string, item int) evallib.View { return s.explain(name, gold.ids[item], t[item]) },
			Breakdown:  func(t trial, name string, items []int) *evallib.Table { return s.breakdown(name, task.Pick(t, items)) },
		}, nil
	})
}

// A trial has a system's templates aligned with the gold's, for each of the gold's messages.
type trial [][]pairing

func (g *Gold) describe(report *task.Report) {
	alike := slices.Concat(names.LookAlikes("gold slot", g.slots), names.LookAlikes("gold message", g.ids))
	report.Add(diag.Warnings(diag.LookAlike, alike...)...)
	for _, caveat := range g.caveats {
		caveat.Text = "the gold " + caveat.Text
		report.Add(caveat)
	}
}

func (s Scorer) callCustom(measure func(Tally) float64, t trial, message int) float64 {
	tally, _ := s.countMessage(t[message])
	return measure(tally)
}

func (s Scorer) credit() float64 { return max(0, cmp.Or(s.PartialCredit, 0.5)) }

func (s Scorer) creditNote() string { return fmt.Sprintf("A partial match earns %g.", s.credit()) }

func (s Scorer) checkNumbers() error {
	switch {
	case s.PartialCredit != NoCredit && !(s.PartialCredit >= 0 && s.PartialCredit <= 1):
		return fmt.Errorf("Scorer.PartialCredit must be up to 1, or extraction.NoCredit, not %v", s.PartialCredit)
	case !(s.Beta >= 0) || math.IsInf(s.Beta*s.Beta, 0):
		return fmt.Errorf("Scorer.Beta must be a number above 0, not %v", s.Beta)
	}
	return nil
}

// settled checks the settings, and gives a copy that later changes to the user's maps don't reach.
func (s Scorer) settled(gold *Gold, systems []*System) (Scorer, error) {
	if err := s.checkNumbers(); err != nil {
		return s, err
	}
	switch s.Templates = cmp.Or(s.Templates, AllTemplates); {
	case len(gold.slots) == 0:
		return s, errNoGold
	case !slices.Contains([]Scope{AllTemplates, MatchedMissing, MatchedOnly}, s.Templates):
		return s, errors.New("Scorer.Templates must be extraction.AllTemplates, MatchedMissing or MatchedOnly")
	case s.Judge != nil && len(s.ExactSlots) > 0:
		return s, errors.New("set Scorer.Judge or Scorer.ExactSlots, not both: a judge decides for every slot")
	}
	var exact, valued []string
	values := map[string]float64{}
	for _, slot := range s.ExactSlots {
		exact = append(exact, clean(slot))
	}
	for slot, value := range s.SlotValues {
		if !(value >= 0) || math.IsInf(value, 0) {
			return s, fmt.Errorf("the slot %q has the value %v; give a finite number, 0 or more", slot, value)
		}
		values[clean(slot)], valued = value, append(valued, clean(slot))
	}
	for _, slot := range slices.Sorted(slices.Values(slices.Concat(exact, valued))) {
		if !gold.has(slot) && !slices.ContainsFunc(systems, func(system *System) bool { return system.has(slot) }) {
			return s, names.Unknown("slot", slot, gold.slots)
		}
	}
	s.ExactSlots, s.SlotValues = exact, values
	return s, nil
}

func (c *corpus) has(slot string) bool {
	_, found := slices.BinarySearch(c.slots, slot)
	return found
}

func (s Scorer) review(_ []trial, measures []evallib.Measure, report *task.Report) error {
	if s.Beta == 0 && slices.ContainsFunc(measures, func(m evallib.Measure) bool { return m.Name == "fbeta" }) {
		return errors.New("fbeta needs a β, as in Scorer{Beta: 2}")
	}
	report.Notef("%s Scored: %s.", s.creditNote(), s.Templates)
	if s.Judge != nil {
		report.Notef("Values were compared by a custom judge.")
	}
	if s.Beta > 0 {
		report.Notef("β is %g.", s.Beta)
	}
	return nil
}

func (s Scorer) settings() map[string]string {
	settings := map[string]string{
		"PartialCredit": fmt.Sprint(s.credit()), "ExactSlots": fmt.Sprintf("%q", s.ExactSlots), "SlotValues": fmt.Sprint(s.SlotValues),
		"Templates": string(s.Templates), "Beta": fmt.Sprint(s.Beta), "Judge": "built in",
	}
	if s.Judge != nil {
		settings["Judge"] = "custom"
	}
	return settings
}

func (s Scorer) alignSystem(gold *Gold, system *System, report *task.Report) (trial, error) {
	responses, err := pairMessages(gold, system, report)
	if err = cmp.Or(err, compareSlots(gold, system, report)); err != nil {
		return nil, err
	}
	work := progress.Start("aligning templates", int64(len(gold.ids)))
	defer work.Finish()
	m, pairings := newMatcher(s, work), make(trial, len(gold.ids))
	for i, key := range gold.messages {
		if pairings[i], err = m.align(key, responses[i]); err != nil {
			return nil, fmt.Errorf("%s, message %s: %w", system.name, gold.ids[i], err)
		}
		if err := work.Add(1); err != nil {
			return nil, err
		}
	}
	if s.Judge == nil {
		reportNearMisses(pairings, report)
	}
	return pairings, nil
}

func (s Scorer) count(messages trial, measures []evallib.Measure, _ *task.Report) (evallib.SystemCounts, error) {
	columns := evallib.Counts{}
	for _, m := range measures {
		for _, name := range m.Pooling.Counts() {
			columns[name] = make([]float64, len(messages))
		}
	}
	for i, pairings := range messages {
		_, counts := s.countMessage(pairings)
		for name, column := range columns {
			column[i] = counts[name]
		}
	}
	return evallib.SystemCounts{Counts: columns}, nil
}
