package cell

import (
	"fmt"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"evalnb/kernel/internal/cell/source"
)

// settle works out the types and values of new declarations, and of the
// earlier ones that depend on the changed names. An earlier one that no longer
// checks is set aside until it does, and a variable whose type has changed is
// dropped. Problems in the new declarations are returned instead.
func (s *scope) settle(changed []string, isNew map[string]bool) []source.Problem {
	retyped, _ := s.affected(changed, nil)
	var definitions, variables []string
	for _, name := range distinct(slices.Concat(retyped, sortedKeys(isNew))) {
		switch b := *s.names[name]; b.kind {
		case kindVar:
			variables = append(variables, name)
		case kindImport:
			s.settleImport(b)
		default:
			b.problem = nil
			s.set(b)
			definitions = append(definitions, name)
		}
	}
	var problems []source.Problem
	if len(definitions) > 0 {
		problems = s.settleDefinitions(definitions, isNew)
	}
	if dropped := s.dropOutdated(variables); len(dropped) > 0 && problems == nil {
		return s.settle(dropped, isNew)
	}
	return problems
}

func (s *scope) settleImport(b binding) {
	b.meaning = s.meaningFor(b.name, fmt.Sprint("import ", b.path, b.member))
	s.set(b)
}

// meaningFor returns the name's present meaning if it has this key, and else a new one.
func (s *scope) meaningFor(name, key string) *meaning {
	if old := s.committed(name); old != nil && old.meaning != nil && old.meaning.key == key {
		return old.meaning
	}
	return newMeaning(name, key)
}

func (s *scope) settleDefinitions(names []string, isNew map[string]bool) []source.Problem {
	var u *unit
	for again := true; again; {
		u = newUnit(s)
		for _, name := range names {
			u.include(name)
		}
		u.check()
		again = false
		for _, problem := range u.problems {
			for _, b := range u.blame(problem) {
				if !isNew[b.name] && s.get(b.name) != nil {
					s.setAside(*b, u.explain(problem))
					again = true
				}
			}
		}
	}
	for _, name := range names {
		if b := s.get(name); b != nil {
			s.describe(*b, u)
		}
	}
	u.problems = slices.DeleteFunc(u.problems, func(p types.Error) bool { return u.ownerAt(p.Pos) == nil })
	return u.explainAll()
}

// blame returns the declarations that an error is about.
func (u *unit) blame(problem types.Error) []*binding {
	b := u.ownerAt(problem.Pos)
	if b == nil {
		return nil
	}
	if b.kind != kindConst {
		return []*binding{b}
	}
	var group, unknown []*binding
	for _, name := range u.pkg.Scope().Names() {
		if c, ok := u.pkg.Scope().Lookup(name).(*types.Const); ok && u.ownerAt(c.Pos()) == b {
			group = append(group, u.scope.names[name])
			if c.Val().Kind() == constant.Unknown {
				unknown = append(unknown, u.scope.names[name])
			}
		}
	}
	if unknown != nil {
		return unknown
	}
	return group
}

func (s *scope) setAside(b binding, cause source.Problem) {
	cause = source.Problem{Message: fmt.Sprintf("%s no longer compiles: %s: %s", b.name, cause.Place, cause.Message)}
	if s.committed(b.name).usable() {
		s.notices = append(s.notices, cause.Message)
	}
	b.meaning, b.problem = nil, &cause
	s.set(b)
}

// describe gives a definition the meaning and the summary that a check found.
func (s *scope) describe(b binding, u *unit) {
	object := u.objectOf(&b)
	if object == nil {
		return
	}
	key := string(b.kind) + typeKey(object.Type())
	b.summary = typeText(object.Type())
	switch object := object.(type) {
	case *types.Const:
		key += digest(object.Val().ExactString())
	case *types.TypeName:
		b.summary = typeText(object.Type().Underlying())
	case *types.Func:
		if receiver := object.Signature().Recv(); receiver != nil {
			key += typeKey(receiver.Type())
		}
		if b.generic {
			key += digest(b.span.Text())
		}
	}
	b.meaning = s.meaningFor(b.name, key)
	s.set(b)
}

func (u *unit) objectOf(b *binding) types.Object {
	if decl := u.funcs[b.name]; decl != nil {
		return u.info.Defs[decl.Name]
	}
	return u.pkg.Scope().Lookup(variableName(b))
}

// dropOutdated drops those of the variables whose type has been redefined.
func (s *scope) dropOutdated(variables []string) (dropped []string) {
	byType := map[string][]string{}
	for _, name := range variables {
		b := s.names[name]
		i := slices.IndexFunc(b.typeUses, func(typeName string) bool {
			old := s.committed(typeName)
			return old == nil || old.meaning != s.meaningOf(typeName)
		})
		if i < 0 {
			continue
		}
		s.set(binding{name: name, kind: kindVar, span: b.span, problem: &source.Problem{
			Message: fmt.Sprintf("%s was dropped when type %s was redefined", name, b.typeUses[i]),
			Hint:    fmt.Sprintf("run cell %d again to declare it anew", b.span.Cell.Number),
		}})
		dropped = append(dropped, name)
		if !s.renewed[name] {
			byType[b.typeUses[i]] = append(byType[b.typeUses[i]], name)
		}
	}
	for _, typeName := range sortedKeys(byType) {
		what := "the variable " + byType[typeName][0] + " was"
		if len(byType[typeName]) > 1 {
			what = "the variables " + strings.Join(byType[typeName], ", ") + " were"
		}
		s.notices = append(s.notices, fmt.Sprintf("type %s has changed, so %s dropped", typeName, what))
	}
	return dropped
}
