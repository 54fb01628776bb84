package textfile

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/xuri/excelize/v2"
)

// spreadsheetText gives the first visible sheet that has content, a line per row.
func (f *File) spreadsheetText(in io.Reader) (io.Reader, error) {
	content, err := io.ReadAll(in)
	if err != nil {
		return nil, err
	}
	if err := f.checkWorkbook(content); err != nil {
		return nil, err
	}
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: SizeLimit.Value(), UnzipXMLSizeLimit: min(16<<20, SizeLimit.Value())})
	if err != nil {
		return nil, fmt.Errorf("the workbook can't be read: %w", err)
	}
	defer book.Close()
	var text bytes.Buffer
	var used string
	for _, sheet := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(sheet); !visible {
			continue
		}
		rows, err := filledCells(book, sheet)
		switch {
		case err != nil:
			return nil, fmt.Errorf("sheet %q can't be read: %w", sheet, err)
		case len(rows) == 0:
		case used != "":
			f.Warnf(0, "only the first sheet, %q, was read, not %q", used, sheet)
		default:
			used = sheet
			if err := writeRows(&text, rows); err != nil {
				return nil, err
			}
		}
	}
	return &text, nil
}

func (f *File) checkWorkbook(content []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return io.ErrUnexpectedEOF
	}
	if !slices.ContainsFunc(archive.File, func(member *zip.File) bool { return member.Name == "xl/workbook.xml" }) {
		return errors.New("this is a zip archive but no .xlsx workbook; unpack it, or save it as .xlsx or CSV")
	}
	room := uint64(SizeLimit.Value())
	for _, member := range archive.File {
		if member.UncompressedSize64 > room {
			return errTooLarge
		}
		room -= member.UncompressedSize64
	}
	if slices.ContainsFunc(archive.File, hasUncomputedFormula) {
		f.Warnf(0, "a formula has no stored value, so its cell reads as empty; open the workbook in a spreadsheet program and save it")
	}
	return nil
}

// hasUncomputedFormula finds what libraries such as openpyxl write.
func hasUncomputedFormula(member *zip.File) bool {
	if !strings.HasPrefix(member.Name, "xl/worksheets/") {
		return false
	}
	sheet, err := member.Open()
	if err != nil {
		return false // reading the sheet reports it
	}
	defer sheet.Close()
	const sample = 16 << 20
	start, _ := io.ReadAll(io.LimitReader(sheet, sample))
	return bytes.Contains(start, []byte("</f></c>")) || bytes.Contains(start, []byte("</f><v")) &&
		regexp.MustCompile(`<c( [rs]="\w+"| t="n")*><f[^<]*</f><v(></v| ?/)>`).Match(start)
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
	return regexp.MustCompile(`^\d+([-/.]\d+[-/.]\d|:\d\d)|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)`)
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

// writeRows leaves out the columns that are empty throughout.
func writeRows(text *bytes.Buffer, rows [][]sheetCell) error {
	position := map[int]int{}
	var filledRows int64
	for _, row := range rows {
		filledRows += int64(min(len(row), 1))
		for _, cell := range row {
			position[cell.column] = 0
		}
	}
	for i, column := range slices.Sorted(maps.Keys(position)) {
		position[column] = i
	}
	const bytesPerField = 16 // what even an empty one takes in a table
	if filledRows*int64(len(position))*bytesPerField > SizeLimit.Value() {
		return errTooLarge
	}
	out := csv.NewWriter(text)
	out.Comma = '\t'
	for _, row := range rows {
		var record []string
		if len(row) > 0 {
			record = make([]string, len(position))
		}
		for _, cell := range row {
			record[position[cell.column]] = strings.ReplaceAll(cell.text, "\n", " ")
		}
		_ = out.Write(record) // a bytes.Buffer never fails
	}
	out.Flush()
	return nil
}
