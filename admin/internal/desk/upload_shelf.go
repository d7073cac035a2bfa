package desk

import (
	"context"
	"errors"
	"io"
	"sync"
)

const (
	maxHeldUploads    = 16
	maxRunningUploads = 2
)

// uploadShelf holds the files that were uploaded to this node, each with a goroutine.
type uploadShelf struct {
	dir     string
	running chan struct{}
	closing chan struct{}
	holders sync.WaitGroup

	mu     sync.Mutex
	nudges map[string]chan struct{} // by upload; nil once closed
}

func newUploadShelf(dir string) *uploadShelf {
	return &uploadShelf{dir: dir, running: make(chan struct{}, maxRunningUploads), closing: make(chan struct{}), nudges: map[string]chan struct{}{}}
}

// hold saves a file, and hands it to a holder that outlives the request.
func (s *uploadShelf) hold(ctx context.Context, d *Desk, from io.Reader, u Upload, actor Actor) (Upload, error) {
	nudges, err := s.reserve(u.ID)
	if err != nil {
		return Upload{}, err
	}
	file, err := newScratchFile(s.dir)
	if err != nil {
		s.release(u.ID)
		return Upload{}, err
	}
	if u.Bytes, err = receive(file, from); err == nil {
		err = s.adopt(ctx, &uploadHolder{desk: d, id: u.ID, file: file, nudges: nudges}, uploadState{u, actor, d.now()})
	}
	if err != nil {
		s.release(u.ID)
		return Upload{}, errors.Join(err, file.Close())
	}
	return u, nil
}

func (s *uploadShelf) adopt(ctx context.Context, h *uploadHolder, state uploadState) error {
	if err := h.desk.insertUpload(ctx, state); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.nudges == nil {
		return errDeskClosed
	}
	s.holders.Go(func() {
		defer s.release(h.id)
		h.hold(context.WithoutCancel(ctx))
	})
	return nil
}

var errDeskClosed = errors.New("the desk is closed")

func (s *uploadShelf) reserve(id string) (chan struct{}, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.nudges == nil {
		return nil, errDeskClosed
	}
	if len(s.nudges) >= maxHeldUploads {
		return nil, refuse(codeUploadsFull, "too many uploads are waiting; confirm or discard one first")
	}
	s.nudges[id] = make(chan struct{}, 1)
	return s.nudges[id], nil
}

func (s *uploadShelf) release(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.nudges, id)
}

func (s *uploadShelf) nudge(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case s.nudges[id] <- struct{}{}:
	default:
	}
}

func (s *uploadShelf) close() {
	s.mu.Lock()
	if s.nudges != nil {
		s.nudges = nil
		close(s.closing)
	}
	s.mu.Unlock()
	s.holders.Wait()
}
