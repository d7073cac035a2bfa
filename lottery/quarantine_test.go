package lottery_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/lottery"
)

// cardsAndLattes always wins. Task cafe takes imported codes.
const cardsAndLattes = `
prizes: [{id: card, kind: item}, {id: latte, kind: coupon, codes: imported}]
tasks:
  - {id: rain, pois: stores, per: [district], drops: [{prize: card, chance: 1, stock: 100000000}]}
  - {id: cafe, pois: stores, drops: [{prize: latte, chance: 1, stock: 1000}]}`

// addAutumn publishes a second campaign, and gives spring its codes.
func (r *rig) addAutumn() {
	autumn := r.draft(strings.Replace(head, "id: spring", "id: autumn", 1) + cards(1000))
	autumn.Base, autumn.Number = 0, 1
	r.must(r.node().Publish(r.Context(), autumn))
	_, err := r.importCodes("latte", "SECRET1\nSECRET2\nSECRET3\nSECRET4\n")
	r.must(err)
}

func (r *rig) newPlayer() string { return fmt.Sprint("player", r.serial.Add(1)) }

func (r *rig) inAutumn() lottery.Request {
	request := r.crowd(0)
	request.Campaign = "autumn"
	return request
}

func (r *rig) inCafe() lottery.Request { return r.requestIn("cafe", r.newPlayer()) }

func (r *rig) inSouth() lottery.Request {
	request := r.crowd(0)
	request.Place.District = "south"
	return request
}

func (r *rig) ofAnn() lottery.Request { return r.request("ann") }

// wantOnlySpoiledFail sends one batch in which every fourth draw is spoiled, and the others must win.
func (r *rig) wantOnlySpoiledFail(spoiled func() lottery.Request, cause string) {
	r.Helper()
	requests := make([]lottery.Request, 32)
	for i := range requests {
		if requests[i] = r.crowd(0); i%4 == 3 {
			requests[i] = spoiled()
		}
	}
	results, errs := r.nodes[0].DrawInOneBatch(r.Context(), requests)
	for i, err := range errs {
		_, refused := errors.AsType[*lottery.Refusal](err)
		switch {
		case i%4 != 3 && (err != nil || results[i].Award == nil):
			r.Fatalf("the sound draw %d gave %+v (%v)", i, results[i], err)
		case i%4 == 3 && (refused || results[i].ID != "" || !strings.Contains(fmt.Sprint(err), cause) || strings.Contains(err.Error(), "SECRET")):
			r.Fatalf("the spoiled draw %d gave %+v (%v), want an error with %q", i, results[i], err, cause)
		}
	}
}

// countTransactions counts attempts at batches, each of which reads its own stripe of the config lock.
func countTransactions(statements []testrig.Statement) int {
	return len(slices.DeleteFunc(statements, func(s testrig.Statement) bool {
		return !strings.Contains(s.SQL, "FROM config_locks") && !strings.Contains(s.SQL, "JOIN config_locks") || s.Args[0] == int64(0)
	}))
}

