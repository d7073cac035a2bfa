package browser

import (
	"slices"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"

	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/app/token"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/testrig/browser"
	double "github.com/redrain/redrain/internal/testrig/wechatdouble"
)

func TestAPlayerCollectsCashInWeChat(t *testing.T) {
	t.Parallel()
	pay := double.Start(t, func() time.Time { return apptest.Time(t, apptest.FirstRound) })
	n := apptest.Start(t, node.Settings{WeChat: apptest.PayThrough(pay)})
	n.OpenTown("prizes:", "currency: CNY\nprizes:", "kind: item", "kind: cash, min: 1.5, max: 1.5, payout: wechat", "stock: 3", "stock: 2, budget: 3")
	ann, err := n.Stores().Tokens.Sign(token.Player{ID: "ann", OpenID: "oAnn"}, time.Hour)
	apptest.Must(t, err)
	n.Do("POST", "/v1/draws", apptest.DrawA, "Authorization: Bearer "+ann, "Idempotency-Key: k").Want(200, `{"award":{"payout":"wechat"}}`)

	b := playTab{browser.Start(t)}
	b.shareLocation(cdpbrowser.PermissionSettingGranted)
	b.standAt(31.1774276, 121.5272106)
	b.Open(n.URL + "/play")
	b.press("#packets button")
	b.See("#packet-note", "not signed in")

	b.Text(`location.hash = "token=` + ann + `"`)
	b.Until(`packets.children.length == 1`) // the one that she has opened is hidden
	b.press("#wallet-tab")
	b.See("#cash", "¥1.50")
	b.press("#cash button")
	b.See("#wallet-note", "in WeChat")
	b.inspect("play-cash")

	b.Text(`window.WeixinJSBridge = {invoke: (method, transfer, done) => Object.assign(window, {method, transfer, done})}; ""`)
	b.press("#cash button")
	b.Until(`method == "requestMerchantTransfer"`)
	winner{b, n, pay}.notify(pay.Confirm(b.Text("transfer.package")))
	b.Text(`done(); ""`)
	b.See("#cash .badge", "Paid")
}

// weChatBridge keeps each request for a confirmation, for the test to answer.
const weChatBridge = `window.asked = []; window.WeixinJSBridge = {invoke: (_, transfer, done) => asked.push({...transfer, done})}`

// winner is a player in WeChat, with one cash award in the open wallet.
type winner struct {
	playTab
	n   *apptest.Node
	pay *double.Server
}

func (w winner) enter(t *testing.T, player string) (award, bearer string) {
	signed, err := w.n.Stores().Tokens.Sign(token.Player{ID: player, OpenID: "o" + player}, 48*time.Hour)
	apptest.Must(t, err)
	bearer = "Authorization: Bearer " + signed
	award = w.n.Do("POST", "/v1/draws", apptest.DrawA, bearer, "Idempotency-Key: k").Want(200, `{"result":"won"}`).Text("id")
	w.Open("about:blank")
	w.Open(w.n.URL + "/play#token=" + signed)
	w.press("#wallet-tab")
	return award, bearer
}

// collect taps twice, and returns the package that WeChat is asked to confirm.
func (w winner) collect() string {
	w.See("#cash button", "")
	w.Text(`asked.length = 0; for (const tap of [1, 2]) document.querySelector("#cash button").click(); ""`)
	w.Until(`asked.length == 1`)
	return w.Text(`asked[0].package`)
}

func (w winner) answer(errMsg, note string) {
	w.Text(`asked.pop().done({err_msg: "` + errMsg + `"}); ""`)
	w.See("#wallet-note", note)
	w.Until(`!asked.length`)
}

func (w winner) notify(bill string) {
	header, body := w.pay.Callback(bill, double.Fault{}, nil)
	var signature []string
	for name := range header {
		signature = append(signature, name+": "+header.Get(name))
	}
	w.n.Do("POST", "/v1/wechat/notify", string(body), signature...)
}

func TestTheWalletSaysOnlyWhatIsKnownOfAPayment(t *testing.T) {
	t.Parallel()
	pay := double.Start(t, func() time.Time { return apptest.Time(t, apptest.FirstRound) })
	n := apptest.Start(t, node.Settings{WeChat: apptest.PayThrough(pay)})
	n.OpenTown("prizes:", "currency: CNY\nprizes:", "kind: item", "kind: cash, min: 1.5, max: 1.5, payout: wechat", "stock: 3", "stock: 4, budget: 6")
	w := winner{playTab{browser.Start(t)}, n, pay}
	w.onEveryPage(weChatBridge)

	w.enter(t, "ann")
	w.collect()
	w.answer("requestMerchantTransfer:cancel", "was cancelled. Tap Collect")
	w.collect()
	w.answer("requestMerchantTransfer:fail", "could not complete")
	w.inspect("play-confirm-failed")
	pay.ConfirmHalfway(w.collect())
	w.answer("system:access_denied", "could not complete")
	n.SetTime("2027-02-01T11:30:30+08:00") // time enough for the next tap to ask WeChat
	confirmation := w.collect()
	w.answer("requestMerchantTransfer:ok", "not reported a payment yet")
	w.notify(pay.Confirm(confirmation))
	w.See("#cash .badge", "Paid") // without another tap
	w.See("#wallet-note", "has been paid")

	w.enter(t, "bo")
	w.collect()
	pay.Fail(w.billOf("bo"), "ACCOUNT_FROZEN")
	w.notify(w.billOf("bo"))
	w.answer("requestMerchantTransfer:ok", "could not pay")
	w.See("#cash .badge", "Payment failed")

	w.enter(t, "cy")
	pay.Linger()
	w.press("#cash button")
	w.See("#wallet-note", "nothing to confirm")

	// The page gets a copy of the real refusal, since a 409 on the wire would be an error on its console.
	pay.SetQuotas(10, 10)
	award, bearer := w.enter(t, "di")
	refusal := n.Do("POST", "/v1/me/awards/"+award+"/collect", "", bearer).Want(409, `{"code":"not_collectable","retry_at":"2027-02-01T16:00:00Z"}`)
	w.Text(`{ const real = fetch; window.fetch = async (path, request) =>
		path.endsWith("/collect") ? Response.json(` + refusal.Body + `, {status: 409}) : real(path, request); "" }`)
	w.press("#cash button")
	w.See("#wallet-note", "limit at WeChat Pay has been reached")
	w.See("#cash button", "Collect")
}

func (w winner) billOf(player string) string {
	bills := w.pay.Bills()
	return bills[slices.IndexFunc(bills, func(b double.Bill) bool { return b.OpenID == "o"+player })].Number
}
