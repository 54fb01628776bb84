//go:build unix

package retrieval_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"evalnb/evallib/retrieval"
	"evalnb/internal/testenv"
)

// TestMain lets a benchmark run the main job in a process of its own, to measure it as it does the peer.
// "score" ends when the scores are printed, and "score+sha" once it also has the files' SHA-256.
func TestMain(m *testing.M) {
	if len(os.Args) < 4 || !strings.HasPrefix(os.Args[1], "score") {
		m.Run()
		return
	}
	gold, runs := must(retrieval.LoadGold(os.Args[2])), must(retrieval.LoadSystems(os.Args[3:]...))
	res := must(retrieval.Evaluate(gold, runs, mainMeasures...))
	for _, run := range runs {
		_, scores, _ := strings.Cut(retrieval.TrecEvalText(res, run.Name(), false), "\n") // without the runid
		fmt.Print(scores)
	}
	if os.Args[1] == "score+sha" {
		res.Provenance()
	}
}

// A cost is what one run of a program took.
type cost struct{ seconds, cpuSeconds, memory float64 }

// measureProcess gives the median of at least three runs and two seconds, so that a moment's
// disturbance weighs as little on a quick program as on a slow one. A child's peak memory starts
// at its parent's, so this file must sort before those whose benchmarks hold large runs.
func measureProcess(b *testing.B, godebug string, args ...string) (output string, median cost) {
	var costs []cost
	for began := time.Now(); len(costs) < 3 || time.Since(began) < 2*time.Second; {
		command, start := exec.Command(args[0], args[1:]...), time.Now()
		command.Env = append(os.Environ(), "GODEBUG="+os.Getenv("GODEBUG")+","+godebug)
		out, err := command.Output()
		if err != nil {
			b.Fatalf("%s: %v", args[0], err)
		}
		state := command.ProcessState
		output = string(out)
		costs = append(costs, cost{
			seconds:    time.Since(start).Seconds(),
			cpuSeconds: (state.UserTime() + state.SystemTime()).Seconds(),
			memory:     float64(state.SysUsage().(*syscall.Rusage).Maxrss),
		})
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.seconds, b.seconds) })
	return output, costs[len(costs)/2]
}

// race reports how many times faster than the peer the files are scored, with and without the
// processor's SHA instructions. A large file's SHA-256 is taken after its scores are out, so each
// ratio is also given with the wait for that ("hashed"). The peer hashes nothing.
func race(b *testing.B, files, peer []string) {
	for b.Loop() {
		want, theirs := measureProcess(b, "", peer...)
		b.ReportMetric(theirs.seconds, "peer-s")
		for _, c := range []struct{ unit, job, godebug string }{
			{"x-faster", "score", ""},
			{"x-faster-no-sha", "score", "cpu.sha=off"},
			{"x-faster-hashed", "score+sha", ""},
			{"x-faster-hashed-no-sha", "score+sha", "cpu.sha=off"},
		} {
			got, ours := measureProcess(b, c.godebug, append([]string{must(os.Executable()), c.job}, files...)...)
			if got != want {
				b.Fatalf("got\n%swant\n%s", got, want)
			}
			b.ReportMetric(theirs.seconds/ours.seconds, c.unit)
			if c.unit == "x-faster-no-sha" {
				b.ReportMetric(theirs.cpuSeconds/ours.cpuSeconds, "x-less-cpu")
				b.ReportMetric(ours.memory/theirs.memory, "of-peer-memory")
			}
		}
	}
}

const peerMeasures = "-m map -m ndcg_cut.10 -m P.10 -m recip_rank -m recall.1000"

// BenchmarkPeerTrecEval loads and scores a run of 7,000 topics × 1,000 documents. Build the peer with -O2.
func BenchmarkPeerTrecEval(b *testing.B) {
	peer := testenv.Peer(b, "EVALNB_TREC_EVAL", "trec_eval")
	for _, order := range []string{"by topic", "interleaved"} {
		b.Run(order, func(b *testing.B) {
			qrels, run := writeCollection(b, 7000, 1000, order == "interleaved")
			files := []string{qrels, run}
			race(b, files, slices.Concat([]string{peer}, strings.Fields(peerMeasures), files))
		})
	}
}

// BenchmarkPeerTrecEvalGzipped loads and scores 17 gzipped runs of 400 topics × 1,000 documents.
// The peer is "zcat | trec_eval" for one run after another.
func BenchmarkPeerTrecEvalGzipped(b *testing.B) {
	peer := testenv.Peer(b, "EVALNB_TREC_EVAL", "trec_eval")
	qrels, run := writeCollection(b, 400, 1000, false)
	packed := must(exec.Command("gzip", "-c", run).Output())
	files := []string{qrels}
	for i := range 17 {
		path := filepath.Join(filepath.Dir(run), fmt.Sprintf("run%02d.gz", i))
		if err := os.WriteFile(path, packed, 0o600); err != nil {
			b.Fatal(err)
		}
		files = append(files, path)
	}
	script := `qrels=$1; shift; for run; do zcat <"$run" | "$0" ` + peerMeasures + ` "$qrels" -; done`
	race(b, files, append([]string{"sh", "-c", script, peer}, files...))
}
