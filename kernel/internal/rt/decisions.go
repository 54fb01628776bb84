package rt

import (
	"reflect"
	"strings"
	"unsafe"
)

// A Decision says whether one element goes before another, as a cell's comparison would.
// It is an answer, or else compares one key of the two and leads on to another Decision.
type Decision struct {
	isBefore bool

	compare func(x, y unsafe.Pointer) outcome // nil in an answer
	offset  uintptr                           // of the key
	next    [unclear + 1]*Decision
}

// An outcome is how one key compares with another.
type outcome uint8

const (
	below outcome = iota
	level
	above
	// unclear is for a NaN, and for integers whose difference overflows.
	// There x < y, cmp.Compare(x, y) < 0 and x-y < 0 disagree, so the comparison itself must be asked.
	unclear
)

// Answer returns a Decision that needs no more keys.
func Answer(isBefore bool) *Decision { return &Decision{isBefore: isBefore} }

// ByKey returns a Decision that goes on as the first element's key is below, level with or above the second's.
func ByKey(kind reflect.Kind, offset uintptr, ifBelow, ifLevel, ifAbove *Decision) *Decision {
	d := &Decision{compare: compareStrings, offset: offset}
	if kind != reflect.String {
		d.compare = numerics[kind].outcome
	}
	d.next[below], d.next[level], d.next[above] = ifBelow, ifLevel, ifAbove
	return d
}

// decide compares the elements whose keys lie at these addresses. It gives nil if the outcome is unclear.
func (d *Decision) decide(first, second unsafe.Pointer) (answer *Decision) {
	for d != nil && d.compare != nil {
		d = d.next[d.compare(unsafe.Add(first, d.offset), unsafe.Add(second, d.offset))]
	}
	return d
}

func compareNumbers[T number](first, second unsafe.Pointer) outcome {
	switch x, y := *(*T)(first), *(*T)(second); {
	case x < y && y-x > 0:
		return below
	case x > y && x-y > 0:
		return above
	case x == y:
		return level
	}
	return unclear
}

func compareStrings(first, second unsafe.Pointer) outcome {
	return outcome(int(level) + strings.Compare(*(*string)(first), *(*string)(second)))
}
