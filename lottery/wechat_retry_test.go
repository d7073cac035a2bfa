package lottery_test

import (
	"context"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	double "github.com/redrain/redrain/internal/testrig/wechatdouble"
)

func TestWeChatQueriesAnUnknownOutcomeAndKeepsItsNumber(t *testing.T) {
	conformWeChat(t, func(t *testing.T, w *weChatRig) {
		faults := []double.Fault{
			{Cut: true}, {Cut: true, Ignored: true}, {Forged: true}, {Stale: true}, {Unsigned: true},
			{Status: 500, Code: "SYSTEM_ERROR"}, {Status: 502, Unsigned: true}, {Status: 503, Code: "PARAM_ERROR"}, {Status: 302},
			{Status: 400, Code: "NEVER_HEARD_OF"}, {Status: 403, Code: "NOT_ENOUGH", Forged: true},
			{Replace: [2]string{"state", "NEW_STATE"}}, {Replace: [2]string{"out_bill_no", "other"}},
			double.Refuse(429, "FREQUENCY_LIMIT_EXCEED"), double.Refuse(429, "RATELIMIT_EXCEEDED"), double.Refuse(403, "FREQUENCY_LIMIT_EXCEED"),
		}
		for _, fault := range faults {
			t.Logf("%+v", fault)
			id := w.win()
			w.pay.Script(double.Create, fault)
			w.collect(id, "paying", "create")
			w.collect(id, "paying", "")
			if kept := w.wantOrder(id, "paying UNKNOWN").Bills[0].LastError; !strings.Contains(kept, w.pay.LastRequestID()) {
				t.Errorf("the error %q lacks its Request-ID", kept)
			}
			w.after(3*time.Second, "query create")
			w.confirm(id, w.collect(id, "confirm", ""), "paid SUCCESS")
		}
		if bills := w.pay.Bills(); len(bills) != len(faults) {
			t.Errorf("%d orders made the bills %+v", len(faults), bills)
		}
	})
}

func TestWeChatBacksOffAndResendsNothingBlindly(t *testing.T) {
	conformWeChat(t, func(t *testing.T, w *weChatRig) {
		id, throttled := w.win(), double.Refuse(429, "RATELIMIT_EXCEEDED")
		w.pay.Script(double.Create, throttled)
		w.pay.Script(double.Query, throttled, double.Fault{Hang: true})
		w.collect(id, "paying", "create")
		w.after(3*time.Second, "query")
		w.after(3*time.Second, "")
		w.collect(id, "paying", "")

		w.wait(2 * time.Second)
		ctx, hangUp := context.WithCancel(t.Context())
		var poll sync.WaitGroup
		poll.Go(func() { w.payers[0].Run(ctx) })
		for w.pay.Calls() == "" {
			time.Sleep(time.Millisecond)
		}
		w.after(44*time.Second, "") // the first node has the lease
		w.after(time.Second, "query create")
		hangUp()
		poll.Wait()
		if bill := w.wantOrder(id, "paying WAIT_USER_CONFIRM").Bills[0]; bill.Failures != 0 {
			t.Errorf("the node that lost its lease wrote on the bill: %+v", bill)
		}
	})
}

func TestWeChatPaysOnceWhenThePaymentsNewsIsLost(t *testing.T) {
	conformWeChat(t, func(_ *testing.T, w *weChatRig) {
		id := w.win()
		w.pay.Confirm(w.collect(id, "confirm", "create"))
		w.pay.Script(double.Query, double.Fault{Cut: true})
		w.after(time.Minute, "query")
		w.restart(0)
		w.restart(1)
		w.startPayers(weChatSettings(w.pay))
		w.after(48*time.Hour, "query")
		w.wantOrder(id, "paid SUCCESS")

		// A backup from before the collection finds the same bill again.
		w.exec("DELETE FROM bills")
		w.exec("DELETE FROM events WHERE seq > 1")
		w.exec("UPDATE awards SET status = 'won'")
		w.wait(-48 * time.Hour)
		w.collect(id, "paid", "create")
		w.wantOrder(id, "paid SUCCESS")
	})
}

func TestWeChatReplacesABillWhosePackageIsGone(t *testing.T) {
	conformWeChat(t, func(_ *testing.T, w *weChatRig) {
		id := w.win()
		w.pay.Script(double.Create, double.Fault{Cut: true}, double.Fault{Replace: [2]string{"package_info", ""}})
		w.collect(id, "paying", "create")
		w.after(time.Minute, "query create cancel")
		w.after(time.Minute, "query")
		w.wantOrder(id, "won CANCELLED")
		w.confirm(id, w.collect(id, "confirm", "create"), "paid CANCELLED SUCCESS")
	})
}

func TestWeChatHoldsAllPayoutsWhileTheAccountIsEmpty(t *testing.T) {
	conformWeChat(t, func(t *testing.T, w *weChatRig) {
		funded, id, waiting := w.win(), w.win(), w.win()
		w.pay.SetBalance(199)
		packageInfo := w.collect(funded, "confirm", "create")
		w.collect(id, "not_collectable", "create")
		w.collect(waiting, "not_collectable", "")
		w.pay.Confirm(packageInfo)
		w.after(72*time.Hour, "query query")
		w.must(w.node().Expire(t.Context()))
		w.wantOrder(funded, "paid SUCCESS")
		w.wantOrder(id, "paying UNKNOWN")
		w.wantOrder(waiting, "won")
		if strings.Count(w.log.String(), "account is empty, so") != 1 {
			t.Errorf("want one alert in %s", &w.log)
		}

		w.pay.SetBalance(100)
		w.changes(w.node().ReleasePayouts(t.Context(), "", "finance"))
		w.after(time.Minute, "query create")
		w.confirm(id, w.collect(id, "confirm", ""), "paid SUCCESS")
	})
}

