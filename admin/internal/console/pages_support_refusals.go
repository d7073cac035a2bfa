package console

import (
	"strings"

	"github.com/redrain/redrain/admin/internal/desk"
)

// supportWords words a refusal by its code, since the ledger's details hold ids and are for engineers.
func (v *visit) supportWords(refusal *desk.Refusal) string {
	switch refusal.Code {
	case "not_found":
		return v.T("There is no such order, coupon or campaign. Check the address.")
	case "wrong_state":
		return v.T("The order has changed meanwhile, or does not allow this. Nothing was done; below is how it stands now.")
	case "already_paid":
		return v.T("This order was marked paid already, under another reference. Check that the player was not paid twice.")
	case "already_redeemed":
		return v.T("Not redeemed now: this coupon had been used already.")
	case "not_redeemable":
		return v.T("Not redeemed: this coupon has expired or was cancelled.")
	case "not_redeemed":
		return v.T("This coupon is not redeemed, so there is nothing to undo.")
	}
	switch detail := strings.TrimPrefix(refusal.Detail, refusal.Field+" "); {
	case detail == "must not be empty":
		return v.T("This must be filled in.")
	case strings.HasPrefix(detail, "must be UTF-8 text of at most"):
		return v.T("This is too long. Keep it under 230 characters.")
	case strings.HasPrefix(detail, "must be one of"), refusal.Field == "cursor":
		return v.T("This address is damaged. Start again from the menu.")
	}
	return v.sentence(refusal.Detail)
}

// explain puts a refusal on a form, beside its one field if the input is at fault. Other errors are returned.
func (v *visit) explain(err error, f *form, field string) error {
	refusal, ok := desk.AsRefusal(err)
	if !ok || refusal.Code == "forbidden" {
		return err
	}
	if refusal.Field != "" && f.Values.Has(field) {
		f.Errors[field] = v.supportWords(refusal)
	} else {
		f.Error = v.supportWords(refusal)
	}
	return nil
}

// turnAway shows a refusal on the error page. Other errors are returned.
func (v *visit) turnAway(err error) error {
	if refusal, ok := desk.AsRefusal(err); ok {
		return v.renderAs(refusal.Status(), "error", v.supportWords(refusal))
	}
	return err
}
