package desk

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery"
)

const (
	codeStale       = "stale"
	codeOvertaken   = "overtaken"
	codeEditRefused = "edit_refused"
)

// Review tells what publishing would do, or has done.
type Review struct {
	Campaign  string           `json:"campaign"`
	Revision  int64            `json:"revision" doc:"The one in force after this call, or 0."`
	Published bool             `json:"published"`
	Unchanged bool             `json:"unchanged"`
	Digest    string           `json:"digest" doc:"Stands for these terms and pools on top of this revision. Send it back to publish them."`
	Changes   []Change         `json:"changes"`
	WorstCase Cost             `json:"worst_case"`
	Warnings  []config.Problem `json:"warnings"`
	// Terms are those under review.
	Terms *config.Campaign `json:"-"`
}

// Approval asks for a review, or accepts one.
type Approval struct {
	DryRun bool   `json:"dry_run,omitempty" doc:"Only review."`
	Digest string `json:"digest,omitempty" doc:"That of a review. If the outcome would now be another, it is refused as stale."`
}

// require is for changes that are relative to what is in force, which a
// request that is sent again must not make twice.
func (a Approval) require() error {
	if !a.DryRun && a.Digest == "" {
		return invalid("digest", "is required; a review, such as with dry_run, returns it")
	}
	return nil
}

func reviewOf(plan *Plan) Review {
	r := plan.Revision
	reviewed := fmt.Appendf(nil, "%d %q %q", r.Base, r.Campaign.YAML(), r.Districts)
	if plan.refresh != nil { // nobody should pass up a choice that they were not shown
		reviewed = fmt.Appendf(reviewed, " %q", plan.refresh.Changes)
	}
	digest := sha256.Sum256(reviewed)
	return Review{
		Campaign: r.Campaign.ID, Revision: r.Base, Unchanged: plan.Unchanged(), Digest: fmt.Sprintf("%x", digest[:16]),
		Changes: plan.Changes, WorstCase: plan.Cost, Warnings: append([]config.Problem{}, plan.doubts...), Terms: r.Campaign,
	}
}

// carryOut publishes a plan if it is the one that was approved.
func (d *Desk) carryOut(ctx context.Context, actor Actor, plan *Plan, approval Approval) (Review, error) {
	review := reviewOf(plan)
	switch {
	case approval.DryRun:
		return review, nil
	case approval.Digest != "" && approval.Digest != review.Digest:
		return Review{}, refuse(codeStale, "the campaign or its places have changed since that review, perhaps because this was sent twice; review it again")
	case review.Unchanged:
		return review, nil
	}
	if err := d.Publish(ctx, actor, plan); err != nil {
		return Review{}, err
	}
	review.Published, review.Revision = true, plan.Revision.Number
	return review, nil
}

func (d *Desk) planFile(ctx context.Context, file []byte, policy districtPolicy) (*Plan, error) {
	campaign, err := config.Parse(file)
	if err != nil {
		return nil, asRefusedEdit(err)
	}
	plan, err := d.publisher.plan(ctx, campaign, policy)
	return plan, asRefusedEdit(err)
}

// asRefusedEdit makes a refusal of a bad file, or of an edit that came too late.
func asRefusedEdit(err error) error {
	problems, inFile := errors.AsType[config.Problems](err)
	switch {
	case err == nil:
		return nil
	case inFile:
		return &Refusal{Code: codeInvalid, Field: problems[0].Path, Detail: problems.Error()}
	case errors.Is(err, lottery.ErrEditedMeanwhile):
		return refuse(codeStale, "%v", err)
	}
	return err
}
