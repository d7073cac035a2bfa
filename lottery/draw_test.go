package lottery_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/lottery"
)

func TestAHundredPlayersRaceForOnePrize(t *testing.T) {
	conform(t, cards(1), func(t *testing.T, r *rig) {
		r.tally(r.race(100, r.crowd), map[string]int{"card": 1, "sold_out": 99})
		if awards, issued := r.number("SELECT COUNT(*) FROM awards"), r.number("SELECT issued FROM pools"); awards != 1 || issued != 1 {
			t.Errorf("%d awards and a counter of %d, want 1 and 1", awards, issued)
		}
	})
}

func TestStockIsDrawnToItsLastUnit(t *testing.T) {
	conform(t, cards(700), func(_ *testing.T, r *rig) {
		r.tally(r.race(1000, r.crowd), map[string]int{"card": 700, "sold_out": 300})
	})
}

func TestAKeyHasOneAnswer(t *testing.T) {
	conform(t, cards(10), func(t *testing.T, r *rig) {
		request := r.request("ann")
		racing := r.race(40, func(int) lottery.Request { return request })
		r.tally(racing, map[string]int{"card": 40})
		first := racing["card"][0]
		r.draws("ann", "card")

		moved, gone := request, request
		moved.Fix.Point = geo.Move(shenzhen, 3, 0)
		gone.Place = nil
		replays := append([]outcome{r.send(moved), r.send(gone)}, racing["card"]...)
		r.restart(0)
		r.setClock("2027-02-07T00:00:00+08:00")
		for _, again := range append(replays, r.send(request), r.send(request)) {
			if diff := cmp.Diff(first.Result, again.Result); diff != "" {
				t.Fatal(diff)
			}
		}
		if n := r.number("SELECT COUNT(*) FROM awards"); n != 2 {
			t.Errorf("%d awards, want 2", n)
		}
	})
}

func TestAKeyBelongsToOnePointAndOnePlayer(t *testing.T) {
	conform(t, cards(10), func(t *testing.T, r *rig) {
		request := r.request("oAbc")
		first := r.expect(request, "card")
		for _, change := range []func(*lottery.Request){
			func(q *lottery.Request) { q.POI = "elsewhere" },
			func(q *lottery.Request) { q.Task = "Rain" },
			func(q *lottery.Request) { q.Campaign = "autumn" },
		} {
			other := request
			change(&other)
			r.expect(other, "key_reused")
		}
		for _, player := range []string{"oabc", "oAbc ", "0Abc"} {
			request.Player = player
			if r.expect(request, "card").ID == first.ID {
				t.Errorf("%q got the award of oAbc", player)
			}
		}
	})
}

func TestTriesHoldForAPlayerAPointAndARound(t *testing.T) {
	conform(t, `
rounds: ["11:00-13:00", "19:00-21:00"]
prizes: [{id: card, name: Card, kind: item}]
tasks: [{id: rain, pois: stores, tries: 3, drops: [{prize: card, chance: 0.000000000001, stock: 5}]}]`, func(t *testing.T, r *rig) {
		atTheFountain := func(int) lottery.Request {
			request := r.request("ann")
			request.POI = "fountain"
			return request
		}
		got := r.race(30, atTheFountain)
		r.tally(got, map[string]int{"missed": 3, "already_tried": 27})
		r.retryAt(got["already_tried"][0], "2027-02-01T19:00:00+08:00")

		well := r.request("ann")
		well.POI = "well"
		missed := r.expect(well, "missed")
		if again := r.expect(well, "missed"); again.ID != missed.ID {
			t.Errorf("the miss %s was replayed as %s", missed.ID, again.ID)
		}
		tries := func(want []lottery.Try) {
			got, err := r.node().Tries(t.Context(), "ann", r.revision.Campaign)
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Error(err, diff)
			}
		}
		tries([]lottery.Try{{Task: "rain", POI: "fountain", Left: 0}, {Task: "rain", POI: "well", Left: 2}})

		r.setClock("2027-02-01T19:00:00+08:00")
		tries(nil)
		r.expect(atTheFountain(0), "missed")
	})
}

func TestEachDistrictAndRoundHasItsOwnPool(t *testing.T) {
	conform(t, `
rounds: ["11:00-13:00", "23:00-01:00"]
prizes: [{id: card, name: Card, kind: item}]
tasks: [{id: rain, pois: stores, per: [district, round], drops: [{prize: card, chance: 1, stock: 2}]}]`, func(t *testing.T, r *rig) {
		in := func(district string) lottery.Request {
			request := r.request("ann")
			request.Place.District = district
			return request
		}
		r.retryAt(r.draws("ann", "card", "card", "sold_out"), "2027-02-01T23:00:00+08:00")
		r.expect(in("south"), "card")
		r.expect(in("east"), "not_live")
		r.expect(in(""), "not_live")

		r.setClock("2027-02-01T13:00:00+08:00")
		r.retryAt(r.draws("ann", "not_live"), "2027-02-01T23:00:00+08:00")

		// The south's leftover does not carry over, and midnight does not end the round.
		r.setClock("2027-02-01T23:00:00+08:00")
		r.expect(in("south"), "card")
		r.setClock("2027-02-02T00:59:59+08:00")
		r.expect(in("south"), "card")
		r.expect(in("south"), "sold_out")

		task := &r.revision.Campaign.Tasks[0]
		round, _ := r.revision.Campaign.RoundAt(r.now())
		counters, err := r.node().Counters(t.Context(), "spring", round.Key)
		if err != nil || len(counters.Issued) != 1 || counters.Issued[task.Pool("card", round, "south")] != 2 {
			t.Errorf("the round's counters are %v (%v)", counters.Issued, err)
		}
	})
}

