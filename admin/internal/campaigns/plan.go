package campaigns

import (
	"context"
	"errors"
	"slices"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/audit"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/lottery"
)

// Plan is a checked change, ready to be shown and published.
type Plan struct {
	Revision *config.Revision
	// Current is the revision in force, or nil for a new campaign.
	Current  *config.Revision
	Changes  []Change
	Cost     Cost
	Warnings []string
	// CostBefore is that of Current, or nil.
	CostBefore *Cost

	warnings    []config.Problem // Warnings, with their paths and messages
	differences []Difference     // Changes, with their messages
	rollback    bool
	facts       config.Facts     // the places that Revision was resolved against
	refresh     *DistrictRefresh // what the review of a draft offers
	endsTrial   bool             // publishing archives the last test copy
	testCopy    *config.Campaign // that copy, if it is running
	stoppedTest string           // its id, once it is stopped

	topUp                   bool
	draft                   DraftVersion // the one that it was made from, if any
	needsApproval           bool         // the rule covers it
	requestedBy, approvedBy string
}

// Unchanged reports whether publishing would make no difference.
func (p *Plan) Unchanged() bool { return p.Current != nil && p.Current.SameTerms(p.Revision) }

func (p *Plan) warn(path string, m message.Message) {
	p.Warnings, p.warnings = append(p.Warnings, m.Text), append(p.warnings, config.Problem{Path: path, Message: m.Text, Cause: m})
}

// districtPolicy says which districts get pools, where a task lists none. Places and weights by points follow it too.
type districtPolicy bool

const (
	// refreshDistricts takes those in which the set has points now. That can raise the cost, so it is done only on request.
	refreshDistricts districtPolicy = true
	// keepDistricts takes those of the revision in force.
	keepDistricts districtPolicy = false
)

func (p districtPolicy) resolve(campaign *config.Campaign, facts config.Facts, current *config.Revision) (_ *config.Revision, warnings []config.Problem, _ error) {
	if p == refreshDistricts {
		current = nil
	}
	return campaign.ResolveKeeping(facts, current)
}

// Plan checks a campaign and says what publishing it would do.
func (s *Service) Plan(ctx context.Context, actor action.Actor, campaign *config.Campaign) (*Plan, error) {
	if err := action.View.Check(actor); err != nil {
		return nil, err
	}
	return s.plan(ctx, campaign, refreshDistricts)
}

// PlanRollback plans to publish again the revision before the one in force,
// with the districts, places and weights that it had. What has been issued since stays issued.
func (s *Service) PlanRollback(ctx context.Context, actor action.Actor, campaignID string) (*Plan, error) {
	if err := action.View.Check(actor); err != nil {
		return nil, err
	}
	current, err := s.published.Get(ctx, campaignID)
	if err != nil {
		return nil, err
	}
	if current.Base == 0 {
		return nil, action.Refuse(action.CodeInvalid, "admin:no_earlier_revision", "campaign %q has no earlier revision; to stop it, pause it", campaignID)
	}
	previous, err := s.revisions.Revision(ctx, campaignID, current.Base)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Revision: &config.Revision{Campaign: previous.Campaign, Districts: previous.Districts, Places: previous.Places, Points: previous.Points}, Current: current, rollback: true}
	// Places that have changed since are worth a warning. Only a deleted set stops a rollback.
	if facts, err := s.facts(ctx, previous.Campaign); err == nil {
		_, plan.warnings, _ = previous.Campaign.ResolveKeeping(facts, previous)
		plan.facts = facts
	}
	return s.complete(ctx, plan)
}

// RevisionState is a campaign in the audit log. It holds only the settings that changed.
type RevisionState struct {
	Revision int64             `json:"revision"`
	Settings map[string]string `json:"settings,omitempty"`

	RequestedBy string `json:"requested_by,omitempty"`
	ApprovedBy  string `json:"approved_by,omitempty"`
}

// StatesOf returns a campaign before and after a publication.
func StatesOf(base, revision int64, changes []Difference) (before, after RevisionState) {
	before, after = RevisionState{Revision: base, Settings: map[string]string{}}, RevisionState{Revision: revision, Settings: map[string]string{}}
	for _, change := range changes {
		before.Settings[change.Path], after.Settings[change.Path] = change.Before, change.After
	}
	return before, after
}

