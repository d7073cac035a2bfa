package poi

import (
	"context"
	"errors"
	"io"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/attribute"
	"github.com/redrain/redrain/poi/internal/chunk"
	"github.com/redrain/redrain/poi/internal/poifile"
)

// ExportOptions says which set to write, and in which datum.
type ExportOptions struct {
	Set    string
	Datum  geo.Datum
	Format string // "csv", which is the default, "xlsx" or "json"
}

// ExportPOIs streams a set with the columns id, name, lat, lng, district and one
// for each attribute, by id. In CSV, text that a spreadsheet would run gets an
// apostrophe in front, which ImportPOIs takes off again.
func (s *Store) ExportPOIs(ctx context.Context, out io.Writer, options ExportOptions) (err error) {
	version, err := s.stored.Version(ctx, options.Set)
	if err != nil {
		return err
	}
	districts, err := s.stored.Finder(ctx)
	if err != nil {
		return err
	}
	names, err := s.stored.AttributeNames(ctx, version)
	if err != nil {
		return err
	}
	rows, err := table.NewWriter(out, options.Format, "pois", append(poifile.ExportHeader(), names...))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	err = s.stored.Scan(ctx, version, func(r chunk.Record) error {
		p := options.Datum.FromWGS84(r.Point())
		rows.Bytes(r.ID)
		rows.Bytes(r.Name)
		rows.Float(chunk.Degrees(chunk.Units(p.Lat)))
		rows.Float(chunk.Degrees(chunk.Units(p.Lng)))
		rows.Text(districts.Chain(r).Smallest())
		for _, name := range names {
			rows.Bytes(attribute.Value(r.Attributes, name))
		}
		return rows.EndRow()
	})
	if err != nil {
		return err
	}
	return rows.Finish()
}
