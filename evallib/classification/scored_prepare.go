package classification

// Before systems are paired, each is made ready for the measures that were asked for: its scores are found and
// given their classes, and if labels are needed and it has none, they follow from the scores.

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/internal/wording"
)

// A prepared system is a copy that belongs to one evaluation.
type prepared struct {
	*System
	report *task.Report
}

// prepare settles what the evaluation needs of the systems, and makes each ready for that.
func (e *evaluation) prepare(systems []*System) error {
	e.noteWhatIsAsked(systems)
	e.prepared = map[*System]prepared{}
	all := make([]prepared, len(systems))
	for i, system := range systems {
		if system.size() == 0 {
			return fmt.Errorf("system %d has no items; make it with LoadSystems or NewSystem", i+1)
		}
		copied := *system
		all[i] = prepared{&copied, task.NewReport(system.name)}
		e.prepared[system] = all[i]
	}
	if !e.needsScores && e.Threshold == 0 && !slices.ContainsFunc(systems, e.key.mayLackLabels) {
		for _, system := range all {
			system.scores = nil
		}
		return nil
	}
	if err := task.Parallel("reading scores", len(all), func(i int) error { return e.readScores(all[i]) }); err != nil {
		return err
	}
	if err := e.choosePositive(all); err != nil {
		return err
	}
	for _, system := range all {
		if err := e.complete(system); err != nil {
			return err
		}
	}
	return nil
}

// scoreMeasureCalled gives the name of the measure of scores that is meant, or "".
func (s Scorer) scoreMeasureCalled(name string) string {
	own := slices.Collect(maps.Keys(s.Custom))
	for _, m := range s.CustomMeasures {
		own = append(append(own, m.Name), m.Aliases...)
	}
	isHidden := slices.ContainsFunc(own, func(other string) bool { return names.MeasureKey(other) == names.MeasureKey(name) })
	found, err := measuresOfScores(scoreSetting{classes: []string{""}, bins: usualBins}).Select([]string{name})
	if isHidden || err != nil {
		return ""
	}
	return found[0].Name
}

func (e *evaluation) noteWhatIsAsked(systems []*System) {
	for _, name := range e.wanted {
		measure := e.scoreMeasureCalled(name)
		e.needsScores, e.needsLabels = e.needsScores || measure != "", e.needsLabels || measure == ""
	}
	if len(e.wanted) > 0 {
		return
	}
	hasOnlyLabels := func(s *System) bool { return s.scores == nil && s.labels != nil }
	lacksOwnLabels := func(s *System) bool { return s.labels == nil || e.key.isCarriedAlong(s) }
	e.needsScores = !slices.ContainsFunc(systems, hasOnlyLabels)
	e.needsLabels = !e.needsScores || !slices.ContainsFunc(systems, lacksOwnLabels) ||
		e.Threshold != 0 || len(e.Custom)+len(e.Costs) > 0 || e.Beta > 0
}

// mayLackLabels is also true of a system whose column of labels holds fractions, as the gold's doesn't.
func (k key) mayLackLabels(system *System) bool {
	if system.labels == nil || system.scores != nil {
		return true
	}
	const sample = 100
	given := slices.Collect(maps.Keys(labelFrequencies(system.labels[:min(len(system.labels), sample)])))
	return system.fields != nil && areScores(given) && !slices.ContainsFunc(k.inUse, textfile.IsFraction)
}

// isCarriedAlong reports whether the labels beside a system's scores are the gold's own column.
func (k key) isCarriedAlong(system *System) bool {
	isSameColumn := system.source.SameBytes(k.source) && system.heading == k.heading
	isHeadedSo := system.source.Call.Stated("Label") == nil && textfile.AuthorOf(system.heading) == textfile.Annotators
	return system.labels != nil && (isSameColumn || isHeadedSo)
}

func (e *evaluation) readScores(system prepared) error {
	k, isAsked := e.key, e.needsScores || e.Threshold != 0
	if system.scores == nil && (isAsked || k.mayLackLabels(system.System)) {
		fields, err := k.findScores(system.System)
		isOfEachClass := len(fields) > 1 || len(fields) == 1 && fields[0].listLength() > 1
		switch {
		case !isAsked && !isOfEachClass && system.labels == nil:
			return fmt.Errorf("%w; %s", system.whyNoLabels, cureOfScores())
		case !isAsked && !isOfEachClass:
			return nil // pairing will say what is wrong with the labels
		case err != nil:
			return err
		case fields != nil:
			if err := system.takeScores(fields); err != nil {
				return err
			}
		}
	}
	if system.scores == nil && system.labels == nil {
		return system.whyNoLabels
	}
	if system.scores == nil {
		return nil
	}
	if k.isCarriedAlong(system.System) && !system.scores.isConfidence {
		system.dropLabels()
		system.unsay(diag.Swapped)
	}
	own := *system.scores
	var err error
	own.classes, err = k.classesOf(system.System, system.report)
	system.scores = &own
	return err
}

