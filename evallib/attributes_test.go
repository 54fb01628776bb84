package evallib_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"evalnb/evallib"
)

// annotated joins a CSV file to results whose items are 1, 2, 3 and 4.
func annotated(t *testing.T, csv string) (*evallib.Results, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "attributes.csv")
	if err := os.WriteFile(path, []byte(csv), 0o600); err != nil {
		t.Fatal(err)
	}
	return meanOf([]float64{0.1, 0.2, 0.3, 0.4}, make([]string, 4)).Annotate(must(evallib.LoadTable(path)))
}

func TestCodesThatAreOneNumberStayApart(t *testing.T) {
	for _, codes := range [][2]string{{"3.1", "3.10"}, {"007", "7"}} {
		res := must(annotated(t, fmt.Sprintf("id,code\n1,%s\n2,%s\n3,%[1]s\n4,9\n", codes[0], codes[1])))
		wantEqual(t, "slices", res.By("code").Names(), []string{codes[0], codes[1], "9"})
		wantEqual(t, "the first", res.Where("code", codes[0]).Items(), []string{"1", "3"})
		wantEqual(t, "the second", res.Where("code", codes[1]).Items(), []string{"2"})
		wantEqual(t, "a comparison", res.Where("code", "< 8").Items(), []string{"1", "2", "3"})
	}
	res := must(annotated(t, "id,grade\n1,1\n2,1.0\n3,0.50\n4,1\n"))
	wantEqual(t, "one number", res.By("grade").Slice("1").Items(), []string{"1", "2", "4"})
	wantEqual(t, "another spelling", res.Where("grade", "0.5").Items(), []string{"3"})
}

func TestNumbersAsSpreadsheetsAndRWriteThem(t *testing.T) {
	for _, csv := range []string{"id,x,region\n1,0.5,NA\n2,NA,EU\n3,10.5,NA\n4,2.5,EU\n", "id;x;region\n1;0,5;NA\n2;;EU\n3;10,5;NA\n4;2,5;EU\n"} {
		res := must(annotated(t, csv))
		wantEqual(t, "ranges", res.By("x", 3).Names(), []string{"0.5 to 2.5", "10.5", "(none)"})
		wantEqual(t, "NA among words", res.Where("region", "NA").Items(), []string{"1", "3"})
	}
}

func TestAnnotateFindsTheIDs(t *testing.T) {
	res := must(annotated(t, "item,id,set\nw,4,a\nx,3,a\ny,2,b\nz,1,b\n"))
	wantEqual(t, "ids beside the items' text", res.Where("set", "a").Items(), []string{"3", "4"})

	res = must(annotated(t, "\"\",set\n4,a\n3,a\n2,b\n1,b\n"))
	wantEqual(t, "row names", res.Where("set", "a").Items(), []string{"3", "4"})

	_, err := annotated(t, "\"\",segment,set\n1,4,a\n2,3,a\n3,2,b\n4,1,b\n")
	wantContains(t, fmt.Sprint(err), `table.Rename("segment", "item") or table.Rename("1", "item")`)
}

func TestAnAttributeNamedLikeAColumnGetsItsOwnHeading(t *testing.T) {
	res := must(annotated(t, "id,value,mean\n1,a,9\n2,a,9\n3,b,9\n4,b,9\n"))
	wantEqual(t, "slices", res.By("value").Table().Cell(0, "value").String(), "0.1500")
	wantEqual(t, "worst", res.Worst("s", "mean", 1).Columns(), []string{"item", "mean", "key", "value", "item mean"})
}

func TestTooManySlicesAreRefused(t *testing.T) {
	t.Setenv("EVALNB_MAX_SLICES", "2")
	wantContains(t, panicOf(func() { sentences().By("genre") }), "has 3 values", "EVALNB_MAX_SLICES")
}

func TestSlicesSayOneCauseOnce(t *testing.T) {
	by := sentences().Clustered("length").By("genre")
	wantEqual(t, "warnings", by.Warnings()[len(by.Warnings())-1],
		"where genre is news, web, the intervals rest on fewer than 20 clusters, and tend to be too narrow")
}
