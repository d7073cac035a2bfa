package desk

import "context"

// DraftReview tells what publishing a draft would do, or has done.
type DraftReview struct {
	Review
	Version   int64         `json:"version" doc:"The draft's."`
	Overtaken *HistoryEntry `json:"overtaken,omitempty" doc:"The revision in force, if the draft did not start from it, with the changes since the draft's base."`
}

// DraftApproval publishes a draft as it was reviewed.
type DraftApproval struct {
	Ref
	Digest    string `json:"digest" doc:"That of the review."`
	Overwrite bool   `json:"overwrite,omitempty" doc:"Needed if the review says that the draft was overtaken."`
}

// ReviewDraft says what publishing a draft would do.
func (d *Desk) ReviewDraft(ctx context.Context, actor Actor, ref Ref) (DraftReview, error) {
	if err := actor.require(view); err != nil {
		return DraftReview{}, err
	}
	review, _, err := d.reviewDraft(ctx, ref.ID)
	return review, err
}

func (d *Desk) reviewDraft(ctx context.Context, id string) (DraftReview, *Plan, error) {
	row, err := d.readDraft(ctx, id)
	if err != nil {
		return DraftReview{}, nil, err
	}
	plan, err := d.planFile(ctx, row.Content)
	if err != nil {
		return DraftReview{}, nil, err
	}
	review := DraftReview{Review: reviewOf(plan), Version: row.Version}
	if base := row.baseOf(review.Campaign); plan.Current != nil && plan.Current.Number != base && !review.Unchanged {
		entry, _, err := d.historyEntry(ctx, plan.Current, base)
		if review.Overtaken = &entry; err != nil {
			return DraftReview{}, nil, err
		}
	}
	return review, plan, nil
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
	review, plan, err := d.reviewDraft(ctx, in.ID)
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
