package task

import (
	"fmt"
	"maps"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/private"
	"evalnb/evallib/internal/textfile"
	"evalnb/internal/wording"
)

// A Plan is what a task supplies to [Evaluate]. A Trial is one system paired with the gold.
// Results keep the plan and the trials, so neither may refer to anything that the user can still change.
type Plan[System, Trial any] struct {
	Task, ItemName string
	Items          []string
	Gold           textfile.Source
	OtherInputs    []Input           // such as further references, or a file of parameters
	Settings       map[string]string // every setting that affects the numbers
	Attributes     []Attribute       // of two with one name, the first counts
	Interpolation  string

	// Identify gives a system's name and where it came from.
	Identify func(*System) (name string, source textfile.Source)
	// Pair runs on all cores.
	Pair func(system *System, report *Report) (Trial, error)
	// Menu gives the task's measures, which may depend on the labels in the trials.
	Menu func(trials []Trial) Menu
	// Count fills in all but the name, for the task's own measures. It runs on all cores.
	Count  func(t Trial, measures []evallib.Measure, report *Report) (evallib.SystemCounts, error)
	Custom Custom[Trial]

	// Serial keeps Pair and Count on the caller's goroutine, for when they call a user's function.
	Serial bool

	// The rest may be nil.

	// Review sees the task's own measures before they are counted. It may refuse them or change their rules,
	// and says what concerns all systems.
	Review func(trials []Trial, measures []evallib.Measure, report *Report) error
	// SwapSign says what suggests that a system is the gold standard, as in "only the gold has scores", or gives "".
	SwapSign func(*System) string
	// Explain and Breakdown get the system's present name, since it can be renamed, and positions in Items.
	Explain   func(t Trial, system string, item int) evallib.View
	Breakdown func(t Trial, system string, items []int) *evallib.Table
	// PooledOnly reports whether a measure's value on one item would mislead, so that Explain leaves it out.
	PooledOnly func(measure string) bool
	// Narrow gives the trial of only these items, in this order. It is for a task in which an item's
	// counts depend on the other items, or a measure has no rule: a slice is then counted again.
	Narrow func(t Trial, items []int) (Trial, error)
}

// An Input is a source with the role that provenance gives it.
type Input struct {
	Role   string
	Source textfile.Source
}

// record puts the input in the provenance.
func (in Input) record(e *evallib.Evaluation, x *extras) {
	e.Inputs = append(e.Inputs, evallib.Input{Role: in.Role, Name: in.Source.Name()})
	x.Checksums = append(x.Checksums, in.Source.Digest.SHA256)
	if in.Source.Layout != "" {
		e.Settings[private.LayoutSetting(in.Role)] = in.Source.Layout
	}
}

// A Menu finds a task's measures by name. A [Catalog] is one.
type Menu interface {
	// Select gives the usual measures if none is wanted.
	Select(wanted []string) ([]evallib.Measure, error)
	// Reserves reports whether a user's measure may not have that name.
	Reserves(name string) bool
}

// Evaluate does what all tasks do alike. It calls prepare, with a report about the gold, once the arguments are checked.
//
// Warnings come in one order: the gold's file and content, what concerns all systems, each system's
// file and content, and last the values that are undefined.
func Evaluate[Gold, System, Trial any](gold *Gold, systems []*System, wanted []string,
	prepare func(report *Report) (Plan[System, Trial], error)) (*evallib.Results, error) {
	if err := CheckArguments(gold, systems); err != nil {
		return nil, err
	}
	general := NewReport("")
	plan, err := prepare(general)
	if err != nil {
		return nil, err
	}
	j := &job[System, Trial]{Plan: plan, general: general}
	for _, system := range systems {
		name, source := plan.Identify(system)
		j.systems, j.reports = append(j.systems, Input{name, source}), append(j.reports, NewReport(name))
	}
	if err := j.pair(systems); err != nil {
		return nil, err
	}
	if err := j.choose(wanted); err != nil {
		return nil, err
	}
	counts, err := j.countAll()
	if err != nil {
		return nil, err
	}
	j.checkForSwap(systems)
	return j.results(counts)
}