func TestStartIsInsideAndEndIsNot(t *testing.T) {
	conform(t, cards(10), func(_ *testing.T, r *rig) {
		r.setClock("2027-01-31T23:59:59.999+08:00")
		r.retryAt(r.draws("ann", "not_live"), "2027-02-01T00:00:00+08:00")
		r.wait(time.Millisecond)
		r.draws("ann", "card")
		r.setClock("2027-02-05T23:59:59.999+08:00")
		r.draws("ann", "card")
		r.wait(time.Millisecond)
		r.retryAt(r.draws("ann", "not_live"), "")
	})
}

func TestRangeIsMeasuredAcrossDatums(t *testing.T) {
	conform(t, "claim_radius: 50"+cards(10), func(t *testing.T, r *rig) {
		request := r.request("ann")
		request.Place.Point = geo.Point{Lat: 31.1774276, Lng: 121.5272106}
		request.Fix.Point = geo.Point{Lat: 31.175304, Lng: 121.531542}
		refusal := r.expect(request, "too_far").refusal
		if math.Round(refusal.DistanceMeters) != 475 || !strings.Contains(refusal.Hint, "gcj02") {
			t.Errorf("got %+v", refusal)
		}
		if n := r.number("SELECT (SELECT COUNT(*) FROM players) + (SELECT COUNT(*) FROM draws) + (SELECT COUNT(*) FROM tries)"); n != 0 {
			t.Errorf("a refusal wrote %d rows", n)
		}
		request.Fix.Datum = geo.GCJ02
		r.expect(request, "card")

		for meters, word := range map[float64]string{49.9: "card", 50.1: "too_far"} {
			request := r.request("bo")
			request.Fix = lottery.Fix{Point: geo.Move(shenzhen, meters, 0), AccuracyMeters: new(500.0)}
			r.expect(request, word)
		}
	})
}

func TestWhatDoesNotExistIsNotFound(t *testing.T) {
	conform(t, cards(10), func(_ *testing.T, r *rig) {
		campaign, task, point := r.request("ann"), r.request("ann"), r.request("ann")
		campaign.Campaign, task.Task, point.Place = "autumn", "snow", nil
		for _, request := range []lottery.Request{campaign, task, point} {
			r.expect(request, "not_found")
		}
		point.Revision, point.Set = 0, "" // a node that has yet to see the campaign cannot tell
		r.expect(point, lottery.ErrBehind.Error())
	})
}

func TestABadRequestSpoilsNoOther(t *testing.T) {
	conform(t, cards(100), func(t *testing.T, r *rig) {
		got := r.race(40, func(i int) lottery.Request {
			request := r.crowd(i)
			switch i % 8 {
			case 0:
				request.Player = strings.Repeat("x", 129)
			case 1:
				request.Player = "\xff"
			case 2:
				request.Fix.Point.Lat = math.NaN()
			case 3:
				request.Key = ""
			case 4:
				request.POI = strings.Repeat("x", 129)
			}
			return request
		})
		if len(got["card"]) != 15 {
			t.Errorf("%d draws won, want the 15 sound ones", len(got["card"]))
		}
	})
}

func TestADrawThatCannotBeStoredWinsNothing(t *testing.T) {
	conform(t, cards(1), func(t *testing.T, r *rig) {
		r.exec("ALTER TABLE awards RENAME TO away")
		request := r.request("ann")
		if got := r.send(request); got.refusal != nil || got.Award != nil || !strings.Contains(got.word, "commit draws") {
			t.Fatalf("got %+v, want a failure", got)
		}
		r.exec("ALTER TABLE away RENAME TO awards")
		r.expect(request, "card")
	})
}

func TestAwardsArePagedNewestFirst(t *testing.T) {
	conform(t, cards(10), func(t *testing.T, r *rig) {
		var want []lottery.Award
		for range 5 {
			want = append([]lottery.Award{*r.draws("ann", "card").Award}, want...)
			r.wait(time.Millisecond)
		}
		others := r.draws("bo", "card")

		var got []lottery.Award
		for page := (lottery.Page{Limit: 2}); len(got) < len(want); page.Before = got[len(got)-1].ID {
			awards, err := r.node().Awards(t.Context(), "ann", page)
			if err != nil || len(awards) == 0 || len(awards) > 2 {
				t.Fatal(err, awards)
			}
			got = append(got, awards...)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
		_, err := r.node().Award(t.Context(), "ann", others.ID)
		r.refused(err, "has no award")
	})
}
