package tabular_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

func TestCellsReadAsShownButUnrounded(t *testing.T) {
	book := excelize.NewFile()
	defer book.Close()
	var want []string
	for i, c := range []struct {
		value        any
		format, want string
	}{
		{true, "", "TRUE"}, {"1503435956.000001", "", "1503435956.000001"}, {"20240101120000.001", "", "20240101120000.001"},
		{0.123456, "0.00", "0.123456"}, {0.256, "0%", "0.256"}, {-1234.5, "#,##0", "-1234.5"}, {1e-7, "0.0E+00", "0.0000001"},
		{45000, "d mmmm yyyy", "15 March 2023"}, {7, "000", "007"}, {0, "0.00", "0"}, {time.Date(2024, 5, 3, 0, 0, 0, 0, time.UTC), "yyyy-mm-dd", "2024-05-03"},
	} {
		cell, _ := excelize.CoordinatesToCellName(i+1, 1)
		if err := book.SetCellValue("Sheet1", cell, c.value); err != nil {
			t.Fatal(err)
		}
		if want = append(want, c.want); c.format != "" {
			style, _ := book.NewStyle(&excelize.Style{CustomNumFmt: &c.format})
			if err := book.SetCellStyle("Sheet1", cell, cell, style); err != nil {
				t.Fatal(err)
			}
		}
	}
	if err := book.SetCellStr("Sheet1", "A2", "a row"); err != nil {
		t.Fatal(err)
	}
	// Excel stores 17 digits.
	if err := book.SetCellDefault("Sheet1", "L1", "0.10000000000000001"); err != nil {
		t.Fatal(err)
	}
	content, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	if rows, _, err := readTable(content.String()); err != nil || !slices.Equal(rows[0], append(want, "0.1")) {
		t.Errorf("got %q, %v; want %q and 0.1", rows, err, want)
	}
}

func TestAFormulaWithoutAValueGetsAWarning(t *testing.T) {
	book := excelize.NewFile()
	defer book.Close()
	if err := errors.Join(book.SetSheetCol("Sheet1", "A1", &[]string{"label", "yes"}), book.SetCellFormula("Sheet1", "B2", "A2")); err != nil {
		t.Fatal(err)
	}
	content, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	if _, warnings, err := readTable(content.String()); err != nil || !strings.Contains(strings.Join(warnings, ""), "no stored value") {
		t.Errorf("got %q, %v; want a warning of the formula", warnings, err)
	}
}

func TestAWorkbookThatExpandsPastTheLimitIsRefused(t *testing.T) {
	book := excelize.NewFile()
	defer book.Close()
	for row := range 300 {
		cell, _ := excelize.CoordinatesToCellName(1, row+1)
		if err := book.SetCellStr("Sheet1", cell, cell+strings.Repeat("a", 30_000)); err != nil {
			t.Fatal(err)
		}
	}
	content, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("EVALNB_MAX_EXPANSION", "1MiB")
	if _, _, err := readTable(content.String()); err == nil || !strings.Contains(err.Error(), "EVALNB_MAX_EXPANSION") {
		t.Errorf("got %v", err)
	}
}
