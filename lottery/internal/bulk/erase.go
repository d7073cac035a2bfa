package bulk

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
)

// keysPerScan keeps each command at about a millisecond.
const keysPerScan = 2000

// Erase deletes a player's keys, also those of earlier epochs. Nothing lists the
// keys of their draws, so it scans the one server that holds their seat.
func (s *Store) Erase(ctx context.Context, player string) (found bool, err error) {
	client, err := s.DB.Client(ctx)
	if cluster, ok := client.(*redis.ClusterClient); ok {
		client, err = cluster.MasterForKey(ctx, s.seenKey(player))
	}
	// The id stays out of the pattern, in which its own * or [ would count.
	pattern := s.root() + "*:{" + strconv.Itoa(Seat(player)) + "}:*"
	others := func(key string) bool {
		_, afterEpoch, _ := strings.Cut(strings.TrimPrefix(key, s.root()), ":")
		return !strings.HasPrefix(afterEpoch, playerPrefix(player))
	}
	if err == nil {
		err = scan(ctx, client, pattern, func(keys []string) error {
			if keys = slices.DeleteFunc(keys, others); len(keys) == 0 {
				return nil
			}
			found = true
			return client.Del(ctx, keys...).Err()
		})
	}
	if err != nil {
		return found, fmt.Errorf("erase the player from Redis: %w", err)
	}
	return found, nil
}

// scan hands visit the keys of one server that match a pattern, some at a time.
func scan(ctx context.Context, server redis.Cmdable, pattern string, visit func(keys []string) error) error {
	for cursor := uint64(0); ; {
		keys, next, err := server.Scan(ctx, cursor, pattern, keysPerScan).Result()
		if err == nil {
			err = visit(keys)
		}
		if cursor = next; err != nil || cursor == 0 {
			return err
		}
	}
}
