package lottery_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	double "github.com/redrain/redrain/internal/testrig/wechatdouble"
)

func TestWeChatPaysWhenTheWinnerConfirms(t *testing.T) {
	conformWeChat(t, func(t *testing.T, w *weChatRig) {
		id := w.win()
		w.after(time.Hour, "")
		first := w.collect(id, "confirm", "create")
		if again := w.collect(id, "confirm", ""); again != first {
			t.Errorf("got the packages %q and %q", first, again)
		}
		if bill := w.pay.Bill(id + "1"); bill.Fen != 100 || bill.OpenID != "oAnn" || !strings.Contains(bill.Body, `"Spring"`) {
			t.Errorf("WeChat has %+v", bill)
		}
		w.instruct(id, "paid:T1 wrong_state", "fail wrong_state", "retry wrong_state")
		w.confirm(id, first, "paid SUCCESS")
		w.collect(id, "paid", "")
		w.after(48*time.Hour, "")
		w.wantStory(id, "won1 paying1 paid1")
	})
}

func TestWeChatRefusesWhatCannotBeCollected(t *testing.T) {
	conformWeChat(t, func(_ *testing.T, w *weChatRig) {
		id, cancelled := w.win(), w.win()
		w.instruct(cancelled, "cancel cancelled")
		for _, other := range []string{w.winIn("large", "large"), w.winIn("manual", "manual"), w.winIn("card", "card"), cancelled} {
			w.collect(other, "not_collectable", "")
		}
		w.collect("nothing\xff", "not_found", "")
		_, err := w.payer().Collect(w.Context(), "bo", id)
		w.refused(err, "there is no award")
		w.wait(36 * time.Hour)
		w.collect(id, "not_collectable", "")
		w.wantOrder(id, "won")
	})
}

func TestWeChatMakesOneBillForTwoNodesAtOnce(t *testing.T) {
	conformWeChat(t, func(t *testing.T, w *weChatRig) {
		id, packages := w.win(), make([]string, 8)
		var taps sync.WaitGroup
		for i := range packages {
			taps.Go(func() {
				c, err := w.payers[i%2].Collect(t.Context(), "ann", id)
				if packages[i] = c.Package; err != nil || c.Status != "paying" {
					t.Errorf("got %+v (%v)", c, err)
				}
			})
		}
		taps.Wait()
		want := w.collect(id, "confirm", "create")
		if rest := strings.ReplaceAll(strings.Join(packages, ""), want, ""); rest != "" {
			t.Errorf("got the packages %q, want %q", packages, want)
		}
	})
}

func TestWeChatCallbacksAreCheckedAndMayRepeat(t *testing.T) {
	conformWeChat(t, func(t *testing.T, w *weChatRig) {
		id := w.win()
		number := w.pay.Confirm(w.collect(id, "confirm", "create"))
		w.refused(w.notify(number, double.Fault{Forged: true}, nil), "signature is wrong")
		w.refused(w.notify(number, double.Fault{Stale: true}, nil), "five minutes")
		w.refused(w.notify(number, double.Fault{Unsigned: true}, nil), "public_key_files")
		for _, change := range []map[string]any{{"mch_id": "7"}, {"mch_id": "", "mchid": "7"}, {"transfer_amount": 101}, {"openid": "oBo"}} {
			w.refused(w.notify(number, double.Fault{}, change), "another merchant, amount or winner")
		}
		w.refused(w.notify(number, double.Fault{}, map[string]any{"openid": ""}), "does not name")
		for _, other := range []string{id + "2", id + "0", id + "01", "short"} {
			w.refused(w.notify(number, double.Fault{}, map[string]any{"out_bill_no": other}), "there is no bill")
		}
		settings := weChatSettings(w.pay)
		settings.APIv3Key = strings.ToUpper(settings.APIv3Key)
		w.startPayers(settings)
		w.refused(w.notify(number, double.Fault{}, nil), "check api_v3_key")
		w.wantOrder(id, "paying WAIT_USER_CONFIRM")

		w.startPayers(weChatSettings(w.pay))
		for _, change := range []map[string]any{{"mch_id": "", "mchid": double.MerchantID}, nil, {"state": "FAIL"}} {
			w.must(w.notify(number, double.Fault{}, change))
			w.wantStory(id, "won1 paying1 paid1")
		}
		if !strings.Contains(w.log.String(), "contradicts") {
			t.Errorf("a FAIL after a SUCCESS raised no alert: %s", &w.log)
		}
	})
}

