package importer

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/ident"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/attribute"
	"github.com/redrain/redrain/poi/internal/chunk"
	"github.com/redrain/redrain/poi/internal/extsort"
	"github.com/redrain/redrain/poi/internal/phrase"
	"github.com/redrain/redrain/poi/internal/poifile"
	"github.com/redrain/redrain/poi/internal/store"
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

// CheckSetID refuses what cannot be the id of a set.
func CheckSetID(id string) error {
	if ident.Valid(id) {
		return nil
	}
	return message.New("places:bad_set_id", "%q cannot be the id of a set; use 1 to 64 ASCII letters, digits, _ or -", id)
}

// ImportOptions says how to read a file of POIs, and where they go.
type ImportOptions struct {
	Set         string
	Datum       *geo.Datum // of the file; nil if not stated, which is read as the file says or as WGS-84
	Append      bool       // add to the set instead of replacing it
	DryRun      bool       // check and count, and write nothing
	SkipInvalid bool       // leave out bad rows instead of refusing the file
	AllowShrink bool       // let SkipInvalid remove most points of a set that is in use
	Columns     string     // "id=A,name=B,lat=C,lng=D,point=E,district=F": any of them, by name or number from 1
	Order       string     // "lat,lng" or "lng,lat", for coordinates that have no names
	Sheet       string     // of a workbook, by name or number from 1; found if empty
	Encoding    string     // of text; told from the content if empty
	ScratchDir  string     // where a large file is sorted; the system's temporary folder if empty

	// Attributes names the columns that players can see: "A,B", or "NAME=A" to give one another name.
	// If it is empty, the file's columns for the attributes that the set has are kept. "-" keeps none.
	Attributes string
	// Where takes only some rows. Each is "COLUMN=VALUE", and a row must have one of the values of each column.
	Where []string

	// OnBadRow, if set, is called for every bad row, and the file is read to its end
	// however many there are. Its error ends the import.
	OnBadRow func(BadRow) error
	// WordBadRows gives each of those its Message, which takes time.
	WordBadRows bool
	// Progress, if set, is called often, on the import's goroutine.
	Progress func(Progress)
}

// Progress says how far an import is. It reads all rows, and then merges them.
type Progress struct {
	BytesRead, RowsRead, RowsMerged int64
}

// Upload is a file that has been read and sorted, and has touched no store yet.
type Upload struct{ file *sortedFile }

// ReadPOIs reads a file to its end. The Upload must be imported or closed.
// SetAttributes are the names of those that the stored set has, and stored is nil if there is no store yet.
func ReadPOIs(ctx context.Context, file io.Reader, options ImportOptions, setAttributes []string, stored *store.Store) (*Upload, error) {
	if err := CheckSetID(options.Set); err != nil {
		return nil, err
	}
	f := &sortedFile{options: options, source: countingReader{from: file}, districts: map[string]struct{}{}}
	rows, err := poifile.Open(&f.source, poifile.Options{
		Options: table.Options{Encoding: options.Encoding, Sheet: options.Sheet, ScratchDir: options.ScratchDir},
		Columns: options.Columns, Order: options.Order, Datum: options.Datum,
		Attributes: options.Attributes, SetAttributes: setAttributes, Where: options.Where,
	})
	if err != nil {
		return nil, &FileError{cause: err}
	}
	f.reader, f.sorter = rows, extsort.New(options.ScratchDir)
	if err = rows.Start(); err != nil {
		err = &FileError{Preview: Preview{Headers: rows.Headings(), Attributes: rows.Attributes()}, cause: table.WithEncoding(err, rows.Warnings())}
	} else if err = f.keepIDs(ctx, stored); err == nil {
		err = f.read(ctx)
	}
	upload := &Upload{f}
	if err != nil {
		return nil, errors.Join(err, upload.Close())
	}
	return upload, nil
}

// Set returns the id of the set that the upload is for.
func (u *Upload) Set() string { return u.file.options.Set }

