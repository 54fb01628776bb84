package plots

import (
	"math"
	"strings"
	"testing"

	"evalnb/evallib/preference"
)

func TestLeaderboard(t *testing.T) {
	const votes = "a,b,winner\nweak,<strong>,b\nweak,<strong>,b\nweak,<strong>,b\nweak,<strong>,a\n"
	ratings := must(preference.BradleyTerry(must(preference.ReadBattles(strings.NewReader(votes)))))
	f, half := Leaderboard(ratings), 200*math.Log10(3)
	wantColumn(t, f, "rating", 1000+half, 1000-half)
	wantTexts(t, f, "<strong>", "weak", "rating")
	if !strings.Contains(strings.Join(f.warnings, "\n"), "fewer than 20 battles") {
		t.Errorf("the warnings are %q", f.warnings)
	}
	if Leaderboard(nil).err == nil || Leaderboard((*preference.Ratings)(nil)).err == nil {
		t.Error("nil ratings were drawn")
	}
}
