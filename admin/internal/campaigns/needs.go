package campaigns

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/poi"
)

// Needs are the places that may not be deleted under a revision. Both lists are sorted.
type Needs struct{ Sets, Districts []string }

// NeedsOf is empty for a campaign that has ended. One that is paused or archived can come back, so
// it counts. So does a task that is over, since each edit checks all tasks. A weight names only
// districts that have pools.
func NeedsOf(revision *config.Revision, now time.Time) (n Needs) {
	if revision == nil || !now.Before(revision.Campaign.End) {
		return n
	}
	n.Sets = revision.Campaign.Sets()
	for _, prize := range revision.Campaign.Prizes {
		if prize.RedeemAt != "" {
			n.Sets = append(n.Sets, prize.RedeemAt)
		}
	}
	for _, task := range revision.Campaign.Tasks {
		n.Districts = append(append(n.Districts, task.Districts...), revision.Districts[task.ID]...)
	}
	slices.Sort(n.Sets)
	slices.Sort(n.Districts)
	return Needs{slices.Compact(n.Sets), slices.Compact(n.Districts)}
}

// newNeeds are those of a plan that the revision in force does not protect already.
func (p *Plan) newNeeds(now time.Time) Needs {
	n, protected := NeedsOf(p.Revision, now), NeedsOf(p.Current, now)
	return Needs{without(n.Sets, protected.Sets), without(n.Districts, protected.Districts)}
}

// putInForce publishes a stored revision, unless places that it needs have been deleted since its plan was made.
// An edit that needs no further places, such as a top-up, never waits for the lock.
func (s *Service) putInForce(ctx context.Context, plan *Plan) error {
	needs := plan.newNeeds(s.now())
	if len(needs.Sets)+len(needs.Districts) == 0 {
		return s.ledger.Publish(ctx, plan.Revision)
	}
	return s.places.Exclusively(ctx, func() error {
		sets, setsErr := s.places.Sets(ctx)
		boundaries, err := s.places.DistrictNames(ctx)
		if err := errors.Join(setsErr, err); err != nil {
			return err
		}
		gone := slices.DeleteFunc(needs.Sets, func(id string) bool { return hasSet(sets, id) })
		for _, id := range needs.Districts {
			if _, exists := boundaries[id]; plan.facts.Districts[id] && !exists {
				gone = append(gone, id)
			}
		}
		if len(gone) > 0 {
			return action.Refuse(CodeStale, "deletion:since_review", "places that the campaign needs have been deleted since its review: %s; review it again", nameFew(gone))
		}
		return s.ledger.Publish(ctx, plan.Revision)
	})
}

// checkDeletedPlaces is for a rollback or a request, whose pools were fixed earlier. It refuses one whose set is
// gone: its tasks could not be played, nor its coupons redeemed. A district that is gone only takes its points off the map.
func (p *Plan) checkDeletedPlaces(now time.Time) error {
	if !p.rollback && p.requestedBy == "" || p.facts.Sets == nil { // places that cannot be read must not stop a rollback
		return nil
	}
	facts, needs := p.facts, p.newNeeds(now)
	for _, set := range needs.Sets {
		if _, exists := facts.Sets[set]; !exists { // any but a rollback has been refused already
			return action.Refuse(action.CodeInvalid, "deletion:rollback_set",
				"the previous revision needs the set %s, which has been deleted; import it again, or edit the campaign instead", set)
		}
	}
	inColumns := map[string]bool{} // a file of points can name districts that have no boundary
	for _, set := range facts.Sets {
		for district := range set.Districts {
			inColumns[district] = true
		}
	}
	if gone := slices.DeleteFunc(needs.Districts, func(id string) bool { return facts.Districts[id] || inColumns[id] }); len(gone) > 0 {
		p.warn("", message.New("deletion:districts_gone", "these districts no longer exist, so their stock cannot be won until their boundaries are imported: %s", nameFew(gone)))
	}
	return nil
}

// checkSet refuses a set that was deleted after its campaign had ended.
func (s *Service) checkSet(ctx context.Context, id string) error {
	sets, err := s.places.Sets(ctx)
	if err == nil && !hasSet(sets, id) {
		return action.Refuse(action.CodeNotFound, "deletion:task_set", "the task's set %s has been deleted, so its places are no longer known", id)
	}
	return err
}

func hasSet(sets []poi.Set, id string) bool {
	return slices.ContainsFunc(sets, func(set poi.Set) bool { return set.ID == id })
}
