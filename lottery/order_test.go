package lottery_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/redrain/redrain/lottery"
)

// tenners pays 10.00 a win: the operator's own in task rain, and the café's in task cafe.
const tenners = `
merchants: [{id: cafe}]
prizes:
  - {id: cash, kind: cash, min: 10, max: 10, collect_within: 24h}
  - {id: latte, kind: coupon, merchant: cafe, expires: 2027-02-06 00:00}
  - {id: card, kind: item}
tasks:
  - {id: rain, pois: stores, per: [district], drops: [{prize: cash, chance: 1, stock: 10, budget: 100}]}
  - {id: cafe, pois: stores, merchant: cafe, drops: [{prize: cash, chance: 1, stock: 5, budget: 50}]}
  - {id: cups, pois: stores, drops: [{prize: latte, chance: 1, stock: 5}]}
  - {id: deck, pois: stores, drops: [{prize: card, chance: 1, stock: 5}]}`

func (r *rig) winAt(task, prize string) string {
	r.Helper()
	request := r.request("ann")
	request.Task = task
	return r.expect(request, prize).ID
}

// instruct runs steps such as "paid:T1 paid", each an instruction with its
// detail and then the status or the refusal that it must give.
func (r *rig) instruct(id string, steps ...string) {
	r.Helper()
	for _, step := range steps {
		instruction, want, _ := strings.Cut(step, " ")
		verb, detail, _ := strings.Cut(instruction, ":")
		node := r.node()
		act := map[string]func(context.Context, lottery.Instruction) (lottery.Order, error){
			"paid": node.MarkPaid, "fail": node.MarkFailed, "retry": node.Retry, "cancel": node.Cancel,
		}[verb]
		order, err := act(r.Context(), lottery.Instruction{Award: id, Actor: "finance", Detail: detail})
		if got := codeOf(err); got != want && (err != nil || string(order.Status) != want) {
			r.Fatalf("%s gave %v and the status %q", step, err, order.Status)
		}
	}
}

func (r *rig) wantStory(id, want string) {
	r.Helper()
	order, err := r.node().Order(r.Context(), id)
	r.must(err)
	var story []string
	for _, event := range order.Events {
		story = append(story, fmt.Sprint(strings.TrimPrefix(string(event.Type), "award."), event.Attempt))
	}
	if got := strings.Join(story, " "); got != want {
		r.Errorf("the order's events are %q, want %q", got, want)
	}
}

func TestPaidAndCancelledAreFinal(t *testing.T) {
	conform(t, tenners, func(_ *testing.T, r *rig) {
		paid, cancelled := r.winAt("rain", "cash"), r.winAt("rain", "cash")
		r.instruct(paid, "retry wrong_state", "fail failed", "fail failed", "retry won", "paid:T1 paid",
			"paid:T1 paid", "paid:T2 already_paid", "fail wrong_state", "retry wrong_state", "cancel wrong_state")
		r.wantStory(paid, "won1 failed1 retried2 paid2")
		r.instruct(cancelled, "cancel cancelled", "cancel cancelled", "paid wrong_state", "retry wrong_state", "fail wrong_state")

		r.instruct(r.winAt("deck", "card"), "paid wrong_state", "cancel wrong_state", "retry wrong_state")
		r.instruct(r.winAt("cups", "latte"), "paid wrong_state", "fail wrong_state", "cancel cancelled")
		r.instruct("nothing", "paid not_found")
		r.instruct(r.winAt("rain", "cash"), "paid:"+strings.Repeat("x", 1000)+" invalid_request")
	})
}

func TestALateFailureDoesNotEndTheNextAttempt(t *testing.T) {
	conform(t, tenners, func(t *testing.T, r *rig) {
		id := r.winAt("rain", "cash")
		r.instruct(id, "fail failed", "retry won")
		_, err := r.node().MarkFailed(t.Context(), lottery.Instruction{Award: id, Actor: "payer", Attempt: 1})
		r.refused(err, "at attempt 2")
	})
}

func TestOfRacingPayersOneIsRecorded(t *testing.T) {
	conform(t, tenners, func(t *testing.T, r *rig) {
		id := r.winAt("rain", "cash")
		var payers sync.WaitGroup
		for i := range 6 {
			payers.Go(func() {
				_, err := r.node().MarkPaid(t.Context(), lottery.Instruction{Award: id, Actor: "payer", Detail: fmt.Sprint(i)})
				if err != nil && codeOf(err) != "already_paid" {
					t.Error(err)
				}
			})
		}
		payers.Wait()
		r.wantStory(id, "won1 paid1")
	})
}

