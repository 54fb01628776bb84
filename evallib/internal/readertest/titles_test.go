package readertest

import (
	"slices"
	"strings"
	"testing"

	"evalnb/evallib/agreement"
	"evalnb/evallib/constituency"
	"evalnb/evallib/internal/texttest"
	"evalnb/internal/testenv"
)

var titles = []string{
	"Results", "2024-05-03", "Round 2", "2024 results", "Table 3: Results (2019)", "Study, second round",
	"Study, second round, final", "Study, second round, final, checked", "Study; second round; final",
	`"Second round, final"`, "Résultats – 2e tour", "第二轮结果", "=== Results ===", "Exported on 03/05/2024 14:02",
}

// A skipped line is always named, so that nothing is lost without a word.
func TestTitlesAreSkippedWithAWarning(t *testing.T) {
	forEachFile(t, func(t trial) {
		for _, title := range titles {
			forms := map[string]string{"": title + "\n" + t.file.clean(), ", a gap": title + "\n\n" + t.file.clean()}
			if t.file.isTable {
				forms[", tabs"] = texttest.Dialect{Separator: "\t", Title: title}.Write(t.file.rows())
				forms[", semicolons"] = texttest.Dialect{Separator: ";", Title: title, PaddedTitle: true}.Write(t.file.rows())
				forms[", xlsx"] = texttest.Workbook(t, append([][]string{{title}}, t.file.rows()...))
			}
			for form, content := range forms {
				switch got := t.withText(content); {
				case got.err != nil && t.file.mayRefuse("title "+title+form, got.err):
				case !t.isRight(got) || !strings.Contains(strings.Join(got.warnings, "\n"), "title"):
					t.Errorf("%q%s: got %v; want %v and a warning of the title", title, form, got, t.reader.want)
				}
			}
		}
	})
}

func TestAWordyHeaderIsNoTitle(t *testing.T) {
	for _, header := range []string{"Name of the item,ann,bob", "Name of the item, ann, bob"} {
		ratings, err := agreement.ReadRatings(strings.NewReader(header + "\na,yes,no\nb,no,no\nc,yes,yes\n"))
		if err != nil || !slices.Equal(ratings.Coders(), []string{"ann", "bob"}) {
			t.Errorf("%s: got %v, %v; want the coders ann and bob", header, ratings, err)
		}
	}
}

func TestAMisspeltParameterIsNoTitle(t *testing.T) {
	for _, line := range []string{"labeld 0", "eq label ADVP PRT", "Labeld 0 # no labels", "EQ LABEL ADVP PRT"} {
		_, err := constituency.LoadParameters(testenv.WriteFile(t, "my.prm", line+"\nCUTOFF_LEN 40\n"))
		if err == nil || !strings.Contains(err.Error(), ":1: unknown parameter") {
			t.Errorf("%s: got %v, want an unknown parameter", line, err)
		}
	}
}

func TestAHashInsideATree(t *testing.T) {
	const tagged = "(S (NP (PRP It)) (VP (VBZ costs) (NP (#\n#) (CD 200))))\n"
	if gold, err := constituency.ReadGold(strings.NewReader(tagged)); err != nil || !strings.Contains(gold.String(), "4 words") {
		t.Errorf("a tagged #: got %v, %v; want 4 words", gold, err)
	}
	const untagged = "[S [NP The house] [VP costs\n# 200 million\n]]\n"
	if _, err := constituency.ReadGold(strings.NewReader(untagged)); err == nil || !strings.Contains(err.Error(), ":2: in a tree without tags") {
		t.Errorf("an untagged #: got %v, want an error on line 2", err)
	}
}

func TestATitleAsWideAsTheTableGetsAWarning(t *testing.T) {
	ratings, err := agreement.ReadRatings(strings.NewReader("Second round, by both coders\nann,bob\nyes,no\nno,no\n"))
	if err != nil || !strings.Contains(strings.Join(ratings.Warnings(), "\n"), "if it is a title") {
		t.Errorf("got %v, %v; want a warning of the title", ratings, err)
	}
}
