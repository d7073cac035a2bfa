package collector

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/redrain/redrain/config"
)

func TestCountsByDistrictWithASharedPool(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := start(t, spring)
		r.change(func() { r.counters.Issued[cards("east", 1)], r.counters.Issued[lattes()] = 4, 30 })
		const tail = `"stale":false,"as_of":"2000-01-01T01:00:01Z"}` + "\n"
		for got, want := range map[string]string{
			string(r.Board(r.layout).Districts().Body): `{"districts":[{"id":"east","name":"EAST","remaining":76},{"id":"west","name":"WEST","remaining":80}],`,
			string(r.Board(r.layout).District("east", "EAST").Body): `{"id":"east","name":"EAST","remaining":76,"tasks":[` +
				`{"campaign":"spring","task":"rain","remaining":6,"drops":[{"prize":"card","remaining":6}]},` +
				`{"campaign":"spring","task":"coffee","remaining":70,"drops":[{"prize":"latte","remaining":70,"shared":true}]}],` +
				`"next_round":{"campaign":"spring","start":"2000-01-01T03:00:00Z","end":"2000-01-01T04:00:00Z"},`,
		} {
			if got != want+tail {
				t.Errorf("got %swant %s", got, want+tail)
			}
		}
	})
}

func TestRoundsTurnAtTheNanosecondWithoutARefresh(t *testing.T) {
	now := at(1)
	r := newRig(t, func() time.Time { return now }, spring)
	r.counters.Issued[cards("east", 1)], r.counters.Issued[lattes()] = 4, 30
	if err := r.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		now       time.Time
		remaining int64
		live      string
		nextHour  int // 0 for none
		tasks     int
	}{
		{at(1).Add(-1), 0, "", 1, 2},
		{at(1), 76, "rain coffee", 3, 2},
		{at(2).Add(-1), 76, "rain coffee", 3, 2},
		{at(2), 0, "", 3, 2},
		{at(3).Add(-1), 0, "", 3, 2},
		{at(3), 80, "rain coffee", 0, 2}, // new cards, and the same lattes
		{at(4).Add(-1), 80, "rain coffee", 0, 2},
		{at(4), 0, "", 0, 0},
	} {
		now = c.now
		got, nextHour := r.want("east", c.remaining, c.live), 0
		if got.NextRound != nil {
			nextHour = got.NextRound.Start.Hour()
		}
		if nextHour != c.nextHour || len(got.Tasks) != c.tasks {
			t.Errorf("at %s: next round at %d and %d tasks, want %d and %d", now, nextHour, len(got.Tasks), c.nextHour, c.tasks)
		}
	}
}

func TestSoldOutAndPausedTasksLeaveAfterOneRefresh(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := start(t, spring)
		r.change(func() { r.counters.Issued[cards("east", 1)] = 12 }) // more than the stock, as after an edit
		r.want("east", 100, "coffee")
		r.want("west", 110, "rain coffee")
		r.want("", 0, "coffee") // a point in no district has no pool of rain's
		r.change(func() { r.counters.Paused["coffee"] = true })
		r.want("west", 10, "rain")
		r.change(func() { r.counters.Paused = map[string]bool{"": true} })
		r.want("west", 0, "")
		r.change(func() { r.counters.Paused, r.counters.Issued[lattes()] = nil, 100 })
		r.want("west", 10, "rain")
		r.want("east", 0, "")
	})
}

func TestCouponsEndWithTheirCodes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := start(t, strings.Replace(spring, "merchant: cafe", "merchant: cafe, codes: imported", 1))
		r.want("east", 10, "rain")
		r.change(func() { r.counters.CodesLeft["latte"] = 7 })
		r.want("east", 17, "rain coffee")
	})
}

func TestCouponsEndWhenTheyExpire(t *testing.T) {
	now := at(3).Add(30*time.Minute - 1)
	r := newRig(t, func() time.Time { return now }, strings.Replace(spring, "merchant: cafe", "merchant: cafe, expires: 2000-01-01 03:30", 1))
	if !r.want("east", 110, "rain coffee").Stale {
		t.Error("counts that were never read are not stale")
	}
	now = now.Add(1)
	r.want("east", 10, "rain")
}

func TestStaleAndBack(t *testing.T) {
	for name, trouble := range map[string]func(context.Context) error{
		"refused": func(context.Context) error { return errors.New("connection refused") },
		"silent":  func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := start(t, spring)
				r.change(func() { r.counters.Issued[lattes()] = 30 })
				fresh, tag := r.want("east", 80, "rain coffee"), r.Board(r.layout).Districts().ETag
				r.change(func() { r.trouble, r.counters.Issued[lattes()] = trouble, 40 })
				time.Sleep(refreshTimeout)
				if got := r.want("east", 80, "rain coffee"); !got.Stale || !got.AsOf.Equal(fresh.AsOf) || r.Board(r.layout).Districts().ETag == tag {
					t.Errorf("want the old counts and time, stale and under a new tag: %+v", got)
				}
				r.change(func() { r.trouble = nil })
				time.Sleep(refreshTimeout)
				if got := r.want("east", 70, "rain coffee"); got.Stale || !got.AsOf.After(fresh.AsOf) {
					t.Errorf("want fresh counts: %+v", got)
				}
			})
		})
	}
}