func cureOfScores() string {
	return `to judge probabilities or scores, ask for "auc", "average_precision" or "log_loss", ` +
		"and to make labels of them, use " + evaluatingWith("Threshold", 0.5)
}

// evaluatingWith words the call of Evaluate with one setting.
func evaluatingWith(field string, value any) string {
	return wording.Set("classification.Scorer{%s}.Evaluate", field, value)
}

// choosePositive settles the label that one column of scores is about. It stays "" for a mean over many.
func (e *evaluation) choosePositive(systems []prepared) error {
	k := e.key
	e.positive, e.hasTwoClasses = e.Positive, !k.several && len(k.inUse) <= 2
	var named []string // by the systems with one column
	isNeeded := e.needsScores && !e.isSymmetric()
	for _, system := range systems {
		if s := system.scores; s != nil && len(s.columns) > 2 {
			e.hasTwoClasses = false
		} else if s != nil && len(s.columns) == 2 {
			isNeeded = isNeeded || e.Threshold != 0
		} else if s != nil && !s.isConfidence {
			isNeeded = isNeeded || e.needsScores || e.lacksLabels(system)
			named = append(named, strings.Join(s.classes, ""))
		}
	}
	if e.positive != "" || !e.hasTwoClasses {
		return nil
	}
	if e.positive = k.usualPositive(); e.positive == "" && len(slices.Compact(named)) == 1 {
		e.positive = named[0]
	}
	if e.positive == "" && isNeeded {
		return fmt.Errorf("the gold's labels (%s) don't tell which is positive, the one that a high score stands for; "+
			"name it, as in %s", names.List(k.inUse, 2), evaluatingWith("Positive", k.inUse[len(k.inUse)-1]))
	}
	e.positive = cmp.Or(e.positive, k.inUse[len(k.inUse)-1])
	return nil
}

// isSymmetric reports whether the wanted measures are the same whichever of two classes is positive.
func (e *evaluation) isSymmetric() bool {
	return len(e.wanted) > 0 && !slices.ContainsFunc(e.wanted, func(name string) bool {
		measure := e.scoreMeasureCalled(name)
		return measure == "average_precision" || measure == "ece"
	})
}

// usualPositive is the positive one of labels such as 0 and 1 or no and yes, and else "".
func (k key) usualPositive() string {
	pairs := [][2]string{
		{"0", "1"}, {"-1", "1"}, {"false", "true"}, {"no", "yes"}, {"neg", "pos"}, {"negative", "positive"},
	}
	for _, pair := range pairs {
		negative, positive := k.classCalled(pair[0]), k.classCalled(pair[1])
		if !slices.ContainsFunc(k.inUse, func(label string) bool { return label != negative && label != positive }) {
			return positive
		}
	}
	return ""
}

// otherThan gives the other one of two classes. Where the gold has only one, it makes up a name.
func (k key) otherThan(class string) string {
	if at := slices.IndexFunc(k.inUse, func(label string) bool { return label != class }); at >= 0 {
		return k.inUse[at]
	}
	return "not " + class
}

// lacksLabels reports whether a system's labels are needed, and must follow from its scores.
func (e *evaluation) lacksLabels(system prepared) bool {
	return e.needsLabels && system.scores != nil && (system.labels == nil || e.Threshold != 0 && !system.scores.isConfidence)
}

// complete gives a system's one column its class, and the system its labels.
func (e *evaluation) complete(system prepared) error {
	s := system.scores
	if s == nil {
		return nil
	}
	isUsed := e.needsScores || e.lacksLabels(system)
	if len(s.columns) == 1 && !s.isConfidence && isUsed {
		if err := cmp.Or(e.doubtConfidence(system), e.classifyColumn(system)); err != nil {
			return err
		}
	}
	if !e.lacksLabels(system) {
		return nil
	}
	decide, err := e.decision(system)
	if err != nil {
		return err
	}
	system.dropLabels()
	system.labels, system.several, system.heading = make([]string, system.size()), e.key.several, "prediction"
	for item := range system.labels {
		if !s.isMissing(item) {
			system.labels[item] = decide(item)
		}
	}
	return nil
}

func (e *evaluation) classifyColumn(system prepared) error {
	s := system.scores
	switch {
	case e.positive == "":
		cure := ""
		if system.labels != nil && system.source.WasRead() {
			cure = "; if it is the confidence in the system's own label, use " + system.asConfidence()
		}
		return fmt.Errorf("%s has one score for each item, and the gold has %s (%s); give a score for each, "+
			"or name the label that it is for, as in %s%s", system.name,
			names.Count(len(e.key.inUse), "label"), names.List(e.key.inUse, 6), evaluatingWith("Positive", e.key.inUse[len(e.key.inUse)-1]), cure)
	case s.classes == nil:
		s.classes = []string{e.positive}
	case s.classes[0] == e.positive:
	case !e.hasTwoClasses:
		return fmt.Errorf("%s has scores for %q, and none for the positive label %q", system.name, s.classes[0], e.positive)
	case s.headings[0] != "" && system.source.Call.Stated("Classes") == nil:
		system.doubtf(system.report, "by their heading the scores are for %q, so they were turned round; "+
			"if they are for the positive label, use %s", s.classes[0], system.with("Classes", e.positive))
	}
	return nil
}

