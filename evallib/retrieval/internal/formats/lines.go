package formats

import (
	"bytes"
	"cmp"
	"runtime"
	"slices"
	"sync"

	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/retrieval/internal/lists"
)

// A dealer hands a file's blocks to parsers, and keeps the error that comes first in the file.
type dealer struct {
	mu         sync.Mutex
	file       *textfile.File
	err        error
	failedLine int
}

func (d *dealer) next(buffer []byte) (textfile.Block, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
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

// readLines parses blocks of lines on all cores.
func readLines(l layout, b *lists.Builder) error {
	const mostParsers = 8 // reading, one block at a time, can feed no more
	d := &dealer{file: l.table.File()}
	skipped := make([][]tabular.Row, min(mostParsers, runtime.GOMAXPROCS(0)))
	err := task.Parallel("parsing", len(skipped), func(i int) error {
		p := parser{layout: l, out: b.NewWriter(), head: newHead(0), shape: noShape()}
		for block, ok := d.next(nil); ok; block, ok = d.next(block.Data) {
			if line, err := p.parse(block); err != nil {
				d.fail(line, err)
			}
			p.out.Flush()
		}
		skipped[i] = p.skipped
		return nil
	})
	all := slices.Concat(skipped...)
	slices.SortFunc(all, func(a, b tabular.Row) int { return a.Line - b.Line })
	for _, row := range all {
		if slices.Equal(row.Fields, l.table.Header.Fields) {
			d.file.WarnOfRepeatedHeader(row.Line)
		} else {
			l.table.WarnOfHiddenRow(row)
		}
	}
	return cmp.Or(d.err, err)
}

type parser struct {
	layout
	out     *lists.Writer
	fields  []string
	skipped []tabular.Row // repeated headers, and comments as wide as a row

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
		if err := p.anyRow(string(data[:end]), line); err != nil {
			return line, err
		}
		data, line = data[end+1:], line+1
	}
	return 0, nil
}

// anyRow reads a line in whatever form, or says what is wrong with it.
func (p *parser) anyRow(text string, line int) error {
	const mostSkipped = 100 // more get no warning of their own
	if textfile.IsEmptyRow(text) {
		return nil
	}
	p.fields, _ = p.separator.Split(p.fields[:0], text)
	if p.separator == textfile.Tab && p.checkWidth(p.fields) != nil {
		p.fields, _ = textfile.Spaces.Split(p.fields[:0], text) // tabs mixed with spaces
	}
	if p.table.File().Layout.IsComment(text) || slices.Equal(p.fields, p.table.Header.Fields) {
		if len(p.fields) == p.width && len(p.skipped) < mostSkipped {
			p.skipped = append(p.skipped, tabular.Row{Line: line, Fields: slices.Clone(p.fields)})
		}
		return nil
	}
	if err := p.checkWidth(p.fields); err != nil {
		return err
	}
	row := tabular.Row{Fields: p.fields}
	return p.add(p.out, line, entry{
		topic: field(row, p.topic), document: field(row, p.document), value: field(row, p.value), rank: field(row, p.rank),
	})
}
