//go:build unix

package scores_test

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"evalnb/evallib/scores"
	"evalnb/internal/testenv"
)

// TestMain lets a benchmark load a log in a process of its own, to measure it as it does the peer.
func TestMain(m *testing.M) {
	if len(os.Args) != 4 || os.Args[1] != "load" {
		m.Run()
		return
	}
	res := must(scores.Load(os.Args[2]))
	fmt.Printf("%d %.9f\n", len(res.Items()), res.Value(res.Systems()[0], os.Args[3]))
}

const pandasMean = `
import sys, pandas
table = pandas.read_json(sys.argv[1], lines=True)
print(len(table), "%.9f" % table[sys.argv[2]].mean())
`

// writeLog writes simulated lines up to a size. text gives that many random words, with quotes and escapes among them.
func writeLog(b *testing.B, name string, size int, line func(id int, text func(words int) string) string) string {
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := strings.Fields(`the of a to is and in that which answer question because therefore solution energy ` +
		`reaction value 12 0.5 (A) (B) step\n following\n\n \"given\" caf\u00e9 \\frac{1}{2} is, so. we can find that by for`)
	text := func(words int) string {
		var t strings.Builder
		for range words {
			t.WriteString(vocabulary[random.IntN(len(vocabulary))])
			t.WriteByte(' ')
		}
		return t.String()
	}
	path := filepath.Join(b.TempDir(), name)
	file := must(os.Create(path))
	w := bufio.NewWriter(file)
	for id := 0; size > 0; id++ {
		size -= must(w.WriteString(line(id, text) + "\n"))
	}
	must(0, w.Flush())
	must(0, file.Close())
	return path
}

// harnessLine has the fields of a five-shot multiple-choice task, in about 4 kB.
func harnessLine(id int, text func(int) string) string {
	return fmt.Sprintf(`{"doc_id": %d, "doc": {"question_id": %[1]d, "question": "%s", "options": ["%s", "%s", "%s", "%s"], `+
		`"answer": "C", "answer_index": 2, "category": "subject%d"}, "target": "C", "arguments": {"gen_args_0": {"arg_0": "%s", `+
		`"arg_1": {"until": ["</s>", "Q:"], "do_sample": false, "temperature": 0.0}}}, "resps": [["%s"]], "filtered_resps": ["C"], `+
		`"filter": "extract", "metrics": ["exact_match"], "doc_hash": "%064[1]x", "prompt_hash": "%064[1]x", `+
		`"target_hash": "%064[1]x", "exact_match": %[10]d.0}`,
		id, text(40), text(4), text(4), text(4), text(4), id%14, text(400), text(100), min(id%3, 1))
}

// humanEvalLine is a row of a plain table, in about 1 kB.
func humanEvalLine(id int, text func(int) string) string {
	return fmt.Sprintf(`{"task_id": "HumanEval/%d", "completion": "%s", "result": "%s", "passed": %t}`,
		id, text(150), text(2), id%3 == 0)
}

func measureProcess(b *testing.B, args ...string) (output string, seconds, memory float64) {
	command, start := exec.Command(args[0], args[1:]...), time.Now()
	out, err := command.Output()
	if err != nil {
		b.Fatalf("%s: %v", args[0], err)
	}
	return string(out), time.Since(start).Seconds(), float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
}

// BenchmarkPeerPandas reads a simulated JSON Lines log, and takes the mean of its scores.
func BenchmarkPeerPandas(b *testing.B) {
	python := testenv.Peer(b, "EVALNB_PYTHON", "python3")
	if exec.Command(python, "-c", "import pandas").Run() != nil {
		b.Skip("this Python has no pandas")
	}
	for _, c := range []struct {
		name, file, measure string
		line                func(int, func(int) string) string
	}{
		{"lm-eval", "samples_quiz_" + stamp + ".jsonl", "exact_match", harnessLine},
		{"human-eval", "model.jsonl", "passed", humanEvalLine},
	} {
		for _, megabytes := range []int{100, 1000} {
			b.Run(fmt.Sprintf("%s/%dMB", c.name, megabytes), func(b *testing.B) {
				path := writeLog(b, c.file, megabytes*1e6, c.line)
				for b.Loop() {
					got, ours, ourMemory := measureProcess(b, must(os.Executable()), "load", path, c.measure)
					want, theirs, theirMemory := measureProcess(b, python, "-c", pandasMean, path, c.measure)
					if got != want {
						b.Fatalf("got %s, want %s", got, want)
					}
					b.ReportMetric(theirs, "peer-s")
					b.ReportMetric(theirs/ours, "x-faster")
					b.ReportMetric(ourMemory/theirMemory, "of-peer-memory")
				}
			})
		}
	}
}
