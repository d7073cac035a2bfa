package poi

import (
	"context"
	"math/rand/v2"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/chunk"
)

// sampledChunks is how many chunks are enough for a sample, however large the set.
const sampledChunks = 64

// Sample returns up to size positions of a set, picked at random among those
// that lie in a wanted district. For a point in none, wanted is asked about "".
func (s *Store) Sample(ctx context.Context, set string, size int, random *rand.Rand, wanted func(district string) bool) (sample []geo.Point, err error) {
	districts, err := s.stored.Finder(ctx)
	if err != nil {
		return nil, err
	}
	reader, err := chunk.NewReader()
	if err != nil {
		return nil, err
	}
	var seen int
	offer := func(r chunk.Record) error { //nolint:unparam // ScanChunk needs this type
		if !anyWanted(districts.Chain(r), wanted) {
			return nil
		}
		if seen++; seen <= size {
			sample = append(sample, r.Point())
		} else if i := random.IntN(seen); i < size {
			sample[i] = r.Point()
		}
		return nil
	}
	err = s.stored.Read(ctx, set, func(version int64) error {
		sample, seen = nil, 0
		chunks, err := s.stored.CountChunks(ctx, version)
		if err != nil {
			return err
		}
		for read, seq := range random.Perm(chunks) {
			if read >= sampledChunks && seen >= size {
				break
			}
			if err := s.stored.ScanChunk(ctx, version, seq, reader, offer); err != nil {
				return err
			}
		}
		return nil
	})
	return sample, err
}

func anyWanted(districts geo.DistrictChain, wanted func(district string) bool) bool {
	for id := range districts.All() {
		if wanted(id) {
			return true
		}
	}
	return districts == "" && wanted("")
}
