package textfile

import (
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// procPath names an open file even if it has been replaced or deleted.
func procPath(file *os.File) string { return fmt.Sprint("/proc/self/fd/", file.Fd()) }

func reopen(file *os.File) (*os.File, error) { return os.Open(procPath(file)) }

// takeLease makes whoever opens the file to write wait until it is closed; see fcntl(2). It fails
// for a file that is open for writing or another user's, and on some file systems.
// The system announces a writer with SIGIO, which Go programs ignore.
func takeLease(file *os.File) bool {
	_, err := control(file, unix.F_SETLEASE, unix.F_RDLCK)
	return err == nil
}

func hasLease(file *os.File) bool {
	lease, err := control(file, unix.F_GETLEASE, 0)
	return err == nil && lease == unix.F_RDLCK
}

// control is fcntl for a file that another goroutine may close.
func control(file *os.File, command, argument int) (result int, err error) {
	raw, err := file.SyscallConn()
	if err != nil {
		return 0, err
	}
	if closed := raw.Control(func(fd uintptr) { result, err = unix.FcntlInt(fd, command, argument) }); closed != nil {
		return 0, closed
	}
	return result, err
}

// belongsToOthers is true of a file that this user neither owns nor may write to, such as a course's data.
func belongsToOthers(file *os.File) bool {
	info, err := file.Stat()
	if err != nil {
		return false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) != os.Geteuid() && unix.Access(procPath(file), unix.W_OK) != nil
}
