package config_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/testrig"
)

func openStore(t *testing.T, db *sqldb.DB) *config.Store {
	t.Helper()
	store, err := config.OpenStore(t.Context(), db)
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func add(t *testing.T, store *config.Store, oldNew ...string) *config.Revision {
	t.Helper()
	r := resolved(t, oldNew...)
	if err := store.Add(t.Context(), r); err != nil {
		t.Fatal(err)
	}
	return r
}

func wantStored(t *testing.T, store *config.Store, revisions ...*config.Revision) {
	t.Helper()
	for _, want := range revisions {
		got, err := store.Revision(t.Context(), want.Campaign.ID, want.Number)
		if err != nil {
			t.Fatal(err)
		}
		same(t, want, got)
	}
}

func TestStoreKeepsRevisions(t *testing.T) {
	t.Parallel()
	testrig.EachDatabase(t, func(t *testing.T, db *sqldb.DB) {
		store := openStore(t, db)
		first := add(t, store, "name: Walk", `name: 红包🧧'; --`, "tries: 1", "per: [district]")
		second, upper := add(t, store), add(t, store, "id: walk", "id: Walk")
		same(t, []int64{1, 2, 1}, []int64{first.Number, second.Number, upper.Number})
		wantStored(t, openStore(t, db), first, second, upper)
		for id, number := range map[string]int64{"walk": 3, "Walk": 2, "WALK": 1, first.Campaign.ID + " ": 1} {
			if _, err := store.Revision(t.Context(), id, number); !errors.Is(err, config.ErrNotFound) {
				t.Errorf("revision %d of %q: got %v", number, id, err)
			}
		}
		if err := store.Add(t.Context(), &config.Revision{Campaign: first.Campaign}); err == nil {
			t.Error("stored a per-district task without districts")
		}
	})
}

func TestRacingWritersAgree(t *testing.T) {
	t.Parallel()
	testrig.EachDatabase(t, func(t *testing.T, db *sqldb.DB) {
		store := openStore(t, db)
		revisions, secrets := make([]*config.Revision, 12), make([]string, 12)
		var writers errgroup.Group
		for i := range revisions {
			revisions[i] = resolved(t, "name: Walk", fmt.Sprint("name: Walk ", i))
			writers.Go(func() error { return store.Add(t.Context(), revisions[i]) })
			writers.Go(func() (err error) {
				secrets[i], err = store.Secret(t.Context(), "app")
				return err
			})
		}
		if err := writers.Wait(); err != nil {
			t.Fatal(err)
		}
		wantStored(t, store, revisions...)
		same(t, 13, add(t, store).Number)

		other, err := store.Secret(t.Context(), "App")
		if err != nil || len(slices.Compact(secrets)) != 1 || len(secrets[0]) < 32 || other == secrets[0] {
			t.Fatalf("got secrets %q and %q, error %v", secrets, other, err)
		}
	})
}
