package bulk

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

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

// nameIn undoes playerKey.
func nameIn(key string) string {
	_, rest, _ := strings.Cut(key, "}:")
	digits, rest, _ := strings.Cut(rest, ":")
	if length, err := strconv.Atoi(digits); err == nil && 0 <= length && length < len(rest) {
		return rest[length+1:]
	}
	return ""
}
