package poi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/chunk"
)

// maxAttempts bounds how often an import or an edit starts again because another
// change of the same set finished first.
const maxAttempts = 50

// ImportOptions says how to read a file of POIs, and where they go.
type ImportOptions struct {
	Set         string
	Datum       *geo.Datum // of the file; nil if not stated, which is read as the file says or as WGS-84
	Append      bool       // add to the set instead of replacing it
	DryRun      bool       // check and count, and write nothing
	SkipInvalid bool       // leave out bad rows instead of refusing the file
	AllowShrink bool       // let SkipInvalid cost a set that is in use most of its points
	Columns     string     // "id=A,name=B,lat=C,lng=D,point=E,district=F": any of them, by name or number from 1
	Order       string     // "lat,lng" or "lng,lat", for coordinates that have no names
	Sheet       string     // of a workbook, by name or number from 1; found if empty
	Encoding    string     // of text; told from the content if empty
	ScratchDir  string     // where a large file is sorted; the system's temporary folder if empty

	// OnBadRow, if set, hears of every bad row, and the file is read to its end
	// however many there are. Its error ends the import.
	OnBadRow func(BadRow) error
	// Progress, if set, is called often, on the import's goroutine.
	Progress func(Progress)
}

// Progress says how far an import is. It reads all rows, and then merges them.
type Progress struct {
	BytesRead, RowsRead, RowsMerged int64
}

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

// Import stores an upload, and closes it. The campaigns named in usedBy depend
// on the set, which bad rows then cannot cost most of its points.
func (s *Store) Import(ctx context.Context, upload *Upload, usedBy []string) (ImportReport, error) {
	in := upload.intake
	report, err := s.importIntake(ctx, in, usedBy)
	if untidy := errors.Join(upload.Close(), s.sweepAfter(ctx, in.options)); err == nil && untidy != nil {
		report.Warnings = append(report.Warnings, fmt.Sprintf("the import is done, but cleaning up failed: %v", untidy))
	}
	report.Notices = notices(report.Warnings)
	return report, err
}

// sweepAfter also runs when an import has failed, to delete what it wrote.
func (s *Store) sweepAfter(ctx context.Context, options ImportOptions) error {
	if options.DryRun {
		return nil
	}
	return s.Sweep(ctx)
}

func (s *Store) importIntake(ctx context.Context, in *intake, usedBy []string) (ImportReport, error) {
	compare := true
	for range maxAttempts {
		m := newMerge(in, usedBy)
		var unknown error // why the effects cannot be told
		if m.changes, unknown = s.watchSet(ctx, in.options.Set); m.changes != nil && !compare {
			unknown = chunk.ErrDamaged
		}
		err := s.attempt(ctx, m, compare)
		if err == nil {
			report := m.report()
			if m.changes != nil && unknown == nil {
				report.Effects, unknown = s.effectsOf(ctx, map[string]transitions{in.options.Set: m.changes.counts})
			}
			report.Warnings = slices.Insert(report.Warnings, 0, effectWarnings(report.Effects, unknown)...)
			return report, nil
		}
		if errors.Is(err, chunk.ErrDamaged) && compare && !in.options.Append { // replacing a set is what mends it
			compare = false
			continue
		}
		if !errors.Is(err, errOvertaken) && !errors.Is(err, errSwept) {
			return ImportReport{}, err
		}
	}
	return ImportReport{}, errOvertaken
}

// attempt merges even a file that is refused already, to list all its faults at once.
func (s *Store) attempt(ctx context.Context, m *merge, compare bool) (err error) {
	if compare {
		if m.old, err = liveVersion(ctx, s.db, m.options.Set); err != nil {
			return err
		}
	}
	if m.options.DryRun || m.refused() {
		return m.run(ctx, s)
	}
	d, err := s.newDraft(ctx, m.options.Set)
	if err != nil {
		return fmt.Errorf("start the import: %w", err)
	}
	var base *int64
	if m.options.Append {
		base = &m.old
	}
	err = d.fill(ctx, m.sorter.Len(), base, func(put putter) error {
		m.put = put
		return m.run(ctx, s)
	})
	if err != nil {
		return errors.Join(err, d.abandon(ctx))
	}
	return nil
}
