// Package campaigns is what operators do with campaigns: read, review, publish,
// pause and account for them, and prepare them as drafts.
package campaigns

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/audit"
	"github.com/redrain/redrain/admin/internal/look"
	"github.com/redrain/redrain/admin/internal/names"
	"github.com/redrain/redrain/admin/internal/pictures"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/internal/web"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/poi"
)

const historyPageSize = 20

// Service acts on published campaigns, and publishes new ones.
type Service struct {
	ledger    *lottery.Ledger
	revisions *config.Store
	places    *poi.Store
	now       func() time.Time
	logger    *slog.Logger
	audit     *audit.Log
	published *Published
	look      *look.Store
	pictures  *pictures.Service
	address   web.PublicURL
	db        *sqldb.DB
}

// New returns the two services.
func New(stores action.Stores, log *audit.Log, published *Published, pictures *pictures.Service) (*Service, *Drafts) {
	s := &Service{stores.Ledger, stores.Campaigns, stores.Places, stores.Now, stores.Logger, log, published, look.NewStore(stores.DB), pictures, stores.PublicURL, stores.DB}
	return s, &Drafts{db: stores.DB, campaigns: s}
}

// Routes returns the service's part of the API.
func (s *Service) Routes() []action.Binding {
	return []action.Binding{
		action.Bind(listCampaigns, s.ListCampaigns),
		action.Bind(archive, s.Archive),
		action.Bind(unarchive, s.Unarchive),
		action.Bind(readCampaign, s.Campaign),
		action.Bind(readHistory, s.CampaignHistory),
		action.Bind(apply, s.Apply),
		action.Bind(rollBack, s.RollBack),
		action.Bind(topUp, s.TopUp),
		action.Bind(readBooks, s.Books),
		action.Bind(downloadBooks, s.DownloadBooks),
		action.BindNoInput(listCodePrizes, s.CodePrizes),
		action.Bind(pause, pauseRoute(s.Pause)),
		action.Bind(resume, pauseRoute(s.Resume)),
		action.Bind(listPlaces, s.Places),
		action.Bind(pausePlace, s.PausePlace),
		action.Bind(resumePlace, s.ResumePlace),
		action.Bind(renewCode, s.RenewCode),
		action.Bind(exportPosters, s.DownloadPosters),
		action.BindNoInput(readRule, s.ApprovalRule),
		action.Bind(setRule, s.SetApprovalRule),
	}
}

// CampaignSummary is a published campaign in a list.
type CampaignSummary struct {
	ID          string    `json:"id"`
	Name        string    `json:"name"`
	Revision    int64     `json:"revision"`
	TimeZone    string    `json:"time_zone"`
	Start       time.Time `json:"start"`
	End         time.Time `json:"end"`
	Currency    string    `json:"currency,omitempty"`
	Paused      bool      `json:"paused"`
	PausedTasks []string  `json:"paused_tasks"`

	PausedPlaces []PausedPlaces `json:"paused_places,omitempty"`
	Test         bool           `json:"test,omitempty" doc:"It is a trial, whose cash is never paid."`
	Archived     bool           `json:"archived,omitempty" doc:"It is paused, and left out of the lists of live things."`
}

// PausedPlaces are those of one task that have a pause of their own.
type PausedPlaces struct {
	Campaign string   `json:"campaign"`
	Task     string   `json:"task"`
	Count    int      `json:"count"`
	POIs     []string `json:"pois" doc:"The first 20, by id."`
}

// String names a few of the places.
func (p PausedPlaces) String() string { return nameFew(p.POIs) }

// NamePaused names the first few of a task's paused places.
func NamePaused(directory *names.Directory, paused PausedPlaces) string {
	const few = 3
	named := action.DescribeAll(paused.POIs[:min(few, len(paused.POIs))], func(id string) string {
		return directory.TaskPlace(paused.Campaign, paused.Task, id)
	})
	if paused.Count > few {
		named = append(named, "…")
	}
	return strings.Join(named, ", ")
}

// CampaignList holds published campaigns, by id.
type CampaignList struct {
	Campaigns  []CampaignSummary `json:"campaigns"`
	Unreadable int               `json:"unreadable,omitempty" doc:"How many are left out because they are damaged. The status names them."`
}

