package tabular

import (
	"encoding/json"
	"iter"
	"math"
	"strconv"
	"strings"

	"evalnb/evallib/internal/textfile"
)

// This file takes apart the text of a nested value without copying it. The value is JSON, or a list as Python
// prints it, which is how pandas writes one into a CSV file. Text that is neither gives nonsense, but no panic.

// valueEnd gives the length of the value with which text begins, and how deeply it nests.
func valueEnd(text string) (end, deepest int) {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"', '\'':
			i += stringEnd(text[i:]) - 1
		case '[', '{':
			depth++
			deepest = max(deepest, depth)
			continue
		case ']', '}':
			if depth == 0 {
				return max(i, 1), deepest
			}
			depth--
		case ',', ':', ' ', '\t', '\n':
			if depth == 0 {
				return max(i, 1), deepest
			}
			continue
		default:
			continue
		}
		if depth == 0 {
			return i + 1, deepest
		}
	}
	return len(text), deepest
}

// stringEnd gives the length of the quoted string with which text begins.
func stringEnd(text string) int {
	for end := 1; ; end++ {
		next := strings.IndexByte(text[end:], text[0])
		if next < 0 {
			return len(text)
		}
		end += next
		backslashes := end - len(strings.TrimRight(text[:end], `\`))
		if backslashes%2 == 0 {
			return end + 1
		}
	}
}

// parts gives each element of a list, or each key and value of an object in turn, with its offset.
func parts(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 1; at < len(text)-1; {
			switch text[at] {
			case ',', ':', ' ', '\t', '\n':
				at++
				continue
			}
			length, _ := valueEnd(text[at : len(text)-1])
			if !yield(at, text[at:at+length]) {
				return
			}
			at += length
		}
	}
}

func isList(text string) bool   { return len(text) > 1 && text[0] == '[' && text[len(text)-1] == ']' }
func isObject(text string) bool { return len(text) > 1 && text[0] == '{' && text[len(text)-1] == '}' }

// fieldOf gives a string without its quotes, nothing for null, and any other value as it is written.
func fieldOf(value string) string {
	if value == "null" || value == "None" {
		return ""
	}
	if len(value) < 2 || value[0] != '"' && value[0] != '\'' {
		return value
	}
	inner := value[1 : len(value)-1]
	if !strings.Contains(inner, `\`) {
		return inner
	}
	if value[0] == '\'' {
		value = `"` + strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `"`, `\"`).Replace(inner) + `"`
	}
	var text string
	if err := json.Unmarshal([]byte(value), &text); err != nil {
		return inner
	}
	return text
}

// List gives the elements of a field that is a list. One that is itself a list or an object stays JSON.
func List(field string) (elements []string, ok bool) {
	if !isList(field) {
		return nil, false
	}
	if strings.Contains(field, "np.") {
		field = withoutNumPyTypes(field)
	}
	for _, element := range parts(field) {
		if !isValue(element) {
			return nil, false // a word in brackets, such as [PAD]
		}
		elements = append(elements, fieldOf(element))
	}
	return elements, true
}

func isValue(text string) bool {
	switch text {
	case "true", "false", "null", "True", "False", "None", "NaN", "nan", "Infinity", "-Infinity":
		return true
	}
	return strings.IndexByte(`"'[{`, text[0]) >= 0 || textfile.IsNumber(text)
}

// Members gives the keys and values of a field that is an object, the values as [List] gives elements.
func Members(field string) (keys, values []string, ok bool) {
	if !isObject(field) {
		return nil, nil, false
	}
	if strings.Contains(field, "np.") {
		field = withoutNumPyTypes(field)
	}
	for _, m := range membersOf(nil, node{text: field}) {
		keys, values = append(keys, m.key), append(values, fieldOf(m.text))
	}
	return keys, values, true
}

// At follows a dotted path into a field that is a list or an object. It gives "" where the path leads nowhere.
func At(field, path string) string { return fieldOf(valueAt(field, strings.Split(path, "."))) }

// valueAt follows a path. A number picks a list's element, from 0; a key is looked up in each element.
func valueAt(text string, path []string) string {
	if len(path) == 0 {
		return text
	}
	if isObject(text) {
		for _, m := range membersOf(nil, node{text: text}) {
			if m.key == path[0] {
				return valueAt(m.text, path[1:])
			}
		}
	}
	if !isList(text) {
		return "null"
	}
	index, err := strconv.Atoi(path[0])
	var found []string
	for _, element := range parts(text) {
		switch {
		case err == nil && index == 0:
			return valueAt(element, path[1:])
		case err == nil:
			index--
		case isObject(element):
			found = append(found, valueAt(element, path))
		default:
			found = append(found, "null")
		}
	}
	if err == nil {
		return "null"
	}
	return "[" + strings.Join(found, ",") + "]"
}

func hasValueAt(text string, path []string) bool {
	return strings.Trim(strings.ReplaceAll(valueAt(text, path), "null", ""), "[],") != ""
}

// A node is a value and the line on which it begins. In an object it has a key.
type node struct {
	key, text string
	line      int
}

// membersOf appends a list's elements or an object's members.
func membersOf(dst []node, parent node) []node { return firstMembersOf(dst, parent, math.MaxInt) }

// firstMembersOf stops when dst has the most that are wanted.
func firstMembersOf(dst []node, parent node, most int) []node {
	line, counted := parent.line, 0
	hasLines := parent.line > 0 && strings.Contains(parent.text, "\n")
	key, awaitsKey := "", isObject(parent.text)
	for at, part := range parts(parent.text) {
		if awaitsKey {
			key, awaitsKey = fieldOf(part), false
			continue
		}
		if hasLines {
			line += strings.Count(parent.text[counted:at], "\n")
			counted = at
		}
		dst = append(dst, node{key, part, line})
		if len(dst) >= most {
			break
		}
		awaitsKey = isObject(parent.text)
	}
	return dst
}
