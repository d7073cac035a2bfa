package lottery_test

import (
	"io/fs"
	"testing"
	"time"

	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/lottery"
)

func TestANewEpochDropsWhatNodesRememberOfLostEdits(t *testing.T) {
	for name, editAgain := range map[string]bool{"the same lock version": false, "the same revision number": true} {
		t.Run(name, func(t *testing.T) {
			conform(t, cards(1), func(_ *testing.T, r *rig) {
				first := r.revision
				r.must(r.publish(cards(100)))
				for range r.nodes {
					nowhere := r.request("ann")
					nowhere.Place = nil
					r.expect(nowhere, "not_found")
				}

				r.exec("DELETE FROM publications WHERE revision = 2")
				r.exec("UPDATE config_locks SET version = version - 1")
				r.revision = first
				_, err := r.node().AfterRestore(r.Context(), "kim", time.Time{})
				r.must(err)
				r.changes(r.node().Resume(r.Context(), "spring", ""))
				stock := 1
				if editAgain {
					stock = 2
					r.must(r.publish(cards(stock)))
				}
				r.tally(r.race(6, r.crowd), map[string]int{"card": stock, "sold_out": 6 - stock})
			})
		})
	}
}

// The first release pruned the row of a winner who had been away for a week.
func TestAWinnerWhoseRowWasPrunedKeepsTheirQuota(t *testing.T) {
	conform(t, sureAndHopeless, func(t *testing.T, r *rig) {
		first := r.request("ann")
		won := r.expect(first, "card")
		r.exec("DELETE FROM players")
		if faults := r.verify(); len(faults) != 1 || faults[0].Check != "player" {
			t.Errorf("verify found %+v", faults)
		}
		script, err := fs.ReadFile(lottery.Schema().Files, "migrations/00019_players_with_draws.sql")
		r.must(err)
		r.exec(string(script))
		if r.draws("ann", "limit_reached"); r.expect(first, "card").ID != won.ID {
			t.Error("the key has a second answer")
		}
	})
}

func TestTheTablesAreNotMigratedUnderANodeOfTheFirstRelease(t *testing.T) {
	t.Parallel()
	testrig.EachEngine(t, func(t *testing.T, open testrig.Opener) {
		const firstFormat = 10
		r := &rig{TB: t, db: open()}
		r.must(r.db.MigrateTo(t.Context(), lottery.Schema(), firstFormat))
		r.exec("INSERT INTO peers VALUES ('old', '', ?)", time.Now().UnixMilli())
		refused := make(chan error)
		go func() { refused <- errorOf(lottery.Open(t.Context(), open(), lottery.Options{})) }()
		r.eventually("the node is noticed", func() bool {
			r.exec("UPDATE peers SET seen_at = seen_at + 1")
			select {
			case err := <-refused:
				r.refused(err, "node old still runs an earlier release")
				return true
			default:
				return false
			}
		})
		r.exec("DELETE FROM peers")
		ledger, err := lottery.Open(t.Context(), r.db, lottery.Options{})
		r.must(err)
		ledger.Close()
	})
}
