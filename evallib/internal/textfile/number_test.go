package textfile_test

import (
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"evalnb/evallib/internal/textfile"
)

func TestParseNumberEqualsStrconv(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[-+]?[0-9]{0,10}\.?[0-9]{0,12}(e-?[0-9])?`).Draw(t, "text")
		want, err := strconv.ParseFloat(text, 64)
		if got, ok := textfile.ParseNumber([]byte(text)); ok != (err == nil) || (ok && math.Float64bits(got) != math.Float64bits(want)) {
			t.Fatalf("got %v, %v; want %v, %v", got, ok, want, err)
		}
	})
	for _, text := range []string{"NaN", "inf", "1e999", "0x10", "1_0", "1,5", "-", "."} {
		if got, ok := textfile.ParseNumber(text); ok {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}

func TestThousandsAreNeverGuessed(t *testing.T) {
	for _, c := range []struct {
		seen, field string
		want        float64 // 0 for an error
	}{
		{"", "1,234", 0}, {"0.5", "1,234", 0}, {"0,5", "1.234", 0}, {"0,5", "1.234,5", 0},
		{"0,5", "1,234", 1.234}, {"", "1.234", 1.234}, {"", "0,234", 0.234}, {"", "1234,567", 1234.567},
	} {
		var style textfile.NumberStyle
		style.Observe(c.seen)
		if got, err := style.Parse(c.field); got != c.want || (err != nil) != (c.want == 0) {
			t.Errorf("%q after %q: got %v, %v", c.field, c.seen, got, err)
		}
	}
}
