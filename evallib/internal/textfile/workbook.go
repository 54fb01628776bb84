package textfile

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// checkWorkbook looks in the XML for what the spreadsheet library would pass over in silence.
func (f *File) checkWorkbook() (hasMergedCells bool, err error) {
	archive, err := zip.NewReader(bytes.NewReader(f.binary), int64(len(f.binary)))
	if err != nil {
		return false, io.ErrUnexpectedEOF
	}
	index := slices.IndexFunc(archive.File, func(member *zip.File) bool { return member.Name == "xl/workbook.xml" })
	if index < 0 {
		return false, errors.New("this is a zip archive but no .xlsx workbook; unpack it, or save it as .xlsx or CSV")
	}
	room := uint64(SizeLimit.Value())
	for _, member := range archive.File {
		if member.UncompressedSize64 > room {
			return false, errTooLarge
		}
		room -= member.UncompressedSize64
	}
	unpacked := SizeLimit.Value() - int64(room)
	if unpacked > max(ExpansionLimit.Value(), suspiciousRatio*int64(len(f.binary))) {
		return false, errExpands
	}
	workbook, _, err := endsOf(archive.File[index])
	if err != nil {
		return false, err
	}
	awaitsComputing := bytes.Contains(workbook, []byte(`fullCalcOnLoad="1"`))
	for _, member := range archive.File {
		if !strings.HasPrefix(member.Name, "xl/worksheets/") || !strings.HasSuffix(member.Name, ".xml") {
			continue
		}
		start, end, err := endsOf(member)
		if err != nil {
			return false, err
		}
		if !sheetEnd().Match(end[max(len(end)-sniffLength, 0):]) {
			return false, fmt.Errorf("the workbook is damaged: its part %s is cut off; save it again", member.Name)
		}
		hasMergedCells = hasMergedCells || bytes.Contains(end, []byte("mergeCells>"))
		f.warnOfFormulas(start, awaitsComputing)
	}
	return hasMergedCells, nil
}

var sheetEnd = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(</(\w+:)?worksheet>|<worksheet[^<]*/>)\s*$`)
})

// endsOf gives the first and the last megabytes of a member, which may be the same ones.
func endsOf(member *zip.File) (start, end []byte, err error) {
	const sample = 16 << 20
	content, err := member.Open()
	if err != nil {
		return nil, nil, fmt.Errorf("the workbook is damaged: %w", err)
	}
	defer content.Close()
	start, err = io.ReadAll(io.LimitReader(content, sample))
	end = start
	if err == nil && len(start) == sample {
		_, err = io.CopyN(io.Discard, content, max(int64(member.UncompressedSize64)-2*sample, 0))
		if err == nil {
			end, err = io.ReadAll(io.MultiReader(bytes.NewReader(start[sample-sniffLength:]), content))
		}
	}
	if err != nil {
		return nil, nil, fmt.Errorf("the workbook is damaged: %w", err)
	}
	return start, end, nil
}

// warnOfFormulas finds those that a library wrote: openpyxl stores no value, and XlsxWriter a 0.
func (f *File) warnOfFormulas(sheet []byte, awaitsComputing bool) {
	const cure = "open the workbook in a spreadsheet program and save it"
	emptyValue := regexp.MustCompile(`<c( [rs]="\w+"| t="n")*><f[^<]*</f><v(></v| ?/)>`)
	switch {
	case bytes.Contains(sheet, []byte("</f></c>")), bytes.Contains(sheet, []byte("</f><v")) && emptyValue.Match(sheet):
		f.Warnf(0, "a formula has no stored value, so its cell reads as empty; %s", cure)
	case awaitsComputing && bytes.Contains(sheet, []byte("</f><v>0</v>")):
		f.Warnf(0, "a formula was never computed, so its cell reads as 0; %s", cure)
	}
}
