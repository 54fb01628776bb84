package cell

import (
	"sync"
	"sync/atomic"

	"evalnb/kernel/internal/rt"
)

// A Session holds what the cells so far have declared. It runs one cell at a
// time; its other methods may be called while that runs.
type Session struct {
	workspace atomic.Pointer[workspace]
}

// A workspace is a session's state between two resets.
type workspace struct {
	runtime *rt.Runtime

	mu          sync.Mutex // never held while a cell's code runs
	scope       *scope
	freshCopies map[string][]*meaning // what each installed copy was compiled for
	old         oldCode

	compiledTypes  map[string]compiledType // by typeKey
	localInstances map[string]bool         // the generic types with an instance that can't be compiled again
}

// NewSession returns a session with nothing declared.
func NewSession() *Session {
	s := &Session{}
	s.Reset()
	return s
}

// Reset forgets all declarations and ends the goroutines that cells started.
func (s *Session) Reset() {
	old := s.workspace.Swap(&workspace{
		runtime: rt.New(), scope: newScope(), freshCopies: map[string][]*meaning{}, old: newOldCode(),
		compiledTypes: map[string]compiledType{}, localInstances: map[string]bool{},
	})
	if old != nil {
		old.runtime.Close()
	}
}

// Names lists the live declarations, sorted by name; methods are "Type.Method".
func (s *Session) Names() []Name {
	w := s.workspace.Load()
	w.mu.Lock()
	defer w.mu.Unlock()
	var names []Name
	for _, name := range sortedKeys(w.scope.names) {
		if b := w.scope.get(name); b != nil && b.kind != kindImport {
			names = append(names, Name{name, string(b.kind), b.summary})
		}
	}
	return names
}
