package textfile_test

import (
	"strings"
	"testing"

	"evalnb/evallib/internal/textfile"
)

func warningsOf(t *testing.T, text string) string {
	t.Helper()
	source, err := textfile.Read("f", strings.NewReader(text), func(*textfile.File) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(source.Warnings(), "\n")
}

func TestACutInsideTheLastField(t *testing.T) {
	for _, whole := range []string{
		"id,label\na,positive\nb,negative\nc,positive",
		"José B-PER\nleft O\n\nAnn B-PER",
		"1 Q0 a 1 3 bm25\n1 Q0 b 2 2 bm25\n1 Q0 c 3 1 bm25",
		"topic\tmap\n1\t0.2500\n2\t0.1234\n3\t0.9000\n4\t0.7512",
		"topic;map\n1;0,2500\n2;0,1234\n3;0,9000\n4;0,7512",
		"item,ann,bob\n1,yes,no\n2,no,no\n3,no,no",
	} {
		if got := warningsOf(t, whole); got != "" {
			t.Errorf("%q is whole, but got %q", whole, got)
		}
		for end := strings.LastIndexAny(whole[:len(whole)-1], " \t;,") + 2; end < len(whole); end++ {
			if got := warningsOf(t, whole[:end]); !strings.Contains(got, "is the file cut off?") {
				t.Errorf("%q: got %q, want a warning of the cut", whole[:end], got)
			}
			if got := warningsOf(t, whole[:end]+"\n"); got != "" {
				t.Errorf("%q has a line end, but got %q", whole[:end], got)
			}
		}
	}
	if got := warningsOf(t, "item,ann,bob\n1,yes,no\n2,no,no\n3,no,"); !strings.Contains(got, "f:4:") {
		t.Errorf("a cut after a comma: got %q, want a warning for line 4", got)
	}
}

func TestACutAfterWholeBuffers(t *testing.T) {
	text := strings.Repeat("q1,a free text\n", 1000)
	if got := warningsOf(t, text[:8192]); !strings.Contains(got, "multiple of 4,096") {
		t.Errorf("got %q, want a warning of the cut", got)
	}
}

func TestWholeFilesWithoutAFinalLineEnd(t *testing.T) {
	for _, whole := range []string{
		"1 0 a 10\n1 0 b 10\n1 0 c 0\n1 0 d 1",
		"a,0.25\nb,0.125\nc,0.5\nd,1",
		"a,0.5\nb,2.5\nc,1.5\nd,3",
		"1-1 2-12\n1-1 2-12\n1-1 2-1",
		"a b\nc there\nd e\nf g\nh i\nj k\nl the",
		"a,yes\nb,\nc,yes\nd,",
		"a,yes\nb,yes\n# y",
	} {
		if got := warningsOf(t, whole); got != "" {
			t.Errorf("%q: got %q, want no warning", whole, got)
		}
	}
}