var listCampaigns = action.Route("GET /campaigns", action.View, "List the published campaigns")

// CampaignFilter says what a list does with archived campaigns.
type CampaignFilter struct {
	Archived string `query:"archived" choices:"include only" doc:"include or only. By default they are left out."`
}

// The filters that take archived campaigns.
var (
	WithArchived = CampaignFilter{"include"}
	OnlyArchived = CampaignFilter{"only"}
)

// ListCampaigns lists the published campaigns, past and future too. By default it leaves out archived ones.
// One that is damaged does not keep anyone from the others.
func (s *Service) ListCampaigns(ctx context.Context, actor action.Actor, filter CampaignFilter) (CampaignList, error) {
	if err := cmp.Or(listCampaigns.Check(actor), action.CheckChoice("archived", filter.Archived, WithArchived.Archived, OnlyArchived.Archived)); err != nil {
		return CampaignList{}, err
	}
	published := s.published
	if filter.Archived != "" {
		published = published.WithArchived()
	}
	revisions, unreadable, err := published.Readable(ctx)
	if err != nil {
		return CampaignList{}, err
	}
	list, err := published.SummarizeAll(ctx, revisions)
	list = slices.DeleteFunc(list, func(c CampaignSummary) bool { return filter == OnlyArchived && !c.Archived })
	return CampaignList{Campaigns: list, Unreadable: len(unreadable)}, err
}

// PublishedCampaign is the revision in force.
type PublishedCampaign struct {
	CampaignSummary
	File      string `json:"file" doc:"As YAML."`
	WorstCase Cost   `json:"worst_case"`
	// Terms are File, parsed.
	Terms *config.Revision `json:"-"`
}

var readCampaign = action.Route("GET /campaigns/{id}", action.View, "Read a campaign's file and its worst-case cost")

// Campaign returns a campaign's terms, and what they have given away.
func (s *Service) Campaign(ctx context.Context, actor action.Actor, ref action.Ref) (PublishedCampaign, error) {
	c, err := s.CampaignWithoutCost(ctx, actor, ref)
	if err == nil {
		c.WorstCase, err = s.WorstCase(ctx, actor, c.Terms)
	}
	return c, err
}

// CampaignWithoutCost is the part of [Service.Campaign] that reads no pools.
func (s *Service) CampaignWithoutCost(ctx context.Context, actor action.Actor, ref action.Ref) (PublishedCampaign, error) {
	if err := readCampaign.Check(actor); err != nil {
		return PublishedCampaign{}, err
	}
	revision, err := s.published.Get(ctx, ref.ID)
	if err != nil {
		return PublishedCampaign{}, err
	}
	summary, err := s.published.Summarize(ctx, revision)
	return PublishedCampaign{CampaignSummary: summary, File: string(revision.Campaign.YAML()), Terms: revision}, err
}

// WorstCase is the other part.
func (s *Service) WorstCase(ctx context.Context, actor action.Actor, revision *config.Revision) (Cost, error) {
	if err := readCampaign.Check(actor); err != nil {
		return Cost{}, err
	}
	usage, err := s.ledger.Usage(ctx, revision)
	if err != nil {
		return Cost{}, err
	}
	return costOf(revision, usage), nil
}

// Terms returns the revision of a campaign that is in force.
func (s *Service) Terms(ctx context.Context, actor action.Actor, campaign action.Ref) (*config.Revision, error) {
	if err := action.View.Check(actor); err != nil {
		return nil, err
	}
	return s.published.Get(ctx, campaign.ID)
}

// HistoryQuery picks a page of a campaign's history.
type HistoryQuery struct {
	action.Ref
	From int64 `query:"from" json:"-" doc:"The next of the page before."`
}

// CampaignHistory holds published revisions, newest first.
type CampaignHistory struct {
	Revisions []HistoryEntry `json:"revisions"`
	Next      int64          `json:"next,omitempty"`
}

// HistoryEntry is a revision, and how it differs from an earlier one.
type HistoryEntry struct {
	Revision int64        `json:"revision"`
	Base     int64        `json:"base" doc:"The revision that the changes are from, or 0."`
	Author   string       `json:"author"`
	At       time.Time    `json:"at"`
	Changes  []Difference `json:"changes"`
}

