package poi

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/redrain/redrain/poi/internal/chunk"
)

var errEnough = errors.New("no more points are wanted")

// Search asks for a page of a set, in the order of its ids.
type Search struct {
	Set   string
	Text  string // part of an id or a name, in any case; all points if empty
	After string // the last id of the page before
	Limit int
}

// Search returns a page of matching points. It has no index, and reads the
// stored set from its start until the page is full.
func (s *Store) Search(ctx context.Context, q Search) (found []SamplePoint, err error) {
	text, after := []byte(strings.ToLower(q.Text)), []byte(q.After)
	holds := func(field []byte) bool { return bytes.Contains(bytes.ToLower(field), text) }
	err = s.stored.Read(ctx, q.Set, func(version int64) error {
		found = []SamplePoint{}
		return s.stored.Scan(ctx, version, func(r chunk.Record) error {
			if len(found) >= q.Limit {
				return errEnough
			}
			if bytes.Compare(r.ID, after) > 0 && (holds(r.ID) || holds(r.Name)) {
				found = append(found, sampleOf(r))
			}
			return nil
		})
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return found, err
}

func sampleOf(r chunk.Record) SamplePoint {
	return SamplePoint{ID: string(r.ID), Name: string(r.Name), Lat: chunk.Degrees(r.Lat), Lng: chunk.Degrees(r.Lng), Attributes: Attributes(r.Attributes)}
}
