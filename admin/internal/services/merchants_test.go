package services_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/auth"
	"github.com/redrain/redrain/admin/internal/campaigns"
	"github.com/redrain/redrain/admin/internal/merchants"
	"github.com/redrain/redrain/poi"
)

// openBakery publishes the merchant bakery, with stores of its own, and drafts the merchant m-2.
func (r *rig) openBakery(stores int) {
	var file strings.Builder
	file.WriteString("id,name,lat,lng\n")
	for i := range stores {
		fmt.Fprintf(&file, "b%d,Oven %d,22.5,113.9\n", i, i)
	}
	r.must(second(r.stores.Places.ImportPOIs(r.Context(), strings.NewReader(file.String()), poi.ImportOptions{Set: "ovens"})))
	r.apply("prizes:", "merchants: [{id: bakery, name: Corner Bakery}]\nprizes:", "kind: coupon,", "kind: coupon, merchant: bakery, redeem_at: ovens,")
	r.must(second(r.Drafts.Add(r.Context(), ann, campaigns.NewDraft{File: `name: Unfinished
merchants: [{id: m-2, name: Florist}, {id: bakery, name: Secret name}]
prizes: [{id: rose, kind: coupon, merchant: m-2}, {id: bun, kind: coupon, merchant: bakery}]
tasks: [{pois: stores, drops: [{prize: rose}, {prize: bun}]}]`})))
}

func TestAClerksMerchantIsChecked(t *testing.T) {
	eachDatabase(t, func(t *testing.T, r *rig) {
		r.openBakery(1)
		clerks := 0
		add := func(merchant string) (warnings string, tokenErr, accountErr error) {
			clerks++
			grant := auth.Grant{Name: fmt.Sprint("clerk", clerks), Role: action.Clerk, Merchant: merchant}
			token, tokenErr := r.Auth.AddToken(t.Context(), ann, grant)
			account, accountErr := r.Auth.AddAccount(t.Context(), ann, auth.NewAccount{Grant: grant})
			same(r, token.Warning, account.Warning)
			return token.Warning, tokenErr, accountErr
		}
		for typed, meant := range map[string]string{"Bakery": "but bakery", "corner bakery": "but bakery", "florist": "but m-2"} {
			_, tokenErr, accountErr := add(typed)
			r.refusedAs(tokenErr, action.CodeInvalid, meant)
			r.refusedAs(accountErr, action.CodeInvalid, meant)
		}
		for id, want := range map[string]string{"bakery": "", "m-2": "only a draft has", "butcher": "no campaign has"} {
			warning, tokenErr, accountErr := add(id)
			r.must(tokenErr)
			r.must(accountErr)
			if !strings.HasPrefix(warning, want) || want == "" && warning != "" {
				t.Errorf("%s: got the warning %q, want %q", id, warning, want)
			}
		}
	})
}

func TestADiscardedDraftsMerchantsAreForgotten(t *testing.T) {
	eachDatabase(t, func(t *testing.T, r *rig) {
		r.apply()
		for _, merchant := range []string{"tea", "bakery"} {
			r.now = r.now.Add(time.Minute)
			draft, err := r.Drafts.Add(t.Context(), ann, campaigns.NewDraft{From: "spring", Resume: true})
			r.must(err)
			draft, err = r.Drafts.Save(t.Context(), ann, campaigns.DraftEdit{DraftVersion: campaigns.DraftVersion{Ref: action.Ref{ID: draft.ID}, Version: draft.Version}, File: "id: spring\nmerchants: [{id: " + merchant + "}]"})
			r.must(err)
			list, err := r.Merchants.List(t.Context(), ann)
			r.must(err)
			same(r, merchant, list.Merchants[0].ID)
			r.must(second(r.Drafts.Discard(t.Context(), ann, campaigns.DraftVersion{Ref: action.Ref{ID: draft.ID}, Version: draft.Version})))
		}
	})
}

func TestAClerkSeesOnlyTheirOwnStores(t *testing.T) {
	eachDatabase(t, func(t *testing.T, r *rig) {
		r.openBakery(5000)
		clerk := action.Actor{Name: "carl", Role: action.Clerk, Merchant: "bakery"}
		tied, early := clerk, clerk
		tied.Store, early.Merchant = "ovens/b7", "m-2"
		search := func(actor action.Actor, text, merchant string) string {
			list, err := r.Merchants.Stores(t.Context(), actor, merchants.StoreSearch{Text: text, Merchant: merchant})
			r.must(err)
			if list.More {
				return fmt.Sprint(len(list.Stores), " and more")
			}
			return fmt.Sprint(list.Stores)
		}
		same(r, "8 and more", search(clerk, "", ""))
		same(r, "[{ovens/b4999 Oven 4999}]", search(clerk, " OVEN 4999 ", ""))
		same(r, "[{ovens/b1 Oven 1}]", search(clerk, "ovens/b1", ""))
		same(r, "[]", search(clerk, "Store", "m-2"))
		same(r, "[]", search(clerk, "stores/s0", ""))
		same(r, "[]", search(early, "", ""))
		same(r, "[{ovens/b7 Oven 7}]", search(tied, "Oven 1", ""))
		same(r, "[{stores/s0 Store} {stores/s1 Store}]", search(ann, "", "m-2"))
		same(r, "[{ovens/b4999 Oven 4999}]", search(ann, "4999", ""))

		foreign, err := r.Merchants.Store(t.Context(), clerk, "stores/s0")
		r.must(err)
		same(r, "", foreign.Name)
		list, err := r.Merchants.List(t.Context(), clerk)
		r.must(err)
		same(r, "[{bakery [Corner Bakery] [Spring] true [ovens]}]", fmt.Sprint(list.Merchants))
	})
}
