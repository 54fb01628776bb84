package scores

// A log is nearly all prompts and answers, which nothing here reads. This file walks JSON without decoding it:
// brackets, commas and literals are checked, and a string is passed over by a search for its closing quote.
// Unlike encoding/json, it takes the NaN and Infinity that Python writes for a missing score.

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"evalnb/evallib/internal/textfile"
)

var (
	errCutOff  = errors.New("the JSON ends before its brackets close; the log is unfinished or cut off")
	errTooDeep = fmt.Errorf("the JSON nests deeper than %d levels", deepest)
)

const deepest = 10_000

// A walker moves through JSON text. After an error it stays where it is.
type walker struct {
	text  string
	at    int
	depth int
	err   error
}

// next passes over white space, and gives the byte after it, or 0 at the end.
func (w *walker) next() byte {
	for ; w.at < len(w.text); w.at++ {
		if c := w.text[w.at]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (w *walker) fail() {
	switch {
	case w.err != nil:
	case w.next() == 0:
		w.err = errCutOff
	default:
		w.err = fmt.Errorf("this is not valid JSON, at %s", textfile.Excerpt(w.text[w.at:]))
	}
}

// take passes over c if it comes next.
func (w *walker) take(c byte) bool {
	if w.err != nil || w.next() != c {
		return false
	}
	w.at++
	return true
}

// value passes over any value, and gives its text.
func (w *walker) value() string {
	first := w.next()
	start := w.at
	switch first {
	case '"':
		w.skipString()
	case '{':
		w.object(func(string) { w.value() })
	case '[':
		w.list(func() { w.value() })
	default:
		w.skipLiteral()
	}
	if w.err != nil {
		return ""
	}
	return w.text[start:w.at]
}

func (w *walker) skipString() {
	for end := w.at + 1; ; end++ {
		quote := strings.IndexByte(w.text[end:], '"')
		if quote < 0 {
			w.at = len(w.text)
			w.fail()
			return
		}
		end += quote
		backslashes := 0
		for w.text[end-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			w.at = end + 1
			return
		}
	}
}

func (w *walker) skipLiteral() {
	end, isNumeric := w.at, true
	for ; end < len(w.text) && !endsLiteral(w.text[end]); end++ {
		c := w.text[end]
		isNumeric = isNumeric && (c-'0' <= 9 || c == '.' || c == '-' || c == '+' || c == 'e' || c == 'E')
	}
	switch w.text[w.at:end] {
	case "true", "false", "null", "NaN", "Infinity", "-Infinity":
	default:
		if end == w.at || !isNumeric && end < len(w.text) {
			w.fail()
			return
		}
	}
	w.at = end
}

func endsLiteral(c byte) bool { return c <= ' ' || c == ',' || c == '}' || c == ']' }

// object calls member with each key. member must pass over the key's value.
func (w *walker) object(member func(key string)) {
	w.sequence('{', '}', func() {
		if w.next() != '"' {
			w.fail()
			return
		}
		key := textOf(w.value())
		if !w.take(':') {
			w.fail()
			return
		}
		member(key)
	})
}

// list calls element before each element, which it must pass over.
func (w *walker) list(element func()) { w.sequence('[', ']', element) }

func (w *walker) sequence(opening, closing byte, part func()) {
	if !w.take(opening) {
		w.fail()
		return
	}
	if w.depth++; w.depth > deepest {
		w.err = errTooDeep
		return
	}
	if !w.take(closing) {
		for part(); w.take(','); {
			part()
		}
		if !w.take(closing) {
			w.fail()
		}
	}
	w.depth--
}

// finish gives the walk's error, or one for text that is left.
func (w *walker) finish() error {
	if w.next() != 0 {
		w.fail()
	}
	return w.err
}

// eachMember calls use with the keys and values of an object. Any other value has none.
func eachMember(object string, use func(key, value string)) {
	if w := (walker{text: object}); w.next() == '{' {
		w.object(func(key string) { use(key, w.value()) })
	}
}

// elementsOf gives the values in a list. Any other value has none.
func elementsOf(list string) (elements []string) {
	if w := (walker{text: list}); w.next() == '[' {
		w.list(func() { elements = append(elements, w.value()) })
	}
	return elements
}

// memberAt follows keys through objects. It gives "" where they lead nowhere.
func memberAt(value string, keys ...string) string {
	for _, wanted := range keys {
		found := ""
		eachMember(value, func(key, member string) {
			if key == wanted {
				found = member
			}
		})
		value = found
	}
	return value
}

// textOf gives a string without its quotes, nothing for null, and any other value as it is written.
func textOf(value string) string {
	switch {
	case value == "null":
		return ""
	case len(value) < 2 || value[0] != '"':
		return value
	case strings.IndexByte(value, '\\') >= 0:
		var text string
		if json.Unmarshal([]byte(value), &text) == nil {
			return text
		}
	}
	return value[1 : len(value)-1]
}

func isNested(value string) bool { return value != "" && (value[0] == '{' || value[0] == '[') }

// firstKeys gives the keys of the object with which text begins, as far as the text goes.
func firstKeys(text string) (keys map[string]bool, isOneLine bool) {
	w := walker{text: text}
	w.next()
	start := w.at
	keys = map[string]bool{}
	w.object(func(key string) {
		keys[key] = true
		w.value()
	})
	return keys, w.err == nil && !strings.Contains(text[start:w.at], "\n")
}
