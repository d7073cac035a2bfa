package desk

import (
	"context"
	"strings"

	"github.com/redrain/redrain/config"
)

// Plan checks a campaign and says what publishing it would do.
func (d *Desk) Plan(ctx context.Context, actor Actor, campaign *config.Campaign) (*Plan, error) {
	if err := actor.require(view); err != nil {
		return nil, err
	}
	return d.publisher.plan(ctx, campaign, refreshDistricts)
}

// PlanRollback says what publishing the previous revision again would do.
func (d *Desk) PlanRollback(ctx context.Context, actor Actor, campaignID string) (*Plan, error) {
	if err := actor.require(view); err != nil {
		return nil, err
	}
	return d.publisher.planRollback(ctx, campaignID)
}

// revisionState is a campaign in the audit log: the settings that changed, and
// the revision that holds all the rest.
type revisionState struct {
	Revision int64             `json:"revision"`
	Settings map[string]string `json:"settings,omitempty"`
}

// Publish puts a plan in force.
func (d *Desk) Publish(ctx context.Context, actor Actor, plan *Plan) error {
	action := "campaign.publish"
	if plan.rollback {
		action = "campaign.rollback"
	}
	return d.record(ctx, actor, deed{operate, action, plan.Revision.Campaign.ID}, func() (effect, error) {
		err := asRefusedEdit(d.publisher.publish(ctx, plan, actor.Name))
		before, after := revisionState{plan.Revision.Base, map[string]string{}}, revisionState{plan.Revision.Number, map[string]string{}}
		for _, change := range plan.Changes {
			before.Settings[change.Path], after.Settings[change.Path] = change.Before, change.After
		}
		return effect{!plan.Unchanged(), before, after}, err
	})
}

// Pause stops the draws of a task, or with "" for a task of its whole campaign.
func (d *Desk) Pause(ctx context.Context, actor Actor, campaign, task string) (changed bool, err error) {
	err = d.record(ctx, actor, deed{operate, "campaign.pause", strings.TrimSuffix(campaign+"/"+task, "/")}, func() (effect, error) {
		changed, err = d.ledger.Pause(ctx, campaign, task)
		return flipped("paused", true, changed), err
	})
	return changed, err
}

// Resume lifts one pause.
func (d *Desk) Resume(ctx context.Context, actor Actor, campaign, task string) (changed bool, err error) {
	err = d.record(ctx, actor, deed{operate, "campaign.resume", strings.TrimSuffix(campaign+"/"+task, "/")}, func() (effect, error) {
		changed, err = d.ledger.Resume(ctx, campaign, task)
		return flipped("paused", false, changed), err
	})
	return changed, err
}
