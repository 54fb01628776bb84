package classification_test

import (
	"strings"
	"testing"

	"evalnb/evallib/classification"
)

func TestRowNamesPairItemsBesideAColumnOfTopics(t *testing.T) {
	gold, err := classification.ReadGold(strings.NewReader(",topic,label\n1,sport,pos\n2,sport,neg\n"))
	if err != nil {
		t.Fatal(err)
	}
	system, err := classification.ReadSystem("s", strings.NewReader(",topic,label\n2,sport,neg\n1,sport,pos\n"))
	if err != nil {
		t.Fatal(err)
	}
	if res, err := classification.Evaluate(gold, []*classification.System{system}, "accuracy"); err != nil || res.Value("s", "accuracy") != 1 {
		t.Errorf("got %v, %v; want an accuracy of 1", res, err)
	}
}
