package scores

// This file keeps a large log small: it is read in blocks, and of its long texts only the starts are kept.

import (
	"context"
	"encoding/json"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"evalnb/evallib/internal/textfile"
)

// longestText is the most bytes that a string in a log keeps.
const longestText = 120

// appendAbridged appends a value. A long string becomes its start and a hash of the whole,
// so that items can still be clustered by the passage that they share.
func appendAbridged(to []byte, value string) []byte {
	const kept = 40
	if len(value) <= longestText || value[0] != '"' {
		return append(to, value...)
	}
	to = append(to, '"')
	for at := 1; at < kept; {
		letter, size := firstLetter(value[at:])
		if at += size; letter < ' ' || letter == '"' || letter == '\\' { // so that the start needs no escape
			letter = ' '
		}
		to = utf8.AppendRune(to, letter)
	}
	to = append(to, "… #"...)
	return append(strconv.AppendUint(to, xxh3.HashString(value), 36), '"')
}

// firstLetter decodes the start of a long JSON string's inside. An escape such as \n gives 0.
func firstLetter(text string) (letter rune, size int) {
	const escapeSize = len(`\u00e9`)
	escaped := func(at int) rune {
		code, _ := strconv.ParseUint(text[at+2:at+escapeSize], 16, 16) // 0 if it is malformed
		return rune(code)
	}
	switch {
	case text[0] != '\\':
		return utf8.DecodeRuneInString(text)
	case text[1] != 'u':
		return 0, 2
	case utf16.IsSurrogate(escaped(0)):
		return utf16.DecodeRune(escaped(0), escaped(escapeSize)), 2 * escapeSize
	}
	return escaped(0), escapeSize
}

// appendMember adds a key to an object that is being written, after its "{".
func appendMember(to []byte, key string) []byte {
	if to[len(to)-1] != '{' {
		to = append(to, ',')
	}
	if strings.ContainsFunc(key, func(c rune) bool { return c < ' ' || c == '"' || c == '\\' }) {
		quoted, _ := json.Marshal(key) // a string never fails
		return append(append(to, quoted...), ':')
	}
	return append(append(append(to, '"'), key...), '"', ':')
}

// A describer keeps what a log says of its items: the plain values, abridged.
type describer struct {
	names  []string
	known  map[string]bool
	buffer []byte
}

// describe walks an object, and gives a row's about.
func (d *describer) describe(w *walker) string {
	if w.next() != '{' {
		w.value()
		return ""
	}
	d.buffer = append(d.buffer[:0], '{')
	w.object(func(key string) {
		if value := w.value(); value != "" && !isNested(value) {
			d.buffer = appendAbridged(appendMember(d.buffer, key), value)
			d.learn(key)
		}
	})
	return string(append(d.buffer, '}'))
}

func (d *describer) learn(name string) {
	const mostNames = 200 // more are a map's keys, not fields
	if d.known[name] || len(d.names) == mostNames {
		return
	}
	if d.known == nil {
		d.known = map[string]bool{}
	}
	name = strings.Clone(name)
	d.known[name], d.names = true, append(d.names, name)
}

// inBlocks parses a file's blocks of lines on all cores, and gives the parts in order.
func inBlocks[Part any](f *textfile.File, parse func(text string, firstLine int) (Part, error)) ([]Part, error) {
	type outcome struct {
		part Part
		err  error
	}
	var outcomes []*outcome
	workers, failed := errgroup.WithContext(context.Background())
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for block, ok := f.NextBlock(nil); ok && failed.Err() == nil; block, ok = f.NextBlock(block.Data) {
		text, firstLine, o := string(block.Data), block.FirstLine, &outcome{}
		outcomes = append(outcomes, o)
		workers.Go(func() error {
			o.part, o.err = parse(text, firstLine)
			return o.err
		})
	}
	_ = workers.Wait() // the error that counts is the first in the file
	parts := make([]Part, len(outcomes))
	for i, o := range outcomes {
		if o.err != nil {
			return nil, o.err
		}
		parts[i] = o.part
	}
	return parts, nil
}

// abridgeLines leaves a file of JSON Lines with its long texts abridged, for the table reader.
// Ids stay whole, and so does a line with a fault, which that reader will name.
func (r *request) abridgeLines(f *textfile.File) {
	isWhole := map[string]bool{}
	for _, name := range append(itemHeadings(), r.Item, r.System, r.Task) {
		isWhole[textfile.FoldHeading(name)] = true
	}
	parts, _ := inBlocks(f, func(text string, _ int) (out []byte, _ error) {
		out = make([]byte, 0, len(text)/4)
		for line := range strings.Lines(text) {
			w, start := walker{text: line}, len(out)
			out = append(out, '{')
			w.object(func(key string) {
				out = appendMember(out, key)
				if value := w.value(); len(value) <= longestText || isWhole[textfile.FoldHeading(key)] {
					out = append(out, value...)
				} else {
					out = appendAbridged(out, value)
				}
			})
			if out = append(out, '}', '\n'); w.finish() != nil {
				out = append(out[:start], line...)
			}
		}
		return out, nil
	})
	f.Unread(textfile.Block{Data: slices.Concat(parts...), FirstLine: 1})
}
