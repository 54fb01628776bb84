package classification

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"runtime"
	"strconv"
	"testing"
	"time"

	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/tasktest"
	"evalnb/internal/testenv"
)

const timeScikitLearn = `
import sys, time, numpy as np
from sklearn.metrics import roc_auc_score
labels, scores = np.fromfile(sys.argv[1], np.uint8).astype(int), np.fromfile(sys.argv[2], "<f8")
start = time.perf_counter()
auc = roc_auc_score(labels, scores)
print(auc, time.perf_counter() - start)
`

// simulatedScores gives balanced labels, and normal scores that are 1 higher for the positives.
func simulatedScores(rows int) (classes []byte, labels []string, scores []float64) {
	random := rand.New(rand.NewPCG(1, 2))
	classes, labels, scores = make([]byte, rows), make([]string, rows), make([]float64, rows)
	for row := range rows {
		class := random.IntN(2)
		classes[row], labels[row], scores[row] = byte(class), strconv.Itoa(class), random.NormFloat64()+float64(class)
	}
	return classes, labels, scores
}

// BenchmarkAUCBesidePeer times slices in memory to Results, and Evaluate's part of that.
func BenchmarkAUCBesidePeer(b *testing.B) {
	python := testenv.Peer(b, "EVALNB_PYTHON", "python3")
	classes, labels, scores := simulatedScores(10_000_000)
	output, err := exec.Command(python, "-c", timeScikitLearn, testenv.WriteFile(b, "labels", string(classes)),
		testenv.WriteFile(b, "scores", string(Must(binary.Append(nil, binary.LittleEndian, scores))))).Output()
	if err != nil {
		b.Skipf("needs scikit-learn in %s: %v", python, err)
	}
	var want, peerSeconds float64
	Must(fmt.Sscan(string(output), &want, &peerSeconds))
	var evaluating time.Duration
	for b.Loop() {
		b.StopTimer()
		runtime.GC()
		b.StartTimer()
		gold, system := Must(NewGold(labels...)), Must(NewScoredSystem("s", scores...))
		start := time.Now()
		Near(b, "auc", Must(Evaluate(gold, []*System{system}, "auc")).Value("s", "auc"), want, 1e-9)
		evaluating += time.Since(start)
	}
	b.ReportMetric(peerSeconds, "peer-s")
	b.ReportMetric(peerSeconds*float64(b.N)/b.Elapsed().Seconds(), "x-sklearn")
	b.ReportMetric(peerSeconds*float64(b.N)/evaluating.Seconds(), "x-Evaluate-alone")
}

func BenchmarkScaleOfScores(b *testing.B) {
	tasktest.Scale(b, "MeasuresCurveAndWorst", 20_000, func(rows int) func() error {
		_, labels, scores := simulatedScores(rows)
		gold, systems := Must(NewGold(labels...)), []*System{Must(NewScoredSystem("s", scores...))}
		return func() error {
			res := Must(Evaluate(gold, systems))
			res.Worst("s", "average_precision", 10)
			_, err := ROCCurve(res, "s")
			return err
		}
	})
}
