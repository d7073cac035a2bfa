package lottery_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/redrain/redrain/internal/testrig"
	"github.com/redrain/redrain/lottery"
)

const handCash = `
prizes:
  - {id: cash, kind: cash, min: 2, max: 2}
  - {id: hook, kind: cash, min: 2, max: 2, payout: webhook}
tasks:
  - {id: rain, pois: stores, drops: [{prize: cash, chance: 1, stock: 200000, budget: 400000}]}
  - {id: hook, pois: stores, drops: [{prize: hook, chance: 1, stock: 10, budget: 20}]}`

// eachLedger is conform without Redis, which holds nothing of orders.
func eachLedger(t *testing.T, campaign string, test func(r *rig)) {
	t.Parallel()
	testrig.EachEngine(t, func(t *testing.T, open testrig.Opener) {
		r := newRig(t, open, campaign)
		test(r)
		for _, fault := range r.verify() {
			t.Errorf("verify: %+v", fault)
		}
	})
}

func (r *rig) winCash(player string) string { return r.draws(player, "cash").Award.ID }

func (r *rig) startRun() string {
	r.Helper()
	r.wait(time.Second)
	id, err := r.node().StartPayoutRun(r.Context(), "spring", "fay")
	r.must(err)
	return id
}

// wantRun compares the numbers of orders that are paying, paid, failed, undone and blocked.
func (r *rig) wantRun(id, want string) {
	r.Helper()
	run, err := r.node().PayoutRun(r.Context(), id)
	r.must(err)
	if got := fmt.Sprint(run.Paying.Orders, run.Paid.Orders, run.Failed.Orders, run.Undone.Orders, run.Blocked.Orders); got != want {
		r.Fatalf("the run has %s, want %s", got, want)
	}
}

func (r *rig) recordPayments(results ...lottery.PaymentResult) (changes int, faults []string) {
	r.Helper()
	findings, err := r.node().RecordPayments(r.Context(), "fay", results)
	r.must(err)
	for _, f := range findings {
		if f.Fault != nil {
			faults = append(faults, f.Fault.Error())
		} else if f.Changes {
			changes++
		}
	}
	return changes, faults
}

func TestWaitingCashNamesTheDeadlineThatAHoldHasPutOff(t *testing.T) {
	eachLedger(t, handCash, func(r *rig) {
		r.winCash("ann")
		r.changes(r.node().HoldPayouts(r.Context(), "spring", "fay", ""))
		r.wait(200 * time.Hour)
		r.changes(r.node().ReleasePayouts(r.Context(), "spring", "fay"))
		waiting, err := r.node().WaitingCash(r.Context(), "")
		if r.must(err); len(waiting) != 1 || !waiting[0].FirstExpiry.Equal(r.now().Add(24*time.Hour)) {
			r.Errorf("got %+v", waiting)
		}
	})
}

func TestARunTakesOnlyWhatMayBePaidAndKeepsItFromExpiring(t *testing.T) {
	eachLedger(t, handCash, func(r *rig) {
		ctx := r.Context()
		r.winCash("late")
		r.wait(72 * time.Hour)
		ann, _, _ := r.winCash("ann"), r.winCash("bo"), r.winCash("cheat")
		r.expect(r.requestIn("hook", "cy"), "hook")
		r.changes(r.node().SetBlocked(ctx, "cheat", true))
		r.changes(r.node().HoldPayouts(ctx, "spring", "fay", ""))
		_, err := r.node().StartPayoutRun(ctx, "spring", "fay")
		r.refused(err, "on hold")
		r.changes(r.node().ReleasePayouts(ctx, "spring", "fay"))
		r.wait(100 * time.Hour)

		waiting, err := r.node().WaitingCash(ctx, "")
		if r.must(err); len(waiting) != 1 || fmt.Sprint(waiting[0].Payable, waiting[0].Blocked, waiting[0].Overdue) != "{2 400} {1 200} {1 200}" {
			r.Fatalf("got %+v", waiting)
		}
		run := r.startRun()
		if again := r.startRun(); again != "" {
			r.Fatal("a second run has started")
		}
		r.wait(30 * 24 * time.Hour)
		r.must(r.node().Expire(ctx))
		_, err = r.node().Cancel(ctx, lottery.Instruction{Award: ann, Actor: "olga"})
		r.refused(err, "is in the payout run "+run)
		_, err = r.node().PlanErasure(ctx, "ann")
		r.refused(err, "is paying")

		r.changes(r.node().SetBlocked(ctx, "bo", true))
		r.wantRun(run, "2 0 0 0 1")
		for range 2 {
			_, err = r.node().ConfirmPayoutRun(ctx, run, "fay", "batch-1")
			r.must(err)
			r.wantRun(run, "1 1 0 0 1")
		}
		_, err = r.node().UndoPayoutRun(ctx, run, "fay", "")
		r.must(err)
		r.must(r.node().Expire(ctx))
		r.changes(r.node().SetBlocked(ctx, "bo", false))
		r.wantRun(r.startRun(), "1 0 0 0 0")
		r.wantRun(run, "0 1 0 1 0")
		orders, err := r.node().PayoutRunOrders(ctx, run)
		if r.must(err); len(orders) != 2 || !slices.Contains(orders, lottery.PayoutRunOrder{Award: ann, Attempt: 1, Player: "ann", Name: "cash", AmountMinor: 200, Outcome: "paid", Detail: "batch-1"}) {
			r.Fatalf("got %+v", orders)
		}
		if sent := r.number("SELECT COUNT(*) FROM events WHERE type IN ('award.paying', 'award.reopened') AND delivery <> 'unsent'"); sent > 0 {
			r.Errorf("%d events of runs would be sent to a payer", sent)
		}
	})
}

