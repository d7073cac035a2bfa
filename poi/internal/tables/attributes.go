package tables

import (
	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/poi/internal/chunk"
)

// WriteAttributes fills a segment with a [cache.Table] of the POIs that have attributes:
// by id, and packed as package attribute says. They lie apart from the [Set] so that a
// search never loads them, and so that changing one rebuilds no grid.
func WriteAttributes(out *cache.SegmentWriter, scan func(visit func(chunk.Record) error) error) error {
	rows := cache.NewTableWriter(out)
	err := scan(func(r chunk.Record) (err error) {
		if len(r.Attributes) > 0 {
			_, err = rows.Add(r.ID, r.Attributes)
		}
		return err
	})
	if err != nil {
		return err
	}
	return rows.Close()
}
