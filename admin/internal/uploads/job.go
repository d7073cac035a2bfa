package uploads

import (
	"context"
	"errors"
	"io"
	"sync/atomic"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/internal/message"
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

func (j *job) run(ctx context.Context) error {
	select {
	case j.service.workers.jobs <- struct{}{}:
		defer func() { <-j.service.workers.jobs }()
	case <-ctx.Done():
		return ctx.Err()
	}
	j.started.Store(true)
	findings, err := j.read(ctx)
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
			u.setStage(stageRefused, message.Of(refusal))
		}
	}
}

// progress counts reading the file as 80%, and merging it as the rest.
func (j *job) progress() UploadProgress {
	rows := j.rowsRead.Load()
	return UploadProgress{j.started.Load(), min(99, 80*j.bytesRead.Load()/j.Bytes+20*j.rowsMerged.Load()/max(rows, 1)), rows}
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
