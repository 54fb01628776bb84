package worker

import (
	_ "embed"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"evalnb/kernel/internal/cell"
	"evalnb/kernel/internal/output"
)

//go:embed help.md
var helpTemplate string

func helpPage() output.Bundle {
	var library, others, commands []string
	for _, p := range cell.Packages() {
		if strings.HasPrefix(p.Path, "evalnb/") {
			library = append(library, fmt.Sprintf("- `%s`: %s", p.Name, strings.TrimPrefix(p.Synopsis, "Package "+p.Name+" ")))
		} else {
			others = append(others, "`"+p.Name+"`")
		}
	}
	for _, m := range magics {
		commands = append(commands, fmt.Sprintf("- `%s` %s.", m.usage, m.help))
	}
	page := strings.NewReplacer(
		"{{library}}", strings.Join(library, "\n"),
		"{{others}}", strings.Join(others, ", "),
		"{{magics}}", strings.Join(commands, "\n"),
	).Replace(helpTemplate)
	return output.Bundle{Data: map[string]string{"text/markdown": page, "text/plain": page}}
}

var helpPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:\?+\s*([\pL\d_.%]+)|([\pL\d_.%]+)\?+)\s*$`)
})

// HelpQuery recognises "?name" and "name?", which are never Go.
func HelpQuery(code string) (name string, ok bool) {
	if !strings.Contains(code, "?") {
		return "", false
	}
	match := helpPattern().FindStringSubmatch(code)
	if match == nil {
		return "", false
	}
	return match[1] + match[2], true
}
