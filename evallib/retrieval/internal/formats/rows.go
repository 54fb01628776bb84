package formats

import (
	"bytes"
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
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
	hasTexts   bool
	err        error
	failedLine int
}

func (d *dealer) next(buffer []byte) (textfile.Block, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	block, ok := textfile.Block{}, false
	if first := d.first; first != nil {
		block, ok, d.first = *first, true, nil
	} else if d.err == nil {
		block, ok = d.file.NextBlock(buffer)
	}
	// A quoted text with line breaks must stay in one block.
	const mostJoined = 32
	for joined := 0; ok && d.hasTexts && joined < mostJoined && bytes.Count(block.Data, []byte(`"`))%2 == 1; joined++ {
		more, _ := d.file.NextBlock(nil)
		block.Data = append(block.Data, more.Data...)
	}
	return block, ok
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
	d := &dealer{file: f, first: &first, hasTexts: l.mayHoldTexts()}
	skipped := make([]skippedLines, min(mostParsers, runtime.GOMAXPROCS(0)))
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
	var all skippedLines
	for _, s := range skipped {
		all = skippedLines{append(all.headers, s.headers...), append(all.hiddenRows, s.hiddenRows...)}
	}
	for _, line := range slices.Sorted(slices.Values(all.headers)) {
		f.WarnOfRepeatedHeader(line)
	}
	for _, line := range slices.Sorted(slices.Values(all.hiddenRows)) {
		warnOfHiddenRow(f, line)
	}
	return cmp.Or(d.err, err)
}

// skippedLines are those that deserve a warning.
type skippedLines struct{ headers, hiddenRows []int }

type parser struct {
	layout
	out     *lists.Writer
	fields  []string
	skipped skippedLines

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
		end := p.rowEnd(data)
		if err := p.anyRow(data[:end], line); err != nil {
			return line, err
		}
		data, line = data[end+1:], line+1+bytes.Count(data[:end], []byte("\n"))
	}
	return 0, nil
}

// mayHoldTexts is true of a table with columns that aren't read, such as a passage.
func (l *layout) mayHoldTexts() bool { return len(l.header) > 3 && l.separator != textfile.Spaces }

// rowEnd is the first line's end, unless a quoted text runs on. Between tabs, a quote above a whole row is a stray one.
func (l *layout) rowEnd(data []byte) int {
	const longestRow = 1 << 16
	end := bytes.IndexByte(data, '\n')
	if !l.mayHoldTexts() || bytes.Count(data[:end], []byte(`"`))%2 == 0 {
		return end
	}
	next, _, _ := bytes.Cut(data[end+1:], []byte("\n"))
	if l.separator == textfile.Tab && bytes.Count(next, []byte("\t")) == l.width-1 {
		return end
	}
	lines := data[:max(end, bytes.LastIndexByte(data[:min(len(data), longestRow)], '\n'))+1]
	if fields, longer, ok := l.separator.SplitAcrossLines(string(lines)); ok && len(fields) == l.width {
		return longer
	}
	return end
}

// anyRow reads a line in whatever form, or says what is wrong with it.
func (p *parser) anyRow(text []byte, line int) error {
	if isSkipped(text) {
		if p.isHiddenRow(text) {
			p.skipped.hiddenRows = append(p.skipped.hiddenRows, line)
		}
		return nil
	}
	p.fields = split(p.fields[:0], p.separator, text, len(p.header)) // under a header, a column of notes may be empty
	if len(p.fields) != p.width && (p.separator == textfile.Tab || p.separator == textfile.Spaces) {
		p.fields = split(p.fields[:0], textfile.Spaces, text, 0)
	}
	if p.header != nil && slices.Equal(p.fields, p.header) {
		p.skipped.headers = append(p.skipped.headers, line)
		return nil
	}
	if len(p.fields) != p.width {
		return fmt.Errorf("the line has %s, but the others have %d: %s", names.Count(len(p.fields), "field"), p.width, textfile.Excerpt(text))
	}
	value, rank, err := p.numbersOf(p.fields)
	if err == nil {
		p.out.Add(line, []byte(p.fields[p.topic]), []byte(p.fields[p.document]), value, rank)
	}
	return err
}

// numbersOf checks a row. Without a column of values, the value is the rank's negative.
func (l *layout) numbersOf(fields []string) (value float64, rank int, err error) {
	if fields[l.topic] == "" || fields[l.document] == "" {
		return 0, 0, fmt.Errorf("the topic or the document is empty: %s", textfile.Excerpt(strings.Join(fields, " ")))
	}
	isRank := false
	if l.rank >= 0 {
		rank, isRank = parseRank(fields[l.rank])
	}
	if l.value >= 0 {
		if value, err = l.numbers.Parse(fields[l.value]); err != nil {
			return 0, 0, fmt.Errorf("the %s: %w", l.kind.valueName(), err)
		}
		return value, rank, nil
	} else if !isRank {
		return 0, 0, fmt.Errorf("the rank %s is not a whole number", textfile.Excerpt(fields[l.rank]))
	}
	return -float64(rank), rank, nil
}
