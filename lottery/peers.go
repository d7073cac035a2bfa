package lottery

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// peerLifetime is how long a node counts as running after its last Join.
const peerLifetime = 10 * time.Second

// ErrOtherRedis says that nodes would count tries in different places.
var ErrOtherRedis = errors.New("all nodes must use the same Redis, or none")

// Join makes this process known as a running node, and must be repeated every
// few seconds. It returns the addresses that running nodes have advertised.
// The first node settles whether there is a Redis, and which; while any other
// runs, one that disagrees gets ErrOtherRedis.
func (l *Ledger) Join(ctx context.Context, name, url string) (urls []string, err error) {
	redis, err := l.redisIdentity(ctx)
	if err != nil {
		return nil, err
	}
	self, agreed := tables.Peer{Name: name, URL: url, SeenAt: rules.MillisOf(l.now())}, false
	err = l.db.Write(ctx, func(tx *sqldb.Tx) error {
		state, err := lockState(ctx, tx)
		if agreed = state.Redis == redis; err != nil || !agreed {
			return err
		}
		return tables.Peers.Upsert(ctx, tx, self)
	})
	if err == nil && !agreed {
		err = l.change(ctx, func(tx *sqldb.Tx) error { return switchRedis(ctx, tx, self, redis) })
	}
	if err != nil {
		return nil, err
	}
	l.control.redis.Store(&redis)
	err = l.db.SelectContext(ctx, &urls, "SELECT url FROM peers WHERE url <> '' AND seen_at > ?", self.SeenAt-rules.Millis(peerLifetime.Milliseconds()))
	return urls, err
}

// Leave takes a node out of the routing at once, and clears away those long gone.
func (l *Ledger) Leave(ctx context.Context, name string) error {
	return l.db.Write(ctx, func(tx *sqldb.Tx) error {
		_, err := tx.ExecContext(ctx, "DELETE FROM peers WHERE name = ? OR seen_at < ?", name, rules.MillisOf(l.now().Add(-time.Hour)))
		return err
	})
}

// redisIdentity returns "" without Redis. A node that has joined restores the
// identity, should Redis have forgotten it.
func (l *Ledger) redisIdentity(ctx context.Context) (string, error) {
	if l.bulk == nil {
		return "", nil
	}
	if joined := l.control.redis.Load(); joined != nil {
		return *joined, l.bulk.RenewIdentity(ctx, *joined)
	}
	return l.bulk.Identity(ctx)
}

func switchRedis(ctx context.Context, tx *sqldb.Tx, self tables.Peer, redis string) error {
	state, err := lockState(ctx, tx)
	if err != nil {
		return err
	}
	var others []string
	err = tx.SelectContext(ctx, &others, "SELECT name FROM peers WHERE name <> ? AND seen_at > ?", self.Name, self.SeenAt-rules.Millis(peerLifetime.Milliseconds()))
	if err != nil {
		return err
	}
	if state.Redis != redis && len(others) > 0 {
		return fmt.Errorf("%w, and node %s %s; give this one the same --redis, or stop all nodes and wait %s before you change it",
			ErrOtherRedis, others[0], describeRedis(state.Redis, redis), peerLifetime)
	}
	state.Redis = redis
	if err := tables.States.Upsert(ctx, tx, state); err != nil {
		return err
	}
	return tables.Peers.Upsert(ctx, tx, self)
}

func describeRedis(theirs, ours string) string {
	switch {
	case theirs == "":
		return "runs without"
	case ours == "":
		return "runs with one"
	}
	return "runs with another"
}
