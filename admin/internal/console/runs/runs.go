// Package runs has the pages on which finance pays cash by hand: what waits, the runs, and their results.
package runs

import (
	"embed"
	"net/url"
	"slices"
	"strings"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/admin/internal/payouts"
	"github.com/redrain/redrain/lottery"
)

//go:embed templates
var templates embed.FS

// Add puts the pages on the site.
func Add(site *page.Site) {
	site.AddTemplates(templates)
	viewer, finance := action.Actor.MayView, action.Actor.MayManagePayouts
	site.Handle("GET /payouts", viewer, showPayouts)
	site.Handle("POST /payouts/runs", finance, startRun)
	site.Handle("GET /payouts/runs/{id}", viewer, showRun)
	site.Handle("GET /payouts/runs/{id}/file", viewer, downloadRun)
	site.Handle("POST /payouts/runs/{id}/confirm", finance, confirmRun)
	site.Handle("POST /payouts/runs/{id}/undo", finance, undoRun)
	site.Handle("POST /payouts/runs/{id}/retry", finance, retryRun)
	site.Handle("GET /payouts/results", finance, showUpload)
	site.Handle("POST /payouts/results", finance, reviewResults)
	site.Handle("POST /payouts/results/record", finance, recordResults)
}

func runPath(id string) string { return "/payouts/runs/" + url.PathEscape(id) }

func showPayouts(v *page.Visit) error { return renderPayouts(v, v.Query()) }

func renderPayouts(v *page.Visit, f *page.Form) error {
	waiting, err := v.Payouts.WaitingCash(v.Ctx, v.Actor)
	if err != nil {
		return err
	}
	list, err := v.Payouts.Runs(v.Ctx, v.Actor, payouts.RunFilter{Cursor: f.Get("cursor")})
	if err != nil {
		return err
	}
	holds, err := v.Payouts.Holds(v.Ctx, v.Actor, payouts.HoldFilter{})
	if err != nil {
		return err
	}
	expiring, err := v.Payouts.ExpiringCash(v.Ctx, v.Actor, payouts.ExpiryFilter{})
	if err != nil {
		return err
	}
	// The page's cursor is that of the runs, so the campaigns are only searched.
	search := page.NewForm(url.Values{"q": {v.Query().Get("q")}})
	found, _ := page.Search(search, waiting.Campaigns, func(c payouts.WaitingCash) string { return c.Campaign + " " + v.Names.Campaign(c.Campaign) })
	return v.Render("payouts", struct {
		Expiring   payouts.ExpiryWarning
		Waiting    []payouts.WaitingCash
		AllWaiting int
		Search     *page.Form
		Runs       []payouts.PayoutRun
		Holds      []payouts.Hold
		MaxOrders  int64
		Form       *page.Form
		Pager      page.Pager
	}{expiring, found, len(waiting.Campaigns), search, list.Runs, holds.Holds, lottery.MaxRunOrders, f, v.Query().Pager(list.NextCursor)})
}

func startRun(v *page.Visit) error {
	f := page.NewForm(nil) // the campaign is no field that could show an error
	started, err := v.Payouts.StartRun(v.Ctx, v.Actor, payouts.NewRun{Campaign: v.Form.Get("campaign")})
	if err != nil {
		if err := v.Explain(err, f, ""); err != nil {
			return err
		}
		return renderPayouts(v, f)
	}
	if started.Run == nil {
		f.Error = v.T("No run has started, since nothing of this campaign can be paid now. A colleague may have started one.")
		return renderPayouts(v, f)
	}
	notice, left := []string{v.T("The run has started.")}, started.Waiting
	if n := left.Blocked.Orders; n > 0 {
		notice = append(notice, v.T("Orders of blocked players that were left out: %d.", n))
	}
	if n := left.Payable.Orders; n > 0 {
		notice = append(notice, v.T("Orders that wait for another run: %d.", n))
	}
	return v.Redirect(runPath(started.Run.ID), strings.Join(notice, "\n"))
}

type runPage struct {
	payouts.PayoutRun
	Orders       []payouts.RunOrder
	Holds        []payouts.Hold
	Form, Filter *page.Form
	Pager        page.Pager
}

// Confirmable is what one reference would mark paid.
func (p runPage) Confirmable() payouts.OrderSum {
	return payouts.OrderSum{Orders: p.Paying.Orders - p.Blocked.Orders, AmountMinor: p.Paying.AmountMinor - p.Blocked.AmountMinor}
}

func showRun(v *page.Visit) error { return renderRun(v, page.NewForm(nil)) }

func renderRun(v *page.Visit, f *page.Form) error {
	run, err := v.Payouts.Run(v.Ctx, v.Actor, v.Ref())
	if err != nil {
		return err
	}
	holds, err := v.Payouts.Holds(v.Ctx, v.Actor, payouts.HoldFilter{Campaign: run.Campaign})
	if err != nil {
		return err
	}
	p := runPage{PayoutRun: run.PayoutRun, Holds: holds.Holds, Form: f, Filter: v.Query()}
	only := p.Filter.Get("only")
	shown := slices.DeleteFunc(run.Orders, func(o payouts.RunOrder) bool {
		return only != "" && only != o.Status && (only != "blocked" || !o.Blocked || o.Status != string(lottery.StatusPaying))
	})
	p.Orders, p.Pager = page.Search(p.Filter, shown, func(o payouts.RunOrder) string { return o.ID + " " + o.User + " " + o.Detail })
	return v.Render("payout-run", p)
}

func downloadRun(v *page.Visit) error {
	language, _, _ := strings.Cut(v.Tag, "-")
	file, err := v.Payouts.DownloadRun(v.Ctx, v.Actor, payouts.RunFileRequest{Ref: v.Ref(), Format: v.Form.Get("format"), All: v.Form.Get("all") != "", Language: language})
	if err != nil {
		return err
	}
	return file.Send(v.W)
}

func confirmRun(v *page.Visit) error {
	result, err := v.Payouts.ConfirmRun(v.Ctx, v.Actor, payouts.RunConfirmation{Ref: v.Ref(), Reference: v.Form.Get("reference")})
	return showChange(v, result, err, v.T("Orders marked paid: %d.", result.Changed.Orders))
}

func undoRun(v *page.Visit) error {
	result, err := v.Payouts.UndoRun(v.Ctx, v.Actor, payouts.RunUndo{Ref: v.Ref(), Reason: v.Form.Get("reason")})
	return showChange(v, result, err, v.T("Orders that wait again: %d. Throw this run’s file away.", result.Changed.Orders))
}

func retryRun(v *page.Visit) error {
	result, err := v.Payouts.RetryRun(v.Ctx, v.Actor, payouts.RunRetry{Ref: v.Ref()})
	return showChange(v, result, err, v.T("Orders that wait for another run: %d.", result.Changed.Orders))
}

func showChange(v *page.Visit, result payouts.ChangedRun, err error, notice string) error {
	if err == nil && result.Changed.Orders > 0 {
		return v.Redirect(runPath(v.Ref().ID), notice)
	}
	if err == nil {
		v.Form.Error = v.T("Nothing was changed, since these orders have been dealt with meanwhile. Below is how the run stands now.")
	} else if err := v.Explain(err, v.Form, ""); err != nil {
		return err
	}
	return renderRun(v, v.Form)
}
