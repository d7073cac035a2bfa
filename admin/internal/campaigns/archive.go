package campaigns

import (
	"context"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/audit"
)

var archive = action.Route("POST /campaigns/{id}/archive", action.Operate, "Pause a campaign, and take it out of the lists of live things").
	Audited("campaign.archive", "Archived a campaign", "Archived the campaign[ {campaign}]")

// Archive pauses a campaign and takes it out of the lists of live things. What has been won stays as it is.
func (s *Service) Archive(ctx context.Context, actor action.Actor, campaign action.Ref) (action.Outcome, error) {
	return s.setArchived(ctx, actor, archive, campaign.ID, true)
}

var unarchive = action.Route("POST /campaigns/{id}/unarchive", action.Operate, "Bring an archived campaign back, still paused").
	Audited("campaign.unarchive", "Brought a campaign back", "Brought the campaign[ {campaign}] back, still paused")

// Unarchive brings a campaign back. It stays paused.
func (s *Service) Unarchive(ctx context.Context, actor action.Actor, campaign action.Ref) (action.Outcome, error) {
	return s.setArchived(ctx, actor, unarchive, campaign.ID, false)
}

// CountArchived says how many campaigns are archived.
func (s *Service) CountArchived(ctx context.Context, actor action.Actor) (int, error) {
	if err := listCampaigns.Check(actor); err != nil {
		return 0, err
	}
	archived, _, err := s.ledger.Archived(ctx)
	return len(archived), err
}

// archiveTestCopy is also for a drafter, whose discarding of a draft ends its trial.
func (s *Service) archiveTestCopy(ctx context.Context, actor action.Actor, id string) error {
	archiveOwn := archive
	archiveOwn.Permission = action.Draft
	_, err := s.setArchived(ctx, actor, archiveOwn, id, true)
	return err
}

func (s *Service) setArchived(ctx context.Context, actor action.Actor, what action.Audited, campaign string, archived bool) (outcome action.Outcome, err error) {
	err = s.audit.Record(ctx, actor, what, campaign, func() (audit.Effect, error) {
		if _, err = s.published.Get(ctx, campaign); !action.IsRefusal(err) { // a damaged campaign can be archived too
			outcome.Changed, err = s.ledger.SetArchived(ctx, campaign, archived)
		}
		return audit.Switched(outcome.Changed, "archived", archived), err
	})
	return outcome, err
}
