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

const (
	// peerLifetime is how long a node counts as running after its last Join.
	peerLifetime = 10 * time.Second
	// identityPatience lets running nodes come round to a Redis that has lost its identity.
	identityPatience = 4 * time.Second
	identityPoll     = 200 * time.Millisecond
	renewTimeout     = time.Second
)

// ErrOtherRedis says that nodes would count tries in different places.
var ErrOtherRedis = errors.New("all nodes must use the same Redis, or none")

// Join makes this process known as a running node, and must be repeated every
// few seconds. It returns the addresses that running nodes have advertised.
// The first node settles whether there is a Redis, and which; while any other
// runs, one that disagrees gets ErrOtherRedis.
func (l *Ledger) Join(ctx context.Context, name, url string) (urls []string, err error) {
	redis, err := l.redisIdentity(ctx, name)
	if err != nil {
		return nil, err
	}
	self, agreed := tables.Peer{Name: name, URL: url, SeenAt: rules.MillisOf(l.now())}, false
	err = l.db.Write(ctx, func(tx *sqldb.Tx) error {
		state, err := lockState(ctx, tx)
		if agreed = state.Redis == redis; err != nil || !agreed {
			return err
		}
		if l.bulk != nil { // a node that has no draws to commit learns of an epoch here
			l.bulk.Enter(state.Epoch)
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
// identity, should Redis have forgotten it. It still counts as running while
// Redis is away, or a newcomer could change the Redis under it.
func (l *Ledger) redisIdentity(ctx context.Context, name string) (string, error) {
	if l.bulk == nil {
		return "", nil
	}
	joined := l.control.redis.Load()
	if joined == nil {
		return l.awaitIdentity(ctx, name)
	}
	ctx, cancel := context.WithTimeout(ctx, renewTimeout)
	defer cancel()
	_ = l.bulk.RenewIdentity(ctx, *joined) // draws and counts report a Redis that is away
	return *joined, nil
}

// awaitIdentity tells the others' Redis, come back empty, from a different one:
// only on theirs do they restore the identity.
func (l *Ledger) awaitIdentity(ctx context.Context, name string) (string, error) {
	for polls := identityPatience / identityPoll; ; polls-- {
		identity, err := l.bulk.Identity(ctx)
		if err != nil {
			return "", err
		}
		disputed, err := l.disputed(ctx, identity, name)
		if err != nil || !disputed || polls == 0 {
			return identity, err
		}
		select {
		case <-time.After(identityPoll):
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

// disputed reports whether a node runs, other than the named one, that uses another Redis.
func (l *Ledger) disputed(ctx context.Context, identity, name string) (disputed bool, err error) {
	err = l.db.GetContext(ctx, &disputed, "SELECT redis NOT IN ('', ?) AND EXISTS (SELECT 1 FROM peers WHERE name <> ? AND seen_at > ?) FROM ledger_state",
		identity, name, rules.MillisOf(l.now().Add(-peerLifetime)))
	return disputed, err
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
