package evallib

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
)

// describeMerged joins what the parts say of where their numbers came from.
func (r *Results) describeMerged(parts []*Results) {
	r.e.Task = joinDistinct(parts, " and ", func(part *Results) string { return part.e.Task })
	r.e.Interpolation = joinDistinct(parts, " or ", func(part *Results) string { return part.e.Interpolation })
	r.version = joinDistinct(parts, " and ", func(part *Results) string { return part.version })
	for _, part := range parts {
		r.addInputs(part)
		for _, d := range part.said {
			// What was said of all its systems is not said of the others.
			if d.System == "" && d.Against == nil && d.Kind != diag.Clusters && len(part.e.Systems) < len(r.e.Systems) {
				d.Against = part.Systems()
			}
			r.said = append(r.said, d)
		}
	}
	r.mergeSettings(parts)
	r.checkGolds(parts)
	r.checkDepths(parts)
}

func joinDistinct(parts []*Results, separator string, text func(*Results) string) string {
	var texts []string
	for _, part := range parts {
		if t := text(part); t != "" && !slices.Contains(texts, t) {
			texts = append(texts, t)
		}
	}
	return strings.Join(texts, separator)
}

func (r *Results) addInputs(part *Results) {
	for i, input := range part.e.Inputs {
		isKnown := false
		for j, known := range r.e.Inputs {
			isKnown = isKnown || known.Role == input.Role && known.Name == input.Name && r.checksums[j]() == part.checksums[i]()
		}
		if !isKnown {
			r.e.Inputs, r.checksums = append(r.e.Inputs, input), append(r.checksums, part.checksums[i])
		}
	}
}

// mergeSettings gives a setting that differs each of its values, with the systems that had it.
func (r *Results) mergeSettings(parts []*Results) {
	r.e.Settings = map[string]string{}
	for _, part := range parts {
		maps.Copy(r.e.Settings, part.e.Settings)
	}
	for _, name := range slices.Sorted(maps.Keys(r.e.Settings)) {
		having := slices.DeleteFunc(slices.Clone(parts), func(part *Results) bool { _, ok := part.e.Settings[name]; return !ok })
		differs := func(part *Results) bool { return part.e.Settings[name] != r.e.Settings[name] }
		if !slices.ContainsFunc(having, differs) {
			continue
		}
		r.e.Settings[name] = joinDistinct(having, "; ", func(part *Results) string {
			return fmt.Sprintf("%s (%s)", part.e.Settings[name], names.List(part.Systems(), 3))
		})
		r.said = append(r.said, diag.Warnf(diag.Setting, "the merged results differ in %s: %s", name, r.e.Settings[name]))
	}
}

// checkGolds warns where one task was scored against different files.
func (r *Results) checkGolds(parts []*Results) {
	firstOfTask := map[string]*Results{}
	for _, part := range parts {
		if len(part.e.Inputs) == 0 || part.e.Inputs[0].Role != "gold" {
			continue
		}
		first, seen := firstOfTask[part.e.Task]
		if !seen {
			firstOfTask[part.e.Task] = part
			continue
		}
		if first.checksums[0]() != part.checksums[0]() {
			r.said = append(r.said, diag.Warnf(diag.OddContent, "the merged results were scored against different gold standards: %s and %s",
				first.e.Inputs[0].Name, part.e.Inputs[0].Name))
		}
	}
}

// checkDepths warns of a system whose lists end before the hits of one from other results.
// Within one of the results, that was for the task to say.
func (r *Results) checkDepths(parts []*Results) {
	partOf := map[string]int{}
	for i, part := range slices.Backward(parts) {
		for _, system := range part.e.Systems {
			if system.Ranking != nil {
				partOf[system.Name] = i
			}
		}
	}
	lastHits := mapSlice(r.e.Systems, func(s SystemCounts) int { return s.Ranking.lastHit() })
	for _, system := range r.e.Systems {
		if system.Ranking == nil || system.Ranking.isOneList() {
			continue
		}
		depth := system.Ranking.Depth
		warning := diag.Warnf(diag.Setting, "has lists of at most %d, and merged systems have longer ones, which may gain them "+
			"something from length alone; evaluate them with Scorer{Depth: %[1]d} to compare them at equal depth", depth)
		for s, other := range r.e.Systems {
			isClearlyDeeper := lastHits[s] >= depth+max(5, depth/10)
			if isClearlyDeeper && partOf[other.Name] != partOf[system.Name] {
				warning.Against = append(warning.Against, other.Name)
			}
		}
		if warning.Against != nil {
			r.said = append(r.said, warning.Of(system.Name))
		}
	}
}
