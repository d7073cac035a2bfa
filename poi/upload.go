package poi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/extsort"
	"github.com/redrain/redrain/poi/internal/poifile"
)

var setID = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// Upload is a file that has been read and sorted, and has touched no store yet.
type Upload struct{ intake *intake }

// ReadPOIs reads a file to its end. The Upload must be imported or closed.
func ReadPOIs(ctx context.Context, file io.Reader, options ImportOptions) (*Upload, error) {
	if !setID.MatchString(options.Set) {
		return nil, fmt.Errorf("%q cannot be the id of a set; use 1 to 64 ASCII letters, digits, _ or -", options.Set)
	}
	in := &intake{options: options, source: countingReader{from: file}, districts: map[string]struct{}{}}
	rows, err := poifile.Open(&in.source, poifile.Options{
		Options: table.Options{Encoding: options.Encoding, Sheet: options.Sheet, ScratchDir: options.ScratchDir},
		Columns: options.Columns, Order: options.Order, Datum: options.Datum,
	})
	if err != nil {
		return nil, &FileError{cause: err}
	}
	in.file, in.sorter = rows, extsort.New(extsort.Options{Dir: options.ScratchDir})
	if err = rows.Start(); err != nil {
		err = &FileError{Preview: Preview{Headers: rows.Headings()}, cause: err}
	} else {
		err = in.read(ctx)
	}
	upload := &Upload{in}
	if err != nil {
		return nil, errors.Join(err, upload.Close())
	}
	return upload, nil
}

// Set returns the id of the set that the upload is for.
func (u *Upload) Set() string { return u.intake.options.Set }

// DryRun reports whether importing the upload will write nothing.
func (u *Upload) DryRun() bool { return u.intake.options.DryRun }

// Check says what importing the upload as a new set would do.
func (u *Upload) Check(ctx context.Context) (ImportReport, error) {
	m := newMerge(u.intake, nil)
	if err := m.run(ctx, nil); err != nil {
		return ImportReport{}, err
	}
	report := m.report()
	report.Notices = notices(report.Warnings)
	return report, nil
}

// Close gives back the upload's memory and scratch files. It may be called again.
func (u *Upload) Close() error {
	if u.intake.closed {
		return nil
	}
	u.intake.closed = true
	return errors.Join(u.intake.sorter.Close(), u.intake.file.Close())
}

type countingReader struct {
	from  io.Reader
	bytes int64
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.from.Read(p)
	r.bytes += int64(n)
	return n, err
}
