package poi

import (
	"context"
	"math/rand/v2"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/chunk"
)

// sampledChunks is how many chunks are enough for a sample, however large the set.
const sampledChunks = 64

// Sample returns up to size positions of a set, picked at random among those whose district is wanted.
func (s *Store) Sample(ctx context.Context, set string, size int, random *rand.Rand, wanted func(district string) bool) (sample []geo.Point, err error) {
	districts, err := s.newResolver(ctx)
	if err != nil {
		return nil, err
	}
	reader, err := chunk.NewReader()
	if err != nil {
		return nil, err
	}
	var seen int
	offer := func(r chunk.Record) {
		if !wanted(string(districts.resolve(r))) {
			return
		}
		if seen++; seen <= size {
			sample = append(sample, r.Point())
		} else if i := random.IntN(seen); i < size {
			sample[i] = r.Point()
		}
	}
	err = s.reread(ctx, set, func(version int64) error {
		sample, seen = nil, 0
		chunks, err := s.countChunks(ctx, version)
		if err != nil {
			return err
		}
		for read, seq := range random.Perm(int(chunks)) {
			if read >= sampledChunks && seen >= size {
				break
			}
			data, err := s.readChunk(ctx, version, int64(seq))
			if err != nil {
				return err
			}
			if err := reader.Each(data, func(r chunk.Record) error { offer(r); return nil }); err != nil {
				return err
			}
		}
		return nil
	})
	return sample, err
}
