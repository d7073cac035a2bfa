package redisstore

import (
	"errors"
	"testing"
	"time"

	"github.com/redrain/redrain/internal/redisdb"
	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

func TestALateWriteChangesNoAnswerAndReturnsNoTry(t *testing.T) {
	db, err := redisdb.Open(testrig.StartRedis(t).URL())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	store, try := &Store{DB: db}, tables.TryKey{Player: "ann"}
	keyOf := func(key string) tables.DrawKey { return tables.DrawKey{Player: "ann", Key: key} }
	read := func() *Batch {
		batch, err := store.Read(t.Context(), []tables.DrawKey{keyOf("a")}, []tables.TryKey{try})
		if err != nil {
			t.Fatal(err)
		}
		return batch
	}
	miss := func(batch *Batch, key, id string, at rules.Millis) error {
		batch.PutMiss(tables.Draw{DrawKey: keyOf(key), ID: id}, try, tables.TryKey{}, rules.Sighting{SeenAt: at}, time.Hour)
		return errors.Join(batch.Save(t.Context()), batch.Faults["ann"])
	}
	sameKey, otherKey := read(), read()
	if miss(read(), "a", "first", 2) != nil || miss(read(), "b", "second", 3) != nil || miss(otherKey, "c", "late", 1) != nil {
		t.Fatal("a new key was refused")
	}
	if miss(sameKey, "a", "late", 1) == nil {
		t.Error("a key took a second answer")
	}
	if got := read(); got.Misses[keyOf("a")].ID != "first" || got.Tries[try] != 2 || got.Seen["ann"].SeenAt != 3 {
		t.Errorf("got %+v", got)
	}
}
