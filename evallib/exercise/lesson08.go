package exercise

import (
	"fmt"

	"evalnb/evallib/temporal"
)

func init() { lessons["8"] = lesson8 }

func lesson8() []Key {
	morning := []string{
		"wake before wash", "wake before eat", "wake before leave",
		"wash before eat", "wash before leave", "eat before leave",
	}
	return []Key{{
		Exercise: "8.1",
		Want:     (5.0 - 3) / (5 - 1),
		Start:    blank,
		Mistakes: []Mistake{
			{3.0 / 4, "E, which the system leaves out, is a part of its own."},
			{2.0 / 5, "A chain of five mentions needs only four links."},
			{4.0 / 5, "That is the share of the mentions. MUC counts links."},
			{2.0 / 10, "That counts all pairs of mentions. MUC counts only the links that a chain needs."},
			{1, "That is the precision."},
		},
	}, {
		Exercise: "8.2",
		Want:     (4*4.0/8 + 3*3.0/8 + 1*1.0/8) / 8,
		Start:    blank,
		Mistakes: []Mistake{
			{1.0 / 3, "That is the mean over the three people. Take it over the eight mentions."},
			{26.0 / 8, "That is the sum over the mentions. Divide it by their number."},
			{(4*3.0/8 + 3*2.0/8) / 8, "A mention counts itself too."},
			{5.0 / 7, "That is MUC's precision."},
			{1, "That is the recall."},
		},
	}, {
		Exercise: "8.3",
		Judge:    func(short []string) string { return judgeShortening(short, morning) },
		Start:    morning,
	}}
}

func judgeShortening(short, long []string) string {
	const fewest = 3
	if len(short) == 0 {
		return "no statement is left."
	}
	annotation, err := temporal.NewAnnotation(short...)
	if err != nil {
		return unusable(err)
	}
	comparison, err := temporal.Compare(annotation, must(temporal.NewAnnotation(long...)))
	switch {
	case err != nil:
		return unusable(err)
	case !comparison.Consistent:
		return "your statements contradict the six."
	case !comparison.Equivalent && comparison.ASubsumesB:
		return "your statements say less than the six: one that you deleted doesn't follow from the rest."
	case !comparison.Equivalent:
		return "your statements say something that the six don't. Is each event spelled as it was?"
	case len(short) > fewest:
		return fmt.Sprintf("your %d statements mean the same, but fewer will do.", len(short))
	}
	return ""
}
