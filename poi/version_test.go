package poi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/poi/internal/chunk"
)

const threeChunks = 40_000

// later returns the store as a process sees it once all leases have run out.
func (r storeRig) later() *Store {
	return &Store{db: r.db, now: func() time.Time { return time.Now().Add(versionLease + time.Minute) }}
}

func TestImportsAtOnceNeitherMixNorLoseAnAppend(t *testing.T) {
	testrig.EachEngine(t, func(t *testing.T, open testrig.Opener) {
		const importers, points = 6, 500
		var group sync.WaitGroup
		for i := range importers {
			r, file := newStoreRig(t, open()), shopsCSV(fmt.Sprint(i), points)
			group.Go(func() {
				for _, options := range []ImportOptions{{Set: "appended", Append: true}, {Set: "replaced"}} {
					if _, err := r.ImportPOIs(t.Context(), strings.NewReader(file), options); err != nil {
						t.Error(err)
					}
				}
			})
		}
		group.Wait()
		r := newStoreRig(t, open())
		wantSame(t, "appended", r.census("appended")[""], importers*points)
		rows := "\n" + r.rows("replaced")
		wantSame(t, "all rows, and those of one file", []int{strings.Count(rows, "\n") - 1, strings.Count(rows, rows[:3])}, []int{points, points})
	})
}

func TestInterruptedImportLeavesTheOldSet(t *testing.T) {
	file := shopsCSV("new", threeChunks)
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		r.load("id,lat,lng\nold,1,2\n", ImportOptions{Set: "s"})
		broken := io.MultiReader(strings.NewReader(file), iotest.ErrReader(io.ErrClosedPipe))
		if _, err := r.ImportPOIs(t.Context(), broken, ImportOptions{Set: "s", SkipInvalid: true}); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("a broken pipe gave %v", err)
		}
		// The clock is read for the draft, for each of its chunks, and twice to publish.
		for step := 1; step <= 6; step++ {
			ctx, cancel := context.WithCancel(t.Context())
			steps := 0
			interrupted := &Store{db: r.db, now: func() time.Time {
				if steps++; steps == step {
					cancel()
				}
				return time.Now()
			}}
			if _, err := interrupted.ImportPOIs(ctx, strings.NewReader(file), ImportOptions{Set: "s"}); err == nil {
				t.Errorf("the import outlived its cancellation at step %d", step)
			}
			cancel()
			wantSame(t, "rows", r.rows("s"), "old,,1,2,\n")
		}
		r.ok(r.Sweep(t.Context()))
		wantSame(t, "versions with chunks", r.versionsIn("poi_chunks"), 1)
	})
}

func TestSweepSparesARunningImportAndClearsADeadOne(t *testing.T) {
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		r.load("id,lat,lng\nold,1,2\n", ImportOptions{Set: "s"})
		d, err := r.newDraft(t.Context(), "s")
		r.ok(err)
		for range chunksPerDelete + 2 {
			r.ok(d.addChunk(t.Context(), []byte("points")))
		}
		r.ok(r.Sweep(t.Context()))
		wantSame(t, "versions while it runs", r.versionsIn("poi_chunks"), 2)
		r.ok(r.later().Sweep(t.Context()))
		wantSame(t, "versions after its lease", r.versionsIn("poi_chunks"), 1)
		for _, err := range []error{d.addChunk(t.Context(), []byte("more")), d.publish(t.Context(), 1, nil)} {
			if !errors.Is(err, errStalled) {
				t.Errorf("a swept draft went on with %v", err)
			}
		}
		r.ok(r.later().Sweep(t.Context()))
		wantSame(t, "rows", r.rows("s"), "old,,1,2,\n")
	})
}

func TestScanOutlivesOneReplacementAndIsNeverShort(t *testing.T) {
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		r.load(shopsCSV("a", threeChunks), ImportOptions{Set: "s"})
		version := r.snapshot().Sets[0].Version
		r.census("s")
		scanWhileReplacing := func() (seen int, err error) {
			err = r.scan(t.Context(), version, func(record chunk.Record) error {
				if want := fmt.Sprintf("a-%08d", seen); string(record.ID) != want {
					return fmt.Errorf("got %s, want %s", record.ID, want)
				}
				if seen++; seen == 1 {
					r.load(shopsCSV("b", 1), ImportOptions{Set: "s"})
				}
				return nil
			})
			return seen, err
		}
		if seen, err := scanWhileReplacing(); seen != threeChunks || err != nil {
			t.Errorf("the first scan saw %d points: %v", seen, err)
		}
		for range 2 {
			if seen, err := scanWhileReplacing(); !errors.Is(err, errSwept) {
				t.Errorf("a scan of a swept version saw %d points: %v", seen, err)
			}
		}
		wantSame(t, "versions", []int{r.versionsIn("poi_chunks"), r.versionsIn("poi_census")}, []int{2, 0})
		r.ok(r.later().Sweep(t.Context()))
		wantSame(t, "versions later", r.versionsIn("poi_versions"), 1)
	})
}

func TestDamagedChunksAreReported(t *testing.T) {
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		r.load(shopsCSV("a", 10), ImportOptions{Set: "s"})
		for _, damage := range []string{"UPDATE poi_chunks SET data = SUBSTR(data, 1, 40)", "DELETE FROM poi_chunks"} {
			r.ok(r.exec(t.Context(), damage))
			if _, err := r.Census(t.Context(), "s"); !errors.Is(err, chunk.ErrDamaged) {
				t.Errorf("after %s: %v", damage, err)
			}
		}
	})
}