func TestDamageFailsOnlyTheDrawsThatNeedItsRows(t *testing.T) {
	damages := []struct {
		name, engine   string // "" is all
		damage, repair string
		spoiled        func(*rig) lottery.Request
		cause          string
	}{
		{
			name: "a missing code", spoiled: (*rig).inCafe, cause: `imported code number 2 of prize "latte" is missing`,
			damage: "UPDATE codes SET position = 9 WHERE position = 2", repair: "UPDATE codes SET position = 2 WHERE position = 9",
		},
		{
			name: "a code given before", spoiled: (*rig).inCafe, cause: `the next code of prize "latte" was given out before`,
			damage: "INSERT INTO coupons VALUES ('SECRET3', 'x')", repair: "DELETE FROM coupons WHERE award = 'x'",
		},
		{
			name: "a revision", spoiled: (*rig).inAutumn, cause: `campaign "autumn", task "rain": revision 1 cannot be read`,
			damage: "UPDATE publications SET terms = CONCAT('x', terms) WHERE campaign = 'autumn'",
			repair: "UPDATE publications SET terms = SUBSTR(terms, 2) WHERE campaign = 'autumn'",
		},
		{
			name: "a player", engine: "sqlite", spoiled: (*rig).ofAnn, cause: "read players",
			damage: "INSERT INTO players VALUES ('ann', 0, 'north', 0, 0, 0)", repair: "DELETE FROM players WHERE player = 'ann'",
		},
		{
			name: "a player's wins", engine: "sqlite", spoiled: (*rig).ofAnn, cause: "read standings",
			damage: "UPDATE player_rows SET b = 'one' WHERE player = 'ann' AND part = 's'", repair: "UPDATE player_rows SET b = 1 WHERE b = 'one'",
		},
		{
			name: "a pool", engine: "sqlite", spoiled: (*rig).inSouth, cause: "read pools",
			damage: "INSERT INTO pools VALUES ('spring', 0, 'rain', 'south', 'card', 'item', '', 1, 0, 'none', 0, 0, 0, 0, 0, 0)",
			repair: "DELETE FROM pools WHERE district = 'south'",
		},
		{
			name: "a supply", engine: "sqlite", spoiled: (*rig).inCafe, cause: "read supplies",
			damage: "UPDATE supplies SET bucket_at = 'noon'", repair: "UPDATE supplies SET bucket_at = 0",
		},
		{
			name: "a row that the database refuses", engine: "mysql", spoiled: (*rig).ofAnn, cause: "write awards",
			damage: "ALTER TABLE awards ADD CONSTRAINT no_ann CHECK (player <> 'ann')", repair: "ALTER TABLE awards DROP CONSTRAINT no_ann",
		},
	}
	for _, ledger := range []string{"sqlite", "mysql", "redis"} {
		t.Run(ledger, func(t *testing.T) {
			t.Parallel()
			var recorder testrig.Recorder
			engine, redisURL := testrig.MySQL, ""
			switch ledger {
			case "sqlite":
				engine = testrig.SQLite
			case "redis":
				redisURL = testrig.RedisClusterURL(t)
			}
			r := newRedisRig(t, recorder.Watch(engine(t)), redisURL, cardsAndLattes)
			r.addAutumn()
			r.expect(r.inCafe(), "latte")
			for _, d := range damages {
				if cmp.Or(d.engine, r.db.DriverName()) != r.db.DriverName() {
					continue
				}
				t.Log(d.name)
				spoiled := func() lottery.Request { return d.spoiled(r) }
				r.exec(d.damage)
				r.wantOnlySpoiledFail(spoiled, d.cause)
				if n := countTransactions(recorder.During(func() { r.wantOnlySpoiledFail(spoiled, d.cause) })); n != 1 {
					t.Errorf("once the damage was known, a batch took %d transactions", n)
				}
				if last := r.nodes[0].DrawFailures(); !last.DamageAt.Equal(r.now()) || last.Campaign != spoiled().Campaign || !last.CommitAt.IsZero() {
					t.Errorf("the failure was noted as %+v", last)
				}
				r.exec(d.repair)
				if result, err := r.nodes[0].Draw(t.Context(), spoiled()); err != nil || result.Award == nil {
					t.Fatalf("after the repair, a lone draw gave %+v (%v)", result, err)
				}
				r.wait(5 * time.Second)
			}
			_, errs := r.nodes[0].DrawInOneBatch(t.Context(), []lottery.Request{r.ofAnn(), r.inAutumn(), r.inSouth()})
			r.must(errors.Join(errs...))
			if faults := r.verify(); len(faults) > 0 {
				t.Errorf("verify: %+v", faults)
			}
		})
	}
}

func TestAKeyIsReplayedWhileItsPrizeIsInQuarantine(t *testing.T) {
	r := newRig(t, testrig.SQLite(t), cardsAndLattes)
	r.addAutumn()
	first := r.inCafe()
	won := r.expect(first, "latte")
	r.exec("DELETE FROM codes WHERE position = 3")
	results, errs := r.nodes[0].DrawInOneBatch(t.Context(), []lottery.Request{r.inCafe(), r.inCafe(), r.inCafe(), first})
	if errs[0] != nil || results[0].Award.Code != "SECRET2" || errs[1] == nil || errs[2] == nil || results[3].ID != won.ID {
		t.Errorf("got %+v and %v", results, errs)
	}
}

func TestAFaultOfTheWholeDatabaseSplitsNoBatch(t *testing.T) {
	testrig.EachEngine(t, func(t *testing.T, open testrig.Opener) {
		var recorder testrig.Recorder
		r := newRig(t, recorder.Watch(open), cards(100))
		r.exec("ALTER TABLE events RENAME TO gone")
		var errs []error
		draw := func() { _, errs = r.nodes[0].DrawInOneBatch(t.Context(), []lottery.Request{r.ofAnn(), r.crowd(0)}) }
		if n := countTransactions(recorder.During(draw)); n != 1 || slices.Contains(errs, nil) {
			t.Errorf("%d transactions gave %v", n, errs)
		}
		if last := r.nodes[0].DrawFailures(); last.CommitAt.IsZero() || !last.DamageAt.IsZero() {
			t.Errorf("the failure was noted as %+v", last)
		}
		r.exec("ALTER TABLE gone RENAME TO events")
		draw()
		r.must(errors.Join(errs...))
	})
}

