package worker

import (
	"cmp"
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"evalnb/evallib"
	"evalnb/internal/userpath"
	"evalnb/kernel/internal/cell"
	"evalnb/kernel/internal/output"
)

type magic struct{ name, usage, help string }

func (m magic) String() string { return m.usage + " " + m.help + "." }

var magics = []magic{
	{"help", "%help", "shows the packages, the rules of a cell and the magics"},
	{"who", "%who", "lists the variables, constants, functions and types declared so far"},
	{"time", "%time", "runs the rest of the cell and says how long it took"},
	{"reset", "%reset", "forgets all that has been declared"},
	{"cd", "%cd FOLDER", "changes the working folder; alone, it shows it"},
	{"include", "%include FILE", "declares what a .go or .ipynb file declares; run it again when the file has changed"},
}

func findMagic(name string) (magic, bool) {
	i := slices.IndexFunc(magics, func(m magic) bool { return m.name == name })
	if i < 0 {
		return magic{}, false
	}
	return magics[i], true
}

type magicCall struct{ name, argument string }

// cutMagics takes the magics from the top of a cell. It leaves spaces in their
// place, so that lines, columns and the cursor stay where they were.
func cutMagics(code string) (calls []magicCall, rest string) {
	var blanked strings.Builder
	for line := range strings.Lines(code) {
		text := strings.TrimSpace(line)
		if text == "" || strings.HasPrefix(text, "//") {
			blanked.WriteString(line)
			continue
		}
		if text[0] != '%' {
			break
		}
		word := strings.Fields(text)[0]
		call := magicCall{strings.TrimLeft(word, "%"), strings.TrimSpace(text[len(word):])}
		if call.name == "include" {
			argument, _, _ := strings.Cut(call.argument, " //")
			call.argument = strings.TrimSpace(argument)
		}
		end := len(strings.TrimSuffix(line, "\n"))
		if call.name == "time" {
			end = strings.Index(line, word) + len(word)
		}
		calls = append(calls, call)
		blanked.WriteString(strings.Repeat(" ", end) + line[end:])
		if call.name == "time" && call.argument != "" {
			break
		}
	}
	return calls, blanked.String() + code[blanked.Len():]
}

// misplacedMagic finds a magic below Go code, where % at the start of a statement can be nothing else.
func misplacedMagic(code string) error {
	if !strings.Contains(code, "%") {
		return nil
	}
	file := token.NewFileSet().AddFile("", -1, len(code))
	var s scanner.Scanner
	s.Init(file, []byte(code), nil, 0)
	for previous, opens := token.SEMICOLON, false; previous != token.EOF; {
		at, next, text := s.Scan()
		if _, known := findMagic(text); known && opens {
			return fmt.Errorf("line %d: %%%s must come before any code in its cell", file.Line(at), text)
		}
		previous, opens = next, next == token.REM && (previous == token.SEMICOLON || opens)
	}
	return nil
}

func checkMagics(calls []magicCall, rest string) error {
	for _, call := range calls {
		if _, known := findMagic(call.name); !known {
			const all = "%help, %who, %time, %reset, %cd and %include"
			return fmt.Errorf("there is no magic %%%s; there are %s", call.name, all)
		}
		forced := call.name == "reset" && call.argument == "-f" // IPython's habit
		takesArgument := call.name == "time" || call.name == "cd" || call.name == "include"
		if call.name == "include" && call.argument == "" {
			return errors.New("%include needs a file, as in %include measures.go")
		}
		if call.argument != "" && !takesArgument && !forced {
			return fmt.Errorf("%%%s takes nothing after it, but has %q", call.name, call.argument)
		}
	}
	return misplacedMagic(rest)
}

