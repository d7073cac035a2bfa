package orders

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// CampaignTerms is what a campaign's revisions say about its orders, which keep the terms that they were won under.
type CampaignTerms struct {
	// Current is the campaign as it is in force. It is shared, and must not be changed.
	Current *config.Campaign
	// ShortestByHand is the least time that any revision has given to pay cash by hand, or 0 if none pays so.
	ShortestByHand time.Duration

	epoch, revision int64
	// storeSets are those at which any coupon was to be redeemed.
	storeSets []string
}

func (h CampaignTerms) with(revision *config.Revision) CampaignTerms {
	h.revision, h.Current = revision.Number, revision.Campaign
	for _, prize := range h.Current.Prizes {
		if prize.Kind == config.Cash && h.Current.PayoutOf(&prize) == config.PayoutManual {
			h.ShortestByHand = min(cmp.Or(h.ShortestByHand, prize.CollectWithin), prize.CollectWithin)
		}
		if prize.RedeemAt != "" && !slices.Contains(h.storeSets, prize.RedeemAt) {
			h.storeSets = append(slices.Clip(h.storeSets), prize.RedeemAt)
		}
	}
	return h
}

// decodedAtOnce is small, since MySQL ends a connection that is left idle while its rows are decoded.
const decodedAtOnce = 200

// Terms keeps what campaigns' revisions say. Only a restore gives a number to another revision,
// so each is read once in an epoch. Its zero value is ready, and it is safe for concurrent use.
type Terms struct{ byCampaign sync.Map }

// OfCampaignsWith returns the terms of the campaigns that have orders of a kind and status or, given an id, of that one if it has.
func (t *Terms) OfCampaignsWith(ctx context.Context, tx *sqldb.Tx, kind config.Kind, status tables.Status, only string) (map[string]CampaignTerms, error) {
	campaigns, err := campaignsWith(ctx, tx, kind, status, only)
	if err != nil {
		return nil, err
	}
	inForce := map[string]int64{}
	for _, c := range campaigns {
		inForce[c.Campaign] = c.Revision
	}
	return t.read(ctx, tx, inForce)
}

// read returns the terms of campaigns, up to their revisions in force.
func (t *Terms) read(ctx context.Context, tx *sqldb.Tx, inForce map[string]int64) (map[string]CampaignTerms, error) {
	epoch, err := tables.Get[int64](ctx, tx, "SELECT epoch FROM ledger_state")
	if err != nil {
		return nil, err
	}
	terms, behind := make(map[string]CampaignTerms, len(inForce)), map[int64][]string{}
	for campaign, number := range inForce {
		kept, _ := t.byCampaign.Load(campaign)
		c, _ := kept.(CampaignTerms)
		if c.epoch != epoch {
			c = CampaignTerms{epoch: epoch}
		}
		if terms[campaign] = c; c.revision < number {
			behind[c.revision] = append(behind[c.revision], campaign)
		}
	}
	add := func(row tables.Publication) error {
		revision, err := config.DecodeRevision(row.Terms)
		if err != nil {
			return fmt.Errorf("revision %d of campaign %s cannot be read (%w): %w", row.Revision, row.Campaign, err, tables.ErrDamaged)
		}
		terms[row.Campaign] = terms[row.Campaign].with(revision)
		t.byCampaign.Store(row.Campaign, terms[row.Campaign])
		return nil
	}
	for known, campaigns := range behind {
		for some := range slices.Chunk(campaigns, decodedAtOnce) {
			among, args := tables.Among(some)
			err := sqldb.Each(ctx, tx, add, tables.Publications.Select()+" WHERE "+among+" AND revision > ? ORDER BY campaign, revision", append(args, known)...)
			if err != nil {
				return nil, err
			}
		}
	}
	return terms, nil
}
