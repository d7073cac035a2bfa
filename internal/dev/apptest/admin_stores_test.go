package apptest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
)

func clerkAt(n *apptest.Node, name, store string) *apptest.Client {
	return n.Admin(admin.Grant{Name: name, Role: admin.Clerk, Merchant: "cafe", Store: store})
}

func atTill(c *apptest.Client, verb, code, store string) apptest.Answer {
	return c.Post(api+"/coupons/"+verb, fmt.Sprintf(`{"code":%q,"store":%q}`, code, store))
}

func TestOnlyAClerkIsTiedAndOnlyToAStoreThatExists(t *testing.T) {
	t.Parallel()
	owner := as(apptest.Start(t, node.Settings{}).OpenTown(), admin.Owner)
	for _, kind := range []string{"tokens", "accounts"} {
		add := func(fields string) apptest.Answer { return owner.Post(api+"/"+kind, `{"name":"till",`+fields+`}`) }
		for store, cause := range map[string]string{
			"a": "a slash", "shops/": "a slash", "/a": "a slash", "shops/" + strings.Repeat("a", 129): "a slash", "mall/a": "set mall", "shops/A": `point "A"`,
		} {
			add(`"role":"clerk","merchant":"cafe","store":"`+store+`"`).Refused(400, "invalid_request", cause)
		}
		add(`"role":"operator","store":"shops/a"`).Refused(400, "invalid_request", "store limits only a clerk")
		add(`"role":"clerk","merchant":"cafe","store":"shops/a"`).Want(200, `{"name":"till"}`)
	}
	owner.Get(api+"/accounts").Want(200, `{"accounts":[{"name":"till","store":"shops/a"}]}`)
}

func TestACouponIsRedeemedOnlyAtItsStores(t *testing.T) {
	t.Parallel()
	apptest.EachDatabase(t, func(_ *testing.T, n *apptest.Node) {
		openGrants(n).ImportPOIs("shops2", "id,name,lat,lng\na,Airport,31.2,121.5\n东/1,East,31.3,121.5\n")
		operator, untied := as(n, admin.Operator), as(n, admin.Clerk)
		here, closing, elsewhere := clerkAt(n, "here", "shops/a"), clerkAt(n, "closing", "shops/b"), clerkAt(n, "elsewhere", "shops2/a")
		here.Get(api+"/me").Want(200, `{"store":"shops/a"}`)
		n.ImportPOIs("shops", apptest.Edit(apptest.Shops, "b,Books", "d,Books"))
		won := grant(operator, "ann", "latte", "k")
		code := won.Text("award.code")
		for _, verb := range []string{"lookup", "redeem"} {
			atTill(untied, verb, code, "").Refused(409, "wrong_store", "names no store")
			atTill(untied, verb, code, "shops2/a").Refused(409, "wrong_store", "is at shops2/a")
			atTill(untied, verb, code, "shops/z").Refused(400, "invalid_request", `"z"`)
			atTill(elsewhere, verb, code, "").Refused(409, "wrong_store", "set shops,")
			atTill(elsewhere, verb, code, "shops/a").Refused(403, "forbidden", "tied to the store shops2/a")
			atTill(closing, verb, code, "").Refused(409, "wrong_store", "no longer")
		}
		atTill(operator, "lookup", code, "").Want(200, `{"status":"won","redeem_at":"shops"}`)
		atTill(operator, "redeem", code, "").Refused(409, "wrong_store", "names no store")

		atTill(here, "redeem", code, "").Want(200, `{"status":"redeemed","history":[{"store":"shops/a","store_name":"Tea"}]}`)
		atTill(elsewhere, "redeem", code, "").Refused(409, "already_redeemed", "in the store shops/a")
		atTill(operator, "undo", code, "shops/a").Want(200, `{"status":"won"}`)
		atTill(untied, "redeem", code, "shops/c").Want(200, `{"status":"redeemed"}`)
		operator.Get(api+"/orders/"+won.Text("id")).Want(200, `{"poi":"","redeem_at":"shops","events":[{},{"store":"shops/a"},{"store":null},{"store":"shops/c"}]}`)
		operator.Get(api+"/audit?action=coupon.redeem").Want(200, `{"entries":[{"after":{"store":"shops/c"}},{"after":{"store":"shops/a"}}]}`)

		anywhere := func(key string) string { return grant(operator, "ann", "tea", key).Text("award.code") }
		atTill(untied, "redeem", anywhere("1"), "").Want(200, `{"history":[{"store":null}]}`)
		atTill(untied, "redeem", anywhere("2"), "shops2/东/1").Want(200, `{"history":[{"store_name":"East"}]}`)
		atTill(closing, "redeem", anywhere("3"), "shops/b").Want(200, `{"history":[{"store":"shops/b","store_name":null}]}`)
	})
}

func TestAnUndoDoesNotExtendACoupon(t *testing.T) {
	t.Parallel()
	n := openGrants(apptest.Start(t, node.Settings{}))
	operator, till := as(n, admin.Operator), clerkAt(n, "till", "shops/a")
	used, unused := grant(operator, "ann", "latte", "1").Text("award.code"), grant(operator, "ann", "latte", "2").Text("award.code")
	n.SetTime("2027-02-01T13:29:59+08:00")
	atTill(till, "redeem", used, "").Want(200, `{"status":"redeemed","expires_at":"2027-02-01T05:30:00Z"}`)
	n.SetTime("2027-02-01T13:30:00+08:00")
	atTill(till, "lookup", used, "").Want(200, `{"status":"redeemed"}`)
	atTill(operator, "undo", used, "").Want(200, `{"status":"expired","expires_at":"2027-02-01T05:30:00Z"}`)
	for _, code := range []string{used, unused} {
		atTill(till, "redeem", code, "").Refused(409, "not_redeemable", "expired at 2027-02-01T05:30:00Z")
	}
}

func TestOperatorsSeeThatAnOrderIsATest(t *testing.T) {
	t.Parallel()
	n := openGrants(apptest.Start(t, node.Settings{}), "currency:", "test: true\ncurrency:")
	operator := as(n, admin.Operator)
	cash := api + "/orders/" + grant(operator, "ann", "refund", "1").Text("id")
	operator.Get(cash+"/progress").Want(200, `{"test":true,"payout":"none","stage":"test_cash","actions":["cancel"]}`)
	as(n, admin.Payer).Post(cash+"/paid", `{"reference":"T1"}`).Refused(409, "wrong_state", "test campaign")
	code := grant(operator, "ann", "tea", "2").Text("award.code")
	atTill(operator, "lookup", code, "").Want(200, `{"test":true}`)
	atTill(operator, "redeem", code, "").Want(200, `{"test":true}`)
	operator.Get(api+"/orders?campaign=spring").Want(200, `{"orders":[{"test":true},{"test":true}]}`)
}
