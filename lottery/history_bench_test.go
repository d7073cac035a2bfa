package lottery_test

import (
	"fmt"
	"testing"

	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/lottery"
)

// BenchmarkDrawWithHistory shows that a draw's cost depends neither on the
// number of awards nor on the player's own. The veteran holds a tenth of them.
// Nor does listing a player's awards depend on those of others.
func BenchmarkDrawWithHistory(b *testing.B) {
	const campaign = `
limits: {wins: 100000000, wins_per_day: 100000000}
prizes: [{id: card, name: Card, kind: item, per_user: 100000000}]
tasks: [{id: rain, pois: stores, drops: [{prize: card, chance: 1, stock: 1000000000}]}]`
	testrig.BenchmarkEngines(b, func(b *testing.B, newDatabase testrig.Engine) {
		for _, awards := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprintf("awards=%d", awards), func(b *testing.B) {
				r := newRig(b, newDatabase(b), campaign)
				r.fillHistory(awards)
				b.Run("newcomer", func(b *testing.B) { r.winMany(b.N, 1, r.crowd) })
				b.Run("veteran", func(b *testing.B) { r.winMany(b.N, 1, r.only("veteran")) })
				b.Run("veteran's wallet", func(b *testing.B) {
					for b.Loop() {
						r.must(errorOf(r.nodes[0].Awards(b.Context(), "veteran", lottery.Page{Limit: 50})))
						r.must(errorOf(r.nodes[0].Orders(b.Context(), lottery.OrderFilter{Player: "veteran", Open: true, Page: lottery.Page{Limit: 200}})))
					}
				})
				b.Run("wallet", func(b *testing.B) {
					for b.Loop() {
						if page, err := r.nodes[0].Awards(b.Context(), fmt.Sprint("past", 10_000_000+awards/2), lottery.Page{Limit: 50}); err != nil || len(page) != 1 {
							b.Fatalf("got %d awards: %v", len(page), err)
						}
					}
				})
			})
		}
	})
}

func TestABulkHistoryIsASoundLedger(t *testing.T) {
	conform(t, cards(1001), func(t *testing.T, r *rig) {
		r.fillHistory(1000)
		if count := r.draws("veteran", "card").Award.NthOfPrize; count != 101 {
			t.Errorf("the veteran holds %d cards, want 101", count)
		}
		r.draws("ann", "sold_out")
	})
}

// makeThousand makes a table of that name, whose column n counts from 0 to 999.
func (r *rig) makeThousand() {
	r.exec("CREATE TABLE digits (d BIGINT)")
	r.exec("INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)")
	r.exec("CREATE TABLE thousand AS SELECT 100*a.d + 10*b.d + c.d AS n FROM digits a, digits b, digits c")
}

// fillHistory writes what some thousands of wins would have, without drawing them.
func (r *rig) fillHistory(awards int) {
	r.makeThousand()
	now, veterans := r.now().UnixMilli(), awards/10
	r.exec(`INSERT INTO awards SELECT CONCAT('00', 10000000 + n), CASE WHEN n < ? THEN 'veteran' ELSE CONCAT('past', 10000000 + n) END,
		'spring', 1, 0, 'rain', CONCAT('past', 10000000 + n), 'north', 0, '', 'card', 'item', 'Card', '', 0, '', '', '', '',
		CASE WHEN n < ? THEN n + 1 ELSE 1 END, CASE WHEN n < ? THEN n + 1 ELSE 1 END, 'won', ?, 0, 0, '', 1, 0, '', ''
		FROM (SELECT 1000*a.n + b.n AS n FROM thousand a, thousand b WHERE a.n < ?) AS numbers ORDER BY n`,
		veterans, veterans, veterans, now, awards/1000)
	r.exec("INSERT INTO events SELECT id, 1, campaign, 'award.won', 'won', 1, won_at, '', '', 'delivered', 'default', 2, 0, 1, '', '' FROM awards")
	r.exec("INSERT INTO draws SELECT player, poi, id, campaign, task, poi, round, 1 FROM awards")
	r.exec("INSERT INTO tries SELECT player, campaign, round, task, poi, 1 FROM awards")
	r.exec("INSERT INTO players SELECT player, 0, ?, ?, ?, 0 FROM awards GROUP BY player", shenzhen.Lat, shenzhen.Lng, now)
	r.exec(`INSERT INTO standings SELECT player, 'spring', prize, kind, wins, wins, ?
		FROM (SELECT player, COUNT(*) AS wins FROM awards GROUP BY player) AS counts,
		(SELECT '' AS prize, '' AS kind UNION ALL SELECT 'card', 'item') AS subjects ORDER BY player, prize`, now)
	r.exec("INSERT INTO pools VALUES ('spring', 0, 'rain', '', 'card', 'item', '', ?, 0, ?, 0, 0, 0, 0, 0, 0)", r.revision.Campaign.Tasks[0].Drops[0].Stock, awards)
}
