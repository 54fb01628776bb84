package textfile

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/xuri/excelize/v2"

	"evalnb/evallib/internal/names"
)

// Sheet gives the rows of a workbook's stated sheet, or else of the first visible one with content.
// It leaves out empty rows, and gives the number from 0 of each column that it keeps: those with content.
func (f *File) Sheet() (name string, rows []Row, columns []int, err error) {
	if name, rows, columns, err = f.readSheet(); err != nil {
		return "", nil, nil, f.readFailure(err)
	}
	f.blocks.ended = true
	return name, rows, columns, nil
}

func (f *File) readSheet() (name string, rows []Row, columns []int, err error) {
	hasMergedCells, err := f.checkWorkbook()
	if err != nil {
		return "", nil, nil, err
	}
	limits := excelize.Options{UnzipSizeLimit: SizeLimit.Value(), UnzipXMLSizeLimit: min(16<<20, SizeLimit.Value())}
	book, err := excelize.OpenReader(bytes.NewReader(f.binary), limits)
	if err != nil {
		return "", nil, nil, fmt.Errorf("the workbook can't be read: %w", err)
	}
	defer book.Close()
	name, cells, err := f.chooseSheet(book)
	if err == nil && hasMergedCells {
		err = fillMergedCells(book, name, cells)
	}
	if err != nil {
		return "", nil, nil, err
	}
	clear(cells[:min(f.Layout.Skip, len(cells))])
	rows, columns, err = f.rowsOf(cells)
	return name, rows, columns, err
}

func (f *File) chooseSheet(book *excelize.File) (name string, cells [][]sheetCell, err error) {
	sheets := book.GetSheetList()
	if stated := f.Layout.Sheet; stated != "" {
		at := slices.IndexFunc(sheets, func(sheet string) bool { return strings.EqualFold(sheet, stated) })
		if number, err := strconv.Atoi(stated); at < 0 && err == nil {
			at = number - 1
		}
		if at < 0 || at >= len(sheets) {
			return "", nil, names.Unknown("sheet", stated, sheets)
		}
		sheets = sheets[at : at+1]
	}
	for _, sheet := range sheets {
		if visible, _ := book.GetSheetVisible(sheet); !visible && f.Layout.Sheet == "" {
			continue
		}
		filled, err := filledCells(book, sheet)
		switch {
		case err != nil:
			return "", nil, fmt.Errorf("sheet %q can't be read: %w", sheet, err)
		case len(filled) == 0:
		case name != "":
			f.Doubtf(0, "only the first sheet, %q, was read, not %q; for that, use %s",
				name, sheet, f.Call.With(Settings{"Layout.Sheet": sheet}))
		default:
			name, cells = sheet, filled
		}
	}
	if name == "" {
		return "", nil, errors.New("the sheet is empty")
	}
	return name, cells, nil
}

// fillMergedCells repeats a merged cell's text in the rows that it covers, as pandas merges an index.
func fillMergedCells(book *excelize.File, sheet string, rows [][]sheetCell) error {
	const withoutValues = true
	ranges, err := book.GetMergeCells(sheet, withoutValues)
	if err != nil {
		return err
	}
	byColumn := func(cell sheetCell, column int) int { return cell.column - column }
	for _, merged := range ranges {
		column, top, topErr := excelize.CellNameToCoordinates(merged.GetStartAxis())
		_, bottom, bottomErr := excelize.CellNameToCoordinates(merged.GetEndAxis())
		if cmp.Or(topErr, bottomErr) != nil || top > len(rows) {
			continue
		}
		first, hasText := slices.BinarySearchFunc(rows[top-1], column-1, byColumn)
		for i := top; hasText && i < min(bottom, len(rows)); i++ {
			if at, isFilled := slices.BinarySearchFunc(rows[i], column-1, byColumn); !isFilled && len(rows[i]) > 0 {
				rows[i] = slices.Insert(rows[i], at, rows[top-1][first])
			}
		}
	}
	return nil
}

