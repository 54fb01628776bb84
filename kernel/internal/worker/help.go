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

// Before the question mark, a slash could start a comment, which is Go.
var helpPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:\?+[ \t]*(.*?)|([^\s/?]+)\?+)\s*$`)
})

// HelpQuery recognises "?query" and "query?", which are never Go.
func HelpQuery(code string) (query string, ok bool) {
	if !strings.Contains(code, "?") {
		return "", false
	}
	match := helpPattern().FindStringSubmatch(code)
	if match == nil {
		return "", false
	}
	return match[1] + match[2], true
}

func (c *child) help(query string) string {
	if query == "" || query == "help" {
		return helpPage().Data["text/plain"]
	}
	if m, found := findMagic(strings.TrimLeft(query, "%")); found && query[0] == '%' {
		return m.String()
	}
	return c.session.Help(query)
}
