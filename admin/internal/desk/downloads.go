package desk

import (
	"cmp"
	"context"
	"io"

	"github.com/redrain/redrain/admin/internal/rest"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/poi"
)

// maxSheetRows is what a sheet of Excel holds under its header.
const maxSheetRows = 1<<20 - 1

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

// checkSheetHolds refuses at once what would fail after minutes of writing.
func (d *Desk) checkSheetHolds(ctx context.Context, campaign string) error {
	issued, err := d.ledger.Issued(ctx, campaign)
	if err == nil && issued > maxSheetRows {
		return &Refusal{Code: codeInvalid, Field: "format", Detail: "there are more awards than a sheet of Excel holds; download them as CSV"}
	}
	return err
}

// setExport asks for a set as a file.
type setExport struct {
	Ref
	Format string `query:"format" doc:"csv, which is the default, or xlsx."`
	Datum  string `query:"datum" doc:"wgs84, which is the default, gcj02 or bd09."`
}

// exportSet returns a set as a file, which is read as it is written.
func (d *Desk) exportSet(ctx context.Context, actor Actor, in setExport) (Download, error) {
	set, err := d.Set(ctx, actor, in.Ref)
	if err != nil {
		return Download{}, err
	}
	datum, err := readDatum(in.Datum)
	format := cmp.Or(in.Format, "csv")
	switch {
	case err != nil:
		return Download{}, err
	case format != "csv" && format != "xlsx":
		return Download{}, invalid("format", "must be csv or xlsx")
	case format == "xlsx" && !set.FitsSheet():
		return Download{}, invalid("format", "must be csv for a set with more points than a sheet of Excel has rows")
	}
	return Download{Name: set.ID + "." + format, Logger: d.logger, Write: func(out io.Writer) error {
		return d.places.ExportPOIs(ctx, out, poi.ExportOptions{Set: set.ID, Datum: datum, Format: format})
	}}, nil
}
