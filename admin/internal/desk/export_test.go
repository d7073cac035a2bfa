package desk

import (
	"context"

	"github.com/redrain/redrain/config"
)

// Tests of publishing go round the desk's permissions and audit log.

func NewPublisher(o Options) *Publisher { return newPublisher(o) }

func (p *Publisher) Plan(ctx context.Context, campaign *config.Campaign) (*Plan, error) {
	return p.plan(ctx, campaign, refreshDistricts)
}

func (p *Publisher) PlanRollback(ctx context.Context, campaignID string) (*Plan, error) {
	return p.planRollback(ctx, campaignID)
}

func (p *Publisher) Publish(ctx context.Context, plan *Plan, author string) error {
	return p.publish(ctx, plan, author)
}

func (d *Desk) Publisher() *Publisher { return d.publisher }
