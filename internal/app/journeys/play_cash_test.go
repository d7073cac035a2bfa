package journeys

import (
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"

	"github.com/redrain/redrain/internal/app/apptest"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/app/token"
	"github.com/redrain/redrain/internal/testrig/browser"
	double "github.com/redrain/redrain/internal/testrig/wechatdouble"
)

func TestAPlayerCollectsCashInWeChat(t *testing.T) {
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
	header, body := pay.Callback(pay.Confirm(b.Text("transfer.package")), double.Fault{}, nil)
	var signature []string
	for name := range header {
		signature = append(signature, name+": "+header.Get(name))
	}
	n.Do("POST", "/v1/wechat/notify", string(body), signature...)
	b.Text(`done(); ""`)
	b.See("#cash .badge", "Paid")
}
