package memory

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheTightestLimitCounts(t *testing.T) {
	const gib = 1 << 30
	for _, c := range []struct {
		name  string
		files map[string]string
		held  holdings
		want  int64 // before the reserve
		limit string
	}{
		{name: "the machine", want: 9 * gib, limit: "machine"},
		{name: "memory that is not yet written", held: holdings{used: 15 * gib}, want: 2 * gib, limit: "machine"},
		{name: "a group above ours, with cached files", want: 3 * gib, limit: "4.0 GiB", files: map[string]string{
			"proc/self/cgroup":                 "0::/hub/ada\n",
			"sys/fs/cgroup/hub/ada/memory.max": "max\n",
			"sys/fs/cgroup/hub/memory.max":     "4294967296\n",
			"sys/fs/cgroup/hub/memory.current": "3221225472\n",
			"sys/fs/cgroup/hub/memory.stat":    "inactive_file 1073741824\nactive_file 1073741824\n",
		}},
		{name: "version 1, from inside a container", want: gib, limit: "2.0 GiB", files: map[string]string{
			"proc/self/cgroup":                           "5:cpu:/docker/1\n4:memory:/docker/1\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "2147483648\n",
			"sys/fs/cgroup/memory/memory.usage_in_bytes": "1073741824\n",
		}},
		{name: "version 1 without a limit", want: 9 * gib, limit: "machine", files: map[string]string{
			"proc/self/cgroup":                           "4:memory:/\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n",
		}},
		{name: "address space", want: 3 * gib, limit: "ulimit -v", files: map[string]string{
			"proc/self/limits": "Max data size  unlimited  unlimited  bytes\nMax address space  4294967296  unlimited  bytes\n",
			"proc/self/status": "VmSize:\t 1048576 kB\n",
		}},
	} {
		files := fstest.MapFS{"proc/meminfo": {Data: []byte(
			"MemTotal: 16777216 kB\nMemAvailable: 8388608 kB\nSwapTotal: 1048576 kB\nSwapFree: 1048576 kB\n")}}
		for name, content := range c.files {
			files[name] = &fstest.MapFile{Data: []byte(content)}
		}
		got := tightest(system{files}.bounds(), c.held, 1)
		if got.Bytes != c.want-reserve || !strings.Contains(got.Limit, c.limit) {
			t.Errorf("%s: got %v, want %d bytes of %s", c.name, got, c.want-reserve, c.limit)
		}
	}
}
