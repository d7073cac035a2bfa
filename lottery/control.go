package lottery

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/bulk"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Gates make a readers-writer lock out of plain row locks, which every
// MySQL-compatible engine has. A batch of draws holds one gate. An operator's
// change holds them all, so that it falls between batches on every node.
const gateCount = 64

// maxCatalogLag is how long a node may draw with a catalog that has been replaced.
const maxCatalogLag = 30 * time.Second

// seed fills a table of locks at first use.
func seed[Row any](ctx context.Context, db *sqldb.DB, table *sqldb.Table[Row], count int, row func(int) Row) error {
	return db.Write(ctx, func(tx *sqldb.Tx) error {
		if found, err := table.Find(ctx, tx, row(0)); err != nil || len(found) > 0 {
			return err
		}
		rows := make([]Row, count)
		for i := range rows {
			rows[i] = row(i)
		}
		return table.Insert(ctx, tx, rows...)
	})
}

// change runs work while no draw runs anywhere. Every later draw sees it.
func (l *Ledger) change(ctx context.Context, work func(*sqldb.Tx) error) error {
	return l.db.Write(ctx, func(tx *sqldb.Tx) error {
		if _, err := tx.ExecContext(ctx, "UPDATE gates SET version = version + 1"); err != nil {
			return err
		}
		return work(tx)
	})
}

// control is this process's copy of what operators change: publications and
// pauses. It is exact for as long as the gate's version stays the same.
type control struct {
	gate      int
	version   int64
	epoch     int64
	pauses    map[tables.Pause]bool
	campaigns map[string]*publication
	bulk      *bulk.Store // nil without Redis
	// redis is the identity with which this node joined, or nil if it has not.
	redis atomic.Pointer[string]
}

// publication is a campaign's history, and the revision in force.
type publication struct {
	history []tables.Publication // oldest first, without terms
	terms   *config.Revision     // nil until a draw needs it
}

// enter takes the gate, and brings the copy up to date.
func (c *control) enter(ctx context.Context, tx *sqldb.Tx) error {
	gates, err := tables.Gates.Lock(ctx, tx, tables.Gate{Gate: c.gate})
	if err != nil || len(gates) == 0 {
		return fmt.Errorf("take a gate: %w", cmp.Or(err, sql.ErrNoRows))
	}
	version := gates[0].Version
	if version == c.version {
		return nil
	}
	if err := inOrder(ctx, tx, c.readState, c.readPauses, c.readHistory); err != nil {
		return err
	}
	c.version = version
	return nil
}

// readState stops a node that was away while the others changed their Redis.
func (c *control) readState(ctx context.Context, tx *sqldb.Tx) error {
	var state tables.State
	if err := tx.GetContext(ctx, &state, tables.States.Select()); err != nil {
		return err
	}
	if ours := c.redis.Load(); ours != nil && *ours != state.Redis {
		return ErrOtherRedis
	}
	if state.Epoch != c.epoch { // a restored database gives revisions' numbers out again
		c.epoch, c.campaigns = state.Epoch, nil
	}
	if c.bulk != nil {
		c.bulk.Enter(state.Epoch)
	}
	return nil
}

func (c *control) readPauses(ctx context.Context, tx *sqldb.Tx) error {
	c.pauses = map[tables.Pause]bool{}
	return sqldb.Each(ctx, tx, func(pause tables.Pause) error {
		c.pauses[pause] = true
		return nil
	}, "SELECT campaign, task FROM pauses")
}

func (c *control) readHistory(ctx context.Context, tx *sqldb.Tx) error {
	campaigns := map[string]*publication{}
	err := sqldb.Each(ctx, tx, func(row tables.Publication) error {
		if campaigns[row.Campaign] == nil {
			campaigns[row.Campaign] = &publication{}
		}
		campaigns[row.Campaign].history = append(campaigns[row.Campaign].history, row)
		return nil
	}, "SELECT campaign, revision, published_at FROM publications ORDER BY campaign, revision")
	if err != nil {
		return err
	}
	for id, p := range campaigns {
		if old := c.campaigns[id]; old != nil && old.revision() == p.revision() {
			p.terms = old.terms
		}
	}
	c.campaigns = campaigns
	return nil
}

func (c *control) paused(campaign, task string) bool {
	return c.pauses[tables.Pause{Campaign: campaign}] || c.pauses[tables.Pause{Campaign: campaign, Task: task}]
}

// campaign returns nil for a campaign that was never published.
func (c *control) campaign(ctx context.Context, tx *sqldb.Tx, id string) (*publication, error) {
	p := c.campaigns[id]
	if p == nil || p.terms != nil {
		return p, nil
	}
	found, err := tables.Publications.Find(ctx, tx, tables.Publication{Campaign: id, Revision: p.revision()})
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("revision %d is missing: %w", p.revision(), errDamaged)
	}
	if p.terms, err = config.DecodeRevision(found[0].Terms); err != nil {
		return nil, fmt.Errorf("revision %d cannot be read (%w): %w", p.revision(), err, errDamaged)
	}
	return p, nil
}

func (p *publication) revision() int64 { return p.history[len(p.history)-1].Revision }

// outdates reports whether a revision was replaced longer ago than a node may lag.
func (p *publication) outdates(revision int64, now time.Time) bool {
	outdated := false
	for i := len(p.history) - 1; i >= 0 && p.history[i].Revision > revision; i-- {
		outdated = now.Sub(p.history[i].PublishedAt.Time()) >= maxCatalogLag
	}
	return outdated
}
