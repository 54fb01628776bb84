package cell

import (
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/internal/userpath"
	"evalnb/kernel/internal/cell/source"
	"evalnb/kernel/internal/symbols"
)

// completeString completes the string that opens at code[quote]: with the
// names that the call's parameter takes if there are any, else as a file path.
func (w *workspace) completeString(code string, quote, cursor int) Completion {
	prefix, raw := code[quote+1:cursor], code[quote] == '`'
	if unquoted, err := strconv.Unquote(`"` + prefix + `"`); err == nil && !raw {
		prefix = unquoted
	}
	rest := code[stringEnd(code, quote, cursor):]

	var matches []Match
	isPath := true
	if inImport(code[:quote]) {
		isPath = false
		for _, p := range symbols.Packages() {
			matches = append(matches, Match{p.Path, "module", p.Synopsis})
		}
	} else {
		w.probe(code[:quote]+placeholder+rest, quote, quote+len(placeholder), func(u *unit, path []ast.Node) {
			matches, isPath = u.namesFor(path)
		})
	}
	if isPath {
		matches = filesStarting(prefix)
	}
	matches = filter(matches, prefix)
	for i, match := range matches {
		if quoted := strconv.Quote(match.Text); !raw {
			matches[i].Text = quoted[1 : len(quoted)-1]
		}
	}
	return Completion{quote + 1, cursor, matches}
}

func inImport(before string) bool {
	tokens, _ := source.Scan(before)
	if open, _ := source.Unclosed(tokens); len(open) == 1 {
		tokens = tokens[:slices.Index(tokens, open[0])]
	}
	return len(tokens) > 0 && tokens[len(tokens)-1].Kind == token.IMPORT
}

// namesFor returns the measures, systems or items that an argument may name.
// It goes by the name of the parameter.
func (u *unit) namesFor(path []ast.Node) (matches []Match, isPath bool) {
	call, ok := path[1].(*ast.CallExpr)
	if !ok {
		return nil, true
	}
	callee, ok := u.info.Uses[calleeName(call)].(*types.Func)
	if !ok || callee.Pkg() == nil || !strings.HasPrefix(callee.Pkg().Path(), "evalnb/") {
		return nil, true
	}
	results := u.liveResults(call)
	var names []string
	switch parameter := parameterAt(callee, call, path[0]); {
	case strings.Contains(parameter, "measure") && results == nil:
		return taskMeasures(callee.Pkg().Path()), false
	case strings.Contains(parameter, "measure"):
		names = results.Measures()
	case results == nil:
		return nil, !strings.Contains(parameter, "system")
	case strings.Contains(parameter, "system") || slices.Contains([]string{"a", "b", "baseline"}, parameter):
		names = results.Systems()
	case strings.Contains(parameter, "item"):
		names = results.Items()
	default:
		return nil, true
	}
	for _, name := range names {
		matches = append(matches, Match{Text: name, Kind: "text"})
	}
	return matches, false
}

// parameterAt returns, in lower case, the name of the parameter that takes an argument; or "".
func parameterAt(callee *types.Func, call *ast.CallExpr, argument ast.Node) string {
	parameters := callee.Signature().Params()
	index := slices.IndexFunc(call.Args, func(e ast.Expr) bool { return e == argument })
	if index < 0 || parameters.Len() == 0 {
		return ""
	}
	return strings.ToLower(parameters.At(min(index, parameters.Len()-1)).Name())
}

// liveResults returns the value of a variable that is a call's receiver or
// argument and holds results; else nil.
func (u *unit) liveResults(call *ast.CallExpr) *evallib.Results {
	for n := range ast.Preorder(call) {
		name, ok := n.(*ast.Ident)
		if !ok || u.info.Uses[name] == nil {
			continue
		}
		// If this cell declares the variable again, it is most likely being run again.
		b := u.scope.get(name.Name)
		if b == nil || b.kind != kindVar || b.summary != "*evallib.Results" || b.summary != typeText(u.info.TypeOf(name)) {
			continue
		}
		if value := b.meaning.storage.Value(); value.IsValid() {
			if results, _ := value.Interface().(*evallib.Results); results != nil {
				return results
			}
		}
	}
	return nil
}

// taskMeasures lists the first column of a task package's Measures().
func taskMeasures(path string) []Match {
	value, ok := symbols.Value(path, "Measures")
	if !ok {
		return nil
	}
	measures, ok := value.Interface().(func() *evallib.Table)
	if !ok {
		return nil
	}
	var matches []Match
	table := measures()
	for row := range table.Len() {
		matches = append(matches, Match{Text: table.Cell(row, table.Columns()[0]).String(), Kind: "text"})
	}
	return matches
}

// filesStarting lists the folder that a path prefix lies in.
func filesStarting(prefix string) []Match {
	const maxFiles = 1000
	split := strings.LastIndexAny(prefix, `/\`) + 1
	folder, name := prefix[:split], prefix[split:]
	dir := userpath.Expand(folder + ".")
	entries, _ := os.ReadDir(dir) // what can't be listed offers nothing
	var matches []Match
	for _, entry := range entries {
		hidden := strings.HasPrefix(entry.Name(), ".") && name == ""
		if hidden || !strings.HasPrefix(strings.ToLower(entry.Name()), strings.ToLower(name)) {
			continue
		}
		text := folder + entry.Name()
		if info, err := os.Stat(filepath.Join(dir, entry.Name())); err == nil && info.IsDir() {
			text += "/"
		}
		if matches = append(matches, Match{Text: text, Kind: "path"}); len(matches) == maxFiles {
			break
		}
	}
	return matches
}
