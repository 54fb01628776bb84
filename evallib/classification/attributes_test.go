package classification

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "evalnb/evallib/internal/peertest"
)

func TestErrorsShowTheirTextButDoNotSaveIt(t *testing.T) {
	long := "naïve " + strings.Repeat("é", 200) + " the end"
	gold := Must(ReadGold(strings.NewReader("id,label,text\nr1,pos,a fine film\nr2,neg,\"not\ngood\"\nr3,neg," + long + "\n")))
	system := func(name, rows string) *System {
		return Must(ReadSystem(name, strings.NewReader("id,label\n"+rows)))
	}
	systems := []*System{system("a", "r3,pos\nr2,pos\nr1,pos\n"), system("b", "r1,pos\nr2,neg\nr3,pos\n")}
	res := Must(Evaluate(gold, systems, "accuracy")).Subset("r2", "r3")

	worst := res.Worst("a", "accuracy", 0)
	if got, want := worst.Cell(1, "text").Text, "naïve "+strings.Repeat("é", 96)+"…"; got != want {
		t.Errorf("the long text is %q, want %q", got, want)
	}
	for _, c := range []struct{ shown, want string }{
		{worst.String(), "not good"},
		{worst.String(), "Long texts are cut"},
		{res.Disagreements("a", "b", "accuracy", 0).String(), "not good"},
		{res.Explain("a", "r2").String(), "text: not good"},
		{res.Explain("a", "r3").String(), "text: " + long},
	} {
		if !strings.Contains(c.shown, c.want) {
			t.Errorf("no %q in\n%s", c.want, c.shown)
		}
	}

	path := filepath.Join(t.TempDir(), "results.json")
	if err := res.Save(path); err != nil {
		t.Fatal(err)
	}
	if saved := string(Must(os.ReadFile(path))); strings.Contains(saved, "the end") {
		t.Errorf("the text was saved: %s", saved)
	}
}
