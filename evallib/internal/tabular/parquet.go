package tabular

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"codeberg.org/sbinet/npyio/npy/float16"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"evalnb/evallib/internal/textfile"
)

// A leaf is a Parquet column of plain values, perhaps inside lists. It becomes a column with a dotted heading,
// whose lists are JSON: a list of structs gives hits.docid = ["d1","d2"] and hits.score = [0.9,0.5].
type leaf struct {
	*parquet.Column
	heading string
	// lists has, for each list around the values, the definition level from which it has an element.
	lists []int
	// meaning says that the stored numbers or bytes are dates, decimals and so on. It may be nil.
	meaning format.LogicalTypeValue
}

func leavesOf(column *parquet.Column, path []string, lists []int) (leaves []leaf) {
	if column.Repeated() {
		lists = append(lists[:len(lists):len(lists)], column.MaxDefinitionLevel())
	}
	if column.Leaf() {
		return []leaf{{Column: column, heading: strings.Join(path, "."), lists: lists}}
	}
	for _, child := range column.Columns() {
		// A list is stored as name.list.element, and a map as name.key_value.key.
		isWrapper := path != nil && len(column.Columns()) == 1 && (child.Repeated() || column.Repeated())
		childPath := path
		if !isWrapper {
			childPath = append(path[:len(path):len(path)], child.Name())
		}
		leaves = append(leaves, leavesOf(child, childPath, lists)...)
	}
	return leaves
}

func (t *Table) readParquet(content []byte) (err error) {
	defer t.recoverAsDamaged(&err)
	file, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)),
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return t.damaged(err)
	}
	var leaves []leaf
	for _, column := range file.Root().Columns() {
		leaves = append(leaves, leavesOf(column, []string{column.Name()}, nil)...)
	}
	next := 0
	for _, element := range file.Metadata().Schema {
		if element.Type.Valid { // a group has none
			leaves[next].meaning = element.LogicalType.Value
			next++
		}
	}
	// Like an archive, the file may expand a hundredfold, or to the limit on expansion.
	budget := min(max(100*int64(len(content)), textfile.ExpansionLimit.Value()), textfile.SizeLimit.Value())
	if claimed, err := claimedSize(content, file.Metadata(), len(leaves)); claimed > float64(budget) {
		return t.tooLarge(budget)
	} else if err != nil {
		return t.damaged(err)
	}
	if file.NumRows() <= 0 || len(leaves) == 0 {
		return t.file.Errorf(0, "the file has no rows")
	}
	columns := make([][]string, len(leaves))
	header := Row{Fields: make([]string, len(leaves))}
	left := budget
	for c, l := range leaves {
		header.Fields[c] = t.clean(l.heading)
		switch columns[c], err = t.readLeaf(l, &left); {
		case left < 0:
			return t.tooLarge(budget)
		case err != nil:
			return t.damaged(err)
		case int64(len(columns[c])) != file.NumRows():
			return t.damaged(fmt.Sprintf("it claims %d rows, and has %d", file.NumRows(), len(columns[c])))
		}
	}
	t.headings, t.Rows = headerPresent, append(make([]Row, 0, len(columns[0])+1), header)
	fields := make([]string, 0, len(columns[0])*len(columns))
	for i := range columns[0] {
		for _, column := range columns {
			fields = append(fields, column[i])
		}
		t.Rows = append(t.Rows, Row{Line: i + 1, Fields: fields[len(fields)-len(columns) : len(fields) : len(fields)]})
	}
	return nil
}

// bytesPerValue is what a value counts towards the limits, beside its text.
const bytesPerValue = 16

// claimedSize is the size of the unpacked file by its own account. The library allocates what the
// header of each page claims, so those count, and not the footer's sums.
func claimedSize(content []byte, metadata *format.FileMetaData, columns int) (float64, error) {
	ofRows := bytesPerValue * float64(metadata.NumRows) * float64(columns)
	unpacked, values, stored := 0.0, 0.0, int64(0)
	for _, group := range metadata.RowGroups {
		for _, chunk := range group.Columns {
			start, size := chunk.MetaData.DataPageOffset, chunk.MetaData.TotalCompressedSize
			if chunk.MetaData.DictionaryPageOffset > 0 {
				start = chunk.MetaData.DictionaryPageOffset
			}
			if stored += size; start < 0 || size < 0 || max(start+size, stored) > int64(len(content)) {
				return ofRows, errors.New("a column lies outside the file")
			}
			for pages := bytes.NewBuffer(content[start : start+size]); pages.Len() > 0; {
				var page format.PageHeader
				if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(pages)).Decode(&page); err != nil {
					return ofRows, err
				}
				if page.CompressedPageSize < 0 || int(page.CompressedPageSize) > pages.Len() {
					return ofRows, errors.New("a page lies outside its column")
				}
				pages.Next(int(page.CompressedPageSize))
				unpacked += math.Abs(float64(page.UncompressedPageSize))
				values += math.Abs(float64(valuesIn(page)))
			}
		}
	}
	return max(ofRows, unpacked, bytesPerValue*values), nil
}

func valuesIn(page format.PageHeader) int32 {
	return max(page.DataPageHeader.V.NumValues, page.DataPageHeaderV2.V.NumValues, page.DictionaryPageHeader.V.NumValues)
}

