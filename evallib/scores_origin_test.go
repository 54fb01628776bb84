package evallib

import (
	"slices"
	"testing"
)

func TestScoresKeepTheNotesAndWarningsThatConcernThem(t *testing.T) {
	counts := Counts{"x": {1}}
	all := []string{"a lacks a topic", "a b lacks two", "c lacks three", "c.txt:4: a title", "both.txt:1: a title", "the gold has NA"}
	res, err := NewResults(Evaluation{
		Items: []string{"1"}, Measures: []Measure{{Name: "m", Pooling: Mean("x")}}, Notes: []string{"A note."}, Warnings: all,
		Systems: []SystemCounts{{Name: "a", Counts: counts}, {Name: "a b", Counts: counts}, {Name: "c", Counts: counts}},
		Inputs:  []Input{{Role: "gold", Name: "both.txt"}, {Role: "a", Name: "both.txt"}, {Role: "c", Name: "c.txt"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		scores Scores
		want   []string
	}{
		{res.Scores("a b", "m"), []string{all[1], all[4], all[5]}},
		{res.Select("c").Scores("c", "m").Subset("1"), all[2:]},
		{res.BySystem("m"), all},
	} {
		if got := c.scores.Warnings(); !slices.Equal(got, c.want) || !slices.Equal(c.scores.Notes(), res.Notes()) {
			t.Errorf("%s: warnings %q, want %q; notes %q", c.scores.Name(), got, c.want, c.scores.Notes())
		}
	}
	if own := NewScores("own", []float64{1}); own.Notes() != nil || own.Warnings() != nil {
		t.Error("plain numbers have notes or warnings")
	}
}
