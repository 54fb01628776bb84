package agreement

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"evalnb/internal/testenv"
)

// longTable simulates so many ratings, as the text of a file.
func longTable(ratings, coders, levels int) string {
	var text strings.Builder
	text.WriteString("coder,item,label\n")
	byCoder := simulate(rand.New(rand.NewPCG(1, 1)), ratings/coders, coders, levels, 0.7, 0)
	for c := range coders {
		for item, label := range byCoder[fmt.Sprint("c", c)] {
			fmt.Fprintf(&text, "c%d,%d,%s\n", c, item, label)
		}
	}
	return text.String()
}

// nltkAlpha prints alpha and the seconds that it took, or NaN if it gives up.
const nltkAlpha = `import csv, os, sys, threading, time
from nltk.metrics import AnnotationTask, interval_distance
rows = csv.reader(open(sys.argv[1]))
next(rows)
task = AnnotationTask([(coder, item, int(label)) for coder, item, label in rows], distance=interval_distance)
def finish(alpha):
    print(alpha, time.perf_counter() - start, flush=True)
    os._exit(0)
start = time.perf_counter()
threading.Timer(25, finish, ["NaN"]).start()
try:
    finish(task.alpha())
finally:
    os._exit(1)`

// Both sides are timed on a million ratings that are already loaded. Where NLTK
// gives up, the ratio is a lower bound, and there is no answer to compare.
func BenchmarkPeerAlpha(b *testing.B) {
	for _, levels := range []int{10, 10_000} {
		b.Run(fmt.Sprint("values=", levels), func(b *testing.B) {
			python := testenv.Peer(b, "EVALNB_PYTHON", "python3")
			path := testenv.WriteFile(b, "ratings.csv", longTable(1_000_000, 5, levels))
			out, err := exec.Command(python, "-c", nltkAlpha, path).CombinedOutput()
			if strings.Contains(string(out), "ModuleNotFoundError") {
				b.Skip("the peer needs nltk")
			}
			var want, seconds, got float64
			if _, scanErr := fmt.Sscan(string(out), &want, &seconds); err != nil || scanErr != nil {
				b.Fatalf("%v %v\n%s", err, scanErr, out)
			}
			r := must(LoadRatings(path))
			for b.Loop() {
				got = must(Alpha(r, Interval)).Value
			}
			unit := "x-nltk-at-least"
			if !math.IsNaN(want) {
				unit = "x-nltk"
				near(b, "alpha", got, want)
			}
			b.ReportMetric(seconds, "nltk-s")
			b.ReportMetric(seconds/(b.Elapsed().Seconds()/float64(b.N)), unit)
		})
	}
}

func BenchmarkScaleRatings(b *testing.B) {
	measure := func(name string, size int, run func() error) {
		b.Run(fmt.Sprintf("%s/ratings=%d", name, size), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	for _, size := range []int{100_000, 1_000_000} {
		text := longTable(size, 5, 10)
		var few *Ratings
		measure("load", size, func() (err error) { few, err = ReadRatings(strings.NewReader(text)); return err })
		if few == nil {
			few = read(text)
		}
		many, huge := read(longTable(size, 5, 10_000)), read(longTable(size/10, size/20, size))
		measure("alpha-10-values", size, func() error { return second(Alpha(few, Interval)) })
		measure("alpha-10000-values", size, func() error { return second(Alpha(many, Interval)) })
		measure("alpha-two-huge-items", size/10, func() error { return second(Alpha(huge, Ordinal)) })
		measure("ratio-two-huge-items", size/10, func() error { return second(Alpha(huge, Ratio)) })
		measure("fleiss", size, func() error { return second(Fleiss(many)) })
		measure("icc", size, func() error { return second(ICC(many, ICC2)) })
		measure("by-class", size, func() error { return second(ByLabel(many)) })
		measure("by-coder", size, func() error { return second(ByCoder(few)) })
		units, continuum := simulateUnits(rand.New(rand.NewPCG(1, 1)), size/24, 3)
		measure("unitizing", size/10, func() error { return second(UnitizingAlpha(units, continuum)) })
	}
}