func TestAwardsExpireAndGiveNothingBack(t *testing.T) {
	conform(t, tenners, func(t *testing.T, r *rig) {
		request := r.request("ann")
		request.Task = "cafe"
		first, coupon, card := r.expect(request, "cash"), r.winAt("cups", "latte"), r.winAt("deck", "card")
		r.wait(24*time.Hour - time.Millisecond)
		r.must(r.node().Expire(t.Context()))
		r.wantStory(first.ID, "won1")
		r.wait(time.Millisecond)
		r.must(r.node().Expire(t.Context()))
		r.instruct(first.ID, "retry won")
		r.must(r.node().Expire(t.Context()))
		r.wantStory(first.ID, "won1 expired1 retried2")
		if diff := cmp.Diff(first.Result, r.expect(request, "cash").Result); diff != "" {
			t.Error(diff)
		}

		for range 4 {
			r.winAt("cafe", "cash")
		}
		r.wait(48 * time.Hour)
		r.must(r.node().Expire(t.Context()))
		r.winAt("cafe", "sold_out")
		r.instruct(first.ID, "paid:late paid")

		r.wait(96 * time.Hour)
		r.must(r.node().Expire(t.Context()))
		r.wantStory(coupon, "won1 expired1")
		r.wantStory(card, "won1")
	})
}

func TestNodesExpireABacklogTogether(t *testing.T) {
	conform(t, strings.Replace(tenners, "stock: 10, budget: 100", "stock: 600, budget: 6000", 1), func(t *testing.T, r *rig) {
		r.tally(r.race(600, r.crowd), map[string]int{"cash": 600})
		r.wait(24 * time.Hour)
		var nodes sync.WaitGroup
		for _, node := range r.nodes {
			nodes.Go(func() {
				if err := node.Expire(t.Context()); err != nil {
					t.Error(err)
				}
			})
		}
		nodes.Wait()
		if n := r.number("SELECT COUNT(*) FROM events WHERE type = 'award.expired'"); n != 600 {
			t.Errorf("%d expiries, want 600", n)
		}
	})
}

func TestAHoldStopsNoDrawAndLetsNoCashLapse(t *testing.T) {
	for name, campaign := range map[string]string{"all": "", "one": "spring"} {
		t.Run(name, func(t *testing.T) {
			conform(t, tenners, func(t *testing.T, r *rig) {
				_, err := r.node().HoldPayouts(t.Context(), "autumn", "finance", "")
				r.refused(err, "no campaign")
				_, err = r.node().HoldPayouts(t.Context(), campaign, "finance", "audit")
				r.must(err)
				cash, coupon := r.winAt("rain", "cash"), r.winAt("cups", "latte")
				r.wait(10 * 24 * time.Hour)
				r.must(r.node().Expire(t.Context()))
				r.wantStory(coupon, "won1 expired1")

				_, err = r.node().ReleasePayouts(t.Context(), campaign, "finance")
				r.must(err)
				r.wait(24*time.Hour - time.Millisecond)
				r.must(r.node().Expire(t.Context()))
				r.wantStory(cash, "won1")
				r.wait(time.Millisecond)
				r.must(r.node().Expire(t.Context()))
				r.wantStory(cash, "won1 expired1")
			})
		})
	}
}

func TestTheBooksAddUpByLocalDayAndMerchant(t *testing.T) {
	conform(t, tenners, func(t *testing.T, r *rig) {
		r.winAt("rain", "cash") // expires
		r.setClock("2027-02-01T23:59:59+08:00")
		paid, failed := r.winAt("cafe", "cash"), r.winAt("rain", "cash")
		r.wait(time.Second)
		r.winAt("cafe", "cash")
		r.winAt("cups", "latte")
		r.winAt("deck", "card")
		r.instruct(paid, "paid:T1 paid")
		r.instruct(failed, "fail failed")
		r.instruct(r.winAt("rain", "cash"), "cancel cancelled")
		r.wait(13 * time.Hour)
		r.must(r.node().Expire(t.Context()))

		// Budget, unissued, waiting, in flight, paid, failed, expired, cancelled, and then the counts.
		want := func(text string) {
			t.Helper()
			b, err := r.node().Books(t.Context(), "spring")
			if got := fmt.Sprintln(b.Balanced, b.Total) + fmt.Sprintln(b.Days) + fmt.Sprint(b.Merchants); err != nil || got != text {
				t.Errorf("got (%v)\n%s\nwant\n%s", err, got, text)
			}
		}
		want(`true {25000 20000 1000 0 1000 1000 1000 1000 5 1 0 0 1 0}
[{2027-02-01 {25000 22000 0 0 1000 1000 1000 0 3 0 0 0 0 0} 0} {2027-02-02 {22000 20000 1000 0 0 0 0 1000 2 1 0 0 1 0} 1000}]
[{ {20000 17000 0 0 0 1000 1000 1000 3 0 0 0 1 0}} {cafe {5000 3000 1000 0 1000 0 0 0 2 1 0 0 0 0}}]`)

		// A task that is taken out has cost what it spent.
		r.must(r.publish(strings.Replace(tenners, "- {id: cafe, pois", "# ", 1)))
		want(`true {22000 17000 1000 0 1000 1000 1000 1000 5 1 0 0 1 0}
[{2027-02-01 {22000 19000 0 0 1000 1000 1000 0 3 0 0 0 0 0} 0} {2027-02-02 {19000 17000 1000 0 0 0 0 1000 2 1 0 0 1 0} 1000}]
[{ {20000 17000 0 0 0 1000 1000 1000 3 0 0 0 1 0}} {cafe {2000 0 1000 0 1000 0 0 0 2 1 0 0 0 0}}]`)
	})
}
