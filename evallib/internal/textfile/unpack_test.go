package textfile_test

import (
	"strings"
	"testing"

	"evalnb/evallib/internal/texttest"
)

func TestArchivesWithPartsThatHoldNoData(t *testing.T) {
	const text = "a b c d\n"
	gzip, zstd := texttest.Compress(t, "gzip", text), texttest.Compress(t, "zstd", text)
	zeros, skippable := strings.Repeat("\x00", 10_000), "\x50\x2a\x4d\x18\x04\x00\x00\x00size"
	for name, archive := range map[string]string{
		"gzip with one zero":      gzip + gzip + "\x00",
		"gzip padded":             gzip + gzip + zeros,
		"padded gzips joined":     gzip + zeros + gzip + zeros,
		"pzstd":                   skippable + zstd + skippable + zstd,
		"another skippable frame": "\x5f" + skippable[1:] + zstd + zstd + skippable,
	} {
		if parsed, err := parsedBytes(strings.NewReader(archive)); err != nil || parsed != 2*len(text) {
			t.Errorf("%s: %d bytes, %v", name, parsed, err)
		}
	}
	for _, rest := range []string{"other bytes follow", "x", gzip[:5], gzip[:10]} {
		if _, err := parsedBytes(strings.NewReader(gzip + zeros + rest)); err == nil {
			t.Errorf("%q after the padding was passed over", rest)
		}
	}
}

func TestAZstdWindowPastTheLimitNamesIt(t *testing.T) {
	// A frame with a window of 256 MiB, and one raw block (RFC 8878).
	const archive = "\x28\xb5\x2f\xfd\x00\x90" + "\x11\x00\x00" + "a\n"
	if _, err := parsedBytes(strings.NewReader(archive)); err == nil || !strings.Contains(err.Error(), "EVALNB_MAX_WINDOW") {
		t.Errorf("got %v", err)
	}
	t.Setenv("EVALNB_MAX_WINDOW", "268435456")
	if parsed, err := parsedBytes(strings.NewReader(archive)); err != nil || parsed != 2 {
		t.Errorf("with the limit raised: %d bytes, %v", parsed, err)
	}
}
