package admin

import (
	"cmp"
	"context"
	"io"

	"github.com/redrain/redrain/admin/internal/rest"
	"github.com/redrain/redrain/lottery"
)

// Download is a file that is written as it is sent.
type Download = rest.File

// SheetRequest names a campaign, and the form of a spreadsheet about it.
type SheetRequest struct {
	Ref
	Format string `query:"format" doc:"csv, which is the default, or xlsx."`
}

// DownloadBooks offers a campaign's books, in major units.
func (d *Desk) DownloadBooks(ctx context.Context, actor Actor, in SheetRequest) (Download, error) {
	return d.offerSheet(ctx, actor, in, "books", func(out io.Writer, options lottery.ExportOptions) error {
		return d.ledger.ExportBooks(ctx, out, options)
	})
}

// DownloadAwards offers a campaign's awards, in major units. Codes are left
// out for those who may not see them.
func (d *Desk) DownloadAwards(ctx context.Context, actor Actor, in SheetRequest) (Download, error) {
	return d.offerSheet(ctx, actor, in, "awards", func(out io.Writer, options lottery.ExportOptions) error {
		return d.ledger.ExportStatement(ctx, out, lottery.StatementOptions{ExportOptions: options, WithCodes: actor.may(seeCodes)})
	})
}

func (d *Desk) offerSheet(ctx context.Context, actor Actor, in SheetRequest, subject string,
	write func(io.Writer, lottery.ExportOptions) error,
) (Download, error) {
	if err := cmp.Or(actor.require(view), checkChoice("format", in.Format, "csv", "xlsx")); err != nil {
		return Download{}, err
	}
	options := lottery.ExportOptions{Campaign: in.ID, Format: cmp.Or(in.Format, "csv")}
	if subject == "awards" && options.Format == "xlsx" {
		if err := d.checkSheetHolds(ctx, in.ID); err != nil {
			return Download{}, err
		}
	}
	return Download{
		Name: in.ID + "-" + subject + "." + options.Format, Logger: d.logger,
		Write: func(out io.Writer) error { return write(out, options) },
	}, d.checkCampaign(ctx, in.ID)
}

// maxAwardsInSheet is what a sheet of Excel holds below its header.
const maxAwardsInSheet = 1<<20 - 1

// checkSheetHolds refuses at once what would fail after minutes of writing.
func (d *Desk) checkSheetHolds(ctx context.Context, campaign string) error {
	issued, err := d.ledger.Issued(ctx, campaign)
	if err == nil && issued > maxAwardsInSheet {
		return &Refusal{Code: codeInvalid, Field: "format", Detail: "there are more awards than a sheet of Excel holds; download them as CSV"}
	}
	return err
}
