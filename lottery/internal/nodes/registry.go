// Package nodes is the registry of running nodes: their addresses, their reports,
// the Redis that they agree on, and which of them serves a player.
package nodes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/ids"
	"github.com/redrain/redrain/lottery/internal/redisstore"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

const (
	// runningFor is how long a node counts as running after its last Join.
	runningFor = 10 * time.Second
	// identityPatience gives running nodes time to restore an identity that Redis has lost.
	identityPatience = 4 * time.Second
	identityPoll     = 200 * time.Millisecond
	renewTimeout     = time.Second
	maxReportBytes   = 64 << 10
)

// ErrOtherRedis says that nodes would count tries in different places.
var ErrOtherRedis = errors.New("all nodes must use the same Redis, or none")

// A node has its address in one table while it runs, and its last report in another.
var (
	addresses = newRoster[addressRow]("peers", time.Hour)
	// A day keeps a node that died in the night on the status page in the morning.
	reports = newRoster[reportRow]("members", 24*time.Hour)
)

type addressRow struct {
	presence
	URL string `db:"url"`
}

type reportRow struct {
	presence
	Report string `db:"report"`
}

// Member is a node of the cluster, as it last described itself.
type Member struct {
	Name   string
	SeenAt time.Time
	Report json.RawMessage
}

// Registry is one node's view of all nodes. It is safe for concurrent use.
type Registry struct {
	db    *sqldb.DB
	redis *redisstore.Store // nil without Redis
	now   func() time.Time
	// joined is the identity of the Redis with which this node joined, or nil before it has.
	joined atomic.Pointer[string]
	rank   atomic.Int64
}

// NewRegistry returns the registry of a ledger.
func NewRegistry(db *sqldb.DB, redis *redisstore.Store, now func() time.Time) *Registry {
	r := &Registry{db: db, redis: redis, now: now}
	r.rank.Store(rand.Int64N(tables.BatchStripes))
	return r
}

// Rank is this node's place among those that run, by name, and a random one until it has joined.
// Nodes use it to keep out of each other's way. Nothing breaks if two have the same.
func (r *Registry) Rank() int { return int(r.rank.Load()) }

// Join records this node as running, and returns the addresses of all that are.
func (r *Registry) Join(ctx context.Context, name, url string) (urls []string, err error) {
	identity, err := r.redisIdentity(ctx, name)
	if err != nil {
		return nil, err
	}
	self, agreed := addressRow{presence{name, rules.MillisOf(r.now())}, url}, false
	err = r.db.ForShortWrites().Write(ctx, func(tx *sqldb.Tx) error {
		state, err := tables.LockState(ctx, tx)
		if agreed = state.Redis == identity; err != nil || !agreed {
			return err
		}
		if r.redis != nil { // a node that has no draws to commit learns of an epoch here
			r.redis.SetEpoch(state.Epoch)
		}
		return addresses.Upsert(ctx, tx, self)
	})
	if err == nil && !agreed {
		err = tables.WithConfigLock(ctx, r.db, func(tx *sqldb.Tx) error { return r.switchRedis(ctx, tx, self, identity) })
	}
	if err != nil {
		return nil, err
	}
	r.joined.Store(&identity)
	running, err := r.running(ctx, r.db)
	for rank, node := range running {
		if node.Name == name {
			r.rank.Store(int64(rank))
		}
		if node.URL != "" {
			urls = append(urls, node.URL)
		}
	}
	return urls, err
}

// Leave ends a node's membership at once. Its last report stays.
func (r *Registry) Leave(ctx context.Context, name string) error {
	return addresses.write(ctx, r.db, r.now(), addresses.Delete, addressRow{presence: presence{Name: name}})
}

// Heartbeat records a node's report.
func (r *Registry) Heartbeat(ctx context.Context, name string, report json.RawMessage) error {
	if !ids.Valid(name) || len(report) > maxReportBytes || !json.Valid(report) {
		return fmt.Errorf("a node needs a name of 1 to %d bytes, and a report of at most %d bytes of JSON", ids.MaxBytes, maxReportBytes)
	}
	now := r.now()
	return reports.write(ctx, r.db, now, reports.Upsert, reportRow{presence{name, rules.MillisOf(now)}, string(report)})
}

// Members returns each node's last report.
func (r *Registry) Members(ctx context.Context) (members []Member, err error) {
	rows, err := reports.seenAfter(ctx, r.db, math.MinInt64)
	for _, row := range rows {
		members = append(members, Member{row.Name, row.SeenAt.Time(), json.RawMessage(row.Report)})
	}
	return members, err
}

// CheckState stops a node that was away while the others changed their Redis.
func (r *Registry) CheckState(state tables.State) error {
	if joined := r.joined.Load(); joined != nil && *joined != state.Redis {
		return ErrOtherRedis
	}
	return nil
}

