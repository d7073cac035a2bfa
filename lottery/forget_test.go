package lottery_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/lottery"
)

// sparse has a task that always wins, one that all but never does, and one that mixes both at a point.
const sparse = `
prizes: [{id: card, name: Card, kind: item}, {id: pin, kind: item, per_user: 1}]
tasks:
  - {id: rain, pois: stores, drops: [{prize: card, chance: 1, stock: 1000}]}
  - {id: air, pois: stores, drops: [{prize: card, chance: 0.000001, stock: 1}]}
  - {id: mixed, pois: stores, tries: 3, drops: [{prize: pin, chance: 0.999999, stock: 10}, {prize: card, chance: 0.000001, stock: 1}]}`

func (r *rig) prune() {
	var nodes sync.WaitGroup
	for _, node := range r.nodes {
		nodes.Go(func() {
			if err := node.Prune(r.Context()); err != nil {
				r.Error(err)
			}
		})
	}
	nodes.Wait()
}

// wantRows takes the numbers of draws, tries and players.
func (r *rig) wantRows(want string) {
	r.Helper()
	if got := fmt.Sprint(r.number("SELECT COUNT(*) FROM draws"), r.number("SELECT COUNT(*) FROM tries"), r.number("SELECT COUNT(*) FROM players")); got != want {
		r.Fatalf("there are %s draws, tries and players, want %s", got, want)
	}
}

func (r *rig) winAndMissAtOnePoint(player string) (win lottery.Request) {
	win = r.requestIn("mixed", player)
	r.expect(win, "pin")
	miss := win
	miss.Key += " again"
	r.expect(miss, "missed")
	return win
}

func TestPruningKeepsWinsAndWaitsForTheLatestEnd(t *testing.T) {
	testrig.EachEngine(t, func(t *testing.T, open testrig.Opener) {
		t.Parallel()
		r := newRig(t, open, sparse)
		until := func(end string) { r.must(r.publish(strings.Replace(head, "2027-02-06", end, 1) + sparse)) }
		r.tally(r.race(300, func(i int) lottery.Request { return r.requestIn("air", fmt.Sprint("p", i)) }), map[string]int{"missed": 300})
		r.tally(r.race(300, func(int) lottery.Request { return r.requestIn("air", "ann") }), map[string]int{"missed": 300})
		win := r.winAndMissAtOnePoint("ann")
		r.changes(r.node().SetBlocked(t.Context(), "p1", true))
		for _, node := range r.nodes {
			r.must(node.SaveActivity(t.Context()))
		}
		r.prune()
		r.wantRows("602 601 301")

		r.setClock("2027-02-12T23:59:00+08:00")
		r.prune()
		if placed := r.number("SELECT COUNT(*) FROM players WHERE seen_at > 0 OR lat <> 0"); placed != 0 {
			t.Errorf("%d players still have a position", placed)
		}
		until("2027-02-20")
		r.wait(time.Hour)
		r.prune()
		r.wantRows("602 601 301")

		r.setClock("2027-02-27T00:01:00+08:00")
		r.prune()
		r.wantRows("1 1 2")
		wallet, err := r.node().Awards(t.Context(), "ann", lottery.Page{Limit: 5})
		r.must(err)
		record, err := r.node().Player(t.Context(), "ann")
		if err != nil || len(wallet) != 1 || r.expect(win, "pin").ID != wallet[0].ID || record.LastDrawAt.IsZero() {
			t.Errorf("the wallet is %+v, and the record %+v (%v)", wallet, record, err)
		}
		chart, err := r.node().Activity(t.Context(), r.draft(sparse).Campaign, 0)
		if err != nil || chart.Steps[12].Draws != 602 || r.number("SELECT COUNT(*) FROM activity WHERE span_ms = 60000") != 0 {
			t.Errorf("the chart is %+v (%v)", chart, err)
		}
		if r.number("SELECT COUNT(*) FROM players WHERE blocked_at > 0 AND lat = 0 AND seen_at = 0") != 1 {
			t.Error("the block should stay, without a position")
		}

		until("2027-03-01")
		r.expect(r.requestIn("air", "bo"), "missed")
		r.draws("p1", "blocked")
		r.setClock("2027-03-09T00:00:00+08:00")
		r.prune()
		r.wantRows("1 1 2")
		if faults := r.verify(); len(faults) > 0 {
			t.Errorf("verify: %+v", faults)
		}
	})
}

