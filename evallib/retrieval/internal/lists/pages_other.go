//go:build !linux

package lists

func preferHugePages([]byte) {}
