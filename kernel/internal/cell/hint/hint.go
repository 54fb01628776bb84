// Package hint advises on the errors of people who are new to Go, most of whom
// know Python or R. Each function returns "" when it has nothing to say.
package hint

import (
	"go/types"
	"regexp"
	"slices"
	"strings"

	"evalnb/kernel/internal/cell/source"
)

// A rule gives its advice when its pattern matches; $1 in it is the first group.
type rule struct {
	pattern string
	advice  string
}

// apply compiles patterns as it goes, since errors are rare and start-up must be quick.
func apply(rules []rule, text string) string {
	for _, r := range rules {
		pattern := regexp.MustCompile(r.pattern)
		if match := pattern.FindStringSubmatchIndex(text); match != nil {
			return string(pattern.ExpandString(nil, r.advice, text, match))
		}
	}
	return ""
}

var literalsAndComments = `"(\\.|[^"\\])*"|` + "`[^`]*`" + `|'(\\.|[^'\\])'|//.*`

// lineOf returns a problem's line with its strings emptied.
func lineOf(problem source.Problem) string {
	if problem.Place.Cell == nil {
		return ""
	}
	before, after := problem.Place.Around()
	return strings.TrimSpace(regexp.MustCompile(literalsAndComments).ReplaceAllStringFunc(before+after, func(literal string) string {
		if strings.HasPrefix(literal, "//") {
			return ""
		}
		return `""`
	}))
}

// Syntax advises on an error of the parser.
func Syntax(problem source.Problem) string {
	if advice := apply(syntaxMessages, problem.Message); advice != "" {
		return advice
	}
	if advice := apply(syntaxLines, lineOf(problem)); advice != "" {
		return advice
	}
	return apply(lastResorts, problem.Message)
}

// Check advises on an error of the type checker. The candidates are the names
// that could stand where an unknown one does.
func Check(problem source.Problem, candidates []string) string {
	if advice := apply(checkLines, problem.Message+"\n"+lineOf(problem)); advice != "" {
		return advice
	}
	if match := regexp.MustCompile(unknownName).FindStringSubmatch(problem.Message); match != nil && problem.Place.Cell != nil {
		qualifier, name := match[1]+match[3], match[2]+match[4]+match[5]
		if qualifier == "" && match[5] == "" {
			return unknownAlone(name, problem, candidates)
		}
		if advice := unknownMember(name, candidates); advice != "" {
			return advice
		}
	}
	if match := regexp.MustCompile(wrongType).FindStringSubmatch(problem.Message); match != nil {
		switch value, have, want := match[1], match[2], match[3]; {
		case want == "[]"+have:
			return "make a list of one: " + want + "{" + value + "}"
		case have == "[]"+want && strings.Contains(problem.Message, "in argument to"):
			return "pass one element, or all of them with " + value + "... if the function takes any number"
		}
	}
	return apply(checkMessages, problem.Message)
}

// unknownAlone advises on an undefined name that follows no dot. In a notebook the likeliest cause
// is a cell that hasn't been run, so every guess leaves room for that.
func unknownAlone(name string, problem source.Problem, candidates []string) string {
	_, after := problem.Place.Around()
	after = strings.TrimSpace(strings.TrimPrefix(after, name))
	habits := foreignWords
	if strings.HasPrefix(after, "(") {
		habits = slices.Concat(foreignFunctions, foreignWords)
	}
	orAbove := "\nif a cell above declares " + name + ", run that cell first"
	best, distance := nearest(name, candidates)
	if advice := lookUp(habits, name); advice != "" && (best == "" || distance > 0) {
		return advice
	}
	if best != "" && distance == 0 && types.Universe.Lookup(best) != nil {
		return "did you mean " + best + "?"
	}
	if best != "" {
		return "did you mean " + best + "?" + orAbove
	}
	if advice := apply(unknownLines(name), lineOf(problem)); advice != "" {
		return advice + orAbove
	}
	if regexp.MustCompile(`^\.\p{Lu}`).MatchString(after) {
		return "no variable or preloaded package has this name; %help lists the packages" + orAbove
	}
	return "no cell that has run declares this name; if one above does, run it first (after a restart, all of them)"
}

const wrongType = `^cannot use (.{1,40}) \(\w+ of (?:\w+ )?type (\S+)\) as (\S+) value`

const unknownName = `^undefined: ([\pL\d_]+\.)?([\pL\d_]+)|^(.+\.)([\pL\d_]+) undefined|^unknown field ([\pL\d_]+)`

// Panic advises on a panic's message.
func Panic(message string) string { return apply(panics, message) }
