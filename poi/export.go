package poi

import (
	"context"
	"io"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/chunk"
	"github.com/redrain/redrain/poi/internal/poifile"
)

// ExportOptions says which set to write, and in which datum.
type ExportOptions struct {
	Set   string
	Datum geo.Datum
}

// ExportPOIs streams a set as CSV with the columns id, name, lat, lng and
// district, by id. Text that a spreadsheet would run gets an apostrophe in
// front, which ImportPOIs takes off again.
func (s *Store) ExportPOIs(ctx context.Context, out io.Writer, options ExportOptions) error {
	version, err := s.versionOf(ctx, options.Set)
	if err != nil {
		return err
	}
	districts, err := s.newResolver(ctx)
	if err != nil {
		return err
	}
	csv := table.NewWriter(out)
	if err := csv.Row(poifile.ExportHeader()...); err != nil {
		return err
	}
	err = s.scan(ctx, version, func(r chunk.Record) error {
		p := options.Datum.FromWGS84(r.Point())
		csv.Bytes(r.ID)
		csv.Bytes(r.Name)
		csv.Float(chunk.Degrees(chunk.Units(p.Lat)))
		csv.Float(chunk.Degrees(chunk.Units(p.Lng)))
		csv.Bytes(districts.resolve(r))
		return csv.EndRow()
	})
	if err != nil {
		return err
	}
	return csv.Flush()
}
