// Package campaigns has the pages for drafting, reviewing and running campaigns.
package campaigns

import (
	"embed"
	"slices"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/campaigns"
	"github.com/redrain/redrain/admin/internal/console/page"
)

//go:embed templates
var templates embed.FS

// Add puts the pages on the site.
func Add(site *page.Site) {
	site.AddTemplates(templates)
	addApprovals(site)
	view, draft, operate := action.Actor.MayView, action.Actor.MayDraft, action.Actor.MayOperate
	site.Handle("GET /campaigns", view, showCampaigns)
	site.Handle("POST /campaigns", draft, startDraft)
	site.Handle("POST /campaigns/upload", draft, uploadDraft)
	site.Handle("GET /campaigns/{id}", view, showCampaign)
	site.Handle("GET /campaigns/{id}/history", view, showCampaignHistory)
	site.Handle("GET /campaigns/{id}/file", view, downloadCampaign)
	site.Handle("POST /campaigns/{id}/pause", operate, pauseCampaign)
	site.Handle("POST /campaigns/{id}/archive", operate, archiveCampaign)
	site.Handle("POST /campaigns/{id}/unarchive", operate, unarchiveCampaign)
	site.Handle("GET /campaigns/lists/archived", view, showArchived)
	site.Handle("GET /campaigns/{id}/places", view, showPlaces)
	site.Handle("POST /campaigns/{id}/places", operate, changePlace)
	site.Handle("GET /campaigns/{id}/posters", operate, downloadPosters)
	site.Handle("GET /campaigns/{id}/print", operate, showPosters)
	site.Handle("GET /campaigns/{id}/poster-style", operate, servePosterStyle)
	site.Handle("GET /campaigns/{id}/top-up", operate, showTopUp)
	site.Handle("POST /campaigns/{id}/top-up", operate, publishTopUp)
	site.Handle("GET /campaigns/{id}/rollback", operate, showRollback)
	site.Handle("POST /campaigns/{id}/rollback", operate, publishRollback)
	site.Handle("GET /campaigns/drafts/{draft}/basics", view, withOutline(showDraftForm))
	site.Handle("POST /campaigns/drafts/{draft}/basics", draft, withDraft(saveDraftForm))
	site.Handle("GET /campaigns/drafts/{draft}/{list}", view, withOutline(showDraftList))
	site.Handle("GET /campaigns/drafts/{draft}/{list}/{entry}", view, withOutline(showDraftForm))
	site.Handle("POST /campaigns/drafts/{draft}/{list}/{entry}", draft, withDraft(saveDraftForm))
	site.Handle("GET /campaigns/drafts/{draft}/file", view, withDraft(showDraftFile))
	site.Handle("POST /campaigns/drafts/{draft}/file", draft, withDraft(saveDraftFile))
	site.Handle("GET /campaigns/drafts/{draft}/simulation", view, withDraft(showSimulation))
	site.Handle("GET /campaigns/drafts/{draft}/review", view, withDraft(showDraftReview))
	site.Handle("POST /campaigns/drafts/{draft}/review", operate, withDraft(publishDraft))
	site.Handle("POST /campaigns/drafts/{draft}/discard", draft, withDraft(discardDraft))
	site.Handle("POST /campaigns/drafts/{draft}/test", operate, withDraft(tryDraft))
	site.Handle("GET /campaigns/templates/{template}/new", draft, showTemplate)
	site.Handle("POST /campaigns/templates/{template}/new", draft, fillTemplate)
}

// campaignHead is a campaign with its state in words, and its dates on its own clock.
type campaignHead struct {
	campaigns.CampaignSummary
	State, Tone, From, To string
}

const campaignMinute = "2006-01-02 15:04"

func headOf(v *page.Visit, c campaigns.CampaignSummary) (campaignHead, error) {
	zone, err := time.LoadLocation(c.TimeZone)
	if err != nil {
		return campaignHead{}, err
	}
	head := campaignHead{c, v.T("Running"), "good", c.Start.In(zone).Format(campaignMinute), c.End.In(zone).Format(campaignMinute)}
	switch now := v.Now(); {
	case c.Archived:
		head.State, head.Tone = v.T("Archived"), "plain"
	case !now.Before(c.End):
		head.State, head.Tone = v.T("Ended"), "plain"
	case c.Paused:
		head.State, head.Tone = v.T("Paused"), "warn"
	case now.Before(c.Start):
		head.State, head.Tone = v.T("Not started"), ""
	}
	return head, nil
}

// campaignList is a page of the campaigns that a search finds, those that end last first.
type campaignList struct {
	Campaigns []campaignHead
	// Listed counts them before the search.
	Listed int
	// Unreadable counts those that are left out because they are damaged.
	Unreadable int
	Query      *page.Form
	Pager      page.Pager
}

func readCampaignList(v *page.Visit, filter campaigns.CampaignFilter) (campaignList, error) {
	published, err := v.Campaigns.ListCampaigns(v.Ctx, v.Actor, filter)
	slices.SortStableFunc(published.Campaigns, func(a, b campaigns.CampaignSummary) int { return b.End.Compare(a.End) })
	list := campaignList{Listed: len(published.Campaigns), Unreadable: published.Unreadable, Query: v.Query()}
	found, pager := page.Search(list.Query, published.Campaigns, func(c campaigns.CampaignSummary) string { return c.ID + " " + c.Name })
	list.Campaigns, list.Pager = make([]campaignHead, len(found)), pager
	for i := 0; err == nil && i < len(found); i++ {
		list.Campaigns[i], err = headOf(v, found[i])
	}
	return list, err
}

type campaignsPage struct {
	campaignList
	Archived int
	Drafts   []campaigns.DraftSummary
	// Requests holds the newest of each draft that has one.
	Requests  map[string]*requestHead
	Form      *page.Form
	Templates []campaigns.Template
	// Set is the one with which a template starts.
	Set string
}

func showCampaigns(v *page.Visit) error { return listCampaigns(v, page.NewForm(nil)) }

func listCampaigns(v *page.Visit, f *page.Form) error {
	published, err := readCampaignList(v, campaigns.CampaignFilter{})
	if err != nil {
		return err
	}
	drafts, err := v.Drafts.List(v.Ctx, v.Actor)
	if err != nil {
		return err
	}
	p := campaignsPage{campaignList: published, Drafts: drafts.Drafts, Form: f, Set: v.Query().Get("set")}
	if p.Templates, err = listTemplates(v); err != nil {
		return err
	}
	if p.Requests, err = draftRequests(v); err != nil {
		return err
	}
	if p.Archived, err = v.Campaigns.CountArchived(v.Ctx, v.Actor); err != nil {
		return err
	}
	return v.Render("campaigns", p)
}
