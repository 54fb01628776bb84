package textfile

import (
	"maps"
	"slices"
	"strings"

	"evalnb/internal/wording"
)

// whoseFiles begins a --read flag, by the call that "evalnb report" makes. No flag reaches any other call.
var whoseFiles = map[string]string{"LoadGold": "gold:", "LoadSystems": "systems:", "Load": "", "LoadBattles": ""}

// flags gives the flags of "evalnb report" that make these changes, ready to paste at the end of the command:
//
//	--read gold:label=target --read gold:no-header=true
func (c Call) flags(changes Settings) string {
	var flags []string
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		flags = append(flags, wording.Flag("--read", whoseFiles[c.Method], strings.TrimPrefix(name, "Layout."), changes[name]))
	}
	return strings.Join(flags, " ")
}