func TestRedisKeepsTheMissesOfAnExtendedCampaign(t *testing.T) {
	r, server := onOwnRedis(t)
	extended := strings.Replace(head, "2027-02-06", "2027-03-06", 1) + sureAndHopeless
	r.must(r.publish(extended)) // once before, and rolled back
	r.prune()
	r.must(r.publish(head + sureAndHopeless))
	r.expect(r.inDrought("}:1:ann"), "missed")
	r.must(r.publish(extended))
	r.prune()
	// The campaign now has 32.5 days left, and keys stay for another 7.
	keys := append(server.Keys(t.Context(), "*ann:key:*").Val(), server.Keys(t.Context(), "*ann:tries:*").Val()...)
	for _, key := range keys {
		if left := server.TTL(t.Context(), key).Val(); left.Round(time.Hour) != 948*time.Hour {
			t.Errorf("%s is kept for %s", key, left)
		}
	}
	if len(keys) != 2 {
		t.Errorf("the keys are %q", keys)
	}
}

// dump returns every row of the ledger, as text.
func (r *rig) dump() string {
	present, err := r.db.Inspect(r.Context(), r.db, lottery.Schema())
	r.must(err)
	var text strings.Builder
	for _, table := range present.Kept {
		rows, err := r.db.QueryxContext(r.Context(), "SELECT * FROM "+table)
		r.must(err)
		for rows.Next() {
			values, err := rows.SliceScan()
			r.must(err)
			fmt.Fprintf(&text, "%s %s\n", table, values)
		}
		r.must(rows.Err())
	}
	return text.String()
}

func (r *rig) erase(player string) (*lottery.Erasure, error) {
	plan, err := r.node().PlanErasure(r.Context(), player)
	if err != nil {
		return nil, err
	}
	return r.node().Erase(r.Context(), player, plan.Alias)
}

func TestErasingLeavesTheBooksAndNoName(t *testing.T) {
	conformWeChat(t, func(t *testing.T, w *weChatRig) {
		expired := w.win()
		w.pass(37 * time.Hour)
		paid, manual := w.win(), w.winIn("manual", "manual")
		w.winIn("card", "card")
		w.payOut(paid)
		_, err := w.erase("ann")
		w.refused(err, "have it paid, or cancel it")
		w.pass(time.Minute)
		_, err = w.node().MarkPaid(t.Context(), lottery.Instruction{Award: manual, Actor: "kim", Detail: "付给oAnn, as planned"})
		w.must(err)
		w.changes(w.node().HoldPayouts(t.Context(), "spring", "kim", "is oAnn a cheat?"))
		w.changes(w.node().SetBlocked(t.Context(), "ann", true))
		_, err = w.erase("ann")
		w.refused(err, "unblock them first")
		w.changes(w.node().SetBlocked(t.Context(), "ann", false))
		before, err := w.node().Books(t.Context(), "spring")
		w.must(err)

		done, err := w.erase("ann")
		w.must(err)
		after, err := w.node().Books(t.Context(), "spring")
		if err != nil || !cmp.Equal(before, after) || len(done.Awards) != 4 {
			t.Errorf("%d awards, and books that differ by %s (%v)", len(done.Awards), cmp.Diff(before, after), err)
		}
		rows := w.dump()
		if !strings.Contains(rows, "付给"+done.Alias) || !strings.Contains(rows, "as planned") {
			t.Errorf("the reference is spoiled:\n%s", rows)
		}
		for _, trace := range []string{"[ann ", " ann ", "oAnn", "22.5431", " key"} {
			if strings.Contains(rows, trace) {
				t.Errorf("%q is left in:\n%s", trace, rows)
			}
		}
		_, err = w.node().Retry(t.Context(), lottery.Instruction{Award: expired, Actor: "kim"})
		w.refused(err, "nobody to pay")
		if again, err := w.erase("ann"); err != nil || again.Known {
			t.Errorf("a second erasure finds %+v (%v)", again, err)
		}
	})
}

