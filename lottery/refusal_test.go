package lottery_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/lottery"
)

// standAt puts both the player and the point of a new request somewhere.
func (r *rig) standAt(player string, point geo.Point) lottery.Request {
	request := r.request(player)
	request.Fix.Point, request.Place.Point = point, point
	return request
}

// playerRows prints every row that a draw can write.
func (r *rig) playerRows() string {
	var all strings.Builder
	for _, table := range []string{"players", "draws", "tries", "standings", "pools", "supplies", "awards", "coupons"} {
		rows, err := r.db.QueryxContext(r.Context(), "SELECT * FROM "+table)
		r.must(err)
		for rows.Next() {
			row, err := rows.SliceScan()
			r.must(err)
			fmt.Fprintln(&all, table, row)
		}
		r.must(rows.Err())
	}
	return all.String()
}

// One request starts with every cause of refusal, and loses them one by one.
func TestRefusalsComeInOrderAndChangeNothing(t *testing.T) {
	campaign := func(limits, quota string, stock int) string {
		return fmt.Sprintf(`
limits: {max_accuracy: 50, %s}
prizes: [{id: card, name: Card, kind: item, rate: 1/h, %s}]
tasks: [{id: rain, pois: stores, drops: [{prize: card, chance: 1, stock: %d}]}]`, limits, quota, stock)
	}
	conform(t, campaign("wins: 1, cooldown: 1h", "per_user: 1", 1), func(t *testing.T, r *rig) {
		first := r.request("ann")
		first.Fix.AccuracyMeters = new(50.0)
		r.expect(first, "card")
		r.changes(r.node().SetBlocked(t.Context(), "ann", true))
		r.changes(r.node().Pause(t.Context(), "spring", ""))
		r.expect(first, "card")

		q := r.standAt("ann", geo.Move(shenzhen, 9000, 0))
		q.POI, q.Fix.Point = first.POI, shenzhen
		edit := func(limits, quota string, stock int) func() {
			return func() { r.must(r.publish(campaign(limits, quota, stock))); q.Revision = r.revision.Number }
		}
		for _, step := range []struct {
			word string
			mend func()
		}{
			{"blocked", func() { r.changes(r.node().SetBlocked(t.Context(), "ann", false)) }},
			{"not_live", func() { r.changes(r.node().Resume(t.Context(), "spring", "")) }},
			{"inaccurate", func() { q.Fix.AccuracyMeters = new(5.0) }},
			{"too_far", func() { q.Fix.Point = q.Place.Point }},
			{"too_fast", func() { r.wait(2 * time.Minute) }},
			{"already_tried", func() { q.POI = "well" }},
			{"limit_reached", edit("cooldown: 1h", "per_user: 1", 1)},
			{"cooling_down", edit("wins: 9", "per_user: 1", 1)},
			{"sold_out", edit("wins: 9", "per_user: 1, cooldown: 1h", 2)},
			{"limit_reached", edit("wins: 9", "cooldown: 1h", 2)},
			{"cooling_down", edit("wins: 9", "per_user: 9", 2)},
			{"held_back", func() { r.wait(time.Hour) }},
		} {
			before := r.playerRows()
			r.expect(q, step.word)
			if after := r.playerRows(); after != before {
				t.Fatalf("%s changed\n%sto\n%s", step.word, before, after)
			}
			step.mend()
		}
		r.expect(q, "card")
	})
}

func TestTravelIsNoFasterThanTheLimit(t *testing.T) {
	beijing, shanghai := geo.Point{Lat: 39.9042, Lng: 116.4074}, geo.Point{Lat: 31.2304, Lng: 121.4737}
	conform(t, cards(99), func(t *testing.T, r *rig) {
		r.expect(r.standAt("ann", beijing), "card")
		r.wait(time.Second)
		r.expect(r.standAt("ann", geo.Move(beijing, 30, 0)), "card")
		r.expect(r.standAt("ann", geo.Move(beijing, 529, 0)), "card")
		r.expect(r.standAt("ann", geo.Move(beijing, 28, 0)), "too_fast")
		r.wait(time.Minute)
		arrival := r.expect(r.standAt("ann", shanghai), "too_fast").refusal.RetryAt
		if hours := arrival.Sub(r.now()).Hours(); math.Abs(hours-1067.0/300) > 0.03 {
			t.Errorf("1,067 km take %.2f hours at 300 km/h", hours)
		}
		r.nowMillis.Store(arrival.UnixMilli() - 1)
		r.expect(r.standAt("ann", shanghai), "too_fast")
		r.wait(time.Millisecond)
		r.expect(r.standAt("ann", shanghai), "card")

		// A clock that steps back and returns gives no time to travel in.
		r.wait(-5 * time.Hour)
		r.expect(r.standAt("ann", shanghai), "card")
		r.wait(5 * time.Hour)
		r.expect(r.standAt("ann", beijing), "too_fast")

		r.tally(r.race(2, func(i int) lottery.Request { return r.standAt("bo", []geo.Point{beijing, shanghai}[i]) }),
			map[string]int{"card": 1, "too_fast": 1})
		r.must(r.publish("limits: {max_speed: 0}" + cards(99)))
		r.expect(r.standAt("ann", beijing), "card")
	})
}

func TestAnAccuracyMustBeReportedAndGoodEnough(t *testing.T) {
	conform(t, "limits: {max_accuracy: 200}"+cards(9), func(_ *testing.T, r *rig) {
		r.draws("ann", "inaccurate")
		// Phones report a negative accuracy for a position that they do not trust.
		for meters, word := range map[float64]string{0: "card", 200: "card", 200.1: "inaccurate", -1: "inaccurate", math.NaN(): "inaccurate"} {
			request := r.request("ann")
			request.Fix.AccuracyMeters = &meters
			r.expect(request, word)
		}
	})
}

func TestABlockStopsOnePlayerOnEveryNode(t *testing.T) {
	conform(t, cards(9), func(t *testing.T, r *rig) {
		won := r.draws("ann", "card")
		for _, player := range []string{"ann", "never seen"} {
			r.changes(r.node().SetBlocked(t.Context(), player, true))
			r.retryAt(r.draws(player, "blocked", "blocked"), "")
		}
		r.draws("Ann", "card")
		_, err := r.node().Award(t.Context(), "ann", won.ID)
		r.must(err)

		r.changes(r.node().SetBlocked(t.Context(), "never seen", false))
		r.draws("never seen", "card")
		if blocks, err := r.node().Blocks(t.Context()); err != nil || len(blocks) != 1 || blocks[0].Player != "ann" {
			t.Errorf("the block list is %v (%v)", blocks, err)
		}
	})
}
