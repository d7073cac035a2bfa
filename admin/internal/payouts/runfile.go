package payouts

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/lottery"
)

// The notes that tell whoever pays from a file to stop.
const (
	noteBlocked = "blocked: do not pay"
	noteHeld    = "on hold: do not pay"
)

// runColumns are those of a run's file. As in all exports, amount is in minor units.
var runColumns = []string{"id", "user", "amount", "attempt", "amount_major", "currency", "note", "status", "reference", "reason", "name"}

// chinese words a file's headings, statuses and notes. An import reads them all back.
var chinese = map[string]string{
	"id": "订单号", "user": "玩家", "attempt": "尝试次数", "amount_major": "金额", "currency": "币种", "note": "提示",
	"status": "状态", "reference": "流水号", "reason": "失败原因", "name": "奖品",
	"paid": "已打款", "failed": "失败", "undone": "已撤回", noteBlocked: "玩家已封禁，请勿打款", noteHeld: "打款已暂停，请勿打款",
}

// RunFileRequest names a run, and the form of its file.
type RunFileRequest struct {
	action.Ref
	Format   string `query:"format" choices:"csv xlsx json" doc:"csv, which is the default, xlsx or json."`
	All      bool   `query:"all" doc:"Also the orders that have a result. Without it, the file holds only what is still to be paid."`
	Language string `query:"language" choices:"en zh" doc:"en or zh: a sheet for people, without the column in minor units."`
}

var downloadRun = action.Route("GET /payouts/runs/{id}/file", action.View, "Download a payout run, to pay it and fill in the results")

// DownloadRun offers a run's orders as they stand now.
func (s *Service) DownloadRun(ctx context.Context, actor action.Actor, in RunFileRequest) (action.Download, error) {
	err := cmp.Or(downloadRun.Check(actor), action.CheckChoice("format", in.Format, "csv", "xlsx", "json"), action.CheckChoice("language", in.Language, "en", "zh"))
	if err != nil {
		return action.Download{}, err
	}
	run, err := s.Run(ctx, actor, in.Ref)
	if err != nil {
		return action.Download{}, err
	}
	holds, err := s.ledger.Holds(ctx)
	held := slices.ContainsFunc(holds, func(h lottery.Hold) bool { return h.Campaign == "" || h.Campaign == run.Campaign })
	subject := "-to-pay-"
	if in.All {
		subject = "-record-"
	}
	return action.Download{
		Name:  run.Campaign + subject + run.StartedAt.UTC().Format("20060102-150405.") + cmp.Or(in.Format, "csv"),
		Write: func(out io.Writer) error { return writeRun(out, in, run, held) }, Logger: s.logger,
	}, err
}

// ExportRun writes the file of [Service.DownloadRun]. Without an id it writes
// only the header, which is the file of a start that found nothing to pay.
func (s *Service) ExportRun(ctx context.Context, actor action.Actor, out io.Writer, in RunFileRequest) error {
	if err := downloadRun.Check(actor); err != nil {
		return err
	}
	if in.ID == "" {
		return writeRun(out, in, RunDetail{}, false)
	}
	file, err := s.DownloadRun(ctx, actor, in)
	if err != nil {
		return err
	}
	return file.Write(out)
}

func writeRun(out io.Writer, in RunFileRequest, run RunDetail, held bool) (err error) {
	word := func(english string) string {
		if in.Language == "zh" {
			return chinese[english]
		}
		return english
	}
	var header []string
	for _, column := range runColumns {
		if column != "amount" || in.Language == "" { // a person might pay 888 for 8.88
			header = append(header, word(column))
		}
	}
	rows, err := table.NewWriter(out, in.Format, "payouts", header)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for _, o := range run.Orders {
		note, status, reference, reason := o.cells(held)
		if status != "" && !in.All {
			continue
		}
		if in.Format == "xlsx" { // an empty cell would not be text, and Excel would round a long number typed into it
			reference = cmp.Or(reference, " ")
		}
		if rows.Text(o.ID, o.User); in.Language == "" {
			rows.Int(o.AmountMinor)
		}
		rows.Int(o.Attempt)
		rows.Money(o.AmountMinor, run.Decimals)
		rows.Text(run.Currency, word(note), word(status), reference, reason, o.Name)
		if err := rows.EndRow(); err != nil {
			return err
		}
	}
	return rows.Finish()
}

// cells leaves the status of an order that is still paying empty, to be filled in.
func (o RunOrder) cells(held bool) (note, status, reference, reason string) {
	switch {
	case o.Status == string(lottery.StatusPaid):
		return "", o.Status, o.Detail, ""
	case o.Status != string(lottery.StatusPaying):
		return "", o.Status, "", o.Detail
	case o.Blocked:
		note = noteBlocked
	case held:
		note = noteHeld
	}
	return note, "", "", ""
}
