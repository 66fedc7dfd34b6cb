package measure

import (
	"fmt"
	"io/fs"
	"math"
	"path"
	"strings"

	"syncscope/gpu/units"
)

// CheckRoom refuses a run that needs more memory than is free, less a margin for everything else.
func CheckRoom(where string, needed, free int64) error {
	const margin = 128 << 20
	if needed <= free-margin {
		return nil
	}
	return fmt.Errorf("the workload needs %s of %s memory and %s is free: use smaller sizes, fewer lanes or fewer copies of fresh memory, or close what else is using it",
		units.Bytes(needed), where, units.Bytes(free))
}

// HostAvailable is how much memory this process can take without swapping, and
// without being killed for passing the limit of a container or a batch job.
func HostAvailable(root fs.FS) int64 {
	number := func(file, key string, otherwise int64) int64 {
		text, _ := fs.ReadFile(root, file) // an absent file sets no limit
		_, rest, _ := strings.Cut(string(text), key)
		_, _ = fmt.Sscan(rest, &otherwise) // and neither does "max"
		return otherwise
	}
	const plenty = math.MaxInt64 >> 12
	available := number("proc/meminfo", "MemAvailable:", plenty) << 10
	membership, _ := fs.ReadFile(root, "proc/self/cgroup")
	_, group, _ := strings.Cut(string(membership), "0::")
	for group = path.Clean("/" + strings.TrimSpace(group)); ; group = path.Dir(group) {
		folder := path.Join("sys/fs/cgroup", group)
		// Cached files count against the limit too, but give way.
		available = min(available, number(folder+"/memory.max", "", plenty)-number(folder+"/memory.stat", "anon ", 0))
		if group == "/" {
			return available
		}
	}
}
