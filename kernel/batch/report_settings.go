package batch

// This file turns --read and --set into the Loader{…} and Scorer{…} of a report's notebook. The names
// come from the task's own types, so a new field is a new setting with no code here.

import (
	"encoding/json"
	"fmt"
	"go/constant"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"evalnb/internal/wording"
	"evalnb/kernel/internal/symbols"
)

const layoutField = "Layout"

type field struct {
	name     string
	kind     reflect.Type
	inLayout bool
}

// A setting is one --read or --set.
type setting struct {
	field
	typed string // the whole flag, for messages
	whose string // "" for all files
	value string
}

// plainName makes no-header, no_header, NoHeader and Layout.NoHeader one name.
func plainName(name string) string {
	return strings.NewReplacer("layout.", "", "-", "", "_", "").Replace(strings.ToLower(name))
}

func (p *reportPlan) parseSettings(flag, typeName string, texts []string) (all []setting, err error) {
	fields := p.fields(typeName)
	for _, text := range texts {
		s, hasValue, found := cutSetting(text, fields)
		s.typed = flag + " " + text
		if !found || (s.whose != "" && typeName == "Scorer") {
			return nil, fmt.Errorf("%s: %s has no such setting; %s", s.typed, p.Task, p.settingNames())
		}
		switch {
		case hasValue:
		case s.kind.Kind() == reflect.Bool:
			s.value = "true"
		default:
			return nil, fmt.Errorf("%s: it needs a value, as in %s=…", s.typed, text)
		}
		all = append(all, s)
	}
	return all, nil
}

// cutSetting reads [whose:]name[=value]. A file and a value may both hold : and =, so it cuts before the first known name.
func cutSetting(text string, fields []field) (s setting, hasValue, found bool) {
	for rest, more := text, true; more; _, rest, more = strings.Cut(rest, ":") {
		name, value, hasValue := strings.Cut(rest, "=")
		if i := slices.IndexFunc(fields, func(f field) bool { return plainName(f.name) == plainName(name) }); i >= 0 {
			whose := strings.TrimSuffix(text[:len(text)-len(rest)], ":")
			return setting{field: fields[i], whose: whose, value: value}, hasValue, true
		}
	}
	return s, false, false
}

func (p *reportPlan) settingNames() string {
	list := func(typeName string) string {
		var names []string
		for _, f := range p.fields(typeName) {
			names = append(names, wording.FlagName(f.name))
		}
		if names == nil {
			return "nothing"
		}
		return strings.Join(names, ", ")
	}
	return "--read takes " + list("Loader") + "; --set takes " + list("Scorer")
}

// receiver gives what stands before the dot of a call: the package, or its Loader or Scorer with these
// settings. Of two for one field the later counts, so a cure can be added at the end of the command.
func (p *reportPlan) receiver(typeName string, settings []setting, path func(string) string) (string, error) {
	values := map[field]string{}
	for _, s := range settings {
		value, err := p.goValue(s, path)
		if err != nil {
			return "", fmt.Errorf("%s: %w", s.typed, err)
		}
		values[s.field] = value
	}
	var own, layout []string
	for _, f := range p.fields(typeName) {
		if value, isSet := values[f]; isSet && f.inLayout {
			layout = append(layout, f.name+": "+value)
		} else if isSet {
			own = append(own, f.name+": "+value)
		}
	}
	if layout != nil {
		own = append(own, layoutField+": evallib.Layout{"+strings.Join(layout, ", ")+"}")
	}
	if own == nil {
		return p.Task, nil
	}
	return p.Task + "." + typeName + "{" + strings.Join(own, ", ") + "}", nil
}

// canSet is false of functions and structs, which only a notebook can give.
func (p *reportPlan) canSet(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer:
		return p.loaderOf(t) != ""
	case reflect.Slice, reflect.Map:
		return t.Elem().Kind() != reflect.Pointer && p.canSet(t.Elem())
	}
	return t.Kind() != reflect.Func && t.Kind() != reflect.Struct
}

// loaderOf names the function that reads a value from a file, as LoadParameters does, or gives "".
func (p *reportPlan) loaderOf(pointer reflect.Type) string {
	name := "Load" + pointer.Elem().Name()
	if _, exists := symbols.Value(p.library, name); !exists {
		return ""
	}
	return p.Task + "." + name
}

func (p *reportPlan) goValue(s setting, path func(string) string) (string, error) {
	switch {
	case s.kind.Kind() == reflect.Pointer:
		return p.loaderOf(s.kind) + "(" + path(s.value) + ")", nil
	case s.kind.Kind() == reflect.Map:
		return mapLiteral(s.kind, s.value)
	case s.kind.PkgPath() != "":
		return p.constantOf(s.kind, s.value)
	case strings.HasSuffix(s.name, "Separator") && (s.value == `\t` || s.value == "tab"):
		return `"\t"`, nil
	}
	return literal(s.kind.String(), s.value)
}

// mapLiteral reads a JSON object, or for a map of strings also old=new with commas between.
func mapLiteral(t reflect.Type, text string) (string, error) {
	if t.Elem().Kind() == reflect.String && !strings.HasPrefix(text, "{") {
		pairs := map[string]string{}
		for pair := range strings.SplitSeq(text, ",") {
			if strings.Count(pair, "=") != 1 {
				return "", fmt.Errorf(`write old=new with commas between, or JSON such as {"a,b":"c"}`)
			}
			old, renamed, _ := strings.Cut(pair, "=")
			pairs[strings.TrimSpace(old)] = strings.TrimSpace(renamed)
		}
		return fmt.Sprintf("%#v", pairs), nil
	}
	value := reflect.New(t)
	if err := json.Unmarshal([]byte(text), value.Interface()); err != nil {
		return "", fmt.Errorf("write a JSON object that fits %v: %w", t, err)
	}
	return fmt.Sprintf("%#v", value.Elem()), nil
}

// constantOf finds one of the task's constants by its name, as in from-one or alignment.FromOne, or by its text.
func (p *reportPlan) constantOf(t reflect.Type, text string) (string, error) {
	library, err := symbols.Import(p.library)
	if err != nil {
		return "", err
	}
	var known []string
	for _, name := range library.Scope().Names() {
		c, isConstant := library.Scope().Lookup(name).(*types.Const)
		if !isConstant || !c.Exported() || !strings.HasSuffix(c.Type().String(), "."+t.Name()) {
			continue
		}
		isItsText := c.Val().Kind() == constant.String && constant.StringVal(c.Val()) == text
		if isItsText || plainName(name) == plainName(strings.TrimPrefix(text, p.Task+".")) {
			return p.Task + "." + name, nil
		}
		known = append(known, wording.FlagName(name))
	}
	return "", fmt.Errorf("%q is none of %s", text, strings.Join(known, ", "))
}