func TestWeChatParksARejectedBillForAPerson(t *testing.T) {
	conformWeChat(t, func(t *testing.T, w *weChatRig) {
		for _, fault := range []double.Fault{double.Refuse(400, "PARAM_ERROR"), double.Refuse(400, "INVALID_REQUEST")} {
			id := w.win()
			w.pay.Script(double.Create, fault)
			w.collect(id, "not_collectable", "create")
			w.after(time.Hour, "query")
			if bill := w.wantOrder(id, "paying UNKNOWN parked").Bills[0]; !strings.Contains(bill.Parked, fault.Code) || !strings.Contains(w.log.String(), fault.Code) {
				t.Errorf("%s is missing from %q or from the log", fault.Code, bill.Parked)
			}
			w.instruct(id, "retry paying", "retry wrong_state")
			w.after(0, "query create")
			w.confirm(id, w.collect(id, "confirm", ""), "paid SUCCESS")
		}

		id := w.win()
		w.pay.Confirm(w.collect(id, "confirm", "create"))
		w.pay.Script(double.Query, double.Fault{Replace: [2]string{"openid", "oBo"}})
		w.after(time.Minute, "query")
		w.wantOrder(id, "paying WAIT_USER_CONFIRM parked")
	})
}

func TestWeChatQueriesBeforeItReleasesAParkedBill(t *testing.T) {
	conformWeChat(t, func(_ *testing.T, w *weChatRig) {
		taken, refused := w.win(), w.win()
		w.pay.Script(double.Create, double.Fault{Status: 400, Code: "INVALID_REQUEST"}, double.Refuse(400, "PARAM_ERROR"))
		w.collect(taken, "not_collectable", "create")
		w.instruct(taken, "cancel paying")
		w.after(0, "query cancel")
		w.after(time.Minute, "query")
		w.wantOrder(taken, "cancelled CANCELLED")

		w.collect(refused, "not_collectable", "create")
		w.instruct(refused, "cancel paying")
		w.after(9*time.Minute, "query")
		w.pay.Script(double.Query, double.Fault{Unsigned: true})
		w.after(10*time.Minute, "query")
		w.wantOrder(refused, "paying UNKNOWN parked")
		w.after(10*time.Minute, "query")
		w.wantOrder(refused, "cancelled VOID")
	})
}

func TestWeChatAgreesWithTheLedgerAfterRandomFaults(t *testing.T) {
	conformWeChat(t, func(t *testing.T, w *weChatRig) {
		const seed = 2017
		dice, ids := rand.New(rand.NewPCG(seed, 0)), make([]string, 12)
		for i := range ids {
			ids[i] = w.win()
		}
		w.pay.Misbehave(seed, 0.4)
		for range 150 {
			w.act(dice, ids[dice.IntN(len(ids))])
		}
		w.pay.Deliver()
		w.pay.Misbehave(seed, 0)
		for range 3 {
			w.wait(48 * time.Hour)
			w.must(w.payer().Poll(t.Context()))
		}
		payments := map[string]int{}
		for _, bill := range w.pay.Bills() {
			if bill.State == "SUCCESS" {
				payments[bill.Number[:26]]++
			}
		}
		for _, id := range ids {
			order, err := w.node().Order(t.Context(), id)
			if err != nil || payments[id] > 1 || (payments[id] == 1) != (order.Status == "paid") || order.Status == "paying" {
				t.Errorf("WeChat paid %d times for %+v (%v)", payments[id], order, err)
			}
		}
		if len(payments) == 0 {
			t.Error("nothing was paid")
		}
	})
}

// act makes one random thing happen to an order.
func (w *weChatRig) act(dice *rand.Rand, id string) {
	order, err := w.node().Order(w.Context(), id)
	w.must(err)
	switch roll := dice.IntN(20); {
	case roll < 10 && (order.Status == "won" || order.Status == "paying"):
		c, err := w.payer().Collect(w.Context(), "ann", id)
		if err != nil {
			w.refused(err, "the award is being cancelled")
		} else if roll < 3 {
			if number := w.pay.Confirm(c.Package); number != "" && roll == 0 {
				w.must(w.notify(number, double.Fault{}, nil))
			}
		}
	case order.Status == "failed":
		w.instruct(id, "retry won")
	case roll < 13 && order.Status == "paying":
		w.pay.Fail(order.Bills[len(order.Bills)-1].Number, []string{"OVERDUE_CLOSE", "ACCOUNT_FROZEN"}[roll%2])
	case roll == 13 && order.Status == "paying":
		w.instruct(id, "cancel paying")
	case roll == 14:
		w.pay.Deliver()
	default:
		w.wait(time.Duration(dice.IntN(20)) * time.Second)
		w.must(w.payer().Poll(w.Context()))
	}
}