func (c *child) runWithMagics(code string, run runner) *cell.Error {
	calls, rest := cutMagics(code)
	if err := checkMagics(calls, rest); err != nil {
		return cell.NewError("MagicError", err.Error())
	}
	timed, included := false, false
	for _, call := range calls {
		var err error
		switch call.name {
		case "help":
			c.Show(output.Output{Kind: output.Display, Bundle: helpPage()})
		case "who":
			err = c.who()
		case "time":
			timed = true
		case "reset":
			c.session.Reset()
			c.panels.forgetAll()
		case "cd":
			err = c.changeFolder(call.argument)
		case "include":
			if failed := c.include(unquote(call.argument), nil, run); failed != nil {
				return failed
			}
			included = true
		}
		if err != nil {
			return cell.NewError("MagicError", err.Error())
		}
	}
	if timed {
		defer func(start time.Time) { c.say("Took " + roundDuration(time.Since(start)).String()) }(time.Now())
	}
	// Even an empty cell gives the notices of what its files have redefined.
	if strings.TrimSpace(rest) == "" && !included {
		return nil
	}
	return run(rest, "")
}

func (c *child) say(text string) {
	c.Show(output.Output{Kind: output.Display, Bundle: output.Text(text)})
}

// roundDuration keeps three digits.
func roundDuration(d time.Duration) time.Duration {
	unit := time.Nanosecond
	for d/unit >= 1000 && unit < time.Second {
		unit *= 10
	}
	return d.Round(unit)
}

func (c *child) who() error {
	names := c.session.Names()
	if len(names) == 0 {
		c.say("Nothing is declared.")
		return nil
	}
	table := evallib.NewTable("", "name", "kind", "type")
	for _, name := range names {
		table.Add(name.Name, name.Kind, name.Type)
	}
	bundle, err := output.Of(table)
	if err != nil {
		return err
	}
	c.Show(output.Output{Kind: output.Display, Bundle: bundle})
	return nil
}

// unquote takes a path out of its quotes, if it has any.
func unquote(path string) string {
	if n := len(path); n > 1 && path[0] == path[n-1] && strings.ContainsRune("\"'`", rune(path[0])) {
		return path[1 : n-1]
	}
	return path
}

func (c *child) changeFolder(folder string) error {
	if folder = unquote(folder); folder != "" {
		if err := os.Chdir(userpath.Expand(folder)); err != nil {
			return fmt.Errorf("cannot change to %s: %w", folder, cmp.Or(errors.Unwrap(err), err))
		}
	}
	current, err := os.Getwd()
	if err != nil {
		return err
	}
	c.say(current)
	return nil
}

// magicAt returns the bounds of the magic that the cursor is in, percent sign included.
func magicAt(code string, cursor int) (start, end int, ok bool) {
	start = len(strings.TrimRightFunc(code[:cursor], unicode.IsLetter)) - 1
	end = len(code) - len(strings.TrimLeftFunc(code[cursor:], unicode.IsLetter))
	if start < 0 || code[start] != '%' {
		return 0, 0, false
	}
	_, rest := cutMagics(code)
	return start, end, rest[start] == ' '
}

func (c *child) complete(code string, cursor int) cell.Completion {
	if files, ok := completeIncluded(code, cursor); ok {
		return files
	}
	if _, ok := HelpQuery(code); ok {
		code = strings.ReplaceAll(code, "?", " ")
	}
	start, end, ok := magicAt(code, cursor)
	if !ok {
		_, rest := cutMagics(code)
		return c.session.Complete(rest, cursor)
	}
	completion := cell.Completion{Start: start, End: end}
	for _, m := range magics {
		if strings.HasPrefix("%"+m.name, code[start:cursor]) {
			completion.Matches = append(completion.Matches, cell.Match{Text: "%" + m.name, Kind: "magic"})
		}
	}
	return completion
}

func (c *child) inspect(code string, cursor int) (text string, found bool) {
	if query, ok := HelpQuery(code); ok && query != "" {
		return c.help(query), true
	}
	if start, end, ok := magicAt(code, cursor); ok {
		m, found := findMagic(code[start+1 : end])
		return m.String(), found
	}
	_, rest := cutMagics(code)
	return c.session.Inspect(rest, cursor)
}

func isComplete(code string) (status, indent string) {
	calls, rest := cutMagics(code)
	if len(calls) > 0 && strings.TrimSpace(rest) == "" {
		return "complete", ""
	}
	return cell.IsComplete(rest)
}
