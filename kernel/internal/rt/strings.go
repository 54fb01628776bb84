package rt

import (
	"reflect"
	"unicode/utf8"

	"evalnb/kernel/internal/rt/forge"
)

// ToString is to = string(from), for an integer or a slice of bytes or runes.
func ToString(t reflect.Type, to, from Reg) Op {
	switch {
	case t.Kind() == reflect.Int32:
		return func(f *Frame) { *reg[string](f, to) = string(*reg[rune](f, from)) }
	case t.Kind() != reflect.Slice:
		return func(f *Frame) {
			*reg[string](f, to) = forge.At(t, f.regs[from]).Convert(reflect.TypeFor[string]()).String()
		}
	case t.Elem().Kind() == reflect.Uint8:
		return func(f *Frame) {
			bytes := *reg[[]byte](f, from)
			requireRoom(float64(len(bytes)))
			*reg[string](f, to) = string(bytes)
		}
	}
	return func(f *Frame) {
		runes := *reg[[]rune](f, from)
		requireRoom(float64(len(runes)))
		*reg[string](f, to) = string(runes)
	}
}

// FromString is to = t(from), for a slice of bytes or runes.
func FromString(t reflect.Type, to, from Reg) Op {
	if t.Elem().Kind() == reflect.Uint8 {
		return func(f *Frame) {
			text := *reg[string](f, from)
			requireRoom(float64(len(text)))
			*reg[[]byte](f, to) = []byte(text)
		}
	}
	return func(f *Frame) {
		text := *reg[string](f, from)
		if len(text) >= neverCounted {
			requireRoom(4 * float64(utf8.RuneCountInString(text)))
		}
		*reg[[]rune](f, to) = []rune(text)
	}
}

type stringIterator struct {
	text   string
	offset int
}

// RangeString starts a loop over a string.
func RangeString(iterator, x Reg) Op {
	return func(f *Frame) { *reg[*stringIterator](f, iterator) = &stringIterator{text: *reg[string](f, x)} }
}

// NextRune advances a loop over a string.
func NextRune(iterator, ok, offset, char Reg) Op {
	return func(f *Frame) {
		it := *reg[*stringIterator](f, iterator)
		r, size := utf8.DecodeRuneInString(it.text[it.offset:])
		*reg[bool](f, ok), *reg[int](f, offset), *reg[rune](f, char) = size > 0, it.offset, r
		it.offset += size
	}
}
