package bulk

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// storeMiss writes a miss's key, try and position together, and keeps it among
// the player's last 20, which sort by their ids. It is sent whole each time,
// since a promoted replica may not have cached it.
// A write that timed out can arrive after its seat has passed to another batch,
// so a key keeps its first answer and a count never falls.
const storeMiss = `local first = redis.call('GET', KEYS[1])
if first == ARGV[2] then return 0 end
if first then return redis.error_reply('ERR this key has been answered meanwhile') end
redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[1])
if tonumber(ARGV[5]) > tonumber(redis.call('HGET', KEYS[3], ARGV[4]) or 0) then
  redis.call('SET', KEYS[2], ARGV[3], 'PX', ARGV[1])
  redis.call('HSET', KEYS[3], ARGV[4], ARGV[5])
end
redis.call('PEXPIRE', KEYS[3], ARGV[1])
redis.call('ZADD', KEYS[4], 0, ARGV[2])
redis.call('ZREMRANGEBYRANK', KEYS[4], 0, -21)
return redis.call('PEXPIRE', KEYS[4], ARGV[1])`

// Sheet holds what one batch of draws needs, and what it changes. The batch
// must hold its players' seats from Read until Save. The maps of a Sheet without
// a store stay empty.
type Sheet struct {
	Misses map[tables.DrawKey]tables.Draw
	// Tries counts only misses.
	Tries map[tables.TryKey]int64
	Seen  map[string]rules.Sighting

	store  *Store
	writes []func(context.Context, redis.Pipeliner)
}

// miss is the value of a key.
type miss struct {
	ID       string `json:"i"`
	Campaign string `json:"c"`
	Task     string `json:"t"`
	POI      string `json:"p"`
}

// Read fetches the keys, their players' positions and the tries, in one round trip.
func (s *Store) Read(ctx context.Context, keys []tables.DrawKey, tries []tables.TryKey) (*Sheet, error) {
	var misses, sightings, used []*redis.StringCmd
	err := s.pipeline(ctx, func(pipe redis.Pipeliner) {
		for _, key := range keys {
			misses, sightings = append(misses, pipe.Get(ctx, s.drawKey(key))), append(sightings, pipe.Get(ctx, s.seenKey(key.Player)))
		}
		for _, key := range tries {
			used = append(used, pipe.HGet(ctx, s.triesKey(key), key.Task+":"+key.POI))
		}
	})
	if err != nil {
		return nil, err
	}
	sheet := &Sheet{store: s, Misses: map[tables.DrawKey]tables.Draw{}, Tries: map[tables.TryKey]int64{}, Seen: map[string]rules.Sighting{}}
	for i, key := range keys {
		m, missErr := decode[miss](misses[i])
		seen, seenErr := decode[rules.Sighting](sightings[i])
		sheet.Misses[key], sheet.Seen[key.Player] = tables.Draw{DrawKey: key, ID: m.ID, Campaign: m.Campaign, Task: m.Task, POI: m.POI}, seen
		err = errors.Join(err, missErr, seenErr)
	}
	for i, key := range tries {
		n, tryErr := decode[int64](used[i])
		sheet.Tries[key], err = n, errors.Join(err, tryErr)
	}
	return sheet, err
}

func decode[T any](reply *redis.StringCmd) (value T, err error) {
	if reply.Val() != "" {
		err = json.Unmarshal([]byte(reply.Val()), &value)
	}
	return value, err
}

func encode[T miss | rules.Sighting](value T) []byte {
	text, _ := json.Marshal(value) // only text and finite numbers go in
	return text
}

// PutMiss records a miss, to be kept for a while.
func (s *Sheet) PutMiss(draw tables.Draw, try tables.TryKey, seen rules.Sighting, keep time.Duration) {
	used := s.Tries[try] + 1
	s.Misses[draw.DrawKey], s.Tries[try], s.Seen[draw.Player] = draw, used, seen
	s.writes = append(s.writes, func(ctx context.Context, pipe redis.Pipeliner) {
		keys := []string{s.store.drawKey(draw.DrawKey), s.store.seenKey(draw.Player), s.store.triesKey(try), s.store.recentKey(draw.Player)}
		pipe.Eval(ctx, storeMiss, keys,
			keep.Milliseconds(), encode(miss{draw.ID, draw.Campaign, draw.Task, draw.POI}), encode(seen), try.Task+":"+try.POI, used)
	})
}

// PutSighting records where a player won.
func (s *Sheet) PutSighting(player string, seen rules.Sighting, keep time.Duration) {
	s.Seen[player] = seen
	s.writes = append(s.writes, func(ctx context.Context, pipe redis.Pipeliner) {
		pipe.Set(ctx, s.store.seenKey(player), encode(seen), keep)
	})
}

// Save writes what was put, in one round trip.
func (s *Sheet) Save(ctx context.Context) error {
	if len(s.writes) == 0 {
		return nil
	}
	return s.store.pipeline(ctx, func(pipe redis.Pipeliner) {
		for _, write := range s.writes {
			write(ctx, pipe)
		}
	})
}
