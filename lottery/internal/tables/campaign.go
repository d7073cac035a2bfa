package tables

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
)

// MissRetention is how long a campaign's misses outlast its end. It is more than
// the day that keys are promised, since the end may be put off.
const MissRetention = 7 * 24 * time.Hour

// Publication puts a revision in force.
type Publication struct {
	Campaign    string       `db:"campaign,key"`
	Revision    int64        `db:"revision,key"`
	PublishedAt rules.Millis `db:"published_at"`
	Terms       []byte       `db:"terms"`
}

// ReadRevision returns a revision as it was published.
func ReadRevision(ctx context.Context, tx *sqldb.Tx, campaign string, number int64) (*config.Revision, error) {
	row, found, err := First(Publications.Find(ctx, tx, Publication{Campaign: campaign, Revision: number}))
	if !found {
		return nil, cmp.Or(err, fmt.Errorf("revision %d is missing: %w", number, ErrDamaged))
	}
	revision, err := config.DecodeRevision(row.Terms)
	if err != nil {
		return nil, fmt.Errorf("revision %d cannot be read (%w): %w", number, err, ErrDamaged)
	}
	return revision, nil
}

// CurrentRevision returns the revision in force. It refuses a campaign that was never published.
func CurrentRevision(ctx context.Context, tx *sqldb.Tx, campaign string) (*config.Revision, error) {
	number, err := CurrentNumber(ctx, tx, campaign)
	if err != nil {
		return nil, err
	}
	return ReadRevision(ctx, tx, campaign, number)
}

// CurrentNumber is [CurrentRevision] for callers that need no terms, which take long to decode.
func CurrentNumber(ctx context.Context, q sqlx.QueryerContext, campaign string) (int64, error) {
	number, err := Get[int64](ctx, q, "SELECT COALESCE(MAX(revision), 0) FROM publications WHERE campaign = ?", campaign)
	if err == nil && number == 0 {
		return 0, rules.Refuse(rules.NotFound, "there is no campaign %q", campaign)
	}
	return number, err
}

// CampaignIDs lists the published campaigns in order.
func CampaignIDs(ctx context.Context, q sqlx.QueryerContext) ([]string, error) {
	return Select[string](ctx, q, "SELECT DISTINCT campaign FROM publications ORDER BY campaign")
}

// Published returns the number of the revision in force for each campaign.
func Published(ctx context.Context, q sqlx.QueryerContext) (map[string]int64, error) {
	published := map[string]int64{}
	return published, Each(ctx, q, func(row Publication) { published[row.Campaign] = row.Revision },
		"SELECT campaign, MAX(revision) AS revision FROM publications GROUP BY campaign")
}

// Pause stops a task, or with an empty Task a campaign. PausedAt is negative in
// one that a publication has placed for its own check, and will lift.
type Pause struct {
	Campaign string       `db:"campaign,key"`
	Task     string       `db:"task,key"`
	PausedAt rules.Millis `db:"paused_at"`
}

// Archiving says whether a campaign is archived, and how often that has changed.
type Archiving struct {
	Campaign   string       `db:"campaign,key"`
	ArchivedAt rules.Millis `db:"archived_at"`
	Changes    int64        `db:"changes"`
}

// PoolKey names a Pool.
type PoolKey struct {
	Campaign string `db:"campaign,key"`
	config.Pool
}

// Pool counts what one pool has issued.
type Pool struct {
	PoolKey
	Kind        config.Kind `db:"kind"`
	Currency    string      `db:"currency"`
	Ceiling     int64       `db:"stock"`
	BudgetMinor int64       `db:"budget"`
	rules.Stock
	IssuedAt rules.Millis `db:"issued_at"`
	// PerPOI says that the pool's District is the id of a POI.
	PerPOI bool `db:"per_poi"`
	// IssuedLimit is the most that Issued may reach with this write, whatever other nodes have added since it was read.
	IssuedLimit int64 `db:"issued_limit"`
}

// PrizeKey names a PrizeCounter.
type PrizeKey struct {
	Campaign string `db:"campaign,key"`
	Prize    string `db:"prize,key"`
}

// PrizeCounter is what all pools of a prize share.
type PrizeCounter struct {
	PrizeKey
	rules.PrizeCounter
}

// Code is one of a partner's codes.
type Code struct {
	PrizeKey
	Position int64  `db:"position,key"`
	Code     string `db:"code"`
}

// Pruning says that a campaign has no misses left, for as long as Revision is in force.
// Revision is 0 while they are being deleted.
type Pruning struct {
	Campaign string `db:"campaign,key"`
	Revision int64  `db:"revision"`
}
