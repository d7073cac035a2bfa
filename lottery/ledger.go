package lottery

import (
	"context"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/bulk"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Options adjust a Ledger. The zero value is right for serving.
type Options struct {
	// Now is the clock; by default time.Now.
	Now func() time.Time
	// Source makes rolls repeatable in tests; by default they are cryptographic.
	Source rand.Source
	// RedisURL, if set, names the Redis that takes misses and a copy of the
	// counters off the database. All who draw from one ledger must name the same.
	RedisURL string
	// MaxWait, if set, is how long a draw may wait for its batch to begin.
	MaxWait time.Duration
}

// Ledger runs draws and stores their outcomes. It is safe for concurrent use.
type Ledger struct {
	orderService

	db   *sqldb.DB
	bulk *bulk.Store // nil without Redis
	now  func() time.Time

	queue   chan *ticket
	maxWait time.Duration
	// lastTaken is when the last draw to leave the queue had entered it.
	lastTaken atomic.Pointer[time.Time]

	stop     context.CancelFunc
	stopped  chan struct{}
	gauges   gauges
	readings lastReadings

	// Only the goroutine that commits draws uses these.
	dice       *rand.Rand
	ids        idSequence
	control    control
	quarantine quarantine
}

// Schema describes the ledger's tables, for backups.
func Schema() sqldb.Schema {
	return sqldb.Schema{Owner: "ledger", Files: tables.Migrations, Transient: []string{"gates", "payout_gates", "seats", "peers", "members"}}
}

// Open prepares the ledger's tables in db and starts committing draws.
func Open(ctx context.Context, db *sqldb.DB, options Options) (*Ledger, error) {
	if err := db.Migrate(ctx, Schema()); err != nil {
		return nil, err
	}
	gate := func(i int) tables.Gate { return tables.Gate{Gate: i, Version: 1} }
	if err := seed(ctx, db, tables.Gates, gateCount, gate); err != nil {
		return nil, err
	}
	if err := seed(ctx, db, tables.PayoutGates, orders.GateCount, gate); err != nil {
		return nil, err
	}
	state, err := openState(ctx, db)
	if err != nil {
		return nil, err
	}
	var store *bulk.Store
	if options.RedisURL != "" {
		if store, err = openBulk(ctx, db, options.RedisURL, state); err != nil {
			return nil, err
		}
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Source == nil {
		options.Source = cryptoSource{}
	}
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	l := &Ledger{
		orderService: orders.NewService(db, options.Now),
		db:           db, bulk: store, now: options.Now,
		queue: make(chan *ticket, queueLength), maxWait: options.MaxWait, stop: stop, stopped: make(chan struct{}),
		dice: rand.New(options.Source), control: control{gate: rand.N(gateCount), bulk: store}, quarantine: quarantine{},
	}
	go l.commitDraws(running)
	return l, nil
}

// Close finishes the draws that are being committed and fails those that wait.
// It leaves the database open.
func (l *Ledger) Close() {
	l.stop()
	<-l.stopped
	if l.bulk != nil {
		_ = l.bulk.DB.Close() // every write has had its reply
	}
}
