package apptest_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	double "github.com/redrain/redrain/internal/testrig/wechatdouble"
)

const (
	grantPrizes = `currency: CNY
merchants: [{id: cafe, name: Cafe}]
prizes:
  - {id: ticket, kind: item}
  - {id: cash, kind: cash, min: 2, max: 2}
  - {id: latte, kind: coupon, merchant: cafe, valid_for: 2h, redeem_at: shops}
  - {id: tea, kind: coupon, merchant: cafe}`
	grantTasks = `tasks:
  - {id: purchase, claim: grant, drops: [{prize: ticket, chance: 1, stock: 3}]}
  - {id: air, claim: grant, drops: [{prize: ticket, chance: 0.000000001, stock: 1}]}
  - {id: refund, claim: grant, drops: [{prize: cash, chance: 1, stock: 3, budget: 6}]}
  - {id: latte, claim: grant, drops: [{prize: latte, chance: 1, stock: 9}]}
  - {id: tea, claim: grant, drops: [{prize: tea, chance: 1, stock: 9}]}
  - {id: swap, claim: grant, costs: {ticket: 2}, drops: [{prize: card, chance: 1, stock: 1}]}`
)

// openGrants opens the town with tasks to grant, and with the edits of [apptest.Edit] to their prizes.
func openGrants(n *apptest.Node, edits ...string) *apptest.Node {
	return n.OpenTown("prizes:", apptest.Edit(grantPrizes, edits...), "tasks:", grantTasks)
}

// grant takes further members of the body, each with a comma before it.
func grant(c *apptest.Client, player, task, key string, more ...string) apptest.Answer {
	body := fmt.Sprintf(`{"user":%q,"campaign":"spring","task":%q%s}`, player, task, strings.Join(more, ""))
	return c.Post(api+"/grants", body, "Idempotency-Key: "+key)
}

func TestAGrantAnswersAsADrawDoes(t *testing.T) {
	t.Parallel()
	n := openGrants(apptest.Start(t, node.Settings{}), "currency:", "test: true\ncurrency:")
	shop, operator := as(n, admin.Granter), as(n, admin.Operator)
	for _, task := range []string{"purchase", "refund", "latte"} {
		first := grant(shop, "ann", task, task).Want(200, `{"result":"won","award":{"poi":"","test":true}}`)
		inWallet := n.Get("/v1/me/awards/"+first.Text("id"), apptest.Bearer("ann"))
		inWallet.Want(200, first.Text("award"))
		first.Want(200, `{"award":`+inWallet.Body+`}`)
		if again := grant(shop, "ann", task, `"`+task+`"`); again.Body != first.Body {
			t.Errorf("a replay is %s, and was %s", again.Body, first.Body)
		}
	}
	n.Draw("ann", "purchase", apptest.DrawA).Want(200, `{"award":{"prize":"card"}}`)
	grant(shop, "ann", "air", "k").Want(200, `{"result":"missed","award":null}`)

	grant(shop, "ann", "purchase", "k").Refused(422, "key_reused", "air")
	grant(shop, "ann", "rain", "k2").Refused(403, "not_eligible", "claim: grant")
	grant(shop, "ann", "nothing", "k2").Refused(404, "not_found", "nothing")
	grant(shop, "ann", "swap", "k2").Want(409, `{"code":"missing_items","missing":[{"prize":"ticket","count":1}]}`)
	grant(shop, "bo", "purchase", "purchase").Want(200, `{"award":{"count":1}}`)
	grant(shop, "ann", "purchase", "k2").Want(200, `{"award":{"count":2}}`)
	grant(shop, "ann", "purchase", "k3").Refused(409, "sold_out", "gone")
	operator.Post(api+"/players/block", `{"user":"bo"}`)
	grant(shop, "bo", "tea", "k").Refused(403, "blocked", "blocked")

	n.SetTime("2027-02-01T18:59:00+08:00")
	closed := grant(shop, "ann", "tea", "k4").Want(409, `{"code":"not_live","retry_at":"2027-02-01T11:00:00Z"}`)
	if wait := closed.Header.Get("Retry-After"); wait != "60" {
		t.Errorf("Retry-After is %q", wait)
	}
}

func TestBadGrantsAreRefusedByName(t *testing.T) {
	t.Parallel()
	pay := double.Start(t, func() time.Time { return apptest.Time(t, apptest.FirstRound) })
	n := openGrants(apptest.Start(t, node.Settings{WeChat: apptest.PayThrough(pay)}), "max: 2", "max: 2, payout: wechat")
	shop := as(n, admin.Granter)
	shop.Post(api+"/grants", `{"user":"ann","campaign":"spring","task":"tea"}`).Refused(400, "invalid_request", "Idempotency-Key is required")
	for _, key := range []string{"", "a b", "键", strings.Repeat("k", 129)} {
		grant(shop, "ann", "tea", key).Refused(400, "invalid_request", "visible ASCII")
	}
	grant(shop, "", "tea", "k").Refused(400, "invalid_request", "user")
	grant(shop, "ann", "", "k").Refused(400, "invalid_request", "task")
	grant(shop, "ann", "tea", "k", `,"poi":"a"`).Refused(400, "invalid_request", "poi is unknown")
	grant(shop, "ann", "tea", "k", `,"openid":"`+strings.Repeat("o", 129)+`"`).Refused(400, "invalid_request", "openid")
	grant(shop, "ann", "refund", "k").Refused(400, "invalid_request", "openid is required")
	grant(shop, "ann", "refund", "k", `,"openid":"oAnn"`).Want(200, `{"award":{"payout":"wechat"}}`)
	as(n, admin.Owner).Post(api+"/accounts", `{"name":"gus","role":"granter"}`).Refused(400, "invalid_request", "for tokens")
}

func TestAGrantIsAuditedOnceUnlessItIsRoutine(t *testing.T) {
	t.Parallel()
	n := openGrants(apptest.Start(t, node.Settings{}))
	shop, operator := as(n, admin.Granter), as(n, admin.Operator)
	const player, log = "a player who complained", api + "/audit?action=player.grant"
	grant(shop, player, "tea", "routine").Want(200, `{"result":"won"}`)
	grant(operator, player, "swap", "refused").Refused(409, "missing_items", "ticket")
	operator.Get(log).Want(200, `{"entries":[]}`)

	var clicks sync.WaitGroup
	for range 8 {
		clicks.Go(func() { grant(operator, player, "purchase", "k").Want(200, `{"award":{"count":1}}`) })
	}
	clicks.Wait()
	grant(shop, player, "air", "k2", `,"reason":"sorry, `+player+`"`).Want(200, `{"result":"missed"}`)
	operator.Get(log).Want(200, `{"entries":[{"by":"granter","after":{"task":"air","prize":null,"reason":"sorry, `+player+`"}},
		{"by":"operator","subject":"`+player+`","outcome":"done","after":{"prize":"ticket"}}]}`)

	alias := operator.Post(api+"/players/erase", `{"user":"`+player+`"}`).Text("alias")
	operator.Get(log).Want(200, `{"entries":[{"subject":"`+alias+`","after":{"reason":"sorry, `+alias+`"}},{"subject":"`+alias+`"}]}`)
	grant(operator, alias, "tea", "k").Refused(403, "not_eligible", "erased")
}
