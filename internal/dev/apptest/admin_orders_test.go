package apptest_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
)

const api = "/admin/api"

func as(n *apptest.Node, role admin.Role) *apptest.Client {
	grant := admin.Grant{Name: string(role), Role: role}
	if role == admin.Clerk {
		grant.Merchant = "cafe"
	}
	return n.Admin(grant)
}

func openCash(n *apptest.Node) {
	n.OpenTown("prizes:", "currency: CNY\nprizes:", "kind: item", "kind: cash, min: 2, max: 2, payout: webhook", "stock: 3", "stock: 3, budget: 6")
}

func win(n *apptest.Node, player string) apptest.Answer {
	return n.Draw(player, "key", apptest.DrawA).Want(200, `{"result":"won"}`)
}

func TestAReceiverReportsItsPayments(t *testing.T) {
	t.Parallel()
	apptest.EachDatabase(t, func(_ *testing.T, n *apptest.Node) {
		openCash(n)
		payer, operator := as(n, admin.Payer), as(n, admin.Operator)
		id := win(n, "ann").Text("award.id")
		order := api + "/orders/" + id
		payer.Get(order).Want(200, `{"status":"won","user":"ann","amount":200,"currency_decimals":2,"attempt":1}`)
		payer.Post(order+"/failed", `{"reason":"no account","attempt":1}`).Want(200, `{"status":"failed"}`)
		operator.Post(order+"/retry", "").Want(200, `{"status":"won","attempt":2}`)
		payer.Post(order+"/failed", `{"reason":"no account","attempt":1}`).Refused(409, "wrong_state", "attempt 2")
		for range 2 {
			payer.Post(order+"/paid", `{"reference":"T1"}`).Want(200, `{"status":"paid","events":[{},{},{},{"by":"payer","detail":"T1"}]}`)
		}
		payer.Post(order+"/paid", `{"reference":"T2"}`).Refused(409, "already_paid", `"T1"`)
		operator.Post(order+"/cancel", "").Refused(409, "wrong_state", "paid")

		n.Get("/v1/me/awards/"+id, apptest.Bearer("ann")).Want(200, `{"status":"paid"}`)
		operator.Get(api+"/campaigns/spring/books").Want(200, `{"balanced":true,"total":{"budget":4800,"paid":200,"unissued":4600}}`)
		operator.Get(api+"/audit?subject="+id).Want(200, `{"entries":[
			{"action":"order.paid","by":"payer","via":"api","outcome":"done","at":"2027-02-01T03:30:00Z","before":{"status":"won"},"after":{"status":"paid","detail":"T1"}},
			{"action":"order.retry","by":"operator"}, {"action":"order.failed"}]}`)
	})
}

func TestListsHoldsAndReplays(t *testing.T) {
	t.Parallel()
	n := apptest.Start(t, node.Settings{})
	openCash(n)
	c := as(n, admin.Operator)
	var ids []string
	for _, player := range []string{"ann", "bo", "cy"} {
		ids = append(ids, win(n, player).Text("award.id"))
	}
	slices.Sort(ids)
	c.Get(api+"/orders?limit=2").Want(200, fmt.Sprintf(`{"orders":[{"id":%q},{"id":%q}],"next_cursor":%[2]q}`, ids[2], ids[1]))
	c.Get(api+"/orders?limit=1&cursor="+ids[1]).Want(200, fmt.Sprintf(`{"orders":[{"id":%q}],"next_cursor":null}`, ids[0]))
	c.Get(api+"/orders?user=bo&campaign=spring&kind=cash&status=won").Want(200, `{"orders":[{"user":"bo"}]}`)
	c.Get(api+"/campaigns").Want(200, `{"campaigns":[{"id":"spring","revision":1,"paused":false,"paused_tasks":[]}]}`)

	c.Post(api+"/payouts/hold", `{"reason":"fraud"}`).Want(200, `{"changed":true,"holds":[{"campaign":null,"by":"operator","reason":"fraud"}]}`)
	c.Post(api+"/payouts/release", `{"campaign":"spring"}`).Want(200, `{"changed":false,"holds":[{}]}`)
	c.Post(api+"/payouts/release", "").Want(200, `{"changed":true,"holds":[]}`)

	c.Get(api+"/webhooks/status").Want(200, `{"endpoints":[{"endpoint":"default","pending":3,"gave_up":0}]}`)
	c.Get(api+"/webhooks").Want(200, `{"events":[]}`)
	cursor := c.Get(api+"/webhooks?delivery=pending&limit=2").Want(200, `{"events":[{},{}]}`).Text("next_cursor")
	c.Get(api+"/webhooks?delivery=pending&cursor="+cursor).Want(200, fmt.Sprintf(`{"events":[{"order":%q}]}`, ids[0]))
	c.Post(api+"/webhooks/replay", fmt.Sprintf(`{"event":%q}`, cursor)).Want(200, `{"replayed":1}`)
	c.Get(api+"/audit?by=operator").Want(200, `{"entries":[{"action":"webhooks.replay"},{"action":"payouts.release"},{"action":"payouts.hold"}]}`)
}

func TestOneOfFiveTillsRedeems(t *testing.T) {
	t.Parallel()
	apptest.EachDatabase(t, func(t *testing.T, n *apptest.Node) {
		n.OpenTown("prizes:", "merchants: [{id: cafe, name: Cafe}]\nprizes:", "kind: item", "kind: coupon, merchant: cafe")
		won := win(n, "ann")
		code, order := fmt.Sprintf(`{"code":%q}`, won.Text("award.code")), api+"/orders/"+won.Text("award.id")
		n.Admin(admin.Grant{Name: "rival", Role: admin.Clerk, Merchant: "bar"}).Post(api+"/coupons/redeem", code).Refused(404, "not_found", "code")

		var tills sync.WaitGroup
		start, codes := make(chan struct{}), make([]string, 5)
		for i := range codes {
			till := n.Admin(admin.Grant{Name: fmt.Sprint("till", i), Role: admin.Clerk, Merchant: "cafe"})
			tills.Go(func() {
				<-start
				answer := till.Post(api+"/coupons/redeem", code)
				if codes[i] = "ok"; answer.Status != 200 {
					codes[i] = answer.Text("code")
				}
			})
		}
		close(start)
		tills.Wait()
		if slices.Sort(codes); !slices.Equal(codes, append(slices.Repeat([]string{"already_redeemed"}, 4), "ok")) {
			t.Errorf("the tills were told %q", codes)
		}

		viewer, operator := as(n, admin.Viewer), as(n, admin.Operator)
		viewer.Get(api+"/audit?action=coupon.redeem").Want(200, `{"entries":[{"role":"clerk","after":{"status":"redeemed"}}]}`)
		operator.Post(api+"/coupons/undo", code).Want(200, `{"status":"won"}`)
		viewer.Post(api+"/coupons/lookup", code).Want(200, `{"history":[{"action":"redeem"},{"action":"undo","by":"operator"}]}`)
		viewer.Get(order).Want(200, `{"code":null}`)
		operator.Get(order).Want(200, code)
	})
}
