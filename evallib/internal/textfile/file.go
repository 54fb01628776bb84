// Package textfile is the one way a file is opened, decoded and split.
//
// Whatever the compression, encoding and line ends, a parser sees UTF-8 in
// composed form with "\n" after every line. Package tabular makes rows and roles of it.
package textfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/progress"
	"evalnb/internal/limit"
	"evalnb/internal/userpath"
)

// The limits on input.
var (
	LineLimit      = limit.Limit{Variable: "EVALNB_MAX_LINE", Default: 16 << 20, Bytes: true}
	SizeLimit      = limit.Limit{Variable: "EVALNB_MAX_FILE", Default: 8 << 30, Bytes: true}
	ExpansionLimit = limit.Limit{Variable: "EVALNB_MAX_EXPANSION", Default: 256 << 20, Bytes: true}
	NestingLimit   = limit.Limit{Variable: "EVALNB_MAX_NESTING", Default: 10_000}
)

// A File is an open input. Read it in one way only: by lines, by blocks, whole, or as a table.
type File struct {
	// Name is the path as the user gave it, for messages.
	Name string
	// Size is the number of bytes stored, compressed or not; 0 if unknown.
	Size int64
	// Call is the call that opened the file, and Layout is what it stated.
	Call   Call
	Layout Layout
	// Verbatim, if set before reading, leaves accents uncomposed and JSON's strings untrimmed,
	// so that character offsets hold. Among lines that end in "\n", it takes a lone "\r" for text.
	Verbatim bool

	binaryFormat string
	binary       []byte
	startsAsJSON bool
	reading      Reading
	unread       Block
	titles       int

	blocks blockReader
	err    error
	said   []diag.Diagnostic

	rest, current []byte
	line          int
}

// Load opens path and passes it to parse. A failure of reading, such as a cut-off
// archive, wins over whatever parse returns, so parse needn't check for one.
func Load(path string, parse func(*File) error) (Source, error) { return Call{}.Load(path, parse) }

