package desk

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync/atomic"
)

// uploadTurn is one check or import of an upload, in the background.
type uploadTurn struct {
	uploadState
	desk   *Desk
	file   io.ReaderAt
	cancel context.CancelFunc
	done   chan struct{}
	// err may be read once done is closed. A refusal is the file's fault.
	err error

	started                         atomic.Bool
	bytesRead, rowsRead, rowsMerged atomic.Int64
}

func (h *uploadHolder) startTurn(ctx context.Context, state uploadState) *uploadTurn {
	t := &uploadTurn{uploadState: state, desk: h.desk, file: h.file, done: make(chan struct{})}
	if ctx, t.cancel = context.WithCancel(ctx); state.Stage == stageCancelling {
		t.cancel()
	}
	go func() {
		t.err = t.run(ctx)
		if _, refused := AsRefusal(t.err); t.err != nil && !refused && ctx.Err() == nil {
			t.desk.logger.Error("an upload failed", "upload", t.ID, "error", t.err)
		}
		close(t.done)
		t.desk.uploads.nudge(t.ID)
	}()
	return t
}

func (t *uploadTurn) run(ctx context.Context) error {
	select {
	case t.desk.uploads.running <- struct{}{}:
		defer func() { <-t.desk.uploads.running }()
	case <-ctx.Done():
		return ctx.Err()
	}
	t.started.Store(true)
	findings, err := t.read(ctx)
	unsaved := t.save(ctx, findings)
	if unsaved != nil && err == nil && !t.dryRun() {
		t.desk.logger.Warn("an import is done, but its report is lost", "upload", t.ID, "error", unsaved)
		return nil
	}
	return errors.Join(err, unsaved)
}

func (t *uploadTurn) save(ctx context.Context, findings UploadFindings) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closingTime)
	defer cancel()
	return json.NewEncoder(t.desk.writePieces(ctx, t.Upload, pieceFindings)).Encode(findings)
}

func (t *uploadTurn) dryRun() bool { return t.Stage == stageChecking }

func (t *uploadTurn) finished() bool {
	select {
	case <-t.done:
		return true
	default:
		return false
	}
}

func (t *uploadTurn) imported() bool { return t.finished() && t.err == nil && !t.dryRun() }

// stop may be called on nil.
func (t *uploadTurn) stop() {
	if t != nil {
		t.cancel()
		<-t.done
	}
}

// report lets an import that got done say so, whatever has been said meanwhile.
func (t *uploadTurn) report(s *uploadState) {
	finished := t.finished()
	switch {
	case finished && t.imported():
		s.Stage, s.Problem, s.Progress = stageDone, "", UploadProgress{true, 100, t.rowsRead.Load()}
	case !s.Busy():
	case !finished:
		s.Progress = t.progress()
	case s.Stage == stageCancelling:
		s.Stage = stageCancelled
	case t.err == nil:
		s.Stage = stageReady
	default:
		s.Stage, s.Problem = stageRefused, problemServer
		if refusal, ok := AsRefusal(t.err); ok {
			s.Problem = refusal.Detail
		}
	}
}

// progress gives reading the file four fifths, and merging it the rest.
func (t *uploadTurn) progress() UploadProgress {
	rows := t.rowsRead.Load()
	return UploadProgress{t.started.Load(), min(99, 80*t.bytesRead.Load()/t.Bytes+20*t.rowsMerged.Load()/max(rows, 1)), rows}
}

// open reads the file from its start, and counts.
func (t *uploadTurn) open() io.Reader {
	t.bytesRead.Store(0)
	return io.TeeReader(io.NewSectionReader(t.file, 0, t.Bytes), byteCounter{&t.bytesRead})
}

type byteCounter struct{ bytes *atomic.Int64 }

func (c byteCounter) Write(p []byte) (int, error) {
	c.bytes.Add(int64(len(p)))
	return len(p), nil
}
