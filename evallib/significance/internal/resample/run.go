// Package resample draws shuffles and bootstrap samples, and tallies statistics over them.
//
// Every random bit is a function of the seed and of the number of its shuffle, so
// the outcome doesn't depend on how the work is divided.
package resample

import (
	"runtime"

	"golang.org/x/sync/errgroup"

	"evalnb/evallib/progress"
)

// Lanes is the number of parts that a job is dealt into, whatever the number of cores.
// A lane's batches run one after another, so state kept per lane needs no lock.
const Lanes = 32

// A Job is a number of steps, done in batches.
type Job struct {
	Label        string
	Steps, Batch int
	Serial       bool // stay on the caller's goroutine, as a user's function must
}

// A Batch is the steps From up to To.
type Batch struct {
	Lane, From, To int
	task           *progress.Task
}

// Len is the number of steps.
func (b Batch) Len() int { return b.To - b.From }

// Interrupted returns an error if a long batch should stop.
func (b Batch) Interrupted() error { return b.task.Add(0) }

// BatchSize keeps a batch brief when each step takes about cost operations.
func BatchSize(cost int) int { return min(max((1<<20)/max(cost, 1), 1), 2048) }

// Run calls work for each batch, until one fails or the job is interrupted.
func (j Job) Run(work func(Batch) error) error {
	task := progress.Start(j.Label, int64(j.Steps))
	defer task.Finish()
	batches := (j.Steps-1)/j.Batch + 1
	runBatches := func(first, stride int) error {
		for i := first; i < batches; i += stride {
			b := Batch{i % Lanes, i * j.Batch, min((i+1)*j.Batch, j.Steps), task}
			if err := work(b); err != nil {
				return err
			}
			if err := task.Add(int64(b.Len())); err != nil {
				return err
			}
		}
		return nil
	}
	if j.Serial || batches == 1 {
		return runBatches(0, 1)
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for lane := range min(Lanes, batches) {
		group.Go(func() error {
			if err := task.Add(0); err != nil {
				return err
			}
			return runBatches(lane, Lanes)
		})
	}
	return group.Wait()
}

// Grid makes rows of zeros.
func Grid(rows, length int) [][]float64 {
	grid, all := make([][]float64, rows), make([]float64, rows*length)
	for i := range grid {
		grid[i] = all[i*length : (i+1)*length : (i+1)*length]
	}
	return grid
}

// RunWith is [Job.Run] for work that needs space of its own. newWork makes a function with
// such space, which is then used for many batches, but never for two at once.
func (j Job) RunWith(newWork func() func(Batch) error) error {
	idle := make(chan func(Batch) error, Lanes)
	return j.Run(func(batch Batch) error {
		var work func(Batch) error
		select {
		case work = <-idle:
		default:
			work = newWork()
		}
		defer func() { idle <- work }()
		return work(batch)
	})
}
