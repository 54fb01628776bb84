package rt

import (
	"reflect"
	"slices"
)

// A later cell may add a method to a type, but Go's run-time remembers which
// interfaces a type lacked. So a declared type has an identity, which is its
// name and structure, and a version for each set of methods. All versions have
// one layout, and differ only when a value is put into an interface.

// A Version is a finished version of a declared type.
type Version struct {
	Type          reflect.Type
	Identity, Key string
	Methods       map[*Slot]string // with their names
}

// Version returns the type that was remembered under that key, or nil.
func (r *Runtime) Version(key string) reflect.Type {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.byKey[key]
}

// Remember records a version. It supersedes another only when a program that uses it is installed.
func (r *Runtime) Remember(v Version) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.byKey[v.Key], r.versions[v.Type] = v.Type, v
	if r.latest[v.Identity] == nil {
		r.latest[v.Identity] = v.Type
	}
}

// adopt makes these versions the latest, and brings stored values up to date.
// A method that a type has lost can no longer be called through an old value.
func (r *Runtime) adopt(types []reflect.Type) {
	r.mutex.Lock()
	changed := false
	for _, t := range types {
		v := r.versions[t]
		if r.latest[v.Identity] == t {
			continue
		}
		for slot, name := range r.versions[r.latest[v.Identity]].Methods {
			if _, kept := v.Methods[slot]; !kept {
				slot.Set(&Function{Runtime: r, Name: name, undefined: true})
			}
		}
		changed, r.latest[v.Identity] = true, t
	}
	variables := r.variables
	if changed {
		variables = slices.Clone(variables)
	}
	r.mutex.Unlock()
	if !changed {
		return
	}
	r.epoch.Add(1)
	r.migrate(variables)
}

// current is upgrade, at no cost while no type has been superseded.
func (r *Runtime) current(t reflect.Type) reflect.Type {
	if r.epoch.Load() == 0 {
		return t
	}
	return r.upgrade(t)
}

// isSame reports whether two types are versions of one. It settles the common cases without a lock.
func (r *Runtime) isSame(a, b reflect.Type) bool {
	return a == b || r.epoch.Load() > 0 && a.Kind() == b.Kind() && r.upgrade(a) == r.upgrade(b)
}

func (r *Runtime) latestVersion(t reflect.Type) (reflect.Type, bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	v, declared := r.versions[t]
	return r.latest[v.Identity], declared
}

// upgrade returns t with each declared type in it replaced by its latest version.
func (r *Runtime) upgrade(t reflect.Type) reflect.Type {
	if latest, declared := r.latestVersion(t); declared {
		return latest
	}
	if t.Name() != "" {
		return t
	}
	changed := false
	upgrade := func(part reflect.Type) reflect.Type {
		latest := r.upgrade(part)
		changed = changed || latest != part
		return latest
	}
	var rebuild func() reflect.Type
	switch t.Kind() {
	case reflect.Pointer:
		elem := upgrade(t.Elem())
		rebuild = func() reflect.Type { return reflect.PointerTo(elem) }
	case reflect.Slice:
		elem := upgrade(t.Elem())
		rebuild = func() reflect.Type { return reflect.SliceOf(elem) }
	case reflect.Array:
		elem := upgrade(t.Elem())
		rebuild = func() reflect.Type { return reflect.ArrayOf(t.Len(), elem) }
	case reflect.Chan:
		elem := upgrade(t.Elem())
		rebuild = func() reflect.Type { return reflect.ChanOf(t.ChanDir(), elem) }
	case reflect.Map:
		key, elem := upgrade(t.Key()), upgrade(t.Elem())
		rebuild = func() reflect.Type { return reflect.MapOf(key, elem) }
	case reflect.Func:
		var ins, outs []reflect.Type
		for in := range t.Ins() {
			ins = append(ins, upgrade(in))
		}
		for out := range t.Outs() {
			outs = append(outs, upgrade(out))
		}
		rebuild = func() reflect.Type { return reflect.FuncOf(ins, outs, t.IsVariadic()) }
	case reflect.Struct:
		fields := slices.Collect(t.Fields())
		for i := range fields {
			fields[i].Type = upgrade(fields[i].Type)
		}
		rebuild = func() reflect.Type { return reflect.StructOf(fields) }
	}
	if !changed {
		return t
	}
	return rebuild()
}
