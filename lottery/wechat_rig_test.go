package lottery_test

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/internal/testrig"
	double "github.com/redrain/redrain/internal/testrig/wechatdouble"
	"github.com/redrain/redrain/lottery"
)

// weChatCash has names that are too long for WeChat, and hold an emoji.
const weChatCash = `
prizes:
  - {id: cash, name: "🧧 新春快乐万事如意新春快乐万事如意新春快乐万事如意新春快乐万事如意新春快乐", kind: cash, min: 1, max: 1, payout: wechat, collect_within: 36h}
  - {id: large, kind: cash, min: 200.01, max: 200.01, payout: wechat}
  - {id: manual, kind: cash, min: 1, max: 1}
  - {id: card, kind: item}
tasks:
  - {id: rain, pois: stores, drops: [{prize: cash, chance: 1, stock: 100, budget: 100}]}
  - {id: large, pois: stores, drops: [{prize: large, chance: 1, stock: 1, budget: 200.01}]}
  - {id: manual, pois: stores, drops: [{prize: manual, chance: 1, stock: 1, budget: 1}]}
  - {id: card, pois: stores, drops: [{prize: card, chance: 1, stock: 1}]}`

// weChatRig gives each node a payer, and both the same double. Ann wins everything.
type weChatRig struct {
	*rig
	pay    *double.Server
	payers [2]*lottery.WeChat
	log    bytes.Buffer
}

func weChatSettings(pay *double.Server) lottery.WeChatSettings {
	return lottery.WeChatSettings{
		MerchantID: double.MerchantID, AppID: double.AppID, Serial: double.Serial, APIv3Key: double.APIv3Key,
		PrivateKeyFile: pay.PrivateKeyFile, PublicKeyFiles: map[string]string{double.PublicKeyID: pay.PublicKeyFile},
		BaseURL: pay.URL, NotifyURL: "https://example.com/v1/wechat/notify", RequestsPerSecond: 100,
	}
}

func withWeChat(t *testing.T, r *rig) *weChatRig {
	w := &weChatRig{rig: r, pay: double.Start(t, r.now)}
	w.startPayers(weChatSettings(w.pay))
	return w
}

func conformWeChat(t *testing.T, test func(t *testing.T, w *weChatRig)) {
	t.Helper()
	conform(t, weChatCash, func(t *testing.T, r *rig) {
		w := withWeChat(t, r)
		test(t, w)
		wantNoWeChatSecret(t, w.pay, w.log.String())
	})
}

// eachWeChat is conformWeChat without the run on Redis, which holds nothing of a payout.
func eachWeChat(t *testing.T, test func(t *testing.T, w *weChatRig)) {
	t.Helper()
	t.Parallel()
	testrig.EachEngine(t, func(t *testing.T, open testrig.Opener) {
		w := withWeChat(t, newRig(t, open, weChatCash))
		test(t, w)
		wantNoWeChatSecret(t, w.pay, w.log.String())
		for _, fault := range w.verify() {
			t.Errorf("verify: %+v", fault)
		}
	})
}

func wantNoWeChatSecret(t *testing.T, pay *double.Server, text string) {
	t.Helper()
	key, err := os.ReadFile(pay.PrivateKeyFile)
	if err != nil {
		t.Fatal(err)
	}
	for _, secret := range []string{double.APIv3Key[:20], strings.Split(string(key), "\n")[5], "signature="} {
		if strings.Contains(text, secret) {
			t.Errorf("a secret shows in %s", text)
		}
	}
}

func (w *weChatRig) startPayers(settings lottery.WeChatSettings) {
	logger := slog.New(slog.NewTextHandler(&w.log, nil))
	for i, node := range w.nodes {
		var err error
		w.payers[i], err = lottery.NewWeChat(node, settings, logger)
		w.must(err)
	}
}

func (w *weChatRig) payer() *lottery.WeChat { return w.payers[w.serial.Add(1)%2] }

func (w *weChatRig) winIn(task, prize string) string { return w.winAs("oAnn", task, prize) }

func (w *weChatRig) winAs(openID, task, prize string) string {
	w.Helper()
	request := w.requestIn(task, "ann")
	request.OpenID = openID
	return w.expect(request, prize).ID
}

func (w *weChatRig) win() string { return w.winIn("rain", "cash") }

// collect wants a status, "confirm" for paying with a package, or a refusal's code. It returns the package.
func (w *weChatRig) collect(id, want, calls string) string {
	w.Helper()
	c, err := w.payer().Collect(w.Context(), "ann", id)
	got := string(c.Status)
	if refusal, ok := errors.AsType[*lottery.Refusal](err); ok {
		got = string(refusal.Code)
	} else if c.Package != "" && c.MerchantID == double.MerchantID && c.AppID == double.AppID {
		got = "confirm"
	}
	if got != want {
		w.Fatalf("collecting gave %+v (%v), want %s", c, err, want)
	}
	w.wantCalls(calls)
	return c.Package
}

// after lets time pass and both nodes poll, and wants the requests that this makes.
func (w *weChatRig) after(d time.Duration, calls string) {
	w.Helper()
	w.wait(d)
	w.must(errors.Join(w.payers[0].Poll(w.Context()), w.payers[1].Poll(w.Context())))
	w.wantCalls(calls)
}

func (w *weChatRig) wantCalls(want string) {
	w.Helper()
	if got := w.pay.Calls(); got != want {
		w.Fatalf("WeChat was asked %q, want %q\n%s", got, want, &w.log)
	}
}

// wantOrder takes a status and the state of each bill, such as "paying FAIL UNKNOWN parked".
func (w *weChatRig) wantOrder(id, want string) lottery.Order {
	w.Helper()
	order, err := w.node().Order(w.Context(), id)
	w.must(err)
	got := string(order.Status)
	for _, bill := range order.Bills {
		if got += fmt.Sprint(" ", bill.State); bill.Parked != "" {
			got += " parked"
		}
		if bill.Flag != "" {
			got += " " + string(bill.Flag)
		}
	}
	if got != want {
		w.Fatalf("the order is %q, want %q: %+v", got, want, order.Bills)
	}
	return order
}

// confirm has Ann confirm, and wants the order paid by the next poll.
func (w *weChatRig) confirm(id, packageInfo, order string) {
	w.Helper()
	number := w.pay.Confirm(packageInfo)
	w.after(10*time.Minute, "query")
	events := w.wantOrder(id, order).Events
	if got, want := events[len(events)-1].Detail, w.pay.Bill(number).TransferNo; got != want {
		w.Errorf("the order is paid under %q, want %q", got, want)
	}
}

func (w *weChatRig) notify(number string, fault double.Fault, changes map[string]any) error {
	header, body := w.pay.Callback(number, fault, changes)
	return w.payer().Callback(w.Context(), header, body)
}

// wantFaultsInBills damages the bills by each statement in turn, and wants verify to say the words that go with it.
func (w *weChatRig) wantFaultsInBills(wanted map[string]string) {
	w.Helper()
	w.exec("CREATE TABLE sound AS SELECT * FROM bills")
	for statement, want := range wanted {
		w.exec(statement)
		if faults := fmt.Sprint(w.verify()); !strings.Contains(faults, want) {
			w.Errorf("%s: got %s, want %q", statement, faults, want)
		}
		w.exec("DELETE FROM bills")
		w.exec("INSERT INTO bills SELECT * FROM sound")
	}
}
