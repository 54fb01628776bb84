package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// untilStopped gives a context that ends at Ctrl-C, at SIGTERM, and when the terminal closes.
func untilStopped(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := signal.NotifyContext(parent, os.Interrupt, syscall.SIGTERM)
	if signal.Ignored(syscall.SIGHUP) { // as under nohup
		return ctx, cancel
	}
	// A closing terminal can hang up twice. The signal stays caught, so that the second doesn't end the program.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	go func() {
		select {
		case <-hangups:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

// untilFirstStop is [untilStopped] for a command that may be slow to wind up: a second Ctrl-C ends the program at once.
func untilFirstStop(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := untilStopped(parent)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
