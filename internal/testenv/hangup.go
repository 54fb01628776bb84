package testenv

import (
	"os"
	"os/signal"
	"syscall"
	"testing"
)

// HeedHangUps lets the programs that a test starts receive SIGHUP. Under nohup they would inherit
// that it is ignored, whereas a signal that their parent catches starts out with its usual effect.
func HeedHangUps(tb testing.TB) {
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
		tb.Cleanup(func() { signal.Ignore(syscall.SIGHUP) })
	}
}
