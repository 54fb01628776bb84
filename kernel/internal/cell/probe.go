package cell

import (
	"context"
	"go/ast"
	"go/types"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"evalnb/kernel/internal/cell/source"
)

// placeholder stands in for a name or a string that is being typed.
const placeholder = "ᐧ"

// IsComplete says whether a console should run the code ("complete"), ask for
// another line with that indent ("incomplete"), or run it to show its error ("invalid").
func IsComplete(code string) (status, indent string) { return source.IsComplete(code) }

// probe type-checks an unfinished cell, and calls look with the path to the
// identifier code[start:end] if it can make sense of it. It changes nothing.
func (w *workspace) probe(code string, start, end int, look func(u *unit, path []ast.Node)) {
	if int64(len(code)) > sourceLimit.Value() {
		return
	}
	text, ok := source.Mend(code, end)
	if !ok {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	defer w.scope.rollback()
	defer func() { _ = recover() }() // no help is better than a lost session

	u, cell := newUnit(w.scope), source.NewCell(0, text)
	syntax, _ := u.parser.Cell(cell)
	d, _ := newDraft(u, cell, syntax)
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	d.checkStatements(ctx)

	at := source.Place{Cell: cell, Offset: start}
	for _, name := range d.declared.names {
		if b := w.scope.names[name]; b.span.Contains(at) {
			d.assumeVariables()
			u = newUnit(w.scope)
			if u.include(name); u.funcs[name] != nil {
				u.includeBody(name)
			}
			u.check()
			break
		}
	}
	for n := range ast.Preorder(u.file) {
		if name, ok := n.(*ast.Ident); ok && name.Name != entryName && u.parser.Place(name.Pos()) == at {
			if path := u.pathTo(name.Pos()); path != nil {
				look(u, path)
			}
			return
		}
	}
}

// assumeVariables enters the cell's variables in the scope, for its functions to see.
func (d *draft) assumeVariables() {
	for _, statement := range d.entry.Body.List {
		for _, name := range declaredBy(statement) {
			if variable, ok := d.info.Defs[name].(*types.Var); ok && name.Name != "_" {
				if b, problem := d.newVariable(name, variable.Type()); problem == nil {
					d.scope.set(b)
				}
			}
		}
	}
}

var timeMagic = regexp.MustCompile(`^\s*%%?time\s`)

// typed readies code for a question about the cursor.
func typed(code string, cursor int) (string, int) {
	code = timeMagic.ReplaceAllStringFunc(code, func(magic string) string {
		return strings.Repeat(" ", len(magic)-1) + magic[len(magic)-1:]
	})
	return code, min(max(cursor, 0), len(code))
}

// wordAround returns the bounds of the letters and digits next to the cursor.
func wordAround(code string, cursor int) (start, end int) {
	return len(strings.TrimRightFunc(code[:cursor], inWord)), len(code) - len(strings.TrimLeftFunc(code[cursor:], inWord))
}

func inWord(r rune) bool {
	return r == '_' || r != utf8.RuneError && (unicode.IsLetter(r) || unicode.IsDigit(r))
}
