package poi

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/redrain/redrain/poi/internal/chunk"
	"github.com/redrain/redrain/poi/internal/extsort"
	"github.com/redrain/redrain/poi/internal/poifile"
)

const (
	maxRows = 1_000_000_000
	// maxOwnDistricts bounds the distinct values of a file's district column.
	maxOwnDistricts = 200_000
	// maxBadRows ends the reading of a file that will be refused anyway.
	maxBadRows          = 1000
	rowsPerContextCheck = 1024
)

// intake reads a file once, and keeps its good rows sorted by id.
type intake struct {
	options ImportOptions
	file    *poifile.Reader
	sorter  *extsort.Sorter
	datum   fileDatum
	bad     badRows
	madeIDs int64
	packed  []byte

	districts map[string]struct{}
}

func newIntake(file io.Reader, options ImportOptions) (*intake, error) {
	rows, err := poifile.NewReader(file, options.Columns)
	if err != nil {
		return nil, err
	}
	sorter := extsort.New(extsort.Options{Dir: options.ScratchDir})
	return &intake{
		options: options, file: rows, sorter: sorter,
		datum: fileDatum{stated: options.Datum}, districts: map[string]struct{}{},
	}, nil
}

func (in *intake) read(ctx context.Context) error {
	for rows := range maxRows + 1 {
		if rows%rowsPerContextCheck == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		row, err := in.file.Next()
		switch {
		case err == nil:
			err = in.take(row)
		case errors.Is(err, io.EOF):
			return in.refuseEmpty()
		default:
			err = in.reject(err)
		}
		if err != nil {
			return err
		}
	}
	return fmt.Errorf("the file has more than %d rows; split it into several sets", maxRows)
}

func (in *intake) take(row poifile.Row) error {
	if row.MadeID {
		in.madeIDs++
	}
	if _, seen := in.districts[string(row.District)]; !seen {
		if in.districts[string(row.District)] = struct{}{}; len(in.districts) > maxOwnDistricts {
			return fmt.Errorf("line %d: the file names more than %d districts; check the column, or remove it", row.Line, maxOwnDistricts)
		}
	}
	p := in.datum.toWGS84(row.Point)
	record := chunk.Record{ID: row.ID, Name: row.Name, District: row.District, Lat: chunk.Units(p.Lat), Lng: chunk.Units(p.Lng)}
	in.packed = sortedRow{record, row.Line}.appendTo(in.packed[:0])
	return in.sorter.Add(in.packed)
}

// reject returns nil if reading can go on after err.
func (in *intake) reject(err error) error {
	bad, ok := errors.AsType[*poifile.BadRow](err)
	if !ok {
		return err
	}
	if in.bad.add(*bad); in.bad.count < maxBadRows || in.options.SkipInvalid {
		return nil
	}
	return in.bad.refusal(fmt.Sprintf("reading stopped at line %d, after %s", bad.Line, plural(in.bad.count, "bad row")), mendOrSkip)
}

func (in *intake) refuseEmpty() error {
	switch {
	case in.sorter.Len() > 0:
		return nil
	case in.bad.count > 0:
		return in.bad.refusal("the file has no points, only "+plural(in.bad.count, "bad row"), "mend the rows, or choose other columns with --columns")
	}
	return errors.New("the file has a header and no points, so nothing was imported; add a row for each point")
}

func (in *intake) warnings() []string {
	warnings := in.datum.warnings()
	if in.madeIDs > 0 {
		warnings = append(warnings, plural(in.madeIDs, "row")+" had no id and got one made from name and coordinates, "+
			"which changes when those do; if the file has ids, name their column with --columns id=…")
	}
	return warnings
}