// CheckRedis refuses a command that lacks the Redis which the servers use.
func (r *Registry) CheckRedis(ctx context.Context) error {
	state, err := tables.ReadState(ctx, r.db)
	if err != nil || state.Redis == "" {
		return err
	}
	other := r.redis == nil
	if !other && r.joined.Load() == nil {
		if _, other, err = r.readIdentity(ctx, ""); err != nil {
			return err
		}
	}
	if other {
		return rules.Refuse(rules.WrongState, "the servers keep misses and positions in Redis; give this command the same --redis")
	}
	return nil
}

func (r *Registry) running(ctx context.Context, q sqlx.QueryerContext) ([]addressRow, error) {
	return addresses.seenAfter(ctx, q, rules.MillisOf(r.now().Add(-runningFor)))
}

// rival returns a running node other than the named one, if the ledger is set to another Redis than identity.
func (r *Registry) rival(ctx context.Context, q sqlx.QueryerContext, state tables.State, name, identity string) (addressRow, bool, error) {
	running, err := r.running(ctx, q)
	return tables.First(slices.DeleteFunc(running, func(node addressRow) bool { return node.Name == name || state.Redis == identity }), err)
}

// redisIdentity returns "" without Redis. A node that has joined restores the
// identity, should Redis have forgotten it. It still counts as running while
// Redis is away, or a newcomer could change the Redis under it.
func (r *Registry) redisIdentity(ctx context.Context, name string) (string, error) {
	if r.redis == nil {
		return "", nil
	}
	joined := r.joined.Load()
	if joined == nil {
		return r.awaitIdentity(ctx, name)
	}
	ctx, cancel := context.WithTimeout(ctx, renewTimeout)
	defer cancel()
	_ = r.redis.RenewIdentity(ctx, *joined) // draws and counts report a Redis that is away
	return *joined, nil
}

// awaitIdentity tells the others' Redis, restarted empty, from a different one:
// they restore the identity only on their own.
func (r *Registry) awaitIdentity(ctx context.Context, name string) (string, error) {
	for polls := identityPatience / identityPoll; ; polls-- {
		identity, disputed, err := r.readIdentity(ctx, name)
		if err != nil || !disputed || polls == 0 {
			return identity, err
		}
		if err := limit.Sleep(ctx, identityPoll); err != nil {
			return "", err
		}
	}
}

// readIdentity also reports whether a node other than the named one runs with another Redis.
func (r *Registry) readIdentity(ctx context.Context, name string) (identity string, disputed bool, err error) {
	if identity, err = r.redis.Identity(ctx); err != nil {
		return "", false, err
	}
	state, err := tables.ReadState(ctx, r.db)
	if err == nil && state.Redis != "" {
		_, disputed, err = r.rival(ctx, r.db, state, name, identity)
	}
	return identity, disputed, err
}

func (r *Registry) switchRedis(ctx context.Context, tx *sqldb.Tx, self addressRow, identity string) error {
	state, err := tables.LockState(ctx, tx)
	if err != nil {
		return err
	}
	if other, found, err := r.rival(ctx, tx, state, self.Name, identity); err != nil {
		return err
	} else if found {
		return fmt.Errorf("%w, and node %s %s; give this one the same --redis, or stop all nodes and wait %s before you change it",
			ErrOtherRedis, other.Name, describeRedis(state.Redis, identity), runningFor)
	}
	state.Redis = identity
	if err := tables.States.Upsert(ctx, tx, state); err != nil {
		return err
	}
	return addresses.Upsert(ctx, tx, self)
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

// presence starts every row of a roster.
type presence struct {
	Name   string       `db:"name,key"`
	SeenAt rules.Millis `db:"seen_at"`
}

// roster is a table with a row for each node, which is deleted once the node has been silent for keepFor.
type roster[Row any] struct {
	*sqldb.Table[Row]
	name    string
	keepFor time.Duration
}

func newRoster[Row any](name string, keepFor time.Duration) roster[Row] {
	return roster[Row]{sqldb.NewTable[Row](name), name, keepFor}
}

func (r roster[Row]) seenAfter(ctx context.Context, q sqlx.QueryerContext, at rules.Millis) ([]Row, error) {
	return tables.Select[Row](ctx, q, r.Select()+" WHERE seen_at > ? ORDER BY name", at)
}

// write applies a change to one row, and deletes the expired ones. Deleting them by name avoids a lock on all rows.
func (r roster[Row]) write(ctx context.Context, db *sqldb.DB, now time.Time, change func(context.Context, *sqldb.Tx, ...Row) error, row Row) error {
	expired, err := tables.Select[presence](ctx, db, "SELECT name, seen_at FROM "+r.name+" WHERE seen_at < ? ORDER BY name", rules.MillisOf(now.Add(-r.keepFor)))
	if err != nil {
		return err
	}
	return db.Write(ctx, func(tx *sqldb.Tx) error {
		for _, old := range expired {
			if _, err := tx.ExecContext(ctx, "DELETE FROM "+r.name+" WHERE name = ? AND seen_at = ?", old.Name, old.SeenAt); err != nil {
				return err
			}
		}
		return change(ctx, tx, row)
	})
}
