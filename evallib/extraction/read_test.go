package extraction

import (
	"maps"
	"reflect"
	"testing"

	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/texttest"
)

func TestOrdinaryFiles(t *testing.T) {
	const text = header + "m1,1,place,\"Bogotá, Colombia\"\nm1,2,dead,3\nm2,,,\n"
	want := Must(NewGold([]Fill{{"m1", "1", "place", "Bogotá, Colombia"}, {"m1", "2", "dead", "3"}, {Message: "m2"}}...))
	forms := texttest.SavedForms(t, text)
	maps.Copy(forms, texttest.TableForms(t, [][]string{{"Message", "Template", "SLOT", "Value"}, {"m1", "1", "place", "Bogotá, Colombia"}, {"m1", "2", "dead", "3"}, {"m2", "-", "-", "-"}}))
	for form, path := range forms {
		gold, err := LoadGold(path)
		if err != nil {
			t.Errorf("%s: %v", form, err)
		} else if !reflect.DeepEqual(gold.messages, want.messages) || !reflect.DeepEqual(Must(LoadSystems(path))[0].messages, want.messages) {
			t.Errorf("%s: read %v", form, gold.messages)
		}
	}
	for form, path := range texttest.BrokenForms(t, text) {
		if _, err := LoadGold(path); err == nil {
			t.Errorf("%s was read", form)
		}
	}
}

func TestMistakes(t *testing.T) {
	const gold = header + "m1,1,org,Acme\nm2,1,org,Apex\n"
	for rows, want := range map[string]string{
		"m1,1,org,Acme\nM2,1,org,Apex\n":        "case",
		"m1,1,org,Acme\nm2,1,Org,Apex\n":        "case",
		"m1,1,org,Acme\nm1,1,org,Acme\n":        "repeats a fill",
		"m1,1,org,Acme\nm1,,org,Apex\n":         "only some fills",
		"m1,1,org,Acme\nm2,1,org,NA\n":          "read as no fill",
		"m1,1,org,Acme | Apex\nm2,1,org,Apex\n": "swapped",
	} {
		Warned(t, Must(Scorer{}.evaluateText(gold, header+rows)), want)
	}
	for system, want := range map[string]string{
		"m1,1,org,Acme\n":           "the first row must name",
		header + "m1,1,,Acme\n":     "s:2: the value \"Acme\" has no slot",
		header + ",1,org,Acme\n":    "id is empty",
		header + "m01,1,org,Acme\n": "zero padding",
		header + "m1,1,Acme,org\n":  "no slot in common",
	} {
		_, err := Scorer{}.evaluateText(gold, system)
		Refused(t, err, want)
	}
}

func TestSignsOfSwapsCutsAndSlips(t *testing.T) {
	const one, two = header + "m1,1,org,Acme\n", header + "m1,1,org,Acme\nm2,1,org,Apex\n"
	files.Mistakes(t, [][3]string{
		{one, header + "m1,a,org,Acme\n", ""},
		{"message,slot,value,confidence\nm1,org,Acme,0.9\n", one, "not swapped"},
		{one, one + "m1,1,post,chair\n", "not swapped"},
		{header + "m1,1,org,Apex\u00a0|\u00a0Acme\n", one, ""},
		{one + "m1,1,dead,3\n", one + "m1,1,dead,3.0\n", `"3.0" for "3"`},
		{two, one, "lacks 1 message"},
		{one, two, "1 message that the gold lacks"},
		{header + "m1,1,org,Acme|Apex\n", one, "without a space on each side"},
		{one + "M1,1,org,Apex\n", one, "gold messages differ only by case"},
		{one, header + "m1,T1,org,Acme\nm1,t1,org,Apex\n", "may have split a template"},
		{one, one + "m1,1,org.,Apex\n", "punctuation"},
		{one, "message,tmplate,slot,value\nm1,1,org,Acme\n", "tmplate"},
	})
	files.SwappedFileNames(t, one, header+"m1,a,org,Apex\n")
}

func FuzzRead(f *testing.F) {
	f.Add(workedGold, workedSystem)
	f.Fuzz(func(t *testing.T, gold, system string) {
		res, err := Scorer{}.evaluateText(gold, system, "recall")
		if err != nil {
			return
		}
		if recall := res.Value("s", "recall"); !(recall >= 0 && recall <= 1) {
			t.Errorf("recall = %v", recall)
		}
		res.Explain("s", res.Items()[0])
	})
}
