package desk

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/poi"
)

// Publisher reads what is in force, and what a campaign is checked against. It
// checks no permission, so a campaign is published through [Desk.Publish].
type Publisher struct {
	campaigns *config.Store
	places    *poi.Store
	ledger    *lottery.Ledger
	now       func() time.Time

	simulations atomic.Int32 // those running now
}

func newPublisher(o Options) *Publisher {
	return &Publisher{campaigns: o.Campaigns, places: o.Places, ledger: o.Ledger, now: o.Now}
}

// Plan is a checked change, ready to be shown and published.
type Plan struct {
	Revision *config.Revision
	// Current is the revision in force, or nil for a new campaign.
	Current  *config.Revision
	Changes  []Change
	Cost     Cost
	Warnings []string

	doubts   []config.Problem // the warnings, with their paths
	rollback bool
	refresh  *DistrictRefresh // what the review of a draft offers
}

// Unchanged reports whether publishing would make no difference.
func (p *Plan) Unchanged() bool { return p.Current != nil && p.Current.SameTerms(p.Revision) }

// districtPolicy says which districts get pools, where a task lists none.
type districtPolicy bool

const (
	// refreshDistricts takes those in which the set has points now. That can raise the cost, so it is done only on request.
	refreshDistricts districtPolicy = true
	keepDistricts    districtPolicy = false
)

// plan holds a campaign against the imported places and against what it has
// issued so far. It changes nothing.
func (p *Publisher) plan(ctx context.Context, campaign *config.Campaign, policy districtPolicy) (*Plan, error) {
	current, err := p.current(ctx, campaign.ID)
	if err != nil {
		return nil, err
	}
	return p.planOver(ctx, current, campaign, policy)
}

func (p *Publisher) planOver(ctx context.Context, current *config.Revision, campaign *config.Campaign, policy districtPolicy) (*Plan, error) {
	kept := current
	if policy == refreshDistricts {
		kept = nil
	}
	revision, doubts, err := p.resolve(ctx, campaign, kept)
	if err != nil {
		return nil, err
	}
	return p.review(ctx, &Plan{Revision: revision, Current: current, Warnings: describeAll(doubts, config.Problem.String), doubts: doubts})
}

// planRollback plans to publish again the revision before the one in force,
// with the districts that it had. What has been issued since stays issued.
func (p *Publisher) planRollback(ctx context.Context, campaignID string) (*Plan, error) {
	current, err := p.Published(ctx, campaignID)
	if err != nil {
		return nil, err
	}
	if current.Base == 0 {
		return nil, refuse(codeInvalid, "campaign %q has no earlier revision; to stop it, pause it", campaignID)
	}
	previous, err := p.campaigns.Revision(ctx, campaignID, current.Base)
	if err != nil {
		return nil, err
	}
	// The places may have changed since. That is worth a warning, but nothing about them may stop a rollback.
	_, doubts, _ := p.resolve(ctx, previous.Campaign, previous)
	return p.review(ctx, &Plan{
		Revision: &config.Revision{Campaign: previous.Campaign, Districts: previous.Districts}, Current: current,
		Warnings: describeAll(doubts, config.Problem.String), doubts: doubts, rollback: true,
	})
}

func (p *Publisher) review(ctx context.Context, plan *Plan) (*Plan, error) {
	if plan.Current != nil {
		plan.Revision.Base = plan.Current.Number
	}
	if err := p.ledger.CheckEdit(ctx, plan.Revision); err != nil {
		return nil, err
	}
	usage, err := p.ledger.Usage(ctx, plan.Revision)
	if err != nil {
		return nil, err
	}
	plan.Cost = costOf(plan.Revision, usage)
	if end := plan.Revision.Campaign.End; !p.now().Before(end) {
		ended := "the campaign ended on " + end.Format("2006-01-02 15:04") + ", so no player will see it"
		plan.Warnings, plan.doubts = append(plan.Warnings, ended), append(plan.doubts, config.Problem{Path: "end", Message: ended})
	}
	overLimits, err := p.weChatWarnings(ctx, plan.Revision)
	if err != nil {
		return nil, err
	}
	for _, warning := range overLimits {
		plan.Warnings, plan.doubts = append(plan.Warnings, warning.Message), append(plan.doubts, warning)
	}
	plan.Changes, err = changesBetween(plan.Current, plan.Revision)
	return plan, err
}

// publish stores the plan's revision, and then puts it in force in the ledger.
// A crash between the two leaves a revision that nobody reads. The ledger
// checks the edit again, since draws have gone on since the plan was made.
func (p *Publisher) publish(ctx context.Context, plan *Plan, author string) error {
	if plan.Unchanged() {
		return nil
	}
	plan.Revision.Author, plan.Revision.CreatedAt = author, p.now()
	if err := p.campaigns.Add(ctx, plan.Revision); err != nil {
		return err
	}
	return p.ledger.Publish(ctx, plan.Revision)
}

// Published returns the revision in force.
func (p *Publisher) Published(ctx context.Context, campaignID string) (*config.Revision, error) {
	current, err := p.current(ctx, campaignID)
	if err != nil || current != nil {
		return current, err
	}
	published, err := p.ledger.Published(ctx)
	if err != nil {
		return nil, err
	}
	if len(published) == 0 {
		return nil, refuse(codeNotFound, "there is no campaign %q; none has been applied to this database", campaignID)
	}
	return nil, refuse(codeNotFound, "there is no campaign %q; there are: %s", campaignID, strings.Join(slices.Sorted(maps.Keys(published)), ", "))
}

// current returns nil for a campaign that was never published.
func (p *Publisher) current(ctx context.Context, campaignID string) (*config.Revision, error) {
	published, err := p.ledger.Published(ctx)
	if err != nil || published[campaignID] == 0 {
		return nil, err
	}
	return p.campaigns.Revision(ctx, campaignID, published[campaignID])
}
