package scores

// This file makes the counts of Results: it averages each item's trials, and says what is missing.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

func (j *join) evaluation() (e evallib.Evaluation, err error) {
	j.measures = slices.DeleteFunc(j.measures, func(m *measure) bool {
		if m.isEmpty() {
			j.said = append(j.said, diag.Warnf(diag.Undefined, "%s was left out, since no %s has a score", m.Name, j.itemName))
		}
		return m.isEmpty()
	})
	if len(j.measures) == 0 {
		return e, j.nothingToScore()
	}
	e = evallib.Evaluation{Task: "scores", ItemName: j.itemName, Items: j.items.keys, Explain: j.explain()}
	for system, name := range j.systems.keys {
		e.Systems = append(e.Systems, evallib.SystemCounts{Name: name, Counts: evallib.Counts{}, Skipped: j.skipped(system)})
	}
	j.noteMethod()
	if err := j.addPasses(); err != nil {
		return e, err
	}
	j.leadWithPasses()
	for _, name := range j.LowerIsBetter {
		isKnown := name == textfile.None
		for _, m := range j.measures {
			if m.answersTo(name) {
				m.LowerIsBetter, m.Descriptive, isKnown = true, false, true
			}
		}
		if !isKnown {
			return e, fmt.Errorf("LowerIsBetter: %w", names.Unknown("measure", name, j.measureNames()))
		}
	}
	for _, m := range j.measures {
		e.Measures = append(e.Measures, j.count(m, e.Systems))
	}
	return e, nil
}

// skipped marks the items on which a system has no score at all, and warns of them. It is nil if there is none.
func (j *join) skipped(system int) []bool {
	skipped := make([]bool, len(j.items.keys))
	var lacking, own []string
	for item, id := range j.items.keys {
		skipped[item] = !slices.ContainsFunc(j.measures, func(m *measure) bool { return m.trials[system][item] > 0 })
		if skipped[item] {
			lacking = append(lacking, id)
		}
	}
	if lacking == nil {
		return nil
	}
	for _, e := range j.entries[system] {
		own = append(own, e.item)
	}
	hint := ""
	if own = slices.Compact(own); len(lacking)+len(own) == len(skipped) && len(lacking) >= len(own) {
		hint = names.NearMissBetween("another system", lacking, "this one", own)
	}
	text := fmt.Sprintf("has no score for %d of the %s (%s), which its values leave out; %s",
		len(lacking), names.Count(len(skipped), j.itemName), names.List(lacking, 3), hint)
	d := diag.Warnf(diag.MissingItems, "%s", strings.TrimSuffix(text, "; "))
	j.said = append(j.said, d.Of(j.systems.keys[system]).On(lacking))
	return skipped
}

// count gives each system its items' means. Where some items lack this measure alone,
// it is a ratio to the number that have it, so that slices and tests leave them out too.
func (j *join) count(m *measure, systems []evallib.SystemCounts) evallib.Measure {
	lacking := make([][]string, len(systems))
	for s, system := range systems {
		for item, trials := range m.trials[s] {
			if trials > 0 {
				m.sums[s][item] /= trials
			} else if system.Skipped == nil || !system.Skipped[item] {
				lacking[s] = append(lacking[s], j.items.keys[item])
			}
			m.trials[s][item] = min(trials, 1)
		}
		system.Counts[m.Name] = m.sums[s]
	}
	scoredName, hasGaps := m.Name+" (scored)", j.reportGaps(m, lacking)
	switch {
	case m.rule == total:
		m.Pooling = evallib.Sum(m.Name)
	case m.rule == geometricMean && hasGaps:
		pool := func(totals []float64, _ float64) float64 { return math.Exp(totals[0] / totals[1]) }
		m.Pooling = evallib.CustomPooling(pool, m.Name, scoredName)
	case m.rule == geometricMean:
		m.Pooling = evallib.GeometricMean(m.Name)
	case hasGaps:
		m.Pooling = evallib.Ratio(m.Name, scoredName)
	default:
		m.Pooling = evallib.Mean(m.Name)
	}
	for s := 0; hasGaps && s < len(systems); s++ {
		systems[s].Counts[scoredName] = m.trials[s]
	}
	if m.rule == mean && !m.isGraded {
		m.Unit = evallib.Proportion
	}
	return m.Measure
}

