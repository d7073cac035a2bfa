package uploads

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"sync/atomic"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/outline"
	"github.com/redrain/redrain/admin/internal/places"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/poi"
)

// job is one check or import of an upload, in the background.
type job struct {
	state
	service *Service
	file    io.ReaderAt
	cancel  context.CancelFunc
	done    chan struct{}
	// err may be read once done is closed. It is a refusal if the file is at fault.
	err error

	started                         atomic.Bool
	bytesRead, rowsRead, rowsMerged atomic.Int64
}

func (w *worker) startJob(ctx context.Context, u state) *job {
	j := &job{state: u, service: w.service, file: w.file, done: make(chan struct{})}
	if ctx, j.cancel = context.WithCancel(ctx); u.Stage == stageCancelling {
		j.cancel()
	}
	go func() {
		if j.err = j.run(ctx); j.err != nil && !action.IsRefusal(j.err) && ctx.Err() == nil {
			j.service.logger.Error("an upload failed", "upload", j.ID, "error", j.err)
		}
		close(j.done)
		j.service.workers.wake(j.ID)
	}()
	return j
}

func (j *job) run(ctx context.Context) (err error) {
	defer func() { // no file may end the server, and net/http does not watch this goroutine
		if cause := recover(); cause != nil {
			err = fmt.Errorf("reading the file: %v\n%s", cause, debug.Stack())
		}
	}()
	select {
	case j.service.workers.jobs <- struct{}{}:
		defer func() { <-j.service.workers.jobs }()
	case <-ctx.Done():
		return ctx.Err()
	}
	j.started.Store(true)
	findings, err := j.read(ctx)
	if j.dryRun() && j.Kind != kindRain && ctx.Err() == nil {
		findings.Encodings = table.Samples(io.NewSectionReader(j.file, 0, j.Bytes), j.Settings.Encoding)
	}
	unsaved := j.service.saveFindings(ctx, j.Upload, findings)
	if unsaved != nil && err == nil && !j.dryRun() {
		j.service.logger.Warn("an import is done, but its report is lost", "upload", j.ID, "error", unsaved)
		return nil
	}
	return errors.Join(err, unsaved)
}

func (j *job) dryRun() bool { return j.Stage == stageChecking }

func (j *job) finished() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

func (j *job) imported() bool { return j.finished() && j.err == nil && !j.dryRun() }

// stop may be called on nil.
func (j *job) stop() {
	if j != nil {
		j.cancel()
		<-j.done
	}
}

// report writes the job's progress or outcome. A finished import is reported
// as done even if it was cancelled meanwhile, since it has changed the data.
func (j *job) report(u *state) {
	finished := j.finished()
	switch {
	case finished && j.imported():
		u.setStage(stageDone, message.Message{})
		u.Progress = UploadProgress{true, 100, j.rowsRead.Load()}
	case !u.Busy():
	case !finished:
		u.Progress = j.progress()
	case u.Stage == stageCancelling:
		u.Stage = stageCancelled
	case j.err == nil:
		u.Stage = stageReady
	default:
		u.setStage(stageRefused, message.New("admin:upload_failed", "the server could not finish; try again in a moment"))
		if refusal, ok := action.AsRefusal(j.err); ok {
			u.setStage(stageRefused, worded(refusal))
		}
	}
}

// worded gives a code to a refusal that has none, such as a library's error. The API keeps its text.
func worded(refusal error) message.Message {
	if m := message.Of(refusal); m.Code != "" {
		return m
	}
	return message.New("upload:unexplained", "%v", refusal)
}

func (j *job) setProgress(p poi.Progress) {
	j.rowsRead.Store(p.RowsRead)
	j.rowsMerged.Store(p.RowsMerged)
}

// progress counts reading the file as 80%, and merging it as the rest.
func (j *job) progress() UploadProgress {
	rows := j.rowsRead.Load()
	percent := 100 * j.rowsMerged.Load() / max(rows, 1)
	if j.Kind != kindRain {
		percent = 80*j.bytesRead.Load()/j.Bytes + percent/5
	}
	return UploadProgress{j.started.Load(), min(99, percent), rows}
}

// open reads the file from its start, and counts the bytes read.
func (j *job) open() io.Reader {
	j.bytesRead.Store(0)
	return io.TeeReader(io.NewSectionReader(j.file, 0, j.Bytes), byteCounter{&j.bytesRead})
}

type byteCounter struct{ bytes *atomic.Int64 }

func (c byteCounter) Write(p []byte) (int, error) {
	c.bytes.Add(int64(len(p)))
	return len(p), nil
}

// read checks or imports the file, through the same methods as the commands.
func (j *job) read(ctx context.Context) (UploadFindings, error) {
	switch j.Kind {
	case kindDistricts:
		return j.readDistricts(ctx)
	case kindCodes:
		return j.readCodes(ctx)
	case kindRain:
		return j.scatter(ctx)
	}
	return j.readPOIsAndBadRows(ctx)
}

func (j *job) readPOIsAndBadRows(ctx context.Context) (UploadFindings, error) {
	rows, err := j.service.newBadRowWriter(ctx, j.Upload)
	if err != nil {
		return UploadFindings{}, err
	}
	findings, err := j.readPOIs(ctx, rows.write)
	unsaved := rows.finish()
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
		Attributes: s.Attributes, Where: s.Where, WordBadRows: true, Progress: j.setProgress,
	})
	if fault, ok := errors.AsType[*poi.FileError](err); ok {
		return withPreview(UploadFindings{Columns: fault.Columns, BadRowCount: fault.BadRowCount}, &fault.Preview), fileFault(fault)
	}
	if err != nil && strings.HasPrefix(string(message.Of(err).Code), "places:") { // such as too many attributes after an addition
		err = fileFault(err)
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
