package draw

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/nodes"
	"github.com/redrain/redrain/lottery/internal/redisstore"
	"github.com/redrain/redrain/lottery/internal/tables"
)

const (
	// maxCatalogLag is how long a node may draw with a catalog that has been replaced.
	maxCatalogLag = 30 * time.Second
	// recentRevisions is more than a campaign gets in that time.
	recentRevisions = 32
	// yieldTime is longer than an operator's change usually takes.
	yieldTime = 500 * time.Millisecond
)

// configCache is this process's copy of what operators change, for the campaigns that are
// being drawn. It is safe for concurrent use.
type configCache struct {
	nodes *nodes.Registry
	redis *redisstore.Store // nil without Redis

	mu sync.Mutex
	// version is the config lock's, as a batch last saw it.
	version   int64
	campaigns map[string]*publication
	// yieldRequest is the last that was seen, at yieldingSince.
	yieldRequest  int64
	yieldingSince time.Time
}

// publication is a campaign as it stood at one version of the config lock. It does not change once it is read.
type publication struct {
	version, epoch int64
	recent         []tables.Publication // newest first, without terms
	current        *config.Revision
	// paused holds tasks, and "" for the campaign.
	paused map[string]bool
	points tables.Points
}

// sawVersion outdates all that was read at another version.
func (c *configCache) sawVersion(version int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.version = version
}

// quietFor returns how much longer batches are held back, after noting a request to yield unless that is 0.
// One request counts once, since whoever made it may have died.
func (c *configCache) quietFor(yieldRequest int64) time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if yieldRequest != 0 && yieldRequest != c.yieldRequest {
		c.yieldRequest, c.yieldingSince = yieldRequest, time.Now()
	}
	return yieldTime - time.Since(c.yieldingSince)
}

// get returns those of the campaigns that were ever published. The caller must check their version.
func (c *configCache) get(ctx context.Context, session *sqldb.Session, ids []string, now time.Time) (map[string]*publication, error) {
	found, outdated := map[string]*publication{}, map[string]*publication{}
	c.mu.Lock()
	for _, id := range ids {
		if p := c.campaigns[id]; p != nil && p.version == c.version {
			found[id] = p
		} else {
			outdated[id] = p
		}
	}
	c.mu.Unlock()
	if len(outdated) == 0 {
		return found, nil
	}
	fresh, err := c.read(ctx, session, slices.Collect(maps.Keys(outdated)))
	if err == nil {
		err = readTerms(ctx, session, fresh, outdated)
	}
	if err != nil {
		return nil, err
	}
	c.keep(fresh, now)
	maps.Copy(found, fresh)
	return found, nil
}

// keep also drops the campaigns that have ended and were not drawn since the last change.
func (c *configCache) keep(fresh map[string]*publication, now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, p := range fresh {
		c.campaigns[id], c.version = p, p.version
	}
	maps.DeleteFunc(c.campaigns, func(_ string, p *publication) bool {
		return p.version != c.version && p.current.Campaign.End.Before(now)
	})
}

// read takes one round trip. The version comes first: if it is still the same later, all that follows it is too.
func (c *configCache) read(ctx context.Context, session *sqldb.Session, ids []string) (map[string]*publication, error) {
	var version int64
	var state tables.State
	script, fresh := session.Script(), map[string]*publication{}
	tables.ConfigLocks.Finding(script, func(row tables.ConfigStripe) { version = row.Version }, tables.ConfigStripe{})
	tables.States.Finding(script, func(row tables.State) { state = row }, tables.State{})
	for _, id := range ids {
		p := &publication{paused: map[string]bool{}}
		fresh[id] = p
		tables.Publications.Selecting(script, func(row tables.Publication) { p.recent = append(p.recent, row) },
			"SELECT campaign, revision, published_at, NULL FROM publications WHERE campaign = ? ORDER BY revision DESC LIMIT ?", id, recentRevisions)
		tables.Pauses.Selecting(script, func(row tables.Pause) { p.paused[row.Task] = true }, tables.Pauses.Select()+" WHERE campaign = ?", id)
		p.points.Reading(script, id)
	}
	if err := session.Read(ctx, script); err != nil {
		return nil, err
	}
	if c.redis != nil {
		c.redis.SetEpoch(state.Epoch)
	}
	for id, p := range fresh {
		if p.version, p.epoch = version, state.Epoch; len(p.recent) == 0 {
			delete(fresh, id)
		}
	}
	return fresh, c.nodes.CheckState(state)
}

// readTerms reads the revisions in force, unless the outdated copies have them.
func readTerms(ctx context.Context, session *sqldb.Session, fresh, outdated map[string]*publication) error {
	var wanted []tables.Publication
	for id, p := range fresh {
		// A restored database gives revisions' numbers out again.
		if old := outdated[id]; old != nil && old.epoch == p.epoch && old.current.Number == p.recent[0].Revision {
			p.current = old.current
		} else {
			wanted = append(wanted, p.recent[0])
		}
	}
	script, terms := session.Script(), map[string][]byte{}
	tables.Publications.Finding(script, func(row tables.Publication) { terms[row.Campaign] = row.Terms }, wanted...)
	err := session.Read(ctx, script)
	for i := 0; err == nil && i < len(wanted); i++ {
		row := wanted[i]
		if fresh[row.Campaign].current, err = config.DecodeRevision(terms[row.Campaign]); err != nil {
			return &rowFault{fmt.Errorf("revision %d cannot be read (%w): %w", row.Revision, err, tables.ErrDamaged), ofCampaign}
		}
	}
	return err
}

// outdates reports whether a revision was replaced longer ago than a node may lag.
func (p *publication) outdates(revision int64, now time.Time) bool {
	outdated := false
	for i := 0; i < len(p.recent) && p.recent[i].Revision > revision; i++ {
		outdated = now.Sub(p.recent[i].PublishedAt.Time()) >= maxCatalogLag
	}
	return outdated
}
