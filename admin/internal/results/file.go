package results

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/table"
)

// FileRequest asks for the selected rows as a file.
type FileRequest struct {
	Selection
	Format string `query:"format" choices:"csv xlsx json" doc:"csv, which is the default, or xlsx, both in major units; or json, in minor units."`
}

// Wording holds what a file says in place of the names of its columns, and under "" the name of the row without an id.
type Wording map[string]string

var downloadResults = action.Route("GET /campaigns/{id}/results/file", action.View, "Download what each place or district has achieved")

func (s *Service) download(ctx context.Context, actor action.Actor, in FileRequest) (action.Download, error) {
	return s.Download(ctx, actor, in, nil)
}

// Download offers the selected rows by id. It counts them anew as it writes them, however many there are.
func (s *Service) Download(ctx context.Context, actor action.Actor, in FileRequest, wording Wording) (action.Download, error) {
	if err := downloadResults.Check(actor); err != nil {
		return action.Download{}, err
	}
	in.By, in.Format = cmp.Or(in.By, ByPOI), cmp.Or(in.Format, "csv")
	return action.Download{
		Name: in.ID + "-results-by-" + in.By + "." + in.Format, Logger: s.logger,
		Write: func(out io.Writer) error { return s.write(ctx, out, in, wording) },
	}, cmp.Or(action.CheckChoice("format", in.Format, "csv", "xlsx", "json"), s.check(ctx, in.Selection))
}

// ExportResults writes the file that [Service.Download] offers.
func (s *Service) ExportResults(ctx context.Context, actor action.Actor, out io.Writer, in FileRequest) error {
	file, err := s.download(ctx, actor, in)
	if err != nil {
		return err
	}
	return file.Write(out)
}

func (s *Service) write(ctx context.Context, out io.Writer, in FileRequest, wording Wording) (err error) {
	revision, err := s.published.Get(ctx, in.ID)
	if err != nil {
		return err
	}
	f := file{FileRequest: in, wording: wording, currency: revision.Campaign.Currency, selects: in.filter()}
	if f.Writer, err = table.NewWriter(out, in.Format, "rows", f.header()); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	districts := districtSums{}
	err = s.eachPlace(ctx, revision, in.Task, func(place *ResultRow) error {
		if in.By == ByDistrict {
			districts.add(place)
			return nil
		}
		return f.write(place)
	})
	if err != nil {
		return err
	}
	for _, district := range districts.rows() {
		if err := f.write(district); err != nil {
			return err
		}
	}
	return f.Finish()
}

type file struct {
	*table.Writer
	FileRequest
	wording  Wording
	currency config.Currency
	selects  func(*ResultRow) bool
	rows     int
}

// header follows the order of write.
func (f *file) header() []string {
	columns := slices.Concat([]string{"id", "name"}, Measures, []string{"set", "district", "district_name"})
	if f.By == ByDistrict {
		columns = slices.Concat([]string{"id", "name"}, Measures, []string{"places"})
	}
	if f.Format != "json" {
		columns[slices.Index(columns, "amount")] = "amount_major"
		columns = append(columns, "currency")
	}
	return action.DescribeAll(columns, func(name string) string { return cmp.Or(f.wording[name], name) })
}

func (f *file) write(row *ResultRow) error {
	if !f.selects(row) {
		return nil
	}
	if f.rows++; f.rows > action.MaxSheetRows && f.Format == "xlsx" {
		return action.Refuse(action.CodeInvalid, "results:too_many_rows", "there are more places than a sheet of Excel holds; download them as CSV")
	}
	f.Text(row.ID, cmp.Or(row.Name, f.wording[""]))
	for _, measure := range Measures {
		if measure == "amount" && f.Format != "json" {
			f.Money(row.AmountMinor, f.currency.Decimals)
		} else {
			f.Int(row.Of(measure))
		}
	}
	if f.By == ByDistrict {
		f.Int(row.Places)
	} else {
		f.Text(row.Set, row.District, row.DistrictName)
	}
	if f.Format != "json" {
		f.Text(f.currency.Code)
	}
	return f.EndRow()
}
