package significance

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/tasktest"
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

// ofScores makes a job of a test or interval of two systems' scores under a measure.
func ofScores[T any](measure string, run func(x, y evallib.Scores) (T, error)) func(int) func() error {
	return func(items int) func() error {
		results := simulate(2, items, 0, 1)
		x, y := results.Scores("s0", measure), results.Scores("s1", measure)
		return func() error { return second(run(x, y)) }
	}
}

func ofOne(measure string, run func(evallib.Scores) (*Interval, error)) func(int) func() error {
	return ofScores(measure, func(x, _ evallib.Scores) (*Interval, error) { return run(x) })
}

func ofCounts[T any](run func(n int) (T, error)) func(int) func() error {
	return func(n int) func() error { return func() error { return second(run(n)) } }
}

func BenchmarkScaleItems(b *testing.B) {
	few, bootstrap := Randomization{Shuffles: 99}, Bootstrap{Replicates: 999}
	table := func(n int) [][]int { return [][]int{{n / 4, n/4 + 9}, {n / 4, n / 4}} }
	jobs := map[string]func(int) func() error{
		"paired": ofScores("ap", Randomization{}.Paired), "paired-F": ofScores("F", Randomization{}.Paired),
		"paired-median": ofScores("ap", Randomization{Shuffles: 99, Statistic: Median}.Paired),
		"unpaired":      ofScores("ap", few.Unpaired), "independence": ofScores("ap", few.Independence),
		"independence-kendall": ofScores("ap", Randomization{Shuffles: 9, Statistic: KendallTau}.Independence),
		"monte-carlo":          ofScores("ap", MonteCarlo{Samples: 99}.Test),
		"bootstrap-shift":      ofScores("F", bootstrap.Shift), "bootstrap-normal": ofScores("ap", bootstrap.Normal),
		"bootstrap-difference": ofScores("ap", bootstrap.DifferenceInterval), "bootstrap-interval": ofOne("F", bootstrap.ConfidenceInterval),
		"bca":        ofOne("F", Bootstrap{Replicates: 999, Kind: BCa}.ConfidenceInterval),
		"bca-median": ofOne("ap", Bootstrap{Replicates: 99, Kind: BCa, Statistic: Median}.ConfidenceInterval),
		"interval":   ofOne("ap", ConfidenceInterval), "difference-interval": ofScores("ap", DifferenceInterval),
		"paired-t": ofScores("ap", PairedT), "welch-t": ofScores("ap", WelchT), "wilcoxon": ofScores("ap", Wilcoxon), "sign": ofScores("ap", Sign),
		"kendall": ofScores("ap", Kendall), "spearman": ofScores("ap", Spearman), "pearson": ofScores("ap", Pearson),
		"fisher":            ofCounts(func(n int) (*Test, error) { return Fisher(n/4, n/4+9, n/4, n/4) }),
		"chi-squared":       ofCounts(func(n int) (*Test, error) { return ChiSquared(table(n)) }),
		"contingency":       ofCounts(func(n int) (*Test, error) { return few.Contingency(table(n)) }),
		"contingency-exact": ofCounts(func(n int) (*Test, error) { return Randomization{Exact: true}.Contingency(table(n)) }),
		"binomial-interval": ofCounts(func(n int) (*Interval, error) { return BinomialInterval(n/3, n) }),
		"simulate":          ofCounts(func(n int) (*Test, error) { return MonteCarlo{Samples: n}.Simulate(2, (*rand.Rand).NormFloat64) }),
		"mcnemar": func(n int) func() error {
			x, y := plain(slices.Repeat([]float64{0, 1, 1, 0}, n/4)...), plain(slices.Repeat([]float64{1, 0, 1, 0}, n/4)...)
			return func() error { return second(McNemar(x, y)) }
		},
		"adjust": func(n int) func() error {
			p := simulate(1, n, 0, 1).Scores("s0", "ap").Values()
			return func() error { return second(Adjust(p, Holm)) }
		},
	}
	for _, job := range slices.Sorted(maps.Keys(jobs)) {
		tasktest.Scale(b, job, 5000, jobs[job])
	}
}

func comparing(c Comparer, measure string, systems, items int) func() error {
	results := simulate(systems, items, 3/math.Sqrt(float64(items))/float64(systems), 1)
	return func() error { return second(must(c.Compare(results, measure)).MIMEBundle()) }
}

// Ten times the systems are a hundred times the pairs, so those jobs are sized in pairs: 316 and 1,000 systems.
func BenchmarkScaleCompare(b *testing.B) {
	allPairs := func(c Comparer, measure string) func(int) func() error {
		return func(pairs int) func() error { return comparing(c, measure, int(math.Sqrt(2*float64(pairs))), 50) }
	}
	tasktest.Scale(b, "pairs", 50_000, allPairs(Comparer{}, "ap"))
	tasktest.Scale(b, "pairs-F", 50_000, allPairs(Comparer{}, "F"))
	tasktest.Scale(b, "pairs-own-test", 5000, allPairs(Comparer{Test: PairedT}, "ap"))
	tasktest.Scale(b, "tukey", 100, func(systems int) func() error {
		return comparing(Comparer{Correction: Tukey, Shuffles: 999}, "ap", systems, 50)
	})
	tasktest.Scale(b, "baseline", 100, func(systems int) func() error { return comparing(Comparer{Baseline: "s0"}, "ap", systems, 50) })
	tasktest.Scale(b, "items-17-systems", 700, func(items int) func() error { return comparing(Comparer{}, "ap", 17, items) })
	tasktest.Scale(b, "items-50-systems", 700, func(items int) func() error { return comparing(Comparer{}, "ap", 50, items) })
	tasktest.Scale(b, "list-pairs-and-groups", 5000, func(pairs int) func() error {
		systems := int(math.Sqrt(2 * float64(pairs)))
		c := must(Compare(simulate(systems, 50, 0.4/float64(systems), 1), "ap"))
		return func() error { c.Groups("ap"); return second(c.PairTable("ap").MIMEBundle()) }
	})
}
