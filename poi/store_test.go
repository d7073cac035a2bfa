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
	"github.com/redrain/redrain/poi/internal/store"
)

func TestUnknownSetNamesTheOthers(t *testing.T) {
	t.Parallel()
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		_, err := r.Census(t.Context(), "shops")
		wantMentions(t, fmt.Sprint(err), `no such POI set "shops"`, "none has been imported")
		r.load(shopsCSV("a", 2), ImportOptions{Set: "Shops"})
		r.load(shopsCSV("a", 3), ImportOptions{Set: "007"})
		err = r.ExportPOIs(t.Context(), io.Discard, ExportOptions{Set: "shops"})
		if !errors.Is(err, ErrNoSet) {
			t.Errorf("got %v, want ErrNoSet", err)
		}
		wantMentions(t, fmt.Sprint(err), "007, Shops")
		sets, err := r.Sets(t.Context())
		r.ok(err)
		wantSame(t, "sets", sets, []Set{{ID: "007", Points: 3}, {ID: "Shops", Points: 2}})
	})
}

func TestRevisionsMoveWithImportsOnly(t *testing.T) {
	t.Parallel()
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		r.load(shopsCSV("a", 2), ImportOptions{Set: "s"})
		first := r.snapshot()
		wantSame(t, "dry run", r.load(shopsCSV("b", 5), ImportOptions{Set: "s", Append: true, DryRun: true}).Total, 7)
		_, err := r.ImportDistricts(t.Context(), strings.NewReader(squareFeature("a", 1, 1, 1)), DistrictOptions{DryRun: true})
		r.ok(err)
		wantSame(t, "state after dry runs", newStoreRig(t, r.db).snapshot(), first)

		wantSame(t, "added", r.loadDistricts(squareFeature("a", 1, 1, 1)).Added, 1)
		second := r.snapshot()
		r.load(shopsCSV("a", 2), ImportOptions{Set: "s"})
		last, err := r.stored.Revision(t.Context())
		r.ok(err)
		if first.Revision == 0 || second.Revision <= first.Revision || last <= second.Revision {
			t.Errorf("the revisions were %d, %d, %d", first.Revision, second.Revision, last)
		}
		wantSame(t, "districts' revisions",
			[]int64{first.DistrictsRevision, r.snapshot().DistrictsRevision}, []int64{0, second.Revision})
	})
}

const threeChunks = 40_000

func TestImportsAtOnceNeitherMixNorLoseAnAppend(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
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
			interrupted := r.withClock(func() time.Time {
				if steps++; steps == step {
					cancel()
				}
				return time.Now()
			})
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

func TestScanOutlivesOneReplacementAndIsNeverShort(t *testing.T) {
	t.Parallel()
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		r.load(shopsCSV("a", threeChunks), ImportOptions{Set: "s"})
		version := r.snapshot().Sets[0].Version
		r.census("s")
		scanWhileReplacing := func() (seen int, err error) {
			err = r.stored.Scan(t.Context(), version, func(record chunk.Record) error {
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
			if seen, err := scanWhileReplacing(); !errors.Is(err, store.ErrSwept) {
				t.Errorf("a scan of a swept version saw %d points: %v", seen, err)
			}
		}
		wantSame(t, "versions", []int{r.versionsIn("poi_chunks"), r.versionsIn("poi_census")}, []int{2, 0})
		r.ok(r.withClock(func() time.Time { return time.Now().Add(16 * time.Minute) }).Sweep(t.Context()))
		wantSame(t, "versions later", r.versionsIn("poi_versions"), 1)
	})
}

func TestDamagedChunksAreReported(t *testing.T) {
	t.Parallel()
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		r.load(shopsCSV("a", 10), ImportOptions{Set: "s"})
		for _, damage := range []string{"UPDATE poi_chunks SET data = SUBSTR(data, 1, 40)", "DELETE FROM poi_chunks"} {
			execSQL(t, r.db, damage)
			if _, err := r.Census(t.Context(), "s"); !errors.Is(err, chunk.ErrDamaged) {
				t.Errorf("after %s: %v", damage, err)
			}
		}
	})
}
