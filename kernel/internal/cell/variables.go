package cell

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"evalnb/kernel/internal/cell/source"
	"evalnb/kernel/internal/rt"
)

// declaredBy returns the names on the left of a var or := statement.
func declaredBy(statement ast.Stmt) []*ast.Ident {
	statement = *unlabelled(&statement)
	var names []*ast.Ident
	for _, spec := range varSpecs(statement) {
		names = append(names, spec.Names...)
	}
	if s, ok := statement.(*ast.AssignStmt); ok && s.Tok == token.DEFINE {
		for _, left := range s.Lhs {
			if name, ok := left.(*ast.Ident); ok {
				names = append(names, name)
			}
		}
	}
	return names
}

// hoistVariables moves the variables that the cell's statements declare to the
// package level. Each declaration becomes an assignment, and then a call that
// commits its names: one whose initialiser fails keeps its old meaning.
func (d *draft) hoistVariables() []source.Problem {
	var problems []source.Problem
	hoisted := map[types.Object]string{}
	declaring := map[*ast.Stmt]int{}
	for i, statement := range d.entry.Body.List {
		var step []binding
		for _, name := range declaredBy(statement) {
			variable, isNew := d.info.Defs[name].(*types.Var)
			if !isNew || name.Name == "_" {
				continue
			}
			b, problem := d.newVariable(name, variable.Type())
			if problem != nil {
				problems = append(problems, *problem)
				continue
			}
			b.statement = d.parser.Span(name.Pos(), statement.End())
			step = append(step, b)
			hoisted[variable] = d.declareVariable(b)
		}
		if step != nil {
			declaring[&d.entry.Body.List[i]] = len(d.steps)
			d.steps = append(d.steps, step)
		}
	}
	if problems = append(problems, d.checkJumps(hoisted)...); problems != nil {
		return problems
	}
	for n := range ast.Preorder(d.entry) {
		if name, ok := n.(*ast.Ident); ok && hoisted[d.info.ObjectOf(name)] != "" {
			name.Name = hoisted[d.info.ObjectOf(name)]
		}
	}
	for statement, step := range declaring {
		statement = unlabelled(statement)
		*statement = block(append(assignments(*statement), d.callHook(hookDeclare, number(step)))...)
	}
	return nil
}

func (d *draft) newVariable(name *ast.Ident, t types.Type) (binding, *source.Problem) {
	b := binding{name: name.Name, kind: kindVar, storedType: storeType(t), summary: typeText(t)}
	b.span = d.parser.Span(name.Pos(), name.End())
	if problem := d.conflict(b); problem != nil {
		return b, problem
	}
	if b.storedType == nil {
		return b, &source.Problem{Place: b.span.Place(), Message: "a variable of type " + b.summary + " cannot live on after its cell"}
	}
	b.typeUses = b.storedType.names
	// Closures go on working if the storage is the old one, but a pointer must
	// keep pointing at the variable that it was taken from.
	key := string(kindVar) + typeKey(t)
	if b.meaning = d.scope.meaningOf(b.name); b.meaning == nil || b.meaning.key != key || b.meaning.addressed {
		b.meaning = newMeaning(b.name, key)
		b.meaning.gone, b.meaning.storage = true, new(rt.Variable)
	}
	return b, nil
}

// conflict says why the cell's other declarations rule out a variable.
func (d *draft) conflict(variable binding) *source.Problem {
	if d.own[variable.name] && d.scope.names[variable.name].kind != kindImport {
		return new(redeclared(variable.name, d.declared.places[variable.name], variable.span.Place()))
	}
	if old := d.scope.get(variable.name); old == nil || old.kind == kindImport {
		return nil
	}
	// The cell's constants and types have been worked out with the name's old meaning.
	for _, user := range d.scope.usersOf(variable.name) {
		b := d.scope.names[user]
		declaredBelow := d.own[user] && b.span.Start > variable.span.Start
		if declaredBelow && b.kind != kindFunc && slices.Contains(b.typeUses, variable.name) {
			return new(notConstant(variable.name, d.declared.places[user]))
		}
	}
	return nil
}

// declareVariable returns the name under which the unit holds a new variable.
// It is a hidden one if the statements before may need the name's old meaning.
func (d *draft) declareVariable(b binding) string {
	old := d.scope.get(b.name)
	if old != nil && old.meaning == b.meaning {
		d.include(b.name)
		return variableName(old)
	}
	name := b.name
	if old != nil || isPredeclared(name) || keptForFunctions(name) {
		name += mark + "new"
		d.pending[b.name] = name
	}
	d.meanings[name] = b.meaning
	d.add(varDecl(name, b.storedType.spell(d.unit)))
	return name
}

// assignments does what a declaration does, to variables that exist already.
func assignments(declaration ast.Stmt) []ast.Stmt {
	if s, ok := declaration.(*ast.AssignStmt); ok {
		s.Tok = token.ASSIGN
		return []ast.Stmt{s}
	}
	var statements []ast.Stmt
	for _, spec := range varSpecs(declaration) {
		const zero = mark + "zero"
		assign := &ast.AssignStmt{TokPos: spec.Pos(), Tok: token.ASSIGN, Rhs: spec.Values}
		for _, name := range spec.Names {
			if name.Name == "_" && spec.Type != nil {
				// A blank would take a value in its default type, not in the declared one.
				name = ast.NewIdent(zero)
			}
			assign.Lhs = append(assign.Lhs, name)
			if spec.Values == nil {
				assign.Rhs = append(assign.Rhs, ast.NewIdent(zero))
			}
		}
		if spec.Values == nil || slices.ContainsFunc(spec.Names, func(n *ast.Ident) bool { return n.Name == "_" && spec.Type != nil }) {
			statements = append(statements, block(&ast.DeclStmt{Decl: varDecl(zero, spec.Type)}, assign))
		} else {
			statements = append(statements, assign)
		}
	}
	return statements
}

// checkJumps refuses a goto that runs a declaration again if anyone could tell
// that Go then makes a new variable, where a cell has only one.
func (d *draft) checkJumps(hoisted map[types.Object]string) []source.Problem {
	var problems []source.Problem
	outsideFunctions(d.entry, func(n, _ ast.Node) {
		jump, ok := n.(*ast.BranchStmt)
		if !ok || jump.Tok != token.GOTO {
			return
		}
		label := d.info.Uses[jump.Label].Pos()
		for variable := range d.shared(d.entry) {
			if hoisted[variable] != "" && label < variable.Pos() && variable.Pos() < jump.Pos() {
				problems = append(problems, source.Problem{
					Place:   d.parser.Place(jump.Pos()),
					Message: "goto would declare " + variable.Name() + " again, while a closure or a pointer may hold it",
					Hint:    "use a for loop, or move this code into a function",
				})
				return
			}
		}
	})
	return problems
}