// Publish stores a plan's revision, and then puts it in force in the ledger. A
// crash between the two leaves a revision that nobody reads. The ledger checks
// the edit again, since draws have gone on since the plan was made.
func (s *Service) Publish(ctx context.Context, actor action.Actor, plan *Plan) error {
	what, revision := apply, plan.Revision
	if plan.rollback {
		what = rollBack
	}
	err := s.audit.Record(ctx, actor, what, revision.Campaign.ID, func() (audit.Effect, error) {
		if plan.Unchanged() {
			return audit.Effect{}, nil
		}
		if err := s.checkRule(ctx, actor, plan); err != nil {
			return audit.Effect{}, err
		}
		revision.Author, revision.CreatedAt = actor.Name, s.now()
		err := s.revisions.Add(ctx, revision)
		if err == nil {
			err = s.putInForce(ctx, plan)
		}
		before, after := StatesOf(revision.Base, revision.Number, plan.differences)
		after.RequestedBy, after.ApprovedBy = plan.requestedBy, plan.approvedBy
		return audit.Changed(before, after), asRefusedEdit(err)
	})
	if err == nil && !plan.Unchanged() && plan.endsTrial {
		if ended := s.endTrial(ctx, actor, revision.Campaign.ID); ended && plan.testCopy != nil {
			plan.stoppedTest = plan.testCopy.ID
		}
	}
	return err
}

// Imported tells what a simulation of a campaign would find: the places, and the
// unused codes of each published prize that takes imported ones.
func (s *Service) Imported(ctx context.Context, actor action.Actor, campaign *config.Campaign) (facts config.Facts, codes map[string]int64, err error) {
	if err := action.View.Check(actor); err != nil {
		return facts, nil, err
	}
	facts, current, err := s.basis(ctx, campaign)
	if err != nil || current == nil {
		return facts, nil, err
	}
	usage, err := s.ledger.Usage(ctx, current)
	codes = map[string]int64{}
	for _, prize := range current.Campaign.Prizes {
		if prize.ImportedCodes {
			codes[prize.ID] = usage[prize.ID].CodesLeft
		}
	}
	return facts, codes, err
}

func (s *Service) planFile(ctx context.Context, file []byte, policy districtPolicy) (*Plan, error) {
	campaign, err := config.Parse(file)
	if err != nil {
		return nil, asRefusedEdit(err)
	}
	plan, err := s.plan(ctx, campaign, policy)
	return plan, asRefusedEdit(err)
}

// plan checks a campaign against the imported places, and against what it has issued so far.
func (s *Service) plan(ctx context.Context, campaign *config.Campaign, policy districtPolicy) (*Plan, error) {
	current, err := s.published.find(ctx, campaign.ID)
	if err != nil {
		return nil, err
	}
	plan, err := s.planOver(ctx, current, campaign, policy)
	if err != nil {
		return nil, err
	}
	return plan, s.planToStopTestCopy(ctx, plan)
}

func (s *Service) planOver(ctx context.Context, current *config.Revision, campaign *config.Campaign, policy districtPolicy) (*Plan, error) {
	facts, err := s.facts(ctx, campaign)
	if err != nil {
		return nil, err
	}
	revision, warnings, err := policy.resolve(campaign, facts, current)
	if err != nil {
		return nil, err
	}
	return s.complete(ctx, &Plan{Revision: revision, Current: current, warnings: warnings, facts: facts})
}

// complete has the ledger check a plan, and adds its cost, changes and further warnings.
func (s *Service) complete(ctx context.Context, plan *Plan) (*Plan, error) {
	usage, err := s.checkEdit(ctx, plan.Current, plan.Revision)
	if err != nil {
		return nil, err
	}
	if err := s.compareCost(ctx, plan, usage); err != nil {
		return nil, err
	}
	plan.Warnings = action.DescribeAll(plan.warnings, config.Problem.String)
	if end := plan.Revision.Campaign.End; !s.now().Before(end) {
		plan.warn("end", message.New("admin:campaign_ended", "the campaign ended on %s, so no player will see it", end.Format("2006-01-02 15:04")))
	}
	if err := s.warnOfWeChatLimits(ctx, plan); err != nil {
		return nil, err
	}
	if err := plan.checkDeletedPlaces(s.now()); err != nil {
		return nil, err
	}
	if err := s.warnOfMissingPictures(ctx, plan); err != nil {
		return nil, err
	}
	warnOfGuests(plan)
	plan.differences = differencesBetween(plan.Current, plan.Revision)
	plan.Changes = changesOf(plan.differences)
	return plan, nil
}

// compareCost adds to a plan its cost, the cost in force, and whether the rule covers the step between them.
func (s *Service) compareCost(ctx context.Context, plan *Plan, usage map[string]lottery.Usage) (err error) {
	plan.Cost = costOf(plan.Revision, usage)
	if plan.Current != nil {
		if !samePools(plan.Current, plan.Revision) { // summing them may take seconds
			if usage, err = s.ledger.Usage(ctx, plan.Current); err != nil {
				return err
			}
		}
		plan.CostBefore = new(costOf(plan.Current, usage))
	}
	rule, err := s.rule(ctx)
	plan.needsApproval = rule.covers(plan)
	return err
}

