package desk

import (
	"bufio"
	"context"
	"errors"

	"github.com/redrain/redrain/admin/internal/outline"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/poi"
)

// read checks or imports the file, through the same methods as the commands.
func (t *uploadTurn) read(ctx context.Context) (UploadFindings, error) {
	switch t.Kind {
	case kindDistricts:
		return t.readDistricts(ctx)
	case kindCodes:
		return t.readCodes(ctx)
	}
	return t.readPOIsAndBadRows(ctx)
}

func (t *uploadTurn) readPOIsAndBadRows(ctx context.Context) (UploadFindings, error) {
	buffer := bufio.NewWriterSize(t.desk.writePieces(ctx, t.Upload, pieceBadRows), pieceBytes)
	rows, err := table.NewWriter(buffer, "csv", "bad rows", []string{"line", "column", "value", "problem"})
	if err != nil {
		return UploadFindings{}, err
	}
	findings, err := t.readPOIs(ctx, func(bad poi.BadRow) error {
		line, column := bad.InFile()
		rows.Int(line)
		rows.Text(column, bad.Value, bad.Problem)
		return rows.EndRow()
	})
	unsaved := errors.Join(rows.Finish(), rows.Close(), buffer.Flush())
	if unsaved != nil && err == nil && !t.dryRun() {
		findings.BadRowCount = 0 // the import stands, but half a list is not offered
		return findings, nil
	}
	return findings, errors.Join(err, unsaved)
}

func (t *uploadTurn) readPOIs(ctx context.Context, onBadRow func(poi.BadRow) error) (UploadFindings, error) {
	s := t.Settings
	report, err := t.desk.ImportPOIs(ctx, t.Actor, t.open(), poi.ImportOptions{
		Set: s.Set, Datum: s.statedDatum(), Append: s.Append, DryRun: t.dryRun(), SkipInvalid: s.SkipInvalid, AllowShrink: s.AllowShrink,
		Columns: s.Columns, Order: s.Order, Sheet: s.Sheet, Encoding: s.Encoding, ScratchDir: t.desk.uploads.dir, OnBadRow: onBadRow,
		Progress: func(p poi.Progress) {
			t.rowsRead.Store(p.RowsRead)
			t.rowsMerged.Store(p.RowsMerged)
		},
	})
	if fault, ok := errors.AsType[*poi.FileError](err); ok {
		return withPreview(UploadFindings{Columns: fault.Columns, BadRowCount: fault.BadRowCount}, &fault.Preview), fileFault(fault)
	}
	if err != nil {
		return UploadFindings{}, err
	}
	preview := report.Preview
	report.Preview, report.Warnings = nil, append([]string{}, report.Warnings...)
	return withPreview(UploadFindings{POIs: &report, Columns: report.Columns, BadRowCount: report.Skipped}, preview), nil
}

// withPreview leaves no list null.
func withPreview(findings UploadFindings, p *poi.Preview) UploadFindings {
	if p == nil {
		return findings
	}
	p.Headers, p.Sample, p.BadRows = append([]string{}, p.Headers...), append([]poi.SamplePoint{}, p.Sample...), append([]poi.BadRow{}, p.BadRows...)
	if findings.Preview = p; len(p.Sample) > 0 {
		findings.Bounds = &p.Bounds
	} else {
		p.Bounds = poi.Bounds{}
	}
	return findings
}

func fileFault(cause error) error { return refuse(codeInvalid, "%s", cause) }

func (t *uploadTurn) readDistricts(ctx context.Context) (findings UploadFindings, err error) {
	s := t.Settings
	options := poi.DistrictOptions{
		Datum: s.statedDatum(), IDProperty: s.IDProperty, NameProperty: s.NameProperty, Encoding: s.Encoding,
		LatitudeFirst: s.Order == "lat,lng", DryRun: t.dryRun(),
	}
	if t.dryRun() {
		districts, err := poi.ReadDistricts(ctx, t.open(), options)
		if err != nil {
			return findings, fileFault(err)
		}
		atlas := outline.NewAtlas(districts)
		findings.Outlines, findings.Bounds = atlas.Overview, new(boundsOf(atlas.Bounds))
	}
	report, err := t.desk.ImportDistricts(ctx, t.Actor, t.open(), options)
	if report.Warnings = append([]string{}, report.Warnings...); err == nil {
		findings.Districts = &report
	}
	return findings, err
}

func (t *uploadTurn) readCodes(ctx context.Context) (UploadFindings, error) {
	s := t.Settings
	report, err := t.desk.ImportCodes(ctx, t.Actor, t.open(), lottery.CodeOptions{
		Campaign: s.Campaign, Prize: s.Prize, Column: s.Column, Sheet: s.Sheet, Encoding: s.Encoding, ScratchDir: t.desk.uploads.dir, DryRun: t.dryRun(),
	})
	if err == nil {
		return UploadFindings{Codes: &report}, nil
	}
	// Between its first byte and the start of a report, the ledger only reads the file.
	if t.bytesRead.Load() > 0 && report.Warnings == nil {
		err = fileFault(err)
	}
	return UploadFindings{}, err
}
