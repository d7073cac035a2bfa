package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery"
)

const exampleRun = "01M0ZM8A2R00037XK5D9TQ4WEG"

type payoutsWaitingCommand struct{}

func (*payoutsWaitingCommand) Help() string { return examples("payouts waiting") }

func (*payoutsWaitingCommand) Run(e *env) error {
	return show(e, (*admin.Desk).WaitingCash, func(t *text, list admin.WaitingList) {
		if len(list.Campaigns) == 0 {
			t.line("No cash waits to be paid by hand.")
			return
		}
		t.line("campaign\tto pay\tleft out")
		for _, w := range list.Campaigns {
			payable := describeSum(w.Payable, w.Currency, w.Decimals)
			if w.Partial {
				payable = "at least " + payable
			}
			if w.Held {
				payable += " (on hold)"
			}
			t.line("%s\t%s\t%s blocked, %s overdue", w.Campaign, payable, number(w.Blocked.Orders), number(w.Overdue.Orders))
		}
	})
}

type payoutsStartCommand struct {
	Campaign string `required:"" placeholder:"ID" help:"The campaign."`
	Output   string `required:"" placeholder:"FILE" help:"The file to pay from, written whole or not at all."`
	Format   string `placeholder:"F" help:"csv, xlsx or json; by default what --output ends in, or else csv."`
}

func (*payoutsStartCommand) Help() string {
	return "It moves the oldest waiting manual cash to paying, up to " + count(lottery.MaxRunOrders, "order") + ", and leaves out blocked players. " +
		"In the file, amount is in minor units and amount_major is what a bank takes.\n\n" + examples("payouts start --campaign spring --output run.xlsx")
}

func (c *payoutsStartCommand) Run(e *env) error {
	if c.Output == "" || c.Output == "-" {
		return errors.New("give --output a file's name; `redrain payouts download` can then print the run")
	}
	stores, err := e.openExisting()
	if err != nil {
		return err
	}
	format, err := (&exportFlags{Format: c.Format, Output: c.Output}).chooseFormat(false, exportFormats)
	if err != nil {
		return err
	}
	var started admin.StartedRun
	// The run starts only once its file is open, so that a wrong path starts none. An empty
	// run is written too, or an earlier file of that name might be paid again.
	err = writeAtomically(c.Output, func(out io.Writer) (err error) {
		if started, err = stores.Desk.StartRun(e.ctx, e.actor, admin.NewRun{Campaign: c.Campaign}); err != nil {
			return err
		}
		request := admin.RunFileRequest{Format: format}
		if started.Run != nil {
			request.ID = started.Run.ID
		}
		return stores.Desk.ExportRun(e.ctx, e.actor, out, request)
	})
	if err != nil && started.Run != nil {
		return fmt.Errorf("the run has started, but its file was not written: %w\nfetch it with: redrain payouts download %s --output FILE", err, started.Run.ID)
	} else if err != nil {
		return err
	}
	return e.print(started, func(t *text) { c.describe(t, started) })
}

func (c *payoutsStartCommand) describe(t *text, started admin.StartedRun) {
	run, left := started.Run, started.Waiting
	if run == nil {
		t.line("No cash of %s can be paid by hand now, so no run has started, and %s has no rows.", c.Campaign, c.Output)
	} else {
		t.line("Started the run %s: %s.", run.ID, describeSum(run.Total, run.Currency, run.Decimals))
	}
	leftOut := func(sum admin.OrderSum, format string) {
		if sum.Orders > 0 {
			t.line(format, describeSum(sum, left.Currency, left.Decimals))
		}
	}
	leftOut(left.Blocked, "Left out, of blocked players: %s.")
	leftOut(left.Overdue, "Left out, past their time to collect: %s.")
	leftOut(left.Payable, "Still waiting, for another run: %s.")
	if run == nil {
		t.line("`redrain payouts runs` lists the earlier runs, and `redrain payouts download` writes one's file again.")
		return
	}
	t.line("Pay the column amount_major of %s; amount is in minor units.", c.Output)
	t.line("Then fill in status and reference and run `redrain import payments`, or run `redrain payouts confirm %s --reference TEXT`.", run.ID)
	t.line("`redrain payouts download %s` writes the file again.", run.ID)
}

type payoutsRunsCommand struct {
	Campaign string `placeholder:"ID" help:"Only this campaign's."`
	Cursor   string `placeholder:"ID" help:"Go on where an earlier list ended."`
}

func (*payoutsRunsCommand) Help() string { return examples("payouts runs --campaign spring") }

func (c *payoutsRunsCommand) Run(e *env) error {
	return ask(e, (*admin.Desk).Runs, admin.RunFilter(*c), func(t *text, page admin.RunPage) {
		if len(page.Runs) == 0 {
			t.line("No payout runs.")
			return
		}
		t.line("id\tstarted at\tby\tcampaign\ttotal\tnow")
		for _, r := range page.Runs {
			t.line("%s\t%s\t%s\t%s\t%s\t%s", r.ID, moment(r.StartedAt), r.By, r.Campaign, describeSum(r.Total, r.Currency, r.Decimals), progressOf(r))
		}
		describeMore(t, page.NextCursor)
	})
}

type runArgument struct {
	ID string `arg:"" help:"The run's id."`
}

