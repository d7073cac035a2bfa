package poi

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/poi/internal/chunk"
	"github.com/redrain/redrain/poi/internal/extsort"
	"github.com/redrain/redrain/poi/internal/poifile"
	"github.com/redrain/redrain/poi/internal/spread"
)

const (
	maxRows = 1_000_000_000
	// maxOwnDistricts bounds the distinct values of a file's district column.
	maxOwnDistricts = 200_000
	// maxBadRows ends the reading of a file that will be refused anyway.
	maxBadRows          = 1000
	rowsPerContextCheck = 1024
	maxSamplePoints     = 512
)

// intake reads a file once, and keeps its good rows sorted by id.
type intake struct {
	options  ImportOptions
	source   countingReader
	file     *poifile.Reader
	sorter   *extsort.Sorter
	unstated fileDatum // watches the rows that have no datum
	bad      badRows
	madeIDs  int64
	packed   []byte
	closed   bool

	districts   map[string]struct{}
	spread      spread.Map
	sample      []SamplePoint
	sampleMask  int64 // every row is sampled whose number has none of these bits
	clashesTold int64 // so that a second merge does not tell them again
}

func (in *intake) read(ctx context.Context) error {
	for rows := range maxRows + 1 {
		if rows%rowsPerContextCheck == 0 {
			if in.tellProgress(0); ctx.Err() != nil {
				return ctx.Err()
			}
		}
		row, err := in.file.Next()
		switch {
		case err == nil:
			err = in.take(row)
		case errors.Is(err, io.EOF):
			in.tellProgress(0)
			return in.refuseEmpty()
		default:
			err = in.reject(err)
		}
		if err != nil {
			return err
		}
	}
	return in.refusal(in.bad, fmt.Errorf("the file has more than %d rows; split it into several sets", maxRows))
}

func (in *intake) tellProgress(merged int64) {
	if in.options.Progress != nil {
		in.options.Progress(Progress{BytesRead: in.source.bytes, RowsRead: in.sorter.Len(), RowsMerged: merged})
	}
}

func (in *intake) take(row poifile.Row) error {
	if row.MadeID {
		in.madeIDs++
	}
	if _, seen := in.districts[string(row.District)]; !seen {
		if in.districts[string(row.District)] = struct{}{}; len(in.districts) > maxOwnDistricts {
			return in.refusal(in.bad, fmt.Errorf("%s %d: the file names more than %d districts; check the column, or leave it out with --columns district=-",
				in.file.Unit(), row.Line, maxOwnDistricts))
		}
	}
	p := in.toWGS84(row)
	if in.spread.Add(p, row.Line); in.sorter.Len()&in.sampleMask == 0 {
		in.addToSample(SamplePoint{ID: string(row.ID), Name: string(row.Name), Lat: p.Lat, Lng: p.Lng})
	}
	record := chunk.Record{ID: row.ID, Name: row.Name, District: row.District, Lat: chunk.Units(p.Lat), Lng: chunk.Units(p.Lng)}
	in.packed = sortedRow{record, row.Line}.appendTo(in.packed[:0])
	return in.sorter.Add(in.packed)
}

func (in *intake) toWGS84(row poifile.Row) geo.Point {
	if row.Datum == nil {
		return in.unstated.toWGS84(row.Point)
	}
	return row.Datum.ToWGS84(row.Point)
}

// addToSample drops every other point of a full sample, which keeps it even.
func (in *intake) addToSample(p SamplePoint) {
	if len(in.sample) == maxSamplePoints {
		for i := range maxSamplePoints / 2 {
			in.sample[i] = in.sample[2*i]
		}
		in.sample, in.sampleMask = in.sample[:maxSamplePoints/2], in.sampleMask<<1|1
	}
	in.sample = append(in.sample, p)
}

// reject returns nil if reading can go on after err.
func (in *intake) reject(err error) error {
	fault, ok := errors.AsType[*poifile.BadRow](err)
	if !ok {
		return in.refusal(in.bad, err)
	}
	bad := BadRow{Unit: in.file.Unit(), Line: fault.Line, StartLine: in.file.StartLine(fault.Line), Column: fault.Column, Value: fault.Value, Problem: fault.Problem}
	bad.Message = message.Message{Text: bad.Problem}
	if in.bad.add(bad); in.options.OnBadRow != nil {
		return in.options.OnBadRow(bad)
	}
	if in.bad.count < maxBadRows || in.options.SkipInvalid {
		return nil
	}
	return in.refusal(in.bad, in.bad.list(fmt.Sprintf("reading stopped at %s %d, after %s", bad.Unit, bad.Line, plural(in.bad.count, "bad row")), mendOrSkip))
}

func (in *intake) refuseEmpty() error {
	switch {
	case in.sorter.Len() > 0:
		return nil
	case in.bad.count > 0:
		return in.refusal(in.bad, in.bad.list("the file has no points, only "+plural(in.bad.count, "bad row"), "mend the rows, or choose other columns with --columns"))
	}
	return in.refusal(in.bad, errors.New("the file has a header and no points, so nothing was imported; add a row for each point"))
}