// reportGaps is given the items on which each system lacks a measure, and reports whether there are any.
// Gaps that all systems share, as where only some tasks have a metric, favour none of them.
func (j *join) reportGaps(m *measure, lacking [][]string) bool {
	areShared := !slices.ContainsFunc(lacking, func(ids []string) bool { return !slices.Equal(ids, lacking[0]) })
	if areShared && lacking[0] != nil {
		j.said = append(j.said, diag.Notef(diag.MissingItems, "%s leaves out %s without that score (%s).",
			m.Name, names.Count(len(lacking[0]), j.itemName), names.List(lacking[0], 3)).On(lacking[0]))
	}
	for system, ids := range lacking {
		if !areShared && ids != nil {
			d := diag.Warnf(diag.MissingItems, "leaves out the %s that have no such score, which are not the same for all systems",
				names.Plural(j.itemName))
			d.Measure = m.Name
			j.said = append(j.said, d.Of(j.systems.keys[system]).On(ids))
		}
	}
	return !areShared || lacking[0] != nil
}

// noteMethod says how the values were pooled, and over how many trials.
func (j *join) noteMethod() {
	byRule := map[rule][]string{}
	fewest, most := math.Inf(1), 0.0
	for _, m := range j.measures {
		byRule[m.rule] = append(byRule[m.rule], m.Name)
		for _, trials := range m.trials {
			for _, n := range trials {
				if n > 0 {
					fewest, most = min(fewest, n), max(most, n)
				}
			}
		}
	}
	text := fmt.Sprintf("Each value is the mean of the %s' scores, which a pooled F or BLEU is not.", names.Plural(j.itemName))
	if byRule[total] != nil {
		text += " Totals instead: " + names.List(byRule[total], 6) + "."
	}
	if byRule[geometricMean] != nil {
		text += " Geometric means instead: " + names.List(byRule[geometricMean], 6) + "."
	}
	j.said = append(j.said, diag.Notef(diag.Method, "%s", text))
	for _, m := range j.measures {
		if isUsuallyPooled(m.base) {
			warning := diag.Warnf(diag.Method, "is the mean of the %s' own scores here, which differs from the usual value, "+
				"pooled over them all; for that, evaluate the outputs with their task's package", names.Plural(j.itemName))
			warning.Measure = m.Name
			j.said = append(j.said, warning)
		}
	}
	switch {
	case fewest < most:
		j.said = append(j.said, diag.Warnf(diag.OddContent, "the %s have from %.0f to %.0f trials; "+
			"each one's are averaged first, so that all weigh the same", names.Plural(j.itemName), fewest, most))
	case most > 1:
		j.said = append(j.said, diag.Notef(diag.Method, "Each %s's score is the mean of its %.0f trials.", j.itemName, most))
	}
}

// isUsuallyPooled knows the names under which papers report no mean. A plain f1 may be one, as SQuAD's is.
func isUsuallyPooled(measure string) bool {
	name := strings.ToLower(measure)
	average, _, _ := strings.Cut(name, "_")
	pooled := []string{"bleu", "chrf", "chrf++", "ter", "wer", "cer", "mer", "wil", "mcc", "kappa", "rmse", "balanced_accuracy"}
	return slices.Contains(pooled, name) || slices.Contains([]string{"macro", "micro"}, average) || name == "weighted_f1"
}

// explain lists the rows behind an item's scores, with their places in the files.
func (j *join) explain() func(system, item int) evallib.View {
	entries, items, itemName := j.entries, j.items.keys, j.itemName
	return func(system, item int) evallib.View {
		t := evallib.NewTable("The scores of "+itemName+" "+items[item], "measure", "trial", "score", "read from")
		start, _ := slices.BinarySearchFunc(entries[system], item, func(e entry, at int) int { return e.at - at })
		for _, e := range entries[system][start:] {
			if e.at != item {
				break
			}
			for _, s := range e.scores {
				if e.sheet.rules[s.measure] == geometricMean {
					s.value = math.Exp(s.value)
				}
				t.Add(withFilter(s.measure, e.filter), e.trial, s.value, e.sheet.place(e.row))
			}
		}
		return t
	}
}
