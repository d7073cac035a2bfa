package lottery_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/lottery"
)

// BenchmarkEditWithManyPools publishes edits while draws go on, in the last of 32 rounds in each
// of which 100,000 places have issued. It reports the longest that a draw took, beside that without an edit.
func BenchmarkEditWithManyPools(b *testing.B) {
	const terms = `
rounds: ["00:00-03:00", "03:00-06:00", "06:00-09:00", "09:00-12:00", "12:00-15:00", "15:00-18:00", "18:00-21:00", "21:00-24:00"]
prizes: [{id: cash, name: Cash, kind: cash, min: 1, max: 5}]
tasks: [{id: rain, pois: stores, per: [poi, round], drops: [{prize: cash, chance: 1, stock: %d, budget: %d}]}]`
	places := make([]string, config.MaxPlaces)
	for i := range places {
		places[i] = fmt.Sprint("p", 1_000_000+i)
	}
	testrig.BenchmarkEngines(b, func(b *testing.B, newDatabase testrig.Engine) {
		r := newRig(b, newDatabase(b), cards(1))
		stock := 1000
		publish := func(more int) {
			stock += more
			revision := r.draft(fmt.Sprintf(terms, stock, 3*stock))
			revision.Places["rain"] = places
			r.must(r.nodes[1].Publish(b.Context(), revision))
			r.revision = revision
		}
		publish(0)
		r.setClock("2027-02-04T21:01:00+08:00") // so soon after a round's end, an edit looks at two
		r.fillPools(32)
		for _, edit := range []struct {
			name string
			run  func()
		}{
			{"none", func() { time.Sleep(time.Second) }},
			{"top-up", func() { publish(10) }},
			{"lowering", func() { publish(-10) }},
		} {
			b.Run(edit.name, func(b *testing.B) {
				stop := r.keepDrawing(places)
				for b.Loop() {
					edit.run()
				}
				b.ReportMetric(float64(stop().Microseconds())/1000, "longest-draw-ms")
			})
		}
	})
}

// fillPools gives each place one win of 3.00 in each of the first rounds, but writes no awards.
func (r *rig) fillPools(rounds int) {
	r.makeThousand()
	drop := r.revision.Campaign.Tasks[0].Drops[0]
	for _, round := range r.revision.Campaign.RoundsOf(nil)[:rounds] {
		r.exec(`INSERT INTO pools (campaign, round, task, district, prize, kind, currency, stock, budget, issued, spent, bucket_missing, bucket_at, issued_at, per_poi)
			SELECT 'spring', ?, 'rain', CONCAT('p', 1000000 + n), 'cash', 'cash', 'CNY', ?, ?, 1, 300, 0, 0, ?, 1
			FROM (SELECT 1000*a.n + b.n AS n FROM thousand a, thousand b WHERE a.n < ?) AS numbers ORDER BY n`,
			round.Key, drop.Stock, drop.BudgetMinor, round.Start.UnixMilli(), config.MaxPlaces/1000)
	}
}

// keepDrawing has four players win at the places until stop, which returns the longest that one waited.
func (r *rig) keepDrawing(places []string) (stop func() time.Duration) {
	template := r.request("")
	win := func() time.Duration {
		request, n := template, r.serial.Add(1)
		request.Player, request.POI = fmt.Sprint("player", n), places[int(n)%len(places)]
		request.Place = &lottery.Place{District: "north", Point: shenzhen}
		start := time.Now()
		if result, err := r.nodes[0].Draw(r.Context(), request); err != nil || result.Award == nil {
			r.Errorf("a draw gave %+v: %v", result, err)
		}
		return time.Since(start)
	}
	win() // the node reads the revision
	var stopped atomic.Bool
	var players sync.WaitGroup
	var longest [4]time.Duration
	for i := range longest {
		players.Go(func() {
			for last := false; !last && !r.Failed(); time.Sleep(time.Millisecond) {
				last = stopped.Load() // one more, which meets the new revision
				longest[i] = max(longest[i], win())
			}
		})
	}
	return func() time.Duration {
		stopped.Store(true)
		players.Wait()
		return max(longest[0], longest[1], longest[2], longest[3])
	}
}
