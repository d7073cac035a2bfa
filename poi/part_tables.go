package poi

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/redrain/redrain/cache"
	"github.com/redrain/redrain/poi/internal/atlas"
	"github.com/redrain/redrain/poi/internal/settable"
)

// setsAtOnce lets the fsyncs of many small sets overlap.
const setsAtOnce = 4

func (b *placesBuild) buildDistricts(ctx context.Context) error {
	b.next.DistrictsRevision = b.state.DistrictsRevision
	unchanged := b.last.DistrictsRevision == b.state.DistrictsRevision
	segment, err := b.keepOrCreate(districtsSegment, unchanged, func(out *cache.SegmentWriter) error {
		districts, revision, err := b.store.districtsAndRevision(ctx)
		if err != nil {
			return err
		}
		b.next.DistrictsRevision = revision // may be newer than the state's
		return atlas.Write(out, districts)
	})
	if err != nil {
		return err
	}
	b.next.DistrictsHash = segment.Hash()
	b.districts, err = atlas.Open(segment)
	return err
}

func (b *placesBuild) buildSets(ctx context.Context) error {
	b.tables = make([]*cache.Segment, len(b.state.Sets))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(setsAtOnce)
	for i, set := range b.state.Sets {
		b.next.SetVersions[set.ID] = set.Version
		unchanged := b.last.SetVersions[set.ID] == set.Version && b.last.DistrictsHash == b.next.DistrictsHash
		group.Go(func() (err error) {
			if err := ctx.Err(); err != nil {
				return err
			}
			b.tables[i], err = b.keepOrCreate(setSegmentPrefix+set.ID, unchanged, func(out *cache.SegmentWriter) error {
				return cache.Guard(func() error { return b.writeSet(ctx, out, set) })
			})
			return err
		})
	}
	return group.Wait()
}

func (b *placesBuild) writeSet(ctx context.Context, out *cache.SegmentWriter, set setState) error {
	table, err := settable.NewWriter(out, b.districts)
	if err != nil {
		return err
	}
	if err := b.store.scan(ctx, set.Version, table.Add); err != nil {
		return err
	}
	return table.Close()
}
