package console

import (
	"io"
	"mime"
	"net/url"
	"slices"
	"strconv"

	"github.com/redrain/redrain/admin/internal/desk"
	"github.com/redrain/redrain/config"
)

// campaignPage is the data of every page about a published campaign.
type campaignPage struct {
	campaignHead
	Tab   string
	Terms campaignTerms
	Form  *form
	Pager pager
	// Drafts are those that change this campaign.
	Drafts  []desk.DraftSummary
	Tasks   []config.Task
	History []desk.HistoryEntry
	Review  *reviewPart
	file    string
}

// TaskPaused reports whether a task has a pause of its own.
func (p campaignPage) TaskPaused(id string) bool { return slices.Contains(p.PausedTasks, id) }

// Changes words the differences of a revision.
func (p campaignPage) Changes(changes []desk.Change) []desk.Change {
	return p.Terms.v.wordChanges(p.Terms.Campaign, changes)
}

func (v *visit) openCampaign(tab string, f *form) (*campaignPage, error) {
	c, err := v.desk.Campaign(v.ctx, v.actor, v.ref())
	if err != nil {
		return nil, err
	}
	head, err := v.campaignHead(c.CampaignSummary)
	return &campaignPage{campaignHead: head, Tab: tab, Terms: campaignTerms{c.Terms.Campaign, c.WorstCase, v}, Form: f, file: c.File}, err
}

func showCampaign(v *visit) error {
	p, err := v.openCampaign("terms", v.query())
	if err != nil {
		return err
	}
	drafts, err := v.desk.Drafts(v.ctx, v.actor)
	if err != nil {
		return err
	}
	p.Drafts = slices.DeleteFunc(drafts.Drafts, func(d desk.DraftSummary) bool { return d.Campaign != p.ID })
	p.Tasks, p.Pager = searchEntries(p.Form, p.Terms.Tasks, func(task config.Task) string { return task.ID + " " + task.Name + " " + task.Set })
	return v.render("campaign", p)
}

func showCampaignHistory(v *visit) error {
	p, err := v.openCampaign("history", v.query())
	if err != nil {
		return err
	}
	history, err := v.desk.CampaignHistory(v.ctx, v.actor, desk.HistoryQuery{Ref: desk.Ref{ID: p.ID}, From: p.Form.wholeNumber("cursor")})
	if err != nil {
		return err
	}
	if p.History, p.Pager = history.Revisions, p.Form.pager(nil); history.Next != 0 {
		p.Pager = p.Form.pager(new(strconv.FormatInt(history.Next, 10)))
	}
	return v.render("campaign-history", p)
}

func downloadCampaign(v *visit) error {
	p, err := v.openCampaign("", nil)
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "application/yaml")
	v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": p.ID + ".yaml"}))
	_, _ = io.WriteString(v.w, p.file) // a browser that has gone cannot be told
	return nil
}

func pauseCampaign(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	id, change, notice := v.r.PathValue("id"), v.desk.Pause, v.T("Paused. Nobody can draw until you resume.")
	if f.Values.Has("resume") {
		change, notice = v.desk.Resume, v.T("The pause is lifted.")
	}
	if _, err := change(v.ctx, v.actor, id, f.Get("task")); err != nil {
		return err
	}
	back := url.URL{Path: "/campaigns/" + id, RawQuery: v.r.URL.RawQuery}
	return v.redirect(back.String(), notice)
}
