package desk

import "context"

// DraftReview tells what publishing a draft would do, or has done.
type DraftReview struct {
	Review
	Version   int64            `json:"version" doc:"The draft's."`
	Overtaken *HistoryEntry    `json:"overtaken,omitempty" doc:"The revision in force, if the draft did not start from it, with the changes since the draft's base."`
	Refresh   *DistrictRefresh `json:"refresh,omitempty" doc:"Present if refresh_districts makes a difference, whether or not it was asked for."`
}

// DistrictRefresh is what follows from giving pools to the districts in which the points lie now.
type DistrictRefresh struct {
	Changes   []Change `json:"changes" doc:"From the districts that an edit keeps."`
	WorstCase Cost     `json:"worst_case"`
}

// DraftQuery asks for the review of a draft.
type DraftQuery struct {
	Ref
	RefreshDistricts bool `query:"refresh_districts" doc:"Give pools to the districts in which the points lie now, as apply does. Otherwise a task keeps those that it has."`
}

// DraftApproval publishes a draft as it was reviewed.
type DraftApproval struct {
	Ref
	Digest           string `json:"digest" doc:"That of the review."`
	Overwrite        bool   `json:"overwrite,omitempty" doc:"Needed if the review says that the draft was overtaken."`
	RefreshDistricts bool   `json:"refresh_districts,omitempty" doc:"As in the review."`
}

// ReviewDraft says what publishing a draft would do.
func (d *Desk) ReviewDraft(ctx context.Context, actor Actor, in DraftQuery) (DraftReview, error) {
	if err := actor.require(view); err != nil {
		return DraftReview{}, err
	}
	review, _, err := d.reviewDraft(ctx, in)
	return review, err
}

func (d *Desk) reviewDraft(ctx context.Context, in DraftQuery) (DraftReview, *Plan, error) {
	row, err := d.readDraft(ctx, in.ID)
	if err != nil {
		return DraftReview{}, nil, err
	}
	plan, err := d.planFile(ctx, row.Content, districtPolicy(in.RefreshDistricts))
	if err != nil {
		return DraftReview{}, nil, err
	}
	if plan.refresh, err = d.districtRefresh(ctx, plan, districtPolicy(in.RefreshDistricts)); err != nil {
		return DraftReview{}, nil, err
	}
	review := DraftReview{Review: reviewOf(plan), Version: row.Version, Refresh: plan.refresh}
	if base := row.baseOf(review.Campaign); plan.Current != nil && plan.Current.Number != base && !review.Unchanged {
		entry, _, err := d.historyEntry(ctx, plan.Current, base)
		if review.Overtaken = &entry; err != nil {
			return DraftReview{}, nil, err
		}
	}
	return review, plan, nil
}

// districtRefresh compares a plan with the one under the other policy. It
// returns nil if they have the same pools, or if the other would be refused.
func (d *Desk) districtRefresh(ctx context.Context, plan *Plan, policy districtPolicy) (*DistrictRefresh, error) {
	if plan.Current == nil || len(plan.Current.Districts) == 0 {
		return nil, nil
	}
	other, err := d.publisher.planOver(ctx, plan.Current, plan.Revision.Campaign, !policy)
	if _, refused := AsRefusal(asRefusedEdit(err)); refused {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	kept, refreshed := plan, other
	if policy == refreshDistricts {
		kept, refreshed = other, plan
	}
	if changes := poolChanges(kept.Revision, refreshed.Revision); len(changes) > 0 {
		return &DistrictRefresh{changes, refreshed.Cost}, nil
	}
	return nil, nil
}

// PublishDraft puts a reviewed draft in force, and then deletes it.
func (d *Desk) PublishDraft(ctx context.Context, actor Actor, in DraftApproval) (DraftReview, error) {
	if err := actor.require(operate); err != nil {
		return DraftReview{}, err
	}
	approval := Approval{Digest: in.Digest}
	if err := approval.require(); err != nil {
		return DraftReview{}, err
	}
	review, plan, err := d.reviewDraft(ctx, DraftQuery{in.Ref, in.RefreshDistricts})
	if err != nil {
		return DraftReview{}, err
	}
	if other := review.Overtaken; other != nil && !in.Overwrite {
		return DraftReview{}, refuse(codeOvertaken, "%s has published revision %d, which this draft did not start from; review it, and confirm with overwrite", other.Author, other.Revision)
	}
	if review.Review, err = d.carryOut(ctx, actor, plan, approval); err != nil {
		return DraftReview{}, err
	}
	// The campaign is in force either way. A draft that was saved just now stays.
	if err := d.deleteDraft(ctx, DraftVersion{in.Ref, review.Version}); err != nil {
		d.logger.Warn("a published draft was kept", "draft", in.ID, "cause", err)
	}
	return review, nil
}
