package memory

import "golang.org/x/sys/unix"

func bounds() []bound {
	total, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return nil
	}
	// The system compresses and swaps other programs' memory, so all of it counts as free.
	return []bound{{name: "the machine's memory", total: int64(total), free: int64(total)}}
}
