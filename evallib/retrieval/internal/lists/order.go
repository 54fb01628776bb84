package lists

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"evalnb/evallib/internal/task"
)

// A DuplicateError reports a document that a topic lists twice.
type DuplicateError struct {
	Topic, Document string
	FirstLine, Line int // 0 if there is no file
}

func (e *DuplicateError) Error() string {
	first := ""
	if e.FirstLine > 0 {
		first = fmt.Sprintf(" (first on line %d)", e.FirstLine)
	}
	return fmt.Sprintf("document %s appears twice for topic %s%s; remove one", e.Document, e.Topic, first)
}

// Steps counts how neighbours in the ordered lists relate.
type Steps struct {
	Tied    int // equal values
	Along   int // the value falls and the rank column rises
	Against int // the value and the rank column both fall
	Other   int // the value falls and the rank column stays
	Rose    int // the value falls, in a topic that the file lists from lowest to highest

	TiedTopic, AgainstTopic string // the first topic with such a step
}

func (s *Steps) add(other Steps) {
	s.Tied, s.Along, s.Against, s.Other = s.Tied+other.Tied, s.Along+other.Along, s.Against+other.Against, s.Other+other.Other
	s.Rose += other.Rose
	s.TiedTopic, s.AgainstTopic = cmp.Or(s.TiedTopic, other.TiedTopic), cmp.Or(s.AgainstTopic, other.AgainstTopic)
}

// Finish orders each topic's list, once all writers are done.
func (b *Builder) Finish() (*Set, Steps, error) {
	s := b.group()
	s.spellings = make([]spelling, len(s.Topics))
	const batches = 64
	steps := make([]Steps, min(batches, len(s.Topics)))
	err := task.Parallel("ordering documents", len(steps), func(batch int) error {
		o := orderer{seed: hashSeed()}
		for t := batch * len(s.Topics) / len(steps); t < (batch+1)*len(s.Topics)/len(steps); t++ {
			list := s.At(t)
			o.load(list)
			s.spellings[t] = o.spelling
			if first, second := o.index.fill(list); second >= 0 {
				return &DuplicateError{s.Topics[t], string(list.Document(first)), b.line(list.refs[first]), b.line(list.refs[second])}
			}
			steps[batch].add(o.order(list, s.Topics[t]))
		}
		return nil
	})
	var total Steps
	for _, batch := range steps {
		total.add(batch)
	}
	return s, total, err
}

// An orderer is scratch space for one list at a time.
type orderer struct {
	entries  []entry
	spelling spelling
	index    Index
	seed     uint64
	touched  byte
}

type entry struct {
	value float64
	ref   ref
	rank  uint32
}

// load completes the references that group left open.
func (o *orderer) load(list List) {
	if list.Len() > 1 && list.refs[1] != follows {
		o.touched = list.chunks.touch(list.refs)
	}
	o.entries, o.spelling = slices.Grow(o.entries[:0], list.Len())[:list.Len()], spelling{}
	var next ref
	var row []byte
	for i, r := range list.refs {
		if r != follows {
			next, row = r, list.chunks.row(r)
		}
		header := (*[headerSize + 1 + 8]byte)(row)
		length := int(header[headerSize])
		end := headerSize + 1 + length
		var hash uint32
		if length <= 8 { // which spares the loops
			word, unused := binary.LittleEndian.Uint64(header[headerSize+1:]), uint(64-8*length)&63
			hash = lastHash(word<<unused, o.seed)
			o.spelling.addStart(byte(word), length)
			o.spelling.addWord(word, unused)
		} else {
			var start int
			start, end = extent(row)
			hash = hashOf(row[start:], end-start, o.seed)
			o.spelling.add(row[start:], end-start)
		}
		list.refs[i] = next | ref(hash)
		o.entries[i] = entry{valueOf(header[:]), next | ref(hash), rankOf(header[:])}
		next, row = next+refAt(0, end), row[end:]
	}
}

// order sorts the list that was loaded.
func (o *orderer) order(list List, topic string) Steps {
	steps, falling := o.steps(topic)
	if !falling {
		rising := slices.IsSortedFunc(o.entries, func(a, b entry) int { return byFallingValue(b, a) })
		slices.SortFunc(o.entries, byFallingValue)
		if steps, _ = o.steps(topic); rising {
			steps.Rose = len(o.entries) - 1 - steps.Tied
		}
	}
	if !falling || steps.Tied > 0 {
		o.breakTies(list)
	}
	return steps
}

// breakTies takes entries in order of value, and leaves the list in its final order.
func (o *orderer) breakTies(list List) {
	byFallingID := func(a, b entry) int { return bytes.Compare(list.chunks.document(b.ref), list.chunks.document(a.ref)) }
	entries := o.entries
	for start, end := 0, 1; start < len(entries); start, end = end, end+1 {
		for end < len(entries) && entries[end].value == entries[start].value {
			end++
		}
		if end-start > 1 {
			slices.SortFunc(entries[start:end], byFallingID)
		}
	}
	for i, e := range entries {
		list.refs[i] = e.ref
	}
}

func byFallingValue(a, b entry) int {
	switch {
	case a.value > b.value:
		return -1
	case a.value < b.value:
		return 1
	}
	return 0
}

// steps gives up where a value rises.
func (o *orderer) steps(topic string) (s Steps, falling bool) {
	along := 0
	for i := 1; i < len(o.entries); i++ {
		switch above, below := &o.entries[i-1], &o.entries[i]; {
		case above.value > below.value && above.rank < below.rank:
			along++
		case above.value < below.value:
			return s, false
		case above.value == below.value:
			s.Tied, s.TiedTopic = s.Tied+1, topic
		case above.rank > below.rank:
			s.Against, s.AgainstTopic = s.Against+1, topic
		default:
			s.Other++
		}
	}
	s.Along = along
	return s, true
}

// Mapped is a copy of s with each value replaced, and ordered anew.
func (s *Set) Mapped(replace func(float64) float64) (*Set, error) {
	var b Builder
	w := b.NewWriter()
	for t, topic := range s.Topics {
		for list, i := s.At(t), 0; i < list.Len(); i++ {
			w.Append(0, topic, string(list.Document(i)), replace(list.Value(i)))
		}
	}
	mapped, _, err := b.Finish()
	return mapped, err
}