var readHistory = action.Route("GET /campaigns/{id}/history", action.View, "List a campaign's revisions, with authors and changes")

// CampaignHistory returns a page of a campaign's revisions, newest first. It goes
// from each to its base, and so skips any that never came into force.
func (s *Service) CampaignHistory(ctx context.Context, actor action.Actor, in HistoryQuery) (history CampaignHistory, err error) {
	if err := readHistory.Check(actor); err != nil {
		return history, err
	}
	revision, err := s.published.Get(ctx, in.ID)
	if err == nil && in.From != 0 {
		revision, err = s.revision(ctx, in.ID, in.From)
	}
	for err == nil && revision != nil && len(history.Revisions) < historyPageSize {
		var entry HistoryEntry
		entry, revision, err = s.historyEntry(ctx, revision, revision.Base)
		history.Revisions, history.Next = append(history.Revisions, entry), entry.Base
	}
	return history, err
}

// historyEntry compares a revision with the one numbered since, which it also returns. For 0 that is nil.
func (s *Service) historyEntry(ctx context.Context, r *config.Revision, since int64) (_ HistoryEntry, base *config.Revision, err error) {
	if since != 0 {
		if base, err = s.revision(ctx, r.Campaign.ID, since); err != nil {
			return HistoryEntry{}, nil, err
		}
	}
	return HistoryEntry{r.Number, since, r.Author, r.CreatedAt.UTC(), differencesBetween(base, r)}, base, nil
}

func (s *Service) revision(ctx context.Context, campaign string, number int64) (*config.Revision, error) {
	revision, err := s.revisions.Revision(ctx, campaign, number)
	if errors.Is(err, config.ErrNotFound) {
		return nil, action.Refuse(action.CodeNotFound, "admin:no_revision", "the campaign has no revision %d", number)
	}
	return revision, err
}

var pause = action.Route("POST /campaigns/{id}/pause", action.Operate, "Stop the draws of a campaign or a task").
	Audited("campaign.pause", "Paused a campaign or task", "Paused the task {task}[ of {campaign}]", "Paused the campaign[ {campaign}]")

// Pause stops the draws of a task or, if task is "", of the whole campaign.
func (s *Service) Pause(ctx context.Context, actor action.Actor, campaign, task string) (changed bool, err error) {
	err = s.audit.Record(ctx, actor, pause, strings.TrimSuffix(campaign+"/"+task, "/"), func() (audit.Effect, error) {
		changed, err = s.ledger.Pause(ctx, campaign, task)
		return audit.Switched(changed, "paused", true), err
	})
	return changed, err
}

var resume = action.Route("POST /campaigns/{id}/resume", action.Operate, "Lift one pause", action.CodeWrongState).
	Audited("campaign.resume", "Resumed a campaign or task",
		"Resumed the task {task}[ of {campaign}]",
		"Resumed the campaign[ {campaign}]")

// Resume lifts one pause.
func (s *Service) Resume(ctx context.Context, actor action.Actor, campaign, task string) (changed bool, err error) {
	err = s.audit.Record(ctx, actor, resume, strings.TrimSuffix(campaign+"/"+task, "/"), func() (audit.Effect, error) {
		changed, err = s.ledger.Resume(ctx, campaign, task)
		return audit.Switched(changed, "paused", false), err
	})
	return changed, err
}

type pauseTarget struct {
	action.Ref
	Task string `json:"task,omitempty" doc:"Without one, the whole campaign."`
}

type pauseOutcome struct {
	Changed bool `json:"changed"`
}

// pauseRoute fits Pause and Resume, whose signatures are released, to a route.
func pauseRoute(method func(context.Context, action.Actor, string, string) (bool, error)) func(context.Context, action.Actor, pauseTarget) (pauseOutcome, error) {
	return func(ctx context.Context, actor action.Actor, in pauseTarget) (pauseOutcome, error) {
		changed, err := method(ctx, actor, in.ID, in.Task)
		return pauseOutcome{changed}, err
	}
}
