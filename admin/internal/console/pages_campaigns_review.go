package console

import (
	"cmp"
	"strings"

	"github.com/redrain/redrain/admin/internal/desk"
)

// reviewPart is the data of the template "campaign-review".
type reviewPart struct {
	desk.Review
	Terms    campaignTerms
	Warnings []string
}

func (v *visit) reviewPart(r desk.Review) *reviewPart {
	r.Changes = v.wordChanges(r.Terms, r.Changes)
	part := &reviewPart{Review: r, Terms: campaignTerms{r.Terms, r.WorstCase, v}}
	for _, warning := range r.Warnings {
		text := v.wordProblem(warning.Message)
		if list, i, _ := splitEntryPath(warning.Path); list == "tasks" && i >= 0 {
			text = r.Terms.Tasks[i].Name + " · " + text
		}
		part.Warnings = append(part.Warnings, text)
	}
	return part
}

// noteRefusal puts a refused edit on a form. Other errors pass through.
func (v *visit) noteRefusal(err error, f *form) error {
	refusal, refused := desk.AsRefusal(err)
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
	review, err := v.desk.ReviewDraft(v.ctx, v.actor, desk.DraftQuery{Ref: p.ref(), RefreshDistricts: p.Form.Get("refresh_districts") != ""})
	if err == nil {
		p.Review, p.Overtaken, p.Refresh = v.reviewPart(review.Review), review.Overtaken, review.Refresh
	} else if err := v.noteRefusal(err, p.Form); err != nil {
		return err
	}
	if p.Overtaken != nil {
		p.Overtaken.Changes = v.wordChanges(review.Terms, p.Overtaken.Changes)
	}
	if p.Refresh != nil {
		p.Refresh.Changes = v.wordChanges(review.Terms, p.Refresh.Changes)
	}
	return v.render("draft-review", p)
}

func publishDraft(v *visit, p *draftPage) error {
	done, err := v.desk.PublishDraft(v.ctx, v.actor, desk.DraftApproval{
		Ref: p.ref(), Digest: p.Form.Get("digest"), Overwrite: p.Form.Values.Has("overwrite"), RefreshDistricts: p.Form.Get("refresh_districts") != "",
	})
	if err == nil {
		return v.published(done.Review)
	}
	p.Form.Values.Del("overwrite") // it was given for another review
	if err := v.noteRefusal(err, p.Form); err != nil {
		return err
	}
	return showDraftReview(v, p)
}

func (v *visit) published(r desk.Review) error {
	return v.redirect("/campaigns/"+r.Campaign, v.T("Version %d is published.", r.Revision))
}
