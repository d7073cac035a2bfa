package console

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/redrain/redrain/admin/internal/desk"
	"github.com/redrain/redrain/config"
)

// draftPage is the data of every page about a draft.
type draftPage struct {
	desk.Draft
	Tab  string
	Form *form
	// Outline is nil while the file is such that forms would lose a part of it.
	Outline *config.Outline
	Pager   pager

	Entries    []draftEntry
	Entry      draftEntry
	Choices    desk.TaskChoices
	Simulation *simulationPart
	Review     *reviewPart
	Overtaken  *desk.HistoryEntry
	Refresh    *desk.DistrictRefresh
	v          *visit
}

func (p *draftPage) ref() desk.Ref { return desk.Ref{ID: p.ID} }

// Path leads to one of the draft's pages, from under /admin.
func (p *draftPage) Path(tab string) string { return draftPath(p.ID, tab) }

func draftPath(id, tab string) string { return "/campaigns/drafts/" + id + "/" + tab }

// FormPath leads to where the page's form is saved.
func (p *draftPage) FormPath() string {
	switch {
	case !isDraftList(p.Tab):
		return p.Path(p.Tab)
	case p.Entry.Index < 0:
		return p.Path(p.Tab + "/new")
	}
	return p.Path(p.Tab + "/" + strconv.Itoa(p.Entry.Index))
}

// Tabs lists the draft's pages.
func (p *draftPage) Tabs() []option {
	v := p.v
	return []option{
		{"basics", v.T("Basics")}, {"merchants", v.T("Merchants")}, {"prizes", v.T("Prizes")}, {"tasks", v.T("Tasks")},
		{"simulation", v.T("Simulation")}, {"review", v.T("Review and publish")}, {"file", "YAML"},
	}
}

// seen is the draft as the posted form was made from it.
func (p *draftPage) seen() desk.DraftVersion {
	return desk.DraftVersion{Ref: p.ref(), Version: p.Form.wholeNumber("version")}
}

func withDraft(serve func(*visit, *draftPage) error) func(*visit) error {
	return func(v *visit) (err error) {
		p := &draftPage{Form: v.query(), v: v}
		if v.r.Method == http.MethodPost {
			if p.Form, err = v.posted(); err != nil {
				return err
			}
		}
		if err := p.load(); err != nil {
			return err
		}
		return serve(v, p)
	}
}

func (p *draftPage) load() (err error) {
	p.Draft, err = p.v.desk.Draft(p.v.ctx, p.v.actor, desk.Ref{ID: p.v.r.PathValue("draft")})
	p.Outline, _ = config.ReadOutline([]byte(p.File)) // its faults are among the draft's problems
	return err
}

func withOutline(serve func(*visit, *draftPage) error) func(*visit) error {
	return withDraft(func(v *visit, p *draftPage) error {
		if p.Outline == nil {
			return v.redirect(p.Path("file"), "")
		}
		return serve(v, p)
	})
}

// save reports a draft that someone else has saved first, which it then loads.
func (p *draftPage) save(file string) (stale bool, err error) {
	_, err = p.v.desk.SaveDraft(p.v.ctx, p.v.actor, desk.DraftEdit{DraftVersion: p.seen(), File: file})
	if refusal, ok := desk.AsRefusal(err); ok && refusal.Code == "stale" {
		stale, err = true, nil
	}
	if err == nil {
		err = p.load()
	}
	if stale {
		p.Form.Error = p.v.T("%s changed this draft while you had it open, so nothing was saved. Your input is still here: compare it with theirs, and save again to replace theirs.", p.SavedBy)
	}
	return stale, err
}

func startDraft(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	in, freshID := desk.NewDraft{From: f.Get("from"), Revision: f.wholeNumber("revision")}, "-"+strings.ToLower(rand.Text()[:4])
	switch {
	case in.From == "":
		in.File = v.firstFile("campaign"+freshID, f.Get("time_zone"))
	case f.Values.Has("clone"):
		in.CloneAs = in.From[:min(len(in.From), 50)] + freshID
	}
	draft, err := v.desk.AddDraft(v.ctx, v.actor, in)
	if err != nil {
		return err
	}
	return v.redirect(draftPath(draft.ID, "basics"), "")
}

// firstFile runs for a week from today, in the browser's time zone if it has told one.
func (v *visit) firstFile(id, zoneName string) string {
	zone, err := time.LoadLocation(cmp.Or(zoneName, "Asia/Shanghai"))
	if err != nil {
		zone = time.UTC
	}
	midnight := func(days int) string { return v.Now().In(zone).AddDate(0, 0, days).Format(time.DateOnly) + " 00:00" }
	return string(config.NewOutline("campaign").Set("id", id).Set("name", v.T("New campaign")).Set("time_zone", zone.String()).
		Set("start", midnight(0)).Set("end", midnight(7)).Set("currency", "CNY").Set("claim_radius", "100").YAML())
}

func discardDraft(v *visit, p *draftPage) error {
	if _, err := v.desk.DiscardDraft(v.ctx, v.actor, p.seen()); err != nil {
		return err
	}
	return v.redirect("/campaigns", v.T("The draft is discarded."))
}
