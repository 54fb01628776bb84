package worker

import "golang.org/x/sys/unix"

// capData has the system refuse this process more than so many bytes of data.
func capData(bytes int64) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_DATA, &limit); err != nil {
		return err
	}
	most := min(limit.Cur, uint64(bytes))
	return unix.Setrlimit(unix.RLIMIT_DATA, &unix.Rlimit{Cur: most, Max: most})
}
