package worker

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"evalnb/kernel/internal/cell"
	"evalnb/kernel/internal/memory"
	"evalnb/kernel/internal/rt"
)

// limitMemory holds this process to so many bytes, unless that is 0.
func limitMemory(bytes int64) error {
	if bytes == 0 {
		return nil
	}
	memory.Limit(bytes)
	// The system's own limit ends what takes more in one step that nothing weighs.
	const ownNeeds = 512 << 20
	return capData(2*min(bytes, 1<<60) + ownNeeds)
}

// collectEarly keeps garbage from filling the memory: left alone, Go lets it grow as large as the live values.
func collectEarly() {
	if ceiling := memory.Ceiling(); ceiling > 0 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(ceiling / 5 * 4)
	}
}

// outOfMemory is why a cell was stopped.
type outOfMemory struct {
	used int64
	room memory.Room
}

func (e outOfMemory) Error() string {
	return fmt.Sprintf("out of memory: the cell was stopped with %s in use and only %s",
		memory.Amount(float64(e.used)), e.room)
}

// inPlaceOf keeps the calls that the cell was in when it was stopped.
func (e outOfMemory) inPlaceOf(interrupted *cell.Error) *cell.Error {
	report := cell.NewError("OutOfMemory", e.Error())
	report.Traceback = append(report.Traceback, interrupted.Traceback[1:]...)
	report.Traceback = append(report.Traceback, "hint: the variables are kept; set a large one to nil to free it")
	return report
}

// watchMemory stops a cell that is about to fill the memory step by step, until end is called.
func watchMemory(stop context.CancelCauseFunc) (end func()) {
	const (
		interval = 20 * time.Millisecond
		// Only growth is checked, so that a cell can still look at what fills the memory, or free it.
		growth = 32 << 20
	)
	ctx, end := context.WithCancel(context.Background())
	if !rt.GuardsMemory() {
		return end
	}
	go func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for checked := memory.Used(); ; {
			grants := memory.LargeGrants()
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
			}
			used := memory.Used()
			if used < checked+growth {
				checked = min(checked, used)
				continue
			}
			// The margin is what the cell may take before the next check has ended.
			room, fits := memory.FitsInPieces(float64(used / 8))
			switch {
			case fits:
				checked = memory.Used()
			case memory.LargeGrants() != grants:
				// Large values made during a collection outlive it, garbage or not, and each was weighed. Look again.
			default:
				stop(outOfMemory{memory.Used(), room})
				return
			}
		}
	}()
	return end
}
