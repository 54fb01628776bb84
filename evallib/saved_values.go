package evallib

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// A savedNumber keeps every bit. JSON has no NaN or infinities, so those are strings.
type savedNumber float64

func (n savedNumber) MarshalJSON() ([]byte, error) { return n.appendTo(nil), nil }

func (n savedNumber) appendTo(text []byte) []byte {
	v := float64(n)
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return strconv.AppendQuote(text, fmt.Sprint(v))
	}
	return strconv.AppendFloat(text, v, 'g', -1, 64)
}

func (n *savedNumber) UnmarshalJSON(text []byte) error {
	v, err := strconv.ParseFloat(string(bytes.Trim(text, "\" \t\r\n")), 64)
	if err != nil {
		return fmt.Errorf("%.40s is not a number", text)
	}
	*n = savedNumber(v)
	return nil
}

type savedNumbers []float64

func (ns savedNumbers) MarshalJSON() ([]byte, error) {
	text := []byte{'['}
	for i, n := range ns {
		if i > 0 {
			text = append(text, ',')
		}
		text = savedNumber(n).appendTo(text)
	}
	return append(text, ']'), nil
}

func (ns *savedNumbers) UnmarshalJSON(text []byte) error {
	list, ok := bytes.CutPrefix(text, []byte("["))
	if !ok {
		return fmt.Errorf("%.40s is not a list of numbers", text)
	}
	*ns = savedNumbers{}
	if list = bytes.TrimSpace(list[:len(list)-1]); len(list) == 0 {
		return nil
	}
	for field := range bytes.SplitSeq(list, []byte(",")) {
		var n savedNumber
		if err := n.UnmarshalJSON(field); err != nil {
			return err
		}
		*ns = append(*ns, float64(n))
	}
	return nil
}

type savedTable struct {
	Caption  string        `json:"caption,omitempty"`
	Columns  []string      `json:"columns"`
	Rows     [][]savedCell `json:"rows"`
	Notes    []string      `json:"notes,omitempty"`
	Warnings []string      `json:"warnings,omitempty"`
}

type savedCell struct {
	Text   string      `json:"text,omitempty"`
	Value  savedNumber `json:"value,omitempty"`
	Format string      `json:"format,omitempty"`
	Best   bool        `json:"best,omitempty"`
	Mark   string      `json:"mark,omitempty"`
	Indent int         `json:"indent,omitempty"`
	Tone   Tone        `json:"tone,omitempty"`
}

func (t *Table) saved() *savedTable {
	rows := mapSlice(t.rows, func(row []Cell) []savedCell {
		return mapSlice(row, func(c Cell) savedCell {
			return savedCell{c.Text, savedNumber(c.Value), c.Format, c.Best, c.Mark, c.Indent, c.Tone}
		})
	})
	return &savedTable{t.caption, t.columns, rows, t.notes, t.warnings}
}

func (s *savedTable) check() error {
	if s != nil && slices.ContainsFunc(s.Rows, func(row []savedCell) bool { return len(row) != len(s.Columns) || len(row) == 0 }) {
		return errors.New("a row of its breakdown doesn't fit the columns")
	}
	return nil
}

func (s *savedTable) table() *Table {
	rows := mapSlice(s.Rows, func(row []savedCell) []Cell {
		return mapSlice(row, func(c savedCell) Cell {
			return Cell{c.Text, float64(c.Value), c.Format, c.Best, c.Mark, c.Indent, c.Tone}
		})
	})
	return &Table{
		caption: s.Caption, columns: s.Columns, rows: rows,
		notes: slices.Clone(s.Notes), warnings: slices.Clone(s.Warnings),
	}
}
