package poi

import (
	"context"

	"github.com/redrain/redrain/poi/internal/chunk"
)

// Name returns a POI's name, or false if the set has none with that id. Unlike
// [Store.Details] it reads no boundary, so a till can ask for each coupon.
func (s *Store) Name(ctx context.Context, set, id string) (name string, found bool, err error) {
	err = s.stored.Read(ctx, set, func(version int64) error {
		return s.stored.Find(ctx, version, []byte(id), func(r chunk.Record) { name, found = string(r.Name), true })
	})
	return name, found, err
}