func TestAShortIDIsLeftInTextsAndARepeatKeepsItsAlias(t *testing.T) {
	conform(t, weChatCash, func(t *testing.T, r *rig) {
		for player, want := range map[string]string{"12": "PAY-2027-12 to 12", "12345678": "PAY-2027-12 to ALIAS"} {
			r.must(r.publish(head + strings.Replace(weChatCash, "stock: 1, budget: 1}", "stock: 2, budget: 2}", 1)))
			id := r.expect(r.requestIn("manual", player), "manual").ID
			_, err := r.node().MarkPaid(t.Context(), lottery.Instruction{Award: id, Actor: "kim", Detail: "PAY-2027-12 to " + player})
			r.must(err)
			cutShort, err := r.node().PlanErasure(t.Context(), player)
			r.must(err)
			done, err := r.erase(player)
			r.must(err)
			order, err := r.node().Order(t.Context(), id)
			r.must(err)
			if got := order.Events[1].Detail; got != strings.Replace(want, "ALIAS", cutShort.Alias, 1) || order.Player != cutShort.Alias || done.Alias != cutShort.Alias {
				t.Errorf("the reference is %q and the player %s, after a first plan with %s", got, order.Player, cutShort.Alias)
			}
		}
	})
}

func TestAnErasedPlayerStartsAnewAndOthersKeepAll(t *testing.T) {
	conform(t, sparse, func(t *testing.T, r *rig) {
		r.winAndMissAtOnePoint("a*")
		r.winAndMissAtOnePoint("ab")
		_, err := r.erase("a*")
		r.must(err)
		for player, want := range map[string]string{"a*": "0 0 0 true", "ab": "1 2 1 false"} {
			record, err := r.node().Player(t.Context(), player)
			r.must(err)
			tries, err := r.node().Tries(t.Context(), player, r.revision.Campaign)
			if got := fmt.Sprint(len(record.Misses), len(record.Counts), len(tries), record.LastDrawAt.IsZero()); err != nil || got != want {
				t.Errorf("%s has %s, want %s (%v)", player, got, want, err)
			}
		}
		r.winAndMissAtOnePoint("a*")
		r.must(r.publish(strings.Replace(head, "2027-02-06", "2027-03-06", 1) + sparse))
		r.prune() // walks a cluster too
	})
}

func TestErasingMovesSpendsAndOwesNoTestCash(t *testing.T) {
	const booth = "\n  - {id: booth, pois: stores, claim: scan, drops: [{prize: card, chance: 0, stock: 1}]}"
	conform(t, everyRule+booth, func(t *testing.T, r *rig) {
		playEveryRule(r)
		r.expect(r.scan("ann", "a", "0000-0000"), "wrong_code")
		r.expect(r.scan("eve", "a", "0000-0000"), "wrong_code")
		r.expect(r.scan("flo", "a", r.code("booth", "a")), "missed")
		r.wait(8 * 24 * time.Hour)
		r.prune() // Eve's guess is now all that names her
		for _, player := range []string{"ann", "eve", "flo"} {
			done, err := r.erase(player)
			if err != nil || !done.Known {
				t.Fatalf("erasing %s: %+v (%v)", player, done, err)
			}
			r.refused(errorOf(r.erase(done.Alias)), "erased already")
			rows := r.dump()
			if strings.Contains(rows, "["+player+" ") || strings.Contains(rows, " "+player+" ") || len(done.Awards) == 0 && strings.Contains(rows, done.Alias) {
				t.Errorf("%s is left in:\n%s", player, rows)
			}
			if player == "ann" {
				r.holds(done.Alias, "ticket=2 ")
			}
		}
		r.setClock("2027-02-01T13:00:00+08:00")
		for _, player := range []string{"ann", "flo"} {
			if record, err := r.node().Player(t.Context(), player); err != nil || record.TriesToday != nil || !record.LastDrawAt.IsZero() {
				t.Errorf("%s still has %+v (%v)", player, record, err)
			}
		}
		r.expect(r.anywhere("dud", "ann"), "missing_items")
		r.buy("ann", 2)
		r.expect(r.anywhere("dud", "ann"), "missed")
	})
}

