package console

import "github.com/redrain/redrain/admin/internal/desk"

// relativeChange reviews or publishes a change to what is in force, as a page's form describes it.
type relativeChange func(*visit, *campaignPage, desk.Approval) (desk.Review, error)

func showTopUp(v *visit) error       { return v.reviewChange("campaign-top-up", topUp, v.query()) }
func publishTopUp(v *visit) error    { return v.publishChange("campaign-top-up", topUp) }
func showRollback(v *visit) error    { return v.reviewChange("campaign-rollback", rollBack, v.query()) }
func publishRollback(v *visit) error { return v.publishChange("campaign-rollback", rollBack) }

func rollBack(v *visit, p *campaignPage, approval desk.Approval) (desk.Review, error) {
	return v.desk.RollBack(v.ctx, v.actor, desk.Rollback{Ref: desk.Ref{ID: p.ID}, Approval: approval})
}

// topUp returns no review while the form is still empty.
func topUp(v *visit, p *campaignPage, approval desk.Approval) (_ desk.Review, err error) {
	f := p.Form
	in := desk.TopUp{Ref: desk.Ref{ID: p.ID}, Task: f.Get("task"), Prize: f.Get("prize"), Stock: f.wholeNumber("stock"), Approval: approval}
	if task, ok := p.Terms.Task(in.Task); ok {
		p.Tasks = append(p.Tasks[:0], *task)
	}
	if approval.DryRun && !f.Values.Has("stock") && p.Tasks != nil {
		return desk.Review{}, nil
	}
	if f.Get("budget") != "" {
		if in.BudgetMinor, err = p.Terms.Currency.ParseAmount(f.Get("budget")); err != nil {
			return desk.Review{}, &desk.Refusal{Code: "invalid_request", Field: "budget", Detail: err.Error()}
		}
	}
	return v.desk.TopUp(v.ctx, v.actor, in)
}

func (v *visit) reviewChange(template string, change relativeChange, f *form) error {
	p, err := v.openCampaign("", f)
	if err != nil {
		return err
	}
	review, err := change(v, p, desk.Approval{DryRun: true})
	if err := v.noteRefusal(err, f); err != nil {
		return err
	}
	if review.Terms != nil {
		p.Review = v.reviewPart(review)
	}
	return v.render(template, p)
}

func (v *visit) publishChange(template string, change relativeChange) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	p, err := v.openCampaign("", f)
	if err != nil {
		return err
	}
	done, err := change(v, p, desk.Approval{Digest: f.Get("digest")})
	if err == nil {
		return v.published(done)
	}
	if err := v.noteRefusal(err, f); err != nil {
		return err
	}
	return v.reviewChange(template, change, f)
}
