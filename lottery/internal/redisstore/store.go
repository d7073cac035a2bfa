// Package redisstore keeps in Redis what is not worth money: misses that neither spend nor
// answer a grant, with their keys and tries, last positions, and a copy of the counters.
//
// Redis may forget any of it, and may run a command twice. So every write is
// safe to repeat, and nothing here can give a prize: a win and its try are in
// SQL alone.
package redisstore

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/redis/go-redis/v9"

	"github.com/redrain/redrain/internal/redisdb"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Shards is how many groups players fall into. A shard is the unit
// of routing, and of Redis's slots.
const Shards = 4096

// identityLifetime is renewed by every running node.
const identityLifetime = 24 * time.Hour

// Shard returns a player's group.
func Shard(player string) int { return int(xxhash.Sum64String(player) % Shards) }

// Store is one ledger's keys.
type Store struct {
	DB *redisdb.DB
	// Ledger keeps apart the ledgers that share a Redis.
	Ledger string
	// epoch is the ledger's. A new one leaves behind all that was written before a restore.
	epoch atomic.Int64
}

// Open returns the store of a ledger.
func Open(url string, state tables.State) (*Store, error) {
	server, err := redisdb.Open(url)
	if err != nil {
		return nil, err
	}
	s := &Store{DB: server, Ledger: state.Name}
	s.SetEpoch(state.Epoch)
	return s, nil
}

// SetEpoch moves on to a later epoch, and ignores an earlier one, which a slow reader may bring.
func (s *Store) SetEpoch(epoch int64) {
	for old := s.epoch.Load(); old < epoch && !s.epoch.CompareAndSwap(old, epoch); {
		old = s.epoch.Load()
	}
}

// Identity tells this Redis from any other.
func (s *Store) Identity(ctx context.Context) (string, error) {
	var identity *redis.StringCmd
	err := s.pipeline(ctx, func(pipe redis.Pipeliner) {
		pipe.SetNX(ctx, s.identityKey(), rand.Text(), identityLifetime)
		identity = pipe.Get(ctx, s.identityKey())
	})
	if err != nil {
		return "", err
	}
	return identity.Result()
}

// RenewIdentity keeps the identity from expiring, and restores it if it is lost.
func (s *Store) RenewIdentity(ctx context.Context, identity string) error {
	return s.pipeline(ctx, func(pipe redis.Pipeliner) { pipe.Set(ctx, s.identityKey(), identity, identityLifetime) })
}

// Tries lists a player's misses in some rounds, which are named without a task or a POI.
func (s *Store) Tries(ctx context.Context, rounds ...tables.TryKey) (tries []tables.Try, err error) {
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

// appendTries decodes the hash of one round.
func appendTries(tries []tables.Try, round tables.TryKey, points map[string]string) (_ []tables.Try, err error) {
	for point, used := range points {
		try := tables.Try{TryKey: round}
		try.Task, try.POI, _ = strings.Cut(point, ":")
		if try.Used, err = strconv.ParseInt(used, 10, 64); err != nil {
			return nil, err
		}
		tries = append(tries, try)
	}
	return tries, nil
}

// RecentMisses lists a player's last misses.
func (s *Store) RecentMisses(ctx context.Context, player string) (draws []tables.Draw, err error) {
	var recent *redis.StringSliceCmd
	if err := s.pipeline(ctx, func(pipe redis.Pipeliner) { recent = pipe.ZRange(ctx, s.recentKey(player), 0, -1) }); err != nil {
		return nil, err
	}
	for _, text := range recent.Val() {
		var m miss
		if err := json.Unmarshal([]byte(text), &m); err != nil {
			return nil, err
		}
		draws = append(draws, tables.Draw{ID: m.ID, Campaign: m.Campaign, Task: m.Task, POI: m.POI})
	}
	return draws, nil
}

func (s *Store) root() string { return "redrain:" + s.Ledger + ":" }

func (s *Store) identityKey() string { return s.root() + "identity" }

func (s *Store) key(name string) string {
	return s.root() + strconv.FormatInt(s.epoch.Load(), 36) + ":" + name
}

func (s *Store) playerKey(player, name string) string { return s.key(playerPrefix(player) + name) }

// playerPrefix puts the shard in braces, so that a player's keys share a slot
// whatever their id holds, and the id's length, so that no two keys are one.
func playerPrefix(player string) string {
	return "{" + strconv.Itoa(Shard(player)) + "}:" + strconv.Itoa(len(player)) + ":" + player + ":"
}

func (s *Store) drawKey(key tables.DrawKey) string { return s.playerKey(key.Player, "key:"+key.Key) }

func (s *Store) seenKey(player string) string { return s.playerKey(player, "seen") }

func (s *Store) recentKey(player string) string { return s.playerKey(player, "recent") }

// triesKey names a hash of "task:poi" to the number of misses.
func (s *Store) triesKey(key tables.TryKey) string {
	return s.playerKey(key.Player, "tries:"+key.Campaign+":"+strconv.FormatInt(key.Round, 10))
}

// pipeline sends commands together, and fails on any error but a missing value.
func (s *Store) pipeline(ctx context.Context, queue func(redis.Pipeliner)) error {
	client, err := s.DB.Client(ctx)
	if err != nil {
		return err
	}
	pipe := client.Pipeline()
	queue(pipe)
	commands, err := pipe.Exec(ctx)
	// Exec reports only the first error, which may be a harmless one.
	for i := 0; errors.Is(err, redis.Nil) && i < len(commands); i++ {
		if commands[i].Err() != nil {
			err = commands[i].Err()
		}
	}
	if err != nil && !errors.Is(err, redis.Nil) {
		return fmt.Errorf("ask Redis: %w", err)
	}
	return nil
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