func TestRequestsCostNoReadsAndOneEncoding(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ended := strings.NewReplacer("id: spring", "id: past", "2000-01", "1999-01").Replace(spring)
		r := start(t, spring, strings.Replace(spring, "id: spring", "id: summer", 1), ended)
		for range 10 {
			var requests sync.WaitGroup
			var bodies [50]*byte
			for i := range bodies {
				requests.Go(func() { bodies[i] = &r.Board(r.layout).District("east", "").Body[0] })
			}
			requests.Wait()
			for _, body := range bodies {
				if body != bodies[0] {
					t.Fatal("one snapshot was encoded twice")
				}
			}
			time.Sleep(time.Second)
		}
		r.change(func() {
			if r.reads != 2*11 {
				t.Errorf("%d reads, want one a second for each of two live campaigns", r.reads)
			}
		})
		if live := r.Board(r.layout).AppendLive(nil, 0, "east", "summer"); len(live) != 2 {
			t.Errorf("summer has the live tasks %v, want two", live)
		}
	})
}

func TestRelaxedCountsAreOlderAndRecoverAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, time.Now, spring)
		relaxedUntil := time.Now().Add(6500 * time.Millisecond)
		r.options.Relaxed = func() bool { return time.Now().Before(relaxedUntil) }
		go r.Run(t.Context())
		for second, want := range []time.Duration{0, 1, 2, 3, 4, 0, 1, 0, 0} {
			synctest.Wait()
			if age, stale := r.Lag(); age != want*time.Second || stale {
				t.Errorf("at %d s the counts are %s old, and stale is %t", second, age, stale)
			}
			time.Sleep(time.Second)
		}
	})
}

func TestASetIsLiveWhileAnyOfItsPoolsHasStock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := start(t, spring)
		for _, step := range []struct {
			empty config.Pool
			live  int
		}{{lattes(), 1}, {cards("west", 3), 1}, {cards("east", 1), 1}, {cards("west", 1), 0}} {
			r.change(func() { r.counters.Issued[step.empty] = 100 })
			board := r.Board(r.layout)
			if all, own, other := board.LiveSets(""), board.LiveSets("spring"), board.LiveSets("other"); len(all) != step.live || len(own) != step.live || other == nil || len(other) > 0 {
				t.Errorf("once %v is empty, the live sets are %v, %v and %v", step.empty, all, own, other)
			}
		}
	})
}

func TestATaskKeepsItsSetUntilTheNewOneIsBuilt(t *testing.T) {
	var layout *Layout
	for _, step := range [][2]string{{"unbuilt", ""}, {"old", "old"}, {"unbuilt", "old"}, {"unbuilt", "old"}, {"new", "new"}} {
		campaign, err := config.Parse([]byte(`{id: c, name: C, time_zone: UTC, start: 2027-01-01, end: 2027-02-01, ` +
			`prizes: [{id: p, kind: item}], tasks: [{id: t, pois: ` + step[0] + `, drops: [{prize: p, chance: 1, stock: 1}]}]}`))
		if err != nil {
			t.Fatal(err)
		}
		layout = NewLayout(config.NewCatalog(&config.Revision{Campaign: campaign}), twoDistricts{}, layout)
		if got := layout.Set("c", "t"); got != step[1] || (got == "") != (len(layout.bySet) == 0) {
			t.Errorf("moved to %s, the task lies on %q, want %q", step[0], got, step[1])
		}
	}
}

func TestADistrictIsEncodedAsEncodingJSONWould(t *testing.T) {
	id := rapid.StringMatching(`[A-Za-z0-9_-]{1,8}`)
	drop := rapid.Custom(func(t *rapid.T) dropCount {
		return dropCount{id.Draw(t, "prize"), rapid.Int64().Draw(t, "left"), rapid.Bool().Draw(t, "shared")}
	})
	task := rapid.Custom(func(t *rapid.T) taskCount {
		return taskCount{id.Draw(t, "campaign"), id.Draw(t, "task"), rapid.Int64().Draw(t, "left"), rapid.SliceOfN(drop, 1, 3).Draw(t, "drops")}
	})
	rapid.Check(t, func(t *rapid.T) {
		detail := districtDetail{
			districtSummary{rapid.String().Draw(t, "id"), rapid.String().Draw(t, "name"), rapid.Int64().Draw(t, "left")},
			append([]taskCount{}, rapid.SliceOfN(task, 0, 3).Draw(t, "tasks")...),
			rapid.SampledFrom([]*nextRound{nil, {"spring", at(1), at(2)}}).Draw(t, "next"),
		}
		if got, want := detail.open(), openObject(detail); !bytes.Equal(got, want) {
			t.Fatalf("got  %s\nwant %s", got, want)
		}
	})
}