func TestADamagedKeyInRedisFailsOnlyItsPlayer(t *testing.T) {
	t.Parallel()
	var recorder testrig.Recorder
	server := testrig.StartRedis(t)
	r := newRedisRig(t, recorder.Watch(testrig.MySQL(t)), server.URL(), strings.Replace(sureAndHopeless, "stock: 10", "stock: 1000", 1))
	for i, d := range []struct{ key, value, cause string }{
		{"seen", "{", "a value cannot be read"},
		{"tries:*", "no hash", "WRONGTYPE"},
		{"recent", "no sorted set", "WRONGTYPE"}, // which only the write meets
	} {
		r.wait(time.Second)
		player := fmt.Sprint("ann", i)
		miss := func() lottery.Request { return r.requestIn("drought", player) }
		r.expect(miss(), "missed")
		r.must(server.Set(t.Context(), server.Keys(t.Context(), "*:"+player+":"+d.key).Val()[0], d.value, 0).Err())
		if n := countTransactions(recorder.During(func() { r.wantOnlySpoiledFail(miss, d.cause) })); n != 1 {
			t.Errorf("%s: the batch took %d transactions, and so rolled again", d.key, n)
		}
		if last := r.nodes[0].DrawFailures(); !last.DamageAt.Equal(r.now()) {
			t.Errorf("%s: the failure was noted as %+v", d.key, last)
		}
	}
}

func TestAnUnreadableRevisionStopsNoOtherCampaignsUpkeep(t *testing.T) {
	t.Parallel()
	server := testrig.StartRedis(t)
	r := newRig(t, testrig.MySQL(t), strings.Replace(cardsAndLattes, "chance: 1", "chance: 0", 1))
	r.addAutumn()
	r.exec("UPDATE publications SET terms = 'x' WHERE campaign = 'autumn'")
	r.draws("ann", "missed")

	r.useRedis(server.URL())
	r.draws("bo", "missed")
	r.must(r.publish(strings.Replace(head, "2027-02-06", "2027-03-06", 1) + cardsAndLattes))
	r.refused(r.node().Prune(t.Context()), `campaign "autumn"`)
	if left := server.TTL(t.Context(), server.Keys(t.Context(), "*bo:key:*").Val()[0]).Val(); left < 30*24*time.Hour {
		t.Errorf("a miss of the extended campaign is kept for %s", left)
	}

	r.setClock("2027-04-01T00:00:00+08:00")
	r.refused(r.node().Prune(t.Context()), `campaign "autumn"`)
	r.wantRows("0 0 0")
	_, err := r.node().Counters(t.Context(), "spring", 0)
	r.must(errors.Join(err, r.node().Expire(t.Context())))
}

// BenchmarkDrawsBesideDamage times sound draws, in full batches of which a tenth fails.
// The worst case is "players": each of those draws has a damaged row of its own.
func BenchmarkDrawsBesideDamage(b *testing.B) {
	for _, name := range []string{"sqlite/none", "sqlite/code", "sqlite/revision", "sqlite/players", "mysql/none", "mysql/code", "mysql/revision"} {
		b.Run(name, func(b *testing.B) {
			ledger, damage, _ := strings.Cut(name, "/")
			r := newLedgerRig(b, ledger, cardsAndLattes)
			r.addAutumn()
			r.exec("DELETE FROM codes")
			r.exec("UPDATE publications SET terms = 'x' WHERE campaign = 'autumn'")
			spoiled := map[string]func() lottery.Request{"code": r.inCafe, "revision": r.inAutumn, "players": func() lottery.Request {
				b.StopTimer()
				defer b.StartTimer()
				request := r.stranger(0)
				r.exec("INSERT INTO players VALUES (?, 0, 'north', 0, 0, 0)", request.Player)
				return request
			}}[damage]
			b.ResetTimer()
			for start, sound := r.now(), 0; sound < b.N; {
				r.nowMillis.Store(start.Add(b.Elapsed()).UnixMilli()) // so that quarantines end
				requests := make([]lottery.Request, 256)
				for i := range requests {
					if requests[i] = r.stranger(i); i%10 == 9 && spoiled != nil {
						requests[i] = spoiled()
					}
				}
				results, errs := r.nodes[0].DrawInOneBatch(b.Context(), requests)
				for i, result := range results {
					if result.Award != nil {
						sound++
					} else if i%10 != 9 {
						b.Fatal(errs[i])
					}
				}
			}
		})
	}
}
