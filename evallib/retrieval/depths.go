package retrieval

import (
	"slices"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/retrieval/internal/measure"
	"evalnb/internal/wording"
)

// warnOfDepths warns of each run that is shorter than others, if a measure reads what they have beyond its end.
func warnOfDepths(trials []*trial, report *task.Report) error {
	if len(trials) < 2 {
		return nil
	}
	depths := make([]int, len(trials))
	for i, tr := range trials {
		depths[i] = tr.usualDepth()
	}
	most := slices.Max(depths)
	byDepth := map[int]diag.Diagnostic{}
	return task.Serial("comparing depths", len(trials), func(i int) error {
		depth := depths[i]
		warning, seen := byDepth[depth]
		if !seen {
			warning = diag.Warnf(diag.Setting, "lists about %d documents a topic, and others up to %d, which gains "+
				"them something from length alone; %s compares them at equal depth",
				depth, most, wording.Set("Scorer{%s}", "Depth", depth))
			for other, tr := range trials {
				if isClearlyDeeper(depths[other], depth) {
					warning.Against = append(warning.Against, tr.system.name)
				}
			}
			if !anyChangesAt(depth, trials, depths) {
				warning.Against = nil
			}
			byDepth[depth] = warning
		}
		if warning.Against != nil {
			report.Add(warning.Of(trials[i].system.name))
		}
		return nil
	})
}

// isClearlyDeeper passes over a lecture's lists of three and four documents, and over 990 beside 1,000.
func isClearlyDeeper(deep, shallow int) bool { return deep >= shallow+max(5, shallow/10) }

// usualDepth is the median length of the lists that are scored.
func (tr *trial) usualDepth() int {
	var lengths []int
	for _, topic := range tr.gold.set.Topics {
		if length := tr.system.set.Of(topic).Len(); length > 0 {
			lengths = append(lengths, length)
		}
	}
	slices.Sort(lengths)
	median := lengths[len(lengths)/2]
	if tr.Depth > 0 {
		return min(median, tr.Depth)
	}
	return median
}

// anyChangesAt tries only a few of the deeper runs, so that many runs of all lengths cost no quadratic time.
func anyChangesAt(depth int, trials []*trial, depths []int) bool {
	triesLeft := 3
	for i, tr := range trials {
		if triesLeft > 0 && isClearlyDeeper(depths[i], depth) {
			if tr.changesAt(depth) {
				return true
			}
			triesLeft--
		}
	}
	return false
}

// changesAt reports whether cutting the run there changes a measure on some topic.
func (tr *trial) changesAt(depth int) bool {
	for topic := range tr.gold.topics {
		whole, cut := tr.topic(topic), tr.limited(tr.uncut(topic), depth)
		for _, m := range tr.measures {
			if !m.Has(measure.Descriptive|measure.OfSet) && m.Score(whole) != m.Score(cut) {
				return true
			}
		}
	}
	return false
}
