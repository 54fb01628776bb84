package webpage

import (
	"fmt"
	"strings"
	"testing"
)

func TestOnlyPlainGridsAreChanged(t *testing.T) {
	const plain = `<table><tr><th>a</th></tr><tr><td>1</td></tr></table>`
	for _, fragment := range []string{
		`<table></table>`,
		`<table><tr></tr></table>`,
		`<table><tr><td>no headings</td></tr></table>`,
		`<table><tr><th colspan="2">a</th></tr><tr><td>1</td></tr></table>`,
		`<table><tr><th>a</th></tr><tr><td>1</td><td>2</td></tr></table>`,
		`<table><caption>c</caption><tr><th>a</th></tr></table>`,
		`<table><tr><th>a<tr><td>1</table>`,
		`<table><tr><th>a</th></tr><tr><td>` + plain + `</td></tr></table>`,
		`<table><tr><th>cut off`,
		`<script>x = "` + plain + `"</script><!--` + plain + `-->`,
	} {
		if got := Tables(fragment); got != fragment {
			t.Errorf("%s\nbecame\n%s", fragment, got)
		}
	}
	got := Tables(`<B>&lt;</B><table id=x><tr><td role="columnheader">A &amp; <i>B</i></td></tr> <tr><TD>1</TD></tr></table>é`)
	want := "<B>&lt;</B><table id=x><thead><tr><th role=\"columnheader\">A &amp; <i>B</i></th></tr>\n</thead>" +
		"<tbody class=\"grid\"><tr><td>1</td></tr>\n</tbody></table>é"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestHeadingsWrapBeforeATableIsParted(t *testing.T) {
	table := "<table><tr><th>system</th>" + strings.Repeat("<th>105 to 361 (n = 17)</th>", 5) +
		"</tr><tr><td>rutcor03100</td>" + strings.Repeat("<td>0.4500</td>", 5) + "</tr></table>"
	if got := Tables(table); strings.Contains(got, "on-paper") {
		t.Error(got)
	}
}

func TestEachPrintedPartNamesItsRows(t *testing.T) {
	var b strings.Builder
	for r, pair := range [][2]string{{"A", "B"}, {"x", "y"}, {"x", "z"}} {
		fmt.Fprintf(&b, "<tr><th>%s</th><td>%s</td>", pair[0], pair[1])
		for c := range 30 {
			fmt.Fprintf(&b, "<td>%d.%04d</td>", r, c)
		}
		b.WriteString("</tr>")
	}
	_, paper, _ := strings.Cut(Tables("<table>"+b.String()+"</table>"), "on-paper")
	parts := strings.Count(paper, "<table>")
	if named := strings.Count(paper, "<th>x</th><td>z</td>"); parts < 2 || named != parts {
		t.Errorf("%d of %d parts name the last row", named, parts)
	}
	for c := range 30 {
		if times := strings.Count(paper, fmt.Sprintf(">2.%04d<", c)); times != 1 {
			t.Errorf("column %d is printed %d times", c, times)
		}
	}
}
