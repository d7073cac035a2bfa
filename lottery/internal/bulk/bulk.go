// Package bulk keeps in Redis what is not worth money: misses with their keys
// and tries, last positions, and a copy of the counters.
//
// Redis may forget any of it, and may run a command twice. So every write sets
// whole values, and nothing here can grant a prize: a win and its try are in
// SQL alone.
package bulk

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/redis/go-redis/v9"

	"github.com/redrain/redrain/internal/redisdb"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Seats is how many groups players fall into. A seat is the unit of locking,
// of routing, and of Redis's slots.
const Seats = 4096

// identityLifetime is renewed by every running node.
const identityLifetime = 24 * time.Hour

// Seat returns a player's group.
func Seat(player string) int { return int(xxhash.Sum64String(player) % Seats) }

// Store is one ledger's keys.
type Store struct {
	DB *redisdb.DB
	// Ledger keeps apart the ledgers that share a Redis.
	Ledger string
	// epoch is the ledger's. A new one leaves behind all that was written before a restore.
	epoch atomic.Int64
}

func (s *Store) root() string { return "redrain:" + s.Ledger + ":" }

func (s *Store) identityKey() string { return s.root() + "identity" }

func (s *Store) key(name string) string {
	return s.root() + strconv.FormatInt(s.epoch.Load(), 36) + ":" + name
}

func (s *Store) playerKey(player, name string) string { return s.key(playerPrefix(player) + name) }

// playerPrefix puts the seat in braces, so that a player's keys share a slot
// whatever their id holds, and the id's length, so that no two keys are one.
func playerPrefix(player string) string {
	return "{" + strconv.Itoa(Seat(player)) + "}:" + strconv.Itoa(len(player)) + ":" + player + ":"
}

// Enter moves on to an epoch, and never back: a reader may bring old news.
func (s *Store) Enter(epoch int64) {
	for old := s.epoch.Load(); old < epoch && !s.epoch.CompareAndSwap(old, epoch); {
		old = s.epoch.Load()
	}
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
