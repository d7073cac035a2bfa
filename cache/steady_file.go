package cache

import (
	"cmp"
	"os"

	"golang.org/x/sync/errgroup"
)

const syncEveryBytes = 32 << 20

// steadyFile syncs while it is written. The disk then works beside the build
// and not after it, and the ledger's syncs never queue behind gigabytes.
type steadyFile struct {
	*os.File
	unsynced int
	syncing  errgroup.Group
}

func (f *steadyFile) Write(p []byte) (int, error) {
	if f.unsynced += len(p); f.unsynced > syncEveryBytes {
		if err := f.syncing.Wait(); err != nil {
			return 0, err
		}
		f.unsynced = 0
		f.syncing.Go(f.File.Sync)
	}
	return f.File.Write(p)
}

// Sync also reports an earlier sync's failure, which the system tells only once.
func (f *steadyFile) Sync() error { return cmp.Or(f.syncing.Wait(), f.File.Sync()) }
