package lottery_test

import (
	"strings"
	"testing"
	"time"

	double "github.com/redrain/redrain/internal/testrig/wechatdouble"
	"github.com/redrain/redrain/lottery"
)

const transferring = "TRANSFERING" //nolint:misspell // WeChat's spelling

// confirmSlowly returns an order whose winner has confirmed, while the money is still on its way.
func (w *weChatRig) confirmSlowly() string {
	w.Helper()
	w.pay.Linger()
	id := w.win()
	w.collect(id, "paying", "create")
	w.wantOrder(id, "paying ACCEPTED")
	w.pay.Advance(id + "1")
	w.after(time.Minute, "query create")
	w.wantOrder(id, "paying PROCESSING")
	w.pay.Advance(id + "1")
	w.after(time.Minute, "query create")
	w.pay.Confirm(w.collect(id, "confirm", ""))
	return id
}

func TestWeChatLetsAConfirmedTransferRunToItsEnd(t *testing.T) {
	conformWeChat(t, func(t *testing.T, w *weChatRig) {
		id := w.confirmSlowly()
		w.after(48*time.Hour, "query")
		w.wantOrder(id, "paying "+transferring)
		w.collect(id, "confirm", "") // though its time is over
		w.instruct(id, "cancel paying")
		w.after(0, "query")
		w.collect(id, "paying", "")
		w.changes(w.node().HoldPayouts(t.Context(), "", "finance", ""))
		w.pay.Advance(id + "1")
		w.after(time.Minute, "query")
		w.wantOrder(id, "paid SUCCESS")
	})
}

func TestAWinnerMayConfirmAgainUnlessBlockedOrHeld(t *testing.T) {
	conformWeChat(t, func(t *testing.T, w *weChatRig) {
		id := w.win()
		w.pay.ConfirmHalfway(w.collect(id, "confirm", "create"))
		w.after(time.Minute, "query")
		w.wantOrder(id, "paying "+transferring)

		w.changes(w.node().SetBlocked(t.Context(), "ann", true))
		w.collect(id, "blocked", "")
		w.changes(w.node().SetBlocked(t.Context(), "ann", false))
		w.changes(w.node().HoldPayouts(t.Context(), "spring", "finance", ""))
		w.collect(id, "not_collectable", "")
		w.changes(w.node().ReleasePayouts(t.Context(), "spring", "finance"))
		w.confirm(id, w.collect(id, "confirm", ""), "paid SUCCESS")
	})
}

func TestWeChatEndsBillsInEveryOpenState(t *testing.T) {
	conformWeChat(t, func(_ *testing.T, w *weChatRig) {
		failing := w.confirmSlowly()
		w.pay.Fail(failing+"1", "ACCOUNT_FROZEN")
		w.after(time.Minute, "query")
		w.wantOrder(failing, "failed FAIL")

		early := w.win()
		w.collect(early, "paying", "create")
		w.instruct(early, "cancel paying")
		w.after(0, "query cancel")
		w.after(time.Minute, "query")
		w.wantOrder(early, "cancelled CANCELLED")
	})
}

func TestAWinnerWhoBeatsACancellationParksNothing(t *testing.T) {
	conformWeChat(t, func(t *testing.T, w *weChatRig) {
		id := w.confirmSlowly()
		w.instruct(id, "cancel paying")
		w.pay.Script(double.Query, double.Fault{Replace: [2]string{"state", "WAIT_USER_CONFIRM"}})
		w.after(0, "query cancel query")
		w.wantOrder(id, "paying "+transferring)
		if strings.Contains(w.log.String(), "ERROR") {
			t.Errorf("a false alarm: %s", &w.log)
		}
	})
}

func TestABillThatCannotBeCancelledIsListedAsParked(t *testing.T) {
	conformWeChat(t, func(_ *testing.T, w *weChatRig) {
		id, parked := w.win(), lottery.OrderFilter{Parked: true}
		w.collect(id, "confirm", "create")
		w.collect(w.win(), "confirm", "create")
		w.wantListed(parked)
		w.instruct(id, "cancel paying")
		w.pay.Script(double.Cancel, double.Refuse(403, "NO_AUTH"))
		w.after(0, "query cancel query")
		w.wantListed(parked, id)
		w.instruct(id, "retry paying")
		w.wantListed(parked)
	})
}

func TestABlockedPlayerCannotCollect(t *testing.T) {
	conformWeChat(t, func(t *testing.T, w *weChatRig) {
		paid, started, waiting := w.win(), w.win(), w.win()
		w.confirm(paid, w.collect(paid, "confirm", "create"), "paid SUCCESS")
		w.collect(started, "confirm", "create")
		w.changes(w.node().SetBlocked(t.Context(), "ann", true))
		w.collect(paid, "paid", "")
		w.collect(started, "blocked", "")
		w.collect(waiting, "blocked", "")
		w.wantOrder(waiting, "won")
		w.changes(w.node().SetBlocked(t.Context(), "ann", false))
		w.collect(waiting, "confirm", "create")
	})
}
