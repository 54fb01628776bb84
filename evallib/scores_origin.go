package evallib

import (
	"slices"
	"strings"
)

// Notes lists the notes of the [Results] that the scores came from, such as that the data is simulated.
func (s Scores) Notes() []string {
	if s.origin == nil {
		return nil
	}
	return slices.Clone(s.origin.Notes)
}

// Warnings lists the warnings of the [Results] that the scores came from, without those about other systems.
func (s Scores) Warnings() []string {
	if s.origin == nil || len(s.origin.Warnings) == 0 {
		return nil
	}
	// A warning begins with the system or the file that it is about.
	isOthers := map[string]bool{}
	for _, system := range s.origin.Systems {
		isOthers[system.Name+" "] = s.system != "" && system.Name != s.system
	}
	for _, input := range s.origin.Inputs {
		others, seen := isOthers[input.Name+":"]
		isOthers[input.Name+":"] = (others || !seen) && input.Role != "gold" && isOthers[input.Role+" "]
	}
	delete(isOthers, "the ") // a system may be named after the first word of any warning
	delete(isOthers, "these ")
	return slices.DeleteFunc(slices.Clone(s.origin.Warnings), func(warning string) bool {
		const longestName = 1000
		drop := false
		for i := range min(len(warning), longestName) {
			if !strings.ContainsRune(" :", rune(warning[i])) {
				continue
			}
			if others, named := isOthers[warning[:i+1]]; named && !others {
				return false
			} else if named {
				drop = true
			}
		}
		return drop
	})
}
