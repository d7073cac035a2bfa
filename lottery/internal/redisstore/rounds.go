package redisstore

import (
	"context"

	"github.com/redis/go-redis/v9"

	"github.com/redrain/redrain/lottery/internal/tables"
)

// TriesInRounds is [Store.Tries] for many rounds, in one round trip.
func (s *Store) TriesInRounds(ctx context.Context, rounds []tables.TryKey) (tries []tables.Try, err error) {
	points := make([]*redis.MapStringStringCmd, len(rounds))
	err = s.pipeline(ctx, func(pipe redis.Pipeliner) {
		for i, round := range rounds {
			points[i] = pipe.HGetAll(ctx, s.triesKey(round))
		}
	})
	for i := 0; err == nil && i < len(rounds); i++ {
		tries, err = appendTries(tries, rounds[i], points[i].Val())
	}
	return tries, err
}
