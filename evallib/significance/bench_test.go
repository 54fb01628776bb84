package significance

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/internal/testenv"
)

const peerItems, peerDraws = 7000, 100_000

// runPeer runs a Python function peer(x) on the columns x, and returns its answer and how long it took.
func runPeer(b *testing.B, function string, columns ...[]float64) (answer, seconds float64) {
	script := fmt.Sprintf(`import sys, time
import numpy as np
from scipy import stats
rng, draws = np.random.default_rng(1), %d
def swaps(columns):
    n = columns.shape[0]
    for _ in range(draws // 500):
        tosses = np.unpackbits(rng.integers(0, 256, (500, (n + 7) // 8), dtype=np.uint8), axis=1, count=n)
        yield tosses.astype(np.float64) @ columns
%s
x = np.loadtxt(sys.stdin, ndmin=2)
start = time.perf_counter()
print(peer(x), time.perf_counter() - start)`, peerDraws, function)
	python := exec.Command(testenv.Peer(b, "EVALNB_PYTHON", "python3"), "-c", script)
	// These can hold OpenBLAS to an old, slow kernel.
	python.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OPENBLAS_") })
	python.Stdin = strings.NewReader(strings.NewReplacer("] [", "\n", "[", "", "]", "").Replace(fmt.Sprint(columns)))
	out, err := python.CombinedOutput()
	if strings.Contains(string(out), "ModuleNotFoundError") {
		b.Skip("the peer needs numpy and scipy")
	}
	if _, scanErr := fmt.Sscan(string(out), &answer, &seconds); err != nil || scanErr != nil {
		b.Fatalf("%v %v\n%s", err, scanErr, out)
	}
	return answer, seconds
}

func race(b *testing.B, peer string, answer, seconds, tolerance float64, ours func() float64) {
	for b.Loop() {
		if got := ours(); math.Abs(got-answer) > tolerance {
			b.Fatalf("we give %v, and %s %v", got, peer, answer)
		}
	}
	b.ReportMetric(seconds, peer+"-s")
	b.ReportMetric(seconds/(b.Elapsed().Seconds()/float64(b.N)), "x-"+peer)
}

func BenchmarkPeerPairedShuffles(b *testing.B) {
	results := simulate(2, peerItems, 0.003, 1)
	x, y := results.Scores("s0", "ap"), results.Scores("s1", "ap")
	p, seconds := runPeer(b, `def peer(x):
    d = x[0] - x[1]
    extreme = sum((abs(d.sum() - 2 * moved) >= abs(d.sum())).sum() for moved in swaps(d))
    return (extreme + 1) / (draws + 1)`, x.Values(), y.Values())
	race(b, "numpy", p, seconds, 0.01, func() float64 { return must(Randomization{Shuffles: peerDraws}.Paired(x, y)).P })
}

func BenchmarkPeerPooledShuffles(b *testing.B) {
	results := simulate(2, peerItems, 0.003, 1)
	x, y := results.Scores("s0", "F"), results.Scores("s1", "F")
	p, seconds := runPeer(b, `def peer(x):
    a, b, gold = x[0:2].sum(axis=1), x[2:4].sum(axis=1), x[4].sum()
    f = lambda t: 2 * t[..., 0] / (t[..., 1] + gold)
    gains = np.ascontiguousarray((x[2:4] - x[0:2]).T)
    extreme = sum((abs(f(a + moved) - f(b - moved)) >= abs(f(a) - f(b))).sum() for moved in swaps(gains))
    return (extreme + 1) / (draws + 1)`, x.Counts()["matched"], x.Counts()["system"], y.Counts()["matched"], y.Counts()["system"], x.Counts()["gold"])
	race(b, "numpy", p, seconds, 0.01, func() float64 { return must(Randomization{Shuffles: peerDraws}.Paired(x, y)).P })
}

func BenchmarkPeerBootstrap(b *testing.B) {
	x := simulate(1, peerItems, 0, 1).Scores("s0", "ap")
	low, seconds := runPeer(b, `def peer(x):
    return stats.bootstrap((x[0],), np.mean, n_resamples=draws, batch=100, method="percentile", rng=rng).confidence_interval.low`, x.Values())
	race(b, "scipy", low, seconds, 0.0002, func() float64 { return must(Bootstrap{Replicates: peerDraws}.ConfidenceInterval(x)).Low })
}

func BenchmarkScaleItems(b *testing.B) {
	for _, items := range []int{5000, 50_000} {
		results := simulate(2, items, 0, 1)
		x, y, f, g := results.Scores("s0", "ap"), results.Scores("s1", "ap"), results.Scores("s0", "F"), results.Scores("s1", "F")
		for _, c := range []struct {
			name string
			run  func(x, y evallib.Scores) (*Test, error)
			x, y evallib.Scores
		}{
			{"paired", Randomization{}.Paired, f, g}, {"unpaired", Randomization{Shuffles: 199}.Unpaired, x, y},
			{"independence", Randomization{Shuffles: 199}.Independence, x, y}, {"bootstrap", Bootstrap{Replicates: 999}.Shift, f, g},
			{"montecarlo", MonteCarlo{Samples: 99}.Test, x, y}, {"t", PairedT, x, y}, {"wilcoxon", Wilcoxon, x, y}, {"kendall", Kendall, x, y},
		} {
			b.Run(fmt.Sprintf("%s/items=%d", c.name, items), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					must(c.run(c.x, c.y))
				}
			})
		}
	}
}

// All pairs grow with the square of the systems, and so do the shuffles that Holm's correction needs.
func BenchmarkScaleCompare(b *testing.B) {
	for _, c := range []struct {
		name     string
		systems  int
		measures []string
		Comparer
	}{
		{"three-measures", 17, nil, Comparer{}}, {"pairs", 129, []string{"ap"}, Comparer{}},
		{"baseline", 100, []string{"ap"}, Comparer{Baseline: "s0"}}, {"baseline", 1000, []string{"ap"}, Comparer{Baseline: "s0"}},
	} {
		b.Run(fmt.Sprintf("%s/systems=%d", c.name, c.systems), func(b *testing.B) {
			results := simulate(c.systems, 50, 0.4/float64(c.systems), 1)
			b.ReportAllocs()
			for b.Loop() {
				must(must(c.Compare(results, c.measures...)).MIMEBundle())
			}
		})
	}
}
