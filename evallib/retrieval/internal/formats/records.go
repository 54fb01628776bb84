package formats

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"evalnb/evallib/internal/textfile"
)

// hasRecords reports whether JSON begins with an object of plain values, alone or in a list.
func hasRecords(decoder *json.Decoder) bool {
	open, _ := decoder.Token()
	if open == json.Delim('[') {
		open, _ = decoder.Token()
	}
	key, _ := decoder.Token()
	value, _ := decoder.Token()
	return open == json.Delim('{') && textOf(key) != "" && textOf(value) != ""
}

// records reads an object for each row, with a header's names for keys: one to a line, or in a list.
func (r *jsonReader) records() error {
	open, err := r.decoder.Token()
	isList := open == json.Delim('[')
	if isList {
		open, err = r.decoder.Token()
	}
	for ; err == nil && open == json.Delim('{'); open, err = r.decoder.Token() {
		if err := r.record(); err != nil {
			return err
		}
	}
	if isList && err != nil {
		return err
	} else if isList && open == json.Delim(']') {
		_, err = r.decoder.Token()
	}
	if err == nil {
		return errors.New("this is not a record")
	} else if !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func (r *jsonReader) record() error {
	var keys, fields []string
	for r.decoder.More() {
		key, err := r.decoder.Token()
		if err != nil {
			return err
		}
		value, err := r.decoder.Token()
		if err != nil {
			return err
		} else if _, nested := value.(json.Delim); nested {
			return fmt.Errorf("the record's %s is not a single value", textfile.Excerpt(textOf(key)))
		}
		keys, fields = append(keys, textOf(key)), append(fields, textfile.Composed(textOf(value)))
	}
	if _, err := r.decoder.Token(); err != nil {
		return err
	}
	if err := r.placeKeys(keys); err != nil {
		return err
	}
	value, rank, err := r.columns.numbersOf(fields)
	if err == nil {
		r.out.Add(r.currentLine(), []byte(fields[r.columns.topic]), []byte(fields[r.columns.document]), value, rank)
	}
	return cmp.Or(err, r.work.Add(1))
}

func (r *jsonReader) placeKeys(keys []string) error {
	if keys != nil && slices.Equal(keys, r.columns.header) {
		return nil
	}
	before := *r.columns
	switch {
	case !r.columns.placeByHeader(textfile.Row{Fields: keys}):
		return fmt.Errorf("the record lacks a \"topic\", a \"document\" or a %q", r.kind.valueName())
	case r.kind == judgments && r.columns.rank >= 0:
		return errRanksInJudgments
	case before.header != nil && (before.value < 0) != (r.columns.value < 0):
		return errors.New("some records have a score and some only a rank")
	}
	return nil
}
