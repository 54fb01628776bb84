package formats

import (
	"bytes"
	"cmp"
	"fmt"
	"runtime"
	"sync"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/retrieval/internal/lists"
)

// A dealer hands a file's blocks to parsers, and keeps the error that comes first in the file.
type dealer struct {
	mu         sync.Mutex
	file       *textfile.File
	first      *textfile.Block
	err        error
	failedLine int
}

func (d *dealer) next(buffer []byte) (textfile.Block, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if first := d.first; first != nil {
		d.first = nil
		return *first, true
	}
	if d.err != nil {
		return textfile.Block{}, false
	}
	return d.file.NextBlock(buffer)
}

func (d *dealer) fail(line int, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.err == nil || line < d.failedLine {
		d.err, d.failedLine = d.file.Errorf(line, "%w", err), line
	}
}

func readRows(f *textfile.File, first textfile.Block, l layout, b *lists.Builder) error {
	const mostParsers = 8 // reading and hashing, one block at a time, can feed no more
	d := &dealer{file: f, first: &first}
	err := task.Parallel("parsing", min(mostParsers, runtime.GOMAXPROCS(0)), func(int) error {
		p := parser{layout: l, out: b.NewWriter(), head: newHead(0), shape: noShape()}
		for block, ok := d.next(nil); ok; block, ok = d.next(block.Data) {
			if line, err := p.parse(block); err != nil {
				d.fail(line, err)
			}
			p.out.Flush()
		}
		return nil
	})
	return cmp.Or(d.err, err)
}

type parser struct {
	layout
	out    *lists.Writer
	fields []string

	// What the fast path met last, and what it has met by topic and by length.
	head   *head
	shape  *shape
	heads  []*head
	shapes [longestPlainLine + 1]*shape
}

func (p *parser) parse(block textfile.Block) (failedLine int, err error) {
	data, line, plain := block.Data, block.FirstLine, p.mayBePlain()
	for len(data) > 0 {
		if plain {
			data, line = p.plainRows(data, line)
		}
		end := bytes.IndexByte(data, '\n')
		if err := p.anyRow(data[:end], line); err != nil {
			return line, err
		}
		data, line = data[end+1:], line+1
	}
	return 0, nil
}

// anyRow reads a line in whatever form, or says what is wrong with it.
func (p *parser) anyRow(text []byte, line int) error {
	if isSkipped(text) {
		return nil
	}
	p.fields = split(p.fields[:0], p.separator, text)
	if len(p.fields) != p.width && (p.separator == textfile.Tab || p.separator == textfile.Spaces) {
		p.fields = split(p.fields[:0], textfile.Spaces, text)
	}
	if len(p.fields) != p.width {
		return fmt.Errorf("the line has %s, but the others have %d: %s", names.Count(len(p.fields), "field"), p.width, textfile.Excerpt(text))
	}
	topic, document := p.fields[p.topic], p.fields[p.document]
	if topic == "" || document == "" {
		return fmt.Errorf("the topic or the document is empty: %s", textfile.Excerpt(text))
	}
	rank, isRank := 0, false
	if p.rank >= 0 {
		rank, isRank = parseRank(p.fields[p.rank])
	}
	value, err := -float64(rank), error(nil)
	if p.value >= 0 {
		if value, err = p.numbers.Parse(p.fields[p.value]); err != nil {
			return fmt.Errorf("the %s: %w", p.kind.valueName(), err)
		}
	} else if !isRank {
		return fmt.Errorf("the rank %s is not a whole number", textfile.Excerpt(p.fields[p.rank]))
	}
	p.out.Add(line, []byte(topic), []byte(document), value, rank)
	return nil
}
