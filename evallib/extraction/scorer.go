package extraction

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/progress"
	"evalnb/internal/wording"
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
	err := cmp.Or(task.CheckArguments(gold, systems), s.checkNumbers())
	if err != nil {
		return nil, err
	}
	if s, err = s.settled(gold, systems); err != nil {
		return nil, err
	}
	e := evallib.Evaluation{Task: "extraction", ItemName: "message", Items: gold.ids,
		Warnings: slices.Concat(names.LookAlikes("gold slot", gold.slots), names.LookAlikes("gold message", gold.ids))}
	if e.Measures, err = s.measures(measures); err != nil {
		return nil, err
	}
	s.describe(&e)
	if gold.simulated || slices.ContainsFunc(systems, func(system *System) bool { return system.simulated }) {
		e.Notes = append(e.Notes, wording.Simulated)
	}
	task.AddInput(&e, "gold", gold.source)
	for _, caveat := range gold.caveats {
		e.Warnings = append(e.Warnings, "the gold "+caveat)
	}
	work := progress.Start("aligning templates", int64(len(systems))*int64(len(gold.ids)))
	defer work.Finish()
	m, pairings := newMatcher(s, work), make([][][]pairing, len(systems))
	for i, system := range systems {
		if pairings[i], err = m.alignSystem(&e, gold, system); err != nil {
			return nil, err
		}
		e.Systems = append(e.Systems, evallib.SystemCounts{Name: system.name, Counts: s.count(e.Measures, pairings[i])})
	}
	err = task.CountCustom(&e, s.Custom, func(measure func(Tally) float64, system, message int) float64 {
		tally, _ := s.countMessage(pairings[system][message])
		return measure(tally)
	})
	if err != nil {
		return nil, err
	}
	e.Explain = func(system, message int) evallib.View {
		return s.explain(e.Systems[system].Name, gold.ids[message], pairings[system][message])
	}
	e.Breakdown = func(system int) *evallib.Table { return s.breakdown(e.Systems[system].Name, pairings[system]) }
	return evallib.NewResults(e)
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

func (s Scorer) measures(wanted []string) ([]evallib.Measure, error) {
	all, err := task.WithCustom(s.catalog(), s.Custom)
	if err != nil {
		return nil, err
	}
	measures, err := all.Select(wanted)
	if s.Beta == 0 && slices.ContainsFunc(measures, func(m evallib.Measure) bool { return m.Name == "fbeta" }) {
		return nil, errors.New("fbeta needs a β, as in Scorer{Beta: 2}")
	}
	return measures, err
}

func (s Scorer) describe(e *evallib.Evaluation) {
	e.Settings = map[string]string{
		"PartialCredit": fmt.Sprint(s.credit()), "ExactSlots": fmt.Sprintf("%q", s.ExactSlots), "SlotValues": fmt.Sprint(s.SlotValues),
		"Templates": string(s.Templates), "Beta": fmt.Sprint(s.Beta), "Judge": "built in",
	}
	e.Notes = []string{fmt.Sprintf("%s Scored: %s.", s.creditNote(), s.Templates)}
	if s.Judge != nil {
		e.Settings["Judge"], e.Notes = "custom", append(e.Notes, "Values were compared by a custom judge.")
	}
	if s.Beta > 0 {
		e.Notes = append(e.Notes, fmt.Sprintf("β is %g.", s.Beta))
	}
}

func (m *matcher) alignSystem(e *evallib.Evaluation, gold *Gold, system *System) ([][]pairing, error) {
	task.AddInput(e, system.name, system.source)
	responses, warnings, err := pairMessages(gold, system)
	if err != nil {
		return nil, err
	}
	slotWarnings, err := compareSlots(gold, system)
	if err != nil {
		return nil, err
	}
	e.Warnings = append(append(e.Warnings, warnings...), slotWarnings...)
	pairings := make([][]pairing, len(gold.ids))
	for i, key := range gold.messages {
		if pairings[i], err = m.align(key, responses[i]); err != nil {
			return nil, fmt.Errorf("%s, message %s: %w", system.name, gold.ids[i], err)
		}
		if err := m.work.Add(1); err != nil {
			return nil, err
		}
	}
	if m.Judge == nil {
		e.Warnings = append(e.Warnings, nearMisses(system.name, pairings)...)
	}
	return pairings, nil
}

func (s Scorer) count(measures []evallib.Measure, messages [][]pairing) evallib.Counts {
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
	return columns
}
