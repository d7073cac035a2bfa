package desk

import (
	"context"
	"errors"
	"time"

	"github.com/redrain/redrain/config"
)

const historyPageSize = 20

// PublishedCampaign is the revision in force.
type PublishedCampaign struct {
	CampaignSummary
	File      string `json:"file" doc:"As YAML."`
	WorstCase Cost   `json:"worst_case"`
	// Terms are the file, read.
	Terms *config.Revision `json:"-"`
}

// Campaign returns a campaign's terms, and what they have given away.
func (d *Desk) Campaign(ctx context.Context, actor Actor, ref Ref) (PublishedCampaign, error) {
	if err := actor.require(view); err != nil {
		return PublishedCampaign{}, err
	}
	revision, err := d.publisher.Published(ctx, ref.ID)
	if err != nil {
		return PublishedCampaign{}, err
	}
	usage, err := d.ledger.Usage(ctx, revision)
	if err != nil {
		return PublishedCampaign{}, err
	}
	summary, err := d.summarizeRevision(ctx, revision)
	return PublishedCampaign{summary, string(revision.Campaign.YAML()), costOf(revision, usage), revision}, err
}

// HistoryQuery picks a page of a campaign's history.
type HistoryQuery struct {
	Ref
	From int64 `query:"from" json:"-" doc:"The next of the page before."`
}

// CampaignHistory holds published revisions, newest first.
type CampaignHistory struct {
	Revisions []HistoryEntry `json:"revisions"`
	Next      int64          `json:"next,omitempty"`
}

// HistoryEntry is a revision, and how it differs from an earlier one.
type HistoryEntry struct {
	Revision int64     `json:"revision"`
	Base     int64     `json:"base" doc:"The revision that the changes are from, or 0."`
	Author   string    `json:"author"`
	At       time.Time `json:"at"`
	Changes  []Change  `json:"changes"`
}

// CampaignHistory returns a page of a campaign's revisions, newest first. It
// follows their bases, and so skips any that never came into force.
func (d *Desk) CampaignHistory(ctx context.Context, actor Actor, in HistoryQuery) (history CampaignHistory, err error) {
	if err := actor.require(view); err != nil {
		return history, err
	}
	revision, err := d.publisher.Published(ctx, in.ID)
	if err == nil && in.From != 0 {
		revision, err = d.revision(ctx, in.ID, in.From)
	}
	for err == nil && revision != nil && len(history.Revisions) < historyPageSize {
		var entry HistoryEntry
		entry, revision, err = d.historyEntry(ctx, revision, revision.Base)
		history.Revisions, history.Next = append(history.Revisions, entry), entry.Base
	}
	return history, err
}

// historyEntry also returns the base that it has read, which is nil for 0.
func (d *Desk) historyEntry(ctx context.Context, r *config.Revision, since int64) (_ HistoryEntry, base *config.Revision, err error) {
	if since != 0 {
		if base, err = d.revision(ctx, r.Campaign.ID, since); err != nil {
			return HistoryEntry{}, nil, err
		}
	}
	changes, err := changesBetween(base, r)
	return HistoryEntry{r.Number, since, r.Author, r.CreatedAt.UTC(), changes}, base, err
}

func (d *Desk) revision(ctx context.Context, campaign string, number int64) (*config.Revision, error) {
	revision, err := d.publisher.campaigns.Revision(ctx, campaign, number)
	if errors.Is(err, config.ErrNotFound) {
		return nil, refuse(codeNotFound, "the campaign has no revision %d", number)
	}
	return revision, err
}
