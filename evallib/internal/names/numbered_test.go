package names

import (
	"strconv"
	"testing"
)

func TestNumbered(t *testing.T) {
	ids := Numbered(100_001)
	for i, id := range ids {
		if id != strconv.Itoa(i+1) {
			t.Fatalf("item %d is called %q", i+1, id)
		}
	}
	if !AreNumbered(ids) {
		t.Error("numbered ids were not recognised")
	}
	if ids[70_000] = "1"; AreNumbered(ids) {
		t.Error("a repeated id passed")
	}
}