func (l *labelling) asConfidence() string {
	return l.source.Call.With(textfile.Settings{"Score": "", "Confidence": l.scores.headings[0]})
}

// doubtConfidence finds scores that are high for either label, as a classifier's confidence in its own answer is.
// Taken for the probability of the positive label, they would give a number that means nothing.
func (e *evaluation) doubtConfidence(system prepared) error {
	s := system.scores
	if system.labels == nil || !system.source.WasRead() || s.classes != nil || slices.Equal(system.labels, e.key.labels) {
		return nil
	}
	byLabel := map[string][]float64{}
	for item, label := range system.labels {
		byLabel[label] = append(byLabel[label], s.columns[0][item])
	}
	delete(byLabel, Abstain)
	whole := spanOf(s.columns[0])
	isHigh := whole.mayBeProbabilities() && whole.lowest >= 1/float64(max(len(e.key.inUse), 2))
	ofPositive, ofOthers := span{}, [][]float64{}
	for label, own := range byLabel {
		if e.key.classCalled(label) == e.positive {
			ofPositive = spanOf(own)
		} else {
			ofOthers = append(ofOthers, own)
		}
	}
	followsThreshold := ofPositive.lowest >= spanOf(ofOthers...).highest
	if !isHigh || len(byLabel) < 2 || followsThreshold || e.positive == "" {
		return nil
	}
	doubt := "the scores are high whichever label stands beside them; if they are the confidence in that label, use " +
		system.asConfidence()
	if s.wereFound {
		return fmt.Errorf("%s: %s, and if they are for %q, %s",
			system.source.Name(), doubt, e.positive, system.with("Score", s.headings[0]))
	}
	system.doubtf(system.report, "%s", doubt)
	return nil
}

// decision gives the label that follows from an item's scores.
func (e *evaluation) decision(system prepared) (func(item int) string, error) {
	s, isByTop := system.scores, len(system.scores.columns) > 1 && !e.key.several
	if isByTop && e.Threshold == 0 {
		system.report.Notef("gives each item the class with its highest score, and the first of equal ones.")
		return func(item int) string { return s.classes[s.top(item)] }, nil
	}
	if !e.hasTwoClasses && (isByTop || len(s.columns) < len(e.key.inUse)) {
		return nil, fmt.Errorf("a threshold can't choose among the gold's %d labels for %s; give a score for each "+
			"and no Threshold, or see classification.ByThreshold for one label against the rest",
			len(e.key.inUse), system.name)
	}
	columns := s.columns
	if e.hasTwoClasses {
		columns = [][]float64{e.scoresOf(s, e.positive)}
	}
	threshold, all := e.Threshold, spanOf(columns...)
	if threshold == 0 && all.mayBeProbabilities() {
		threshold = 0.5
	} else if threshold == 0 && !(all.lowest < 0 && all.highest > 0) {
		return nil, fmt.Errorf("the scores of %s run from %g to %g; to make labels of them, say from which score "+
			"an item is positive, as in %s",
			system.name, all.lowest, all.highest, evaluatingWith("Threshold", wording.Constant(fmt.Sprintf("%.3g", (all.lowest+all.highest)/2))))
	}
	if e.hasTwoClasses {
		system.report.Notef("gives an item the label %q if its score is at least %g.", e.positive, threshold)
		labels := [2]string{e.key.otherThan(e.positive), e.positive}
		return func(item int) string { return labels[int(one(columns[0][item] >= threshold))] }, nil
	}
	system.report.Notef("gives an item each label whose score is at least %g.", threshold)
	return func(item int) string {
		var set []string
		for c, column := range columns {
			if column[item] >= threshold {
				set = append(set, s.classes[c])
			}
		}
		return setOf(set)
	}, nil
}

// scoresOf gives a class's scores, which for two classes may follow from the other's. It is nil if there are none.
func (e *evaluation) scoresOf(s *scores, class string) []float64 {
	if column := s.of(class); column != nil || !e.hasTwoClasses || len(s.classes) == 0 {
		return column
	}
	return opposite(s.columns[0])
}

// checkScoreSettings is part of [Scorer.settled].
func (s Scorer) checkScoreSettings() error {
	if math.IsNaN(s.Threshold) || math.IsInf(s.Threshold, 0) {
		return fmt.Errorf("Scorer.Threshold must be a finite number, not %v", s.Threshold)
	}
	if s.Bins < 0 || s.Bins > mostBins {
		return fmt.Errorf("Scorer.Bins must be from 1 to %d, not %d", mostBins, s.Bins)
	}
	return nil
}
