package classification_test

import (
	"math"
	"strings"
	"testing"

	"evalnb/evallib/classification"
	"evalnb/evallib/internal/tasktest"
)

func TestPythonsTuplesAndSetsAreSeveralLabels(t *testing.T) {
	gold := tasktest.Must(classification.ReadGold(strings.NewReader("id\tlabel\n1\t{'b', 'a'}\n2\t{'c'}\n")))
	system := tasktest.Must(classification.ReadSystem("s", strings.NewReader("id\tlabel\n1\t('a',)\n2\t('a', 'c')\n")))
	res := tasktest.Must(classification.Evaluate(gold, []*classification.System{system}, "micro_f1"))
	if got, want := res.Value("s", "micro_f1"), 2.0/3; math.Abs(got-want) > 1e-12 { // 2 right, of 3 and 3
		t.Errorf("got %v; want %v", got, want)
	}
}