type payoutsDownloadCommand struct {
	runArgument
	All bool `help:"Also the orders that have a result, for the record."`
	exportFlags
}

func (*payoutsDownloadCommand) Help() string {
	return examples("payouts download "+exampleRun+" --output run.xlsx", "payouts download "+exampleRun+" --all")
}

func (c *payoutsDownloadCommand) Run(e *env) error {
	if c.ID == "" {
		return errors.New("name a run; `redrain payouts runs` lists them")
	}
	stores, err := e.openExisting()
	if err != nil {
		return err
	}
	return c.write(e, func(out io.Writer, format string) error {
		return stores.Desk.ExportRun(e.ctx, e.actor, out, admin.RunFileRequest{Ref: admin.Ref{ID: c.ID}, Format: format, All: c.All})
	})
}

type payoutsConfirmCommand struct {
	runArgument
	Reference string `required:"" placeholder:"TEXT" help:"The bank's id of the batch."`
}

func (*payoutsConfirmCommand) Help() string {
	return "Record the failures first, since paid is final. Orders of players who have been blocked since the start are left as they are.\n\n" +
		examples("payouts confirm "+exampleRun+" --reference batch-8812")
}

func (c *payoutsConfirmCommand) Run(e *env) error {
	return ask(e, (*admin.Desk).ConfirmRun, admin.RunConfirmation{Ref: admin.Ref{ID: c.ID}, Reference: c.Reference}, describeChangedRun("Marked paid: %s."))
}

type payoutsUndoCommand struct {
	runArgument
	Reason string `placeholder:"TEXT" help:"A remark for the record."`
}

func (*payoutsUndoCommand) Help() string {
	return "Only for orders that never reached the bank: the next run pays them. Throw the run's file away.\n\n" +
		examples("payouts undo "+exampleRun+` --reason "wrong campaign"`)
}

func (c *payoutsUndoCommand) Run(e *env) error {
	return ask(e, (*admin.Desk).UndoRun, admin.RunUndo{Ref: admin.Ref{ID: c.ID}, Reason: c.Reason}, describeChangedRun("Waiting again: %s."))
}

type payoutsRetryCommand struct {
	runArgument
	Reason string `placeholder:"TEXT" help:"A remark for the record."`
}

func (*payoutsRetryCommand) Help() string {
	return "Each gets a new attempt, and its whole time to be paid in. Orders of blocked players stay failed.\n\n" +
		examples("payouts retry "+exampleRun+` --reason "accounts corrected"`)
}

func (c *payoutsRetryCommand) Run(e *env) error {
	return ask(e, (*admin.Desk).RetryRun, admin.RunRetry{Ref: admin.Ref{ID: c.ID}, Reason: c.Reason}, describeChangedRun("Waiting for the next run: %s."))
}

type importPaymentsCommand struct {
	importFlags
	Sheet    string `placeholder:"NAME" help:"A workbook's sheet by name, or by number from 1, where several would fit."`
	Encoding string `placeholder:"NAME" help:"The encoding of text that is not Unicode, such as gbk, big5, cp949 or cp1250."`
}

func (*importPaymentsCommand) Help() string {
	return "It reads the columns id, status (paid or failed), reference and attempt. A row without a status is left as it is, and a repeat changes nothing.\n\n" +
		examples("import payments run.xlsx --dry-run", "import payments run.xlsx")
}

func (c *importPaymentsCommand) Run(e *env) error {
	stores, err := e.openExisting()
	if err != nil {
		return err
	}
	file, err := e.input(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	report, err := stores.Desk.ImportPayments(e.ctx, e.actor, admin.PaymentsFile{File: file, DryRun: c.DryRun, Sheet: c.Sheet, Encoding: c.Encoding})
	if err != nil {
		return c.named(err)
	}
	e.warn(report.Warnings...)
	return e.print(report, func(t *text) {
		t.line("%s %s paid and %s failed; %s on record already or repeated, %s without a result.",
			c.verb(), number(report.Paid), number(report.Failed), number(report.Unchanged), number(report.Open))
		for _, total := range report.Totals {
			currency := config.Currency{Code: total.Currency, Decimals: total.Decimals}
			t.line("Paid: %s. Failed: %s.", money(currency, total.PaidMinor), money(currency, total.FailedMinor))
		}
	})
}

func describeChangedRun(format string) func(*text, admin.ChangedRun) {
	return func(t *text, result admin.ChangedRun) {
		run := result.Run
		t.line(format, describeSum(result.Changed, run.Currency, run.Decimals))
		t.line("The run now has %s.", progressOf(run))
		if run.Blocked.Orders > 0 {
			t.line("Blocked players' orders are left paying. Mark each paid or failed, or undo the rest of the run.")
		}
	}
}

func progressOf(r admin.PayoutRun) string {
	paying := number(r.Paying.Orders) + " paying"
	if r.Blocked.Orders > 0 {
		paying += " (" + number(r.Blocked.Orders) + " of blocked players)"
	}
	return fmt.Sprintf("%s, %s paid, %s failed, %s undone", paying, number(r.Paid.Orders), number(r.Failed.Orders), number(r.Undone.Orders))
}

func describeSum(sum admin.OrderSum, currency string, decimals int) string {
	return count(sum.Orders, "order") + ", " + money(config.Currency{Code: currency, Decimals: decimals}, sum.AmountMinor)
}
