package formats

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/progress"
	"evalnb/evallib/retrieval/internal/lists"
)

func isJSON(data []byte) bool {
	data = bytes.TrimSpace(data[headingLength(data):])
	if len(data) == 0 || (data[0] != '{' && data[0] != '[') {
		return false
	}
	rest := bytes.TrimSpace(data[1:])
	return len(rest) == 0 || bytes.IndexByte([]byte(`"'{[]}#`), rest[0]) >= 0
}

func isComment(content []byte) bool {
	return content[0] == '#' || bytes.HasPrefix(content, []byte("//"))
}

// headingLength is that of the title, comments and blank lines at the start.
func headingLength(data []byte) (n int) {
	titles := 0
	for line := range bytes.Lines(data) {
		if content := bytes.TrimSpace(line); len(content) > 0 && !isComment(content) {
			if titles++; content[0] == '{' || titles > textfile.MostTitleLines || !textfile.IsTitle(string(content)) {
				break
			}
		}
		n += len(line)
	}
	return n
}

// eraseRemarks overwrites the title and the comments with spaces, so that lines keep their numbers.
func eraseRemarks(f *textfile.File, text []byte, number int) {
	heading := headingLength(text)
	for line := range bytes.Lines(text) {
		content := bytes.TrimSpace(line)
		if len(content) > 0 && (heading > 0 || isComment(content)) {
			if !isComment(content) {
				f.WarnOfTitle(number, string(content))
			}
			for i := range content {
				content[i] = ' '
			}
		}
		heading, number = heading-len(line), number+1
	}
}

// A jsonReader walks the tokens itself, since decoding into a map would hide a repeated key.
type jsonReader struct {
	decoder *json.Decoder
	kind    kind
	out     *lists.Writer
	columns *layout // of records
	work    *progress.Task

	text          []byte
	counted, line int
}

func readJSON(f *textfile.File, first textfile.Block, k kind, out *lists.Writer) (layout, error) {
	text := first.Data
	for block, ok := f.NextBlock(nil); ok; block, ok = f.NextBlock(block.Data) {
		text = append(text, block.Data...)
	}
	eraseRemarks(f, text, first.FirstLine)
	newDecoder := func() *json.Decoder {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		return decoder
	}
	l := layout{kind: k}
	r := &jsonReader{decoder: newDecoder(), kind: k, out: out, columns: &l, work: progress.Start("parsing JSON", 0), text: text, line: first.FirstLine}
	defer r.work.Finish()
	read := r.topics
	if hasRecords(newDecoder()) {
		read = r.records
	}
	switch err := read(); {
	case err == nil || errors.Is(err, context.Canceled):
		return l, err
	case endsEarly(err):
		return l, f.Errorf(r.currentLine(), "the JSON ends early: is the file cut off?")
	case l.header != nil:
		return l, f.Errorf(r.currentLine(), "%w", err)
	default:
		return l, f.Errorf(r.currentLine(), `%w; the JSON must be {"topic": {"document": %s, …}, …}, or a record for each row`, err, k.valueName())
	}
}

// endsEarly recognises the end of the text, which Go 1.27 reports as a syntax error and 1.26 as the end of a reader.
func endsEarly(err error) bool {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return syntax.Error() == "unexpected end of JSON input"
	}
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

func (r *jsonReader) currentLine() int {
	offset := int(r.decoder.InputOffset())
	r.line += bytes.Count(r.text[r.counted:offset], []byte("\n"))
	r.counted = offset
	return r.line
}

func (r *jsonReader) topics() error {
	if open, err := r.decoder.Token(); err != nil || open != json.Delim('{') {
		return errors.New("this is not a map of topics")
	}
	seen := map[string]bool{}
	for r.decoder.More() {
		topic, err := r.id()
		if err != nil {
			return err
		}
		if seen[topic] {
			return fmt.Errorf("topic %s appears twice", topic)
		}
		seen[topic] = true
		if err := r.documents(topic); err != nil {
			return err
		}
	}
	if _, err := r.decoder.Token(); err != nil {
		return err
	}
	if _, err := r.decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more follows the map of topics")
	}
	return nil
}

// documents reads a map of values, or a list: of relevant documents, or of a run's in order.
func (r *jsonReader) documents(topic string) error {
	open, err := r.decoder.Token()
	if err != nil {
		return err
	}
	if open != json.Delim('{') && open != json.Delim('[') {
		return fmt.Errorf("topic %s has no documents under it", textfile.Excerpt(topic))
	}
	for rank := 1; r.decoder.More(); rank++ {
		document, err := r.id()
		if err != nil {
			return err
		}
		value := 1.0
		if open == json.Delim('{') {
			if value, err = r.number(document); err != nil {
				return err
			}
		} else if r.kind == run {
			value = -float64(rank)
		}
		r.out.Append(r.currentLine(), topic, document, value)
		if err := r.work.Add(1); err != nil {
			return err
		}
	}
	_, err = r.decoder.Token()
	return err
}

func (r *jsonReader) id() (string, error) {
	token, err := r.decoder.Token()
	if err != nil {
		return "", err
	}
	if id := textOf(token); id != "" {
		return textfile.Composed(id), nil
	}
	return "", errors.New("an id is missing")
}

func (r *jsonReader) number(document string) (float64, error) {
	token, err := r.decoder.Token()
	if _, unknownWord := errors.AsType[*json.SyntaxError](err); err != nil && !unknownWord {
		return 0, err
	}
	value, ok := textfile.ParseNumber(textOf(token))
	if !ok {
		return 0, fmt.Errorf("the %s of document %s is missing, or is not a finite number", r.kind.valueName(), document)
	}
	return value, nil
}

func textOf(token json.Token) string {
	switch t := token.(type) {
	case string:
		return t
	case json.Number:
		return t.String()
	}
	return ""
}