// A job is one call of Evaluate. Its lists have an entry for each system.
type job[System, Trial any] struct {
	Plan[System, Trial]
	general *Report
	systems []Input
	reports []*Report
	trials  []Trial

	measures        []evallib.Measure // all, in the order asked for
	builtIn, custom []evallib.Measure
}

func (j *job[System, Trial]) each(label string, n int, work func(i int) error) error {
	if j.Serial {
		return Serial(label, n, work)
	}
	return Parallel(label, n, work)
}

func (j *job[System, Trial]) pair(systems []*System) error {
	j.trials = make([]Trial, len(systems))
	return j.each("pairing systems", len(systems), func(i int) (err error) {
		j.trials[i], err = j.Pair(systems[i], j.reports[i])
		return err
	})
}

// choose finds the wanted measures, the user's before the task's.
func (j *job[System, Trial]) choose(wanted []string) error {
	menu := j.Menu(j.trials)
	own, err := j.Custom.catalog(menu)
	if err != nil {
		return err
	}
	if j.measures, err = selectFrom(own, menu, wanted); err != nil {
		return err
	}
	var places []int // of the built-in measures among all
	for i, m := range j.measures {
		if !slices.Contains(own.names(), m.Name) {
			j.builtIn, places = append(j.builtIn, m), append(places, i)
			continue
		}
		j.custom = append(j.custom, m)
		if j.Custom.isWhole {
			j.measures[i].Pooling = evallib.Pooling{}
		}
	}
	if j.Review == nil {
		return nil
	}
	err = j.Review(j.trials, j.builtIn, j.general)
	for i, place := range places {
		j.measures[place] = j.builtIn[i]
	}
	return err
}

func selectFrom(own Catalog, menu Menu, wanted []string) (measures []evallib.Measure, err error) {
	if len(wanted) == 0 {
		if measures, err = menu.Select(nil); err != nil {
			return nil, err
		}
		measures = slices.DeleteFunc(measures, func(m evallib.Measure) bool { return own.Reserves(m.Name) })
		wanted = own.names()
	}
	for _, name := range wanted {
		from := menu
		if own.Reserves(name) {
			from = own
		}
		found, err := from.Select([]string{name})
		if err != nil {
			return nil, own.mentionedIn(err)
		}
		for _, m := range found {
			if !slices.ContainsFunc(measures, func(other evallib.Measure) bool { return other.Name == m.Name }) {
				measures = append(measures, m)
			}
		}
	}
	return measures, nil
}

func (j *job[System, Trial]) countAll() ([]evallib.SystemCounts, error) {
	all := make([]evallib.SystemCounts, len(j.trials))
	err := j.each("scoring systems", len(all), func(i int) (err error) {
		all[i], err = j.countBuiltIn(j.trials[i], j.reports[i])
		return err
	})
	for i := 0; err == nil && i < len(all); i++ {
		err = j.Custom.count(&all[i], j.trials[i], j.custom, len(j.Items))
	}
	return all, err
}

func (j *job[System, Trial]) countBuiltIn(t Trial, report *Report) (evallib.SystemCounts, error) {
	counts, err := j.Count(t, j.builtIn, report)
	counts.Name = report.system
	if counts.Counts == nil {
		counts.Counts = evallib.Counts{}
	}
	return counts, err
}

// checkForSwap warns once, however many systems show a sign.
func (j *job[System, Trial]) checkForSwap(systems []*System) {
	for i := 0; j.SwapSign != nil && i < len(systems); i++ {
		if sign := j.SwapSign(systems[i]); sign != "" {
			j.reports[i].Warnf(diag.Swapped, "and the gold may be swapped: %s", sign)
			return
		}
	}
}

