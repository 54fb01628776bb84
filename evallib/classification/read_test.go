package classification

import (
	"maps"
	"slices"
	"strings"
	"testing"

	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/internal/texttest"
)

func TestOrdinaryFiles(t *testing.T) {
	const text = "d1\tcafé\nd2\tvery bad\nd3\tcafé\n"
	forms := texttest.SavedForms(t, text)
	maps.Copy(forms, texttest.TableForms(t, [][]string{{"ID", "Label"}, {"d1", "café"}, {"d2", "very bad"}, {"d3", "café"}}))
	for form, path := range forms {
		gold, err := LoadGold(path)
		if err != nil {
			t.Errorf("%s: %v", form, err)
			continue
		}
		for _, l := range []labelling{gold.labelling, Must(LoadSystems(path))[0].labelling} {
			if !slices.Equal(l.ids, []string{"d1", "d2", "d3"}) || !slices.Equal(l.labels, []string{"café", "very bad", "café"}) {
				t.Errorf("%s: read %q %q", form, l.ids, l.labels)
			}
		}
	}
	for form, path := range texttest.BrokenForms(t, text) {
		if _, err := LoadGold(path); err == nil {
			t.Errorf("%s was read", form)
		}
	}
}

var files = tasktest.Task[Gold, System]{LoadGold: LoadGold, ReadGold: ReadGold, LoadSystems: LoadSystems, ReadSystem: ReadSystem, Evaluate: Evaluate}

func TestPairing(t *testing.T) {
	const both = "text,y_true,y_pred\nhello,a,a\nbye,b,a\n"
	for _, c := range []struct {
		gold, system string
		accuracy     float64
		warning      string
	}{
		{"1,a\n2,b\n", "2,b\n1,a\n", 1, ""},
		{"label\n1\n0\n1\n0\n", "1.0\n0.0\nNA\n1.0\n", 0.5, ""},
		{",label\n0,a\n1,b\n", "prediction,id\nb,1\na,0\n", 1, ""},
		{both, both, 0.5, ""},
		{"1,a\n2,b\n", "1,a\n02,b\n", 0.5, "zero padding"},
		{"1,a\n2,b\n", "1,a\n2,B\n", 0.5, "case"},
		{"1,a\n2,A\n", "2,a\n1,a\n", 0.5, "case"},
		{"1,a\n2,NA\n", "2,NA\n1,a\n", 1, "like any other"},
		{"x,a\ny,b\n", "a\nb\n", 1, "by position"},
		{"id,prediction\n1,a\n", "id,gold\n1,a\n", 1, "swapped"},
		{"tweet,mood\n1,a\n2,a\n3,a\n", "tweet,mood\n1,a\n2,a\n3,b\n", 2.0 / 3, "read as a header"},
		{"tweet,mood\nx,a\ny,a\nz,a\n", "x,a\ny,a\nz,a\n", 0.75, "if this is a header"},
		{",0\n0,0\n1,1\n2,1\n", "\"\",\"x\"\n\"0\",0\n\"1\",1\n\"2\",0\n", 2.0 / 3, ""},
		{"system error\nuser error\nsystem error\nuser error\n", "system error\nsystem crash\nsystem crash\nuser error\n", 0.5, "read as one label"},
		{"gold\ntin\ngold\ntin\n", "gold\ngold\ngold\ntin\n", 0.75, ""},
		{"Labels of the test set\na\nb\na\n", "Labels of the test set\na\nb\nb\n", 2.0 / 3, "skipped as a title"},
		{"Round 2\nlabel\na\nb\na\n", "a\nb\nb\n", 2.0 / 3, "skipped as a title"},
		{"a\nb\na\n", "mood\na\nb\nb\n", 2.0 / 3, `s:1: skipped as a title or a header`},
		{"a\nb\nb\n", "a\nb\na\n", 2.0 / 3, "if this is a header"},
		{"label\nrare\n" + strings.Repeat("a\n", 9), "rare\n" + strings.Repeat("a\n", 9), 1, ""},
		{"NN\n#\nNN\nCD\nCD\n", "NN\nNN\n#\nCD\nCD\n", 1, "gold:2: \"#\" was skipped as a comment"},
		{"NN\n\"#\"\nNN\nCD\n", "NN\nNN\n\"#\"\nCD\n", 0.5, ""},
		{"1,a\n2,a\n3,a\n", "1,a\n2,b\n3,a\n", 2.0 / 3, "not swapped"},
		{"id,label,confidence\n1,a,0.9\n", "1,a\n", 1, "not swapped"},
		{"1,a\n2,b\n", "1,a\n2,**b**\n", 0.5, "markup"},
		{"1,a\n2,b\n", "id,label\n1,\n2,\n", 0, "abstains on every item"},
		{"1,a\n2,b\n", "1,a\n", 0.5, "lacks 1 item"},
		{"1,a\n", "1,a\n2,b\n", 1, "1 item that the gold lacks"},
		{"d1,gold\nd2,tin\n", "d2,tin\n", 1, "read as a header"},
	} {
		res := Must(files.Score(c.gold, c.system))
		Near(t, c.gold, res.Value("s", "accuracy"), c.accuracy, 0)
		if c.warning != "" {
			Warned(t, res, c.warning)
		} else if got := files.Complaints(c.gold, c.system); got != "" && !strings.Contains(got, "total of 0") && !strings.Contains(got, "byte for byte") {
			t.Errorf("%q: a needless warning: %s", c.gold, got)
		}
	}
	for _, c := range [][3]string{
		{"1,a\n1,b\n", "1,a\n", "gold:2: item \"1\" appears twice"},
		{"id,label\n1,a\n2,\n", "1,a\n", "only a system may abstain"},
		{"1,a,x\n2,b,y\n", "1,a\n", "3 columns"},
		{"a\nb\na\n", "a\nb\n", "is s cut off?"},
		{"mood\na\nb\na\n", "a\nb\nb\n", `gold:1: no other line has "mood"`},
		{"Results\na\nb\na\nb\n", "Results\na\nb\nb\nb\n", `gold:1: no other line has "Results"`},
		{"mood\n" + strings.Repeat("a\nb\n", 5), "guess\n" + strings.Repeat("a\n", 10), `s begins with "guess"`},
		{"0\n1\n0\n", "0\n0\n1\n1\n", "pandas"},
		{"1,a\n2,b\n", "1,0.9\n2,0.2\n", "no label in common"},
		{"1,a\n2,b\n", "d1,a\nd2,b\n", "a prefix"},
	} {
		_, err := files.Score(c[0], c[1])
		Refused(t, err, c[2])
	}
}

func TestSwappedFileNames(t *testing.T) { files.SwappedFileNames(t, "1,a\n2,b\n", "1,b\n2,a\n") }

func TestASystemWithoutItsName(t *testing.T) {
	_, err := Evaluate(Must(NewGold("a", "b", "a")), []*System{Must(NewSystem("a", "b", "a"))})
	Refused(t, err, "takes a name before the labels")
}

func FuzzRead(f *testing.F) {
	f.Add("id,label\n1,a\n2,b\n", "1\ta\n2\tNA\n")
	f.Add("a\nb\n", "gold;pred\na;1.0\nb;b\n")
	f.Fuzz(func(t *testing.T, gold, system string) {
		if res, err := files.Score(gold, system); err == nil {
			if f1 := res.Value("s", "macro_f1"); !(f1 >= 0 && f1 <= 1) {
				t.Errorf("macro_f1 = %v", f1)
			}
		}
	})
}