func TestWeChatGivesANewNumberOnlyAfterABillHasClosed(t *testing.T) {
	conformWeChat(t, func(_ *testing.T, w *weChatRig) {
		id := w.win()
		w.collect(id, "confirm", "create")
		w.pay.Fail(id+"1", "ACCOUNT_FROZEN")
		w.after(time.Minute, "query")
		w.collect(id, "not_collectable", "")
		w.instruct(id, "retry won")
		w.collect(id, "confirm", "create")
		w.must(w.notify(id+"1", double.Fault{}, nil)) // late news of the first bill leaves the second alone

		w.wait(24 * time.Hour)
		w.confirm(id, w.collect(id, "confirm", "query create"), "paid FAIL FAIL SUCCESS")
		w.wantStory(id, "won1 paying1 failed1 retried2 paying2 reopened3 paying3 paid3")
	})
}

func TestWeChatOrdersExpireOnlyOnWeChatsWord(t *testing.T) {
	conformWeChat(t, func(_ *testing.T, w *weChatRig) {
		id := w.win()
		w.wait(35 * time.Hour)
		w.collect(id, "confirm", "create")
		w.after(59*time.Minute, "query")
		w.pay.Script(double.Cancel, double.Refuse(http.StatusInternalServerError, "SYSTEM_ERROR"))
		w.after(time.Minute, "query cancel")
		w.collect(id, "not_collectable", "")
		w.after(time.Minute, "query cancel")
		w.must(w.node().Expire(w.Context()))
		w.wantOrder(id, "paying CANCELING")
		w.after(time.Minute, "query")
		w.wantOrder(id, "expired CANCELLED")
	})
}

func TestWeChatCancellationWaitsForWeChat(t *testing.T) {
	conformWeChat(t, func(_ *testing.T, w *weChatRig) {
		id := w.win()
		w.collect(id, "confirm", "create")
		w.instruct(id, "cancel:fraud paying", "cancel paying")
		w.collect(id, "not_collectable", "")
		w.after(0, "query cancel")
		w.after(time.Minute, "query")
		if last := w.wantOrder(id, "cancelled CANCELLED").Events[2]; last.Actor != "finance" || last.Detail != "fraud" {
			w.Errorf("the order ends with %+v", last)
		}

		quick := w.win()
		packageInfo := w.collect(quick, "confirm", "create")
		w.instruct(quick, "cancel paying")
		w.confirm(quick, packageInfo, "paid SUCCESS")

		// The first send is still on its way when the query finds nothing.
		late := w.win()
		w.pay.Script(double.Create, double.Fault{Late: true, Cut: true})
		w.collect(late, "paying", "create")
		w.instruct(late, "cancel paying")
		w.after(0, "query create cancel")
		w.pay.Deliver()
		w.after(time.Minute, "query")
		w.wantOrder(late, "cancelled CANCELLED")
	})
}

func TestVerifyHoldsBillsAgainstOrders(t *testing.T) {
	conformWeChat(t, func(_ *testing.T, w *weChatRig) {
		paid, open := w.win(), w.win()
		w.collect(paid, "confirm", "create")
		w.wait(24 * time.Hour)
		w.confirm(paid, w.collect(paid, "confirm", "query create"), "paid FAIL SUCCESS")
		w.collect(open, "confirm", "create")
		w.wantFaultsInBills(map[string]string{
			"UPDATE bills SET state = 'SUCCESS' WHERE state = 'FAIL'":    "went on to attempt 2",
			"UPDATE bills SET state = 'PROCESSING' WHERE state = 'FAIL'": "went on to attempt 2",
			"UPDATE bills SET state = 'FAIL' WHERE state = 'SUCCESS'":    "its award is paid",
			"UPDATE bills SET state = 'SUCCESS' WHERE due_at > 0":        "its award is paying",
			"UPDATE bills SET state = 'CANCELLED' WHERE due_at > 0":      "its award is paying",
			"UPDATE bills SET due_at = 0":                                "never due",
			"UPDATE bills SET number = 'other' WHERE state = 'FAIL'":     "not numbered",
			"UPDATE bills SET attempt = 3 WHERE state = 'FAIL'":          "no attempt",
			"UPDATE bills SET award = 'nobody' WHERE state = 'FAIL'":     "no attempt",
			"DELETE FROM bills WHERE state = 'SUCCESS'":                  "paid through WeChat without a bill",
			"DELETE FROM bills WHERE due_at > 0":                         "paying through WeChat without a bill",
		})
	})
}