func TestPruningDropsDaysAndGuessesAndKeepsSpends(t *testing.T) {
	const campaign = everyRule + "\n  - {id: booth, pois: stores, claim: scan, drops: [{prize: card, chance: 1, stock: 1}]}"
	conform(t, campaign, func(t *testing.T, r *rig) {
		playEveryRule(r)
		r.race(300, func(i int) lottery.Request { return r.scan(fmt.Sprint("guesser", i), "a", "0000-0000") })
		left := func(want string) {
			t.Helper()
			r.prune()
			got := fmt.Sprint(r.number("SELECT COUNT(*) FROM tries WHERE task = ''"), r.number("SELECT COUNT(*) FROM draws WHERE NOT won"),
				r.number("SELECT COUNT(*) FROM spends"), r.number("SELECT COUNT(*) FROM players"), r.number("SELECT COUNT(*) FROM players WHERE seen_at > 0"))
			if faults := r.verify(); got != want || len(faults) > 0 {
				t.Fatalf("there are %s counts, misses, spends, players and positions, want %s; faults: %v", got, want, faults)
			}
		}
		left("303 2 5 303 1")
		r.setClock("2027-02-05T12:00:00+08:00")
		r.buy("ann", 1)
		r.setClock("2027-02-09T00:00:00+08:00")
		left("303 2 5 303 0")
		if record, err := r.node().Player(t.Context(), "cy"); err != nil || !record.LastDrawAt.Equal(r.at("2027-02-01T12:00:00+08:00")) {
			t.Errorf("Cy, who never sent a position, has %+v (%v)", record, err)
		}
		r.setClock("2027-02-14T00:00:00+08:00")
		left("0 0 5 3 0") // the winners

		r.must(r.publish(strings.Replace(head, "2027-02-06", "2027-03-06", 1) + campaign))
		r.wait(12 * time.Hour)
		r.holds("bo", "ticket=2 ")
		r.expect(r.anywhere("dud", "bo"), "missed")
		r.expect(r.anywhere("dud", "bo"), "missing_items")
	})
}

func TestVerifyFindsNoFaultAfterAPruningThatWasCutShort(t *testing.T) {
	t.Parallel()
	r := newRig(t, testrig.SQLite(t), everyRule)
	playEveryRule(r)
	r.wait(30 * 24 * time.Hour)
	r.exec("CREATE TRIGGER cut BEFORE DELETE ON player_rows WHEN old.part = 't' AND old.name = '' BEGIN SELECT RAISE(ABORT, 'cut short'); END")
	r.refused(r.node().Prune(t.Context()), "cut short")
	if faults, misses := r.verify(), r.number("SELECT COUNT(*) FROM draws WHERE NOT won"); len(faults) > 0 || misses > 0 {
		t.Errorf("%d misses are left, and verify says %v", misses, faults)
	}
	r.exec("DROP TRIGGER cut")
	r.prune()
	if days := r.number("SELECT COUNT(*) FROM tries WHERE task = ''"); days > 0 {
		t.Errorf("the next pruning has left %d days", days)
	}
}
