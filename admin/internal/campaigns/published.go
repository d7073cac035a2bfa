package campaigns

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/lottery"
)

// Published reads the revisions that are in force. It checks no permission,
// since only services use it. Its lists leave out archived campaigns, but any
// campaign can be asked for by its id.
type Published struct {
	ledger       *lottery.Ledger
	revisions    *config.Store
	withArchived bool
	pasts        *pastCache
}

// NewPublished returns a reader of the stores.
func NewPublished(stores action.Stores) *Published {
	return &Published{ledger: stores.Ledger, revisions: stores.Campaigns, pasts: newPastCache()}
}

// WithArchived returns a reader whose lists also hold the archived campaigns. It is for what outlasts one, such as its coupons.
func (p *Published) WithArchived() *Published {
	all := *p
	all.withArchived = true
	return &all
}

// listed returns the number of the revision in force for each campaign that lists hold.
func (p *Published) listed(ctx context.Context) (map[string]int64, error) {
	published, err := p.ledger.Published(ctx)
	if err != nil || p.withArchived {
		return published, err
	}
	archived, _, err := p.ledger.Archived(ctx)
	maps.DeleteFunc(published, func(id string, _ int64) bool { return archived[id] })
	return published, err
}

// Get returns a campaign's revision. It refuses an unknown id, and names those there are.
func (p *Published) Get(ctx context.Context, campaignID string) (*config.Revision, error) {
	current, err := p.find(ctx, campaignID)
	if err != nil || current != nil {
		return current, err
	}
	published, err := p.ledger.Published(ctx)
	if err != nil {
		return nil, err
	}
	if len(published) == 0 {
		return nil, action.Refuse(action.CodeNotFound, "admin:no_campaign_yet", "there is no campaign %q; none has been applied to this database", campaignID)
	}
	if published, err = p.listed(ctx); err != nil || len(published) == 0 {
		return nil, cmp.Or(err, action.Refuse(action.CodeNotFound, "admin:no_campaign", "there is no campaign %.70q", campaignID))
	}
	return nil, action.Refuse(action.CodeNotFound, "admin:no_campaign_among", "there is no campaign %q; there are: %s", campaignID, strings.Join(slices.Sorted(maps.Keys(published)), ", "))
}

// Check refuses an id that is neither empty nor that of a published campaign.
func (p *Published) Check(ctx context.Context, id string) error {
	if id == "" {
		return nil
	}
	published, err := p.ledger.Published(ctx)
	if err == nil && published[id] == 0 {
		return action.Refuse(action.CodeNotFound, "admin:no_campaign", "there is no campaign %.70q", id)
	}
	return err
}

// All returns the revisions in the order of their campaigns' ids. It fails if
// any cannot be read. They are shared, and must not be changed.
func (p *Published) All(ctx context.Context) ([]*config.Revision, error) {
	revisions, unreadable, err := p.Readable(ctx)
	return revisions, errors.Join(append(unreadable, err)...)
}

// Readable is [Published.All] for callers that only list or warn, and so must go on when
// a revision is damaged. It returns an error for each such revision.
func (p *Published) Readable(ctx context.Context) (revisions []*config.Revision, unreadable []error, err error) {
	return p.read(ctx, nil)
}

// Rechecked is [Published.Readable], but finds new damage in the campaigns that end after a time, by reading them again.
func (p *Published) Rechecked(ctx context.Context, endAfter time.Time) (revisions []*config.Revision, unreadable []error, err error) {
	return p.read(ctx, func(r *config.Revision) bool { return r.Campaign.End.After(endAfter) })
}

func (p *Published) read(ctx context.Context, reread func(*config.Revision) bool) (revisions []*config.Revision, unreadable []error, _ error) {
	published, err := p.listed(ctx)
	if err != nil {
		return nil, nil, err
	}
	found, causes, err := p.revisions.SharedRevisions(ctx, published, reread)
	for _, id := range slices.Sorted(maps.Keys(found)) {
		revisions = append(revisions, found[id])
	}
	for _, id := range slices.Sorted(maps.Keys(causes)) {
		unreadable = append(unreadable, message.Errorf("admin:unreadable_campaign", "campaign %s cannot be read: %w", id, causes[id]))
	}
	return revisions, unreadable, err
}

// Summarize describes a revision, with its campaign's pauses.
func (p *Published) Summarize(ctx context.Context, revision *config.Revision) (CampaignSummary, error) {
	summaries, err := p.SummarizeAll(ctx, []*config.Revision{revision})
	if err != nil {
		return CampaignSummary{}, err
	}
	return summaries[0], nil
}

// SummarizeAll is [Published.Summarize] for any number of revisions, in two statements.
func (p *Published) SummarizeAll(ctx context.Context, revisions []*config.Revision) ([]CampaignSummary, error) {
	pauses, err := p.ledger.AllPauses(ctx)
	var archived map[string]bool
	if err == nil && len(pauses) > 0 { // every archived campaign is paused
		archived, _, err = p.ledger.Archived(ctx)
	}
	byCampaign := map[string][]lottery.Point{}
	for _, pause := range pauses {
		byCampaign[pause.Campaign] = append(byCampaign[pause.Campaign], pause)
	}
	return action.DescribeAll(revisions, func(revision *config.Revision) CampaignSummary {
		c := revision.Campaign
		summary := CampaignSummary{c.ID, c.Name, revision.Number, c.Zone.String(), c.Start.UTC(), c.End.UTC(), c.Currency.Code, false, []string{}, nil, c.Test, archived[c.ID]}
		var points []lottery.Point
		for _, pause := range byCampaign[c.ID] {
			switch {
			case pause.POI != "":
				points = append(points, pause)
			case pause.Task != "":
				summary.PausedTasks = append(summary.PausedTasks, pause.Task)
			default:
				summary.Paused = true
			}
		}
		summary.PausedPlaces = pausesByTask(c, points)
		return summary
	}), err
}

// pausesByTask groups sorted points. It leaves out tasks that an edit has removed, or left without places.
func pausesByTask(campaign *config.Campaign, points []lottery.Point) (byTask []PausedPlaces) {
	const named = 20
	for _, point := range points {
		if task, ok := campaign.Task(point.Task); !ok || !task.Claim.HasPoints() {
			continue
		}
		if len(byTask) == 0 || byTask[len(byTask)-1].Task != point.Task {
			byTask = append(byTask, PausedPlaces{Campaign: point.Campaign, Task: point.Task})
		}
		last := &byTask[len(byTask)-1]
		if last.Count++; last.Count <= named {
			last.POIs = append(last.POIs, point.POI)
		}
	}
	return byTask
}

// find returns nil for a campaign that was never published.
func (p *Published) find(ctx context.Context, campaignID string) (*config.Revision, error) {
	published, err := p.ledger.Published(ctx)
	if err != nil || published[campaignID] == 0 {
		return nil, err
	}
	return p.revisions.Revision(ctx, campaignID, published[campaignID])
}
