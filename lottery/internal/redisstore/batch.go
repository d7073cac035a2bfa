package redisstore

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

const answeredMeanwhile = "this key has been answered meanwhile"

var errUndecodable = errors.New("a value cannot be read")

// storeMiss writes a miss's key, tries and position together, and keeps it among
// the player's last 20, which sort by their ids. It is sent whole each time,
// since a promoted replica may not have cached it.
// A write that timed out can arrive after its shard has passed to another batch,
// so a key keeps its first answer and a count never falls.
const storeMiss = `local first = redis.call('GET', KEYS[1])
if first == ARGV[2] then return 0 end
if first then return redis.error_reply('ERR ` + answeredMeanwhile + `') end
redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[1])
if tonumber(ARGV[5]) > tonumber(redis.call('HGET', KEYS[3], ARGV[4]) or 0) then
  redis.call('SET', KEYS[2], ARGV[3], 'PX', ARGV[1])
  redis.call('HSET', KEYS[3], ARGV[4], ARGV[5])
end
redis.call('PEXPIRE', KEYS[3], ARGV[1])
if KEYS[5] and tonumber(ARGV[7]) > tonumber(redis.call('HGET', KEYS[5], ARGV[6]) or 0) then
  redis.call('HSET', KEYS[5], ARGV[6], ARGV[7])
  redis.call('PEXPIRE', KEYS[5], ARGV[1])
end
redis.call('ZADD', KEYS[4], 0, ARGV[2])
redis.call('ZREMRANGEBYRANK', KEYS[4], 0, -21)
return redis.call('PEXPIRE', KEYS[4], ARGV[1])`

// Batch holds what one batch of draws needs, and what it changes. The batch
// must hold its players' shards from Read until Save. The maps of a Batch without
// a store stay empty.
type Batch struct {
	Misses map[tables.DrawKey]tables.Draw
	// Tries counts only misses.
	Tries map[tables.TryKey]int64
	Seen  map[string]rules.Sighting
	// Faults says, by player, why one of their keys could not be read or written.
	// That fails neither Read nor Save.
	Faults map[string]error

	store  *Store
	writes []write
}

// write is a command on one player's keys.
type write struct {
	player string
	queue  func(context.Context, redis.Pipeliner) redis.Cmder
}

// miss is the value of a key.
type miss struct {
	ID       string `json:"i"`
	Campaign string `json:"c"`
	Task     string `json:"t"`
	POI      string `json:"p"`
}

// Read fetches the keys, their players' positions and the tries, in one round trip.
func (s *Store) Read(ctx context.Context, keys []tables.DrawKey, tries []tables.TryKey) (*Batch, error) {
	var misses, sightings, used []*redis.StringCmd
	err := s.pipeline(ctx, func(pipe redis.Pipeliner) {
		for _, key := range keys {
			misses, sightings = append(misses, pipe.Get(ctx, s.drawKey(key))), append(sightings, pipe.Get(ctx, s.seenKey(key.Player)))
		}
		for _, key := range tries {
			used = append(used, pipe.HGet(ctx, s.triesKey(key), tryField(key)))
		}
	})
	if err != nil && !isKeyFault(err) {
		return nil, err
	}
	batch := &Batch{
		store: s, Misses: map[tables.DrawKey]tables.Draw{}, Tries: map[tables.TryKey]int64{},
		Seen: map[string]rules.Sighting{}, Faults: map[string]error{},
	}
	var outage error
	for i, key := range keys {
		m, missErr := decode[miss](misses[i])
		seen, seenErr := decode[rules.Sighting](sightings[i])
		batch.Misses[key], batch.Seen[key.Player] = tables.Draw{DrawKey: key, ID: m.ID, Campaign: m.Campaign, Task: m.Task, POI: m.POI}, seen
		outage = cmp.Or(outage, batch.note(key.Player, missErr), batch.note(key.Player, seenErr))
	}
	for i, key := range tries {
		n, tryErr := decode[int64](used[i])
		batch.Tries[key], outage = n, cmp.Or(outage, batch.note(key.Player, tryErr))
	}
	return batch, outage
}

// PutMiss records a miss, to be kept for a while. It also counts under day, unless that is zero.
func (s *Batch) PutMiss(draw tables.Draw, try, day tables.TryKey, seen rules.Sighting, keep time.Duration) {
	s.Tries[try]++
	s.Misses[draw.DrawKey], s.Seen[draw.Player] = draw, seen
	keys := []string{s.store.drawKey(draw.DrawKey), s.store.seenKey(draw.Player), s.store.triesKey(try), s.store.recentKey(draw.Player)}
	args := []any{keep.Milliseconds(), encode(miss{draw.ID, draw.Campaign, draw.Task, draw.POI}), encode(seen), tryField(try), s.Tries[try]}
	if day != (tables.TryKey{}) {
		s.Tries[day]++
		keys, args = append(keys, s.store.triesKey(day)), append(args, tryField(day), s.Tries[day])
	}
	s.writes = append(s.writes, write{draw.Player, func(ctx context.Context, pipe redis.Pipeliner) redis.Cmder {
		return pipe.Eval(ctx, storeMiss, keys, args...)
	}})
}

func tryField(key tables.TryKey) string { return key.Task + ":" + key.POI }

// PutSighting records where a player is after a roll that SQL keeps.
func (s *Batch) PutSighting(player string, seen rules.Sighting, keep time.Duration) {
	s.Seen[player] = seen
	s.writes = append(s.writes, write{player, func(ctx context.Context, pipe redis.Pipeliner) redis.Cmder {
		return pipe.Set(ctx, s.store.seenKey(player), encode(seen), keep)
	}})
}

// Save writes what was put, in one round trip.
func (s *Batch) Save(ctx context.Context) error {
	if len(s.writes) == 0 {
		return nil
	}
	replies := make([]redis.Cmder, len(s.writes))
	err := s.store.pipeline(ctx, func(pipe redis.Pipeliner) {
		for i, write := range s.writes {
			replies[i] = write.queue(ctx, pipe)
		}
	})
	if err == nil || !isKeyFault(err) {
		return err
	}
	for i, write := range s.writes {
		if err := s.note(write.player, replies[i].Err()); err != nil {
			return err
		}
	}
	return nil
}

// note keeps the error of a command on a player's key if it is theirs alone, and else returns it.
func (s *Batch) note(player string, err error) error {
	switch {
	case err == nil:
		return nil
	case isKeyFault(err):
		s.Faults[player] = fmt.Errorf("the keys %q in Redis: %w", s.store.playerKey(player, "*"), err)
		return nil
	}
	return fmt.Errorf("ask Redis: %w", err)
}

// isKeyFault tells what one key holds from a fault of the server. Older servers wrap a script's error in other words.
func isKeyFault(err error) bool {
	reply, ok := errors.AsType[redis.Error](err)
	return errors.Is(err, errUndecodable) || ok && (strings.Contains(reply.Error(), "WRONGTYPE") || strings.Contains(reply.Error(), answeredMeanwhile))
}

func decode[T miss | rules.Sighting | int64](reply *redis.StringCmd) (T, error) {
	var value, none T
	switch text, err := reply.Result(); {
	case err != nil && !errors.Is(err, redis.Nil):
		return none, err
	case text != "":
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			return none, fmt.Errorf("%w: %w", errUndecodable, err)
		}
	}
	return value, nil
}

func encode[T miss | rules.Sighting](value T) []byte {
	text, _ := json.Marshal(value) // only text and finite numbers go in
	return text
}
