package cell

import (
	"maps"
	"slices"

	"evalnb/kernel/internal/cell/source"
	"evalnb/kernel/internal/rt"
)

type kind string

const (
	kindVar    kind = "var"
	kindConst  kind = "const"
	kindType   kind = "type"
	kindFunc   kind = "func"
	kindImport kind = "import"
)

// A binding is what a top-level name means now. It is never changed once it is
// in a scope, so that a failed cell can be undone.
type binding struct {
	name    string // "T.M" for a method
	kind    kind
	span    source.Span // a variable's name, a constant's whole group, a type's spec, a function
	summary string      // its type, for %who

	// typeUses holds the names on which its type or constant value depends,
	// and bodyUses those on which a function's body depends.
	typeUses, bodyUses []string

	// A binding that can't be used has no meaning, and says why in problem.
	meaning *meaning
	problem *source.Problem

	header     source.Span // a function without its body
	receiver   string      // a method's type
	generic    bool        // a generic function, or a method of a generic type
	aliasOf    string      // the name that an alias stands for
	path       string      // an import's
	member     bool        // of the package, as a dot imports it
	storedType *storedType // a variable's type
	statement  source.Span // a variable's declaration, from its name on
}

func (b *binding) usable() bool { return b != nil && b.problem == nil }

// A meaning is what compiled code relies on when it uses a name. It lasts until the
// name gets another type, signature or constant value: running an unchanged
// declaration again does not end it.
type meaning struct {
	name string
	key  string // what must not change: a type's structure, a signature, a constant's value

	// gone is true before a variable has its first value and after the meaning has
	// ended. Compiled code reads it through flag.
	gone  bool
	ended bool
	flag  *rt.Variable

	storage   *rt.Variable
	addressed bool // a pointer to the variable may exist
}

func newMeaning(name, key string) *meaning {
	m := &meaning{name: name, key: key}
	m.flag = rt.VariableAt(&m.gone)
	return m
}

// A scope holds the top-level names. Changes are tentative until commit.
type scope struct {
	names   map[string]*binding
	users   map[string]map[string]bool // for a name, the bindings that depend on it
	before  map[string]*binding        // what the names changed since the last commit meant then
	notices []string
	renewed map[string]bool // the variables that the cell at hand declares; dropping them needs no notice

	absences    map[string]*meaning // of methods "T.M" that would hide a promoted member
	builtinSets map[string]builtinSet
	quotients   map[string]*quotient // that variables hold and functions return
	lastFailed  failedCell
}

// A failedCell is remembered to say why the names that it would have declared are unknown.
type failedCell struct {
	number int
	names  []string
}

func newScope() *scope {
	return &scope{
		names: map[string]*binding{}, users: map[string]map[string]bool{},
		before: map[string]*binding{}, absences: map[string]*meaning{}, builtinSets: map[string]builtinSet{},
		quotients: map[string]*quotient{},
	}
}

// get returns the binding of a name, or nil if there is no usable one.
func (s *scope) get(name string) *binding {
	if b := s.names[name]; b.usable() {
		return b
	}
	return nil
}

func (s *scope) meaningOf(name string) *meaning {
	if b := s.names[name]; b != nil {
		return b.meaning
	}
	return nil
}

// absence returns a meaning that ends when the name is declared.
func (s *scope) absence(name string) *meaning {
	if s.absences[name] == nil {
		s.absences[name] = newMeaning(name, "")
	}
	return s.absences[name]
}

// committed returns what a name meant at the last commit.
func (s *scope) committed(name string) *binding {
	if b, changed := s.before[name]; changed {
		return b
	}
	return s.names[name]
}

func (s *scope) set(b binding) { s.change(b.name, &b) }

func (s *scope) change(name string, b *binding) {
	s.before[name] = s.committed(name)
	s.replace(name, b)
}

func (s *scope) replace(name string, b *binding) {
	for _, used := range s.names[name].dependencies() {
		if delete(s.users[used], name); len(s.users[used]) == 0 {
			delete(s.users, used)
		}
	}
	if b == nil {
		delete(s.names, name)
		return
	}
	s.names[name] = b
	for _, used := range b.dependencies() {
		if s.users[used] == nil {
			s.users[used] = map[string]bool{}
		}
		s.users[used][name] = true
	}
}

func (b *binding) dependencies() []string {
	if b == nil {
		return nil
	}
	names := slices.Concat(b.typeUses, b.bodyUses)
	if b.receiver != "" {
		names = append(names, b.receiver+".")
	}
	return names
}

func (s *scope) usersOf(name string) []string { return slices.Sorted(maps.Keys(s.users[name])) }

func (s *scope) methodsOf(typeName string) []string { return s.usersOf(typeName + ".") }

func (s *scope) rollback() {
	for name, b := range s.before {
		s.replace(name, b)
	}
	s.before, s.notices, s.renewed = map[string]*binding{}, nil, nil
}

// commit makes the changes final. It ends the meanings that they replace, and
// returns the names whose meaning changed and the notices for the user.
func (s *scope) commit() (changed, notices []string) {
	for name, old := range s.before {
		var was *meaning
		if old != nil {
			was = old.meaning
		}
		if was == s.meaningOf(name) {
			continue
		}
		changed = append(changed, name)
		s.endBuiltinSets(s.get(name))
		if was == nil {
			was = s.absences[name]
			delete(s.absences, name)
		}
		if was != nil {
			was.gone, was.ended, was.storage = true, true, nil
		}
	}
	slices.Sort(changed)
	notices = s.notices
	s.before, s.notices, s.renewed = map[string]*binding{}, nil, nil
	return changed, notices
}

// affected follows a change of the names. Retyped are the bindings whose type
// or value may change with them; bodies are the functions to compile again.
// It passes over the names to skip.
func (s *scope) affected(changed []string, skip map[string]bool) (retyped, bodies []string) {
	queued, isRetyped, isBody := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for queue := slices.Clone(changed); len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if queued[name] {
			continue
		}
		queued[name] = true
		if b := s.names[name]; b != nil && b.receiver != "" {
			queue = append(queue, b.receiver) // its method set
		}
		for user := range s.users[name] {
			if skip[user] {
				continue
			}
			b := s.names[user]
			if b.kind == kindFunc {
				isBody[user] = true
			}
			inType := slices.Contains(b.typeUses, name)
			if inType {
				isRetyped[user] = true
			}
			// Callers of a generic function hold their own copy of its body.
			if inType || b.generic {
				queue = append(queue, user)
			}
		}
	}
	return slices.Sorted(maps.Keys(isRetyped)), slices.Sorted(maps.Keys(isBody))
}
