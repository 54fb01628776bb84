package lists

import "syscall"

// preferHugePages is only advice, so its failure doesn't matter.
func preferHugePages(memory []byte) { _ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) }