// Load is the function [Load] with what the call states.
func (c Call) Load(path string, parse func(*File) error) (Source, error) {
	file, err := os.Open(userpath.Expand(path))
	if err != nil {
		return Source{}, cannotOpen(path, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Source{}, cannotOpen(path, err)
	}
	if info.IsDir() {
		return Source{}, fmt.Errorf("%s is a folder; name a file in it", path)
	}
	return read(&File{Name: path, Size: info.Size(), Call: c}, file, parse)
}

// LoadUnsplit gives a file unpacked and in UTF-8 but otherwise as it is, for a format without lines.
func LoadUnsplit(path string) (content []byte, err error) {
	_, err = Load(path, func(f *File) (err error) {
		f.blocks.ended = true
		if content, err = io.ReadAll(f.blocks.text); err != nil {
			return f.readFailure(err)
		}
		return nil
	})
	return bytes.TrimPrefix(content, []byte(byteOrderMark)), err
}

// Read is [Load] for a reader, which messages call name.
func Read(name string, r io.Reader, parse func(*File) error) (Source, error) {
	return Call{}.Read(name, r, parse)
}

// Read is the function [Read] with what the call states.
func (c Call) Read(name string, r io.Reader, parse func(*File) error) (Source, error) {
	if r == nil {
		return Source{}, fmt.Errorf("%s: the reader is nil", name)
	}
	return read(&File{Name: name, Size: remaining(r), Call: c}, r, parse)
}

// remaining is the number of bytes that r has left, or 0 if it doesn't say.
func remaining(r io.Reader) int64 {
	switch r := r.(type) {
	case interface{ Len() int }:
		return int64(r.Len())
	case fs.File:
		if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}

func read(f *File, r io.Reader, parse func(*File) error) (Source, error) {
	layout, err := f.Call.Layout().checked()
	if err != nil {
		return Source{}, err
	}
	f.Layout = layout
	task := progress.Start("reading "+filepath.Base(f.Name), f.Size)
	defer task.Finish()
	stored := newStoredReader(r, f.Size, task)
	defer stored.close()
	text, release, err := f.unpack(stored)
	if err != nil {
		return Source{}, f.readFailure(err)
	}
	defer release()
	f.blocks = newBlockReader(text, f.Size)
	if f.startsAsJSON { // which is often one line
		f.blocks.lineLimit = int(min(SizeLimit.Value(), math.MaxInt/2))
	}
	if err = parse(f); err == nil {
		f.drain()
	}
	if err := cmp.Or(f.err, err); err != nil {
		return Source{}, err
	}
	digest, err := stored.digest()
	if err != nil {
		return Source{}, f.readFailure(err)
	}
	f.warnOfEncoding()
	f.warnOfCut(stored.consumed)
	return f.source(digest), nil
}

// drain reads what a parser left, so that a damaged end is still noticed.
func (f *File) drain() {
	var buffer []byte
	for block, ok := f.NextBlock(nil); ok; block, ok = f.NextBlock(buffer) {
		buffer = block.Data
	}
}

func cannotOpen(path string, err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	return notFoundError{path + ": no such file" + whereLooked(path)}
}

type notFoundError struct{ message string }

func (e notFoundError) Error() string { return e.message }
func (notFoundError) Unwrap() error   { return fs.ErrNotExist }

// Errorf makes an error that begins with the file's name and a line number; 0 leaves the number out.
// It may be called while other goroutines call it, or [File.NextBlock].
func (f *File) Errorf(line int, format string, args ...any) error {
	err := fmt.Errorf("%s: %w", f.place(line), fmt.Errorf(format, args...))
	if line > 0 && int64(line) == f.blocks.unendedLine.Load() && line > 1 {
		return fmt.Errorf("%w (this last line has no line end: is the file cut off?)", err)
	}
	return err
}

// Warnf records a warning of odd content, placed as by [File.Errorf]. See [File.Report].
func (f *File) Warnf(line int, format string, args ...any) {
	f.Report(line, diag.Warnf(diag.OddContent, format, args...))
}

// Report records a diagnostic, placed as by [File.Errorf]. It is not for concurrent use.
func (f *File) Report(line int, d diag.Diagnostic) {
	const mostKept = 20
	d = d.At(f.Name, max(line, 0))
	if len(f.said) >= mostKept && d.Severity == diag.Warning {
		d = diag.Warnf(diag.Limit, "there are more warnings like these").At(f.Name, 0)
	}
	isRepeat := func(said diag.Diagnostic) bool { return said.Line == d.Line && said.Text == d.Text }
	if !slices.ContainsFunc(f.said, isRepeat) {
		f.said = append(f.said, d)
	}
}

func (f *File) place(line int) string {
	if line <= 0 {
		return f.Name
	}
	return fmt.Sprint(f.Name, ":", line)
}

// Peek gives the next block and leaves it unread, so that a parser can tell its notations apart.
// It is empty for a format that isn't text.
func (f *File) Peek() Block {
	if f.binaryFormat != "" {
		return Block{}
	}
	block, _ := f.NextBlock(nil)
	f.Unread(block)
	return block
}

// Unread gives back the last block, or an end of it, to be read again.
func (f *File) Unread(block Block) { f.unread = block }

// Scan moves to the next line, blank ones included, and reports whether there is one.
// It passes over the lines that the Layout says to skip.
func (f *File) Scan() bool {
	for f.scanLine() {
		if f.line > f.Layout.Skip {
			return true
		}
	}
	return false
}

func (f *File) scanLine() bool {
	if len(f.rest) == 0 {
		block, ok := f.NextBlock(f.blocks.scanBuffer)
		if !ok {
			return false
		}
		f.rest, f.blocks.scanBuffer, f.line = block.Data, block.Data, block.FirstLine-1
	}
	end := bytes.IndexByte(f.rest, '\n')
	f.current, f.rest = f.rest[:end], f.rest[end+1:]
	f.line++
	return true
}

// Bytes is the current line without its end. It is overwritten by a later Scan.
func (f *File) Bytes() []byte { return f.current }

// Text is the current line without its end.
func (f *File) Text() string { return string(f.current) }

// Line is the number of the current line, from 1.
func (f *File) Line() int { return f.line }

// Excerpt quotes the start of some input for a message.
func Excerpt[Text string | []byte](text Text) string {
	const longest = 60
	if len(text) > longest {
		return fmt.Sprintf("%q…", bytes.ToValidUTF8([]byte(text[:longest]), nil))
	}
	return fmt.Sprintf("%q", text)
}
