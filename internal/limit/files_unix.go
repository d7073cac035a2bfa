//go:build unix

package limit

import (
	"math"
	"syscall"
)

// spareFiles leaves a quarter of the process's files to databases, segments and outgoing requests.
func spareFiles() int {
	var files syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files) != nil {
		return math.MaxInt
	}
	return int(min(files.Cur, math.MaxInt32)) / 4 * 3
}
