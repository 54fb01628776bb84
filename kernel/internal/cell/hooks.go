package cell

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"

	"evalnb/kernel/internal/cell/source"
	"evalnb/kernel/internal/lower"
	"evalnb/kernel/internal/rt"
)

// Hooks are the functions through which a cell's code calls back. The first
// argument of each numbers a site, or for hookDeclare a step.
const (
	hookDeclare   = mark + "declare"   // a top-level declaration has run
	hookFail      = mark + "fail"      // a call returned an error that the cell left out
	hookShow      = mark + "show"      // show the value if it is a figure
	hookMustShow  = mark + "mustShow"  // the same, for a statement that has no other use
	hookCollect   = mark + "collect"   // one of the last expression's values, with more to come
	hookResult    = mark + "result"    // the last expression's last value
	hookLastError = mark + "lastError" // the same, to be shown unless it is nil
	hookStale     = mark + "stale"     // a function that no longer compiles was called
	hookOutdated  = mark + "outdated"  // code was called that uses a name which has changed or has no value yet
)

// A site is what a hook needs to know of the place that calls it. Compiled code
// keeps its sites alive, so they hold nothing of the unit.
type site struct {
	place     source.Place
	function  string
	problems  []source.Problem // why a function is stale
	meanings  []*meaning       // that a guard watches
	freshCopy *freshCopy       // nil if the guarded function can have none
}

type sites []site

func (s *sites) add(new site) int {
	*s = append(*s, new)
	return len(*s) - 1
}

func (u *unit) declareHook(name string) {
	if _, declared := u.hooks[name]; declared {
		return
	}
	u.hooks[name] = nil
	parameters := storedFields{{name: "site", spell: handOver(types.Typ[types.Int])}}
	switch name {
	case hookDeclare, hookStale, hookOutdated:
	case hookFail:
		parameters = append(parameters, storedField{name: "err", spell: handOver(errorType)})
	default:
		parameters = append(parameters, storedField{name: "value", spell: handOver(anyType)})
	}
	u.decls = append(u.decls, &ast.FuncDecl{Name: ast.NewIdent(name), Type: &ast.FuncType{Params: parameters.list(u)}})
}

func (u *unit) callHook(name string, arguments ...ast.Expr) ast.Stmt {
	u.declareHook(name)
	return &ast.ExprStmt{X: callAround(name, arguments...)}
}

// A stop is why a hook ended a cell.
type stop struct {
	name     string
	message  string
	place    source.Place     // of the call that failed, if the stack doesn't give it
	problems []source.Problem // that led to it
	hint     string
}

func (s *stop) Error() string { return s.message }

// compile lowers a checked unit. The hooks that only a cell's statements call
// are given; the others outlive the cell.
func (w *workspace) compile(u *unit, entry string, cellHooks map[string]any) (*rt.Program, *source.Problem) {
	sites := u.sites
	for name := range u.hooks {
		switch name {
		case hookStale:
			u.hooks[name] = func(n int) { rt.Stop(staleCall((*sites)[n])) }
		case hookOutdated:
			u.hooks[name] = func(n int) {
				if err := w.update((*sites)[n]); err != nil {
					rt.Stop(err)
				}
			}
		default:
			u.hooks[name] = cellHooks[name]
		}
	}
	storage := map[string]*rt.Variable{}
	for name, m := range u.meanings {
		if m != nil {
			storage[name], storage[flagName(name)] = m.storage, m.flag
		}
	}
	program, err := lower.Compile(w.runtime, lower.Unit{
		Fset: u.parser.Files, Files: []*ast.File{u.file}, Package: u.pkg, Info: u.info, Entry: entry, Hooks: u.hooks,
		GuardHook: hookOutdated,
		Variable:  func(v *types.Var) *rt.Variable { return storage[v.Name()] },
		Declared:  func(t types.Type) { w.noteType(u, t) },
	})
	if err == nil {
		return program, nil
	}
	problem := &source.Problem{Message: unmark(err.Error())}
	if refusal, ok := errors.AsType[*lower.Refusal](err); ok {
		problem.Place = u.parser.Locate(refusal.Position)
	}
	return nil, problem
}

func staleCall(s site) *stop {
	return &stop{
		name:     nameStale,
		message:  fmt.Sprintf("%s no longer compiles, because a name that it uses has changed", s.function),
		problems: s.problems,
		hint:     fmt.Sprintf("mend %s in %s and run cell %d again", s.function, s.place.Cell.Name, s.place.Cell.Number),
	}
}
