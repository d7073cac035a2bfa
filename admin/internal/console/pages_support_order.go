package console

import (
	"net/url"
	"slices"
	"strconv"

	"github.com/redrain/redrain/admin/internal/desk"
)

func showOrder(v *visit) error { return v.renderOrder(v.query(), "") }

// renderOrder keeps in sight an error whose field belongs to a form that is no longer offered.
func (v *visit) renderOrder(f *form, action string) error {
	order, err := v.desk.Progress(v.ctx, v.actor, v.ref())
	if err != nil {
		return v.turnAway(err)
	}
	backdrop, err := v.backdrop(order.Campaign)
	if err != nil {
		return err
	}
	if order.Kind != "cash" {
		backdrop.Holds = nil
	}
	if problem := f.Errors[action+"_note"]; problem != "" && !slices.Contains(order.Actions, action) {
		f.Error = problem
	}
	return v.render("order", struct {
		desk.OrderProgress
		supportBackdrop
		Form *form
	}{order, backdrop, f})
}

// changeOrder serves one of an order's forms, whose only visible field is a note.
func (v *visit) changeOrder(action, notice string, change func(f *form, note string) error) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	if err = change(f, f.Get(action+"_note")); err == nil {
		return v.redirect("/orders/"+url.PathEscape(v.ref().ID), notice)
	}
	if err := v.explain(err, f, action+"_note"); err != nil {
		return err
	}
	return v.renderOrder(f, action)
}

func markOrderPaid(v *visit) error {
	return v.changeOrder("paid", v.T("The order is marked paid."), func(_ *form, note string) error {
		_, err := v.desk.MarkPaid(v.ctx, v.actor, desk.Payment{Ref: v.ref(), Reference: note})
		return err
	})
}

// markOrderFailed names the attempt that was on the page, so that it cannot fail a newer one.
func markOrderFailed(v *visit) error {
	return v.changeOrder("failed", v.T("The order is marked failed."), func(f *form, note string) error {
		attempt, err := strconv.ParseInt(f.Get("attempt"), 10, 64)
		if err != nil {
			return brokenForm()
		}
		_, err = v.desk.MarkFailed(v.ctx, v.actor, desk.Failure{Ref: v.ref(), Reason: note, Attempt: attempt})
		return err
	})
}

func retryOrder(v *visit) error {
	return v.changeOrder("retry", v.T("The payment will be tried again."), func(_ *form, note string) error {
		_, err := v.desk.RetryOrder(v.ctx, v.actor, desk.Decision{Ref: v.ref(), Reason: note})
		return err
	})
}

// cancelOrder leaves it to the page to say how far that has got, since WeChat may still have to agree.
func cancelOrder(v *visit) error {
	return v.changeOrder("cancel", v.T("Your cancellation is recorded."), func(_ *form, note string) error {
		_, err := v.desk.CancelOrder(v.ctx, v.actor, desk.Decision{Ref: v.ref(), Reason: note})
		return err
	})
}

func vouchForOrder(v *visit) error {
	return v.changeOrder("vouch", v.T("The order is no longer in doubt."), func(f *form, bill string) error {
		_, err := v.desk.Vouch(v.ctx, v.actor, desk.Verdict{Ref: v.ref(), Unpaid: f.Get("unpaid") != "", Bill: bill, Transfer: f.Get("transfer")})
		if refusal, ok := desk.AsRefusal(err); ok && refusal.Code == "invalid_request" {
			refusal.Field, refusal.Detail = "", v.T("Copy both numbers of this order’s paid bill from the statement, or leave both empty if none was paid.")
			return refusal
		}
		return err
	})
}

func acknowledgeOrder(v *visit) error {
	return v.changeOrder("acknowledge", v.T("The payment is acknowledged."), func(_ *form, note string) error {
		_, err := v.desk.AcknowledgeOrder(v.ctx, v.actor, desk.Acknowledgement{Ref: v.ref(), Reason: note})
		return err
	})
}

func resendOrderEvent(v *visit) error {
	return v.changeOrder("resend", v.T("It will be sent again."), func(f *form, _ string) error {
		_, err := v.desk.ReplayWebhooks(v.ctx, v.actor, desk.Replay{Event: f.Get("event")})
		return err
	})
}
