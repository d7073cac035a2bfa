package campaigns

import (
	"cmp"
	"context"
	"io"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/lottery"
)

var readBooks = action.Route("GET /campaigns/{id}/books", action.View, "Account for a campaign's budget")

// Books accounts for a campaign's budget.
func (s *Service) Books(ctx context.Context, actor action.Actor, campaign action.Ref) (lottery.Books, error) {
	if err := readBooks.Check(actor); err != nil {
		return lottery.Books{}, err
	}
	return s.ledger.Books(ctx, campaign.ID)
}

// SheetRequest names a campaign, and the form of a spreadsheet about it.
type SheetRequest struct {
	action.Ref
	Format string `query:"format" doc:"csv, which is the default, or xlsx."`
}

var downloadBooks = action.Route("GET /campaigns/{id}/books/file", action.View, "Download the books of a campaign, in major units")

// DownloadBooks offers a campaign's books, in major units.
func (s *Service) DownloadBooks(ctx context.Context, actor action.Actor, in SheetRequest) (action.Download, error) {
	if err := downloadBooks.Check(actor); err != nil {
		return action.Download{}, err
	}
	return s.offerSheet(ctx, in, "books", s.ledger.ExportBooks)
}

var downloadAwards = action.Route("GET /campaigns/{id}/awards/file", action.View, "Download the awards of a campaign, in major units")

// DownloadAwards offers a campaign's awards, in major units. Codes are left
// out for those who may not see them.
func (s *Service) DownloadAwards(ctx context.Context, actor action.Actor, in SheetRequest) (action.Download, error) {
	if err := downloadAwards.Check(actor); err != nil {
		return action.Download{}, err
	}
	if in.Format == "xlsx" { // refuse at once what would fail after minutes of writing
		if issued, err := s.ledger.Issued(ctx, in.ID); err != nil || issued > action.MaxSheetRows {
			return action.Download{}, cmp.Or(err, action.RefuseFor(action.CodeInvalid, "format",
				message.New("admin:too_many_awards", "there are more awards than a sheet of Excel holds; download them as CSV")))
		}
	}
	return s.offerSheet(ctx, in, "awards", func(ctx context.Context, out io.Writer, options lottery.ExportOptions) error {
		return s.ledger.ExportStatement(ctx, out, lottery.StatementOptions{ExportOptions: options, WithCodes: action.SeeCodes.Allows(actor)})
	})
}

func (s *Service) offerSheet(ctx context.Context, in SheetRequest, subject string, write func(context.Context, io.Writer, lottery.ExportOptions) error) (action.Download, error) {
	if err := action.CheckChoice("format", in.Format, "csv", "xlsx"); err != nil {
		return action.Download{}, err
	}
	options := lottery.ExportOptions{Campaign: in.ID, Format: cmp.Or(in.Format, "csv")}
	return action.Download{
		Name: in.ID + "-" + subject + "." + options.Format, Logger: s.logger,
		Write: func(out io.Writer) error { return write(ctx, out, options) },
	}, s.published.Check(ctx, in.ID)
}
