package preference

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"
	"time"

	"evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/tasktest"
	"evalnb/internal/testenv"
)

// fastChatMethod follows the steps of FastChat's compute_bt: number the systems, count the distinct
// (a, b, outcome) rows with numpy.unique, and minimise the weighted log loss by L-BFGS-B.
// Its intervals refit 100 multinomial draws of those counts.
const fastChatMethod = `
import json, sys, time
import numpy as np, pandas as pd
from scipy.optimize import minimize
from scipy.special import expit

def tally(frame):
    codes, systems = pd.factorize(pd.concat([frame.model_a, frame.model_b]))
    halves = 1 + (frame.winner == "model_a").to_numpy(np.int32) - (frame.winner == "model_b").to_numpy(np.int32)
    rows = np.column_stack([*codes.reshape(2, -1), halves]).astype(np.int32)
    return systems, *np.unique(rows, axis=0, return_counts=True)

def fit(size, rows, counts):
    a, b, score = rows[:, 0], rows[:, 1], rows[:, 2] / 2
    def objective(x):
        p = expit(np.log(10) * (x[a] - x[b]))
        slope = np.log(10) * counts * (p - score)
        loss = -counts @ (score * np.log(p) + (1 - score) * np.log(1 - p))
        return loss, np.bincount(a, slope, size) - np.bincount(b, slope, size)
    found = minimize(objective, np.zeros(size), jac=True, method="L-BFGS-B", options={"maxiter": 100, "gtol": 1e-6})
    return 1000 + 400 * found.x

clock = [time.perf_counter()]
frame = pd.read_csv(sys.argv[1])
clock.append(time.perf_counter())
systems, rows, counts = tally(frame)
ratings = fit(len(systems), rows, counts)
clock.append(time.perf_counter())
for draw in np.random.default_rng(0).multinomial(len(frame), counts / len(frame), 100):
    fit(len(systems), rows, draw / len(frame))
clock.append(time.perf_counter())
reading, fitting, resampling = np.diff(clock)
json.dump(dict(Reading=reading, Fitting=fitting, Resampling=resampling, Ratings=dict(zip(systems, ratings))), sys.stdout)
`

func BenchmarkMillionVotesBesideFastChat(b *testing.B) {
	python := testenv.Peer(b, "EVALNB_PYTHON", "python3")
	if exec.Command(python, "-c", "import pandas, scipy").Run() != nil {
		b.Skip("needs pandas and scipy")
	}
	path := testenv.WriteFile(b, "votes.csv", simulated(1, 100, 1_000_000, 0))
	var peer struct {
		Reading, Fitting, Resampling float64
		Ratings                      map[string]float64
	}
	if err := json.Unmarshal(must(exec.Command(python, "-c", fastChatMethod, path).Output()), &peer); err != nil {
		b.Fatal(err)
	}
	var ratings *Ratings
	var fitting time.Duration
	for b.Loop() {
		battles := must(LoadBattles(path))
		start := time.Now()
		ratings = must(BradleyTerry(battles))
		fitting += time.Since(start)
	}
	for _, system := range ratings.Systems() {
		peertest.Near(b, system, ratings.Rating(system), peer.Ratings[system], 0.1) // the peer's optimiser stops early
	}
	whole, fit := b.Elapsed().Seconds()/float64(b.N), fitting.Seconds()/float64(b.N)
	b.ReportMetric(1000*fit, "ms/fit")
	b.ReportMetric(peer.Fitting/fit, "x-fit")
	b.ReportMetric((peer.Fitting+peer.Resampling)/fit, "x-fit-and-intervals")
	b.ReportMetric((peer.Reading+peer.Fitting)/whole, "x-from-file")
}

func BenchmarkScale(b *testing.B) {
	battlesOf := func(systems, count int) *Battles {
		return must(ReadBattles(strings.NewReader(simulated(1, systems, count, 0))))
	}
	tasktest.Scale(b, "reading", 50_000, func(size int) func() error {
		text := simulated(1, 50, size, 0)
		return func() error { _, err := ReadBattles(strings.NewReader(text)); return err }
	})
	tasktest.Scale(b, "clustered ratings", 50_000, func(size int) func() error {
		battles := battlesOf(50, size).Clustered("prompt")
		return func() error { _, err := BradleyTerry(battles); return err }
	})
	tasktest.Scale(b, "ratings by systems", 200, func(size int) func() error {
		battles := battlesOf(size, 100*size)
		return func() error { _, err := BradleyTerry(battles); return err }
	})
	tasktest.Scale(b, "win rates", 50_000, func(size int) func() error {
		battles := battlesOf(50, size)
		return func() error { _, err := Evaluate(battles, "system-0"); return err }
	})
}
