package store

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/poi/internal/chunk"
)

func TestMain(m *testing.M) { testrig.Main(m) }

func TestSweepSparesARunningImportAndClearsADeadOne(t *testing.T) {
	testrig.EachDatabase(t, func(t *testing.T, db *sqldb.DB) {
		ctx, now := t.Context(), time.Now()
		must := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		s, err := Open(ctx, db, func() time.Time { return now })
		must(err)
		versionsAfterSweep := func() (count int) {
			must(s.Sweep(ctx))
			must(db.GetContext(ctx, &count, "SELECT COUNT(DISTINCT version) FROM poi_chunks"))
			return count
		}
		must(s.Write(ctx, "s", nil, 1, func(put Put) error { return put(chunk.Record{ID: []byte("old"), Lat: 1, Lng: 2}) }))
		d, err := s.newDraft(ctx, "s")
		must(err)
		for range chunksPerDelete + 2 {
			must(d.addChunk(ctx, []byte("points")))
		}
		if count := versionsAfterSweep(); count != 2 {
			t.Errorf("%d versions while the import runs", count)
		}
		now = now.Add(versionLease + time.Minute)
		if count := versionsAfterSweep(); count != 1 {
			t.Errorf("%d versions after its lease", count)
		}
		for _, err := range []error{d.addChunk(ctx, []byte("more")), d.publish(ctx, 1, nil)} {
			if !errors.Is(err, errStalled) {
				t.Errorf("a swept draft went on with %v", err)
			}
		}
		must(s.Sweep(ctx))
		var left string
		must(s.Read(ctx, "s", func(version int64) error {
			return s.Scan(ctx, version, func(r chunk.Record) error {
				left += fmt.Sprintf("%s %d %d;", r.ID, r.Lat, r.Lng)
				return nil
			})
		}))
		if left != "old 1 2;" {
			t.Errorf("the set holds %q", left)
		}
	})
}
