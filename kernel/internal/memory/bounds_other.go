//go:build !linux && !darwin

package memory

func bounds() []bound { return nil }
