package poi

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/chunk"
	"github.com/redrain/redrain/poi/internal/poifile"
)

// What [Store.Edit] refuses, so that an export can always be imported again.
var (
	ErrBadID     = errors.New("must be 1 to 128 bytes of text, on one line and without spaces around it")
	ErrBadName   = errors.New("must be at most 1,024 bytes of text, on one line")
	ErrLastPoint = errors.New("a set cannot be empty; add another point first")
)

// Edit adds, changes or removes the point with an id. Change gets nil for a
// point that is not there, and returns nil for one that is to go. It sees the
// very version that is replaced, so it is asked again when an import gets in first.
//
// A version never changes, so an edit writes the whole set anew.
func (s *Store) Edit(ctx context.Context, set, id string, change func(old *SamplePoint) (*SamplePoint, error)) error {
	if id == "" || id != strings.TrimSpace(id) || !isLine(id, poifile.MaxIDBytes) {
		return ErrBadID
	}
	// Sweeping first means that a failure to tidy is never taken for a failed edit.
	if err := s.Sweep(ctx); err != nil {
		return err
	}
	for range maxAttempts {
		err := s.attemptEdit(ctx, set, &edit{id: []byte(id), change: change})
		if !errors.Is(err, errOvertaken) && !errors.Is(err, errSwept) {
			return err
		}
	}
	return errOvertaken
}

func isLine(text string, maxBytes int) bool {
	return len(text) <= maxBytes && utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

func (s *Store) attemptEdit(ctx context.Context, set string, e *edit) error {
	base, err := s.versionOf(ctx, set)
	if err != nil {
		return err
	}
	d, err := s.newDraft(ctx, set)
	if err != nil {
		return err
	}
	if err := d.fill(ctx, 1, &base, func(put putter) error { return e.run(ctx, s, base, put) }); err != nil {
		return errors.Join(err, d.abandon(ctx))
	}
	return nil
}

// edit copies a version, and changes one point on the way.
type edit struct {
	id     []byte
	change func(*SamplePoint) (*SamplePoint, error)
	put    putter
	made   bool
	total  int64
}

func (e *edit) run(ctx context.Context, s *Store, base int64, put putter) error {
	e.put = put
	err := s.scan(ctx, base, e.take)
	if err == nil && !e.made {
		err = e.apply(nil, nil)
	}
	if err == nil && e.total == 0 {
		return ErrLastPoint
	}
	return err
}

func (e *edit) take(r chunk.Record) error {
	switch order := bytes.Compare(r.ID, e.id); {
	case order == 0:
		return e.apply(new(sampleOf(r)), r.District)
	case order > 0 && !e.made:
		if err := e.apply(nil, nil); err != nil {
			return err
		}
	}
	return e.keep(r)
}

func (e *edit) apply(old *SamplePoint, district []byte) error {
	e.made = true
	p, err := e.change(old)
	if err != nil || p == nil {
		return err
	}
	if (old == nil || p.Name != old.Name) && !isLine(p.Name, poifile.MaxNameBytes) {
		return ErrBadName
	}
	if err := (geo.Point{Lat: p.Lat, Lng: p.Lng}).Check(); err != nil {
		return err
	}
	return e.keep(chunk.Record{ID: e.id, Name: []byte(p.Name), District: district, Lat: chunk.Units(p.Lat), Lng: chunk.Units(p.Lng)})
}

func (e *edit) keep(r chunk.Record) error {
	e.total++
	return e.put(r)
}