// DryRun reports whether importing the upload will write nothing.
func (u *Upload) DryRun() bool { return u.file.options.DryRun }

// Check says what importing the upload as a new set would do.
func (u *Upload) Check(ctx context.Context) (ImportReport, error) {
	m := newMerge(u.file, nil)
	if err := m.run(ctx, nil); err != nil {
		return ImportReport{}, err
	}
	return m.report(), nil
}

// Close gives back the upload's memory and scratch files. It may be called again.
func (u *Upload) Close() error {
	if u.file.closed {
		return nil
	}
	u.file.closed = true
	return errors.Join(u.file.sorter.Close(), u.file.reader.Close())
}

// sortedFile reads a file once, and keeps its good rows sorted by id.
type sortedFile struct {
	options ImportOptions
	source  countingReader
	reader  *poifile.Reader
	sorter  *extsort.Sorter
	noDatum fileDatum // converts the rows that have no datum
	bad     badRows
	madeIDs int64
	packed  []byte
	closed  bool

	districts       map[string]struct{}
	spread          spread
	sample          []SamplePoint
	sampleMask      int64 // a row is sampled if its number has none of these bits
	clashesReported int64 // so that a repeated merge does not pass them to OnBadRow again
}

// keepIDs makes do with what can be read of a damaged set, since replacing it is what repairs it.
func (f *sortedFile) keepIDs(ctx context.Context, stored *store.Store) error {
	if stored == nil {
		return nil
	}
	err := f.reader.KeepIDs(func(visit func(chunk.Record)) error {
		return stored.Read(ctx, f.options.Set, func(version int64) error {
			return stored.Scan(ctx, version, func(r chunk.Record) error { visit(r); return nil })
		})
	}, f.options.Append)
	if errors.Is(err, store.ErrNoSet) || errors.Is(err, chunk.ErrDamaged) {
		return nil
	}
	return err
}

func (f *sortedFile) read(ctx context.Context) error {
	for rows := range maxRows + 1 {
		if rows%rowsPerContextCheck == 0 {
			if f.reportProgress(0); ctx.Err() != nil {
				return ctx.Err()
			}
		}
		row, err := f.reader.Next()
		switch {
		case err == nil:
			err = f.take(row)
		case errors.Is(err, io.EOF):
			f.reportProgress(0)
			return f.refuseEmpty()
		default:
			err = f.reject(err)
		}
		if err != nil {
			return err
		}
	}
	return f.refusal(f.bad, message.New("places:many_rows", "the file has more than %d rows; split it into several sets", maxRows))
}

func (f *sortedFile) reportProgress(merged int64) {
	if f.options.Progress != nil {
		f.options.Progress(Progress{BytesRead: f.source.bytes, RowsRead: f.sorter.Len(), RowsMerged: merged})
	}
}

func (f *sortedFile) take(row poifile.Row) error {
	if row.MadeID {
		f.madeIDs++
	}
	if _, seen := f.districts[string(row.District)]; !seen {
		if f.districts[string(row.District)] = struct{}{}; len(f.districts) > maxOwnDistricts {
			return f.refusal(f.bad, message.New("places:many_districts", "%s: the file names more than %d districts; check the column, or leave it out with "+phrase.ColumnsFlag+" district=-",
				f.reader.RowName(row.Line), maxOwnDistricts))
		}
	}
	p := f.toWGS84(row)
	if f.spread.add(p, row.Line); f.sorter.Len()&f.sampleMask == 0 {
		f.addToSample(SamplePoint{ID: string(row.ID), Name: string(row.Name), Lat: p.Lat, Lng: p.Lng, Attributes: attribute.List(row.Attributes)})
	}
	record := chunk.Record{ID: row.ID, Name: row.Name, District: row.District, Lat: chunk.Units(p.Lat), Lng: chunk.Units(p.Lng), Attributes: row.Attributes}
	f.packed = sortedRow{record, row.Line, row.Digest}.appendTo(f.packed[:0])
	return f.sorter.Add(f.packed)
}

