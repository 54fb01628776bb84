package extraction

import (
	"cmp"
	"fmt"
	"slices"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// pairMessages gives the system's templates for each of the gold's messages.
func pairMessages(gold *Gold, system *System, report *task.Report) ([][]template, error) {
	responses := make([][]template, len(gold.ids))
	if len(system.ids) == 0 {
		report.Warnf(diag.MissingItems, "has no fills, so all of the gold's are missing")
		return responses, nil
	}
	positions, err := task.NewReport(system.name).PairIDs("message", gold.ids, system.ids, "")
	if err != nil {
		return nil, err
	}
	// Leaving out a message that has nothing to extract is right, and needs no warning.
	answered := slices.Clone(system.ids)
	for i, at := range positions {
		if at >= 0 {
			responses[i] = system.messages[at]
		} else if len(gold.messages[i]) == 0 {
			answered = append(answered, gold.ids[i])
		}
	}
	_, err = report.PairIDs("message", gold.ids, answered, "costs recall")
	report.Add(system.caveats...)
	if system.hasBars {
		report.Warnf(diag.Swapped, "has values with | in them, read as plain text: only the gold gives alternatives, so check that the two are not swapped")
	}
	return responses, err
}

func compareSlots(gold *Gold, system *System, report *task.Report) error {
	unknown := slices.DeleteFunc(slices.Clone(system.slots), gold.has)
	if len(unknown) == 0 {
		return nil
	}
	hint := names.Likeness("slot", gold.slots, unknown)
	if hint != "" {
		hint = "; " + hint
	}
	if len(unknown) == len(system.slots) {
		return fmt.Errorf("%s has no slot in common with the gold: it has %s, and the gold has %s%s", system.name, names.List(unknown, 4), names.List(gold.slots, 4), hint)
	}
	if hint == "" && len(system.slots)-len(unknown) == len(gold.slots) {
		hint = "; it fills all of the gold's too, so check that the two are not swapped"
	}
	report.Warnf(diag.OddContent, "has %s that the gold never fills (%s), whose fills are spurious%s",
		names.Count(len(unknown), "slot"), names.List(unknown, 4), hint)
	return nil
}

// reportNearMisses warns of fills that are incorrect only for the way that they are written.
func reportNearMisses(messages trial, report *task.Report) {
	var count int
	var example string
	for _, pairings := range messages {
		for _, p := range pairings {
			for _, d := range p.decisions {
				if d.verdict != Incorrect {
					continue
				}
				key := names.AlikeKey(d.system.value)
				if at := slices.IndexFunc(d.gold.forms, func(f form) bool { return names.AlikeKey(f.written) == key }); at >= 0 {
					count++
					example = cmp.Or(example, fmt.Sprintf("%.60q for %.60q", d.system.value, d.gold.forms[at].written))
				}
			}
		}
	}
	if count > 0 {
		report.Warnf(diag.LookAlike, "has %s scored as wrong only for punctuation, markup or the way a number is written, such as %s; Scorer.Judge can accept them",
			names.Count(count, "fill"), example)
	}
}
