package console

import (
	"slices"
	"time"

	"github.com/redrain/redrain/admin/internal/desk"
)

func campaignPages() []page {
	view, operate := desk.Actor.MayView, desk.Actor.MayOperate
	return []page{
		{"GET /campaigns", view, showCampaigns},
		{"POST /campaigns", operate, startDraft},
		{"POST /campaigns/upload", operate, uploadDraft},
		{"GET /campaigns/{id}", view, showCampaign},
		{"GET /campaigns/{id}/history", view, showCampaignHistory},
		{"GET /campaigns/{id}/file", view, downloadCampaign},
		{"POST /campaigns/{id}/pause", operate, pauseCampaign},
		{"GET /campaigns/{id}/top-up", operate, showTopUp},
		{"POST /campaigns/{id}/top-up", operate, publishTopUp},
		{"GET /campaigns/{id}/rollback", operate, showRollback},
		{"POST /campaigns/{id}/rollback", operate, publishRollback},
		{"GET /campaigns/drafts/{draft}/basics", view, withOutline(showDraftForm)},
		{"POST /campaigns/drafts/{draft}/basics", operate, withDraft(saveDraftForm)},
		{"GET /campaigns/drafts/{draft}/{list}", view, withOutline(showDraftList)},
		{"GET /campaigns/drafts/{draft}/{list}/{entry}", view, withOutline(showDraftForm)},
		{"POST /campaigns/drafts/{draft}/{list}/{entry}", operate, withDraft(saveDraftForm)},
		{"GET /campaigns/drafts/{draft}/file", view, withDraft(showDraftFile)},
		{"POST /campaigns/drafts/{draft}/file", operate, withDraft(saveDraftFile)},
		{"GET /campaigns/drafts/{draft}/simulation", view, withDraft(showSimulation)},
		{"GET /campaigns/drafts/{draft}/review", view, withDraft(showDraftReview)},
		{"POST /campaigns/drafts/{draft}/review", operate, withDraft(publishDraft)},
		{"POST /campaigns/drafts/{draft}/discard", operate, withDraft(discardDraft)},
	}
}

// campaignHead is a campaign with its state in words, and its dates on its own clock.
type campaignHead struct {
	desk.CampaignSummary
	State, Tone, From, To string
}

const campaignMinute = "2006-01-02 15:04"

func (v *visit) campaignHead(c desk.CampaignSummary) (campaignHead, error) {
	zone, err := time.LoadLocation(c.TimeZone)
	if err != nil {
		return campaignHead{}, err
	}
	head := campaignHead{c, v.T("Running"), "good", c.Start.In(zone).Format(campaignMinute), c.End.In(zone).Format(campaignMinute)}
	switch now := v.Now(); {
	case !now.Before(c.End):
		head.State, head.Tone = v.T("Ended"), "plain"
	case c.Paused:
		head.State, head.Tone = v.T("Paused"), "warn"
	case now.Before(c.Start):
		head.State, head.Tone = v.T("Not started"), ""
	}
	return head, nil
}

type campaignsPage struct {
	Campaigns []campaignHead
	Drafts    []desk.DraftSummary
	Form      *form
}

func showCampaigns(v *visit) error { return v.listCampaigns(newForm(nil)) }

func (v *visit) listCampaigns(f *form) error {
	published, err := v.desk.Campaigns(v.ctx, v.actor)
	if err != nil {
		return err
	}
	drafts, err := v.desk.Drafts(v.ctx, v.actor)
	if err != nil {
		return err
	}
	p := campaignsPage{make([]campaignHead, len(published.Campaigns)), drafts.Drafts, f}
	for i, campaign := range published.Campaigns {
		if p.Campaigns[i], err = v.campaignHead(campaign); err != nil {
			return err
		}
	}
	slices.SortStableFunc(p.Campaigns, func(a, b campaignHead) int { return b.End.Compare(a.End) })
	return v.render("campaigns", p)
}