func (f *sortedFile) toWGS84(row poifile.Row) geo.Point {
	if row.Datum == nil {
		return f.noDatum.toWGS84(row.Point)
	}
	return row.Datum.ToWGS84(row.Point)
}

// addToSample drops every other point of a full sample, which keeps it even.
func (f *sortedFile) addToSample(p SamplePoint) {
	if len(f.sample) == maxSamplePoints {
		for i := range maxSamplePoints / 2 {
			f.sample[i] = f.sample[2*i]
		}
		f.sample, f.sampleMask = f.sample[:maxSamplePoints/2], f.sampleMask<<1|1
	}
	f.sample = append(f.sample, p)
}

// reject returns nil if reading can go on after err.
func (f *sortedFile) reject(err error) error {
	fault, ok := errors.AsType[*poifile.BadRow](err)
	if !ok {
		return f.refusal(f.bad, err)
	}
	bad := f.bad.add(fault, f.reader.Unit(), f.reader.StartLine(fault.Line))
	if f.options.OnBadRow != nil {
		return f.passOn(bad, fault)
	}
	if f.bad.count < maxBadRows || f.options.SkipInvalid {
		return nil
	}
	return f.refusal(f.bad, f.bad.listAfter("places:bad_rows", "reading stopped at %s, after %s, "+mendOrSkip, f.reader.RowName(bad.Line), f.bad.counted()))
}

func (f *sortedFile) passOn(bad BadRow, fault *poifile.BadRow) error {
	if f.options.WordBadRows {
		bad.Message = faultMessage(fault)
	}
	return f.options.OnBadRow(bad)
}

func (f *sortedFile) refuseEmpty() error {
	switch err := f.reader.CheckFilter(); {
	case f.sorter.Len() > 0:
		return nil
	case err != nil:
		return f.refusal(f.bad, err)
	case f.bad.count > 0:
		return f.refusal(f.bad, f.bad.listAfter("places:only_bad_rows",
			"the file has no points, only %s, so nothing was imported; mend the rows, or choose other columns with "+phrase.ColumnsFlag, f.bad.counted()))
	}
	return f.refusal(f.bad, message.New("places:only_header", "the file has a header and no points, so nothing was imported; add a row for each point"))
}

// sortedRow is a row of a file on its way through the sorter. It packs so that
// bytes order by id and then by line; ids hold no NUL.
//
//	id | 0 | line: 8 | lat: 4 | lng: 4 | digest: 4 | length of district: 1 | length of name: 2 | district | name | attributes
type sortedRow struct {
	chunk.Record
	line   int64
	digest uint32
}

func (r sortedRow) appendTo(packed []byte) []byte {
	packed = append(append(packed, r.ID...), 0)
	packed = binary.BigEndian.AppendUint64(packed, uint64(r.line))
	packed = binary.BigEndian.AppendUint32(packed, uint32(r.Lat))
	packed = binary.BigEndian.AppendUint32(packed, uint32(r.Lng))
	packed = binary.BigEndian.AppendUint32(packed, r.digest)
	packed = binary.BigEndian.AppendUint16(append(packed, byte(len(r.District))), uint16(len(r.Name)))
	return append(append(append(packed, r.District...), r.Name...), r.Attributes...)
}

func unpackRow(packed []byte) (r sortedRow) {
	r.ID, packed, _ = bytes.Cut(packed, []byte{0})
	r.line = int64(binary.BigEndian.Uint64(packed))
	r.Lat, r.Lng = int32(binary.BigEndian.Uint32(packed[8:])), int32(binary.BigEndian.Uint32(packed[12:]))
	r.digest = binary.BigEndian.Uint32(packed[16:])
	district, name, text := int(packed[20]), int(binary.BigEndian.Uint16(packed[21:])), packed[23:]
	r.District, r.Name, r.Attributes = text[:district], text[district:district+name], text[district+name:]
	return r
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
