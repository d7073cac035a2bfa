package redisstore

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// keysPerScan keeps each command at about a millisecond.
const keysPerScan = 2000

// Erase deletes a player's keys, also those of earlier epochs. Nothing lists the
// keys of their draws, so it scans the one server that holds their shard.
func (s *Store) Erase(ctx context.Context, player string) (found bool, err error) {
	client, err := s.DB.Client(ctx)
	if cluster, ok := client.(*redis.ClusterClient); ok {
		client, err = cluster.MasterForKey(ctx, s.seenKey(player))
	}
	// The id stays out of the pattern, in which its own * or [ would count.
	pattern := s.root() + "*:{" + strconv.Itoa(Shard(player)) + "}:*"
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

// Prolong gives the keys and tries of a campaign's misses a new time to live,
// since a revision has moved its end. It scans all keys, but only once for each such revision.
func (s *Store) Prolong(ctx context.Context, campaign string, revision int64, keep time.Duration) error {
	client, err := s.DB.Client(ctx)
	if err != nil {
		return err
	}
	done := s.key("prolonged:" + campaign + ":" + strconv.FormatInt(revision, 10))
	if found, err := client.Exists(ctx, done).Result(); err != nil || found > 0 {
		return err
	}
	prolongOn := func(ctx context.Context, server redis.Cmdable) error {
		return scan(ctx, server, s.key("{*"), func(keys []string) error { return s.prolong(ctx, keys, campaign, keep) })
	}
	if cluster, ok := client.(*redis.ClusterClient); ok {
		err = cluster.ForEachMaster(ctx, func(ctx context.Context, server *redis.Client) error { return prolongOn(ctx, server) })
	} else {
		err = prolongOn(ctx, client)
	}
	if err != nil {
		return err
	}
	return client.Set(ctx, done, "", keep).Err()
}

func (s *Store) prolong(ctx context.Context, keys []string, campaign string, keep time.Duration) error {
	var ours []string
	draws := map[string]*redis.StringCmd{} // only their values name the campaign
	err := s.pipeline(ctx, func(pipe redis.Pipeliner) {
		for _, key := range keys {
			if name := nameIn(key); strings.HasPrefix(name, "tries:"+campaign+":") {
				ours = append(ours, key)
			} else if strings.HasPrefix(name, "key:") {
				draws[key] = pipe.Get(ctx, key)
			}
		}
	})
	if err != nil && !isKeyFault(err) {
		return err
	}
	for key, value := range draws {
		m, err := decode[miss](value)
		if err != nil && !isKeyFault(err) {
			return err
		}
		if m.Campaign == campaign {
			ours = append(ours, key)
		}
	}
	return s.pipeline(ctx, func(pipe redis.Pipeliner) {
		for _, key := range ours {
			pipe.PExpire(ctx, key, keep)
		}
	})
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
