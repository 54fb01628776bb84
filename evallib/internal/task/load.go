package task

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/progress"
)

// loadSystems loads the file of each system that the patterns match, several at a time.
func loadSystems[System any](patterns []string, load func(name, path string) (System, error)) ([]System, error) {
	files, err := textfile.SystemFiles(patterns...)
	if err != nil {
		return nil, err
	}
	systems := make([]System, len(files))
	err = Parallel("loading systems", len(files), func(i int) (err error) {
		systems[i], err = load(files[i].Name, files[i].Path)
		return err
	})
	if err != nil {
		return nil, err
	}
	return systems, nil
}

// Parallel calls work(0) … work(n-1) on all cores, under a progress label, and returns the error of
// the lowest failing index. A user's function must not be called this way: see [Serial].
func Parallel(label string, n int, work func(i int) error) error {
	task := progress.Start(label, int64(n))
	defer task.Finish()
	var (
		next    atomic.Int64
		failed  atomic.Bool
		workers sync.WaitGroup
		crash   atomic.Value
	)
	errs := make([]error, n)
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			// A panic here would end the process, and a notebook's variables with it.
			defer func() {
				if cause := recover(); cause != nil {
					failed.Store(true)
					crash.CompareAndSwap(nil, fmt.Sprint(cause))
				}
			}()
			for !failed.Load() {
				i := int(next.Add(1)) - 1
				if i >= n {
					return
				}
				if errs[i] = cmp.Or(work(i), task.Add(1)); errs[i] != nil {
					failed.Store(true)
				}
			}
		})
	}
	workers.Wait()
	if cause := crash.Load(); cause != nil {
		panic(cause)
	}
	return cmp.Or(errs...)
}

// Serial is [Parallel] on the caller's goroutine, where a user's function may panic.
func Serial(label string, n int, work func(i int) error) error {
	task := progress.Start(label, int64(n))
	defer task.Finish()
	for i := range n {
		if err := cmp.Or(work(i), task.Add(1)); err != nil {
			return err
		}
	}
	return nil
}

// CheckArguments refuses a missing gold standard or system.
func CheckArguments[Gold, System any](gold *Gold, systems []*System) error {
	switch {
	case gold == nil:
		return errors.New("the gold standard is nil; load it first")
	case len(systems) == 0:
		return errors.New("there is no system to evaluate")
	case slices.Contains(systems, nil):
		return fmt.Errorf("system %d of %d is nil", slices.Index(systems, nil)+1, len(systems))
	}
	return nil
}