func (j *job[System, Trial]) results(counts []evallib.SystemCounts) (*evallib.Results, error) {
	e := evallib.Evaluation{
		Task: j.Task, ItemName: j.ItemName, Items: j.Items, Interpolation: j.Interpolation,
		Measures: j.measures, Systems: counts, Settings: map[string]string{},
	}
	maps.Copy(e.Settings, j.Settings)
	x := extras{Diagnostics: j.diagnostics(), Attributes: firstOfEachName(j.Attributes)}
	for _, input := range slices.Concat([]Input{{"gold", j.Gold}}, j.OtherInputs, j.systems) {
		input.record(&e, &x)
	}
	for i, t := range j.trials {
		x.Details = append(x.Details, j.detailOf(t, j.systems[i].Role))
	}
	return core.NewResults(e, x)
}

func (j *job[System, Trial]) diagnostics() []diag.Diagnostic {
	all := slices.Clone(j.Gold.Diagnostics)
	if j.Gold.Simulated {
		all = append(all, diag.Notef(diag.Simulated, wording.Simulated))
	}
	for _, input := range j.OtherInputs {
		all = append(all, input.Source.Diagnostics...)
	}
	all = append(all, j.general.said...)
	for i, system := range j.systems {
		ofFile := NewReport(system.Role)
		ofFile.AddSource(j.Gold, system.Source)
		all = append(append(all, ofFile.said...), j.reports[i].said...)
	}
	return all
}

// AddSource records what a system's source says, and what it shows beside the gold's.
func (r *Report) AddSource(gold, system textfile.Source) {
	// One file may hold both sides, in different columns.
	isCopy := system.SameBytes(gold) && system.Layout == gold.Layout
	isCarriedAlong := system.Answers.Hash != 0 && system.Answers.Hash == gold.Answers.Hash && !system.Answers.IsSure
	switch {
	case isCopy:
		r.Warnf(diag.SameAsGold, "is the same as the gold standard, byte for byte%s", HintAtOtherAnswers(gold, system))
	case isCarriedAlong && system.OtherAnswers(gold) != "":
		r.Warnf(diag.SameAsGold, "has the gold's own answers, in %s%s", system.Answers.Column, HintAtOtherAnswers(gold, system))
	}
	if system.WasRead() && gold.WasRead() && !system.SameBytes(gold) && namesLookSwapped(gold.Path, system.Path) {
		r.Add(diag.Warnf(diag.Swapped, "it was scored as a system against %s; going by their names, are the two swapped?", gold.Path).At(system.Path, 0))
	}
	if system.Simulated {
		r.Add(diag.Notef(diag.Simulated, "is simulated."))
	}
	r.Add(system.Diagnostics...)
}

// HintAtOtherAnswers ends the warning that a system has the gold's answers, if its file has other columns.
func HintAtOtherAnswers(gold, system textfile.Source) string {
	if calls := system.OtherAnswers(gold); calls != "" {
		return "; if the system's are in another column, use " + calls
	}
	return ""
}

func (j *job[System, Trial]) detailOf(t Trial, name string) detail {
	d := detail{Trial: t, PooledOnly: j.PooledOnly}
	if j.Explain != nil {
		d.Explain = func(system string, item int) private.View { return j.Explain(t, system, item) }
	}
	if j.Breakdown != nil {
		d.Breakdown = func(system string, items []int) *evallib.Table { return j.Breakdown(t, system, items) }
	}
	if j.Narrow == nil {
		return d
	}
	d.Narrow = func(items []int) (counts evallib.SystemCounts, _ detail, err error) {
		report := NewReport(name)
		part, err := j.Narrow(t, items)
		if err == nil {
			counts, err = j.countBuiltIn(part, report)
		}
		if err == nil {
			err = j.Custom.count(&counts, part, j.custom, len(items))
		}
		if err != nil {
			return counts, detail{}, fmt.Errorf("this slice of %s can't be scored: %w", name, err)
		}
		narrowed := j.detailOf(part, name)
		narrowed.Ties = slices.DeleteFunc(report.said, func(d diag.Diagnostic) bool { return d.Kind != diag.Ties })
		return counts, narrowed, nil
	}
	return d
}
