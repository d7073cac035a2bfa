package lottery_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/internal/testrig"
	double "github.com/redrain/redrain/internal/testrig/wechatdouble"
	"github.com/redrain/redrain/lottery"
)

// closeFirstBill returns an order whose first bill has failed for a reason.
func (w *weChatRig) closeFirstBill(reason string) string {
	id := w.win()
	w.collect(id, "confirm", "create")
	w.pay.Fail(id+"1", reason)
	w.must(w.notify(id+"1", double.Fault{}, nil))
	return id
}

// payLate has WeChat pay an order's first bill after all, and say so twice.
func (w *weChatRig) payLate(id string) {
	w.Helper()
	w.pay.PayAfterAll(id + "1")
	for range 2 {
		w.must(w.notify(id+"1", double.Fault{}, nil))
	}
}

func (w *weChatRig) wantPaidFen(once, twice int64) {
	w.Helper()
	books, err := w.node().Books(w.Context(), "spring")
	if err != nil || books.Total.Paid != once || books.PaidTwice != twice {
		w.Errorf("the books have %d paid and %d paid twice (%v), want %d and %d", books.Total.Paid, books.PaidTwice, err, once, twice)
	}
}

func (w *weChatRig) acknowledge(id string) {
	w.Helper()
	_, err := w.node().Acknowledge(w.Context(), lottery.Instruction{Award: id, Actor: "kim", Detail: "oAnn has sent it back"})
	w.must(err)
}

func TestALateSuccessPaysAnOrderThatHasNoOtherBill(t *testing.T) {
	eachWeChat(t, func(t *testing.T, w *weChatRig) {
		expired := w.closeFirstBill("OVERDUE_CLOSE")
		w.pass(37 * time.Hour)
		won, failed, cancelled := w.closeFirstBill("OVERDUE_CLOSE"), w.closeFirstBill("ACCOUNT_FROZEN"), w.closeFirstBill("ACCOUNT_FROZEN")
		w.instruct(cancelled, "cancel cancelled")
		for id, story := range map[string]string{
			won: "reopened2 paid2", expired: "reopened2 expired2 paid2", failed: "failed1 paid1", cancelled: "failed1 cancelled1 paid1",
		} {
			w.payLate(id)
			w.wantStory(id, "won1 paying1 "+story)
			w.wantOrder(id, "paid SUCCESS paid_late")
			w.collect(id, "paid", "")
			w.instruct(id, "retry wrong_state")
		}
		w.wantPaidFen(400, 0)
		if strings.Count(w.log.String(), "ERROR") != 4 {
			t.Errorf("want an error for each in %s", &w.log)
		}

		late := lottery.OrderFilter{Flag: "paid_late"}
		w.wantListed(late, cancelled, failed, won, expired)
		w.acknowledge(failed)
		w.acknowledge(failed)
		w.must(w.notify(failed+"1", double.Fault{}, nil))
		w.wantListed(late, cancelled, won, expired)
		_, err := w.node().Acknowledge(t.Context(), lottery.Instruction{Award: w.win(), Actor: "kim"})
		w.refused(err, "nothing to acknowledge")
	})
}

func TestALateSuccessEndsTheNewerBill(t *testing.T) {
	eachWeChat(t, func(t *testing.T, w *weChatRig) {
		offered := w.closeFirstBill("OVERDUE_CLOSE")
		w.collect(offered, "confirm", "create")
		w.payLate(offered)
		w.collect(offered, "paid", "query cancel")
		if faults := w.verify(); len(faults) > 0 {
			t.Errorf("while the newer bill is open: %+v", faults)
		}
		_, err := w.node().PlanErasure(t.Context(), "ann")
		w.refused(err, "open bill")
		w.after(time.Minute, "query")
		w.wantOrder(offered, "paid SUCCESS paid_late CANCELLED")
		w.wantStory(offered, "won1 paying1 reopened2 paying2 paid2")

		unsent := w.closeFirstBill("OVERDUE_CLOSE")
		w.pay.Script(double.Create, double.Refuse(500, "SYSTEM_ERROR"))
		w.collect(unsent, "paying", "create")
		w.payLate(unsent)
		w.after(0, "query")
		w.after(10*time.Minute, "query")
		w.wantOrder(unsent, "paid SUCCESS paid_late VOID")

		stubborn := w.closeFirstBill("OVERDUE_CLOSE")
		w.collect(stubborn, "confirm", "create")
		w.payLate(stubborn)
		w.pay.Script(double.Cancel, double.Refuse(500, "SYSTEM_ERROR"))
		w.collect(stubborn, "paid", "query cancel") // and no package, though the bill still waits
		w.wantPaidFen(300, 0)
	})
}

