package agreement

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/internal/texttest"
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

func wideTable(ratings, coders int) (rows [][]string) {
	byCoder := simulate(rand.New(rand.NewPCG(1, 1)), ratings/coders, coders, 10, 0.7, 0.05)
	rows = append(rows, append([]string{"item"}, slices.Sorted(maps.Keys(byCoder))...))
	for i, id := range numbered(ratings / coders) {
		row := []string{id}
		for _, coder := range rows[0][1:] {
			row = append(row, byCoder[coder][i])
		}
		rows = append(rows, row)
	}
	return rows
}

func BenchmarkScaleReaders(b *testing.B) {
	reading := func(text string) func() error {
		return func() error { return second(ReadRatings(strings.NewReader(text))) }
	}
	tasktest.Scale(b, "long", 50_000, func(n int) func() error { return reading(longTable(n, 5, 10)) })
	tasktest.Scale(b, "long-many-labels", 10_000, func(n int) func() error { return reading(longTable(n, 5, n)) })
	tasktest.Scale(b, "wide", 50_000, func(n int) func() error { return reading(tasktest.CSV(wideTable(n, 5))) })
	tasktest.Scale(b, "wide-many-coders", 10_000, func(n int) func() error { return reading(tasktest.CSV(wideTable(n, n/10))) })
	tasktest.Scale(b, "xlsx", 5000, func(n int) func() error {
		return reading(texttest.Workbook(b, wideTable(n, 5)))
	})
	tasktest.Scale(b, "units", 10_000, func(n int) func() error {
		text := "coder,label,start,length\n" + tasktest.Lines(n, func(i int) string { return fmt.Sprintf("c%d,x,%d,3", i%3, 2*i) })
		return func() error { return second(ReadUnits(strings.NewReader(text))) }
	})
	tasktest.Scale(b, "matrix", 50_000, func(n int) func() error {
		return func() error {
			return second(NewRatingsFromMatrix([]string{"x", "y"}, [][]int{{n / 2, n / 8}, {n / 8, n / 4}}))
		}
	})
}

// analyses holds every coefficient and table.
func analyses() map[string]func(*Ratings) error {
	all := map[string]func(*Ratings) error{
		"disagreements": func(r *Ratings) error { return second(Disagreements(r, Interval, 10)) },
		"complete":      func(r *Ratings) error { return second(r.Complete().OnScale(r.labels...)) },
	}
	for name, table := range map[string]func(*Ratings) (*evallib.Table, error){
		"by-label": ByLabel, "by-coder": ByCoder, "by-pair": ByPair, "mean-squares": MeanSquares, "confusion-matrix": ConfusionMatrix} {
		all[name] = func(r *Ratings) error { return second(table(r)) }
	}
	all["weighted-by-coder"] = func(r *Ratings) error { return second(WeightedByCoder(r, Interval)) }
	all["majority-gold"] = func(r *Ratings) error { return second(r.Majority()) }
	for name, coefficient := range coefficients() {
		all[strings.ReplaceAll(name, " ", "-")] = func(r *Ratings) error { return second(coefficient(r)) }
	}
	return all
}

// scaleAnalyses runs the named ones on simulated ratings whose shape follows from their number.
func scaleAnalyses(b *testing.B, usual int, shape func(ratings int) (coders, levels int), jobs ...string) {
	made, all := map[int]*Ratings{}, analyses()
	for _, job := range jobs {
		tasktest.Scale(b, job, usual, func(n int) func() error {
			if made[n] == nil {
				coders, levels := shape(n)
				made[n] = read(longTable(n, coders, levels))
			}
			return func() error { return all[job](made[n]) }
		})
	}
}

func BenchmarkScaleItems(b *testing.B) {
	scaleAnalyses(b, 50_000, func(int) (int, int) { return 2, 5 }, slices.Sorted(maps.Keys(analyses()))...)
}

func BenchmarkScaleManyValues(b *testing.B) {
	scaleAnalyses(b, 100_000, func(int) (int, int) { return 5, 10_000 }, "alpha-interval", "alpha-ordinal", "Fleiss", "AC2-linear", "ICC(2,1)", "by-label", "by-coder")
}

// Light and ByPair are left out: they are about every two coders.
func BenchmarkScaleTwoHugeItems(b *testing.B) {
	scaleAnalyses(b, 10_000, func(n int) (int, int) { return n / 2, n }, "alpha-nominal", "alpha-ordinal", "alpha-ratio", "Fleiss", "Conger",
		"pairwise", "unanimous", "majority", "expert", "ICC(2,1)", "disagreements", "complete", "by-label", "by-coder")
}

func BenchmarkScaleUnitizing(b *testing.B) {
	unitizing := func(places, coders int) func() error {
		units, continuum := simulateUnits(rand.New(rand.NewPCG(1, 1)), places, coders)
		return func() error { return second(UnitizingAlpha(units, continuum)) }
	}
	tasktest.Scale(b, "units", 1000, func(places int) func() error { return unitizing(places, 3) })
	tasktest.Scale(b, "overlapping-coders", 30, func(coders int) func() error { return unitizing(20, coders) })
}
