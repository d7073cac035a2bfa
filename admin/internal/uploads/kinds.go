package uploads

import (
	"bufio"
	"context"
	"errors"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/outline"
	"github.com/redrain/redrain/admin/internal/places"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/poi"
)

// read checks or imports the file, through the same methods as the commands.
func (j *job) read(ctx context.Context) (UploadFindings, error) {
	switch j.Kind {
	case kindDistricts:
		return j.readDistricts(ctx)
	case kindCodes:
		return j.readCodes(ctx)
	}
	return j.readPOIsAndBadRows(ctx)
}

func (j *job) readPOIsAndBadRows(ctx context.Context) (UploadFindings, error) {
	buffer := bufio.NewWriterSize(j.service.writePieces(ctx, j.Upload, pieceBadRows), pieceBytes)
	rows, err := table.NewWriter(buffer, "csv", "bad rows", []string{"line", "column", "value", "problem"})
	if err != nil {
		return UploadFindings{}, err
	}
	findings, err := j.readPOIs(ctx, func(bad poi.BadRow) error {
		line, column := bad.InFile()
		rows.Int(line)
		rows.Text(column, bad.Value, bad.Problem)
		return rows.EndRow()
	})
	unsaved := errors.Join(rows.Finish(), rows.Close(), buffer.Flush())
	if unsaved != nil && err == nil && !j.dryRun() {
		findings.BadRowCount = 0 // the import has succeeded, but an incomplete list must not be offered
		return findings, nil
	}
	return findings, errors.Join(err, unsaved)
}

func (j *job) readPOIs(ctx context.Context, onBadRow func(poi.BadRow) error) (UploadFindings, error) {
	s := j.Settings
	report, err := j.service.places.ImportPOIs(ctx, j.Actor, j.open(), poi.ImportOptions{
		Set: s.Set, Datum: s.statedDatum(), Append: s.Append, DryRun: j.dryRun(), SkipInvalid: s.SkipInvalid, AllowShrink: s.AllowShrink,
		Columns: s.Columns, Order: s.Order, Sheet: s.Sheet, Encoding: s.Encoding, ScratchDir: j.service.dir, OnBadRow: onBadRow,
		Progress: func(p poi.Progress) {
			j.rowsRead.Store(p.RowsRead)
			j.rowsMerged.Store(p.RowsMerged)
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

// withPreview adds a preview whose empty lists are [] in JSON.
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

func (j *job) readDistricts(ctx context.Context) (findings UploadFindings, err error) {
	s := j.Settings
	options := poi.DistrictOptions{
		Datum: s.statedDatum(), IDProperty: s.IDProperty, NameProperty: s.NameProperty, Encoding: s.Encoding,
		LatitudeFirst: s.Order == "lat,lng", DryRun: j.dryRun(),
	}
	if j.dryRun() {
		districts, err := poi.ReadDistricts(ctx, j.open(), options)
		if err != nil {
			return findings, fileFault(err)
		}
		atlas := outline.NewAtlas(districts)
		findings.Outlines, findings.Bounds = atlas.Overview, new(places.BoundsOf(atlas.Bounds))
	}
	report, err := j.service.places.ImportDistricts(ctx, j.Actor, j.open(), options)
	if report.Warnings = append([]string{}, report.Warnings...); err == nil {
		findings.Districts = &report
	}
	return findings, err
}

func (j *job) readCodes(ctx context.Context) (UploadFindings, error) {
	s := j.Settings
	report, err := j.service.campaigns.ImportCodes(ctx, j.Actor, j.open(), lottery.CodeOptions{
		Campaign: s.Campaign, Prize: s.Prize, Column: s.Column, Sheet: s.Sheet, Encoding: s.Encoding, ScratchDir: j.service.dir, DryRun: j.dryRun(),
	})
	if err == nil {
		return UploadFindings{Codes: &report}, nil
	}
	// From its first read until it starts a report, the ledger does nothing but parse the file, so the file is at fault.
	if j.bytesRead.Load() > 0 && report.Warnings == nil {
		err = fileFault(err)
	}
	return UploadFindings{}, err
}

func fileFault(cause error) error { return action.RefuseFor(action.CodeInvalid, "", cause) }
