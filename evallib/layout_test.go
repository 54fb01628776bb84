package evallib_test

import (
	"slices"
	"testing"

	"evalnb/evallib"
	"evalnb/internal/testenv"
)

func TestALoadedTableKeepsTheTextOfItsIDs(t *testing.T) {
	const text = "Topics\nid;set;length;tweet\n007;hard;1,50;1234567890123456789\n12;easy;2;2\n"
	table, err := evallib.Layout{Skip: 1, Rename: map[string]string{"hard": "difficult", "12": "x"}}.LoadTable(testenv.WriteFile(t, "t.csv", text))
	if err != nil {
		t.Fatal(err)
	}
	if want := "id,set,length,tweet\n007,difficult,1.5,1234567890123456789\n12,easy,2,2\n"; table.CSV() != want {
		t.Errorf("got %q; want %q", table.CSV(), want)
	}
	if got := table.Column("length"); !slices.Equal(got, []float64{1.5, 2}) || table.Warnings() != nil {
		t.Errorf("got the lengths %v and the warnings %q", got, table.Warnings())
	}
}
