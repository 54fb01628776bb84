package meta_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib/meta"
	"evalnb/internal/testenv"
)

// Both peers make 10,000 sign flips. The first tests pair by pair, each as one matrix product.
// The second shares one product among all the pairs, as evalnb's shuffles do.
const peers = `import sys, time, itertools
import numpy as np
x = np.loadtxt(sys.stdin)
def flips():
    return np.random.default_rng(1).choice([-1.0, 1.0], (x.shape[1], 10000))
def by_pair():
    signs = flips()
    differences = (a - b for a, b in itertools.combinations(x, 2))
    return [np.count_nonzero(np.abs(d @ signs) >= abs(d.sum()) - 1e-12) for d in differences]
def shared():
    sums, totals = x @ flips(), x.sum(1)
    return np.concatenate([np.count_nonzero(np.abs(sums[a+1:] - sums[a]) >= np.abs(totals[a+1:] - totals[a])[:, None] - 1e-12, axis=1)
                           for a in range(len(x) - 1)])
for peer in by_pair, shared:
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        share = np.mean((np.array(peer()) + 1) / 10001 <= 0.05)
        seconds.append(time.perf_counter() - start)
    print(share, min(seconds))
`

func BenchmarkDiscriminativePowerBesideNumPy(b *testing.B) {
	res := matrix(b, "adhoc8_ap")
	var rows strings.Builder
	for _, system := range res.Systems() {
		rows.WriteString(strings.Trim(fmt.Sprint(res.Scores(system, "score").Values()), "[]") + "\n")
	}
	python := exec.Command(testenv.Peer(b, "EVALNB_PYTHON", "python3"), "-c", peers)
	// These can hold OpenBLAS to an old, slow kernel.
	python.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OPENBLAS_") })
	python.Stdin = strings.NewReader(rows.String())
	out, err := python.CombinedOutput()
	if strings.Contains(string(out), "ModuleNotFoundError") {
		b.Skip("the peer needs numpy")
	}
	var want, byPair, shared float64
	if _, scanErr := fmt.Sscan(string(out), &want, &byPair, &want, &shared); err != nil || scanErr != nil {
		b.Fatalf("%v %v\n%s", err, scanErr, out)
	}
	for name, study := range map[string]meta.Study{"default": {}, "shuffled": {Shuffles: 9999}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if got := must(study.DiscriminativePower(res)).Share("score"); math.Abs(got-want) > 0.005 {
					b.Fatalf("we give %v, and NumPy %v", got, want)
				}
			}
			ours := b.Elapsed().Seconds() / float64(b.N)
			b.ReportMetric(byPair/ours, "x-numpy-by-pair")
			b.ReportMetric(shared/ours, "x-numpy-shared")
		})
	}
}
