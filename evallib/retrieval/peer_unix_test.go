//go:build unix

package retrieval_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"evalnb/evallib/retrieval"
	"evalnb/internal/testenv"
)

// TestMain lets a benchmark run the main job in a process of its own, to measure it as it does the peer.
func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "score" {
		gold, runs := must(retrieval.LoadGold(os.Args[2])), must(retrieval.LoadSystems(os.Args[3]))
		fmt.Print(retrieval.TrecEvalText(must(retrieval.Evaluate(gold, runs, mainMeasures...)), runs[0].Name(), false))
		return
	}
	m.Run()
}

// A cost is what one run of a program took.
type cost struct{ seconds, cpuSeconds, memory float64 }

// measureProcess gives the median of at least three runs and three seconds, so that a moment's
// disturbance weighs as little on a quick program as on a slow one. A child's peak memory starts
// at its parent's, so this file must sort before those whose benchmarks hold large runs.
func measureProcess(b *testing.B, program string, args ...string) (output string, median cost) {
	var costs []cost
	for began := time.Now(); len(costs) < 3 || time.Since(began) < 3*time.Second; {
		command, start := exec.Command(program, args...), time.Now()
		out, err := command.Output()
		if err != nil {
			b.Fatalf("%s: %v", program, err)
		}
		state := command.ProcessState
		output = string(out)
		costs = append(costs, cost{time.Since(start).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), float64(state.SysUsage().(*syscall.Rusage).Maxrss)})
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.seconds, b.seconds) })
	return output, costs[len(costs)/2]
}

// BenchmarkPeerTrecEval loads and scores a run of 7,000 topics × 1,000 documents. Build the peer with -O2.
func BenchmarkPeerTrecEval(b *testing.B) {
	peer := testenv.Peer(b, "EVALNB_TREC_EVAL", "trec_eval")
	for _, order := range []string{"by topic", "interleaved"} {
		b.Run(order, func(b *testing.B) {
			qrels, run := writeCollection(b, 7000, 1000, order == "interleaved")
			for b.Loop() {
				got, ours := measureProcess(b, must(os.Executable()), "score", qrels, run)
				want, theirs := measureProcess(b, peer, "-m", "map", "-m", "ndcg_cut.10", "-m", "P.10", "-m", "recip_rank", "-m", "recall.1000", qrels, run)
				if got, _ = strings.CutPrefix(got, fmt.Sprintf("%-22s\tall\trun\n", "runid")); got != want {
					b.Fatalf("got\n%swant\n%s", got, want)
				}
				b.ReportMetric(ours.seconds, "s")
				b.ReportMetric(theirs.seconds, "peer-s")
				b.ReportMetric(theirs.seconds/ours.seconds, "x-faster")
				b.ReportMetric(theirs.cpuSeconds/ours.cpuSeconds, "x-less-cpu")
				b.ReportMetric(ours.memory/theirs.memory, "of-peer-memory")
			}
		})
	}
}