func TestASecondPaymentIsAFaultUntilItIsAcknowledged(t *testing.T) {
	eachWeChat(t, func(t *testing.T, w *weChatRig) {
		paidFirst, confirmedMeanwhile := w.closeFirstBill("OVERDUE_CLOSE"), w.closeFirstBill("OVERDUE_CLOSE")
		w.confirm(paidFirst, w.collect(paidFirst, "confirm", "create"), "paid FAIL SUCCESS")
		w.payLate(paidFirst)
		w.wantOrder(paidFirst, "paid SUCCESS paid_twice SUCCESS")

		packageInfo := w.collect(confirmedMeanwhile, "confirm", "create")
		w.payLate(confirmedMeanwhile)
		w.pay.Confirm(packageInfo)
		w.after(0, "query")
		w.wantOrder(confirmedMeanwhile, "paid SUCCESS paid_late SUCCESS paid_twice")

		w.backUp()()
		w.wantPaidFen(200, 200)
		w.wantListed(lottery.OrderFilter{Flag: "paid_twice"}, confirmedMeanwhile, paidFirst)
		if faults := w.verify(); len(faults) != 2 || !strings.Contains(faults[0].Detail, "a second time") {
			t.Errorf("verify finds %+v", faults)
		}
		w.acknowledge(paidFirst)
		w.acknowledge(confirmedMeanwhile)
		w.wantListed(lottery.OrderFilter{Flag: "paid_twice"})

		w.eraseAnn()
		var sheet strings.Builder
		w.must(w.node().ExportBooks(t.Context(), &sheet, lottery.ExportOptions{Campaign: "spring"}))
		if !strings.Contains(sheet.String(), "paid_twice,,,CNY,0,0,0,0,2,") {
			t.Errorf("the exported books are\n%s", &sheet)
		}
		if bills := fmt.Sprint(w.wantOrder(paidFirst, "paid SUCCESS paid_twice SUCCESS").Bills); strings.Contains(bills, "oAnn") || !strings.Contains(bills, "sent it back") {
			t.Errorf("erasure leaves %s", bills)
		}
	})
}

func (w *weChatRig) eraseAnn() {
	w.Helper()
	plan, err := w.node().PlanErasure(w.Context(), "ann")
	w.must(err)
	_, err = w.node().Erase(w.Context(), "ann", plan.Alias)
	w.must(err)
}

func TestALateSuccessIsRecordedForAnErasedPlayer(t *testing.T) {
	eachWeChat(t, func(_ *testing.T, w *weChatRig) {
		id := w.closeFirstBill("ACCOUNT_FROZEN")
		w.instruct(id, "cancel cancelled")
		w.eraseAnn()
		w.payLate(id)
		w.wantOrder(id, "paid SUCCESS paid_late")
	})
}

func TestALateSuccessInAQuerysReplyIsRecorded(t *testing.T) {
	eachWeChat(t, func(_ *testing.T, w *weChatRig) {
		id := w.win()
		w.pay.Confirm(w.collect(id, "confirm", "create"))
		w.pay.Script(double.Query, double.Fault{Meanwhile: func() {
			if err := w.notify(id+"1", double.Fault{}, map[string]any{"state": "FAIL"}); err != nil {
				w.Error(err)
			}
		}})
		w.after(time.Minute, "query")
		w.wantOrder(id, "paid SUCCESS paid_late")
	})
}

func TestARestoreLosesNoLateSuccess(t *testing.T) {
	eachWeChat(t, func(_ *testing.T, w *weChatRig) {
		lost, overtaken := w.closeFirstBill("OVERDUE_CLOSE"), w.closeFirstBill("OVERDUE_CLOSE")
		restore := w.backUp()
		w.payLate(lost)
		w.payOut(overtaken)
		restore()
		w.startPayers(weChatSettings(w.pay))

		w.payLate(overtaken) // before the second bill has been found again
		w.wantOrder(overtaken, "paid SUCCESS paid_twice SUCCESS")
		w.acknowledge(overtaken)
		w.pass(time.Second)
		w.wantOrder(lost, "paid SUCCESS paid_late")
	})
}

func TestVerifyHoldsFlagsAgainstOrders(t *testing.T) {
	eachWeChat(t, func(_ *testing.T, w *weChatRig) {
		id := w.closeFirstBill("OVERDUE_CLOSE")
		w.collect(id, "confirm", "create")
		w.payLate(id)
		w.wantFaultsInBills(map[string]string{
			"UPDATE bills SET flag = ''":                             "went on to attempt 2",
			"UPDATE bills SET state = 'FAIL' WHERE attempt = 1":      "flagged paid_late",
			"UPDATE bills SET cancel_actor = ''":                     "not being cancelled",
			"UPDATE bills SET state = 'SUCCESS' WHERE attempt = 2":   "not flagged",
			"UPDATE bills SET state = 'SUCCESS', flag = 'paid_late'": "not flagged",
			"UPDATE bills SET flag = 'paid_twice' WHERE attempt = 1": "its award is paid",
		})
	})
}

func TestVerifyLetsOnlyWeChatPayACancelledOrder(t *testing.T) {
	t.Parallel()
	r := newRig(t, testrig.SQLite(t), tenners)
	r.instruct(r.winAt("rain", "cash"), "cancel cancelled")
	r.exec("INSERT INTO events SELECT award, 3, campaign, 'award.paid', 'paid', attempt, happened_at, actor, detail, delivery, endpoint, lane, due_at, sends, last_error, store FROM events WHERE seq = 2")
	r.exec("UPDATE awards SET status = 'paid'")
	if faults := fmt.Sprint(r.verify()); !strings.Contains(faults, "after its cancellation") {
		t.Errorf("verify finds %s", faults)
	}
}
