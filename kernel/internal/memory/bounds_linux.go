package memory

import (
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
)

func bounds() []bound { return system{os.DirFS("/")}.bounds() }

// A system is the files in which Linux reports its limits.
type system struct{ files fs.FS }

func (s system) bounds() []bound { return slices.Concat(s.machine(), s.groups(), s.rlimits()) }

// read gives nothing for a file that is missing, as that of a limit which doesn't apply is.
func (s system) read(name string) string {
	content, _ := fs.ReadFile(s.files, name)
	return string(content)
}

// number returns the number after a label at the start of a line. It fails for "max" and "unlimited".
func number(text, label string) (n int64, ok bool) {
	for line := range strings.Lines(text) {
		rest, found := strings.CutPrefix(line, label)
		if !found {
			continue
		}
		digits, unit, _ := strings.Cut(strings.TrimSpace(rest), " ")
		n, err := strconv.ParseInt(digits, 10, 64)
		if unit == "kB" {
			n *= 1024
		}
		return n, err == nil
	}
	return 0, false
}

func (s system) machine() []bound {
	info := s.read("proc/meminfo")
	total, _ := number(info, "MemTotal:")
	available, ok := number(info, "MemAvailable:")
	if !ok {
		return nil
	}
	swap, _ := number(info, "SwapTotal:")
	swapFree, _ := number(info, "SwapFree:")
	return []bound{{name: "the machine's memory", total: total + swap, free: available + swapFree}}
}

func (s system) rlimits() (found []bound) {
	limits := s.read("proc/self/limits")
	for _, r := range []struct{ limit, usage, name string }{
		{"Max address space", "VmSize:", "this process's address space (ulimit -v)"},
		{"Max data size", "VmData:", "this process's data segment (ulimit -d)"},
	} {
		if total, ok := number(limits, r.limit); ok {
			used, _ := number(s.read("proc/self/status"), r.usage)
			found = append(found, bound{name: r.name, total: total, free: total - used, addresses: true})
		}
	}
	return found
}

// A hierarchy is where one version of control groups keeps its figures.
type hierarchy struct{ root, limit, usage, statPrefix string }

var (
	version1 = hierarchy{"sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"}
	version2 = hierarchy{"sys/fs/cgroup", "memory.max", "memory.current", ""}
)

// groups gives the limits of the process's control group and of those above it.
// In a container, the root is often the only one that can be read.
func (s system) groups() (found []bound) {
	for line := range strings.Lines(s.read("proc/self/cgroup")) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(rest, ":")
		h := version2
		if slices.Contains(strings.Split(controllers, ","), "memory") {
			h = version1
		} else if controllers != "" {
			continue
		}
		for group = path.Join("/", group); ; group = path.Dir(group) {
			found = append(found, s.group(h, path.Join(h.root, group))...)
			if group == "/" {
				break
			}
		}
	}
	return found
}

func (s system) group(h hierarchy, folder string) []bound {
	total, ok := number(s.read(path.Join(folder, h.limit)), "")
	if !ok || total > math.MaxInt64/2 { // version 1 writes "none" as a huge number
		return nil
	}
	used, _ := number(s.read(path.Join(folder, h.usage)), "")
	// The usage includes cached files, which give way.
	stat := s.read(path.Join(folder, "memory.stat"))
	active, _ := number(stat, h.statPrefix+"active_file ")
	inactive, _ := number(stat, h.statPrefix+"inactive_file ")
	name := "the " + Amount(float64(total)) + " that this container or session may use"
	return []bound{{name: name, total: total, free: total - used + active + inactive}}
}
