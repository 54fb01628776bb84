package tabular

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"codeberg.org/sbinet/npyio/npy"

	"evalnb/evallib/internal/textfile"
)

// readNpy makes a row of each element of a vector, or of each row of a matrix.
func (t *Table) readNpy(content []byte) (err error) {
	defer t.recoverAsDamaged(&err)
	const versionAt, lengthAt = 6, 8
	if content[versionAt] > 1 && int64(binary.LittleEndian.Uint32(content[lengthAt:])) > int64(len(content)) {
		return t.file.Errorf(0, "the npy file is damaged or cut off: its header is longer than the file")
	}
	data := bytes.NewReader(content)
	reader, err := npy.NewReader(data)
	if err != nil {
		return t.damaged(err)
	}
	rows, width, err := t.npyShape(reader.Header, data.Len())
	if err != nil {
		return err
	}
	var array npy.Array
	if err := reader.Read(&array); err != nil {
		return t.damaged(err)
	}
	values := reflect.ValueOf(array.Data())
	if t.headings = headerAbsent; width == 1 {
		t.headings, t.Rows = headerPresent, []Row{{Fields: []string{t.valueHeading()}}}
	}
	fields := make([]string, rows*width)
	for i := range fields {
		at := i
		if reader.Header.Descr.Fortran {
			at = i%width*rows + i/width
		}
		fields[i] = t.npyField(values.Index(at))
	}
	for i := range rows {
		t.Rows = append(t.Rows, Row{Line: i + 1, Fields: fields[i*width : (i+1)*width : (i+1)*width]})
	}
	return nil
}

// npyShape checks what the header claims against the bytes that follow it.
func (t *Table) npyShape(header npy.Header, size int) (rows, width int, err error) {
	kind := regexp.MustCompile(`^'?[<>|=]?([biufSU])([1-9]\d{0,8})'?$`).FindStringSubmatch(header.Descr.Type)
	shape := header.Descr.Shape
	switch {
	case kind == nil:
		return 0, 0, t.file.Errorf(0,
			"the array holds %s, and not numbers or text; save it with astype(str) or astype(float)",
			textfile.Excerpt(header.Descr.Type))
	case len(shape) == 0 || len(shape) > 2:
		return 0, 0, t.file.Errorf(0, "the array has %d dimensions; a table has one or two", len(shape))
	}
	rows, width = shape[0], 1
	if len(shape) == 2 {
		width = shape[1]
	}
	itemSize, _ := strconv.Atoi(kind[2]) // the pattern has checked it
	if kind[1] == "U" {
		itemSize *= 4
	}
	switch {
	case rows <= 0 || width <= 0:
		return 0, 0, t.file.Errorf(0, "the array is empty")
	case float64(rows)*float64(width)*float64(itemSize) > float64(size):
		return 0, 0, t.file.Errorf(0, "the npy file is damaged or cut off: it claims %d × %d values, and has %d bytes",
			rows, width, size)
	case rows*width*itemSize < size:
		t.file.Warnf(0, "only the file's first array was read; if it was saved in batches, join them and save once")
	}
	return rows, width, nil
}

func (t *Table) npyField(value reflect.Value) string {
	switch {
	case value.Kind() == reflect.String:
		return t.clean(strings.TrimRight(value.String(), "\x00"))
	case value.CanFloat():
		return floatField(value.Float())
	}
	return fmt.Sprint(value)
}

// floatField writes the fewest digits that give the number back, and a whole number without an exponent.
// A float32 keeps its exact value, as in NumPy's astype(float), and not that of its shortest digits.
func floatField(value float64) string {
	if value == float64(int64(value)) {
		return strconv.FormatInt(int64(value), 10)
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}

func (t *Table) damaged(cause any) error {
	return t.file.Errorf(0, "the %s file is damaged or cut off (%v); copy or download it again", t.Format, cause)
}

// recoverAsDamaged is deferred around a library that panics on bytes that it doesn't expect.
func (t *Table) recoverAsDamaged(err *error) {
	if cause := recover(); cause != nil {
		*err = t.damaged(cause)
	}
}