// A sheetCell is one that has content.
type sheetCell struct {
	column int
	text   string
}

// filledCells keeps no empty cell, so that a stray one far away costs nothing.
func filledCells(book *excelize.File, sheet string) (rows [][]sheetCell, err error) {
	iterator, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	defer iterator.Close()
	formatted, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	defer formatted.Close()
	used := 0
	for iterator.Next() && formatted.Next() {
		if len(rows) >= excelize.TotalRows {
			return nil, excelize.ErrMaxRows
		}
		stored, storedErr := iterator.Columns(excelize.Options{RawCellValue: true})
		shown, shownErr := formatted.Columns()
		if err := cmp.Or(storedErr, shownErr); err != nil {
			return nil, err
		}
		var row []sheetCell
		for column, text := range stored {
			if text != "" && column < len(shown) {
				text = cellText(text, shown[column])
			}
			if text != "" {
				row, used = append(row, sheetCell{column, text}), len(rows)+1
			}
		}
		rows = append(rows, row)
	}
	return rows[:used], iterator.Error()
}

var shownDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\d+([-/.]\d+[-/.]\d|:\d\d|-\d+$|/\d{4}$)|^\d{4}/\d\d$|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)`)
})

// cellText is what a cell shows, except for a number, which its format would round.
func cellText(stored, shown string) string {
	value, isNumber := ParseNumber(stored)
	padded, showsNumber := ParseNumber(shown)
	switch {
	case !isNumber || stored == shown: // text that looks like a number is shown as it is
		return stored
	case shown == "TRUE" || shown == "FALSE" || !showsNumber && shownDate().MatchString(shown):
		return shown
	case padded == value && strings.HasPrefix(shown, "0") && !strings.Contains(shown, "."): // an id such as 007
		return shown
	case len(stored) >= 17 && strings.Contains(stored, "."): // 0.1 is stored as 0.10000000000000001
		return strconv.FormatFloat(value, 'g', -1, 64)
	}
	return stored
}

// rowsOf leaves out the rows and columns that are empty throughout.
func (f *File) rowsOf(cells [][]sheetCell) (rows []Row, columns []int, err error) {
	position := map[int]int{}
	var filledRows int64
	for _, row := range cells {
		filledRows += int64(min(len(row), 1))
		for _, cell := range row {
			position[cell.column] = 0
		}
	}
	columns = slices.Sorted(maps.Keys(position))
	for i, column := range columns {
		position[column] = i
	}
	const bytesPerField = 16 // what even an empty one takes in a table
	if filledRows*int64(len(columns))*bytesPerField > SizeLimit.Value() {
		return nil, nil, errTooLarge
	}
	for i, row := range cells {
		if len(row) == 0 {
			continue
		}
		fields := make([]string, len(columns))
		for _, cell := range row {
			fields[position[cell.column]] = Composed(strings.TrimSpace(strings.ReplaceAll(cell.text, "\n", " ")))
		}
		rows = append(rows, Row{i + 1, fields})
	}
	return rows, columns, nil
}

// A sheetText is a sheet as tab-separated lines, for a notation that was pasted into one, such as trees.
type sheetText struct {
	file *File
	text *bytes.Buffer
}

func (s *sheetText) Read(p []byte) (int, error) {
	if format := s.file.binaryFormat; format != XLSX {
		return 0, fmt.Errorf("this is a table in the format %s, and text is needed here", format)
	}
	if s.text == nil {
		_, rows, _, err := s.file.readSheet()
		if err != nil {
			return 0, err
		}
		s.text = new(bytes.Buffer)
		out := csv.NewWriter(s.text)
		out.Comma = '\t'
		line := 1
		for _, row := range rows {
			for ; line < row.Line; line++ {
				_ = out.Write(nil) // a bytes.Buffer never fails
			}
			_ = out.Write(row.Fields)
			line++
		}
		out.Flush()
	}
	return s.text.Read(p)
}
