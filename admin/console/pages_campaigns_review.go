package console

import (
	"cmp"
	"strings"

	"github.com/redrain/redrain/admin"
)

// reviewPart is the data of the template "campaign-review".
type reviewPart struct {
	admin.Review
	Terms    campaignTerms
	Warnings []string
}

func (v *visit) reviewPart(r admin.Review) *reviewPart {
	r.Changes = v.wordChanges(r.Terms, r.Changes)
	part := &reviewPart{Review: r, Terms: campaignTerms{r.Terms, r.WorstCase, v}}
	for _, warning := range r.Warnings {
		text := v.wordProblem(warning.Message)
		if list, i, _ := splitEntryPath(warning.Path); list == "tasks" {
			text = r.Terms.Tasks[i].Name + " · " + text
		}
		part.Warnings = append(part.Warnings, text)
	}
	return part
}

// noteRefusal puts a refused edit on a form. Other errors pass through.
func (v *visit) noteRefusal(err error, f *form) error {
	refusal, refused := admin.AsRefusal(err)
	if !refused || refusal.Code == "forbidden" || refusal.Code == "not_found" {
		return err
	}
	lines := strings.Split(refusal.Detail, "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "line ") { // of a file that nobody has seen
			parts := strings.SplitN(line, ": ", 3)
			line = parts[len(parts)-1]
		}
		lines[i] = v.wordProblem(line)
	}
	if field := refusal.Field[strings.LastIndex(refusal.Field, ".")+1:]; f.Values.Has(field) && (field == "stock" || field == "budget") {
		f.Errors[field] = strings.Join(lines, " ")
	} else {
		f.Error = cmp.Or(f.Error, strings.Join(lines, "\n"))
	}
	return nil
}

func showDraftReview(v *visit, p *draftPage) error {
	if p.Tab = "review"; len(p.Problems) > 0 {
		return v.render("draft-review", p)
	}
	review, err := v.desk.ReviewDraft(v.ctx, v.actor, p.ref())
	if err == nil {
		p.Review, p.Overtaken = v.reviewPart(review.Review), review.Overtaken
	} else if err := v.noteRefusal(err, p.Form); err != nil {
		return err
	}
	if p.Overtaken != nil {
		p.Overtaken.Changes = v.wordChanges(review.Terms, p.Overtaken.Changes)
	}
	return v.render("draft-review", p)
}

func publishDraft(v *visit, p *draftPage) error {
	done, err := v.desk.PublishDraft(v.ctx, v.actor, admin.DraftApproval{Ref: p.ref(), Digest: p.Form.Get("digest"), Overwrite: p.Form.Values.Has("overwrite")})
	if err == nil {
		return v.published(done.Review)
	}
	p.Form.Values.Del("overwrite") // it was given for another review
	if err := v.noteRefusal(err, p.Form); err != nil {
		return err
	}
	return showDraftReview(v, p)
}

func (v *visit) published(r admin.Review) error {
	return v.redirect("/campaigns/"+r.Campaign, v.T("Version %d is published.", r.Revision))
}

// relativeChange reviews or publishes a change to what is in force, as a page's form describes it.
type relativeChange func(*visit, *campaignPage, admin.Approval) (admin.Review, error)

func showTopUp(v *visit) error       { return v.reviewChange("campaign-top-up", topUp, v.query()) }
func publishTopUp(v *visit) error    { return v.publishChange("campaign-top-up", topUp) }
func showRollback(v *visit) error    { return v.reviewChange("campaign-rollback", rollBack, v.query()) }
func publishRollback(v *visit) error { return v.publishChange("campaign-rollback", rollBack) }

func rollBack(v *visit, p *campaignPage, approval admin.Approval) (admin.Review, error) {
	return v.desk.RollBack(v.ctx, v.actor, admin.Rollback{Ref: admin.Ref{ID: p.ID}, Approval: approval})
}

// topUp returns no review while the form is still empty.
func topUp(v *visit, p *campaignPage, approval admin.Approval) (_ admin.Review, err error) {
	f := p.Form
	in := admin.TopUp{Ref: admin.Ref{ID: p.ID}, Task: f.Get("task"), Prize: f.Get("prize"), Stock: f.wholeNumber("stock"), Approval: approval}
	if task, ok := p.Terms.Task(in.Task); ok {
		p.Tasks = append(p.Tasks[:0], *task)
	}
	if approval.DryRun && !f.Values.Has("stock") && p.Tasks != nil {
		return admin.Review{}, nil
	}
	if f.Get("budget") != "" {
		if in.BudgetMinor, err = p.Terms.Currency.ParseAmount(f.Get("budget")); err != nil {
			return admin.Review{}, &admin.Refusal{Code: "invalid_request", Field: "budget", Detail: err.Error()}
		}
	}
	return v.desk.TopUp(v.ctx, v.actor, in)
}

func (v *visit) reviewChange(template string, change relativeChange, f *form) error {
	p, err := v.openCampaign("", f)
	if err != nil {
		return err
	}
	review, err := change(v, p, admin.Approval{DryRun: true})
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
	done, err := change(v, p, admin.Approval{Digest: f.Get("digest")})
	if err == nil {
		return v.published(done)
	}
	if err := v.noteRefusal(err, f); err != nil {
		return err
	}
	return v.reviewChange(template, change, f)
}
