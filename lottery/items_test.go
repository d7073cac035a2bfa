package lottery_test

import (
	"fmt"
	"testing"

	"github.com/redrain/redrain/lottery"
)

const tickets = `
prizes: [{id: ticket, kind: item}, {id: card, kind: item}, {id: mug, kind: item}]
tasks:
  - {id: purchase, claim: grant, drops: [{prize: ticket, chance: 1, stock: 100}]}
  - {id: raffle, claim: grant, drops: [{prize: ticket, chance: 0, stock: 1}]}
  - {id: rain, pois: stores, costs: {ticket: 1}, drops: [{prize: card, chance: 1, stock: 5}]}
  - {id: dud, claim: anywhere, costs: {ticket: 1}, drops: [{prize: mug, chance: 0, stock: 1}]}
  - {id: swap, claim: anywhere, costs: {card: 2}, requires: {ticket: 1}, drops: [{prize: mug, chance: 1, stock: 9}]}`

// anywhere is a request at no point.
func (r *rig) anywhere(task, player string) lottery.Request {
	return lottery.Request{Player: player, Key: fmt.Sprint("key", r.serial.Add(1)), Campaign: "spring", Task: task, NoFix: true, Revision: r.revision.Number}
}

func (r *rig) grant(task, player string) lottery.Request {
	request := r.anywhere(task, player)
	request.Grant, request.Revision = true, 0
	return request
}

func (r *rig) buy(player string, tickets int) {
	r.Helper()
	for range tickets {
		r.expect(r.grant("purchase", player), "ticket")
	}
}

func (r *rig) holds(player, want string) {
	r.Helper()
	stacks, err := r.node().Items(r.Context(), player)
	r.must(err)
	got := ""
	for _, stack := range stacks {
		got += fmt.Sprint(stack.Prize, "=", stack.Count, " ")
	}
	if got != want {
		r.Fatalf("%s holds %q, want %q", player, got, want)
	}
}

func TestCostsAreSpentAndWhatIsRequiredIsKept(t *testing.T) {
	conform(t, tickets, func(t *testing.T, r *rig) {
		lacking := r.expect(r.anywhere("swap", "ann"), "missing_items").refusal
		if got := fmt.Sprint(*lacking.Missing, " ", lacking.Detail); got != `[{card 2} {ticket 1}] the player lacks 2 of "card", 1 of "ticket"` {
			t.Error(got)
		}
		r.buy("ann", 3)
		r.draws("ann", "card", "card")
		swap := r.anywhere("swap", "ann")
		first := r.expect(swap, "mug")
		if again := r.expect(swap, "mug"); again.ID != first.ID {
			t.Errorf("a replay gave %s after %s", again.ID, first.ID)
		}
		r.holds("ann", "card=0 mug=1 ticket=1 ")
		r.expect(r.anywhere("swap", "ann"), "missing_items")
	})
}

func TestAnItemIsSpentOnceInARace(t *testing.T) {
	conform(t, tickets, func(_ *testing.T, r *rig) {
		r.buy("ann", 7)
		r.tally(r.race(60, func(int) lottery.Request { return r.anywhere("dud", "ann") }), map[string]int{"missed": 7, "missing_items": 53})
		r.holds("ann", "ticket=0 ")

		r.buy("bob", 8)
		one := r.anywhere("dud", "bob")
		r.tally(r.race(30, func(int) lottery.Request { return one }), map[string]int{"missed": 30})
		r.tally(r.race(30, r.only("bob")), map[string]int{"card": 5, "sold_out": 25})
		r.holds("bob", "card=5 ticket=2 ")
		if misses := r.number("SELECT COUNT(*) FROM draws WHERE NOT won"); misses != 8 {
			r.Errorf("the database holds %d misses that spent, want all 8", misses)
		}
	})
}

func TestOnlyTheOperatorGrantsAndOnceForEachKey(t *testing.T) {
	conform(t, "limits: {tries_per_day: 1}\naudience: [member]"+tickets, func(t *testing.T, r *rig) {
		order := r.grant("purchase", "ann")
		r.tally(r.race(20, func(int) lottery.Request { return order }), map[string]int{"ticket": 20})
		r.buy("ann", 1)
		r.holds("ann", "ticket=2 ")

		own := r.anywhere("purchase", "ann")
		own.Key, own.Groups = order.Key, "member"
		r.expect(own, "not_eligible")
		if _, found, err := r.node().FindDraw(t.Context(), "ann", order.Key); found || err != nil {
			t.Errorf("the player found the grant's key as their own (%v)", err)
		}
		own.Task = "dud"
		r.expect(own, "missed")

		order.Task = "raffle"
		r.expect(order, "key_reused")
		r.expect(r.grant("raffle", "ann"), "missed")
		r.expect(r.grant("swap", "ann"), "not_eligible")
		if misses := r.number("SELECT COUNT(*) FROM draws WHERE task = 'raffle'"); misses != 1 {
			t.Error("a grant's miss is not in the database")
		}
	})
}
