package textfile

import (
	"fmt"
	"reflect"
	"strings"

	"evalnb/internal/wording"
)

// A Call is the user's call that opens a file. It holds what was stated, and words the call
// that would read the file in another way. The zero Call states nothing.
type Call struct {
	// Loader is a task's Loader: a struct with a Layout, and a string or a []string for each role.
	// A bare evallib.Layout will do too.
	Loader    any
	Method    string // such as LoadGold
	Arguments string // as Go source, such as "gold.csv" with its quotes
	Author    Author // whose file it is
}

// Settings are new values for a Loader's fields, by name: "Label", or "Layout.Transposed".
type Settings map[string]any

// field finds a Loader's field by its dotted name. The result is invalid if there is none.
func field(loader reflect.Value, name string) reflect.Value {
	for part := range strings.SplitSeq(name, ".") {
		switch {
		case loader.Kind() != reflect.Struct:
			return reflect.Value{}
		case part != "Layout" || loader.Type().Name() != "Layout":
			loader = loader.FieldByName(part)
		}
	}
	return loader
}

// Layout is what the Loader states of any file.
func (c Call) Layout() Layout {
	stated := field(reflect.ValueOf(c.Loader), "Layout")
	if !stated.IsValid() {
		return Layout{}
	}
	return stated.Convert(reflect.TypeFor[Layout]()).Interface().(Layout)
}

// Stated gives the columns that the Loader names for a role, or nil.
func (c Call) Stated(role string) []string {
	stated := field(reflect.ValueOf(c.Loader), role)
	switch {
	case !stated.IsValid() || stated.Len() == 0:
		return nil
	case stated.Kind() == reflect.String:
		return []string{stated.String()}
	}
	return stated.Interface().([]string)
}

// With gives the call with these settings changed, ready to paste:
//
//	classification.Loader{Label: "target"}.LoadGold("train.csv")
func (c Call) With(changes Settings) string {
	if c.Loader == nil {
		return fmt.Sprint("a Loader with ", map[string]any(changes))
	}
	if _, hasFlags := whoseFiles[c.Method]; hasFlags && len(changes) > 0 && wording.CuresAsFlags.Load() {
		return c.flags(changes)
	}
	loader := reflect.New(reflect.TypeOf(c.Loader)).Elem()
	loader.Set(reflect.ValueOf(c.Loader))
	for name, value := range changes {
		target := field(loader, name)
		if text, isText := value.(string); isText && target.Kind() == reflect.Slice {
			value = []string{text}
		}
		if target.IsValid() {
			target.Set(reflect.ValueOf(value).Convert(target.Type()))
		}
	}
	return fmt.Sprintf("%s.%s(%s)", literal(loader), c.Method, c.Arguments)
}

// literal writes a value as Go source, without the fields that are unset.
func literal(value reflect.Value) string {
	if value.Kind() != reflect.Struct {
		return fmt.Sprintf("%#v", value)
	}
	var fields []string
	for i := range value.NumField() {
		if name := value.Type().Field(i); name.IsExported() && !value.Field(i).IsZero() {
			fields = append(fields, name.Name+": "+literal(value.Field(i)))
		}
	}
	return fmt.Sprintf("%v{%s}", value.Type(), strings.Join(fields, ", "))
}

// stated is the Loader as Go source, or "" if it states nothing.
func (c Call) stated() string {
	if loader := reflect.ValueOf(c.Loader); loader.IsValid() && !loader.IsZero() {
		return literal(loader)
	}
	return ""
}
