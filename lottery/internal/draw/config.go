package draw

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/nodes"
	"github.com/redrain/redrain/lottery/internal/redisstore"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// maxCatalogLag is how long a node may draw with a catalog that has been replaced.
const maxCatalogLag = 30 * time.Second

// configCache is this process's copy of what operators change: publications, pauses
// and the settings of points. It is exact for as long as the config lock's version stays the same.
type configCache struct {
	nodes  *nodes.Registry
	redis  *redisstore.Store // nil without Redis
	stripe int

	version   int64
	epoch     int64
	pauses    map[tables.Pause]bool
	campaigns map[string]*publication
}

// publication is a campaign's history, and the revision in force.
type publication struct {
	history []tables.Publication // oldest first, without terms
	// Both are nil until a draw needs them.
	current *config.Revision
	points  *tables.Points
}

// lock shares the config lock until tx ends, and brings the copy up to date.
func (c *configCache) lock(ctx context.Context, tx *sqldb.Tx) error {
	stripe, found, err := tables.First(tables.ConfigLocks.Lock(ctx, tx, tables.LockStripe{Stripe: c.stripe}))
	if !found {
		return fmt.Errorf("take the config lock: %w", cmp.Or(err, sql.ErrNoRows))
	}
	if stripe.Version == c.version {
		return nil
	}
	if err := tables.InOrder(ctx, tx, c.readState, c.readPauses, c.readHistory); err != nil {
		return err
	}
	c.version = stripe.Version
	return nil
}

// campaign returns nil for a campaign that was never published.
func (c *configCache) campaign(ctx context.Context, tx *sqldb.Tx, id string) (p *publication, err error) {
	if p = c.campaigns[id]; p != nil && p.current == nil {
		p.current, err = tables.ReadRevision(ctx, tx, id, p.revision())
	}
	if p != nil && p.points == nil && err == nil {
		var points *tables.Points
		if points, err = tables.ReadPoints(ctx, tx, id); err == nil {
			p.points = points
		}
	}
	return p, err
}

func (c *configCache) paused(campaign, task string) bool {
	return c.pauses[tables.Pause{Campaign: campaign}] || c.pauses[tables.Pause{Campaign: campaign, Task: task}]
}

func (c *configCache) readState(ctx context.Context, tx *sqldb.Tx) error {
	state, err := tables.ReadState(ctx, tx)
	if err := cmp.Or(err, c.nodes.CheckState(state)); err != nil {
		return err
	}
	if state.Epoch != c.epoch { // a restored database gives revisions' numbers out again
		c.epoch, c.campaigns = state.Epoch, nil
	}
	if c.redis != nil {
		c.redis.SetEpoch(state.Epoch)
	}
	return nil
}

func (c *configCache) readPauses(ctx context.Context, tx *sqldb.Tx) error {
	c.pauses = map[tables.Pause]bool{}
	return tables.Each(ctx, tx, func(pause tables.Pause) { c.pauses[pause] = true },
		"SELECT campaign, task FROM pauses")
}

func (c *configCache) readHistory(ctx context.Context, tx *sqldb.Tx) error {
	campaigns := map[string]*publication{}
	err := tables.Each(ctx, tx, func(row tables.Publication) {
		if campaigns[row.Campaign] == nil {
			campaigns[row.Campaign] = &publication{}
		}
		campaigns[row.Campaign].history = append(campaigns[row.Campaign].history, row)
	}, "SELECT campaign, revision, published_at FROM publications ORDER BY campaign, revision")
	if err != nil {
		return err
	}
	for id, p := range campaigns {
		if old := c.campaigns[id]; old != nil && old.revision() == p.revision() {
			p.current = old.current
		}
	}
	c.campaigns = campaigns
	return nil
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
