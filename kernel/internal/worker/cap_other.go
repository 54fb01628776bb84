//go:build !linux

package worker

// capData does nothing here: only Linux counts mapped memory, which Go's is, against that limit.
func capData(int64) error { return nil }
