package payouts

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/audit"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/lottery"
)

// MaxResultsBytes bounds a file of results.
const MaxResultsBytes = 16 << 20

// PaymentsFile is a table with the columns id, status, reference and attempt.
type PaymentsFile struct {
	File     io.Reader `body:"file" json:"-"`
	DryRun   bool      `query:"dry_run" doc:"Check and count, and change nothing."`
	Sheet    string    `query:"sheet" doc:"A workbook's sheet, by name or by number from 1, where several would fit."`
	Encoding string    `query:"encoding" doc:"That of a text file, where its content does not tell."`
}

// PaymentsReport says what a file of results did, or in a dry run would do.
type PaymentsReport struct {
	DryRun    bool            `json:"dry_run"`
	Paid      int64           `json:"paid" doc:"How many orders it marks paid."`
	Failed    int64           `json:"failed"`
	Unchanged int64           `json:"unchanged" doc:"Rows that say what is on record already, or repeat an earlier row."`
	Open      int64           `json:"open" doc:"Rows without a result, whose orders stay as they are."`
	Totals    []PaymentsTotal `json:"totals" doc:"By currency."`
	Runs      []string        `json:"runs" doc:"Those whose orders it names."`
	Changes   []PaymentChange `json:"changes"`
	Warnings  []string        `json:"warnings"`
	// Messages are the warnings, for pages to word.
	Messages []message.Message `json:"-"`
}

// PaymentsTotal sums the changes in one currency, in minor units.
type PaymentsTotal struct {
	Currency    string `json:"currency"`
	Decimals    int    `json:"currency_decimals"`
	PaidMinor   int64  `json:"paid"`
	FailedMinor int64  `json:"failed"`
}

// PaymentChange is one order that a file marks paid or failed.
type PaymentChange struct {
	Line        int64  `json:"line"`
	ID          string `json:"id"`
	User        string `json:"user"`
	AmountMinor int64  `json:"amount" doc:"In minor units."`
	Currency    string `json:"currency"`
	Decimals    int    `json:"currency_decimals"`
	Status      string `json:"status" doc:"paid or failed."`
	Detail      string `json:"detail" doc:"The payment's reference, or why it failed."`
	Blocked     bool   `json:"blocked,omitempty" doc:"Its player is blocked."`
}

var importPayments = action.Route("POST /payouts/results", action.ManagePayouts, "Record the results of payments from a table, all or nothing").
	UpTo(MaxResultsBytes).Audited("payouts.import", "Imported the results of payments",
	"Imported the results of payments[ for the run {run}][: {paid} paid, and {failed} failed]")

// paymentsState is an import in the audit log. Each order's own events say the rest.
type paymentsState struct {
	Paid   int64           `json:"paid"`
	Failed int64           `json:"failed"`
	Totals []PaymentsTotal `json:"totals"`
	Runs   []string        `json:"runs"`
}

// ImportPayments records all results of a file, or refuses it with a line for each bad row. A repeat changes nothing.
func (s *Service) ImportPayments(ctx context.Context, actor action.Actor, in PaymentsFile) (PaymentsReport, error) {
	if err := importPayments.Check(actor); err != nil {
		return PaymentsReport{}, err
	}
	file, err := s.readFile(in)
	if err != nil {
		return PaymentsReport{}, err
	}
	findings, err := s.ledger.ReviewPayments(ctx, file.results)
	if err != nil {
		return PaymentsReport{}, err
	}
	if err := file.check(findings); err != nil {
		return PaymentsReport{}, err
	}
	report := file.report(findings)
	if report.DryRun = in.DryRun; in.DryRun || len(report.Changes) == 0 {
		return report, nil
	}
	subject := "*"
	if len(report.Runs) == 1 {
		subject = report.Runs[0]
	}
	err = s.audit.Record(ctx, actor, importPayments, subject, func() (audit.Effect, error) {
		recorded, err := s.ledger.RecordPayments(ctx, actor.Name, file.results)
		if err != nil {
			return audit.Effect{}, err
		}
		for i, r := range recorded { // an order may have changed since the review
			findings[i].Changes, findings[i].Fault = r.Changes, r.Fault
		}
		report = file.report(findings)
		return audit.ChangedIf(len(report.Changes) > 0, nil, paymentsState{report.Paid, report.Failed, report.Totals, report.Runs}), file.check(findings)
	})
	return report, err
}

