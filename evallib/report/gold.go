package report

import (
	"path/filepath"
	"regexp"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/task"
)

var goldRole = regexp.MustCompile(`^(gold|reference \d+)$`)

// goldInputs gives the files of the gold. A system's role is its name, and the inputs still have the systems that Select left out.
func goldInputs(results *evallib.Results) (gold []evallib.Input) {
	for _, input := range task.Describe(results).Inputs {
		hasRole := func(other evallib.Input) bool { return other.Role == input.Role }
		isSystem := slices.ContainsFunc(gold, hasRole) || (gold != nil && slices.Contains(results.Systems(), input.Role))
		if goldRole.MatchString(input.Role) && !isSystem && input.SHA256 != "" {
			gold = append(gold, input)
		}
	}
	return gold
}

// goldFiles leaves out the folders, which mean nothing to a reader.
func (r *Report) goldFiles() (files []string) {
	for _, input := range goldInputs(r.Results) {
		files = append(files, filepath.Base(input.Name))
	}
	return files
}

// withoutTheGold leaves out a system that is the gold's own file, as when a pattern such as data/* catches it:
// the finding would be that it is best. A copy under another name may be meant as a ceiling, and stays.
func (m Maker) withoutTheGold(results *evallib.Results) (kept *evallib.Results, warnings []string) {
	gold, inputs := goldInputs(results), task.Describe(results).Inputs
	fileOf := map[string]evallib.Input{} // by role; a system named "gold" comes after the gold
	for _, input := range inputs {
		fileOf[input.Role] = input
	}
	hasGoldFile := func(system string) bool {
		own := fileOf[system]
		return slices.ContainsFunc(gold, func(g evallib.Input) bool {
			return g.SHA256 == own.SHA256 && filepath.Base(g.Name) == filepath.Base(own.Name)
		})
	}
	systems := results.Systems()
	for _, d := range results.Diagnostics() {
		// One file may also hold the gold and a system's own answers. Then there is no such warning.
		if d.Kind == diag.SameAsGold && d.System != m.Baseline && slices.Contains(systems, d.System) && hasGoldFile(d.System) {
			systems = without(systems, []string{d.System})
			warnings = append(warnings, "a system is left out of this report: "+diag.Diagnostic(d).String())
		}
	}
	if warnings == nil || len(systems) == 0 {
		return results, nil
	}
	return results.Select(systems...), warnings
}
