package poi

import (
	"context"
	"io"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/importer"
)

// What imports take and report. Package importer describes the fields.
type (
	ImportOptions   = importer.ImportOptions
	Progress        = importer.Progress
	Upload          = importer.Upload
	ImportReport    = importer.ImportReport
	Preview         = importer.Preview
	SamplePoint     = importer.SamplePoint
	Bounds          = importer.Bounds
	BadRow          = importer.BadRow
	FileError       = importer.FileError
	DistrictOptions = importer.DistrictOptions
	DistrictReport  = importer.DistrictReport
	Use             = importer.Use
	Effect          = importer.Effect
)

// ImportPOIs replaces a set with the points of a table or of GeoJSON, or adds
// them to it, all or nothing. Its memory does not grow with the file. A fault
// of the file is a *FileError.
func (s *Store) ImportPOIs(ctx context.Context, file io.Reader, options ImportOptions) (ImportReport, error) {
	upload, err := ReadPOIs(ctx, file, options)
	if err != nil {
		return ImportReport{}, err
	}
	return s.Import(ctx, upload, nil)
}

// ReadPOIs reads a file to its end. The Upload must be imported or closed.
func ReadPOIs(ctx context.Context, file io.Reader, options ImportOptions) (*Upload, error) {
	return importer.ReadPOIs(ctx, file, options)
}

// Import stores an upload, and closes it. If usedBy names campaigns that depend on the
// set, skipping bad rows may not remove most of its points.
func (s *Store) Import(ctx context.Context, upload *Upload, usedBy []string) (ImportReport, error) {
	return importer.Importer{Store: s.stored, Uses: s.uses}.Import(ctx, upload, usedBy)
}

// ImportDistricts adds the boundaries in a GeoJSON file, or replaces those
// with the same ids, all or nothing.
func (s *Store) ImportDistricts(ctx context.Context, file io.Reader, options DistrictOptions) (DistrictReport, error) {
	return importer.Importer{Store: s.stored, Uses: s.uses}.ImportDistricts(ctx, file, options)
}

// ReadDistricts returns the boundaries that importing a file would store, in WGS-84.
func ReadDistricts(ctx context.Context, file io.Reader, options DistrictOptions) ([]geo.District, error) {
	return importer.ReadDistricts(ctx, file, options)
}

// WithUses returns the same store, but its imports report their effect on these
// tasks. That is worked out only for the sets that an import touches.
func (s *Store) WithUses(uses []Use) *Store { return &Store{stored: s.stored, uses: uses} }