// readFile takes the whole file first, so that a broken connection is never blamed on its content.
func (s *Service) readFile(in PaymentsFile) (*resultsFile, error) {
	content, err := io.ReadAll(io.LimitReader(in.File, MaxResultsBytes+1))
	if err != nil {
		return nil, err
	}
	if len(content) > MaxResultsBytes {
		return nil, action.RefuseFor(action.CodeInvalid, "file", message.New("run:too_large", "the file is over %d MB; keep only the sheet with the results", MaxResultsBytes>>20))
	}
	if s.scratchDir != "" {
		if err := os.MkdirAll(s.scratchDir, 0o700); err != nil {
			return nil, err
		}
	}
	file, err := readResults(bytes.NewReader(content), table.Options{Sheet: in.Sheet, Encoding: in.Encoding, ScratchDir: s.scratchDir})
	if _, ofDisk := errors.AsType[*fs.PathError](err); err != nil && !ofDisk {
		return nil, action.RefuseFor(action.CodeInvalid, "file", err)
	}
	return file, err
}

// check refuses the file if any row is bad, in itself or beside its order.
func (f *resultsFile) check(findings []lottery.PaymentFinding) error {
	faults := slices.Clone(f.faults)
	for _, finding := range findings {
		if fault := cmp.Or(finding.Fault, f.checkAmount(finding)); fault != nil {
			faults = append(faults, lineFault{finding.Line, fault})
		}
	}
	if len(faults) == 0 {
		return nil
	}
	slices.SortFunc(faults, func(a, b lineFault) int { return cmp.Compare(a.line, b.line) })
	lines := []message.Message{message.New("run:bad_rows", "nothing was recorded, because of these rows:")}
	for _, fault := range faults {
		lines = append(lines, message.New("run:on_line", "line %d: %v", fault.line, fault.cause))
	}
	return action.RefuseFor(action.CodeInvalid, "file", table.WithEncoding(message.Join("\n", lines...), f.warnings))
}

func (f *resultsFile) report(findings []lottery.PaymentFinding) PaymentsReport {
	r := PaymentsReport{Open: f.open, Totals: []PaymentsTotal{}, Runs: []string{}, Changes: []PaymentChange{}}
	for _, finding := range findings {
		if finding.Run != "" && !slices.Contains(r.Runs, finding.Run) {
			r.Runs = append(r.Runs, finding.Run)
		}
		if finding.Changes {
			r.add(finding)
		} else {
			r.Unchanged++
		}
	}
	r.Messages = slices.Concat(f.warnings, warningsOf(findings))
	r.Warnings = action.DescribeAll(r.Messages, message.Message.Error)
	return r
}

func (r *PaymentsReport) add(f lottery.PaymentFinding) {
	at := slices.IndexFunc(r.Totals, func(t PaymentsTotal) bool { return t.Currency == f.Currency.Code })
	if at < 0 {
		at, r.Totals = len(r.Totals), append(r.Totals, PaymentsTotal{Currency: f.Currency.Code, Decimals: f.Currency.Decimals})
	}
	status, count, total := lottery.StatusFailed, &r.Failed, &r.Totals[at].FailedMinor
	if f.Paid {
		status, count, total = lottery.StatusPaid, &r.Paid, &r.Totals[at].PaidMinor
	}
	*count++
	*total += f.AmountMinor
	r.Changes = append(r.Changes, PaymentChange{f.Line, f.Award, f.Player, f.AmountMinor, f.Currency.Code, f.Currency.Decimals, string(status), f.Detail, f.Blocked})
}

func warningsOf(findings []lottery.PaymentFinding) (warnings []message.Message) {
	var blocked, outside, repeated lineList
	for _, f := range findings {
		blocked.addIf(f.Changes && f.Paid && f.Blocked, f.Line)
		outside.addIf(f.Changes && f.Run == "", f.Line)
		repeated.addIf(f.RepeatsLine != 0, f.Line)
	}
	if len(blocked) > 0 {
		warnings = append(warnings, message.New("run:paid_blocked", "payments to blocked players are recorded too, since the money has gone; see line %s", blocked))
	}
	if len(outside) > 0 {
		warnings = append(warnings, message.New("run:in_no_run", "some orders are in no run, and their results are recorded too; see line %s", outside))
	}
	if len(repeated) > 0 {
		warnings = append(warnings, message.New("run:repeated", "repeated rows count once, so check that the bank has not paid twice; see line %s", repeated))
	}
	return warnings
}

// lineList names the first few lines of a kind.
type lineList []string

func (l *lineList) addIf(applies bool, line int64) {
	const most = 10
	switch {
	case applies && len(*l) < most:
		*l = append(*l, strconv.FormatInt(line, 10))
	case applies && len(*l) == most:
		*l = append(*l, "…")
	}
}

func (l lineList) String() string { return strings.Join(l, ", ") }