func TestATestCampaignHasNothingToRun(t *testing.T) {
	eachLedger(t, "test: true"+handCash, func(r *rig) {
		id := r.winCash("ann")
		waiting, err := r.node().WaitingCash(r.Context(), "")
		r.must(err)
		if _, faults := r.recordPayments(lottery.PaymentResult{Award: id, Paid: true, Detail: "x"}); len(waiting) > 0 || r.startRun() != "" || len(faults) != 1 {
			r.Fatalf("got %v and %v", waiting, faults)
		}
	})
}

func TestRunsThatRaceShareNoOrder(t *testing.T) {
	eachLedger(t, handCash, func(r *rig) {
		won := r.race(60, r.crowd)["cash"]
		var racers sync.WaitGroup
		for i := range 12 {
			racers.Go(func() {
				if i%3 > 0 { // refused if a run has come first
					_, _ = r.node().Cancel(r.Context(), lottery.Instruction{Award: won[i].Award.ID, Actor: "olga"})
				} else if _, err := r.node().StartPayoutRun(r.Context(), "spring", "fay"); err != nil {
					r.Error(err)
				}
			})
		}
		racers.Wait()
		inRuns, cancelled := r.number("SELECT SUM(order_count) FROM payout_runs"), r.number("SELECT COUNT(*) FROM awards WHERE status = 'cancelled'")
		if inRuns+cancelled != 60 {
			r.Errorf("of 60 orders, %d are in runs and %d are cancelled", inRuns, cancelled)
		}
	})
}

func TestNoRunTakesAnOrderAfterAHoldOrABlockHasReturned(t *testing.T) {
	t.Parallel()
	for name, stop := range map[string]func(*rig) (bool, error){
		"hold":  func(r *rig) (bool, error) { return r.nodes[1].HoldPayouts(r.Context(), "", "fay", "") },
		"block": func(r *rig) (bool, error) { return r.nodes[1].SetBlocked(r.Context(), "ann", true) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, testrig.MySQL(t), handCash)
			start := func() { _, _ = r.nodes[0].StartPayoutRun(t.Context(), "spring", "fay") } // overtake checks the outcome
			r.overtake(r.winCash("ann"), start, func() (bool, error) { return stop(r) })
		})
	}
}

func TestResultsAreAllOrNothingAndAnOldFileChangesNoNewAttempt(t *testing.T) {
	eachLedger(t, handCash, func(r *rig) {
		ann, bo := r.winCash("ann"), r.winCash("bo")
		first := r.startRun()
		paid, failed := lottery.PaymentResult{Award: ann, Paid: true, Detail: "a", Attempt: 1}, lottery.PaymentResult{Award: bo, Attempt: 1}
		wantRefused := func(cause string, bad ...lottery.PaymentResult) {
			r.Helper()
			_, faults := r.recordPayments(append([]lottery.PaymentResult{paid}, bad...)...)
			r.refused(fmt.Errorf("%v", faults), cause)
		}
		wantRefused("there is no order", lottery.PaymentResult{Award: "nothing"})
		wantRefused("says the opposite", lottery.PaymentResult{Award: ann})
		wantRefused("another reference", lottery.PaymentResult{Award: ann, Paid: true, Detail: "b"})
		wantRefused("only at attempt 1", lottery.PaymentResult{Award: bo, Attempt: 2})
		r.wantRun(first, "2 0 0 0 0")
		if changes, faults := r.recordPayments(paid, failed, paid); changes != 2 || faults != nil {
			r.Fatalf("got %d changes and %v", changes, faults)
		}

		_, err := r.node().Retry(r.Context(), lottery.Instruction{Award: bo, Actor: "fay"})
		r.must(err)
		second := r.startRun()
		if changes, faults := r.recordPayments(paid, failed); changes != 0 || faults != nil {
			r.Fatalf("the old file gave %d changes and %v", changes, faults)
		}
		wantRefused("give the attempt that failed", lottery.PaymentResult{Award: bo})
		wantRefused("on record as unpaid", lottery.PaymentResult{Award: bo, Paid: true, Detail: "b", Attempt: 1})
		_, err = r.node().ConfirmPayoutRun(r.Context(), first, "fay", "late")
		r.must(err)
		r.wantRun(second, "1 0 0 0 0")

		_, err = r.node().MarkPaid(r.Context(), lottery.Instruction{Award: bo, Actor: "payer", Detail: "by hand"})
		r.must(err)
		wantRefused(`paid already, under the reference "by hand"`, lottery.PaymentResult{Award: bo, Paid: true, Detail: "b", Attempt: 2})
		wantRefused("cannot fail", lottery.PaymentResult{Award: bo, Attempt: 2})
		r.wantRun(first, "0 1 1 0 0")
		r.wantRun(second, "0 1 0 0 0")
	})
}