// samePools reports whether two revisions surely have the same pools, whatever their ceilings.
func samePools(a, b *config.Revision) bool {
	return slices.EqualFunc(a.Campaign.Tasks, b.Campaign.Tasks, func(x, y config.Task) bool {
		return x.ID == y.ID && x.PerRound == y.PerRound && slices.Equal(a.Areas(&x), b.Areas(&y)) &&
			slices.EqualFunc(x.Drops, y.Drops, func(d, e config.Drop) bool { return d.Prize == e.Prize }) &&
			slices.EqualFunc(a.Campaign.RoundsOf(&x), b.Campaign.RoundsOf(&y), func(q, r config.Round) bool { return q.Key == r.Key })
	})
}

// checkEdit bases a revision on the current one, asks the ledger whether it may follow that, and returns what it has used.
func (s *Service) checkEdit(ctx context.Context, current, revision *config.Revision) (map[string]lottery.Usage, error) {
	if current != nil {
		revision.Base = current.Number
	}
	if err := s.ledger.CheckEdit(ctx, revision); err != nil {
		return nil, err
	}
	return s.ledger.Usage(ctx, revision)
}

// basis returns what a campaign is resolved against: the places, and its revision in force or nil.
func (s *Service) basis(ctx context.Context, campaign *config.Campaign) (facts config.Facts, current *config.Revision, err error) {
	if facts, err = s.facts(ctx, campaign); err == nil {
		current, err = s.published.find(ctx, campaign.ID)
	}
	return facts, current, err
}

// facts tells what has been imported, with a census of the campaign's sets and the places of its per-POI tasks.
func (s *Service) facts(ctx context.Context, campaign *config.Campaign) (config.Facts, error) {
	facts := config.Facts{Sets: map[string]config.SetFacts{}, Districts: map[string]bool{}, Places: map[string][]string{}}
	districts, err := s.places.DistrictIDs(ctx)
	if err != nil {
		return facts, err
	}
	for _, id := range districts {
		facts.Districts[id] = true
	}
	if facts.DistrictNames, err = s.places.DistrictNames(ctx); err != nil {
		return facts, err
	}
	sets, err := s.places.Sets(ctx)
	if err != nil {
		return facts, err
	}
	for _, set := range sets {
		facts.Sets[set.ID] = config.SetFacts{Points: set.Points}
	}
	for _, id := range campaign.Sets() {
		if set, ok := facts.Sets[id]; ok {
			if set.Chains, err = s.places.CensusByChain(ctx, id); err != nil {
				return facts, err
			}
			// Summed here, since a second census could see another import.
			set.Districts = map[string]int64{}
			for chain, points := range set.Chains {
				set.Districts[chain.Smallest()] += points
			}
			facts.Sets[id] = set
			if err := s.addPlaces(ctx, campaign, id, facts.Places); err != nil {
				return facts, err
			}
		}
	}
	return facts, nil
}

// addPlaces adds the POIs of each per-POI task on a set, in one walk. A list stops once it is too long to be applied.
func (s *Service) addPlaces(ctx context.Context, campaign *config.Campaign, set string, places map[string][]string) error {
	var tasks []*config.Task
	for i := range campaign.Tasks {
		if task := &campaign.Tasks[i]; task.PerPOI && task.Set == set {
			tasks = append(tasks, task)
		}
	}
	if len(tasks) == 0 {
		return nil
	}
	for point, err := range s.places.All(ctx, set) {
		if err != nil {
			return err
		}
		for _, task := range tasks {
			if task.Lists(point.Districts) {
				places[task.ID] = append(places[task.ID], point.ID)
			}
		}
		if tasks = slices.DeleteFunc(tasks, func(task *config.Task) bool { return len(places[task.ID]) > config.MaxPlaces }); len(tasks) == 0 {
			break
		}
	}
	return nil
}

// asRefusedEdit turns the problems of a file, or an edit that lost a race, into a refusal.
func asRefusedEdit(err error) error {
	if problems, ok := errors.AsType[config.Problems](err); ok {
		// A page says the causes alone, since its reader has not seen the file's lines.
		all := message.Join("\n", action.DescribeAll(problems, func(p config.Problem) message.Message { return message.Of(p.Cause) })...)
		all.Text = problems.Error()
		return action.RefuseFor(action.CodeInvalid, problems[0].Path, all)
	}
	if errors.Is(err, lottery.ErrEditedMeanwhile) {
		return action.Refuse(CodeStale, "admin:edited_meanwhile", "%v", err)
	}
	return err
}
