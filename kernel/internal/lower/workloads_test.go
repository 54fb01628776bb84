//go:build unix

package lower_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"evalnb/internal/testenv"
	"evalnb/kernel/internal/cell"
)

// timeInPython prints the least processor time of three calls of f, and its result.
const timeInPython = `
import runpy, sys, time, timeit
f = runpy.run_path(sys.argv[1])["f"]
print(min(timeit.repeat(f, "import gc; gc.enable()", time.process_time, repeat=3, number=1)), f())`

// BenchmarkPeerWorkloads times whole jobs. Each is a pair of files, NAME.go.txt
// and NAME.py, that define a function f with the same result.
func BenchmarkPeerWorkloads(b *testing.B) {
	python := testenv.Peer(b, "EVALNB_PYTHON", "python3")
	b.Run("own", func(b *testing.B) { timeFolder(b, python, "testdata/workloads") })
	b.Run("shared", func(b *testing.B) { timeFolder(b, python, testenv.Shared(b, "workloads")) })
}

func timeFolder(b *testing.B, python, folder string) {
	b.Chdir(folder)
	b.Setenv("TMPDIR", b.TempDir())
	paths, _ := filepath.Glob("*.go.txt")
	logSum, count := 0.0, 0
	for _, path := range paths {
		name := strings.TrimSuffix(path, ".go.txt")
		b.Run(name, func(b *testing.B) {
			logSum += math.Log(timeWorkload(b, python, name))
			count++
		})
	}
	if count > 1 {
		b.Run("geometric-mean", func(b *testing.B) { b.ReportMetric(math.Exp(logSum/float64(count)), "x-CPython") })
	}
}

// processorTime counts all threads, and so the collector's work. Other processes disturb it less than they do the clock.
func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// timeWorkload returns our best time as a ratio to Python's.
func timeWorkload(b *testing.B, python, name string) float64 {
	code, err := os.ReadFile(name + ".go.txt")
	if err != nil {
		b.Fatal(err)
	}
	session := cell.NewSession()
	runCell(b, session, string(code))
	ours, theirs := math.Inf(1), math.Inf(1)
	for b.Loop() {
		var got, want int
		for range 3 {
			start := processorTime(b)
			got = runCell(b, session, "f()").(int)
			ours = min(ours, (processorTime(b) - start).Seconds())
		}
		var seconds float64
		out, err := exec.CommandContext(b.Context(), python, "-B", "-c", timeInPython, name+".py").CombinedOutput()
		if err == nil {
			_, err = fmt.Sscan(string(out), &seconds, &want)
		}
		if err != nil || got != want {
			b.Fatalf("got %d; Python printed %q (%v)", got, out, err)
		}
		theirs = min(theirs, seconds)
	}
	b.ReportMetric(ours*1000, "ms")
	b.ReportMetric(ours/theirs, "x-CPython")
	return ours / theirs
}
