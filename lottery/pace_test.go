package lottery_test

import (
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/lottery"
)

func pacedCards(stock int, pace string) string {
	return strings.Replace(cards(stock), "chance: 1", "chance: 1, pace: "+pace, 1)
}

// releases sets the clock on a day of February, and has a crowd take the cards
// that are due by then. The rest are told the time of the next.
func (r *rig) releases(clock string, due int, next string) {
	r.Helper()
	r.setClock("2027-02-" + clock + "+08:00")
	want := map[string]int{"card": due, "held_back": 12 - due}
	if due == 0 {
		delete(want, "card")
	}
	got := r.race(12, r.crowd)
	r.tally(got, want)
	r.retryAt(got["held_back"][0], "2027-02-"+next+"+08:00")
}

func TestEvenPaceWithinEachRound(t *testing.T) {
	campaign := strings.Replace(pacedCards(6, "even"), "pois:", "per: [round], pois:", 1)
	conform(t, `rounds: ["12:00-13:00", "23:30-00:30"]`+campaign, func(_ *testing.T, r *rig) {
		r.releases("01T12:00:00", 1, "01T12:10:00")
		r.releases("01T12:09:59.999", 0, "01T12:10:00")
		r.releases("01T12:30:00", 3, "01T12:40:00")
		r.restart(0)
		r.releases("01T12:15:00", 0, "01T12:40:00")
		r.setClock("2027-02-01T12:50:00+08:00")
		r.draws("ann", "card", "card", "sold_out")
		r.releases("02T00:00:00", 4, "02T00:10:00")
	})
}

func TestEvenPaceCountsOnlyOpenTime(t *testing.T) {
	// Ten open hours for four cards: one every two and a half.
	conform(t, `rounds: ["12:00-13:00", "19:00-20:00"]`+pacedCards(4, "even"), func(_ *testing.T, r *rig) {
		r.releases("01T12:00:00", 1, "02T12:30:00")
		r.releases("02T12:29:59.999", 0, "02T12:30:00")
		r.releases("02T12:30:00", 1, "03T19:00:00")
		r.releases("03T12:59:59.999", 0, "03T19:00:00")
		r.releases("03T19:00:00", 1, "04T19:30:00")
	})
}

func TestABucketHoldsAcrossNodesRestartsAndClocks(t *testing.T) {
	for name, campaign := range map[string]string{
		"pace": pacedCards(100, "3/s"),
		"rate": strings.Replace(cards(100), "kind: item", "kind: item, rate: 3/s", 1),
	} {
		t.Run(name, func(t *testing.T) {
			conform(t, campaign, func(_ *testing.T, r *rig) {
				r.releases("01T12:00:00", 3, "01T12:00:00.334")
				r.restart(0)
				r.restart(1)
				r.must(r.publish(campaign))
				r.releases("01T12:00:00.333", 0, "01T12:00:00.334")
				r.releases("01T12:00:00.334", 1, "01T12:00:00.667")
				r.releases("01T12:00:01", 2, "01T12:00:01.334")
				r.releases("01T11:00:00", 0, "01T12:00:01.334")

				// Idle time fills it only once, and so does time that passes twice.
				r.setClock("2027-02-01T15:00:00+08:00")
				r.draws("ann", "card")
				r.releases("01T14:00:00", 2, "01T15:00:00.334")
				r.releases("01T15:00:00", 0, "01T15:00:00.334")
			})
		})
	}
}

func TestPaceIsForEachPoolAndRateForAll(t *testing.T) {
	conform(t, `
prizes: [{id: card, name: Card, kind: item, rate: 5/m}]
tasks:
  - {id: rain, pois: stores, per: [district], drops: [{prize: card, chance: 1, stock: 99, pace: 2/h}]}
  - {id: snow, pois: stores, drops: [{prize: card, chance: 1, stock: 99}]}`, func(_ *testing.T, r *rig) {
		r.releases("01T12:00:00", 2, "01T12:30:00")
		r.tally(r.race(9, func(i int) lottery.Request {
			request := r.crowd(i)
			request.Place.District = "south"
			return request
		}), map[string]int{"card": 2, "held_back": 7})
		r.expect(r.requestIn("snow", "ann"), "card")
		r.retryAt(r.expect(r.requestIn("snow", "ann"), "held_back"), "2027-02-01T12:00:12+08:00")
	})
}

func TestTheFallbackTakesWhatIsClosedWhileItLasts(t *testing.T) {
	conform(t, `
prizes: [{id: card, name: Card, kind: item, per_user: 1}, {id: pin, name: Pin, kind: item}]
tasks: [{id: rain, pois: stores, drops: [{prize: pin, fallback: true, stock: 4}, {prize: card, chance: 1, stock: 2, pace: 1/m}]}]`,
		func(_ *testing.T, r *rig) {
			r.draws("ann", "card")
			r.draws("bo", "pin") // held back
			r.wait(time.Minute)
			r.draws("ann", "pin") // closed to her
			r.draws("bo", "card")
			r.wait(time.Minute)
			r.draws("cy", "pin", "pin", "sold_out")
		})
}