func (t *Table) tooLarge(budget int64) error {
	if budget == textfile.SizeLimit.Value() {
		return t.file.Errorf(0, "unpacked, the file is larger than %v", textfile.SizeLimit)
	}
	return t.file.Errorf(0, "the Parquet file expands over a hundredfold, and past %v", textfile.ExpansionLimit)
}

// readLeaf gives a field for each row. It stops once it has used up the budget.
func (t *Table) readLeaf(l leaf, budget *int64) (fields []string, err error) {
	pages := l.Pages()
	defer pages.Close()
	list := listWriter{levels: l.lists}
	values := make([]parquet.Value, 1024)
	for *budget >= 0 {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		reader := page.Values()
		for n := len(values); n > 0 && *budget >= 0 && !errors.Is(err, io.EOF); {
			if n, err = reader.ReadValues(values); err != nil && !errors.Is(err, io.EOF) {
				return nil, err
			}
			for _, value := range values[:n] {
				field, isText := l.field(value)
				if *budget -= int64(bytesPerValue + len(field)); *budget < 0 {
					break
				}
				if l.lists == nil {
					fields = append(fields, t.clean(field))
					continue
				}
				if value.RepetitionLevel() == 0 {
					fields = list.flush(fields)
				}
				list.add(value, field, isText)
			}
		}
		parquet.Release(page)
	}
	return list.flush(fields), nil
}

// field writes a value as text. isText says that JSON would quote it.
func (l leaf) field(value parquet.Value) (field string, isText bool) {
	if value.IsNull() {
		return "", false
	}
	switch kind := l.meaning.(type) {
	case *format.DateType:
		return time.Unix(int64(value.Int32())*24*60*60, 0).UTC().Format(time.DateOnly), true
	case *format.TimestampType:
		return timeOf(value.Int64(), kind).UTC().Format("2006-01-02 15:04:05.999999999"), true
	case *format.Float16Type:
		half := float16.Float16Frombits(binary.LittleEndian.Uint16(value.ByteArray()))
		return floatField(float64(half.Float32())), false
	case *format.DecimalType:
		return decimalOf(value, kind), false
	case *format.IntType:
		if !kind.IsSigned && kind.BitWidth == 64 {
			return strconv.FormatUint(value.Uint64(), 10), false
		} else if !kind.IsSigned {
			return strconv.FormatUint(uint64(value.Uint32()), 10), false
		}
	}
	switch value.Kind() {
	case parquet.Float:
		return floatField(float64(value.Float())), false
	case parquet.Double:
		return floatField(value.Double()), false
	case parquet.ByteArray, parquet.FixedLenByteArray:
		if !utf8.Valid(value.ByteArray()) { // an image or a sound
			return "(" + strconv.Itoa(len(value.ByteArray())) + " bytes)", true
		}
		return string(value.ByteArray()), true
	}
	return value.String(), false
}

func timeOf(ticks int64, kind *format.TimestampType) time.Time {
	switch kind.Unit.Value.(type) {
	case *format.MilliSeconds:
		return time.UnixMilli(ticks)
	case *format.MicroSeconds:
		return time.UnixMicro(ticks)
	}
	return time.Unix(0, ticks)
}

func decimalOf(value parquet.Value, kind *format.DecimalType) string {
	const mostDecimals = 80
	var digits *big.Int
	switch value.Kind() {
	case parquet.Int32:
		digits = big.NewInt(int64(value.Int32()))
	case parquet.Int64:
		digits = big.NewInt(value.Int64())
	default: // two's complement
		stored := value.ByteArray()
		if digits = new(big.Int).SetBytes(stored); len(stored) > 0 && stored[0] >= 0x80 {
			digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(stored))))
		}
	}
	decimals := min(max(int(kind.Scale), 0), mostDecimals)
	scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(decimals)), nil)
	return new(big.Rat).SetFrac(digits, scale).FloatString(decimals)
}

// A listWriter puts one row's values back into their lists. A value's repetition level says how many lists
// go on from the last value, and its definition level how many are there at all.
type listWriter struct {
	levels  []int
	text    []byte
	open    int
	started bool
}

func (w *listWriter) add(value parquet.Value, field string, isText bool) {
	w.closeTo(value.RepetitionLevel())
	if w.started {
		w.text = append(w.text, ',')
	}
	w.started = true
	for w.open < len(w.levels) && value.DefinitionLevel() >= w.levels[w.open] {
		w.text = append(w.text, '[')
		w.open++
	}
	switch {
	case w.open < len(w.levels) && value.DefinitionLevel() == w.levels[w.open]-1:
		field = "[]"
	case value.IsNull():
		field = "null"
	case isText:
		field = quoted(field)
	case strings.HasSuffix(field, "Inf"):
		field = strings.TrimPrefix(field, "+") + "inity"
	}
	w.text = append(w.text, field...)
}

func (w *listWriter) closeTo(open int) {
	for ; w.open > open; w.open-- {
		w.text = append(w.text, ']')
	}
}

// flush appends the row that is being written, if there is one.
func (w *listWriter) flush(fields []string) []string {
	if !w.started {
		return fields
	}
	w.closeTo(0)
	field := fieldOf(string(w.text))
	w.text, w.started = w.text[:0], false
	return append(fields, field)
}
