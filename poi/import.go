package poi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/chunk"
)

// maxAppendAttempts bounds how often an append starts again because another
// import of the same set finished first.
const maxAppendAttempts = 50

var setID = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// ImportOptions says how to read a file of POIs, and where they go.
type ImportOptions struct {
	Set         string
	Datum       *geo.Datum // of the file; nil if not stated, which is read as WGS-84
	Append      bool       // add to the set instead of replacing it
	DryRun      bool       // check and count, and write nothing
	SkipInvalid bool       // leave out bad rows instead of refusing the file
	Columns     string     // "id=A,name=B,lat=C,lng=D,district=E": any of them, by name or number from 1
	ScratchDir  string     // where a large file is sorted; the system's temporary folder if empty
}

// ImportReport says what an import did, or in a dry run would do. Each row of
// the file is imported, skipped or a duplicate.
type ImportReport struct {
	Set        string            `json:"set"`
	Imported   int64             `json:"imported"`
	Skipped    int64             `json:"skipped"`
	Duplicates int64             `json:"duplicates"` // rows that repeat a point of the file or, in an append, of the set
	Total      int64             `json:"total"`      // points in the set afterwards
	DryRun     bool              `json:"dry_run"`
	Columns    map[string]string `json:"columns"` // the column taken for each of id, name, lat, lng and district
	Warnings   []string          `json:"warnings"`
}

// ImportPOIs replaces a set with the points of a CSV file, or adds them to it,
// all or nothing. Its memory does not grow with the file.
func (s *Store) ImportPOIs(ctx context.Context, file io.Reader, options ImportOptions) (ImportReport, error) {
	if !setID.MatchString(options.Set) {
		return ImportReport{}, fmt.Errorf("%q cannot be the id of a set; use 1 to 64 ASCII letters, digits, _ or -", options.Set)
	}
	in, err := newIntake(file, options)
	if err != nil {
		return ImportReport{}, err
	}
	report, err := s.importIntake(ctx, in)
	if untidy := errors.Join(in.sorter.Close(), s.sweepAfter(ctx, options)); err == nil && untidy != nil {
		report.Warnings = append(report.Warnings, fmt.Sprintf("the import is done, but cleaning up failed: %v", untidy))
	}
	return report, err
}

// sweepAfter also runs when an import has failed, to delete what it wrote.
func (s *Store) sweepAfter(ctx context.Context, options ImportOptions) error {
	if options.DryRun {
		return nil
	}
	return s.Sweep(ctx)
}

func (s *Store) importIntake(ctx context.Context, in *intake) (ImportReport, error) {
	if err := in.read(ctx); err != nil {
		return ImportReport{}, err
	}
	for range maxAppendAttempts {
		m := &merge{intake: in, bad: in.bad.clone(), put: func(chunk.Record) error { return nil }}
		err := s.attempt(ctx, m)
		if err == nil {
			return m.report(), nil
		}
		if !errors.Is(err, errOvertaken) && !errors.Is(err, errSwept) {
			return ImportReport{}, err
		}
	}
	return ImportReport{}, errOvertaken
}

// attempt merges even a file that is refused already, to list all its faults at once.
func (s *Store) attempt(ctx context.Context, m *merge) error {
	if m.options.Append {
		base, err := liveVersion(ctx, s.db, m.options.Set)
		if err != nil {
			return err
		}
		m.base = &base
	}
	if m.options.DryRun || m.refused() {
		return m.run(ctx, s)
	}
	d, err := s.newDraft(ctx, m.options.Set)
	if err != nil {
		return fmt.Errorf("start the import: %w", err)
	}
	if err := d.fill(ctx, m); err != nil {
		return errors.Join(err, d.abandon(ctx))
	}
	return nil
}

// fill writes the merged points and publishes them.
func (d *draft) fill(ctx context.Context, m *merge) error {
	chunks, err := chunk.NewWriter(func(data []byte) error { return d.addChunk(ctx, data) })
	if err != nil {
		return err
	}
	m.put = chunks.Add
	if err := m.run(ctx, d.store); err != nil {
		return err
	}
	if err := chunks.Flush(); err != nil {
		return err
	}
	return d.publish(ctx, m.total, m.base)
}