func TestARetryOfARunTakesOnlyWhatStillStandsFailedInIt(t *testing.T) {
	eachLedger(t, handCash, func(r *rig) {
		ann, bo, cy, cheat, _ := r.winCash("ann"), r.winCash("bo"), r.winCash("cy"), r.winCash("cheat"), r.winCash("open")
		run := r.startRun()
		r.recordPayments(lottery.PaymentResult{Award: ann}, lottery.PaymentResult{Award: bo}, lottery.PaymentResult{Award: cy}, lottery.PaymentResult{Award: cheat})
		r.instruct(bo, "paid:late paid")
		r.instruct(cy, "cancel cancelled")
		r.changes(r.node().SetBlocked(r.Context(), "cheat", true))
		wantRetried := func(want int64) {
			r.Helper()
			before, err := r.node().PayoutRun(r.Context(), run)
			r.must(err)
			retried, err := r.node().RetryPayoutRun(r.Context(), run, "fay", "")
			if r.must(err); retried.Orders != want || retried != before.Retryable {
				r.Fatalf("offered %v and retried %v, want %d orders", before.Retryable, retried, want)
			}
		}
		wantRetried(1)
		r.wantRun(r.startRun(), "1 0 0 0 0")
		r.instruct(ann, "fail failed")
		wantRetried(0)
		r.wantRun(run, "1 1 3 0 0")
	})
}

func TestExpiredCashCanBeWrittenOff(t *testing.T) {
	eachLedger(t, handCash, func(r *rig) {
		ctx := r.Context()
		ann, _, retried := r.winCash("ann"), r.winCash("bo"), r.winCash("cy")
		first, err := r.node().Order(ctx, ann)
		r.must(err)
		r.wait(24 * time.Hour)
		r.winCash("later")
		r.wait(8 * 24 * time.Hour)
		r.must(r.node().Expire(ctx))
		r.instruct(ann, "cancel cancelled", "retry wrong_state", "paid wrong_state")
		r.instruct(retried, "retry won")
		deadline := first.ExpiresAt.Time().Add(time.Hour)
		for _, step := range []struct {
			by     time.Time
			orders int64
		}{{deadline, 1}, {deadline, 0}, {deadline.AddDate(1, 0, 0), 1}} {
			sum, more, err := r.node().WriteOffExpired(ctx, "spring", "olga", "", step.by)
			if r.must(err); sum.Orders != step.orders || sum.AmountMinor != 200*step.orders || more {
				r.Fatalf("by %s: got %v and %t, want %d orders", step.by, sum, more, step.orders)
			}
		}
		books, err := r.node().Books(ctx, "spring")
		if r.must(err); books.Owed != 200 || books.Total.Cancelled != 600 {
			r.Fatalf("got %+v", books.Total)
		}
	})
}

func TestVerifyFindsADamagedRun(t *testing.T) {
	t.Parallel()
	for damage, want := range map[string]string{
		"DELETE FROM payout_run_entries":           "is in no run",
		"DELETE FROM payout_runs":                  "contradict",
		"UPDATE payout_run_entries SET undone = 1": "contradict",
		"UPDATE payout_runs SET amount = 1":        "began with 1 orders worth 1",
	} {
		r := newRig(t, testrig.SQLite(t), handCash)
		r.winCash("ann")
		r.startRun()
		r.exec(damage)
		r.refused(fmt.Errorf("%s: %v", damage, r.verify()), want)
	}
}

// BenchmarkAFullPayoutRun times the steps for which draws on SQLite wait, and checks the limit on a run.
func BenchmarkAFullPayoutRun(b *testing.B) {
	r := newRig(b, testrig.SQLite(b), handCash)
	took := map[string]time.Duration{}
	for b.Loop() {
		for range lottery.MaxRunOrders/500 + 1 {
			r.race(500, r.crowd)
		}
		began := time.Now()
		run := r.startRun()
		took["start"] += time.Since(began)
		r.wantRun(run, fmt.Sprint(lottery.MaxRunOrders, 0, 0, 0, 0))
		began = time.Now()
		orders, err := r.node().PayoutRunOrders(b.Context(), run)
		took["list"] += time.Since(began)
		r.must(err)
		var results []lottery.PaymentResult
		for _, o := range orders {
			results = append(results, lottery.PaymentResult{Award: o.Award, Paid: true, Detail: o.Award, Attempt: 1})
		}
		began = time.Now()
		r.recordPayments(results...)
		took["import"] += time.Since(began)
		r.wantRun(run, fmt.Sprint(0, lottery.MaxRunOrders, 0, 0, 0))
	}
	for step, total := range took {
		b.ReportMetric(float64(total.Milliseconds())/float64(b.N), step+"-ms")
	}
}
