package cli

import (
	"cmp"
	"strings"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/config"
)

func describeOrders(t *text, page admin.OrderPage) {
	if len(page.Orders) == 0 {
		t.line("No orders.")
		return
	}
	t.line("id\twon at\tstatus\tprize\tamount\tuser")
	for _, o := range page.Orders {
		t.line("%s\t%s\t%s\t%s/%s\t%s\t%q", o.ID, moment(o.WonAt), o.Status, o.Campaign, o.Prize, cmp.Or(amountOf(o), "-"), o.User)
	}
	describeMore(t, page.NextCursor)
}

func amountOf(o admin.Order) string {
	if o.Kind != string(config.Cash) {
		return ""
	}
	return money(config.Currency{Code: o.Currency, Decimals: o.Decimals}, o.AmountMinor)
}

func describeOrder(t *text, o admin.OrderHistory) {
	t.line("%s is %s: %s (%s/%s), won by %q at %s.", o.ID, o.Status, o.Name, o.Campaign, o.Prize, o.User, moment(o.WonAt))
	if amount := amountOf(o.Order); amount != "" {
		t.line("%s, payout %s, attempt %d.", amount, o.Payout, o.Attempt)
	}
	if o.Code != "" {
		t.line("Code: %s", o.Code)
	}
	if o.ExpiresAt != nil && o.Status == "won" {
		t.line("Expires at %s.", moment(*o.ExpiresAt))
	}
	if o.InDoubt {
		t.line("It is in doubt: %s.", cmp.Or(o.DoubtProblem, "a server has yet to ask WeChat Pay"))
	}
	t.line("\nEvents:")
	for _, event := range o.Events {
		t.line("  %s\t%s\t%s\twebhook %s%s", moment(event.At), event.Type, event.ID, event.Delivery,
			remarks("by", event.By, "detail", event.Detail, "last error", event.LastError))
	}
	describeBills(t, o.Bills)
}

func describeBills(t *text, bills []admin.Bill) {
	if len(bills) == 0 {
		return
	}
	t.line("\nWeChat Pay bills:")
	for _, b := range bills {
		t.line("  %s\t%s\t%s%s", moment(b.CreatedAt), b.Number, b.State,
			remarks("flag", b.Flag, "transfer", b.TransferNo, "reason", b.FailReason, "cancellation asked by", b.CancelAskedBy, "last error", b.LastError,
				"acknowledged by", b.AcknowledgedBy, "with the note", b.AcknowledgedReason))
	}
	for _, b := range bills {
		if b.Flag != "" && b.AcknowledgedBy == "" {
			t.line("Bill %s %s", b.Number, adviceOn(b.Flag))
		}
	}
	if parked := bills[len(bills)-1].Parked; parked != "" {
		t.line("The bill is parked: %s. Mend that and retry the order, or cancel it.", parked)
	}
}

func adviceOn(flag string) string {
	return map[string]string{
		"stalled":    "has not moved for over ten minutes. If it shows an error, mend that. Otherwise check the balance of the operating account at WeChat Pay.",
		"over_quota": "is over a daily quota at WeChat Pay, and is sent again after midnight in Beijing. If the quota is raised before, retry the order.",
		"paid_late":  "was paid after it had been closed. Check that the winner was not paid in another way too, then run `redrain orders acknowledge`.",
		"paid_twice": "has paid the order a second time. Recover the money or write it off, then run `redrain orders acknowledge`.",
	}[flag]
}

// remarks takes labels and values in turn, and leaves out the empty values.
func remarks(pairs ...string) string {
	var b strings.Builder
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			b.WriteString("; " + pairs[i] + ": " + pairs[i+1])
		}
	}
	return b.String()
}
